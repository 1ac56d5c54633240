"""The code for classes that have an order."""

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder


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
