"""The reject rule of a model that was loaded from a file, which holds its spec and no code."""

from dataclasses import dataclass

from wekaecoc.errors import InputError, argument
from wekaecoc.prediction.reject.rule import Rule, Verdict
from wekaecoc.prediction.scorer import ScoredRows


@dataclass(frozen=True)
class AbsentRule(Rule):
    """Stands for a user's rule whose class is not defined here, or which has no spec."""

    spec: str
    by_name: bool
    """Whether the spec says all about it, so that a class of that name can make it again."""

    def __str__(self) -> str:
        return self.spec

    def apply(self, decoded: ScoredRows) -> Verdict:
        advice = "define that class before loading it, or " * self.by_name
        raise InputError(
            f"unknown reject rule '{self}': the model was trained with a class of its author's; "
            f"{advice}give a rule with {argument('reject')}"
        )


def stored_rule(spec: str | None, origin: str | None) -> Rule | None:
    """The rule of a spec that is "built-in", a user's "spec", or that of an "object".

    The first two formats recorded no origin.
    """
    if spec is None:
        return None
    name = spec.partition(":")[0]
    if name in Rule.built_in and origin in ("built-in", None):  # Even if a user has taken its name.
        built_in: Rule = Rule.built_in[name].from_spec(spec)
        return built_in
    if origin != "object" and Rule.members.get(name) is not Rule.built_in.get(name):
        return Rule.parse(spec)
    return AbsentRule(spec, by_name=origin != "object")
