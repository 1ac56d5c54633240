"""Placeholders in schemes, such as the `{n}` of `random:{n}`, and how values fill them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from wekaecoc.learners.learner import is_estimator
from wekaecoc.specs import BLANK
from wekaecoc.training.choice import Choice
from wekaecoc.training.scheme import Scheme

Values = Mapping[str, str | float]
"""A value for each name."""


@dataclass(frozen=True)
class Template:
    """A scheme or a baseline that cannot be read until its placeholders are filled."""

    name: str
    placeholders: frozenset[str]
    make: Callable[[Values], Any]


def _rewritten(thing: Any, rewrite: Callable[[str], object]) -> Any:
    """A scheme, a learner or a filter with each text rewritten. If none changes, it is itself."""
    if isinstance(thing, str):
        return thing if (text := str(rewrite(thing))) == thing else text
    if isinstance(thing, list | tuple):
        parts = [_rewritten(part, rewrite) for part in thing]
        is_same = all(new is old for new, old in zip(parts, thing, strict=True))
        return thing if is_same else type(thing)(parts)
    if isinstance(thing, Scheme | Choice):
        own = {field.name: getattr(thing, field.name) for field in fields(thing)}
        changes = {k: new for k, old in own.items() if (new := _rewritten(old, rewrite)) is not old}
        return replace(thing, **changes) if changes else thing
    if hasattr(thing, "get_params") and is_estimator(thing):
        from sklearn import clone

        own = {key: old for key, old in thing.get_params().items() if isinstance(old, str)}
        changes = {key: new for key, old in own.items() if (new := rewrite(old)) != old}
        return clone(thing).set_params(**changes) if changes else thing
    return thing


def placeholders_in(thing: object) -> frozenset[str]:
    """The names of the placeholders."""
    if isinstance(thing, Template):
        return thing.placeholders
    found: set[str] = set()

    def note(text: str) -> str:
        found.update(BLANK.findall(text))
        return text

    _rewritten(thing, note)
    return frozenset(found)


def filled(thing: Any, values: Values) -> Any:
    """Fills the placeholders that have a value. An estimator's `C="{c}"` becomes a number."""
    if isinstance(thing, Template):
        return thing.make(values)

    def fill(text: str) -> object:
        if whole := BLANK.fullmatch(text):
            return values.get(whole[1], text)
        return BLANK.sub(lambda found: str(values.get(found[1], found[0])), text)

    return _rewritten(thing, fill)
