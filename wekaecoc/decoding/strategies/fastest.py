"""The choice among the exact strategies, by a fixed rule.

Early stopping saves answers, and pays for choosing them. The rule sets one against the other with
rough times, in microseconds, that were measured once. It reads no clock and no test row, so the
same scheme always makes the same choice.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.race import Race
from wekaecoc.decoding.strategies.batch import Batch
from wekaecoc.decoding.strategies.full import Full
from wekaecoc.decoding.strategies.quick import Quick
from wekaecoc.decoding.strategy import Strategy

_LEAST_CLASSES_FOR_KERNEL = 8
_SPARSE = 0.25
"""Up to this share of non-zero cells, `quick` chooses so cheaply that it beats `batch`."""


class Pace(NamedTuple):
    """Roughly how long a learner takes to answer one column for one row, in microseconds."""

    answer: float = 0.0
    per_training_row: float = 0.0
    """What each of the column's training rows adds to that."""
    request: float = 0.0
    """What each call to a column's model adds, shared among a thousand rows."""
    has_kernel: Callable[[CellCosts, float], bool] | None = None
    """Whether its outputs can race themselves, under these costs and this ceiling."""


def _gain(pace: Pace, costs: CellCosts, density: float) -> tuple[Strategy, float]:
    """The better way to stop early in Python, and the time that it saves for each column."""
    classes = costs.code.class_count
    answer = pace.answer + pace.per_training_row * costs.training.column_weights.mean()
    asked = min(0.55, 0.06 + 1.4 * density)  # The share of the columns.
    if density <= _SPARSE or _is_of_pairs(costs):
        choosing = asked * (2 + 0.06 * classes + 0.004 * costs.sizes.max())
        return Quick(), (1 - asked) * answer - choosing - 2.5 * pace.request
    if abs(costs.code.matrix.mean()) > 0.5:  # As under one-vs-all, an answer rules few classes out.
        asked = 0.75
    return Batch(), (1 - asked) * answer - (1.5 + 0.09 * classes) - 12 * pace.request


def _is_of_pairs(costs: CellCosts) -> bool:
    """Whether it has the size of one-vs-one."""
    classes = costs.code.class_count
    is_as_long = costs.code.columns == classes * (classes - 1) // 2
    return is_as_long and bool((costs.sizes == classes - 1).all())


class Fastest(Strategy):
    """Exact: whichever of full, quick and batch should take least time.

    It chooses by a fixed rule, from the learner, the code and the decoder. With J48 that is `quick`
    under one-vs-one, and otherwise `full`. Learners that are slow to answer, such as IBk and SVC,
    get `quick` under a sparse code and `batch` under a dense one.

    Parameters
    ----------
    pace : Pace, optional
        The learner's. A scheme fills it in. By default answers cost nothing, as in `decode`.

    Examples
    --------
    >>> scheme = wekaecoc.Scheme("ovo", strategy="fastest")
    >>> wekaecoc.train("vowel", scheme).predict("vowel").mean_evaluations < 55
    True
    """

    name = "fastest"

    def __init__(self, pace: Pace | None = None) -> None:
        self._pace = pace or Pace()

    def chosen(self, costs: CellCosts, ceiling: float) -> Strategy:
        """`Full`, `Quick` or `Batch`. See `Strategy.chosen`."""
        pace, classes = self._pace, costs.code.class_count
        if pace.has_kernel and classes >= _LEAST_CLASSES_FOR_KERNEL and _is_of_pairs(costs):
            return Quick() if pace.has_kernel(costs, ceiling) else Full()
        early, gain = _gain(pace, costs, costs.sizes.mean() / costs.code.columns)
        return early if gain > 0 else Full()

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Ends every running row. See `Strategy.run`."""
        self.chosen(race.costs, race.ceiling).run(race, rng)


EXACT = (Full, Quick, Batch, Fastest)
"""The built-in strategies that give the class of full decoding on every row."""
