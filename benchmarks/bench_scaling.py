"""How time and memory grow with the data."""

from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, STUDY, WEKAECOC, evaluate, must_agree, once, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_SIZES = [(2000, 50, 10), (20_000, 50, 10), (2000, 500, 10), (2000, 50, 100)]


def tenfold(files: Files) -> Iterator[Table]:
    """Ten times the rows, the columns and the folds."""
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


def sparse(files: Files) -> Iterator[Table]:
    """Sparse text: training a model, and the heap that J48 needs."""
    yield training(files, 6000)
    yield heap(files, 20_000, "600m")


def _runs(files: Files, times: int) -> Iterator[tuple[str, list[object]]]:
    """Each file is made when its run is reached."""
    halves = ["-x", 2]
    yield (
        "yeast, exhaustive",
        ["evaluate", files.varied("yeast", times), "--code", "exhaustive", *halves],
    )
    yield "letter, ovo", ["evaluate", files.varied("letter", times), "--code", "ovo", *halves]
    yield "satimage, 2% missing", ["evaluate", files.varied("satimage", times, 0.02), *halves]
    weighted = files.varied("satimage", times, weighted=True)
    yield "satimage, weights", ["evaluate", weighted, *halves]
    text, model = files.text(6000 * times, 10_000, 20), files.scratch / "text.ecoc"
    yield (
        "10,000 words, NaiveBayesMultinomial",
        ["train", text, "-W", "NaiveBayesMultinomial", "-o", model],
    )
    text = files.text(20_000 * times, 20_000, 2, giveaway=True)
    yield "20,000 words, one J48 tree", ["evaluate", text, "--split", 99]


def large(files: Files) -> Iterator[Table]:
    """Whole runs at ten times the rows, each beside the same run on the set as it is."""
    small, tenfold = (
        {name: once(*WEKAECOC, *job, *STUDY) for name, job in _runs(files, n)} for n in (1, 10)
    )
    rows: list[list[Cell]] = [
        [name, *ran.cost, *tenfold[name].cost, tenfold[name].seconds / ran.seconds]
        for name, ran in small.items()
    ]
    formats = {
        "seconds": ".1f",
        "MB": ".0f",
        "seconds, x10": ".1f",
        "MB, x10": ".0f",
        "ratio": ".1f",
    }
    columns = [Column("run"), *map(Column, formats, formats.values())]
    yield Table("large", "Ten times the rows", columns, rows, "Each runs once.")


PARTS = [tenfold, sparse, large]
