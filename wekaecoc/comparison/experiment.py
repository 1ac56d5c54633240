"""A comparison written down in a TOML file.

Its keys are the arguments of `compare`, `load` and `Scheme`, and their annotations give the types.
"""

import inspect
import os
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from wekaecoc.comparison.compare import compare
from wekaecoc.comparison.schemes import Given, baseline_for, distinct_names, name_of
from wekaecoc.errors import InputError, require, user_path
from wekaecoc.execution.runner import Runner
from wekaecoc.files import note_input
from wekaecoc.imports import import_file
from wekaecoc.keywords import read_data, scheme_from
from wekaecoc.learners.learner import filter_words
from wekaecoc.reading.files import bundled
from wekaecoc.reading.load import load
from wekaecoc.reporting.report import Report
from wekaecoc.training.scheme import Scheme

Experiment = dict[str, Any]
"""The arguments of `compare`, before any data is read.

Each item of `data` is a dict of a `path`, the arguments of `load`, and any `test`, `groups` and
`costs`. `schemes` has the schemes by name.
"""


def _keys_of(function: Callable[..., Any], *left_out: str) -> dict[str, Any]:
    """The annotation of each of its arguments."""
    hints = get_type_hints(function)
    return {
        key: hints[key] for key in inspect.signature(function).parameters if key not in left_out
    }


# Where Python takes more than a file should, such as any array, the type is given here.
_PER_DATA = {"test": str, "groups": str | int, "costs": str}
"""At the top they hold for every data set that has none of its own."""
_TOP = {
    **_keys_of(compare, "schemes", "out", "runner"),
    **_PER_DATA,
    "data": list,
    "folds": int | list,
    "predictions": bool,
    "scheme": list,
    "import": list | str,
}
_DATA = {
    "path": str,
    **_keys_of(load, "source", "y", "weights", "like", "unknown_classes"),
    **_PER_DATA,
}
_SCHEME = {"preset": str, **_keys_of(Scheme, "max_columns"), "code": str}
_CHOICE = {"choose": list, "choose_by": str, "choose_folds": int}
_BASELINE = {"weka": str, "estimator": str, "filters": _SCHEME["filters"]}

_IN_TOML: dict[Any, list[type]] = {
    float: [int, float],
    Sequence: [list],
    Iterable: [list],
    Mapping: [dict],
}


def _toml_types(annotation: Any) -> list[type]:
    """The types of TOML's values that an annotation allows."""
    kind = get_origin(annotation) or annotation
    if kind in (Union, UnionType):
        return [one for part in get_args(annotation) for one in _toml_types(part)]
    return [kind] if kind in (str, int, bool, list) else _IN_TOML.get(kind, [])


def _checked(table: object, keys: Mapping[str, Any], where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table of {', '.join(keys)}")
    for key, value in table.items():
        require(key in keys, f"unknown key '{key}' in {where}; choose from {', '.join(keys)}")
        allowed = dict.fromkeys(_toml_types(keys[key]))
        wanted = " or ".join(kind.__name__ for kind in allowed)
        require(type(value) in allowed, f"{key} in {where} must be of type {wanted}")
    return dict(table)


def _data(item: object, shared: dict[str, Any], folder: Path) -> dict[str, Any]:
    """An item of the list `data`, with its paths made relative to the file's folder."""
    data = shared | _checked({"path": item} if isinstance(item, str) else item, _DATA, "data")
    require("path" in data, "a table in data needs a path")
    for key in ("path", "test", "costs"):
        name = data.get(key)
        if name and (name not in bundled() or (folder / name).is_file()):
            data[key] = folder / user_path(name)
    return data


def _keywords(table: object, keys: Mapping[str, Any], where: str, folder: Path) -> dict[str, Any]:
    """A scheme's table, with the same done for its code's file."""
    keywords = _checked(table, keys, where)
    if keywords.get("code", "").startswith("file:"):
        keywords["code"] = f"file:{folder / user_path(keywords['code'].removeprefix('file:'))}"
    if "choose" in keywords:
        keywords["choose"] = [_keywords(t, _SCHEME, "choose", folder) for t in keywords["choose"]]
    return keywords


def _scheme(table: object, shared: dict[str, Any], folder: Path) -> tuple[str, Given]:
    """A [[scheme]] with its name."""
    alone = [key for key in ("weka", "estimator") if isinstance(table, dict) and key in table]
    require(len(alone) < 2, "a [[scheme]] has weka or estimator, and not both")
    keys = _BASELINE if alone else _SCHEME | _CHOICE
    keywords = _keywords(table, {"name": str, **keys}, "[[scheme]]", folder)
    name = keywords.pop("name", None)
    if not alone:
        scheme = scheme_from(shared | keywords)
        return name or name_of(scheme), scheme
    learner, filters = keywords[alone[0]], filter_words(keywords.get("filters"))
    description = name_of(baseline_for(learner))
    if filters:
        description += " after " + ", ".join(words[0].rpartition(".")[2] for words in filters)
    return name or description, baseline_for(learner, filters)


def by_name(schemes: Sequence[tuple[str, Given]]) -> dict[str, Given]:
    """Schemes under their names. A name that is repeated gets a number."""
    names = distinct_names(name for name, _ in schemes)
    return {name: scheme for name, (_, scheme) in zip(names, schemes, strict=True)}


def read_experiment(path: Path) -> Experiment:
    """From a TOML file. Any fault in it is an InputError that names the file."""
    note_input(path)
    try:
        top = _checked(tomllib.loads(path.read_text("utf-8-sig")), _TOP, "the top level")
        require(top.get("data"), 'it names no data; write data = ["glass"], for one')
        files = top.pop("import", [])
        for name in [files] if isinstance(files, str) else files:
            import_file(path.parent / user_path(str(name)))
        limit = {key: top[key] for key in ["max_columns"] if key in top}
        schemes = by_name([_scheme(table, limit, path.parent) for table in top.pop("scheme", [])])
        shared = {key: top.pop(key) for key in _PER_DATA if key in top}
        data = [_data(item, shared, path.parent) for item in top["data"]]
        return top | {"data": data, "schemes": schemes}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text, as TOML must be") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def run(
    experiment: Experiment, runner: Runner | None, out: "str | os.PathLike[str] | None"
) -> Report:
    """Reads the data, and compares the schemes."""
    items = [dict(item) for item in experiment["data"]]
    costs = [item.pop("costs", None) for item in items]
    unknown = experiment.get("unknown_classes", False)
    sets, tests = zip(*(read_data(**item, unknown_classes=unknown) for item in items), strict=True)
    names = distinct_names(one.name for one in sets)
    arguments: dict[str, Any] = experiment | {"data": list(sets)}
    return compare(
        **arguments,
        test=list(tests),
        groups={name: item.get("groups") for name, item in zip(names, items, strict=True)},
        costs=dict(zip(names, costs, strict=True)),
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
    return run(read_experiment(user_path(path)), runner, out)
