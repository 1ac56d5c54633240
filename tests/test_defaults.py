"""A scheme that names nothing gives the right answer."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_classification
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.tree import DecisionTreeClassifier
from support import CLEAN

import wekaecoc
from wekaecoc import Scheme, decode, evaluate, load, make_code, train
from wekaecoc.sklearn import ECOCClassifier
from wekaecoc.training.plan import Plan

TREE = DecisionTreeClassifier()


def test_a_linear_learner_does_as_well_as_one_vs_rest():
    X, y = load_iris(return_X_y=True)
    assert cross_val_score(ECOCClassifier(learner=LogisticRegression()), scale(X), y).mean() >= 0.9


def test_two_classes_get_the_learners_own_probabilities_and_ranking():
    X, y = make_classification(300, weights=[0.9], flip_y=0.1, random_state=0)
    own = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    model = ECOCClassifier(learner=LogisticRegression()).fit(X, y)
    assert model.predict_proba(X)[:, 1] == pytest.approx(0.01 + 0.98 * own)
    assert roc_auc_score(y, model.decision_function(X)) == roc_auc_score(y, own)


def test_a_class_tree_is_decoded_down_its_paths():
    assert evaluate("zoo", Scheme("decoc")).accuracy > 0.9


@pytest.mark.parametrize("strategy", ["full", "quick", "batch"])
@pytest.mark.parametrize("decoder", [None, "loss-weighted"])
def test_a_class_with_no_training_rows_never_wins(decoder, strategy):
    result = evaluate("autos", Scheme("ova", decoder, strategy), folds=2)
    assert result.labels[0] == "-3"
    assert "-3" not in result.predicted


def test_loss_weighted_is_not_misled_by_empty_and_tiny_classes():
    schemes = [Scheme("ovo", name) for name in ("loss-weighted", "loss-weighted:0")]
    mended, published = wekaecoc.evaluate_all("autos", schemes, folds=2)
    assert (mended.accuracy > 0.6, published.correct) == (True, 69)
    X = np.repeat([0.0, 1, 2, 2, 2], [20, 20, 20, 1, 1])[:, None]
    data = load(X, np.repeat(["a", "b", "c", "rare", "rarer"], [20, 20, 20, 1, 1]))
    assert train(data, schemes[0]).predict(data).correct == 60


def test_deciding_by_least_cost_lowers_the_cost():
    costs = [[0, 1, 5, 5], [1, 0, 5, 5], [10, 10, 0, 2], [5, 5, 2, 0]]
    results = wekaecoc.evaluate_all("vehicle", [Scheme(), Scheme(least_cost=True)], costs=costs)
    plain, cheapest = (result.to_dict()["average_cost"] for result in results)
    assert cheapest < plain


@pytest.mark.parametrize(
    ("learner", "classes", "code"),
    [
        *((name, 5, "exhaustive") for name in ("J48", "REPTree", "JRip", "PART", TREE)),
        ("FilteredClassifier", 9, "bch:63"),
        (make_pipeline(StandardScaler(), TREE), 5, "exhaustive"),
        (GridSearchCV(TREE, {"max_depth": [2, 4]}), 5, "exhaustive"),
        *((name, 5, "ovo") for name in ("SMO", "RandomForest", "Bagging", "NaiveBayes")),
        (BaggingClassifier(TREE), 5, "ovo"),
        (LogisticRegression(), 50, "ovo"),
        (LogisticRegression(), 51, "ova"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_unnamed_code_suits_the_learner(learner, classes, code):
    data = load(np.zeros((2 * classes, 1)), np.arange(2 * classes) % classes)
    assert Plan.of(Scheme(learner=learner), data, 1).code.spec == code
    study = Plan.of(Scheme.preset("quickecoc", learner=learner), data, 1)
    assert study.code.spec == make_code("default", classes).spec


@pytest.mark.parametrize("rule", ["external:1", "internal:0.2", "cascade:0.2,1"])
def test_the_rules_on_hamming_distances_bring_their_decoder(rule):
    named = evaluate(CLEAN, Scheme(None, "hamming", reject=rule), test=CLEAN).predicted
    assert evaluate(CLEAN, Scheme(reject=rule), test=CLEAN).predicted == named
    assert train(CLEAN).predict(CLEAN, reject=rule).predicted == named
    assert decode([[0.9, 0.9, 0.9]], make_code("ova", 3), reject=rule).classes.tolist() == [-1]


def test_curve_draws_each_rule_under_the_decoder_that_it_would_get():
    points = wekaecoc.curve("zoo", folds=2).to_frame("points")
    decoders = dict(zip(points["rule"], points["decoder"], strict=True))
    assert {decoders[rule] for rule in ("external", "internal", "cascade")} == {"hamming"}
    assert decoders["confidence"] == "likelihood"


@pytest.mark.parametrize("decoder", ["hamming", "laplacian", "weka-vote"])
def test_ties_are_counted_where_every_column_was_evaluated(decoder):
    model = train("glass", Scheme("ovo", decoder, learner="DecisionStump"))
    full = model.predict("glass", scores=True)
    scores = full.decision.scores
    tied = np.count_nonzero((scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1)
    assert full.to_dict()["rows_tied"] == tied > 0
    assert model.predict("glass", strategy="quick").to_dict()["rows_tied"] is None


@pytest.mark.filterwarnings("error::wekaecoc.DataWarning")
@pytest.mark.parametrize(
    "scheme", [Scheme(learner="SMO"), Scheme("ova", "hamming", learner="Logistic -R 1e5")], ids=str
)
def test_hard_outputs_and_a_named_hard_decoder_give_no_warning(scheme):
    assert evaluate("vehicle", scheme, folds=2).instances == 846
