"""Views and presets, through every way of training and predicting."""

import json
import pickle
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from support import random_arff, saved

import wekaecoc
from wekaecoc import InputError, Runner, Scheme, evaluate, load, train
from wekaecoc.decoding.outputs import every_output
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.sklearn import ECOCClassifier
from wekaecoc.training.scheme import PRESETS
from wekaecoc.views import View

SMALL = Scheme("random:10,zeros=0.2", "loss-weighted", views="oblique:4,share=0.5")


@pytest.fixture
def rows(tmp_path):
    def made(**form):
        data = load(saved(tmp_path, random_arff(1, empty=1, missing=0.1, **form)))
        return data, load(saved(tmp_path, random_arff(1, 130, empty=1, missing=0.2)), like=data)

    return made


@pytest.mark.parametrize(
    ("changes", "form"),
    [
        ({}, {"weights": True}),
        ({"views": "subspace:0.5,3", "learner": "IBk -K 3"}, {"weights": True, "sparse": True}),
        ({"views": "rotation:7", "code": "decoc", "filters": "Standardize"}, {}),
        ({"learner": LogisticRegression(), "views": "oblique:6,share=0.2", "code": "ova"}, {}),
    ],
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_every_path_gives_the_same_answers(rows, tmp_path, changes, form):
    (data, test), scheme = rows(**form), replace(SMALL, **changes)
    cached = Runner(jobs=1, cache=tmp_path / "cache")
    live = evaluate(data, scheme, test=test, scores=True)
    cold, warm = (evaluate(data, scheme, test=test, scores=True, runner=cached) for _ in range(2))
    assert warm.to_dict()["dichotomizers"]["cached"] == (~live.code.repeated).sum()

    model = train(data, scheme)
    model.save(tmp_path / "model")
    models = [wekaecoc.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))]
    for result in (cold, warm, *(one.predict(test, scores=True) for one in models)):
        np.testing.assert_array_equal(result.decision.scores, live.decision.scores)
    assert models[0].view(1) == model.view(1)
    for strategy in ("quick", "batch"):
        assert model.predict(test, strategy=strategy).predicted == live.predicted


@pytest.mark.slow
def test_dask_gives_the_same_answers(rows):
    from distributed import LocalCluster

    data, test = rows()
    own = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=1, processes=False, **own) as cluster:
        runner = Runner(scheduler=cluster.scheduler_address)
        far = evaluate(data, SMALL, test=test, scores=True, runner=runner)
    near = evaluate(data, SMALL, test=test, scores=True)
    np.testing.assert_array_equal(far.decision.scores, near.decision.scores)


def test_views_see_only_the_training_rows_of_each_inner_fold(rows, monkeypatch):
    from wekaecoc.views.viewer import FeatureStatistics

    (data, test), sizes, survey = rows(), [], FeatureStatistics.of
    monkeypatch.setattr(
        FeatureStatistics, "of", lambda rows: sizes.append(len(rows)) or survey(rows)
    )
    evaluate(data, replace(SMALL, calibrate=True, reject="cost:0.3"), test=test)
    *inner, whole = sizes
    assert whole == (data.true_classes >= 0).sum()
    assert (len(inner), sum(inner)) == (3, 2 * whole)


def test_equal_cells_under_different_views_are_different_models():
    X = np.random.default_rng(1).normal(size=(300, 6))
    data, test = (load(part, part.sum(axis=1) > 0) for part in (X[:100], X[100:]))
    same = np.tile([[-1], [1]], 12)
    plain, viewed = (evaluate(data, Scheme(same, views=v), test=test) for v in (None, "oblique:2"))
    assert [r.to_dict()["dichotomizers"]["tuned"] for r in (plain, viewed)] == [1, 6]
    assert [r.to_dict()["repeated_columns"] for r in (plain, viewed)] == [11, 6]
    assert viewed.correct > plain.correct + 20


def test_only_the_views_that_are_asked_transform_rows(rows, monkeypatch):
    data, test = rows()
    fitted = train(data, SMALL)._fitted
    every = every_output(fitted.outputs(WekaRows.whole(test)), np.arange(len(test)), 10)
    counts, features = [], View.features
    monkeypatch.setattr(View, "features", lambda v, X: counts.append(len(X)) or features(v, X))
    outputs = fitted.outputs(WekaRows.whole(test))
    for asked, columns in [([7, 3, 3], [5, 4, 6]), ([7], [7]), ([9, 7], [4, 9])]:
        answers = outputs(np.array(asked), np.array(columns))
        np.testing.assert_array_equal(answers, every[asked, columns])
    assert counts == [2, 2, 2]  # The second round needed none, and the first view was never asked.


@pytest.mark.parametrize("learner", ["IBk -K 3 -I", "LWL"])
def test_a_learner_that_remembers_rows_meets_those_that_it_is_not_asked_about(learner):
    rng, y = np.random.default_rng(1), np.arange(30) % 3
    data = load(rng.normal(y[:, None], 1, (30, 3)), y)
    test = WekaRows.whole(load(np.array([[90.0, 0, 0], [1, 1, 1]]), like=data))
    fitted = train(data, Scheme("ova", learner=learner, views="subspace:1"))._fitted
    plain = train(data, Scheme("ova", learner=learner))._fitted
    answers = []
    for outputs in (fitted.outputs(test), plain.outputs(test)):
        if plain.dichotomizers.in_order:
            every_output(outputs, np.array([0]), 3)
        answers.append(every_output(outputs, np.array([1]), 3))
    np.testing.assert_array_equal(*answers)


def test_show_prints_a_view_and_export_refuses(cli):
    cli("train", "glass", "--code", "random:6", "--views", "oblique:4", "-o", "m.ecoc")
    shown = cli("show", "m.ecoc", "--column", 5).out
    assert wekaecoc.load_model("m.ecoc").view(6) in shown.partition("=== View 2, of column 5")[2]
    assert "sum1 = " in cli("show", "m.ecoc").out
    refused = cli("export", "m.ecoc", "-o", "m.model")
    assert (refused.status, refused.err.count("\n")) == (2, 1)
    assert "cannot carry views; train with --views none" in refused.err
    with pytest.raises(InputError, match="has no views"):
        train("zoo", Scheme("ova")).view(1)


def test_diagnose_sets_the_views_beside_none():
    scheme = Scheme("random:12", views="subspace:0.3,3")
    table = wekaecoc.diagnose("vehicle", scheme, folds=2).to_frame("views").set_index("views")
    for views, accuracy in table["accuracy"].items():
        result = evaluate("vehicle", replace(scheme, views=views), folds=2)
        assert accuracy == pytest.approx(result.correct / result.instances)
    plain, viewed = table.to_dict("records")
    assert viewed["other_view"] < plain["other_view"]
    assert viewed["other_view"] < viewed["correlation"] < viewed["same_view"]


def test_a_scheme_with_views_is_no_twin_of_wekas():
    ours = [Scheme("ova", "weka-sum", views=views) for views in ("subspace:0.3,7", None)]
    weka = "MultiClassClassifier -W weka.classifiers.trees.J48"
    assert len(wekaecoc.compare("zoo", [*ours, weka], folds=2).to_frame("twins")) == 1


def test_raw_text_has_no_views():
    classifier = ECOCClassifier(
        learner=make_pipeline(CountVectorizer(), LogisticRegression()), views="oblique"
    )
    with pytest.raises(InputError, match="vectorise"):
        classifier.fit(["a b", "c d", "e f"], [0, 1, 2])


def test_an_estimator_gets_views_of_a_frame_with_labels_and_gaps():
    rng, y = np.random.default_rng(1), np.arange(60) % 3
    X = pd.DataFrame({"size": rng.normal(y, 0.2), "kind": np.array(list("abc"))[y], "same": 1.0})
    X.loc[::7, "size"] = np.nan
    classifier = ECOCClassifier("ovo", learner=LogisticRegression(), views="oblique:2")
    assert clone(classifier).fit(X, y).score(X, y) == 1
    assert len(classifier.fit(X, y).estimators_) == 3


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_the_same_scheme_in_both_classes(name):
    parameters = ECOCClassifier.preset(name, reject="margin:0.1").get_params(deep=False)
    shared = {key: parameters[key] for key in [*PRESETS[name], "reject"]}
    assert Scheme(**shared) == Scheme.preset(name, reject="margin:0.1") != Scheme.preset(name)


def test_flags_override_a_preset_and_results_spell_it_out(cli):
    def settings(*flags):
        ran = cli("evaluate", "zoo", "-x", 2, "--json", "--preset", "accurate", *flags)
        found = json.loads(ran.out)["settings"]
        return [found["code"], found["views"], found["learner"][-3:], found["learner_options"]]

    own = PRESETS["accurate"]
    assert settings("--code", "ova") == ["ova", own["views"], "J48", own["learner"].split()[1:]]
    assert settings("--views", "none", "--", "-C", "0.1") == [
        "random:240,zeros=0.3",
        None,
        "J48",
        ["-C", "0.1"],
    ]
    assert settings("--code", "ova", "-W", "IBk")[2:] == ["IBk", []]
    assert "unknown preset 'best'" in cli("evaluate", "zoo", "--preset", "best").err


def test_compare_takes_a_preset_as_a_flag_and_from_a_file(cli, tmp_path):
    text = 'data = ["zoo"]\nscheme = [{preset = "accurate", code = "ova", views = "rotation"}]'
    scheme = Scheme.preset("accurate", code="ova", views="rotation")
    flags = ["zoo", "--scheme", "--preset accurate --code ova --views rotation"]
    for words in (flags, [saved(tmp_path, text, "run.toml")]):
        (row,) = json.loads(cli("compare", *words, "-x", 2, "--json").out)["tables"]["results"]
        assert row["scheme"] == str(scheme)


def test_the_accurate_preset_beats_the_default_and_gives_no_warning():
    with warnings.catch_warnings(action="error"):
        ours = evaluate("vehicle", Scheme.preset("accurate", code="random:80,zeros=0.3"), folds=2)
    assert ours.correct > evaluate("vehicle", folds=2).correct + 30


def test_a_power_sharpens_bradley_terry():
    def shares(decoder):
        return wekaecoc.decode(
            [[0.6, 0.3, 0.1]], wekaecoc.make_code("ova", 3), decoder, scores=True
        )

    assert shares("bradley-terry:2").scores[0] == pytest.approx(np.array([36, 9, 1]) / 46)
    with pytest.raises(InputError, match="power"):
        shares("bradley-terry:0")
