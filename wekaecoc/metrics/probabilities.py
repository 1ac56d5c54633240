"""How good the probabilities are: how well they rank the rows, and their losses.

A rejected row keeps its own probabilities, and counts like any other.
"""

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions
from wekaecoc.prediction.probabilities import log_loss


def _areas(probability: Floats, own: Floats, others: Floats) -> tuple[float, float]:
    """One class's ROC and PRC areas, from each row's weight as a member and as a non-member."""
    # Lower the threshold through the distinct probabilities. Tied rows come in together.
    step = np.unique(-probability, return_inverse=True)[1]
    new_hits, new_false = np.bincount(step, own), np.bincount(step, others)
    hits, false = np.cumsum(new_hits), np.cumsum(new_false)
    if not hits[-1]:
        return np.nan, np.nan
    roc = new_false @ (hits - new_hits / 2) / (hits[-1] * false[-1]) if false[-1] else np.nan
    rising = new_hits > 0
    precision = hits[rising] / (hits + false)[rising]
    return float(roc), float(new_hits[rising] @ precision / hits[-1])


def areas(probabilities: Floats, true_classes: Ints, weights: Floats) -> dict[str, Floats]:
    """The areas under the ROC and precision-recall curves of each class against the rest.

    After the classes comes their mean, weighted by class size. NaN is undefined. A row of
    class -1 counts against every class, as a row with no class does in WEKA's areas.
    """
    k = probabilities.shape[1]
    members = (true_classes == c for c in range(k))
    by_class = np.array(
        [
            _areas(p, weights * own, weights * ~own)
            for p, own in zip(probabilities.T, members, strict=True)
        ]
    )
    # As in WEKA, a row to which the learner gave no probability adds nothing to a class's size.
    sizes = np.bincount(true_classes + 1, weights * probabilities.any(axis=1), k + 1)[1:]
    used = sizes > 0
    means = sizes[used] @ by_class[used] / sizes.sum() if used.any() else (np.nan, np.nan)
    roc, prc = np.vstack([by_class, means]).T
    return {"ROC Area": roc, "PRC Area": prc}


class RocArea(Metric):
    """Each class against the rest, weighted by class size. A fold of one class has none."""

    name = "roc-area"
    meaning = "weighted area under the ROC curve"
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        return float(areas(fold.probabilities, fold.true_classes, fold.weights)["ROC Area"][-1])


def errors(fold: Predictions) -> Floats:
    """Rows by classes: each probability, less 1 for the true class."""
    assert fold.probabilities is not None
    is_true = np.arange(fold.class_count) == fold.true_classes[:, None]
    return np.asarray(fold.probabilities - is_true)


class LogLoss(Metric):
    """The mean of -ln p, where p is the true class's probability, but at least 0.001."""

    name = "log-loss"
    meaning = "log loss"
    less_is_better = True
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        return log_loss(fold.probabilities, fold.true_classes, fold.weights)


class Brier(Metric):
    """The probabilities' squared errors, summed over the classes."""

    name = "brier"
    meaning = "Brier score"
    less_is_better = True
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        return float(np.average((errors(fold) ** 2).sum(axis=1), weights=fold.weights))
