"""The codes that WEKA's MultiClassClassifier has, in its column order."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.code import Code
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require


class WekaCoder(Coder):
    """As in WEKA, two classes get one ordinary model whatever the method."""

    def code_for_labels(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        """The code, which for two labels is a single column."""
        if len(labels) == 2:
            return Code(np.array([[-1], [1]], np.int8), str(self), own_labels=True)
        return self._build_multiclass(labels, rng)

    def _build_multiclass(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        return super().code_for_labels(labels, rng)


class OneVsAll(WekaCoder):
    """One class against all the others, for each class.

    Examples
    --------
    >>> wekaecoc.make_code("ova", 3).matrix.tolist()
    [[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
    """

    name = "ova"

    def length(self, classes: int) -> int:
        """A column for each class."""
        return classes

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """+1 on the diagonal, and -1 elsewhere."""
        return np.where(np.eye(classes, dtype=bool), 1, -1)

    def _build_multiclass(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        return replace(super()._build_multiclass(labels, rng), own_column=True)


class OneVsOne(WekaCoder):
    """One class against another, for each pair of classes.

    Pairs come in order, with the lower class on the -1 side.

    Examples
    --------
    >>> wekaecoc.make_code("ovo", 3).matrix.tolist()
    [[-1, -1, 0], [1, 0, -1], [0, 1, 1]]
    """

    name = "ovo"

    def length(self, classes: int) -> int:
        """A column for each pair."""
        return classes * (classes - 1) // 2

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The pairs, in lexical order."""
        matrix = np.zeros((classes, self.length(classes)), np.int8)
        for column, pair in enumerate(itertools.combinations(range(classes), 2)):
            matrix[pair, column] = -1, 1
        return matrix

    def _build_multiclass(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        return replace(super()._build_multiclass(labels, rng), own_labels=True)


class Exhaustive(WekaCoder):
    """Every way to split the classes in two. For few classes.

    It is Dietterich and Bakiri's (1995) code, in WEKA's column order.

    Examples
    --------
    >>> wekaecoc.make_code("exhaustive", 8).columns
    127
    """

    name = "exhaustive"

    @classmethod
    def _from_text(cls, arguments: str) -> Self:
        level = arguments if arguments.isdecimal() else "LEVEL"
        require(
            not arguments or cls is not Exhaustive,  # A user's subclass may have arguments.
            f"it takes no arguments; for the (k,l)-exhaustive code, write ternary:{level}",
        )
        return super()._from_text(arguments)

    def length(self, classes: int) -> int:
        """2^(k - 1) - 1."""
        return (1 << classes - 1) - 1

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The first class is always +1, and the others count up in binary."""
        with_first_class = np.arange(self.length(classes)) + (1 << classes - 1)
        return 2 * (with_first_class >> np.arange(classes)[::-1, None] & 1) - 1


@dataclass(frozen=True)
class WekaRandom(WekaCoder):
    """WEKA's random code, drawn anew in each fold as WEKA draws it.

    Parameters
    ----------
    factor : float, default 2
        The number of columns for each class.

    Examples
    --------
    >>> wekaecoc.make_code("weka-random:3", 5).columns
    15
    """

    name = "weka-random"
    factor: float = 2.0

    def __post_init__(self) -> None:
        require(0 < self.factor < 1e9, "the width factor must be above 0 and below 1e9")

    def length(self, classes: int) -> int:
        """The factor times k, rounded down, and at least 2."""
        return max(2, int(classes * self.factor))

    def draw(self, classes: int, uniform: Callable[[], float]) -> Code:
        """Like WEKA's, this code may give two classes the same codeword."""
        for _ in range(101):
            columns = [[uniform() for _ in range(classes)] for _ in range(self.length(classes))]
            matrix = np.where(np.array(columns).T >= 0.5, 1, -1).astype(np.int8)
            if np.ptp(matrix, axis=0).all() and np.ptp(matrix, axis=1).all():
                break
        return Code(matrix, str(self))

    def varies_by_fold(self, classes: int) -> bool:
        """True but for two classes, which get one ordinary model."""
        return classes > 2

    def code_for_rows(self, training: TrainingSet, rng: np.random.Generator) -> Code:
        """The code that WEKA would draw for these rows."""
        return self.draw(training.classes, training.uniform(rng))

    def _build_multiclass(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        return self.draw(len(labels), rng.random)
