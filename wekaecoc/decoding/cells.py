"""Arithmetic on the cells of a code, for any decoder. Here k counts classes, and n columns.

A cell's cost depends on its *kind* (-1, 0 or +1) and on the column's output, times the cell's
weight. Three terms recur:

excess
    What a cell costs for an output, above the least that it can cost.
cost range
    The greatest excess that a cell can have. A cell with a cost range is *live*.
margin change
    The greatest change that a column can make to the margin between two classes: the most by
    which one's excess there can exceed the other's.

Every cost is rounded to a multiple of `quantum`, so sums are exact in any order.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints

NEGATIVE, ZERO, POSITIVE, UNCOUNTED = range(4)
"""The kinds of cell. A cell with a weight of 0, where all weights are 0 or 1, is uncounted."""

_CELLS_AT_ONCE = 1 << 17
"""No temporary table of floats is much larger, however large the code."""
_SMALL_CODE = 1 << 18
"""Up to this many cells, tables of floats are the fastest for any code."""
TABLE_BYTES = 1 << 28
"""The room for tables that belong to one class each, all together."""


class Cells:
    """The kinds and weights of a code's cells. It takes a byte per cell, besides any weights.

    Parameters
    ----------
    matrix : array of shape (k, n)
        The code, over -1, 0 and +1.
    weights : array of shape (k, n), or None
        A factor for each cell's cost. None stands for all ones.
    ranges : array of shape (3,)
        The greatest cost of each kind of cell, less its least.
    quantum : float
        The power of two to which costs are rounded.
    """

    def __init__(self, matrix: Ints, weights: Floats | None, ranges: Floats, quantum: float):
        self.matrix, self.quantum = matrix, quantum
        self.class_count, self.columns = matrix.shape
        self.kinds: Ints = matrix.astype(np.int8) + 1
        """k by n."""
        if weights is not None and not ((weights != 0) & (weights != 1)).any():
            self.kinds[weights == 0] = UNCOUNTED
            weights = None
        self.weights = weights
        """k by n, or None where the kinds say it all."""
        self.ranges: Floats = np.append(ranges, 0.0)
        self.live_kinds: list[int] = np.flatnonzero(ranges).tolist()
        self._tables: dict[tuple[str, int], Floats] = {}
        self._room = TABLE_BYTES

    def rounded(self, costs: Floats) -> Floats:
        """The nearest multiples of the quantum."""
        return np.asarray(np.rint(costs / self.quantum) * self.quantum)

    def _blocks(self) -> Iterator[slice]:
        """The classes, a few at a time."""
        step = max(1, _CELLS_AT_ONCE // self.columns)
        return (slice(start, start + step) for start in range(0, self.class_count, step))

    def _weighted(self, costs: Floats, classes: Ints | slice, columns: Ints | slice) -> Floats:
        return self.rounded(
            costs if self.weights is None else costs * self.weights[classes, columns]
        )

    def priced(self, by_kind: Floats, classes: Ints | slice, columns: Ints | slice) -> Floats:
        """The costs of the cells `[classes, columns]`, given a cost for each of the 4 kinds."""
        kinds = self.kinds[classes, columns]
        if self.weights is None:
            return self.rounded(by_kind).take(kinds)
        return self._weighted(by_kind.take(kinds), classes, columns)

    def summed(self, by_kind: Floats) -> Floats:
        """Each class's sum over all its cells, given a cost for each of the 4 kinds."""
        sums = [self.priced(by_kind, block, slice(None)).sum(axis=1) for block in self._blocks()]
        return np.concatenate(sums)

    def cost_ranges(self, classes: Ints | slice, columns: Ints | slice) -> Floats:
        """The cost ranges of the cells `[classes, columns]`."""
        return self.priced(self.ranges, classes, columns)

    @cached_property
    def widest_range(self) -> float:
        """The greatest cost range of any cell."""
        return max(float(self.cost_ranges(block, slice(None)).max()) for block in self._blocks())

    @cached_property
    def live(self) -> Flags:
        """k by n: the cells whose cost depends on the output."""
        return np.concatenate(
            [self.cost_ranges(block, slice(None)) > 0 for block in self._blocks()]
        )

    @cached_property
    def live_columns(self) -> list[Ints]:
        """The columns of each class's live cells."""
        return [np.flatnonzero(of_class) for of_class in self.live]

    @cached_property
    def kinds_by_column(self) -> Ints:
        """n by k: the kinds, laid out so that a column is quick to fetch."""
        return np.ascontiguousarray(self.kinds.T)

    @cached_property
    def by_products(self) -> bool:
        """Whether to sum each class's cells by matrix products with the `indicators`.

        With weights, each cell is rounded on its own, and a large sparse code would waste memory.
        """
        size = self.kinds.size
        return self.weights is None and (size <= _SMALL_CODE or self.live.sum() > size / 10)

    @cached_property
    def indicators(self) -> dict[int, Floats]:
        """For each live kind, n by k: 1 where a cell is of that kind, and 0 elsewhere."""
        return {kind: (self.kinds_by_column == kind).astype(float) for kind in self.live_kinds}

    def class_sums(self, by_kind: Floats) -> Floats:
        """Sums each class's live cells.

        Parameters
        ----------
        by_kind : array of shape (4, rows, n)
            What a cell of each kind and of weight 1 costs, in each row and column.

        Returns
        -------
        array of shape (rows, k)
        """
        sums = np.zeros((by_kind.shape[1], self.class_count))
        if self.by_products:
            for kind, indicator in self.indicators.items():
                sums += self.rounded(by_kind[kind]) @ indicator
            return sums
        for number, columns in enumerate(self.live_columns):
            costs = by_kind[self.kinds[number, columns], :, columns]  # Live cells by rows.
            if self.weights is not None:
                costs *= self.weights[number, columns, None]
            sums[:, number] = self.rounded(costs).sum(axis=0)
        return sums

    def pending(self, unevaluated: Flags) -> Floats:
        """Rows by k: the most that the unevaluated columns, rows by n, can add to each class."""
        return self.class_sums(self.ranges[:, None, None] * unevaluated)

    def in_columns(self, by_kind: Floats, columns: Ints) -> Floats:
        """m by k: every class's cost in m columns, given 4 by m costs for the kinds of cell."""
        indices = self.kinds_by_column.take(columns, axis=0) + 4 * np.arange(len(columns))[:, None]
        if self.weights is None:
            return self.rounded(by_kind).T.take(indices)
        return self.rounded(by_kind.T.take(indices) * self.weights.T[columns])

    def margin_change(self, favourites: Ints, rivals: Ints, columns: Ints) -> Floats:
        """The most by which a favourite's excess in a column can exceed a rival's.

        The three arguments are broadcast together. Where the two cells differ in kind, the margin
        change is the favourite's cost range. Cells of one kind rise and fall together, so there it
        is only what the favourite's greater weight adds, with some room for rounding.
        """
        cost_range = self.cost_ranges(favourites, columns)
        differ = self.kinds[favourites, columns] != self.kinds[rivals, columns]
        if self.weights is None:
            return np.asarray(differ * cost_range)
        heavier = self.weights[favourites, columns] > self.weights[rivals, columns]
        surplus = np.minimum(
            cost_range - self.cost_ranges(rivals, columns) + 4 * self.quantum, cost_range
        )
        return np.asarray(np.where(differ, cost_range, heavier * surplus))

    def margin_changes_in_columns(self, favourite: int, columns: Ints) -> Floats:
        """m by k: one favourite's margin change against every rival, in m columns."""
        return self.margin_change(
            np.array(favourite), np.arange(self.class_count), columns[:, None]
        )

    def table(self, name: str, favourite: int, make: Callable[[], Floats]) -> Floats:
        """A table that belongs to one class. It is made when needed, and kept if there is room."""
        if (table := self._tables.get((name, favourite))) is None:
            table = make()
            if table.nbytes <= self._room:
                self._room -= table.nbytes
                self._tables[name, favourite] = table
        return table
