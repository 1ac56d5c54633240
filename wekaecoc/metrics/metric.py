"""What a metric is."""

from typing import ClassVar, Literal

import numpy as np

from wekaecoc.metrics.predictions import Predictions
from wekaecoc.specs import Named


class Metric(Named):
    """A number for one test fold. A subclass sets `name`, and defines `measure`.

    A rejected row counts as wrong, so that no scheme gains by declining the hard rows.

    Examples
    --------
    >>> from wekaecoc.metrics import Metric, Predictions
    >>> fold = Predictions(2, np.array([0, 0, 1, 1]), np.array([0, -1, 1, 1]), np.ones(4))
    >>> Metric.parse("accuracy").of(fold), Metric.parse("brier").of(fold)
    (75.0, nan)
    """

    family = "metric"
    meaning: ClassVar[str]
    """What it is, to follow "is the mean" in a table's note. By default, its name."""
    less_is_better: ClassVar[bool] = False
    needs: ClassVar[Literal["probabilities", "costs", "evaluations"] | None] = None
    """The attribute of `Predictions` that must not be None."""
    decimals: ClassVar[int] = 3

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.meaning = vars(cls).get("meaning", cls.name)

    def measure(self, fold: Predictions) -> float:
        """The metric, or NaN if it is undefined. The fold has some weight, and what it needs."""
        raise NotImplementedError

    def of(self, fold: Predictions) -> float:
        """The metric for any fold, or NaN if it cannot be worked out."""
        if not fold.weights.any() or (self.needs and getattr(fold, self.needs) is None):
            return np.nan
        return float(self.measure(fold))
