"""A user's own decoder and reject rule in a model's file, which holds no code.

The file keeps the name and the attributes, from which a class of that name makes the object again.
It also keeps a decoder's scores for some made-up outputs, which show if its code has been edited.
"""

import ast
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.decoding.decoder import Decoder, learns
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.errors import InputError, argument, require
from wekaecoc.prediction.reject.rule import Rule, Verdict
from wekaecoc.prediction.scorer import Codebook, ScoredRows
from wekaecoc.training.fitted import FittedScheme

_Part = TypeVar("_Part", Decoder, Rule)
_CHECK_ROWS = 16


@dataclass(frozen=True)
class Absent:
    """Stands for a user's object that a file could not hold."""

    spec: str
    origin: str
    """What makes it again: its "attributes", its "spec", or nothing, if it is just an "object"."""
    saved: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The arrays of its entry in the file."""

    def __str__(self) -> str:
        return self.spec

    def made_again(self, family: type[_Part]) -> _Part | None:
        """The object, if the user has defined a class of its name."""
        name = self.spec.partition(":")[0]
        kind = family.members.get(name)
        if self.origin == "object" or kind is None or kind is family.built_in.get(name):
            return None
        if self.origin == "spec":
            return family.parse(self.spec)
        part: _Part = object.__new__(kind)
        for key, value in self.saved.items():
            form, _, attribute = key.partition(" ")
            if form == "array":
                vars(part)[attribute] = value[()]
            elif form == "literal":
                vars(part)[attribute] = ast.literal_eval(str(value))
        return part


class AbsentDecoder(Absent, Decoder):
    """A loaded model's decoder, which `usable` makes again when it is needed."""


class AbsentRule(Absent, Rule):
    """A loaded model's rule, whose class was not defined."""

    def apply(self, decoded: ScoredRows) -> Verdict:
        advice = "" if self.origin == "object" else "define that class before loading it, or "
        raise InputError(
            f"unknown reject rule '{self}': the model was trained with a class of its author's; "
            f"{advice}give a rule with {argument('reject')}"
        )


def _is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _attributes(part: Decoder | Rule) -> dict[str, Any] | None:
    """Its attributes as arrays, or None unless all are arrays or Python's literals."""
    if isinstance(object.__getstate__(part), tuple):  # It has slots, which `vars` would miss.
        return None
    arrays = {}
    for name, value in vars(part).items():
        if _is_literal(value):
            arrays[f"literal {name}"] = np.array(repr(value))
        elif type(value) in (np.ndarray, float) or isinstance(value, np.generic):
            arrays[f"array {name}"] = np.asarray(value)
        else:
            return None
    return None if any(array.dtype.hasobject for array in arrays.values()) else arrays


def origin_of(part: Decoder | Rule) -> str:
    """Whether it is "built-in", or else what `Absent.origin` says."""
    if isinstance(part, Absent):
        return part.origin
    if part.built_in.get(part.name) is type(part):
        return "built-in"
    if part.members.get(part.name) is type(part) and _attributes(part) is not None:
        return "attributes"
    if isinstance(part, Decoder) and learns(part):
        return "object"
    try:
        again = part.parse(str(part))
        same = type(again) is type(part) and (again == part or vars(again) == vars(part))
    except ValueError:  # Its spec cannot be read, or it holds arrays, which do not compare.
        same = False
    return "spec" if same else "object"


def check_storable(decoder: Decoder) -> None:
    """Refuses a decoder that has learned something which a file could not hold."""
    require(
        not (learns(decoder) and origin_of(decoder) == "object"),
        f"a model's file cannot hold what decoder '{decoder}' learned; give its class a name, and "
        "keep only arrays, numbers and text in it, or pickle the model",
    )


def _scores(decoder: Decoder, fitted: FittedScheme) -> Floats:
    """Its scores for outputs that are spread evenly, by multiples of the golden ratio."""
    outputs = np.arange(1, 1 + _CHECK_ROWS * fitted.code.columns) * 0.6180339887 % 1
    answers = both_sides(outputs.reshape(_CHECK_ROWS, -1))
    return Codebook(decoder, fitted.code, fitted.training()).score(answers)[1]


def own_entries(fitted: FittedScheme) -> dict[str, bytes]:
    """The file's entries for those of the decoder and the rule that are a user's."""
    entries = {}
    for name, part in {"decoder": fitted.policy.decoder, "rule": fitted.policy.rule}.items():
        if part is None or origin_of(part) == "built-in":
            continue
        if isinstance(part, Absent):
            arrays = dict(part.saved)
        else:
            arrays = _attributes(part) or {}
            if isinstance(part, Decoder) and not part.reads_features:
                arrays["scores"] = _scores(part, fitted)
        np.savez(packed := io.BytesIO(), **arrays)
        entries[f"own-{name}.npz"] = packed.getvalue()
    return entries


def _saved(entry: bytes | None) -> dict[str, Any]:
    return dict(np.load(io.BytesIO(entry))) if entry else {}


def stored_decoder(spec: str, origin: str, entry: bytes | None) -> AbsentDecoder:
    """The stand-in for a user's decoder. Older files have no entry for it."""
    return AbsentDecoder(spec, origin, _saved(entry))


def stored_rule(spec: str | None, origin: str | None, entry: bytes | None) -> Rule | None:
    """The rule of a spec, or its stand-in. The first two formats recorded no origin."""
    if spec is None:
        return None
    name = spec.partition(":")[0]
    if name in Rule.built_in and origin in ("built-in", None):
        return Rule.parse_built_in(spec)
    absent = AbsentRule(spec, origin or "spec", _saved(entry))
    return absent.made_again(Rule) or absent


def is_own(decoder: Decoder, fitted: FittedScheme) -> bool:
    """Whether this is the model's own decoder: of its spec and, if that was saved, its scores."""
    own = fitted.policy.decoder
    if not isinstance(own, Absent) or "scores" not in own.saved:
        return str(decoder) == str(own)
    if decoder.name != own.spec.partition(":")[0] or decoder.reads_features:
        return False
    return np.allclose(_scores(decoder, fitted), own.saved["scores"], rtol=1e-9, atol=1e-12)


def usable(fitted: FittedScheme) -> Decoder:
    """The model's decoder or, for an absent one, that which the user's class makes again."""
    own = fitted.policy.decoder
    if not isinstance(own, Absent):
        return own
    if (decoder := own.made_again(Decoder)) is None:
        advice = "" if own.origin == "object" else "define that class, or "
        raise InputError(
            f"unknown decoder '{own}': the model was trained with a class of its author's; "
            f"{advice}give a decoder with {argument('decoder')}"
        )
    require(
        "scores" not in own.saved or is_own(decoder, fitted),
        f"decoder '{own}' scores otherwise than when the model was saved, so its class has been "
        f"edited; train again, or name it with {argument('decoder')} to use it as it now is",
    )
    return decoder
