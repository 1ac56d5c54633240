"""Shares of right answers, over the rows or over the classes."""

import numpy as np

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
