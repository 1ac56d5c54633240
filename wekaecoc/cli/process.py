"""The process: its streams, Ctrl-C, and one line for each error."""

import io
import logging
import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import typer

from wekaecoc.cli.app import commands
from wekaecoc.cli.options import apart, as_flag
from wekaecoc.errors import DataWarning, EcocError, InputError, arguments_spelt
from wekaecoc.files import abandon, forget_inputs
from wekaecoc.imports import line_at_fault

INTERRUPTED = 130


class _Stream(io.TextIOWrapper):
    """A standard stream that notes a failed write and lets the work go on to its files."""

    failure: OSError | None = None

    def write(self, text: str) -> int:
        try:
            return super().write(text) if self.failure is None else len(text)
        except OSError as error:
            self.failure = error
            return len(text)

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            self.failure = self.failure or error


def _standard_streams() -> tuple[_Stream, _Stream]:
    """Standard output and error, in UTF-8."""
    # A closed descriptor's number would go to the next file opened, such as the cache, and Java
    # would print into that. Writing to these stand-ins fails, as it should.
    while (lowest_free := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(lowest_free)

    def stream(number: int) -> _Stream:
        raw = open(number, "wb", closefd=False)  # noqa: SIM115  It lasts as long as the process.
        return _Stream(raw, "utf-8", "backslashreplace", line_buffering=True)

    return stream(1), stream(2)


def _say(kind: str, message: object) -> None:
    from wekaecoc.reporting.table import printable

    print(f"wekaecoc: {kind}: {printable(str(message))}", file=sys.stderr)


def _report(error: Exception) -> int:
    if isinstance(error, typer.TyperException):
        _say("error", " ".join(error.format_message().split()).removesuffix(".") + "; see --help")
        return 2
    if isinstance(error, EcocError):
        _say("error", error)
        return 2 if isinstance(error, InputError) else 1
    if isinstance(error, MemoryError):
        _say("error", "out of memory; use a shorter code or fewer rows")
    elif "OutOfMemoryError" in type(error).__name__:
        _say("error", "Java ran out of memory; allow more with --heap")
    elif line := line_at_fault(error):
        _say("error", f"{line}: {type(error).__name__}: {error}")
    else:
        _say("error", f"unexpected {type(error).__name__}: {error}; --debug shows where")
    return 1


def run(arguments: Sequence[str]) -> int:
    """Runs a command, and returns its exit status. What follows -- is for the learner."""
    own, learner_options = apart(list(arguments) or ["--help"])
    debug = "--debug" in own
    forget_inputs()
    logger, handler = logging.getLogger("wekaecoc"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("wekaecoc: %(message)s"))
    logger.addHandler(handler)
    with warnings.catch_warnings(), arguments_spelt(as_flag):
        warnings.simplefilter("default", DataWarning)
        warnings.showwarning = lambda message, *where, **more: _say("warning", message)
        try:
            own = [word for word in own if word != "--debug"]
            return commands.main(own, "wekaecoc", standalone_mode=False, obj=learner_options) or 0
        except Exception as error:
            if debug:
                raise
            return _report(error)
        finally:
            logger.removeHandler(handler)


def _end_workers() -> None:
    """joblib's processes would outlive an abrupt exit, and hold the output streams open."""
    if processes := sys.modules.get("multiprocessing.process"):
        for child in processes.active_children():
            child.terminate()


def _exit_when_interrupted() -> None:
    """Python runs a handler only between its own instructions, so never inside a Java call.

    The signal does write to a socket at once, and a thread waits on that.
    """
    listening, signalled = socket.socketpair()
    signalled.setblocking(False)

    def watch() -> None:
        with listening, signalled:
            number = listening.recv(1)[0]
            abandon()
            _end_workers()
            cursor = b"\r\x1b[2K\x1b[?25h" if os.isatty(2) else b""
            with suppress(OSError):
                os.write(2, cursor + b"wekaecoc: interrupted\n")
            os._exit(INTERRUPTED if number == signal.SIGINT else 128 + number)

    signal.set_wakeup_fd(signalled.fileno())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *received: None)
    threading.Thread(target=watch, daemon=True).start()


def main() -> NoReturn:
    """Run the command that `sys.argv` gives, and end the process with its status."""
    sys.stdout, sys.stderr = out, errors = _standard_streams()
    _exit_when_interrupted()
    # The matrices here are small, and BLAS threads would only compete with the training threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # joblib's tracker cleans up after the processes that are ended below, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    status = run(sys.argv[1:])
    out.flush()
    if out.failure is not None and status == 0:
        status = 1
        if not isinstance(out.failure, BrokenPipeError):  # A reader such as `head` may stop early.
            _say("error", f"cannot write to standard output: {out.failure.strerror}")
    errors.flush()
    _end_workers()
    os._exit(status)  # Shutting the JVM down in order takes time and saves nothing.
