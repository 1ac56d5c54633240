"""Cross-validation: fit on each split's training rows, and hand the test rows to the caller."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, pairwise
from typing import NamedTuple, TypeVar, cast

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.errors import EcocError, InputError, LearnerError
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.groups import Groups, grouped_rows
from wekaecoc.evaluation.leaks import refuse_leaks
from wekaecoc.evaluation.result import FoldResult
from wekaecoc.evaluation.splits import Folds, Splits, make_splits
from wekaecoc.execution.runner import Runner
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.learners.learner import Learner, step_of, threads_for
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.probabilities import cheapest
from wekaecoc.reading.load import as_dataset
from wekaecoc.training.choice import AnyPlan
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.training.preparation import Preprocessing, to_encode

_Read = TypeVar("_Read")


class FittedFold(NamedTuple):
    """A scheme that was fitted on one split's training rows, with the rows to test it on."""

    fitted: FittedScheme
    test: Rows
    seconds: float
    """What fitting took, beside the training that its dichotomizers report."""
    plan: AnyPlan
    train: Rows


def checked_splits(
    data: object,
    test: object,
    folds: Folds,
    split: float | None,
    preserve_order: bool,
    groups: Groups,
    seed: int,
) -> tuple[Splits, list[str]]:
    """The splits that these arguments of `evaluate` ask for, and the warnings about their data."""
    dataset = as_dataset(data)
    check_classes(dataset)
    splits = make_splits(
        dataset,
        test=test,
        folds=folds,
        seed=seed,
        split=split,
        preserve_order=preserve_order,
        groups=groups,
    )
    refuse_leaks(grouped_rows(dataset, groups), splits.make)
    return splits, [*splits.data.origin.notes, *warn_of_classes(splits.data, len(splits))]


def cross_validate(
    plans: Sequence[AnyPlan],
    splits: Splits,
    runner: Runner,
    read: Callable[[FittedFold], _Read],
    *,
    every_output: bool = False,
) -> list[list[_Read] | Exception]:
    """What `read` makes of each plan on each split. A plan that fails gets its error instead.

    A lone plan keeps its dichotomizers alive, and they predict only what its strategy asks.
    Otherwise, and if `read` will want `every_output`, only their outputs are kept, which plans
    share with each other and with the cache.
    """
    live = len(plans) == 1 and not (every_output or runner.open_cache or runner.cluster)
    # Decoding keeps one core busy, so with more than one, the next live fold trains meanwhile.
    folds_in_flight = int(live and threads_for(runner.jobs) > 1)
    candidates = [one for plan in plans for one in plan.candidates]
    measured = {one.learner for one in candidates if one.policy.decoder.needs_accuracy}
    results: list[list[_Read] | Exception] = [[] for _ in plans]
    unread: list[FittedFold] = []

    for done, (split, following) in enumerate(pairwise(chain(splits, [None]))):
        assert split
        train, test = split
        progress = step_of(
            partial(runner.report, f"{splits.data.name}, {train.title}"), done, len(splits)
        )
        trainer = FoldTrainer(runner, live=live, progress=progress)
        for index, (plan, folds) in enumerate(zip(plans, results, strict=True)):
            if isinstance(folds, Exception):
                continue
            try:
                start = time.perf_counter()
                accuracy = any(one.learner in measured for one in plan.candidates)
                fitted = plan.fit(train, trainer, accuracy=accuracy)
                unread.append(FittedFold(fitted, test, time.perf_counter() - start, plan, train))
                del fitted
                while len(unread) > (folds_in_flight if following else 0):
                    folds.append(read(unread.pop(0)))
                if unread:  # So that at most two folds' dichotomizers are alive at once.
                    unread[0].fitted.dichotomizers.wait()
            except BaseException as error:
                unread.clear()  # Letting go of a fold stops its training.
                if _stops_the_run(error):
                    raise
                traceback.clear_frames(error.__traceback__)
                results[index] = cast(Exception, error)
    return results


def run_baseline(
    learner: Learner, splits: Splits, runner: Runner, costs: Floats | None
) -> list[FoldResult]:
    """Each split's result for a learner that learns all the classes at once, with no code.

    With `costs`, it predicts the class of least expected cost.
    """
    start = time.perf_counter()
    tested: list[tuple[Rows, Floats]] = []
    decisions: list[Decision] = []

    def progress(count: int, share: float) -> None:
        done = (len(decisions) + share * count) / len(splits)
        runner.report(f"{splits.data.name}, {learner.short_name}", done)

    # WEKA trains the folds of one data set side by side. Under label noise, each has its own.
    for _, group in groupby(splits, lambda split: split.train.data):
        some = list(group)
        if to_encode(splits.data, splits.data.origin.raw, learner):
            for split in some:
                inner, encoded = _encoded(learner, split, runner)
                decisions += inner.alone([encoded], runner.jobs, partial(progress, 1))
        else:
            decisions += learner.alone(some, runner.jobs, partial(progress, len(some)))
        tested += [(test, train.class_weights()) for train, test in some]
    seconds = {"train": (time.perf_counter() - start) / len(splits), "predict": 0.0}
    results = []
    for (test, class_weights), decision in zip(tested, decisions, strict=True):
        if costs is not None:
            if decision.probabilities is None:
                raise InputError(
                    f"{learner.short_name} gives no probabilities, as least cost needs"
                )
            cheap = cheapest(decision.probabilities, costs)
            decision = replace(decision, classes=np.where(decision.classes < 0, NO_CLASS, cheap))
        results.append(FoldResult(test, decision, seconds, class_weights))
    return results


def _encoded(learner: Learner, split: Split, runner: Runner) -> tuple[Learner, Split]:
    """A baseline without its filters, and the split as they and the encoding leave it."""
    filters, inner = learner.unwrapped()
    fitted = Preprocessing(split.train, filters, inner, FoldTrainer(runner, live=False))
    return inner, Split(fitted.rows, fitted.transformed(split.test))


def _stops_the_run(error: BaseException) -> bool:
    """A plan fails alone by a refusal, by its learner, or by a fault in a user's class."""
    if isinstance(error, EcocError):
        return not isinstance(error, LearnerError | InputError)
    return isinstance(error, MemoryError | Warning) or not isinstance(error, Exception)


def every_fold(
    plan: AnyPlan, splits: Splits, runner: Runner, read: Callable[[FittedFold], _Read]
) -> list[_Read]:
    """`cross_validate` for one plan, whose every output is read, and whose failure is raised."""
    (folds,) = cross_validate([plan], splits, runner, read, every_output=True)
    if isinstance(folds, Exception):
        raise folds
    return folds
