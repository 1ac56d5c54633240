"""Schemes from flags: the command's own, and those in the text of --scheme and --choose."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import wekaecoc
from wekaecoc.errors import require

if TYPE_CHECKING:
    from wekaecoc import Choice, Scheme

_NAMES = ("preset", "code", "views", "decoder", "strategy", "reject", "learner")
_SINGLE = {f"--{name}": name for name in _NAMES} | {"-W": "learner", "--choose-by": "choose_by"}
_REPEATED = {"--filter": "filters", "--choose": "choose"}
_SWITCHES = {"--calibrate": "calibrate", "--least-cost": "least_cost"}


def learner_words(learner: str | None, options: list[str]) -> list[str]:
    from wekaecoc.specs import split_options

    return [*split_options("J48" if learner is None else learner), *options]


def scheme_from(given: Mapping[str, Any], options: list[str]) -> "Scheme | Choice":
    """What some flags ask for. They go by Python's names, and `options` are what follows --."""
    given = {name: value for name, value in given.items() if value not in (None, False)}
    texts, metric = given.pop("choose", None), given.pop("choose_by", None)
    if not texts:
        require(not metric, "--choose-by needs schemes to choose from; give each with --choose")
        return _lone_scheme(given, options)
    schemes: list[Any] = [scheme_in(text, "--choose", given, options) for text in texts]
    return wekaecoc.Choice(schemes, metric or "accuracy")


def _lone_scheme(given: dict[str, Any], options: list[str]) -> "Scheme":
    """Flags override a preset. Options with no -W take the place of those of its learner."""
    from wekaecoc.training.presets import preset_arguments

    preset, learner = given.pop("preset", None), given.pop("learner", None)
    arguments = preset_arguments(preset, given)
    if learner is None and "learner" in arguments:
        name, *own = learner_words(arguments["learner"], [])
        words = [name, *(options or own)]
    else:
        words = learner_words(learner, options)
    arguments["learner"] = words
    return wekaecoc.Scheme(**arguments)


def scheme_in(
    text: str, holder: str, shared: Mapping[str, Any], options: list[str]
) -> "Scheme | Choice":
    """What the flags in a text ask for, over those that are `shared`. Filters add up."""
    from wekaecoc.specs import split_options

    words, own, with_values = split_options(text), dict[str, Any](), _SINGLE | _REPEATED
    if holder == "--choose":  # A choice holds no choice.
        with_values = {flag: name for flag, name in with_values.items() if "choose" not in name}
    while words and (flag := words.pop(0)) != "--":
        if flag in _SWITCHES:
            own[_SWITCHES[flag]] = True
            continue
        flag, _, value = flag.partition("=")
        require(
            flag in with_values and (value or words),
            f"cannot read {flag} in {holder} '{text}'; it takes {', '.join(with_values)}, each "
            f"with a value, and {' and '.join(_SWITCHES)}",
        )
        name, value = with_values[flag], value or words.pop(0)
        own[name] = [*own.get(name, shared.get(name, ())), value] if flag in _REPEATED else value
    return scheme_from({**shared, **own}, words if "learner" in own else [*options, *words])
