"""The preset `accurate` beside forests: its accuracy, its speed, and hard kinds of data."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import in_turns
from wekaecoc.arrays import Floats, Ints
from wekaecoc.reading.files import bundled
from wekaecoc.reporting.table import Cell, Column, Table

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
    """Three seeds of 5 folds, which is slow.

    It runs on every ARFF or KEEL set in the folder of --data, or else on the bundled ones, but for
    three: iris is too easy, letter too large, and machine's classes are bins of a number.
    """
    report = wekaecoc.compare(sets(files), SCHEMES, runs=3, folds=5, probabilities=True)
    folds = report.to_frame("folds")
    for measure, digits in {"accuracy": ".1f", "log-loss": ".3f"}.items():
        means = folds.pivot_table(measure, "Key_Dataset", "Key_Scheme")[list(SCHEMES)]
        means.loc["mean"] = means.mean()
        columns = [Column("data"), *(Column(name, digits) for name in SCHEMES)]
        yield Table(measure, measure, columns, means.reset_index().to_numpy().tolist())


def _speed(data: wekaecoc.Dataset, threads: int) -> list[Cell]:
    X, y, test = data.X[::2], data.true_classes[::2], np.array(data.X[1::2])
    runner, forest = wekaecoc.Runner(jobs=threads), RandomForestClassifier(200, n_jobs=threads)

    def train() -> wekaecoc.Model:
        return wekaecoc.train(wekaecoc.load(X, y), SCHEMES["accurate"], runner=runner)

    model = train()  # Java compiles meanwhile.
    training = in_turns(train, lambda: forest.fit(X, y))
    predicting = in_turns(lambda: model.predict(test, runner=runner), lambda: forest.predict(test))
    return [data.name, threads, *(x for a, b in (training, predicting) for x in (a, b, a / b))]


def speed(files: Files) -> Iterator[Table]:
    """In one process, training on every other row and predicting the rest."""
    both = [wekaecoc.load(files.named(name)) for name in ("satimage", "letter")]
    rows = [_speed(data, threads) for data in both for threads in (1, 2)]
    names = "train", "forest", "ratio", "predict", "forest", "ratio"
    columns = [Column("data"), Column("threads", "d"), *(Column(name, ".2f") for name in names)]
    yield Table("speed", "Seconds, beside RandomForestClassifier(200)", columns, rows)


def _gaussian(classes: int, seed: int) -> tuple[Floats, Ints]:
    """A round cloud of 30 rows for each class, in 20 attributes."""
    rng, y = np.random.default_rng(seed), np.arange(30 * classes) % classes
    return rng.normal(size=(classes, 20))[y] + rng.normal(size=(len(y), 20)), y


def _percent(X: Floats, y: Ints, training: int, scheme: object) -> float:
    train = wekaecoc.load(X[:training], y[:training])
    test = wekaecoc.load(X[training:], y[training:], like=train)
    return float(wekaecoc.compare(train, [scheme], test=test).to_frame()["accuracy"][0])


def classes(files: Files) -> Iterator[Table]:
    """Training on two thirds of the rows. Letter is cut to 6,000."""
    letter = wekaecoc.load(files.named("letter"))
    cases = {"letter": (letter.X[:6000], letter.true_classes[:6000])}
    cases |= {f"{count} classes": _gaussian(count, count) for count in (30, 50, 100, 300)}
    names = "accurate", "forest", "extra trees"
    rows: list[list[Cell]] = [
        [case, *(_percent(X, y, 2 * len(y) // 3, SCHEMES[name]) for name in names)]
        for case, (X, y) in cases.items()
    ]
    columns = [Column("data"), *(Column(name, ".1f") for name in names)]
    yield Table("classes", "Percent correct with many classes", columns, rows)


def outliers(files: Files) -> Iterator[Table]:
    """50 classes as they are, with one training row of 999999, and with skewed attributes."""
    X, y = _gaussian(50, 1)
    cases = {
        "clean": X,
        "one wild row": np.vstack([X[:1] * 0 + 999999, X[1:]]),
        "skewed": np.exp(X),
    }
    rows: list[list[Cell]] = [
        [name, *(_percent(case, y, 1000, wekaecoc.Scheme.preset(name)) for case in cases.values())]
        for name in ("accurate", "many-classes")
    ]
    columns = [Column("preset"), *(Column(case, ".1f") for case in cases)]
    yield Table("outliers", "Percent correct on 50 classes", columns, rows)


PARTS = [accuracy, speed, classes, outliers]
