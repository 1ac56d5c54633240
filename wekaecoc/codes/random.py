"""Park and Fürnkranz's two kinds of random ternary code."""

import math
from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder, draw_until_valid
from wekaecoc.specs import require


def _valid_columns(classes: int, count: int, zeros: float, rng: np.random.Generator) -> Ints:
    """Columns of independent cells, given that each holds a +1 and a -1.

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


@dataclass(frozen=True)
class _Drawn(Coder):
    columns: int

    def __post_init__(self) -> None:
        require(self.columns >= 1, "a code needs at least one column")

    def length(self, classes: int) -> int:
        return self.columns


@dataclass(frozen=True)
class Random(_Drawn):
    """Each cell is 0 with probability `zeros`, else +1 or -1. Columns may repeat."""

    name = "random"
    example = "20,zeros=0.4"
    zeros: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.zeros < 1, "zeros must be at least 0 and below 1")

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        return draw_until_valid(
            self, classes, lambda: _valid_columns(classes, self.columns, self.zeros, rng).T
        )


@dataclass(frozen=True)
class Sampled(_Drawn):
    """Distinct columns, drawn uniformly from all valid ones. A negation is not distinct."""

    name = "sampled"
    example = "20"

    def length(self, classes: int) -> int:
        exist = (3**classes - 2 ** (classes + 1) + 1) // 2
        require(
            self.columns <= exist,
            f"code '{self}' cannot be built: {classes} classes have only {exist:,} distinct "
            f"columns, which is cumulative:{classes}",
        )
        return self.columns

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        return draw_until_valid(self, classes, lambda: self._draw(classes, rng))

    def _draw(self, classes: int, rng: np.random.Generator) -> Ints:
        found: dict[bytes, Ints] = {}
        while len(found) < self.columns:
            columns = _valid_columns(classes, math.ceil(self.columns * 1.2), 1 / 3, rng)
            columns *= np.take_along_axis(columns, (columns != 0).argmax(axis=1)[:, None], axis=1)
            found.update((column.tobytes(), column) for column in columns)
        return np.array(list(found.values())[: self.columns]).T
