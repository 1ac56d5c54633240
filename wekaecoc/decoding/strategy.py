"""What a strategy is: a choice of which outputs to pay for."""

from typing import ClassVar

import numpy as np

from wekaecoc.decoding.race import Race
from wekaecoc.specs import Named


class Strategy(Named):
    """Runs a race to its end. A subclass defines `run`, and sets `name` to be found by a spec."""

    family = "strategy"
    example: ClassVar[str] = ""
    """Arguments under which it agrees with full decoding, for the generic tests."""
    stops_early: ClassVar[bool] = True

    def run(self, race: Race, rng: np.random.Generator) -> None:
        raise NotImplementedError
