"""Park and Fürnkranz's exhaustive ternary codes."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.errors import require


@dataclass(frozen=True)
class Ternary(Coder):
    """Every split of every LEVEL classes: the (k,l)-exhaustive code.

    Parameters
    ----------
    level : int
        How many classes each column takes.

    Examples
    --------
    >>> wekaecoc.make_code("ternary:3", 8).columns
    168
    """

    name = "ternary"
    example = "3"
    level: int

    def __post_init__(self) -> None:
        require(self.level >= 2, "a column needs at least 2 classes")

    def length(self, classes: int) -> int:
        """C(k, level) subsets, each with 2^(level - 1) - 1 splits."""
        require(
            self.level <= classes,
            f"code '{self}' puts {self.level} classes in a column, but there are only {classes}",
        )
        return math.comb(classes, self.level) * ((1 << self.level - 1) - 1)

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """Subsets in lexical order. In each, the first class is +1 and the last changes fastest."""
        signs = np.array(list(itertools.product((1, -1), repeat=self.level - 1))[1:]).T
        subsets = list(itertools.combinations(range(classes), self.level))
        matrix = np.zeros((classes, len(subsets), signs.shape[1]), np.int8)
        for place, (first, *others) in enumerate(subsets):
            matrix[first, place] = 1
            matrix[others, place] = signs
        return matrix.reshape(classes, -1)


@dataclass(frozen=True)
class Cumulative(Ternary):
    """The codes ternary:2 up to ternary:LEVEL, side by side.

    Parameters
    ----------
    level : int
        The most classes that a column takes.

    Examples
    --------
    >>> wekaecoc.make_code("cumulative:3", 8).columns
    196
    """

    name = "cumulative"

    def length(self, classes: int) -> int:
        """The sum over the levels."""
        widest = super().length(classes)
        return widest + sum(Ternary(level).length(classes) for level in range(2, self.level))

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The levels, from the lowest."""
        return np.hstack([Ternary(n).matrix(classes, rng) for n in range(2, self.level + 1)])
