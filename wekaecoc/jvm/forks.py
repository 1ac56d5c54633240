"""Noticing a fork after Java has started. The child has the JVM's memory, but not its threads."""

import gc
import os
import threading
from pathlib import Path

import jpype
import jpype.config

FORKED = (
    "Java cannot run in a process that was forked after Java started; start processes with "
    "spawn, as in multiprocessing.get_context('spawn')"
)
starting = threading.Lock()
"""Held while the JVM starts."""
has_forked = False


def _after_fork() -> None:
    """Any call to Java would now wait for ever for those threads."""
    global has_forked
    if jpype.isJVMStarted() or starting.locked():
        has_forked = True
        jpype.config.onexit = False  # Shutting the JVM down would wait too.
        # So would JPype's hook, which has Java collect its garbage whenever Python has grown.
        gc.callbacks[:] = [
            hook for hook in gc.callbacks if getattr(hook, "__module__", "") != "_jpype"
        ]


def _lacks_java_threads() -> bool:
    """Whether Linux lists no thread in this process but Python's own."""
    threads = list(Path("/proc/self/task").glob("*"))
    return 0 < len(threads) <= threading.active_count()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
if jpype.isJVMStarted() and _lacks_java_threads():  # The fork came before this import.
    _after_fork()
