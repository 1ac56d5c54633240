"""Short codes on generated classes: their accuracy with trees, and their cost up to 2,000."""

from collections.abc import Iterator

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, once
from wekaecoc.reporting.table import Cell, Column, Table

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


def run(files: Files) -> Iterator[Table]:
    yield with_trees(files)
    yield growth(files)
