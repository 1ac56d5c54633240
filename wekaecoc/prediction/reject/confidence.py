"""Rules that work with every decoder: on the top probability, and on the top two scores."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Floats
from wekaecoc.errors import require
from wekaecoc.prediction.reject.rule import Rule
from wekaecoc.prediction.scorer import ScoredRows


def confidence_of(decoded: ScoredRows) -> Floats:
    """Each row's top probability."""
    return np.asarray(decoded.probabilities.max(axis=1))


def margin_of(decoded: ScoredRows) -> Floats:
    """How far each row's best score leads the next, to nine places, so that ties stay ties."""
    second, first = np.sort(np.round(decoded.scores, 9), axis=1)[:, -2:].T
    return np.asarray(np.round(first - second, 9))


@dataclass(frozen=True)
class Confidence(Rule):
    """Rejects a row whose top probability is under P (Chow's rule)."""

    name = "confidence"
    example = "0.8"
    p: float

    def __post_init__(self) -> None:
        require(0 <= self.p <= 1 or self.p == np.inf, "the probability must be from 0 to 1")

    def rejects(self, decoded: ScoredRows) -> Flags:
        return confidence_of(decoded) < self.p

    def certainty(self, decoded: ScoredRows) -> Floats:
        return confidence_of(decoded)


@dataclass(frozen=True)
class Margin(Rule):
    """Rejects a row whose two best scores are at most M apart."""

    name = "margin"
    example = "2"
    m: float

    def __post_init__(self) -> None:
        require(self.m >= 0, "the margin must be 0 or more")

    def rejects(self, decoded: ScoredRows) -> Flags:
        return margin_of(decoded) <= self.m

    def certainty(self, decoded: ScoredRows) -> Floats:
        return margin_of(decoded)
