"""Trained dichotomizers as a QuickECOC classifier, in the file that WEKA's own tools open."""

import numpy as np

from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import EcocError
from wekaecoc.jvm.bridge import ints, java, java_errors, octets
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.instances import java_instances
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.prediction.scorer import Codebook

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
            ints(code.distinct[1]),
            ensemble.in_java(),
        )
        classifier.adoptScale(codebook.scale)
        classifier.prepareRows(by_name, fitted.in_java.copy() if fitted else None)
        classifier = java("wekaecoc.ensemble.Serial").asStored(classifier)
        written = java("java.io.ByteArrayOutputStream")()
        parts = [classifier] if by_name else [classifier, instances]
        java("weka.core.SerializationHelper").writeAll(written, parts)
        return bytes(written.toByteArray())
