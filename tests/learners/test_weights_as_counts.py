"""WEKA reads weights as counts, so small ones from memory are rescaled for it."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from support import saved

from wekaecoc import DataWarning, InputError, Runner, Scheme, compare, evaluate, load
from wekaecoc.sklearn import ECOCClassifier

Y = np.arange(90) % 3
X = np.random.default_rng(0).normal(2 * Y[:, None], size=(90, 2))
COUNTS = np.resize([0, 0.5, 1.5, 1, 1], 90)
"""Those above zero have a mean of 1."""


def scheme(**parts):
    return Scheme("ovo", "hamming", **parts)


@pytest.mark.parametrize(
    "parts",
    [{}, {"learner": "OneR"}, {"filters": "supervised.attribute.Discretize"}, {"views": "oblique"}],
    ids=str,
)
@pytest.mark.parametrize("counts", [np.ones(90), COUNTS], ids=["equal", "unequal"])
def test_small_weights_train_as_counts_and_are_reported_as_given(parts, counts):
    small, whole = (
        evaluate(load(X, Y, weights=counts / scale), scheme(**parts), folds=2) for scale in (128, 1)
    )
    assert small.predicted == whole.predicted and whole.accuracy > 0.6
    assert small.correct == pytest.approx(whole.correct / 128)


def test_so_they_do_for_a_frame_and_a_baseline():
    frame = load(X, Y).to_frame()
    report = compare(load(frame, weights=np.full(90, 1 / 90)), ["J48"], folds=2)
    expected = compare(load(frame), ["J48"], folds=2).to_frame()["accuracy"][0]
    assert report.to_frame()["accuracy"][0] == pytest.approx(expected)


def test_one_weight_of_one_does_not_stop_the_classifier_rescaling():
    weights = np.append(1, np.full(89, 0.01))
    assert ECOCClassifier("ovo").fit(X, Y, weights).score(X, Y) > 0.8


def test_an_estimator_gets_the_users_weights_behind_a_filter_too():
    fitted = [
        ECOCClassifier("ova", learner=LogisticRegression(), filters=filters).fit(X, Y, COUNTS / 99)
        for filters in (None, "AllFilter")
    ]
    assert fitted[1].estimators_[0].coef_ == pytest.approx(fitted[0].estimators_[0].coef_)


def test_arff_stays_as_in_weka_and_the_cache_tells_the_two_apart(tmp_path):
    lines = [
        "@relation data",
        "@attribute x1 real",
        "@attribute x2 real",
        "@attribute class {0,1,2}",
    ]
    lines += ["@data", *(f"{a},{b},{c},{{0.01}}" for (a, b), c in zip(X, Y, strict=True))]
    runner, in_memory = Runner(cache=tmp_path), load(X, Y, weights=np.full(90, 0.01))
    arff = saved(tmp_path, "\n".join(lines))
    assert evaluate(arff, scheme(), folds=2, runner=runner).accuracy < 0.4
    assert evaluate(in_memory, scheme(), folds=2, runner=runner).accuracy > 0.7


@pytest.mark.parametrize(
    "learner",
    [
        "CVParameterSelection -X 2 -W IBk",
        "FilteredClassifier -W weka.classifiers.meta.CVParameterSelection -- -X 2",
    ],
)
def test_validating_on_copies_is_refused_unless_the_scheme_is_wekas_own(learner):
    data = load(X, Y, weights=1 + COUNTS)
    with pytest.raises(InputError, match="tests on copies"):
        evaluate(data, scheme(learner=learner), folds=2)
    with pytest.warns(DataWarning, match="as in WEKA"):
        evaluate(data, Scheme("ovo", "weka-vote", learner=learner), folds=2)
