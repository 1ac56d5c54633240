"""Which learners are slow enough to stop early, for the strategy `fastest`.

A learner is known by the names in its class and its options, which a saved model has too. So a
wrapper or a pipeline counts as the slowest thing that it holds.
"""

from collections.abc import Sequence

from wekaecoc.decoding import Strategy
from wekaecoc.decoding.strategies.automatic import CostModel, Fastest
from wekaecoc.jvm import quick
from wekaecoc.jvm.classes import J48
from wekaecoc.training.scheme import PYTHON

_BY_TRAINING_ROWS = {
    *("IBk", "KStar", "LibSVM", "RBFKernel", "Puk", "NormalizedPolyKernel"),
    "GaussianProcessClassifier",
}
"""These compare a row with the training rows."""
_BY_TRAINING_ROWS_COMPILED = {"SVC", "NuSVC", "KNeighborsClassifier", "RadiusNeighborsClassifier"}
"""So do these, but fast, and each call to them is dear."""
_SINGLE_TREES_AND_RULES = {
    *("J48", "REPTree", "RandomTree", "DecisionStump"),
    *("JRip", "PART", "OneR", "ZeroR"),
}


def _cost_model(name: str, options: Sequence[str], has_views: bool) -> CostModel:
    if name == J48:  # The kernel needs every tree to see the same row.
        return CostModel(has_kernel=None if has_views else quick.covers)
    text = " ".join([name, *options])
    words = set("".join(letter if letter.isalnum() else " " for letter in text).split())
    if words & _BY_TRAINING_ROWS:
        return CostModel(quick_from=0, batch_from=100)
    if words & _BY_TRAINING_ROWS_COMPILED:
        return CostModel(quick_from=100, batch_from=2000)
    if name.startswith(PYTHON) or name.rpartition(".")[2] in _SINGLE_TREES_AND_RULES:
        return CostModel()
    return CostModel(quick_from=0)


def strategy_beside(
    name: str, options: Sequence[str], strategy: Strategy, *, has_views: bool
) -> Strategy:
    """A strategy as it runs beside the learner of this class and these options."""
    if type(strategy) is not Fastest:
        return strategy
    return Fastest(_cost_model(name, options, has_views))
