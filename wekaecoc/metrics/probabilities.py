"""How good the probabilities are. A rejected row keeps its own, and counts like any other."""

from wekaecoc.arrays import Floats, Ints
from wekaecoc.metrics.metric import Metric, Predictions
from wekaecoc.metrics.probability_measures import areas, brier, log_loss


def _arguments(fold: Predictions) -> tuple[Floats, Ints, Floats]:
    assert fold.probabilities is not None
    return fold.probabilities, fold.true_classes, fold.weights


class RocArea(Metric):
    """Each class against the rest, weighted by class size. A fold of one class has none."""

    name = "roc-area"
    meaning = "weighted area under the ROC curve"
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        return float(areas(*_arguments(fold))["ROC Area"][-1])


class LogLoss(Metric):
    """The mean of -ln p, where p is the true class's probability, but at least 0.001."""

    name = "log-loss"
    meaning = "log loss"
    less_is_better = True
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        return log_loss(*_arguments(fold))


class Brier(Metric):
    """The probabilities' squared errors, summed over the classes."""

    name = "brier"
    meaning = "Brier score"
    less_is_better = True
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        return brier(*_arguments(fold))
