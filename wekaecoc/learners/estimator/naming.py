"""An estimator as words, such as `python:sklearn.svm.SVC C=10`, and back."""

import ast
import importlib
import re
from collections.abc import Sequence
from typing import Any

from sklearn import clone

from wekaecoc.errors import InputError, argument, require
from wekaecoc.imports import imported_names
from wekaecoc.learners.estimator.parts import Estimator
from wekaecoc.training.scheme import PYTHON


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
