"""Distances between a codeword m and the hard outputs p."""

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.decoding.decoder import Decoder
from wekaecoc.decoding.outputs import hard


class Hamming(Decoder):
    """sum |m - p| / 2, so a zero cell costs a half."""

    name = "hamming"

    def cost(self, cell: int, p: Floats) -> Floats:
        return np.abs(cell - hard(p)) / 2


class AttenuatedHamming(Decoder):
    """The mismatches on non-zero cells."""

    name = "attenuated-hamming"

    def cost(self, cell: int, p: Floats) -> Floats:
        return np.where(cell * hard(p) < 0, 1.0, 0.0)


class Euclidean(Decoder):
    """sqrt(sum (m - p)^2)"""

    name = "euclidean"
    strict_below = np.inf

    def cost(self, cell: int, p: Floats) -> Floats:
        return (cell - hard(p)) ** 2

    def finish(self, totals: Floats, sizes: Ints) -> Floats:
        return np.sqrt(totals)


class AttenuatedEuclidean(Euclidean):
    """sqrt(sum |m| (m - p)^2)"""

    name = "attenuated-euclidean"

    def cost(self, cell: int, p: Floats) -> Floats:
        return abs(cell) * super().cost(cell, p)
