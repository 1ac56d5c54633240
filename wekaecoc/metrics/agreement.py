"""Agreement with the true classes, beyond chance. Rejected rows form one more predicted class."""

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.metrics.metric import Metric, Predictions


def _shares(fold: Predictions) -> tuple[float, Floats, Floats]:
    """The share of right rows, and those of each true and each predicted class, rejects last."""
    actual = np.append(fold.actual, 0)
    predicted = np.append(fold.predicted, fold.weights[fold.predicted_classes < 0].sum())
    return fold.hits.sum() / actual.sum(), actual / actual.sum(), predicted / predicted.sum()


class Kappa(Metric):
    """Cohen's (right - chance) / (1 - chance). As in WEKA, it is 1 where chance is 1."""

    name = "kappa"
    meaning = "Cohen's kappa"

    def measure(self, fold: Predictions) -> float:
        right, actual, predicted = _shares(fold)
        chance = float(actual @ predicted)
        return (right - chance) / (1 - chance) if chance < 1 else 1.0


class MatthewsCorrelation(Metric):
    """The correlation of the true and the predicted classes, or 0 if either never varies."""

    name = "mcc"
    meaning = "Matthews correlation"

    def measure(self, fold: Predictions) -> float:
        right, actual, predicted = _shares(fold)
        spread = (1 - actual @ actual) * (1 - predicted @ predicted)
        return float((right - actual @ predicted) / np.sqrt(spread)) if spread > 0 else 0.0
