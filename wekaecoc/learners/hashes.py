"""Hashes of the files, folders and code that a learner's outputs depend on."""

import hashlib
import itertools
import secrets
import zipfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wekaecoc.jvm.classes import is_file
from wekaecoc.jvm.launch import IMPORTED_AT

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
    if place.is_dir():
        return sorted(place.rglob(pattern))
    return [place] if place.exists() else []


def _build(file: Path) -> object:
    """What tells two builds of a jar or a class apart. A jar's dates do not."""
    if not zipfile.is_zipfile(file):
        return file_hash(file)
    with zipfile.ZipFile(file) as jar:
        return sorted((entry.filename, entry.CRC, entry.file_size) for entry in jar.infolist())


def is_younger_than_process(file: Path) -> bool:
    """Whether a file has changed since this process could first have loaded its code."""
    status = file.stat()  # On Windows, st_ctime is when it was created.
    return max(status.st_ctime, status.st_mtime) > IMPORTED_AT


@cache
def package_hash(folder: Path) -> str:
    """A hash of the jars of a WEKA package."""
    return _hash_of(map(_build, _code_files(folder, "*.jar")))


@cache
def code_hash(place: Path, pattern: str) -> str:
    """A hash of the code that this process runs from a jar, or from a folder's matching files.

    Java keeps the classes that it has loaded, so the hash is taken once. If the files are younger
    than this process, it may be running older code than they hold.
    """
    files = _code_files(place, pattern)
    if any(map(is_younger_than_process, files)):
        return _THIS_PROCESS
    return _hash_of(map(_build, files))
