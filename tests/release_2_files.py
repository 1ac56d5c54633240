"""What is in data/release-2, and how it is asked. Running this file with that release stores it."""

import json
import os
import pickle
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import wekaecoc
from wekaecoc import Runner, Scheme

STORED = Path(__file__).parent / "data" / "release-2"
INPUTS = STORED.parent / "inputs"
COSTS = [[0, 1, 4], [1, 0, 1], [5, 1, 0]]
WORDS = {"filters": "StringToWordVector", "learner": "NaiveBayes"}

MODELS = {
    "plain": ("clean", Scheme()),
    "calibrated": ("clean", Scheme("ovo", "bradley-terry", calibrate=True, least_cost=True)),
    "promised": ("clean", Scheme("nested:2", "weka-log-loss", reject="risk:0.6")),
    "filtered": ("weights", Scheme("ova", "loss-weighted", learner="IBk", filters="Standardize")),
    "words": ("string_attr", Scheme("ova", **WORDS)),
    "dates": ("date_attr", Scheme("ovo", "weka-coupling", learner="RandomTree")),
    "sparse": ("sparse", Scheme("bch:7", strategy="sample:0.01", reject="cost:0.3")),
}
CACHED = {
    "plain": ("clean", Scheme("ova")),
    "weights": ("weights", Scheme("ova", learner="KStar")),
    "missing": ("missing_class", Scheme("ovo")),
    "sparse": ("sparse", Scheme("ova")),
    "dates": ("date_attr", Scheme("ova", learner="RandomTree")),
    "text": ("string_attr", Scheme("ova", learner="NaiveBayesMultinomialText")),
    "words": ("string_attr", Scheme("ova", **WORDS)),
    "bags": ("../release-2/bags", Scheme("ova", learner="ZeroR -do-not-check-capabilities")),
}


def path_of(name):
    return INPUTS / f"{name}.arff"


def frame():
    """clean.arff as a frame with a column of text, and its classes."""
    data = wekaecoc.load(path_of("clean"))
    X = pd.DataFrame({a.name: data.column(i) for i, a in enumerate(data.attributes[:-1])})
    X["soil"] = np.array(data.attributes[2].labels)[X["soil"].astype(int)]
    return X, np.array(data.labels)[data.true_classes]


def rows_for(name):
    X = frame()[0]
    return X if name.endswith("frame") else X.iloc[:, :2].to_numpy()


def of_model(model, data):
    return model.predict(data, scores=True, probabilities=True).to_frame().to_dict("list")


def of_classifier(classifier, name):
    X = rows_for(name)
    return [classifier.predict(X).tolist(), classifier.predict_proba(X).tolist()]


def _classifiers():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression, RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    from wekaecoc.sklearn import ECOCClassifier

    encode = make_column_transformer((OneHotEncoder(), ["soil"]), remainder="passthrough")
    linear = LogisticRegression()
    made = {
        "weka": ECOCClassifier("ovo"),
        "weka frame": ECOCClassifier(learner="NaiveBayes", calibrate=True),
        "estimator": ECOCClassifier("bch:7", "loss-weighted", learner=linear, calibrate=True),
        "rejecting": ECOCClassifier(reject="cost:0.2", learner=RidgeClassifier(), strategy="batch"),
        "promising": ECOCClassifier("ova", "bradley-terry", reject="risk:0.6", learner=linear),
        "pipeline frame": ECOCClassifier("ovo", learner=make_pipeline(encode, linear)),
    }
    return {name: one.fit(rows_for(name), frame()[1]) for name, one in made.items()}


def _store():
    os.chdir(INPUTS)  # The files record the paths that they were given.
    models = {
        name: wekaecoc.train(f"{data}.arff", scheme, costs=COSTS if scheme.least_cost else None)
        for name, (data, scheme) in MODELS.items()
    }
    for name, model in models.items():
        model.save(STORED / f"{name}.ecoc")
    with tempfile.TemporaryDirectory() as folder:
        for data, scheme in CACHED.values():
            wekaecoc.evaluate(f"{data}.arff", scheme, folds=2, runner=Runner(cache=folder))
        shutil.copy(Path(folder, "outputs.sqlite"), STORED / "cache.sqlite")
    classifiers = _classifiers()
    scheme = Scheme("ovo", reject="cost:0.2", calibrate=True, filters="Standardize")
    result = wekaecoc.evaluate("clean.arff", scheme, folds=3, costs=COSTS, outputs=True)
    answers = {
        "models": {n: of_model(model, path_of(MODELS[n][0])) for n, model in models.items()},
        "classifiers": {name: of_classifier(one, name) for name, one in classifiers.items()},
        "evaluation": [result.to_dict(), str(result)],
    }
    reports = [
        wekaecoc.compare(["clean.arff", "sparse.arff"], ["J48", "OneR", Scheme()], folds=2),
        wekaecoc.curve("clean.arff", folds=2),
        wekaecoc.diagnose("clean.arff", folds=2),
    ]
    answers["reports"] = list(map(str, reports))
    objects = {
        "models": models,
        "classifiers": classifiers,
        "evaluation": result,
        "reports": reports,
        "schemes": [scheme, Scheme(result.code, wekaecoc.Decoder.parse("weka-coupling"))],
        "attributes": wekaecoc.load("clean.arff").attributes,
        "runner": Runner(jobs=1),
    }
    (STORED / "objects.pickle").write_bytes(pickle.dumps(objects))
    (STORED / "answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    _store()
