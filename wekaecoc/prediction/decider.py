"""The whole way from outputs to a decision: decoder, strategy and reject rule together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Floats, Ints, seeded
from wekaecoc.codes import Code
from wekaecoc.decoding import Decoder, Outputs, Strategy, TrainingSummary
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.decoding.outputs import every_output, positive_chance
from wekaecoc.decoding.race import Race
from wekaecoc.errors import argument, require
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.reject import Rule
from wekaecoc.prediction.reject.hamming import HammingRule
from wekaecoc.prediction.scorer import ScoredRows, Scorer
from wekaecoc.prediction.signs import WatchedOutputs, signs_in_full

_CELLS_AT_ONCE = 1 << 21
"""Rows are decided in chunks of about this many outputs, so memory does not grow with them."""

_NO_ANSWER = "learner"
"""Why a row has no class if no rule rejected it: the learner gave no class any chance."""


@dataclass(frozen=True, eq=False)
class Decider:
    """How rows are decided, and what is kept of each."""

    decoder: Decoder
    strategy: Strategy
    rule: Rule | None = None
    scores: bool = False
    """Whether to keep every class's score."""
    in_order: bool = False
    """Whether every dichotomizer must be asked about every row, in order."""

    probabilities: bool = False
    """Whether to keep every class's probability."""
    outputs: bool = False
    """Whether to keep every column's probability of +1."""
    temperature: float | None = None
    """What divides the logits, once it is calibrated."""
    costs: Floats | None = None
    """True classes by predicted ones: what each outcome costs."""
    least_cost: bool = False
    """Whether a row gets the class of least expected cost, in place of the decoder's."""

    def __post_init__(self) -> None:
        require(
            self.costs is not None or not self.least_cost,
            f"{argument('least_cost', True)} needs a cost matrix; give it with {argument('costs')}",
        )
        if self.rule:
            self.rule.check(self.decoder)

    def why_every_column(self, code: Code) -> str | None:
        """What keeps the strategy from stopping early, if anything does."""
        if not self.strategy.stops_early:
            return f"the strategy is {self.strategy}"
        if self.scores:
            return "scores need them all"
        if self.probabilities or self.least_cost:
            return "probabilities need them all"
        if self.outputs:
            return "their outputs were asked for"
        if self.rule and self.rule.ceiling is None:
            name = "internal" if isinstance(self.rule, HammingRule) else self.rule.name
            return f"the {name} reject rule needs them all"
        if self.in_order:
            return "this learner remembers the rows that it predicts"
        if not self.decoder.stops_early:
            return f"{self.decoder} cannot stop early"
        return "there is only one" if code.columns == 1 else None

    def decode(self, scorer: Scorer, answers: Floats) -> ScoredRows:
        """Full decoding of rows by columns by 2, before any reject."""
        costs = self.costs if self.least_cost else None
        return ScoredRows(scorer, answers, *scorer.score(answers), self.temperature, costs)

    def decide(
        self, code: Code, training: TrainingSummary, outputs: Outputs, rows: int, seed: int
    ) -> Decision:
        """As `decide_by`, for a code that is used once."""
        return self.decide_by(Scorer(self.decoder, code, training), outputs, rows, seed)

    def decide_by(
        self,
        scorer: Scorer,
        outputs: Outputs,
        rows: int,
        seed: int,
        progress: Callable[[float], None] = lambda share: None,
    ) -> Decision:
        """Decides the rows from 0 up to `rows`, asking `outputs` for what it needs."""
        code, rng = scorer.code, seeded(seed)
        nothing_to_race = len(scorer.candidates) < 2 or not scorer.cell_costs.span.any()
        in_full = nothing_to_race or self.why_every_column(code)
        step = max(1, _CELLS_AT_ONCE // max(code.columns, 4 * code.class_count))
        parts = []
        for start in range(0, rows, step):
            chunk = np.arange(start, min(rows, start + step))
            if in_full:
                parts.append(self._in_full(scorer, every_output(outputs, chunk, code.columns)))
            else:
                parts.append(self._stopping_early(scorer, outputs, chunk, rng))
            progress((start + len(chunk)) / rows)
        return Decision.joined(parts)

    def _stopping_early(
        self, scorer: Scorer, outputs: Outputs, rows: Ints, rng: np.random.Generator
    ) -> Decision:
        ceiling = self.rule.ceiling if self.rule else None
        watched = WatchedOutputs(outputs, scorer, rows)
        race = Race(scorer.cell_costs, watched, rows, np.inf if ceiling is None else ceiling)
        self.strategy.run(race, rng)
        classes = scorer.class_numbers(race.predicted_classes)
        why = self.rule.name if self.rule else _NO_ANSWER
        signs = watched.signs(race, proves_ties=self.strategy.name == "quick")
        return Decision.of(classes, race.evaluations, why, None, _signs=signs)

    def _in_full(self, scorer: Scorer, answers: Floats) -> Decision:
        decoded = self.decode(scorer, answers)
        unrejected = decoded.predicted_classes
        classes, why = self.rule.apply(decoded) if self.rule else (unrejected, _NO_ANSWER)
        why = np.where(unrejected == NO_CLASS, _NO_ANSWER, why)
        return Decision.of(
            classes,
            scorer.code.columns,
            why,
            decoded.scores if self.scores else None,
            unrejected=unrejected,
            probabilities=decoded.probabilities if self.probabilities else None,
            outputs=positive_chance(answers) if self.outputs else None,
            _signs=signs_in_full(decoded, classes),
        )
