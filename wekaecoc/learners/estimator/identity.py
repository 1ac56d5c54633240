"""What names an estimator: its words, and for the cache its parameters and the code behind it."""

import ast
import contextlib
import importlib
import importlib.util
import io
import pickle
import re
import secrets
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import joblib
from sklearn import clone

from wekaecoc.errors import InputError, argument, require
from wekaecoc.imports import imported_names
from wekaecoc.learners.estimator.parts import Estimator
from wekaecoc.learners.hashes import file_hash, is_younger_than_process
from wekaecoc.learners.learner import PYTHON

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))

_tokens: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
"""For code that no file vouches for, as in a notebook: a name that lasts as long as it does."""


def _code_in(estimator: Estimator) -> list[Any]:
    """Every function and class that it is made of, with base classes. Pickling visits them."""
    found: list[Any] = []

    class Noting(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, type | FunctionType) and part is not int:
                found.extend(part.__mro__ if isinstance(part, type) else [part])
                return int, ()  # It need not be one that pickle can name.
            return NotImplemented

    with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
        Noting(io.BytesIO()).dump(estimator)
    return found


def _file_of(code: Any) -> Path | None:
    name = getattr(sys.modules.get(code.__module__), "__file__", None)
    return Path(name) if name else None


def _is_library(file: Path | None) -> bool:
    return str(file).startswith(_LIBRARIES) or "site-packages" in str(file)


def _is_installed(code: Any) -> bool:
    return _is_library(_file_of(code)) or code.__module__ in sys.builtin_module_names


def libraries_of(estimator: Estimator) -> dict[str, str]:
    """The version of each installed library that it uses, by the name of its package."""
    names = {
        code.__module__.partition(".")[0] for code in _code_in(estimator) if _is_installed(code)
    }
    versions = {
        name: getattr(sys.modules[name], "__version__", None) for name in {*names, "sklearn"}
    }
    return {name: str(version) for name, version in sorted(versions.items()) if version}


def _imports(file: Path, package: str) -> Iterator[str]:
    """The names in a file's import statements, with their packages. Some are no modules."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from [name, *(f"{name}.{alias.name}" for alias in node.names)]


def _source_of(name: str) -> Path | None:
    """A module's file. A function may import it later, so it need not have been imported yet."""
    if name in sys.modules:
        file = getattr(sys.modules[name], "__file__", None)
    else:
        file = None if "." in name else getattr(importlib.util.find_spec(name), "origin", None)
    return Path(file) if file and Path(file).is_file() else None


def _own_files(module: str) -> set[Path]:
    """The user's file that is this module, and those of theirs that it imports, at any depth."""
    files, names = set(), [module]
    for name in names:
        file = None if name.partition(".")[0] == "wekaecoc" else _source_of(name)
        if file and file not in files and not _is_library(file):
            files.add(file)
            package = getattr(sys.modules.get(name), "__package__", None) or ""
            with contextlib.suppress(SyntaxError, ValueError, ImportError):  # It may be compiled.
                names.extend(_imports(file, package))
    return files


def _build_of(code: Any) -> str:
    """A hash of the user's files behind a class or a function, if they are what runs."""
    file = _file_of(code)
    if file and file.is_file():
        files = {file, *_own_files(code.__module__)}
        if not any(map(is_younger_than_process, files)):
            return " ".join(sorted(map(file_hash, files)))
    return _tokens.setdefault(code, secrets.token_hex(16))


def fingerprint(estimator: Estimator) -> str:
    """A hash that two unfitted estimators share only if they would learn the same."""
    own_code = sorted(_build_of(code) for code in _code_in(estimator) if not _is_installed(code))
    try:
        return str(joblib.hash([estimator, libraries_of(estimator), own_code]))
    except (pickle.PicklingError, TypeError, AttributeError):  # It holds a lambda, for one.
        return secrets.token_hex(16)


def _found(name: str) -> Any:
    if name in (own := imported_names()):
        return own[name]
    module, _, last = name.rpartition(".")
    require(
        module and all(part.isidentifier() for part in name.split(".")),
        f"unknown estimator '{name}'; give a class in full, such as {PYTHON}sklearn.svm.SVC, "
        f"or name the file that defines it with {argument('import')}",
    )
    try:
        return getattr(importlib.import_module(module), last)
    except (ImportError, AttributeError) as error:
        why = str(error).partition("\n")[0]
        raise InputError(f"unknown estimator '{name}': {why}") from None


def _setting(word: str) -> tuple[str, object]:
    """A shell takes the quotes off `kernel='rbf'`, so a bare word is text too."""
    key, equals, text = word.partition("=")
    require(equals and key.isidentifier(), f"an estimator's option is KEY=VALUE, not '{word}'")
    try:
        return key, ast.literal_eval(text)
    except (ValueError, SyntaxError):
        # As text, `false` would count as true.
        is_word = re.fullmatch(r"[A-Za-z][\w+-]*", text) and text.lower() not in ("true", "false")
        require(is_word, f"cannot read {word}; write a Python literal, such as 10, True or (5,5)")
        return key, text


def named(name: str, options: Sequence[str]) -> Estimator:
    """A new estimator, from the name of a class or of an estimator, and its KEY=VALUE options."""
    found, settings = _found(name), dict(map(_setting, options))
    require(
        hasattr(found, "fit") and hasattr(found, "get_params"),
        f"{PYTHON}{name} is no scikit-learn estimator",
    )
    try:
        return found(**settings) if isinstance(found, type) else clone(found).set_params(**settings)
    except (TypeError, ValueError) as error:
        why = " ".join(str(error).split()).replace("got an unexpected keyword argument", "has no")
        is_wrapper = "required positional" in why
        advice = f"; build it in a file, for {argument('import')}" if is_wrapper else ""
        short, why = name.rpartition(".")[2], why.replace(".__init__()", "")
        raise InputError(f"{short} refuses its options: {why}{advice}") from None
