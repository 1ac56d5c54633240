"""Sparse text: training a model, and the heap that J48 needs."""

from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, STUDY, WEKAECOC, must_agree, once, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_COLUMNS = [Column("run"), *COST, Column("ratio", ".2f")]


def training(files: Files, rows: int) -> Table:
    """`train` beside a 2-fold `evaluate`, which trains on as many rows in all."""
    data = [files.text(rows, 10_000, 20), *STUDY, "-W", "NaiveBayesMultinomial"]
    peer = thrice(*WEKAECOC, "evaluate", *data, "-x", 2)
    ours = thrice(*WEKAECOC, "train", *data, "-o", files.scratch / "text.ecoc")
    cells: list[list[Cell]] = [
        ["evaluate -x 2", *peer.cost, 1.0],
        ["train", *ours.cost, ours.seconds / peer.seconds],
    ]
    title = f"NaiveBayesMultinomial on {rows:,} rows by 10,000 words, 20 classes"
    return Table("sparse-training", title, _COLUMNS, cells)


def heap(files: Files, rows: int, size: str) -> Table:
    """The tuned J48 within one size of heap. The stock one takes over nine minutes on this file."""
    path = files.text(rows, 20_000, 2, giveaway=True)
    ran = once(*WEKAECOC, "evaluate", path, *STUDY, "--split", 99, "--heap", size, "--json")
    must_agree(ran.json["j48"], "tuned", "J48")
    title = f"One shallow J48 tree on {rows:,} rows by 20,000 words, in a heap of {size}"
    return Table("sparse-heap", title, COST, [[*ran.cost]])


def run(files: Files) -> Iterator[Table]:
    yield training(files, 6000)
    yield heap(files, 20_000, "600m")
