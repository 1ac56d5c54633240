"""Class trees whose every node takes the split that separates its rows best."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.information import Potentials
from wekaecoc.codes.designed.search import ranked_splits
from wekaecoc.codes.designed.tree import classes_with_rows, column_of, tree_columns
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require


def _forest(training: TrainingSet, trees: int, rng: np.random.Generator) -> Ints:
    """The distinct columns of up to this many trees."""
    potentials, members = Potentials.of(training, rng), classes_with_rows(training)
    used: dict[bytes, Ints] = {}

    def best_split(node: Ints) -> Flags:
        """The best that no earlier tree took, or else the best of all."""
        merit = potentials.among(node)
        for side in ranked_splits(merit):
            if column_of(node, side, training.classes).tobytes() not in used:
                return side
        return next(ranked_splits(merit))

    for _ in range(trees):
        tree = tree_columns(members, training.classes, best_split)
        new = {column.tobytes(): column for column in tree if column.tobytes() not in used}
        if not new:  # Every later tree would be this one again.
            break
        used |= new
    return np.column_stack(list(used.values()))


class Decoc(Coder):
    """One class tree, with the best-separated split at each node.

    Discriminant ECOC (Pujol, Radeva and Vitrià, 2006). Splits are judged by quadratic mutual
    information, and found by floating search. No dichotomizer is trained to design it.

    Examples
    --------
    The cars, opel and saab, are parted last:

    >>> wekaecoc.design_code("vehicle", "decoc").matrix.tolist()
    [[-1, -1, 0], [-1, 1, 0], [1, 0, -1], [1, 0, 1]]
    """

    name = "decoc"

    def length(self, classes: int) -> int:
        """The number of columns if every class has rows."""
        return classes - 1

    def design(self, training: TrainingSet, rng: np.random.Generator) -> Ints:
        """The tree's columns. See `Coder.design`."""
        return _forest(training, 1, rng)


@dataclass(frozen=True)
class Forest(Coder):
    """Several `decoc` trees, each from the best splits still unused.

    Forest-ECOC (Escalera, Pujol and Radeva, 2007). A node with no unused split, such as a pair of
    classes that an earlier tree parted, adds no column.

    Parameters
    ----------
    trees : int
        How many trees are grown. The first is that of `decoc`.

    Examples
    --------
    >>> wekaecoc.design_code("vehicle", "forest:2").columns
    5
    """

    name = "forest"
    example = "3"
    trees: int

    def __post_init__(self) -> None:
        require(self.trees >= 1, "it needs at least one tree")

    def length(self, classes: int) -> int:
        """The number of columns if every class has rows, and no split comes twice."""
        return self.trees * (classes - 1)

    def design(self, training: TrainingSet, rng: np.random.Generator) -> Ints:
        """The trees' columns. See `Coder.design`."""
        return _forest(training, self.trees, rng)
