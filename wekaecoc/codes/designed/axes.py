"""The principal axes of the class means, turned so that few classes lie near a cut."""

from collections.abc import Callable

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes.training_set import SparseMatrix

_POWER_STEPS = 8
_TURNS = 50


def principal_coordinates(means: SparseMatrix, axes: int, rng: np.random.Generator) -> Floats:
    """Classes by at most `axes`: each mean's direction from their centre, on the leading axes.

    Subspace iteration finds the axes. It subtracts the centre from products, and never from the
    means, which would fill in their zeros.
    """
    centre = np.asarray(means.mean(axis=0))
    squared = means.multiply(means).sum(axis=1) - 2 * (means @ centre) + centre @ centre
    lengths = np.sqrt(np.maximum(squared, 1e-12))[:, None]
    coordinates: Floats = rng.normal(size=(means.shape[0], min(axes, means.shape[0])))
    for _ in range(_POWER_STEPS):
        scaled = coordinates / lengths
        basis = np.linalg.qr(means.T @ scaled - np.outer(centre, scaled.sum(axis=0))).Q
        coordinates = (means @ basis - centre @ basis) / lengths
    return coordinates


def rotated(
    coordinates: Floats,
    columns: int,
    cells_of: Callable[[Floats], Floats],
    rng: np.random.Generator,
) -> Floats:
    """Classes by `columns`: the coordinates, turned to lie close to their own `cells_of`.

    This is iterative quantisation (Gong and Lazebnik, 2011). It takes the cells of the turned
    coordinates, then the rotation that comes nearest to those cells, and so on.
    """
    agreement: Floats = rng.normal(size=(coordinates.shape[1], columns))
    for _ in range(_TURNS):
        left, _, right = np.linalg.svd(agreement, full_matrices=False)
        offsets = coordinates @ (left @ right)
        cells = cells_of(offsets)
        agreement = coordinates.T @ (cells - cells.mean(axis=0))
    return np.asarray(offsets)
