"""The order of the classes reaches an ordinal code, and is never assumed."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from support import DATA, saved

from wekaecoc import InputError, Scheme, design_code, evaluate, load, load_model, make_code, train
from wekaecoc import run_experiment as run
from wekaecoc.data.dataset import Origin
from wekaecoc.sklearn import ECOCClassifier

TRAPS = DATA / "traps"
COSTS = np.array([[0, 1, 5], [1, 0, 1], [1, 1, 0]])
NOBODY = "in an order that nobody gave: "


def table(folder, classes, separator=";"):
    rows = "".join(f"{n}.5{separator}{label}\n" for n, label in enumerate(classes.split() * 3))
    return saved(folder, f"x{separator}y\n{rows}", "d.csv")


def ranks(matrix):
    return (matrix > 0).sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("classes", "expected"),
    [("10 9 -1", [2, 1, 0]), ("2.5 1e1 .5", [1, 2, 0]), (f"{2**60 + 1} {2**60} 01", [2, 1, 0])],
)
def test_numbers_stand_in_numeric_order(tmp_path, classes, expected):
    path = table(tmp_path, classes)
    for code in ("ordinal", make_code("ordinal", 3), design_code(path, "ordinal")):
        model = train(path, Scheme(code))
        assert (ranks(model.code.matrix), list(model.header.labels)) == (expected, classes.split())


def test_a_declared_order_beats_the_numeric_one(tmp_path):
    text = "@relation r\n@attribute x real\n@attribute y {3,1,2}\n@data\n1,1\n2,2\n3,3\n"
    category = pd.Categorical([1, 2, 3], [3, 1, 2], ordered=True)
    given = load(table(tmp_path, "1 2 3"), labels=[3, 1, 2])
    for data in (load(saved(tmp_path, text)), load([[1], [2], [3]], category), given):
        assert data.labels == ("3", "1", "2")
        assert ranks(design_code(data, "ordinal").matrix) == [0, 1, 2]


@pytest.mark.parametrize("classes", ["mild none severe", "1.10 1.1 2", "2 1 3+"])
def test_any_other_order_is_refused(tmp_path, classes):
    for code in ("ordinal", make_code("ordinal", 3)):
        with pytest.raises(InputError, match=NOBODY + "[^;]*; give the order with labels="):
            evaluate(table(tmp_path, classes), Scheme(code), folds=3)


def test_two_classes_need_no_order(tmp_path):
    assert train(table(tmp_path, "yes no"), Scheme("ordinal")).code.matrix.shape == (2, 1)


@pytest.mark.parametrize("learner", ["J48", GaussianNB()], ids=["weka", "estimator"])
def test_the_classifier_keeps_its_classes_sorted(learner):
    X, words = np.arange(9.0)[:, None], np.repeat(["none", "mild", "severe"], 3)
    stages = pd.CategoricalDtype(["none", "unseen", "mild", "severe"], ordered=True)
    numbers = pd.Categorical(np.repeat([2, 3, 1], 3), [2, 3, 1], ordered=True)
    classifier = ECOCClassifier("ordinal", learner=learner)
    for y, expected in [
        (pd.Series(words, dtype=stages), [1, 0, 2]),
        (numbers, [2, 0, 1]),
        (np.repeat(["8", "9", "10"], 3), [2, 0, 1]),
    ]:
        assert classifier.fit(X, y).classes_.tolist() == sorted(set(y))
        assert ranks(classifier.code_book_) == expected
        assert classifier.predict(X).tolist() == list(y)
    ECOCClassifier(classifier.code_book_, learner=learner).fit(X, words)
    with pytest.raises(InputError, match=f"{NOBODY}mild, none, severe.*ordered pandas category"):
        classifier.fit(X, words)


@pytest.mark.parametrize("classes", ["b c a", "1 2 3"])
def test_a_matrix_without_labels_needs_an_order(tmp_path, classes):
    path, labels = table(tmp_path, classes), classes.split()
    code = [[-1, -1], [1, -1], [1, 1]]
    bare = saved(tmp_path, "-1,-1\n1,-1\n1,1\n", "bare.csv")
    named = saved(tmp_path, "{},-1,-1\n{},1,-1\n{},1,1\n".format(*labels), "named.csv")
    weka = saved(tmp_path, "3 3\n0 1 5\n1 0 1\n1 1 0\n", "d.cost")
    for spec, costs in [(f"file:{bare}", None), (code, None), ("ovo", weka), ("ovo", COSTS)]:
        with pytest.raises(InputError, match=f"{NOBODY}{', '.join(labels)}; give the order with"):
            train(path, Scheme(spec), costs=costs)
        train(load(path, labels=labels), Scheme(spec), costs=costs)
    train(path, Scheme(f"file:{named}"), costs=pd.DataFrame(COSTS, labels, labels))


def test_a_matrix_that_treats_all_classes_alike_needs_none(tmp_path):
    path = table(tmp_path, "b d c a")
    for spec in ("ova", "ovo", "exhaustive"):
        matrix = make_code(spec, 4).matrix
        train(path, Scheme(matrix), costs=3 - 2 * np.eye(4))
        with pytest.raises(InputError, match=NOBODY):
            train(path, Scheme(matrix[:, 1:]))
    ring = np.eye(4, dtype=int) - np.roll(np.eye(4, dtype=int), 1, axis=0)
    for code, costs in [(ring, None), ("ova", abs(ring + ring.T)), ("ova", np.diag([1, 0, 0, 0]))]:
        with pytest.raises(InputError, match=NOBODY):
            train(path, Scheme(code), costs=costs)


def test_rows_in_memory_suit_a_matrix_if_their_labels_are_sorted():
    X = np.arange(6.0)[:, None]
    for y in ([10, 9, 8] * 2, list("abcabc")):
        train(load(X, y), Scheme("ova"), costs=COSTS)
    with pytest.raises(InputError, match=NOBODY):
        train(load(X, list("bcabca")), Scheme("ova"), costs=COSTS)


def test_a_saved_model_reads_rows_as_its_training_did(tmp_path):
    def saved_model(path, **options):
        train(load(path, **options), Scheme("ovo")).save(tmp_path / "m.ecoc")
        return load_model(tmp_path / "m.ecoc")

    model = saved_model(TRAPS / "grams.csv")
    assert load(TRAPS / "grams_test.csv", like=model.header).X[0].tolist() == [4300]
    with pytest.raises(InputError, match=f"{NOBODY}oak, ash, elm; (?!give the order)"):
        model.predict(TRAPS / "grams_test.csv", costs=COSTS)
    model = saved_model(TRAPS / "twice.csv", ignore=1, labels="ash,elm,oak")
    assert load(TRAPS / "twice_test.csv", like=model.header).X[0].tolist() == [10.8]
    model.predict(TRAPS / "twice_test.csv", costs=COSTS)


def test_an_experiment_takes_the_order_the_sheet_and_the_lines_to_skip(tmp_path):
    units, book = (repr(str(TRAPS / name)) for name in ("units.csv", "two_sheets.xlsx"))
    text = f"""
        data = [
          {{ path = {units}, test = {units}, skip_after_header = 1, labels = "elm,ash,oak" }},
          {{ path = {book}, sheet = "rows", labels = "oak,ash,elm" }},
        ]
        scheme = [{{ code = "ordinal" }}]
        """
    report = run(saved(tmp_path, text, "e.toml"))
    first, second = report.settings["data"]
    assert (first["labels"], second["sheet"]) == (["elm,ash,oak"], "rows")


@pytest.mark.parametrize(
    ("settings", "is_given"),
    [
        ({"format": "table"}, False),
        ({"format": "arff"}, True),
        ({"format": "table", "ordered": True}, True),
        ({"format": "parquet", "ordered": False}, False),
    ],
)
def test_a_data_set_that_a_release_pickled_keeps_its_order_and_its_record(
    tmp_path, settings, is_given
):
    data, origin = load(table(tmp_path, "b c a")), Origin.__new__(Origin)
    origin.__setstate__({"settings": settings | {"missing": ["gone"], "encoding": "latin-1"}})
    data = replace(data, origin=origin)
    assert data.origin.settings["encoding"] == "latin-1"
    assert load([[1.0]], ["gone"], like=data).true_classes.tolist() == [-1]
    with nullcontext() if is_given else pytest.raises(InputError, match=NOBODY):
        design_code(data, "ordinal")
