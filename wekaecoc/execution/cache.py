"""Dichotomizers' outputs on disk, in SQLite, under a hash of all that decides them.

A key must never change while its records are right, since users keep their caches. So a case in
which stored records could be wrong adds a phrase to the key, which leaves those records unread.
"""

import hashlib
import sqlite3
import threading
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.data.rows import Rows
from wekaecoc.errors import DataWarning, EcocError, InputError
from wekaecoc.jvm.bridge import about
from wekaecoc.jvm.classes import J48, is_file, is_folder
from wekaecoc.jvm.instances import java_digest
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.hashes import code_hash, file_hash, folder_hash
from wekaecoc.learners.learner import Learner
from wekaecoc.learners.weka.classifier import WekaClassifier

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


def cache_scope(learner: Learner, train: Rows, test: Rows, stock_j48: bool) -> bytes:
    """A hash of all that decides a dichotomizer's outputs, but for its dichotomy."""
    if isinstance(learner, WekaClassifier):
        parts = _weka_parts(learner, train, test, stock_j48)
    else:
        fingerprint = cast(Any, learner).fingerprint.encode()
        parts = [fingerprint, train.digest, test.digest, b"fitted in turn, on a copy"]
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


def _weka_parts(learner: WekaClassifier, train: Rows, test: Rows, stock_j48: bool) -> list[bytes]:
    parts = [about()["weka"].encode(), _fingerprint(learner)]
    parts += [
        java_digest(train.data),
        java_digest(test.data),
        weka_rows(train).counts.astype("<f8").tobytes(),
    ]
    parts += [rows.indices.astype("<i8").tobytes() for rows in (train, test)]
    more = list(_unnamed_inputs(learner, train.data.header.relation))
    if stock_j48 and learner.class_name == J48:
        more.append("stock J48")
    if _was_changed_by_measuring(learner, len(train)):
        more.append("measured on a copy")
    if learner.draws_shared_numbers():  # Columns that train side by side take each other's.
        more.append("trained in turns")
    return parts + [text.encode(errors="surrogatepass") for text in more]


def _files_named_outright(learner: WekaClassifier) -> list[Path]:
    words = " ".join(learner.options).split() + list(learner.options)
    files = [Path(word) for word in words if len(word) < 255 and is_file(word)]
    return [file for file in files if file.resolve() not in learner.written()]


def _fingerprint(learner: WekaClassifier) -> bytes:
    spelt = [  # Stored keys depend on this very text.
        f"Learner(class_name={one.class_name!r}, options={one.options!r})"
        for one in (learner, learner.canonical())
    ]
    sha = hashlib.sha256(f"({', '.join(spelt)})".encode())
    sha.update(learner.class_file())
    for path in _files_named_outright(learner):
        sha.update(path.read_bytes())
    return sha.digest()


def _unnamed_inputs(learner: WekaClassifier, relation: str) -> Iterator[str]:
    """A hash of each file, folder and body of code that the fingerprint misses."""
    code, paths = learner.code(), learner.paths()
    yield from sorted(code_hash(entry, "*.class") for entry in code.class_path)
    yield from sorted(code_hash(folder, "*.jar") for folder in code.packages)
    seen = {path.resolve() for path in _files_named_outright(learner)} | learner.written()
    yield from (file_hash(Path(p)) for p in paths if is_file(p) and Path(p).resolve() not in seen)

    # Of WEKA's own classes, only CostSensitiveClassifier reads from a folder: RELATION.cost, where
    # a filter may have changed the relation's name. Other classes may read anything in
    # the folders that they are given.
    folders = [Path(path) for path in paths if is_folder(path)]
    if code.is_users:
        unread = learner.unread_by_users()
        yield relation
        yield from (folder_hash(one, "**/*") for one in folders if one.resolve() not in unread)
        folders = [one for one in folders if one.resolve() in unread]
    if "CostSensitiveClassifier" in str(learner.canonical()):
        for folder in folders:
            yield from [relation, file_hash(folder / f"{relation}.cost")]
            yield folder_hash(folder, "*.cost")


def _was_changed_by_measuring(learner: WekaClassifier, training_rows: int) -> bool:
    """Whether asking the model itself about its training rows would change its later outputs.

    For a plain IBk that is harmless unless a window has dropped some rows, since only those can
    widen the ranges. Learners whose options show a neighbour search or a majority vote need no
    phrase in the key: all their records come from a copy.
    """
    state, options = learner.prediction_state(), learner.canonical().options
    if state == "RANGES":
        return 0 < int(options[options.index("-W") + 1]) < training_rows
    text = " ".join(options)
    return state != "NONE" and "weka.core.neighboursearch." not in text and "-R MAJ" not in text
