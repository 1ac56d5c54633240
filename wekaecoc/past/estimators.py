"""The pickle of an `ECOCClassifier` from the first two releases."""

from typing import Any

import numpy as np

from wekaecoc.learners.estimator.ensemble import EstimatorEnsemble, Member
from wekaecoc.prediction.policy import Policy
from wekaecoc.training.fitted import FittedScheme

ADDED_LATER = {
    "calibrate": False,
    "class_weight": None,
    "reject_label": None,
    "filters": None,
    "views": None,
}
"""The parameters that an older pickle lacks."""


class Stored:
    """Stands for a class that is gone, and only holds what the pickle gave it."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


def fitted_scheme(old: Stored) -> FittedScheme:
    """From release 2's model with an estimator, which had a fitted clone for every column."""
    code, decider = old.code, old.decider
    models = [old.estimators.models[column] for column in code.distinct[0]]
    form = "frame" if any(hasattr(model, "feature_names_in_") for model in models) else "matrix"
    ensemble = EstimatorEnsemble(code, form, [Member(model) for model in models], {})
    policy = Policy(
        decider.decoder, decider.strategy, decider.rule, decider.temperature, one_scale=True
    )
    class_weights = np.asarray(old.training.class_weights)
    return FittedScheme(code, ensemble, lambda: old.training, policy, None, class_weights, old.seed)
