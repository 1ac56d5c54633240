"""The built-in metrics: of the classes, of the probabilities, of costs, and for imbalanced data.

Their order is that of the fold file's columns. In the measures of agreement beyond chance, rejected
rows form one more predicted class. In those of probabilities, a rejected row counts like any other.
The measures of WEKA's reports come last, and leave rejected rows out.
"""

from dataclasses import dataclass, replace

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.errors import require
from wekaecoc.metrics.metric import Metric
from wekaecoc.metrics.predictions import Predictions, ratio
from wekaecoc.prediction.probabilities import log_loss


class Accuracy(Metric):
    """Percent correct, as WEKA's Experimenter gives it."""

    name = "accuracy"
    meaning = "percent correct"
    decimals = 2

    def measure(self, fold: Predictions) -> float:
        return 100 * fold.share(fold.correct)


class BalancedAccuracy(Metric):
    """The mean recall of the classes that have rows in the fold."""

    name = "balanced-accuracy"
    meaning = "recall per class"

    def measure(self, fold: Predictions) -> float:
        return float(np.nanmean(fold.recall))


class MacroF1(Metric):
    """The mean of 2 hits / (actual + predicted), over the classes that occur or are predicted."""

    name = "macro-f1"
    meaning = "F-measure per class"

    def measure(self, fold: Predictions) -> float:
        return float(np.nanmean(fold.f_measure))


@dataclass(frozen=True)
class Top(Metric):
    """Percent of rows whose class is the predicted one, or among the next K - 1 most probable."""

    name = "top"
    example = "2"
    meaning = "percent correct among the best classes"
    needs = "probabilities"
    decimals = 2
    k: int

    def __post_init__(self) -> None:
        require(self.k >= 1, "it needs 1 class or more")

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        true, predicted = fold.true_classes[:, None], fold.predicted_classes[:, None]
        is_predicted = np.arange(fold.probabilities.shape[1]) == predicted
        best = np.argsort(-np.where(is_predicted, np.inf, fold.probabilities), 1, kind="stable")
        is_listed = ((best[:, : self.k] == true) & (predicted >= 0)) | (predicted == true)
        return 100 * fold.share(float(fold.weights @ is_listed.any(axis=1)))


class Kappa(Metric):
    """Cohen's (right - chance) / (1 - chance). As in WEKA, it is 1 where chance is 1."""

    name = "kappa"
    meaning = "Cohen's kappa of all rows, where a reject is wrong,"

    def measure(self, fold: Predictions) -> float:
        total = fold.actual.sum()
        right, chance = float(fold.correct / total), float(fold.predicted @ fold.actual / total**2)
        return (right - chance) / (1 - chance) if chance < 1 else 1.0


class MatthewsCorrelation(Metric):
    """The correlation of the true and the predicted classes, or 0 if either never varies."""

    name = "mcc"
    meaning = "Matthews correlation"

    def measure(self, fold: Predictions) -> float:
        actual, predicted = np.append(fold.actual, 0), np.append(fold.predicted, fold.rejected)
        actual, predicted = actual / actual.sum(), predicted / predicted.sum()
        right = fold.share(fold.correct)
        spread = (1 - actual @ actual) * (1 - predicted @ predicted)
        return float((right - actual @ predicted) / np.sqrt(spread)) if spread > 0 else 0.0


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


def total_cost(fold: Predictions) -> float:
    """As in WEKA, a rejected row pays the greatest cost that its class could."""
    assert fold.costs is not None
    with_reject = np.column_stack([fold.costs, fold.costs.max(axis=1)])  # Class -1 is the last.
    return float(fold.weights @ with_reject[fold.true_classes, fold.predicted_classes])


class AverageCost(Metric):
    """WEKA's average cost. A rejected row pays the greatest cost that its class could."""

    name = "cost"
    meaning = "cost per row"
    less_is_better = True
    needs = "costs"

    def measure(self, fold: Predictions) -> float:
        return fold.share(total_cost(fold))


class Evaluations(Metric):
    """How many columns a row used under the scheme's own strategy, whatever the row's weight."""

    name = "evaluations"
    meaning = "number of columns evaluated per row"
    less_is_better = True
    needs = "evaluations"
    decimals = 1

    def measure(self, fold: Predictions) -> float:
        assert fold.evaluations is not None
        return float(fold.evaluations.mean())


class GeometricMean(Metric):
    """The geometric mean of the recalls of the classes in the fold. It is 0 if any of them is."""

    name = "g-mean"
    meaning = "G-mean of the recalls"

    def measure(self, fold: Predictions) -> float:
        recalls = fold.recall[fold.actual > 0]
        return float(np.exp(np.log(recalls).mean())) if recalls.all() else 0.0


class PairwiseArea(Metric):
    """Hand and Till's (2001) mean ROC area, over the ordered pairs of the classes in the fold.

    The area of a pair is the chance that a row of the first class has a greater probability of
    that class than a row of the second has. A tie counts a half.
    """

    name = "mauc"
    meaning = "area under the ROC curve per pair of classes"
    needs = "probabilities"

    def measure(self, fold: Predictions) -> float:
        assert fold.probabilities is not None
        sizes, pairs = fold.actual, []
        present = np.flatnonzero(sizes)
        for first in present:
            step = np.unique(-fold.probabilities[:, first], return_inverse=True)[1]
            level = np.bincount(step, fold.weights * (fold.true_classes == first))
            above = (np.cumsum(level) - level / 2)[step]  # For each row, the first class's weight.
            outranked = np.bincount(fold.true_classes, fold.weights * above, fold.class_count)
            others = present[present != first]
            pairs.append(outranked[others] / (sizes[first] * sizes[others]))
        return float(np.mean(pairs)) if len(present) > 1 else np.nan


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
