"""Training on a Dask cluster: what runs on a worker, and the client that sends it there."""

import asyncio
import threading
import uuid
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows
from wekaecoc.errors import DataWarning, EcocError, InputError
from wekaecoc.jvm.classes import installed_packages, is_file
from wekaecoc.jvm.launch import JAR
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.hashes import file_hash, package_hash
from wekaecoc.learners.learner import ColumnBatch, ColumnRecord, Finished, Learner
from wekaecoc.learners.weka.classifier import WekaClassifier

held: dict[str, Dataset] = {}
"""The data sets that clients have sent."""


@cache
def build() -> str:
    """What must be the same on every machine. The JDK that compiled the jar may differ."""
    with zipfile.ZipFile(JAR) as jar:
        sources = jar.comment.decode()
    bridge = version("python-weka-wrapper3")
    return f"wekaecoc {version('wekaecoc')} ({sources}) with python-weka-wrapper3 {bridge}"


def check_build(theirs: str, ours: str, worker: str) -> None:
    """Refuse a worker whose `build` is not ours."""
    if theirs != ours:
        raise EcocError(
            f"{worker} has {theirs}, but this run has {ours}; install the same version on both"
        )


def shared_with_workers(learner: Learner) -> dict[str, str]:
    """What must be the same on every machine: a version or a hash, by its description."""
    if not isinstance(learner, WekaClassifier):
        return {f"the library {name}": version for name, version in learner.versions().items()}
    packages = {
        f"the WEKA package {folder.name}": package_hash(folder)
        for folder in learner.code().packages
    }
    named = [word for word in learner.paths() if is_file(word) and not word.isalnum()]
    named = [word for word in named if Path(word).resolve() not in learner.written()]
    return packages | {f"the file {word}": file_hash(Path(word)) for word in named}


def check_worker(learner: Learner, shared: dict[str, str]) -> None:
    """Refuses to train on this worker, unless it has what the client has `shared`."""
    for what in shared:  # A missing package is named ahead of the error that its classes give.
        name = what.removeprefix("the WEKA package ")
        if name != what and name not in installed_packages():
            raise EcocError(f"a Dask worker lacks {what}; install it on every worker")
    try:
        here = shared_with_workers(learner)
    except InputError as error:
        raise EcocError(f"on a Dask worker, {error}") from None
    for what, expected in shared.items():
        if here.get(what) != expected:
            fault = "has another version of" if what in here else "lacks"
            raise EcocError(f"a Dask worker {fault} {what}; give every worker the same one")


Sent = tuple[str, str, Ints, Floats]
"""Rows on their way to a worker: their title, the key of their data set, indices and weights."""


def run(
    theirs: str, shared: dict[str, str], learner: Learner, batch: ColumnBatch, *split: Sent
) -> list[ColumnRecord]:
    """The records of a block of columns, on one thread: Dask runs a task on each of its threads.

    `theirs` is the client's `build`, and `shared` what the learner uses there.
    """
    check_build(build(), theirs, "a Dask worker")
    train, test = (WekaRows(title, held[key], at, weights) for title, key, at, weights in split)
    try:
        check_worker(learner, shared)
        parts = learner.train_and_test(batch, train, test, 1)
        return [record for finished in parts for record in finished.values()]
    except EcocError as error:
        plain = type(error)(str(error))  # Its Java cause could not travel back.
    raise plain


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
            builds = self._client.run(build)
        for name, theirs in builds.items():
            check_build(theirs, build(), f"the Dask worker {name}")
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
    def _on_workers(self, rows: Rows) -> Iterator[Sent]:
        """Rows whose table the workers keep meanwhile, whatever other threads send."""
        with self._sending:
            key = self._send(rows.data)
            self._in_use[key] += 1
        try:
            yield rows.title, key, rows.indices, rows.weights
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
            for positions in np.array_split(np.arange(count), min(count, wanted)):
                part = batch.take(positions.tolist())
                task = partial(run, build(), shared, learner, part, sent, sent_test)
                blocks[self._client.submit(task, pure=False)] = positions.tolist()
            for future in distributed.as_completed(list(blocks), loop=self._client.loop):
                yield dict(zip(blocks.pop(future), future.result(), strict=True))

    def close(self) -> None:
        """Take the data off the workers, and disconnect."""
        for key in self._sent.values() if self._client.status == "running" else ():
            with suppress(Exception):  # The cluster may be gone, and its copy with it.
                self._client.unregister_worker_plugin(key)
        self._client.close()
