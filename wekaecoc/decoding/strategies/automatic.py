"""The choice among the exact strategies, by a fixed rule.

Early stopping saves answers, and pays for choosing them. So it is worth while only if the learner
is slow to answer, which for some learners depends on the size of the training set. The rule reads
no clock and no test row, so the same scheme always makes the same choice.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.strategies.batch import Batch
from wekaecoc.decoding.strategies.quick import Quick
from wekaecoc.decoding.strategy import Full, Race, Strategy

_LEAST_CLASSES_FOR_KERNEL = 8
_SPARSE = 0.25
"""Up to this share of non-zero cells, `quick` chooses so cheaply that it beats `batch`."""


class CostModel(NamedTuple):
    """From how many training rows per column a learner is slow enough to stop early."""

    quick_from: float = np.inf
    """Under a sparse code, where `quick` is used."""
    batch_from: float = np.inf
    """Under a dense code, where `batch` is used."""
    has_kernel: Callable[[CellCosts, float], bool] | None = None
    """Whether the Java kernel can run `quick` for it, under these costs and this ceiling."""


def _is_of_pairs(costs: CellCosts) -> bool:
    """Whether it has the size of one-vs-one, of which classes with no rows may be left out."""
    rivals = int(costs.sizes[0])
    is_as_long = costs.code.columns == rivals * (rivals + 1) // 2
    return is_as_long and bool((costs.sizes == rivals).all())


class Fastest(Strategy):
    """Exact: whichever of full, quick and batch should take least time.

    It chooses by a fixed rule, from the learner, the code and the decoder. With J48 that is `quick`
    under one-vs-one of 8 classes or more, and otherwise `full`. Learners that are slow to answer,
    such as IBk and SVC, get `quick` under a sparse code and `batch` under a dense one.

    Parameters
    ----------
    cost_model : CostModel, optional
        The learner's. A scheme fills it in. By default answers cost nothing, as in `decode`.

    Examples
    --------
    >>> scheme = wekaecoc.Scheme("ovo", strategy="fastest")
    >>> wekaecoc.train("vowel", scheme).predict("vowel").mean_evaluations < 55
    True
    """

    name = "fastest"
    _cost_model = CostModel()

    def __init__(self, cost_model: CostModel = _cost_model) -> None:
        self._cost_model = cost_model

    def chosen(self, costs: CellCosts, ceiling: float) -> Strategy:
        """`Full`, `Quick` or `Batch`. See `Strategy.chosen`."""
        learner, is_of_pairs = self._cost_model, _is_of_pairs(costs)
        has_many_pairs = is_of_pairs and costs.code.class_count >= _LEAST_CLASSES_FOR_KERNEL
        if has_many_pairs and learner.has_kernel and learner.has_kernel(costs, ceiling):
            return Quick()
        training_rows = costs.training.column_weights.mean()
        if is_of_pairs or costs.sizes.mean() <= _SPARSE * costs.code.columns:
            return Quick() if training_rows >= learner.quick_from else Full()
        return Batch() if training_rows >= learner.batch_from else Full()

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Ends every running row. See `Strategy.run`."""
        self.chosen(race.costs, race.ceiling).run(race, rng)


EXACT = (Full, Quick, Batch, Fastest)
"""The built-in strategies that give the class of full decoding on every row."""
