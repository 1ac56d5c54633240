"""Many classes: the time of each strategy beside `full`, and the memory of decoding."""

import sys
from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, STUDY, WEKAECOC, must_agree, once
from wekaecoc.reporting.table import Cell, Column, Table

_DECODE = [sys.executable, "-m", "benchmarks.decode_pairs"]


def strategies(files: Files, rows: int, classes: int) -> Table:
    """The whole of a 2-fold cross-validation with the code `default`, under each exact strategy."""
    job = [*WEKAECOC, "evaluate", files.generated(rows, classes), *STUDY, "-x", 2, "--json"]
    runs = {name: once(*job, "--strategy", name) for name in ("full", "quick", "batch")}
    lines: list[list[Cell]] = []
    for name, ran in runs.items():
        must_agree(ran.json["correct"], runs["full"].json["correct"], name)
        ratio = ran.seconds / runs["full"].seconds
        lines.append([name, ran.json["mean_evaluations"], *ran.cost, ratio])
    columns = [Column("strategy"), Column("evaluations", ".1f"), *COST, Column("ratio", ".2f")]
    return Table("classes", f"{classes} classes in {rows:,} rows, 2 folds", columns, lines)


def memory(rows: int, classes: int) -> Table:
    """Hamming decoding under `ovo`, beside one plain NumPy product."""
    names = ("numpy", "full", "quick", "batch")
    runs = {name: once(*_DECODE, rows, classes, name) for name in names}
    for name, ran in runs.items():
        must_agree(ran.output, runs["numpy"].output, name)
    lines: list[list[Cell]] = [[name, *ran.cost] for name, ran in runs.items()]
    title = f"Decoding {rows} rows under ovo with {classes} classes"
    return Table("memory", title, [Column("by"), *COST], lines)


def small(files: Files) -> Iterator[Table]:
    """Many classes: the time of each strategy beside `full`, and the memory of decoding."""
    yield strategies(files, 3000, 300)
    yield memory(10, 300)


def large(files: Files) -> Iterator[Table]:
    """The same cases at ten times the size."""
    yield strategies(files, 30_000, 300)
    yield memory(100, 300)
    yield memory(10, 646)  # Ten times the cells of the code.


PARTS = [small, large]
