"""Whole schemes by name."""

from collections.abc import Mapping
from typing import Any

from wekaecoc.errors import require

PRESETS: Mapping[str, Mapping[str, Any]] = {
    "accurate": {
        "code": "random:240,zeros=0.2",
        "views": "oblique:8,share=0.4",
        "decoder": "bradley-terry:1.5",
        # Fully grown trees that cut midway between two values. The code evens out their noise,
        # and Laplace's correction keeps a leaf of one noisy row from ruling a class out.
        "learner": "J48 -U -A -O -J -M 1 -doNotMakeSplitPointActualValue",
    },
    "many-classes": {"code": "confusion", "decoder": "linear-loss"},
    "quickecoc": {"code": "default", "decoder": "hamming", "strategy": "quick"},
}
"""Each one's arguments, which `Scheme` and `ECOCClassifier` both take."""


def preset_arguments(name: str | None, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A preset's arguments with some changed. With no name, there are only the changes."""
    if name is None:
        return dict(changes)
    require(name in PRESETS, f"unknown preset '{name}'; choose from {', '.join(PRESETS)}")
    return {**PRESETS[name], **changes}
