"""The rule that costs least."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekaecoc.errors import require
from wekaecoc.prediction.reject import curves
from wekaecoc.prediction.reject.confidence import Confidence
from wekaecoc.prediction.reject.hamming import Cascade, is_hamming
from wekaecoc.prediction.reject.rule import HeldOut, Rule


@dataclass(frozen=True)
class Cost(Rule):
    """Picks the thresholds of least cost, if an error costs 1 and a reject C."""

    name = "cost"
    example = "0.2"
    c: float

    def __post_init__(self) -> None:
        require(0 <= self.c <= 1, "a reject's cost must be from 0 to 1, where an error costs 1")

    @property
    def price(self) -> float:
        return self.c

    def fit(self, held_out: Sequence[HeldOut]) -> Rule:
        """A cascade under Hamming decoding, and otherwise a threshold on the top probability."""
        if is_hamming(held_out[0].decoded.scorer.decoder):
            best = self._cheapest(curves.cascade(held_out))
            return Cascade(best.ti.item(), best.te.item())
        return Confidence(self._cheapest(curves.confidence(held_out)).te.item())

    def _cheapest(self, points: curves.Points) -> curves.Points:
        """Among points of equal cost, the one that rejects least."""
        costs = np.round(points.errors + self.c * points.rejects, 12)
        return points[np.lexsort((points.ti, points.rejects, costs))[:1]]
