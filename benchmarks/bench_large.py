"""Whole runs at ten times the rows, each beside the same run on the set as it is."""

from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import STUDY, WEKAECOC, once
from wekaecoc.reporting.table import Cell, Column, Table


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


def run(files: Files) -> Iterator[Table]:
    small, large = (
        {name: once(*WEKAECOC, *job, *STUDY) for name, job in _runs(files, n)} for n in (1, 10)
    )
    rows: list[list[Cell]] = [
        [name, *ran.cost, *large[name].cost, large[name].seconds / ran.seconds]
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
