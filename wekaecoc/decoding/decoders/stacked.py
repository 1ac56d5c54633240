"""Stacking: a second learner reads the class from the columns' outputs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.decoding.learning import ArrayDecoder
from wekaecoc.errors import require

_SUREST = 0.01
"""A probability is held this far from 0 and 1, where a tree's lie, and no logit exists."""
_LEAST_VARIANCE = 1e-6
"""Stands in where no output varies within any class."""


def _margins(p: Floats) -> Floats:
    """The logits. For a linear machine they are its own margins."""
    p = p.clip(_SUREST, 1 - _SUREST)
    return np.asarray(np.log(p / (1 - p)))


def _ridge_solution(residuals: Floats, ridge: float, targets: Floats) -> Floats:
    """(R'R + ridge I)^-1 targets, by a system over R's columns or its rows, whichever are fewer."""
    rows, columns = residuals.shape
    if columns <= rows:
        return np.linalg.solve(residuals.T @ residuals + ridge * np.eye(columns), targets)
    by_row = np.linalg.solve(residuals @ residuals.T + ridge * np.eye(rows), residuals @ targets)
    return np.asarray((targets - residuals.T @ by_row) / ridge)


@dataclass(frozen=True)
class Stacked(ArrayDecoder):
    """Learns the classes from held-out outputs; for short random codes.

    It is linear discriminant analysis on each column's margin, held out in three inner folds. The
    covariance is shrunk towards a multiple of the identity, and the posteriors are the
    probabilities. After Wolpert, "Stacked generalization", Neural Networks 5 (1992).
    """

    name = "stacked"
    shrinkage: float = 0.05

    def __post_init__(self) -> None:
        require(0 < self.shrinkage <= 1, "stacked needs a shrinkage above 0, and up to 1")

    def fit(self, training: TrainingSet, code: Code) -> Self:
        """A linear score for each class. One with no rows gets no probability."""
        margins = _margins(training.held_out(code))  # rows by n
        shares = training.weights / training.weights.sum()
        priors = np.bincount(training.y, shares, training.classes)
        means = np.zeros((training.classes, code.columns))
        np.add.at(means, training.y, shares[:, None] * margins)
        means[priors > 0] /= priors[priors > 0, None]

        # Their products sum to the covariance within classes.
        residuals = np.sqrt(shares)[:, None] * (margins - means[training.y])
        variance = max(float((residuals**2).sum()) / code.columns, _LEAST_VARIANCE)
        kept = np.sqrt(1 - self.shrinkage) * residuals
        slopes = _ridge_solution(kept, self.shrinkage * variance, means.T)  # n by k
        with np.errstate(divide="ignore"):
            offsets = np.log(priors) - (means.T * slopes).sum(axis=0) / 2
        return self.knowing({"slopes": slopes, "offsets": offsets})

    def class_shares(self, code: Code, p: Floats, X: Floats | None) -> Floats:
        """The posteriors, but for a factor."""
        scores = _margins(p) @ self.learned["slopes"] + self.learned["offsets"]
        return np.asarray(np.exp(scores - scores.max(axis=1, keepdims=True)))
