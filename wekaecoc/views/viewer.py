"""The family of specs that draw views."""

from typing import ClassVar

import numpy as np

from wekaecoc.arrays import seeded
from wekaecoc.data.rows import Rows
from wekaecoc.errors import require
from wekaecoc.specs import Named
from wekaecoc.views.survey import Survey
from wekaecoc.views.view import View


class Viewer(Named):
    """Draws a view for each run of `columns` columns. A subclass defines `draw`."""

    family = "kind of view"
    example: ClassVar[str] = ""
    """Arguments for the generic tests."""
    columns: int
    """How many columns share a view."""
    share: float
    """The share of the features that a view takes."""

    def __post_init__(self) -> None:
        require(self.columns >= 1, "a view needs at least one column")
        require(0 < self.share <= 1, "the share must be above 0, and at most 1")

    def draw(self, survey: Survey, rng: np.random.Generator) -> View:
        """One view of the surveyed training rows."""
        raise NotImplementedError

    def fit(self, rows: Rows, count: int, seed: int) -> list[View]:
        """So many views of training rows that have a class. The first do not depend on `count`."""
        survey = Survey.of(rows)
        return [self.draw(survey, rng) for rng in seeded(seed).spawn(count)]
