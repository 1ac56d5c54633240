"""A pickle names its class's module. Where a class has moved, the old name still finds it."""

import importlib
import sys
from types import ModuleType
from typing import Any

_MOVED = {
    "evaluation.metrics": {"Counts": "metrics.counts"},
    "evaluation.runner": {"Runner": "execution.runner"},
    "evaluation.scheme": {"Scheme": "training.scheme"},
    "jvm.dataset": {"Attribute": "data.header"},
    "jvm.learners.classifier": {"WekaClassifier": "learners.weka.classifier"},
    "reject": {"Decision": "prediction.decision"},
    "reject.decision": {"Decision": "prediction.decision"},
}
"""By old module, each class with the module that has it now."""


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        home = _MOVED[self.__name__.removeprefix("wekaecoc.")].get(name)
        if home is None:
            raise AttributeError(name)
        return getattr(importlib.import_module(f"wekaecoc.{home}"), name)


def install() -> None:
    """Makes the old modules importable. Each loads its classes only when they are asked for."""
    for old in _MOVED:
        sys.modules[f"wekaecoc.{old}"] = _Moved(f"wekaecoc.{old}")
