"""What a comparison measured, by its chosen metric: means, tests, marks and ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.comparison.ranks import Ranking, Wilcoxon
from wekaecoc.comparison.schemes import Entry, Ours, maker_of
from wekaecoc.comparison.significance import corrected_p, paired_differences
from wekaecoc.comparison.trials import Trial, Trials
from wekaecoc.metrics import Metric
from wekaecoc.reporting.paper import LOSS, WIN

UNTESTED = "?"


def mean_of(values: Floats) -> float:
    """The mean over the folds that have a value, or NaN if none has."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


@dataclass(frozen=True)
class Results:
    """The trials of the data sets that are finished."""

    schemes: Mapping[str, Entry]
    sets: Mapping[str, Trials]
    metric: Metric
    baseline: str
    significance: float
    may_repeat: Sequence[str]
    """The data sets whose runs may have the same splits: all but those on WEKA's own folds."""

    def trial(self, data: str, scheme: str) -> Trial:
        """One cell of the comparison."""
        return self.sets[data].by_scheme[scheme]

    def is_ours(self, scheme: str) -> bool:
        """Whether wekaecoc runs it, and not WEKA or scikit-learn by itself."""
        return isinstance(self.schemes[scheme], Ours)

    @property
    def baselines_are_wekas(self) -> bool:
        """Whether every scheme that is not ours is WEKA's."""
        return all(maker_of(entry) != "scikit-learn" for entry in self.schemes.values())

    def shown(self, value: float) -> str:
        """A value of the metric, as the tables print it."""
        return f"{value:z.{self.metric.decimals}f}"

    def mean(self, data: str, scheme: str) -> float:
        """The metric's mean over the folds, or NaN if there is none."""
        return mean_of(self.trial(data, scheme).values(str(self.metric)))

    def deviation(self, data: str, scheme: str) -> float:
        """The metric's standard deviation over the folds, or NaN if there is but one."""
        values = self.trial(data, scheme).values(str(self.metric))
        known = values[~np.isnan(values)]
        return float(known.std(ddof=1)) if len(known) > 1 else np.nan

    def merit(self, data: str, scheme: str) -> float:
        """The mean, with the sign that makes greater better."""
        return self.mean(data, scheme) * (-1 if self.metric.less_is_better else 1)

    def lack(self, data: str, scheme: str) -> str | None:
        """What stands in the place of a mean that is missing."""
        if self.trial(data, scheme).error:
            return "failed"
        return "n/a" if np.isnan(self.mean(data, scheme)) else None

    def distinct_splits(self, data: str) -> list[list[int]]:
        """The folds' places, with those together that repeat one split. Each is one measurement."""
        places: dict[object, list[int]] = {}
        for place, fold in enumerate(self.sets[data].folds):
            places.setdefault(fold.digest if data in self.may_repeat else place, []).append(place)
        return list(places.values())

    def p(self, data: str, scheme: str, other: str) -> float:
        """By the corrected resampled t-test, or NaN if no test is possible."""
        if self.lack(data, scheme) or self.lack(data, other):
            return np.nan
        folds, splits = self.sets[data].folds, self.distinct_splits(data)
        first, second = (
            np.array([values[places].mean() for places in splits])
            for values in (self.trial(data, s).values(str(self.metric)) for s in (scheme, other))
        )
        ratio = sum(len(fold.test) for fold in folds) / sum(fold.training_size for fold in folds)
        return corrected_p(paired_differences(first, second), ratio)

    def beats(self, data: str, scheme: str, other: str) -> bool:
        """Whether it is significantly better on this data set."""
        is_better = self.merit(data, scheme) > self.merit(data, other)
        return is_better and self.p(data, scheme, other) <= self.significance

    def mark(self, data: str, scheme: str) -> str:
        """Against the baseline: `WIN`, `LOSS`, "" for a tie, or `UNTESTED`."""
        p = self.p(data, scheme, self.baseline)
        if np.isnan(p) and scheme != self.baseline:
            return UNTESTED
        if not p <= self.significance:
            return ""
        return WIN if self.merit(data, scheme) > self.merit(data, self.baseline) else LOSS

    @cached_property
    def ranking(self) -> Ranking:
        """The schemes' ranks on each data set."""
        scores = np.array([[self.merit(d, s) for s in self.schemes] for d in self.sets])
        return Ranking.of(list(self.sets), list(self.schemes), scores, self.significance)

    @cached_property
    def wilcoxon(self) -> dict[str, Wilcoxon]:
        """Each scheme against the baseline, over the data sets."""
        return self.ranking.against(self.baseline) if self.ranking.can_test else {}

    def wilcoxon_mark(self, scheme: str) -> str:
        """As `mark`, over the data sets and after Holm's correction."""
        test = self.wilcoxon[scheme]
        if np.isnan(test.holm_p):
            return UNTESTED
        return "" if test.holm_p > self.significance else WIN if test.is_better else LOSS
