"""Asking an ensemble of J48 trees, with one call across the bridge for each batch."""

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding import CellCosts
from wekaecoc.decoding.outputs import BlockOutputs
from wekaecoc.decoding.race import RaceResult
from wekaecoc.decoding.strategies.quick import RacingOutputs
from wekaecoc.jvm import quick
from wekaecoc.jvm.bridge import Java, floats_from, ints, ints_from, java, java_errors
from wekaecoc.jvm.rows import WekaRows

_QUESTIONS_PER_CALL = 1 << 19
"""Bounds the Java heap that answers take, and the time for which Ctrl-C must wait."""


class TreeOutputs(BlockOutputs, RacingOutputs):
    """The outputs of J48 trees on one list of test rows.

    They equal WEKA's to the last bit. An answer costs tens of nanoseconds, and least in a block.
    QuickECOC runs beside the trees, in Java, wherever its kernel covers the decoder.

    Parameters
    ----------
    ensemble : Java object
        A trained ``wekaecoc.ensemble.Ensemble`` whose members are all trees.
    members : ndarray of shape (columns,)
        The member that answers for each column of the code.
    test : WekaRows
        The rows that may be asked about.
    threads : int
        How many threads share a large batch.
    """

    def __init__(self, ensemble: Java, members: Ints, test: WekaRows, threads: int) -> None:
        self._threads = threads
        self._predictor = java("wekaecoc.ensemble.TreePredictor")(
            ensemble, ints(members), *test.in_java(), threads
        )

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        """Answer pairs of row and column.

        Parameters
        ----------
        rows, columns : ndarray of shape (m,)
            The row and the column of each pair.

        Returns
        -------
        ndarray of shape (m, 2)
            The probabilities of -1 and of +1.
        """
        answers = np.empty((len(rows), 2))
        with java_errors():
            for start in range(0, len(rows), _QUESTIONS_PER_CALL):
                part = slice(start, start + _QUESTIONS_PER_CALL)
                sent = self._predictor.ask(ints(rows[part]), ints(columns[part]))
                answers[part] = np.reshape(memoryview(sent), (-1, 2))
        return answers

    def block(self, rows: Ints, columns: int) -> Floats:
        """Answer the code's first columns for each of these rows.

        Parameters
        ----------
        rows : ndarray of shape (m,)
        columns : int
            How many columns to ask.

        Returns
        -------
        ndarray of shape (m, columns, 2)
            The probabilities of -1 and of +1.
        """
        answers = np.empty((len(rows), columns, 2))
        step = max(1, _QUESTIONS_PER_CALL // columns)
        with java_errors():
            for start in range(0, len(rows), step):
                part = slice(start, start + step)
                sent = self._predictor.askAll(ints(rows[part]), columns)
                answers[part] = np.reshape(memoryview(sent), (-1, columns, 2))
        return answers

    def can_race(self, costs: CellCosts, rows: Ints, ceiling: float) -> Flags:
        """Which rows the kernel can race. See `RacingOutputs.can_race`."""
        covered = quick.covers(costs, ceiling)
        if not covered or quick.reads_sides(costs):
            return np.full(len(rows), covered)
        with java_errors():  # A missing value blends leaves into an answer that has no price yet.
            return np.asarray(ints_from(self._predictor.haveGaps(ints(rows))) == 0)

    def race(self, costs: CellCosts, rows: Ints, ceiling: float) -> RaceResult:
        """Races the rows in Java. See `RacingOutputs.race`."""
        hard, answers = quick.reads_sides(costs), quick.HARD_ANSWERS
        with java_errors():
            source = self._predictor.answers(ints(rows), hard)
            if not hard:
                answers = floats_from(self._predictor.leafAnswers()).reshape(-1, 2)
        result = quick.race(costs, ceiling, source, answers, len(rows), self._threads)
        self._predictor.count(int(result.evaluations.sum()))
        return result
