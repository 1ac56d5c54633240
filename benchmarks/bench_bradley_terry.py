"""The speed of bradley-terry: in decoding, and in `diagnose` beside hamming."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import must_agree
from wekaecoc.reporting.table import Cell, Column, Table

DECODED = [("random:150", 4), ("random:150", 10), ("random:150", 26), (None, 100), (None, 1000)]
DIAGNOSED = [None, "ova", "ovo", "sparse", "decoc", "forest:3"]


def seconds(work: Callable[[], object]) -> float:
    """The CPU time of the faster of two runs."""
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def decoding() -> Table:
    rows: list[list[Cell]] = []
    for spec, classes in DECODED:
        code, rng = wekaecoc.make_code(spec, classes), np.random.default_rng(0)
        codewords = code.matrix[rng.integers(classes, size=200)]
        chances = 1 / (1 + np.exp(-2 * rng.normal(codewords)))
        times = [
            seconds(partial(wekaecoc.decode, chances[:count], code, "bradley-terry")) / count
            for count in (200, 1)
        ]
        rows.append([code.spec, classes, *(1000 * each for each in times)])
    columns = [Column("code"), Column("classes", "d")]
    columns += [Column("among 200", ".2f"), Column("alone", ".2f")]
    note = "Each output is the logistic of twice its cell, after unit normal noise on the cell."
    return Table("bradley-terry", "CPU milliseconds to decode a row", columns, rows, note)


def times_hammings(data: str, code: str | None) -> float:
    schemes = [wekaecoc.Scheme(code, decoder) for decoder in ("bradley-terry", "hamming")]
    diagnosed = wekaecoc.diagnose(data, schemes[0]).to_frame("lengths")["first"].iloc[-1]
    evaluated = wekaecoc.evaluate(data, schemes[0]).accuracy
    must_agree(round(diagnosed, 9), round(evaluated, 9), f"{data}, {code}")
    ours, hammings = (seconds(partial(wekaecoc.diagnose, data, scheme)) for scheme in schemes)
    return ours / hammings


def diagnosing() -> Table:
    rows: list[list[Cell]] = [
        [data, *(times_hammings(data, code) for code in DIAGNOSED)]
        for data in ("zoo", "ecoli", "soybean", "yeast")
    ]
    columns = [Column("data"), *(Column(code or "default", ".1f") for code in DIAGNOSED)]
    title = "The CPU time of diagnose with bradley-terry, over that with hamming"
    return Table("diagnose", title, columns, rows, "With J48, in a JVM that is already running.")


def run(files: Files) -> Iterator[Table]:
    yield decoding()
    yield diagnosing()
