"""The wall time of the preset `accurate` and of scikit-learn's forest: 5 folds, on two cores."""

import time
from collections.abc import Iterator

import wekaecoc
from benchmarks.bench_accurate import SCHEMES, sets
from benchmarks.data import Files
from wekaecoc.reporting.table import Cell, Column, Table


def _seconds(data: wekaecoc.Dataset, scheme: str) -> float:
    runner = wekaecoc.Runner(jobs=2 if scheme == "accurate" else 1)  # The forest has its own jobs.
    start = time.perf_counter()
    wekaecoc.compare(data, [SCHEMES[scheme]], folds=5, probabilities=True, runner=runner)
    return time.perf_counter() - start


def run(files: Files) -> Iterator[Table]:
    names = "accurate", "forest"
    for name in names:  # Imports, and the JVM's start.
        _seconds(wekaecoc.load("zoo"), name)
    times = {p.stem: [_seconds(wekaecoc.load(p), name) for name in names] for p in sets(files)}
    times["all"] = [sum(column) for column in zip(*times.values(), strict=True)]
    rows: list[list[Cell]] = [[data, a, b, a / b] for data, (a, b) in times.items()]
    columns = [Column("data"), *(Column(name, ".1f") for name in (*names, "ratio"))]
    yield Table("time", "Seconds to train and test", columns, rows)
