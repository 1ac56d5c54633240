"""`evaluate`: decide each split's test rows, and pool them."""

from collections.abc import Sequence
from dataclasses import replace

from wekaecoc.data.dataset import Dataset
from wekaecoc.evaluation.classes import under_header
from wekaecoc.evaluation.crossvalidation import FittedFold, checked_splits, cross_validate
from wekaecoc.evaluation.groups import Groups, grouped_rows, refuse_shared_groups
from wekaecoc.evaluation.leaks import has_copy
from wekaecoc.evaluation.result import Evaluation, FoldResult, pooled
from wekaecoc.evaluation.splits import Folds
from wekaecoc.execution.runner import Runner
from wekaecoc.jvm.bridge import about
from wekaecoc.prediction.policy import RequestedOutputs, checked_top
from wekaecoc.reading.costs import read_costs
from wekaecoc.reading.load import as_dataset
from wekaecoc.training.choice import Choice, as_scheme, plan_for
from wekaecoc.training.scheme import Scheme


def evaluate_all(
    data: object,
    schemes: Sequence[Scheme | Choice],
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
    top: int | None = None,
    unknown_classes: bool = False,
) -> list[Evaluation]:
    """As `evaluate`, for several schemes. A dichotomy that they share is trained once.

    Parameters
    ----------
    schemes : list of Scheme or Choice
    data, test, folds, split, preserve_order, groups, seed
        As in `evaluate`.
    scores, probabilities, outputs, costs, runner, top, unknown_classes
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
    data, own_labels = as_dataset(data), None
    top = checked_top(top, len(data.labels))
    if unknown_classes and test is not None:
        refuse_shared_groups(data, groups, test)
        test, own_labels = under_header(test, grouped_rows(data, groups).data)
    splits, notes = checked_splits(data, test, folds, split, preserve_order, groups, seed)
    notes += test.origin.notes if isinstance(test, Dataset) else ()
    matrix = read_costs(costs, splits.data)
    plans = [plan_for(as_scheme(scheme), splits.data, seed, matrix) for scheme in schemes]

    def decided(fold: FittedFold) -> FoldResult:
        is_calibrated = any(one.calibrate for one in fold.plan.candidates)
        requested = RequestedOutputs(
            scores, probabilities or is_calibrated, outputs, top, unknown_classes
        )
        result = FoldResult.of(fold.fitted, fold.test, requested, fold.seconds)
        return replace(result, has_copy=has_copy(fold.test, fold.train))

    with runner or Runner() as runner:
        results = cross_validate(plans, splits, runner, decided)
    evaluations = []
    for plan, result in zip(plans, results, strict=True):
        if isinstance(result, Exception):
            raise result
        settings = {**splits.settings, **plan.settings()}
        settings |= {"top": top, "unknown_classes": bool(unknown_classes)}
        versions = about() | plan.versions()
        evaluations.append(pooled(result, settings, versions, notes, own_labels))
    return evaluations


def evaluate(
    data: object,
    scheme: Scheme | Choice | None = None,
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
    top: int | None = None,
    unknown_classes: bool = False,
) -> Evaluation:
    """Cross-validates a scheme on WEKA's own folds, or tests it on other rows.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes
    scheme : Scheme or Choice, optional
        By default, the default code over J48, with `likelihood`.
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
        An attribute, which then leaves the features, or each row's group. No group is divided, in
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
    top : int, optional
        Keep so many of each row's best classes, and report how often the true one is among them.
    unknown_classes : bool, default False
        Accept test rows of a class that has no training rows. Each is right only if it is
        rejected. The report says how many were, and how well the rule's score finds them.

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
    158
    """
    return evaluate_all(
        data,
        [as_scheme(scheme)],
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
        top=top,
        unknown_classes=unknown_classes,
    )[0]
