"""How long each learner takes to answer, for the strategy `fastest`.

A learner is known by the names in its class and its options, which a saved model has too. So a
wrapper or a pipeline counts as the slowest thing that it holds.
"""

import re
from collections.abc import Sequence

from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding import Strategy
from wekaecoc.decoding.strategies.fastest import Fastest, Pace
from wekaecoc.jvm import quick
from wekaecoc.jvm.classes import J48
from wekaecoc.training.scheme import PYTHON

_WEKA = {
    "KStar": Pace(5, 1.0),
    "IBk": Pace(5, 0.11),
    "LibSVM|RBFKernel|Puk|NormalizedPolyKernel": Pace(3, 0.02),
    "RotationForest": Pace(30),
    "RandomForest|MultilayerPerceptron|BayesNet|NaiveBayes": Pace(8),
    "AdaBoostM1|Bagging|LogitBoost|ModestAdaBoost|FilteredClassifier": Pace(2.5),
    "J48|REPTree|RandomTree|DecisionStump|JRip|PART|OneR|ZeroR": Pace(0.3),
    "": Pace(2.5),
}
_ESTIMATORS = {
    "GaussianProcessClassifier": Pace(5, 0.2, 1),
    "SVC|NuSVC": Pace(1.5, 0.02, 1),
    "KNeighborsClassifier|RadiusNeighborsClassifier": Pace(3, 0.01, 2),
    "": Pace(0.1, 0, 1),
}
"""The first entry that fits counts, and the last fits all. The times are for 16 features."""
_MOST_FEATURES = 200
"""Wider rows are mostly sparse."""


def _pace(name: str, options: Sequence[str], features: int, has_views: bool) -> Pace:
    if name == J48:  # The kernel needs every tree to see the same row.
        return Pace(0.05, has_kernel=None if has_views else quick.covers)
    words = " ".join([name, *options])
    known = _ESTIMATORS if name.startswith(PYTHON) else _WEKA
    pace = next(pace for names, pace in known.items() if re.search(rf"\b({names})\b", words))
    width = (min(features, _MOST_FEATURES) + 10) / 26
    return pace._replace(per_training_row=pace.per_training_row * width)


def paced(
    strategy: Strategy, name: str, options: Sequence[str], data: Dataset, *, has_views: bool
) -> Strategy:
    """A strategy as it runs beside the learner of this class and these options, on such data."""
    if type(strategy) is not Fastest:
        return strategy
    return Fastest(_pace(name, options, len(data.header.features), has_views))
