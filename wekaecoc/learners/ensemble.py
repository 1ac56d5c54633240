"""Dichotomizers that are kept alive, whatever their learner, with or without views."""

import json
import time
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.decoding.outputs import BlockOutputs, every_output
from wekaecoc.learners.learner import (
    ColumnRecord,
    Dichotomizers,
    Finished,
    Jobs,
    Progress,
    accuracy_of,
)
from wekaecoc.views import Views


def where(learner: str, rows: Rows, column: int) -> str:
    """The start of a message about a column that failed."""
    return f"{learner} failed on {rows.title}, column {column + 1}"


class Ensemble(Dichotomizers):
    """Dichotomizers with a live member for each distinct column of a code."""

    views: Views | None = None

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
        (training, progress, clock), count = self._training, len(self.code.first_columns)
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
        """The libraries that it runs in, beyond NumPy."""
        return {}

    @abstractmethod
    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs: ...

    @abstractmethod
    def describe(self, column: int) -> str:
        """A column's model, as its learner prints it."""

    @abstractmethod
    def entries(self, *, pickled: bool) -> dict[str, Any]:
        """The members, as entries of a model's file. Only for a pickle may they be no bytes."""


VIEWS_ENTRY = "views.json"


class ViewedEnsemble(Ensemble):
    """It is asked about rows as they are, and shows each part its own view of them."""

    views: Views

    def __init__(self, code: Code, views: Views, parts: Sequence[Ensemble]) -> None:
        super().__init__(code)
        self.views, self.parts, self.in_order = views, parts, parts[0].in_order
        for part in parts:  # So their time counts within that of fitting, and not in `seconds`.
            part.wait()
        self.sources = sum((Counter(part.sources) for part in parts), Counter[str]())

    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        return _ViewedOutputs(self, rows, jobs)

    @property
    def answers_rows_apart(self) -> bool:
        return self.parts[0].answers_rows_apart

    def accuracy(self) -> Floats:
        return np.hstack([part.accuracy() for part in self.parts])

    def versions(self) -> dict[str, str]:
        return self.parts[0].versions()

    def member(self, column: int) -> Any:
        """A column's member, where the parts have such."""
        number, position = divmod(column, self.views.columns)
        return self.parts[number].member(position)  # type: ignore[attr-defined]

    def describe(self, column: int) -> str:
        number, position = divmod(column, self.views.columns)
        return self.parts[number].describe(position)

    def entries(self, *, pickled: bool) -> dict[str, Any]:
        """The views, and each part's entries in a folder of its own."""
        found = {VIEWS_ENTRY: json.dumps(self.views.to_json()).encode()}
        for number, part in enumerate(self.parts):
            own = part.entries(pickled=pickled)
            found |= {_folder(number) + name: entry for name, entry in own.items()}
        return found

    @classmethod
    def from_entries(
        cls,
        entries: Mapping[str, Any],
        code: Code,
        read_part: Callable[[Mapping[str, Any], Code], Ensemble],
    ) -> Self:
        """The reverse of `entries`."""
        views, parts = Views.from_json(json.loads(entries[VIEWS_ENTRY])), []
        for number, columns in enumerate(views.codes(code)):
            folder = _folder(number)
            own = {n.removeprefix(folder): e for n, e in entries.items() if n.startswith(folder)}
            parts.append(read_part(own, columns))
        return cls(code, views, parts)


def _folder(number: int) -> str:
    return f"view{number + 1}/"


class _ViewedOutputs(BlockOutputs):
    """Transforms rows for a view only once one of its columns is asked."""

    def __init__(self, ensemble: ViewedEnsemble, rows: Rows, jobs: Jobs) -> None:
        self._ensemble, self._rows, self._jobs = ensemble, rows, jobs
        self._ready: dict[int, tuple[Ints, Outputs]] = {}
        """By view, the rows that it last transformed, rising, and its part's outputs on them."""

    def _outputs_for(self, number: int, rows: Ints, still_open: Ints) -> tuple[Outputs, Ints]:
        """A part's outputs, and where these rows stand in them.

        A strategy works through a batch of rows in rounds. A view transforms all that are still
        open when it is first asked, which spares a transformation in each of the rounds to come.
        """
        if number not in self._ready or not np.isin(rows, self._ready[number][0]).all():
            part = self._ensemble.parts[number]
            taken = np.unique(still_open) if part.answers_rows_apart else np.arange(len(self._rows))
            seen = self._ensemble.views.seen(number, self._rows.take(taken))
            self._ready[number] = taken, part.outputs(seen, self._jobs)
        taken, outputs = self._ready[number]
        return outputs, np.searchsorted(taken, rows)

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        answers = np.empty((len(rows), 2))
        numbers, positions = np.divmod(columns, self._ensemble.views.columns)
        for number in np.unique(numbers).tolist():
            asked = numbers == number
            outputs, at = self._outputs_for(number, rows[asked], rows)
            answers[asked] = outputs(at, positions[asked])
        return answers

    def block(self, rows: Ints, columns: int) -> Floats:
        answers, size = np.empty((len(rows), columns, 2)), self._ensemble.views.columns
        for number, start in enumerate(range(0, columns, size)):
            (outputs, at), count = self._outputs_for(number, rows, rows), min(size, columns - start)
            answers[:, start : start + count] = every_output(outputs, at, count)
            if self._ensemble.parts[number].answers_rows_apart:  # These rows are done with.
                del self._ready[number]
        return answers
