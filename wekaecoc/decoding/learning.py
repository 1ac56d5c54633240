"""Decoders that learn: how any is fitted, and what the built-in ones share."""

import copy
from collections.abc import Mapping
from typing import Any, Self

from numpy.typing import NDArray

from wekaecoc.codes import Code
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.decoding.decoder import Decoder
from wekaecoc.errors import require


def fitted_decoder(decoder: Decoder, training: TrainingSet, code: Code) -> Decoder:
    """What `fit` makes of a copy, so that nothing carries over from one fold to the next."""
    fresh = copy.deepcopy(decoder)
    fitted = fresh.fit(training, code)
    require(
        isinstance(fitted, Decoder | None),
        f"the fit of decoder '{decoder}' must return a decoder, such as itself",
    )
    return fresh if fitted is None else fitted


class ArrayDecoder(Decoder):
    """A decoder that keeps all that it learns in plain arrays, which a model's file can hold."""

    learned: Mapping[str, NDArray[Any]]

    def knowing(self, learned: Mapping[str, NDArray[Any]]) -> Self:
        """A copy that has learned this."""
        known = copy.copy(self)
        object.__setattr__(known, "learned", learned)
        return known
