"""The model file: a zip of JSON, CSV, and the learner's dichotomizers."""

import hashlib
import io
import json
import lzma
import warnings
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from wekaecoc.codes import Code
from wekaecoc.data.dataset import KINDS, Attribute, Bags, Dataset
from wekaecoc.data.editing import from_header, rearranged, with_origin
from wekaecoc.decoding import Decoder, Strategy, TrainingSummary
from wekaecoc.decoding.learning import ArrayDecoder
from wekaecoc.encoding import Encoding
from wekaecoc.errors import EcocError, InputError, argument, require
from wekaecoc.files import note_input
from wekaecoc.jvm.classes import NOTHING, option_words, trusting
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.learners import stored_ensemble
from wekaecoc.learners.ensemble import Ensemble
from wekaecoc.learners.learner import PYTHON
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.learners.weka.stored import TreeEnsemble, holds_trees
from wekaecoc.models.check import passes
from wekaecoc.models.export import SIGNATURE
from wekaecoc.models.own_parts import origin_of, own_entries, stored_decoder, stored_rule
from wekaecoc.past import models as older_formats
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.reject import Rule
from wekaecoc.reporting.report import json_text
from wekaecoc.reporting.table import csv_text
from wekaecoc.training.fitted import FittedScheme

FORMAT = 4
MAX_BYTES = 2**31 - 16
"""What one Java array holds."""

_CHECKSUMS = "checksums.json"
_MODEL_READERS = {
    "weka.classifiers.misc.SerializedClassifier": "-model",
    "weka.classifiers.misc.InputMappedClassifier": "-L",
}
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
_CONTENT_DAMAGE = (LookupError, ValueError, TypeError, OverflowError)

Opened = tuple[Dataset, FittedScheme, Mapping[str, Any], Mapping[str, str]]
"""What makes a `Model`: its header, its fitted scheme, its settings and its versions."""


class UsersParts(NamedTuple):
    """Objects of a user's own classes. A pickle carries them; for a file, see `own_parts.py`."""

    decoder: Decoder | None = None
    rule: Rule | None = None
    chosen_by: Rule | None = None


def _checksums(parts: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(part).hexdigest() for name, part in parts.items()}


def entries(
    header: Dataset,
    fitted: FittedScheme,
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
    check: Mapping[str, Any],
    *,
    pickled: bool,
) -> dict[str, Any]:
    """The file's entries. For a pickle, what Python can pickle itself is left as it is."""
    code, ensemble = fitted.code, cast(Ensemble, fitted.dichotomizers)
    manifest = {
        "format": FORMAT,
        "scheme": settings,
        "versions": versions,
        "class_index": header.class_index,
        "ignored_attributes": header.origin.ignored,
        "dropped_classes": header.origin.dropped,
        "own_labels": code.own_labels,
        "own_column": code.own_column,
        "left_out": code.left_out,
        "view_columns": code.view_columns,
        "decoder_origin": origin_of(fitted.policy.decoder),
        "reject_origin": fitted.policy.rule and origin_of(fitted.policy.rule),
        "chosen_by_origin": fitted.chosen_by and origin_of(fitted.chosen_by),
        "temperature": fitted.policy.temperature,
        "scale": fitted.policy.scale or fitted.codebook.scale,
        "class_weights": fitted.class_weights.tolist(),
    }
    training = {name: values.tolist() for name, values in vars(fitted.training()).items()}
    parts = {
        "manifest.json": json_text(manifest).encode(),
        "code.csv": csv_text(code.matrix.tolist()).encode(),
        "header.json": header if pickled else json.dumps(_header_json(header)).encode(),
        "training.json": json.dumps(training).encode(),
        **(TreeEnsemble.of(ensemble, can_export=not fitted.encoding) or ensemble).entries(
            pickled=pickled
        ),
        **own_entries(fitted),
        "check.json": json.dumps(check).encode(),
    }
    if isinstance(decoder := fitted.policy.decoder, ArrayDecoder):
        arrays = io.BytesIO()
        np.savez(arrays, **dict[str, Any](decoder.learned))
        parts["decoder.npz"] = arrays.getvalue()
    if fitted.encoding:
        parts["encoding.json"] = fitted.encoding.to_json().encode()
    return parts | ({"filter.ser": fitted.filter.to_bytes()} if fitted.filter else {})


def pack(parts: dict[str, bytes]) -> bytes:
    """The file's bytes, from its entries."""
    parts[_CHECKSUMS] = json_text(_checksums(parts)).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            level = 1 if name.endswith((".ser", ".skops")) else 6  # Those may be very large.
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED, level)
    return packed.getvalue()


def _entries(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """The entries by name, once it is sure that this release reads them, and none has changed."""
    require(
        sum(entry.file_size for entry in archive.infolist()) <= MAX_BYTES,
        "it expands to more than 2 GB, the limit for a model",
    )
    parts = {name: archive.read(name) for name in archive.namelist()}
    version = json.loads(parts["manifest.json"])["format"]
    require(
        version <= FORMAT,
        f"it has format {version}, and this wekaecoc reads up to {FORMAT}; upgrade it",
    )
    if version != 1 or _CHECKSUMS in parts:
        saved, found = json.loads(parts.pop(_CHECKSUMS)), _checksums(parts)
        changed = sorted(name for name in {*saved, *found} if saved.get(name) != found.get(name))
        require(not changed, f"its {' and '.join(changed)} changed after it was saved")
    return parts


def _policy(parts: Mapping[str, Any], manifest: Mapping[str, Any], own: UsersParts) -> Policy:
    settings, origin = manifest["scheme"], manifest["decoder_origin"]
    spec, costs = settings["decoder"], settings.get("costs")
    if own.decoder:
        decoder = own.decoder
    elif origin == "built-in":
        decoder = Decoder.parse_built_in(spec)
        if isinstance(decoder, ArrayDecoder):
            decoder = decoder.knowing(dict(np.load(io.BytesIO(parts["decoder.npz"]))))
    else:
        decoder = stored_decoder(spec, origin, parts.get("own-decoder.npz"))
    return Policy(
        decoder,
        Strategy.parse(settings["strategy"]),
        own.rule
        or stored_rule(
            settings["reject"], manifest.get("reject_origin"), parts.get("own-rule.npz")
        ),
        temperature=manifest["temperature"],
        costs=None if costs is None else np.array(costs, float),
        least_cost=settings.get("least_cost", False),
        scale=manifest["scale"],
    )


def _header_json(data: Dataset) -> dict[str, Any]:
    """Its relation, its class's index, and each attribute's fields that are not the default."""

    def attribute_json(one: Attribute) -> dict[str, Any]:
        values = {field.name: getattr(one, field.name) for field in fields(one)}
        values["bags"] = one.bags and _header_json(one.bags.rows)
        return {f.name: values[f.name] for f in fields(one) if values[f.name] != f.default}

    header = data.header
    attributes = list(map(attribute_json, header.attributes))
    return {"relation": header.relation, "class_index": data.class_index, "attributes": attributes}


def _header_from_json(stored: Mapping[str, Any]) -> Dataset:
    def attribute_of(values: Mapping[str, Any]) -> Attribute:
        bags = Bags(_header_from_json(values["bags"]), ()) if "bags" in values else None
        tuples = {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
        one = Attribute(**{**values, **tuples, "bags": bags})
        is_text = all(isinstance(text, str) for text in (one.name, one.date_format, *one.labels))
        require(is_text and one.kind in KINDS, "its header is damaged")
        return one

    attributes = list(map(attribute_of, stored["attributes"]))
    return replace(from_header(stored["relation"], attributes, stored["class_index"]), name="model")


def _holds_only_data(parts: Mapping[str, Any]) -> bool:
    """Whether loading it and predicting would deserialize no object, of Java's or of Python's."""
    settings = json.loads(parts["manifest.json"])["scheme"]
    return holds_trees(parts, settings["learner"]) and not settings.get("filters")


def _header(parts: Mapping[str, Any], manifest: Mapping[str, Any]) -> Dataset:
    if isinstance(header := parts["header.json"], bytes):
        header = _header_from_json(json.loads(header))
    settings = manifest["scheme"]
    return with_origin(
        rearranged(header, manifest["class_index"]),
        ignored=tuple(manifest["ignored_attributes"]),
        dropped=tuple(manifest["dropped_classes"]),
        **older_formats.kept_by_model(settings),
    )


def _check_reads_no_model(learner: str, options: Sequence[str], trust: Sequence[str]) -> None:
    """Two of WEKA's classifiers read another model, unfiltered, as soon as they get their options.

    Java's `ModelClasses` refuses the same two among the serialized objects.
    """
    if learner.startswith(PYTHON):
        return
    words = option_words([learner, *options])
    for name, flag in _MODEL_READERS.items():
        is_named = any(name.endswith(word) for word in words if "edClassifier" in word)
        if is_named and flag in words:
            require(
                any(fnmatchcase(name, pattern) for pattern in trust),
                "its learner reads another model's file, with no filter on classes; "
                f"if you trust both files, allow that with {argument('trust', name)}",
            )


def opened(parts: Mapping[str, Any], trust: Sequence[str], own: UsersParts) -> Opened:
    """The reverse of `entries`, for any format.

    Another scikit-learn is the likeliest cause of any failure, so that is said first. Where the
    check rows pass, its warning about versions is needless.
    """
    saved_with = json.loads(parts["manifest.json"])["versions"].get("scikit-learn")
    if not (saved_with and find_spec("sklearn")):
        return _opened(parts, trust, own)
    import sklearn.exceptions

    if saved_with == sklearn.__version__:
        return _opened(parts, trust, own)
    with warnings.catch_warnings():
        if json.loads(parts["check.json"])["rows"]:
            warnings.simplefilter("ignore", sklearn.exceptions.InconsistentVersionWarning)
        try:
            return _opened(parts, trust, own)
        except Exception as error:
            raise InputError(
                f"it was saved with scikit-learn {saved_with}, and this is {sklearn.__version__}; "
                f"install that version, or train it again. Here, {error}"
            ) from error


def _opened(parts: Mapping[str, Any], trust: Sequence[str], own: UsersParts) -> Opened:
    version = json.loads(parts["manifest.json"])["format"]
    require(
        NOTHING not in trust or (version >= 4 and _holds_only_data(parts)),
        f"it holds serialized objects, which {argument('trust', NOTHING)} forbids; a model of "
        "J48 with no filter holds none, once this release has saved it",
    )
    measured = json.loads(parts["training.json"])
    training = TrainingSummary(**{name: np.array(values) for name, values in measured.items()})
    matrix = np.array([line.split(",") for line in parts["code.csv"].decode().split()], np.int8)
    if version < FORMAT:
        parts = older_formats.upgraded(parts, matrix, training)
    manifest, check = json.loads(parts["manifest.json"]), json.loads(parts["check.json"])
    header, settings, left_out = _header(parts, manifest), manifest["scheme"], manifest["left_out"]
    code = Code(
        matrix,
        settings["code"],
        manifest["own_labels"],
        manifest["own_column"],
        tuple(left_out),
        manifest.get("view_columns", 0),
    )
    if not holds_trees(parts, settings["learner"]):
        _check_reads_no_model(settings["learner"], settings["learner_options"], trust)
    ensemble = stored_ensemble(parts, code, settings["learner"], settings["learner_options"], trust)
    fitted_filter = None
    if filters := settings.get("filters"):
        with trusting(trust):
            fitted_filter = FittedFilter.from_bytes(filters, parts["filter.ser"])
    fitted = FittedScheme(
        code,
        ensemble,
        lambda: training,
        _policy(parts, manifest, own),
        own.chosen_by
        or stored_rule(settings["reject_chosen_by"], manifest.get("chosen_by_origin"), None),
        np.array(manifest["class_weights"], float),
        settings["seed"],
        fitted_filter,
        encoding=Encoding.from_json(parts["encoding.json"]) if "encoded" in settings else None,
    )

    rows, versions = np.array(check["rows"], float), manifest["versions"]
    if version == 1:
        older_formats.check_first_format(header, cast(WekaEnsemble, ensemble), training, rows)
    require(
        passes(check, header, fitted),
        f"it predicts differently here than it did when it was saved, with {made_with(versions)}; "
        "train it again",
    )
    return header, fitted, settings, versions


def made_with(versions: Mapping[str, str]) -> str:
    """The versions that matter most, in words."""
    names = {"wekaecoc": "wekaecoc", "weka": "WEKA", "scikit-learn": "scikit-learn"}
    return ", ".join(f"{name} {versions[key]}" for key, name in names.items() if key in versions)


def unpack(content: bytes, source: str, trust: Sequence[str], own: UsersParts) -> Opened:
    """A file's contents. `source` names it in messages."""
    require(
        not content.startswith(SIGNATURE),
        f"{source} is a WEKA model, not a wekaecoc model; open it in WEKA's Explorer or with "
        "WEKA's option -l, or make one with wekaecoc train",
    )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return opened(_entries(archive), trust, own)
    except EcocError as error:
        raise InputError(f"cannot use {source}: {error}") from None
    except (*_ZIP_DAMAGE, *_CONTENT_DAMAGE, AttributeError):
        raise InputError(
            f"{source} is not a wekaecoc model, or it is cut short or damaged; "
            "copy it again, or make one with wekaecoc train"
        ) from None


def read(path: Path, trust: Sequence[str]) -> Opened:
    """The contents of the file at a path."""
    note_input(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from None
    return unpack(content, str(path), trust, UsersParts())
