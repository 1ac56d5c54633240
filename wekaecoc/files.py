"""Users' files: those that were read are never written over, and outputs appear whole or not."""

import os
import secrets
import stat
import tempfile
import threading
import zipfile
from importlib.util import find_spec
from pathlib import Path

from wekaecoc.errors import EcocError, InputError, require

_read: set[tuple[int, int, int]] = set()


def _identity(path: Path) -> tuple[int, int, int] | None:
    """The same under any name or link. The time tells a file from a later one with its number."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino, status.st_mtime_ns) if path.is_file() else None


def note_input(path: Path) -> None:
    """Records that a file is read. Every reader of a user's file calls this."""
    if identity := _identity(path):
        _read.add(identity)


def is_input(path: Path) -> bool:
    """Whether the file that is now at this path was read."""
    return _identity(path) in _read


def check_not_input(path: Path) -> None:
    """Refuses to write over a file that was read."""
    require(
        not is_input(path), f"{path} is an input, and will not be overwritten; choose another path"
    )


def forget_inputs() -> None:
    """Begins a new run in the same process."""
    _read.clear()


_unfinished: set[Path] = set()
_naming = threading.Lock()


def _check_takes_files(folder: Path, shown: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {shown}: {error.strerror}") from None


def check_folder(folder: Path) -> None:
    """Refuses, before any work, a folder that cannot be made or written to."""
    nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    _check_takes_files(nearest, folder)


def _is_stream(path: Path) -> bool:
    """A device or pipe, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and not path.is_file()


def is_parquet(path: Path) -> bool:
    """Whether a table is to be written as Parquet."""
    return path.suffix.lower() in (".parquet", ".pq")


def check_writable(path: Path) -> None:
    """Refuses, before any work, a file that cannot be written or that the run has read."""
    check_not_input(path)
    require(
        not is_parquet(path) or find_spec("pyarrow"),
        f"{path} is Parquet, which needs wekaecoc's parquet extra: pip install -U pyarrow",
    )
    require(not path.is_dir(), f"cannot write {path}: it is a folder")
    require(not path.exists() or os.access(path, os.W_OK), f"cannot write {path}: it is read-only")
    if not _is_stream(path):
        _check_takes_files(path.resolve().parent, path)


def zip_entries(path: Path) -> set[str]:
    """The names in a zip file. Any other file has none."""
    try:
        with zipfile.ZipFile(path) as archive:
            return set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return set()


def is_model(path: Path) -> bool:
    """Whether a file is a saved model, of any format."""
    return path.is_file() and zip_entries(path) >= {"manifest.json", "code.csv", "check.json"}


def write_whole(
    path: Path, content: bytes | str, *, like: Path | None = None, over_input: bool = False
) -> None:
    """Writes beside the path, then renames.

    The new file gets the mode of the one that it replaces, or of `like`. A file that the run has
    read is refused, unless `over_input` allows it.
    """
    if not over_input:
        check_not_input(path)
    content = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    draft, like = path.resolve().with_name(f".wekaecoc-{secrets.token_hex(6)}.part"), like or path
    try:
        if _is_stream(path):
            path.write_bytes(content)
            return
        with _naming:
            _unfinished.add(draft)
            file = draft.open("xb")
        with file:
            if like.is_file():
                draft.chmod(stat.S_IMODE(like.stat().st_mode))
            file.write(content)
        draft.replace(path.resolve())
    except OSError as error:
        raise EcocError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft in _unfinished:
            draft.unlink(missing_ok=True)
            _unfinished.discard(draft)


def abandon() -> None:
    """Removes half-written files and lets no new one begin. The process must exit next."""
    _naming.acquire()
    for draft in list(_unfinished):
        draft.unlink(missing_ok=True)
