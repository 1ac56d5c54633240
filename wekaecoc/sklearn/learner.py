"""A scikit-learn estimator as a learner. Nothing here starts Java."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn import clone
from sklearn.utils.parallel import Parallel, delayed

from wekaecoc.arrays import Floats, Ints, seeded
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.decoding.outputs import BlockOutputs, both_sides
from wekaecoc.errors import InputError, LearnerError
from wekaecoc.learners.estimator.weights import Estimator, fit_weighted, takes_weights
from wekaecoc.sklearn.rows import ArrayRows, array_rows, rows_of
from wekaecoc.training.learner import Effort, Filtered, Filters


def positive_probability(model: Estimator | float, X: Any) -> Floats:
    """Each row's probability of +1, from a fitted dichotomizer or a column's constant answer."""
    if isinstance(model, float):
        return np.full(X.shape[0], model)
    if hasattr(model, "predict_proba"):
        chance = model.predict_proba(X)[:, 1]
    elif hasattr(model, "decision_function"):
        chance = expit(np.ravel(model.decision_function(X)))
    else:
        chance = np.clip(np.ravel(model.predict(X)), 0, 1)
    if np.isnan(chance).any():
        raise LearnerError(f"{type(model).__name__} gave probabilities that are not numbers")
    return np.asarray(chance, float)


def _train_column(
    estimator: Estimator, X: Any, y: Ints, weights: Floats, column: Ints, measure: bool
) -> tuple[Estimator | float, Floats]:
    """A column's model, and its training accuracy on each class, or NaN if it is not measured."""
    class_weights = np.bincount(y, weights, len(column))
    if not column[y].all():
        used = np.flatnonzero(column[y])
        X, y, weights = rows_of(X, used), y[used], weights[used]
    positive = column[y] > 0
    if positive.all() or not positive.any():  # Most estimators refuse rows of one class.
        model: Estimator | float = float(positive[0]) if len(y) else 0.5
    elif (weights != 1).any() and takes_weights(estimator):
        model = fit_weighted(estimator, X, positive.astype(int), weights)
    else:
        model = clone(estimator).fit(X, positive.astype(int))
    if not measure:
        return model, np.full(len(column), np.nan)
    right = (positive_probability(model, X) > 0.5) == positive
    right_weights = np.bincount(y, weights * right, len(column))
    return model, right_weights / np.where(class_weights > 0, class_weights, 1)


@dataclass(frozen=True)
class EstimatorLearner:
    """A `Learner` that trains a clone of an estimator for each distinct column, with joblib."""

    estimator: Estimator
    n_jobs: int | None
    seed: int

    def filter(self, filters: Filters, rows: Rows) -> Filtered:
        raise InputError("WEKA's filters need a WEKA learner; use a scikit-learn pipeline instead")

    def resamples(self, weights: Floats) -> bool:
        """Whether rows of these weights must be drawn by weight, for the estimator takes none."""
        return len(np.unique(weights[weights > 0])) > 1 and not takes_weights(self.estimator)

    def prepare(self, rows: Rows) -> Rows:
        """Rows of weight zero go. An estimator that takes no weights gets a sample by weight."""
        rows = rows.take(np.flatnonzero(rows.weights > 0))
        if not self.resamples(rows.weights):
            return rows
        drawn = seeded(self.seed).choice(len(rows), len(rows), p=rows.weights / rows.weights.sum())
        return replace(rows.take(drawn), weights=np.ones(len(rows)))

    def train(self, code: Code, rows: Rows, *, accuracy: bool, trial: bool) -> "FittedEstimators":
        first, which = code.distinct
        given = self.estimator, array_rows(rows).values(), rows.true_classes, rows.weights
        trained = Parallel(self.n_jobs)(
            delayed(_train_column)(*given, column, accuracy) for column in code.matrix.T[first]
        )
        models, accuracies = zip(*trained, strict=True)
        return FittedEstimators([models[n] for n in which], np.array(accuracies)[which].T)


@dataclass(frozen=True)
class FittedEstimators:
    """`Dichotomizers`: a model for each column. A column with one side has a constant instead."""

    models: Sequence[Estimator | float]
    training_accuracy: Floats
    in_order = False

    def outputs(self, rows: Rows) -> Outputs:
        return _Answers(self.models, array_rows(rows))

    def accuracy(self) -> Floats:
        return self.training_accuracy

    def effort(self) -> Effort:
        return Effort(0.0, Counter(stock=len(self.models)))


class _Answers(BlockOutputs):
    """Asks each model once per request, about all the rows that want it."""

    def __init__(self, models: Sequence[Estimator | float], rows: ArrayRows) -> None:
        self._models, self._X = models, rows.values()

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        chance, order = np.empty(len(rows)), np.argsort(columns, kind="stable")
        asked, starts = np.unique(columns[order], return_index=True)
        for column, places in zip(asked, np.split(order, starts[1:]), strict=False):
            X = rows_of(self._X, rows[places])
            chance[places] = positive_probability(self._models[column], X)
        return both_sides(chance)

    def block(self, rows: Ints, columns: int) -> Floats:
        X = rows_of(self._X, rows)
        chances = [positive_probability(model, X) for model in self._models[:columns]]
        return both_sides(np.column_stack(chances))
