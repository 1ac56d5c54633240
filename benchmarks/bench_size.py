"""Large files: reading them, and predicting them."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import Files, blobs
from benchmarks.measure import COST, STUDY, WEKAECOC, once, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_LOAD = [sys.executable, "-c", "import sys, wekaecoc; wekaecoc.load(sys.argv[1])"]


def _measurements(folder: Path, count: int, kind: str) -> Path:
    """Fractions that are nearly all distinct, which cost a reader more than small integers."""
    values, classes = blobs(count, 10)
    values = values + np.random.default_rng(0).random(values.shape)
    names = [f"x{n}" for n in range(values.shape[1])]
    header = ",".join([*names, "class"])
    if kind == "arff":
        declared = "".join(f"@attribute {name} numeric\n" for name in names)
        header = f"@relation r\n{declared}@attribute class {{0,1,2,3,4,5,6,7,8,9}}\n@data"
    path, formats = folder / f"fractions.{kind}", ["%.6f"] * len(names) + ["%d"]
    np.savetxt(path, np.column_stack([values, classes]), formats, ",", header=header, comments="")
    return path


def files_of_rows(files: Files) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    for cells, count in [("integers", 20_000), ("integers", 200_000), ("fractions", 200_000)]:
        for kind in ("arff", "csv"):
            if cells == "integers":
                ran = thrice(*_LOAD, files.generated(count, 10, kind))
            else:
                ran = thrice(*_LOAD, _measurements(files.scratch, count, kind))
            if kind == "arff":
                arff_seconds = ran.seconds
            rows.append([kind, cells, count, *ran.cost, ran.seconds / arff_seconds])
    columns = [Column("file"), Column("cells"), Column("rows", ",d"), *COST]
    yield Table("reading", "Reading", [*columns, Column("time over ARFF's", ".2f")], rows)

    model, rows = files.scratch / "model.ecoc", []
    once(*WEKAECOC, "train", files.generated(5000, 10), *STUDY, "-o", model)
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


PARTS = [files_of_rows]
