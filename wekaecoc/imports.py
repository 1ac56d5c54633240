"""A user's own Python files, which bring codes, decoders, rules, metrics and estimators by name."""

import importlib.util
import sys
import traceback
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from wekaecoc.errors import InputError, require
from wekaecoc.files import note_input

imported: dict[str, ModuleType] = {}
"""The files that have been imported, by their modules' names."""


def import_file(path: Path) -> None:
    """Runs a file as a module. Its classes join their families as they are defined."""
    require(path.is_file(), f"cannot import {path}: there is no such file")
    require(path.suffix == ".py", f"cannot import {path}: its name must end in .py")
    note_input(path)
    name = path.stem.replace(".", "_")
    while name not in imported and _is_another_module(name, path):
        name += "_"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    imported.pop(name, None)
    imported[name] = module
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except Exception as error:
        why = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"cannot import {line_at_fault(error) or path}: {why}") from error


def line_at_fault(error: Exception) -> str | None:
    """The innermost line of an imported file that an error came through, as "FILE, line N"."""
    files = {Path(str(module.__file__)) for module in imported.values()}
    passed = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in passed if Path(frame.filename).absolute() in files]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else None


def _is_another_module(name: str, path: Path) -> bool:
    """A file named code.py or random.py must not hide Python's own module."""
    found = name in sys.modules or importlib.util.find_spec(name)
    origin = getattr(sys.modules.get(name), "__file__", getattr(found, "origin", None))
    return bool(found) and Path(origin or "").resolve() != path.resolve()


def imported_names() -> Mapping[str, Any]:
    """All that the files define. Of two with one name, the later file's comes first."""
    return ChainMap(*(vars(module) for module in reversed(imported.values())))
