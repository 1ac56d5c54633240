"""Allwein, Schapire and Singer's (2000) random codes, whose length follows the classes."""

import math
from collections import Counter
from typing import ClassVar

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.code import flaw
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.random import count_of_columns, first_sign_positive, valid_columns
from wekaecoc.errors import require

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


class _BestOfMany(Coder):
    columns_per_bit: ClassVar[int]
    zeros: ClassVar[float]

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

        chances = np.array(list(pool.values())) / pool.total()
        best, best_merit = None, (-np.inf, 0)
        for _ in range(np.clip(_PAIRS_IN_ALL // classes**2, _FEWEST_DRAWS, _MOST_DRAWS)):
            chosen = rng.choice(len(columns), length, replace=False, p=chances)
            matrix = columns[chosen].T
            if (merit := _merit(matrix)) > best_merit and not flaw(matrix):
                best, best_merit = matrix, merit
        require(best is not None, f"code '{self}' did not tell {classes} classes apart")
        return np.asarray(best)


class Dense(_BestOfMany):
    """The best of many random binary codes, 10 log2(k) columns long.

    Up to 5 classes, it has every binary column. No column repeats or negates another.

    Examples
    --------
    >>> [wekaecoc.make_code("dense", k).columns for k in (4, 8, 26)]
    [7, 30, 48]
    """

    name = "dense"
    columns_per_bit = 10
    zeros = 0.0


class Sparse(_BestOfMany):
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
