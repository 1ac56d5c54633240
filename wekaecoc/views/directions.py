"""Random directions that follow the data: principal axes, and Fisher's discriminants.

Each is fitted to a bootstrap sample of the rows of a few classes, on a few coordinates, so that no
two are alike. Both functions give directions by coordinates, each of length 1.
"""

from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints

_ROTATED_TOGETHER = 3
_MOST_IN_DISCRIMINANT = 24
_DISCRIMINANTS_AT_ONCE = 3
_RIDGE = 0.01
"""As a share of the mean variance within the classes."""
_LEAST_RIDGE = 1e-6
"""For classes that do not vary at all."""
_LARGEST_BOOTSTRAP = 1000


class Points(NamedTuple):
    """Training rows as coordinates."""

    values: Floats
    """Rows by coordinates."""
    y: Ints
    """Each row's class, numbered so that every class has a row."""
    weights: Floats

    def bootstrap(
        self, classes: int, coordinates: Ints, rng: np.random.Generator
    ) -> tuple[Floats, Ints]:
        """Values and classes, drawn by weight from the rows of so many random classes."""
        is_chosen = rng.permutation(self.y.max() + 1) < classes
        rows = np.flatnonzero(is_chosen[self.y])
        limits = np.cumsum(self.weights[rows])
        draws = rng.random(min(len(rows), _LARGEST_BOOTSTRAP)) * limits[-1]
        rows = rows[np.searchsorted(limits, np.sort(draws))]
        return self.values[rows[:, None], coordinates], self.y[rows]


def principal_axes(points: Points, count: int, rng: np.random.Generator) -> Floats:
    """The axes of disjoint triples of coordinates, each for a random half of the classes."""
    width, half = points.values.shape[1], (points.y.max() + 2) // 2
    order, axes = rng.permutation(width), np.zeros((width, width))
    for start in range(0, count, _ROTATED_TOGETHER):
        triple = order[start : start + _ROTATED_TOGETHER]
        values, _ = points.bootstrap(half, triple, rng)
        centred = values - values.mean(axis=0)
        axes[start : start + len(triple), triple] = np.linalg.eigh(centred.T @ centred)[1].T[::-1]
    return axes[:count]


def discriminants(points: Points, count: int, rng: np.random.Generator) -> Floats:
    """The directions that best part two or more random classes, on 2 to 24 random coordinates."""
    width, classes = points.values.shape[1], points.y.max() + 1
    directions, found = np.zeros((count, width)), 0
    # A sample with one class gives none, so the attempts are bounded.
    for _ in range(2 * count if classes > 1 else 0):
        used = rng.permutation(width)[: rng.integers(2, min(width, _MOST_IN_DISCRIMINANT) + 1)]
        sample = points.bootstrap(rng.integers(2, classes + 1), used, rng)
        best = _fisher(*sample)[: min(_DISCRIMINANTS_AT_ONCE, count - found)]
        directions[found : found + len(best), used] = best
        if (found := found + len(best)) == count:
            break
    return directions[:found]


def _fisher(values: Floats, y: Ints) -> Floats:
    """Up to one direction fewer than the classes, by falling ratio of between to within scatter."""
    from scipy.linalg import eigh

    present = np.flatnonzero(np.bincount(y))
    membership = (present[:, None] == y).astype(float)  # classes, rows
    sizes = membership.sum(axis=1, keepdims=True)
    centred = values - values.mean(axis=0)
    means = membership @ centred / sizes
    between = means.T @ (sizes * means) / len(y)
    within = centred.T @ centred / len(y) - between
    ridge = _RIDGE * within.diagonal().mean() + _LEAST_RIDGE
    vectors = eigh(between, within + ridge * np.eye(len(within)), check_finite=False)[1]
    best = vectors.T[::-1][: len(present) - 1]
    return np.asarray(best / np.linalg.norm(best, axis=1, keepdims=True))
