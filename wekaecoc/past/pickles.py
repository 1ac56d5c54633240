"""What earlier releases pickled, as today's classes take it."""

import io
import zipfile
from collections.abc import Callable
from typing import Any

State = dict[str, Any]


class Stored:
    """Stands for a class that is gone, and only holds what the pickle gave it."""

    def __init__(self, *fields: object) -> None:
        """Lets pickle pass the fields of what was a named tuple."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


Signs = Stored


def _code(state: State) -> State:
    """In release 1, the spec `ova` stood for `own_column`."""
    return {"own_column": state["spec"] == "ova" and len(state["matrix"]) > 2} | state


def _decision(state: State) -> State:
    """Release 3 counted ties among other things."""
    signs = state.pop("_signs", None)
    if signs and signs.rows and signs.all_ties_seen:
        state["_rows_tied"] = signs.tied
    return state


def _scheme(state: State) -> State:
    """Up to release 3, every learner got the code `default` unless another was named."""
    if state["code"] is None or (isinstance(state["code"], str) and not state["code"]):
        state["code"] = "default"
    return state


def _classifier(state: State) -> State:
    from wekaecoc.past import estimators

    return estimators.upgraded(_scheme(state))


def _origin(state: State) -> State:
    """A pickled `Origin`, with a field for each thing that is still read from its settings."""
    from wekaecoc.past.models import kept_by_model

    settings = state.pop("settings", {})
    is_table = settings.get("format") in ("table", "xlsx")
    return {
        **state,
        **kept_by_model(settings),
        **{name: settings.get(name) for name in ("separator", "sheet", "class_ranks")},
        "arguments": settings,
        "source": settings.get("data"),
        "has_header": is_table and not settings.get("no_header"),
        "labels_named": bool(settings.get("labels")),
    }


def _model(state: State) -> State:
    """The first two releases pickled the model's whole file."""
    if "file" not in state:
        return state
    with zipfile.ZipFile(io.BytesIO(state["file"])) as file:
        entries = {name: file.read(name) for name in file.namelist()}
    return {"entries": entries, "users": [state["decoder"]]}


_UPGRADES: dict[str, Callable[[State], State]] = {
    "Code": _code,
    "Decision": _decision,
    "ECOCClassifier": _classifier,
    "Model": _model,
    "Origin": _origin,
    "Scheme": _scheme,
}


def upgraded(kind: type, state: State) -> State:
    """The state of a class, or of a user's subclass of it, in today's version."""
    for base in kind.__mro__:
        if base.__module__.startswith("wekaecoc.") and base.__name__ in _UPGRADES:
            return _UPGRADES[base.__name__](state)
    return state
