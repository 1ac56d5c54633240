"""The model file: a zip of JSON, CSV, and WEKA's serialized header and dichotomizers."""

import hashlib
import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from wekaecoc.codes import Code
from wekaecoc.data.editing import rearranged, with_origin
from wekaecoc.decoding import Decoder, Strategy, TrainingSummary
from wekaecoc.errors import InputError, LearnerError, require
from wekaecoc.jvm.about import about
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.instances import from_bytes, to_bytes
from wekaecoc.learners.weka import weka_model
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.ensemble import Ensemble
from wekaecoc.models.contents import AbsentDecoder, Contents
from wekaecoc.past import first_format
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.reject import Rule
from wekaecoc.reporting.report import json_text
from wekaecoc.reporting.table import csv_text

FORMAT = 2
MAX_BYTES = 2**31 - 16
"""What one Java array holds."""

_CHECKSUMS = "checksums.json"
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
_CONTENT_DAMAGE = (LookupError, ValueError, TypeError, OverflowError)


def _origin(decoder: Decoder) -> str:
    """Whether it is "built-in", a user's that its "spec" makes again, or just an "object"."""
    if isinstance(decoder, AbsentDecoder):
        return "spec" if decoder.by_name else "object"
    if Decoder.built_in.get(decoder.name) is type(decoder):
        return "built-in"
    try:
        again = Decoder.parse(str(decoder))
        same = type(again) is type(decoder) and (again == decoder or vars(again) == vars(decoder))
    except ValueError:  # Its spec cannot be read, or it holds arrays, which do not compare.
        same = False
    return "spec" if same else "object"


def _checksums(parts: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(part).hexdigest() for name, part in parts.items()}


def pack(contents: Contents) -> bytes:
    """The file's bytes, in the current format."""
    header, code, rows = contents.header, contents.code, contents.check_rows
    manifest = {
        "format": FORMAT,
        "scheme": contents.settings,
        "versions": contents.versions,
        "class_index": header.class_index,
        "ignored_attributes": header.origin.ignored,
        "dropped_classes": header.origin.dropped,
        "own_labels": code.own_labels,
        "own_column": code.own_column,
        "left_out": code.left_out,
        "decoder_origin": _origin(contents.policy.decoder),
        "temperature": contents.policy.temperature,
        "class_weights": contents.class_weights.tolist(),
    }
    training = {name: values.tolist() for name, values in vars(contents.training).items()}
    known = np.where(np.isnan(rows), np.array(None), rows).tolist()
    check = {"rows": known, "outputs": contents.check_outputs().tolist()}
    parts = {
        "manifest.json": json_text(manifest).encode(),
        "code.csv": csv_text(code.matrix.tolist()).encode(),
        "header.ser": to_bytes(header),
        "training.json": json.dumps(training).encode(),
        "dichotomizers.ser": contents.ensemble.to_bytes(),
        "check.json": json.dumps(check).encode(),
    }
    if contents.filter:
        parts["filter.ser"] = contents.filter.to_bytes()
    parts[_CHECKSUMS] = json_text(_checksums(parts)).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED, compresslevel=1)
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


def _policy(manifest: Mapping[str, Any]) -> Policy:
    settings, origin = manifest["scheme"], manifest["decoder_origin"]
    spec, costs = settings["decoder"], settings.get("costs")
    if origin == "built-in":  # Even if a user's class has taken its name in this process.
        Decoder.all_members()
        decoder = Decoder.built_in[spec.partition(":")[0]].from_spec(spec)
    else:
        decoder = AbsentDecoder(spec, by_name=origin == "spec")
    return Policy(
        decoder,
        Strategy.parse(settings["strategy"]),
        _rule(settings["reject"]),
        temperature=manifest["temperature"],
        costs=None if costs is None else np.array(costs, float),
        least_cost=settings.get("least_cost", False),
    )


def _rule(spec: str | None) -> Rule | None:
    return None if spec is None else Rule.parse(spec)


def _contents(parts: Mapping[str, bytes]) -> Contents:
    manifest, check = json.loads(parts["manifest.json"]), json.loads(parts["check.json"])
    measured = json.loads(parts["training.json"])
    training = TrainingSummary(**{name: np.array(values) for name, values in measured.items()})
    matrix = np.array([line.split(",") for line in parts["code.csv"].decode().split()], np.int8)
    if is_first_format := manifest["format"] == 1:
        manifest = first_format.upgraded(manifest, training)
        header = first_format.header(parts["header.arff"])
    else:
        header = from_bytes("model", parts["header.ser"])
    settings, left_out = manifest["scheme"], tuple(manifest["left_out"])
    header = with_origin(
        rearranged(header, manifest["class_index"]),
        ignored=tuple(manifest["ignored_attributes"]),
        dropped=tuple(manifest["dropped_classes"]),
        settings={name: settings[name] for name in ("missing", "unseen") if name in settings},
    )
    code = Code(matrix, settings["code"], manifest["own_labels"], manifest["own_column"], left_out)
    learner = WekaClassifier(settings["learner"], tuple(settings["learner_options"]))
    filters = settings.get("filters")
    contents = Contents(
        header=header,
        code=code,
        training=training,
        ensemble=Ensemble.from_bytes(code, learner, parts["dichotomizers.ser"]),
        filter=FittedFilter.from_bytes(filters, parts["filter.ser"]) if filters else None,
        policy=_policy(manifest),
        chosen_by=_rule(settings["reject_chosen_by"]),
        class_weights=np.array(manifest["class_weights"], float),
        seed=settings["seed"],
        check_rows=np.array(check["rows"], float),
        settings=settings,
        versions=manifest["versions"],
    )
    if is_first_format:
        first_format.check(contents)
    require(
        np.allclose(contents.check_outputs(), check["outputs"], rtol=0, atol=1e-9),
        f"it predicts differently here, on WEKA {about()['weka']}, than it did on WEKA "
        f"{contents.versions['weka']} when it was saved; train it again",
    )
    return contents


def unpack(content: bytes, source: str) -> Contents:
    require(
        not content.startswith(weka_model.SIGNATURE),
        f"{source} is a WEKA model, not a wekaecoc model; open it in WEKA's Explorer or with "
        "WEKA's option -l, or make one with wekaecoc train",
    )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _contents(_entries(archive))
    except (InputError, LearnerError) as error:
        raise InputError(f"cannot use {source}: {error}") from None
    except (*_ZIP_DAMAGE, *_CONTENT_DAMAGE, AttributeError):
        raise InputError(
            f"{source} is not a wekaecoc model, or it is cut short or damaged; "
            "copy it again, or make one with wekaecoc train"
        ) from None


def read(path: Path) -> Contents:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from None
    return unpack(content, str(path))
