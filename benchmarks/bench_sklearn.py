"""Against scikit-learn's OutputCodeClassifier over its own trees."""

import sys
from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, evaluate, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_LENGTH = 63


def run(files: Files) -> Iterator[Table]:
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
