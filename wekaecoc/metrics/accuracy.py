"""The share of right answers, over the rows or over the classes."""

from wekaecoc.metrics.metric import Metric, Predictions


class Accuracy(Metric):
    """Percent correct, as WEKA's Experimenter gives it."""

    name = "accuracy"
    meaning = "percent correct"
    decimals = 2

    def measure(self, fold: Predictions) -> float:
        return float(100 * (fold.hits.sum() / fold.actual.sum()))


class BalancedAccuracy(Metric):
    """The mean recall of the classes that have rows in the fold."""

    name = "balanced-accuracy"
    meaning = "recall per class"

    def measure(self, fold: Predictions) -> float:
        present = fold.actual > 0
        return float((fold.hits[present] / fold.actual[present]).mean())
