"""WEKA's classifiers and scikit-learn's estimators as learners. This is where one is picked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wekaecoc.codes import Code
from wekaecoc.errors import InputError
from wekaecoc.jvm.classes import trusting
from wekaecoc.jvm.decoders import in_java
from wekaecoc.learners.defaults import strategy_beside
from wekaecoc.learners.ensemble import VIEWS_ENTRY, Ensemble, ViewedEnsemble
from wekaecoc.learners.learner import PYTHON, Learner, is_estimator, learner_words
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.learners.weka.stored import TreeEnsemble, holds_trees
from wekaecoc.prediction.policy import Policy


def _estimators() -> Any:
    """The package for estimators, which needs an extra, and takes long to import."""
    try:
        from wekaecoc.learners import estimator
    except ModuleNotFoundError as error:
        raise InputError(
            f"an estimator needs wekaecoc's sklearn extra, and {error.name} is missing: "
            "pip install scikit-learn skops cloudpickle"
        ) from None
    return estimator


def learner_for(given: object) -> Learner:
    """The learner for anything that `Scheme(learner=...)` takes.

    Examples
    --------
    >>> print(learner_for("J48 -U"), learner_for("python:sklearn.svm.SVC C=10"), sep=", ")
    weka.classifiers.trees.J48 -U, python:sklearn.svm.SVC C=10
    """
    if isinstance(given, Learner):
        return given
    if not is_estimator(given):
        name, *options = learner_words(given)
        if not name.startswith(PYTHON):
            return WekaClassifier.parse([name, *options])
        given = _estimators().named(name.removeprefix(PYTHON), options)
    learner: Learner = _estimators().EstimatorLearner(given)
    return learner


def policy_for_learner(
    name: str, options: Sequence[str], policy: Policy, *, has_views: bool
) -> Policy:
    """A policy as it runs beside the learner of this class and these options.

    Beside WEKA, a decoder of WEKA's uses Java's arithmetic. `fastest` learns the learner's speed.
    """
    decoder = policy.decoder if name.startswith(PYTHON) else in_java(policy.decoder)
    strategy = strategy_beside(name, options, policy.strategy, has_views=has_views)
    return replace(policy, decoder=decoder, strategy=strategy)


def stored_ensemble(
    entries: Mapping[str, Any], code: Code, name: str, options: Iterable[str], trust: Iterable[str]
) -> Ensemble:
    """The reverse of `Ensemble.entries`, for the learner of this name and these options."""
    if holds_trees(entries, name):
        return TreeEnsemble(entries, code, list(options), list(trust))
    if VIEWS_ENTRY in entries:
        read_part = partial(stored_ensemble, name=name, options=options, trust=trust)
        return ViewedEnsemble.from_entries(entries, code, read_part)
    if name.startswith(PYTHON):
        ensemble: Ensemble = _estimators().EstimatorEnsemble.from_entries(entries, code, trust)
        return ensemble
    with trusting(trust):
        return WekaEnsemble.from_entries(entries, code, WekaClassifier(name, tuple(options)))
