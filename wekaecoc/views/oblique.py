"""Views that add sums of attributes, along which a tree can cut at a slant."""

from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.views.directions import Points, discriminants, principal_axes
from wekaecoc.views.survey import Survey, share_of
from wekaecoc.views.view import View
from wekaecoc.views.viewer import Viewer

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
    """

    name = "rotation"
    example = "3"
    columns: int = 10
    share: float = field(default=1.0, kw_only=True)

    def draw(self, survey: Survey, rng: np.random.Generator) -> View:
        """A view with a bounded number of sums, however wide the data."""
        kept = survey.some_attributes(self.share, rng)
        coordinates = survey.coordinates.take(_some_coordinates(survey.variances, rng))
        loadings: Floats = np.empty((0, len(coordinates.attributes)))
        if len(coordinates.attributes) > 1:
            rows = rng.choice(len(survey.y), min(len(survey.y), _MOST_ROWS), replace=False)
            y = np.unique(survey.y[rows], return_inverse=True)[1]
            points = Points(coordinates.of_rows(survey.X[rows]), y, survey.weights[rows])
            loadings = self.directions(points, rng)
        used = np.flatnonzero(loadings.any(axis=0))
        return View(kept, survey.fills[kept], coordinates.take(used), loadings[:, used])

    def directions(self, points: Points, rng: np.random.Generator) -> Floats:
        """Sums by coordinates."""
        return principal_axes(points, share_of(points.values.shape[1], self.share), rng)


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
        return np.vstack([axes, discriminants(points, share_of(count, self.share), rng)])


def _some_coordinates(variances: Floats, rng: np.random.Generator) -> Ints:
    """All of them, or a draw by variance, since in sparse data most are nearly always zero."""
    if len(variances) <= MOST_COORDINATES:
        return np.arange(len(variances))
    chances = np.maximum(variances, 1e-12)
    return np.sort(rng.choice(len(chances), MOST_COORDINATES, False, chances / chances.sum()))
