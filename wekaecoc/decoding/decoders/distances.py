"""Distances between a codeword m and the hard outputs p.

`laplacian` and `beta-density` count the C matches and E mismatches on non-zero cells (Escalera,
Pujol and Radeva, 2006). `inverse-hamming` reads a row's distances to all the codewords together.
"""

from functools import lru_cache

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import HardDecoder, ScoringDecoder, TrainingSummary
from wekaecoc.decoding.outputs import hard


class Hamming(HardDecoder):
    """Counts the columns that disagree; a zero cell adds a half.

    The distance is sum |m - p| / 2.
    """

    name = "hamming"

    def hard_cost(self, cell: int, outputs: Floats) -> Floats:
        """0 for a match, 1 for a mismatch, and a half for a zero cell."""
        return np.abs(cell - outputs) / 2


class AttenuatedHamming(HardDecoder):
    """Counts the columns that disagree, and ignores zero cells.

    The distance is sum |m| |m - p| / 2.
    """

    name = "attenuated-hamming"

    def hard_cost(self, cell: int, outputs: Floats) -> Floats:
        """1 for a mismatch, and 0 otherwise."""
        return np.where(cell * outputs < 0, 1.0, 0.0)


class Euclidean(HardDecoder):
    """The straight-line distance from the codeword to the outputs.

    The distance is sqrt(sum (m - p)^2).
    """

    name = "euclidean"
    strict_below = np.inf

    def hard_cost(self, cell: int, outputs: Floats) -> Floats:
        """0 for a match, 4 for a mismatch, and 1 for a zero cell."""
        return (cell - outputs) ** 2

    def finish(self, totals: Floats, sizes: Ints) -> Floats:
        """The square root. See `Decoder.finish`."""
        return np.sqrt(totals)


class AttenuatedEuclidean(Euclidean):
    """The straight-line distance, ignoring zero cells.

    The distance is sqrt(sum |m| (m - p)^2).
    """

    name = "attenuated-euclidean"

    def hard_cost(self, cell: int, outputs: Floats) -> Floats:
        """4 for a mismatch, and 0 otherwise."""
        return abs(cell) * super().hard_cost(cell, outputs)


class Laplacian(AttenuatedHamming):
    """A smoothed rate of matches, for codewords with many zeros.

    The distance is (C + E + 2) / (C + 1).
    """

    name = "laplacian"
    strict_below = np.inf

    def finish(self, totals: Floats, sizes: Ints) -> Floats:
        """The distances, where E is the total and C + E the size. See `Decoder.finish`."""
        return (sizes + 2) / (sizes - totals + 1)


@lru_cache(maxsize=8)
def _beta_table(sizes: tuple[int, ...]) -> Floats:
    """The distance of each class, at each number of mismatches."""
    from scipy.special import betainc, betaincinv

    by_size = {}
    for size in set(sizes):
        mismatches = np.minimum(np.arange(max(sizes) + 1), size)
        a, b = size - mismatches + 1, mismatches + 1
        below_mode = betainc(a, b, (size - mismatches) / size)
        by_size[size] = 1 - betaincinv(a, b, np.maximum(below_mode - 1 / 3, 0))
    return np.array([by_size[size] for size in sizes])


class BetaDensity(AttenuatedHamming):
    """A cautious rate of matches, which favours longer codewords.

    The distance is 1 - z, where z >= 0 lies below the mode of Beta(C + 1, E + 1), with a third of
    the mass between them.
    """

    name = "beta-density"
    strict_below = 1.0

    def finish(self, totals: Floats, sizes: Ints) -> Floats:
        """The distances, where E is the total and C + E the size. See `Decoder.finish`."""
        return _beta_table(tuple(sizes.tolist()))[np.arange(len(sizes)), totals.astype(np.intp)]


_TIE = 1e-9
"""Distances this close to the least are tied with it: the inverse is not exact."""


@lru_cache(maxsize=2)
def _inverse_distances(code: Code) -> Floats:
    """The pseudo-inverse of the k by k Hamming distances between codewords."""
    distances = code.row_distances()
    np.fill_diagonal(distances, (code.matrix == 0).sum(axis=1) / 2)
    return np.asarray(np.linalg.pinv(distances, 1e-10, hermitian=True))


class InverseHamming(ScoringDecoder):
    """Hamming distances, corrected for how alike the codewords are.

    Let D hold a row's Hamming distances, and H those between the codewords, where a zero cell adds
    a half, on the diagonal too. If the outputs come from a mixture q of the codewords, D = H q. So
    the class with the greatest q = inverse(H) D wins, and the distance is 1 - q (Windeatt and
    Ghaderi, 2003). Where H has no inverse, as when a code is much shorter than its number of
    classes, q is the least-squares solution of least norm.

    Examples
    --------
    >>> ova = wekaecoc.make_code("ova", 3)
    >>> -wekaecoc.decode([[0.2, 0.9, 0.1]], ova, "inverse-hamming", scores=True).scores.round(6) + 0
    array([[1., 0., 1.]])
    """

    name = "inverse-hamming"
    gives_probabilities = False

    def class_scores(self, code: Code, training: TrainingSummary, answers: Floats) -> Floats:
        """The negated distances, q - 1. See `ScoringDecoder.class_scores`."""
        hamming = (code.columns - hard(answers[..., 1]) @ code.matrix.T) / 2
        # Unlike a BLAS product, einsum rounds a row alike wherever it stands among the rows.
        distances = 1 - np.einsum("ri,ij->rj", hamming, _inverse_distances(code))
        least = distances.min(axis=1, keepdims=True)
        return np.asarray(0.0 - np.where(distances <= least + _TIE, least, distances))
