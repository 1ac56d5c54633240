"""WEKA's own multiclass classifiers, run by WEKA."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.data.rows import Split
from wekaecoc.jvm import bridge
from wekaecoc.jvm.bridge import Java, java, java_errors
from wekaecoc.jvm.classes import FILTER, create
from wekaecoc.jvm.filters import checked
from wekaecoc.jvm.instances import java_instances
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.weka.classifier import WekaClassifier, described
from wekaecoc.specs import show_number
from wekaecoc.training.learner import Filters

MULTICLASS = "weka.classifiers.meta.MultiClassClassifier"
FILTERED = "weka.classifiers.meta.FilteredClassifier"
MULTI_FILTER = "weka.filters.MultiFilter"


def distributions(
    learner: WekaClassifier,
    splits: Sequence[Split],
    threads: int,
    progress: Callable[[float], None],
) -> list[Floats]:
    """Trains a classifier on each split of one data set.

    Parameters
    ----------
    learner : WekaClassifier
    splits : list of Split
    threads : int
    progress : callable
        Hears the share of the splits that are done.

    Returns
    -------
    list of array of shape (test rows, classes)

    Raises
    ------
    LearnerError
        If the classifier fails on some split.
    """
    data, test_data = (weka_rows(rows).data for rows in splits[0])
    with java_errors():
        train = bridge.int_rows([split.train.numbers for split in splits])
        test = bridge.int_rows([split.test.numbers for split in splits])
        tables = java_instances(data), java_instances(test_data)
        run = java("wekaecoc.ensemble.WekaMulticlass").trainAndTest
        job = run(learner.factory(), *tables, train, test, threads)
    found: dict[int, Floats] = {}
    name, k = learner.short_name, len(data.labels)
    for folds, flat in bridge.results(job, lambda f: f"{name} failed on {splits[f].train.title}"):
        ends = np.cumsum([len(splits[fold].test) for fold in folds], dtype=int)
        found |= zip(folds.tolist(), np.split(flat.reshape(-1, k), ends), strict=False)
        progress(len(found) / len(splits))
    return [found[fold] for fold in range(len(splits))]


def filtered(learner: WekaClassifier, filters: Filters) -> WekaClassifier:
    """A classifier behind some filters, as a FilteredClassifier. Several go in a MultiFilter."""
    if not filters:
        return learner
    join = java("weka.core.Utils").joinOptions
    specs = [str(join(list(words))) for words in checked(filters)]
    chain = [MULTI_FILTER, *(word for spec in specs for word in ("-F", spec))]
    spec = specs[0] if len(specs) == 1 else str(join(chain))
    return WekaClassifier.parse(
        [FILTERED, "-F", spec, "-W", learner.class_name, "--", *learner.options]
    )


class Twin(NamedTuple):
    """The parts of a scheme that decide its classes, with every option spelt out."""

    code: str
    decoder: str
    learner: WekaClassifier
    filters: Filters

    @classmethod
    def of(cls, code: str, decoder: str, learner: WekaClassifier, filters: Filters) -> "Twin":
        """From a scheme of ours."""
        made = [create(FILTER, name, options) for name, *options in filters]
        return cls(code, decoder, learner.canonical(), _spelt_out(made))


def _spelt_out(filters: Iterable[Java]) -> Filters:
    spelt: Filters = ()
    for one in filters:
        words = described(one)
        is_chain = words.class_name == MULTI_FILTER
        spelt += _spelt_out(one.getFilters()) if is_chain else ((words.class_name, *words.options),)
    return spelt


def twin(learner: WekaClassifier) -> Twin | None:
    """What equals a MultiClassClassifier, alone or in a FilteredClassifier, at the default seed.

    Any other classifier has no twin, and gives None.
    """
    if (
        learner.class_name not in (MULTICLASS, FILTERED)
        or (weka := learner.create()).getSeed() != 1
    ):
        return None
    filters: Filters = ()
    if learner.class_name == FILTERED:
        filters, weka = _spelt_out([weka.getFilter()]), weka.getClassifier()
        if described(weka).class_name != MULTICLASS:
            return None
    factor = float(weka.getRandomWidthFactor())
    random = "weka-random" if factor == 2 else f"weka-random:{show_number(factor)}"
    summed = "weka-log-loss" if weka.getLogLossDecoding() else "weka-sum"
    paired = "weka-coupling" if weka.getUsePairwiseCoupling() else "weka-vote"
    methods = [("ova", "weka-sum"), (random, summed), ("exhaustive", summed), ("ovo", paired)]
    code, decoder = methods[int(weka.getMethod().getSelectedTag().getID())]
    return Twin(code, decoder, described(weka.getClassifier()), filters)
