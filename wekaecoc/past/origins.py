"""How the data of earlier releases was read. They recorded all of that in one dictionary."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from wekaecoc.data.dataset import KEPT_BY_MODELS
from wekaecoc.reading.labels import label_of


def through_a_float(value: object, file_format: str | None) -> str:
    """The label in releases 1 and 2, which read a float32 or LibSVM's class as a float."""
    if isinstance(value, np.float32) or file_format == "libsvm":
        with suppress(TypeError, ValueError):
            return label_of(float(value))  # type: ignore[arg-type]
    return label_of(value)


def in_its_own_case(value: object, file_format: str | None) -> str:
    """The label in release 3, where one in another case was unseen, and so could be missing."""
    return label_of(value)


def kept_by_model(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of `Origin` that a model's settings give, whichever release trained it."""
    fields = {name: settings[name] for name in KEPT_BY_MODELS if name in settings}
    if "date_format" not in settings:  # Up to release 3.
        fields["respell"] = in_its_own_case
    if "ordered" not in settings:  # Releases 1 and 2.
        fields["ordered"] = settings.get("format") not in ("table", "libsvm")
        fields["respell"] = through_a_float
    return fields


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """A pickled `Origin`, with a field for each thing that is still read from its settings."""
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
