"""How often each scheme of a choice was chosen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekaecoc.metrics.predictions import finite
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.training.fitted import Chosen


def chosen_facts(folds: Sequence[Chosen]) -> dict[str, Any]:
    """For a result's `to_dict`: each fold's winner, and each scheme's record over the folds."""
    if not folds:
        return {}
    winners = [fold.name for fold in folds]
    candidates = []
    for name in folds[0].measures:
        inner = finite(float(np.mean([fold.measures[name] for fold in folds])))
        candidates.append({"scheme": name, "times_chosen": winners.count(name), "inner": inner})
    return {"chosen": winners, "candidates": candidates}


def chosen_table(candidates: Sequence[dict[str, Any]], metric: str) -> Table:
    """The `candidates` of `chosen_facts`, as a table."""
    rows: list[list[Cell]] = [list(candidate.values()) for candidate in candidates]
    columns = [Column("scheme"), Column("chosen", "d"), Column(f"inner {metric}", ".4g")]
    note = "The inner figure made the choice, so the winner's flatters it, and is not to be quoted."
    return Table("chosen", "How often each scheme was chosen", columns, rows, note)
