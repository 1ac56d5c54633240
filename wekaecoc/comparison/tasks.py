"""The data sets of a comparison, each with its splits and its costs."""

import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.comparison.schemes import distinct_names
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument, require
from wekaecoc.evaluation.classes import Labels, under_header
from wekaecoc.evaluation.crossvalidation import checked_splits
from wekaecoc.evaluation.groups import grouped_rows, refuse_shared_groups
from wekaecoc.evaluation.splits import GIVEN_PAIRS, Splits, Splitter, make_splits
from wekaecoc.reading.costs import read_costs
from wekaecoc.reading.load import as_dataset
from wekaecoc.specs import show_number


@dataclass(frozen=True)
class Task:
    """A data set, and how schemes are tested on it."""

    name: str
    data: Dataset
    splitting: Mapping[str, Any]
    """The arguments of `make_splits`, but for the seed."""
    first: Splits
    """The splits of the first run."""
    costs: Floats | None
    notes: Sequence[str] = ()
    """Warnings about the data, for the report."""
    own_labels: Labels | None = None
    """With `unknown_classes`, each row's label in the test set, even one that training lacks."""

    def splits(self, seed: int) -> Splits:
        """The splits of a run."""
        return make_splits(self.data, seed=seed, **self.splitting)

    @property
    def is_wekas_own(self) -> bool:
        """Whether it is a plain cross-validation, which the Experimenter could have run."""
        settings = self.first.way
        return bool(settings["folds"]) and not (settings["groups"] or settings["folds_from"])

    def title(self, runs: int) -> str:
        """The way of testing, in words."""
        settings = self.first.way
        if settings["folds_from"]:
            way = f"{settings['folds']} given splits"
        elif settings["folds"]:
            way = f"{settings['folds']}-fold cross-validation"
        elif settings["split"]:
            way = f"{show_number(settings['split'])}% split"
            if settings["preserve_order"]:
                way += " in order"
        else:
            way = "test set"
        if settings["groups"]:
            way += ", with groups kept whole"
        return f"{runs} x {way}"

    def settings(self) -> dict[str, Any]:
        """The settings that would repeat the reading and the splitting, for the report."""
        costs = None if self.costs is None else self.costs.tolist()
        return {**self.first.settings, "costs": costs, "notes": list(self.notes)}


def _is_several(data: object) -> bool:
    """Whether it is a list of data sets. A list may also be the rows of one."""
    return isinstance(data, list | tuple) and all(
        isinstance(one, str | os.PathLike | Dataset) or hasattr(one, "columns") for one in data
    )


def _lasting(value: Any) -> Any:
    """A generator or the like as a list, since every run and data set reads it again."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, Sized) else value


def _by_name(value: object, names: Iterable[str], what: str) -> Mapping[str, Any]:
    """An argument that is the same for all the data sets, or else a dict by their names."""
    nothing = dict.fromkeys(names)
    if not isinstance(value, Mapping):
        return dict.fromkeys(nothing, _lasting(value))
    for name in value:
        require(
            name in nothing,
            f"{argument(what)} names '{name}', but the data sets are {', '.join(nothing)}",
        )
    return nothing | {name: _lasting(own) for name, own in value.items()}


def make_tasks(
    data: Any,
    seed: int,
    *,
    test: object,
    groups: object,
    costs: object,
    unknown_classes: bool,
    **splitting: Any,
) -> list[Task]:
    """Reads and checks every data set, so that nothing is refused late in a long run.

    The arguments are those of `compare`.
    """
    if np.iterable(folds := splitting["folds"]) and not isinstance(folds, str | Splitter):
        splitting["folds"] = list(folds)  # Even one with a length may wrap a generator.
    loaded = [as_dataset(one) for one in (data if _is_several(data) else [data])]
    require(loaded, "name at least one data set")
    sets = dict(zip(distinct_names(one.name for one in loaded), loaded, strict=True))
    if isinstance(test, list | tuple) and _is_several(data):
        require(len(test) == len(sets), f"give {argument('test')} once, or once for each data set")
        test = dict(zip(sets, test, strict=True))
    tests, groups = _by_name(test, sets, "test"), _by_name(groups, sets, "groups")
    costs = _by_name(costs, sets, "costs")

    tasks, fewest = [], min(map(len, loaded))
    some_lack_tests = any(one is None for one in tests.values())
    for name, dataset in sets.items():
        own, labels = splitting | {"test": tests[name], "groups": groups[name]}, None
        if tests[name] is not None and some_lack_tests and np.isscalar(folds):
            own["folds"] = None  # The number of folds is for the other data sets.
        if unknown_classes and tests[name] is not None:
            refuse_shared_groups(dataset, groups[name], tests[name])
            own["test"], labels = under_header(
                tests[name], grouped_rows(dataset, groups[name]).data
            )
        first, notes = checked_splits(dataset, seed=seed, **own)
        require(
            first.settings["folds_from"] != GIVEN_PAIRS or len(dataset) == fewest,
            f"{argument('folds')} gives the same row numbers to every data set, but one has "
            f"{fewest} rows, and {name} has {len(dataset)}; give the splitter itself",
        )
        matrix = read_costs(costs[name], dataset)
        tasks.append(Task(name, dataset, own, first, matrix, notes, labels))
    return tasks
