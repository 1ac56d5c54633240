import pickle
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits, load_iris
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import spawn

from wekaecoc import make_code
from wekaecoc.sklearn import ECOCClassifier

X, y = load_iris(return_X_y=True)
EXCEPTIONS = {
    f"check_sample_weight_equivalence_on_{kind}_data": "J48 counts rows as well as weights, and "
    "takes its thresholds from all training rows, even those of weight zero"
    for kind in ("dense", "sparse")
}
LEARNERS = {"J48": "J48", "estimator": LogisticRegression(max_iter=1000)}
both_kinds = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


@parametrize_with_checks(
    [ECOCClassifier(), ECOCClassifier(learner=LogisticRegression())],
    expected_failed_checks=lambda one: EXCEPTIONS if one.learner == "J48" else {},
)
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


@pytest.mark.slow
def test_an_estimator_starts_no_java_even_in_inner_folds():
    program = (
        "import jpype; from sklearn.datasets import load_iris; from sklearn.svm import SVC\n"
        "from wekaecoc.sklearn import ECOCClassifier\n"
        "X, y = load_iris(return_X_y=True)\n"
        "for code, rule in ('weka-random', 'cost:0.3'), ('ecoc-one', 'risk:0.4'):\n"
        "    one = ECOCClassifier(code, 'weka-log-loss', 'quick', rule, SVC(), calibrate=True)\n"
        "    assert one.fit(X, y).score(X, y) > 0.8\n"
        "print(jpype.isJVMStarted())"
    )
    ran = spawn(sys.executable, "-c", program)
    assert ran.stdout == "False\n", ran.stderr


def test_it_predicts_as_one_vs_rest_does_on_digits():
    X, y = load_digits(return_X_y=True)
    learner = LogisticRegression(max_iter=1000)
    ours = ECOCClassifier("ova", "linear-loss", learner=learner).fit(X[::2], y[::2])
    assert (ours.predict(X) == OneVsRestClassifier(learner).fit(X[::2], y[::2]).predict(X)).all()


class Counting(GaussianNB):
    rows = 0

    def predict_proba(self, X):
        Counting.rows += len(X)
        return super().predict_proba(X)


def test_early_stopping_asks_about_fewer_rows_for_the_same_classes():
    X, y = load_digits(return_X_y=True)
    found = {}
    for strategy in ("full", "quick", "batch"):
        model = ECOCClassifier("ovo", strategy=strategy, learner=Counting()).fit(X[:300], y[:300])
        Counting.rows = 0
        classes = model.model_.predict(X[300:400]).decision.classes.tolist()
        found[strategy] = classes, Counting.rows
        assert model.predict(X[300:400]).tolist() == classes
        assert Counting.rows == 2 * found[strategy][1]
    assert found["full"][0] == found["quick"][0] == found["batch"][0]
    assert found["full"][1] == 4500 > 2 * max(found["quick"][1], found["batch"][1])


def test_a_decision_function_goes_through_the_logistic_function():
    model = ECOCClassifier("ova", "weka-sum", learner=LinearSVC()).fit(X, y)
    chances = np.column_stack(
        [1 / (1 + np.exp(-m.decision_function(X))) for m in model.estimators_]
    )
    assert model.predict_proba(X) == pytest.approx(chances / chances.sum(axis=1, keepdims=True))


def test_the_learners_parameters_can_be_searched_and_the_result_pickled():
    search = GridSearchCV(ECOCClassifier(learner=SVC()), {"learner__C": [1e-4, 1]}, cv=2)
    assert search.fit(X, y).best_params_ == {"learner__C": 1}
    assert (pickle.loads(pickle.dumps(search)).predict_proba(X) == search.predict_proba(X)).all()


@both_kinds
def test_probabilities_serve_metrics_and_soft_voting(learner):
    model = ECOCClassifier(learner=learner, calibrate=True)
    scores = cross_validate(model, X, y, cv=2, scoring=["roc_auc_ovr", "neg_log_loss"])
    assert scores["test_roc_auc_ovr"].min() > 0.9
    assert scores["test_neg_log_loss"].min() > -np.log(3) / 2  # half that of a guess
    voting = VotingClassifier([("ours", model), ("bayes", GaussianNB())], voting="soft")
    assert voting.fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize("learner", ["NaiveBayesMultinomial", LinearSVC()], ids=str)
def test_sparse_text_stays_sparse(learner, monkeypatch):
    texts = [f"w{n % 3} v{n % 7} u{n}" for n in range(45)]
    monkeypatch.setattr(sparse.csr_matrix, "toarray", None)
    monkeypatch.setattr(sparse.csr_array, "toarray", None)
    model = make_pipeline(TfidfVectorizer(), ECOCClassifier("ovo", learner=learner))
    assert model.fit(texts, np.arange(45) % 3).predict(["w2 new", "w0"]).tolist() == [2, 0]


def test_weights_that_sum_to_one_still_let_j48_split():
    plain, small = ECOCClassifier().fit(X, y), ECOCClassifier().fit(X, y, np.full(150, 1 / 150))
    assert (small.predict_proba(X) == plain.predict_proba(X)).all()
    assert AdaBoostClassifier(ECOCClassifier(), n_estimators=3).fit(X, y).score(X, y) > 0.95


@pytest.mark.parametrize(
    "learner",
    ["J48", LogisticRegression(), make_pipeline(StandardScaler(), SVC()), KNeighborsClassifier(9)],
    ids=["J48", "takes weights", "pipeline", "resampled"],
)
def test_class_weight_reaches_every_kind_of_learner(learner):
    noise = np.random.default_rng(0).normal(size=(150, 1)).round(0)
    model = ECOCClassifier("ovo", learner=learner, class_weight={0: 1, 1: 20, 2: 1})
    assert np.mean(model.fit(noise, y).predict(noise) == 1) > 0.95


@both_kinds
def test_a_matrix_with_one_sided_columns(learner):
    matrix = np.hstack([make_code("ovo", 3).matrix, [[1, 0], [1, 0], [0, 0]]])
    model = ECOCClassifier(matrix, "loss-weighted", learner=learner).fit(X, y, 1.0 * (y != 1))
    assert (model.code_book_ == matrix).all()
    assert (model.predict(X[y != 1]) == y[y != 1]).all()


@pytest.mark.parametrize(("labels", "word"), [(y, -1), (np.array(list("abc"))[y], "unsure")])
def test_a_label_for_rejected_rows_lets_metrics_run(labels, word):
    model = ECOCClassifier("ova", reject="internal:0.49", reject_label=word)
    assert word in model.fit(X, labels).predict(X)
    scores = cross_validate(model, X, labels, cv=2, scoring=["accuracy", "f1_macro"])
    assert scores["test_f1_macro"].min() > 0


def test_prediction_follows_the_types_that_fit_saw():
    frame = pd.DataFrame({"word": ["a", "b", "c"] * 6, "flag": [True, False] * 9})
    labels = np.where(frame["flag"], "yes", frame["word"])
    for kind in (object, pd.ArrowDtype(pa.string())):
        model = ECOCClassifier(learner="J48 -M 1").fit(frame.astype({"word": kind}), labels)
        assert model.predict(frame.astype({"word": kind})).tolist() == labels.tolist()
        assert model.predict(pd.DataFrame({"word": [np.nan], "flag": [True]})) == ["yes"]
    steps = (
        make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["word", "flag"])),
        SVC(C=99),
    )
    piped = ECOCClassifier("decoc", "attenuated-hamming", learner=make_pipeline(*steps)).fit(
        frame, labels
    )
    assert piped.predict(frame).tolist() == labels.tolist()


def test_an_estimator_in_the_place_of_the_code_is_sent_to_learner():
    with pytest.raises(ValueError, match=r"ECOCClassifier\(learner=LinearSVC\(\)\)"):
        ECOCClassifier(LinearSVC()).fit(X, y)
