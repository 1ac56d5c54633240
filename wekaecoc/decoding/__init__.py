"""From dichotomizers' outputs to classes: decoders, and strategies that stop early."""

from wekaecoc.decoding import decoders, learning, strategies
from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.decoder import Decoder, ScoringDecoder, TrainingSummary
from wekaecoc.decoding.outputs import Outputs
from wekaecoc.decoding.strategy import Race, Strategy

__all__ = [
    "CellCosts",
    "Decoder",
    "Outputs",
    "Race",
    "ScoringDecoder",
    "Strategy",
    "TrainingSummary",
]
__all__ += ["decoders", "learning", "strategies"]
