"""Dichotomizers that are kept alive, whatever their learner."""

import time
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.training.learner import (
    ColumnRecord,
    Dichotomizers,
    Finished,
    Jobs,
    Progress,
    accuracy_of,
)


def where(learner: str, rows: Rows, column: int) -> str:
    """The start of a message about a column that failed."""
    return f"{learner} failed on {rows.title}, column {column + 1}"


class Ensemble(Dichotomizers):
    """Dichotomizers with a live member for each distinct column of a code."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._training: tuple[Iterator[Finished], Progress, Callable[[], float] | None] | None = (
            None
        )
        self._records: list[ColumnRecord] = []

    def follow(
        self,
        training: Iterator[Finished],
        progress: Progress,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """Takes on the training that fills in the members. One on other threads has its `clock`."""
        self._training = training, progress, clock

    def wait(self) -> None:
        """Returns once every member is trained, and lets go of the training rows."""
        if self._training is None:
            return
        (training, progress, clock), count = self._training, len(self.code.distinct[0])
        records: Finished = {}
        start = time.perf_counter()
        for finished in training:
            records |= finished
            progress(len(records) / count)
        self._records, self._training = [records[index] for index in range(count)], None
        self.sources = Counter(record.source for record in self._records)
        self.seconds = float(clock()) if clock else time.perf_counter() - start

    def outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        """Asking leaves the members as they were, so each call of this starts afresh."""
        self.wait()
        return self._outputs(rows, jobs)

    def accuracy(self) -> Floats:
        """Classes by columns. Only an ensemble that was trained in this process knows it."""
        self.wait()
        return accuracy_of(self.code, self._records)

    @property
    def answers_rows_apart(self) -> bool:
        """Whether a row's answers are the same whichever rows `outputs` is given with it."""
        return True

    def versions(self) -> dict[str, str]:
        """The libraries that its answers depend on, beyond those of `about`."""
        return {}

    @abstractmethod
    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs: ...

    @abstractmethod
    def describe(self, column: int) -> str:
        """A column's model, as its learner prints it."""

    @abstractmethod
    def entries(self, *, pickled: bool) -> dict[str, Any]:
        """The members, as entries of a model's file. Only for a pickle may they be no bytes."""
