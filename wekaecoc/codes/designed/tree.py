"""Trees of classes as codes: each node is a column that sets its two branches apart.

`nested` draws its trees at random. In `decoc` and `forest`, every node takes the split that
separates its rows best by quadratic mutual information, in a sequential forward floating search.

Let f_i be a Parzen estimate of class i's density, p_i its share of a node's weight, and f the
mixture of them all. The quadratic mutual information between a row and its side of a split is

    I(A) = 2 * integral of (sum over the classes i in side A of p_i (f_i - f))^2.

It depends on the rows only through the integrals of f_i f_j, which for Gaussian windows are mean
kernel values between two classes' rows. These *potentials* are worked out once, k by k. Any split
of any node is then judged without going back to the rows.

A split is a flag for each class, true on side A. Its merit is the sum of a symmetric matrix Q over
A by A, as `Potentials.among` gives it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, dense
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.points import (
    as_points,
    classes_with_rows,
    dense_if_full,
    over_class_spread,
    sample_of_rows,
    warn_that_nothing_varies,
)
from wekaecoc.codes.training_set import SparseMatrix, TrainingSet
from wekaecoc.errors import require

_MOST_ROWS = 3000
"""Beyond this many rows, the larger classes are sampled, so the cost stops growing."""
_DISTANCES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Potentials:
    """All that quadratic mutual information needs to know about the training rows."""

    class_weights: Floats
    """Shape (k,): the summed weights of each class's rows."""
    kernel_means: Floats
    """Shape (k, k): the weighted mean of the kernel over a row of one class and one of another."""

    @classmethod
    def of(cls, training: TrainingSet, rng: np.random.Generator) -> "Potentials":
        """Measures some training rows. `rng` draws the sample, if there are very many."""
        class_weights = np.bincount(training.y, training.weights, training.classes).astype(float)
        indices = sample_of_rows(training, _MOST_ROWS, rng)
        y, weights = training.y[indices], training.weights[indices]
        shares = weights / np.bincount(y, weights)[y]  # Of each row in its class's sample.
        points = as_points(training.sparse_X(indices), training.attributes)
        points = over_class_spread(points, y, shares * class_weights[y])
        # Windows whose deviation is half the greatest distance give a kernel of this width.
        width = max(float(squared.max()) for _, squared in _squared_distances(points))
        if width < 1e-12:
            warn_that_nothing_varies()
            return cls(class_weights, np.eye(training.classes))
        return cls(class_weights, _kernel_means(points, width, y, shares, training.classes))

    def among(self, members: Ints) -> Floats:
        """The matrix Q, members by members, for which I(A) is the sum of Q over A by A."""
        shares = self.class_weights[members] / self.class_weights[members].sum()
        means = self.kernel_means[np.ix_(members, members)]
        with_mixture = means @ shares
        centred = means - with_mixture - with_mixture[:, None] + shares @ with_mixture
        return np.asarray(2 * np.outer(shares, shares) * centred)


def _squared_distances(points: SparseMatrix) -> Iterator[tuple[slice, Floats]]:
    """A block of the points at a time, with the matrix of all points by those in the block."""
    count, lengths = points.shape[0], np.asarray(points.multiply(points).sum(axis=1)).ravel()
    points = dense_if_full(points)
    step = max(1, _DISTANCES_AT_ONCE // count)
    for start in range(0, count, step):
        block = slice(start, start + step)
        products = dense(points @ points[block].T)
        yield block, lengths[:, None] + lengths[block] - 2 * products


def _kernel_means(
    points: SparseMatrix, width: float, y: Ints, shares: Floats, classes: int
) -> Floats:
    """Classes by classes: the mean of exp(-squared distance / width), with rows by their shares."""
    from scipy.sparse import csr_array

    membership = csr_array((shares, (np.arange(len(y)), y)), shape=(len(y), classes))
    means = np.zeros((classes, classes))
    for block, squared in _squared_distances(points):
        by_class = membership.T @ np.exp(-squared / width)  # Classes by the block's rows.
        means += membership[block].T @ by_class.T
    return means


_DIGITS = 12
"""Merits that agree to this many digits are tied, so that rounding does not choose a split."""


def ranked_splits(merit: Floats) -> Iterator[Flags]:
    """Every split that the search looks at, the best first. A split may come more than once.

    Side A starts empty. The search adds the class that gives it the most merit. It then takes
    classes out again for as long as that beats the best side yet seen of the smaller size, and
    goes on until A holds every class.

    Parameters
    ----------
    merit : array of shape (m, m)
        The matrix Q, for 2 classes or more.

    Yields
    ------
    array of bool, shape (m,)
        Neither side is empty.
    """
    count = len(merit)
    merit = merit / max(np.abs(merit).max(), np.finfo(float).tiny)
    side, best_of_size = np.zeros(count, bool), np.full(count + 1, -np.inf)
    with_side = np.zeros(count)  # Each class's sum of Q over side A.
    visited, one_move_away = [], []
    while (size := int(side.sum())) < count:
        direction = np.where(side, -1, 1)
        after_move = with_side[side].sum() + 2 * direction * with_side + merit.diagonal()
        after_move = after_move.round(_DIGITS)
        visited.append(side.copy())
        one_move_away.append(after_move)

        moved = int(np.where(side, after_move, -np.inf).argmax())
        if size < 2 or after_move[moved] <= best_of_size[size - 1]:
            moved = int(np.where(side, -np.inf, after_move).argmax())
        side[moved] = ~side[moved]
        with_side += direction[moved] * merit[moved]
        size += direction[moved]
        best_of_size[size] = max(best_of_size[size], after_move[moved])

    for index in np.argsort(-np.concatenate(one_move_away), kind="stable"):
        step, moved = divmod(int(index), count)
        split = visited[step].copy()
        split[moved] = ~split[moved]
        if split.any() and not split.all():
            yield split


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
