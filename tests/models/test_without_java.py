"""A saved model of J48 is plain data: the same answers with no Java, and no harm from damage."""

import json
import pickle
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from support import CLEAN, DATA, random_arff, saved, spawn

from wekaecoc import InputError, Scheme, load, load_model, train
from wekaecoc.jvm.bridge import java
from wekaecoc.learners.weka import stored, trees
from wekaecoc.models import archive
from wekaecoc.sklearn import ECOCClassifier


def entries(model, folder):
    model.save(folder / "m.ecoc")
    with zipfile.ZipFile(folder / "m.ecoc") as file:
        return {name: file.read(name) for name in file.namelist() if name != "checksums.json"}


def crafted(folder, parts):
    """A file of these entries, with the right checksums."""
    (folder / "crafted.ecoc").write_bytes(archive.pack(dict(parts)))
    return folder / "crafted.ecoc"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    data = saved(folder, random_arff(0, missing=0.1))
    return data, entries(train(data, Scheme("ova", learner="J48 -U -M 1")), folder)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("views", [None, "oblique:2,share=0.6", "subspace:0.5"])
def test_the_outputs_are_javas_to_the_last_bit(tmp_path, monkeypatch, views, seed):
    monkeypatch.setattr(stored, "_VALUES_IN_PAGE", 200)
    monkeypatch.setattr(trees, "_PAIRS_AT_ONCE", 50)
    like = {"missing": 0.2, "weights": seed == 1, "sparse": seed == 2, "empty": seed % 2}
    data = load(saved(tmp_path, random_arff(seed, **like)))
    learner = ["J48", "J48 -U -A -M 1", "J48 -B", "J48 -U -B -A"][seed]
    model = train(data, Scheme("ternary:3", learner=learner, views=views))
    model.save(tmp_path / "m")
    again = load_model(tmp_path / "m", trust="none")
    expected = model.predict(data, outputs=True).outputs
    assert again.predict(data, outputs=True).outputs.tobytes() == expected.tobytes()
    quick = [one.predict(data, strategy="quick").to_frame() for one in (model, again)]
    assert quick[0].equals(quick[1])
    assert again.dichotomizer(7) == model.dichotomizer(7)
    assert views is None or again.view(7) == model.view(7)


def test_a_class_that_is_not_last(tmp_path):
    data = load(CLEAN).to_frame()
    model = train(load(data[data.columns[[0, -1, 1, 2, 3]]], target="kind"), Scheme("ova"))
    again = pickle.loads(pickle.dumps(model))
    assert np.array_equal(*(one.predict(data, outputs=True).outputs for one in (model, again)))


def test_threads_share_a_loaded_model(plain, tmp_path):
    data, parts = load(plain[0]), plain[1]
    model = load_model(crafted(tmp_path, parts))
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: model.predict(data).predicted, range(8)))
    assert answers == [load_model(tmp_path / "crafted.ecoc").predict(data).predicted] * 8


@pytest.mark.parametrize(
    ("name", "dtype", "value"),
    [
        ("sizes", "<i4", 2**31 - 1),
        ("sizes", "<i4", -1),
        ("kinds", "i1", 9),
        ("kinds", "i1", 0),
        ("features", "<i4", -1),
        ("features", "<i4", 4),
        ("points", "<f8", np.nan),
        ("son_counts", "<i4", 0),
        ("son_counts", "<i4", 2**30),
        ("shares", "<f8", 2),
        ("probabilities", "<f8", np.nan),
    ],
)
def test_a_damaged_array_is_refused(plain, tmp_path, name, dtype, value):
    parts = plain[1]
    array = np.frombuffer(parts[f"trees/{name}"], dtype).copy()
    array[0] = value
    for damaged in (array.tobytes(), array.tobytes()[:-1], b""):
        with pytest.raises(InputError, match="damaged"):
            load_model(crafted(tmp_path, parts | {f"trees/{name}": damaged}))


def test_a_node_that_is_its_own_son_is_refused(plain):
    """A leaf at the root, and then a test whose sons would be itself and the next node."""
    looped = trees.Trees(
        *map(np.array, ([3], [0, 2, 0], [0, 0, 0], [np.inf, 0, np.inf], [0, 2, 0], [0, 0.5, 0.5])),
        np.full((3, 2), 0.5),
    )
    with pytest.raises(InputError, match="damaged"):
        trees.Trees.from_entries(looped.entries())


def test_wekas_objects_are_opened_only_for_an_export(plain, tmp_path):
    data, parts = plain
    foreign = bytes(java("wekaecoc.ensemble.Serial").write(java("java.awt.Point")(1, 2)))
    model = load_model(crafted(tmp_path, parts | {"dichotomizers.ser": foreign}))
    assert model.predict(data).correct and "J48 unpruned tree" in model.dichotomizer(1)
    with pytest.raises(InputError, match=r"holds a java\.awt\.Point"):
        model.export_to_weka(tmp_path / "m.model")

    others = entries(train(data, Scheme("ova")), tmp_path)["dichotomizers.ser"]
    model = load_model(crafted(tmp_path, parts | {"dichotomizers.ser": others}))
    with pytest.raises(InputError, match="are not its trees"):
        model.export_to_weka(tmp_path / "m.model")
    with pytest.raises(InputError, match="forbids"):
        load_model(crafted(tmp_path, parts), trust="none").export_to_weka(tmp_path / "m.model")


def test_a_model_with_views_carries_no_java_object(tmp_path):
    parts = entries(train(CLEAN, Scheme("ova", views="oblique")), tmp_path)
    assert not any(part.startswith(b"\xac\xed") for part in parts.values())


@pytest.mark.parametrize(
    "scheme",
    [{"learner": "REPTree"}, {"filters": "Standardize"}, {"learner": LogisticRegression()}],
)
def test_trusting_none_opens_only_plain_data(tmp_path, scheme):
    train(CLEAN, Scheme("ova", **scheme)).save(tmp_path / "m")
    with pytest.raises(InputError, match="holds serialized objects"):
        load_model(tmp_path / "m", trust="none")


def test_an_old_model_becomes_plain_data_when_it_is_saved(tmp_path):
    with pytest.raises(InputError, match="holds serialized objects"):
        load_model(DATA / "model-v1.ecoc", trust="none")
    (old := load_model(DATA / "model-v1.ecoc")).save(tmp_path / "m")
    new = load_model(tmp_path / "m", trust="none")
    assert new.predict(CLEAN).to_frame().equals(old.predict(CLEAN).to_frame())


_PREDICT = """
import json, os, pickle, sys
import jpype, pandas as pd, wekaecoc

frame, answers = pd.read_csv("rows.csv"), {}
for name in json.loads(sys.argv[1]):
    pickled = pickle.load(open(f"{name}.pickle", "rb"))
    for model in (wekaecoc.load_model(f"{name}.ecoc"), pickled):
        found = [model.predict(rows).predicted for rows in (frame, frame.to_numpy(), "rows.csv")]
        answers.setdefault(name, []).extend(found)
        str(model), model.dichotomizer(1), str(model.predict(frame))
answers["classifier"] = [pickle.load(open("classifier.pickle", "rb")).predict(frame).tolist()]
assert not jpype.isJVMStarted()
print(json.dumps(answers))
"""


@pytest.mark.slow
def test_loading_and_predicting_start_no_java(tmp_path):
    schemes = {
        "default": Scheme(),
        "study": Scheme.preset("quickecoc", reject="cascade:0.1,5"),
        "accurate": Scheme.preset("accurate", calibrate=True, reject="cost:0.4"),
        "pairs": Scheme("ovo", "drcw"),
        "designed": Scheme("decoc", "stacked"),
        "twin": Scheme("weka-random", "weka-sum"),
        "estimator": Scheme(learner=LogisticRegression(), views="rotation"),
    }
    frame = load(CLEAN).to_frame().select_dtypes("number")
    y = load(CLEAN).to_frame()["kind"].astype(str)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    frame, expected = pd.read_csv(tmp_path / "rows.csv"), {}
    for name, scheme in schemes.items():
        (model := train(load(frame, y), scheme)).save(tmp_path / f"{name}.ecoc")
        (tmp_path / f"{name}.pickle").write_bytes(pickle.dumps(model))
        expected[name] = [model.predict(frame).predicted] * 6
    classifier = ECOCClassifier().fit(frame, y)
    (tmp_path / "classifier.pickle").write_bytes(pickle.dumps(classifier))
    expected["classifier"] = [classifier.predict(frame).tolist()]

    no_java = {"JAVA_TOOL_OPTIONS": "-no-such-option"}
    ran = spawn(sys.executable, "-c", _PREDICT, json.dumps(list(schemes)), cwd=tmp_path, **no_java)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == expected
    for words in (["predict", "accurate.ecoc", "rows.csv"], ["show", "study.ecoc", "--column", 1]):
        ran = spawn(sys.executable, "-m", "wekaecoc", *words, cwd=tmp_path, **no_java)
        assert ran.returncode == 0, ran.stderr


@pytest.mark.slow
def test_a_loaded_model_survives_a_fork_after_java_has_started(tmp_path):
    script = """
import multiprocessing, wekaecoc
wekaecoc.train("glass").save("m.ecoc")
model, rows = wekaecoc.load_model("m.ecoc"), wekaecoc.load("glass").X
def correct(again):
    return (again or model).predict(rows).predicted
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(correct, [None, model]) == [correct(None)] * 2)
"""
    ran = spawn(sys.executable, "-c", script, cwd=tmp_path)
    assert ran.stdout == "True\n", ran.stderr
