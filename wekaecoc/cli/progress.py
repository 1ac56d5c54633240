"""Progress on standard error: a bar for work that turns out to be long, and learners' own logs."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

import wekaecoc
from wekaecoc.cli.options import RUNNING, Flags, among

_PATIENCE_SECONDS = 1.0
_FIRST_LOG_SECONDS, _LOG_SECONDS = 10.0, 30.0
_ESTIMATE_SECONDS = 5.0
"""Before this, starting up would outweigh the work in any estimate."""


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


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


class TimeLeft:
    """Estimates the time left, supposing that the rest goes at the speed of what is done."""

    def __init__(self) -> None:
        self._started: float | None = None
        self._share, self._scope = 0.0, ""

    def words(self, share: float, now: float) -> str:
        """Such as ", about 4 min left", or nothing while it is too early to say."""
        if self._started is None:
            self._started = now
        elif share < self._share - 0.5:  # A study counts each of its parts from 0.
            self._started, self._scope = now, " of this part"
        self._share, taken = share, now - self._started
        if taken < _ESTIMATE_SECONDS or not 0 < share < 1:
            return ""
        return f", about {_duration(taken * (1 - share) / share)} left{self._scope}"


@contextmanager
def _logs_to_standard_error() -> Iterator[None]:
    """Keeps standard output for the result, whatever Python, a C library or a worker prints."""
    out, descriptor = sys.stdout, os.dup(1)
    out.flush()
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        out.flush()  # A library may have kept the stream from before.
        os.dup2(descriptor, 1)
        os.close(descriptor)


@contextmanager
def runner_for(flags: Flags) -> Iterator["wekaecoc.Runner"]:
    """The runner that the flags ask for. It shows a bar on a terminal, or a line now and then."""
    started, bar, left = time.monotonic(), None, TimeLeft()
    next_line = started + min(_FIRST_LOG_SECONDS, _LOG_SECONDS)

    def show(title: str, share: float) -> None:
        from wekaecoc.reporting.table import printable

        nonlocal next_line, bar
        now = time.monotonic()
        text = printable(title) + left.words(share, now)
        if sys.stderr.isatty() and now - started > _PATIENCE_SECONDS:
            bar = bar or _start(stack)
            bar.update(bar.task_ids[0], description=text, completed=share)
        elif now > next_line:
            next_line = now + _LOG_SECONDS
            print(f"wekaecoc: {text} ({share:.0%})", file=sys.stderr, flush=True)

    with _logs_to_standard_error(), ExitStack() as stack:
        yield stack.enter_context(wekaecoc.Runner(**among(flags, RUNNING), progress=show))
