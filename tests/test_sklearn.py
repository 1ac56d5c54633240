import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from wekaecoc.sklearn import ECOCClassifier

X, y = load_iris(return_X_y=True)
EXCEPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": "J48 counts rows as well as weights, and "
    "takes its thresholds from all training rows, even those of weight zero",
}


@parametrize_with_checks([ECOCClassifier()], expected_failed_checks=lambda _: EXCEPTIONS)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
def test_a_pipeline_in_a_parallel_grid_search_and_through_pickle():
    grid = {"ecocclassifier__code": ["ova", "ovo"], "ecocclassifier__learner": ["J48", "ZeroR"]}
    search = GridSearchCV(make_pipeline(StandardScaler(), ECOCClassifier()), grid, n_jobs=2, cv=3)
    assert search.fit(X, y).best_params_["ecocclassifier__learner"] == "J48"
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


def test_weights_count():
    heavy = ECOCClassifier(learner="ZeroR").fit(X, y, sample_weight=1 + 9 * (y == 2))
    assert set(heavy.predict(X)) == {2}


def test_a_rejected_row_is_none_and_counts_as_wrong():
    model = ECOCClassifier("ova", reject="internal:0.49").fit(X, y)
    rejected = np.mean([label is None for label in model.predict(X)])
    assert 0 < rejected <= 1 - model.score(X, y) + 1e-12


def test_categories_and_an_unseen_label():
    frame = pd.DataFrame({"class": ["a", "b", "c"] * 5, "noise": 1.0})
    model = ECOCClassifier().fit(frame, ["x", "y", "z"] * 5)
    assert model.predict(frame[:3].replace("a", "new")).tolist()[1:] == ["y", "z"]
