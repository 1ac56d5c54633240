"""Schemes and data from keywords, as the command line and the experiment file both give them.

A scheme's keywords are the fields of `Scheme`, and these:

preset
    The other keywords override it.
options
    Words to add to the learner. With no `learner`, they replace the options of a preset's.
choose, choose_by, choose_folds
    The arguments of `Choice`. Each candidate is keywords too, which go over the rest.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument, require
from wekaecoc.evaluation.groups import grouped_rows
from wekaecoc.learners.learner import filter_words, learner_words
from wekaecoc.reading.load import load
from wekaecoc.training.choice import Choice
from wekaecoc.training.scheme import Scheme, preset_arguments

_OF_A_CHOICE = {"choose_by": "metric", "choose_folds": "folds"}
_FOR_TRAINING = (
    "target",
    "labels",
    "ignore",
    "id",
    "feature",
    "nominal",
    "string",
    "drop_empty_classes",
)
"""The other arguments of `load` hold for a data set's test file too."""


def scheme_from(keywords: Mapping[str, Any]) -> Scheme | Choice:
    """The scheme that some keywords describe, or the choice."""
    rest = dict(keywords)
    how = {name: rest.pop(key) for key, name in _OF_A_CHOICE.items() if key in rest}
    if "choose" not in rest and not how:
        return _lone_scheme(rest)
    candidates = rest.pop("choose", None)
    require(
        candidates,
        f"a choice needs schemes; give each with {argument('choose')}, or in an experiment file "
        'as in choose = [{ code = "ova" }, { code = "ovo" }]',
    )
    return Choice([_lone_scheme(merged(rest, own)) for own in candidates], **how)


def merged(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """One scheme's keywords over those that several share. Filters and options add up."""
    keywords = {**shared, **own}
    if "filters" in own:
        keywords["filters"] = filter_words(shared.get("filters")) + filter_words(own["filters"])
    shared_options = [] if "learner" in own else shared.get("options", [])
    return keywords | {"options": [*shared_options, *own.get("options", [])]}


def _lone_scheme(keywords: dict[str, Any]) -> Scheme:
    preset, options = keywords.pop("preset", None), keywords.pop("options", None)
    arguments = preset_arguments(preset, keywords)
    if options:
        words = learner_words(arguments.get("learner", Scheme.learner))
        kept = words if "learner" in keywords else words[:1]
        arguments["learner"] = [*kept, *options]
    return Scheme(**arguments)


def read_data(
    path: str | Path,
    test: str | Path | None = None,
    groups: str | int | None = None,
    unknown_classes: bool = False,
    **options: Any,
) -> tuple[Dataset, Dataset | None]:
    """A data set, and any test rows, which are read as it was. `options` are those of `load`."""
    data = load(path, **options)
    if test is None:
        return data, None
    shared = {key: value for key, value in options.items() if key not in _FOR_TRAINING}
    # The test rows need not have the groups' attribute, nor the training rows' values in it.
    features = grouped_rows(data, groups).data
    return data, load(test, like=features, unknown_classes=unknown_classes, **shared)
