"""Probabilities: how good they are, and what bradley-terry's cost."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import must_agree
from wekaecoc import Scheme
from wekaecoc.evaluation.splits import make_splits
from wekaecoc.learners import learner_for
from wekaecoc.metrics import Metric, Predictions
from wekaecoc.reporting.table import Cell, Column, Table

_SETS = ("autos", "dermatology", "ecoli", "glass", "segment", "vehicle", "vowel", "yeast", "zoo")
_OURS = {
    "weka-sum (WEKA's ECOC)": Scheme(decoder="weka-sum"),
    "ovo weka-coupling (WEKA's -M 3 -P)": Scheme("ovo", "weka-coupling"),
    **{
        f"{decoder}{', calibrated' * calibrate}": Scheme(decoder=decoder, calibrate=calibrate)
        for decoder in ("likelihood", "hamming", "exponential-loss", "bradley-terry")
        for calibrate in (False, True)
    },
}


def _forest(data: wekaecoc.Dataset, seed: int) -> list[float]:
    splits = list(make_splits(data, seed=seed))
    answers = learner_for("RandomForest").alone(splits, 2, lambda share: None)
    found = np.vstack([fold.probabilities for fold in answers])
    rows = np.concatenate([split.test.indices for split in splits])
    classes = data.true_classes[rows], found.argmax(axis=1)
    fold = Predictions(len(data.labels), *classes, data.weights[rows], found)
    return [fold.share(fold.correct), *(Metric.parse(m).of(fold) for m in ("log-loss", "brier"))]


def measures(files: Files, seed: int = 1) -> Table:
    names = [name for name in _SETS if files.has(name)]
    by_set = []
    for data in (wekaecoc.load(files.named(name)) for name in names):
        results = wekaecoc.evaluate_all(data, list(_OURS.values()), seed=seed, probabilities=True)
        ours = [[r.to_dict()[key] for key in ("accuracy", "log_loss", "brier")] for r in results]
        by_set.append([*ours, _forest(data, seed)])
    means = zip([*_OURS, "WEKA's RandomForest"], np.mean(by_set, axis=0).tolist(), strict=True)
    columns = [Column("scheme"), *(Column(n, ".3f") for n in ("accuracy", "log loss", "Brier"))]
    rows: list[list[Cell]] = [[name, *values] for name, values in means]
    return Table("probabilities", f"Means over {', '.join(names)}", columns, rows)


def promises(files: Files, seed: int = 1) -> Table:
    rows: list[list[Cell]] = []
    for name, risks in {"satimage": (0.05, 0.02), "segment": (0.02,), "glass": (0.02,)}.items():
        if files.has(name):
            schemes = [Scheme(decoder="bradley-terry", reject=f"risk:{risk}") for risk in risks]
            results = wekaecoc.evaluate_all(files.named(name), schemes, seed=seed)
            for risk, result in zip(risks, results, strict=True):
                accepted = result.correct + result.incorrect
                error = result.incorrect / accepted if accepted else None
                rows.append([name, risk, accepted / result.instances, error])
    numbers = [Column("R", "g"), Column("accepted", ".1%"), Column("error among them", ".3f")]
    return Table("risk", "risk:R with bradley-terry", [Column("data"), *numbers], rows)


def quality(files: Files) -> Iterator[Table]:
    """Beside WEKA's ECOC and RandomForest; and what `risk` accepts."""
    yield measures(files)
    yield promises(files)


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


def speed(files: Files) -> Iterator[Table]:
    """The speed of bradley-terry: in decoding, and in `diagnose` beside hamming."""
    yield decoding()
    yield diagnosing()


PARTS = [quality, speed]
