"""The one step that learns. It sees training rows alone, and inner folds call it again."""

import warnings
from dataclasses import replace
from functools import partial

from wekaecoc.arrays import seeded
from wekaecoc.codes import Code
from wekaecoc.codes.coder import check_length
from wekaecoc.data.rows import Rows, inner_folds
from wekaecoc.decoding import TrainingSummary
from wekaecoc.decoding.decoder import learns
from wekaecoc.decoding.learning import fitted_decoder
from wekaecoc.errors import DataWarning, require
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.probabilities import best_temperature
from wekaecoc.training.choice import ChoicePlan
from wekaecoc.training.choosing import choose
from wekaecoc.training.design import FoldTrainingSet
from wekaecoc.training.filtering import Preparation
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.training.held_back import hold_back
from wekaecoc.training.learner import Trainer
from wekaecoc.training.scheme import Plan
from wekaecoc.views.viewer import seen_through


def fit(
    plan: Plan | ChoicePlan,
    rows: Rows,
    trainer: Trainer,
    *,
    accuracy: bool = False,
    trial: bool = False,
) -> FittedScheme:
    """Fits a scheme: its filters, its code, its columns, its decoder, its temperature and its rule.

    Parameters
    ----------
    plan : Plan or ChoicePlan
        The scheme, parsed, or the schemes from which these rows pick one.
    rows : Rows
        The training rows. Only a filter sees those without a class.
    trainer : Trainer
        Where the plan's learner runs.
    accuracy : bool, default False
        Measure the training accuracy even if this decoder does not need it, as another may.
    trial : bool, default False
        The result will only be asked for every output on some held-out rows.

    Returns
    -------
    FittedScheme
    """
    if isinstance(plan, Plan):
        rows = plan.learner.with_own_folds(rows)
    given, rows = rows, rows.labelled()
    require(
        rows.weights.any(),
        f"{rows.data.name}: no row of {rows.title} has a class and a weight above zero",
    )
    if isinstance(plan, ChoicePlan):
        for one in {one.filters: one for one in plan.candidates if one.filters}.values():
            _warn_of_clean_labels(one, Preparation(given, one, trainer), "the choice")
        chosen = choose(plan, rows, partial(fit, trainer=trainer, trial=True))
        winner = fit(plan.candidates[chosen.place], given, trainer, accuracy=accuracy, trial=trial)
        return replace(winner, chosen=chosen)

    rule, class_weights = plan.policy.rule_to_fit, rows.class_weights()
    if rule and rule.holds_back:
        rows, held = hold_back(rows, plan.seed, f"rule '{rule}'")
        fitted = fit(_without_rule(plan), rows, trainer, accuracy=accuracy, trial=trial)
        if plan.filters and not plan.calibrate:  # Or else that fit has warned.
            _warn_of_clean_labels(plan, Preparation(rows, plan, trainer))
        policy = replace(fitted.policy, rule=rule.fitted([fitted.held_out(held)]))
        return replace(fitted, policy=policy, chosen_by=rule, class_weights=class_weights)

    policy = _tuned_on_inner_folds(plan, rows, trainer)
    preparation = Preparation(given, plan, trainer)
    if plan.calibrate or rule:
        _warn_of_clean_labels(plan, preparation)
    prepared = preparation.prepared
    code = plan.code or _design(
        plan, FoldTrainingSet(preparation, plan.seed, f"code '{plan.coder}'")
    )
    if policy.decoder.reads_features:
        plan.learner.check_features(preparation.rows.data, f"decoder '{policy.decoder}'")
    if learns(policy.decoder):
        training = FoldTrainingSet(preparation, plan.seed, f"decoder '{policy.decoder}'")
        policy = replace(policy, decoder=fitted_decoder(policy.decoder, training, code))
    accuracy = accuracy or policy.decoder.needs_accuracy
    dichotomizers = preparation.train(code, accuracy=accuracy, trial=trial)

    def summary() -> TrainingSummary:
        classes, weights = prepared.true_classes, prepared.weights
        return TrainingSummary.of(code, classes, weights, dichotomizers.accuracy())

    return FittedScheme(
        code, dichotomizers, summary, policy, rule, class_weights, plan.seed, trainer.jobs
    )


def _warn_of_clean_labels(plan: Plan, preparation: Preparation, tuned: str = "") -> None:
    """Held-out rows pass through a filter as test rows do, and so keep their own classes."""
    if preparation.changes_labels():
        names = ", ".join(words[0].rpartition(".")[2] for words in plan.filters)
        tuned = tuned or ("the temperature" if plan.calibrate else f"rule '{plan.policy.rule}'")
        warnings.warn(
            f"filtering by {names} changes training labels, but {tuned} is tuned on the clean "
            "ones, which flatters a study of label noise; change the labels in the data instead",
            DataWarning,
            stacklevel=2,
        )


def _without_rule(plan: Plan) -> Plan:
    return replace(plan, policy=replace(plan.policy, rule=None))


def _tuned_on_inner_folds(plan: Plan, rows: Rows, trainer: Trainer) -> Policy:
    """The plan's policy with its temperature, and then its rule, fitted on held-out outputs."""
    policy, unfitted = plan.policy, plan.policy.rule_to_fit
    if not (plan.calibrate or unfitted):
        return policy
    plain = replace(_without_rule(plan), calibrate=False)
    purpose = f"rule '{unfitted}'" if unfitted else "calibration"
    parts = [
        fit(plain, train, trainer, trial=True).held_out(test)
        for train, test in inner_folds(rows, plan.seed, purpose)
    ]
    if plan.calibrate:
        temperature = best_temperature(
            [part.decoded.scorer.logits(part.decoded.scores) for part in parts],
            [part.true_classes for part in parts],
            [part.weights for part in parts],
        )
        policy = replace(policy, temperature=temperature)
        parts = [replace(p, decoded=replace(p.decoded, temperature=temperature)) for p in parts]
    return replace(policy, rule=unfitted.fitted(parts)) if unfitted else policy


def _design(plan: Plan, training: FoldTrainingSet) -> Code:
    code = plan.coder.code_for_rows(training, seeded(plan.seed))
    check_length(code.spec, code.columns, code.class_count, plan.max_columns)
    plan.policy.decoder.check(code)
    return seen_through(plan.viewer, code)
