"""What a learner's outputs depend on beyond its options and data: files, folders and code."""

import hashlib
import itertools
import secrets
import zipfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wekaecoc.jvm.classes import is_file
from wekaecoc.jvm.launch import IMPORTED_AT
from wekaecoc.learners.weka.classifier import WekaClassifier

_MOST_FILES = 10_000
_THIS_PROCESS = secrets.token_hex(16)
"""Stands in for a hash that cannot be trusted, so that no other process matches it."""


def _hash_of(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()


def file_hash(path: Path) -> str:
    """The SHA-256 of a file, or "" if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def folder_hash(folder: Path, pattern: str) -> str:
    """A hash of the names and contents of the files that match a glob pattern, but for caches."""
    found = list(itertools.islice(folder.glob(pattern), _MOST_FILES))
    if len(found) == _MOST_FILES:
        return secrets.token_hex(16)
    files = [path for path in found if is_file(path) and not path.name.startswith("outputs.sqlite")]
    return _hash_of(
        (path.relative_to(folder).as_posix(), file_hash(path)) for path in sorted(files)
    )


def _code_files(place: Path, pattern: str) -> list[Path]:
    return sorted(place.rglob(pattern)) if place.is_dir() else [place] * place.exists()


def _build(file: Path) -> object:
    """What tells two builds of a jar or a class apart. A jar's dates do not."""
    if not zipfile.is_zipfile(file):
        return file_hash(file)
    with zipfile.ZipFile(file) as jar:
        return sorted((entry.filename, entry.CRC, entry.file_size) for entry in jar.infolist())


@cache
def code_hash(place: Path, pattern: str) -> str:
    """A hash of the code that this process runs from a jar, or from a folder's matching files.

    Java keeps the classes that it has loaded, so the hash is taken once. If the files are younger
    than this process, it may be running older code than they hold.
    """
    files = _code_files(place, pattern)
    if any(file.stat().st_ctime > IMPORTED_AT for file in files):
        return _THIS_PROCESS
    return _hash_of(map(_build, files))


def shared_with_workers(learner: WekaClassifier) -> dict[str, str]:
    """The packages and files that must be the same on every machine: a hash by description."""
    packages = {
        f"the WEKA package {folder.name}": _package_build(folder)
        for folder in learner.code().packages
    }
    named = [word for word in learner.paths() if is_file(word) and not word.isalnum()]
    named = [word for word in named if Path(word).resolve() not in learner.written()]
    return packages | {f"the file {word}": file_hash(Path(word)) for word in named}


@cache
def _package_build(folder: Path) -> str:
    return _hash_of(map(_build, _code_files(folder, "*.jar")))
