"""What tells two estimators apart: their parameters, and the code behind them."""

import contextlib
import io
import pickle
import secrets
import sys
import sysconfig
from pathlib import Path
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import joblib

from wekaecoc.learners.estimator.weights import Estimator
from wekaecoc.learners.hashes import file_hash, is_younger_than_process

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))

_tokens: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
"""For code that no file vouches for, as in a notebook: a name that lasts as long as it does."""


def _code_in(estimator: Estimator) -> list[Any]:
    """Every class and function that it is made of. Pickling visits them all."""
    found = []

    class Noting(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, type | FunctionType) and part is not int:
                found.append(part)
                return int, ()  # It need not be one that pickle can name.
            return NotImplemented

    with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
        Noting(io.BytesIO()).dump(estimator)
    return found


def _file_of(code: Any) -> Path | None:
    name = getattr(sys.modules.get(code.__module__), "__file__", None)
    return Path(name) if name else None


def _is_installed(code: Any) -> bool:
    file = str(_file_of(code))
    return file.startswith(_LIBRARIES) or "site-packages" in file or code.__module__ == "builtins"


def libraries_of(estimator: Estimator) -> dict[str, str]:
    """The version of each installed library that it uses, by the name of its package."""
    names = {
        code.__module__.partition(".")[0] for code in _code_in(estimator) if _is_installed(code)
    }
    versions = {
        name: getattr(sys.modules[name], "__version__", None) for name in {*names, "sklearn"}
    }
    return {name: str(version) for name, version in sorted(versions.items()) if version}


def _build_of(code: Any) -> str:
    """A hash of the user's file that defines a class or a function, if that is what runs."""
    file = _file_of(code)
    if file and file.is_file() and not is_younger_than_process(file):
        return file_hash(file)
    return _tokens.setdefault(code, secrets.token_hex(16))


def fingerprint(estimator: Estimator) -> str:
    """A hash that two unfitted estimators share only if they would learn the same."""
    own_code = sorted(_build_of(code) for code in _code_in(estimator) if not _is_installed(code))
    try:
        return str(joblib.hash([estimator, libraries_of(estimator), own_code]))
    except (pickle.PicklingError, TypeError, AttributeError):  # It holds a lambda, for one.
        return secrets.token_hex(16)
