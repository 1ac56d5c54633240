"""`diagnose`: train once in each fold, and look at every column's held-out outputs."""

import math
from dataclasses import replace

from wekaecoc.arrays import seeded
from wekaecoc.errors import require
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.crossvalidation import with_progress
from wekaecoc.evaluation.diagnosis.fold import FoldFacts, for_classes
from wekaecoc.evaluation.diagnosis.measures import Measures
from wekaecoc.evaluation.diagnosis.report import diagnosis_report
from wekaecoc.evaluation.groups import Groups
from wekaecoc.evaluation.plans import WekaPlan
from wekaecoc.evaluation.splits import Folds, make_splits
from wekaecoc.execution.runner import Runner, executing
from wekaecoc.execution.weka_learner import WekaLearner
from wekaecoc.jvm.about import about
from wekaecoc.reading.load import as_dataset
from wekaecoc.reporting.report import Report
from wekaecoc.training.fit import fit
from wekaecoc.training.scheme import Scheme

_RANDOM_ORDERS = 20
"""How many random orders of the columns are tried, over all the folds together."""


def diagnose(
    data: object,
    scheme: Scheme | None = None,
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
        By default, the default code over J48, with Hamming decoding. Every column is evaluated,
        whatever its strategy.
    test, folds, split, preserve_order, groups, seed, runner
        As in `evaluate`.

    Returns
    -------
    Report
        Its `findings` say what limits the code. The table "columns" has each column's held-out
        error, "correlations" how those errors go together, "pairs" the confused classes, and
        "lengths" the accuracy with fewer columns. "hardest" and "confused" are the heads of
        "columns" and "pairs".

    Raises
    ------
    InputError
        If the data cannot be read, the scheme does not fit it, or it has a reject rule or
        `least_cost`.
    LearnerError
        If the learner fails on some fold and column.

    Examples
    --------
    >>> report = wekaecoc.diagnose("vehicle", wekaecoc.Scheme("ovo"), folds=3)
    >>> report.to_frame("hardest")[["positive", "negative"]].values[0].tolist()
    ['saab', 'opel']
    """
    scheme, dataset = scheme or Scheme(), as_dataset(data)
    require(
        scheme.reject is None and not scheme.least_cost,
        "a diagnosis looks at the decoder's own answers; give no reject rule and no least cost",
    )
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
    plain = replace(scheme, decoder=for_classes(scheme.decoder), strategy="full", calibrate=False)
    one = WekaPlan.of(plain, splits.data, seed)
    warn_of_classes(dataset, len(splits))
    facts, rng, orders = [], seeded(seed), math.ceil(_RANDOM_ORDERS / len(splits))
    with executing(runner) as executor:
        for (train_rows, test_rows), progress in with_progress(splits, executor):
            learner = WekaLearner(one.classifier, executor, live=False, progress=progress)
            if len(test_rows.labelled()):
                held = fit(one.plan, train_rows, learner).held_out(test_rows)
                facts.append(FoldFacts.of(held, orders, rng))
    require(any(f.weights.any() for f in facts), "a diagnosis needs test rows that have a class")

    settings = {**splits.settings, **one.settings(), "versions": about()}
    title = f"{dataset.name}, {settings['code']}, {scheme.decoder}, {one.classifier.short_name}"
    report = diagnosis_report(Measures.of(facts, rng), dataset.labels, title, settings)
    return replace(report, findings=[*report.findings, *splits.data.origin.notes])
