"""Runs a comparison's schemes, and adds a record to its long table for each fold."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Coder
from wekaecoc.codes.coder import check_length, coder_for
from wekaecoc.comparison.results import Record
from wekaecoc.comparison.schemes import Entry, Ours
from wekaecoc.comparison.sweeps import Point, by_training_rows, schemes_at
from wekaecoc.comparison.tasks import Task
from wekaecoc.errors import EcocError
from wekaecoc.evaluation.classes import as_one_more_class, has_label, unknown_labels
from wekaecoc.evaluation.crossvalidation import FittedFold, cross_validate, run_baseline
from wekaecoc.evaluation.result import FoldResult
from wekaecoc.evaluation.splits import Splits
from wekaecoc.execution.runner import Runner
from wekaecoc.imports import line_at_fault
from wekaecoc.learners.learner import Learner
from wekaecoc.learners.twins import twin_of
from wekaecoc.metrics import Metric, Predictions
from wekaecoc.metrics.built_in import Top, weka_kappa
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.training.choice import Choice, plan_for
from wekaecoc.training.scheme import Scheme


def estimated_work(scheme: Entry, splits: Splits, max_columns: int) -> float:
    """One run's work, as splits times rows times attributes times columns."""
    if isinstance(scheme, Choice):
        each = [estimated_work(one, splits, max_columns) for one in scheme.schemes]
        return (scheme.folds - 1) * sum(each) + max(each)
    data, columns = splits.data, 1
    k = len(data.labels)
    try:
        if isinstance(scheme, Scheme):
            columns, max_columns = coder_for(scheme.code, k).length(k) or k, scheme.max_columns
        elif twin := twin_of(scheme):
            columns = coder_for(twin.code, k).length(k) or k
    except Exception:  # It fails again when it is run, and is reported then.
        columns = 1
    columns = columns if columns <= max_columns else 1  # It will be refused at once.
    return float(len(splits) * len(data) * len(data.attributes) * columns)


class Progress:
    """Reports the progress of each step as a share of the whole comparison's estimated work."""

    def __init__(
        self,
        runner: Runner,
        tasks: Sequence[Task],
        points: Sequence[Point],
        runs: int,
        max_columns: int,
    ) -> None:
        self._runner, schemes = runner, schemes_at(points)
        self._work = {
            task.name: {
                name: estimated_work(one, task.first, max_columns) for name, one in schemes.items()
            }
            for task in tasks
        }
        each_run = [name for alike in by_training_rows(points) for name in schemes_at(alike)]
        self._total = runs * sum(own[name] for own in self._work.values() for name in each_run)
        self._done = self._share = 0.0

    @contextmanager
    def step(self, data: str, schemes: Sequence[str]) -> Iterator[Runner]:
        """A runner for one run of some schemes, which counts as done when the block ends."""
        work = sum(self._work[data][scheme] for scheme in schemes)
        position = f"set {list(self._work).index(data) + 1} of {len(self._work)}, "
        prefix = position if len(self._work) > 1 else ""

        def report(title: str, share: float) -> None:
            self._share = max(self._share, min(1, (self._done + share * work) / self._total))
            self._runner.report(prefix + title, self._share)

        try:
            yield self._runner.reporting_to(report)
        finally:
            self._done += work


WEKA_MEASURES = ("Percent_correct", "Percent_incorrect", "Percent_unclassified", "Kappa_statistic")
"""The Experimenter's own columns. Its kappa, unlike the metric, leaves rejected rows out."""


@dataclass
class Comparison:
    """A comparison under way. The fields up to `progress` come from `compare`'s arguments."""

    metrics: Sequence[Metric]
    probabilities: bool
    least_cost: bool
    """For the baselines. Each scheme of ours has its own setting."""
    predictions: bool
    max_columns: int
    unknown_classes: bool
    progress: Progress
    table: dict[Point, list[Record]] = field(default_factory=dict)
    """The long table: by sweep point, a record for each data set, run, scheme and fold."""
    crashed: set[str] = field(default_factory=set)
    """The schemes that failed by a fault in some Python code, and not by a refusal."""

    def add(self, task: Task, points: Sequence[Point], seeds: range) -> None:
        """Runs every point on a data set. A scheme that fails is left out of the later runs."""
        for point in points:
            self.table.setdefault(point, [])
        for alike in by_training_rows(points):
            errors: dict[str, str] = {}
            for seed in seeds:
                splits = task.first if seed == seeds[0] else task.splits(seed)
                empty = list(self._empty_records(task, alike[0], splits, seed))
                splits = alike[0].degraded(splits, seed)
                results = self._run(task, schemes_at(alike), splits, seed, errors)
                records = {
                    name: [self._filled(*fold, task.costs) for fold in zip(empty, own, strict=True)]
                    for name, own in results.items()
                }
                for point in alike:
                    self.table[point] += [
                        record._replace(scheme=name, error=errors.get(full_name))
                        for name, full_name in point.full_names.items()
                        for record in records.get(full_name, empty)
                    ]

    def _empty_records(
        self, task: Task, point: Point, splits: Splits, seed: int
    ) -> Iterator[Record]:
        """For each fold, a record that describes the split, before any noise or subsampling."""
        for number, (train, test) in enumerate(splits, 1):
            # The Experimenter counts each of its folds, even where two runs happen to share one.
            split: Hashable = seed, number
            if not task.is_wekas_own:
                rows = np.concatenate([np.sort(train.indices), [-1], np.sort(test.indices)])
                split = hashlib.sha256(rows.data).digest()
            unknown = None
            if self.unknown_classes:
                unknown = unknown_labels(test, train.class_weights(), task.own_labels)
            size, notes = point.sample_size(len(train)), splits.data.origin.notes
            yield Record(task.name, seed, number, split, size, test, unknown, notes)

    def _run(
        self,
        task: Task,
        schemes: Mapping[str, Entry],
        splits: Splits,
        seed: int,
        errors: dict[str, str],
    ) -> dict[str, list[FoldResult]]:
        """Each scheme's folds in one run. A scheme that fails is added to `errors` instead."""
        results, plans = {}, {}
        for name, scheme in schemes.items():
            try:
                if isinstance(scheme, Learner):
                    with self.progress.step(task.name, [name]) as runner:
                        if name not in errors:
                            results[name] = self._baseline(
                                scheme.seeded(seed), task, splits, runner
                            )
                elif name not in errors:
                    plans[name] = plan_for(scheme, splits.data, seed, task.costs)
            except Exception as error:
                errors[name] = self._message(name, error)

        ours = [name for name, scheme in schemes.items() if isinstance(scheme, Ours)]
        with self.progress.step(task.name, ours) as runner:
            outcomes = cross_validate(
                list(plans.values()), splits, runner, self._decided, every_output=self.probabilities
            )
        for name, outcome in zip(plans, outcomes, strict=True):
            if isinstance(outcome, Exception):
                errors[name] = self._message(name, outcome)
            else:
                results[name] = outcome
        return results

    def _baseline(
        self, learner: Learner, task: Task, splits: Splits, runner: Runner
    ) -> list[FoldResult]:
        """A baseline's folds. One of WEKA's multiclass methods evaluates its whole code."""
        k, columns = len(splits.data.labels), None
        if twin := twin_of(learner):
            columns = 1 if k == 2 else Coder.parse(twin.code).length(k)
            check_length(twin.code, columns, k, self.max_columns)
        results = []
        for fold in run_baseline(learner, splits, runner, task.costs if self.least_cost else None):
            decision = replace(
                fold.decision,
                evaluations=np.full(len(fold.rows), columns or 0),
                probabilities=fold.decision.probabilities if self.probabilities else None,
            )
            results.append(replace(fold, decision=decision, twin=twin and (twin, self.least_cost)))
        return results

    def _decided(self, fold: FittedFold) -> FoldResult:
        """Decides a fold. Probabilities take a second pass, so that early stopping still counts."""
        result = FoldResult.of(fold.fitted, fold.test, RequestedOutputs(), fold.seconds)
        decision = result.decision
        if self.probabilities:
            in_full = FoldResult.of(fold.fitted, fold.test, RequestedOutputs(probabilities=True))
            decision = replace(decision, probabilities=in_full.decision.probabilities)
        return replace(result, decision=decision, twin=_twin_key(fold))

    def _filled(self, record: Record, result: FoldResult, costs: Floats | None) -> Record:
        """A record with the measures of a fold's result."""
        rows, decision = record.test, result.decision
        # A baseline has no code of ours, but evaluates all of any that it has of its own.
        columns = int(decision.evaluations.max()) if result.code is None else result.code.columns
        known = counted = Predictions(
            len(rows.data.labels),
            rows.true_classes,
            decision.classes,
            rows.weights,
            decision.probabilities,
            costs,
            decision.evaluations if columns else None,
            rows.data.labels,
        )
        if record.unknown is not None:
            is_unknown = has_label(record.unknown)
            counted = as_one_more_class(known, is_unknown)
            known = replace(known, true_classes=np.where(is_unknown, -1, rows.true_classes))
        known, counted = known.labelled(), counted.labelled()
        sums = counted.correct, counted.incorrect, counted.rejected
        percents = [counted.share(100 * weight) for weight in sums]
        measures = dict(zip(WEKA_MEASURES, [*percents, weka_kappa(known)], strict=True))
        for metric in self.metrics:  # An unknown class has no probability and no price.
            needs_class = metric.needs in ("probabilities", "costs") and not isinstance(metric, Top)
            measures[str(metric)] = metric.of(known if needs_class else counted)
        return record._replace(
            measures=measures,
            seconds=sum(result.seconds.values()),
            columns=columns,
            evaluations=int(decision.evaluations.sum()),
            chosen=result.chosen,
            twin=result.twin,
            predicted=decision.classes,
            decision=decision if self.predictions else None,
        )

    def _message(self, scheme: str, error: Exception) -> str:
        """What the report says of a failure. Running out of memory stops the whole comparison."""
        if isinstance(error, MemoryError | Warning):
            raise error
        if isinstance(error, EcocError):
            return str(error)
        self.crashed.add(scheme)
        message, where = f"{type(error).__name__}: {error}", line_at_fault(error)
        return f"{message} ({where})" if where else message


def _twin_key(fold: FittedFold) -> object:
    """What a scheme has in common with the method of WEKA's that it equals, if there is one."""
    own = fold.plan.candidates[0]
    if own.policy.rule or (own.policy.least_cost and own.calibrate):
        return None
    twin = fold.plan.as_twin(fold.fitted.code.spec)
    return twin and (twin, own.policy.least_cost)
