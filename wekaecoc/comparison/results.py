"""A comparison's long table, and the means, tests and ranks that are queried from it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.comparison.schemes import Ours, maker_of
from wekaecoc.comparison.significance import Ranking, Wilcoxon, corrected_p, paired_differences
from wekaecoc.comparison.sweeps import Point
from wekaecoc.data.rows import Rows
from wekaecoc.evaluation.classes import Labels
from wekaecoc.metrics import Metric
from wekaecoc.prediction.decision import Decision
from wekaecoc.reporting.paper import LOSS, WIN
from wekaecoc.training.fitted import Chosen

UNTESTED = "?"


class Record(NamedTuple):
    """A row of the long table: one scheme on one fold. It holds no model, and no training rows."""

    data: str
    run: int
    fold: int
    split: Hashable
    """Equal for two folds that count as one measurement, because they have the same rows."""
    training_size: int
    test: Rows
    unknown: Labels | None
    """With `unknown_classes`, each test row's label if its class has no training row."""
    notes: Sequence[str]
    """The warnings from reading the data and splitting it."""

    scheme: str = ""
    error: str | None = None
    """Why the scheme failed. The fields below are then left empty."""
    measures: Mapping[str, float] = {}
    """Every metric and the Experimenter's own measures, by name."""
    seconds: float = 0.0
    columns: int = 0
    """The code's length, or 0 if there is no code."""
    evaluations: int = 0
    """The dichotomizers that were evaluated, summed over the test rows."""
    chosen: Chosen | None = None
    twin: object = None
    predicted: Ints = np.empty(0, int)
    decision: Decision | None = None
    """Kept only if each row's prediction was asked for."""


class Results:
    """The long table's records at one point of a sweep. Nothing is pooled over points."""

    def __init__(
        self,
        point: Point,
        records: Iterable[Record],
        metric: Metric,
        baseline: str,
        significance: float,
    ) -> None:
        self.point, self.schemes = point, point.schemes
        self.metric, self.baseline, self.significance = metric, baseline, significance
        self._cells: dict[tuple[str, str], list[Record]] = {}
        for record in records:
            self._cells.setdefault((record.data, record.scheme), []).append(record)
        self.sets = list(dict.fromkeys(data for data, _ in self._cells))
        """The names of the data sets that are finished."""

    def folds(self, data: str, scheme: str | None = None) -> list[Record]:
        """A scheme's records on a data set, run by run. By default, the baseline's."""
        return self._cells[data, self.baseline if scheme is None else scheme]

    def error(self, data: str, scheme: str) -> str | None:
        """Why a scheme failed on a data set, if it did. A failure lasts to the final run."""
        return self.folds(data, scheme)[-1].error

    def succeeded(self, data: str) -> dict[str, list[Record]]:
        """The records of each scheme that did not fail on a data set."""
        return {s: self.folds(data, s) for s in self.schemes if not self.error(data, s)}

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

    def values(self, data: str, scheme: str, name: str | None = None) -> Floats:
        """A measure on each fold, by default the chosen metric. A scheme that failed has none."""
        folds = [] if self.error(data, scheme) else self.folds(data, scheme)
        name = name or str(self.metric)
        return np.array([fold.measures[name] for fold in folds], float)

    def mean(self, data: str, scheme: str, name: str | None = None) -> float:
        """The mean of `values` over the folds where it is defined, or NaN if there are none."""
        values = self.values(data, scheme, name)
        known = values[~np.isnan(values)]
        return float(known.mean()) if len(known) else np.nan

    def deviation(self, data: str, scheme: str) -> float:
        """The metric's standard deviation over the folds, or NaN if there is only one."""
        values = self.values(data, scheme)
        known = values[~np.isnan(values)]
        return float(known.std(ddof=1)) if len(known) > 1 else np.nan

    def merit(self, data: str, scheme: str) -> float:
        """The mean, with the sign that makes greater better."""
        return self.mean(data, scheme) * (-1 if self.metric.less_is_better else 1)

    def why_no_mean(self, data: str, scheme: str) -> str | None:
        """What tables print in place of a missing mean: "failed" or "n/a"."""
        if self.error(data, scheme):
            return "failed"
        return "n/a" if np.isnan(self.mean(data, scheme)) else None

    def with_mean(self, data: str) -> list[str]:
        """The schemes that have a mean on a data set."""
        return [scheme for scheme in self.schemes if not self.why_no_mean(data, scheme)]

    def distinct_splits(self, data: str) -> list[list[int]]:
        """The indices of the folds, grouped by split. Each group is one measurement."""
        groups: dict[Hashable, list[int]] = {}
        for index, fold in enumerate(self.folds(data)):
            groups.setdefault(fold.split, []).append(index)
        return list(groups.values())

    @cached_property
    def measured_once(self) -> list[str]:
        """The data sets with a single split, on which no t-test is possible."""
        return [data for data in self.sets if len(self.distinct_splits(data)) == 1]

    def p(self, data: str, scheme: str, other: str) -> float:
        """The p-value of the corrected resampled t-test, or NaN if no test is possible."""
        if self.why_no_mean(data, scheme) or self.why_no_mean(data, other):
            return np.nan
        folds, splits = self.folds(data), self.distinct_splits(data)
        first, second = (
            np.array([values[indices].mean() for indices in splits])
            for values in (self.values(data, scheme), self.values(data, other))
        )
        ratio = sum(len(fold.test) for fold in folds) / sum(fold.training_size for fold in folds)
        return corrected_p(paired_differences(first, second), ratio)

    def beats(self, data: str, scheme: str, other: str) -> bool:
        """Whether a scheme is significantly better than another on a data set."""
        is_better = self.merit(data, scheme) > self.merit(data, other)
        return is_better and self.p(data, scheme, other) <= self.significance

    def mark(self, data: str, scheme: str) -> str:
        """A scheme's outcome against the baseline: `WIN`, `LOSS`, "" for a tie, or `UNTESTED`."""
        if scheme == self.baseline:
            return ""
        is_better = self.merit(data, scheme) > self.merit(data, self.baseline)
        return self._mark(self.p(data, scheme, self.baseline), is_better)

    def wilcoxon_mark(self, scheme: str) -> str:
        """As `mark`, over all the data sets and after Holm's correction."""
        return self._mark(self.wilcoxon[scheme].holm_p, self.wilcoxon[scheme].is_better)

    def _mark(self, p: float, is_better: bool) -> str:
        if np.isnan(p):
            return UNTESTED
        if p > self.significance:
            return ""
        return WIN if is_better else LOSS

    @cached_property
    def ranking(self) -> Ranking:
        """The schemes' ranks on each data set."""
        scores = np.array([[self.merit(d, s) for s in self.schemes] for d in self.sets])
        return Ranking.of(self.sets, list(self.schemes), scores, self.significance)

    @cached_property
    def wilcoxon(self) -> dict[str, Wilcoxon]:
        """Each scheme's test against the baseline, over the data sets."""
        return self.ranking.against(self.baseline) if self.ranking.can_test else {}
