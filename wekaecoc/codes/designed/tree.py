"""Trees of classes as codes: each node is a column that sets its two branches apart.

`nested` draws its trees at random. In `decoc` and `forest`, every node takes the split that
separates its rows best.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.points import classes_with_rows
from wekaecoc.codes.designed.splits import Potentials, ranked_splits
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require


def column_of(members: Ints, side: Flags, classes: int) -> Ints:
    """The column that sets the flagged `members` against the other `members`.

    The first member's side is -1, so that a split has one column whichever side is flagged.
    """
    column = np.zeros(classes, np.int8)
    column[members] = np.where(side == side[0], -1, 1)
    return column


def tree_columns(members: Ints, classes: int, split: Callable[[Ints], Flags]) -> list[Ints]:
    """The columns of a tree over some classes, each node before its branches.

    Parameters
    ----------
    members : array of int
        The classes at the root, in rising order.
    classes : int
        The number of all classes, which is a column's length.
    split : callable
        Given a node's classes, flags those that go down one branch.

    Returns
    -------
    list of arrays of shape (classes,)
        One column fewer than there are members.
    """
    columns, waiting = [], [members]
    while waiting:
        node = waiting.pop()
        if len(node) > 1:
            column = column_of(node, split(node), classes)
            columns.append(column)
            waiting += [np.flatnonzero(column == 1), np.flatnonzero(column == -1)]
    return columns


def _random_side(count: int, rng: np.random.Generator) -> Flags:
    """One branch at the root of a tree that is drawn uniformly from all trees on `count` classes.

    There are t(j) = 1 * 3 * ... * (2j - 3) trees on j classes. So the branch holds j classes with
    a probability in proportion to C(count, j) t(j) t(count - j).
    """
    sizes = np.arange(1, count)
    log_trees = np.cumsum(np.log(np.maximum(2 * sizes - 3, 1)))
    log_factorials = np.cumsum(np.log(sizes))
    log_ways = log_trees - log_factorials  # t(j) / j!
    log_probability = log_ways + log_ways[::-1]
    probability = np.exp(log_probability - log_probability.max())
    return np.asarray(rng.permutation(count) < rng.choice(sizes, p=probability / probability.sum()))


@dataclass(frozen=True)
class Nested(Coder):
    """Random class trees: an ensemble of nested dichotomies.

    Each tree is drawn uniformly from all trees over the classes that have training rows (Frank and
    Kramer, 2004). A column that several trees share is repeated, and trained once.

    Parameters
    ----------
    trees : int
        How many trees stand side by side.

    Examples
    --------
    >>> wekaecoc.design_code("vehicle", "nested:5").columns
    15
    """

    name = "nested"
    example = "4"
    trees: int

    def __post_init__(self) -> None:
        require(self.trees >= 1, "it needs at least one tree")

    def length(self, classes: int) -> int:
        """The number of columns if every class has rows."""
        return self.trees * (classes - 1)

    def design(self, training: TrainingSet, rng: np.random.Generator) -> Ints:
        """The trees' columns. See `Coder.design`."""
        members, columns = classes_with_rows(training), []
        for _ in range(self.trees):
            columns += tree_columns(
                members, training.classes, lambda node: _random_side(len(node), rng)
            )
        return np.column_stack(columns)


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
    The cars, opel and saab, are separated last:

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
