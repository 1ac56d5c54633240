"""Decoders that learn from the training rows: how any is fitted, and the two built-in ones.

`drcw` is distance-based relative competence weighting, for a code of pairs. In `stacked`, a second
learner reads the class from the columns' outputs.
"""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.decoding.decoder import Decoder
from wekaecoc.errors import argument, require
from wekaecoc.scaling import Scaling


def fitted_decoder(decoder: Decoder, training: TrainingSet, code: Code) -> Decoder:
    """What `fit` makes of a copy, so that nothing carries over from one fold to the next."""
    fresh = copy.deepcopy(decoder)
    fitted = fresh.fit(training, code)
    require(
        isinstance(fitted, Decoder | None),
        f"the fit of decoder '{decoder}' must return a decoder, such as itself",
    )
    return fresh if fitted is None else fitted


class ArrayDecoder(Decoder):
    """A decoder that keeps all that it learns in plain arrays, which a model's file can hold."""

    learned: Mapping[str, NDArray[Any]]

    def knowing(self, learned: Mapping[str, NDArray[Any]]) -> Self:
        """A copy whose fitted arrays are these."""
        known = copy.copy(self)
        object.__setattr__(known, "learned", learned)
        return known


_MOST_VALUES = 10**8
"""The model keeps every training value, in 8 bytes."""
_DISTANCES_AT_ONCE = 1 << 22
_FURTHEST = 1e12
"""In training ranges. A test value is held within this, so that no square overflows."""


@dataclass(frozen=True)
class Drcw(ArrayDecoder):
    """One-vs-one votes, weighted by how near the row is to each class.

    With d_i the mean distance to the row's nearest training rows of class i, class i scores the
    sum over j of its probability against j, times d_j² / (d_i² + d_j²). Numbers are scaled to
    their training range without its outliers, two labels are 0 or 1 apart, and a missing value is
    the mean or the commonest label. Galar, Fernández, Barrenechea and Herrera, "DRCW-OVO", Pattern
    Recognition 48 (2015).
    """

    name = "drcw"
    reads_features = True
    neighbours: int = 5

    def __post_init__(self) -> None:
        require(self.neighbours >= 1, "drcw needs 1 neighbour or more")

    def check(self, code: Code) -> None:
        """Refuses a code with any column that is no pair of classes."""
        require(
            (np.count_nonzero(code.matrix, axis=0) == 2).all() and not code.constant.any(),
            f"decoder '{self}' needs a code of pairs; use {argument('code', 'ovo')}",
        )

    def fit(self, training: TrainingSet, code: Code) -> Self:
        """Keeps the rows that have any weight, and the pairs in which both classes have some."""
        require(
            len(training.y) * len(training.attributes) <= _MOST_VALUES,
            f"decoder '{self}' keeps every training value, and takes up to {_MOST_VALUES:,}; "
            "select fewer features, or choose another decoder",
        )
        X, y = training.X[training.weights > 0], training.y[training.weights > 0]
        kinds = np.array([attribute.kind for attribute in training.attributes])
        is_label = kinds == "nominal"
        fills, scales = np.zeros(len(kinds)), np.zeros(len(kinds))
        for index in np.flatnonzero(np.isin(kinds, ("numeric", "date", "nominal"))):
            known = X[np.isfinite(X[:, index]), index]
            if len(known) and known.min() < known.max():
                if is_label[index]:
                    fills[index], scales[index] = np.bincount(known.astype(int)).argmax(), 1
                else:
                    at = np.zeros(len(known), int)
                    scaling = Scaling.of(at, known, (len(known), 1))
                    fills[index] = scaling.clipped(at, known).mean()
                    scales[index] = scaling.scales[0]
        units = {"fills": fills, "scales": scales, "is_label": is_label}

        pairs = np.array([code.matrix.argmax(axis=0), code.matrix.argmin(axis=0)])  # 2 by n
        present = np.isin(np.arange(training.classes), y)
        rows = self.knowing(units)._scaled(X)
        return self.knowing(units | {"rows": rows, "y": y, "pairs": pairs, "present": present})

    def _scaled(self, X: Floats) -> Floats:
        """An attribute that never varied in training is 0 in every row."""
        fills, scales = self.learned["fills"], self.learned["scales"]
        with np.errstate(over="ignore"):
            scaled = (np.where(np.isfinite(X), X, fills) - fills) * scales
        return np.asarray(scaled.clip(-_FURTHEST, _FURTHEST))

    def _class_distances(self, X: Floats) -> Floats:
        """Rows by k: the mean distance to each class's nearest rows, or 0 if it has none."""
        from scipy.spatial.distance import cdist

        X, kept, y = self._scaled(X), self.learned["rows"], self.learned["y"]
        is_label = self.learned["is_label"]
        squares = cdist(X[:, ~is_label], kept[:, ~is_label], "sqeuclidean")  # rows by kept rows
        for index in np.flatnonzero(is_label):
            squares += X[:, index, None] != kept[:, index]
        distances = np.zeros((len(X), len(self.learned["present"])))
        for number in np.unique(y):
            nearest = np.sort(squares[:, y == number], axis=1)[:, : self.neighbours]
            distances[:, number] = np.sqrt(nearest).mean(axis=1)
        return distances

    def class_shares(self, code: Code, p: Floats, X: Floats | None) -> Floats:
        """Each class's weighted votes."""
        assert X is not None
        present, pairs = self.learned["present"], self.learned["pairs"]
        parts = np.array_split(X, 1 + len(X) * len(self.learned["y"]) // _DISTANCES_AT_ONCE)
        squares = np.concatenate([self._class_distances(part) for part in parts]) ** 2
        votes, p = np.zeros(squares.shape), p.clip(0, 1)  # Rounding must not make a vote negative.
        for column in np.flatnonzero(present[pairs].all(axis=0)):
            positive, negative = pairs[:, column]
            both = squares[:, positive] + squares[:, negative]
            weight = np.divide(squares[:, negative], both, np.full(len(p), 0.5), where=both > 0)
            votes[:, positive] += p[:, column] * weight
            votes[:, negative] += (1 - p[:, column]) * (1 - weight)
        return np.where(votes.any(axis=1, keepdims=True), votes, present)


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
