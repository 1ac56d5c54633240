"""A comparison written down in a TOML file."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wekaecoc.codes import MAX_COLUMNS
from wekaecoc.comparison.compare import compare
from wekaecoc.comparison.schemes import Given, baseline_for, distinct_names, name_of
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, require, user_path
from wekaecoc.evaluation.groups import grouped_rows
from wekaecoc.execution.runner import Runner
from wekaecoc.imports import import_file
from wekaecoc.inputs import note_input
from wekaecoc.reading.files import bundled
from wekaecoc.reading.load import load
from wekaecoc.reporting.report import Report
from wekaecoc.training.choice import Choice
from wekaecoc.training.presets import preset_arguments
from wekaecoc.training.scheme import Scheme, filter_words

_Kinds = Mapping[str, tuple[type, ...]]
_PER_DATA: _Kinds = {"test": (str,), "groups": (str, int), "costs": (str,)}
"""At the top they hold for every data set that has none of its own."""
_SWITCHES: _Kinds = dict.fromkeys(["calibrate", "least_cost"], (bool,))
_FILTERS: _Kinds = {"filters": (list, str)}
_RUN: _Kinds = {
    **_FILTERS,
    **dict.fromkeys(["runs", "seed", "max_columns", "top"], (int,)),
    "folds": (int, list),
    "split": (int, float),
    "baseline": (str, int),
    "significance": (float,),
    "metric": (str,),
    "over": (dict,),
    **dict.fromkeys(["preserve_order", "probabilities", "unknown_classes"], (bool,)),
    "predictions": (bool,),
    **_SWITCHES,
}
_TOP: _Kinds = {"data": (list,), "scheme": (list,), "import": (list, str), **_RUN, **_PER_DATA}
_DATA: _Kinds = {
    **dict.fromkeys(["path", "encoding", "separator", "decimal", "unseen", "sheet"], (str,)),
    **dict.fromkeys(["ignore", "feature", "nominal", "string"], (list, str, int)),
    "missing": (list, str, int, float),
    **dict.fromkeys(["skip_lines", "skip_after_header", "first_index"], (int,)),
    "labels": (list, str),
    "target": (str, int),
    **dict.fromkeys(["drop_empty_classes", "no_header"], (bool,)),
    **_PER_DATA,
}
_TEXT = (
    "encoding",
    "separator",
    "decimal",
    "no_header",
    "skip_lines",
    "skip_after_header",
    "first_index",
    "sheet",
    "missing",
    "unseen",
)
"""The options of `load` that hold for a data set's test file too."""
_OURS: _Kinds = {
    **dict.fromkeys(["name", "preset", "code", "views", "decoder", "strategy"], (str,)),
    **dict.fromkeys(["reject", "learner"], (str,)),
    **_FILTERS,
    **_SWITCHES,
}
_CHOICE: _Kinds = {"choose": (list,), "choose_by": (str,), "choose_folds": (int,)}
_ALONE: _Kinds = {**dict.fromkeys(["name", "weka", "estimator"], (str,)), **_FILTERS}


def _checked(table: object, kinds: _Kinds, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table of {', '.join(kinds)}")
    for key, value in table.items():
        require(key in kinds, f"unknown key '{key}' in {where}; choose from {', '.join(kinds)}")
        wanted = " or ".join(kind.__name__ for kind in kinds[key])
        require(type(value) in kinds[key], f"{key} in {where} must be of type {wanted}")
    return dict(table)


def _source(name: str, folder: Path) -> str | Path:
    """A bundled set, or a path that is relative to the experiment's file."""
    is_bundled = name in bundled() and not (folder / name).is_file()
    return name if is_bundled else folder / user_path(name)


@dataclass(frozen=True)
class DataFiles:
    """One data set of an experiment, before it is read."""

    source: str | Path
    options: dict[str, Any]
    """The arguments of `load`."""
    test: str | Path | None = None
    groups: str | int | None = None
    costs: Path | None = None

    @classmethod
    def of(cls, item: object, top: dict[str, Any], folder: Path) -> "DataFiles":
        """From an item of the list `data`, and the file's top level."""
        options = _checked({"path": item} if isinstance(item, str) else item, _DATA, "data")
        require("path" in options, "a table in data needs a path")
        source = _source(options.pop("path"), folder)
        test, groups, costs = (options.pop(key, top.get(key)) for key in _PER_DATA)
        costs = costs and folder / user_path(costs)
        return cls(source, options, test and _source(test, folder), groups, costs)

    def load_test(self, like: Dataset, unknown_classes: bool) -> Dataset | None:
        """The test rows, if there are any, read as the training rows were."""
        if self.test is None:
            return None
        text = {key: value for key, value in self.options.items() if key in _TEXT}
        return load(
            self.test,
            like=grouped_rows(like, self.groups).data,
            unknown_classes=unknown_classes,
            **text,
        )


def _scheme(options: dict[str, Any], folder: Path, max_columns: int) -> Scheme:
    if options.get("code", "").startswith("file:"):
        options["code"] = f"file:{folder / user_path(options['code'].removeprefix('file:'))}"
    return Scheme(**preset_arguments(options.pop("preset", None), options), max_columns=max_columns)


def _choice(shared: dict[str, Any], folder: Path, max_columns: int) -> Choice:
    """Each table of `choose` goes over the other keys, as its flags would. Filters add up."""
    tables = shared.pop("choose", None)
    require(tables, 'a choice needs schemes, as in choose = [{ code = "ova" }, { code = "ovo" }]')
    metric, folds = shared.pop("choose_by", Choice.metric), shared.pop("choose_folds", Choice.folds)
    kinds, schemes = {key: kind for key, kind in _OURS.items() if key != "name"}, []
    for own in (_checked(table, kinds, "choose") for table in tables):
        if "filters" in own:
            own["filters"] = filter_words(shared.get("filters")) + filter_words(own["filters"])
        schemes.append(_scheme(shared | own, folder, max_columns))
    return Choice(schemes, metric, folds)


def _entry(item: object, folder: Path, max_columns: int) -> tuple[str, Given]:
    alone = [key for key in ("weka", "estimator") if isinstance(item, dict) and key in item]
    require(len(alone) < 2, "a [[scheme]] has weka or estimator, and not both")
    options = _checked(item, _ALONE if alone else {**_OURS, **_CHOICE}, "[[scheme]]")
    name = options.pop("name", None)
    if not alone:
        scheme = (_choice if options.keys() & _CHOICE else _scheme)(options, folder, max_columns)
        return name or name_of(scheme), scheme
    learner, filters = options[alone[0]], filter_words(options.get("filters"))
    after = f" after {', '.join(words[0].rpartition('.')[2] for words in filters)}" * bool(filters)
    return name or name_of(baseline_for(learner)) + after, baseline_for(learner, filters)


@dataclass(frozen=True)
class Experiment:
    """Data, schemes, and the other arguments of `compare`."""

    data: list[DataFiles]
    schemes: dict[str, Given]
    options: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Experiment":
        """From a TOML file. Any fault in it is an InputError that names the file."""
        note_input(path)
        try:
            top = _checked(tomllib.loads(path.read_text("utf-8-sig")), _TOP, "the top level")
            require(top.get("data"), 'it names no data; write data = ["glass"], for one')
            files = top.get("import", [])
            for name in [files] if isinstance(files, str) else files:
                import_file(path.parent / user_path(str(name)))
            limit = top.get("max_columns", MAX_COLUMNS)
            named = [_entry(item, path.parent, limit) for item in top.get("scheme", [])]
            names = distinct_names(name for name, _ in named)
            return cls(
                [DataFiles.of(item, top, path.parent) for item in top["data"]],
                {name: entry for name, (_, entry) in zip(names, named, strict=True)},
                {key: value for key, value in top.items() if key in _RUN},
            )
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeError:
            raise InputError(f"{path} is not UTF-8 text, as TOML must be") from None
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from None

    def run(self, runner: Runner | None, out: "str | os.PathLike[str] | None") -> Report:
        """Reads the data, and compares the schemes."""
        sets = [load(files.source, **files.options) for files in self.data]
        files = dict(zip(distinct_names(one.name for one in sets), self.data, strict=True))
        unknown = self.options.get("unknown_classes", False)
        return compare(
            sets,
            self.schemes,
            test=[own.load_test(one, unknown) for own, one in zip(self.data, sets, strict=True)],
            groups={name: own.groups for name, own in files.items()},
            costs={name: own.costs for name, own in files.items()},
            **self.options,
            out=out,
            runner=runner,
        )


def run_experiment(
    path: "str | os.PathLike[str]",
    *,
    runner: Runner | None = None,
    out: "str | os.PathLike[str] | None" = None,
) -> Report:
    """Runs the comparison that a TOML file describes.

    Parameters
    ----------
    path : str or path
        The file has a list `data`, a table ``[[scheme]]`` for each scheme, and any other
        arguments of `compare` by their names. Paths in it are relative to the file. One that has
        `import`, or names a learner as `python:`, can run any code, so run only what you trust.
    runner : Runner, optional
        Where the work runs. It never changes the result.
    out : str or path, optional
        A folder for the report. Its tables are written there after each data set.

    Returns
    -------
    Report
        As from `compare`.

    Raises
    ------
    InputError
        If the file cannot be read, has an unknown key or a value of the wrong type, or names data
        that cannot be read.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> text = '''
    ... data = ["zoo"]
    ... folds = 3
    ... metric = "kappa"
    ... scheme = [{ weka = "ZeroR" }, { name = "ours", code = "ovo" }]
    ... '''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "experiment.toml")
    ...     _ = path.write_text(text)
    ...     report = wekaecoc.run_experiment(path)
    >>> report.to_frame()[["scheme", "mark"]].to_numpy().tolist()
    [['ZeroR', ''], ['ours', 'v']]
    """
    return Experiment.read(user_path(path)).run(runner, out)
