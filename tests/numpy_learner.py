"""A learner in NumPy alone, which notes all that it is shown."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit

from wekaecoc.data.dataset import Attribute
from wekaecoc.data.editing import from_header, with_rows
from wekaecoc.data.rows import Rows
from wekaecoc.decoding.outputs import StoredProbabilities
from wekaecoc.learners.learner import Dichotomizers, Learner
from wekaecoc.training.plan import Plan


def blobs(seed, rows=90, classes=4, spread=1.0, empty=0):
    """Overlapping clouds. The first attribute is the row's number, which the learner ignores."""
    y = np.arange(rows) % classes
    centres = 2 * np.column_stack([np.cos(y * 6.28 / classes), np.sin(y * 6.28 / classes)])
    X = np.column_stack([np.arange(rows), np.random.default_rng(seed).normal(centres, spread)])
    attributes = [Attribute("row", "string"), Attribute("a"), Attribute("b")]
    attributes.append(Attribute("class", "nominal", tuple(f"c{n}" for n in range(classes + empty))))
    return Rows.whole(with_rows(from_header("blobs", attributes, 3), X, y.astype(float)))


class Nearest(Dichotomizers):
    """Each column weighs the distances to the nearest class centre on either side."""

    def __init__(self, code, rows):
        X, y = rows.features()[:, 1:], rows.true_classes
        self.code, self.present = code, np.unique(y)
        self.centres = np.array([X[y == c].mean(axis=0) for c in self.present])

    def outputs(self, rows, jobs):
        far = ((rows.features()[:, None, 1:] - self.centres) ** 2).sum(axis=2)[..., None]
        cells = self.code.matrix[self.present]
        low, high = (np.where(cells == side, far, 99).min(axis=1) for side in (-1, 1))
        # Each column errs in its own way, but always alike on the same row.
        noise = 3 * np.sin(rows.features()[:, [1]] * (97 + 31 * np.arange(self.code.columns)))
        return StoredProbabilities(expit((low - high + noise) / 2))

    def accuracy(self):
        return np.ones(self.code.matrix.shape)


@dataclass(eq=False)
class NearestCentre(Learner):
    """As much of a learner as `fit` uses. It stands in for its own trainer too."""

    class_name, options, jobs = "python:NearestCentre", (), 1
    trained: list = field(default_factory=list)
    """Each code that it was given, with the numbers of its rows."""
    train_and_test = behind = alone = None

    def check(self, data):
        pass

    def takes_weights(self):
        return True

    def prepare(self, rows):
        return rows

    def train(self, learner, code, rows, views, *, accuracy, trial):
        self.trained.append((code, set(rows.indices.tolist())))
        return Nearest(code, rows)


def fitted_on(rows, scheme, learner=None, seed=1):
    learner = learner or NearestCentre()
    scheme = replace(scheme, code=scheme.code or "default", learner=learner)
    return Plan.of(scheme, rows.data, seed).fit(rows, learner)
