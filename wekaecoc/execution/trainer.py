"""Training for one fold, with any learner. Dichotomizers are kept alive, or only their outputs."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.encoding import Encoding
from wekaecoc.execution.cache import cache_scope
from wekaecoc.execution.runner import Runner
from wekaecoc.jvm.filters import Filters, FittedFilter
from wekaecoc.jvm.quick import StoredOutputs
from wekaecoc.learners.ensemble import ViewedEnsemble
from wekaecoc.learners.learner import (
    ColumnBatch,
    ColumnRecord,
    Dichotomizers,
    Learner,
    Progress,
    accuracy_of,
    silent,
    step_of,
    threads_for,
)
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.views import Views

_Part = tuple[Code, ColumnBatch, Callable[[Rows], Rows]]
"""The columns that share a view, and what shows them rows through it."""


class FoldTrainer:
    """Trains a code's columns on threads, from the cache or on a cluster.

    With `live`, dichotomizers are kept, and predict only what a strategy asks. Otherwise each one
    answers all the test rows and is let go, so that other codes and runs can share its outputs.
    It remembers all those outputs, so make one trainer for each fold.
    """

    def __init__(self, runner: Runner, *, live: bool, progress: Progress = silent) -> None:
        self.jobs = runner.jobs
        self._runner, self._live, self._progress = runner, live, progress
        self._records: dict[tuple[Learner, bytes, bytes], dict[bytes, ColumnRecord]] = {}
        """By learner, training rows and test rows, and then by dichotomy."""
        self._filtered: dict[tuple[Filters, bytes], tuple[FittedFilter, Rows]] = {}
        self._encoded: dict[tuple[Any, ...], tuple[Encoding, Rows]] = {}

    def encode(self, rows: Rows, kinds: Mapping[str, str]) -> tuple[Encoding, Rows]:
        """As `Encoding.fit`. Schemes share one fit."""
        groups = None if rows.groups is None else rows.groups.tobytes()
        if (key := (rows.digest, groups, *kinds.items())) not in self._encoded:
            self._encoded[key] = Encoding.fit(rows, kinds)
        encoding, encoded = self._encoded[key]
        return encoding, replace(rows, data=encoded.data, indices=encoded.indices)

    def filter(self, filters: Filters, rows: Rows) -> tuple[FittedFilter, Rows]:
        """Fitted filters, and the rows as they leave them. Schemes share one fit."""
        if (key := (filters, rows.digest)) not in self._filtered:
            self._filtered[key] = FittedFilter.fit(filters, rows)
        return self._filtered[key]

    def train(
        self,
        learner: Learner,
        code: Code,
        rows: Rows,
        views: Views | None = None,
        *,
        accuracy: bool,
        trial: bool,
    ) -> Dichotomizers:
        """Trains a code's columns on rows that the learner has prepared.

        With `accuracy`, it measures the training accuracy. A `trial` only serves to get every
        output on some held-out rows, so only those outputs are kept. Only a view or two of the
        rows exist at any time.
        """
        parts: list[_Part] = [
            (
                own,
                ColumnBatch.of(own, accuracy, self._runner.stock_j48),
                partial(views.seen, number) if views else lambda same: same,
            )
            for number, own in enumerate(views.codes(code) if views else [code])
        ]
        if trial or not self._live:
            progress = silent if trial else self._progress
            return _StoredDichotomizers(self, learner, parts, rows, progress)
        trained: list[Any] = []
        for number, (own, batch, view) in enumerate(parts):
            seen = view(rows)  # Meanwhile the view before this one trains.
            if trained and threads_for(self.jobs) == 1:
                trained[-1].wait()
            progress = step_of(self._progress, number, len(parts))
            trained.append(learner.train(own, batch, seen, self.jobs, progress))
            if number:
                trained[-2].wait()
        return ViewedEnsemble(code, views, trained) if views else trained[0]

    def records(
        self, learner: Learner, batch: ColumnBatch, train: Rows, test: Rows, progress: Progress
    ) -> list[ColumnRecord]:
        """Each column's record on a split: from memory, from the cache, or else newly trained."""
        known = self._records.setdefault((learner, train.digest, test.digest), {})
        keys, cache, scope = [one.key for one in batch.dichotomies], self._runner.open_cache, b""

        def missing() -> list[int]:
            return [
                index
                for index, key in enumerate(keys)
                if key not in known or (batch.measure and np.isnan(known[key].accuracy).any())
            ]

        progress(0.0)
        if cache and missing():
            scope = cache_scope(learner, train, test, self._runner.stock_j48)
            for key, numbers in cache.get(scope, [key for key in keys if key not in known]).items():
                known[key] = ColumnRecord.from_numbers("cached", numbers, len(train.data.labels))
        if indices := missing():
            # What goes into the cache must serve every decoder, and some need the accuracy.
            wanted = replace(batch.take(indices), measure=batch.measure or cache is not None)
            known |= self._train_and_test(learner, wanted, train, test, scope, progress)
        return [known[key] for key in keys]

    def _train_and_test(
        self,
        learner: Learner,
        batch: ColumnBatch,
        train: Rows,
        test: Rows,
        scope: bytes,
        progress: Progress,
    ) -> dict[bytes, ColumnRecord]:
        """Records by dichotomy. Each goes into any cache as soon as it is made."""
        start, records = time.perf_counter(), dict[bytes, ColumnRecord]()
        if cluster := self._runner.cluster:
            work = cluster.train_and_test(learner, batch, train, test)
        else:
            work = learner.train_and_test(batch, train, test, self.jobs)
        for finished in work:
            new = {batch.dichotomies[index].key: record for index, record in finished.items()}
            if cache := self._runner.open_cache:
                cache.put(scope, list(new), np.array([one.to_numbers() for one in new.values()]))
            records |= new
            progress(len(records) / len(batch.dichotomies))
        seconds = (time.perf_counter() - start) / len(records)
        return {key: record._replace(seconds=seconds) for key, record in records.items()}


class _StoredDichotomizers(Dichotomizers):
    """Dichotomizers that exist only as outputs. They are trained when the test rows are known."""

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
        """By view, and then by distinct column."""
        self.in_order = learner.needs_every_row()

    def outputs(self, rows: Rows, jobs: int | None) -> Outputs:
        self._records, self.seconds, members = [], 0.0, []
        for number, (code, batch, view) in enumerate(self._parts):
            start, train, test = time.perf_counter(), view(self._rows), view(rows)
            if test is not rows:  # Making a view counts as training.
                self.seconds += time.perf_counter() - start
            members.append(sum(map(len, self._records)) + code.model_of_column)
            progress = step_of(self._progress, number, len(self._parts))
            self._records.append(self._trainer.records(self._learner, batch, train, test, progress))
        records, member_of = list(chain(*self._records)), np.concatenate(members)
        self.seconds += sum(record.seconds for record in records)
        self.sources = Counter(record.source for record in records)
        answers = np.array([record.outputs for record in records])  # members, rows, 2

        def stored(indices: Ints, columns: Ints) -> Floats:
            return np.asarray(answers[member_of[columns], indices])

        # Beside a WEKA learner Java is running anyway, so its kernel may race them.
        in_java = isinstance(self._learner, WekaClassifier)
        return StoredOutputs(stored, threads_for(jobs)) if in_java else stored

    def accuracy(self) -> Floats:
        if not self._records:
            self.outputs(self._rows.take(np.arange(0)), None)
        by_view = zip(self._parts, self._records, strict=True)
        return np.hstack([accuracy_of(code, records) for (code, _, _), records in by_view])
