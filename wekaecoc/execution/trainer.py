"""WEKA as a learner. Its dichotomizers are kept alive, or only their outputs are kept."""

from collections.abc import Callable

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.execution.executor import Executor
from wekaecoc.execution.store import OutputStore
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.rows import WekaRows, weka_rows
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.ensemble import (
    ColumnBatch,
    ColumnRecord,
    Ensemble,
    TrainingJob,
    count_sources,
)
from wekaecoc.training.filtering import FilteredDichotomizers
from wekaecoc.training.learner import Dichotomizers, Effort, Filters

Progress = Callable[[float], None]
"""Hears the share of a code's columns that are trained."""


def _silent(share: float) -> None:
    pass


def _identity(rows: Rows) -> tuple[object, bytes]:
    return rows.data, rows.numbers.tobytes()


class WekaFiltered:
    """`Filtered`. The same test rows give the same table, so that schemes share its outputs."""

    def __init__(self, filters: Filters, rows: WekaRows) -> None:
        self.fitted, self.rows = FittedFilter.fit(filters, rows)
        self._applied: dict[object, WekaRows] = {}

    def apply(self, rows: Rows) -> Rows:
        if (key := _identity(rows)) not in self._applied:
            self._applied[key] = self.fitted.apply(weka_rows(rows))
        return self._applied[key]


class WekaLearner:
    """A `Learner`. It remembers all the outputs that it stores, so make one for each fold.

    With `live`, dichotomizers are kept, and predict only what a strategy asks. Otherwise each one
    answers all the test rows and is let go, so that other codes and runs can share its outputs.
    """

    def __init__(
        self,
        classifier: WekaClassifier,
        executor: Executor,
        *,
        live: bool,
        progress: Progress = _silent,
    ) -> None:
        self.classifier, self.executor = classifier, executor
        self._live, self._progress = live, progress
        self._stores: dict[object, OutputStore] = {}
        self._filtered: dict[object, WekaFiltered] = {}

    def filter(self, filters: Filters, rows: Rows) -> WekaFiltered:
        """Schemes with the same filters share their fit. The learner must take what they give."""
        if (key := (filters, _identity(rows))) not in self._filtered:
            filtered = WekaFiltered(filters, weka_rows(rows))
            self.classifier.check(filtered.rows.data)
            self._filtered[key] = filtered
        return self._filtered[key]

    def prepare(self, rows: Rows) -> Rows:
        """As in MultiClassClassifier, a learner that cannot take unequal weights gets a sample."""
        if np.ptp(rows.weights) > 0 and not self.classifier.takes_weights():
            return weka_rows(rows).resampled()
        return rows

    def train(self, code: Code, rows: Rows, *, accuracy: bool, trial: bool) -> Dichotomizers:
        progress = _silent if trial else self._progress
        if trial or not self._live:
            return StoredDichotomizers(self, code, weka_rows(rows), accuracy, progress)
        ensemble, threads = Ensemble(code, self.classifier), self.executor.threads
        batch = self.batch(code, code.distinct[0], accuracy)
        job = ensemble.train(batch, weka_rows(rows), threads)
        return LiveDichotomizers(code, ensemble, threads, job, progress)

    def batch(self, code: Code, columns: Ints, measure: bool) -> ColumnBatch:
        """These columns of the code, ready to train."""
        cells, stock = code.matrix.T[columns], self.executor.stock_j48
        return ColumnBatch(self.classifier, cells, columns, code.own_labels, stock, measure)

    def store(self, train: WekaRows, test: WekaRows) -> OutputStore:
        """The outputs of all that has been trained on the first rows and tested on the second."""
        key = _identity(train), _identity(test)
        if key not in self._stores:
            self._stores[key] = OutputStore(self.classifier, self.executor, train, test)
        return self._stores[key]


def _accuracy(code: Code, records: list[ColumnRecord]) -> Floats:
    """Classes by columns, from a record for each distinct column."""
    return np.asarray(np.array([record.accuracy for record in records])[code.distinct[1]].T)


class LiveDichotomizers:
    """`Dichotomizers` that stay in the JVM. They train on other threads until they are asked."""

    def __init__(
        self, code: Code, ensemble: Ensemble, threads: int, job: TrainingJob, progress: Progress
    ) -> None:
        self.ensemble = ensemble
        self._code, self._threads, self._job, self._progress = code, threads, job, progress
        self._records: dict[int, ColumnRecord] = {}

    @property
    def in_order(self) -> bool:
        return self.ensemble.learner.needs_every_row()

    def _wait(self) -> list[ColumnRecord]:
        count = len(self._code.distinct[0])
        for finished in self._job:
            self._records |= finished
            self._progress(len(self._records) / count)
        return [self._records[place] for place in range(count)]

    def outputs(self, rows: Rows) -> Outputs:
        self._wait()
        return self.ensemble.outputs(weka_rows(rows), self._threads)

    def accuracy(self) -> Floats:
        return _accuracy(self._code, self._wait())

    def effort(self) -> Effort:
        sources = count_sources(self._wait())
        return Effort(self._job.seconds, sources)


class StoredDichotomizers:
    """`Dichotomizers` that exist only as outputs. They are trained when the test rows are known."""

    def __init__(
        self, learner: WekaLearner, code: Code, rows: WekaRows, measure: bool, progress: Progress
    ) -> None:
        self._learner, self._code, self._rows = learner, code, rows
        self._measure, self._progress = measure, progress
        self._records: list[ColumnRecord] = []
        self._seconds = 0.0

    @property
    def in_order(self) -> bool:
        return self._learner.classifier.needs_every_row()

    def outputs(self, rows: Rows) -> Outputs:
        first, which = self._code.distinct
        batch = self._learner.batch(self._code, first, self._measure)
        store = self._learner.store(self._rows, weka_rows(rows))
        self._records, self._seconds = store.records(batch, self._progress)
        answers = np.array([record.outputs for record in self._records])  # columns, rows, 2
        return lambda places, columns: answers[which[columns], places]

    def accuracy(self) -> Floats:
        if not self._records:
            self.outputs(self._rows.take(np.arange(0)))
        return _accuracy(self._code, self._records)

    def effort(self) -> Effort:
        return Effort(self._seconds, count_sources(self._records))


def kept_in_java(dichotomizers: Dichotomizers) -> tuple[Ensemble, FittedFilter | None]:
    """What a model keeps of a live learner's work: the ensemble, and any filter ahead of it."""
    if isinstance(dichotomizers, FilteredDichotomizers):
        assert isinstance(dichotomizers.filtered, WekaFiltered)
        return kept_in_java(dichotomizers.trained)[0], dichotomizers.filtered.fitted
    assert isinstance(dichotomizers, LiveDichotomizers)
    return dichotomizers.ensemble, None
