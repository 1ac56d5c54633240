"""Error-reject curves, and the rule that picks their point of least cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding import Decoder
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.decoding.outputs import positive_probability
from wekaecoc.errors import require
from wekaecoc.prediction.reject.confidence import Confidence, confidence_of, margin_of
from wekaecoc.prediction.reject.hamming import Cascade, decode_erasures, is_hamming, least_distance
from wekaecoc.prediction.reject.rule import HeldOut, Rule
from wekaecoc.prediction.scorer import Codebook, ScoredRows


@dataclass(frozen=True, eq=False)
class Points:
    """A rule at many thresholds. Rates are over all rows, and an unused threshold is NaN."""

    ti: Floats
    te: Floats
    rejects: Floats
    errors: Floats

    def __getitem__(self, chosen: Ints | Flags) -> "Points":
        return Points(self.ti[chosen], self.te[chosen], self.rejects[chosen], self.errors[chosen])

    def at_external(self, te: float) -> "Points":
        """From a cascade's grid, the point for each t_i that rejects what this t_e would."""
        reached = self[self.te >= te]
        return reached[np.unique(reached.ti, return_index=True)[1]]

    def hull(self) -> Ints:
        """The points on the lower convex hull, by rising reject rate."""
        order = np.lexsort((self.errors, self.rejects))
        lowest = order[np.unique(self.rejects[order], return_index=True)[1]]
        x, y = self.rejects, self.errors
        kept: list[int] = []
        for c in lowest.tolist():
            while len(kept) > 1:
                a, b = kept[-2:]
                if (x[b] - x[a]) * (y[c] - y[a]) - (y[b] - y[a]) * (x[c] - x[a]) > 1e-15:
                    break
                kept.pop()
            kept.append(c)
        return np.array(kept)

    def line(self, plain_error: float) -> tuple[Floats, Floats]:
        """The curve from rejecting nothing to rejecting all, with straight lines to both ends."""
        x, y = np.append(self.rejects, 1.0), np.append(self.errors, 0.0)
        if x.min() > 0:
            x, y = np.append(x, 0.0), np.append(y, plain_error)
        order = np.lexsort((-y, x))
        return x[order], y[order]

    def area(self, plain_error: float) -> float:
        x, y = self.line(plain_error)
        return float(np.trapezoid(y, x))


def thinned(values: Floats, most: int = 100) -> Floats:
    """The distinct values or, if there are many, evenly spaced quantiles of them."""
    distinct = np.unique(values)
    if len(distinct) <= most:
        return distinct
    return np.unique(np.quantile(distinct, np.linspace(0, 1, most), method="lower"))


def _rates(
    parts: Sequence[HeldOut], verdicts: list[tuple[Ints, Floats]], limits: Floats
) -> tuple[Floats, Floats]:
    """Reject and error rates, where a row is rejected once its uncertainty reaches a limit."""
    classes, uncertainty = (np.concatenate(arrays) for arrays in zip(*verdicts, strict=True))
    weights = np.concatenate([part.weights for part in parts])
    wrong = classes != np.concatenate([part.true_classes for part in parts])
    uncertainty = np.where(classes == NO_CLASS, np.inf, uncertainty)
    order = np.argsort(uncertainty, kind="stable")
    accepted = np.searchsorted(uncertainty[order], limits)
    kept = np.concatenate([[0], np.cumsum(weights[order])])
    errors = np.concatenate([[0], np.cumsum((weights * wrong)[order])])
    return (kept[-1] - kept[accepted]) / kept[-1], errors[accepted] / kept[-1]


def _limits(verdicts: list[tuple[Ints, Floats]]) -> Floats:
    return np.append(
        np.unique(np.concatenate([uncertainty for _, uncertainty in verdicts])), np.inf
    )


def external(parts: Sequence[HeldOut]) -> Points:
    """A point for each least distance that occurs. The last one rejects nothing."""
    verdicts = [(p.decoded.predicted_classes, least_distance(p.decoded)) for p in parts]
    te = _limits(verdicts)
    return Points(np.full(len(te), np.nan), te, *_rates(parts, verdicts, te))


def under(decoder: Decoder, parts: Sequence[HeldOut]) -> list[HeldOut]:
    """The same outputs, decoded by another decoder."""
    decoded = [
        ScoredRows.of(Codebook(decoder, old.codebook.code, old.codebook.training), old.answers)
        for old in (part.decoded for part in parts)
    ]
    return [replace(part, decoded=new) for part, new in zip(parts, decoded, strict=True)]


def margin(parts: Sequence[HeldOut]) -> Points:
    """Rejects when the two best scores are at most a threshold apart, kept in `te`."""
    verdicts = [(p.decoded.predicted_classes, -margin_of(p.decoded)) for p in parts]
    limits = np.append(thinned(_limits(verdicts)[:-1]), np.inf)
    return Points(np.full(len(limits), np.nan), 0 - limits, *_rates(parts, verdicts, limits))


def confidence(parts: Sequence[HeldOut]) -> Points:
    """Rejects when the top probability is under a threshold, kept in `te`. The last is 0."""
    verdicts = [(p.decoded.predicted_classes, -confidence_of(p.decoded)) for p in parts]
    seen = -_limits(verdicts)[:-1]
    thresholds = np.concatenate([[np.inf], thinned(seen, 1000)[:0:-1], [0.0]])
    # A row exactly at its threshold is accepted, so its uncertainty must stay below the limit.
    limits = np.nextafter(-thresholds, np.inf)
    return Points(np.full(len(limits), np.nan), thresholds, *_rates(parts, verdicts, limits))


def cascade(parts: Sequence[HeldOut], like: Points | None = None) -> Points:
    """Points over a grid of both thresholds, or at those of other points.

    Those with an infinite t_e are the internal rule's.
    """
    if like is None:
        seen = np.concatenate(
            [positive_probability(part.decoded.answers).ravel() for part in parts]
        )
        seen = np.abs(seen - 0.5)
        grid = np.union1d([0.0], thinned(np.round(seen, 10)))
    else:
        grid = np.unique(like.ti)
    blocks = []
    for ti in grid:
        verdicts = [decode_erasures(part.decoded, ti) for part in parts]
        te = _limits(verdicts) if like is None else like.te[like.ti == ti]
        blocks.append([np.full(len(te), ti), te, *_rates(parts, verdicts, te)])
    return Points(*np.hstack(blocks))


def internal(of_cascade: Points) -> Points:
    return of_cascade[np.isinf(of_cascade.te)]


@dataclass(frozen=True)
class Cost(Rule):
    """Picks the thresholds of least cost, if an error costs 1 and a reject C."""

    name = "cost"
    example = "0.2"
    c: float

    def __post_init__(self) -> None:
        require(0 <= self.c <= 1, "a reject's cost must be from 0 to 1, where an error costs 1")

    @property
    def price(self) -> float:
        return self.c

    def fit(self, held_out: Sequence[HeldOut]) -> Rule:
        """A cascade under Hamming decoding, and otherwise a threshold on the top probability."""
        if is_hamming(held_out[0].decoded.codebook.decoder):
            best = self._cheapest(cascade(held_out))
            return Cascade(best.ti.item(), best.te.item())
        return Confidence(self._cheapest(confidence(held_out)).te.item())

    def _cheapest(self, points: Points) -> Points:
        """Among points of equal cost, the one that rejects least."""
        costs = np.round(points.errors + self.c * points.rejects, 12)
        return points[np.lexsort((points.ti, points.rejects, costs))[:1]]
