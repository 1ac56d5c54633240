"""QuickECOC (Park and Fürnkranz), in a reading that always agrees with full decoding."""

from abc import ABC, abstractmethod

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.layouts import NO_COLUMN
from wekaecoc.decoding.outputs import Outputs
from wekaecoc.decoding.strategy import Race, RaceResult, Strategy

_CELLS_AT_ONCE = 1 << 17
"""A round's columns are chosen for a few rows at a time, whose tables fit the processor's cache."""


class RacingOutputs(ABC):
    """`Outputs` that can run QuickECOC themselves, faster than it runs here.

    They must give the very result that `Quick.run` would, counts of evaluations included.
    """

    @abstractmethod
    def can_race(self, costs: CellCosts, rows: Ints, ceiling: float) -> Flags:
        """Which of these rows they can race. The arguments are those of a `Race`."""

    @abstractmethod
    def race(self, costs: CellCosts, rows: Ints, ceiling: float) -> RaceResult:
        """Races some such rows to their end."""


class _Ranking:
    """Orders the k classes from the least distance up, and among equals from the highest down.

    Sorting integers is several times as fast as `argsort`. So a class's number is carried through
    the sort in the low bits of its key, where it also breaks ties. With thousands of classes, a
    soft total must give up its last bits for that, and a second sort puts the near ties right.
    """

    def __init__(self, costs: CellCosts) -> None:
        self._costs, self._last = costs, costs.code.class_count - 1
        self._bits = self._last.bit_length()
        self._low_bits = (1 << self._bits) - 1
        self._from_last: Ints = np.arange(self._last, -1, -1).astype(
            "i4" if self._bits < 16 else "i8"
        )
        # Every total is a whole number of units.
        self._unit = 1 / 64 if costs.in_64ths else costs.cells.quantum
        greatest_key = (
            (np.abs(costs.floor) + costs.cost_range).max() / self._unit + 1
        ) * 2**self._bits
        self._key_type = np.int32 if greatest_key < 2**31 else np.int64
        self._lost_bits = max(0, int(greatest_key).bit_length() - 63)
        self._unit *= 2**self._lost_bits

    def order(self, totals: Floats) -> Ints:
        """Rows by k: the classes, best first."""
        if not self._costs.plain:
            from_last = self._costs.distances(totals)[:, ::-1].argsort(axis=1, kind="stable")
            return np.asarray(self._last - from_last, self._from_last.dtype)
        keys: Ints = (totals * (1 / self._unit)).astype(self._key_type)
        keys <<= self._bits
        keys |= self._from_last
        keys.sort(axis=1)
        keys &= self._low_bits
        order = np.asarray(self._last - keys, self._from_last.dtype)
        if self._lost_bits:  # A stable sort is quick on what is nearly in order.
            starts = np.arange(0, totals.size, totals.shape[1])[:, None]
            order = order.take(starts + totals.take(starts + order).argsort(axis=1, kind="stable"))
        return order

    def ranks(self, order: Ints) -> Ints:
        """Rows by k: each class's rank, from k for the best down to 1."""
        keys = order << self._bits
        keys |= self._from_last
        keys.sort(axis=1)
        keys &= self._low_bits
        keys += 1
        return keys


def _next_columns(race: Race, ranking: _Ranking, rows: Ints) -> Ints:
    """Ends the rows that are decided, and gives the next column of each of the others."""
    costs, lower = race.costs, race.lower.take(rows, axis=0)
    order = ranking.order(lower)
    favourites, runners_up = order[:, :2].T.astype(np.intp, order="C")
    ranks = ranking.ranks(order)

    # Most favourites have not yet beaten the runner-up, and need no test against the rest.
    won = race.may_have_beaten(rows, favourites, runners_up)
    if won.any():
        won[won] = race.won(rows[won], favourites[won])

    columns = race.layout.most_opposed(race.unevaluated, rows, favourites, ranks)
    if (spent := (columns == NO_COLUMN) & ~won).any():
        if costs.by_distribution:
            race.settle(rows[spent])
        else:  # Its distance is the least, so only a tie with a lower class can beat it.
            favourites[spent] = costs.nearest(lower[spent])
            columns[spent] = race.layout.most_opposed(
                race.unevaluated, rows[spent], favourites[spent], ranks[spent]
            )
            won |= columns == NO_COLUMN
    race.finish(rows, favourites, won)
    return columns


class Quick(Strategy):
    """Exact, and asks one column at a time (QuickECOC).

    The favourite is the class with the least lower bound on its distance. In each round, a row
    evaluates the favourite's column that opposes the best-ranked rivals. It stops when no rival can
    catch the favourite, or when the favourite has no column left (after Park and Fürnkranz).

    Examples
    --------
    >>> code = wekaecoc.make_code("ovo", 5)
    >>> decision = wekaecoc.decode(np.ones((1, 10)), code, strategy="quick")
    >>> decision.classes, decision.evaluations
    (array([4]), array([4]))
    """

    name = "quick"

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Ends every running row. See `Strategy.run`."""
        ranking, rows = _Ranking(race.costs), np.flatnonzero(race.running)
        step = max(1, _CELLS_AT_ONCE // race.layout.row_size)
        while len(rows):
            parts = [rows[start : start + step] for start in range(0, len(rows), step)]
            columns = np.concatenate([_next_columns(race, ranking, part) for part in parts])
            running = race.running[rows]
            if len(rows := rows[running]):
                race.evaluate(rows, columns[running])

    def decode(
        self,
        costs: CellCosts,
        outputs: Outputs,
        rows: Ints,
        ceiling: float,
        rng: np.random.Generator,
    ) -> RaceResult:
        """Leaves to `RacingOutputs` the rows that they can race. See `Strategy.decode`."""
        if not isinstance(outputs, RacingOutputs) or type(self).run is not Quick.run:
            return super().decode(costs, outputs, rows, ceiling, rng)
        theirs, parts = outputs.can_race(costs, rows, ceiling), []
        if not theirs.all():
            parts.append(super().decode(costs, outputs, rows[~theirs], ceiling, rng))
        if theirs.any():
            parts.append(outputs.race(costs, rows[theirs], ceiling))
        return RaceResult.joined(parts, theirs.argsort(kind="stable").argsort(kind="stable"))
