"""Every kind of code on the bundled sets, beside J48 and RandomForest; then the decoders."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

import wekaecoc
from benchmarks.data import Files
from wekaecoc import Dataset, Scheme
from wekaecoc.reporting.table import Cell, Column, Table

CODES = (
    *("default", "dense", "sparse", "nested:10", "forest:3", "ecoc-one", "decoc"),
    *("ova", "ovo", "ordinal", "ternary:3", "weka-random"),
    *("bch:15", "hill:7", "random:15", "sampled:25"),  # Lengths that suit 4 to 19 classes.
)
BASELINES = ("J48", "RandomForest")
DECODERS = (
    *("likelihood", "hamming", "attenuated-hamming", "laplacian", "inverse-hamming"),
    *("linear-loss", "exponential-loss", "loss-weighted:0", "weka-sum", "bradley-terry"),
)


class Outcome(NamedTuple):
    hamming: float
    bradley_terry: float
    columns: float
    cpu_seconds: float


def _outcome(data: Dataset, name: str) -> Outcome:
    """One 10-fold cross-validation. A code is trained once, and decoded in both ways."""
    schemes: list[str | Scheme] = [name]
    if name not in BASELINES:
        schemes = [Scheme(name, decoder, "full") for decoder in ("hamming", "bradley-terry")]
    start = time.process_time()
    results = wekaecoc.compare(data, schemes).to_frame()
    seconds = time.process_time() - start
    accuracy, columns = results["accuracy"].tolist(), results["columns"][0]
    return Outcome(accuracy[0], accuracy[-1], np.nan if columns is None else columns, seconds)


def _mean_ranks(accuracy: np.ndarray) -> np.ndarray:
    """From schemes by sets. The best on a set has rank 1."""
    return rankdata(-accuracy.round(9), axis=0).mean(axis=1)


def _codes(sets: Sequence[Dataset]) -> Iterator[Table]:
    names = [*CODES, *BASELINES]
    for name in ("default", "decoc", *BASELINES):  # Java compiles, and Python imports, untimed.
        _outcome(wekaecoc.load("glass"), name)
    found = np.array([[_outcome(data, name) for name in names] for data in sets])
    hamming, bradley_terry, columns, seconds = found.transpose()  # Each is schemes by sets.
    ratios = seconds.sum(axis=1) / seconds[names.index("J48")].sum()
    measures = [bradley_terry.mean(axis=1), _mean_ranks(bradley_terry), hamming.mean(axis=1)]
    measures += [columns.mean(axis=1), ratios]
    order = np.argsort(-measures[0], kind="stable")

    header = [Column("scheme"), Column("bradley-terry", ".1f"), Column("rank", ".1f")]
    header += [Column("hamming", ".1f"), Column("columns", ".1f"), Column("CPU time", ".1f")]
    rows: list[list[Cell]] = [[names[n], *(values[n] for values in measures)] for n in order]
    note = "Means over the sets. CPU time is the total, over that of J48."
    yield Table("codes", "Percent correct by code", header, rows, note)

    header = [Column("scheme"), *(Column(data.name[:4], ".1f") for data in sets)]
    rows = [[names[n], *bradley_terry[n]] for n in order]
    yield Table("sets", "The same by set, under bradley-terry", header, rows)


def _decoders(sets: Sequence[Dataset]) -> Table:
    codes = ("default", "ovo", "decoc")
    schemes = [Scheme(code, decoder, "full") for decoder in DECODERS for code in codes]
    found = [wekaecoc.compare(data, schemes).to_frame()["accuracy"] for data in sets]
    means = np.mean(found, axis=0).reshape(len(DECODERS), len(codes))
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(DECODERS, means, strict=True)]
    header = [Column("decoder"), *(Column(code, ".1f") for code in codes)]
    return Table("decoders", "Percent correct by decoder, as a mean over the sets", header, rows)


def run(files: Files) -> Iterator[Table]:
    sets = [wekaecoc.load(files.named(name)) for name in wekaecoc.datasets() if name != "iris"]
    yield from _codes(sets)
    yield _decoders(sets)
