"""Where the work runs. Nothing here changes a result."""

import copy
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from wekaecoc.errors import argument, require, user_path, whole_number
from wekaecoc.execution.cache import Cache

if TYPE_CHECKING:
    from wekaecoc.execution.cluster import Cluster

_opening = threading.Lock()


@dataclass
class Runner:
    """Where the work runs: threads, a cache and a Dask cluster. None of them changes a result.

    Give one as `runner=` to `evaluate`, `curve`, `compare`, `replicate`, `train` or
    `Model.predict`. In a `with` block, the cache and the cluster stay open from one call to the
    next. Several threads may use one runner at once.

    Parameters
    ----------
    jobs : int, optional
        For a WEKA learner, the threads that train and predict: by default one for each core, and
        never more than 1,024. For an estimator, the processes that train: by default only this one.
    cache : str or path, optional
        A folder that keeps each dichotomizer's outputs, so that no later run trains it again.
    scheduler : str, optional
        The address of a Dask scheduler, such as "tcp://127.0.0.1:8786", whose workers then train.
    stock_j48 : bool, default False
        Train with WEKA's own J48 in place of the tuned one, and take no tuned outputs from the
        cache. The trees are the same, so this serves as a check.
    progress : callable, optional
        Called now and then with a title, such as "glass, fold 3", and the share of that piece of
        work that is done, from 0 to 1.

    Raises
    ------
    InputError
        If `jobs` is not a whole number of 1 or more; and on first use, if the cache's folder
        cannot be used or no scheduler answers.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder, Runner(jobs=2, cache=folder) as runner:
    ...     for decoder in ("hamming", "linear-loss"):
    ...         result = wekaecoc.evaluate("zoo", wekaecoc.Scheme("ova", decoder), runner=runner)
    ...         print(result.to_dict()["dichotomizers"]["cached"])
    0
    70
    """

    jobs: int | None = None
    cache: "str | os.PathLike[str] | None" = None
    scheduler: str | None = None
    stock_j48: bool = False
    progress: Callable[[str, float], None] | None = None

    _depth: int = field(default=0, init=False, repr=False)
    _closing: ExitStack = field(default_factory=ExitStack, init=False, repr=False, compare=False)
    open_cache: Cache | None = field(default=None, init=False, repr=False, compare=False)
    """The cache, inside a `with` block."""
    cluster: "Cluster | None" = field(default=None, init=False, repr=False, compare=False)
    """The connection to the scheduler, inside a `with` block."""

    def __post_init__(self) -> None:
        require(
            self.jobs is None or whole_number(self.jobs, "jobs") >= 1,
            f"{argument('jobs')} must be 1 or more",
        )

    def __enter__(self) -> Self:
        with _opening:
            if self._depth == 0:
                self._open()
            self._depth += 1
        return self

    def _open(self) -> None:
        with ExitStack() as opened:
            if self.cache is not None:
                self.open_cache = Cache(user_path(self.cache))
                opened.callback(self.open_cache.close)
            if self.scheduler is not None:
                from wekaecoc.execution.cluster import Cluster

                self.cluster = Cluster(self.scheduler)
                opened.callback(self.cluster.close)
            self._closing = opened.pop_all()

    def __exit__(self, *exception: object) -> None:
        with _opening:
            self._depth -= 1
            if self._depth == 0:
                self.open_cache = self.cluster = None
                self._closing.close()

    def report(self, title: str, share: float) -> None:
        """Tells the user's callback what share of a piece of work is done."""
        if self.progress:
            self.progress(title, share)

    def reporting_to(self, progress: Callable[[str, float], None]) -> Self:
        """The same open runner, with another callback."""
        runner = copy.copy(self)
        runner.progress = progress
        return runner
