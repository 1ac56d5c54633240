"""Large files: reading them, and predicting them."""

import sys
from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, once, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_LOAD = [sys.executable, "-c", "import sys, wekaecoc; wekaecoc.load(sys.argv[1])"]


def run(files: Files) -> Iterator[Table]:
    rows: list[list[Cell]] = [
        [kind, count, *thrice(*_LOAD, files.generated(count, 10, kind)).cost]
        for kind in ("arff", "csv")
        for count in (20_000, 200_000)
    ]
    yield Table("reading", "Reading", [Column("file"), Column("rows", ",d"), *COST], rows)

    model, rows = files.scratch / "model.ecoc", []
    once(*WEKAECOC, "train", files.generated(5000, 10), "-o", model)
    for count in (100_000, 1_000_000):
        path = files.generated(count, 10)
        loaded = once(*_LOAD, path)
        for strategy in ("full", "quick"):
            ran = once(*WEKAECOC, "predict", model, path, "--strategy", strategy, "--json")
            speed = count / ran.json["seconds"]["predict"]
            rows.append([count, strategy, speed, ran.megabytes, loaded.megabytes])
    columns = [Column("rows", ",d"), Column("strategy"), Column("rows per second", ",.0f")]
    columns += [Column("MB", ".0f"), Column("MB to read alone", ".0f")]
    yield Table("predicting", "Predicting with 63 J48 trees", columns, rows)
