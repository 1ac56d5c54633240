"""Training for one fold, with any learner. Dichotomizers are kept alive, or only their outputs."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding import Outputs
from wekaecoc.execution.runner import Runner
from wekaecoc.execution.store import OutputStore
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.quick import StoredOutputs
from wekaecoc.learners.ensemble import Ensemble, accuracy_of
from wekaecoc.learners.viewed import ViewedEnsemble
from wekaecoc.learners.weka.classifier import WekaClassifier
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
    threads_for,
)
from wekaecoc.views import Views


class FoldTrainer:
    """A `Trainer`. It remembers all the outputs that it stores, so make one for each fold.

    With `live`, dichotomizers are kept, and predict only what a strategy asks. Otherwise each one
    answers all the test rows and is let go, so that other codes and runs can share its outputs.
    """

    def __init__(self, runner: Runner, *, live: bool, progress: Progress = silent) -> None:
        self.jobs = runner.jobs
        self._runner, self._live, self._progress = runner, live, progress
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
        part = _Part(code, self._batch(code, accuracy), lambda same: same)
        if self._live and not trial:
            return learner.train(code, part.batch, rows, self.jobs, self._progress)
        progress = silent if trial else self._progress
        return _StoredDichotomizers(self, learner, [part], rows, progress)

    def train_views(
        self, learner: Learner, code: Code, views: Views, rows: Rows, *, accuracy: bool, trial: bool
    ) -> Dichotomizers:
        """See `Trainer.train_views`. Only a view or two of the rows exist at any time."""
        parts = [
            _Part(own, self._batch(own, accuracy), partial(views.seen, number))
            for number, own in enumerate(views.codes(code))
        ]
        if trial or not self._live:
            progress = silent if trial else self._progress
            return _StoredDichotomizers(self, learner, parts, rows, progress)
        trained: list[Dichotomizers] = []
        for number, part in enumerate(parts):
            seen = part.seen(rows)  # Meanwhile the view before this one trains.
            if trained and threads_for(self.jobs) == 1:
                trained[-1].wait()
            progress = _share_of(self._progress, number, len(parts))
            trained.append(learner.train(part.code, part.batch, seen, self.jobs, progress))
            if number:
                trained[-2].wait()
        trained[-1].wait()
        return ViewedEnsemble(code, views, cast(list[Ensemble], trained))

    def _batch(self, code: Code, accuracy: bool) -> ColumnBatch:
        return ColumnBatch.of(code, accuracy, self._runner.stock_j48)

    def store(self, learner: Learner, split: Split) -> OutputStore:
        """The outputs of all that has been trained and tested on this split."""
        if (key := (learner, split.train.digest, split.test.digest)) not in self._stores:
            self._stores[key] = OutputStore(learner, self._runner, split)
        return self._stores[key]


class _Part(NamedTuple):
    """A run of a code's columns that see the same features. With no views, that is all of them."""

    code: Code
    batch: ColumnBatch
    seen: Callable[[Rows], Rows]


def _share_of(progress: Progress, number: int, count: int) -> Progress:
    """The progress of one among so many equal pieces of work."""
    return lambda share: progress((number + share) / count)


class _StoredDichotomizers:
    """`Dichotomizers` that exist only as outputs. They are trained when the test rows are known."""

    def __init__(
        self,
        trainer: FoldTrainer,
        learner: Learner,
        parts: Sequence[_Part],
        rows: Rows,
        progress: Progress,
    ) -> None:
        self._trainer, self._learner, self._parts = trainer, learner, parts
        self._rows, self._progress = rows, progress
        self._records: list[list[ColumnRecord]] = []
        """By part, and then by distinct column."""
        self._seconds = 0.0
        self.in_order = learner.needs_every_row()

    def wait(self) -> None:
        pass

    def outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        self._records, self._seconds = [], 0.0
        for number, part in enumerate(self._parts):
            start, split = time.perf_counter(), Split(part.seen(self._rows), part.seen(rows))
            if split.test is not rows:  # Making a view counts as training.
                self._seconds += time.perf_counter() - start
            progress = _share_of(self._progress, number, len(self._parts))
            store = self._trainer.store(self._learner, split)
            records, seconds = store.records(split, part.batch, progress)
            self._records.append(records)
            self._seconds += seconds
        starts = np.cumsum([0, *map(len, self._records)])
        which = np.concatenate(
            [
                start + part.code.distinct[1]
                for start, part in zip(starts, self._parts, strict=False)
            ]
        )
        answers = np.array([one.outputs for one in chain(*self._records)])  # columns, rows, 2

        def stored(indices: Ints, columns: Ints) -> Floats:
            return np.asarray(answers[which[columns], indices])

        # Beside a WEKA learner Java is running anyway, so its kernel may race them.
        in_java = isinstance(self._learner, WekaClassifier)
        return StoredOutputs(stored, threads_for(jobs)) if in_java else stored

    def accuracy(self) -> Floats:
        if not self._records:
            self.outputs(self._rows.take(np.arange(0)), None)
        by_part = zip(self._parts, self._records, strict=True)
        return np.hstack([accuracy_of(part.code, records) for part, records in by_part])

    def effort(self) -> Effort:
        return Effort(self._seconds, Counter(record.source for record in chain(*self._records)))
