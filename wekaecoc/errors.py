"""The errors and warnings that the package raises. Each message is one line for the user."""

import numbers
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path


class EcocError(Exception):
    """The work could not be done. The package's other errors are kinds of this one.

    Examples
    --------
    >>> try:
    ...     wekaecoc.make_code("ova", 1)
    ... except wekaecoc.EcocError as error:
    ...     print(error)
    a code needs at least 2 classes
    """


class InputError(EcocError, ValueError):
    """A file, setting or argument is wrong. The command line then exits with status 2.

    Examples
    --------
    >>> try:
    ...     wekaecoc.Scheme(reject="internal:2")
    ... except wekaecoc.InputError as error:
    ...     print(error)
    reject rule 'internal:2': the internal threshold must be from 0 to 0.5
    """


class LearnerError(EcocError):
    """A learner threw an exception. The message gives the fold, the column and its own words.

    Examples
    --------
    >>> try:
    ...     wekaecoc.evaluate("zoo", wekaecoc.Scheme("ovo", learner="REPTree -N 99"))
    ... except wekaecoc.LearnerError as error:
    ...     print(str(error).partition(":")[0])
    REPTree failed on fold 1, column 1
    """


class DataWarning(UserWarning):
    """The run goes on, but its result may not mean what the user expects.

    Examples
    --------
    To stop at any doubt about the data:

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=wekaecoc.DataWarning):
    ...     wekaecoc.evaluate("vehicle", folds=2).instances
    846
    """


Spelling = Callable[[str, object], str]
"""Writes an argument's name, with a value or None, as its user would type it."""


_OF_LOAD = ("ignore", "feature", "drop_empty_classes")
"""Training may advise these, but only `load` takes them."""


def _in_python(name: str, value: object) -> str:
    keyword = f"{name}=" if value is None else f"{name}={value!r}"
    return f"load(..., {keyword})" if name in _OF_LOAD else keyword


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=_in_python)


def argument(name: str, value: object = None) -> str:
    """An argument, for a message: `seed=2` in Python, and `--seed 2` on the command line.

    Call it where the message is made, and never at import.
    """
    return _spelling.get()(name, value)


@contextmanager
def arguments_spelt(spelling: Spelling) -> Iterator[None]:
    """Lets a front end have messages name its own flags."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def require(condition: object, message: str) -> None:
    """Raises an InputError with this message unless the condition holds."""
    if not condition:
        raise InputError(message)


def whole_number(value: object, name: str) -> int:
    """An argument as Python's own integer, which unlike NumPy's cannot overflow."""
    if not isinstance(value, numbers.Integral):
        raise InputError(f"{argument(name)} must be a whole number, not {value!r}")
    return int(value)


def user_path(path: str | os.PathLike[str]) -> Path:
    """An argument as a path, with ~ as in a shell. `Path.expanduser` fails on `~$book.xlsx`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
