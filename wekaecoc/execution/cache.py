"""Dichotomizers' outputs on disk, in SQLite."""

import sqlite3
import threading
import warnings
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.errors import DataWarning, EcocError, InputError

FORMAT = 1
FILE = "outputs.sqlite"

_T = TypeVar("_T")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Cache:
    """Records by scope and dichotomy. One whose checksum fails counts as absent.

    Threads may share it, and take turns at its one connection.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._turn = threading.RLock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {folder} as a cache: {error.strerror}") from None
        self._open()
        self._attempt(lambda: None)

    def _open(self) -> None:
        self._ready = False
        try:
            self._db = sqlite3.connect(
                self._path, timeout=120, isolation_level="IMMEDIATE", check_same_thread=False
            )
        except sqlite3.Error as error:
            raise InputError(f"cannot use {self._path} as a cache: {error}") from None

    def _prepare(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise InputError(
                f"{self._path} has cache format {version}, from a newer wekaecoc; "
                "upgrade, or choose another folder"
            )
        # Checksums catch what a power cut leaves behind, so commits need not wait for the disk.
        self._db.execute("PRAGMA synchronous = OFF")
        if version < FORMAT:
            self._db.executescript(f"""
                BEGIN IMMEDIATE;
                CREATE TABLE IF NOT EXISTS outputs (
                    key BLOB PRIMARY KEY, record BLOB NOT NULL, checksum INTEGER NOT NULL);
                PRAGMA user_version = {FORMAT};
                COMMIT;""")
        self._ready = True

    def _attempt(self, work: Callable[[], _T], *, mend: bool = True) -> _T:
        """Runs one transaction. A file that SQLite cannot read is set aside and begun anew."""
        try:
            if not self._ready:
                self._prepare()
            with self._db:
                return work()
        except (sqlite3.Error, UnicodeError) as error:
            kind = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if not mend or kind not in _DAMAGE:
                raise EcocError(
                    f"cannot write to the cache {self._path}: {error}. If the disk is full, "
                    "free some space and run again; what the cache holds is kept"
                ) from None
        self.close()
        with suppress(OSError):
            self._path.replace(self._path.with_suffix(".damaged"))
        warnings.warn(f"{self._path} was damaged, and is begun anew", DataWarning, stacklevel=2)
        self._open()
        return self._attempt(work, mend=False)

    def get(self, scope: bytes, dichotomies: Sequence[bytes]) -> dict[bytes, Floats]:
        """The records that it has of these dichotomies, under a `keys.cache_scope`."""

        def work() -> dict[bytes, Floats]:
            found = {}
            self._db.execute("BEGIN")
            query = "SELECT CAST(record AS BLOB), CAST(checksum AS INT) FROM outputs WHERE key = ?"
            for dichotomy in dichotomies:
                stored = self._db.execute(query, [scope + dichotomy]).fetchone()
                record, checksum = stored or (b"", 0)
                if record and checksum == zlib.crc32(scope + dichotomy + record):
                    found[dichotomy] = np.frombuffer(record, "<f8")
            return found

        with self._turn:
            return self._attempt(work)

    def put(self, scope: bytes, dichotomies: Sequence[bytes], records: Floats) -> None:
        """Store a row of `records` for each dichotomy, all or none."""
        rows = []
        for dichotomy, record in zip(dichotomies, records.astype("<f8"), strict=True):
            key, content = scope + dichotomy, record.tobytes()
            rows.append((key, content, zlib.crc32(key + content)))
        with self._turn:
            self._attempt(
                lambda: self._db.executemany("REPLACE INTO outputs VALUES (?, ?, ?)", rows)
            )

    def close(self) -> None:
        """Let go of the file."""
        with self._turn:
            self._db.close()
