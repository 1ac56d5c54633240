"""What the errors cost."""

from wekaecoc.metrics.metric import Metric, Predictions
from wekaecoc.metrics.pricing import total_cost


class AverageCost(Metric):
    """WEKA's average cost. A rejected row pays the greatest cost that its class could."""

    name = "cost"
    meaning = "cost per row"
    less_is_better = True
    needs = "costs"

    def measure(self, fold: Predictions) -> float:
        assert fold.costs is not None
        total = total_cost(fold.costs, fold.true_classes, fold.predicted_classes, fold.weights)
        return total / float(fold.weights.sum())
