"""The parts of decoding that need WEKA's or Java's own arithmetic."""

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.decoding import Decoder, ScoringDecoder, TrainingSummary
from wekaecoc.decoding.decoders.weka import WekaLogLoss
from wekaecoc.errors import LearnerError, argument, require
from wekaecoc.jvm.bridge import doubles, floats_from, ints, java, java_errors


def _log(values: Floats) -> Floats:
    with java_errors():
        return floats_from(java("wekaecoc.ensemble.WekaMulticlass").logs(doubles(values))).reshape(
            values.shape
        )


_JAVAS_LOG_LOSS = WekaLogLoss(_log)


def in_java(decoder: Decoder) -> Decoder:
    """The last bit of a logarithm can decide a tie, so beside WEKA it is Java's."""
    return _JAVAS_LOG_LOSS if type(decoder) is WekaLogLoss else decoder


class WekaCoupling(ScoringDecoder):
    """Pairwise coupling (Hastie and Tibshirani, 1998), by WEKA's own routine."""

    name = "weka-coupling"

    def check(self, code: Code) -> None:
        used = code.matrix != 0
        require(
            (used.sum(axis=0) == 2).all()
            and not code.constant.any()
            and np.unique(used, axis=1).shape == used.shape,
            f"decoder '{self}' needs columns that are distinct pairs of classes; "
            f"use {argument('code', 'ovo')}",
        )

    def class_scores(self, code: Code, training: TrainingSummary, answers: Floats) -> Floats:
        if code.class_count == 2 and code.own_labels:
            return answers[:, 0]
        lower, higher = np.nonzero(code.matrix.T)[1].reshape(-1, 2).T
        columns = np.arange(code.columns)
        probabilities = answers[:, columns, (code.matrix[lower, columns] > 0).astype(np.intp)]
        with java_errors(lambda why: LearnerError(f"WEKA's pairwise coupling failed: {why}")):
            couple = java("wekaecoc.ensemble.WekaMulticlass").couple
            weights = doubles(training.column_weights)
            coupled = couple(
                code.class_count, ints(lower), ints(higher), weights, doubles(probabilities)
            )
        return floats_from(coupled).reshape(len(answers), code.class_count)
