"""What the cache costs on a first run, and saves on the next."""

from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, STUDY, WEKAECOC, Measured, median, must_agree, once
from wekaecoc.reporting.table import Cell, Column, Table


def run(files: Files) -> Iterator[Table]:
    job = [*WEKAECOC, "evaluate", files.named("yeast"), *STUDY, "--code", "exhaustive", "--json"]
    runs: dict[str, list[Measured]] = {"none": [], "empty": [], "filled": []}
    for turn in range(5):
        for state, found in runs.items():
            cache = [] if state == "none" else ["--cache", files.scratch / str(turn)]
            found.append(once(*job, *cache))
    plain = median(runs["none"])
    rows: list[list[Cell]] = []
    for state, found in runs.items():
        middle = median(found)
        must_agree(middle.json["confusion"], plain.json["confusion"], f"{state} cache")
        rows.append([state, *middle.cost, middle.seconds / plain.seconds])
    columns = [Column("cache"), *COST, Column("ratio", ".2f")]
    yield Table("cache", "yeast with exhaustive", columns, rows)
