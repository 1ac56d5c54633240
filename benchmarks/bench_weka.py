"""Against WEKA's own command line."""

import re
from collections.abc import Iterator

from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, evaluate, must_agree, once, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_TWINS = {2: "--code exhaustive --decoder weka-sum", 3: "--code ovo --decoder weka-vote"}
_FULL, _QUICK = "--strategy full", "--strategy quick"
_JOBS = [
    ("yeast", 2, [_FULL, _QUICK]),
    ("satimage", 2, [_FULL, _QUICK, f"{_FULL} --stock-j48"]),
    ("letter", 3, [_FULL, _QUICK]),
    ("glass", 2, [_QUICK]),
]


def run(files: Files) -> Iterator[Table]:
    jars = once(*WEKAECOC, "about", "--classpath").output.strip()
    multiclass = ["java", "-cp", jars, "weka.classifiers.meta.MultiClassClassifier", "-v", "-o"]
    rows: list[list[Cell]] = []
    for name, method, variants in _JOBS:
        path = files.named(name)
        weka = thrice(*multiclass, "-t", path, "-M", method, "-W", "weka.classifiers.trees.J48")
        correct = int(re.findall(r"Correctly Classified Instances +(\d+)", weka.output)[-1])
        rows.append([path.stem, f"WEKA -M {method}", correct, *weka.cost, 1.0])
        for flags in variants:
            ours = evaluate(path, *_TWINS[method].split(), *flags.split())
            must_agree(ours.json["correct"], correct, f"{name} {flags}")
            label = flags.removeprefix("--strategy ")
            rows.append([path.stem, label, correct, *ours.cost, ours.seconds / weka.seconds])
    columns = [Column("data"), Column("run"), Column("correct", "d"), *COST, Column("ratio", ".2f")]
    note = f"wekaecoc --help takes {thrice(*WEKAECOC, '--help').seconds:.2f} s."
    yield Table("weka", "Against MultiClassClassifier over J48", columns, rows, note)
