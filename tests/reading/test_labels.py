"""Which spellings make one label, and the order of the classes."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as arrow
import pytest
from support import CLEAN, saved

from wekaecoc import InputError, load
from wekaecoc.data.editing import with_origin
from wekaecoc.past.models import kept_by_model


def table(folder, classes, name="d.csv", separator=","):
    rows = [f"{n % 3}{separator}{label}\n" for n, label in enumerate(classes.split())]
    return saved(folder, f"x{separator}y\n" + "".join(rows), name)


def classes_of(data):
    return [data.labels[place] for place in data.true_classes]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2.0 1 2 1.0 -3.0 -3 0 0.0", "2 1 2 1 -3 -3 0 0"),
        ("1.0 2.0 3", "1.0 2.0 3"),
        ("1.1 1.10 1 01 01.0 1.00 10", "1.1 1.10 1 01 01.0 1.00 10"),
    ],
)
def test_only_a_whole_number_and_its_point_zero_form_merge(tmp_path, typed, read):
    data = load(table(tmp_path, typed))
    assert classes_of(data) == read.split() and len(data.labels) == len(set(read.split()))


def test_a_comma_zero_form_merges_only_where_the_comma_is_decimal(tmp_path):
    path = table(tmp_path, "1 1,0 2", separator=";")
    assert (load(path, decimal=",").labels, load(path).labels) == (("1", "2"), ("1", "1,0", "2"))


@pytest.mark.parametrize(("trained", "tested"), [("1.0 2.0", "2 1.0"), ("1 2", "2.0 1")])
def test_test_rows_may_have_either_form(tmp_path, trained, tested):
    like = load(table(tmp_path, trained))
    assert load(table(tmp_path, tested), like=like).true_classes.tolist() == [1, 0]
    assert load([[0], [1]], [2.0, 1.0], like=like).true_classes.tolist() == [1, 0]
    with pytest.raises(InputError, match="'01' does not fit"):
        load(table(tmp_path, "01"), like=like)


def test_a_header_that_has_both_forms_keeps_them_apart(tmp_path):
    like = load(pd.DataFrame({"x": [0, 1], "y": ["1", "1.0"]}))
    assert load(table(tmp_path, "1.0 1"), like=like).true_classes.tolist() == [1, 0]


def test_long_libsvm_labels_stay_apart(tmp_path):
    long = [str(2**60 + n) for n in range(3)]
    like = load(saved(tmp_path, f"{long[0]} 1:1\n+{long[1]}.0 1:2\n", "d.svm"))
    assert like.labels == tuple(long[:2])
    with pytest.raises(InputError, match=f"'{long[2]}' does not fit"):
        load(saved(tmp_path, f"{long[2]} 1:1\n", "d.svm"), like=like)


@pytest.mark.parametrize("kind", ["float32", "Float32", "float32[pyarrow]"])
def test_a_float32_label_is_as_short_as_it_was_typed(kind):
    frame = pd.DataFrame({"x": [1, 2, 3], "y": pd.Series([0.7, 0.1, 2], dtype=kind)})
    data = load(frame, nominal="y")
    assert data.labels == ("0.1", "0.7", "2")
    assert classes_of(data) == classes_of(load(frame, like=data)) == ["0.7", "0.1", "2"]
    assert load(frame.to_numpy(np.float32), nominal=2).labels == data.labels


def test_labels_that_a_release_spelt_through_a_float_still_match(tmp_path):
    def as_released(labels):
        return with_origin(load([[0], [1]], labels), **kept_by_model({}))

    like = as_released(["0.699999988079071", "0.10000000149011612"])
    assert load([[0]], np.float32([0.1]), like=like).true_classes.tolist() == [1]
    like = as_released(["7", str(2**60)])
    test = saved(tmp_path, f"{2**60 + 1} 1:1\n", "d.svm")
    assert load(test, like=like).true_classes.tolist() == [1]


@pytest.mark.parametrize("kind", [object, pd.ArrowDtype(arrow.decimal128(4, 2))])
def test_decimals_are_numbers(kind):
    prices = pd.Series([Decimal("1.50"), None, Decimal("2.25")], dtype=kind)
    frame = pd.DataFrame({"price": prices, "y": list("aba")})
    for data in (load(frame), load(frame, like=load(frame))):
        np.testing.assert_array_equal(data.column(0), [1.5, np.nan, 2.25])
    as_labels = load(frame, nominal="price")
    assert load(frame, like=as_labels).to_frame()["price"].tolist()[::2] == ["1.50", "2.25"]


def test_a_polars_frame_keeps_its_names_and_types():
    polars = pytest.importorskip("polars")
    levels = polars.Series(["high", "low", "high"], dtype=polars.Enum(["low", "high"]))
    frame = polars.DataFrame({"age": [3, None, 5], "site": ["a", "b", None], "level": levels})
    twin = pd.DataFrame({"age": [3, None, 5], "site": ["a", "b", None], "level": levels.to_list()})
    data = load(frame)
    assert data.to_frame().equals(load(twin, labels="low,high").to_frame())
    assert load(frame[["site", "age"]], levels, like=data).to_frame().equals(data.to_frame())
    assert load(frame[["age"]], like=load([[1], [2]], ["a", "b"])).column(0)[2] == 5


@pytest.mark.parametrize(
    "labels", ['3, "a,b", none ,1', ["3", "a,b", "none", 1], np.array([3.0, "a,b", "none", 1], "O")]
)
def test_labels_gives_the_order(tmp_path, labels):
    data = load(table(tmp_path, "1.0 a,b 3 1.0", separator=";"), labels=labels)
    assert data.labels == ("3", "a,b", "none", "1.0")
    assert data.true_classes.tolist() == [3, 1, 0, 3]


@pytest.mark.parametrize(
    ("labels", "words"),
    [("a,c", "has rows of b, which labels= lacks"), ("a,b,a", "once"), ("a,,b", "no empty")],
)
def test_labels_must_name_each_class_once(tmp_path, labels, words):
    with pytest.raises(InputError, match=words):
        load(table(tmp_path, "a b a"), labels=labels)


def test_the_record_says_whether_anyone_gave_the_order(tmp_path):
    path, ordered = table(tmp_path, "b a"), pd.Categorical(["b", "a"], ordered=True)
    given = [load(CLEAN), load(path, labels="a,b"), load([[0], [1]], ordered)]
    found = [load(path), load([[0], [1]], ordered.as_unordered()), load([[0], [1]], [2, 1])]
    for data in (*given, *found):
        assert data.origin.settings["ordered"] == load(data).origin.settings["ordered"]
        assert data.origin.settings["ordered"] == (data in given)
