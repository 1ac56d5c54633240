"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_PATIENCE_SECONDS = 1.0
_LOG_SECONDS = 30.0


def _start(stack: ExitStack) -> Any:
    from rich import progress
    from rich.console import Console

    title = progress.TextColumn("{task.description}", markup=False)
    columns = [title, progress.BarColumn(), progress.TaskProgressColumn()]
    bar = progress.Progress(
        *columns, progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True
    )
    bar.add_task("", total=1.001)  # Never complete, so that its clock runs on into the next part.
    return stack.enter_context(bar)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """On a terminal, a bar. In a log, a line now and then."""
    since, bar = time.monotonic(), None

    def show(title: str, share: float) -> None:
        from wekaecoc.reporting.table import printable

        nonlocal since, bar
        waited = time.monotonic() - since
        if sys.stderr.isatty() and waited > _PATIENCE_SECONDS:
            bar = bar or _start(stack)
            bar.update(bar.task_ids[0], description=printable(title), completed=share)
        elif waited > _LOG_SECONDS:
            since = time.monotonic()
            print(f"wekaecoc: {printable(title)} ({share:.0%})", file=sys.stderr, flush=True)

    with ExitStack() as stack:
        yield show
