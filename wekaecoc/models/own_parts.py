"""A user's own decoder and reject rule in a model's file, which holds no code."""

from dataclasses import dataclass

from wekaecoc.decoding.decoder import Decoder, learns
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


@dataclass(frozen=True)
class AbsentDecoder(Decoder):
    """Stands for a user's decoder in a model that was loaded from a file, which holds no code."""

    spec: str
    by_name: bool
    """Whether the spec says all about it, so that a class of that name can make it again."""

    def __str__(self) -> str:
        return self.spec


def usable(decoder: Decoder) -> Decoder:
    """The decoder itself or, for an absent one, the user's own class of that name."""
    if not isinstance(decoder, AbsentDecoder):
        return decoder
    name = decoder.spec.partition(":")[0]
    if decoder.by_name and Decoder.members.get(name) is not Decoder.built_in.get(name):
        return Decoder.parse(decoder.spec)
    raise InputError(
        f"unknown decoder '{decoder}': the model was trained with a class of its author's; "
        f"{'define that class, or ' * decoder.by_name}give a decoder with {argument('decoder')}"
    )


def origin_of(part: Decoder | Rule) -> str:
    """Whether it is "built-in", a user's that its "spec" makes again, or just an "object"."""
    if isinstance(part, AbsentDecoder | AbsentRule):
        return "spec" if part.by_name else "object"
    if part.built_in.get(part.name) is type(part):
        return "built-in"
    if isinstance(part, Decoder) and learns(part):
        return "object"
    try:
        again = part.parse(str(part))
        same = type(again) is type(part) and (again == part or vars(again) == vars(part))
    except ValueError:  # Its spec cannot be read, or it holds arrays, which do not compare.
        same = False
    return "spec" if same else "object"
