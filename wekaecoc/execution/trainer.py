"""Training for one fold, with any learner. Dichotomizers are kept alive, or only their outputs."""

from collections import Counter

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.execution.executor import Executor
from wekaecoc.execution.store import OutputStore
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.learners.ensemble import accuracy_of
from wekaecoc.training.learner import (
    ColumnBatch,
    ColumnRecord,
    Dichotomizers,
    Effort,
    Filters,
    Jobs,
    Learner,
    Progress,
    silent,
)


class FoldTrainer:
    """A `Trainer`. It remembers all the outputs that it stores, so make one for each fold.

    With `live`, dichotomizers are kept, and predict only what a strategy asks. Otherwise each one
    answers all the test rows and is let go, so that other codes and runs can share its outputs.
    """

    def __init__(self, executor: Executor, *, live: bool, progress: Progress = silent) -> None:
        self.jobs = executor.jobs
        self._executor, self._live, self._progress = executor, live, progress
        self._stores: dict[tuple[Learner, bytes, bytes], OutputStore] = {}
        self._filtered: dict[tuple[Filters, bytes], tuple[FittedFilter, Rows]] = {}

    def filter(self, filters: Filters, rows: Rows) -> tuple[FittedFilter, Rows]:
        """Schemes with the same filters share their fit."""
        if (key := (filters, rows.digest)) not in self._filtered:
            self._filtered[key] = FittedFilter.fit(filters, rows)
        return self._filtered[key]

    def train(
        self, learner: Learner, code: Code, rows: Rows, *, accuracy: bool, trial: bool
    ) -> Dichotomizers:
        """See `Trainer.train`."""
        batch = ColumnBatch.of(code, accuracy, self._executor.stock_j48)
        if self._live and not trial:
            return learner.train(code, batch, rows, self.jobs, self._progress)
        progress = silent if trial else self._progress
        return _StoredDichotomizers(self, learner, code, batch, rows, progress)

    def store(self, learner: Learner, train: Rows, test: Rows) -> OutputStore:
        """The outputs of all that has been trained on the first rows and tested on the second."""
        if (key := (learner, train.digest, test.digest)) not in self._stores:
            self._stores[key] = OutputStore(learner, self._executor, train, test)
        return self._stores[key]


class _StoredDichotomizers:
    """`Dichotomizers` that exist only as outputs. They are trained when the test rows are known."""

    def __init__(
        self,
        trainer: FoldTrainer,
        learner: Learner,
        code: Code,
        batch: ColumnBatch,
        rows: Rows,
        progress: Progress,
    ) -> None:
        self._trainer, self._learner, self._code = trainer, learner, code
        self._batch, self._rows, self._progress = batch, rows, progress
        self._records: list[ColumnRecord] = []
        self._seconds = 0.0
        self.in_order = learner.needs_every_row()

    def wait(self) -> None:
        pass

    def outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        store, which = self._trainer.store(self._learner, self._rows, rows), self._code.distinct[1]
        self._records, self._seconds = store.records(self._batch, self._progress)
        answers = np.array([record.outputs for record in self._records])  # columns, rows, 2
        return lambda places, columns: answers[which[columns], places]

    def accuracy(self) -> Floats:
        if not self._records:
            self.outputs(self._rows.take(np.arange(0)), None)
        return accuracy_of(self._code, self._records)

    def effort(self) -> Effort:
        return Effort(self._seconds, Counter(record.source for record in self._records))
