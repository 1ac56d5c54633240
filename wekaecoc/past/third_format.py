"""Model formats up to 3, which left the scale of the probabilities to a rule."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes import Code
from wekaecoc.decoding import Decoder, TrainingSummary
from wekaecoc.prediction.scorer import Codebook


def first_scale(decoder: Decoder, code: Code, training: TrainingSummary) -> float:
    """The first two releases had a scale of 6, over the mean lead of every class."""
    codebook = Codebook(decoder, code, training)
    if codebook.gives_distribution:
        return 6.0
    return 6 * codebook.mean_lead / codebook.lead_of(codebook.candidates)


def upgraded(
    manifest: Mapping[str, Any], matrix: Ints, training: TrainingSummary
) -> dict[str, Any]:
    """The manifest, with what format 4 adds to it."""
    settings, left_out = dict(manifest["scheme"]), tuple(manifest["left_out"])
    is_built_in, classes = manifest["decoder_origin"] == "built-in", len(matrix) - len(left_out)
    if is_built_in and settings["decoder"] == "loss-weighted":
        settings["decoder"] = "loss-weighted:0"  # It had no floor.
    if not manifest.get("one_scale", True):
        scale = 6.0 if classes <= 40 else 12 + float(np.log(classes))
    elif is_built_in and classes > 250:  # With fewer, today's mean lead is over every class too.
        code = Code(matrix, settings["code"], left_out=left_out)
        scale = first_scale(Decoder.parse_built_in(settings["decoder"]), code, training)
    else:
        scale = 6.0
    return {**manifest, "scheme": settings, "scale": scale}


def check_entry(check: Mapping[str, Any], class_index: int) -> dict[str, Any]:
    """Its check rows gave a value for every attribute, with the class among them."""
    rows = [[*row[:class_index], *row[class_index + 1 :]] for row in check["rows"]]
    return {**check, "rows": rows, "features": list(range(len(rows[0]) if rows else 0))}
