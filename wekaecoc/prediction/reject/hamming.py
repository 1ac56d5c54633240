"""The external, internal and cascade rules of Marrocco, Simeone and Tortorella."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding import Decoder
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.decoding.decoders.distances import Hamming
from wekaecoc.decoding.outputs import both_sides, positive_probability
from wekaecoc.errors import argument, require
from wekaecoc.prediction.reject.rule import Rule, Verdict
from wekaecoc.prediction.scorer import ScoredRows

ERASE_SLACK = 1e-9


def is_hamming(decoder: Decoder) -> bool:
    return type(decoder) is Hamming


def least_distance(decoded: ScoredRows) -> Floats:
    return np.asarray(0.0 - decoded.scores.max(axis=1))


def decode_erasures(decoded: ScoredRows, ti: float) -> tuple[Ints, Floats]:
    """The internal rule's class for each row, and its distance on the unerased bits.

    The erasures are filled with -1, then with +1, and the nearest codewords of both fillings
    compete on the unerased bits. A row on which they tie gets no class. Where the least expected
    cost picks the class, the rule only decides whether the row gets one.
    """
    codebook, probability = decoded.codebook, positive_probability(decoded.answers)
    erased = np.abs(probability - 0.5) <= ti + ERASE_SLACK
    low, high = (
        0.0 - codebook.score(both_sides(np.where(erased, p, probability)))[1] for p in (0.0, 1.0)
    )
    nearest = (low == low.min(axis=1, keepdims=True)) | (high == high.min(axis=1, keepdims=True))
    # An erased bit on a non-zero cell is a mismatch in exactly one of the two fillings.
    erased_cells = erased.astype(float) @ np.abs(codebook.code.matrix).T
    unerased = np.where(nearest, (low + high - erased_cells) / 2, np.inf)
    least = unerased.min(axis=1)
    alone = (unerased == least[:, None]).sum(axis=1) == 1
    classes = unerased.argmin(axis=1) if decoded.costs is None else decoded.predicted_classes
    return np.where(alone, classes, NO_CLASS), least


class HammingRule(Rule):
    """A rule on Hamming distances."""

    def check(self, decoder: Decoder) -> None:
        require(
            is_hamming(decoder),
            f"reject rule '{self}' is defined on Hamming distances, not for decoder "
            f"'{decoder}'; use {argument('decoder', 'hamming')}, or a rule that fits any decoder: "
            + ", ".join(r.usage() for r in Rule.members.values() if not issubclass(r, HammingRule)),
        )


@dataclass(frozen=True)
class External(HammingRule):
    """Rejects a row whose least Hamming distance is at least TE."""

    name = "external"
    example = "3"
    te: float

    def __post_init__(self) -> None:
        require(self.te >= 0, "the external threshold must be 0 or more")

    @property
    def ceiling(self) -> float:
        return self.te

    def rejects(self, decoded: ScoredRows) -> Flags:
        return least_distance(decoded) >= self.te


@dataclass(frozen=True)
class Internal(HammingRule):
    """Erases outputs within TI of a half, and rejects a tie on the rest."""

    name = "internal"
    example = "0.4"
    ti: float

    def __post_init__(self) -> None:
        require(0 <= self.ti <= 0.5, "the internal threshold must be from 0 to 0.5")

    def apply(self, decoded: ScoredRows) -> Verdict:
        return decode_erasures(decoded, self.ti)[0], self.name


@dataclass(frozen=True)
class Cascade(HammingRule):
    """The internal rule, then the external one on the unerased bits."""

    name = "cascade"
    example = "0.1,3"
    ti: float
    te: float

    def __post_init__(self) -> None:
        Internal(self.ti), External(self.te)  # Each checks its threshold.

    def apply(self, decoded: ScoredRows) -> Verdict:
        classes, distance = decode_erasures(decoded, self.ti)
        why = np.where(classes == NO_CLASS, Internal.name, External.name)
        return np.where(distance >= self.te, NO_CLASS, classes), why

    def certainty(self, decoded: ScoredRows) -> Floats:
        classes, distance = decode_erasures(decoded, self.ti)
        return np.where(classes == NO_CLASS, -np.inf, -distance)
