"""How good class probabilities are. Arrays are rows by classes, over rows that have a class."""

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.prediction.probabilities import log_loss as log_loss


def _errors(probabilities: Floats, true_classes: Ints) -> Floats:
    """Each probability less the ideal one: 1 for the true class, and 0 for the others."""
    ideal = np.arange(probabilities.shape[1]) == true_classes[:, None]
    return np.asarray(probabilities - ideal)


def brier(probabilities: Floats, true_classes: Ints, weights: Floats) -> float:
    """The weighted mean of the squared errors, summed over the classes: from 0 to 2."""
    squares = (_errors(probabilities, true_classes) ** 2).sum(axis=1)
    return float(np.average(squares, weights=weights))


def weka_errors(
    probabilities: Floats, priors: Floats, true_classes: Ints, weights: Floats, accepted: Floats
) -> dict[str, float]:
    """WEKA's four error lines. The relative ones are shares, and not percents.

    `priors` is what each row would get from its training fold's class frequencies alone.
    `accepted` holds the weights again, with 0 for unclassified rows. WEKA leaves those out of
    every sum, but still counts their weight in the mean absolute error of the priors.
    """
    ours, naive = _errors(probabilities, true_classes), _errors(priors, true_classes)
    with np.errstate(invalid="ignore", divide="ignore"):
        absolute = accepted @ np.abs(ours).mean(axis=1) / accepted.sum()
        squared = accepted @ (ours**2).mean(axis=1) / accepted.sum()
        naive_absolute = accepted @ np.abs(naive).mean(axis=1) / weights.sum()
        naive_squared = accepted @ (naive**2).mean(axis=1) / accepted.sum()
        return {
            "mean_absolute_error": float(absolute),
            "root_mean_squared_error": float(np.sqrt(squared)),
            "relative_absolute_error": float(absolute / naive_absolute),
            "root_relative_squared_error": float(np.sqrt(squared / naive_squared)),
        }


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
