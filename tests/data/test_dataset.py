"""A data set is arrays and a header, and still reaches WEKA exactly as WEKA's reader leaves it."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from support import DATA, INPUTS, random_arff, saved, spawn, weka_reads

from wekaecoc import EcocError, InputError, compare, evaluate, load, train
from wekaecoc.jvm import instances
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.instances import java_instances

BAGS = (DATA / "release-2" / "bags.arff").read_text()
TEXTS = {
    "bags, texts, times, weights and mixed rows": BAGS,
    "dense": random_arff(1, missing=0.1, weights=True),
    "sparse": random_arff(2, missing=0.1, weights=True, sparse=True),
    "strings": (INPUTS / "string_attr.arff").read_text(),
}


@pytest.mark.parametrize("block", [7, 1 << 19])
@pytest.mark.parametrize("kind", TEXTS)
def test_weka_gets_what_its_own_reader_gives(tmp_path, monkeypatch, kind, block):
    for module in ("instances", "arff"):
        monkeypatch.setattr(f"wekaecoc.jvm.{module}.VALUES_AT_ONCE", block)
    data = pickle.loads(pickle.dumps(load(saved(tmp_path, TEXTS[kind]))))
    theirs, digest = weka_reads(TEXTS[kind]), java("wekaecoc.data.Tables").digest
    for ours in (java_instances(data), java_instances(instances.from_java(theirs))):
        assert str(ours.toString()) == str(theirs.toString())
        assert bytes(digest(ours)) == bytes(digest(theirs))


@pytest.mark.slow
def test_it_is_made_and_pickled_with_no_java():
    program = (
        "import pickle, sys, wekaecoc\n"
        "data = pickle.loads(pickle.dumps(wekaecoc.load([[1, 2], [3, 4]], ['a', 'b'])))\n"
        "print(data.X.tolist(), data.to_frame().shape, sys.modules['jpype'].isJVMStarted())"
    )
    assert spawn(sys.executable, "-c", program).stdout == "[[1.0, 2.0], [3.0, 4.0]] (2, 3) False\n"


def test_x_and_the_frame_hold_the_values(tmp_path):
    data = load(saved(tmp_path, BAGS), ignore="bag")
    assert np.array_equal(data.X.toarray()[:, 1], [1, 0, 2.5, 7, 0, 0])
    frame = data.to_frame()
    assert list(frame) == ["seen", "width", "class"]
    assert frame["seen"].isna().tolist() == [False, False, True, False, False, False]
    assert frame["seen"][1] - frame["seen"][0] == pd.Timedelta("25.5h")
    assert frame["class"].tolist() == list("abcabc")

    first = load(INPUTS / "class_first.arff", target="first")
    assert first.to_frame().columns[0] == first.attributes[0].name
    assert np.array_equal(first.X[:, 0], first.column(1))
    assert load(INPUTS / "string_attr.arff").to_frame()["tag"][1] == "tag1"
    with pytest.raises(EcocError, match="attributes 0 to 4"):
        first.column(5)


def test_it_cannot_be_changed_behind_wekas_back():
    X, weights = np.ones((4, 2)), np.ones(4)
    data = load(X, [0, 1, 0, 1], weights=weights)
    X[0, 0] = weights[0] = 5
    assert data.X[0, 0] == data.weights[0] == 1
    with pytest.raises(ValueError, match="read-only"):
        data.X[0, 0] = 5


@pytest.mark.parametrize("pickled", [False, True])
@pytest.mark.parametrize("name", ["weights", "true_classes"])
def test_changed_classes_or_weights_serve_a_new_data_set_and_spoil_the_old(name, pickled):
    data = load(np.arange(8.0)[:, None], [0, 1] * 4)
    data = pickle.loads(pickle.dumps(data)) if pickled else data
    model = train(data)
    getattr(data, name)[1] = 0
    new = load(data.X, data.true_classes, weights=data.weights)
    assert getattr(new, name)[1] == 0 and model.predict(new).instances == new.weights.sum()
    for use in (
        load,
        train,
        evaluate,
        model.predict,
        lambda test: model.predict(test, unknown_classes=True),
        lambda test: evaluate(new, test=test),
        lambda data: compare(data, ["ZeroR"]),
    ):
        with pytest.raises(InputError, match="changed in place"):
            use(data)
