"""What runs on a Dask worker."""

import zipfile
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from wekaecoc.arrays import Floats, Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import EcocError
from wekaecoc.execution.keys import check_worker
from wekaecoc.jvm.launch import JAR
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.learner import ColumnBatch, ColumnRecord, Learner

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


@dataclass(frozen=True, eq=False)
class SentRows:
    """Rows of a data set that the workers hold, under this key."""

    title: str
    key: str
    numbers: Ints
    weights: Floats

    def opened(self) -> WekaRows:
        """The rows, on this worker."""
        return WekaRows(self.title, held[self.key], self.numbers, self.weights)


@dataclass(frozen=True, eq=False)
class Task:
    """A block of columns on one split."""

    build: str
    shared: dict[str, str]
    """What the learner uses on the client, which must be the same here."""
    learner: Learner
    batch: ColumnBatch
    train: SentRows
    test: SentRows


def run(task: Task) -> list[ColumnRecord]:
    """The records of a block, on one thread: Dask runs a task on each of a worker's threads."""
    check_build(build(), task.build, "a Dask worker")
    try:
        check_worker(task.learner, task.shared)
        parts = task.learner.train_and_test(task.batch, task.train.opened(), task.test.opened(), 1)
        return [record for finished in parts for record in finished.values()]
    except EcocError as error:
        plain = type(error)(str(error))  # Its Java cause could not travel back.
    raise plain
