"""What every measure is taken of: some rows' true classes, and the answers that they got."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, protect_arrays


def plain(weight: float) -> float:
    """A sum of weights, as an integer where it is one."""
    return int(weight) if float(weight).is_integer() else float(weight)


def finite(value: float) -> float | None:
    """A measure for JSON, which has no NaN and no infinity."""
    return float(value) if math.isfinite(value) else None


def ratio(above: Floats, below: Floats) -> Floats:
    """Term by term, with NaN for a division by zero."""
    return np.asarray(above / np.where(below != 0, below, np.nan))


@dataclass(frozen=True, eq=False)
class Predictions:
    """One scheme's answers for some test rows, and their counts by weight. All is read-only.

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
    labels : tuple of str
        The classes' labels, by number.
    """

    class_count: int
    true_classes: Ints
    predicted_classes: Ints
    weights: Floats
    probabilities: Floats | None = None
    costs: Floats | None = None
    evaluations: Ints | None = None
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        protect_arrays(self)

    def labelled(self) -> "Predictions":
        """Without the rows that have no class, as every measure needs them."""
        known = self.true_classes >= 0
        by_row = ("true_classes", "predicted_classes", "weights", "probabilities", "evaluations")
        given = {name: values for name in by_row if (values := getattr(self, name)) is not None}
        return replace(self, **{name: values[known] for name, values in given.items()})

    @cached_property
    def accepted(self) -> "Predictions":
        """The same, but rejected rows weigh nothing."""
        return replace(self, weights=self.weights * (self.predicted_classes >= 0))

    def _sums(self, positions: Ints, among: Flags | slice, size: int) -> Floats:
        """The summed weights of some rows, at each of so many positions."""
        return np.bincount(positions[among], self.weights[among], size).astype(float, copy=False)

    @property
    def confusion(self) -> Floats:
        """Weights, as true classes by predicted ones. Rejected rows are outside it."""
        k, predicted = self.class_count, self.predicted_classes
        return self._sums(self.true_classes * k + predicted, predicted >= 0, k * k).reshape(k, k)

    @property
    def actual(self) -> Floats:
        """The weight of each class's rows, rejected or not."""
        return self._sums(self.true_classes, slice(None), self.class_count)

    @property
    def predicted(self) -> Floats:
        """The weight of the rows that were given each class."""
        return self._sums(self.predicted_classes, self.predicted_classes >= 0, self.class_count)

    @property
    def hits(self) -> Floats:
        """The weight of each class's rows that were given it."""
        return self._sums(self.true_classes, ~self._is_missed, self.class_count)

    @property
    def _is_missed(self) -> Flags:
        return np.asarray(self.predicted_classes != self.true_classes)

    @property
    def recall(self) -> Floats:
        """Each class's hits over its rows, or NaN if it has none."""
        return ratio(self.hits, self.actual)

    @property
    def f_measure(self) -> Floats:
        """Each class's 2 hits / (actual + predicted), or NaN if it is neither."""
        return 2 * ratio(self.hits, self.actual + self.predicted)

    @cached_property
    def correct(self) -> float:
        """The weight of the rows that got their own class."""
        return float(self.hits.sum())

    @cached_property
    def incorrect(self) -> float:
        """The weight of the rows that got another class."""
        return float(self.weights[self._is_missed & (self.predicted_classes >= 0)].sum())

    @cached_property
    def rejected(self) -> float:
        """The weight of the rows that got none."""
        return float(self.weights[self.predicted_classes < 0].sum())

    @property
    def instances(self) -> float:
        """The weight of all the rows."""
        return self.correct + self.incorrect + self.rejected

    def share(self, weight: float) -> float:
        """A weight over that of all the rows, or NaN if they have none."""
        return weight / (self.instances or np.nan)
