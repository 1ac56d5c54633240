"""A model for WEKA's own tools, where QuickECOC can decide exactly as the model does."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding.decoders.distances import Hamming
from wekaecoc.decoding.decoders.losses import Likelihood
from wekaecoc.decoding.strategies.automatic import EXACT
from wekaecoc.errors import InputError, argument, require
from wekaecoc.learners.weka import weka_model
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.prediction.policy import Policy
from wekaecoc.reading.options import listed
from wekaecoc.reporting.files import check_writable, write_whole
from wekaecoc.training.fitted import FittedScheme

_OTHER_FORMATS = (".gz", ".koml", ".xml")
"""WEKA takes a model file with such a name for something else."""


def _not_carried(policy: Policy) -> dict[str, str]:
    """Each part that QuickECOC lacks, with how to do without it."""
    parts = {}
    if type(policy.decoder) not in (Likelihood, Hamming):
        parts[f"the decoder {policy.decoder}"] = f"give {argument('decoder', 'likelihood')}"
    if type(policy.strategy) not in EXACT:
        parts[f"the strategy {policy.strategy}"] = f"give {argument('strategy', 'quick')}"
    if policy.rule:
        parts[f"the reject rule {policy.rule}"] = f"give {argument('reject', 'none')}"
    if policy.temperature is not None:
        parts["a calibrated temperature"] = f"train without {argument('calibrate', True)}"
    if policy.least_cost:
        parts["the least-cost decision"] = f"train without {argument('least_cost', True)}"
    return parts


def _is_number(word: str) -> bool:
    try:
        return math.isfinite(float(word))
    except ValueError:
        return False


def export(
    header: Dataset,
    fitted: FittedScheme,
    settings: Mapping[str, Any],
    path: Path,
    *,
    probabilities: bool,
) -> None:
    """The work of `Model.export_to_weka`: write a file that decides as `fitted`, or refuse."""
    policy = fitted.policy
    check_writable(path)
    require(
        path.suffix not in _OTHER_FORMATS,
        f"WEKA would read {path} in another format; end its name in .model",
    )
    require(
        not fitted.code.view_columns,
        "WEKA's QuickECOC shows every column the same features, and so cannot carry views; "
        f"train with {argument('views', 'none')}",
    )
    if not isinstance(ensemble := fitted.dichotomizers, WekaEnsemble):
        raise InputError("WEKA cannot run a scikit-learn estimator; train with a WEKA learner")
    lost = _not_carried(policy)
    require(
        not lost,
        f"WEKA's QuickECOC cannot carry {' or '.join(lost)}; "
        f"to export it with answers that may differ, {' and '.join(lost.values())}",
    )
    numbers = [word for word in settings.get("missing") or () if _is_number(word)]
    require(
        not numbers,
        f"training read {listed(numbers)} as missing, and WEKA would read a number; "
        f"write ? there in the data, and train without {argument('missing')}",
    )
    full = probabilities or not policy.strategy.stops_early
    content = weka_model.serialized(
        header, ensemble.code, ensemble, fitted.filter, fitted.codebook, full=full
    )
    write_whole(path, content)
