"""A choice among schemes, which each set of training rows makes for itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wekaecoc.errors import argument, require, whole_number
from wekaecoc.metrics import Metric
from wekaecoc.pickles import Lasting
from wekaecoc.training.scheme import Plan, Scheme, has_blank_spec, policy_of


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
        rules = [policy_of(scheme).rule for scheme in schemes if not has_blank_spec(scheme)]
        for rule in rules:
            require(
                not (rule and (rule.needs_fit or rule.price)) or len(set(map(str, rules))) == 1,
                f"rule '{rule}' holds for the whole choice, so every scheme in it must have it",
            )

    def __str__(self) -> str:
        metric = Metric.parse(self.metric)
        return f"choice of {len(self.schemes)}" + f" by {metric}" * (str(metric) != "accuracy")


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
    """A choice with the plan of each scheme. Like a `Plan`, it is what `fit` takes."""

    candidates: tuple[Plan, ...]
    names: tuple[str, ...]
    """What results call the candidates. No two are the same."""
    metric: Metric
    folds: int

    @classmethod
    def of(
        cls, choice: Choice, candidates: Sequence[Plan], labels: tuple[str, ...]
    ) -> "ChoicePlan":
        """Refuses a metric that cannot be measured."""
        metric = Metric.parse(choice.metric).for_labels(labels)
        require(
            metric.needs != "costs" or candidates[0].policy.costs is not None,
            f"a choice by {metric} needs a cost matrix; give it with {argument('costs')}",
        )
        names = list(map(str, choice.schemes))
        distinct = [
            name if names.count(name) == 1 else f"{name} ({place})"
            for place, name in enumerate(names, 1)
        ]
        return cls(tuple(candidates), tuple(distinct), metric, int(choice.folds))

    @property
    def notes(self) -> tuple[str, ...]:
        """The candidates' remarks, each once."""
        return tuple(dict.fromkeys(note for plan in self.candidates for note in plan.notes))


def plans_in(plan: Plan | ChoicePlan) -> Sequence[Plan]:
    """The candidates of a choice, or the lone plan."""
    return plan.candidates if isinstance(plan, ChoicePlan) else [plan]


def learner_versions(plan: Plan | ChoicePlan) -> dict[str, str]:
    """The libraries that a plan's results depend on, beyond those of `about`."""
    return {name: v for one in plans_in(plan) for name, v in one.learner.versions().items()}


class Chosen(NamedTuple):
    """What one set of training rows made of a choice."""

    place: int
    """The winner's, among the candidates."""
    name: str
    measures: dict[str, float]
    """Each candidate's metric on the inner folds, by its name."""
