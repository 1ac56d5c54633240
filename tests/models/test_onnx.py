"""An exported graph, run by ONNX Runtime, gives what `predict` gives."""

import json

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from support import CLEAN, random_arff, saved

from wekaecoc import InputError, Scheme, load, load_model, train


def accurate(**changes):
    return Scheme.preset("accurate", code="random:24,zeros=0.2", **changes)


def run(model, frame, folder):
    model.export_to_onnx(folder / "m.onnx")
    onnx.checker.check_model(folder / "m.onnx", full_check=True)
    session = onnxruntime.InferenceSession(folder / "m.onnx")
    feed = {}
    for one in session.get_inputs():
        cells = frame if one.name == "X" else frame[[one.name]]
        is_text = one.type == "tensor(string)"
        feed[one.name] = (
            cells.astype(object).fillna("").to_numpy(object) if is_text else cells.to_numpy(float)
        )
    return session.run(["label", "probabilities"], feed)


def assert_same(model, frame, folder):
    """Gives the rows that the graph could not answer."""
    labels, probabilities = run(model, frame, folder)
    result, unanswered = (
        model.predict(frame, probabilities=True),
        np.isnan(probabilities).any(axis=1),
    )
    expected = np.array([label or "" for label in result.predicted], object)
    assert (labels == np.where(unanswered, "", expected)).all()
    assert np.allclose(probabilities[~unanswered], result.probabilities[~unanswered], 0, 1e-9)
    return unanswered


def features(name):
    data = load(name)
    return data.to_frame().drop(columns=data.attributes[data.class_index].name)


@pytest.mark.parametrize(
    "scheme",
    [
        Scheme(),
        Scheme.preset("quickecoc"),
        accurate(),
        accurate(calibrate=True, reject="cost:0.3"),
        Scheme("ovo", calibrate=True, reject="confidence:0.6"),
        Scheme("ova", reject="cost:0.4"),
        Scheme("decoc", "hamming", reject="risk:0.8"),
        Scheme("decoc", "bradley-terry:steps=3", calibrate=True),
        Scheme("ova", views="subspace:0.5"),
    ],
    ids=str,
)
def test_numeric_attributes(tmp_path, scheme):
    """Glass has an empty class."""
    model = train(load("glass").to_frame().iloc[::2], scheme)
    assert not assert_same(model, features("glass"), tmp_path).any()


@pytest.mark.parametrize("learner", ["J48", "J48 -B -A", "J48 -U -M 1"])
@pytest.mark.parametrize("name", ["autos", "soybean"])
def test_a_missing_value_gives_no_class_only_where_a_tree_tests_it(tmp_path, name, learner):
    frame = features(name)
    unanswered = assert_same(train(name, Scheme("random:5", learner=learner)), frame, tmp_path)
    has_missing = frame.isna().any(axis=1).to_numpy()
    assert unanswered.any() and not (unanswered & ~has_missing).any()


def test_views_fill_missing_values_so_every_row_gets_a_class(tmp_path):
    assert not assert_same(train("autos", accurate()), features("autos"), tmp_path).any()


@pytest.mark.parametrize("seed", range(3))
def test_rows_that_lie_on_the_thresholds_of_sums(tmp_path, seed):
    """J48 cuts at a training row's own sum, so another order of adding would send it astray."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 6, (150, 12)) / 3).add_prefix("a")
    model = train(load(frame, rng.integers(0, 3, 150)), Scheme("ova", views="oblique:1"))
    frame.iloc[:3, :3] = [np.inf, -np.inf, np.nan]
    assert not assert_same(model, frame, tmp_path).any()


def test_two_classes_lone_leaves_and_awkward_names(tmp_path):
    frame = pd.DataFrame({"t0": [0.0, 1] * 10, "t1": ["?", "é", "é", "?"] * 5})
    for y in (["a", "b"] * 10, ["a"] * 18 + ["b"] * 2):
        model = train(load(frame, y, feature=["t0", "t1"]))
        assert not assert_same(model, frame, tmp_path).any()
        assert len(run(model, frame[:0], tmp_path)[0]) == 0
    labels, _ = run(model, frame.assign(t1="new"), tmp_path)
    assert set(labels) == {""}
    facts = {
        one.key: json.loads(one.value) for one in onnx.load(tmp_path / "m.onnx").metadata_props
    }
    assert facts == {"classes": ["a", "b"], "attributes": ["t0", "t1"]}


@pytest.mark.parametrize(
    ("scheme", "part"),
    [
        ({"learner": "NaiveBayes"}, "learner"),
        ({"learner": LogisticRegression()}, "learner"),
        ({"filters": "Standardize"}, "filter"),
        ({"decoder": "bradley-terry"}, "decoder bradley-terry"),
        ({"decoder": "euclidean"}, "decoder euclidean"),
        ({"reject": "external:1"}, "reject rule external:1"),
        ({"reject": "margin:1"}, "reject rule margin:1"),
        ({"strategy": "sample:0.1"}, "strategy sample"),
    ],
    ids=str,
)
def test_anything_else_is_refused_by_name(tmp_path, scheme, part):
    with pytest.raises(InputError, match=f"cannot carry .*{part}"):
        train(CLEAN, Scheme("ova", **scheme)).export_to_onnx(tmp_path / "m.onnx")
    assert not (tmp_path / "m.onnx").exists()


def test_dates_costs_and_numbers_for_missing_are_refused(tmp_path):
    models = {
        "date attribute d": train(saved(tmp_path, random_arff(0))),
        "least-cost": train(CLEAN, Scheme(least_cost=True), costs=1 - np.eye(3)),
        "a number in missing": train(load(load(CLEAN).to_frame(), missing=["-999"])),
    }
    for part, model in models.items():
        with pytest.raises(InputError, match=part):
            model.export_to_onnx(tmp_path / "m.onnx")


def test_the_command_picks_onnx_by_the_files_name(cli, tmp_path):
    train("glass", Scheme("ova", reject="margin:1")).save(model := tmp_path / "m.ecoc")
    cli("export", model, "-o", tmp_path / "g.onnx").refused("margin:1")
    for _ in range(2):  # It replaces its own output.
        assert cli("export", model, "-o", tmp_path / "g.onnx", "--reject", "none").status == 0
    session, X = onnxruntime.InferenceSession(tmp_path / "g.onnx"), load("glass").X
    expected = load_model(model).predict(X, reject="none").predicted
    assert session.run(["label"], {"X": X})[0].tolist() == expected


@pytest.mark.parametrize("scheme", [Scheme(), Scheme("ovo"), accurate()], ids=str)
def test_no_root_looks_like_a_leaf_to_an_older_runtime(tmp_path, scheme):
    """Up to 1.28, ONNX Runtime would give wrong answers, or crash."""
    train("glass", scheme).export_to_onnx(tmp_path / "m.onnx")
    nodes = onnx.load(tmp_path / "m.onnx").graph.node
    trees = next(node for node in nodes if node.op_type == "TreeEnsemble")
    ids = {attribute.name: np.array(attribute.ints) for attribute in trees.attribute}
    assert (ids["nodes_truenodeids"] != ids["nodes_falsenodeids"])[ids["tree_roots"]].all()
