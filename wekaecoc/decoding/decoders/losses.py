"""Loss-based decoding (Allwein, Schapire and Singer, 2000) of the soft outputs f = 2P - 1."""

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import Decoder, TrainingSummary


class LinearLoss(Decoder):
    """Adds up how confidently each column disagrees.

    The distance is sum -m f.
    """

    name = "linear-loss"

    def cost(self, cell: int, p: Floats) -> Floats:
        """-m f. See `Decoder.cost`."""
        return -cell * (2 * p - 1)


class ExponentialLoss(Decoder):
    """The loss of AdaBoost: confident disagreement costs most.

    The distance is sum exp(-m f).
    """

    name = "exponential-loss"

    def cost(self, cell: int, p: Floats) -> Floats:
        """exp(-m f). See `Decoder.cost`."""
        return np.exp(-cell * (2 * p - 1))


class HingeLoss(Decoder):
    """The loss of a support vector machine, summed over the cells.

    The distance is sum max(0, 1 - m f). As f lies from -1 to 1, that is `linear-loss` plus the
    number of columns, and picks the same class.
    """

    name = "hinge-loss"

    def cost(self, cell: int, p: Floats) -> Floats:
        """max(0, 1 - m f). See `Decoder.cost`."""
        return np.maximum(0, 1 - cell * (2 * p - 1))


class LogitLoss(Decoder):
    """The loss of logistic regression, summed over the cells.

    The distance is sum log(1 + exp(-m f)).
    """

    name = "logit-loss"

    def cost(self, cell: int, p: Floats) -> Floats:
        """log(1 + exp(-m f)). See `Decoder.cost`."""
        return np.log1p(np.exp(-cell * (2 * p - 1)))


class QuadraticLoss(Decoder):
    """The squared error of the probabilities, summed over the cells.

    The distance is sum (1 - m f)^2.
    """

    name = "quadratic-loss"

    def cost(self, cell: int, p: Floats) -> Floats:
        """(1 - m f)^2. See `Decoder.cost`."""
        return (1 - cell * (2 * p - 1)) ** 2


class LossWeighted(ExponentialLoss):
    """Exponential loss, weighted by each column's training accuracy.

    The distance is sum w exp(-m f). Here w is the column's training accuracy on the class, 0 on
    zero cells, and scaled to sum to 1 for each class (Escalera, Pujol and Radeva, 2010). A class
    with no weight at all gets equal weights on its non-zero cells.
    """

    name = "loss-weighted"
    needs_accuracy = True

    def weights(self, code: Code, training: TrainingSummary) -> Floats:
        """The scaled training accuracies. See `Decoder.weights`."""
        used = code.matrix != 0
        # In one layout, saved or live, since that decides the last bit of a sum.
        weights = np.ascontiguousarray(np.where(used, training.accuracy, 0.0))
        weightless = ~weights.any(axis=1)
        weights[weightless] = used[weightless]
        weights /= weights.sum(axis=1, keepdims=True)
        return weights
