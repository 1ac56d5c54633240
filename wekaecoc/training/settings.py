"""What repeats a run, as it is recorded with every result and model."""

from typing import TypedDict

from wekaecoc.prediction.policy import Policy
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
