"""A model for WEKA's own tools, as a QuickECOC classifier, and the package that it needs."""

import io
import math
import os
import zipfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding.decoders.distances import Hamming
from wekaecoc.decoding.decoders.losses import Likelihood
from wekaecoc.decoding.strategies.automatic import EXACT
from wekaecoc.errors import EcocError, InputError, argument, require, user_path
from wekaecoc.files import check_writable, write_whole
from wekaecoc.jvm.bridge import ints, java, java_errors, octets
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.instances import java_instances
from wekaecoc.jvm.launch import JAR
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.learners.weka.stored import TreeEnsemble
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.scorer import Codebook
from wekaecoc.reading.options import listed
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


def is_number(word: str) -> bool:
    """Whether a word for a missing value is one that another program would read as a number."""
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
    if fitted.encoding:
        raise InputError(
            f"WEKA cannot encode {listed(fitted.encoding.replaced)} as this model does; "
            f"train with {argument('nominal')} or {argument('ignore')} for such columns"
        )
    require(
        not fitted.code.view_columns,
        "WEKA's QuickECOC shows every column the same features, and so cannot carry views; "
        f"train with {argument('views', 'none')}",
    )
    ensemble = fitted.dichotomizers
    if not isinstance(ensemble, WekaEnsemble | TreeEnsemble):
        raise InputError("WEKA cannot run a scikit-learn estimator; train with a WEKA learner")
    lost = _not_carried(policy)
    require(
        not lost,
        f"WEKA's QuickECOC cannot carry {' or '.join(lost)}; "
        f"to export it with answers that may differ, {' and '.join(lost.values())}",
    )
    numbers = [word for word in settings.get("missing") or () if is_number(word)]
    require(
        not numbers,
        f"training read {listed(numbers)} as missing, and WEKA would read a number; "
        f"write ? there in the data, and train without {argument('missing')}",
    )
    if isinstance(ensemble, TreeEnsemble):
        ensemble = ensemble.in_weka()
    full = probabilities or not policy.strategy.stops_early
    content = serialized(header, ensemble.code, ensemble, fitted.filter, fitted.codebook, full=full)
    write_whole(path, content)


SIGNATURE = b"\xac\xed\x00\x05"
"""How every serialized Java object begins, and so every WEKA model."""


def serialized(
    header: Dataset,
    code: Code,
    ensemble: WekaEnsemble,
    fitted: FittedFilter | None,
    codebook: Codebook,
    *,
    full: bool,
) -> bytes:
    """The content of a `.model` file: the classifier, and then the training header.

    WEKA refuses test rows whose header differs from the saved one. Where training left out
    attributes or classes that the user's files still declare, no header is saved, and the
    classifier matches and checks each row by name.

    Parameters
    ----------
    header : Dataset
        The training attributes, before any filter.
    code : Code
    ensemble : WekaEnsemble
        The code's trained dichotomizers.
    fitted : FittedFilter or None
        What rows pass through first.
    codebook : Codebook
        A decoder that QuickECOC has, ready for the code.
    full : bool
        Whether to evaluate every column, and give probabilities.

    Returns
    -------
    bytes
    """
    by_name = bool(header.origin.ignored or header.origin.dropped)
    instances = java_instances(header)
    columns = [octets(column.tobytes()) for column in code.matrix.T.astype(np.int8)]
    learner = ensemble.classifier.create()
    with java_errors(lambda why: EcocError(f"the learner's models cannot be saved: {why}")):
        classifier = java("weka.classifiers.meta.QuickECOC")()
        classifier.setClassifier(learner)
        classifier.setCode(code.spec)
        classifier.setDecoder(str(codebook.decoder))
        classifier.setFull(full)
        in_java = java("weka.classifiers.meta.quickecoc.Code")(code.spec, columns, code.own_labels)
        classifier.adopt(
            instances,
            in_java,
            ints(codebook.candidates),
            ints(code.model_of_column),
            ensemble.in_java(),
        )
        classifier.adoptScale(codebook.scale)
        classifier.prepareRows(by_name, fitted.in_java.copy() if fitted else None)
        classifier = java("wekaecoc.ensemble.Serial").asStored(classifier)
        written = java("java.io.ByteArrayOutputStream")()
        parts = [classifier] if by_name else [classifier, instances]
        java("weka.core.SerializationHelper").writeAll(written, parts)
        return bytes(written.toByteArray())


_DESCRIPTION = """\
PackageName=wekaecoc
Version={version}
Title=QuickECOC and Modest AdaBoost
Category=Classification, Ensemble learning
Author=The wekaecoc developers
Maintainer=The wekaecoc developers
License=GPL 3.0 or later
Description=Error-correcting output codes with decoding that stops early \\
  (weka.classifiers.meta.QuickECOC), and Modest AdaBoost for two classes \\
  (wekaecoc.ModestAdaBoost). It needs Java 11 or later.
Depends=weka (>=3.8.6)
JVMVersion=>10
"""

_CHOOSER = "weka.classifiers.Classifier=wekaecoc.ModestAdaBoost\n"
"""By itself, WEKA's chooser lists only the classifiers under `weka.classifiers`."""


def write_weka_package(path: "str | os.PathLike[str]") -> None:
    """Write a WEKA package that adds QuickECOC and Modest AdaBoost to WEKA's own tools.

    The package needs no Python. WEKA's package manager installs it from the file.

    Parameters
    ----------
    path : str or path
        The file to write. Its name must end in `.zip`, as the package manager demands.

    Raises
    ------
    InputError
        If the name ends otherwise, or the file cannot be written.

    Examples
    --------
    >>> import tempfile, zipfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wekaecoc.write_weka_package(f"{folder}/wekaecoc.zip")
    ...     with zipfile.ZipFile(f"{folder}/wekaecoc.zip") as package:
    ...         package.namelist()
    ['Description.props', 'PluginManager.props', 'wekaecoc.jar']
    """
    path = user_path(path)
    check_writable(path)
    require(
        path.suffix.lower() == ".zip",
        f"WEKA installs a package only from a file whose name ends in .zip, unlike {path}",
    )
    parts: dict[str, str | bytes] = {
        "Description.props": _DESCRIPTION.format(version=version("wekaecoc")),
        "PluginManager.props": _CHOOSER,
        "wekaecoc.jar": JAR.read_bytes(),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        for name, part in parts.items():
            package.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    write_whole(path, packed.getvalue())
