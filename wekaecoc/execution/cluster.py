"""Training on a Dask cluster."""

import asyncio
import threading
import uuid
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows
from wekaecoc.errors import DataWarning, EcocError, InputError
from wekaecoc.execution import worker
from wekaecoc.execution.keys import shared_with_workers
from wekaecoc.execution.worker import held
from wekaecoc.learners.learner import ColumnBatch, Finished, Learner

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs wekaecoc's dask extra: pip install distributed") from None

_CONNECT_SECONDS = 5
_BLOCKS_PER_THREAD = 6
_LARGEST_BLOCK = 500
_TABLES_HELD = 4
"""A filter makes new tables on every fold, so workers keep only those that were used last."""


class _Hold(distributed.WorkerPlugin):  # type: ignore[misc]
    """Gives a data set to every worker once, including those that join or restart later."""

    def __init__(self, key: str, data: Dataset) -> None:
        self.key, self.data = key, data

    def setup(self, worker: object) -> None:
        held[self.key] = self.data

    def teardown(self, worker: object) -> None:
        held.pop(self.key, None)


class _ReleaseWithClient(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Takes a client's data sets off the workers once it is gone, even if it was killed."""

    def __init__(self, client: str, name: str) -> None:
        self.client, self.name = client, name

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            self._releasing = asyncio.ensure_future(self._release(scheduler))

    async def _release(self, scheduler: Any) -> None:
        for key in [key for key in scheduler.worker_plugins if key.startswith(self.name)]:
            with suppress(OSError):  # A worker may be gone, and its copy with it.
                await scheduler.unregister_worker_plugin(None, key)
        scheduler.remove_plugin(self.name)


class Cluster:
    """A connection to a Dask scheduler, whose workers train columns. Threads may share it."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._name = f"wekaecoc-{uuid.uuid4().hex}"
        self._sent: dict[bytes, str] = {}
        self._in_use: Counter[str] = Counter()
        self._sending = threading.RLock()
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TimeoutError):
            raise InputError(
                f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
                "and give the address that it prints"
            ) from None
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise

    def _check_workers(self) -> None:
        with self._errors():
            builds = self._client.run(worker.build)
        for name, build in builds.items():
            worker.check_build(build, worker.build(), f"the Dask worker {name}")
        if not builds:
            message = f"the scheduler at {self._address} has no workers yet; waiting for one"
            warnings.warn(message, DataWarning, stacklevel=2)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except EcocError:
            raise
        except Exception as error:  # Dask passes on whatever a remote process raised.
            raise EcocError(
                f"the cluster at {self._address} failed ({' '.join(str(error).split())[:200]}); "
                "its scheduler and workers must be running, with this version of wekaecoc"
            ) from error

    def _send(self, data: Dataset) -> str:
        """The key under which the workers hold a data set. Call it while holding `_sending`."""
        if not self._sent:
            release = _ReleaseWithClient(self._client.id, self._name)
            self._client.register_plugin(release, name=self._name)
        identity = data.digest
        if (key := self._sent.pop(identity, None)) is None:
            key = f"{self._name}-{uuid.uuid4().hex}"
            self._client.register_plugin(_Hold(key, data), name=key)
        self._sent[identity] = key  # The dict's order is that of last use.
        for old, old_key in list(self._sent.items())[:-_TABLES_HELD]:
            if not self._in_use[old_key]:
                self._client.unregister_worker_plugin(self._sent.pop(old))
        return key

    @contextmanager
    def _on_workers(self, rows: Rows) -> Iterator[worker.SentRows]:
        """Rows whose table the workers keep meanwhile, whatever other threads send."""
        with self._sending:
            key = self._send(rows.data)
            self._in_use[key] += 1
        try:
            yield worker.SentRows(rows.title, key, rows.numbers, rows.weights)
        finally:
            with self._sending:
                self._in_use[key] -= 1

    def train_and_test(
        self, learner: Learner, batch: ColumnBatch, train: Rows, test: Rows
    ) -> Iterator[Finished]:
        """Spreads the columns over the workers in blocks, and gives each block's records."""
        shared = shared_with_workers(learner)
        with self._errors(), self._on_workers(train) as sent, self._on_workers(test) as sent_test:
            threads, count = max(1, sum(self._client.nthreads().values())), len(batch.numbers)
            wanted = max(_BLOCKS_PER_THREAD * threads, count // _LARGEST_BLOCK)
            blocks = {}
            for places in np.array_split(np.arange(count), min(count, wanted)):
                part = batch.take(places.tolist())
                task = worker.Task(worker.build(), shared, learner, part, sent, sent_test)
                blocks[self._client.submit(worker.run, task, pure=False)] = places.tolist()
            for future in distributed.as_completed(list(blocks), loop=self._client.loop):
                yield dict(zip(blocks.pop(future), future.result(), strict=True))

    def close(self) -> None:
        """Take the data off the workers, and disconnect."""
        for key in self._sent.values() if self._client.status == "running" else ():
            with suppress(Exception):  # The cluster may be gone, and its copy with it.
                self._client.unregister_worker_plugin(key)
        self._client.close()
