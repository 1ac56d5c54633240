"""Against WEKA's own command line."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import Files
from benchmarks.measure import COST, WEKAECOC, must_agree, once, thrice
from wekaecoc.reporting.table import Cell, Column, Table

_TWINS = {2: "--code exhaustive --decoder weka-sum", 3: "--code ovo --decoder weka-vote"}
_FULL, _QUICK = "--strategy full", "--strategy quick"
_JOBS = [
    ("yeast", 2, [_FULL, _QUICK]),
    ("satimage", 2, [_FULL, _QUICK, f"{_FULL} --stock-j48"]),
    ("letter", 3, [_FULL, _QUICK]),
    ("glass", 2, [_QUICK]),
]
COLUMNS = [Column("data"), Column("run"), Column("correct", ",.0f"), *COST, Column("ratio", ".2f")]


def against_weka(path: Path, method: int, variants: list[str]) -> Iterator[list[Cell]]:
    """Time MultiClassClassifier over J48, and then its twin, under 10-fold cross-validation.

    Parameters
    ----------
    path : Path
        An ARFF file.
    method : {2, 3}
        WEKA's ``-M``: the exhaustive code, or one-vs-one.
    variants : list of str
        The further flags of each run of the twin.

    Yields
    ------
    list
        A row under `COLUMNS` for WEKA, and one for each variant.
    """
    jars = once(*WEKAECOC, "about", "--classpath").output.strip()
    multiclass = ["java", "-cp", jars, "weka.classifiers.meta.MultiClassClassifier", "-v", "-o"]
    weka = once(*multiclass, "-t", path, "-M", method, "-W", "weka.classifiers.trees.J48")
    correct = float(re.findall(r"Correctly Classified Instances +([\d.]+)", weka.output)[-1])
    yield [path.stem, f"WEKA -M {method}", correct, *weka.cost, 1.0]
    for flags in variants:
        ours = thrice(
            *WEKAECOC, "evaluate", "--json", path, *_TWINS[method].split(), *flags.split()
        )
        # WEKA prints a weighted count to four places.
        must_agree(round(ours.json["correct"], 4), correct, f"{path.stem} {flags}")
        label = flags.removeprefix("--strategy ")
        yield [path.stem, label, correct, *ours.cost, ours.seconds / weka.seconds]


def clean(files: Files) -> Iterator[Table]:
    """Against WEKA's own command line."""
    rows = [
        row
        for name, method, variants in _JOBS
        for row in against_weka(files.named(name), method, variants)
    ]
    note = f"wekaecoc --help takes {thrice(*WEKAECOC, '--help').seconds:.2f} s."
    yield Table("weka", "Against MultiClassClassifier over J48", COLUMNS, rows, note)


def missing(files: Files) -> Iterator[Table]:
    """Missing values and row weights, against WEKA's own command line."""
    paths = files.varied("satimage", missing=0.02), files.varied("satimage", weighted=True)
    rows = [row for path in paths for row in against_weka(path, 2, ["--strategy full"])]
    yield Table("gaps", "Missing values and weights", COLUMNS, rows, "WEKA runs once.")


PARTS = [clean, missing]
