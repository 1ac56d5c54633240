"""Training rows that are set aside for good, so that they can vouch for the model."""

import numpy as np

from wekaecoc.arrays import seeded
from wekaecoc.data.rows import Rows, Split
from wekaecoc.errors import require
from wekaecoc.prediction.reject.rule import HELD_BACK_FOLDS


def hold_back(rows: Rows, seed: int, purpose: str) -> Split:
    """Three quarters to train on, and independent rows from the rest.

    Single rows are held back class by class. The rows of a group are not independent, nor are the
    copies of a row. So a simple random sample of the groups is held back, whatever their sizes,
    and one random row stands for each. A row of weight zero stands for nothing.
    """
    require(
        rows.group_count >= HELD_BACK_FOLDS,
        f"{purpose} needs {HELD_BACK_FOLDS} training "
        f"{'rows' if rows.groups is None else 'groups'} or more",
    )
    if rows.units is None:
        train, held = next(rows.stratified(HELD_BACK_FOLDS, seed))
        held = held[rows.weights[held] > 0]
    else:
        rng, units = seeded(seed), np.unique(rows.units)
        sampled = rng.choice(units, round(len(units) / HELD_BACK_FOLDS), replace=False)
        shuffled = rng.permutation(len(rows))
        is_held = np.isin(rows.units[shuffled], sampled)
        train, held = shuffled[~is_held], shuffled[is_held & (rows.weights[shuffled] > 0)]
        held = np.sort(held[np.unique(rows.units[held], return_index=True)[1]])
    return Split(rows.take(train), rows.take(held, f"the rows held back from {rows.title}"))
