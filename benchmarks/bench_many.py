"""Short codes for hundreds of classes."""

import pickle
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score, top_k_accuracy_score
from sklearn.multiclass import OneVsRestClassifier, OutputCodeClassifier
from sklearn.svm import LinearSVC

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, once
from wekaecoc.reporting.figure import line_style
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.sklearn import ECOCClassifier

CLASSES = 150
LENGTHS = (16, 32, 63, 75, 150)
PICTURE = Path(__file__).parents[1] / "build" / "many-classes.png"
DRAWN = [
    Column("correct, %", ".1f"),
    Column("seconds to fit", ".1f"),
    Column("rows a second", ",.0f"),
    Column("model MB", ".1f"),
]


def _ours(code: str) -> Callable[[int], Any]:
    return lambda n: ECOCClassifier.preset("many-classes", code=f"{code}:{n}", learner=LinearSVC())


def _output_code(columns: int) -> Any:
    size = (columns + 0.5) / CLASSES  # It rounds the length down.
    return OutputCodeClassifier(LinearSVC(random_state=1), code_size=size, random_state=1)


MODELS = {
    "confusion": (_ours("confusion"), LENGTHS),
    "hyperplane": (_ours("hyperplane"), LENGTHS),
    "OutputCodeClassifier": (_output_code, LENGTHS),
    "OneVsRestClassifier": (lambda _: OneVsRestClassifier(LinearSVC(random_state=1)), [CLASSES]),
}


def _seconds(work: Callable[..., object], *given: object) -> float:
    start = time.process_time()
    work(*given)
    return time.process_time() - start


def _draw(table: Table) -> None:
    frame, figure = table.to_frame(), Figure((6.4, 5), layout="constrained")
    for axes, column in zip(figure.subplots(2, 2).flat, DRAWN, strict=True):
        for place, name in enumerate(MODELS):
            own = frame[frame["model"] == name]
            axes.plot(own["columns"], own[column.name], label=name, **line_style(place))
        axes.set(xlabel="columns", ylabel=column.name, xlim=(0, None))
        axes.set_ylim(bottom=None if column is DRAWN[0] else 0)
        axes.grid(alpha=0.25)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    PICTURE.parent.mkdir(exist_ok=True)
    figure.savefig(PICTURE, dpi=130)


def texts(files: Files) -> Iterator[Table]:
    """150 classes of short texts with a linear learner, at each length of code.

    It reads CLINC150's clinc150-train.csv.gz, -test and -unknown from DATA, each with the columns
    text and intent. It draws build/many-classes.png, which the manual shows.
    """
    if files.folder is None:
        raise SystemExit("this benchmark needs CLINC150's files; give their folder as DATA")
    parts = ("train", "test", "unknown")
    train, test, unknown = (pd.read_csv(files.folder / f"clinc150-{p}.csv.gz") for p in parts)
    words = TfidfVectorizer(sublinear_tf=True).fit(train["text"])
    X, X_test, X_unknown = (words.transform(part["text"]) for part in (train, test, unknown))
    is_known = np.repeat([True, False], [len(test), len(unknown)])

    costs: list[list[Cell]] = []
    rankings: list[list[Cell]] = []
    for name, (make, lengths) in MODELS.items():
        for length in lengths:
            model = make(length)
            training = _seconds(model.fit, X, train["intent"])
            speed = len(test) / min(_seconds(model.predict, X_test) for _ in range(3))
            accuracy = 100 * model.score(X_test, test["intent"])
            costs.append([name, length, accuracy, training, speed, len(pickle.dumps(model)) / 1e6])
            if hasattr(model, "decision_function"):
                scores = model.decision_function(X_test)
                best = np.vstack([scores, model.decision_function(X_unknown)]).max(axis=1)
                top = 100 * top_k_accuracy_score(test["intent"], scores, k=5)
                rankings.append([name, length, top, roc_auc_score(is_known, best)])

    keys = [Column("model"), Column("columns", "d")]
    table = Table("many", "CLINC150 with LinearSVC, in seconds of one core", keys + DRAWN, costs)
    _draw(table)
    yield table
    measures = [Column("top 5, %", ".1f"), Column("ROC area of unknown texts", ".3f")]
    yield Table("rankings", "The same models' scores", keys + measures, rankings)


CODES = ("ova", "default", "random:50", "hyperplane:50", "confusion")


def with_trees(files: Files) -> Table:
    schemes = [wekaecoc.Scheme(code, "linear-loss") for code in CODES]
    results = wekaecoc.evaluate_all(files.generated(6000, 100), schemes, split=66)
    rows: list[list[Cell]] = [
        [code, result.code.columns, 100 * result.accuracy]
        for code, result in zip(CODES, results, strict=True)
    ]
    header = [Column("code"), Column("columns", "d"), Column("accuracy, %", ".1f")]
    return Table("trees", "100 classes of four clouds each, with J48 and linear-loss", header, rows)


def growth(files: Files) -> Table:
    rows: list[list[Cell]] = []
    for classes in (500, 2000):
        job = [*WEKAECOC, "evaluate", files.generated(10 * classes, classes), "--split", 66]
        job += ["--preset", "many-classes", "-W", "python:sklearn.linear_model.RidgeClassifier"]
        for code, columns in (("hyperplane:63", 63), ("confusion", classes // 2)):
            ran = once(*job, "--code", code)
            rows.append([code, classes, columns, *ran.cost])
    header = [Column("code"), Column("classes", "d"), Column("columns", "d"), *COST]
    return Table("growth", "Ten rows a class, with RidgeClassifier", header, rows)


def generated(files: Files) -> Iterator[Table]:
    """Short codes on generated classes: their accuracy with trees, and their cost up to 2,000."""
    yield with_trees(files)
    yield growth(files)


PARTS = [texts, generated]
