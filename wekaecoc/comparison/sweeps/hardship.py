"""Training made harder, by fewer rows or by wrong labels. Test rows stay as they are."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from wekaecoc.data.rows import Rows, Split
from wekaecoc.evaluation.splits import Splits


@dataclass(frozen=True)
class Hardship:
    """What is done to each split's training rows, before any scheme sees them."""

    noise: float = 0
    """The share of them that get another class."""
    rows: float = 1
    """The share of them that is kept."""

    def size(self, rows: int) -> int:
        """How many of so many training rows are kept."""
        return max(1, _part(self.rows, rows))

    def applied(self, splits: Splits, seed: int) -> Splits:
        """The same splits, whose changes depend on the seed and the fold's number alone."""

        def harder(number: int, split: Split) -> Split:
            sampling, mislabelling = np.random.default_rng([seed % 2**64, number]).spawn(2)
            train = sampled(split.train, self.size(len(split.train)), sampling)
            return Split(mislabelled(train, self.noise, mislabelling), split.test)

        return replace(splits, make=lambda: map(harder, count(1), splits))


def _part(share: float, whole: int) -> int:
    return int(share * whole + 0.5)


def sampled(rows: Rows, size: int, rng: np.random.Generator) -> Rows:
    """A stratified sample, in the rows' own order. It lies inside any larger one."""
    if size == len(rows):
        return rows
    shuffled = rng.permutation(len(rows))
    classes = rows.true_classes[shuffled]
    # Each class's rows are spread evenly from 0 to 1, and those that stand lowest are taken.
    standing = np.empty(len(rows))
    for own in (classes == c for c in np.unique(classes)):
        standing[own] = (np.arange(own.sum()) + 0.5) / own.sum()
    order = shuffled[np.argsort(standing, kind="stable")]
    return rows.take(np.sort(order[:size]))


def mislabelled(rows: Rows, share: float, rng: np.random.Generator) -> Rows:
    """The rows in a copy of their data set, where a share of them have another class.

    It is drawn evenly from the other classes that these rows have. A greater share makes the same
    changes, and more. The copy has a digest of its own, so no cache takes it for the clean rows.
    """
    numbers = rng.permutation(np.unique(rows.labelled().numbers))
    present, places = np.unique(rows.data.true_classes[numbers], return_inverse=True)
    wrong = _part(share, len(numbers))
    if not wrong or len(present) < 2:
        return rows
    others = present[(places + rng.integers(1, len(present), len(numbers))) % len(present)]
    classes = rows.data.class_values.copy()
    classes[numbers[:wrong]] = others[:wrong]
    return replace(rows, data=replace(rows.data, class_values=classes))
