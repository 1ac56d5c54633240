"""Ensembles of nested dichotomies."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.tree import classes_with_rows, tree_columns
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require


def _random_side(count: int, rng: np.random.Generator) -> Flags:
    """One branch at the root of a tree that is drawn uniformly from all trees on `count` classes.

    There are t(j) = 1 * 3 * ... * (2j - 3) trees on j classes. So the branch holds j classes with
    a chance in proportion to C(count, j) t(j) t(count - j).
    """
    sizes = np.arange(1, count)
    log_trees = np.cumsum(np.log(np.maximum(2 * sizes - 3, 1)))
    log_factorials = np.cumsum(np.log(sizes))
    log_ways = log_trees - log_factorials  # t(j) / j!
    log_chance = log_ways + log_ways[::-1]
    chance = np.exp(log_chance - log_chance.max())
    return np.asarray(rng.permutation(count) < rng.choice(sizes, p=chance / chance.sum()))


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
