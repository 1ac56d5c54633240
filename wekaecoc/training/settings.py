"""What repeats a run, as it is recorded with every result and model."""

from typing import Any, TypedDict

from wekaecoc.prediction.policy import Policy
from wekaecoc.training.choice import ChoicePlan
from wekaecoc.training.scheme import Plan


class PolicySettings(TypedDict):
    """Those that a model's `predict` may change."""

    decoder: str
    strategy: str
    reject: str | None
    least_cost: bool
    costs: list[list[float]] | None


class SchemeSettings(PolicySettings):
    """The whole scheme, in the command line's words."""

    code: str
    views: str | None
    calibrate: bool
    learner: str
    learner_options: list[str]
    filters: list[list[str]]
    seed: int


def policy_settings(policy: Policy) -> PolicySettings:
    """The record of a policy."""
    return {
        "decoder": str(policy.decoder),
        "strategy": str(policy.strategy),
        "reject": str(policy.rule) if policy.rule else None,
        "least_cost": policy.least_cost,
        "costs": None if policy.costs is None else policy.costs.tolist(),
    }


def scheme_settings(plan: Plan) -> SchemeSettings:
    """The record of a plan."""
    return {
        "code": plan.code.spec if plan.code else str(plan.coder),
        "views": str(plan.viewer) if plan.viewer else None,
        **policy_settings(plan.policy),
        "calibrate": plan.calibrate,
        "learner": plan.learner.class_name,
        "learner_options": list(plan.learner.options),
        "filters": [list(words) for words in plan.filters],
        "seed": plan.seed,
    }


def plan_settings(plan: Plan | ChoicePlan) -> dict[str, Any]:
    """The record of any plan. In a choice's, a setting on which its schemes differ is "chosen"."""
    if isinstance(plan, Plan):
        return {**scheme_settings(plan)}
    each = list(map(plan_settings, plan.candidates))
    shared = {
        key: value if all(other.get(key) == value for other in each) else "chosen"
        for key, value in each[0].items()
    }
    return shared | {"choose": each, "choose_by": str(plan.metric), "choose_folds": plan.folds}
