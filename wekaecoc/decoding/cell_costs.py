"""A decoder applied to one code, in exact arithmetic. Here k counts classes, and n columns.

Costs are rounded to a power-of-two quantum, so small that it stays within a double's own error,
and so large that every sum of them is exact. Sums then do not depend on their order, which is what
lets a strategy that reorders columns, or a matrix product, agree with a plain sum on every row.

Exact early stopping rests on what a decoder promises, so each promise is tried before it is used.
"""

import copy
from collections.abc import Callable
from functools import cached_property

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding.cells import Cells
from wekaecoc.decoding.decoder import (
    Decoder,
    HardDecoder,
    ScoringDecoder,
    TrainingSummary,
)
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.errors import InputError, require

_PROBES = np.vstack([both_sides(np.arange(1001) / 1000), [[0.0, 0.0]]])
"""The answers on which a decoder's range of costs is measured. The last gives neither side any."""
_FEW_PROBES = [900, 130, 620, 710]
_LEVELS = 17
"""A finish is tried at this many totals, from each class's least to its greatest."""


def _costs(decoder: Decoder, answers: Floats) -> Floats:
    costs = np.empty((3, len(answers)))
    try:
        with np.errstate(all="ignore"):
            costs[0], costs[1], costs[2] = decoder.cell_costs(answers)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"the cost of decoder '{decoder}' failed on an array of probabilities ({error}); "
            "use NumPy's functions, such as np.maximum and np.where"
        ) from error
    return costs


def _probed_costs(decoder: Decoder) -> Floats:
    """3 by probes: the costs of a cell of -1, 0 and +1, for probabilities from 0 to 1."""
    costs = _costs(decoder, _PROBES)
    require(
        np.isfinite(costs).all(),
        f"decoder '{decoder}' needs finite costs for all probabilities from 0 to 1",
    )
    require(
        np.allclose(_costs(decoder, _PROBES[_FEW_PROBES]), costs[:, _FEW_PROBES]),
        f"decoder '{decoder}' must price each cell by its own probability alone; to read a row's "
        "outputs together, define class_shares in place of cost",
    )
    return costs


def _checked_weights(decoder: Decoder, code: Code, training: TrainingSummary) -> Floats:
    """k by n: the factor of each cell. The decoder gets copies, which it may change."""
    weights = np.asarray(decoder.weights(copy.deepcopy(code), copy.deepcopy(training)))
    require(
        weights.ndim == 2 and (weights >= 0).all(),
        f"decoder '{decoder}' needs weights of zero or more, for {code.class_count} by "
        f"{code.columns} cells",
    )
    return weights


def _check_finish(
    decoder: Decoder, finish: Callable[[Floats], Floats], floor: Floats, cost_range: Floats
) -> None:
    """Refuses a finish that falls or mixes classes, over each class's range of totals."""
    totals = floor + np.linspace(0, 1, _LEVELS)[:, None] * cost_range  # levels by k
    classes = np.arange(len(floor))
    mixed_levels = (np.arange(_LEVELS)[:, None] + 5 * classes) % _LEVELS
    with np.errstate(all="ignore"):
        distances, mixed = finish(totals), finish(totals[mixed_levels, classes])
    require(
        np.allclose(mixed, distances[mixed_levels, classes], equal_nan=True),
        f"the finish of decoder '{decoder}' must give each class a distance from its own total "
        "alone; or set stops_early = False",
    )
    before, after = distances[:-1], distances[1:]
    require(
        not ((after < before) & ~np.isclose(after, before, atol=0)).any(),
        f"the finish of decoder '{decoder}' falls as the total rises, but the least distance wins; "
        "negate it, or set stops_early = False",
    )


NO_CLASS = -1

_OUTPUTS_AT_ONCE = 1 << 15
"""Few enough to stay in the processor's cache."""
_LEAST_ROWS_AT_ONCE = 16


def first_maximum(distribution: Floats) -> Ints:
    """Each row's most probable class. As in WEKA, it is `NO_CLASS` if every probability is 0."""
    return np.where(distribution.max(axis=1) > 0, distribution.argmax(axis=1), NO_CLASS)


def _keeps(decoder: Decoder, base: type[Decoder], method: str) -> bool:
    """Whether the decoder has the base class's own method, and has not overridden it."""
    return getattr(type(decoder), method) is getattr(base, method)


class CellCosts:
    """A decoder, made ready for one code. It can be kept, and used for any number of rows.

    Each class's total is its `floor`, plus an excess from each of its cells (see `cells.py`). The
    decoder's `finish` turns totals into distances.

    Parameters
    ----------
    decoder : Decoder
    code : Code
    training : TrainingSummary
        What the decoder may know of the training rows.

    Raises
    ------
    InputError
        If the decoder does not fit the code, or its costs, weights or finish are invalid.

    Examples
    --------
    >>> code = wekaecoc.make_code("ova", 3)
    >>> training = wekaecoc.decoding.TrainingSummary.of(code, np.arange(3), np.ones(3))
    >>> costs = CellCosts(Decoder.parse("hamming"), code, training)
    >>> costs.decide(np.array([[[0.8, 0.2], [0.1, 0.9], [0.6, 0.4]]]))
    (array([1]), array([[-2.,  0., -2.]]))
    """

    def __init__(self, decoder: Decoder, code: Code, training: TrainingSummary) -> None:
        decoder.check(code)
        self.decoder, self.code, self.training = decoder, code, training
        self.sizes: Ints = np.count_nonzero(code.matrix, axis=1)
        """k: each class's number of non-zero cells."""
        self.plain = _keeps(decoder, Decoder, "finish")
        """Whether the distances are the totals themselves."""

        # 1. Measure the least and the greatest cost of each kind of cell.
        probed = _probed_costs(decoder)  # 3 by probes
        weights = None  # Where all would be 1, no table is made.
        if not _keeps(decoder, Decoder, "weights"):
            weights = _checked_weights(decoder, code, training)  # k by n
        self._least, self._most = (np.append(of, 0.0) for of in (probed.min(1), probed.max(1)))

        # 2. Choose the quantum. A double holds 53 bits, so all sums up to 2^53 quanta are exact.
        # The bounds of early stopping reach four times the greatest total.
        heaviest_class = code.columns if weights is None else weights.sum(axis=1).max()
        greatest_sum = 4 * np.abs(probed).max() * heaviest_class
        quantum = 2.0 ** (np.frexp(greatest_sum)[1] - 53)
        self.cells = Cells(code.matrix, weights, (self._most - self._least)[:3], quantum)
        self.floor = self.cells.summed(self._least)
        """k: each class's total, with every cell at its least cost."""

        # 3. Say which totals are tied. Costs in whole 64ths, as Hamming's are, need no rounding.
        # Other costs move by up to a quantum per cell, in each of the two totals compared.
        whole_weights = self.cells.weights is None or not any(
            (of_class % 1).any() for of_class in self.cells.weights
        )
        self.in_64ths = whole_weights and bool((np.rint(probed * 64) == probed * 64).all())
        self.tolerance = 0.0 if self.in_64ths else 2 * code.columns * quantum
        """Totals this close are tied: rounding cannot tell them apart."""
        self.by_distribution = False
        """Whether a close row must evaluate every column and ask the decoder itself."""
        if isinstance(decoder, ScoringDecoder):
            margin = decoder.margin_for(code, training)
            self.tolerance += float(self.cells.rounded(np.array(margin)))
            self.by_distribution = margin > 0

        # 4. A decoder of hard outputs has only two answers to price.
        self.hard = _keeps(decoder, HardDecoder, "cost") and _keeps(decoder, Decoder, "cell_costs")
        """Whether the costs depend only on which side each column favours."""
        self._hard_excess = None
        """4 by 2: each kind of cell's excess for an output of -1, and of +1."""
        if self.hard:
            self._hard_excess = self.excess_by_kind(np.eye(2))

        if decoder.stops_early and not self.plain:
            _check_finish(decoder, self.distances, self.floor, self.cost_range)

    @cached_property
    def cost_range(self) -> Floats:
        """k: the most that the outputs can add to each class's floor."""
        return self.cells.summed(self.cells.ranges)

    def excess_by_kind(self, answers: Floats) -> Floats:
        """What a cell of weight 1 costs above its least, clipped to the measured range.

        Parameters
        ----------
        answers : array of shape (..., 2)

        Returns
        -------
        array of shape (4, ...)
            The excess of each kind of cell.
        """
        if self._hard_excess is not None:
            return self._hard_excess.take(answers[..., 1] > 0.5, axis=1)
        costs, excess = self.decoder.cell_costs(answers), np.zeros((4, *answers.shape[:-1]))
        for kind in self.cells.live_kinds:
            np.clip(costs[kind], self._least[kind], self._most[kind], out=excess[kind])
            excess[kind] -= self._least[kind]
        return excess

    def excess(self, answers: Floats, columns: Ints) -> Floats:
        """m by k: what m answers, one for each of the columns, add to each class's floor."""
        if self._hard_table is None:
            return self.cells.in_columns(self.excess_by_kind(answers), columns)
        indices = columns + self.code.columns * (answers[:, 1] > 0.5)
        return self._hard_table.reshape(-1, self.code.class_count).take(indices, axis=0)

    @cached_property
    def _hard_table(self) -> Floats | None:
        """2 by n by k: each cell's excess for a hard output of -1, and of +1, if worth keeping."""
        if self._hard_excess is None or not self.cells.by_products:
            return None
        return self.cells.rounded(self._hard_excess.T).take(self.cells.kinds_by_column, axis=1)

    def least_costs(self, columns: Ints) -> Floats:
        """m by k: the least cost of each class's cell, in m columns."""
        return self.cells.in_columns(self._least[:, None].repeat(len(columns), axis=1), columns)

    @cached_property
    def overall_range(self) -> float:
        """The greatest cost of any cell, less the least of any."""
        cells, every = self.cells, slice(None)
        least, greatest = np.inf, -np.inf
        for number in range(cells.class_count):
            costs = cells.priced(self._least, np.array(number), every)
            least = min(least, costs.min())
            greatest = max(greatest, (costs + cells.cost_ranges(np.array(number), every)).max())
        return float(greatest - least)

    def totals(self, answers: Floats) -> Floats:
        """Rows by k: every class's summed costs, from all the answers: rows by n by 2."""
        totals = np.empty((len(answers), self.code.class_count))
        step = max(_LEAST_ROWS_AT_ONCE, _OUTPUTS_AT_ONCE // self.code.columns)
        if not self.cells.by_products:
            step *= 8  # A loop over the classes is dearer to start.
        for start in range(0, len(answers), step):
            part = answers[start : start + step]
            if self._hard_table is None:
                sums = self.floor + self.cells.class_sums(self.excess_by_kind(part))
            else:
                all_negative, changes = self._linear_form
                sums = all_negative + (part[..., 1] > 0.5).astype(changes.dtype) @ changes
            totals[start : start + step] = sums
        return totals

    def totals_by_leaves(self, answers: Floats, leaves: Ints, tree_of_column: Ints) -> Floats:
        """The same from `BlockOutputs.leaves`, for cells that are summed `by_products`."""
        excess = self.cells.rounded(self.excess_by_kind(answers))
        totals = np.tile(self.floor, (leaves.shape[1], 1))
        for kind, indicator in self.cells.indicators.items():
            cells_of_tree = np.zeros((len(leaves), self.code.class_count))
            np.add.at(cells_of_tree, tree_of_column, indicator)
            totals += excess[kind].take(leaves).T @ cells_of_tree
        return totals

    @cached_property
    def _linear_form(self) -> tuple[Floats, Floats]:
        """The k totals if all hard outputs are -1, and n by k changes for each that is +1."""
        assert self._hard_table is not None
        if_negative, if_positive = self._hard_table
        changes = if_positive - if_negative
        if (
            self.in_64ths and 64 * self.cost_range.max() < 2**24
        ):  # Single precision is then exact too.
            changes = changes.astype(np.float32)
        return self.floor + if_negative.sum(axis=0), changes

    def distances(self, totals: Floats) -> Floats:
        """The decoder's distances, from totals. Both are rows by k."""
        if self.plain:
            return totals
        return self.decoder.finish(totals.copy(), self.sizes.copy())  # It may work in place.

    def least_distances(self, totals: Floats) -> Floats:
        """The distances, giving each class the benefit of any rounding."""
        if self.tolerance:
            totals = totals - self.tolerance
            totals = totals if self.plain else np.maximum(totals, self.floor)
        return self.distances(totals)

    def nearest(self, totals: Floats) -> Ints:
        """For each row of totals, the lowest class among those tied for the least distance."""
        distances = self.distances(totals)
        if not self.tolerance:
            return np.asarray(distances.argmin(axis=1))
        least = distances.min(axis=1, keepdims=True)
        tied = (self.least_distances(totals) <= least) | (distances == least)
        return np.asarray(tied.argmax(axis=1))

    def decide(self, answers: Floats, totals: Floats | None = None) -> tuple[Ints, Floats]:
        """Decodes rows in full.

        Parameters
        ----------
        answers : array of shape (rows, n, 2)
            Each column's probabilities of -1 and of +1.
        totals : array of shape (rows, k), optional
            Their `totals`, if those are known.

        Returns
        -------
        classes : array of shape (rows,)
            `NO_CLASS` where a distribution gives no class any probability.
        scores : array of shape (rows, k)
            The decoder's distribution, if it has one, or else its negated distances.
        """
        if isinstance(self.decoder, ScoringDecoder):
            distribution = self.decoder.class_scores(self.code, self.training, answers)
            return first_maximum(distribution), distribution
        totals = self.totals(answers) if totals is None else totals
        return self.nearest(totals), 0.0 - self.distances(totals)

    def comparable(self, favourites: Ints, upper_distances: Floats) -> Flags:
        """Rows by k: the rivals for which a greater total means a greater distance.

        That takes the same finish as the favourite's, rising strictly as far as its upper bound.
        """
        if self.plain:
            return np.ones((len(favourites), self.code.class_count), bool)
        strict = upper_distances < self.decoder.strict_below
        return np.asarray((self.sizes[favourites, None] == self.sizes) & strict[:, None])
