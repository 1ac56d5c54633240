"""Which schemes a comparison runs, what it calls them, and placeholders such as `{n}` in them."""

import itertools
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

from wekaecoc.codes import MAX_COLUMNS, Code
from wekaecoc.errors import InputError
from wekaecoc.jvm.filters import Filters, checked
from wekaecoc.learners import learner_for
from wekaecoc.learners.learner import PYTHON, Learner, filter_words, is_estimator, learner_words
from wekaecoc.learners.twins import multiclass_around, twin_of
from wekaecoc.metrics import Metric
from wekaecoc.prediction.policy import default_decoder
from wekaecoc.specs import PLACEHOLDER
from wekaecoc.training.choice import Choice, candidates_of, with_each
from wekaecoc.training.scheme import Scheme, scheme_name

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
        found.update(PLACEHOLDER.findall(text))
        return text

    _rewritten(thing, note)
    return frozenset(found)


def filled(thing: Any, values: Values) -> Any:
    """Fills the placeholders that have a value. An estimator's `C="{c}"` becomes a number."""
    if isinstance(thing, Template):
        return thing.make(values)

    def fill(text: str) -> object:
        if whole := PLACEHOLDER.fullmatch(text):
            return values.get(whole[1], text)
        return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)

    return _rewritten(thing, fill)


Ours = Scheme | Choice
Entry = Ours | Learner
"""One of our schemes, a choice among them, or a learner that runs alone, as a baseline."""
Given = Entry | Template
"""The same, before any placeholders in it are filled."""

ACCURATE = "accurate preset"
"""What a comparison calls that preset, among its default schemes."""
_CODES_AND_DECODERS = [
    ("", None),
    ("", "loss-weighted"),
    ("random:100,zeros=0.3", "exponential-loss"),
]


def standard_schemes(
    learner: Any = "J48",
    codes: Sequence[str] = (),
    decoders: Sequence[str] = (),
    max_columns: int = MAX_COLUMNS,
    views: str | None = None,
) -> dict[str, Given]:
    """The learner alone, any methods of WEKA's with their twins, and each code by decoder.

    Only the last get the `views`. With no code or decoder named, they are the default scheme and
    two others, and the accurate preset follows them, with its own learner.
    """
    if placeholders := placeholders_in(learner):
        around = partial(
            standard_schemes, codes=codes, decoders=decoders, max_columns=max_columns, views=views
        )

        def make(name: str, values: Values) -> object:
            return filled(around(filled(learner, values))[name], values)

        plain = around(learner_words(learner)[:1])  # The names leave out the learner's options.
        return plain | {
            name: Template(name, placeholders | placeholders_in(one), partial(make, name))
            for name, one in plain.items()
            if name != ACCURATE
        }
    base = learner_for(learner)
    entries: dict[str, Given] = {base.short_name: base}
    ours: list[Scheme] = []
    for method, weka in multiclass_around(base).items():
        entries[f"WEKA -M {method}"] = weka
        ours += [Scheme(twin.code, twin.decoder)] if (twin := twin_of(weka)) else []
    named_decoders: Sequence[str | None] = decoders or [None]
    chosen = itertools.product(codes or [""], named_decoders)
    pairs = chosen if codes or decoders else _CODES_AND_DECODERS
    ours += [Scheme(code or None, decoder, views=views) for code, decoder in pairs]
    for scheme in ours:
        scheme = replace(scheme, learner=base, max_columns=max_columns)
        entries[scheme_name(scheme, with_learner=False)] = scheme
    if not (codes or decoders):
        entries[ACCURATE] = Scheme.preset("accurate", max_columns=max_columns)
    return entries


def baseline_for(learner: object, filters: Filters = ()) -> Learner | Template:
    """A learner that runs alone, behind its own filters."""

    def make(values: Values) -> Learner:
        return learner_for(filled(learner, values)).behind(checked(filled(filters, values)))

    if not (placeholders := placeholders_in([learner, filters])):
        return make({})
    name, *options = learner_words(learner)
    options = [re.sub(r"'(\{\w+\})'", r"\1", option) for option in options]
    return Template(" ".join([name.rpartition(".")[2], *options]), placeholders, make)


def _entry(scheme: object) -> Given:
    return scheme if isinstance(scheme, Ours | Template) else baseline_for(scheme)


def maker_of(entry: Entry) -> str:
    """The package that implements a scheme, as the report's `versions` names it."""
    if isinstance(entry, Ours):
        return "wekaecoc"
    return "scikit-learn" if entry.class_name.startswith(PYTHON) else "weka"


def name_of(entry: Given) -> str:
    """What the tables call a scheme that was given no name."""
    if isinstance(entry, Template):
        return entry.name
    if isinstance(entry, Ours):
        return str(entry)
    return shlex.join([entry.short_name, *entry.options])


def distinct_names(names: Iterable[str]) -> list[str]:
    """Repeats get a number, from 2. It passes over any that would give another's name."""
    given, distinct = list(names), list[str]()
    for name in given:
        numbered = (f"{name} ({number})" for number in itertools.count(2))
        free = (new for new in numbered if new not in given and new not in distinct)
        distinct.append(next(free) if name in distinct else name)
    return distinct


def named(schemes: Sequence[object] | Mapping[str, object]) -> dict[str, Given]:
    """The schemes, parsed, each under its own name or under one that describes it."""
    if isinstance(schemes, Mapping):
        return {str(name): _entry(scheme) for name, scheme in schemes.items()}
    entries = [_entry(scheme) for scheme in schemes]
    return dict(zip(distinct_names(map(name_of, entries)), entries, strict=True))


def with_shared_settings(
    entry: Entry,
    *,
    max_columns: int,
    filters: Filters,
    calibrate: bool,
    least_cost: bool,
) -> Entry:
    """A scheme with what the comparison sets for all. Of two limits, the lower one holds."""

    def changed(scheme: Scheme) -> Scheme:
        limits = {scheme.max_columns, max_columns} - {MAX_COLUMNS}
        return replace(
            scheme,
            max_columns=min(limits, default=MAX_COLUMNS),
            filters=filters + filter_words(scheme.filters),
            calibrate=scheme.calibrate or calibrate,
            least_cost=scheme.least_cost or least_cost,
        )

    return with_each(entry, changed) if isinstance(entry, Ours) else entry.behind(filters)


def schemes_in(entries: Iterable[Given]) -> list[Scheme]:
    """Every scheme of ours, those inside a choice too."""
    return [one for entry in entries if isinstance(entry, Ours) for one in candidates_of(entry)]


def find_baseline(choice: str | int, names: list[str]) -> str:
    """The scheme with this name, or else at this position, counted from 1."""
    if choice in names:
        return str(choice)
    if str(choice).isdecimal() and 1 <= int(choice) <= len(names):
        return names[int(choice) - 1]
    choices = "; ".join(f"{number} {name}" for number, name in enumerate(names, 1))
    raise InputError(f"unknown baseline '{choice}'; give a name or number from: {choices}")


def recorded(entry: Entry) -> dict[str, object]:
    """A scheme for the report's settings, in the words of the experiment file."""
    if isinstance(entry, Learner):
        return {"weka" if maker_of(entry) == "weka" else "estimator": str(entry)}
    if isinstance(entry, Choice):
        how = {"choose_by": str(Metric.parse(entry.metric)), "choose_folds": entry.folds}
        return {"choose": list(map(recorded, entry.schemes)), **how}
    code = entry.code.spec if isinstance(entry.code, Code) else entry.code
    parts: dict[str, object] = {
        "code": code,
        "views": entry.views,
        "decoder": entry.decoder or default_decoder(entry.reject),
        "strategy": entry.strategy,
    }
    parts |= {"reject": entry.reject, "learner": str(learner_for(entry.learner))}
    settings: dict[str, object] = {key: str(value) for key, value in parts.items() if value}
    if entry.filters:
        settings["filters"] = [shlex.join(words) for words in filter_words(entry.filters)]
    return settings | {key: True for key in ("calibrate", "least_cost") if getattr(entry, key)}
