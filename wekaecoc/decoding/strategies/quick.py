"""QuickECOC (Park and Fürnkranz), in a reading that always agrees with full decoding."""

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.decoding.race import Race, runs
from wekaecoc.decoding.strategy import Strategy

_TAKEN = np.float32(-np.inf)


class _Selection:
    """Picks the favourite's open column that opposes the highest-ranked classes.

    A row's scores cover its favourite's live columns, and are kept until its ranking changes.
    """

    def __init__(self, race: Race) -> None:
        self._race, self._costs = race, race.costs
        rows, classes = race.lower.shape
        widest = max(map(len, self._costs.live))
        self._columns = np.array([np.resize(live, widest) for live in self._costs.live])
        self._is_live = np.arange(widest) < np.array([[len(live)] for live in self._costs.live])
        self._scores = np.empty((rows, widest), np.float32)
        self._scratch = np.empty((rows, widest), np.float32)
        self._taken = np.empty((rows, widest), np.float32)
        self._order = np.full((rows, classes), -1)
        self._favourites = np.full(rows, -1)

    def _opposed(self, favourite: int) -> Floats:
        def make() -> Floats:
            cells = self._costs.code.matrix[:, self._columns[favourite]]
            return np.ascontiguousarray(cells * cells[favourite] < 0, np.float32)

        return self._costs.table("opposed", favourite, make)

    def next(self, rows: Ints, favourites: Ints, order: Ints) -> Ints:
        moved = favourites != self._favourites[rows]
        stale = np.flatnonzero(moved | (order != self._order[rows]).any(axis=1))
        self._favourites[rows], self._order[rows] = favourites, order
        if moved.any():
            own, new = rows[moved], favourites[moved]
            usable = self._race.open.take(
                self._columns[new] + self._costs.code.columns * own[:, None]
            )
            self._taken[own] = np.where(usable & self._is_live[new], np.float32(0), _TAKEN)
        if len(stale):
            stale = stale[favourites[stale].argsort()]
            self._score(rows[stale], favourites[stale], order[stale])
        few = 2 * len(rows) < len(self._scores)
        best = self._scores[rows].argmax(axis=1) if few else self._scores.argmax(axis=1)[rows]
        self._scores[rows, best] = self._taken[rows, best] = _TAKEN
        return np.asarray(self._columns[favourites, best])

    def _score(self, rows: Ints, favourites: Ints, order: Ints) -> None:
        ranks = (order.shape[1] - order.argsort(axis=1)).astype(np.float32)
        scores = self._scratch[: len(rows)]
        for favourite, part in runs(favourites):
            np.dot(ranks[part], self._opposed(favourite), out=scores[part])
        scores += self._taken[rows]
        self._scores[rows] = scores


class Quick(Strategy):
    """Evaluates one column per row and round, always one of the class with the least lower bound.

    It stops when no rival can catch that favourite, or when the favourite has no column left.
    """

    name = "quick"

    def run(self, race: Race, rng: np.random.Generator) -> None:
        costs, selection = race.costs, _Selection(race)
        rows = np.flatnonzero(race.running)
        tracked = np.full(len(rows), -1)
        swings = np.empty((len(rows), costs.code.classes))

        def track(favourites: Ints) -> None:
            if (moved := favourites != tracked).any():
                swings[moved] = race.swings(rows[moved], favourites[moved])
                tracked[moved] = favourites[moved]

        while len(rows):
            lower, each = race.lower[rows], np.arange(len(rows))
            # From the least bound up, and among equals from the highest class down.
            order = lower.shape[1] - 1 - costs.distances(lower)[:, ::-1].argsort(kind="stable")
            track(favourites := order[:, 0].copy())
            won = race.won(rows, favourites, swings)
            if (spent := ~won & (race.pending[rows, favourites] == 0)).any():
                if costs.by_distribution:
                    race.settle(rows[spent])
                else:  # Its distance is the least, so only a tie with a lower class can beat it.
                    favourites[spent] = costs.nearest(lower[spent])
                    won |= race.pending[rows][each, favourites] == 0
            if not (left := race.finish(rows, favourites, won) & race.running[rows]).all():
                rows, favourites, order = rows[left], favourites[left], order[left]
                tracked, swings = tracked[left], swings[left]
                if not len(rows):
                    return
            columns = selection.next(rows, favourites, order)
            race.evaluate(rows, columns)
            swings -= costs.swing(tracked, columns)
