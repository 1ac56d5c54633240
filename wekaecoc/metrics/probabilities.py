"""How good the probabilities are. A rejected row keeps its own, and counts like any other."""

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions
from wekaecoc.prediction.probabilities import log_loss


def errors(fold: Predictions) -> Floats:
    """Rows by classes: each probability, less 1 for the true class."""
    assert fold.probabilities is not None
    is_true = np.arange(fold.class_count) == fold.true_classes[:, None]
    return np.asarray(fold.probabilities - is_true)


class LogLoss(Metric):
    """The mean of -ln p, where p is the true class's probability, but at least 0.001."""

    name = "log-loss"
    meaning = "log loss"
    less_is_better = True
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        return log_loss(fold.probabilities, fold.true_classes, fold.weights)


class Brier(Metric):
    """The probabilities' squared errors, summed over the classes."""

    name = "brier"
    meaning = "Brier score"
    less_is_better = True
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        return float(np.average((errors(fold) ** 2).sum(axis=1), weights=fold.weights))
