"""How good the probabilities are, beside WEKA's ECOC and RandomForest; and what `risk` accepts."""

from collections.abc import Iterator

import numpy as np

import wekaecoc
from benchmarks.data import Files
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
    rows = np.concatenate([split.test.numbers for split in splits])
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


def run(files: Files) -> Iterator[Table]:
    yield measures(files)
    yield promises(files)
