"""A learner in NumPy alone, which notes all that it is shown."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from wekaecoc.data.rows import Rows
from wekaecoc.decoding.outputs import both_sides, stored
from wekaecoc.training.learner import Effort


@dataclass(eq=False)
class Blobs:
    X: np.ndarray
    true_classes: np.ndarray
    labels: tuple
    name: str = "blobs"


@dataclass
class Feature:
    kind: str = "numeric"
    labels: tuple = ()


class BlobRows(Rows):
    def attributes(self):
        return [Feature("string"), Feature(), Feature()]

    def features(self):
        return self.data.X[self.numbers]


def blobs(seed, rows=90, classes=4, spread=1.0, empty=0):
    """Overlapping clouds. The first attribute is the row's number, which the learner ignores."""
    y = np.arange(rows) % classes
    centres = 2 * np.column_stack([np.cos(y * 6.28 / classes), np.sin(y * 6.28 / classes)])
    X = np.column_stack([np.arange(rows), np.random.default_rng(seed).normal(centres, spread)])
    table = Blobs(X, y, tuple(f"c{n}" for n in range(classes + empty)))
    return BlobRows("the training set", table, np.arange(rows), np.ones(rows))


class Nearest:
    """Each column weighs the distances to the nearest class centre on either side."""

    in_order = False

    def __init__(self, code, rows):
        X, y = rows.features()[:, 1:], rows.true_classes
        self.code, self.present = code, np.unique(y)
        self.centres = np.array([X[y == c].mean(axis=0) for c in self.present])

    def outputs(self, rows):
        far = ((rows.features()[:, None, 1:] - self.centres) ** 2).sum(axis=2)[..., None]
        cells = self.code.matrix[self.present]
        low, high = (np.where(cells == side, far, 99).min(axis=1) for side in (-1, 1))
        # Each column errs in its own way, but always alike on the same row.
        noise = 3 * np.sin(rows.features()[:, [1]] * (97 + 31 * np.arange(self.code.columns)))
        return stored(both_sides(expit((low - high + noise) / 2)))

    def accuracy(self):
        return np.ones(self.code.matrix.shape)

    def effort(self):
        return Effort(0.0, Counter())


@dataclass
class NearestCentre:
    trained: list = field(default_factory=list)
    """Each code that it was given, with the numbers of its rows."""

    def prepare(self, rows):
        return rows

    def train(self, code, rows, *, accuracy, trial):
        self.trained.append((code, set(rows.numbers.tolist())))
        return Nearest(code, rows)
