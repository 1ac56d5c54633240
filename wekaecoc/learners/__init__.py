"""WEKA's classifiers and scikit-learn's estimators as learners. This is where one is picked."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding import Decoder
from wekaecoc.errors import InputError
from wekaecoc.jvm import filters
from wekaecoc.jvm.classes import trusting
from wekaecoc.jvm.decoders import in_java
from wekaecoc.learners.cost_models import strategy_beside
from wekaecoc.learners.default_code import code_for
from wekaecoc.learners.ensemble import Ensemble
from wekaecoc.learners.twins import refuse_wrapper
from wekaecoc.learners.viewed import ENTRY as VIEWS
from wekaecoc.learners.viewed import ViewedEnsemble
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.reading.labels import in_class_order
from wekaecoc.training.choice import Choice, ChoicePlan
from wekaecoc.training.filtering import check_learner
from wekaecoc.training.learner import Learner
from wekaecoc.training.scheme import PYTHON, Plan, Scheme, is_estimator, learner_words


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


def decoder_beside(learner_name: str, decoder: Decoder) -> Decoder:
    """A decoder as it runs beside this learner: with Java's arithmetic, where that is WEKA's."""
    return decoder if learner_name.startswith(PYTHON) else in_java(decoder)


def plan_for(scheme: Scheme, data: Dataset, seed: int, costs: Floats | None = None) -> Plan:
    """A scheme with its learner and its filters found, and all of it checked against the data."""
    learner = learner_for(scheme.learner)
    if scheme.code in (None, "", "auto"):
        scheme = replace(scheme, code=code_for(learner, len(data.labels), scheme.max_columns))
    plan = Plan.of(scheme, data.labels, seed, learner, costs)
    refuse_wrapper(plan.learner)
    decoder = decoder_beside(plan.learner.class_name, plan.policy.decoder)
    words = plan.learner.class_name, plan.learner.options
    strategy = strategy_beside(*words, plan.policy.strategy, has_views=plan.viewer is not None)
    plan = replace(plan, policy=replace(plan.policy, decoder=decoder, strategy=strategy))
    if plan.code is not None:
        plan = replace(plan, code=in_class_order(plan.code, plan.coder, data))
    if plan.filters:  # The learner is then checked against what they give, on each fold.
        return replace(plan, filters=filters.checked(plan.filters))
    check_learner(plan, data)
    return plan


def any_plan_for(
    scheme: Scheme | Choice, data: Dataset, seed: int, costs: Floats | None = None
) -> Plan | ChoicePlan:
    """As `plan_for`, for a scheme or a choice among several."""
    if isinstance(scheme, Choice):
        plans = [plan_for(one, data, seed, costs) for one in scheme.schemes]
        return ChoicePlan.of(scheme, plans, data.labels)
    return plan_for(scheme, data, seed, costs)


def stored_ensemble(
    entries: Mapping[str, Any], code: Code, name: str, options: Iterable[str], trust: Iterable[str]
) -> Ensemble:
    """The reverse of `Ensemble.entries`, for the learner of this name and these options."""
    if VIEWS in entries:
        read_part = partial(stored_ensemble, name=name, options=options, trust=trust)
        return ViewedEnsemble.from_entries(entries, code, read_part)
    if name.startswith(PYTHON):
        ensemble: Ensemble = _estimators().EstimatorEnsemble.from_entries(entries, code, trust)
        return ensemble
    with trusting(trust):
        return WekaEnsemble.from_entries(entries, code, WekaClassifier(name, tuple(options)))
