"""A choice among schemes, which each set of training rows makes for itself."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, inner_folds
from wekaecoc.errors import InputError, argument, require, whole_number
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.metrics import Metric, Predictions
from wekaecoc.pickles import Lasting
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.training.fitted import Chosen, FittedScheme
from wekaecoc.training.plan import Plan, labelled_rows
from wekaecoc.training.preparation import Preparation, hold_back
from wekaecoc.training.scheme import Scheme, has_placeholder, policy_of


@dataclass(frozen=True)
class Choice(Lasting):
    """Several schemes, of which each set of training rows picks one. It goes where a `Scheme` does.

    The best of several results on the same test rows flatters its scheme. A choice looks at no
    test row: it cross-validates every scheme inside the training rows, and fits the winner on all
    of them. A column that schemes share is trained once in each inner fold.

    Parameters
    ----------
    schemes : list of Scheme
        They may differ in anything but a `cost` or `risk` rule, which is fitted for the winner
        alone. Under `risk`, its quarter of the rows is held back first. A tie goes to the first.
    metric : str, Metric or function, default "accuracy"
        What picks the winner, as in `compare`. It is measured on the inner folds' rows together.
    folds : int, default 3
        How many inner folds there are. They are stratified, and part no group.

    Raises
    ------
    InputError
        If there is no scheme, their rules do not go together, or the metric is unknown.

    Examples
    --------
    >>> choice = wekaecoc.Choice([wekaecoc.Scheme("ova"), wekaecoc.Scheme("ternary:3")])
    >>> wekaecoc.evaluate("glass", choice, folds=2).to_dict()["chosen"]
    ['ternary:3 likelihood', 'ternary:3 likelihood']
    """

    schemes: Sequence[Scheme]
    metric: str | Metric | Callable[..., Any] = "accuracy"
    folds: int = 3

    def __post_init__(self) -> None:
        schemes = () if isinstance(self.schemes, Scheme) else tuple(self.schemes)
        require(
            schemes and all(isinstance(scheme, Scheme) for scheme in schemes),
            "a choice takes a list of schemes, as in Choice([Scheme('ova'), Scheme('ovo')])",
        )
        object.__setattr__(self, "schemes", schemes)
        require(whole_number(self.folds, "folds") >= 2, "a choice needs at least 2 inner folds")
        Metric.parse(self.metric)
        rules = [policy_of(scheme).rule for scheme in schemes if not has_placeholder(scheme)]
        for rule in rules:
            require(
                not (rule and (rule.needs_fit or rule.price)) or len(set(map(str, rules))) == 1,
                f"rule '{rule}' holds for the whole choice, so every scheme in it must have it",
            )

    def __str__(self) -> str:
        metric = Metric.parse(self.metric)
        by = "" if str(metric) == "accuracy" else f" by {metric}"
        return f"choice of {len(self.schemes)}{by}"


def as_scheme(given: object) -> Scheme | Choice:
    """The argument `scheme`, which may be None for the default one."""
    if given is None or isinstance(given, Scheme | Choice):
        return given or Scheme()
    shown = repr(given) if isinstance(given, str) else "..."
    raise InputError(
        f"the scheme must be a Scheme, and not a {type(given).__name__}; for a learner write "
        f"Scheme(learner={shown}), for a code Scheme(code={shown}), and for a preset "
        f"Scheme.preset({shown})"
    )


def candidates_of(scheme: Scheme | Choice) -> Sequence[Scheme]:
    """The schemes of a choice, or the lone scheme."""
    return scheme.schemes if isinstance(scheme, Choice) else [scheme]


def with_each(scheme: Scheme | Choice, change: Callable[[Scheme], Scheme]) -> Scheme | Choice:
    """The changed scheme, or the choice among the changed schemes."""
    if isinstance(scheme, Choice):
        return replace(scheme, schemes=[change(one) for one in scheme.schemes])
    return change(scheme)


@dataclass(frozen=True)
class ChoicePlan:
    """A choice with the plan of each scheme. It goes where a `Plan` does."""

    candidates: tuple[Plan, ...]
    names: tuple[str, ...]
    """What results call the candidates. No two are the same."""
    metric: Metric
    folds: int
    holds_rows_out = True

    def settings(self) -> dict[str, Any]:
        """As `Plan.settings`. A setting on which the schemes differ is "chosen"."""
        each = [plan.settings() for plan in self.candidates]
        shared = {
            key: value if all(other[key] == value for other in each) else "chosen"
            for key, value in each[0].items()
        }
        shared.pop("encoded", None)
        if encoded := dict(ChainMap(*(plan.encoded for plan in self.candidates))):
            shared["encoded"] = encoded
        return shared | {"choose": each, "choose_by": str(self.metric), "choose_folds": self.folds}

    def versions(self) -> dict[str, str]:
        """As `Plan.versions`, for all the schemes."""
        return dict(ChainMap(*(plan.versions() for plan in self.candidates)))

    def as_twin(self, code: str) -> None:
        """None of WEKA's schemes equals a choice."""

    def fit(self, rows: Rows, trainer: FoldTrainer, *, accuracy: bool = False) -> FittedScheme:
        """Fits the scheme that does best in a cross-validation of these rows. See `Plan.fit`."""
        labelled = labelled_rows(rows)
        for plan in {one.filters: one for one in self.candidates if one.filters}.values():
            Preparation(rows, plan, trainer).check_labels("the choice")
        measures = self._measures(labelled, trainer)
        require(
            not np.isnan(measures).all(),
            f"{rows.data.name}: {self.metric} is undefined on {rows.title}, "
            "so it cannot make a choice",
        )
        merits = -measures if self.metric.less_is_better else measures
        # Sums of weights in another order may differ in their last digits, and that is still a tie.
        best = int(np.isclose(merits, np.nanmax(merits), rtol=1e-12, atol=0).argmax())
        by_name = dict(zip(self.names, measures.tolist(), strict=True))
        winner = self.candidates[best].fit(rows, trainer, accuracy=accuracy)
        return replace(winner, chosen=Chosen(best, self.names[best], by_name))

    def _measures(self, rows: Rows, trainer: FoldTrainer) -> Floats:
        """Each candidate's metric, over the test rows of all the inner folds together."""
        first = self.candidates[0]
        # Candidates share their inner folds, which are WEKA's if any learner is.
        by_learner = [plan.learner.with_own_folds(rows) for plan in self.candidates]
        rows = rows if rows in by_learner else by_learner[0]
        if (rule := first.policy.rule_to_fit) and rule.holds_back:
            # The winner's fit holds back one of these quarters, so the choice sees none of them.
            rows = hold_back(rows, first.seed, f"rule '{rule}'").train
            for own in by_learner:
                allowed = hold_back(own, first.seed, f"rule '{rule}'").train.indices
                rows = rows.take(np.flatnonzero(np.isin(rows.indices, allowed)))
        splits = list(inner_folds(rows, first.seed, "a choice", self.folds))
        true_classes = np.concatenate([test.true_classes for _, test in splits])
        weights = np.concatenate([test.weights for _, test in splits])
        measured = {one.learner for one in self.candidates if one.policy.decoder.needs_accuracy}
        requested, labels = (
            RequestedOutputs(probabilities=self.metric.needs == "probabilities"),
            rows.data.labels,
        )

        def measure(plan: Plan) -> float:
            decisions = []
            for train, test in splits:
                fitted = plan.fit(train, trainer, accuracy=plan.learner in measured, trial=True)
                decisions.append(fitted.decide(fitted.outputs(test), test, requested))
            made = Decision.joined(decisions)
            outcomes = true_classes, made.classes, weights, made.probabilities, plan.policy.costs
            return self.metric.of(Predictions(len(labels), *outcomes, made.evaluations, labels))

        return np.array([measure(self._as_tried(plan)) for plan in self.candidates])

    def _as_tried(self, plan: Plan) -> Plan:
        """A candidate with no rule to fit, and with its calibration only where that could count."""
        policy = replace(plan.policy, rule=None) if plan.policy.rule_to_fit else plan.policy
        reads_probabilities = (
            self.metric.needs == "probabilities" or policy.least_cost or policy.rule
        )
        return replace(plan, policy=policy, calibrate=plan.calibrate and bool(reads_probabilities))


AnyPlan = Plan | ChoicePlan


def plan_for(
    scheme: Scheme | Choice, data: Dataset, seed: int, costs: Floats | None = None
) -> AnyPlan:
    """The plan of a scheme or of a choice. See `Plan.of`."""
    if not isinstance(scheme, Choice):
        return Plan.of(scheme, data, seed, costs)
    metric = Metric.parse(scheme.metric).for_labels(data.labels)
    require(
        metric.needs != "costs" or costs is not None,
        f"a choice by {metric} needs a cost matrix; give it with {argument('costs')}",
    )
    names = list(map(str, scheme.schemes))
    distinct = [
        name if names.count(name) == 1 else f"{name} ({number})"
        for number, name in enumerate(names, 1)
    ]
    plans = tuple(Plan.of(one, data, seed, costs) for one in scheme.schemes)
    return ChoicePlan(plans, tuple(distinct), metric, int(scheme.folds))
