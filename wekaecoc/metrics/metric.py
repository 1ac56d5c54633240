"""A metric, and the predictions that it measures."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.specs import Named


@dataclass(frozen=True, eq=False)
class Predictions:
    """One scheme's answers for the rows of one test fold that have a class.

    Attributes
    ----------
    class_count : int
    true_classes, predicted_classes : array of int
        By number. A rejected row is predicted as -1.
    weights : array
    probabilities : array of shape (rows, classes), or None
    costs : array of shape (true classes, predicted classes), or None
    evaluations : array of int, or None
        The columns that each row used. A WEKA classifier that has no code has none.
    """

    class_count: int
    true_classes: Ints
    predicted_classes: Ints
    weights: Floats
    probabilities: Floats | None = None
    costs: Floats | None = None
    evaluations: Ints | None = None

    def _by_class(self, classes: Ints, weights: Floats) -> Floats:
        return np.bincount(classes + 1, weights, self.class_count + 1)[1:].astype(float)

    @cached_property
    def actual(self) -> Floats:
        """The weight of each class's rows, rejected or not."""
        return self._by_class(self.true_classes, self.weights)

    @cached_property
    def predicted(self) -> Floats:
        """The weight of the rows that were given each class."""
        return self._by_class(self.predicted_classes, self.weights)

    @cached_property
    def hits(self) -> Floats:
        """The weight of each class's rows that were given it."""
        is_right = self.true_classes == self.predicted_classes
        return self._by_class(self.true_classes, self.weights * is_right)


class Metric(Named):
    """A number for one test fold. A subclass sets `name`, and defines `measure`.

    A rejected row counts as wrong, so that no scheme gains by declining the hard rows.

    Examples
    --------
    >>> from wekaecoc.metrics import Metric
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
