"""What runs on a Dask worker."""

import threading
import zipfile
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from wekaecoc.arrays import Floats, Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import EcocError, InputError
from wekaecoc.jvm.bridge import JAR
from wekaecoc.jvm.classes import installed_packages
from wekaecoc.jvm.instances import from_bytes
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.weka.ensemble import ColumnBatch, ColumnRecord, train_and_test
from wekaecoc.learners.weka.keys import shared_with_workers

held: dict[str, bytes | Dataset] = {}
"""The data sets that clients have sent. Each enters the JVM when a task first needs it."""
_opening = threading.Lock()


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


@dataclass(frozen=True, eq=False)
class SentRows:
    """Rows of a data set that the workers hold, under this key."""

    title: str
    key: str
    numbers: Ints
    weights: Floats

    def opened(self) -> WekaRows:
        """The rows, in this worker's JVM."""
        with _opening:
            if isinstance(data := held[self.key], bytes):
                data = held[self.key] = from_bytes(self.key, data)
        return WekaRows(self.title, data, self.numbers, self.weights)


@dataclass(frozen=True, eq=False)
class Task:
    """A block of columns on one split."""

    build: str
    shared: dict[str, str]
    """The hashes of the packages and files that the learner uses on the client."""
    batch: ColumnBatch
    train: SentRows
    test: SentRows


def _check_shared(task: Task) -> None:
    """Refuse to train with other code or files than the client has."""
    installed = {f"the WEKA package {name}" for name in installed_packages()}
    absent = [what for what in task.shared if "WEKA package" in what and what not in installed]
    if absent:
        raise EcocError(f"a Dask worker lacks {absent[0]}; install it on every worker")
    try:
        here = shared_with_workers(task.batch.learner)
    except InputError as error:
        raise EcocError(f"on a Dask worker, {error}") from None
    for what, expected in task.shared.items():
        if here.get(what) != expected:
            fault = "has another version of" if what in here else "lacks"
            raise EcocError(f"a Dask worker {fault} {what}; give every worker the same one")


def run(task: Task) -> list[ColumnRecord]:
    """The records of a block, on one thread: Dask runs a task on each of a worker's threads."""
    check_build(build(), task.build, "a Dask worker")
    try:
        _check_shared(task)
        parts = train_and_test(task.batch, task.train.opened(), task.test.opened(), 1)
        return [record for finished in parts for record in finished.values()]
    except EcocError as error:
        plain = type(error)(str(error))  # Its Java cause could not travel back.
    raise plain
