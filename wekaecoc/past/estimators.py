"""The pickle of an `ECOCClassifier` from an earlier release."""

import numpy as np
import pandas as pd

from wekaecoc.codes.coder import Given
from wekaecoc.decoding.decoders.losses import LossWeighted
from wekaecoc.learners.estimator import EstimatorLearner
from wekaecoc.learners.estimator.ensemble import EstimatorEnsemble, Member
from wekaecoc.models.model import Model
from wekaecoc.models.training import model_of
from wekaecoc.past.models import first_scale
from wekaecoc.past.pickles import State, Stored
from wekaecoc.prediction.policy import Policy
from wekaecoc.sklearn import given
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.training.plan import Plan

_ADDED_LATER = {
    "calibrate": False,
    "class_weight": None,
    "reject_label": None,
    "filters": None,
    "views": None,
}
"""The parameters that an older pickle lacks."""


def upgraded(state: State) -> State:
    """The classifier's attributes, as they are today."""
    state = _ADDED_LATER | state
    if isinstance(state.get("model_"), Stored):
        state |= {"model_": _model(state), "_as_it_came": True}
    return state


def _model(state: State) -> Model:
    """From release 2's model with an estimator, which had a fitted clone for every column."""
    old, labels = state["model_"], list(map(str, state["classes_"]))
    code, decider = old.code, old.decider
    models = [old.estimators.models[column] for column in code.first_columns]
    form = "frame" if any(hasattr(model, "feature_names_in_") for model in models) else "matrix"
    ensemble = EstimatorEnsemble(code, form, [Member(model) for model in models], {}, {})
    decoder = decider.decoder
    if type(decoder) is LossWeighted:
        decoder = LossWeighted(floor=0)
    scale = first_scale(decoder, code, old.training)
    policy = Policy(decoder, decider.strategy, decider.rule, decider.temperature, scale=scale)
    class_weights = np.asarray(old.training.class_weights)
    fitted = FittedScheme(
        code, ensemble, lambda: old.training, policy, None, class_weights, old.seed
    )

    X = np.empty((0, state["n_features_in_"]))
    if "feature_names_in_" in state:
        X = pd.DataFrame(X, columns=state["feature_names_in_"])
    header = given.as_it_came(X, np.empty(0, int), labels, np.empty(0))
    plan = Plan(
        Given(code),
        code,
        policy,
        EstimatorLearner(state["learner"]),
        old.seed,
        code.columns,
        policy.temperature is not None,
    )
    return model_of(plan, fitted, header, None)
