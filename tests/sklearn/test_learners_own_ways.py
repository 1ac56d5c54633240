"""An estimator's weights, checks and parameters, as `ECOCClassifier` passes them on."""

import warnings

import numpy as np
import pytest
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.feature_selection import RFE, RFECV
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekaecoc import DataWarning, InputError
from wekaecoc.sklearn import ECOCClassifier

X, y = load_iris(return_X_y=True)
WEIGHTS = np.random.default_rng(0).uniform(1, 3, len(y))
routing_or_not = pytest.mark.parametrize("routing", [False, True], ids=["plain", "routing"])


class Spy(GaussianNB):
    """Notes whether each fit had uneven weights."""

    weighted: list[bool] = []  # noqa: RUF012

    def fit(self, X, y, sample_weight=None):
        Spy.weighted.append(sample_weight is not None and np.ptp(sample_weight) > 0)
        self.coef_ = np.ones((1, X.shape[1]))
        return super().fit(X, y, sample_weight)


def scaled(last):
    return Pipeline([("scale", StandardScaler()), ("last", last)])


def search(inner, grid=None, **more):
    return GridSearchCV(inner, grid or {}, cv=2, error_score="raise", **more)


TAKERS = {
    "pipeline": scaled(Spy()),
    "search": search(Spy()),
    "random search": RandomizedSearchCV(Spy(), {"var_smoothing": [1e-9]}, n_iter=1, cv=2),
    "search of a pipeline": search(scaled(Spy()), scoring="f1"),
    "two scorers": search(scaled(Spy()), scoring=["f1", "accuracy"], refit="f1"),
    "pipeline of a search": scaled(search(scaled(Spy()))),
    "search of steps": search(scaled(GaussianNB()), {"last": [Spy(), scaled(Spy())]}),
    "columns": search(make_pipeline(make_column_transformer((StandardScaler(), [0])), Spy())),
    "vote": VotingClassifier([("a", Spy()), ("b", scaled(Spy()))], voting="soft"),
    "stack": StackingClassifier([("a", scaled(Spy()))], Spy(), cv=2),
    "calibrated": CalibratedClassifierCV(scaled(Spy()), cv=2),
    "search of calibrated": search(CalibratedClassifierCV(scaled(Spy()), cv=2)),
    "threshold": TunedThresholdClassifierCV(Spy(), cv=2, thresholds=3),
    "one against the rest": OneVsRestClassifier(Spy()),
    "elimination": RFE(Spy(), n_features_to_select=3),
    "elimination by folds": RFECV(Spy(), min_features_to_select=3, cv=2),
    "boosting": AdaBoostClassifier(Spy(), n_estimators=1),
    "search of boosting": search(scaled(AdaBoostClassifier(Spy(), n_estimators=1))),
    "search of bagging": search(scaled(BaggingClassifier(Spy(), 2, random_state=0))),
}


@routing_or_not
@pytest.mark.parametrize("learner", TAKERS.values(), ids=TAKERS)
def test_weights_reach_the_innermost_learner(learner, routing):
    Spy.weighted.clear()
    with config_context(enable_metadata_routing=routing), warnings.catch_warnings():
        warnings.simplefilter("error", DataWarning)
        model = ECOCClassifier(learner=learner).fit(X[50:], y[50:], WEIGHTS[50:])
        assert model.score(X[50:], y[50:]) > 0.6
    assert set(Spy.weighted) == {True}


@routing_or_not
@pytest.mark.parametrize("inner", [GaussianNB(), scaled(GaussianNB())], ids=["bare", "pipeline"])
def test_a_search_scores_by_weight(inner, routing):
    def mean_weight(truth, predicted, sample_weight=None):
        return 0 if sample_weight is None else np.mean(sample_weight)

    with config_context(enable_metadata_routing=routing):
        model = ECOCClassifier(learner=search(inner, scoring=make_scorer(mean_weight)))
        model.fit(X[50:], y[50:], WEIGHTS[50:])
    assert model.estimators_[0].best_score_ == pytest.approx(WEIGHTS[50:].mean())


@pytest.mark.parametrize("inner", [GaussianNB(), scaled(GaussianNB())], ids=["bare", "pipeline"])
@pytest.mark.parametrize(
    "scoring",
    [make_scorer(lambda truth, predicted: 0), lambda model, X, y: 0],
    ids=["scorer", "function"],
)
def test_a_search_that_cannot_score_by_weight_is_refused(inner, scoring):
    model = ECOCClassifier("ovo", learner=search(inner, scoring=scoring)).fit(X, y)
    with pytest.raises(InputError, match="cannot use the rows' weights"):
        model.fit(X, y, WEIGHTS)


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning", "ignore::FutureWarning")
def test_a_search_may_hold_a_learner_with_folds_of_its_own():
    learner = search(scaled(LogisticRegressionCV(Cs=2, cv=2)))
    model = ECOCClassifier(learner=learner).fit(X[50:], y[50:], 1 + 1e6 * (y[50:] == 2))
    assert np.mean(model.predict(X[50:]) == 2) > 0.55


def test_a_weighted_search_finds_nothing_in_noise():
    rng = np.random.default_rng(0)
    noise, labels = rng.normal(size=(400, 5)), rng.integers(2, size=400)
    learner = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, None]})
    model = ECOCClassifier(learner=learner).fit(noise, labels, rng.uniform(1, 2, 400))
    assert model.estimators_[0].best_score_ < 0.6


NEIGHBOURS = KNeighborsClassifier()
REFUSERS = {
    "search": search(scaled(NEIGHBOURS)),
    "one candidate": search(scaled(GaussianNB()), {"last": [GaussianNB(), NEIGHBOURS]}),
    "stack": StackingClassifier([("a", NEIGHBOURS)], cv=2),
    "selection": make_pipeline(RFECV(DecisionTreeClassifier()), NEIGHBOURS),
    "calibrated": CalibratedClassifierCV(NEIGHBOURS, cv=2),
}


@routing_or_not
@pytest.mark.parametrize("learner", REFUSERS.values(), ids=REFUSERS)
def test_a_learner_that_would_validate_on_copies_is_refused(learner, routing):
    refused = pytest.raises(InputError, match=r"tests on copies.*choose a learner that takes")
    with config_context(enable_metadata_routing=routing), refused:
        ECOCClassifier("ovo", learner=learner).fit(X, y, WEIGHTS)


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning")
@pytest.mark.parametrize(
    "learner", [NEIGHBOURS, VotingClassifier([("a", GaussianNB()), ("b", NEIGHBOURS)]), "OneR"]
)
def test_any_other_learner_gets_a_sample_by_weight(learner):
    model = ECOCClassifier("ovo", "hamming", learner=learner).fit(X, y, 1 + 500 * (y == 2))
    assert np.mean(model.predict(X) == 2) > 0.55


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning")
def test_weights_that_only_drop_rows_need_no_resampling():
    model = ECOCClassifier(learner=NEIGHBOURS).fit(X[50:], y[50:], 2.0 * (np.arange(100) % 2))
    assert model.estimators_[0].n_samples_fit_ == 50


@pytest.mark.parametrize("strategy", ["quick", "batch", "full"])
def test_a_pipeline_refuses_missing_values_under_every_strategy(strategy):
    model = ECOCClassifier("ovo", strategy=strategy, learner=scaled(NEIGHBOURS)).fit(X, y)
    with pytest.raises(ValueError, match="NaN"):
        model.predict(np.full((2, 4), np.nan))


def test_a_rejected_row_is_wrong_whatever_its_label():
    def score(label):
        model = ECOCClassifier("ova", reject="internal:0.49", reject_label=label)
        return model.set_params(learner=GaussianNB()).fit(X, y).score(X, y, WEIGHTS)

    assert score(1) == score(2) == score(None) < 0.9


@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(class_weight={0: 1, 1: 50}),
        scaled(DecisionTreeClassifier(class_weight={1: 50})),
        search(scaled(DecisionTreeClassifier()), {"last__class_weight": [None, {0: 1, 1: 50}]}),
        GaussianNB(priors=[0.1, 0.9]),
    ],
    ids=["bare", "pipeline", "searched", "priors"],
)
def test_a_learners_own_class_weights_are_refused_above_two_classes(learner):
    with pytest.raises(InputError, match=r"two sides.*ECOCClassifier's class_weight"):
        ECOCClassifier("ovo", learner=learner).fit(X, y)


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning")
def test_on_two_classes_they_are_the_learners_own_or_refused():
    learner, rows, two = LogisticRegression(class_weight={0: 1, 1: 50}), X[50:], y[50:] - 1
    ours = ECOCClassifier("ova", "hamming", learner=learner).fit(rows, two).predict(rows)
    assert ours.tolist() == learner.fit(rows, two).predict(rows).tolist()
    with pytest.raises(InputError, match="first class as \\+1"):
        ECOCClassifier([[1], [-1]], learner=learner).fit(rows, two)
    with pytest.raises(InputError, match="labelled 1 is number 0"):
        ECOCClassifier(learner=learner).fit(rows, two + 1)


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning")
def test_balancing_each_column_is_no_mistake():
    learner = DecisionTreeClassifier(class_weight="balanced")
    assert ECOCClassifier("ovo", learner=learner).fit(X, y).score(X, y) == 1


def test_options_of_a_weka_learner_or_a_spec_go_in_its_text():
    with pytest.raises(InputError, match="learner='J48 -M 3'"):
        ECOCClassifier().set_params(learner__M=3)
    with pytest.raises(InputError, match="code='random:30'"):
        ECOCClassifier("random").set_params(code__columns=3)
    assert ECOCClassifier().set_params(learner=LogisticRegression(), learner__C=3).learner.C == 3
