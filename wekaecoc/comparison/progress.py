"""How much of a whole comparison is done."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from wekaecoc.codes.coder import coder_for
from wekaecoc.comparison.schemes import Entry
from wekaecoc.comparison.sweeps import Point, by_training_rows, schemes_at
from wekaecoc.comparison.tasks import Task
from wekaecoc.evaluation.splits import Splits
from wekaecoc.execution.runner import Runner
from wekaecoc.learners.twins import twin_of
from wekaecoc.training.choice import Choice
from wekaecoc.training.scheme import Scheme


def estimated_work(scheme: Entry, splits: Splits, max_columns: int) -> float:
    """One run's work, as splits times rows times attributes times columns."""
    if isinstance(scheme, Choice):
        each = [estimated_work(one, splits, max_columns) for one in scheme.schemes]
        return (scheme.folds - 1) * sum(each) + max(each)
    data, columns = splits.data, 1
    k = len(data.labels)
    try:
        if isinstance(scheme, Scheme):
            columns, max_columns = coder_for(scheme.code, k).length(k) or k, scheme.max_columns
        elif twin := twin_of(scheme):
            columns = coder_for(twin.code, k).length(k) or k
    except Exception:  # It fails again when it is run, and is reported then.
        columns = 1
    columns = columns if columns <= max_columns else 1  # It will be refused at once.
    return float(len(splits) * len(data) * len(data.attributes) * columns)


class Progress:
    """Reports the progress of each step as a share of the whole comparison's estimated work."""

    def __init__(
        self,
        runner: Runner,
        tasks: Sequence[Task],
        points: Sequence[Point],
        runs: int,
        max_columns: int,
    ) -> None:
        self._runner, schemes = runner, schemes_at(points)
        self._work = {
            task.name: {
                name: estimated_work(one, task.first, max_columns) for name, one in schemes.items()
            }
            for task in tasks
        }
        each_run = [name for alike in by_training_rows(points) for name in schemes_at(alike)]
        self._total = runs * sum(own[name] for own in self._work.values() for name in each_run)
        self._done = self._share = 0.0

    @contextmanager
    def step(self, data: str, schemes: Sequence[str]) -> Iterator[Runner]:
        """A runner for one run of some schemes, which counts as done when the block ends."""
        work = sum(self._work[data][scheme] for scheme in schemes)
        position = f"set {list(self._work).index(data) + 1} of {len(self._work)}, "
        prefix = position if len(self._work) > 1 else ""

        def report(title: str, share: float) -> None:
            self._share = max(self._share, min(1, (self._done + share * work) / self._total))
            self._runner.report(prefix + title, self._share)

        try:
            yield self._runner.reporting_to(report)
        finally:
            self._done += work
