"""The measures in WEKA's reports. They leave rejected rows out, where a `Metric` counts them."""

from dataclasses import replace

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.metrics.accuracy import Kappa
from wekaecoc.metrics.predictions import Predictions, ratio
from wekaecoc.metrics.probabilities import errors


def weka_kappa(fold: Predictions) -> float:
    """The "Kappa statistic": the metric `kappa`, over the accepted rows alone."""
    return Kappa().of(fold.accepted)


def weka_by_class(fold: Predictions) -> dict[str, Floats]:
    """Each measure for each class, then its mean weighted by class size. NaN is undefined.

    Unlike in `macro-f1`, a class that is absent or is never predicted has no F-measure. Unlike
    `mcc`, each MCC is that of one class against the rest.
    """
    fold = fold.accepted
    actual, predicted, hits, total = fold.actual, fold.predicted, fold.hits, fold.actual.sum()
    # Each is taken from its own sum, so that it is exactly 0 where one class has all the weight.
    others, unpredicted = total - actual, predicted.sum() - predicted
    precision, spread = ratio(hits, predicted), np.sqrt(actual * predicted * others * unpredicted)
    measures = {
        "TP Rate": fold.recall,
        "FP Rate": ratio(predicted - hits, others),
        "Precision": precision,
        "Recall": fold.recall,
        "F-Measure": np.where(np.isnan(precision + fold.recall), np.nan, fold.f_measure),
        "MCC": ratio(hits * total - actual * predicted, spread),
    }
    used = actual > 0
    return {
        name: np.append(values, values[used] @ actual[used] / total if total else np.nan)
        for name, values in measures.items()
    }


def weka_errors(fold: Predictions, priors: Floats) -> dict[str, float]:
    """WEKA's four error lines. The relative ones are shares, and not percents.

    `priors` is what each row would get from its training fold's class frequencies alone. WEKA
    leaves rejected rows out of every sum, but still counts their weight in the priors' mean
    absolute error.
    """
    ours, naive = errors(fold), errors(replace(fold, probabilities=priors))
    accepted = fold.accepted.weights
    with np.errstate(invalid="ignore", divide="ignore"):
        absolute = accepted @ np.abs(ours).mean(axis=1) / accepted.sum()
        squared = accepted @ (ours**2).mean(axis=1) / accepted.sum()
        naive_absolute = accepted @ np.abs(naive).mean(axis=1) / fold.weights.sum()
        naive_squared = accepted @ (naive**2).mean(axis=1) / accepted.sum()
        return {
            "mean_absolute_error": float(absolute),
            "root_mean_squared_error": float(np.sqrt(squared)),
            "relative_absolute_error": float(absolute / naive_absolute),
            "root_relative_squared_error": float(np.sqrt(squared / naive_squared)),
        }
