"""The rules of WEKA's MultiClassClassifier. Sums run in its order, so that ties fall as there."""

from collections.abc import Callable

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.decoding.decoder import ScoringDecoder, TrainingSummary

_SMALL = 1e-6


def _sum_in_order(terms: Floats) -> Floats:
    """NumPy's own sum pairs its terms up, which rounds differently."""
    return np.cumsum(terms, axis=1)[:, -1] if terms.shape[1] else np.zeros(len(terms))


class WekaDecoder(ScoringDecoder):
    """A class collects its side's gain from each column, and the scores are scaled to sum to 1."""

    stops_early = True

    def gains(self, answers: Floats) -> Floats:
        """What the classes on the -1 and the +1 side gain, in the shape of `answers`."""
        return answers

    def scores(self, terms: list[Floats]) -> Floats:
        """Rows by classes, from each class's gains, which are rows by its columns."""
        return np.stack([_sum_in_order(of_class) for of_class in terms], axis=1)

    def weights(self, code: Code, training: TrainingSummary) -> Floats:
        """1 for the non-zero cells of trained columns, else 0. See `Decoder.weights`."""
        return np.asarray((code.matrix != 0) & training.trained, np.uint8)

    def cell_costs(self, answers: Floats) -> list[Floats]:
        """The negated gains. See `Decoder.cell_costs`."""
        gains = self.gains(answers)
        return [-gains[..., 0], np.zeros(gains.shape[:-1]), -gains[..., 1]]

    def class_scores(self, code: Code, training: TrainingSummary, answers: Floats) -> Floats:
        """WEKA's distribution, to the last bit. See `ScoringDecoder.class_scores`."""
        if code.class_count == 2 and code.own_labels:
            return answers[:, 0]
        gains = self.gains(answers)
        sides = (code.matrix > 0).astype(np.intp)
        counted = [np.flatnonzero(row) for row in self.weights(code, training)]
        scores = self.scores([gains[:, j, sides[i, j]] for i, j in enumerate(counted)])
        scores[_sum_in_order(scores) <= _SMALL] = training.class_weights + 1
        return scores / _sum_in_order(scores)[:, None]


class WekaSum(WekaDecoder):
    """WEKA's default: adds up the probabilities of a class's side.

    Under `ova`, a class is scored by its own column alone.
    """

    name = "weka-sum"

    def weights(self, code: Code, training: TrainingSummary) -> Floats:
        if code.own_column:
            return np.eye(code.class_count)
        return super().weights(code, training)


class WekaLogLoss(WekaDecoder):
    """WEKA's log-loss decoding (its option -L).

    A class sums the logarithms of the probabilities of its side, and a softmax follows.
    """

    name = "weka-log-loss"

    def __init__(self, log: Callable[[Floats], Floats] = np.log) -> None:
        self._log = log

    def gains(self, answers: Floats) -> Floats:
        return self._log(_SMALL + (1 - 2 * _SMALL) * answers)

    def scores(self, terms: list[Floats]) -> Floats:
        # WEKA starts each sum at one, which decides how it rounds.
        logs = super().scores([np.insert(of_class, 0, 1.0, axis=1) for of_class in terms])
        exponentials = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(exponentials / _sum_in_order(exponentials)[:, None])


class WekaVote(WekaDecoder):
    """WEKA's one-against-one voting: each column votes for a side.

    The vote goes to the -1 side if its probability is strictly greater, else to the +1 side.
    """

    name = "weka-vote"

    def margin_for(self, code: Code, training: TrainingSummary) -> float:
        """0, unless a row may cast no vote for any class, and get the commonest instead."""
        always_votes = (training.trained & ~code.constant).any()
        return 0.0 if always_votes else super().margin_for(code, training)

    def gains(self, answers: Floats) -> Floats:
        votes = np.empty(answers.shape)
        votes[..., 0] = answers[..., 0] > answers[..., 1]
        votes[..., 1] = 1 - votes[..., 0]
        return votes
