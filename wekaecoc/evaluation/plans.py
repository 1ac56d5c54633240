"""A scheme made ready to run with its WEKA learner."""

from dataclasses import dataclass, replace
from typing import Any

from wekaecoc.arrays import Floats
from wekaecoc.data.dataset import Dataset
from wekaecoc.jvm import filters
from wekaecoc.jvm.decoders import in_java
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.prediction.policy import Policy
from wekaecoc.training.scheme import Plan, Scheme


@dataclass(frozen=True)
class WekaPlan:
    """A plan and its classifier, both checked against a data set."""

    plan: Plan
    classifier: WekaClassifier

    @classmethod
    def of(
        cls, scheme: Scheme, data: Dataset, seed: int, costs: Floats | None = None
    ) -> "WekaPlan":
        """Refuses all that can be refused before any training."""
        plan = Plan.of(scheme, data.labels, seed, costs)
        policy = replace(plan.policy, decoder=in_java(plan.policy.decoder))
        classifier = WekaClassifier.parse(scheme.learner)
        if not plan.filters:  # Or else it is checked against what they give, on each fold.
            classifier.check(data)
        plan = replace(plan, policy=policy, filters=filters.checked(plan.filters))
        return cls(plan, classifier)

    def settings(self) -> dict[str, Any]:
        """What repeats the scheme, for the record."""
        plan = self.plan
        return {
            "code": plan.code.spec if plan.code else str(plan.coder),
            **policy_settings(plan.policy),
            "calibrate": plan.calibrate,
            "learner": self.classifier.class_name,
            "learner_options": list(self.classifier.options),
            "filters": [list(words) for words in plan.filters],
            "seed": plan.seed,
        }


def policy_settings(policy: Policy) -> dict[str, Any]:
    """The settings that a model's `predict` may change."""
    return {
        "decoder": str(policy.decoder),
        "strategy": str(policy.strategy),
        "reject": str(policy.rule) if policy.rule else None,
        "least_cost": policy.least_cost,
        "costs": None if policy.costs is None else policy.costs.tolist(),
    }
