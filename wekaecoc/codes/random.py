"""Codes that are drawn at random.

`random` and `sampled` are Park and Fürnkranz's two kinds of random ternary code. `dense` and
`sparse` are Allwein, Schapire and Singer's (2000): the best of many draws, with a length that
follows the classes. `hill` improves a binary code by hill climbing.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.code import Code, flaw
from wekaecoc.codes.coder import Coder, draw_until_valid
from wekaecoc.errors import require


def valid_columns(classes: int, count: int, zeros: float, rng: np.random.Generator) -> Ints:
    """`count` by `classes`: columns of independent cells, given that each holds a +1 and a -1.

    The number of non-zero cells is drawn first, so that no sparsity makes the redrawing endless.
    """
    from scipy.special import gammaln, xlogy

    sizes = np.arange(2, classes + 1)
    log_probability = xlogy(sizes, 1 - zeros) + xlogy(classes - sizes, zeros)
    log_probability += (
        np.log1p(-(0.5 ** (sizes - 1))) - gammaln(sizes + 1) - gammaln(classes - sizes + 1)
    )
    probability = np.exp(log_probability - log_probability.max())
    size = rng.choice(sizes, count, p=probability / probability.sum())
    used = rng.permuted(np.arange(classes) < size[:, None], axis=1)
    columns = np.zeros((count, classes), np.int8)
    while (one_sided := np.ptp(columns, axis=1) < 2).any():
        columns[one_sided] = used[one_sided] * rng.choice((-1, 1), (one_sided.sum(), classes))
    return columns


def first_sign_positive(columns: Ints) -> Ints:
    """Each column, or its negation, whichever starts with +1. The shape is columns by classes."""
    first = (columns != 0).argmax(axis=1)
    return columns * np.take_along_axis(columns, first[:, None], axis=1)


def count_of_columns(classes: int) -> int:
    """How many ternary columns hold a +1 and a -1, where a negation does not count again."""
    return int(3**classes - 2 ** (classes + 1) + 1) // 2


@dataclass(frozen=True)
class _Drawn(Coder):
    columns: int

    def __post_init__(self) -> None:
        require(self.columns >= 1, "a code needs at least one column")

    def length(self, classes: int) -> int:
        """The columns asked for."""
        return self.columns


@dataclass(frozen=True)
class Random(_Drawn):
    """Random columns, with a chosen share of zeros.

    A column that lacks a +1 or a -1 is drawn again. Columns may repeat.

    Parameters
    ----------
    columns : int
        The code's length.
    zeros : float, default 0
        The probability that a cell is 0. Otherwise it is +1 or -1, with equal probability.

    Examples
    --------
    >>> wekaecoc.make_code("random:30,zeros=0.5", 6).columns
    30
    """

    name = "random"
    example = "20,zeros=0.4"
    zeros: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.zeros < 1, "zeros must be at least 0 and below 1")

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The first draw that tells the classes apart."""
        return draw_until_valid(
            self, classes, lambda: valid_columns(classes, self.columns, self.zeros, rng).T
        )


_COLUMNS_OF_CLASS, _FEW_CLASSES, _CLASSES_IN_COLUMN = 168, 30, 10


class Long(Coder):
    """A long random code, with more zeros for more classes.

    Each class is in about 168 columns. Up to 30 classes, a column has 70% of them. Of more
    it has about 10, since a tree cannot learn a random split of very many. The code goes by the
    spec of the `random` code that it is.

    Examples
    --------
    >>> [wekaecoc.make_code("long", k).spec for k in (6, 100)]
    ['random:240,zeros=0.3', 'random:1680,zeros=0.9']
    """

    name = "long"

    def _random(self, classes: int) -> Random:
        share = 0.7 if classes <= _FEW_CLASSES else _CLASSES_IN_COLUMN / classes
        return Random(round(_COLUMNS_OF_CLASS / share), zeros=round(1 - share, 4))

    def length(self, classes: int) -> int:
        """240 columns up to 30 classes, and then 16.8 for each class."""
        return self._random(classes).columns

    def code_for_labels(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        """The `random` code for this many classes."""
        return self._random(len(labels)).code_for_labels(labels, rng)


@dataclass(frozen=True)
class Sampled(_Drawn):
    """Distinct columns, drawn evenly from all the ternary ones.

    A column's negation does not count as distinct.

    Parameters
    ----------
    columns : int
        The code's length.

    Examples
    --------
    >>> bool(wekaecoc.make_code("sampled:25", 4).repeated.any())
    False
    """

    name = "sampled"
    example = "20"

    def length(self, classes: int) -> int:
        """The columns asked for, if so many distinct ones exist."""
        exist = count_of_columns(classes)
        require(
            self.columns <= exist,
            f"code '{self}' cannot be built: {classes} classes have only {exist:,} distinct "
            f"columns, which is cumulative:{classes}",
        )
        return self.columns

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The first draw that tells the classes apart."""
        return draw_until_valid(self, classes, lambda: self._draw(classes, rng))

    def _draw(self, classes: int, rng: np.random.Generator) -> Ints:
        found: dict[bytes, Ints] = {}
        while len(found) < self.columns:
            columns = valid_columns(classes, math.ceil(self.columns * 1.2), 1 / 3, rng)
            found.update((column.tobytes(), column) for column in first_sign_positive(columns))
        return np.array(list(found.values())[: self.columns]).T


_MOST_DRAWS, _FEWEST_DRAWS = 1000, 10
_PAIRS_IN_ALL = 10**7
"""Each draw compares every pair of classes, so over 100 classes there are fewer draws."""
_POOL = 100
"""Codes are drawn from a pool of this many times their length in random columns."""


def _merit(matrix: Ints) -> tuple[float, int]:
    """The least row distance, and then minus how often it occurs. Greater is better."""
    rows = matrix.astype(np.float32)
    distances = (matrix.shape[1] - rows @ rows.T) / 2
    np.fill_diagonal(distances, np.inf)
    least = float(distances.min())
    return least, -int(np.count_nonzero(distances == least))


class Dense(Coder):
    """The best of many random binary codes, 10 log2(k) columns long.

    Up to 5 classes, it has every binary column. No column repeats or negates another.

    Examples
    --------
    >>> [wekaecoc.make_code("dense", k).columns for k in (4, 8, 26)]
    [7, 30, 48]
    """

    name = "dense"
    columns_per_bit: ClassVar[int] = 10
    zeros = 0.0

    def length(self, classes: int) -> int:
        """So many columns for each bit of a class's number, if that many distinct ones exist."""
        exist = count_of_columns(classes) if self.zeros else (1 << classes - 1) - 1
        return min(math.ceil(self.columns_per_bit * math.log2(classes)), exist)

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The draw whose nearest two rows are furthest apart. See `Coder.matrix`."""
        length = self.length(classes)
        pool: Counter[bytes] = Counter()
        while len(pool) < length:
            more = valid_columns(classes, _POOL * length, self.zeros, rng)
            pool.update(column.tobytes() for column in first_sign_positive(more))
        columns = np.array([np.frombuffer(column, np.int8) for column in pool])
        if len(columns) == length:
            return columns.T

        probabilities = np.array(list(pool.values())) / pool.total()
        best, best_merit = None, (-np.inf, 0)
        for _ in range(np.clip(_PAIRS_IN_ALL // classes**2, _FEWEST_DRAWS, _MOST_DRAWS)):
            chosen = rng.choice(len(columns), length, replace=False, p=probabilities)
            matrix = columns[chosen].T
            if (merit := _merit(matrix)) > best_merit and not flaw(matrix):
                best, best_merit = matrix, merit
        require(best is not None, f"code '{self}' did not tell {classes} classes apart")
        return np.asarray(best)


class Sparse(Dense):
    """The best of many half-zero random codes, 15 log2(k) columns long.

    Up to 4 classes, it has every ternary column. No column repeats or negates another.

    Examples
    --------
    >>> [wekaecoc.make_code("sparse", k).columns for k in (4, 8, 26)]
    [25, 45, 71]
    """

    name = "sparse"
    columns_per_bit = 15
    zeros = 0.5


_STEPS = 4000
_PATIENCE = 300


def _key(column: Ints) -> bytes:
    """The same for a column and its complement."""
    return bytes((column == column[0]).tobytes())


def _climb(matrix: Ints, taken: set[bytes], steps: int, rng: np.random.Generator) -> int:
    """Flips cells in place to separate the nearest rows, and returns the steps that are left.

    The energy sums 4^-distance over the pairs, so the least distance weighs most.
    """
    k, n = matrix.shape
    distance = (n - matrix.astype(float) @ matrix.T) / 2 + np.diag([np.inf] * k)
    idle = 0
    while steps > 0 and idle < _PATIENCE:
        steps, idle = steps - 1, idle + 1
        least = distance.min()
        row = rng.choice(np.flatnonzero(distance.min(axis=1) <= least + (rng.random() < 0.5)))
        energy = 4.0 ** (least - distance[row])
        change = energy @ np.where(matrix == matrix[row], -0.75, 3.0)
        # Noise lets the climb cross plateaus and shallow dips.
        for column in np.argsort(change + rng.normal(0, 0.3, n))[:8]:
            flipped = matrix[:, column].copy()
            flipped[row] *= -1
            if _key(flipped) not in taken and change[column] < rng.exponential(0.3):
                taken ^= {_key(flipped), _key(matrix[:, column])}
                distance[row] += matrix[:, column] * matrix[row, column]
                distance[:, row] = distance[row]
                matrix[:, column] = flipped
                break
        if distance.min() > least:
            return steps
    return steps


@dataclass(frozen=True)
class Hill(Coder):
    """A binary code of any length, improved to keep its rows far apart.

    Hill climbing seeks the greatest least row distance. No column is constant, and none repeats or
    negates another.

    Parameters
    ----------
    columns : int
        The code's length.

    Examples
    --------
    >>> wekaecoc.make_code("hill:7", 8).least_row_distance()
    4.0
    """

    name = "hill"
    example = "10"
    columns: int

    def length(self, classes: int) -> int:
        """The columns asked for, if they can be distinct and tell the classes apart."""
        fewest, most = (classes - 1).bit_length(), (1 << classes - 1) - 1
        require(
            self.columns >= fewest, f"code '{self}' needs {fewest} columns for {classes} classes"
        )
        require(
            self.columns <= most,
            f"code '{self}' cannot be built: {classes} classes have only {most:,} distinct "
            "binary columns, which is exhaustive",
        )
        return self.columns

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The best code that the climb passes through."""
        matrix, taken = self._start(classes, rng)
        best, widest = matrix.copy(), -np.inf
        steps = _STEPS if self.columns <= 1000 else _STEPS // 20
        while True:
            products = matrix.astype(float) @ matrix.T
            if (width := -products[np.triu_indices(classes, 1)].max()) > widest:
                best, widest = matrix.copy(), width
            if steps == 0:
                return best
            steps = _climb(matrix, taken, steps, rng)

    def _start(self, classes: int, rng: np.random.Generator) -> tuple[Ints, set[bytes]]:
        """Begins with the bits of the classes' numbers, so that the rows are distinct."""
        numbers = rng.permutation(classes)
        columns = [numbers >> bit & 1 for bit in range((classes - 1).bit_length())]
        taken = {_key(column) for column in [*columns, np.zeros(classes, int)]}
        while len(columns) < self.columns:
            if _key(column := rng.integers(2, size=classes)) not in taken:
                taken.add(_key(column))
                columns.append(column)
        return (2 * np.array(columns).T - 1).astype(np.int8), taken
