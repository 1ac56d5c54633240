"""Against scikit-learn's OutputCodeClassifier."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OutputCodeClassifier
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

import wekaecoc
from benchmarks.data import Files, blobs
from benchmarks.measure import COST, evaluate, in_turns, thrice
from wekaecoc.arrays import Ints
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


def _peer(estimator: object, y: Ints) -> OutputCodeClassifier:
    size = (_LENGTH + 0.5) / len(set(y))  # It rounds the length down.
    return OutputCodeClassifier(estimator, code_size=size, random_state=1)


def predicting(files: Files, rows: int) -> Table:
    satimage = wekaecoc.load(files.named("satimage"))
    X, y = satimage.X[::2], satimage.true_classes[::2]
    new = satimage.X[np.random.default_rng(0).integers(len(satimage), size=rows)]
    models = {
        "OutputCodeClassifier": _peer(DecisionTreeClassifier(random_state=1), y).fit(X, y),
        "ECOCClassifier, J48": ECOCClassifier(_CODE).fit(X, y),
    }
    many = in_turns(*(partial(model.predict, new) for model in models.values()))
    one = in_turns(*(partial(model.predict, new[:1]) for model in models.values()), repeats=301)
    lines: list[list[Cell]] = [
        [name, rows / seconds, many[0] / seconds, 1000 * alone]
        for name, seconds, alone in zip(models, many, one, strict=True)
    ]
    numbers = [Column("rows a second", ",.0f"), Column("ratio", ".1f"), Column("ms, 1 row", ".2f")]
    title = f"Predicting {rows:,} rows of satimage with {_LENGTH} trees"
    return Table("predicting", title, [Column("classifier"), *numbers], lines)


def _fitting() -> Table:
    X, y = blobs(5000, _CLASSES)
    lines: list[list[Cell]] = []
    for estimator in (LogisticRegression(), DecisionTreeClassifier(random_state=1)):
        models = _peer(estimator, y), ECOCClassifier(_CODE, learner=estimator)
        theirs, ours = in_turns(*(partial(model.fit, scale(X), y) for model in models))
        lines.append([type(estimator).__name__, theirs, ours, ours / theirs])
    numbers = [Column(name, ".2f") for name in ("OutputCodeClassifier", "ours", "ratio")]
    title = f"Seconds to fit {_LENGTH} columns on 5,000 rows"
    return Table("fitting", title, [Column("estimator"), *numbers], lines)


def classifier(files: Files) -> Iterator[Table]:
    """`ECOCClassifier` beside scikit-learn's `OutputCodeClassifier`, in one process."""
    yield predicting(files, 200_000)
    yield _fitting()


def large(files: Files) -> Iterator[Table]:
    """`ECOCClassifier.predict` on ten times the rows."""
    yield predicting(files, 2_000_000)


PARTS = [runs, classifier, large]
