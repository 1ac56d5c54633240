"""The files that this run has read, so that none of its results is written over one."""

from pathlib import Path

from wekaecoc.errors import require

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
