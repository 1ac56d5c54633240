"""One single-threaded Dask worker against two, on loopback."""

from collections.abc import Iterator

from distributed import LocalCluster

from benchmarks.data import Files
from benchmarks.measure import STUDY, WEKAECOC, must_agree, once
from wekaecoc.reporting.table import Cell, Column, Table

_SCHEME = [*STUDY, "--code", "random:100,zeros=0.3", "--stock-j48", "--json"]


def run(files: Files) -> Iterator[Table]:
    runs = []
    for count in (1, 2):
        with LocalCluster(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            where = ["--scheduler", cluster.scheduler_address]
            runs.append(once(*WEKAECOC, "evaluate", files.named("satimage"), *_SCHEME, *where))
    must_agree(runs[0].json["confusion"], runs[1].json["confusion"], "two workers")
    rows: list[list[Cell]] = [
        [count, ran.seconds, runs[0].seconds / ran.seconds] for count, ran in enumerate(runs, 1)
    ]
    columns = [Column("workers", "d"), Column("seconds", ".1f"), Column("speed-up", ".2f")]
    yield Table("cluster", "satimage, 100 columns of stock J48", columns, rows)
