"""Views that add sums of attributes, along which a tree can cut at a slant.

The sums are random directions that follow the data: principal axes, and Fisher's discriminants.

Each is fitted to a bootstrap sample of the rows of a few classes, on a few coordinates, so that no
two are alike. They are held as directions by coordinates, each of length 1.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.errors import require
from wekaecoc.views.view import View
from wekaecoc.views.viewer import FeatureStatistics, Viewer, share_of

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
        return self.values.T[coordinates].take(rows, axis=1).T, self.y[rows]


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
    """The directions that best separate some random classes, on 2 to 24 random coordinates."""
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


MOST_COORDINATES = 100
"""A view's sums read no more than this, and it has no more principal axes."""
FEWEST_DISCRIMINANTS, MOST_DISCRIMINANTS = 8, 40
_MOST_ROWS = 4096
"""Of more rows, a view's directions are fitted to a sample."""


@dataclass(frozen=True)
class Rotation(Viewer):
    """The attributes, and the principal axes of random triples of them.

    The idea is Rotation Forest's (Rodríguez, Kuncheva and Alonso, 2006).

    Parameters
    ----------
    columns : int, default 10
        How many columns share a view.
    share : float, default 1
        A view takes only this share of the attributes, and of each kind of sum.
    sums : float, optional
        The share of each kind of sum, if it is not `share`.
    most : int, optional
        The most views. In a code that would have more, more columns share each.
    """

    name = "rotation"
    example = "3"
    columns: int = 10
    share: float = field(default=1.0, kw_only=True)
    sums: float | None = field(default=None, kw_only=True)
    most: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.sums is None or 0 < self.sums <= 1, "sums must be above 0, and at most 1")

    def draw(self, statistics: FeatureStatistics, rng: np.random.Generator) -> View:
        """A view with a bounded number of sums, however wide the data."""
        kept = statistics.some_attributes(self.share, rng)
        coordinates = statistics.coordinates.take(_some_coordinates(statistics.variances, rng))
        loadings: Floats = np.empty((0, len(coordinates.attributes)))
        if len(coordinates.attributes) > 1:
            rows = rng.choice(len(statistics.y), min(len(statistics.y), _MOST_ROWS), replace=False)
            y = np.unique(statistics.y[rows], return_inverse=True)[1]
            points = Points(coordinates.of_rows(statistics.X[rows]), y, statistics.weights[rows])
            loadings = self.directions(points, rng)
        used = np.flatnonzero(loadings.any(axis=0))
        return View(kept, statistics.fills[kept], coordinates.take(used), loadings[:, used])

    def directions(self, points: Points, rng: np.random.Generator) -> Floats:
        """Sums by coordinates."""
        return principal_axes(
            points, share_of(points.values.shape[1], self.sums or self.share), rng
        )


@dataclass(frozen=True)
class Oblique(Rotation):
    """The attributes, their rotations, and discriminants between random classes.

    It takes the arguments of `Rotation`.
    """

    name = "oblique"

    def directions(self, points: Points, rng: np.random.Generator) -> Floats:
        """The principal axes, and then the discriminants."""
        count = min(max(points.values.shape[1], FEWEST_DISCRIMINANTS), MOST_DISCRIMINANTS)
        axes = super().directions(points, rng)
        count = share_of(count, self.sums or self.share)
        return np.vstack([axes, discriminants(points, count, rng)])


def _some_coordinates(variances: Floats, rng: np.random.Generator) -> Ints:
    """All of them, or a draw by variance, since in sparse data most are nearly always zero."""
    if len(variances) <= MOST_COORDINATES:
        return np.arange(len(variances))
    probabilities = np.maximum(variances, 1e-12)
    return np.sort(
        rng.choice(len(probabilities), MOST_COORDINATES, False, probabilities / probabilities.sum())
    )
