"""Estimators with the habits of XGBoost, LightGBM and CatBoost, and others that are awkward."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import CLEAN, COMMAND, spawn

from wekaecoc import Scheme, compare, evaluate, load, load_model, train
from wekaecoc.sklearn import ECOCClassifier

Y = np.arange(60) % 3
X = np.random.default_rng(0).normal(5 + Y[:, None], size=(60, 3))


def answers_alone(data, estimator):
    report = compare(data, [estimator], folds=2, predictions=True, probabilities=True)
    return report.to_frame("predictions")["predicted"].tolist(), report.to_frame("metrics")


def scaling(copy):
    return make_pipeline(StandardScaler(copy=copy), LogisticRegression())


@pytest.mark.parametrize("make", [lambda copy: RidgeClassifier(copy_X=copy), scaling])
@pytest.mark.parametrize("container", [np.array, pd.DataFrame])
def test_an_estimator_may_overwrite_its_rows(make, container):
    rows = container(X.copy())
    scores = [
        ECOCClassifier("ova", "linear-loss", learner=make(copy)).fit(rows, Y).predict_proba(rows)
        for copy in (True, False)
    ]
    assert scores[1] == pytest.approx(scores[0])
    assert np.array_equal(rows, X)


def test_so_may_a_baseline():
    kept, overwritten = (answers_alone(load(X, Y), scaling(copy))[1] for copy in (True, False))
    assert overwritten["log-loss"][0] == pytest.approx(kept["log-loss"][0])


class CountsFromZero(GaussianNB):
    def fit(self, X, y):
        if set(y) != set(range(len(set(y)))):
            raise ValueError("Invalid classes")
        return super().fit(X, y)


def test_a_baseline_learns_beside_an_empty_class():
    data = load(X, Y, labels=["0", "none", "1", "2"])
    (ours, metrics), (expected, of_plain) = (
        answers_alone(data, one) for one in (CountsFromZero(), GaussianNB())
    )
    assert ours == expected and metrics["log-loss"][0] == of_plain["log-loss"][0]
    assert set(answers_alone(data, DummyClassifier(strategy="constant", constant=2))[0]) == {"1"}


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning")
def test_a_baselines_own_class_weights_go_by_number_unless_that_is_another_label():
    stump = DecisionTreeClassifier(class_weight={1: 50}, min_samples_split=100)
    assert set(answers_alone(load(X, np.array(["a", "b", "c"])[Y]), stump)[0]) == {"b"}
    assert "labelled 1 is number 0" in str(compare(load(X, Y + 1), [stump, "ZeroR"], folds=2))


class TakesOnlyMatrices:
    def get_params(self, deep=True):
        return {}

    def fit(self, X, y):
        self.inner_ = SVC().fit(self._checked(X), y)
        return self

    def decision_function(self, X):
        return self.inner_.decision_function(self._checked(X))

    def _checked(self, X):
        assert sparse.isspmatrix(X)
        return X


def test_sparse_rows_suit_another_library_and_a_saved_svm(tmp_path):
    data = load(sparse.csr_array(X), Y)
    train(data, Scheme("ova", learner=SVC())).save(tmp_path / "m")
    other = train(data, Scheme("ova", learner=TakesOnlyMatrices()))
    assert other.predict(data).predicted == load_model(tmp_path / "m").predict(data).predicted


class Rounding(DecisionTreeClassifier):
    def predict_proba(self, X):
        return super().predict_proba(X) * (1 + 4e-15) - 2e-15


@pytest.mark.parametrize("decoder", ["drcw", "bradley-terry"])
def test_probabilities_may_round_past_their_range(decoder):
    rounded, exact = (
        evaluate(load(X, Y), Scheme("ovo", decoder, learner=one), folds=2, outputs=True)
        for one in (Rounding(), DecisionTreeClassifier())
    )
    assert rounded.outputs.tolist() == exact.outputs.tolist()
    assert rounded.predicted == exact.predicted


class Seeing(DummyClassifier):
    seen = None

    def fit(self, X, y):
        return super().fit(X, y)

    def predict_proba(self, X):
        Seeing.seen = X
        return super().predict_proba(X)


def test_a_classifiers_model_hands_back_the_callers_types(tmp_path):
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["s", "l", "m"], ["l", "unused", "m", "s"], ordered=True),
            "site": pd.Categorical([7, None, 5], [5, 9, 7]),
            "text": ["oak", "cod", "tin"],
            "count": [3, 1, 2],
            "flag": [True, False, True],
            "single": np.float32([0.1, 0.2, np.nan]),
        }
    ).iloc[Y]
    ECOCClassifier("ova", learner=Seeing()).fit(frame, Y).model_.save(tmp_path / "m")
    model = load_model(tmp_path / "m", trust="*")
    model.predict(frame, strategy="full")
    pd.testing.assert_frame_equal(Seeing.seen, frame.reset_index(drop=True))
    model.predict(frame.assign(count=1.5), strategy="full")
    assert set(Seeing.seen["count"]) == {1.5}


CHATTY = """
import os
from sklearn.naive_bayes import GaussianNB

class Chatty(GaussianNB):
    def fit(self, X, y):
        print("from Python", flush=True)
        os.write(1, b"from C")
        return super().fit(X, y)
"""


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_learners_log_goes_to_standard_error(tmp_path, jobs):
    (tmp_path / "mine.py").write_text(CHATTY)
    run = "evaluate", CLEAN, "-x", 2, "--json", "--jobs", jobs, "--import", "mine.py"
    ran = spawn(*COMMAND, *run, "-W", "python:Chatty", cwd=tmp_path)
    assert json.loads(ran.stdout)["accuracy"] > 0.5
    assert "from Python" in ran.stderr and "from C" in ran.stderr
