"""Missing values and row weights, against WEKA's own command line."""

from collections.abc import Iterator

from benchmarks.bench_weka import COLUMNS, against_weka
from benchmarks.data import Files
from wekaecoc.reporting.table import Table


def run(files: Files) -> Iterator[Table]:
    paths = files.varied("satimage", missing=0.02), files.varied("satimage", weighted=True)
    rows = [row for path in paths for row in against_weka(path, 2, ["--strategy full"])]
    yield Table("gaps", "Missing values and weights", COLUMNS, rows, "WEKA runs once.")
