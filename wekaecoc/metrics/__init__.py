"""Every measure of predictions: the metrics that are tested and ranked, and WEKA's own lines."""

from wekaecoc.metrics import built_in  # noqa: F401
from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions

__all__ = ["Metric", "Predictions"]
