"""Every measure of predictions: the metrics that are tested and ranked, and WEKA's own lines.

To add a metric, subclass `Metric` in a file here, and import that file below. The order of the
imports is that of the fold file's columns.
"""

# isort: off
from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions
from wekaecoc.metrics import accuracy, probabilities, cost, imbalance  # noqa: F401

__all__ = ["Metric", "Predictions"]
