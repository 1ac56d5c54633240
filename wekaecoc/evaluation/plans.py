"""A scheme made ready to run with its WEKA learner."""

from dataclasses import dataclass, replace
from typing import Any

from wekaecoc.arrays import Floats
from wekaecoc.data.dataset import Dataset
from wekaecoc.jvm import filters
from wekaecoc.jvm.decoders import in_java
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.prediction.decider import Decider
from wekaecoc.training.scheme import Plan, Scheme


@dataclass(frozen=True)
class WekaPlan:
    """A plan and its classifier, both checked against a data set."""

    plan: Plan
    classifier: WekaClassifier

    @classmethod
    def of(
        cls, scheme: Scheme, data: Dataset, seed: int, costs: Floats | None = None, **kept: Any
    ) -> "WekaPlan":
        """`kept` says what to keep of each row, by the `Decider`'s names, such as `scores`."""
        plan = Plan.of(scheme, data.labels, seed, costs)
        decider = replace(plan.decider, decoder=in_java(plan.decider.decoder), **kept)
        classifier = WekaClassifier.parse(scheme.learner)
        if not plan.filters:  # Or else it is checked against what they give, on each fold.
            classifier.check(data)
        plan = replace(plan, decider=decider, filters=filters.checked(plan.filters))
        return cls(plan, classifier)

    def settings(self) -> dict[str, Any]:
        """What repeats the scheme, for the record."""
        plan = self.plan
        return {
            "code": plan.code.spec if plan.code else str(plan.coder),
            **decider_settings(plan.decider),
            "calibrate": plan.calibrate,
            "learner": self.classifier.class_name,
            "learner_options": list(self.classifier.options),
            "filters": [list(words) for words in plan.filters],
            "seed": plan.seed,
        }


def decider_settings(decider: Decider) -> dict[str, Any]:
    """The settings that a model's `predict` may change."""
    return {
        "decoder": str(decider.decoder),
        "strategy": str(decider.strategy),
        "reject": str(decider.rule) if decider.rule else None,
        "least_cost": decider.least_cost,
        "costs": None if decider.costs is None else decider.costs.tolist(),
    }
