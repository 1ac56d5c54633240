"""Views that leave attributes out."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.views.survey import Survey
from wekaecoc.views.view import View
from wekaecoc.views.viewer import Viewer


@dataclass(frozen=True)
class Subspace(Viewer):
    """A random share of the attributes, as in Ho's random subspace method.

    Parameters
    ----------
    share : float
        The share of the attributes that a view keeps, rounded up. Constant ones do not count.
    columns : int, default 1
        How many columns share a view.
    """

    name = "subspace"
    example = "0.5,3"
    share: float
    columns: int = 1

    def draw(self, survey: Survey, rng: np.random.Generator) -> View:
        """A view with no sums."""
        kept = survey.some_attributes(self.share, rng)
        return View(kept, survey.fills[kept], survey.coordinates.take(kept[:0]), np.empty((0, 0)))
