"""Exact early stopping in a few rounds, by a greedy cover of what is left to prove."""

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.costs import Costs
from wekaecoc.decoding.race import Race
from wekaecoc.decoding.strategy import Strategy

P = dict(share=0.25, optimism=0.25, sharp=1.0, power=2.0, prior=1.0, lean=0.5, trust=0.9, soft=0.5)


def _gains(costs: Costs, leader: int) -> Floats:
    """How far each column moves each rival's bound back, if it answers -1 and if it answers +1."""

    def make() -> Floats:
        columns = np.arange(costs.code.columns)
        swing, gains = costs.swing(leader, columns), []
        for answer in np.eye(2):
            excess = costs.excess(np.tile(answer, (len(columns), 1)), columns)
            gains.append((swing + excess - excess[:, [leader]]).T)
        return np.array(gains, np.float32)

    return costs.table("gains", leader, make)


class Batch(Strategy):
    name = "batch"

    def run(self, race: Race, rng: np.random.Generator) -> None:
        raise NotImplementedError
