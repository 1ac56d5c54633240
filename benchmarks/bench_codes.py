"""The accuracy and the cost of codes and decoders."""

import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, once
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


def kinds(files: Files) -> Iterator[Table]:
    """Every kind of code on the bundled sets, beside J48 and RandomForest; then the decoders."""
    sets = [wekaecoc.load(files.named(name)) for name in wekaecoc.datasets() if name != "iris"]
    yield from _codes(sets)
    yield _decoders(sets)


_SETS = ("autos", "dermatology", "ecoli", "glass", "vehicle", "vowel", "yeast", "zoo")
_CODES_BY_LEARNER = ("default", "ova", "ovo", "sparse", "decoc", "nested:5")
_COMPARED = ("likelihood", "hamming", "linear-loss", "exponential-loss", "bradley-terry")
_SCALED = ("ReplaceMissingValues", "Standardize")
_LEARNERS = {
    "J48": ("J48", ()),
    "NaiveBayes": ("NaiveBayes", ()),
    "LinearSVC": (LinearSVC(), _SCALED),
    "LogisticRegression": (LogisticRegression(C=1e-3), _SCALED),
}


def decoders(files: Files) -> Iterator[Table]:
    """How far each decoder is behind the best, over several learners and codes."""
    sets = [wekaecoc.load(files.named(name)) for name in _SETS]
    runner = wekaecoc.Runner(jobs=1)
    rows: list[list[Cell]] = []
    accuracies = []
    for (name, (learner, filters)), code in product(_LEARNERS.items(), _CODES_BY_LEARNER):
        schemes = [Scheme(code, d, "full", learner=learner, filters=filters) for d in _COMPARED]
        by_set = [wekaecoc.evaluate_all(data, schemes, folds=3, runner=runner) for data in sets]
        accuracies.append(np.mean([[100 * r.accuracy for r in results] for results in by_set], 0))
        rows.append([f"{name}, {code}", *accuracies[-1].tolist()])
    behind = np.max(accuracies, axis=1, keepdims=True) - accuracies
    rows.append(["behind the best, mean", *behind.mean(axis=0).tolist()])
    rows.append(["behind the best, worst", *behind.max(axis=0).tolist()])
    columns = [Column("learner and code"), *(Column(name, ".2f") for name in _COMPARED)]
    yield Table("decoders", f"Percent correct, as means over {', '.join(_SETS)}", columns, rows)


def designed(files: Files) -> Iterator[Table]:
    """What the designed codes cost on 20,000 rows of 26 classes."""
    job = [*WEKAECOC, "evaluate", files.named("letter"), "--decoder", "bradley-terry", "--json"]
    rows: list[list[Cell]] = []
    for code in ("decoc", "forest:3", "ecoc-one", "nested:10"):
        ran = once(*job, "--code", code)
        rows.append([code, ran.json["accuracy"], ran.json["columns"], *ran.cost])
    header = [Column("code"), Column("accuracy", ".3f"), Column("columns", ".1f"), *COST]
    yield Table("designed", "letter, 10 folds, under bradley-terry", header, rows)


PARTS = [kinds, decoders, designed]
