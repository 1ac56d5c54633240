"""Distance-based relative competence weighting, for a code of pairs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.decoding.learning import ArrayDecoder
from wekaecoc.errors import argument, require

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
    their training range, two labels are 0 or 1 apart, and a gap is the mean or the commonest
    label. Galar, Fernández, Barrenechea and Herrera, "DRCW-OVO", Pattern Recognition 48 (2015).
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
        for place in np.flatnonzero(np.isin(kinds, ("numeric", "date", "nominal"))):
            known = X[np.isfinite(X[:, place]), place]
            if len(known) and (extent := np.ptp(known)):
                commonest = is_label[place] and np.bincount(known.astype(int)).argmax()
                fills[place] = commonest if is_label[place] else known.mean()
                scales[place] = 1 if is_label[place] else 1 / extent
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
        for place in np.flatnonzero(is_label):
            squares += X[:, place, None] != kept[:, place]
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
