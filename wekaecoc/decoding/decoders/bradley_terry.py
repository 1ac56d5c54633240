"""The class distribution that best explains the outputs, in a generalised Bradley-Terry model.

Given a distribution q, let a and b be its sums over a column's +1 and -1 classes. The column should
then answer +1 with probability a / (a + b). The decoder looks for the q of least cross-entropy,

    loss(q) = -sum over the columns of P log(a / (a + b)) + (1 - P) log(b / (a + b)),

by a multiplicative update that never raises it. Alone, that update can need thousands of steps, so
it is extrapolated by SQUAREM (Varadhan and Roland, 2008). A class tree, on which the update is
slowest, needs none: the products of the probabilities down its paths match every output exactly.

Arrays here have the rows of data along their *last* axis. Every sum is exact, or adds in a fixed
order, so a row's result does not depend on the rows beside it, even in its last bit. Only a fixed
number of steps gives that up, for the speed of dense products.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Literal

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import ScoringDecoder, TrainingSummary
from wekaecoc.decoding.outputs import positive_probability
from wekaecoc.errors import require

LEAST_PROBABILITY = 0.001
"""Outputs are kept this far from 0 and 1, so that no one column can rule a class out."""
_TOLERANCE = 1e-9
"""A row has converged when an update moves no probability by more than this, ..."""
_GROWTH_TOLERANCE = 1e-5
"""... and raises none, however small, by more than this share of itself."""
_MOST_CYCLES = 1000
"""A row that has not converged by then keeps its last distribution."""
_ALLOWED_RISE = 1.0
TIE = 1e-6
"""Probabilities this close to the greatest are tied with it."""
_LEAST_LOG = -200.0
"""No probability falls further below the greatest, so that none underflows to 0."""
_OUTPUTS_AT_ONCE, _OUTPUTS_IN_CACHE = 1 << 17, 1 << 14
START_SHARPNESS = 6.0
"""A fixed number of steps starts from the softmax of this times each class's `agreements`."""
_DENSE_FROM = 0.1
"""With this share of non-zero cells, dense products are the faster."""
_MANY_CLASSES = 100
"""Up to here, every code is summed by sparse products, so that saved models keep every digit."""


def _sparse(flags: Flags) -> Any:
    """As a sparse matrix of ones. SciPy's own conversion takes longer than a short decoding."""
    from scipy.sparse import csr_array

    indices, starts = np.nonzero(flags)[1], np.append(0, flags.sum(axis=1).cumsum())
    return csr_array((np.ones(len(indices)), indices.copy(), starts), flags.shape)


@lru_cache(maxsize=8)
def _row_of_ones(size: int) -> Any:
    return _sparse(np.ones((1, size), bool))


class _Likelihood:
    """The loss and its update, for a matrix of k classes by n columns that have both sides.

    A distribution `q` is k by rows. Its `sides` are 2n by rows: every a, and then every b. So are
    the `targets`: every P, and then every 1 - P. It sums by sparse products, which unlike
    dense ones add in a fixed order.
    """

    order: Literal["C", "F"] = "C"
    """The layout in memory in which its sums are fastest."""

    def __init__(self, matrix: Ints, *, dense: bool = False) -> None:
        ones = partial(np.ascontiguousarray, dtype=float) if dense else _sparse
        self._cells_of_class = np.count_nonzero(matrix, axis=1, keepdims=True)
        self._columns, self._binary = matrix.shape[1], matrix.all()
        is_on_side = np.hstack([matrix > 0, matrix < 0])
        self._sides_of_class = ones(is_on_side)  # k by 2n
        self._classes_of_side = ones(is_on_side.T)  # 2n by k
        self._columns_of_class = ones(matrix != 0)  # k by n

    def total(self, values: Floats) -> Floats:
        """The sum along the first axis, for each row."""
        # Both add in order, which `sum` does not for a single row. The first is quicker to start.
        if values.size < 3000:
            return np.asarray(values.cumsum(axis=0)[-1])
        return np.asarray((_row_of_ones(len(values)) @ values)[0])

    def sides(self, q: Floats) -> Floats:
        """Every a and b, or all of a row's times one number."""
        return np.asarray(self._classes_of_side @ q)

    def stepped(self, q: Floats, sides: Floats, targets: Floats) -> Floats:
        """Multiplies q_i by (sum of P / a or (1 - P) / b, by i's side) / (sum of 1 / (a + b))."""
        q = q * (self._sides_of_class @ (targets / sides))
        if not self._binary:  # Otherwise a + b is 1, and every class has the same divisor.
            q /= self._columns_of_class @ (1 / (sides[: self._columns] + sides[self._columns :]))
        return np.asarray(q)

    def agreements(self, targets: Floats) -> Floats:
        """Each class's mean of m (2P - 1) over its non-zero cells m, from -1 to 1."""
        return np.asarray(2 * (self._sides_of_class @ targets) / self._cells_of_class - 1)

    def path_products(self, targets: Floats) -> Floats:
        """Each class's product of the probabilities of its sides."""
        return self.distribution(self._sides_of_class @ np.log(targets))

    def updated(self, q: Floats, targets: Floats, sides: Floats | None = None) -> Floats:
        q = self.stepped(q, self.sides(q) if sides is None else sides, targets)
        return np.asarray(q / self.total(q))

    def converged(self, q: Floats, updated: Floats) -> Flags:
        return _is_still(q, updated)

    def distribution(self, log_q: Floats) -> Floats:
        """The distribution with these logarithms, but for a constant."""
        q = np.exp(np.maximum(log_q - log_q.max(axis=0), _LEAST_LOG))
        return np.asarray(q / self.total(q))

    def loss(self, sides: Floats, targets: Floats) -> Floats:
        both = sides[: len(sides) // 2] + sides[len(sides) // 2 :]
        return -self.total(targets * np.log(sides / np.concatenate([both, both])))


class _ByWholeNumbers(_Likelihood):
    """For a binary code of many classes, on which a dense product is many times faster.

    Such a product adds in an order that depends on the number of rows. So its terms are first
    scaled and rounded up to whole numbers, whose sums below 2^53 are exact in any order. A sum over
    the -1 cells is then the whole less that over the +1 cells, which halves the work. A code with
    zeros cannot be treated so: both sides of a column may be far smaller than the rounding.
    """

    order = "F"

    def __init__(self, matrix: Ints) -> None:
        self._columns = matrix.shape[1]
        self._positive = np.column_stack([matrix > 0, np.ones(len(matrix))])  # k by n + 1

    def total(self, values: Floats) -> Floats:
        return np.asarray(np.asfortranarray(values).sum(axis=0))  # Each row is summed by itself.

    def sides(self, q: Floats) -> Floats:
        sums = (np.ceil(q * 2.0**52).T @ self._positive).T
        return np.concatenate([sums[:-1], sums[-1] - sums[:-1]])

    def stepped(self, q: Floats, sides: Floats, targets: Floats) -> Floats:
        ratios = targets / sides
        ratios = np.ceil(ratios * (2.0**52 / self.total(ratios)))
        positive, negative = ratios[: self._columns], ratios[self._columns :]
        terms = np.vstack([positive - negative, self.total(negative)])
        return np.asarray(q * (terms.T @ self._positive.T).T)

    def converged(self, q: Floats, updated: Floats) -> Flags:
        """The last tenfold takes a third of the time, and moves a probability by 1e-4 or so."""
        return _is_still(q, updated, np.where(_lead(updated) > 0.01, 10.0, 1.0))


def _is_tree(matrix: Ints) -> bool:
    """Whether the columns split all the classes, and then each side again, down to single ones."""
    if matrix.shape[1] != len(matrix) - 1:
        return False
    nodes = {(column != 0).tobytes() for column in matrix.T}
    sides = {(column == side).tobytes() for side in (-1, 1) for column in matrix.T}
    return len(nodes) == matrix.shape[1] and nodes - sides == {np.ones(len(matrix), bool).tobytes()}


def _is_still(q: Floats, updated: Floats, slack: Floats | float = 1.0) -> Flags:
    still = np.abs(updated - q).max(axis=0) <= slack * _TOLERANCE
    return np.asarray(still & ((updated / q).max(axis=0) <= 1 + slack * _GROWTH_TOLERANCE))


def _lead(q: Floats) -> Floats:
    """How far the greatest probability is above the next."""
    second, first = np.partition(q, -2, axis=0)[-2:]
    return np.asarray(first - second)


def _extrapolated(
    likelihood: _Likelihood, q: Floats, once: Floats, twice: Floats, longest: Floats
) -> tuple[Floats, Floats]:
    """SQUAREM's jump in log q, from q and two updates of it, and its length, up to `longest`."""
    change = np.log(once / q)
    curvature = np.log(twice / once) - change
    # Both sums weigh a class by its probability, so that vanishing classes do not set the length.
    along = likelihood.total(q * curvature * change)
    across = likelihood.total(q * curvature**2)
    length = np.clip(-along / (across + 1e-300), 1, longest)
    return likelihood.distribution(np.log(q) + 2 * length * change + length**2 * curvature), length


def _minimise(likelihood: _Likelihood, targets: Floats, class_count: int) -> Floats:
    """The distributions, k by rows. Each row stops on its own, once it has converged."""
    rows, order = np.arange(targets.shape[1]), likelihood.order
    targets = np.asarray(targets, order=order)
    q = np.full((class_count, len(rows)), 1 / class_count, order=order)
    result, longest, sides = np.empty_like(q), np.full(len(rows), 4.0), likelihood.sides(q)
    loss = likelihood.loss(sides, targets)
    for cycle in range(1, _MOST_CYCLES + 1):
        result[:, rows] = once = likelihood.updated(q, targets, sides)
        left = ~likelihood.converged(q, once)
        if not left.any():
            break
        if not left.all():
            rows, longest, loss = rows[left], longest[left], loss[left]
            targets, q, once = (np.asarray(a[:, left], order=order) for a in (targets, q, once))

        twice = likelihood.updated(once, targets)
        jumped, length = _extrapolated(likelihood, q, once, twice, longest)
        q = likelihood.updated(jumped, targets)
        # A jump may raise the loss a little, which halves the cycles. The allowances have a finite
        # sum, so the loss still settles. A refused jump gives way to the two plain updates.
        sides = likelihood.sides(q)
        jumped_loss = likelihood.loss(sides, targets)
        kept = jumped_loss <= loss + _ALLOWED_RISE / cycle**2
        longest = np.where(kept & (length == longest), 4 * longest, longest)
        if not kept.all():
            q[:, ~kept] = twice[:, ~kept]
            sides[:, ~kept] = likelihood.sides(twice[:, ~kept])
            longest = np.where(kept, longest, np.maximum(length / 4, 1))
        loss = np.where(kept, jumped_loss, loss)
    return result


def _after_steps(likelihood: _Likelihood, targets: Floats, steps: int) -> Floats:
    """The distributions, k by rows. An update keeps q's scale, so only the last is normalised."""
    q = np.exp(START_SHARPNESS * likelihood.agreements(targets))
    for _ in range(steps):
        q = likelihood.stepped(q, likelihood.sides(q), targets)
    return np.asarray(q / q.sum(axis=0))


def informative(code: Code, training: TrainingSummary) -> tuple[Ints, Ints]:
    """The columns that say anything, and the classes in those."""
    columns = np.flatnonzero(training.trained & ~code.constant)
    return columns, np.flatnonzero(code.matrix[:, columns].any(axis=1))


@lru_cache(maxsize=4)  # To make these takes longer than to decode a row.
def _fitter(
    code: Code, training: TrainingSummary, steps: int | None
) -> tuple[Ints, Ints, Callable[[Floats], Floats]]:
    """The `informative` columns and classes, and what turns their targets into q."""
    columns, classes = informative(code, training)
    matrix = code.matrix[classes][:, columns]
    if steps is not None:
        products = _Likelihood(matrix, dense=bool(np.mean(matrix != 0) > _DENSE_FROM))
        return columns, classes, partial(_after_steps, products, steps=steps)
    if _is_tree(matrix):
        return columns, classes, _Likelihood(matrix).path_products
    is_dense = len(matrix) > _MANY_CLASSES and matrix.all()
    likelihood = _ByWholeNumbers(matrix) if is_dense else _Likelihood(matrix)
    return columns, classes, partial(_minimise, likelihood, class_count=len(matrix))


@dataclass(frozen=True)
class BradleyTerry(ScoringDecoder):
    """The class probabilities that best explain the outputs.

    A column should answer +1 with probability a / (a + b), where a and b sum the probabilities of
    its +1 and -1 classes (Zadrozny, 2001; Huang, Weng and Lin, 2006). Outputs are clipped to 0.001
    to 0.999. Each row is iterated until an update moves no probability by over 1e-9, or 1e-8 if a
    binary code has more than 100 classes and one of them clearly leads.

    Constant columns, and columns that had no training rows, say nothing and are left out. A class
    that appears in no other column gets probability 0.

    Parameters
    ----------
    power : float, default 1
        The probabilities are raised to it, and normalised. Columns that err apart, as under views,
        give too modest ones, which a power above 1 sharpens. It changes no class.
    steps : int, optional
        Make this many updates, up to 50, in place of converging. They start from the softmax of 6
        times each class's mean agreement with the outputs. With a long random code, a few are as
        accurate, and many times faster. A row's probabilities may then differ in their last
        digits with the rows beside it.

    Examples
    --------
    >>> ova = wekaecoc.make_code("ova", 3)
    >>> wekaecoc.decode([[0.7, 0.2, 0.1]], ova, "bradley-terry", scores=True).scores.round(6)
    array([[0.7, 0.2, 0.1]])
    """

    name = "bradley-terry"
    power: float = 1.0
    steps: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        require(0.1 <= self.power <= 10, "the power must be from 0.1 to 10")
        # An update can lower a probability a thousandfold, so many more could underflow.
        require(self.steps is None or 0 <= self.steps <= 50, "the steps must be from 0 to 50")

    def class_scores(self, code: Code, training: TrainingSummary, answers: Floats) -> Floats:
        """The fitted probabilities, rows by classes. See `ScoringDecoder.class_scores`."""
        columns, classes, fitted = _fitter(code, training, self.steps)
        if not len(columns):
            return np.full((len(answers), code.class_count), 1 / code.class_count)
        q = np.zeros((len(answers), code.class_count))
        at_once = _OUTPUTS_AT_ONCE if self.steps is None else _OUTPUTS_IN_CACHE
        step = max(8, at_once // max(len(columns), len(classes)))
        for start in range(0, len(answers), step):
            rows = slice(start, start + step)
            probabilities = positive_probability(answers[rows]).T[columns]
            probabilities = probabilities.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
            q[rows, classes] = fitted(np.concatenate([probabilities, 1 - probabilities])).T
        # Classes that the outputs treat alike differ only by rounding. Make them equal, so that
        # the tie goes to the lowest.
        greatest = q.max(axis=1, keepdims=True)
        q = np.where(q >= greatest - TIE, greatest, q) ** self.power
        return np.asarray(q / q.cumsum(axis=1)[:, -1:])
