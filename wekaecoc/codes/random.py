"""Park and Fürnkranz's two kinds of random ternary code."""

import math
from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder, draw_until_valid
from wekaecoc.errors import require


def valid_columns(classes: int, count: int, zeros: float, rng: np.random.Generator) -> Ints:
    """`count` by `classes`: columns of independent cells, given that each holds a +1 and a -1.

    The number of non-zero cells is drawn first, so that no sparsity makes the redrawing endless.
    """
    from scipy.special import gammaln, xlogy

    sizes = np.arange(2, classes + 1)
    log_chance = xlogy(sizes, 1 - zeros) + xlogy(classes - sizes, zeros)
    log_chance += (
        np.log1p(-(0.5 ** (sizes - 1))) - gammaln(sizes + 1) - gammaln(classes - sizes + 1)
    )
    chance = np.exp(log_chance - log_chance.max())
    size = rng.choice(sizes, count, p=chance / chance.sum())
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
        The chance that a cell is 0. Otherwise it is +1 or -1, with equal chance.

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
