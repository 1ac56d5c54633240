"""Ordinary decoding."""

import numpy as np

from wekaecoc.decoding.race import Race
from wekaecoc.decoding.strategy import Strategy


class Full(Strategy):
    """Evaluates every column."""

    name = "full"
    stops_early = False

    def run(self, race: Race, rng: np.random.Generator) -> None:
        race.settle(np.flatnonzero(race.running))
