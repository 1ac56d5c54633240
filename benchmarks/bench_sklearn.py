"""Against scikit-learn's OutputCodeClassifier."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OutputCodeClassifier
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from benchmarks.data import Files, blobs
from benchmarks.measure import COST, evaluate, thrice
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.sklearn import ECOCClassifier

_LENGTH, _CLASSES = 63, 10
_CODE = f"random:{_LENGTH}"


def runs(files: Files) -> Iterator[Table]:
    """Against scikit-learn's OutputCodeClassifier over its own trees."""
    rows: list[list[Cell]] = []
    for path in map(files.named, ("yeast", "satimage")):
        theirs = thrice(sys.executable, "-m", "benchmarks.output_code", path, _LENGTH)
        ours = evaluate(path, "--code", f"random:{_LENGTH},zeros=0")
        ratio = ours.seconds / theirs.seconds
        rows.append([path.stem, "scikit-learn", 100 * float(theirs.output), *theirs.cost, 1.0])
        rows.append([path.stem, "wekaecoc", 100 * ours.json["accuracy"], *ours.cost, ratio])
    columns = [Column("data"), Column("run"), Column("accuracy", ".1f"), *COST]
    title = f"Against OutputCodeClassifier, at {_LENGTH} random binary columns"
    note = "Both use every core. scikit-learn's memory is that of its largest process."
    yield Table("sklearn", title, [*columns, Column("ratio", ".2f")], rows, note)


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def _peer(estimator: object) -> OutputCodeClassifier:
    size = (_LENGTH + 0.5) / _CLASSES  # It rounds the length down.
    return OutputCodeClassifier(estimator, code_size=size, random_state=1)


def predicting(rows: int) -> Table:
    X, y = blobs(5000, _CLASSES)
    new = blobs(rows, _CLASSES, seed=1)[0].astype(float)
    models = {
        "OutputCodeClassifier": _peer(DecisionTreeClassifier(random_state=1)).fit(X, y),
        "ECOCClassifier, J48": ECOCClassifier(_CODE, "hamming").fit(X, y),
    }
    speeds = {name: rows / _seconds(partial(m.predict, new)) for name, m in models.items()}
    lines: list[list[Cell]] = [
        [
            name,
            speeds[name],
            speeds[name] / speeds["OutputCodeClassifier"],
            1000 * _seconds(partial(model.predict, new[:1]), 301),
        ]
        for name, model in models.items()
    ]
    numbers = [Column("rows a second", ",.0f"), Column("ratio", ".1f"), Column("ms, 1 row", ".2f")]
    title = f"Predicting {rows:,} rows with {_LENGTH} trees"
    return Table("predicting", title, [Column("classifier"), *numbers], lines)


def _fitting() -> Table:
    X, y = blobs(5000, _CLASSES)
    lines: list[list[Cell]] = []
    for estimator in (LogisticRegression(), DecisionTreeClassifier(random_state=1)):
        models = _peer(estimator), ECOCClassifier(_CODE, "hamming", learner=estimator)
        theirs, ours = (_seconds(partial(model.fit, scale(X), y)) for model in models)
        lines.append([type(estimator).__name__, theirs, ours, ours / theirs])
    numbers = [Column(name, ".2f") for name in ("OutputCodeClassifier", "ours", "ratio")]
    title = f"Seconds to fit {_LENGTH} columns on 5,000 rows"
    return Table("fitting", title, [Column("estimator"), *numbers], lines)


def classifier(files: Files) -> Iterator[Table]:
    """`ECOCClassifier` beside scikit-learn's `OutputCodeClassifier`, in one process."""
    yield predicting(200_000)
    yield _fitting()


def large(files: Files) -> Iterator[Table]:
    """`ECOCClassifier.predict` on ten times the rows."""
    yield predicting(2_000_000)


PARTS = [runs, classifier, large]
