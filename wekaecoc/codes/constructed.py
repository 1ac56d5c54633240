"""Codes that a rule constructs from the number of classes, with nothing drawn or learned.

They are the binary BCH codes (primitive and narrow-sense), Park and Fürnkranz's exhaustive ternary
codes, and the code for classes that have an order.
"""

import itertools
import math
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.errors import require

# For each length 2^m - 1, the usual primitive polynomial of degree m, a bit per coefficient.
_PRIMITIVE = {7: 0xB, 15: 0x13, 31: 0x25, 63: 0x43, 127: 0x89, 255: 0x11D}


@cache
def generators(length: int) -> dict[int, tuple[int, Ints]]:
    """For each dimension, the designed distance and the generator, highest power first."""
    power = [1]
    while len(power) < length:
        doubled = power[-1] << 1
        power.append(doubled ^ _PRIMITIVE[length] if doubled > length else doubled)
    log = {value: exponent for exponent, value in enumerate(power)}
    polynomial = [1]
    roots: set[int] = set()
    found = {}
    for last in range(1, length):
        root = last
        while root not in roots:
            roots.add(root)
            scaled = [value and power[(log[value] + root) % length] for value in polynomial]
            polynomial = [a ^ b for a, b in zip([*polynomial, 0], [0, *scaled], strict=True)]
            root = 2 * root % length
        found[length - len(roots)] = last + 1, np.array(polynomial)
    return found


@dataclass(frozen=True)
class Bch(Coder):
    """Codewords of a BCH code, which are sure to lie far apart.

    They are drawn with the seed. Columns may be constant, or repeat.

    Parameters
    ----------
    n : int
        The length: 7, 15, 31, 63, 127 or 255.
    dimension : int, optional
        The BCH code's dimension. By default, the smallest that has a codeword for each class.

    Examples
    --------
    >>> wekaecoc.make_code("bch:15", 6).least_row_distance() >= 7
    True
    """

    name = "bch"
    example = "15"
    n: int
    dimension: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        require(self.n in _PRIMITIVE, f"the length must be one of {list(_PRIMITIVE)}")
        require(
            self.dimension is None or self.dimension in generators(self.n),
            f"the dimension must be one of {sorted(generators(self.n))}",
        )

    def length(self, classes: int) -> int:
        """The length asked for."""
        return self.n

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The codewords of distinct random messages."""
        allowed = [self.dimension] if self.dimension else list(generators(self.n))
        enough = [dimension for dimension in allowed if 1 << dimension >= classes]
        require(
            enough,
            f"code '{self}' has only {1 << max(allowed)} codewords for {classes} classes; "
            "use a greater length or dimension",
        )
        dimension = min(enough)
        messages: dict[bytes, Ints] = {}
        while len(messages) < classes:
            message = rng.integers(2, size=dimension)
            messages[message.tobytes()] = message
        generator = generators(self.n)[dimension][1]
        words = np.array([np.convolve(message, generator) for message in messages.values()])
        return np.where(words & 1, 1, -1)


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
        for index, (first, *others) in enumerate(subsets):
            matrix[first, index] = 1
            matrix[others, index] = signs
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


class Ordinal(Coder):
    """For ordered classes: does the class come after the j-th?

    The order is the one that the data declares, or that `load` was given as `labels`. Failing
    that, labels that are all numbers stand in numeric order, and any others are refused.

    Examples
    --------
    >>> wekaecoc.make_code("ordinal", 3).matrix.tolist()
    [[-1, -1], [1, -1], [1, 1]]
    """

    name = "ordinal"

    def length(self, classes: int) -> int:
        """One column fewer than there are classes."""
        return classes - 1

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The thresholds, from the lowest. See `Coder.matrix`."""
        return 2 * np.tri(classes, classes - 1, -1, np.int8) - 1
