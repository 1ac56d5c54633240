"""Tests of the difference between two schemes: on one data set's folds, or over data sets."""

import numpy as np

from wekaecoc.arrays import Floats

_DIGITS = 10
_EXACT_UP_TO = 1000
"""Wilcoxon's test is exact up to this many differences. Its time grows with their cube."""


def without_noise(values: Floats, scale: float) -> Floats:
    """Values rounded to ten digits of `scale`, so that the order of a sum breaks no tie."""
    return np.round(values, _DIGITS - int(np.ceil(np.log10(scale)))) if scale > 0 else values


def paired_differences(first: Floats, second: Floats) -> Floats:
    """The first less the second, for the pairs in which both have a value."""
    both = ~np.isnan(first + second)
    scale = np.abs([first[both], second[both]]).max(initial=0)
    return without_noise(first[both] - second[both], scale)


def corrected_p(differences: Floats, test_to_train: float) -> float:
    """The corrected resampled t-test (Nadeau and Bengio, 2003), as WEKA's Experimenter runs it.

    Training sets overlap, so the variance of the mean of n differences is taken to be
    (1 / n + test_to_train) times their variance.

    Parameters
    ----------
    differences : array
        One for each split.
    test_to_train : float
        The test rows of all the splits, over their training rows.

    Returns
    -------
    float
        The two-sided p-value, or NaN if there are fewer than two differences.
    """
    from scipy.special import stdtr

    if (n := len(differences)) < 2:
        return np.nan
    if np.ptp(differences) == 0:
        return 0.0 if differences.any() else 1.0
    t = differences.mean() / np.sqrt((1 / n + test_to_train) * differences.var(ddof=1))
    return float(2 * stdtr(n - 1, -abs(t)))


def signed_ranks(differences: Floats) -> Floats:
    """The ranks of the sizes of the differences that are not zero, each with its sign."""
    from scipy import stats

    nonzero = differences[differences != 0]
    return np.asarray(np.sign(nonzero) * stats.rankdata(np.abs(nonzero)))


def wilcoxon_p(differences: Floats) -> float:
    """The two-sided p-value of Wilcoxon's signed-rank test, which leaves zeros out.

    It is the probability of a sum of ranks at least this extreme, if each rank's sign is a coin
    toss. That is exact, with ties too. It is NaN if there is no difference to test.
    """
    from scipy import stats

    if not len(differences):
        return np.nan
    ranks = (2 * signed_ranks(differences)).astype(int)  # A shared rank may end in a half.
    if len(ranks) > _EXACT_UP_TO:
        return float(stats.wilcoxon(ranks, method="approx").pvalue)
    lesser = min(ranks[ranks > 0].sum(), -ranks[ranks < 0].sum())
    probabilities = np.zeros(lesser + 1)  # Of each sum up to the lesser, from the ranks so far.
    probabilities[0] = 1
    for size in np.abs(ranks):
        probabilities[size:] += probabilities[:-size]
        probabilities /= 2
    return min(1.0, 2 * float(probabilities.sum()))


def holm(p_values: Floats) -> Floats:
    """Holm's correction: of m p-values, the i-th least is multiplied by m - i + 1.

    None falls below the one before it. A NaN is no test, and stays NaN.
    """
    count = np.count_nonzero(~np.isnan(p_values))
    order = np.argsort(p_values)[:count]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(count, 0, -1))
    return np.asarray(np.minimum(corrected, 1))
