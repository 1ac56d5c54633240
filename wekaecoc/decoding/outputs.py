"""The dichotomizers' outputs, as decoding asks for them."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from wekaecoc.arrays import Floats, Ints

Outputs = Callable[[Ints, Ints], Floats]
"""Answers pairs of row and column with the probabilities of -1 and of +1, in an m by 2 array.

Both are passed on, because WEKA reads the first as it is, not as one minus the second.
"""


class BlockOutputs(ABC):
    """`Outputs` that can also answer whole rows, faster than pair by pair."""

    @abstractmethod
    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        """Answer pairs of row and column, in an m by 2 array."""

    @abstractmethod
    def block(self, rows: Ints, columns: int) -> Floats:
        """Answer this many first columns for each row, in a rows by columns by 2 array."""

    def leaves(self, rows: Ints) -> tuple[Floats, Ints] | None:
        """For trees: the leaves' answers, m by 2; and trees by rows, the leaf that each reaches.

        A decoder can then price each leaf once, in place of each answer. It is None where the rows
        should be asked in a `block`, as one with a missing value must.
        """
        return None


class StoredProbabilities(BlockOutputs):
    """Outputs from a rows by columns array of probabilities of +1."""

    def __init__(self, probabilities: Floats) -> None:
        self._probabilities = probabilities

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        return both_sides(self._probabilities[rows, columns])

    def block(self, rows: Ints, columns: int) -> Floats:
        return both_sides(self._probabilities[rows, :columns])


def every_output(outputs: Outputs, rows: Ints, columns: int) -> Floats:
    """The rows by columns by 2 array of all that these rows can be asked."""
    if isinstance(outputs, BlockOutputs):
        return outputs.block(rows, columns)
    answers = outputs(np.repeat(rows, columns), np.tile(np.arange(columns), len(rows)))
    return answers.reshape(len(rows), columns, 2)


def both_sides(probability: Floats) -> Floats:
    """Answers from probabilities of +1: a last axis is added, for -1 and for +1."""
    answers = np.empty((*np.shape(probability), 2))
    np.subtract(1, probability, out=answers[..., 0])
    answers[..., 1] = probability
    return answers


def positive_probability(answers: Floats) -> Floats:
    """P, the probability of +1. A learner that gives neither side any has said a half."""
    positive = np.array(answers[..., 1], float)  # A copy is quicker to pass over.
    positive[answers[..., 0] + positive == 0] = 0.5
    return positive.clip(max=1, out=positive)


def hard(probability: Floats) -> Floats:
    """The hard outputs: +1 where the probability of +1 is above a half, else -1."""
    return np.where(probability > 0.5, 1.0, -1.0)
