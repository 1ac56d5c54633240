"""What a `Runner` opens: its threads, its cache and its cluster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wekaecoc.data.rows import Rows
from wekaecoc.execution.cache import Cache
from wekaecoc.training.learner import ColumnBatch, Finished, Jobs, Learner

if TYPE_CHECKING:
    from wekaecoc.execution.cluster import Cluster


@dataclass(frozen=True)
class Executor:
    """Runs training, here or on a cluster."""

    jobs: Jobs = None
    stock_j48: bool = False
    progress: Callable[[str, float], None] | None = None
    cache: Cache | None = None
    cluster: "Cluster | None" = None

    def train_and_test(
        self, learner: Learner, batch: ColumnBatch, train: Rows, test: Rows
    ) -> Iterator[Finished]:
        """The columns' records, some at a time, as they finish."""
        if self.cluster:
            return self.cluster.train_and_test(learner, batch, train, test)
        return learner.train_and_test(batch, train, test, self.jobs)

    def report(self, title: str, share: float) -> None:
        """Tells the user's callback how much of a piece of work is done."""
        if self.progress:
            self.progress(title, share)

    def part(self, title: str, done: int, count: int) -> Callable[[float], None]:
        """Hears the share of one of `count` equal parts of some work, of which some are done."""
        return lambda share: self.report(title, (done + share) / count)
