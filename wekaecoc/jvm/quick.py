"""QuickECOC's kernel in Java, which takes each row from start to finish.

`decoding/strategies/quick.py` is the definition. The kernel knows no decoder: it is told what each
answer that it may get would cost, so its sums are Python's to the last bit.
"""

from weakref import WeakKeyDictionary

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding import CellCosts, Outputs
from wekaecoc.decoding.cells import NEGATIVE, POSITIVE, UNCOUNTED, ZERO
from wekaecoc.decoding.outputs import every_output
from wekaecoc.decoding.strategies.quick import RacingOutputs
from wekaecoc.decoding.strategy import RaceResult
from wekaecoc.jvm.bridge import Java, doubles, finish, int_rows, ints, ints_from, java, java_errors

HARD_ANSWERS = np.eye(2)
"""For a decoder of hard outputs, these two stand for all answers."""

_TIED = -2
"""Java's Race.TIED."""
_KEY_BITS = 61
"""The room in Java's Ranking for a total and a class number."""
_STORED_AT_ONCE = 1 << 19
"""Bounds the Java heap that stored outputs take."""

_layouts: WeakKeyDictionary[CellCosts, Java] = WeakKeyDictionary()


def reads_sides(costs: CellCosts) -> bool:
    """Whether `HARD_ANSWERS` are all that the decoder can tell apart."""
    return costs.hard and not costs.by_distribution


def _unit(costs: CellCosts) -> float:
    """What every total is a whole number of."""
    coarse = reads_sides(costs) and costs.in_64ths and costs.cells.weights is None
    return 1 / 64 if coarse else costs.cells.quantum


def covers(costs: CellCosts, ceiling: float) -> bool:
    """Whether the kernel can race under these costs: the totals alone must rank the classes."""
    one_finish = costs.decoder.strict_below == np.inf and np.ptp(costs.sizes) == 0
    exact = reads_sides(costs) and not costs.tolerance
    by_totals = costs.plain or (one_finish and exact)
    if ceiling < np.inf:  # It is a distance, and no rounding may blur it.
        by_totals = costs.plain and exact
    greatest_total = (np.abs(costs.floor) + costs.cost_range).max() / _unit(costs)
    room = 2 ** (_KEY_BITS - (costs.code.class_count - 1).bit_length())
    return bool(by_totals and ZERO not in costs.cells.live_kinds and greatest_total < room)


def _layout(costs: CellCosts) -> Java:
    """Java's Layout, which is kept for as long as the costs are."""
    if costs not in _layouts:
        cells, unit = costs.cells, _unit(costs)
        classes, columns = non_zero = np.nonzero(cells.matrix)
        sides = 2 * columns + (cells.matrix[non_zero] > 0)
        counted = cells.kinds[non_zero] != UNCOUNTED
        in_java = java("wekaecoc.quick.Costs")(
            cells.columns,
            int_rows(np.split(sides, np.cumsum(costs.sizes)[:-1])),
            doubles(counted if cells.weights is None else cells.weights[classes, columns]),
            doubles(costs.floor / unit),
            doubles(cells.ranges[[NEGATIVE, POSITIVE]] / unit),
            int(costs.tolerance / unit),
            costs.by_distribution,
            reads_sides(costs),
        )
        _layouts[costs] = java("wekaecoc.quick.Layout").of(in_java)
    return _layouts[costs]


def race(
    costs: CellCosts, ceiling: float, source: Java, answers: Floats, rows: int, threads: int
) -> RaceResult:
    """Race some rows, under costs that the kernel `covers`.

    Parameters
    ----------
    costs : CellCosts
    ceiling : float
        A row whose least distance reaches this gets no class.
    source : Java object
        Supplies each thread with ``wekaecoc.quick.Answers``, which count the rows from zero.
    answers : ndarray of shape (m, 2)
        The probabilities of -1 and of +1 that the source's numbers stand for.
    rows : int
        How many rows there are.
    threads : int
        How many threads share them.

    Returns
    -------
    RaceResult
    """
    unit, columns = _unit(costs), costs.code.columns
    prices = costs.excess_by_kind(answers)[[NEGATIVE, POSITIVE]].T / unit  # m by 2
    with java_errors():
        block = java("wekaecoc.quick.RaceBlock")(
            _layout(costs), doubles(prices), ceiling / unit, source, rows, columns, threads
        )
        finish(block.job, lambda task: "early stopping failed")
        classes = ints_from(block.classes)
        if (tied := classes == _TIED).any():
            every_answer = answers[ints_from(block.answersOfTiedRows()).reshape(-1, columns)]
            classes[tied] = costs.decide(every_answer)[0]
        return RaceResult(classes, ints_from(block.evaluations))


class StoredOutputs(RacingOutputs):
    """Outputs that are all known already, so that the kernel can be sent whole rows of them.

    Parameters
    ----------
    outputs : Outputs
        They must cost next to nothing to ask.
    threads : int
        How many threads share a race.
    """

    def __init__(self, outputs: Outputs, threads: int) -> None:
        self._outputs, self._threads = outputs, threads

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        """Answer pairs of row and column, in an m by 2 array."""
        return self._outputs(rows, columns)

    def can_race(self, costs: CellCosts, rows: Ints, ceiling: float) -> Flags:
        """All the rows or none. See `RacingOutputs.can_race`."""
        return np.full(len(rows), covers(costs, ceiling))

    def race(self, costs: CellCosts, rows: Ints, ceiling: float) -> RaceResult:
        """Races the rows in Java. See `RacingOutputs.race`."""
        columns, results = costs.code.columns, []
        step = max(1, _STORED_AT_ONCE // columns)
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            answers = every_output(self._outputs, part, columns).reshape(-1, 2)
            if reads_sides(costs):
                numbers, answers = (answers[:, 1] > 0.5).astype(int), HARD_ANSWERS
            else:
                numbers = np.arange(len(answers))
            source = java("wekaecoc.quick.Answers").stored(ints(numbers), columns)
            results.append(race(costs, ceiling, source, answers, len(part), self._threads))
        return RaceResult.joined(results)
