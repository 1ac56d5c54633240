"""What is in data/release-3, and how it is asked. Running this file with that release stores it."""

import gzip
import json
import os
import pickle
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import wekaecoc
from wekaecoc import Choice, Runner, Scheme

STORED = Path(__file__).parent / "data" / "release-3"
COSTS = [[0, 1, 4], [1, 0, 1], [5, 1, 0]]
LOGISTIC = "python:sklearn.linear_model.LogisticRegression"
TREE = "python:sklearn.tree.DecisionTreeClassifier max_depth=3"
CLEAN, GAPS, TABLE, MANY = "../inputs/clean.arff", "gaps.arff", "visits.csv", "45-classes.arff"
SMALL_PRESET = {"code": "random:12,zeros=0.2", "views": "oblique:4,share=0.4"}


def scheme(code=None, decoder="hamming", strategy="quick", **more):
    """A scheme that names what that release chose by default."""
    return Scheme(code, decoder, strategy, **more)


def define_own_classes():
    @dataclass(frozen=True)
    class Power(wekaecoc.Decoder):
        name = "power"
        gamma: float = 2.0

        def cost(self, cell, p):
            return abs(cell * (cell - (2 * p - 1))) ** self.gamma

    class Trusting(wekaecoc.Decoder):
        name = "trusting"

        def fit(self, training, code):
            self.trust = np.abs(training.held_out(code) - 0.5).mean(axis=0)

        def weights(self, code, training):
            return np.tile(self.trust, (code.class_count, 1))

        def cost(self, cell, p):
            return -cell * p

    class Median(wekaecoc.Rule):
        name = "median"

        def fit(self, held_out):
            self.least = np.median(held_out[0].decoded.probabilities.max(axis=1)) - 1e-6
            return self

        def rejects(self, decoded):
            return decoded.probabilities.max(axis=1) < self.least


MODELS = {
    "plain": (CLEAN, {}),
    "gaps": (GAPS, {"code": "ovo", "decoder": "exponential-loss"}),
    "empty-class": (GAPS, {"code": "ovo", "decoder": "loss-weighted"}),
    "designed": (GAPS, {"code": "decoc", "decoder": "linear-loss", "calibrate": True}),
    "45-classes": (MANY, {"code": "bch:15", "decoder": "linear-loss"}),
    "oblique": (GAPS, {**SMALL_PRESET, "decoder": "bradley-terry:1.5", "learner": "J48 -U -A"}),
    "rotation": (CLEAN, {"code": "ova", "views": "rotation", "learner": "NaiveBayes"}),
    "subspace": (CLEAN, {"code": "ovo", "views": "subspace:0.7", "filters": "Standardize"}),
    "estimator": (CLEAN, {"learner": LOGISTIC, "decoder": "linear-loss", "calibrate": True}),
    "estimator-views": (GAPS, {**SMALL_PRESET, "learner": TREE}),
    "stacked": (CLEAN, {"code": "random:7", "decoder": "stacked"}),
    "drcw": (GAPS, {"code": "ovo", "decoder": "drcw"}),
    "own-decoder": (CLEAN, {"code": "ovo", "decoder": "power:3", "learner": "NaiveBayes"}),
    "own-learned": (CLEAN, {"decoder": "trusting", "reject": "median", "learner": "NaiveBayes"}),
    "least-cost": (CLEAN, {"least_cost": True, "reject": "confidence:0.9"}),
    "table": (TABLE, {}),
    "table-estimator": (TABLE, {"code": "ova", "learner": TREE}),
}
CACHED = {
    "plain": (GAPS, {"code": "ovo"}),
    "views": (CLEAN, {"code": "ova", "views": "subspace:0.7"}),
    "learner": (CLEAN, {"code": "ova", "learner": "SMO"}),
}


def rows_of_model(name):
    """The rows that a model is asked about. Those of the table have dates that it never saw."""
    source = MODELS[name][0]
    return STORED / ("visits_later.csv" if source == TABLE else source)


def of_model(model, name):
    rows = wekaecoc.load(rows_of_model(name), like=model.header, unseen="missing")
    answers = model.predict(rows, scores=True, probabilities=True).to_frame().to_dict("list")
    return answers | {"without scores": model.predict(rows).to_frame().to_dict("list")}


def visits(name=TABLE):
    frame = pd.read_csv(STORED / name)
    return frame.drop(columns="kind"), frame["kind"]


def rows_for(name):
    X, y = visits()
    return (X if name.endswith("frame") else X[["height", "girth"]].to_numpy()), y


def of_classifier(classifier, name):
    X = rows_for(name)[0]
    methods = classifier.predict, classifier.predict_proba, classifier.decision_function
    return [method(X).tolist() for method in methods]


def _classifiers():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.svm import SVC

    from wekaecoc.sklearn import ECOCClassifier

    linear = LogisticRegression()
    columns = (OneHotEncoder(), ["soil"]), ("passthrough", ["height", "girth"])
    pipeline = make_pipeline(make_column_transformer(*columns), linear)
    made = {
        "weka": ECOCClassifier(),
        "weka frame": ECOCClassifier(learner="NaiveBayes"),
        "estimator": ECOCClassifier(learner=linear),
        "views": ECOCClassifier.preset("accurate", **SMALL_PRESET),
        "estimator views": ECOCClassifier("ova", learner=linear, views="rotation"),
        "stacked": ECOCClassifier("ovo", "stacked", learner=SVC()),
        "many": ECOCClassifier.preset("many-classes", learner=linear),
        "pipeline frame": ECOCClassifier("ovo", "linear-loss", learner=pipeline, calibrate=True),
    }
    return {name: one.fit(*rows_for(name)) for name, one in made.items()}


def _write_data():
    from support import random_arff

    Path(GAPS).write_text(random_arff(3, empty=1, missing=0.05))
    Path(MANY).write_text(random_arff(4, rows=180, classes=45).replace("2020-0", "2020-"))
    lines = Path(MANY).read_text().splitlines()
    rows = [",".join(cells[:2] + cells[4:]) for cells in (one.split(",") for one in lines[7:])]
    Path(MANY).write_text("\n".join([*lines[:3], *lines[5:7], *rows, ""]))
    rng = np.random.default_rng(5)
    for name, count, first in ((TABLE, 90, "2024-01-01"), ("visits_later.csv", 30, "2024-01-20")):
        kinds = rng.integers(3, size=count)
        days = pd.to_timedelta(10 * kinds + rng.integers(14, size=count), "D")
        table = {
            "seen": (pd.Timestamp(first) + days).strftime("%Y-%m-%d"),
            "wet": np.where(rng.random(count) < 0.2 + 0.3 * kinds, "TRUE", "FALSE"),
            "soil": np.array(["clay", "loam", "sand"])[(kinds + rng.integers(2, size=count)) % 3],
            "height": rng.normal(kinds, 1).round(1),
            "girth": rng.normal(kinds % 2, 1).round(1),
            "kind": np.array(["ash", "elm", "oak"])[kinds],
        }
        pd.DataFrame(table).to_csv(name, index=False)


def _store():
    from sklearn.linear_model import LogisticRegression

    from wekaecoc.sklearn import ECOCClassifier

    os.chdir(STORED)  # The files record the paths that they were given.
    _write_data()
    define_own_classes()
    models = {
        name: wekaecoc.train(data, scheme(**parts), costs=COSTS if "least_cost" in parts else None)
        for name, (data, parts) in MODELS.items()
    }
    for name, model in models.items():
        model.save(f"{name}.ecoc")
    with tempfile.TemporaryDirectory() as folder:
        for data, parts in CACHED.values():
            wekaecoc.evaluate(data, scheme(**parts), folds=2, runner=Runner(cache=folder))
        shutil.copy(Path(folder, "outputs.sqlite"), "cache.sqlite")
    classifiers = _classifiers()
    schemes = {
        "default": Scheme(),
        "another learner": Scheme(learner="IBk"),
        "choice": Choice([Scheme(learner="IBk"), Scheme("ova", "linear-loss")]),
    }
    evaluations = {
        "plain": wekaecoc.evaluate(GAPS, folds=3),
        "choice": wekaecoc.evaluate(GAPS, schemes["choice"], folds=3, top=2, probabilities=True),
        "rejecting": wekaecoc.evaluate(GAPS, Scheme(reject="cost:0.2"), unknown_classes=True),
    }
    reports = [
        wekaecoc.compare([CLEAN, GAPS], ["J48", "OneR", Scheme()], folds=2),
        wekaecoc.compare(CLEAN, ["J48", Scheme("random:{n}")], folds=2, over={"n": [5, 9]}),
        wekaecoc.curve(CLEAN, folds=2),
        wekaecoc.diagnose(CLEAN, folds=2),
    ]
    unfitted = ECOCClassifier(learner=LogisticRegression())
    objects = {
        "models": {name: one for name, one in models.items() if not name.startswith("own")},
        "classifiers": classifiers,
        "unfitted": unfitted,
        "schemes": schemes,
        "evaluations": evaluations,
        "reports": reports,
        "table": wekaecoc.load(TABLE),
        "code": wekaecoc.design_code(GAPS, "decoc"),
        "decision": wekaecoc.decode([[0.9, 0.6, 0.2]], wekaecoc.make_code("ovo", 3), scores=True),
        "parts": [
            wekaecoc.Coder.parse("bch:7"),
            wekaecoc.Decoder.parse("bradley-terry:2"),
            wekaecoc.Rule.parse("risk:0.1"),
            wekaecoc.Metric.parse("kappa"),
        ],
        "runner": Runner(jobs=1),
    }
    Path("objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(objects), mtime=0))
    answers = {
        "models": {name: of_model(model, name) for name, model in models.items()},
        "trees": {name: models[name].dichotomizer(2) for name in ("plain", "gaps", "oblique")},
        "classifiers": {name: of_classifier(one, name) for name, one in classifiers.items()},
        "unfitted": of_classifier(unfitted.fit(*rows_for("")), "")[0],
        "schemes": {
            name: wekaecoc.evaluate(GAPS, one, folds=3).to_frame().to_dict("list")
            for name, one in schemes.items()
        },
        "evaluations": {
            name: [one.to_dict(), one.to_frame().to_dict("list")]
            for name, one in evaluations.items()
        },
        "reports": list(map(str, reports)),
    }
    Path("answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    _store()
