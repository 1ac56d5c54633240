"""The order of the classes reaches an ordinal code, and is never assumed in silence."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from support import DATA, saved

from wekaecoc import DataWarning, Scheme, design_code, evaluate, load, load_model, train
from wekaecoc import run_experiment as run
from wekaecoc.sklearn import ECOCClassifier

TRAPS = DATA / "traps"
COSTS = 1 - np.eye(3)
NOBODY = "in an order that nobody gave: "


def table(folder, classes, separator=";"):
    rows = "".join(f"{n}.5{separator}{label}\n" for n, label in enumerate(classes.split() * 3))
    return saved(folder, f"x{separator}y\n{rows}", "d.csv")


def ranks(matrix):
    return (matrix > 0).sum(axis=1).tolist()


@pytest.fixture
def no_warning():
    with warnings.catch_warnings():
        warnings.filterwarnings("error", f".*{NOBODY}")
        yield


@pytest.mark.parametrize(
    ("classes", "expected"),
    [("10 9 -1", [2, 1, 0]), ("2.5 1e1 .5", [1, 2, 0]), (f"{2**60 + 1} {2**60} 01", [2, 1, 0])],
)
def test_numbers_stand_in_numeric_order(tmp_path, no_warning, classes, expected):
    model = train(table(tmp_path, classes), Scheme("ordinal"))
    assert (ranks(model.code.matrix), list(model.header.labels)) == (expected, classes.split())


def test_a_declared_order_beats_the_numeric_one(tmp_path, no_warning):
    text = "@relation r\n@attribute x real\n@attribute y {3,1,2}\n@data\n1,1\n2,2\n3,3\n"
    category = pd.Categorical([1, 2, 3], [3, 1, 2], ordered=True)
    given = load(table(tmp_path, "1 2 3"), labels=[3, 1, 2])
    for data in (load(saved(tmp_path, text)), load([[1], [2], [3]], category), given):
        assert data.labels == ("3", "1", "2")
        assert ranks(design_code(data, "ordinal").matrix) == [0, 1, 2]


@pytest.mark.parametrize("classes", ["mild none severe", "1.10 1.1 2", "2 1 3+"])
def test_any_other_order_is_shown(tmp_path, classes):
    with pytest.warns(DataWarning, match="labels="):
        result = evaluate(table(tmp_path, classes), Scheme("ordinal"), folds=3)
    assert NOBODY + ", ".join(classes.split()) in result.to_json()


@pytest.mark.parametrize("learner", ["J48", GaussianNB()], ids=["weka", "estimator"])
def test_the_classifier_keeps_its_classes_sorted(learner):
    X, words = np.arange(9.0)[:, None], np.repeat(["none", "mild", "severe"], 3)
    stages = pd.CategoricalDtype(["none", "unseen", "mild", "severe"], ordered=True)
    numbers = pd.Categorical(np.repeat([2, 3, 1], 3), [2, 3, 1], ordered=True)
    classifier = ECOCClassifier("ordinal", learner=learner)
    with warnings.catch_warnings(action="error", category=DataWarning):
        for y, expected in [
            (pd.Series(words, dtype=stages), [1, 0, 2]),
            (numbers, [2, 0, 1]),
            (np.repeat(["8", "9", "10"], 3), [2, 0, 1]),
        ]:
            assert classifier.fit(X, y).classes_.tolist() == sorted(set(y))
            assert ranks(classifier.code_book_) == expected
            assert classifier.predict(X).tolist() == list(y)
        ECOCClassifier(classifier.code_book_, learner=learner).fit(X, words)
    with pytest.warns(DataWarning, match=f"{NOBODY}mild, none, severe.*ordered pandas category"):
        classifier.fit(X, words)


def test_a_matrix_without_labels_shows_the_order_that_it_gets(tmp_path):
    path, code = table(tmp_path, "b c a"), 2 * np.eye(3, dtype=int) - 1
    bare = saved(tmp_path, "1,-1,-1\n-1,1,-1\n-1,-1,1\n", "bare.csv")
    named = saved(tmp_path, "a,1,-1,-1\nb,-1,1,-1\nc,-1,-1,1\n", "named.csv")
    weka = saved(tmp_path, "3 3\n0 1 1\n1 0 1\n1 1 0\n", "d.cost")

    def is_noted(data, spec, costs):
        result = evaluate(data, Scheme(spec), costs=costs, folds=3)
        return NOBODY in result.to_json()

    for spec, costs in [(f"file:{bare}", None), (code, None), ("ovo", weka), ("ovo", COSTS)]:
        with pytest.warns(DataWarning, match=f"{NOBODY}b, c, a; give the order with labels="):
            assert is_noted(path, spec, costs)
        assert not is_noted(load(path, labels="a,b,c"), spec, costs)
    assert not is_noted(path, f"file:{named}", pd.DataFrame(COSTS, list("abc"), list("abc")))


def test_a_saved_model_reads_rows_as_its_training_did(tmp_path):
    def saved_model(path, **options):
        train(load(path, **options), Scheme("ovo")).save(tmp_path / "m.ecoc")
        return load_model(tmp_path / "m.ecoc")

    model = saved_model(TRAPS / "grams.csv")
    assert load(TRAPS / "grams_test.csv", like=model.header).X[0].tolist() == [4300]
    with pytest.warns(DataWarning, match=f"{NOBODY}oak, ash, elm; (?!give the order)"):
        model.predict(TRAPS / "grams_test.csv", costs=COSTS)
    model = saved_model(TRAPS / "twice.csv", ignore=1, labels="ash,elm,oak")
    assert load(TRAPS / "twice_test.csv", like=model.header).X[0].tolist() == [10.8]
    with warnings.catch_warnings(action="error", category=DataWarning):
        model.predict(TRAPS / "twice_test.csv", costs=COSTS)


def test_an_experiment_takes_the_order_the_sheet_and_the_lines_to_skip(tmp_path):
    units, book = (repr(str(TRAPS / name)) for name in ("units.csv", "two_sheets.xlsx"))
    text = f"""
        data = [
          {{ path = {units}, test = {units}, skip_after_header = 1, labels = "elm,ash,oak" }},
          {{ path = {book}, test = {book}, sheet = "rows" }},
        ]
        scheme = [{{ code = "ordinal" }}]
        """
    report = run(saved(tmp_path, text, "e.toml"))
    first, second = report.settings["data"]
    assert (first["labels"], second["sheet"]) == (["elm,ash,oak"], "rows")
    assert [note.partition(":")[0] for note in report.findings if NOBODY in note] == ["two_sheets"]
