"""Ten times the rows, the columns and the folds."""

from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, evaluate
from wekaecoc.reporting.table import Cell, Column, Table

_SIZES = [(2000, 50, 10), (20_000, 50, 10), (2000, 500, 10), (2000, 50, 100)]


def run(files: Files) -> Iterator[Table]:
    runs = [
        evaluate(files.generated(rows, 12), "--code", f"random:{length},zeros=0", "-x", folds)
        for rows, length, folds in _SIZES
    ]
    lines: list[list[Cell]] = [
        [*size, *run.cost, run.seconds / runs[0].seconds]
        for size, run in zip(_SIZES, runs, strict=True)
    ]
    columns = [Column(name, "d") for name in ("rows", "columns", "folds")]
    yield Table("scaling", "Scaling", [*columns, *COST, Column("ratio", ".1f")], lines)
