"""The code and the strategy that suit a learner, for a scheme that names none.

A long dense code evens out the noise of single trees and rules. Other learners, and linear ones
above all, do better on the simpler problems of one-vs-one.

The strategy `fastest` stops early only beside a learner that is slow to answer. It knows one by the
names in its class and its options, which a saved model has too. So a wrapper or a pipeline counts
as the slowest thing that it holds.
"""

from collections.abc import Sequence
from typing import Any

from wekaecoc.decoding import Strategy
from wekaecoc.decoding.strategies.automatic import CostModel, Fastest
from wekaecoc.jvm import quick
from wekaecoc.jvm.classes import J48
from wekaecoc.learners.learner import PYTHON, Learner
from wekaecoc.learners.weka.classifier import WekaClassifier

_MOST_CLASSES_FOR_PAIRS = 50
"""That makes 1,225 columns."""
_MOST_CLASSES_FOR_OVA = 2000
"""Its matrix grows with the square of the classes, even of those that have no rows."""
_WEKA_WRAPPERS = (
    "AttributeSelectedClassifier",
    "CostSensitiveClassifier",
    "CVParameterSelection",
    "FilteredClassifier",
    "WeightedInstancesHandlerWrapper",
)
"""Those that hold one model of their base learner."""


def default_code_spec(learner: Learner, classes: int, max_columns: int) -> str:
    """The spec of the code for this learner."""
    if isinstance(learner, WekaClassifier):
        is_tree = _is_weka_tree_or_rules(learner.create())
    else:
        is_tree = _is_sklearn_tree(getattr(learner, "estimator", None))
    if is_tree or classes > _MOST_CLASSES_FOR_OVA:
        return "default"
    pairs = classes * (classes - 1) // 2
    return "ovo" if classes <= _MOST_CLASSES_FOR_PAIRS and pairs <= max_columns else "ova"


def _is_weka_tree_or_rules(classifier: Any) -> bool:
    package, _, name = str(classifier.getClass().getName()).rpartition(".")
    if name in _WEKA_WRAPPERS:
        return _is_weka_tree_or_rules(classifier.getClassifier())
    return package in ("weka.classifiers.trees", "weka.classifiers.rules") and "Forest" not in name


def _is_sklearn_tree(estimator: Any) -> bool:
    """A tree itself, the last step of a pipeline, or what a search tunes."""
    if hasattr(estimator, "steps"):
        return _is_sklearn_tree(estimator.steps[-1][1])
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
        return _is_sklearn_tree(estimator.estimator)
    return any(base.__name__ == "BaseDecisionTree" for base in type(estimator).__mro__)


_BY_TRAINING_ROWS = {
    *("IBk", "KStar", "LibSVM", "RBFKernel", "Puk", "NormalizedPolyKernel"),
    "GaussianProcessClassifier",
}
"""These compare a row with the training rows."""
_BY_TRAINING_ROWS_COMPILED = {"SVC", "NuSVC", "KNeighborsClassifier", "RadiusNeighborsClassifier"}
"""So do these, but fast, and each call to them is dear."""
_SINGLE_TREES_AND_RULES = {
    *("J48", "REPTree", "RandomTree", "DecisionStump"),
    *("JRip", "PART", "OneR", "ZeroR"),
}


def _cost_model(name: str, options: Sequence[str], has_views: bool) -> CostModel:
    if name == J48:  # The kernel needs every tree to see the same row.
        return CostModel(has_kernel=None if has_views else quick.covers)
    text = " ".join([name, *options])
    words = set("".join(letter if letter.isalnum() else " " for letter in text).split())
    if words & _BY_TRAINING_ROWS:
        return CostModel(quick_from=0, batch_from=100)
    if words & _BY_TRAINING_ROWS_COMPILED:
        return CostModel(quick_from=100, batch_from=2000)
    if name.startswith(PYTHON) or name.rpartition(".")[2] in _SINGLE_TREES_AND_RULES:
        return CostModel()
    return CostModel(quick_from=0)


def strategy_beside(
    name: str, options: Sequence[str], strategy: Strategy, *, has_views: bool
) -> Strategy:
    """A strategy as it runs beside the learner of this class and these options."""
    if type(strategy) is not Fastest:
        return strategy
    return Fastest(_cost_model(name, options, has_views))
