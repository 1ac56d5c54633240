"""What release 1 (96dac6a) stored still opens, with the same answers.

That release wrote every file in data/release-1, from inputs/clean.arff.
"""

import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from support import CLEAN, DATA, assert_holds

from wekaecoc import Runner, Scheme, evaluate, load, load_model

STORED = DATA / "release-1"
PREDICTED = json.loads((STORED / "predictions.json").read_text())


def predictions(model):
    return model.predict(CLEAN, scores=True).to_frame().to_dict("list")


@pytest.fixture(scope="module")
def pickled():
    return pickle.loads((STORED / "objects.pickle").read_bytes())


@pytest.mark.parametrize("name", ["boosted", "ova-sum", "random", "cost"])
def test_a_model_predicts_as_it_did_and_can_be_saved_again(tmp_path, name):
    model = load_model(STORED / f"{name}.ecoc")
    model.save(tmp_path / "again.ecoc")
    for each in (model, load_model(tmp_path / "again.ecoc")):
        assert_holds(predictions(each), PREDICTED[name])


def test_pickled_models(pickled):
    assert_holds([predictions(model) for model in pickled["models"]], PREDICTED["models"])


def test_pickled_estimators(pickled):
    data = load(CLEAN)
    X = pd.DataFrame({a.name: data.column(i) for i, a in enumerate(data.attributes[:-1])})
    X["soil"] = np.array(data.attributes[2].labels)[X["soil"].astype(int)]
    assert pickled["estimator"].predict(X).tolist() == PREDICTED["estimator"]
    assert pickled["unfitted"].get_params()["decoder"] == "linear-loss"
    assert pickled["unfitted"].fit(X, data.true_classes).score(X, data.true_classes) > 0.9


def test_pickled_results_and_settings(pickled, tmp_path):
    result = pickled["evaluation"]
    assert_holds(result.to_frame().to_dict("list"), PREDICTED["evaluation"])
    assert "Cost per row" in str(result)
    assert json.loads(result.to_json())["instances"] == 45
    for report in pickled["reports"]:
        assert report.write(tmp_path)[0].exists()
        assert report.name in ("compare", "curve") and str(report)
    assert evaluate(CLEAN, pickled["scheme"], runner=pickled["runner"]).code.columns == 7
    assert pickled["code"].least_row_distance() == 2


@pytest.mark.parametrize(
    "scheme",
    [
        Scheme("ovo"),
        Scheme("ova", learner="NaiveBayes"),
        Scheme("ova", learner="Bagging -I 2"),
        Scheme("ova", reject="cost:0.2"),
    ],
    ids=["J48", "NaiveBayes", "nested", "inner folds"],
)
def test_a_cache_still_gives_hits(tmp_path, scheme):
    shutil.copy(STORED / "cache.sqlite", tmp_path / "outputs.sqlite")
    cached = evaluate(CLEAN, scheme, folds=2, runner=Runner(cache=tmp_path))
    assert cached.to_dict()["dichotomizers"]["cached"] == 6
    assert cached.to_frame().equals(evaluate(CLEAN, scheme, folds=2).to_frame())
