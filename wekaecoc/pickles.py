"""Pickles that outlast the source's layout: they hold a class's lasting name, not its module."""

import dataclasses
import importlib
from typing import Any

from wekaecoc.errors import require

VERSION = 2
_VERSION_KEY = "pickle_version"

_HOMES = {
    "Attribute": "data.dataset",
    "Bags": "data.dataset",
    "Choice": "training.choice",
    "Code": "codes.code",
    "Dataset": "data.dataset",
    "Decision": "prediction.decision",
    "ECOCClassifier": "sklearn.classifier",
    "Evaluation": "evaluation.result",
    "Header": "data.dataset",
    "Model": "models.model",
    "Origin": "data.dataset",
    "Scheme": "training.scheme",
    "Signs": "past.pickles",
}
"""The module that has each lasting name today."""


def new(name: str, version: int) -> Any:
    """An empty object of a class, for pickle to fill. Stored pickles call this very function."""
    require(
        version <= VERSION,
        f"this pickled {name} has version {version}, from a newer wekaecoc; upgrade it",
    )
    kind = getattr(importlib.import_module(f"wekaecoc.{_HOMES[name]}"), name)
    return kind.__new__(kind)


class Lasting:
    """A class with a lasting name. A dataclass keeps its fields, and nothing that it has cached."""

    def __reduce_ex__(self, protocol: Any) -> Any:
        kind = type(self)
        state: Any = self.__getstate__()
        if kind.__module__ != f"wekaecoc.{_HOMES.get(kind.__name__)}":  # A user's own subclass.
            return object.__new__, (kind,), state | {_VERSION_KEY: VERSION}
        if dataclasses.is_dataclass(kind):
            state = {
                one.name: state[one.name] for one in dataclasses.fields(kind) if one.name in state
            }
        return new, (kind.__name__, VERSION), state | {_VERSION_KEY: VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if state.pop(_VERSION_KEY, None) != VERSION:
            state = importlib.import_module("wekaecoc.past.pickles").upgraded(type(self), state)
        self._restore(state)

    def _restore(self, state: dict[str, Any]) -> None:
        """Takes on a state of today's version."""
        vars(self).update(state)
