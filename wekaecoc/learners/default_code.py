"""The code that suits a learner, for a scheme that names none.

A long dense code evens out the noise of single trees and rules. Other learners, and linear ones
above all, do better on the simpler problems of one-vs-one.
"""

from typing import Any

from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.training.learner import Learner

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


def code_for(learner: Learner, classes: int, max_columns: int) -> str:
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
