"""A code matrix, and what can be said about it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.errors import InputError, require
from wekaecoc.pickles import Lasting

if TYPE_CHECKING:
    import matplotlib.figure


class Dichotomy(NamedTuple):
    """One column, as a learner gets it. On the same rows, equal ones give the same model."""

    cells: bytes
    """A signed byte for each class."""
    own_labels: bool
    """Whether its two sides go by their classes' labels. Some learners seed from those names."""

    @property
    def matrix_column(self) -> Ints:
        """The cells, as -1, 0 and +1."""
        return np.frombuffer(self.cells, np.int8)

    @property
    def key(self) -> bytes:
        """What stands for it in the cache."""
        return (b"p" if self.own_labels else b"i") + self.cells


@dataclass(frozen=True, eq=False, repr=False)
class Code(Lasting):
    """A code matrix: a codeword per class, and a dichotomy per column. A notebook draws it.

    Parameters
    ----------
    matrix : array of shape (k, n)
        Cells of -1, 0 and +1. A 0 leaves the class out of that column's training rows.
    spec : str
        What reports call it.
    own_labels : bool, default False
        Each column sets one class against another, and the learner sees their own labels.
    own_column : bool, default False
        Class i is the one positive class of column i, and `weka-sum` scores it by that column
        alone, as WEKA's one-against-all does. Otherwise it sums over all the columns.
    left_out : tuple of int, default ()
        Classes that take no part in decoding, and never win: those that had no rows when the
        code was designed from data.
    view_columns : int, default 0
        In a scheme with views, how many columns share each. Training sets it.

    Examples
    --------
    >>> code = wekaecoc.make_code("ovo", 4)
    >>> code.class_count, code.columns, code.least_row_distance()
    (4, 6, 3.5)
    """

    matrix: Ints
    spec: str
    own_labels: bool = False
    own_column: bool = False
    left_out: tuple[int, ...] = ()
    view_columns: int = 0

    @property
    def class_count(self) -> int:
        """The number of classes, k."""
        return int(self.matrix.shape[0])

    @property
    def columns(self) -> int:
        """The code's length, n."""
        return int(self.matrix.shape[1])

    @cached_property
    def dichotomies(self) -> list[Dichotomy]:
        """Each column, as a learner gets it."""
        return [Dichotomy(cells.tobytes(), self.own_labels) for cells in self.matrix.T.astype("i1")]

    @cached_property
    def distinct(self) -> tuple[Ints, Ints]:
        """Where each distinct column first appears, and which of those each column is.

        Columns with different views are different models, whatever their cells.
        """
        seen: dict[tuple[int, Dichotomy], int] = {}
        size = self.view_columns or self.columns
        columns = ((number // size, cells) for number, cells in enumerate(self.dichotomies))
        which = [seen.setdefault(column, len(seen)) for column in columns]
        return np.unique(which, return_index=True)[1], np.array(which)

    @property
    def first_columns(self) -> Ints:
        """Where each distinct column first appears. One model is trained for each of these."""
        return self.distinct[0]

    @property
    def model_of_column(self) -> Ints:
        """For each column, the position in `first_columns` of the one that it equals."""
        return self.distinct[1]

    @property
    def constant(self) -> Flags:
        """The columns that lack a +1 or a -1."""
        return np.asarray((self.matrix.max(axis=0) < 1) | (self.matrix.min(axis=0) > -1))

    @property
    def repeated(self) -> Flags:
        """The columns that equal an earlier one."""
        return np.asarray(self.first_columns[self.model_of_column] != np.arange(self.columns))

    def row_distances(self) -> Floats:
        """Generalised Hamming distances between codewords: a zero on either side costs a half."""
        products = np.zeros((self.class_count, self.class_count))
        for start in range(0, self.columns, 4096):  # A long code as floats would fill the memory.
            rows = self.matrix[:, start : start + 4096].astype(np.float32)
            products += rows @ rows.T
        return np.asarray((self.columns - products) / 2 * (1 - np.eye(self.class_count)))

    def _distances_of_pairs(self) -> Floats:
        """Between every two classes that are not left out. A lone class is 0 from itself."""
        kept = np.delete(np.arange(self.class_count), self.left_out)
        first, second = np.triu_indices(len(kept), min(1, len(kept) - 1))
        return np.asarray(self.row_distances()[kept[first], kept[second]])

    def least_row_distance(self) -> float:
        """The least of `row_distances` between two classes that are not left out."""
        return float(self._distances_of_pairs().min())

    def greatest_row_distance(self) -> float:
        """The greatest of `row_distances` between two classes that are not left out."""
        return float(self._distances_of_pairs().max())

    def least_column_distance(self) -> float | None:
        """The least distance between two columns, where a column's negation counts as itself."""
        if self.columns < 2:
            return None
        columns = self.matrix.T.astype(np.float32)
        overlap = 0.0
        for start in range(0, self.columns, 256):
            products = np.abs(columns[start : start + 256] @ columns[start:].T)
            np.fill_diagonal(products, 0)
            overlap = max(overlap, float(products.max()))
        return (self.class_count - overlap) / 2

    def plot(self, labels: Sequence[str] | None = None) -> "matplotlib.figure.Figure":
        """Draws the matrix, with a row for each class.

        Parameters
        ----------
        labels : list of str, optional
            The classes' names. By default they go by number, from 1.

        Returns
        -------
        matplotlib.figure.Figure

        Raises
        ------
        InputError
            If there is not one label for each class.

        Examples
        --------
        >>> wekaecoc.make_code("ovo", 4).plot().axes[0].get_title()
        'ovo'
        """
        from wekaecoc.reporting.figure import matrix_figure

        names = None if labels is None else list(map(str, labels))
        require(
            names is None or len(names) == self.class_count,
            f"give one label for each of the code's {self.class_count} classes",
        )
        return matrix_figure(self.matrix, self.spec, names)

    def _repr_png_(self) -> bytes:
        from wekaecoc.reporting.figure import rendered

        return rendered(self.plot(), "png")

    def __repr__(self) -> str:
        return f"<Code {self.spec}: {self.class_count} classes, {self.columns} columns>"


def flaw(matrix: Ints, left_out: Collection[int] = ()) -> str | None:
    """Why this matrix cannot tell its classes apart, if it cannot."""
    seen: dict[bytes, int] = {}
    for number, row in enumerate(matrix, 1):
        if number - 1 in left_out:
            continue
        if not row.any():
            return f"row {number} is all zeros"
        if (first := seen.setdefault(row.tobytes(), number)) != number:
            return f"rows {first} and {number} are the same"
    return None


def checked(cells: object, classes: int, what: str, left_out: Collection[int] = ()) -> Ints:
    """The cells as a matrix, if they are a valid code for this many classes."""
    try:
        matrix = np.asarray(cells)
    except ValueError:
        raise InputError(f"{what} needs rows of equal length") from None
    if matrix.ndim != 2 or len(matrix) != classes:
        raise InputError(f"{what} needs one row for each of the {classes} classes")
    if not all(np.isin(row, (-1, 0, 1)).all() for row in matrix):
        raise InputError(f"{what} may hold only -1, 0 and 1")
    if reason := flaw(matrix := matrix.astype(np.int8), left_out):
        raise InputError(f"{what} is not valid: {reason}")
    if (matrix >= 0).all():
        raise InputError(
            f"{what} has no -1; a 0 leaves a class out, so write -1 for the other side"
        )
    return matrix
