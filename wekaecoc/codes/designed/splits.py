"""The best split of some classes in two, by quadratic mutual information.

The splits are searched by sequential forward floating search.

Let f_i be a Parzen estimate of class i's density, p_i its share of a node's weight, and f the
mixture of them all. The quadratic mutual information between a row and its side of a split is

    I(A) = 2 * integral of (sum over the classes i in side A of p_i (f_i - f))^2.

It depends on the rows only through the integrals of f_i f_j, which for Gaussian windows are mean
kernel values between two classes' rows. These *potentials* are worked out once, k by k. Any split
of any node is then judged without going back to the rows.

A split is a flag for each class, true on side A. Its merit is the sum of a symmetric matrix Q over
A by A, as `Potentials.among` gives it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, dense
from wekaecoc.codes.designed.points import (
    as_points,
    dense_if_full,
    over_class_spread,
    sample_of_rows,
    warn_that_nothing_varies,
)
from wekaecoc.codes.training_set import SparseMatrix, TrainingSet

_MOST_ROWS = 3000
"""Beyond this many rows, the larger classes are sampled, so the cost stops growing."""
_DISTANCES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Potentials:
    """All that quadratic mutual information needs to know about the training rows."""

    class_weights: Floats
    """Shape (k,): the summed weights of each class's rows."""
    kernel_means: Floats
    """Shape (k, k): the weighted mean of the kernel over a row of one class and one of another."""

    @classmethod
    def of(cls, training: TrainingSet, rng: np.random.Generator) -> "Potentials":
        """Measures some training rows. `rng` draws the sample, if there are very many."""
        class_weights = np.bincount(training.y, training.weights, training.classes).astype(float)
        indices = sample_of_rows(training, _MOST_ROWS, rng)
        y, weights = training.y[indices], training.weights[indices]
        shares = weights / np.bincount(y, weights)[y]  # Of each row in its class's sample.
        points = as_points(training.sparse_X(indices), training.attributes)
        points = over_class_spread(points, y, shares * class_weights[y])
        # Windows whose deviation is half the greatest distance give a kernel of this width.
        width = max(float(squared.max()) for _, squared in _squared_distances(points))
        if width < 1e-12:
            warn_that_nothing_varies()
            return cls(class_weights, np.eye(training.classes))
        return cls(class_weights, _kernel_means(points, width, y, shares, training.classes))

    def among(self, members: Ints) -> Floats:
        """The matrix Q, members by members, for which I(A) is the sum of Q over A by A."""
        shares = self.class_weights[members] / self.class_weights[members].sum()
        means = self.kernel_means[np.ix_(members, members)]
        with_mixture = means @ shares
        centred = means - with_mixture - with_mixture[:, None] + shares @ with_mixture
        return np.asarray(2 * np.outer(shares, shares) * centred)


def _squared_distances(points: SparseMatrix) -> Iterator[tuple[slice, Floats]]:
    """A block of the points at a time, with the matrix of all points by those in the block."""
    count, lengths = points.shape[0], np.asarray(points.multiply(points).sum(axis=1)).ravel()
    points = dense_if_full(points)
    step = max(1, _DISTANCES_AT_ONCE // count)
    for start in range(0, count, step):
        block = slice(start, start + step)
        products = dense(points @ points[block].T)
        yield block, lengths[:, None] + lengths[block] - 2 * products


def _kernel_means(
    points: SparseMatrix, width: float, y: Ints, shares: Floats, classes: int
) -> Floats:
    """Classes by classes: the mean of exp(-squared distance / width), with rows by their shares."""
    from scipy.sparse import csr_array

    membership = csr_array((shares, (np.arange(len(y)), y)), shape=(len(y), classes))
    means = np.zeros((classes, classes))
    for block, squared in _squared_distances(points):
        by_class = membership.T @ np.exp(-squared / width)  # Classes by the block's rows.
        means += membership[block].T @ by_class.T
    return means


_DIGITS = 12
"""Merits that agree to this many digits are tied, so that rounding does not choose a split."""


def ranked_splits(merit: Floats) -> Iterator[Flags]:
    """Every split that the search looks at, the best first. A split may come more than once.

    Side A starts empty. The search adds the class that gives it the most merit. It then takes
    classes out again for as long as that beats the best side yet seen of the smaller size, and
    goes on until A holds every class.

    Parameters
    ----------
    merit : array of shape (m, m)
        The matrix Q, for 2 classes or more.

    Yields
    ------
    array of bool, shape (m,)
        Neither side is empty.
    """
    count = len(merit)
    merit = merit / max(np.abs(merit).max(), np.finfo(float).tiny)
    side, best_of_size = np.zeros(count, bool), np.full(count + 1, -np.inf)
    with_side = np.zeros(count)  # Each class's sum of Q over side A.
    visited, one_move_away = [], []
    while (size := int(side.sum())) < count:
        direction = np.where(side, -1, 1)
        after_move = with_side[side].sum() + 2 * direction * with_side + merit.diagonal()
        after_move = after_move.round(_DIGITS)
        visited.append(side.copy())
        one_move_away.append(after_move)

        moved = int(np.where(side, after_move, -np.inf).argmax())
        if size < 2 or after_move[moved] <= best_of_size[size - 1]:
            moved = int(np.where(side, -np.inf, after_move).argmax())
        side[moved] = ~side[moved]
        with_side += direction[moved] * merit[moved]
        size += direction[moved]
        best_of_size[size] = max(best_of_size[size], after_move[moved])

    for index in np.argsort(-np.concatenate(one_move_away), kind="stable"):
        step, moved = divmod(int(index), count)
        split = visited[step].copy()
        split[moved] = ~split[moved]
        if split.any() and not split.all():
            yield split
