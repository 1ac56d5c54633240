"""Importance and contributions, against scikit-learn's and shap's."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from support import COMMAND, spawn, sweep

import wekaecoc
from wekaecoc import InputError, Runner, Scheme


def made_up(width=4, rows=60):
    """Three classes, which the first two attributes decide."""
    X = np.random.default_rng(0).normal(size=(rows, width)).round(2)
    return X, np.where(X[:, 0] > 0.4, "a", np.where(X[:, 1] > 0, "b", "c"))


def in_order(model, report, column):
    names = [attribute.name for attribute in model.header.header.features]
    return report.to_frame().set_index("attribute")[column][names].to_numpy()


def probabilities(model, X):
    return model.predict(X, probabilities=True).probabilities


@pytest.mark.slow
@pytest.mark.parametrize("weighted", [True, False])
def test_importance_is_scikit_learns(weighted):
    X, y = made_up(3)
    weights = np.where(y == "a", 6.0, 1.0) if weighted else np.ones(len(y))
    data = wekaecoc.load(X, y, weights=weights)
    model = wekaecoc.train(data, Scheme("ova"))

    def score(_, X, y, sample_weight):
        of_truth = probabilities(model, X)[np.arange(len(y)), y]
        return np.average(np.log(np.maximum(of_truth, 0.001)), weights=sample_weight)

    arguments = {"scoring": score, "sample_weight": weights, "n_repeats": 40, "random_state": 0}
    theirs = permutation_importance(LogisticRegression(), X, data.true_classes, **arguments)
    ours = model.explain(data, repeats=200)
    three_errors = 3 * theirs.importances_std * np.sqrt(1 / 40 + 1 / 200)
    assert (
        abs(in_order(model, ours, "importance") - theirs.importances_mean) <= three_errors
    ).all()
    assert in_order(model, ours, "deviation") == pytest.approx(theirs.importances_std, rel=0.35)
    assert ours.settings["log_loss"] == pytest.approx(-score(None, X, data.true_classes, weights))


@pytest.mark.slow
@pytest.mark.parametrize(("width", "tolerance"), [(5, 1e-9), (12, 0.005)])
def test_contributions_are_shaps_exact_values(width, tolerance):
    import shap

    X, y = made_up(width)
    model = wekaecoc.train(wekaecoc.load(X, y), Scheme("ovo", learner="NaiveBayes"))
    X = X[:12]
    target = probabilities(model, X)[2].argmax()
    theirs = shap.ExactExplainer(lambda X: probabilities(model, X)[:, target], X)(X[2:3])
    ours = model.explain(X, 3, repeats=300)
    assert in_order(model, ours, "contribution") == pytest.approx(theirs.values[0], abs=tolerance)
    assert ours.settings["mean_probability"] == pytest.approx(theirs.base_values[0])
    assert ("Standard errors" in ours.tables[0].note) == (width > 10)


def test_importance_is_the_mean_rise_over_all_pairs_of_rows():
    X, y = made_up(2, 20)
    model = wekaecoc.train(data := wekaecoc.load(X, y), Scheme("ova"))
    pairs = np.column_stack([np.tile(X[:, 0], 20), X[:, 1].repeat(20)])
    before, after = (
        model.predict(rows, probabilities=True).to_dict()["log_loss"]
        for rows in (data, wekaecoc.load(pairs, y.repeat(20), like=model.header))
    )
    importance = in_order(model, model.explain(data, repeats=100), "importance")
    assert importance[0] == pytest.approx(after - before, rel=0.1)


SCHEMES = [
    Scheme("ovo"),
    Scheme("ova", views="subspace:0.5"),
    Scheme("ova", filters=["PrincipalComponents"]),
    Scheme("ovo", learner="IBk -K 3"),
    Scheme("ovo", learner="IBk -K 3", views="subspace:0.9"),
    Scheme("ovo", "weka-vote", learner="SMO"),
    Scheme("ovo", calibrate=True),
]


@pytest.mark.parametrize("width", sweep([13, 4], 2))
@pytest.mark.parametrize("scheme", sweep(SCHEMES), ids=str)
def test_contributions_add_up_on_weighted_rows_with_missing_values_and_classes(scheme, width):
    X, y = made_up(width)
    X[::7, 1] = X[::5, 2] = np.nan
    weights = np.arange(60) % 4
    data = wekaecoc.load(X, [None] * 3 + list(y[3:]), weights=weights)
    model = wekaecoc.train(data, scheme)
    report, every = model.explain(data, 8), probabilities(model, data)
    target, runner_up = np.argsort(-every[7], kind="stable")[:2]
    mean = np.average(every[:, target], weights=weights)
    assert report.to_frame()["contribution"].sum() == pytest.approx(every[7, target] - mean)
    assert report.settings["class"] == data.labels[target]
    assert every[7, data.labels.index(report.settings["runner_up"])] == every[7, runner_up]
    assert in_order(model, report, "value") == pytest.approx(X[7], nan_ok=True)
    assert len(model.explain(data).to_frame()) == width


def test_sparse_rows_are_explained_as_dense_ones_and_a_seed_repeats():
    X, y = made_up(25)
    X[np.abs(X) < 0.4] = 0
    model = wekaecoc.train(wekaecoc.load(X, y), Scheme("ova"))
    in_trees = " ".join(map(model.dichotomizer, (1, 2, 3))).split()
    for row in (None, 2):
        plain, thin, other = (
            model.explain(wekaecoc.load(values, y, like=model.header), row, sample=20, seed=seed)
            for values, seed in [(X, 1), (sparse.csr_array(X), 1), (X, 2)]
        )
        assert plain.tables[0].rows == thin.tables[0].rows != other.tables[0].rows
        assert {cells[0] for cells in plain.tables[0].rows if cells[2]} <= set(in_trees)


def test_a_pipeline_over_a_frame_is_explained_by_the_frames_columns():
    X, _ = made_up(2)
    colours = np.resize(["red", "green", "blue"], 60)
    frame = pd.DataFrame({"size": X[:, 0], "colour": colours})
    encoder = make_column_transformer((OneHotEncoder(), ["colour"]))
    data = wekaecoc.load(frame, np.resize(["a", "b", "c"], 60), feature="colour")
    scheme = Scheme("ova", learner=make_pipeline(encoder, LogisticRegression()))
    model = wekaecoc.train(data, scheme)
    first, second = model.explain(frame, 2).tables[0].rows
    assert (first[:2], second) == (("colour", "green"), ("size", X[1, 0], 0))
    assert model.explain(data).tables[0].rows[1] == ("size", 0, 0)


def test_a_rejected_row_names_its_rule_and_the_class_that_it_would_have():
    model = wekaecoc.train("glass", Scheme("ovo", learner="NaiveBayes", reject="confidence:0.9"))
    row = model.predict("glass").predicted.index(None)
    label = model.predict("glass", reject="none").predicted[row]
    findings = model.explain("glass", row + 1, sample=10).findings
    assert findings[0] == f"Row {row + 1} is rejected by the rule confidence:0.9."
    assert f"would be predicted as {label}" in findings[1]


def test_what_cannot_be_explained_is_refused():
    X, y = made_up()
    model = wekaecoc.train(wekaecoc.load(X, y))
    for data, arguments, message in [
        (X, {}, "needs 2 rows or more that have a class"),
        (X, {"row": 0}, "rows 1 to 60, and no row 0"),
        (X, {"row": 61}, "no row 61"),
        (X, {"row": 1.5}, "whole number"),
        (X[:1], {"row": 1}, "other rows"),
        (X, {"row": 1, "sample": 0}, "2 or more"),
        (X, {"row": 1, "repeats": 1}, "from 2 to 1000"),
    ]:
        with pytest.raises(InputError, match=message):
            model.explain(data, **arguments)


@pytest.mark.slow
def test_wide_data_is_refused_before_any_prediction_unless_it_is_sparse():
    X, y = made_up(10_000)
    heard = []
    runner = Runner(progress=lambda title, share: heard.append(share))
    data = wekaecoc.load(X, y)
    model = wekaecoc.train(data, Scheme("ova", learner=LogisticRegression()))
    for row in (None, 1):
        with pytest.raises(InputError, match="10,000 attributes"):
            model.explain(data, row, runner=runner)
    assert not heard
    thin = wekaecoc.load(sparse.csr_array(X * (X > 3.6)), y, like=model.header)
    report = model.explain(thin, runner=runner)
    assert len(heard) > 1 and heard == sorted(heard) and heard[-1] == 1
    assert len(report.to_frame()) == 10_000
    assert "and 9,960 more" in str(report) and len(str(report).splitlines()) < 60


@pytest.mark.slow
def test_the_command_writes_what_python_gives(tmp_path):
    model = wekaecoc.train("glass")
    model.save(tmp_path / "glass.ecoc")
    flags = "--row", 51, "--sample", 20, "--seed", 0, "--json"
    done = spawn(*COMMAND, "explain", "glass.ecoc", "glass", *flags, cwd=tmp_path)
    expected = model.explain("glass", 51, sample=20, seed=0).tables[0].to_records()
    assert json.loads(done.stdout)["tables"]["contributions"] == expected
    assert (tmp_path / "results" / "explain-contributions.png").exists()


@pytest.mark.slow
def test_a_loaded_model_of_trees_is_explained_with_no_java(tmp_path):
    wekaecoc.load("glass").to_frame().to_csv(tmp_path / "glass.csv", index=False)
    wekaecoc.train(tmp_path / "glass.csv").save(tmp_path / "glass.ecoc")
    program = (
        "import wekaecoc, jpype; model = wekaecoc.load_model('glass.ecoc');"
        "model.explain('glass.csv'); model.explain('glass.csv', 1); print(jpype.isJVMStarted())"
    )
    assert spawn(sys.executable, "-c", program, cwd=tmp_path).stdout == "False\n"


def test_a_new_class_is_left_out_aloud_and_a_wrong_answer_is_named(cli):
    X, y = made_up()
    wekaecoc.train(pd.DataFrame(X).assign(y=y), Scheme("ovo")).save("m.ecoc")
    pd.DataFrame(X).assign(y=["new", "new", *y[2:]]).to_csv("d.csv", index=False)
    said = " ".join(cli("explain", "m.ecoc", "d.csv").out.split())
    assert "leaves out 2 rows of classes that training never saw: new" in said
    assert "each of the 58 rows" in said and "no better" not in said
    assert "true class is new" in cli("explain", "m.ecoc", "d.csv", "--row", 1).out
    assert "true class" not in cli("explain", "m.ecoc", "d.csv", "--row", 3).out


def test_the_importances_of_a_useless_model_say_that_it_is():
    X, y = made_up()
    model = wekaecoc.train(wekaecoc.load(X, y), Scheme("ovo"))
    report = model.explain(wekaecoc.load(X[::-1], y))
    shares = np.unique(y, return_counts=True)[1] / len(y)
    assert f"class shares, at {-shares @ np.log(shares):.4f}" in report.findings[0]
