"""Fitted estimators as bytes, through skops, which unlike pickle names all that it would load."""

import importlib
import re
from collections.abc import Iterable
from typing import Any

from wekaecoc.errors import EcocError, InputError, argument

_HELPERS = {
    "functools.partial",
    "numpy.dtype",
    "scipy.sparse._csc.csc_array",
    "scipy.sparse._csc.csc_matrix",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csr.csr_matrix",
    "sklearn.utils.validation.check_array",
}
"""What scikit-learn's own fitted estimators hold, beyond its classes."""

_SCORES = ("sklearn.feature_selection.", "sklearn.metrics.")
"""Its functions that an estimator may hold. Others read files, or reach the network."""


def _skops() -> Any:
    try:
        return importlib.import_module("skops.io")
    except ImportError:
        raise InputError(
            "a model's file with an estimator needs wekaecoc's sklearn extra: pip install skops"
        ) from None


def to_bytes(parts: object) -> bytes:
    """Estimators, arrays and plain values, in skops's format."""
    skops = _skops()
    try:
        return bytes(skops.dumps(parts))
    except Exception as error:
        why = " ".join(str(error).split())[:200]
        raise EcocError(f"the estimators cannot be saved ({why}); pickle the model") from error


def _is_scikit_learns(name: str) -> bool:
    """A name under `sklearn.` may be anything that a module there imports, so it is looked up."""
    module, _, last = name.rpartition(".")
    if not name.startswith("sklearn.") or re.search(r"externals|test|datasets|_build", module):
        return False
    try:
        found = getattr(importlib.import_module(module), last)
    except (ImportError, AttributeError):
        return False
    is_own = getattr(found, "__module__", None) == module
    return is_own and (isinstance(found, type) or name.startswith(_SCORES))


def _matches(name: str, pattern: str) -> bool:
    """`a.*` is every name in the module a, and `a.**` adds the modules below it."""
    if pattern.endswith("**"):
        return name.startswith(pattern.removesuffix("**"))
    return pattern in ("*", name, name.rpartition(".")[0] + ".*")


def from_bytes(content: bytes, trust: Iterable[str]) -> Any:
    """The reverse of `to_bytes`, unless it holds what is neither scikit-learn's nor trusted."""
    skops, patterns = _skops(), list(trust)
    names = skops.get_untrusted_types(data=content)
    foreign = [
        name
        for name in names
        if not any(_matches(name, pattern) for pattern in patterns)
        if name not in _HELPERS and not _is_scikit_learns(name)
    ]
    if foreign:
        flags = " ".join(argument("trust", name) for name in foreign)
        raise InputError(
            f"it holds {' and '.join(foreign)}, which a model may not; "
            f"if you trust the file, allow that with {flags}"
        )
    try:
        return skops.loads(content, trusted=names)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"its estimators cannot be loaded ({error}); they need the classes and the named "
            f"functions that trained them: install those, or name them with {argument('import')}"
        ) from None
