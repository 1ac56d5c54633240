"""Assigning whole groups of rows to folds, so that each fold gets its share of each class.

With n[f, c] rows of class c in fold f, the imbalance is the chi-square statistic

    sum over f and c of (n[f, c] - share[f] * total[c])² / (share[f] * total[c]).

Finding its least value is a bin-packing problem. The groups are assigned greedily, and then moved
or swapped for as long as that lowers it.
"""

import numpy as np

from wekaecoc.arrays import Floats, Ints

MOST_TO_IMPROVE = 500
"""Swaps take time by the square of the groups. Among more, the greedy step is even enough."""


def assign_groups(groups: Ints, classes: Ints, shares: Floats, rng: np.random.Generator) -> Ints:
    """Each row's fold, from 0. No fold is left without a row that has a class.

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
