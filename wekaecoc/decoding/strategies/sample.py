"""Early stopping at a bounded risk, by betting on columns drawn without replacement.

For the leader and each rival, a bettor stakes on the leader being the cheaper in the next column.
If the rival's total is no greater than the leader's, that game is at best fair, and by Ville's
inequality the wealth ever reaches w with probability at most 1/w (Waudby-Smith and Ramdas,
"Estimating means of bounded random variables by betting"). A wrong answer needs one of the k - 1
other classes to win its game against the true winner, so each game gets that share of the risk.
"""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.strategies.batch import Batch
from wekaecoc.decoding.strategy import Race, Strategy
from wekaecoc.errors import require

_STAKES = (0.08, 0.2, 0.45, 0.85)
"""Shares of the most that can be staked. The wealth is the mean over them, itself a fair game."""
_GROWTH = 1.15
"""The number of draws grows by this factor from one test to the next."""
_SAMPLED_SHARE = 1 / 3
_COSTS_AT_ONCE = 1 << 21
_GAINS_AT_ONCE = 1 << 18


def greatest_wealth(gains: Floats, population: int) -> Floats:
    """The highest wealth so far, against the claim that all the gains sum to zero or less.

    Parameters
    ----------
    gains : array of shape (draws, ...)
        The gains in the order drawn, each from -1 to 1. Other axes hold separate games.
    population : int
        How many gains there are to draw from, without replacement.

    Returns
    -------
    array of shape (...)
        The highest wealth of each game, which starts from 1.
    """
    shape = (-1,) + (1,) * (gains.ndim - 1)
    undrawn = (population - np.arange(len(gains))).reshape(shape)
    # The most that the next gain can be worth under the claim. Raising it only wastes stake.
    fair = np.maximum((gains - np.cumsum(gains, axis=0)) / undrawn, -0.5)
    odds = (gains - fair) / (1 + fair)
    with np.errstate(over="ignore"):
        wealth = sum(np.cumprod(1 + stake * odds, axis=0) for stake in _STAKES)
    return np.asarray(np.max(wealth, axis=0) / len(_STAKES))


@dataclass(frozen=True)
class Sample(Strategy):
    """Asks random columns, and differs from `full` at a set risk.

    It stops once a betting confidence sequence is sure enough of the leader (Waudby-Smith and
    Ramdas). A row that is still close after a third of the columns is finished exactly, by `batch`,
    and so is every row of a code too short for the risk.

    Parameters
    ----------
    risk : float
        The greatest probability that any one row's class differs from that of full decoding.

    Raises
    ------
    InputError
        Unless the risk is above 0 and below 1.

    Examples
    --------
    >>> code = wekaecoc.make_code("exhaustive", 11)
    >>> decision = wekaecoc.decode((code.matrix[:1] + 1) / 2, code, strategy="sample:0.01")
    >>> decision.classes, decision.evaluations < code.columns / 10
    (array([0]), array([ True]))
    """

    name = "sample"
    example = "1e-6"
    risk: float

    def __post_init__(self) -> None:
        require(0 < self.risk < 1, "the risk must be above 0 and below 1")

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Ends every running row. See `Strategy.run`."""
        code = race.costs.code
        target = (code.class_count - 1) / self.risk  # Infinite for a risk near the least float.
        first_test = np.ceil(np.log2(target)) + 2  # A draw can do little more than double wealth.
        last_test = int(code.columns * _SAMPLED_SHARE)
        if 4 * first_test <= last_test:
            rows = np.flatnonzero(race.running)
            step = max(1, _COSTS_AT_ONCE // (last_test * code.class_count))
            for start in range(0, len(rows), step):
                _sample(race, rows[start : start + step], int(first_test), last_test, target, rng)
        Batch().run(race, rng)


def _sample(
    race: Race, rows: Ints, draws: int, last_test: int, target: float, rng: np.random.Generator
) -> None:
    """Draws columns for the rows, and tests their leaders after `draws` draws, and ever more."""
    costs = race.costs
    order = rng.permuted(np.tile(np.arange(costs.code.columns), (len(rows), 1)), axis=1)
    drawn = np.empty((0, len(rows), costs.code.class_count))  # Costs: draws by rows by classes.
    while len(rows) and draws <= last_test:
        columns = order[:, len(drawn) : draws].ravel()
        answers = race.evaluate(np.repeat(rows, draws - len(drawn)), columns)
        paid = costs.excess(answers, columns) + costs.least_costs(columns)
        drawn = np.concatenate([drawn, paid.reshape(len(rows), -1, paid.shape[1]).swapaxes(0, 1)])
        sums = drawn.sum(axis=0)
        leaders = sums.argmin(axis=1)
        left = race.finish(rows, leaders, _won(race, rows, leaders, drawn, sums, target))
        if not left.all():
            rows, order, drawn = rows[left], order[left], drawn[:, left]
        draws = max(draws + 1, int(draws * _GROWTH))


def _won(
    race: Race, rows: Ints, leaders: Ints, drawn: Floats, sums: Floats, target: float
) -> Flags:
    """Whether each leader has beaten every rival: for certain, or by reaching the target wealth."""
    costs = race.costs
    beaten = race.beaten(rows, leaders, race.margin_changes(rows, leaders), ties=True)
    comparable = costs.comparable(leaders, race.upper(rows, leaders))
    won = np.asarray((beaten | comparable).all(axis=1))
    handicap = costs.tolerance / costs.code.columns  # A lead within the tolerance is a tie.

    # One lost bet decides a row, so start with its closest rival, and go on in growing groups.
    closest_first = np.where(beaten, np.inf, sums).argsort(axis=1)
    start, largest_group = 0, max(1, _GAINS_AT_ONCE // (len(drawn) * len(rows)))
    while start < costs.code.class_count and won.any():
        stop = start + min(3 * start + 1, largest_group)
        at = np.flatnonzero(won)[:, None]
        rivals = closest_first[won, start:stop]
        gains = drawn[:, at, rivals] - drawn[:, at, leaders[at]] - handicap
        wealth = greatest_wealth(gains / (costs.overall_range + handicap), costs.code.columns)
        won[won] = (beaten[at, rivals] | (wealth >= target)).all(axis=1)
        start = stop
    return won
