"""What a metric is, and how a plain function becomes one."""

import inspect
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, cast

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.errors import require
from wekaecoc.metrics.predictions import Predictions
from wekaecoc.specs import Named


class Metric(Named):
    """A number for some test rows, which `compare` tests and ranks.

    A subclass defines `measure`, and is given as an object. If it sets `name`, it can be given by
    that name too, and every comparison works it out. A built-in metric counts a rejected row as
    wrong, so that no scheme gains by declining the hard rows.

    Examples
    --------
    >>> class WorstRecall(wekaecoc.Metric):
    ...     def measure(self, fold):
    ...         return np.nanmin(fold.recall)
    >>> report = wekaecoc.compare("vehicle", ["ZeroR", "J48"], folds=3, metric=WorstRecall())
    >>> report.to_frame()["WorstRecall"].round(1).tolist()
    [0.0, 0.4]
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

    @classmethod
    def parse(cls, spec: "str | Metric | Callable[..., Any]") -> "Metric":
        """The metric of this name, or of a function of the true and the predicted labels."""
        if callable(spec) and not isinstance(spec, type):
            return OfLabels(spec)
        return super().parse(cast("str | Metric", spec))

    def for_labels(self, labels: tuple[str, ...]) -> "Metric":
        """The metric as it is used on classes with these labels. By default, itself."""
        return self

    def measure(self, fold: Predictions) -> float:
        """The metric, or NaN if it is undefined. The fold has some weight, and what it needs."""
        raise NotImplementedError

    def of(self, fold: Predictions) -> float:
        """The metric for any fold, or NaN if it cannot be worked out."""
        if not fold.weights.any() or (self.needs and getattr(fold, self.needs) is None):
            return np.nan
        return float(self.measure(fold))


@dataclass(frozen=True)
class OfLabels(Metric):
    """A function such as scikit-learn's, called with the true and the predicted labels."""

    function: Callable[..., Any]

    def __post_init__(self) -> None:
        named = getattr(self.function, "func", self.function)  # A partial has no name of its own.
        name = re.sub(r"\W", "", getattr(named, "__name__", type(named).__name__))
        vars(self).update(name=name, meaning=name)
        require(
            not hasattr(self.function, "_score_func"),
            "a scorer needs an estimator; give the metric's own function, such as accuracy_score",
        )

    def __str__(self) -> str:
        return self.name

    def for_labels(self, labels: tuple[str, ...]) -> Metric:
        """Finds whether less is better, by scoring perfect predictions and wrong ones."""
        k = len(labels)
        true = np.arange(12 * k) % k

        def score(predicted: Ints) -> float:
            with warnings.catch_warnings(action="ignore"):
                return self.measure(
                    Predictions(k, true, predicted, np.ones(len(true)), labels=labels)
                )

        # Shifted classes fool no measure of errors, but one of clusters takes them for perfect.
        shifted, unrelated = (true + 1) % k, np.arange(len(true)) // k % k
        gains = score(true) - np.array([score(shifted), score(unrelated)])
        require(
            (gains > 0).any() != (gains < 0).any(),
            f"cannot tell whether more or less is better for the metric {self}, from its scores of "
            "perfect and wrong predictions; subclass Metric, and set less_is_better",
        )
        directed = OfLabels(self.function)
        vars(directed)["less_is_better"] = bool((gains < 0).any())
        return directed

    def measure(self, fold: Predictions) -> float:
        no_class = "?"
        while no_class in fold.labels:
            no_class += "?"
        labels = np.array([*fold.labels, no_class], object)
        given = labels[fold.true_classes], labels[fold.predicted_classes]
        if (fold.weights == 1).all():
            return float(self.function(*given))
        require(
            "sample_weight" in inspect.signature(self.function).parameters,
            f"the rows have weights, which the metric {self} would ignore; give it a parameter "
            "sample_weight",
        )
        return float(self.function(*given, sample_weight=fold.weights))
