"""What an estimator needs of the process that it trains in."""

import os
import threading
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from wekaecoc.imports import imported
from wekaecoc.learners.estimator.parts import Estimator, parts

_fitting = threading.RLock()


def _new_lock() -> None:
    global _fitting
    _fitting = threading.RLock()


if hasattr(os, "register_at_fork"):  # The thread that holds the lock does not exist in a child.
    os.register_at_fork(after_in_child=_new_lock)


def turn_to_fit(estimator: Estimator) -> AbstractContextManager[Any]:
    """One estimator at a time: liblinear, libsvm and `np.random` have one generator per process.

    One that holds an `ECOCClassifier` may fit that on other threads, which then take the turns.
    """
    holds_ours = any(
        kind.__name__ == "ECOCClassifier"
        for part in parts(estimator)
        for kind in type(part).__mro__
    )
    return nullcontext() if holds_ours else _fitting


def end_with(parent: int) -> None:
    """Ends this worker of joblib's once its parent has gone, as after a kill."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # Elsewhere an orphan keeps its parent's number.
        threading.Thread(target=watch, daemon=True).start()


def send_imported_code() -> None:
    """Another process has not seen the user's files, so what they define travels by value."""
    import cloudpickle

    for module in imported.values():
        cloudpickle.register_pickle_by_value(module)
