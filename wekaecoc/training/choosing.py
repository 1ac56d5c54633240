"""How some training rows make a choice: by a cross-validation of their own."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from wekaecoc.data.rows import Rows, inner_folds
from wekaecoc.errors import require
from wekaecoc.metrics import Metric, Predictions
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import Kept
from wekaecoc.training.choice import ChoicePlan, Chosen
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.training.held_back import hold_back
from wekaecoc.training.scheme import Plan


def choose(choice: ChoicePlan, rows: Rows, try_out: Callable[..., FittedScheme]) -> Chosen:
    """The candidate that does best on these labelled rows. `try_out` is `fit`, for a trial."""
    metric, seed = choice.metric, choice.candidates[0].seed
    # Candidates share their inner folds, which are WEKA's if any learner is.
    by_learner = [plan.learner.with_own_folds(rows) for plan in choice.candidates]
    rows = rows if rows in by_learner else by_learner[0]
    if (rule := choice.candidates[0].policy.rule_to_fit) and rule.holds_back:
        # The winner's fit holds back one of these quarters, so the choice must see none of them.
        rows = hold_back(rows, seed, f"rule '{rule}'").train
        for own in by_learner:
            allowed = hold_back(own, seed, f"rule '{rule}'").train.numbers
            rows = rows.take(np.flatnonzero(np.isin(rows.numbers, allowed)))
    plans = [_as_tried(plan, metric) for plan in choice.candidates]
    measured = {plan.learner for plan in plans if plan.policy.decoder.needs_accuracy}
    kept = Kept(probabilities=metric.needs == "probabilities")
    splits = list(inner_folds(rows, seed, "a choice", choice.folds))

    def measure(plan: Plan) -> float:
        decisions = []
        for train, test in splits:
            fitted = try_out(plan, train, accuracy=plan.learner in measured)
            decisions.append(fitted.decide(fitted.outputs(test), test, kept))
        return metric.of(_pooled(decisions, [split.test for split in splits], plan))

    measures = np.array([measure(plan) for plan in plans])
    require(
        not np.isnan(measures).all(),
        f"{rows.data.name}: {metric} is undefined on {rows.title}, so it cannot make a choice",
    )
    merits = -measures if metric.less_is_better else measures
    # Sums of weights in another order may differ in their last digits, and that is still a tie.
    place = int(np.isclose(merits, np.nanmax(merits), rtol=1e-12, atol=0).argmax())
    by_name = dict(zip(choice.names, measures.tolist(), strict=True))
    return Chosen(place, choice.names[place], by_name)


def _as_tried(plan: Plan, metric: Metric) -> Plan:
    """A candidate with no rule to fit, and with its calibration only where that could count."""
    policy = replace(plan.policy, rule=None) if plan.policy.rule_to_fit else plan.policy
    reads_probabilities = metric.needs == "probabilities" or policy.least_cost or policy.rule
    return replace(plan, policy=policy, calibrate=plan.calibrate and bool(reads_probabilities))


def _pooled(decisions: Sequence[Decision], tested: Sequence[Rows], plan: Plan) -> Predictions:
    decision = Decision.joined(decisions)
    return Predictions(
        len(tested[0].data.labels),
        np.concatenate([rows.true_classes for rows in tested]),
        decision.predicted_classes,
        np.concatenate([rows.weights for rows in tested]),
        decision.probabilities,
        plan.policy.costs,
        decision.evaluations,
        tested[0].data.labels,
    )
