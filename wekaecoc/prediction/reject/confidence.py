"""Rules that work with every decoder: on the top probability, and on the top two scores.

`risk` picks a threshold on the top probability that bounds the error among accepted rows: selection
with guaranteed risk.

After Geifman and El-Yaniv (2017). Rows that took no part in any fitting are ordered by their top
probability. At each of 20 cut-offs, the errors among the rows above it give a Clopper-Pearson upper
bound on the true error rate there. Each bound fails with probability at most delta / 20, so all of
them hold together except with probability delta, and any cut-off may be picked by looking at them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.errors import require
from wekaecoc.prediction.reject.rule import HELD_BACK_FOLDS, HeldOut, Rule
from wekaecoc.prediction.scorer import ScoredRows
from wekaecoc.specs import show_number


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


CUT_OFFS = np.linspace(0.1, 1, 20)
"""The shares of the held rows that the candidate thresholds accept."""


def upper_bound(errors: Ints, rows: Ints, level: float) -> Floats:
    """Clopper and Pearson's bound: the true error rate is above it with probability `level`."""
    from scipy.special import betainccinv

    return np.where(errors < rows, betainccinv(errors + 1, np.maximum(rows - errors, 1), level), 1)


def safe_threshold(confidence: Floats, wrong: Flags, risk: float, delta: float) -> float:
    """The least confidence to accept so that the promise holds, or infinity if none will do."""
    if not len(confidence):
        return math.inf
    order = np.argsort(-confidence, kind="stable")
    falling, errors_so_far = confidence[order], np.cumsum(wrong[order])
    thresholds = falling[np.ceil(CUT_OFFS * len(order)).astype(int) - 1]
    accepted = np.searchsorted(-falling, -thresholds, side="right")  # Ties at a cut-off count.
    bounds = upper_bound(errors_so_far[accepted - 1], accepted, delta / len(CUT_OFFS))
    return float(thresholds[bounds <= risk].min(initial=math.inf))


@dataclass(frozen=True)
class Risk(Rule):
    """Promises an error of at most R among accepted rows, except with probability delta."""

    name = "risk"
    example = "0.3"
    holds_back = True
    r: float
    delta: float = field(default=0.1, kw_only=True)
    threshold: float | None = field(default=None, kw_only=True)
    """Once it is fitted, the least top probability that it accepts."""
    held: int = field(default=0, kw_only=True)
    """How many rows it was fitted on."""

    def __post_init__(self) -> None:
        require(0 < self.r < 1, "the error rate must be above 0 and below 1")
        require(1e-300 < self.delta < 1, "delta must be above 0 and below 1")

    @classmethod
    def usage(cls) -> str:
        return "risk:R[,delta=X]"

    @property
    def needs_fit(self) -> bool:
        return self.threshold is None

    def fit(self, held_out: Sequence[HeldOut]) -> Rule:
        """The bound takes counts, so each row counts once, whatever its weight."""
        (held,) = held_out
        wrong = held.decoded.predicted_classes != held.true_classes
        threshold = safe_threshold(confidence_of(held.decoded), wrong, self.r, self.delta)
        return replace(self, threshold=threshold, held=len(wrong))

    def rejects(self, decoded: ScoredRows) -> Flags:
        assert self.threshold is not None
        return confidence_of(decoded) < self.threshold

    def certainty(self, decoded: ScoredRows) -> Floats:
        return confidence_of(decoded)

    def rows_needed(self) -> int:
        """The fewest held rows that can show it, which they do only if none of them is wrong."""
        return math.ceil(min(math.log(self.delta / len(CUT_OFFS)) / math.log1p(-self.r), 1e18))

    def explain(self, fitted: Sequence[Rule]) -> str:
        return (
            f"But for a chance of {show_number(self.delta)}, the true error rate among the new "
            f"rows that a model accepts is at most {show_number(self.r)}. That holds if new rows "
            "are drawn independently, and like the training rows. It counts each row once, "
            "whatever its weight, and one row of each group. It bounds the rate in the long run, "
            "and not the errors in one test set. A quarter of the training rows was held back to "
            "pick the threshold, and never trained on."
        )

    def shortfall(self, fitted: Sequence[Rule]) -> str:
        closed = [rule for rule in fitted if isinstance(rule, Risk) and rule.threshold == math.inf]
        if not closed:
            return ""
        held, needed = min(rule.held for rule in closed), self.rows_needed()
        where = f" in {len(closed)} of {len(fitted)} folds" if len(fitted) > 1 else ""
        why = "are too few to promise that" if held < needed else "had too many errors"
        return (
            f"rule '{self}' rejects every row{where}: the {held} held-back rows {why}. It needs "
            f"at least {needed:,} accepted rows with no error, so {HELD_BACK_FOLDS * needed:,} "
            "training rows or groups, and more where some are wrong or rejected"
        )
