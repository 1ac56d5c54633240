"""What stopping early saves, in evaluations and in seconds."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

import wekaecoc
from benchmarks.data import Files, blobs
from benchmarks.measure import must_agree
from wekaecoc import Dataset, Evaluation, Scheme
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.sklearn import ECOCClassifier
from wekaecoc.studies.quickecoc import SMALL_SETS

_MANY_CLASSES = ("yeast", "vowel", "soybean")


def _codes(name: str, classes: int) -> dict[str, list[str]]:
    if name in _MANY_CLASSES:
        return {"ternary": ["ternary:3"]}
    return {
        "ternary": [f"ternary:{level}" for level in range(2, classes + 1)],
        "BCH": [f"bch:{length}" for length in (15, 31, 63, 127, 255)],
        "random": [f"random:200,zeros={zeros}" for zeros in (0, 0.3, 0.6)],
    }


def _differing(one: Evaluation, other: Evaluation) -> int:
    return int(np.count_nonzero(one.decision.classes != other.decision.classes))


def _batch(files: Files) -> Table:
    cells: dict[str, list[tuple[float, int]]] = {}
    for name in [*SMALL_SETS, *_MANY_CLASSES]:
        data = wekaecoc.load(files.named(name))
        for family, codes in _codes(name, len(data.labels)).items():
            schemes = [Scheme(c, "hamming", s) for c in codes for s in ("quick", "batch", "full")]
            results = iter(wekaecoc.evaluate_all(data, schemes))
            for quick, batch, full in zip(results, results, results, strict=True):
                ratio = batch.mean_evaluations / quick.mean_evaluations
                cells.setdefault(family, []).append((ratio, _differing(batch, full)))
    rows: list[list[Cell]] = []
    for family, found in cells.items():
        ratios, differing = np.array(found).T
        rows.append(
            [family, len(found), np.exp(np.log(ratios).mean()), ratios.max(), differing.sum()]
        )
    columns = [Column("codes"), Column("cells", "d"), Column("geometric mean", ".3f")]
    columns += [Column("worst", ".3f"), Column("differ from full", ".0f")]
    return Table("batch", "Evaluations of batch over those of quick", columns, rows)


def _sample(files: Files) -> Table:
    strategies = ("full", "quick", "batch", "sample:0.01")
    schemes = [Scheme("cumulative:8", "hamming", strategy) for strategy in strategies]
    results = wekaecoc.evaluate_all(files.named("ecoli"), schemes)
    rows: list[list[Cell]] = [
        [strategy, result.mean_evaluations, _differing(result, results[0])]
        for strategy, result in zip(strategies, results, strict=True)
    ]
    columns = [Column("strategy"), Column("evaluations", ".0f"), Column("differ from full", "d")]
    return Table("sample", "ecoli with cumulative:8", columns, rows)


def counts(files: Files) -> Iterator[Table]:
    """What the strategies save in evaluations."""
    for measure in (_batch, _sample):
        yield measure(files)


_SECONDS = 2.0
"""Each piece of work is repeated for about this long, and its best time counts."""


def _best_seconds(work: Mapping[str, Callable[[], Any]]) -> dict[str, float]:
    """The pieces take turns, and must all give the same array."""
    times: dict[str, list[float]] = {name: [] for name in work}
    answers = []
    while left := [name for name in work if len(times[name]) < 20 and sum(times[name]) < _SECONDS]:
        for name in left:
            start = time.perf_counter()
            answers.append(work[name]())
            times[name].append(time.perf_counter() - start)
            must_agree(np.array_equal(answers[0], answers[-1]), True, name)
    return {name: min(seconds) for name, seconds in times.items()}


def _microseconds(
    scheme: Scheme, train: Dataset, test: Dataset, strategies: list[str]
) -> dict[str, float]:
    model = wekaecoc.train(train, scheme)

    def classes(strategy: str) -> Any:
        return model.predict(test, strategy=strategy).decision.classes

    seconds = _best_seconds({name: partial(classes, name) for name in strategies})
    return {name: 1e6 * taken / len(test) for name, taken in seconds.items()}


def _split(X: Any, y: Any, training: int, test: int) -> tuple[Dataset, Dataset]:
    train, rest = wekaecoc.load(X[:training], y[:training]), slice(training, training + test)
    return train, wekaecoc.load(X[rest], y[rest], like=train)


def _kernel(letter: Dataset) -> Table:
    halves = _split(letter.X, letter.true_classes, 10_000, 10_000)
    generated = _split(*blobs(8000, 120), 6000, 2000)
    rows: list[list[Cell]] = []
    for name, code, data in [
        ("letter", "ovo", halves),
        ("120 classes", "ovo", generated),
        ("letter", "default", halves),
    ]:
        full, quick = _microseconds(Scheme(code, "hamming"), *data, ["full", "quick"]).values()
        rows.append([name, code, full, quick, quick / full])
    columns = [Column("data"), Column("code"), Column("full", ".1f"), Column("quick", ".1f")]
    return Table("kernel", "Microseconds a row with J48", [*columns, Column("ratio", ".2f")], rows)


def _fastest(letter: Dataset) -> Table:
    strategies = ["full", "quick", "batch", "fastest"]
    learners = {"J48": "J48", "IBk": "IBk", "SVC": SVC(), "LinearSVC": LinearSVC()}
    rows: list[list[Cell]] = []
    for name, learner in learners.items():
        data = _split(letter.X, letter.true_classes, 1500, 1000 if name in ("IBk", "SVC") else 5000)
        for code in ("ovo", "default"):
            scheme = Scheme(code, "hamming", learner=learner)
            times = list(_microseconds(scheme, *data, strategies).values())
            over_full = [taken / times[0] for taken in times[1:]]
            rows.append([name, code, times[0], *over_full, times[-1] / min(times[:-1])])
    columns = [Column("learner"), Column("code"), *(Column(name, ".2f") for name in strategies)]
    title = "Letter: microseconds a row under full, the others over it, and fastest over the best"
    return Table("fastest", title, [*columns, Column("ratio", ".2f")], rows)


def _texts(files: Files) -> tuple[Any, Any, Any]:
    """CLINC150 as words, where the folder has it, and otherwise generated words of its shape."""
    if files.folder and (files.folder / "clinc150-train.csv.gz").is_file():
        train, test = (
            pd.read_csv(files.folder / f"clinc150-{p}.csv.gz") for p in ("train", "test")
        )
        words = TfidfVectorizer(sublinear_tf=True).fit(train["text"])
        return words.transform(train["text"]), train["intent"], words.transform(test["text"])
    data = wekaecoc.load(files.text(19_500, 1000, 150))
    return data.X[:15_000], data.true_classes[:15_000], data.X[15_000:]


def _linear(files: Files) -> Table:
    X, y, new = _texts(files)
    ours = ECOCClassifier("ova", "hamming", learner=LinearSVC()).fit(X, y)
    peer = OneVsRestClassifier(LinearSVC()).fit(X, y)
    # Hamming decoding reads the sides alone, so its classes differ from the peer's.
    seconds = [_best_seconds({"": partial(model.predict, new)})[""] for model in (peer, ours)]
    rows: list[list[Cell]] = [
        [type(model).__name__, 1000 * taken, taken / seconds[0]]
        for model, taken in zip((peer, ours), seconds, strict=True)
    ]
    columns = [Column("classifier"), Column("ms", ".1f"), Column("ratio", ".2f")]
    return Table("linear", f"Predicting {new.shape[0]:,} texts of 150 classes", columns, rows)


def times(files: Files) -> Iterator[Table]:
    """The time to predict under each exact strategy, on rows that the model has not seen."""
    letter = wekaecoc.load(files.named("letter"))
    yield _kernel(letter)
    yield _linear(files)
    yield _fastest(letter)


PARTS = [counts, times]
