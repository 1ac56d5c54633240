"""How far each decoder is behind the best, over several learners and codes."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import wekaecoc
from benchmarks.data import Files
from wekaecoc import Scheme
from wekaecoc.reporting.table import Cell, Column, Table

_SETS = ("autos", "dermatology", "ecoli", "glass", "vehicle", "vowel", "yeast", "zoo")
_CODES = ("default", "ova", "ovo", "sparse", "decoc", "nested:5")
_DECODERS = ("likelihood", "hamming", "linear-loss", "exponential-loss", "bradley-terry")
_SCALED = ("ReplaceMissingValues", "Standardize")
_LEARNERS = {
    "J48": ("J48", ()),
    "NaiveBayes": ("NaiveBayes", ()),
    "LinearSVC": (LinearSVC(), _SCALED),
    "LogisticRegression": (LogisticRegression(C=1e-3), _SCALED),
}


def run(files: Files) -> Iterator[Table]:
    sets = [wekaecoc.load(files.named(name)) for name in _SETS]
    runner = wekaecoc.Runner(jobs=1)
    rows: list[list[Cell]] = []
    accuracies = []
    for (name, (learner, filters)), code in product(_LEARNERS.items(), _CODES):
        schemes = [Scheme(code, d, "full", learner=learner, filters=filters) for d in _DECODERS]
        by_set = [wekaecoc.evaluate_all(data, schemes, folds=3, runner=runner) for data in sets]
        accuracies.append(np.mean([[100 * r.accuracy for r in results] for results in by_set], 0))
        rows.append([f"{name}, {code}", *accuracies[-1].tolist()])
    behind = np.max(accuracies, axis=1, keepdims=True) - accuracies
    rows.append(["behind the best, mean", *behind.mean(axis=0).tolist()])
    rows.append(["behind the best, worst", *behind.max(axis=0).tolist()])
    columns = [Column("learner and code"), *(Column(name, ".2f") for name in _DECODERS)]
    yield Table("decoders", f"Percent correct, as means over {', '.join(_SETS)}", columns, rows)
