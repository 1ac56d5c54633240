"""WEKA's MultiClassClassifier around a learner, and the schemes of ours that equal it."""

import shlex

from wekaecoc.errors import InputError, argument
from wekaecoc.learners.weka import weka_schemes
from wekaecoc.learners.weka.classifier import WekaClassifier, described
from wekaecoc.learners.weka.learner import WekaLearner
from wekaecoc.learners.weka.weka_schemes import Twin
from wekaecoc.training.learner import Learner
from wekaecoc.training.scheme import Plan

_WRAPPERS = ("MultiClassClassifier", "MultiClassClassifierUpdateable", "QuickECOC")
"""WEKA's classifiers that apply a code of their own."""


def multiclass_around(learner: Learner) -> dict[str, Learner]:
    """WEKA's four methods, by their values of -M. A learner that is not WEKA's has none."""
    if not isinstance(learner, WekaLearner):
        return {}
    inner = "-W", learner.class_name, *["--"] * bool(learner.options), *learner.options
    return {
        method: WekaLearner(WekaClassifier(weka_schemes.MULTICLASS, ("-M", method, *inner)))
        for method in "0123"
    }


def twin_of(baseline: Learner) -> Twin | None:
    """What equals a learner that runs alone, if that is a MultiClassClassifier."""
    return weka_schemes.twin(baseline.classifier) if isinstance(baseline, WekaLearner) else None


def refuse_wrapper(learner: Learner) -> None:
    """Refuses a code's learner that is a whole scheme itself, and names what equals that one."""
    if not isinstance(learner, WekaLearner):
        return
    inner = learner.classifier
    if inner.class_name == weka_schemes.FILTERED:
        inner = described(inner.create().getClassifier())
    if inner.short_name not in _WRAPPERS:
        return
    advice = "run it as a baseline of compare"
    if twin := twin_of(learner):
        parts = [("code", twin.code), ("decoder", twin.decoder)]
        parts += [("filters", shlex.join(words)) for words in twin.filters]
        parts += [("learner", str(twin.learner))]
        advice = "use " + " ".join(argument(*part) for part in parts)
    raise InputError(
        f"{inner.short_name} would be the two-class learner inside another code, where its own "
        f"code does nothing; for its own result, {advice}"
    )


def as_twin(plan: Plan, code: str) -> Twin | None:
    """A plan with the code of this spec, in the same terms, if its learner is WEKA's."""
    if plan.viewer or not isinstance(plan.learner, WekaLearner):
        return None
    return Twin.of(code, str(plan.policy.decoder), plan.learner.classifier, plan.filters)
