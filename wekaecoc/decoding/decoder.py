"""What a decoder is. There are two kinds. Here k counts classes, and n columns.

Most decoders sum a cost per cell for each class, and the least sum wins. They can stop early.
The others score the classes from all of a row's outputs together: the built-in ones as a
`ScoringDecoder`, and a user's by defining `class_shares`.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.decoding.outputs import hard, positive_probability
from wekaecoc.specs import Named


@dataclass(frozen=True, eq=False)
class TrainingSummary:
    """What decoders may know about the training rows.

    Attributes
    ----------
    class_weights : array of shape (k,)
        The summed weights of each class's rows.
    column_weights : array of shape (n,)
        The summed weights of the rows that each column trained on.
    trained : array of shape (n,)
        Whether each column had any rows.
    accuracy : array of shape (k, n)
        Each dichotomizer's training accuracy on each class, or NaN if it was not measured.
    """

    class_weights: Floats
    column_weights: Floats
    trained: Flags
    accuracy: Floats

    @classmethod
    def of(
        cls, code: Code, classes: Ints, weights: Floats, accuracy: Floats | None = None
    ) -> "TrainingSummary":
        """Sums up some training rows.

        Parameters
        ----------
        code : Code
        classes, weights : array of shape (rows,)
            Each row's class number, and its weight.
        accuracy : array of shape (k, n), optional
            The training accuracies, if they were measured.

        Returns
        -------
        TrainingSummary

        Examples
        --------
        >>> code = wekaecoc.make_code("ovo", 3)
        >>> TrainingSummary.of(code, np.array([0, 0, 1]), np.ones(3)).column_weights
        array([3., 2., 1.])
        """
        used = code.matrix != 0
        class_weights = np.bincount(classes, weights, code.class_count).astype(float)
        if (weights == np.round(weights)).all():
            column_weights = np.einsum("i,ij->j", class_weights, used)  # Makes no table of floats.
        else:  # Summed in row order, as WEKA sums them, so that coupling agrees to the last bit.
            column_weights = np.array([np.cumsum(weights * c[classes])[-1] for c in used.T])
        trained = np.asarray(used[np.unique(classes)].any(axis=0))
        if accuracy is None:
            accuracy = np.broadcast_to(np.nan, used.shape)
        return cls(class_weights, column_weights, trained, accuracy)


class Decoder(Named):
    """Measures how far a row's outputs are from each codeword. The least distance wins.

    The distance of class i is `finish` of the sum, over the columns j, of `weights[i, j]` times
    `cost(code[i, j], P[j])`, where P is the probability of +1. A subclass must define `cost`, and
    from that alone gets exact early stopping. If it sets `name`, a spec can name it, and if it is a
    dataclass, its fields are the spec's arguments.

    One that learns from the training rows also defines `fit`. One that is no sum of costs defines
    `class_shares` in place of `cost`, and then evaluates every column.

    Attributes
    ----------
    stops_early : bool, default True
        Whether the costs alone decide the class, so that a strategy may leave columns out.
    needs_accuracy : bool, default False
        Whether `weights` reads the training accuracy, which then has to be measured.
    strict_below : float, default -inf
        Below this distance, an overridden `finish` rises strictly. Saying so saves evaluations.
    reads_features : bool, default False
        Whether `class_shares` gets each row's features.

    Examples
    --------
    A decoder by the root mean squared error of the soft outputs, on the non-zero cells:

    >>> class RootMeanSquare(wekaecoc.Decoder):
    ...     def cost(self, cell, p):
    ...         return abs(cell) * (cell - (2 * p - 1)) ** 2
    ...
    ...     def finish(self, totals, sizes):
    ...         return np.sqrt(totals / sizes)
    >>> code = wekaecoc.make_code("ovo", 3)
    >>> decision = wekaecoc.decode([[0.9, 0.6, 0.2]], code, RootMeanSquare(), scores=True)
    >>> decision.classes, -decision.scores.round(2)
    (array([1]), array([[1.53, 0.32, 1.26]]))
    """

    family = "decoder"
    stops_early: ClassVar[bool] = True
    needs_accuracy: ClassVar[bool] = False
    strict_below: ClassVar[float] = -np.inf
    reads_features: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if defines_class_shares(cls):
            cls.stops_early = False

    @property
    def skips_empty_classes(self) -> bool:
        """Whether a class with no training rows is left out, and never wins. In WEKA it is not."""
        return False

    def cost(self, cell: int, p: Floats) -> Floats:
        """What one kind of cell costs, for each output.

        Parameters
        ----------
        cell : {-1, 0, 1}
        p : array
            Probabilities of +1, in any shape.

        Returns
        -------
        array of the shape of `p`
            Finite costs, each from its own probability alone. Their range is measured at p = 0,
            0.001, ... 1, and a cost outside that range is clipped to it.

        Examples
        --------
        >>> wekaecoc.Decoder.parse("linear-loss").cost(-1, np.array([0.0, 0.75, 1.0]))
        array([-1. ,  0.5,  1. ])
        """
        raise NotImplementedError

    def weights(self, code: Code, training: TrainingSummary) -> Floats:
        """A factor for each cell's cost. By default all are 1.

        Parameters
        ----------
        code : Code
        training : TrainingSummary
            What is known of the training rows.

        Returns
        -------
        array of shape (k, n)
            Numbers of zero or more.

        Examples
        --------
        >>> code = wekaecoc.make_code("ovo", 3)
        >>> training = TrainingSummary.of(code, np.arange(3), np.ones(3), np.full((3, 3), 0.9))
        >>> wekaecoc.Decoder.parse("loss-weighted").weights(code, training)[0]
        array([0.5, 0.5, 0. ])
        """
        return np.ones(code.matrix.shape)

    def finish(self, totals: Floats, sizes: Ints) -> Floats:
        """Turns summed costs into distances. By default they are the same.

        Parameters
        ----------
        totals : array of shape (rows, k)
            Each class's weighted costs, summed over the columns.
        sizes : array of shape (k,)
            Each class's number of non-zero cells.

        Returns
        -------
        array of shape (rows, k)
            A distance depends on its own total and size alone, and never falls as the total rises.

        Examples
        --------
        >>> wekaecoc.Decoder.parse("euclidean").finish(np.array([[4.0, 9.0]]), np.array([3, 3]))
        array([[2., 3.]])
        """
        return totals

    def fit(self, training: TrainingSet, code: Code) -> "Decoder | None":
        """Learns from one set of training rows. It is called on a fresh copy for each.

        Parameters
        ----------
        training : TrainingSet
            What a coder gets. ``training.held_out(code)`` gives each row's held-out outputs.
        code : Code
            Any class in its `left_out` has no row in the code that `weights` gets.

        Returns
        -------
        Decoder or None
            The fitted decoder. None stands for this one.

        Examples
        --------
        A decoder that counts each column by its held-out accuracy:

        >>> class Trusting(wekaecoc.Decoder):
        ...     def fit(self, training, code):
        ...         cells, p = code.matrix[training.y], training.held_out(code)
        ...         self.trust = (cells * (p - 0.5) > 0).sum(axis=0) / abs(cells).sum(axis=0)
        ...
        ...     def weights(self, code, training):
        ...         return np.tile(self.trust, (code.class_count, 1))
        ...
        ...     def cost(self, cell, p):
        ...         return -cell * (2 * p - 1)
        >>> wekaecoc.evaluate("zoo", wekaecoc.Scheme("ova", Trusting()), folds=2).accuracy > 0.8
        True
        """
        return self

    def class_shares(self, code: Code, p: Floats, X: Floats | None) -> Floats:
        """Each class's share of each row, in place of `cost`. The greatest wins.

        Parameters
        ----------
        code : Code
        p : array of shape (rows, n)
            Each column's probability of +1.
        X : array of shape (rows, attributes), or None
            Under `reads_features`, the rows' features, in the form of the training set's `X`.

        Returns
        -------
        array of shape (rows, k)
            Numbers of zero or more. Scaled to sum to 1, they are the probabilities. A row whose
            shares are all zero gets no class.

        Examples
        --------
        A class is as strong as the column that supports it least:

        >>> class Weakest(wekaecoc.Decoder):
        ...     def class_shares(self, code, p, X):
        ...         support = 0.5 + code.matrix * (p[:, None] - 0.5)  # rows by k by n
        ...         return support.min(axis=2)
        >>> wekaecoc.decode([[0.2, 0.6, 0.2]], 2 * np.eye(3) - 1, Weakest(), scores=True).scores
        array([[0.2, 0.6, 0.2]])
        """
        raise NotImplementedError

    def check(self, code: Code) -> None:
        """Refuses a code that this decoder is not defined for. By default, any code will do.

        Parameters
        ----------
        code : Code

        Raises
        ------
        InputError
            If the code does not fit.

        Examples
        --------
        >>> wekaecoc.Decoder.parse("hamming").check(wekaecoc.make_code("ova", 3))
        """

    def cell_costs(self, answers: Floats) -> list[Floats]:
        """The costs of all three kinds of cell. By default it calls `cost` for each.

        A decoder overrides it if it reads the probability of -1 as the learner gave it.

        Parameters
        ----------
        answers : array of shape (..., 2)
            Probabilities of -1 and of +1.

        Returns
        -------
        list of three arrays of shape (...)
            The costs of a cell of -1, of 0 and of +1.

        Examples
        --------
        >>> wekaecoc.Decoder.parse("hamming").cell_costs(np.array([[0.2, 0.8]]))
        [array([1.]), array([0.5]), array([0.])]
        """
        probability = positive_probability(answers)
        return [self.cost(cell, probability.copy()) for cell in (-1, 0, 1)]  # It may work in place.


def learns(decoder: Decoder) -> bool:
    """Whether it defines `fit`."""
    return type(decoder).fit is not Decoder.fit


def defines_class_shares(kind: type[Decoder]) -> bool:
    """Whether it defines `class_shares`."""
    return kind.class_shares is not Decoder.class_shares


class HardDecoder(Decoder):
    """A decoder that reads only which side each column favours. That makes it faster."""

    def hard_cost(self, cell: int, outputs: Floats) -> Floats:
        """What a cell of -1, 0 or +1 costs, for each output of -1 or +1."""
        raise NotImplementedError

    def cost(self, cell: int, p: Floats) -> Floats:
        """The `hard_cost` of +1 where p is above a half, and of -1 elsewhere."""
        return self.hard_cost(cell, hard(p))


class ScoringDecoder(Decoder):
    """A decoder that scores the classes from all of a row's outputs. The greatest score wins.

    It needs no costs. If its scores do follow a sum of costs, as WEKA's do, it can define them and
    set `stops_early`. A row then ends early if its leader is ahead by more than `margin_for`, and
    a closer row evaluates every column and is scored.

    Attributes
    ----------
    gives_probabilities : bool, default True
        Whether the scores are probabilities. Otherwise they are negated distances.
    """

    stops_early = False
    gives_probabilities: ClassVar[bool] = True

    def class_scores(self, code: Code, training: TrainingSummary, answers: Floats) -> Floats:
        """The score of each class.

        Parameters
        ----------
        code : Code
        training : TrainingSummary
        answers : array of shape (rows, n, 2)
            Each column's probabilities of -1 and of +1.

        Returns
        -------
        array of shape (rows, k)
            The scores of tied classes must be exactly equal.
        """
        raise NotImplementedError

    def margin_for(self, code: Code, training: TrainingSummary) -> float:
        """The lead in summed costs that makes the winner certain. At 0, costs settle ties too."""
        return 1e-5


def has_costs(decoder: Decoder) -> bool:
    """Whether it defines a cost per cell."""
    if isinstance(decoder, ScoringDecoder):
        return decoder.stops_early
    return not defines_class_shares(type(decoder))
