"""Training rows as points in space, so that distances between them make sense.

The matrices are sparse throughout, and no step fills in their zeros, so wide and sparse data costs
only what it stores.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix
from wekaecoc.codes.training_set import SparseMatrix, TrainingSet
from wekaecoc.data.dataset import Attribute
from wekaecoc.errors import DataWarning
from wekaecoc.scaling import Scaling


def classes_with_rows(training: TrainingSet) -> Ints:
    """The numbers of the classes that have a training row of some weight."""
    return np.flatnonzero(np.bincount(training.y, training.weights, training.classes) > 0)


_LEAST_SPREAD = 0.02
"""As a share of the range. An attribute that is constant in each class must not outweigh all."""
_FEWEST_PER_CLASS = 10
_DENSE_FROM = 0.1
"""With this share of non-zero coordinates, dense products are the faster."""


def sample_of_rows(training: TrainingSet, limit: int, rng: np.random.Generator) -> Ints:
    """The indices of the rows that have weight, with no class over an even part of the limit."""
    indices = np.flatnonzero(training.weights > 0)
    if len(indices) <= limit:
        return indices
    members = classes_with_rows(training)
    most = max(_FEWEST_PER_CLASS, limit // len(members))
    shuffled = rng.permutation(indices)
    classes = training.y[shuffled]
    return np.concatenate([shuffled[classes == member][:most] for member in members])


def as_points(values: SparseMatrix, attributes: Sequence[Attribute]) -> SparseMatrix:
    """Rows by coordinates, from rows by attributes. String and relational ones are passed over.

    Any one attribute adds at most 1 to a squared distance.

    Parameters
    ----------
    values : sparse array of shape (rows, attributes)
        Labels go by number, and NaN is missing.
    attributes : sequence
        What each column of `values` holds.

    Returns
    -------
    sparse array of shape (rows, coordinates)
        Coordinates that are zero in every row are left out.
    """
    from scipy.sparse import hstack

    kinds = np.array([attribute.kind for attribute in attributes], str)
    numeric = np.flatnonzero(np.isin(kinds, ("numeric", "date")))
    nominal = np.flatnonzero(kinds == "nominal")
    label_counts = [len(attributes[index].labels) for index in nominal.tolist()]
    parts = [_scaled(values[:, numeric]), _indicators(values[:, nominal], label_counts)]
    points = hstack(parts, format="csr")
    points.eliminate_zeros()
    return points[:, np.unique(points.indices)]


def class_means(training: TrainingSet) -> SparseMatrix:
    """The classes that have rows, by coordinates: the weighted mean of each one's points."""
    from scipy.sparse import csr_array

    indices = np.flatnonzero(training.weights > 0)
    points = as_points(training.sparse_X(indices), training.attributes)
    if not points.shape[1]:
        warn_that_nothing_varies()
    y, weights = np.unique(training.y[indices], return_inverse=True)[1], training.weights[indices]
    shares = weights / np.bincount(y, weights)[y]  # Of each row in its class.
    return csr_array((shares, (y, np.arange(len(y))))) @ points


def dense_if_full(points: SparseMatrix) -> Matrix:
    """The points in the form that multiplies faster."""
    is_full = points.nnz >= _DENSE_FROM * points.shape[0] * points.shape[1]
    return points.toarray() if is_full else points


def warn_that_nothing_varies() -> None:
    """Says that all the rows are one point."""
    warnings.warn(
        "no numeric or nominal attribute varies in the training rows, so the code is "
        "designed as if all the classes were equally far apart",
        DataWarning,
        stacklevel=3,
    )


def over_class_spread(points: SparseMatrix, y: Ints, weights: Floats) -> SparseMatrix:
    """Each coordinate over its standard deviation within the classes.

    Distances between classes are then in units of their own noise, so that an attribute which
    parts them cleanly counts for more than one which does not.
    """
    from scipy.sparse import csr_array

    shares = weights / weights.sum()
    class_shares = np.bincount(y, shares)
    sums = csr_array((shares / np.sqrt(class_shares[y]), (y, np.arange(len(y))))) @ points
    between = np.asarray(sums.multiply(sums).sum(axis=0)).ravel()  # The mean squared class mean.
    within = np.maximum(points.multiply(points).T @ shares - between, 0)
    return csr_array(points.multiply(1 / np.sqrt(within + _LEAST_SPREAD**2)))


def _scaled(values: SparseMatrix) -> SparseMatrix:
    """Numbers on the common scale. A missing or infinite one is the attribute's mean."""
    cells, (rows, width) = values.tocoo(), values.shape
    is_known = np.isfinite(cells.data)
    known_at = cells.col[is_known]
    scaled = Scaling.of(cells.col, cells.data, values.shape).scaled(known_at, cells.data[is_known])
    known_rows = rows - np.bincount(cells.col[~is_known], minlength=width)
    means = np.bincount(known_at, scaled, width) / np.maximum(known_rows, 1)
    cells.data = means[cells.col]
    cells.data[is_known] = scaled
    return cells


def _indicators(values: SparseMatrix, label_counts: Sequence[int]) -> SparseMatrix:
    """A coordinate per label, so that two labels lie 1 apart.

    A value has the square root of 1/2 at its own label, and a missing one has it at none. Every
    point is then moved so that the first label, which sparse rows do not store, lies at zero.
    """
    from scipy.sparse import coo_array

    cells = values.tocoo()
    starts = np.cumsum([0, *label_counts])
    is_known = ~np.isnan(cells.data)
    first_label = starts[cells.col]
    own_label = first_label[is_known] + cells.data[is_known].astype(np.intp)
    signs = np.repeat([1, -1], [len(own_label), len(first_label)])
    indices = np.append(cells.row[is_known], cells.row), np.append(own_label, first_label)
    return coo_array((signs * np.sqrt(0.5), indices), shape=(values.shape[0], starts[-1]))
