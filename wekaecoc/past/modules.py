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
    "decoding.strategies.fastest": {
        "Fastest": "decoding.strategies.automatic.Fastest",
        "Pace": "past.pickles.Stored",
    },
    "reject": {"Decision": "prediction.decision.Decision"},
    "reject.decision": {"Decision": "prediction.decision.Decision"},
}
"""By old module, each class with its name today."""

_MERGED = {
    "codes.bch": "codes.constructed",
    "codes.best_random": "codes.random",
    "codes.designed.discriminant": "codes.designed.tree",
    "codes.designed.hyperplane": "codes.designed.cuts",
    "codes.designed.nested": "codes.designed.tree",
    "codes.hill": "codes.random",
    "codes.ordinal": "codes.constructed",
    "codes.ternary": "codes.constructed",
    "decoding.decoders.counts": "decoding.decoders.distances",
    "decoding.decoders.drcw": "decoding.learning",
    "decoding.decoders.inverse_hamming": "decoding.decoders.distances",
    "decoding.decoders.stacked": "decoding.learning",
    "decoding.strategies.full": "decoding.strategy",
    "metrics.accuracy": "metrics.built_in",
    "metrics.agreement": "metrics.built_in",
    "metrics.areas": "metrics.built_in",
    "metrics.cost": "metrics.built_in",
    "metrics.imbalance": "metrics.built_in",
    "metrics.probabilities": "metrics.built_in",
    "prediction.reject.cost": "prediction.reject.curves",
    "prediction.reject.risk": "prediction.reject.confidence",
    "views.coordinates": "views.view",
    "views.subspace": "views.viewer",
}
"""Old modules whose classes are all in one module today, under the same names."""


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        old = self.__name__.removeprefix("wekaecoc.")
        if old in _MERGED and not name.startswith("__"):
            return pkgutil.resolve_name(f"wekaecoc.{_MERGED[old]}:{name}")
        home = _MOVED.get(old, {}).get(name)
        if home is None:
            raise AttributeError(name)
        return pkgutil.resolve_name("wekaecoc." + ":".join(home.rsplit(".", 1)))


def install() -> None:
    """Makes the old modules importable. Each loads its classes only when they are asked for."""
    for old in (*_MOVED, *_MERGED):
        sys.modules[f"wekaecoc.{old}"] = _Moved(f"wekaecoc.{old}")
