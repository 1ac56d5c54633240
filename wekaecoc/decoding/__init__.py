"""From dichotomizers' outputs to classes: decoders, and strategies that stop early."""

from wekaecoc.decoding import decoders, strategies
from wekaecoc.decoding.costs import Costs
from wekaecoc.decoding.decoder import Decoder, ScoringDecoder, Training
from wekaecoc.decoding.outputs import Outputs
from wekaecoc.decoding.race import Race
from wekaecoc.decoding.strategy import Strategy

__all__ = ["Costs", "Decoder", "Outputs", "Race", "ScoringDecoder", "Strategy", "Training"]
__all__ += ["decoders", "strategies"]
