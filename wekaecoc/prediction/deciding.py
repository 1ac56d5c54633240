"""The whole way from outputs to a decision: decoder, strategy and reject rule together."""

from collections.abc import Callable

import numpy as np

from wekaecoc.arrays import Floats, Ints, seeded
from wekaecoc.decoding import Outputs
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.decoding.outputs import every_output, positive_chance
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import Kept, Policy
from wekaecoc.prediction.reject import Rule
from wekaecoc.prediction.reject.hamming import HammingRule
from wekaecoc.prediction.scorer import Scorer

_CELLS_AT_ONCE = 1 << 21
"""Rows are decided in chunks of about this many outputs, so memory does not grow with them."""

_NO_ANSWER = "learner"
"""Why a row has no class if no rule rejected it: the learner gave no class any chance."""


def _ceiling(policy: Policy) -> float:
    ceiling = policy.rule.ceiling if policy.rule else None
    return np.inf if ceiling is None else ceiling


def why_every_column(policy: Policy, kept: Kept, scorer: Scorer, in_order: bool) -> str | None:
    """What keeps the strategy from stopping early, if anything does.

    `in_order` says that the dichotomizers must be asked about every row, in order.
    """
    rule, costs = policy.rule, scorer.cell_costs
    name = "internal" if isinstance(rule, HammingRule) else rule and rule.name
    chosen = policy.strategy.chosen(costs, _ceiling(policy)) if costs else policy.strategy
    reasons = {
        f"the strategy is {policy.strategy}": not policy.strategy.stops_early,
        "scores need them all": kept.scores,
        "probabilities need them all": kept.probabilities or policy.least_cost,
        "a ranking of the classes needs them all": kept.top,
        "the ROC area of the unknown classes needs them all": kept.certainty,
        "their outputs were asked for": kept.outputs,
        f"the {name} reject rule needs them all": rule and rule.ceiling is None,
        "this learner remembers the rows that it predicts": in_order,
        f"{policy.decoder} cannot stop early": not policy.decoder.stops_early,
        "there is only one": scorer.code.columns == 1,
        "asking them all is the fastest": not chosen.stops_early,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def decide(
    policy: Policy,
    scorer: Scorer,
    outputs: Outputs,
    rows: int,
    kept: Kept,
    *,
    seed: int = 1,
    in_order: bool = False,
    features: Callable[[Ints], Floats | None] = lambda rows: None,
    progress: Callable[[float], None] = lambda share: None,
) -> Decision:
    """Decides the rows from 0 up to `rows`, asking `outputs` and `features` for what it needs."""
    code, rng = scorer.code, seeded(seed)
    costs = scorer.cell_costs
    nothing_to_race = costs is None or len(scorer.candidates) < 2 or not costs.span.any()
    in_full = nothing_to_race or why_every_column(policy, kept, scorer, in_order)
    step = max(1, _CELLS_AT_ONCE // max(code.columns, 4 * code.class_count))
    parts = []
    for start in range(0, rows, step):
        chunk = np.arange(start, min(rows, start + step))
        if in_full:
            answers = every_output(outputs, chunk, code.columns)
            parts.append(_in_full(policy, scorer, answers, features(chunk), kept))
        else:
            parts.append(_stopping_early(policy, scorer, outputs, chunk, rng))
        progress((start + len(chunk)) / rows)
    return Decision.joined(parts)


def _stopping_early(
    policy: Policy, scorer: Scorer, outputs: Outputs, rows: Ints, rng: np.random.Generator
) -> Decision:
    costs, ceiling = scorer.cell_costs, _ceiling(policy)
    assert costs is not None
    result = policy.strategy.chosen(costs, ceiling).decode(costs, outputs, rows, ceiling, rng)
    classes = scorer.class_numbers(result.classes)
    why = policy.rule.name if policy.rule else _NO_ANSWER
    return Decision.of(classes, result.evaluations, why, None)


def _in_full(
    policy: Policy, scorer: Scorer, answers: Floats, X: Floats | None, kept: Kept
) -> Decision:
    scored = policy.scored(scorer, answers, X)
    unrejected = scored.predicted_classes
    classes, why = policy.rule.apply(scored) if policy.rule else (unrejected, _NO_ANSWER)
    why = np.where(unrejected == NO_CLASS, _NO_ANSWER, why)
    return Decision.of(
        classes,
        scorer.code.columns,
        why,
        scored.scores if kept.scores else None,
        unrejected=unrejected,
        probabilities=scored.probabilities if kept.probabilities else None,
        outputs=positive_chance(answers) if kept.outputs else None,
        _rows_tied=scored.count_ties(classes),
        top=scored.ranked(classes, kept.top) if kept.top else None,
        _certainty=(policy.rule or Rule()).certainty(scored) if kept.certainty else None,
    )
