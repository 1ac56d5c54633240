"""Dichotomizers that live in the JVM: asking them, and storing them."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import CellCosts, Outputs
from wekaecoc.decoding.outputs import BlockOutputs
from wekaecoc.decoding.strategies.quick import RacingOutputs
from wekaecoc.decoding.strategy import RaceResult
from wekaecoc.errors import EcocError, InputError, require
from wekaecoc.jvm import bridge, quick
from wekaecoc.jvm.bridge import Java, floats_from, ints, ints_from, java, java_errors, octets
from wekaecoc.jvm.classes import J48
from wekaecoc.jvm.rows import WekaRows, weka_rows
from wekaecoc.learners.ensemble import Ensemble, where
from wekaecoc.learners.learner import Jobs, threads_for

if TYPE_CHECKING:
    from wekaecoc.learners.weka.classifier import WekaClassifier


_QUESTIONS_PER_CALL = 1 << 19
"""Bounds the Java heap that answers take, and the time for which Ctrl-C must wait."""
_MANY_ROWS = 2000


class TreeOutputs(BlockOutputs, RacingOutputs):
    """The outputs of J48 trees on one list of test rows.

    They equal WEKA's to the last bit. An answer costs tens of nanoseconds, and least in a block.
    QuickECOC runs beside the trees, in Java, wherever its kernel covers the decoder.

    Parameters
    ----------
    ensemble : WekaEnsemble
        One whose members are all trees.
    test : WekaRows
        The rows that may be asked about.
    threads : int
        How many threads share a large batch.
    """

    def __init__(self, ensemble: "WekaEnsemble", test: WekaRows, threads: int) -> None:
        self._ensemble, self._threads = ensemble, threads
        self._predictor = java("wekaecoc.ensemble.TreePredictor")(
            ensemble.in_java(), ints(ensemble.code.model_of_column), *test.in_java(), threads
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

    def leaves(self, rows: Ints) -> tuple[Floats, Ints] | None:
        """See `BlockOutputs.leaves`. For a few rows, listing every leaf would cost too much."""
        with java_errors():
            if (
                len(rows) < _MANY_ROWS
                or ints_from(self._predictor.haveMissingValues(ints(rows))).any()
            ):
                return None
            reached = np.array(memoryview(self._predictor.leaves(ints(rows))))
        return self._ensemble.node_answers, reached.reshape(-1, len(rows))

    def can_race(self, costs: CellCosts, rows: Ints, ceiling: float) -> Flags:
        """Which rows the kernel can race. See `RacingOutputs.can_race`."""
        covered = quick.covers(costs, ceiling)
        if not covered or quick.reads_sides(costs):
            return np.full(len(rows), covered)
        with java_errors():  # A missing value blends leaves into an answer that has no price yet.
            return np.asarray(ints_from(self._predictor.haveMissingValues(ints(rows))) == 0)

    def race(self, costs: CellCosts, rows: Ints, ceiling: float) -> RaceResult:
        """Races the rows in Java. See `RacingOutputs.race`."""
        hard = quick.reads_sides(costs)
        answers: Floats = quick.HARD_ANSWERS
        with java_errors():
            source = self._predictor.answers(ints(rows), hard)
            if not hard:
                answers = floats_from(self._predictor.leafAnswers()).reshape(-1, 2)
        result = quick.race(costs, ceiling, source, answers, len(rows), self._threads)
        self._predictor.count(int(result.evaluations.sum()))
        return result


ENTRY = "dichotomizers.ser"


class WekaEnsemble(Ensemble):
    """Dichotomizers that live in the JVM."""

    def __init__(self, code: Code, classifier: "WekaClassifier", members: Java = None) -> None:
        super().__init__(code)
        self.classifier, self.in_order = classifier, classifier.needs_every_row()
        self._first, self._member = code.first_columns, code.model_of_column
        self._members = members or java("wekaecoc.ensemble.Ensemble")(len(self._first))

    @cached_property
    def answers_rows_apart(self) -> bool:
        """Not so for IBk, which widens its ranges by every earlier row, asked about or not."""
        return self.classifier.prediction_state() == "NONE"

    @property
    def calls(self) -> int:
        """The predictions made so far, counted on the Java side."""
        return int(self._members.calls())

    def positive_label(self, column: int) -> str:
        """What a column's model calls its +1 side."""
        with java_errors():
            return str(self._members.positiveLabel(int(self._member[column])))

    def in_java(self) -> Java:
        """Java's Ensemble, whose members follow the code's distinct columns."""
        return self._members

    def describe(self, column: int) -> str:
        """A column's model as WEKA prints it."""
        with java_errors():
            return str(self._members.describe(ints([self._member[column]]))[0])

    def printed(self) -> list[str]:
        """Each member as WEKA prints it."""
        with java_errors():
            return list(map(str, self._members.describe(ints(np.arange(len(self._first))))))

    def is_of_j48(self) -> bool:
        """Whether every member is a J48 that Java also holds as arrays."""
        self.wait()
        with java_errors():
            return self.classifier.class_name == J48 and bool(self._members.allTrees())

    def nodes(self) -> list[Floats]:
        """For each such member, nodes by the seven numbers of Java's `FlatTree.nodes`."""
        with java_errors():
            flat = [self._members.nodes(member) for member in range(len(self._first))]
        return [floats_from(numbers).reshape(-1, 7) for numbers in flat]

    @cached_property
    def node_answers(self) -> Floats:
        """The two probabilities of each node of those members, end to end."""
        return np.concatenate([tree[:, 5:] for tree in self.nodes()])

    def versions(self) -> dict[str, str]:
        return bridge.about()

    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        bridge.check_usable()
        test, threads = weka_rows(rows), threads_for(jobs)
        if self._members.allTrees():
            return TreeOutputs(self, test, threads)
        predictor = java("wekaecoc.ensemble.Predictor")(
            self._members, self.classifier.factory(), *test.in_java(), threads
        )

        def ask(rows: Ints, columns: Ints) -> Floats:
            def failed(task: int) -> str:
                return where(self.classifier.short_name, test, self._first[batch.busy[task]])

            with java_errors():
                batch = predictor.ask(ints(rows), ints(self._member[columns]))
                bridge.finish(batch.job, failed)
                return bridge.floats_from(batch.answers).reshape(-1, 2)

        return ask

    def entries(self, *, pickled: bool) -> dict[str, Any]:
        self.wait()
        with java_errors(lambda why: EcocError(f"the learner's models cannot be saved: {why}")):
            return {ENTRY: bytes(java("wekaecoc.ensemble.Serial").writeEnsemble(self._members))}

    @classmethod
    def from_entries(
        cls, entries: Mapping[str, Any], code: Code, classifier: "WekaClassifier"
    ) -> "WekaEnsemble":
        """The reverse of `entries`."""
        with java_errors(lambda why: InputError(f"its dichotomizers cannot be loaded: {why}")):
            members = java("wekaecoc.ensemble.Serial").readEnsemble(octets(entries[ENTRY]))
        require(members.size() == len(code.first_columns), "its dichotomizers do not fit its code")
        return cls(code, classifier, members)
