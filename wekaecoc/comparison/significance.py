"""Tests of differences between schemes: on one data set's folds, and by ranks (Demšar, 2006)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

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


def rank(scores: Floats) -> Floats:
    """One data set's ranks. The greatest score gets 1, ties share a mean rank, and NaN is last."""
    from scipy import stats

    known = ~np.isnan(scores)
    scores = np.where(known, without_noise(scores, np.abs(scores[known]).max(initial=0)), -np.inf)
    return np.asarray(stats.rankdata(-scores))


class Friedman(NamedTuple):
    """Friedman's statistic with its correction for ties, and Iman and Davenport's F from it."""

    chi_squared: float
    chi_squared_p: float
    f: float
    p: float
    is_unanimous: bool = False
    """Whether every data set that is not all ties gives the same order. `p` is then exact."""

    @property
    def name(self) -> str:
        """The test that gave `p`."""
        if self.is_unanimous:
            return "the exact test of a unanimous order"
        return "Iman and Davenport's F test"


def friedman(ranks: Floats) -> Friedman:
    """Tests whether any schemes differ.

    With N data sets and k schemes, F = (N - 1) chi² / (N (k - 1) - chi²), on k - 1 and
    (k - 1)(N - 1) degrees of freedom.

    Parameters
    ----------
    ranks : array of shape (data sets, schemes)
        Of two data sets or more, and three schemes or more.

    Returns
    -------
    Friedman
    """
    from scipy import stats

    sets, schemes = ranks.shape
    if np.ptp(ranks) == 0:
        return Friedman(0.0, 1.0, 0.0, 1.0)
    chi_squared, chi_squared_p = map(float, stats.friedmanchisquare(*ranks.T))
    rest = 0 if (ranks == ranks[0]).all() else sets * (schemes - 1) - chi_squared
    f = (sets - 1) * chi_squared / rest if rest else math.inf
    orders = ranks[np.ptp(ranks, axis=1) > 0]
    if (orders == orders[0]).all():
        # F's p could be 0 even for two data sets. The exact p is the probability that each set
        # after the first falls in the same order. A set on which all schemes tie says nothing.
        ties = np.unique(orders[0], return_counts=True)[1]
        same = math.prod(map(math.factorial, ties)) / math.factorial(schemes)
        return Friedman(chi_squared, chi_squared_p, f, same ** (len(orders) - 1), True)
    p = float(stats.f.sf(f, schemes - 1, (schemes - 1) * (sets - 1)))
    return Friedman(chi_squared, chi_squared_p, f, p)


def critical_difference(sets: int, schemes: int, level: float) -> float:
    """Nemenyi's test: how far apart two mean ranks must be to differ at this level."""
    from scipy import stats

    q = stats.studentized_range.ppf(1 - level, schemes, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(schemes * (schemes + 1) / (6 * sets)))


def sets_for_nemenyi(schemes: int, level: float) -> int:
    """The fewest data sets on which a scheme that is always first differs from one always last."""
    return math.ceil((critical_difference(1, schemes, level) / (schemes - 1)) ** 2)


def sets_for_wilcoxon(tests: int, level: float) -> int:
    """The fewest data sets on which any of these tests can reach the level, after Holm.

    Winning on all of N sets has p = 2 / 2^N, which Holm multiplies by the number of tests.
    """
    return math.ceil(math.log2(2 * tests / level))


class Wilcoxon(NamedTuple):
    """One scheme against the baseline: counts of data sets, and p before and after Holm."""

    sets: int
    better: int
    worse: int
    p: float
    holm_p: float
    is_better: bool
    """Whether the signed ranks favour it."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """Schemes ranked on each data set.

    A scheme with no score on some set is last there. A scheme with no score on any set is left
    out, and so is a set on which no scheme has one.
    """

    data: list[str]
    schemes: list[str]
    scores: Floats
    """Data sets by schemes. Greater is better, and NaN is no score."""
    level: float

    @classmethod
    def of(cls, data: list[str], schemes: list[str], scores: Floats, level: float) -> "Ranking":
        """Leaves out the rows and the columns of `scores` that hold nothing."""
        known = ~np.isnan(scores)
        rows, columns = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
        kept = scores[np.ix_(rows, columns)]
        return cls([data[r] for r in rows], [schemes[c] for c in columns], kept, level)

    @cached_property
    def ranks(self) -> Floats:
        """Data sets by schemes."""
        return np.array([rank(row) for row in self.scores]).reshape(self.scores.shape)

    @cached_property
    def means(self) -> dict[str, float]:
        """Each scheme's mean rank, the best first."""
        means = zip(self.schemes, (float(own.mean()) for own in self.ranks.T), strict=True)
        return dict(sorted(means, key=lambda pair: pair[1]))

    @property
    def can_test(self) -> bool:
        """Whether there are two data sets and two schemes."""
        return min(len(self.data), len(self.schemes)) >= 2

    @cached_property
    def friedman(self) -> Friedman | None:
        """None for two schemes, which Wilcoxon's test tells apart by itself."""
        return friedman(self.ranks) if self.can_test and len(self.schemes) > 2 else None

    @cached_property
    def critical_difference(self) -> float:
        """Nemenyi's, or NaN if there is nothing to test."""
        sets, schemes = self.scores.shape
        return critical_difference(sets, schemes, self.level) if self.can_test else np.nan

    @cached_property
    def least_difference(self) -> float:
        """Two schemes differ significantly if their mean ranks are at least this far apart.

        It is the critical difference once the p of `friedman` has shown that some schemes differ.
        """
        if self.friedman:
            return self.critical_difference if self.friedman.p <= self.level else np.inf
        if self.can_test:
            best, other = self.means
            test = self.against(other)[best]
            if test.p <= self.level and test.is_better and self.means[best] < self.means[other]:
                return self.means[other] - self.means[best]
        return np.inf

    def against(self, baseline: str) -> dict[str, Wilcoxon]:
        """Each other scheme's test against this one, on the sets where both have a score."""
        if baseline not in self.schemes:
            return {}
        scores = dict(zip(self.schemes, self.scores.T, strict=True))
        theirs = scores.pop(baseline)
        differences = [paired_differences(own, theirs) for own in scores.values()]
        p_values = np.array([wilcoxon_p(d) for d in differences])
        tests = {}
        for scheme, d, p, corrected in zip(
            scores, differences, p_values, holm(p_values), strict=True
        ):
            counts = len(d), int(np.sum(d > 0)), int(np.sum(d < 0))
            tests[scheme] = Wilcoxon(*counts, float(p), float(corrected), signed_ranks(d).sum() > 0)
        return tests
