"""Inverse Hamming decoding, which reads a row's distances to all the codewords together."""

from functools import lru_cache

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import ScoringDecoder, TrainingSummary
from wekaecoc.decoding.outputs import hard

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
