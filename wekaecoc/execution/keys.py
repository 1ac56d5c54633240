"""What a learner's outputs depend on: the cache's keys, and what Dask's workers must share.

A key must never change while its records are right, since users keep their caches. So a case in
which stored records could be wrong adds a phrase to the key, which leaves those records unread.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from wekaecoc.data.rows import Rows
from wekaecoc.errors import EcocError, InputError
from wekaecoc.jvm.bridge import about
from wekaecoc.jvm.classes import J48, installed_packages, is_file, is_folder
from wekaecoc.jvm.instances import java_digest
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.hashes import code_hash, file_hash, folder_hash, package_hash
from wekaecoc.learners.learner import Learner
from wekaecoc.learners.weka.classifier import WekaClassifier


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
    parts += [rows.numbers.astype("<i8").tobytes() for rows in (train, test)]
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
    yield from sorted(code_hash(place, "*.class") for place in code.class_path)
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


def shared_with_workers(learner: Learner) -> dict[str, str]:
    """What must be the same on every machine: a version or a hash, by its description."""
    if not isinstance(learner, WekaClassifier):
        return {f"the library {name}": version for name, version in learner.versions().items()}
    packages = {
        f"the WEKA package {folder.name}": package_hash(folder)
        for folder in learner.code().packages
    }
    named = [word for word in learner.paths() if is_file(word) and not word.isalnum()]
    named = [word for word in named if Path(word).resolve() not in learner.written()]
    return packages | {f"the file {word}": file_hash(Path(word)) for word in named}


def check_worker(learner: Learner, shared: dict[str, str]) -> None:
    """Refuses to train on this worker, unless it has what the client has `shared`."""
    for what in shared:  # A missing package is named ahead of the error that its classes give.
        name = what.removeprefix("the WEKA package ")
        if name != what and name not in installed_packages():
            raise EcocError(f"a Dask worker lacks {what}; install it on every worker")
    try:
        here = shared_with_workers(learner)
    except InputError as error:
        raise EcocError(f"on a Dask worker, {error}") from None
    for what, expected in shared.items():
        if here.get(what) != expected:
            fault = "has another version of" if what in here else "lacks"
            raise EcocError(f"a Dask worker {fault} {what}; give every worker the same one")
