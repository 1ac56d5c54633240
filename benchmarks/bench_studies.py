"""Both studies, whole. Their reports stay in results/."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, once
from wekaecoc.reporting.table import Cell, Column, Table

_COLUMNS = [Column("study"), *COST]


def studies(files: Files) -> Iterator[Table]:
    replicate = [*WEKAECOC, "replicate", *(["--data", files.folder] if files.folder else [])]
    first = once(*replicate, "quickecoc", "--table", "ternary", "--out", files.scratch)
    rows: list[list[Cell]] = [["quickecoc, first table", *first.cost]]
    rows.append(["reject", *once(*replicate, "reject").cost])
    yield Table("short", "The short studies", _COLUMNS, rows)

    report, start = Path("results/quickecoc.html"), time.time()
    with ThreadPoolExecutor() as pool:
        whole = pool.submit(once, *replicate, "quickecoc")
        while not (report.exists() and report.stat().st_mtime > start) and not whole.done():
            wait([whole], 1)
        rows = [["up to the first report", time.time() - start, None]]
        rows.append(["with soybean's four long codes", *whole.result().cost])
    yield Table("long", "The whole QuickECOC study", _COLUMNS, rows)


PARTS = [studies]
