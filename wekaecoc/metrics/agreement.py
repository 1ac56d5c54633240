"""Agreement with the true classes, beyond chance. Rejected rows form one more predicted class."""

import numpy as np

from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions


class Kappa(Metric):
    """Cohen's (right - chance) / (1 - chance). As in WEKA, it is 1 where chance is 1."""

    name = "kappa"
    meaning = "Cohen's kappa of all rows, where a reject is wrong,"

    def measure(self, fold: Predictions) -> float:
        total = fold.actual.sum()
        right, chance = float(fold.correct / total), float(fold.predicted @ fold.actual / total**2)
        return (right - chance) / (1 - chance) if chance < 1 else 1.0


class MatthewsCorrelation(Metric):
    """The correlation of the true and the predicted classes, or 0 if either never varies."""

    name = "mcc"
    meaning = "Matthews correlation"

    def measure(self, fold: Predictions) -> float:
        actual, predicted = np.append(fold.actual, 0), np.append(fold.predicted, fold.rejected)
        actual, predicted = actual / actual.sum(), predicted / predicted.sum()
        right = fold.share(fold.correct)
        spread = (1 - actual @ actual) * (1 - predicted @ predicted)
        return float((right - actual @ predicted) / np.sqrt(spread)) if spread > 0 else 0.0
