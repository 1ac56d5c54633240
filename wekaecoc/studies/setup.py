"""What both studies take from the user."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import wekaecoc
from wekaecoc.errors import DataWarning, argument, require
from wekaecoc.execution.runner import Runner
from wekaecoc.reading.files import bundled


def chosen(wanted: Sequence[str], known: Collection[str], what: str) -> list[str]:
    """The wanted names, in the study's order. If none is wanted, all of them."""
    for name in wanted:
        require(name in known, f"this study has no {what} '{name}'; choose from {', '.join(known)}")
    return [name for name in known if name in wanted or not wanted]


@dataclass(frozen=True)
class Setup:
    """The arguments of `replicate`."""

    folder: Path | None
    only: Sequence[str]
    tables: Sequence[str]
    seed: int
    runner: Runner

    def load(self, name: str, *, drop_empty_classes: bool = False) -> "wekaecoc.Dataset":
        """Reads a data set. A study takes it as it is, so the reader's warnings do not apply."""
        path = self.folder / f"{name}.arff" if self.folder else bundled()[name]
        require(
            path.is_file(),
            f"there is no {path}; add it, or name the other sets with {argument('only')}",
        )
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            return wekaecoc.load(path, drop_empty_classes=drop_empty_classes)

    def settings(self, rows: dict[str, int]) -> dict[str, Any]:
        data = str(self.folder or "bundled")
        return {"data": data, "rows": rows, "seed": self.seed, "versions": wekaecoc.about()}
