"""The strategy `fastest`: what it chooses, and that it chooses the same on every path."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import wekaecoc
from wekaecoc import Runner, Scheme, evaluate, load, load_model
from wekaecoc.decoding import CellCosts, TrainingSummary
from wekaecoc.decoding.strategies.quick import Quick
from wekaecoc.decoding.strategies.sample import Sample
from wekaecoc.sklearn import ECOCClassifier
from wekaecoc.training.plan import Plan


def clouds(classes, rows=10):
    rng, y = np.random.default_rng(classes), np.arange(classes).repeat(rows)
    return rng.normal(rng.normal(size=(classes, 16))[y]), y


@pytest.mark.parametrize(
    ("scheme", "classes", "expected"),
    [
        (Scheme("ovo"), 26, "quick"),
        (Scheme("ovo", "exponential-loss"), 26, "quick"),
        (Scheme("ovo", "beta-density"), 26, "full"),  # The kernel does not cover it.
        (Scheme("ovo", views="rotation"), 26, "full"),
        (Scheme("ovo"), 4, "full"),
        (Scheme(), 26, "full"),
        (Scheme("ternary:3"), 12, "full"),
        (Scheme("ovo", learner="IBk"), 26, "quick"),
        (Scheme("default", learner="IBk"), 26, "batch"),
        (Scheme("ovo", learner="SMO"), 26, "quick"),
        (Scheme("default", learner="SMO"), 26, "full"),
        (Scheme("ovo", learner=SVC()), 26, "quick"),
        (Scheme("default", learner=make_pipeline(StandardScaler(), SVC())), 26, "batch"),
        (Scheme("ovo", learner=LinearSVC()), 26, "full"),
        (Scheme("ova", learner=LinearSVC()), 150, "full"),
    ],
    ids=str,
)
def test_the_choice(scheme, classes, expected):
    plan = Plan.of(replace(scheme, strategy="fastest"), load(*clouds(classes, 2)), 1)
    training = TrainingSummary.of(plan.code, np.arange(classes), np.full(classes, 200.0))
    costs = CellCosts(plan.policy.decoder, plan.code, training)
    assert plan.policy.strategy.chosen(costs, np.inf).name == expected


@pytest.mark.parametrize(
    ("code", "learner", "same_as"),
    [("ovo", "J48", "quick"), ("bch:15", "J48", "full"), ("bch:15", "IBk", "batch")],
)
def test_the_counts_are_the_same_live_cached_and_saved(tmp_path, code, learner, same_as):
    data, test = load(*clouds(9, 20)), load(*clouds(9, 3))
    scheme = Scheme(code, strategy="fastest", learner=learner)
    wekaecoc.train(data, scheme).save(tmp_path / "m")
    model = load_model(tmp_path / "m")
    expected = model.predict(test, strategy=same_as).decision
    for result in (
        evaluate(data, scheme, test=test),
        evaluate(data, scheme, test=test, runner=Runner(cache=tmp_path / "cache")),
        model.predict(test),
    ):
        assert result.decision.classes.tolist() == expected.classes.tolist()
        assert result.decision.evaluations.tolist() == expected.evaluations.tolist()
        assert result.settings["strategy"] == "fastest"
        why = result.to_dict()["every_column_because"]
        assert why == ("asking them all is the fastest" if same_as == "full" else None)


def test_stored_outputs_are_raced_in_java(monkeypatch):
    monkeypatch.setattr(Quick, "run", None)
    results = wekaecoc.evaluate_all(
        "zoo", [Scheme("ovo", name, "quick") for name in ("hamming", "linear-loss")], folds=2
    )
    assert all(result.mean_evaluations < 21 for result in results)


@pytest.mark.parametrize(
    ("code", "named", "stops_early"),
    [
        ("ovo", {}, True),
        ("bch:15", {}, False),
        ("ovo", {"strategy": "full"}, False),
        ("bch:15", {"strategy": "quick"}, True),
    ],
)
def test_the_estimator_takes_it_unless_a_strategy_is_named(code, named, stops_early):
    X, y = clouds(9)
    model = ECOCClassifier(code, **named).fit(X, y)
    ensemble = model.model_._ensemble
    before = ensemble.calls
    model.predict(X)
    assert (ensemble.calls - before < len(X) * model.code_book_.shape[1]) == stops_early


def test_the_estimator_keeps_a_strategy_that_is_not_exact(monkeypatch):
    runs, run = [], Sample.run
    monkeypatch.setattr(Sample, "run", lambda *given: runs.append(run(*given)))
    X, y = clouds(4)
    ECOCClassifier(strategy="sample:0.1", learner=LinearSVC()).fit(X, y).predict(X)
    assert runs


def test_a_class_with_no_rows_does_not_hide_one_vs_one():
    fastest, quick = (
        evaluate("glass", Scheme("ovo", strategy=name, learner="NaiveBayes"), folds=2)
        for name in ("fastest", "quick")
    )
    assert fastest.mean_evaluations == quick.mean_evaluations < 15
