"""Model formats 1 to 3, as the entries of today's format.

They held the header as WEKA's own, and left the scale of the probabilities to a rule. Format 1 has
no checksums, so its entries are checked against each other instead.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.codes.code import checked
from wekaecoc.data.dataset import KEPT_BY_MODELS, Dataset
from wekaecoc.decoding import Decoder, TrainingSummary
from wekaecoc.errors import require
from wekaecoc.jvm.arff import parse_arff
from wekaecoc.jvm.instances import from_bytes
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.prediction.scorer import Codebook
from wekaecoc.reading.labels import label_of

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


def upgraded(parts: Mapping[str, Any], matrix: Ints, training: TrainingSummary) -> dict[str, Any]:
    """An older model's entries, given its code's matrix and its training summary."""
    manifest, check = json.loads(parts["manifest.json"]), json.loads(parts["check.json"])
    if manifest["format"] == 1:
        manifest = _as_second_format(manifest, training)
        header = parse_arff(parts["header.arff"].decode(), "model", "header.arff")
    elif isinstance(header := parts["header.ser"], bytes):  # A pickle held the data set itself.
        header = from_bytes("model", header)
    index = manifest["class_index"]  # Check rows had a value for the class too.
    rows = [[*row[:index], *row[index + 1 :]] for row in check["rows"]]
    check |= {"rows": rows, "features": list(range(len(rows[0]) if rows else 0))}
    return {
        **parts,
        "manifest.json": json.dumps(_with_scale(manifest, matrix, training)),
        "header.json": header,
        "check.json": json.dumps(check),
    }


def _as_second_format(manifest: Mapping[str, Any], training: TrainingSummary) -> dict[str, Any]:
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
        "class_weights": training.class_weights.tolist(),
    }


def _positive_label(column: Ints, labels: tuple[str, ...], own_labels: bool) -> str:
    """What training named a column's +1 side, which tells the classes on that side."""
    positive = np.flatnonzero(column > 0)
    if len(positive) == 1:
        return labels[positive[0]] if own_labels else f"pos_{labels[positive[0]]}"
    return "pos_" + "_".join(str(number + 1) for number in positive)


def check_first_format(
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


def first_scale(decoder: Decoder, code: Code, training: TrainingSummary) -> float:
    """The first two releases had a scale of 6, over the mean lead of every class."""
    codebook = Codebook(decoder, code, training)
    if codebook.gives_distribution:
        return 6.0
    return 6 * codebook.mean_lead / codebook.lead_of(codebook.candidates)


def _with_scale(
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


def through_a_float(value: object, file_format: str | None) -> str:
    """The label in releases 1 and 2, which read a float32 or LibSVM's class as a float."""
    if isinstance(value, np.float32) or file_format == "libsvm":
        with suppress(TypeError, ValueError):
            return label_of(float(value))  # type: ignore[arg-type]
    return label_of(value)


def in_its_own_case(value: object, file_format: str | None) -> str:
    """The label in release 3, where one in another case was unseen, and so could be missing."""
    return label_of(value)


def kept_by_model(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of `Origin` that a model's settings give, whichever release trained it."""
    fields = {name: settings[name] for name in KEPT_BY_MODELS if name in settings}
    if "date_format" not in settings:  # Up to release 3.
        fields["respell"] = in_its_own_case
    if "ordered" not in settings:  # Releases 1 and 2.
        fields["ordered"] = settings.get("format") not in ("table", "libsvm")
        fields["respell"] = through_a_float
    return fields
