"""Exact early stopping in a few rounds, by a greedy cover of what is left to prove.

Here k counts classes, n columns and m rows. In each round, for each row, the planner:

1. guesses the *leader*, the class that will end nearest;
2. measures its *deficit* against each rival: what it must still gain to be sure of beating it;
3. estimates each column's probability of answering +1;
4. decides how many columns to ask for;
5. picks those that are expected to cover the deficits best.

A bad guess costs evaluations, never the right answer: a row ends only on the race's own bounds.
The constants were tuned on the data sets of the QuickECOC study.

A leader has beaten a rival once the rival's lower bound exceeds the leader's by more than the
margin change of the unevaluated columns (see `cells.py`). Evaluating a column closes that gap by
its *gain*:

    gain = the column's margin change + the rival's excess - the leader's excess

Gains are measured in units of the widest cost range. They depend on the output, so each is averaged
over an output of -1 and one of +1, by the column's estimated probability of +1.
"""

import itertools
from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.cells import TABLE_BYTES
from wekaecoc.decoding.strategy import Race, Strategy

_SURE_ANSWERS = np.eye(2)
"""The answers of a column that is sure of -1, and of one that is sure of +1."""


def tables_fit(costs: CellCosts) -> bool:
    """Whether there is room for every class's table of gains: 2 by k by n floats of 4 bytes."""
    return 8 * costs.code.class_count**2 * costs.code.columns <= TABLE_BYTES


def indicator(costs: CellCosts, chosen: Flags) -> Any:
    """The chosen cells, k by n, as a matrix of 0 and 1. It is sparse for a large sparse code."""
    if tables_fit(costs) or chosen.sum() > chosen.size / 10:
        return chosen.astype(np.float32)
    from scipy.sparse import csr_array

    return csr_array(chosen).astype(np.float32)


class Gains(ABC):
    """The expected gains for m rows, each with its own leader and its own probabilities."""

    greatest: Floats
    """The most that any one column can gain against each rival. It broadcasts to m by k."""

    @abstractmethod
    def against_rivals(self, chosen: Flags) -> Floats:
        """m by k: the gain against each rival, summed over the chosen columns, m by n."""

    @abstractmethod
    def of_columns(self, weights: Floats) -> Floats:
        """m by n: each column's gain, summed over the rivals with these m by k weights."""


class TabulatedGains(Gains):
    """Gains from a table for each leader.

    Parameters
    ----------
    costs : CellCosts
    leaders : array of shape (m,)
        In rising order.
    probability : array of shape (m, n)
        Each column's probability of +1.
    """

    def __init__(self, costs: CellCosts, leaders: Ints, probability: Floats) -> None:
        self._probability, self._groups = probability, []
        self.greatest = np.empty((len(leaders), costs.code.class_count), np.float32)
        classes, starts, counts = np.unique(leaders, return_index=True, return_counts=True)
        for leader, start, count in zip(classes.tolist(), starts, counts, strict=True):
            rows = slice(start, start + count)
            table = costs.cells.table("gains", leader, partial(self._table, costs, leader))
            self.greatest[rows] = costs.cells.table("greatest", leader, partial(table.max, (0, 2)))
            self._groups.append((rows, table[0], table[1]))

    @staticmethod
    def _table(costs: CellCosts, leader: int) -> Floats:
        """2 by k by n: each column's gain against each rival, if it answers -1, and if +1."""
        columns = np.arange(costs.code.columns)
        margin_changes, table = costs.cells.margin_changes_in_columns(leader, columns), []
        for answer in _SURE_ANSWERS:
            excess = costs.excess(np.tile(answer, (len(columns), 1)), columns)  # n by k
            gains = np.maximum(margin_changes + excess - excess[:, [leader]], 0)
            table.append(gains.T / costs.cells.widest_range)
        return np.ascontiguousarray(table, np.float32)

    def against_rivals(self, chosen: Flags) -> Floats:
        negative, positive = chosen * (1 - self._probability), chosen * self._probability
        return np.concatenate(
            [
                negative[rows] @ if_negative.T + positive[rows] @ if_positive.T
                for rows, if_negative, if_positive in self._groups
            ]
        )

    def of_columns(self, weights: Floats) -> Floats:
        if_negative = np.concatenate([weights[rows] @ table for rows, table, _ in self._groups])
        if_positive = np.concatenate([weights[rows] @ table for rows, _, table in self._groups])
        return np.asarray((1 - self._probability) * if_negative + self._probability * if_positive)


class GainsByKind(Gains):
    """Gains from the kinds of the cells alone, for codes too large to tabulate.

    Against a rival whose cell is of the leader's kind, a column gains nothing. Against any other it
    gains the part of the leader's cost range that goes unused, plus the rival's excess. Where a
    decoder weighs its cells, this takes them all to be as heavy as the heaviest.

    Parameters
    ----------
    costs : CellCosts
    leaders : array of shape (m,)
    probability : array of shape (m, n)
        Each column's probability of +1.
    indicators : dict
        For each live kind, the `indicator` of the live cells of that kind.
    """

    def __init__(
        self, costs: CellCosts, leaders: Ints, probability: Floats, indicators: dict[int, Any]
    ) -> None:
        cells = costs.cells
        excess = costs.excess_by_kind(_SURE_ANSWERS) / cells.ranges.max()  # 4 kinds by 2 answers
        unused = cells.ranges[:, None] / cells.ranges.max() - excess
        self.greatest = np.max(unused.max(axis=0) + excess.max(axis=0), keepdims=True)
        excess, unused = excess.astype(np.float32), unused.astype(np.float32)

        own_kinds = cells.kinds[leaders]  # m by n
        self._unused = (1 - probability) * unused[own_kinds, 0] + probability * unused[own_kinds, 1]
        self._by_kind = []
        """For each live kind: its k by n cells, and the m by n gain against one, beyond unused."""
        for kind, rivals in indicators.items():
            expected = (1 - probability) * excess[kind, 0] + probability * excess[kind, 1]
            self._by_kind.append((rivals, np.where(own_kinds == kind, -self._unused, expected)))

    def against_rivals(self, chosen: Flags) -> Floats:
        gains = (chosen * self._unused).sum(axis=1, keepdims=True)
        for rivals, beyond in self._by_kind:
            gains = gains + (chosen * beyond) @ rivals.T
        return np.asarray(np.maximum(gains, 0))

    def of_columns(self, weights: Floats) -> Floats:
        gains = self._unused * weights.sum(axis=1, keepdims=True)
        for rivals, beyond in self._by_kind:
            gains += beyond * (weights @ rivals)
        return np.asarray(gains)


_INVERSE_TEMPERATURE = 10.0
"""How fast a class's probability falls with its error rate on the columns seen so far."""
_LEADER_WEIGHT = 30.0
"""How much more the leader counts than any rival, in predicting a column's output."""
_EXPLORATION, _EXPLORATION_DECAY = 5.0, 0.7
"""The first round's bonus for a column that splits the likely classes evenly, and its decay."""
_SHARE_OF_NEEDED = 0.8
"""A round asks for at most this share of the columns that are needed in any case."""
_REQUEST_GROWTH = 1.4
"""The least size of a request grows by this factor each round, which bounds the rounds."""
_ROUND_OF_ALL_NEEDED, _ROUND_OF_ALL_REMAINING = 14, 28
"""The rounds, from 0, in which that least size reaches all needed columns, and all that remain."""
_GREEDY_STEPS = 3
"""A request is picked in this many parts, and the deficits are updated between them."""


def _highest(scores: Floats, allowed: Flags, counts: Ints) -> Flags:
    """m by n: for each row, that many allowed columns of the highest score, first ones first."""
    keys = np.where(allowed, -scores, np.inf)
    cut_off = np.sort(keys, axis=1)[np.arange(len(keys)), np.maximum(counts - 1, 0), None]
    better, tied = keys < cut_off, keys == cut_off
    room = counts - better.sum(axis=1)
    return np.asarray(better | (tied & (tied.cumsum(axis=1) <= room[:, None])))


def _greedy_cover(
    gains: Gains, deficits: Floats, bonus: Floats, unevaluated: Flags, size: Ints
) -> Flags:
    """m by n: `size` unevaluated columns per row, picked to cover the m by k deficits.

    A rival weighs (deficit / what the columns left can gain against it)^2, so the rivals that are
    hardest to beat count most. A column scores its weighted gains, times its bonus.
    """
    left, taken = unevaluated.copy(), np.zeros_like(size)
    available = gains.against_rivals(unevaluated)  # m by k
    least_weights = np.float32(1e-9) * (deficits > 0)  # A covered rival is not yet a beaten one.
    for step in range(1, _GREEDY_STEPS + 1):
        weights = np.minimum(deficits / (available + 1e-9), 1) ** 2 + least_weights
        due = np.ceil(size * step / _GREEDY_STEPS).astype(np.intp)
        chosen = _highest(gains.of_columns(weights) * bonus, left, due - taken)
        left &= ~chosen
        if ((taken := due) == size).all():
            break
        gained = gains.against_rivals(chosen)
        deficits, available = np.maximum(deficits - gained, 0), np.maximum(available - gained, 0)
    return unevaluated & ~left


def _request_size(needed: Floats, seen: Floats, remaining: Ints, round_: int) -> Ints:
    """m: most of the needed columns, but at first no more than have been seen of the leader."""
    size = np.minimum(_SHARE_OF_NEEDED * needed, seen)
    size = np.maximum(size, needed * _REQUEST_GROWTH ** min(0, round_ - _ROUND_OF_ALL_NEEDED))
    size = np.maximum(size, remaining * _REQUEST_GROWTH ** min(0, round_ - _ROUND_OF_ALL_REMAINING))
    return np.asarray(np.clip(np.ceil(size), 1, remaining), np.intp)


class _Planner:
    """Chooses each round's columns, by the five steps at the top of this file."""

    def __init__(self, race: Race) -> None:
        self._race, self._costs = race, (costs := race.costs)
        cells = costs.cells
        self._total_range = costs.cost_range  # k
        live_counts = np.array([len(columns) for columns in cells.live_columns])
        self._mean_range = np.where(live_counts, self._total_range / np.maximum(live_counts, 1), 1)
        """k: the unit that turns a class's costs into numbers of columns."""
        smoothed = costs.training.class_weights + 0.1
        self._prior = smoothed / smoothed.sum()  # k
        self._sides = [indicator(costs, costs.code.matrix == side) for side in (-1, 1)]  # k by n
        self._kinds = {
            kind: indicator(costs, (cells.kinds == kind) & cells.live)
            for kind in ([] if tables_fit(costs) else cells.live_kinds)
        }

    def request(self, rows: Ints, round_: int) -> Flags:
        """m by n: the columns to evaluate next."""
        unevaluated = self._race.unevaluated[rows]
        leaders, error_rates, seen = self._guess_leaders(self._race.lower[rows], unevaluated)
        deficits = self._deficits(rows, leaders)
        probability, bonus = self._predict_outputs(error_rates, leaders, round_)

        by_leader = leaders.argsort(kind="stable")  # Rows with one leader share a table.
        leaders, unevaluated, seen = leaders[by_leader], unevaluated[by_leader], seen[by_leader]
        deficits, probability, bonus = deficits[by_leader], probability[by_leader], bonus[by_leader]
        gains: Gains
        if tables_fit(self._costs):
            gains = TabulatedGains(self._costs, leaders, probability)
        else:
            gains = GainsByKind(self._costs, leaders, probability, self._kinds)
        # Even if every answer is the best, the hardest rival takes this many columns.
        needed = (deficits / np.maximum(gains.greatest, 1e-9)).max(axis=1)
        size = _request_size(needed, seen, unevaluated.sum(axis=1), round_)
        wanted = np.empty_like(unevaluated)
        wanted[by_leader] = _greedy_cover(
            gains, deficits.astype(np.float32), bonus, unevaluated, size
        )
        return wanted

    def _guess_leaders(self, lower: Floats, unevaluated: Flags) -> tuple[Ints, Floats, Floats]:
        """The m leaders, the m by k error rates, and how many columns of each leader were seen.

        A class's error rate is the share of its evaluated columns that went against it, counting
        one imagined column that favours the common classes. The leader is the nearest class, if
        each goes on at its rate.
        """
        pending = self._costs.cells.pending(unevaluated)
        errors = (lower - self._costs.floor) / self._mean_range
        seen = (self._total_range - pending) / self._mean_range
        error_rates = (errors + (1 - self._prior) / 2) / (seen + 1)
        leaders = self._costs.distances(lower + np.minimum(error_rates, 1) * pending).argmin(axis=1)
        return leaders, error_rates, seen[np.arange(len(leaders)), leaders]

    def _deficits(self, rows: Ints, leaders: Ints) -> Floats:
        """m by k: what each leader must gain against each rival, over the widest cost range."""
        race, lower = self._race, self._race.lower[rows]
        margin_changes = race.margin_changes(rows, leaders)
        to_draw = np.maximum(
            lower[np.arange(len(rows)), leaders][:, None] + margin_changes - lower, 0
        )
        to_win = to_draw + self._mean_range[leaders, None] / 2
        unbeaten = ~race.beaten(rows, leaders, margin_changes, ties=True)
        return np.asarray(unbeaten * to_win / self._costs.cells.widest_range)

    def _predict_outputs(
        self, error_rates: Floats, leaders: Ints, round_: int
    ) -> tuple[Floats, Floats]:
        """Each column's probability of answering +1, and its exploration bonus. Both are m by n."""
        # The classes' probabilities: a softmax of the error rates, times the root of the prior.
        each = np.arange(len(leaders))
        logits = _INVERSE_TEMPERATURE * (error_rates.min(axis=1, keepdims=True) - error_rates)
        probabilities = (np.exp(logits) * np.sqrt(self._prior)).astype(np.float32)
        probabilities[each, leaders] = probabilities.max(axis=1)
        probabilities /= probabilities.sum(axis=1, keepdims=True)

        # 4 * negative * positive is 1 for a column with half of the probability on each side.
        negative, positive = (probabilities @ side for side in self._sides)
        bonus = 1 + 4 * _EXPLORATION * _EXPLORATION_DECAY**round_ * negative * positive

        probabilities[each, leaders] *= _LEADER_WEIGHT
        negative, positive = (probabilities @ side for side in self._sides)
        return positive / (negative + positive + np.float32(1e-30)), bonus


class Batch(Strategy):
    """Exact, and asks many columns at a time, in few rounds.

    Each round guesses a row's nearest class, and asks for the columns that should put its rivals
    out of reach most cheaply. All the rows together take at most 29 requests.

    Examples
    --------
    >>> code = wekaecoc.make_code("ovo", 5)
    >>> decision = wekaecoc.decode(np.ones((1, 10)), code, strategy="batch")
    >>> decision.classes, decision.evaluations < 10
    (array([4]), array([ True]))
    """

    name = "batch"

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Ends every running row. See `Strategy.run`."""
        planner = _Planner(race)
        for round_ in itertools.count():
            rows = np.flatnonzero(race.running)
            nearest = race.costs.nearest(race.lower[rows])
            rows = rows[race.finish(rows, nearest, race.won(rows, nearest, ties=True))]
            spent = ~race.unevaluated[rows].any(axis=1)
            race.settle(rows[spent])
            if not len(rows := rows[~spent]):
                return
            at, columns = np.nonzero(planner.request(rows, round_))
            race.evaluate(rows[at], columns)
