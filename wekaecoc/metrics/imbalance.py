"""Two measures that papers on imbalanced classes report. Every class counts the same in them."""

import numpy as np

from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions


class GeometricMean(Metric):
    """The geometric mean of the recalls of the classes in the fold. It is 0 if any of them is."""

    name = "g-mean"
    meaning = "G-mean of the recalls"

    def measure(self, fold: Predictions) -> float:
        recalls = fold.recall[fold.actual > 0]
        return float(np.exp(np.log(recalls).mean())) if recalls.all() else 0.0


class PairwiseArea(Metric):
    """Hand and Till's (2001) mean ROC area, over the ordered pairs of the classes in the fold.

    The area of a pair is the chance that a row of the first class has a greater probability of
    that class than a row of the second has. A tie counts a half.
    """

    name = "mauc"
    meaning = "area under the ROC curve per pair of classes"
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        sizes, pairs = fold.actual, []
        present = np.flatnonzero(sizes)
        for first in present:
            step = np.unique(-fold.probabilities[:, first], return_inverse=True)[1]
            level = np.bincount(step, fold.weights * (fold.true_classes == first))
            above = (np.cumsum(level) - level / 2)[step]  # For each row, the first class's weight.
            outranked = np.bincount(fold.true_classes, fold.weights * above, fold.class_count)
            others = present[present != first]
            pairs.append(outranked[others] / (sizes[first] * sizes[others]))
        return float(np.mean(pairs)) if len(present) > 1 else np.nan
