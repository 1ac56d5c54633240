"""Output files, which appear whole or not at all."""

import os
import secrets
import tempfile
import threading
import warnings
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from wekaecoc.errors import DataWarning, EcocError, InputError, require

_unfinished: set[Path] = set()
_naming = threading.Lock()
_REPORT_KINDS = (".csv", ".tex", ".md", ".png", ".pdf", ".arff")


def check_folder(folder: Path, shown: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {shown}: {error.strerror}") from None


def _is_stream(path: Path) -> bool:
    """A device or pipe, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and not path.is_file()


def check_writable(path: Path) -> None:
    require(not path.is_dir(), f"cannot write {path}: it is a folder")
    require(not path.exists() or os.access(path, os.W_OK), f"cannot write {path}: it is read-only")
    if not _is_stream(path):
        check_folder(path.resolve().parent, path)


def write_whole(path: Path, content: bytes | str) -> None:
    """Writes beside the path, then renames."""
    content = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    draft = path.resolve().with_name(f".wekaecoc-{secrets.token_hex(6)}.part")
    try:
        if _is_stream(path):
            path.write_bytes(content)
            return
        with _naming:
            _unfinished.add(draft)
            file = draft.open("xb")
        with file:
            file.write(content)
        draft.replace(path.resolve())
    except OSError as error:
        raise EcocError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft in _unfinished:
            draft.unlink(missing_ok=True)
            _unfinished.discard(draft)


def warn_of_leftovers(folder: Path, name: str, written: Iterable[Path | None]) -> None:
    """Names the files in a folder that look like part of the report `name`, but are older."""
    renewed = {path.resolve() for path in written if path}
    found = [path for path in folder.glob(f"{name}-*") if path.suffix in _REPORT_KINDS]
    older = sorted((path.stem, path.suffix[1:]) for path in found if path.resolve() not in renewed)
    names = []
    for stem, files in groupby(older, lambda file: file[0]):
        kinds = ",".join(kind for _, kind in files)
        names.append(f"{stem}.{{{kinds}}}" if "," in kinds else f"{stem}.{kinds}")
    if names:
        message = f"{folder} holds earlier files that this run did not renew: {' '.join(names)}"
        warnings.warn(message, DataWarning, stacklevel=3)


def abandon() -> None:
    """Removes half-written files and lets no new one begin. The process must exit next."""
    _naming.acquire()
    for draft in list(_unfinished):
        draft.unlink(missing_ok=True)
