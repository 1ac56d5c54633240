"""One split's outputs for one learner: a dichotomy is trained once, whatever codes ask for it."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wekaecoc.data.rows import Split
from wekaecoc.execution.keys import cache_scope
from wekaecoc.execution.runner import Runner
from wekaecoc.training.learner import ColumnBatch, ColumnRecord, Learner


class OutputStore:
    """Looks for a column's record in memory, then in the cache, and only then trains it.

    It is given its split at each call, and holds no rows: a fold's views would fill the memory.
    """

    def __init__(self, learner: Learner, runner: Runner, split: Split) -> None:
        self._learner, self._runner = learner, runner
        self._scope = cache_scope(learner, *split, runner.stock_j48) if runner.open_cache else b""
        self._class_count = len(split.train.data.labels)
        self._records: dict[bytes, ColumnRecord] = {}
        self._seconds: dict[bytes, float] = {}

    def records(
        self, split: Split, batch: ColumnBatch, progress: Callable[[float], None]
    ) -> tuple[list[ColumnRecord], float]:
        """A record for each column, and the seconds that training them took, now or before."""
        keys = [dichotomy.key for dichotomy in batch.dichotomies]
        self._read_cache([key for key in keys if key not in self._records])
        missing = [place for place, key in enumerate(keys) if not self._has(key, batch.measure)]
        progress(0.0)
        if missing:
            # What goes into the cache must serve every decoder, and some need the accuracy.
            measure = batch.measure or self._runner.open_cache is not None
            batch = replace(batch.take(missing), measure=measure)
            self._run(split, batch, [keys[place] for place in missing], progress)
        seconds = sum(self._seconds.get(key, 0.0) for key in keys)
        return [self._records[key] for key in keys], seconds

    def _read_cache(self, keys: list[bytes]) -> None:
        if self._runner.open_cache and keys:
            for key, numbers in self._runner.open_cache.get(self._scope, keys).items():
                self._records[key] = ColumnRecord.from_numbers("cached", numbers, self._class_count)

    def _has(self, key: bytes, measured: bool) -> bool:
        record = self._records.get(key)
        return record is not None and not (measured and np.isnan(record.accuracy).any())

    def _run(
        self, split: Split, batch: ColumnBatch, keys: list[bytes], progress: Callable[[float], None]
    ) -> None:
        start, done = time.perf_counter(), 0
        if cluster := self._runner.cluster:
            work = cluster.train_and_test(self._learner, batch, *split)
        else:
            work = self._learner.train_and_test(batch, *split, self._runner.jobs)
        for finished in work:
            records = {keys[place]: record for place, record in finished.items()}
            self._records |= records
            if self._runner.open_cache:
                numbers = np.array([record.to_numbers() for record in records.values()])
                self._runner.open_cache.put(self._scope, list(records), numbers)
            done += len(records)
            progress(done / len(keys))
        self._seconds |= dict.fromkeys(keys, (time.perf_counter() - start) / len(keys))
