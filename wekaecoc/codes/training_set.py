"""What a coder or a decoder may know about the training rows."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes.code import Code
from wekaecoc.data.dataset import Attribute

SparseMatrix = Any
"""A SciPy sparse array, which has no type that can be checked."""


class TrainingSet(Protocol):
    """One fold's training rows that have a class, after any filter, for a coder or a decoder."""

    @property
    def X(self) -> Floats:
        """Rows by attributes, without the class. Labels go by number, and NaN is missing."""

    @property
    def y(self) -> Ints:
        """Each row's class, by number."""

    @property
    def weights(self) -> Floats:
        """Each row's weight."""

    @property
    def classes(self) -> int:
        """The number of classes, those with no rows included."""

    @property
    def attributes(self) -> Sequence[Attribute]:
        """What each column of `X` holds: each has a `name`, a `kind` and any `labels`."""

    def sparse_X(self, places: Ints | None = None) -> SparseMatrix:
        """The rows of `X` at these indices, by default all, as a SciPy CSR array.

        It never builds `X`, so use it for wide and sparse data.
        """

    def held_out(self, matrix: ArrayLike | Code) -> Floats:
        """Rows by the matrix's columns: the probability of +1, from an inner cross-validation.

        Every call uses the same inner folds, and a column that was tried before is not trained
        again.
        """

    def uniform(self, rng: np.random.Generator) -> Callable[[], float]:
        """The numbers from which WEKA draws a random code for these rows; with no WEKA, rng's."""
