"""Binary codes improved by hill climbing."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.errors import require

_STEPS = 4000
_PATIENCE = 300


def _key(column: Ints) -> bytes:
    """The same for a column and its complement."""
    return bytes((column == column[0]).tobytes())


def _climb(matrix: Ints, taken: set[bytes], steps: int, rng: np.random.Generator) -> int:
    """Flips cells in place to part the nearest rows, and returns the steps that are left.

    The energy sums 4^-distance over the pairs, so the least distance weighs most.
    """
    k, n = matrix.shape
    distance = (n - matrix.astype(float) @ matrix.T) / 2 + np.diag([np.inf] * k)
    idle = 0
    while steps > 0 and idle < _PATIENCE:
        steps, idle = steps - 1, idle + 1
        least = distance.min()
        row = rng.choice(np.flatnonzero(distance.min(axis=1) <= least + (rng.random() < 0.5)))
        energy = 4.0 ** (least - distance[row])
        change = energy @ np.where(matrix == matrix[row], -0.75, 3.0)
        # Noise lets the climb cross plateaus and shallow dips.
        for column in np.argsort(change + rng.normal(0, 0.3, n))[:8]:
            flipped = matrix[:, column].copy()
            flipped[row] *= -1
            if _key(flipped) not in taken and change[column] < rng.exponential(0.3):
                taken ^= {_key(flipped), _key(matrix[:, column])}
                distance[row] += matrix[:, column] * matrix[row, column]
                distance[:, row] = distance[row]
                matrix[:, column] = flipped
                break
        if distance.min() > least:
            return steps
    return steps


@dataclass(frozen=True)
class Hill(Coder):
    """A binary code of any length, improved to keep its rows far apart.

    Hill climbing seeks the greatest least row distance. No column is constant, and none repeats or
    negates another.

    Parameters
    ----------
    columns : int
        The code's length.

    Examples
    --------
    >>> wekaecoc.make_code("hill:7", 8).least_row_distance()
    4.0
    """

    name = "hill"
    example = "10"
    columns: int

    def length(self, classes: int) -> int:
        """The columns asked for, if they can be distinct and tell the classes apart."""
        fewest, most = (classes - 1).bit_length(), (1 << classes - 1) - 1
        require(
            self.columns >= fewest, f"code '{self}' needs {fewest} columns for {classes} classes"
        )
        require(
            self.columns <= most,
            f"code '{self}' cannot be built: {classes} classes have only {most:,} distinct "
            "binary columns, which is exhaustive",
        )
        return self.columns

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The best code that the climb passes through."""
        matrix, taken = self._start(classes, rng)
        best, widest = matrix.copy(), -np.inf
        steps = _STEPS if self.columns <= 1000 else _STEPS // 20
        while True:
            products = matrix.astype(float) @ matrix.T
            if (width := -products[np.triu_indices(classes, 1)].max()) > widest:
                best, widest = matrix.copy(), width
            if steps == 0:
                return best
            steps = _climb(matrix, taken, steps, rng)

    def _start(self, classes: int, rng: np.random.Generator) -> tuple[Ints, set[bytes]]:
        """Begins with the bits of the classes' numbers, so that the rows are distinct."""
        numbers = rng.permutation(classes)
        columns = [numbers >> bit & 1 for bit in range((classes - 1).bit_length())]
        taken = {_key(column) for column in [*columns, np.zeros(classes, int)]}
        while len(columns) < self.columns:
            if _key(column := rng.integers(2, size=classes)) not in taken:
                taken.add(_key(column))
                columns.append(column)
        return (2 * np.array(columns).T - 1).astype(np.int8), taken
