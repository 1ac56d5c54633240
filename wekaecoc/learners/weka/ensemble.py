"""Training dichotomizers in the JVM, and asking them."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding import Outputs
from wekaecoc.errors import EcocError, InputError
from wekaecoc.jvm import bridge
from wekaecoc.jvm.bridge import Java, doubles, ints, java, java_errors, octets
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.trees import TreeOutputs

_SOURCES = ("untrained", "stock", "tuned")
"""In the order of Java's ColumnRecord.Source."""


class ColumnRecord(NamedTuple):
    """What training one column leaves behind. Java's class of this name sends it."""

    source: str
    """Who trained it: "stock", "tuned", "cached", or "untrained" if it had no rows."""
    accuracy: Floats
    """Its training accuracy on each class, or NaN where that was not measured."""
    outputs: Floats
    """Test rows by 2. It has no rows if the dichotomizer was kept instead."""

    @classmethod
    def from_numbers(cls, source: str, numbers: Floats, class_count: int) -> "ColumnRecord":
        """The reverse of `to_numbers`."""
        return cls(source, numbers[:class_count], numbers[class_count:].reshape(-1, 2))

    def to_numbers(self) -> Floats:
        """The accuracy, and then the outputs, end to end."""
        return np.concatenate([self.accuracy, self.outputs.ravel()])


def count_sources(records: Iterable[ColumnRecord]) -> Counter[str]:
    return Counter(record.source for record in records)


Finished = dict[int, ColumnRecord]
"""The records of some columns, by their places in a batch."""


@dataclass(frozen=True, eq=False)
class ColumnBatch:
    """Dichotomies to train. It is plain data, so that it can travel to a worker."""

    learner: WekaClassifier
    columns: Ints
    """Dichotomies by classes."""
    numbers: Ints
    """Where each stands in its code, for messages."""
    own_labels: bool
    stock_j48: bool
    measure: bool
    """Whether to measure training accuracy even where it takes time."""


def _place(learner: str, title: str, column: int) -> str:
    return f"{learner} failed on {title}, column {column + 1}"


class TrainingJob:
    """Training that has begun on other threads. Iterate for its records; dropping it cancels it."""

    def __init__(
        self, batch: ColumnBatch, rows: WekaRows, start: Callable[[Java, Java], Java]
    ) -> None:
        """`start` gets Java's Trainer and the columns, and returns the Job that it has started."""

        def where(task: int) -> str:
            return _place(batch.learner.short_name, rows.title, batch.numbers[task])

        with java_errors():
            trainer = java("wekaecoc.ensemble.Trainer")(
                *rows.in_java(),
                doubles(rows.weights),
                batch.learner.factory(),
                batch.stock_j48,
                batch.measure,
            )
            self._job = start(trainer, octets(batch.columns.astype(np.int8).tobytes()))
        self._class_count = batch.columns.shape[1]
        results = bridge.results(self._job, where)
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


def train_and_test(
    batch: ColumnBatch, train: WekaRows, test: WekaRows, threads: int
) -> Iterator[Finished]:
    """Trains each dichotomy, records its outputs on all the test rows, and lets it go."""

    def start(trainer: Java, columns: Java) -> Java:
        return trainer.outputs(columns, batch.own_labels, *test.in_java(), threads)

    return iter(TrainingJob(batch, train, start))


class Ensemble:
    """One live dichotomizer for each distinct column of a code."""

    def __init__(self, code: Code, learner: WekaClassifier, members: Java = None) -> None:
        self.learner = learner
        self._first, self._member = code.distinct
        self._members = members or java("wekaecoc.ensemble.Ensemble")(len(self._first))

    def train(self, batch: ColumnBatch, rows: WekaRows, threads: int) -> TrainingJob:
        """Starts to train the members. The batch holds the code's distinct columns."""

        def start(trainer: Java, columns: Java) -> Java:
            return trainer.keep(columns, batch.own_labels, self._members, threads)

        return TrainingJob(batch, rows, start)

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

    def outputs(self, test: WekaRows, threads: int) -> Outputs:
        """Asking leaves the dichotomizers as they were, so each call of this starts afresh."""
        if self._members.allTrees():
            return TreeOutputs(self._members, self._member, test, threads)
        predictor = java("wekaecoc.ensemble.Predictor")(
            self._members, self.learner.factory(), *test.in_java(), threads
        )

        def ask(rows: Ints, columns: Ints) -> Floats:
            def where(task: int) -> str:
                return _place(self.learner.short_name, test.title, self._first[batch.busy[task]])

            with java_errors():
                batch = predictor.ask(ints(rows), ints(self._member[columns]))
                for _ in bridge.wait(batch.job, where):
                    pass
                return bridge.floats_from(batch.answers).reshape(-1, 2)

        return ask

    def to_bytes(self) -> bytes:
        with java_errors(lambda why: EcocError(f"the learner's models cannot be saved: {why}")):
            return bytes(java("wekaecoc.ensemble.Serial").writeEnsemble(self._members))

    @classmethod
    def from_bytes(cls, code: Code, learner: WekaClassifier, serialized: bytes) -> "Ensemble":
        with java_errors(lambda why: InputError(f"its dichotomizers cannot be loaded: {why}")):
            members = java("wekaecoc.ensemble.Serial").readEnsemble(octets(serialized))
        if members.size() != len(code.distinct[0]):
            raise InputError("its dichotomizers do not fit its code")
        return cls(code, learner, members)
