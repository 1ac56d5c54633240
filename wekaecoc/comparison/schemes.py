"""Which schemes a comparison runs, and what it calls them."""

import itertools
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wekaecoc.codes import MAX_COLUMNS, Code
from wekaecoc.errors import InputError
from wekaecoc.learners.weka import weka_schemes
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.training.learner import Filters
from wekaecoc.training.scheme import Scheme, filter_words

SchemeOrClassifier = Scheme | WekaClassifier
"""One of our schemes, or a classifier that WEKA runs by itself."""

_OUR_BEST = [
    (None, "hamming"),
    (None, "loss-weighted"),
    ("random:100,zeros=0.3", "exponential-loss"),
]


def standard_schemes(
    learner: Any = "J48",
    codes: Sequence[str] = (),
    decoders: Sequence[str] = (),
    max_columns: int = MAX_COLUMNS,
) -> dict[str, SchemeOrClassifier]:
    """The learner alone, WEKA's four methods, their twins, and every given code by decoder."""
    base = WekaClassifier.parse(learner)
    entries: dict[str, SchemeOrClassifier] = {base.short_name: base}
    ours: list[tuple[str | None, str]] = []
    for method in "0123":
        options = (
            "-M",
            method,
            "-W",
            base.class_name,
            *(["--"] * bool(base.options)),
            *base.options,
        )
        entries[f"WEKA -M {method}"] = weka = WekaClassifier(weka_schemes.MULTICLASS, options)
        ours += [(twin.code, twin.decoder)] if (twin := weka_schemes.twin(weka)) else []
    chosen = itertools.product(codes or [""], decoders or ["hamming"])
    for code, decoder in [*ours, *(chosen if codes or decoders else _OUR_BEST)]:
        scheme = Scheme(code, decoder, learner=base, max_columns=max_columns)
        entries[f"{code or 'default'} {decoder}"] = scheme
    return entries


def _entry(scheme: object) -> SchemeOrClassifier:
    return scheme if isinstance(scheme, Scheme) else WekaClassifier.parse(scheme)


def name_of(entry: SchemeOrClassifier) -> str:
    """What the tables call a scheme that was given no name."""
    if isinstance(entry, Scheme):
        return str(entry)
    return shlex.join([entry.short_name, *entry.options])


def distinct_names(names: Iterable[str]) -> list[str]:
    """Repeats get a number."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def named(schemes: Sequence[object] | Mapping[str, object]) -> dict[str, SchemeOrClassifier]:
    """The schemes, parsed, each under its own name or under one that describes it."""
    if isinstance(schemes, Mapping):
        return {str(name): _entry(scheme) for name, scheme in schemes.items()}
    entries = [_entry(scheme) for scheme in schemes]
    return dict(zip(distinct_names(map(name_of, entries)), entries, strict=True))


def with_shared_settings(
    entry: SchemeOrClassifier,
    *,
    max_columns: int,
    filters: Filters,
    calibrate: bool,
    least_cost: bool,
) -> SchemeOrClassifier:
    """A scheme with what the comparison sets for all. Of two limits, the lower one holds."""
    if not isinstance(entry, Scheme):
        return weka_schemes.filtered(entry, filters)
    limits = {entry.max_columns, max_columns} - {MAX_COLUMNS}
    return replace(
        entry,
        max_columns=min(limits, default=MAX_COLUMNS),
        filters=filters + filter_words(entry.filters),
        calibrate=entry.calibrate or calibrate,
        least_cost=entry.least_cost or least_cost,
    )


def find_baseline(choice: str | int, names: list[str]) -> str:
    """The scheme with this name, or else at this place, counted from 1."""
    if choice in names:
        return str(choice)
    if str(choice).isdecimal() and 1 <= int(choice) <= len(names):
        return names[int(choice) - 1]
    choices = "; ".join(f"{number} {name}" for number, name in enumerate(names, 1))
    raise InputError(f"unknown baseline '{choice}'; give a name or number from: {choices}")


def recorded(entry: SchemeOrClassifier) -> dict[str, object]:
    """A scheme for the report's settings, in the words of the experiment file."""
    if isinstance(entry, WekaClassifier):
        return {"weka": str(entry)}
    code = entry.code.spec if isinstance(entry.code, Code) else entry.code
    parts = {"code": code, "decoder": entry.decoder, "strategy": entry.strategy}
    parts |= {"reject": entry.reject, "learner": str(WekaClassifier.parse(entry.learner))}
    settings: dict[str, object] = {key: str(value) for key, value in parts.items() if value}
    if entry.filters:
        settings["filters"] = [shlex.join(words) for words in filter_words(entry.filters)]
    return settings | {key: True for key in ("calibrate", "least_cost") if getattr(entry, key)}
