"""What draws views, its plainest kind, which leaves attributes out, and a fitted code's views."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from wekaecoc.arrays import seeded
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.errors import require
from wekaecoc.specs import Named
from wekaecoc.views.survey import FeatureStatistics
from wekaecoc.views.view import View


@dataclass(frozen=True, eq=False)
class Views:
    """A view for each run of a code's columns. Views are numbered from 0."""

    each: Sequence[View]
    columns: int
    """How many columns share a view. The last may have fewer."""

    def codes(self, code: Code) -> list[Code]:
        """Each view's columns, as a code of their own."""
        starts = range(0, code.columns, self.columns)
        return [replace(code, matrix=code.matrix[:, at : at + self.columns]) for at in starts]

    def seen(self, number: int, rows: Rows) -> Rows:
        """Rows as one view shows them."""
        return replace(self.each[number].of(rows), title=f"{rows.title}, view {number + 1}")

    def to_json(self) -> dict[str, Any]:
        """Plain values, from which `from_json` makes the very same views."""
        return {"columns": self.columns, "views": [view.to_json() for view in self.each]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Views":
        """The reverse of `to_json`."""
        return cls([View.from_json(view) for view in stored["views"]], stored["columns"])


class Viewer(Named):
    """Draws a view for each run of `columns` columns. A subclass defines `draw`."""

    family = "kind of view"
    example: ClassVar[str] = ""
    """Arguments for the generic tests."""
    columns: int
    """How many columns share a view."""
    share: float
    """The share of the features that a view takes."""
    most: int | None = None
    """The most views for any code."""

    def __post_init__(self) -> None:
        require(self.columns >= 1, "a view needs at least one column")
        require(0 < self.share <= 1, "the share must be above 0, and at most 1")
        require(self.most is None or self.most >= 1, "most must be 1 or more")

    def columns_for(self, length: int) -> int:
        """How many columns share a view in a code of this length."""
        return max(self.columns, math.ceil(length / (self.most or length)))

    def draw(self, statistics: FeatureStatistics, rng: np.random.Generator) -> View:
        """One view of the training rows."""
        raise NotImplementedError

    def fit(self, rows: Rows, length: int, seed: int) -> Views:
        """Views for a code of this length, from training rows that have a class.

        A longer code begins with the same views.
        """
        statistics, columns = FeatureStatistics.of(rows), self.columns_for(length)
        generators = seeded(seed).spawn(math.ceil(length / columns))
        return Views([self.draw(statistics, rng) for rng in generators], columns)


def seen_through(viewer: Viewer | None, code: Code) -> Code:
    """The code, marked with how many of its columns share a view."""
    columns = viewer.columns_for(code.columns) if viewer else 0
    return code if code.view_columns == columns else replace(code, view_columns=columns)


def named_viewer(spec: str | None) -> Viewer | None:
    """The viewer that a spec names. "none" takes the views out of a preset."""
    return None if spec in (None, "none") else Viewer.parse(spec)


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

    def draw(self, statistics: FeatureStatistics, rng: np.random.Generator) -> View:
        """A view with no sums."""
        kept = statistics.some_attributes(self.share, rng)
        return View(
            kept, statistics.fills[kept], statistics.coordinates.take(kept[:0]), np.empty((0, 0))
        )
