"""Several schemes, ours and baselines, on the same splits of one data set."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Coder
from wekaecoc.codes.coder import check_length
from wekaecoc.comparison.progress import Progress
from wekaecoc.comparison.schemes import Entry, Ours
from wekaecoc.comparison.sweeps import Hardship
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.errors import EcocError, InputError
from wekaecoc.evaluation.crossvalidation import FittedFold, cross_validate
from wekaecoc.evaluation.result import FoldResult
from wekaecoc.evaluation.splits import Splits
from wekaecoc.evaluation.unknown import Labels, as_one_more_class, has_label, unknown_labels
from wekaecoc.execution.runner import Runner
from wekaecoc.imports import line_at_fault
from wekaecoc.learners.learner import Learner
from wekaecoc.learners.twins import twin_of
from wekaecoc.metrics import Metric, Predictions
from wekaecoc.metrics.accuracy import Top
from wekaecoc.metrics.weka import weka_kappa
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.prediction.probabilities import cheapest
from wekaecoc.training.choice import AnyPlan, ChoicePlan, plan_for
from wekaecoc.training.fitted import Chosen

WEKA_MEASURES = ("Percent_correct", "Percent_incorrect", "Percent_unclassified", "Kappa_statistic")
"""The Experimenter's own columns. Its kappa, unlike the metric, leaves rejected rows out."""


@dataclass(frozen=True)
class Asked:
    """What a comparison asks of every scheme."""

    metrics: Sequence[Metric]
    probabilities: bool
    least_cost: bool
    """For the baselines. Each of ours has its own setting."""
    keep_probabilities: bool
    max_columns: int
    unknown_classes: bool


class Fold(NamedTuple):
    """One split of one run."""

    run: int
    number: int
    training_size: int
    test: Rows
    digest: bytes
    """The same for two splits that have the same rows, in any order."""
    unknown: Labels | None = None
    """Where they are counted, each test row's class if no training row has it."""

    @classmethod
    def of(cls, run: int, number: int, split: Split, hardship: Hardship) -> "Fold":
        """Notes a split, and lets go of its training rows. Two samples of them are one split."""
        rows = np.concatenate([np.sort(split.train.numbers), [-1], np.sort(split.test.numbers)])
        size = hardship.size(len(split.train))
        return cls(run, number, size, split.test, hashlib.sha256(rows.data).digest())


class Answers(NamedTuple):
    """One scheme's answers for all the test rows of one split."""

    predicted_classes: Ints
    evaluations: Ints | None
    probabilities: Floats | None


@dataclass
class Trial:
    """One scheme on one data set."""

    answers: list[Answers] = field(default_factory=list)
    """For each fold of each run."""
    measures: list[dict[str, float]] = field(default_factory=list)
    """For each fold of each run: the metrics and `WEKA_MEASURES`, by name."""
    seconds: list[float] = field(default_factory=list)
    """For each run."""
    lengths: list[int] = field(default_factory=list)
    """The code's length in each fold of each run. It is empty where there is no code."""
    chosen: list[Chosen] = field(default_factory=list)
    """For each fold of each run, under a choice."""
    identity: object = None
    """What decides each row's class, by which a twin is known."""
    error: str | None = None
    crashed: bool = False
    """Whether the error is a fault in some Python code, and no refusal."""

    def fail(self, error: Exception) -> None:
        """Keeps the message of what stopped it. Running out of memory stops everything."""
        if isinstance(error, MemoryError | Warning):
            raise error
        self.error = str(error)
        self.crashed = not isinstance(error, EcocError)
        if self.crashed:
            where = line_at_fault(error)
            self.error = f"{type(error).__name__}: {error}" + (f" ({where})" if where else "")

    def values(self, name: str) -> Floats:
        """A measure for each fold of each run. A trial that failed has none."""
        return np.array([] if self.error else [fold[name] for fold in self.measures], float)

    @property
    def columns(self) -> float | None:
        """The code's mean length, as a whole number if it never varies."""
        if len(set(self.lengths)) > 1:
            return float(np.mean(self.lengths))
        return self.lengths[0] if self.lengths else None

    @property
    def mean_evaluations(self) -> float | None:
        """Over all the test rows."""
        counts = [fold.evaluations for fold in self.answers if fold.evaluations is not None]
        return float(np.concatenate(counts).mean()) if counts else None


@dataclass
class Trials:
    """Every scheme on one data set."""

    name: str
    asked: Asked
    costs: Floats | None
    hardship: Hardship
    own_labels: Labels | None
    """Those of a test set that may have unknown classes."""
    by_scheme: dict[str, Trial] = field(default_factory=dict)
    folds: list[Fold] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was warned of in reading the data and in splitting it, run by run."""

    def run(
        self,
        schemes: Mapping[str, Entry],
        splits: Splits,
        seed: int,
        progress: Progress,
    ) -> None:
        """Adds a run. A scheme that fails keeps its message, and is not run again."""
        self.folds += [self._noted(seed, n, split) for n, split in enumerate(splits, 1)]
        splits = self.hardship.applied(splits, seed)
        self.notes += splits.data.origin.notes
        plans = {}
        for name, scheme in schemes.items():
            trial = self.by_scheme.setdefault(name, Trial())
            try:
                if isinstance(scheme, Learner):
                    with progress.part(self.name, [name]) as runner:
                        if not trial.error:
                            self._run_alone(trial, scheme.seeded(seed), splits, runner)
                elif not trial.error:
                    plans[name] = plan_for(scheme, splits.data, seed, self.costs)
            except Exception as error:
                trial.fail(error)

        ours = [name for name, scheme in schemes.items() if isinstance(scheme, Ours)]
        with progress.part(self.name, ours) as runner:
            results = cross_validate(
                list(plans.values()),
                splits,
                runner,
                self._decided,
                every_output=self.asked.probabilities,
            )
        for (name, plan), result in zip(plans.items(), results, strict=True):
            if isinstance(result, Exception):
                self.by_scheme[name].fail(result)
            else:
                self._add_ours(self.by_scheme[name], plan, result)

    def _noted(self, run: int, number: int, split: Split) -> Fold:
        fold = Fold.of(run, number, split, self.hardship)
        if not self.asked.unknown_classes:
            return fold
        tested = [(split.test, split.train.class_weights())]
        return fold._replace(unknown=unknown_labels(tested, self.own_labels))

    def _decided(self, fold: FittedFold) -> FoldResult:
        """Probabilities need every column, so they come second, once the strategy has shown."""
        result = FoldResult.of(fold.fitted, fold.test, RequestedOutputs(), fold.seconds)
        if not self.asked.probabilities:
            return result
        in_full = FoldResult.of(
            fold.fitted, fold.test, RequestedOutputs(probabilities=True)
        ).decision
        return replace(
            result, decision=replace(result.decision, probabilities=in_full.probabilities)
        )

    def _add_ours(self, trial: Trial, plan: AnyPlan, folds: list[FoldResult]) -> None:
        for fold in folds:
            made = fold.decision
            self._add(trial, fold.rows, Answers(made.classes, made.evaluations, made.probabilities))
        trial.seconds.append(sum(sum(fold.seconds.values()) for fold in folds))
        trial.lengths += [fold.code.columns for fold in folds]
        if isinstance(plan, ChoicePlan):
            trial.chosen += [fold.chosen for fold in folds if fold.chosen]
            return
        policy = plan.policy
        if policy.rule is None and not (policy.least_cost and plan.calibrate):
            twin = plan.as_twin(folds[0].code.spec)
            trial.identity = twin and (twin, policy.least_cost)

    def _run_alone(self, trial: Trial, learner: Learner, splits: Splits, runner: Runner) -> None:
        k = len(splits.data.labels)
        if twin := twin_of(learner):
            trial.identity = twin, self.asked.least_cost
            length = 1 if k == 2 else Coder.parse(twin.code).length(k)
            check_length(twin.code, length, k, self.asked.max_columns)
            trial.lengths += [length] * len(splits) if length else []
        start, tested, answers = time.perf_counter(), list[Rows](), list[Decision]()

        def progress(count: int, share: float) -> None:
            done = (len(answers) + share * count) / len(splits)
            runner.report(f"{splits.data.name}, {learner.short_name}", done)

        # A learner takes the splits of one data set at once, and under noise each has its own.
        for _, alike in groupby(splits, lambda split: split.train.data):
            some = list(alike)
            answers += learner.alone(some, runner.jobs, partial(progress, len(some)))
            tested += [split.test for split in some]
        trial.seconds.append(time.perf_counter() - start)
        for rows, decision in zip(tested, answers, strict=True):
            classes, distribution = decision.classes, decision.probabilities
            if self.asked.least_cost and self.costs is not None:
                if distribution is None:
                    raise InputError(
                        f"{learner.short_name} gives no probabilities, as least cost needs"
                    )
                cheap = cheapest(distribution, self.costs)
                classes = np.where(classes == NO_CLASS, NO_CLASS, cheap)
            evaluations = None if trial.columns is None else np.full(len(rows), trial.columns)
            probabilities = distribution if self.asked.probabilities else None
            self._add(trial, rows, Answers(classes, evaluations, probabilities))

    def _add(self, trial: Trial, rows: Rows, answers: Answers) -> None:
        """Measures one split's answers."""
        classes, evaluations, probabilities = answers
        labels = rows.data.labels
        outcomes = len(labels), rows.true_classes, classes, rows.weights
        known = counted = Predictions(*outcomes, probabilities, self.costs, evaluations, labels)
        if (unknown := self.folds[len(trial.answers)].unknown) is not None:
            is_unknown = has_label(unknown)
            counted = as_one_more_class(known, is_unknown)
            known = replace(known, true_classes=np.where(is_unknown, -1, rows.true_classes))
        known, counted = known.labelled(), counted.labelled()
        sums = counted.correct, counted.incorrect, counted.rejected
        percents = [counted.share(100 * weight) for weight in sums]
        measures = dict(zip(WEKA_MEASURES, [*percents, weka_kappa(known)], strict=True))
        for metric in self.asked.metrics:  # An unknown class has no probability and no price.
            needs_class = metric.needs in ("probabilities", "costs") and not isinstance(metric, Top)
            measures[str(metric)] = metric.of(known if needs_class else counted)
        trial.measures.append(measures)
        kept = probabilities if self.asked.keep_probabilities else None
        trial.answers.append(answers._replace(probabilities=kept))
