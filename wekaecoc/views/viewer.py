"""What draws views, from statistics of the features. Sparse rows are never made dense."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, Matrix, seeded
from wekaecoc.codes import Code
from wekaecoc.data.dataset import Attribute
from wekaecoc.data.rows import Rows
from wekaecoc.errors import require
from wekaecoc.scaling import Scaling
from wekaecoc.specs import Named
from wekaecoc.views.view import NO_LABEL, Coordinates, View


class _Cells(NamedTuple):
    """A table's cells that are not zero, each with its row's share of the whole weight."""

    attributes: Ints
    values: Floats
    shares: Floats
    rows: int


_Summary = tuple[Floats, Coordinates, Floats]
"""Of the numeric attributes or the nominal ones: fills, coordinates, and their variances."""


@dataclass(frozen=True, eq=False)
class FeatureStatistics:
    """Training rows that have a class and a weight, and their attributes as coordinates."""

    X: Matrix
    y: Ints
    weights: Floats
    fills: Floats
    """By attribute, what stands for a missing value: the mean of a number, and the commonest
    label. Where the training rows lack some labels, that is a label of its own, after the rest."""
    coordinates: Coordinates
    """A constant attribute has none."""
    variances: Floats
    """Those of the coordinates."""
    opaque: Ints
    """The string and relational attributes, which only a learner can read."""

    @classmethod
    def of(cls, rows: Rows) -> "FeatureStatistics":
        """The statistics of rows that have a class. A row of no weight plays no part."""
        rows = rows.take(np.flatnonzero(rows.weights > 0))
        attributes, stored = rows.data.header.features, rows.sparse_features().tocoo()
        shares = rows.weights / rows.weights.max()
        shares /= shares.sum()
        kinds = np.array([attribute.kind for attribute in attributes], str)
        is_number, is_nominal = np.isin(kinds, ("numeric", "date")), kinds == "nominal"

        def cells(wanted: Flags) -> _Cells:
            at = wanted[stored.col]
            return _Cells(stored.col[at], stored.data[at], shares[stored.row[at]], len(rows))

        means, numbers, of_numbers = _numbers(cells(is_number), len(attributes))
        commonest, labels, of_labels = _labels(cells(is_nominal), attributes)
        both = zip(numbers, labels, strict=True)
        return cls(
            rows.data.X[rows.indices],
            rows.true_classes,
            shares,
            np.select([is_number, is_nominal], [means, commonest], np.nan),
            Coordinates._make(map(np.concatenate, both)),
            np.concatenate([of_numbers, of_labels]),
            np.flatnonzero(~is_number & ~is_nominal),
        )

    def some_attributes(self, share: float, rng: np.random.Generator) -> Ints:
        """This share of the attributes that vary, rounded up, and all the opaque ones, in order."""
        varying = np.unique(self.coordinates.attributes)
        drawn = rng.permutation(varying)[: share_of(len(varying), share)]
        kept = np.union1d(drawn, self.opaque)
        return kept if len(kept) else np.arange(min(1, len(self.fills)))  # Learners need one.


def share_of(count: int, share: float) -> int:
    """Rounded up, though 0.07 of 100 is 7, which as floats it is not."""
    return int(np.ceil(count * share * (1 - 1e-12)))


def _numbers(cells: _Cells, width: int) -> _Summary:
    """Each number's mean, within its range. An attribute with no cell here counts as constant."""
    scaling = Scaling.of(cells.attributes, cells.values, (cells.rows, width))
    is_known = np.isfinite(cells.values)
    at, values, shares = cells.attributes[is_known], cells.values[is_known], cells.shares[is_known]
    has_zeros = np.bincount(cells.attributes, minlength=width) < cells.rows
    zero_shares = has_zeros * (1 - np.bincount(cells.attributes, cells.shares, width)).clip(0)
    known_shares = np.maximum(np.bincount(at, shares, width) + zero_shares, np.finfo(float).tiny)

    (lows, highs, origins, scales), values = scaling, scaling.clipped(at, values)
    means = np.bincount(at, values * (shares / known_shares[at]), width)
    means = (means + origins * (zero_shares / known_shares)).clip(lows, highs)

    centres, varies = means * scales - origins * scales, scales > 0
    variances = np.bincount(at, shares * (scaling.scaled(at, values) - centres[at]) ** 2, width)
    variances = variances + zero_shares * centres**2
    ends = (end * scales - origins * scales for end in (lows, highs))
    every = Coordinates(np.arange(width), np.full(width, NO_LABEL), means, origins, scales, *ends)
    return means, every.take(np.flatnonzero(varies)), variances[varies]


def _labels(cells: _Cells, attributes: Sequence[Attribute]) -> _Summary:
    """A coordinate for each label that occurs, where a missing value is one more label."""
    width = len(attributes)
    label_counts = np.array([len(attribute.labels) for attribute in attributes], np.intp)
    # Each attribute has a slot for each label, and a last one for a missing value.
    owners = np.repeat(np.arange(width), label_counts + 1)
    first_slots = np.searchsorted(owners, np.arange(width))
    labels = np.arange(len(owners)) - first_slots[owners]

    values = np.where(np.isnan(cells.values), label_counts[cells.attributes], cells.values)
    slots = first_slots[cells.attributes] + values.astype(np.intp)
    counts = np.bincount(slots, minlength=len(owners))
    shares = np.bincount(slots, cells.shares, len(owners)).astype(float)
    counts[first_slots] += cells.rows - np.bincount(cells.attributes, minlength=width)
    shares[first_slots] += (1 - np.bincount(cells.attributes, cells.shares, width)).clip(0)

    commonest = labels[np.lexsort((-shares, owners))[first_slots]]
    has_missing = counts[first_slots + label_counts] > 0
    fills = np.where(has_missing, label_counts, commonest).astype(float)

    occurring = np.flatnonzero(counts)
    kinds_seen = np.bincount(owners[occurring], minlength=width)[owners[occurring]]
    is_first = np.diff(owners[occurring], prepend=-1) > 0
    used = occurring[(kinds_seen > 2) | ~is_first]  # Of two labels, the second says it all.
    plain = np.zeros(len(used)), np.ones(len(used))
    coordinates = Coordinates(owners[used], labels[used], fills[owners[used]], *plain, *plain)
    return fills, coordinates, (shares * (1 - shares))[used]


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
