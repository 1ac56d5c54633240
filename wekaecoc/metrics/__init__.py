"""What a comparison can test and rank.

To add a metric, subclass `Metric` in a file here, and import that file below. `--metric`, its
help and the fold file then have it.
"""

# isort: off
from wekaecoc.metrics.metric import Metric, Predictions
from wekaecoc.metrics import accuracy, macro_f1, agreement, probabilities, cost  # noqa: F401
from wekaecoc.metrics import evaluations  # noqa: F401

__all__ = ["Metric", "Predictions"]
