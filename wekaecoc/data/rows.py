"""Some rows of a data set, and the folds that they can be split into."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix, dense, seeded
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument, require

INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a data set, in order."""

    title: str
    """What messages call them, such as "fold 3"."""
    data: Dataset
    indices: Ints
    """Where each row stands in the table."""
    weights: Floats
    groups: Ints | None = None
    """Each row's group by number, if rows of one group must stay together."""

    @classmethod
    def whole(cls, data: Dataset, title: str = "the training set") -> Self:
        """All the rows of a data set."""
        return cls(title, data, np.arange(len(data)), data.weights)

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def true_classes(self) -> Ints:
        return np.asarray(self.data.true_classes[self.indices])

    def class_weights(self) -> Floats:
        """The summed weights of each class's rows."""
        sums = np.bincount(self.true_classes + 1, self.weights, len(self.data.labels) + 1)
        return sums[1:].astype(float)

    @cached_property
    def units(self) -> Ints | None:
        """What stays in one fold: each row's group or, where rows repeat, the row it copies."""
        if self.groups is None and len(np.unique(self.indices)) < len(self):
            return self.indices
        return self.groups

    @cached_property
    def group_count(self) -> int:
        """How many `units` have a row with a class. Without any, each row is its own."""
        known = self.true_classes >= 0
        return int(known.sum()) if self.units is None else len(np.unique(self.units[known]))

    def take(self, positions: Ints, title: str | None = None) -> Self:
        """The rows at these positions among these rows."""
        return replace(
            self,
            title=title or self.title,
            indices=self.indices[positions],
            weights=self.weights[positions],
            groups=None if self.groups is None else self.groups[positions],
        )

    def positions_of(self, indices: Ints) -> Ints:
        """Where these rows of the table stand among these rows. Of copies, it gives the last."""
        return np.asarray(self._positions[indices])

    @cached_property
    def _positions(self) -> Ints:
        positions = np.full(len(self.data.true_classes), -1)
        positions[self.indices] = np.arange(len(self))
        return positions

    def labelled(self) -> Self:
        """Those that have a class."""
        return self.take(np.flatnonzero(self.true_classes >= 0))

    def features(self) -> Floats:
        """Rows by attributes, without the class. Labels go by number, and NaN is missing."""
        return np.asarray(dense(self.data.X[self.indices]), float)

    def sparse_features(self) -> Matrix:
        """`features`, as a SciPy CSR array that stores no zeros."""
        from scipy.sparse import csr_array

        X = csr_array(self.data.X[self.indices], dtype=float)
        X.eliminate_zeros()
        return X

    @cached_property
    def digest(self) -> bytes:
        """The same for the same rows of equal data sets, with the same weights."""
        own = self.indices.astype("<i8").tobytes() + self.weights.astype("<f8").tobytes()
        return hashlib.sha256(self.data.digest + own).digest()

    def with_numpy_folds(self) -> Self:
        """The same rows, with folds and random codes that need no Java."""
        return self

    def uniform(self, rng: np.random.Generator) -> Callable[[], float]:
        """The random numbers for `weka-random`."""
        return rng.random

    def stratified(self, count: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
        """Each fold's training and test positions. A class goes to each fold in turn."""
        shuffled = seeded(seed).permutation(len(self))
        by_class = shuffled[np.argsort(self.true_classes[shuffled], kind="stable")]
        for fold in range(count):
            test = by_class[fold::count]
            yield shuffled[~np.isin(shuffled, test)], test

    def _grouped(self, groups: Ints, count: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
        """As `stratified`, but with whole groups assigned to the folds."""
        rng = seeded(seed)
        folds = assign_groups(groups, self.true_classes, np.full(count, 1 / count), rng)
        shuffled = rng.permutation(len(self))
        for fold in range(count):
            tested = folds[shuffled] == fold
            yield shuffled[~tested], shuffled[tested]

    def check_groups(self, count: int, purpose: str, advice: str = "") -> None:
        """Refuses to split these rows in more ways than they have groups."""
        require(
            self.units is None or self.group_count >= count,
            f"{self.data.name}: {purpose} needs {count} "
            f"{'distinct rows' if self.groups is None else 'groups'} or more, "
            f"and {self.title} has {self.group_count}{advice}",
        )

    def check_folds(self, count: int) -> None:
        """Refuses a cross-validation that these rows cannot fill."""
        labelled = np.count_nonzero(self.true_classes >= 0)
        require(count >= 2, "cross-validation needs at least 2 folds")
        advice = f"; choose fewer folds with {argument('folds')}"
        self.check_groups(count, f"{count}-fold cross-validation", advice)
        require(
            labelled >= count,
            f"{self.data.name} has {labelled} rows with a class, fewer than the {count} folds; "
            f"choose fewer with {argument('folds')}",
        )

    def folds(self, count: int, seed: int, title: str = "fold") -> Iterator["Split"]:
        """A stratified cross-validation that splits no group. Folds are made on demand."""
        if self.units is None:
            positions = self.stratified(count, seed)
        else:
            self.check_groups(count, f"holding out one part in {count}")
            positions = self._grouped(self.units, count, seed)
        for number, (train, test) in enumerate(positions, 1):
            name = f"{title} {number}"
            yield Split(self.take(train, name), self.take(test, name))


class Split(NamedTuple):
    """Rows to train on, and rows to test on."""

    train: Rows
    test: Rows


def inner_folds(rows: Rows, seed: int, purpose: str, count: int = INNER_FOLDS) -> Iterator[Split]:
    """A cross-validation inside training rows, which holds each of them out once."""
    require(len(rows) >= count, f"{purpose} needs {count} training rows or more")
    rows.check_groups(count, purpose)
    return rows.folds(count, seed, f"{rows.title}, inner fold")


MOST_TO_IMPROVE = 500
"""Swaps take time by the square of the groups. Among more, the greedy step is even enough."""


def assign_groups(groups: Ints, classes: Ints, shares: Floats, rng: np.random.Generator) -> Ints:
    """Each row's fold, from 0. No fold is left without a row that has a class.

    With n[f, c] rows of class c in fold f, the imbalance is the chi-square statistic

        sum over f and c of (n[f, c] - share[f] * total[c])² / (share[f] * total[c]).

    Finding its least value is a bin-packing problem. The groups are assigned greedily, and then
    moved or swapped for as long as that lowers it.

    Parameters
    ----------
    groups : ndarray of int, shape (rows,)
        Each row's group. Those with a labelled row must be at least as many as the folds.
    classes : ndarray of int, shape (rows,)
        Each row's class, or -1 where it is missing.
    shares : ndarray of float, shape (folds,)
        The share of the rows that each fold should get.
    rng : Generator
        Varies the order of the groups, so that repeated runs get different folds.

    Returns
    -------
    ndarray of int, shape (rows,)

    Examples
    --------
    >>> groups, classes = np.array([0, 0, 1, 2, 3, 3]), np.array([0, 0, 0, 1, 1, 1])
    >>> folds = assign_groups(groups, classes, np.array([0.5, 0.5]), np.random.default_rng(1))
    >>> sorted(sorted(classes[folds == fold].tolist()) for fold in (0, 1))
    [[0, 0, 1], [0, 1, 1]]
    """
    distinct, group_of_row = np.unique(groups, return_inverse=True)
    known = classes >= 0
    counts = np.zeros((len(distinct), classes.max() + 1))  # groups, classes
    np.add.at(counts, (group_of_row[known], classes[known]), 1)

    # Roughly the largest go first, which leaves the small ones to even the folds out.
    order = np.argsort(-counts.sum(axis=1) * rng.uniform(0.5, 1, len(counts)), kind="stable")
    # In these units, the imbalance is the sum over f of |surplus[f]|² / share[f].
    loads = (counts / np.sqrt(np.maximum(counts.sum(axis=0), 1)))[order]
    surplus = -shares[:, None] * loads.sum(axis=0)  # folds, classes

    folds = _assign_greedily(loads, surplus, shares)
    if len(shares) < len(loads) <= MOST_TO_IMPROVE:
        while _improve(loads, surplus, shares, folds):
            pass
    return np.asarray(folds[np.argsort(order)][group_of_row])


def _rise(surplus: Floats, shares: Floats, added: Floats) -> Floats:
    """How much the imbalance grows if folds take on these loads: |s + a|² - |s|², by the share."""
    return np.asarray((added * (2 * surplus + added)).sum(axis=-1) / shares)


def _assign_greedily(loads: Floats, surplus: Floats, shares: Floats) -> Ints:
    """Gives each fold one group, and then each group the fold that suits it. Updates `surplus`."""
    folds = np.empty(len(loads), np.intp)
    folds[: len(shares)] = np.argsort(-shares, kind="stable")
    for group, load in enumerate(loads):
        if group >= len(shares):
            folds[group] = _rise(surplus, shares, load).argmin()
        surplus[folds[group]] += load
    return folds


def _improve(loads: Floats, surplus: Floats, shares: Floats, folds: Ints) -> bool:
    """Gives each group its best swap or move, in place. Tells whether any of them helped."""
    labelled = np.flatnonzero(loads.any(axis=1))
    # A move is a swap with an empty partner, and each fold has one of those.
    partners = np.vstack([loads[labelled], np.zeros_like(surplus)])
    improved = False
    for group in labelled:
        here, there = folds[group], np.append(folds[labelled], np.arange(len(shares)))
        gained = partners - loads[group]  # partners, classes
        change = _rise(surplus[here], shares[here], gained)
        change += _rise(surplus[there], shares[there], -gained)
        change[there == here] = 0
        if np.count_nonzero(folds[labelled] == here) == 1:  # A move would leave its fold empty.
            change[len(labelled) :] = 0
        best = change.argmin()
        if change[best] < -1e-9:
            surplus[here] += gained[best]
            surplus[there[best]] -= gained[best]
            folds[group], improved = there[best], True
            if best < len(labelled):
                folds[labelled[best]] = here
    return improved
