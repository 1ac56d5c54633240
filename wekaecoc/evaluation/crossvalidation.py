"""The main job: fit on each split's training rows, decide its test rows, and pool them."""

import time
import traceback
from collections.abc import Callable, Iterator, Sequence

from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Split
from wekaecoc.errors import EcocError, InputError, LearnerError
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.groups import Groups
from wekaecoc.evaluation.plans import WekaPlan
from wekaecoc.evaluation.result import Evaluation, FoldResult, outcome_of, pooled
from wekaecoc.evaluation.splits import Folds, Splits, make_splits
from wekaecoc.execution.executor import Executor
from wekaecoc.execution.runner import Runner, executing
from wekaecoc.execution.weka_learner import WekaLearner
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.prediction.doubts import warn_of_doubts
from wekaecoc.reading.costs import read_costs
from wekaecoc.reading.load import as_dataset
from wekaecoc.training.fit import fit
from wekaecoc.training.scheme import Plan, Scheme


def with_progress(
    splits: Splits, executor: Executor
) -> Iterator[tuple[Split, Callable[[float], None]]]:
    """Each split, with a callback for the share of its training that is done."""

    def reporter(title: str, done: int) -> Callable[[float], None]:
        return lambda share: executor.report(title, (done + share) / len(splits))

    for done, split in enumerate(splits):
        yield split, reporter(f"{splits.data.name}, {split.train.title}", done)


class _Fold:
    """A scheme on one split. Making it starts the training, and `test` finishes the job."""

    def __init__(self, plan: Plan, split: Split, learner: WekaLearner, accuracy: bool) -> None:
        start = time.perf_counter()
        self._fitted = fit(plan, split.train, learner, accuracy=accuracy)
        self._split, self._fit_seconds = split, time.perf_counter() - start

    def wait(self) -> None:
        """Returns once the dichotomizers are ready to answer about the test rows."""
        self._fitted.dichotomizers.outputs(self._split.test)

    def test(self) -> FoldResult:
        fitted, rows = self._fitted, self._split.test
        outputs = fitted.dichotomizers.outputs(rows)
        effort, start = fitted.dichotomizers.effort(), time.perf_counter()
        decision = fitted.decide(outputs, len(rows))
        seconds = {
            "train": self._fit_seconds + effort.seconds,
            "predict": time.perf_counter() - start,
        }
        return FoldResult(
            rows,
            fitted.code,
            fitted.decider,
            decision,
            seconds,
            effort.sources,
            fitted.class_weights,
        )


def _run_live(one: WekaPlan, splits: Splits, executor: Executor) -> list[FoldResult]:
    """Decoding keeps one core busy, so with more than one the next fold trains meanwhile.

    At most two folds' dichotomizers are alive at once.
    """
    results: list[FoldResult] = []
    untested: list[_Fold] = []
    try:
        for split, progress in with_progress(splits, executor):
            learner = WekaLearner(one.classifier, executor, live=True, progress=progress)
            untested.append(_Fold(one.plan, split, learner, accuracy=False))
            if len(untested) > 1 or executor.threads == 1:
                results.append(untested.pop(0).test())
            if untested:
                untested[0].wait()
        return results + [fold.test() for fold in untested]
    finally:
        untested.clear()  # After an error, letting go of the next fold stops its training.


def _run_stored(
    plans: Sequence[WekaPlan], splits: Splits, executor: Executor
) -> list[list[FoldResult] | EcocError]:
    """Split by split, so that schemes with the same learner share that split's dichotomizers."""
    results: list[list[FoldResult] | EcocError] = [[] for _ in plans]
    measured = {one.classifier for one in plans if one.plan.decider.decoder.needs_accuracy}
    for split, progress in with_progress(splits, executor):
        learners: dict[WekaClassifier, WekaLearner] = {
            one.classifier: WekaLearner(one.classifier, executor, live=False, progress=progress)
            for one in plans
        }
        for place, (one, folds) in enumerate(zip(plans, results, strict=True)):
            if isinstance(folds, list):
                learner, accuracy = learners[one.classifier], one.classifier in measured
                try:
                    folds.append(_Fold(one.plan, split, learner, accuracy).test())
                except (LearnerError, InputError) as error:
                    results[place] = error
    return results


def run_plans(
    plans: Sequence[WekaPlan], splits: Splits, executor: Executor
) -> list[list[FoldResult] | EcocError]:
    """Each plan's result on each split. One that fails gets its error, and the others go on.

    It warns of doubtful results, in words that are the same in every run of a comparison.
    """
    results = _run(plans, splits, executor)
    finished = [folds for folds in results if isinstance(folds, list)]
    warn_of_doubts(map(outcome_of, finished), stacklevel=4, counts=False)
    return results


def _run(
    plans: Sequence[WekaPlan], splits: Splits, executor: Executor
) -> list[list[FoldResult] | EcocError]:
    if len(plans) != 1 or executor.cache or executor.cluster:
        return _run_stored(plans, splits, executor)
    try:
        return [_run_live(plans[0], splits, executor)]
    except (LearnerError, InputError) as error:
        traceback.clear_frames(error.__traceback__)  # They may hold a fold that is still training.
        return [error]


def evaluate_all(
    data: object,
    schemes: Sequence[Scheme],
    *,
    test: object = None,
    folds: Folds = 10,
    split: float | None = None,
    preserve_order: bool = False,
    groups: Groups = None,
    seed: int = 1,
    scores: bool = False,
    probabilities: bool = False,
    outputs: bool = False,
    costs: object = None,
    runner: Runner | None = None,
) -> list[Evaluation]:
    """As `evaluate`, for several schemes. A dichotomy that they share is trained once.

    Parameters
    ----------
    schemes : list of Scheme
    data, test, folds, split, preserve_order, groups, seed
        As in `evaluate`.
    scores, probabilities, outputs, costs, runner
        Likewise.

    Returns
    -------
    list of Evaluation
        One for each scheme, in order.

    Raises
    ------
    InputError, LearnerError
        As `evaluate` does, for the first scheme that fails.

    Examples
    --------
    >>> schemes = [wekaecoc.Scheme("ovo", name) for name in ("hamming", "weka-vote")]
    >>> [result.correct for result in wekaecoc.evaluate_all("glass", schemes)]
    [154, 154]
    """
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
    dataset = splits.data
    matrix, kept = read_costs(costs, dataset.labels), {"scores": scores, "outputs": outputs}
    plans = [
        WekaPlan.of(s, dataset, seed, matrix, probabilities=probabilities or s.calibrate, **kept)
        for s in schemes
    ]
    notes = [*dataset.origin.notes, *warn_of_classes(dataset, len(splits))]
    notes += test.origin.notes if isinstance(test, Dataset) else ()
    with executing(runner) as executor:
        results = _run(plans, splits, executor)
    evaluations, outcomes = [], []
    for one, result in zip(plans, results, strict=True):
        if isinstance(result, EcocError):
            raise result
        settings = {**splits.settings, **one.settings()}
        evaluations.append(pooled(result, one.plan.decider, settings, notes))
        outcomes.append(outcome_of(result))
    warn_of_doubts(outcomes, stacklevel=2)
    return evaluations


def evaluate(
    data: object,
    scheme: Scheme | None = None,
    *,
    test: object = None,
    folds: Folds = 10,
    split: float | None = None,
    preserve_order: bool = False,
    groups: Groups = None,
    seed: int = 1,
    scores: bool = False,
    probabilities: bool = False,
    outputs: bool = False,
    costs: object = None,
    runner: Runner | None = None,
) -> Evaluation:
    """Cross-validates a scheme on WEKA's own folds, or tests it on other rows.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes
    scheme : Scheme, optional
        By default, the default code over J48, with Hamming decoding.
    test : Dataset, or anything that `load` takes, optional
        Train on all of `data`, and test on these rows, with no folds.
    folds : int, array-like of shape (rows,) or splitter, default 10
        How many stratified folds to make, each row's fold number, or a scikit-learn splitter.
        Pairs of training and test row numbers, as a splitter yields them, do too.
    split : float, optional
        Train on this percentage of the rows and test on the rest, as WEKA does, with no folds.
    preserve_order : bool, default False
        With `split`, the first rows train, and nothing is shuffled.
    groups : str, int or array-like of shape (rows,), optional
        An attribute, which then leaves the features, or each row's group. No group is parted, in
        the folds, the split, or the inner folds.
    seed : int, default 1
        Seeds the folds, and any random code.
    scores : bool, default False
        Keep every class's score for each row, which needs every column.
    probabilities : bool, default False
        Keep every class's probability, and report how good they are. A calibrated scheme does
        so anyway.
    outputs : bool, default False
        Keep every column's probability of +1 for each row.
    costs : path, matrix or data frame, optional
        Prices the errors: a row for each true class, and a column for each predicted one.
    runner : Runner, optional
        Where the work runs. It never changes the result.

    Returns
    -------
    Evaluation

    Raises
    ------
    InputError
        If the data cannot be read, or the scheme does not fit it.
    LearnerError
        If the learner fails on some fold and column.

    Examples
    --------
    >>> wekaecoc.evaluate("glass", wekaecoc.Scheme("ternary:3")).correct
    160
    """
    schemes = [scheme or Scheme()]
    return evaluate_all(
        data,
        schemes,
        test=test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        groups=groups,
        seed=seed,
        scores=scores,
        probabilities=probabilities,
        outputs=outputs,
        costs=costs,
        runner=runner,
    )[0]
