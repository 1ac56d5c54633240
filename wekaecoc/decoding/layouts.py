"""What early stopping asks in every round, answered in two ways with the same results.

A dense code is best served by matrix products over all n columns. In a sparse one, such as
one-vs-one, a class is in few columns and a column holds few of the k classes, so lists are faster.
`cells.py` explains excess, cost range and margin change.

Throughout, `unevaluated` is the race's table of the columns that each row has not evaluated, `rows`
picks m rows from it, and `favourites` gives one class for each of them.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.cells import UNCOUNTED, ZERO

NO_COLUMN = -1


class Layout(ABC):
    """A code's cells, arranged for early stopping."""

    row_size: int
    """About how many numbers its methods work on for each row."""

    def __init__(self, costs: CellCosts) -> None:
        self.costs, self.cells = costs, costs.cells

    @staticmethod
    def of(costs: CellCosts) -> "Layout":
        """The faster layout: lists, if a class's lists hold no more entries than it has cells."""
        cells = costs.cells
        longest_row = cells.live.sum(axis=1).max()
        largest_side = max((cells.matrix == side).sum(axis=0).max() for side in (-1, 1))
        if ZERO not in cells.live_kinds and longest_row * largest_side <= cells.columns:
            return SparseLayout(costs)
        return DenseLayout(costs)

    @abstractmethod
    def add_excess(self, totals: Floats, rows: Ints, columns: Ints, answers: Floats) -> None:
        """Adds the excess of m answers to `totals[rows]`. The rows are sorted, and may repeat."""

    @abstractmethod
    def pending(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Floats:
        """m: the sum of each favourite's cost ranges in the unevaluated columns."""

    @abstractmethod
    def margin_change(
        self, unevaluated: Flags, rows: Ints, favourites: Ints, rivals: Ints
    ) -> Floats:
        """m: each favourite's margin changes against one rival, summed over unevaluated columns.

        With weights, it may fall short of the true sum.
        """

    @abstractmethod
    def margin_changes(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Floats:
        """m by k: the true sum, against every rival."""

    @abstractmethod
    def most_opposed(self, unevaluated: Flags, rows: Ints, favourites: Ints, ranks: Ints) -> Ints:
        """m: each favourite's unevaluated live column with the most rank on the other side.

        `ranks` is m by k, and holds the numbers 1 to k in each row. A tie goes to the first column.
        A favourite with no such column gets `NO_COLUMN`.
        """


class DenseLayout(Layout):
    """Works on all the columns of a row at once."""

    def __init__(self, costs: CellCosts) -> None:
        super().__init__(costs)
        cells = self.cells
        self.row_size = cells.class_count + cells.columns
        self._live_signs = (cells.matrix * cells.live).astype(np.int8)  # k by n
        self._lift = cells.class_count**2
        """More than the ranks of all the rivals together."""
        exact = np.float32 if 4 * self._lift < 2**24 else np.float64
        self._signs = cells.matrix.astype(exact)
        self._non_zero = None if cells.matrix.all() else np.abs(self._signs)
        # Without weights, a sum of cost ranges is a count of cells of each live kind.
        # Sets of columns are quick to intersect and count as bits.
        of_kind = cells.kinds[:, None] == np.array(cells.live_kinds)[:, None]
        self._cell_bits = _bits(of_kind)  # k by live kinds by words
        self._kind_ranges = cells.rounded(cells.ranges)
        self._range_of_word = self._kind_ranges[cells.live_kinds].repeat(self._cell_bits.shape[2])
        self._cost_ranges = (
            None if cells.weights is None else cells.cost_ranges(slice(None), slice(None))
        )

    def _counted_ranges(self, unevaluated: Flags, rows: Ints, cell_bits: Ints) -> Floats:
        """m: the summed cost ranges of the unevaluated cells among m by live kinds by words."""
        counts = np.bitwise_count(cell_bits & _bits(unevaluated.take(rows, axis=0))[:, None])
        return np.asarray(counts.reshape(len(rows), self._range_of_word.size) @ self._range_of_word)

    def add_excess(self, totals: Floats, rows: Ints, columns: Ints, answers: Floats) -> None:
        excess = self.costs.excess(answers, columns)
        if (repeats := rows[1:] == rows[:-1]).any():
            starts = np.flatnonzero(np.concatenate([[True], ~repeats]))
            excess, rows = np.add.reduceat(excess, starts), rows[starts]
        if rows[-1] - rows[0] + 1 == len(rows):
            totals[rows[0] : rows[-1] + 1] += excess
        else:
            excess += totals.take(rows, axis=0)
            totals[rows] = excess

    def pending(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Floats:
        if self._cost_ranges is None:
            return self._counted_ranges(unevaluated, rows, self._cell_bits.take(favourites, axis=0))
        return np.asarray(np.vecdot(self._cost_ranges[favourites], unevaluated[rows]))

    def margin_change(
        self, unevaluated: Flags, rows: Ints, favourites: Ints, rivals: Ints
    ) -> Floats:
        if self._cost_ranges is None:
            unshared = self._cell_bits.take(favourites, axis=0) & ~self._cell_bits.take(rivals, 0)
            return self._counted_ranges(unevaluated, rows, unshared)
        differ = self.cells.kinds[favourites] != self.cells.kinds[rivals]
        return np.asarray(np.vecdot(self._cost_ranges[favourites], unevaluated[rows] & differ))

    def margin_changes(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Floats:
        cells, unevaluated = self.cells, unevaluated.take(rows, axis=0)
        margin_changes = np.zeros((len(rows), cells.class_count))
        if cells.by_products:
            # A favourite's cell changes the margin by its whole cost range, but not against a cell
            # of the same kind.
            own_kinds = cells.kinds.take(favourites, axis=0)
            for kind, indicator in cells.indicators.items():
                shared = (unevaluated & (own_kinds == kind)).astype(float) @ indicator  # m by k
                own = shared[np.arange(len(rows)), favourites, None]
                margin_changes += (own - shared) * self._kind_ranges[kind]
            return margin_changes
        for favourite in np.unique(favourites).tolist():
            own, columns = favourites == favourite, cells.live_columns[favourite]
            make = partial(cells.margin_changes_in_columns, favourite, columns)
            margin_changes[own] = unevaluated[own][:, columns] @ cells.table(
                "margin_changes", favourite, make
            )
        return margin_changes

    def most_opposed(self, unevaluated: Flags, rows: Ints, favourites: Ints, ranks: Ints) -> Ints:
        # With r the ranks, M the code and f the favourite, twice the rank that opposes f in the
        # columns is r |M| - M_f * (r M). In a binary code the first term is the same in every
        # column, and is left out. The favourite's own rank is replaced, so that it lifts each
        # usable column above the 0 that all others score.
        each, unevaluated = np.arange(len(rows)), unevaluated.take(rows, axis=0)
        own_signs = self._live_signs.take(favourites, axis=0) * unevaluated.view(np.int8)
        own_signs = own_signs.astype(self._signs.dtype)  # m by n, and 0 in unusable columns.
        against = np.negative(ranks, dtype=self._signs.dtype)
        against[each, favourites] = self._lift
        scores = against @ self._signs
        if self._non_zero is not None:
            against[each, favourites] = 0
            scores -= own_signs * (against @ self._non_zero)
        scores *= own_signs
        if ZERO in self.cells.live_kinds:  # A live zero cell is usable, but opposes no class.
            scores[unevaluated & self.cells.live[favourites] & (own_signs == 0)] = self._lift
        best = scores.argmax(axis=1)
        return np.where(scores[each, best] > 0, best, NO_COLUMN)


class SparseLayout(Layout):
    """Works on lists: of each class's L live columns, and of the s classes on a column's side.

    Shorter lists are padded to those lengths, with entries that add nothing.
    """

    def __init__(self, costs: CellCosts) -> None:
        super().__init__(costs)
        cells = self.cells
        self._columns, self._listed = _lists(cells.live)  # k by L
        classes = np.arange(cells.class_count)[:, None]
        self._cost_ranges = cells.cost_ranges(classes, self._columns) * self._listed  # k by L

        # 2n by s: the classes on each column's -1 side, and then those on each +1 side.
        sides, on_side = _lists(np.concatenate([cells.matrix.T == -1, cells.matrix.T == 1]))
        own_side = self._columns + cells.columns * (cells.matrix[classes, self._columns] > 0)
        other_side = (own_side + cells.columns) % (2 * cells.columns)

        def by_class(table: NDArray[Any], side: Ints) -> NDArray[Any]:
            return np.ascontiguousarray(table[side].transpose(0, 2, 1))  # k by s by L

        self._opponents = by_class(np.where(on_side, sides, cells.class_count), other_side)
        self.row_size = cells.class_count + self._opponents[0].size
        # Against an ally, a class on the same side, a cell changes the margin by less than its
        # cost range.
        self._allies = by_class(sides, own_side)
        margin_changes = cells.margin_change(classes[:, None], self._allies, self._columns[:, None])
        listed = by_class(on_side, own_side) & self._listed[:, None]
        self._shortfalls = (self._cost_ranges[:, None] - margin_changes) * listed  # k by s by L

        # n by 2s: the classes in each column, and the kinds of their cells.
        self._members = np.hstack(np.split(sides, 2))
        kinds = cells.kinds[self._members, np.arange(cells.columns)[:, None]]
        self._member_kinds = np.where(np.hstack(np.split(on_side, 2)), kinds, UNCOUNTED)

    def _usable(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Flags:
        """m by L: which of the favourites' listed columns are unevaluated."""
        indices = self._columns.take(favourites, axis=0)
        indices += self.cells.columns * rows[:, None]
        return np.asarray(unevaluated.take(indices) & self._listed.take(favourites, axis=0))

    def add_excess(self, totals: Floats, rows: Ints, columns: Ints, answers: Floats) -> None:
        members = self._members.take(columns, axis=0)  # m by 2s
        by_kind = self.costs.excess_by_kind(answers)  # 4 by m
        excess = by_kind[self._member_kinds.take(columns, axis=0), np.arange(len(rows))[:, None]]
        if self.cells.weights is not None:
            excess *= self.cells.weights[members, columns[:, None]]
        indices = members + self.cells.class_count * rows[:, None]
        np.add.at(totals.reshape(-1), indices.ravel(), self.cells.rounded(excess).ravel())

    def pending(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Floats:
        usable = self._usable(unevaluated, rows, favourites)
        return np.asarray(np.vecdot(self._cost_ranges.take(favourites, axis=0), usable))

    def margin_change(
        self, unevaluated: Flags, rows: Ints, favourites: Ints, rivals: Ints
    ) -> Floats:
        allied = self._allies.take(favourites, axis=0) == rivals[:, None, None]
        shortfalls = (self._shortfalls.take(favourites, axis=0) * allied).sum(axis=1)
        margin_changes = self._cost_ranges.take(favourites, axis=0) - shortfalls
        return np.asarray(np.vecdot(margin_changes, self._usable(unevaluated, rows, favourites)))

    def margin_changes(self, unevaluated: Flags, rows: Ints, favourites: Ints) -> Floats:
        usable, class_count = self._usable(unevaluated, rows, favourites), self.cells.class_count
        pending = np.vecdot(self._cost_ranges.take(favourites, axis=0), usable)
        shortfalls = self._shortfalls.take(favourites, axis=0) * usable[:, None]
        indices = self._allies.take(favourites, axis=0)
        indices += class_count * np.arange(len(rows))[:, None, None]
        short = np.bincount(indices.ravel(), shortfalls.ravel(), len(rows) * class_count)
        return np.asarray(pending[:, None] - short.reshape(len(rows), class_count))

    def most_opposed(self, unevaluated: Flags, rows: Ints, favourites: Ints, ranks: Ints) -> Ints:
        each, class_count = np.arange(len(rows)), self.cells.class_count
        padded = np.zeros((len(rows), class_count + 1), np.int32)  # Padding has rank 0.
        padded[:, :class_count] = ranks
        indices = self._opponents.take(favourites, axis=0)
        indices += (class_count + 1) * each[:, None, None]
        scores = padded.take(indices).sum(axis=1, dtype=np.int32)  # m by L
        scores += 1
        scores *= self._usable(unevaluated, rows, favourites)
        best = scores.argmax(axis=1)
        return np.where(scores[each, best] > 0, self._columns[favourites, best], NO_COLUMN)


def _lists(table: Flags) -> tuple[Ints, Flags]:
    """The indices of each row's true entries, padded with 0, and which of them are not padding."""
    counts = table.sum(axis=1)
    listed = np.arange(max(1, counts.max())) < counts[:, None]
    indices = np.zeros(listed.shape, np.intp)
    indices[listed] = np.nonzero(table)[1]
    return indices, listed


def _bits(table: Flags) -> Ints:
    """The table with its last axis packed into words of 64 bits."""
    packed = np.packbits(table, axis=-1)
    words = np.zeros((*table.shape[:-1], (table.shape[-1] + 63) // 64), np.uint64)
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words
