"""What a decoder promises, tried before it is used. Exact early stopping rests on each promise.

Here k counts classes, and n columns.
"""

import copy
from collections.abc import Callable

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import Decoder, TrainingSummary
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.errors import InputError, require

_PROBES = np.vstack([both_sides(np.arange(1001) / 1000), [[0.0, 0.0]]])
"""The answers on which a decoder's range of costs is measured. The last gives neither side any."""
_FEW_PROBES = [900, 130, 620, 710]
_LEVELS = 17
"""A finish is tried at this many totals, from each class's least to its greatest."""


def _costs(decoder: Decoder, answers: Floats) -> Floats:
    costs = np.empty((3, len(answers)))
    try:
        with np.errstate(all="ignore"):
            costs[0], costs[1], costs[2] = decoder.cell_costs(answers)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"the cost of decoder '{decoder}' failed on an array of probabilities ({error}); "
            "use NumPy's functions, such as np.maximum and np.where"
        ) from error
    return costs


def probed_costs(decoder: Decoder) -> Floats:
    """3 by probes: the costs of a cell of -1, 0 and +1, for probabilities from 0 to 1."""
    costs = _costs(decoder, _PROBES)
    require(
        np.isfinite(costs).all(),
        f"decoder '{decoder}' needs finite costs for all probabilities from 0 to 1",
    )
    require(
        np.allclose(_costs(decoder, _PROBES[_FEW_PROBES]), costs[:, _FEW_PROBES]),
        f"decoder '{decoder}' must price each cell by its own probability alone; to read a row's "
        "outputs together, define class_shares in place of cost",
    )
    return costs


def checked_weights(decoder: Decoder, code: Code, training: TrainingSummary) -> Floats:
    """k by n: the factor of each cell. The decoder gets copies, which it may change."""
    weights = np.asarray(decoder.weights(copy.deepcopy(code), copy.deepcopy(training)))
    require(
        weights.ndim == 2 and (weights >= 0).all(),
        f"decoder '{decoder}' needs weights of zero or more, for {code.class_count} by "
        f"{code.columns} cells",
    )
    return weights


def check_finish(
    decoder: Decoder, finish: Callable[[Floats], Floats], floor: Floats, span: Floats
) -> None:
    """Refuses a finish that falls or mixes classes, on totals from `floor` to `floor + span`."""
    totals = floor + np.linspace(0, 1, _LEVELS)[:, None] * span  # levels by k
    classes = np.arange(len(floor))
    mixed_levels = (np.arange(_LEVELS)[:, None] + 5 * classes) % _LEVELS
    with np.errstate(all="ignore"):
        distances, mixed = finish(totals), finish(totals[mixed_levels, classes])
    require(
        np.allclose(mixed, distances[mixed_levels, classes], equal_nan=True),
        f"the finish of decoder '{decoder}' must give each class a distance from its own total "
        "alone; or set stops_early = False",
    )
    before, after = distances[:-1], distances[1:]
    require(
        not ((after < before) & ~np.isclose(after, before, atol=0)).any(),
        f"the finish of decoder '{decoder}' falls as the total rises, but the least distance wins; "
        "negate it, or set stops_early = False",
    )
