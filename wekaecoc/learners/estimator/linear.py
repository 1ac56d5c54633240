"""Linear estimators, which can answer all their columns in one product."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn import linear_model
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import LinearSVC
from sklearn.utils.validation import validate_data

from wekaecoc.arrays import Floats
from wekaecoc.learners.estimator.parts import Estimator

_LINEAR = (
    LinearDiscriminantAnalysis,
    LinearSVC,
    linear_model.LogisticRegression,
    linear_model.LogisticRegressionCV,
    linear_model.Perceptron,
    linear_model.RidgeClassifier,
    linear_model.RidgeClassifierCV,
    linear_model.SGDClassifier,
)
"""Their probability of +1 is the logistic function of X w + b. A subclass's could be anything."""


def _is_linear(model: Estimator) -> bool:
    return (
        type(model) in _LINEAR
        and getattr(model, "loss", None) != "modified_huber"  # It has probabilities of its own.
        and getattr(model, "multi_class", None) != "multinomial"  # A softmax doubles the score.
        and isinstance(model.coef_, np.ndarray)
    )


class LinearColumns:
    """The weights of fitted linear estimators, side by side.

    Each sum is made in the order, and the precision, of the estimator's own.

    Parameters
    ----------
    models : list of estimator or float
        A fitted estimator for each column, or else the column's constant answer.
    """

    def __init__(self, models: Sequence[Estimator | float]) -> None:
        self._constants = np.array([one if isinstance(one, float) else np.nan for one in models])
        fitted = [one for one in models if not isinstance(one, float)]
        self.first = fitted[0]
        """It checks X for them all."""
        self._weights = np.array([one.coef_.ravel() for one in fitted])  # columns by features
        # With no intercept there is a plain 0.0, which leaves the scores their own precision.
        intercepts = [one.intercept_ + np.zeros(1, one.coef_.dtype) for one in fitted]
        self._intercepts = np.concatenate(intercepts)

    @classmethod
    def of(cls, models: Sequence[Estimator | float]) -> "LinearColumns | None":
        """None, unless the product is sure to give these models' own answers."""
        fitted = [one for one in models if not isinstance(one, float)]
        return cls(models) if fitted and all(map(_is_linear, fitted)) else None

    def probabilities(self, X: Any) -> Floats:
        """Rows by columns: each model's probability of +1."""
        X = validate_data(self.first, X, accept_sparse="csr", reset=False)
        if sparse.issparse(X):
            scores = X @ self._by_feature
        else:  # As a stack of vectors: BLAS adds in another order for a matrix.
            scores = (X @ self._weights[:, :, None])[:, :, 0].T
        scores = scores + self._intercepts
        found = np.asarray(expit(scores, out=scores), float)
        if found.shape[1] == len(self._constants):
            return found
        probabilities = np.tile(self._constants, (len(found), 1))
        probabilities[:, np.isnan(self._constants)] = found
        return probabilities

    @cached_property
    def _by_feature(self) -> Floats:
        return np.ascontiguousarray(self._weights.T)
