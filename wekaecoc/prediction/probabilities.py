"""Class probabilities from a decoder's scores, and the temperature that calibrates them.

Scores become logits z, and the probabilities are softmax(z / T). From distances, z = -L d / g,
where g is the mean lead of a class over a rival when the outputs are exactly its codeword, and L is
the `scale`. That puts all codes and decoders on one scale, so that T = 1 is a fair default,
and a T that was fitted on one fold's code carries over to another's. From a distribution q,
z = log(q + 0.001).
"""

from collections.abc import Sequence

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.decoding.cell_costs import NO_CLASS

LEAST_PROBABILITY = 0.001
"""Log loss takes a probability as at least this, so that one row cannot make it infinite."""
_TEMPERATURES = np.geomspace(1 / 64, 64, 49)


def default_scale(classes: int) -> float:
    """The log of how much more probable than a rival a class is, if its codeword is matched.

    With two classes the odds are 99 to 1, so `likelihood` gives back the learner's own
    probabilities. With more, the rivals' probabilities add up and the columns are right less often,
    so the odds must grow. The curve follows the scales that had the least log loss on sets of 4 to
    150 classes.
    """
    return float(np.log(99) + 0.6 * np.log(max(1, classes - 1)) ** 2)


def softmax(logits: Floats) -> Floats:
    """Rows by classes. A logit of minus infinity gives a probability of 0."""
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    # Summed in sorted order, so that rows with the same logits in other classes tie exactly.
    return np.asarray(exponentials / np.sort(exponentials, axis=1).sum(axis=1, keepdims=True))


def with_on_top(probabilities: Floats, winners: Ints) -> Floats:
    """Makes each row's winner its first maximum, where rounding has left it a hair short.

    A row with no winner has no probabilities either, as in WEKA.
    """
    probabilities[winners == NO_CLASS] = 0
    short = np.flatnonzero((probabilities.argmax(axis=1) != winners) & (winners != NO_CLASS))
    probabilities[short, winners[short]] = np.nextafter(probabilities[short].max(axis=1), 1)
    return probabilities


def expected_costs(probabilities: Floats, costs: Floats) -> Floats:
    """Rows by the columns of `costs`, which is true classes by predicted ones."""
    # Summed class by class, so that a row's result does not depend on the rows beside it.
    terms = zip(probabilities.T, costs, strict=True)
    return np.asarray(sum(np.outer(probability, prices) for probability, prices in terms))


def cheapest(probabilities: Floats, costs: Floats) -> Ints:
    """Each row's column of least expected cost."""
    return np.asarray(expected_costs(probabilities, costs).argmin(axis=1))


def log_loss(probabilities: Floats, true_classes: Ints, weights: Floats) -> float:
    """The weighted mean of -ln p, where p is the true class's probability, but at least 0.001."""
    of_truth = probabilities[np.arange(len(true_classes)), true_classes]
    return float(np.average(-np.log(np.maximum(of_truth, LEAST_PROBABILITY)), weights=weights))


def best_temperature(
    logits: Sequence[Floats], true_classes: Sequence[Ints], weights: Sequence[Floats]
) -> float:
    """The temperature of least log loss on held-out rows, which come a part per inner fold.

    The floor in the log loss can give it several dips, so a grid finds the deepest first.
    """
    from scipy.optimize import minimize_scalar

    z, y, w = np.concatenate(logits), np.concatenate(true_classes), np.concatenate(weights)

    def loss(temperature: float) -> float:
        return log_loss(softmax(z / temperature), y, w)

    losses = np.round([loss(temperature) for temperature in _TEMPERATURES], 6)
    # Where rows cannot tell, as when none is wrong, it stays as near to 1 as it can.
    best = np.lexsort((np.abs(np.log(_TEMPERATURES)), losses))[0]
    around = _TEMPERATURES[max(best - 1, 0)], _TEMPERATURES[min(best + 1, len(losses) - 1)]
    refined = minimize_scalar(loss, bounds=around, method="bounded")
    return float(refined.x if refined.fun < losses[best] - 1e-6 else _TEMPERATURES[best])
