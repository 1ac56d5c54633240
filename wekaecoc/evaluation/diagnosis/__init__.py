"""`diagnose`: train once in each fold, and look at every column's held-out outputs."""

import math
from dataclasses import replace

from wekaecoc.arrays import seeded
from wekaecoc.decoding.decoder import defines_class_shares, learns
from wekaecoc.errors import InputError, require
from wekaecoc.evaluation.crossvalidation import FittedFold, checked_splits, every_fold
from wekaecoc.evaluation.diagnosis.measures import FoldFacts
from wekaecoc.evaluation.diagnosis.report import diagnosis_report, views_table
from wekaecoc.evaluation.groups import Groups
from wekaecoc.evaluation.splits import Folds
from wekaecoc.execution.runner import Runner
from wekaecoc.jvm.bridge import about
from wekaecoc.reporting.report import Report
from wekaecoc.training.choice import Choice, as_scheme
from wekaecoc.training.plan import Plan
from wekaecoc.training.scheme import Scheme, policy_of

_RANDOM_ORDERS = 20
"""How many random orders of the columns are tried, over all the folds together."""


def diagnose(
    data: object,
    scheme: Scheme | Choice | None = None,
    *,
    test: object = None,
    folds: Folds = 10,
    split: float | None = None,
    preserve_order: bool = False,
    groups: Groups = None,
    seed: int = 1,
    runner: Runner | None = None,
) -> Report:
    """Shows what limits a code, from every column's outputs on the test rows of `evaluate`.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes
    scheme : Scheme, optional
        By default, the default code over J48, with `likelihood`. Every column is evaluated,
        whatever its strategy.
    test, folds, split, preserve_order, groups, seed, runner
        As in `evaluate`.

    Returns
    -------
    Report
        Its `findings` give the main figures. The table "columns" has each column's held-out
        error, "correlations" how those errors go together, "pairs" the confused classes, and
        "lengths" the accuracy with fewer columns. "hardest" and "confused" are the heads of
        "columns" and "pairs". With views, it trains again without them, and "views" sets the two
        side by side.

    Raises
    ------
    InputError
        If the data cannot be read, the scheme does not fit it, it has a reject rule or
        `least_cost`, or it is a `Choice`.
    LearnerError
        If the learner fails on some fold and column.

    Examples
    --------
    >>> report = wekaecoc.diagnose("vehicle", wekaecoc.Scheme("ovo"), folds=3)
    >>> report.to_frame("hardest")[["positive", "negative"]].values[0].tolist()
    ['saab', 'opel']
    """
    scheme = as_scheme(scheme)
    if isinstance(scheme, Choice):
        raise InputError(
            "a diagnosis looks at one scheme's columns; give one of the choice's schemes"
        )
    decoder = policy_of(scheme).decoder
    require(
        not (learns(decoder) or defines_class_shares(type(decoder))),
        f"a diagnosis leaves columns out, and decoder '{decoder}' needs them all; choose another",
    )
    require(
        scheme.reject is None and not scheme.least_cost,
        "a diagnosis looks at the decoder's own answers; give no reject rule and no least cost",
    )
    splits, notes = checked_splits(data, test, folds, split, preserve_order, groups, seed)
    dataset = splits.data
    plain = replace(scheme, strategy="full", calibrate=False)
    plan = Plan.of(plain, dataset, seed)
    rng, orders = seeded(seed), math.ceil(_RANDOM_ORDERS / len(splits))

    def facts_of(plan: Plan, orders: int) -> list[FoldFacts]:
        def measured(fold: FittedFold) -> FoldFacts | None:
            if not len(fold.test.labelled()):
                return None
            return FoldFacts.of(fold.fitted.held_out(fold.test), orders, rng)

        with runner or Runner() as opened:
            return [fold for fold in every_fold(plan, splits, opened, measured) if fold]

    facts = facts_of(plan, orders)
    require(any(f.weights.any() for f in facts), "a diagnosis needs test rows that have a class")

    settings = {
        **splits.settings,
        **plan.settings(),
        "versions": about() | plan.learner.versions(),
    }
    title = f"{dataset.name}, {settings['code']}, {decoder}, {plan.learner.short_name}"
    report = diagnosis_report(facts, dataset.labels, title, settings, rng)
    if plan.viewer:
        without = facts_of(replace(plan, viewer=None), orders=0)
        shared = facts[0].code.view_columns
        table = views_table({"none": without, str(plan.viewer): facts}, shared, seed)
        report = replace(report, tables=[table, *report.tables])
    return replace(report, findings=[*report.findings, *notes])
