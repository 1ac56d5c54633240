"""Names for the kinds of array that pass between the layers, and the source of random ones."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Matrix = Any
"""Rows by columns of floats: a NumPy array, or a SciPy CSR array, which has no type to check."""
_Array = TypeVar("_Array", bound=NDArray[Any])


def dense(matrix: Matrix) -> Floats:
    """A matrix as a NumPy array."""
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def read_only(array: _Array) -> _Array:
    """A view that cannot be changed, to show to a user's class."""
    view = array.view()
    view.setflags(write=False)
    return view


def protect_arrays(record: object) -> None:
    """Puts `read_only` views in place of a record's arrays."""
    held = vars(record)
    held.update({name: read_only(a) for name, a in held.items() if isinstance(a, np.ndarray)})


def seeded(seed: int) -> np.random.Generator:
    """NumPy's generator for a run's seed, which like WEKA's may be negative."""
    return np.random.default_rng(int(seed) % 2**64)
