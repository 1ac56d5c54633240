"""A decoder applied to one trained code: from every output to every class's score."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wekaecoc.arrays import Floats, Ints, protect_arrays, read_only
from wekaecoc.codes import Code
from wekaecoc.decoding import CellCosts, Decoder, ScoringDecoder, TrainingSummary
from wekaecoc.decoding.cell_costs import NO_CLASS, first_maximum
from wekaecoc.decoding.decoder import defines_class_shares, has_costs
from wekaecoc.decoding.outputs import BlockOutputs, Outputs, both_sides, positive_probability
from wekaecoc.errors import require
from wekaecoc.prediction.probabilities import (
    LEAST_PROBABILITY,
    cheapest,
    default_scale,
    expected_costs,
    softmax,
    with_on_top,
)

_MOST_LEADS = 250
"""The mean lead is taken over at most this many classes' codewords, evenly spaced."""


def _without_empty_classes(code: Code, training: TrainingSummary) -> Code:
    left_out = {*code.left_out, *np.flatnonzero(training.class_weights == 0).tolist()}
    if len(left_out) in (len(code.left_out), code.class_count):
        return code
    return replace(code, left_out=tuple(sorted(left_out)))


class Codebook:
    """Decodes among the classes that the code does not leave out, and answers for all of them."""

    def __init__(
        self, decoder: Decoder, code: Code, training: TrainingSummary, scale: float | None = None
    ) -> None:
        """`scale` is that of the probabilities. By default it follows the number of classes."""
        if decoder.skips_empty_classes:
            code = _without_empty_classes(code, training)
        self.decoder, self.code, self.training = decoder, code, training
        self._by_shares = defines_class_shares(type(decoder))
        self.gives_distribution = self._by_shares or (
            isinstance(decoder, ScoringDecoder) and decoder.gives_probabilities
        )
        """Whether its scores are probabilities, and no negated distances."""
        self.candidates: Ints = np.delete(np.arange(code.class_count), code.left_out)
        self.scale = scale or default_scale(len(self.candidates))
        if code.left_out:
            code = Code(code.matrix[self.candidates], code.spec)
            training = replace(
                training,
                class_weights=training.class_weights[self.candidates],
                accuracy=training.accuracy[self.candidates],
            )
        self.of_candidates = code, training
        """The code and the training summary, for the candidate classes alone."""
        self.cell_costs: CellCosts | None = None
        """The costs of the candidates' cells, if the decoder has costs."""
        if has_costs(decoder):
            self.cell_costs = CellCosts(decoder, code, training)
        elif not self._by_shares:
            decoder.check(code)

    def class_numbers(self, chosen: Ints) -> Ints:
        """The classes at these indices among the candidates."""
        return np.asarray(np.append(self.candidates, NO_CLASS)[chosen])

    def totals_by_leaves(self, outputs: Outputs, rows: Ints) -> Floats | None:
        """Rows by candidates of summed costs, where those can be had without every answer."""
        costs = self.cell_costs
        reads_answers = self._by_shares or isinstance(self.decoder, ScoringDecoder)
        if reads_answers or not (costs and costs.cells.by_products):
            return None
        found = outputs.leaves(rows) if isinstance(outputs, BlockOutputs) else None
        return costs.totals_by_leaves(*found, self.code.model_of_column) if found else None

    def score(
        self, answers: Floats, X: Floats | None = None, totals: Floats | None = None
    ) -> tuple[Ints, Floats]:
        """Each row's class, and rows by classes of scores, from rows by columns by 2."""
        if self._by_shares:
            distribution = self._distribution(answers, X)
            return first_maximum(distribution), distribution
        if isinstance(self.decoder, ScoringDecoder):
            scores = self.decoder.class_scores(*self.of_candidates, answers)
            chosen = first_maximum(scores) if self.gives_distribution else scores.argmax(axis=1)
        else:
            assert self.cell_costs is not None
            chosen, scores = self.cell_costs.decide(answers, totals)
        if self.code.left_out:
            hopeless = 0.0 if self.gives_distribution else -np.inf
            of_candidates, scores = scores, np.full((len(scores), self.code.class_count), hopeless)
            scores[:, self.candidates] = of_candidates
        return self.class_numbers(chosen), scores

    def _distribution(self, answers: Floats, X: Floats | None) -> Floats:
        shares = np.array(
            self.decoder.class_shares(self.code, positive_probability(answers), X), float
        )
        require(
            shares.shape == (len(answers), self.code.class_count)
            and (np.isfinite(shares) & (shares >= 0)).all(),
            f"decoder '{self.decoder}' must give each row a finite share of zero or more for each "
            f"of the {self.code.class_count} classes",
        )
        shares[:, list(self.code.left_out)] = 0
        totals = shares.sum(axis=1, keepdims=True)
        return np.asarray(shares / np.where(totals > 0, totals, 1))

    @cached_property
    def mean_lead(self) -> float:
        """How far a class leads a rival, on average, if the outputs are its codeword."""
        spaced = np.unique(np.arange(_MOST_LEADS) * len(self.candidates) // _MOST_LEADS)
        return self.lead_of(self.candidates[spaced])

    def lead_of(self, leaders: Ints) -> float:
        """The mean lead of these classes."""
        leads = []
        for own in leaders:
            codeword = both_sides((self.code.matrix[[own]] + 1) / 2)  # A zero cell answers a half.
            scores = self.score(codeword)[1][0]
            leads.append(np.sum(scores[own] - scores[self.candidates]))
        pairs = len(leaders) * (len(self.candidates) - 1)
        return float(np.sum(leads) / pairs) if np.sum(leads) > 0 else 1.0

    def logits(self, scores: Floats) -> Floats:
        """Rows by classes, whose softmax gives the probabilities. See `probabilities.py`."""
        if not self.gives_distribution:
            return scores * (self.scale / self.mean_lead)
        logits = np.log(scores + LEAST_PROBABILITY)
        logits[:, list(self.code.left_out)] = -np.inf
        return np.asarray(logits)


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Some rows, decoded in full. It is what a reject rule judges, and its arrays are read-only."""

    codebook: Codebook
    answers: Floats
    """Rows by columns by 2: each dichotomizer's probabilities of -1 and of +1."""
    winners: Ints
    """The decoder's class for each row."""
    scores: Floats
    """Rows by classes: minus the distance, or the decoder's own distribution."""
    temperature: float | None = None
    costs: Floats | None = None
    """True classes by predicted ones. With them, a row gets the class of least expected cost."""

    def __post_init__(self) -> None:
        protect_arrays(self)

    @classmethod
    def of(cls, codebook: Codebook, answers: Floats) -> "ScoredRows":
        return cls(codebook, answers, *codebook.score(answers))

    @cached_property
    def probabilities(self) -> Floats:
        """Rows by classes, with the decoder's class on top."""
        if self.temperature is None and self.codebook.gives_distribution:
            return self.scores
        logits = self.codebook.logits(self.scores) / (self.temperature or 1.0)
        return read_only(with_on_top(softmax(logits), self.winners))

    @cached_property
    def predicted_classes(self) -> Ints:
        """Each row's class, before any reject."""
        if self.costs is None:
            return self.winners
        indices = cheapest(self.probabilities, self.costs[:, self.codebook.candidates])
        classes = self.codebook.class_numbers(indices)
        return read_only(np.where(self.winners == NO_CLASS, NO_CLASS, classes))

    def count_ties(self, classes: Ints) -> int:
        """How many rows got these classes as the first of several with the best score."""
        costs = self.codebook.cell_costs
        tolerance = costs.tolerance if costs and not self.codebook.gives_distribution else 0
        best = self.scores[np.arange(len(self.scores)), self.winners, None]
        # A product is faster than a sum along short rows.
        level = (self.scores >= best - tolerance) @ np.ones(self.scores.shape[1], np.float32)
        return int(np.count_nonzero((level > 1) & (classes == self.winners) & (classes >= 0)))

    def ranked(self, classes: Ints, count: int) -> Ints:
        """Rows by `count`: the class that each row was given, and then the next best ones.

        A row that was given no class has none here either.
        """
        candidates = self.codebook.candidates
        if self.costs is None:
            losses = -self.scores[:, candidates]
        else:
            losses = expected_costs(self.probabilities, self.costs[:, candidates])
        losses[candidates == classes[:, None]] = -np.inf
        best = candidates[np.argsort(losses, axis=1, kind="stable")[:, :count]]
        best[classes == NO_CLASS] = NO_CLASS
        return np.pad(best, [(0, 0), (0, count - best.shape[1])], constant_values=NO_CLASS)
