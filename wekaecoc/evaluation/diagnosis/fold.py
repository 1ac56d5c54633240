"""What one fold's test rows show about the code that was fitted on its training rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wekaecoc.arrays import Flags, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding import Decoder
from wekaecoc.decoding.decoders.bradley_terry import BradleyTerry
from wekaecoc.decoding.outputs import hard, positive_chance
from wekaecoc.metrics import Predictions
from wekaecoc.prediction.reject import HeldOut
from wekaecoc.prediction.scorer import Scorer

_ROUGH_CYCLES = 5
"""With part of the code, bradley-terry stops after these, which are 13 updates."""


def lengths_below(columns: float) -> Iterator[int]:
    """The lengths that are tried: 1 to 8, and then 12, 16, 24, 32, 48 and so on."""
    length = 1
    while length < columns:
        yield length
        length += 1 if length < 8 else 1 << length.bit_length() - 2


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldFacts(Predictions):
    """The outcome on one fold's test rows that have a class. The outputs themselves are let go."""

    code: Code
    wrong: Flags
    """Rows by columns: whether the hard output is the opposite of the true class's cell."""
    correct_by_length: dict[int, tuple[float, float]]
    """The weight of the rows that are right with so many first columns, and so many random ones."""
    is_rough: bool
    """Whether those were decoded roughly, since there are dozens of them for each row."""

    @classmethod
    def of(cls, held: HeldOut, orders: int, rng: np.random.Generator) -> "FoldFacts":
        """Measures decoded rows. Random columns are the first of this many random orders.

        With no orders, shorter codes are not tried at all.
        """
        decoded, code = held.decoded, held.decoded.scorer.code
        wrong = hard(positive_chance(decoded.answers)) == -code.matrix[held.true_classes]
        shuffles = [rng.permutation(code.columns) for _ in range(orders)]
        decoder = decoded.scorer.decoder
        if is_rough := type(decoder) is BradleyTerry:
            decoder, shuffles = BradleyTerry().stopping_after(_ROUGH_CYCLES), shuffles[::2]
        by_length = {}
        for length in lengths_below(code.columns if orders else 0):
            first = _correct_with(np.arange(length), held, decoder)
            drawn = [_correct_with(order[:length], held, decoder) for order in shuffles]
            by_length[length] = first, float(np.mean(drawn))
        rows = code.class_count, held.true_classes, decoded.predicted_classes, held.weights
        return cls(*rows, code=code, wrong=wrong, correct_by_length=by_length, is_rough=is_rough)


def _correct_with(columns: Ints, held: HeldOut, decoder: Decoder) -> float:
    """The weight of the rows that get their own class from these columns alone.

    A class whose cells there are all zero cannot win.
    """
    whole = held.decoded.scorer
    matrix = whole.code.matrix[:, columns]
    left_out = {*whole.code.left_out, *np.flatnonzero(~matrix.any(axis=1)).tolist()}
    if len(left_out) == len(matrix):
        return 0.0
    training = replace(
        whole.training,
        column_weights=whole.training.column_weights[columns],
        trained=whole.training.trained[columns],
        accuracy=whole.training.accuracy[:, columns],
    )
    code = Code(matrix, whole.code.spec, left_out=tuple(sorted(left_out)))
    predicted, _ = Scorer(decoder, code, training).score(held.decoded.answers[:, columns])
    return float(held.weights @ (predicted == held.true_classes))
