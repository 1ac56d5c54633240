"""Long runs: the cache and a cluster."""

from collections.abc import Iterator

from distributed import LocalCluster

from benchmarks.data import Files
from benchmarks.measure import COST, STUDY, WEKAECOC, Measured, median, must_agree, once
from wekaecoc.reporting.table import Cell, Column, Table


def cache(files: Files) -> Iterator[Table]:
    """What the cache costs on a first run, and saves on the next."""
    job = [*WEKAECOC, "evaluate", files.named("yeast"), *STUDY, "--code", "exhaustive", "--json"]
    runs: dict[str, list[Measured]] = {"none": [], "empty": [], "filled": []}
    for turn in range(5):
        for state, found in runs.items():
            flags = [] if state == "none" else ["--cache", files.scratch / str(turn)]
            found.append(once(*job, *flags))
    plain = median(runs["none"])
    rows: list[list[Cell]] = []
    for state, found in runs.items():
        middle = median(found)
        must_agree(middle.json["confusion"], plain.json["confusion"], f"{state} cache")
        rows.append([state, *middle.cost, middle.seconds / plain.seconds])
    columns = [Column("cache"), *COST, Column("ratio", ".2f")]
    yield Table("cache", "yeast with exhaustive", columns, rows)


_SCHEME = [*STUDY, "--code", "random:100,zeros=0.3", "--stock-j48", "--json"]


def cluster(files: Files) -> Iterator[Table]:
    """One single-threaded Dask worker against two, on loopback."""
    runs = []
    for count in (1, 2):
        with LocalCluster(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as workers:
            where = ["--scheduler", workers.scheduler_address]
            runs.append(once(*WEKAECOC, "evaluate", files.named("satimage"), *_SCHEME, *where))
    must_agree(runs[0].json["confusion"], runs[1].json["confusion"], "two workers")
    rows: list[list[Cell]] = [
        [count, ran.seconds, runs[0].seconds / ran.seconds] for count, ran in enumerate(runs, 1)
    ]
    columns = [Column("workers", "d"), Column("seconds", ".1f"), Column("speed-up", ".2f")]
    yield Table("cluster", "satimage, 100 columns of stock J48", columns, rows)


PARTS = [cache, cluster]
