"""A pickle names its class's module. Where a class has moved, the old name still finds it."""

import pkgutil
import sys
from types import ModuleType
from typing import Any

_MOVED = {
    "evaluation.metrics": {"Counts": "metrics.predictions.Predictions"},  # Cached, and never read.
    "evaluation.runner": {"Runner": "execution.runner.Runner"},
    "evaluation.scheme": {"Scheme": "training.scheme.Scheme"},
    "jvm.dataset": {"Attribute": "data.dataset.Attribute"},
    "jvm.learners.classifier": {"WekaClassifier": "learners.weka.classifier.WekaClassifier"},
    "prediction.decider": {"Decider": "past.pickles.Stored"},
    "sklearn.backends": {"EstimatorModel": "past.pickles.Stored"},
    "sklearn.learner": {"FittedEstimators": "past.pickles.Stored"},
    "reporting.heat_map": {"HeatMap": "reporting.figure.HeatMap"},
    "reporting.rank_diagram": {"RankDiagram": "reporting.figure.RankDiagram"},
    "reporting.trends": {"Trends": "reporting.figure.Trends"},
    "reject": {"Decision": "prediction.decision.Decision"},
    "reject.decision": {"Decision": "prediction.decision.Decision"},
}
"""By old module, each class with its name today."""


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        home = _MOVED[self.__name__.removeprefix("wekaecoc.")].get(name)
        if home is None:
            raise AttributeError(name)
        return pkgutil.resolve_name("wekaecoc." + ":".join(home.rsplit(".", 1)))


def install() -> None:
    """Makes the old modules importable. Each loads its classes only when they are asked for."""
    for old in _MOVED:
        sys.modules[f"wekaecoc.{old}"] = _Moved(f"wekaecoc.{old}")
