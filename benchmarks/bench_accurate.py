"""The preset `accurate` beside forests and boosting: three seeds of 5 folds. It is slow.

It runs on every ARFF or KEEL set in the folder of --data, or else on the bundled ones, but for
two: letter is too large, and machine's classes are bins of a number.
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
from wekaecoc.reading.files import bundled
from wekaecoc.reporting.table import Column, Table

SCHEMES = {
    "accurate": wekaecoc.Scheme.preset("accurate"),
    "forest": RandomForestClassifier(200, n_jobs=2),
    "extra trees": ExtraTreesClassifier(200, n_jobs=2),
    "boosting": HistGradientBoostingClassifier(),
    "WEKA's forest": "RandomForest",
}


def sets(files: Files) -> list[Path]:
    paths = files.folder.iterdir() if files.folder else bundled().values()
    known = (path for path in paths if path.suffix in (".arff", ".dat"))
    return sorted(path for path in known if path.stem not in ("iris", "letter", "machine"))


def accuracy(files: Files) -> Iterator[Table]:
    report = wekaecoc.compare(sets(files), SCHEMES, runs=3, folds=5, probabilities=True)
    folds = report.to_frame("folds")
    for measure, digits in {"accuracy": ".1f", "log-loss": ".3f"}.items():
        means = folds.pivot_table(measure, "Key_Dataset", "Key_Scheme")[list(SCHEMES)]
        means.loc["mean"] = means.mean()
        columns = [Column("data"), *(Column(name, digits) for name in SCHEMES)]
        yield Table(measure, measure, columns, means.reset_index().to_numpy().tolist())


PARTS = [accuracy]
