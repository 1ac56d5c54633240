"""Loss-based decoding (Allwein, Schapire and Singer, 2000) of the soft outputs f = 2P - 1."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import Decoder, TrainingSummary
from wekaecoc.errors import require


@dataclass(frozen=True)
class Likelihood(Decoder):
    """The class under which the outputs are most probable. It is the default.

    The distance is sum -log(floor + (1 - 2 floor) q) over the non-zero cells, where q is the
    probability of the cell's side. On a class tree that is the product down the path, and under
    `ova` the greatest probability wins. A class with no training rows never wins.

    Parameters
    ----------
    floor : float, default 0.01
        The least probability of a side, so that no one column can rule a class out.
    """

    name = "likelihood"
    floor: float = 0.01

    def __post_init__(self) -> None:
        require(0 < self.floor < 0.5, "the floor must be above 0 and below 0.5")

    @property
    def skips_empty_classes(self) -> bool:
        """Always."""
        return True

    def cost(self, cell: int, p: Floats) -> Floats:
        """Minus the logarithm of the side's probability. See `Decoder.cost`."""
        if cell == 0:
            return np.zeros_like(p)
        q = p if cell > 0 else 1 - p
        return -np.log(self.floor + (1 - 2 * self.floor) * q)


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


@dataclass(frozen=True)
class LossWeighted(ExponentialLoss):
    """Exponential loss, weighted by each column's training accuracy.

    The distance is sum w exp(-m f). Here w is the column's training accuracy on the class, 0 on
    zero cells, and scaled to sum to 1 for each class (Escalera, Pujol and Radeva, 2010).

    Parameters
    ----------
    floor : float, default 0.5
        An accuracy counts as at least this. Otherwise all the weight of a tiny class falls on the
        few columns that always favour it, and it wins most rows. 0 gives the published decoder, in
        which even a class with no training rows can win.
    """

    name = "loss-weighted"
    needs_accuracy = True
    floor: float = 0.5

    def __post_init__(self) -> None:
        require(0 <= self.floor <= 1, "the floor must be from 0 to 1")

    @property
    def skips_empty_classes(self) -> bool:
        """Except in the published form."""
        return self.floor > 0

    def weights(self, code: Code, training: TrainingSummary) -> Floats:
        """The scaled training accuracies, or equal ones where all are 0. See `Decoder.weights`."""
        used, accuracy = code.matrix != 0, np.maximum(training.accuracy, self.floor)
        # In one layout, saved or live, since that decides the last bit of a sum.
        weights = np.ascontiguousarray(np.where(used, accuracy, 0.0))
        weightless = ~weights.any(axis=1)
        weights[weightless] = used[weightless]
        weights /= weights.sum(axis=1, keepdims=True)
        return weights
