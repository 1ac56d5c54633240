"""How often the class is right: over the rows, over the classes, and beyond chance.

In the measures of agreement beyond chance, rejected rows form one more predicted class.
"""

from dataclasses import dataclass

import numpy as np

from wekaecoc.errors import require
from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions


class Accuracy(Metric):
    """Percent correct, as WEKA's Experimenter gives it."""

    name = "accuracy"
    meaning = "percent correct"
    decimals = 2

    def measure(self, fold: Predictions) -> float:
        return 100 * fold.share(fold.correct)


class BalancedAccuracy(Metric):
    """The mean recall of the classes that have rows in the fold."""

    name = "balanced-accuracy"
    meaning = "recall per class"

    def measure(self, fold: Predictions) -> float:
        return float(np.nanmean(fold.recall))


class MacroF1(Metric):
    """The mean of 2 hits / (actual + predicted), over the classes that occur or are predicted."""

    name = "macro-f1"
    meaning = "F-measure per class"

    def measure(self, fold: Predictions) -> float:
        return float(np.nanmean(fold.f_measure))


@dataclass(frozen=True)
class Top(Metric):
    """Percent of rows whose class is the predicted one, or among the next K - 1 most probable."""

    name = "top"
    meaning = "percent correct among the best classes"
    needs = "probabilities"
    decimals = 2
    k: int

    def __post_init__(self) -> None:
        require(self.k >= 1, "it needs 1 class or more")

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        true, predicted = fold.true_classes[:, None], fold.predicted_classes[:, None]
        is_predicted = np.arange(fold.probabilities.shape[1]) == predicted
        best = np.argsort(-np.where(is_predicted, np.inf, fold.probabilities), 1, kind="stable")
        is_listed = ((best[:, : self.k] == true) & (predicted >= 0)) | (predicted == true)
        return 100 * fold.share(float(fold.weights @ is_listed.any(axis=1)))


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
