"""Model format 1, which has no checksums. Its entries are checked against each other instead."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes.code import checked
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding import TrainingSummary
from wekaecoc.errors import require
from wekaecoc.jvm.arff import parse_arff
from wekaecoc.learners.weka.ensemble import WekaEnsemble

_BUILT_IN_DECODERS = {
    *("hamming", "attenuated-hamming", "euclidean", "attenuated-euclidean"),
    *("linear-loss", "exponential-loss", "loss-weighted", "laplacian", "beta-density"),
    *("weka-sum", "weka-log-loss", "weka-vote", "weka-coupling"),
}
"""Those of release 1, in which no user's class could take their names."""
_SETTINGS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(["data", "code", "decoder", "strategy", "learner"], (str,)),
    **dict.fromkeys(["reject", "reject_chosen_by"], (str, type(None))),
    "learner_options": (list,),
    "seed": (int,),
}
_MANIFEST: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(["ignored_attributes", "dropped_classes"], (list,)),
    "class_index": (int,),
    "own_labels": (bool,),
    "versions": (dict,),
}


def upgraded(manifest: Mapping[str, Any], training: TrainingSummary) -> dict[str, Any]:
    """The manifest, with what format 2 adds to it."""
    settings = manifest["scheme"]
    for values, kinds in ((manifest, _MANIFEST), (settings, _SETTINGS)):
        for name, allowed in kinds.items():
            require(type(values[name]) in allowed, f"its {name} is damaged")
    require({"wekaecoc", "weka"} <= manifest["versions"].keys(), "its versions are damaged")
    is_built_in = settings["decoder"].partition(":")[0] in _BUILT_IN_DECODERS
    return {
        **manifest,
        "own_column": settings["code"] == "ova" and len(training.class_weights) > 2,
        "left_out": (),
        "decoder_origin": "built-in" if is_built_in else "spec",
        "temperature": None,
        "class_weights": training.class_weights,
    }


def header(arff: bytes) -> Dataset:
    return parse_arff(arff.decode(), "model", "header.arff")


def _positive_label(column: Ints, labels: tuple[str, ...], own_labels: bool) -> str:
    """What training named a column's +1 side, which tells the classes on that side."""
    positive = np.flatnonzero(column > 0)
    if len(positive) == 1:
        return labels[positive[0]] if own_labels else f"pos_{labels[positive[0]]}"
    return "pos_" + "_".join(str(number + 1) for number in positive)


def check(
    header: Dataset, ensemble: WekaEnsemble, training: TrainingSummary, check_rows: Floats
) -> None:
    """Refuses a model whose code, training figures and dichotomizers do not belong together."""
    code, labels = ensemble.code, header.labels
    require(check_rows.shape[1] == len(header.header.features), "its header is damaged")
    if not code.spec.startswith("weka-random"):  # As in WEKA, that one may repeat a codeword.
        checked(code.matrix, len(labels), "its code")
    figures = training.class_weights, training.column_weights, training.accuracy
    require(
        all(f.dtype.kind in "if" and (np.isfinite(f) & (f >= 0)).all() for f in figures)
        and training.accuracy.shape == code.matrix.shape == (len(labels), len(training.trained))
        and training.accuracy.max() <= 1 + 1e-9
        and training.trained.dtype == bool,
        "its training.json is damaged",
    )
    used = code.matrix != 0
    sides = [_positive_label(column, labels, code.own_labels) for column in code.matrix.T]
    require(
        np.isin(code.matrix, (-1, 0, 1)).all()
        and sides == [ensemble.positive_label(column) for column in range(code.columns)]
        and np.allclose(training.class_weights @ used, training.column_weights)
        and training.trained[training.column_weights > 0].all()
        and not training.accuracy[~used].any(),
        "its code.csv does not fit its dichotomizers and its training.json",
    )
