"""The preset `accurate` beside forests and boosting: three seeds of 5 folds. It takes 15 minutes.

It runs on every set in the folder of --data, or else on the bundled ones, but for two: letter is
too large, and machine's classes are bins of a number.
"""

from collections.abc import Iterator
from pathlib import Path

from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)

import wekaecoc
from benchmarks.data import Files
from wekaecoc.reading.bundled import bundled
from wekaecoc.reporting.table import Column, Table

SCHEMES = {
    "accurate": wekaecoc.Scheme.preset("accurate"),
    "forest": RandomForestClassifier(200, n_jobs=2),
    "extra trees": ExtraTreesClassifier(200, n_jobs=2),
    "boosting": HistGradientBoostingClassifier(),
    "WEKA's forest": "RandomForest",
}


def sets(files: Files) -> list[Path]:
    paths = files.folder.glob("*.arff") if files.folder else bundled().values()
    return sorted(path for path in paths if path.stem not in ("letter", "machine"))


def run(files: Files) -> Iterator[Table]:
    report = wekaecoc.compare(sets(files), SCHEMES, runs=3, folds=5, probabilities=True)
    folds = report.to_frame("folds")
    for measure, digits in {"accuracy": ".4f", "log_loss": ".3f"}.items():
        means = folds.pivot_table(measure, "data", "scheme")[list(SCHEMES)]
        means.loc["mean"] = means.mean()
        columns = [Column("data"), *(Column(name, digits) for name in SCHEMES)]
        yield Table(measure, measure, columns, means.reset_index().to_numpy().tolist())
