"""What predicting costs: in errors, and in work."""

import numpy as np

from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions


def total_cost(fold: Predictions) -> float:
    """As in WEKA, a rejected row pays the greatest cost that its class could."""
    assert fold.costs is not None
    with_reject = np.column_stack([fold.costs, fold.costs.max(axis=1)])  # Class -1 is the last.
    return float(fold.weights @ with_reject[fold.true_classes, fold.predicted_classes])


class AverageCost(Metric):
    """WEKA's average cost. A rejected row pays the greatest cost that its class could."""

    name = "cost"
    meaning = "cost per row"
    less_is_better = True
    needs = "costs"

    def measure(self, fold: Predictions) -> float:
        return fold.share(total_cost(fold))


class Evaluations(Metric):
    """How many columns a row used under the scheme's own strategy, whatever the row's weight."""

    name = "evaluations"
    meaning = "number of columns evaluated per row"
    less_is_better = True
    needs = "evaluations"
    decimals = 1

    def measure(self, fold: Predictions) -> float:
        assert fold.evaluations is not None
        return float(fold.evaluations.mean())
