"""What `predict` may change in a model without training it again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.decoding import Decoder, Strategy
from wekaecoc.decoding.decoder import learns
from wekaecoc.decoding.decoders.losses import Likelihood
from wekaecoc.errors import argument, require
from wekaecoc.learners import policy_for_learner
from wekaecoc.models.own_parts import is_own, usable
from wekaecoc.prediction.policy import Policy, default_decoder
from wekaecoc.prediction.reject import Rule
from wekaecoc.training.fitted import FittedScheme


def overridden(
    fitted: FittedScheme,
    settings: Mapping[str, Any],
    decoder: str | Decoder | None = None,
    strategy: str | None = None,
    reject: str | Rule | None = None,
    costs: Floats | None = None,
    least_cost: bool | None = None,
) -> Policy:
    """The model's policy, with each part that is not None in place of its own."""
    own = fitted.policy
    if not decoder and own.decoder == Likelihood() and default_decoder(reject) == "hamming":
        decoder = "hamming"
    chosen = _decoder(fitted, decoder) if decoder else usable(fitted)
    rule = own.rule if reject is None else None if reject == "none" else Rule.parse(reject)
    require(
        reject is None or not (rule and rule.needs_fit),
        f"rule '{rule}' picks its thresholds in training; train with it, or give a rule "
        "with its thresholds",
    )
    new = replace(
        own,
        decoder=chosen,
        strategy=Strategy.parse(strategy or own.strategy),
        rule=rule,
        costs=own.costs if costs is None else costs,
        least_cost=own.least_cost if least_cost is None else least_cost,
    )
    learner = settings["learner"], settings["learner_options"]
    new = policy_for_learner(*learner, new, has_views=bool(fitted.code.view_columns))
    require(
        not (chosen.needs_accuracy and np.isnan(fitted.training().accuracy).any()),
        f"decoder '{chosen}' needs the training accuracy, which was not measured; train with it",
    )
    same_decoder = not decoder or is_own(chosen, fitted)
    require(
        reject is not None or not fitted.chosen_by or (same_decoder and _same_choice(new, own)),
        f"rule '{fitted.chosen_by}' was fitted for the model's own decoder and choice of "
        f"class, and would not hold; give {argument('reject', 'none')} too, or train again",
    )
    if own.temperature is not None and not same_decoder:
        return replace(new, temperature=None)  # It was fitted for the model's own decoder.
    return new


def _decoder(fitted: FittedScheme, asked: str | Decoder) -> Decoder:
    """A decoder that learns can only be the model's own, by its spec."""
    chosen = Decoder.parse(asked)
    if not learns(chosen):
        return chosen
    own = fitted.policy.decoder
    if str(chosen) == str(own):
        own = usable(fitted)
    require(
        type(chosen) is type(own) and str(chosen) == str(own),
        f"decoder '{chosen}' learns from the training rows, and this model holds no fit of it; "
        "train with it",
    )
    return own


def _same_choice(one: Policy, other: Policy) -> bool:
    """Whether both turn the same probabilities into the same class."""
    if one.least_cost and other.least_cost:
        return bool(np.all(one.costs == other.costs))
    return one.least_cost == other.least_cost
