"""Training dichotomizers in the JVM, and asking them."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.errors import EcocError, InputError, require
from wekaecoc.jvm import bridge
from wekaecoc.jvm.bridge import Java, doubles, ints, java, java_errors, octets
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.ensemble import Ensemble, where
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.trees import TreeOutputs
from wekaecoc.training.learner import ColumnBatch, ColumnRecord, Finished, Jobs, threads_for

ENTRY = "dichotomizers.ser"

_SOURCES = ("untrained", "stock", "tuned")
"""In the order of Java's ColumnRecord.Source."""


class TrainingJob:
    """`Training` that has begun on other threads. Dropping it cancels it."""

    def __init__(
        self,
        classifier: WekaClassifier,
        batch: ColumnBatch,
        rows: Rows,
        start: Callable[[Java, Java, bool], Java],
    ) -> None:
        """`start` gets Java's Trainer, the cells and their naming, and gives the started Job."""
        with java_errors():
            trainer = java("wekaecoc.ensemble.Trainer")(
                *weka_rows(rows).in_java(),
                doubles(weka_rows(rows).counts),
                classifier.factory(),
                batch.stock_j48,
                batch.measure,
            )
            cells = octets(b"".join(one.cells for one in batch.dichotomies))
            self._job = start(trainer, cells, batch.dichotomies[0].own_labels)
        self._class_count = len(rows.data.labels)
        results = bridge.results(
            self._job, lambda task: where(classifier.short_name, rows, batch.numbers[task])
        )
        self._results = itertools.chain([next(results)], results)

    def __iter__(self) -> Iterator[Finished]:
        for tasks, sent in self._results:
            if len(tasks):
                records = map(self._record, sent.reshape(len(tasks), -1))
                yield dict(zip(tasks.tolist(), records, strict=True))

    def _record(self, sent: Floats) -> ColumnRecord:
        source, numbers = _SOURCES[int(sent[0])], sent[1:]
        return ColumnRecord.from_numbers(source, numbers, self._class_count)

    @property
    def seconds(self) -> float:
        """How long it ran, once it has ended."""
        return float(self._job.seconds())


class WekaEnsemble(Ensemble):
    """Dichotomizers that live in the JVM."""

    def __init__(self, code: Code, classifier: WekaClassifier, members: Java = None) -> None:
        super().__init__(code)
        self.classifier, self.in_order = classifier, classifier.needs_every_row()
        self._first, self._member = code.distinct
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
            return str(self._members.describe(int(self._member[column])))

    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        bridge.check_usable()
        test, threads = weka_rows(rows), threads_for(jobs)
        if self._members.allTrees():
            return TreeOutputs(self._members, self._member, test, threads)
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
        cls, entries: Mapping[str, Any], code: Code, classifier: WekaClassifier
    ) -> "WekaEnsemble":
        """The reverse of `entries`."""
        with java_errors(lambda why: InputError(f"its dichotomizers cannot be loaded: {why}")):
            members = java("wekaecoc.ensemble.Serial").readEnsemble(octets(entries[ENTRY]))
        require(members.size() == len(code.distinct[0]), "its dichotomizers do not fit its code")
        return cls(code, classifier, members)
