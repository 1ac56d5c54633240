"""Frames, arrays and sparse matrices, and test rows under a training header."""

import numpy as np
import pandas as pd
import pyarrow as arrow
import pytest
import scipy.sparse
from support import CLEAN, saved

from wekaecoc import DataWarning, InputError, Scheme, evaluate, load
from wekaecoc.jvm.instances import java_instances

NAN = np.nan
FRAME = pd.DataFrame(
    {"x": [1.5, 2, 3], "site": ["a", "b", "a"], "wet": [True, False, True], "y": list("pqp")}
)


def rows(data):
    return np.column_stack([data.column(i) for i in range(len(data.attributes))])


def is_sparse(data):
    return {str(row.getClass().getSimpleName()) for row in java_instances(data)} == {
        "SparseInstance"
    }


@pytest.mark.parametrize("form", ["csr_matrix", "csc_array", "coo_matrix", "lil_array"])
def test_a_sparse_matrix_stays_sparse_and_gives_the_dense_result(form):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=40)
    dense = (rng.random((40, 6)) + y[:, None]) * (rng.random((40, 6)) < 0.4)
    dense[0, 0], weights = NAN, rng.integers(1, 3, 40)
    data = load(getattr(scipy.sparse, form)(dense), y, weights=weights, ignore=2)
    twin = load(dense, y, weights=weights, ignore=2)
    assert is_sparse(data) and data.attributes == twin.attributes
    np.testing.assert_array_equal(rows(data), rows(twin))
    results = [evaluate(each, Scheme("ovo"), folds=2) for each in (data, twin)]
    assert results[0].to_frame().equals(results[1].to_frame())


def test_a_sparse_matrix_is_tidied_in_a_copy_and_may_lack_its_classes():
    untidy = scipy.sparse.csr_array(([1.0, 2, 3, 0], [1, 0, 1, 0], [0, 3, 4]), shape=(2, 2))
    like = load(pd.DataFrame({"y": ["p", "q"], "a": [1, 2], "b": [3, 4]}), target="y")
    np.testing.assert_array_equal(rows(load(untidy, like=like)), [[NAN, 2, 4], [NAN, 0, 0]])
    assert load(untidy, ["q", "p"], like=like).true_classes.tolist() == [1, 0]
    assert untidy.indices.tolist() == [1, 0, 1, 0]
    with pytest.raises(InputError, match="as y="):
        load(untidy)
    with pytest.raises(InputError, match="site was nominal"):
        load(scipy.sparse.eye(3), like=load(FRAME))


def test_columns_backed_by_pyarrow():

    frame = FRAME.assign(site=["a", None, "b"], x=[1.5, None, 3])
    backed = frame.convert_dtypes(dtype_backend="pyarrow")
    for kind in (arrow.string(), arrow.large_string(), arrow.dictionary(arrow.int8(), "string")):
        backed["site"] = pd.array(["a", None, "b"], pd.ArrowDtype(kind))
        for data in (load(backed), load(backed, like=load(frame))):
            assert data.attributes == load(frame).attributes
            np.testing.assert_array_equal(rows(data), rows(load(frame)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (pd.DataFrame({"x": [2], "site": [NAN], "wet": [True]}), [2, NAN, 1]),
        (pd.DataFrame({"x": [None], "site": ["b"], "wet": [None]}), [NAN, 1, NAN]),
        (pd.DataFrame({"x": pd.array([None], "string"), "site": "a", "wet": 0.0}), [NAN, 0, 0]),
        (np.array([[2, NAN, True]]), [2, NAN, 1]),
        (np.array([[2.5, "b", False]], object), [2.5, 1, 0]),
    ],
)
def test_one_row_follows_the_types_of_training(source, expected):
    np.testing.assert_array_equal(rows(load(source, like=load(FRAME))), [[*expected, NAN]])


def test_a_frame_takes_missing_words_and_strings():
    frame = FRAME.assign(x=[1.5, "NA", -9], y=["p", "NA", "q"])
    data = load(frame, missing=["NA", -9], string="site")
    assert [a.kind for a in data.attributes] == ["numeric", "string", "nominal", "nominal"]
    assert (data.labels, data.true_classes.tolist()) == (("p", "q"), [0, -1, 1])
    for each in (data, load(frame, like=data)):
        np.testing.assert_array_equal(each.column(0), [1.5, NAN, NAN])
    with pytest.raises(InputError, match="string= cannot take y, which is the class"):
        load(frame, string="y")


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame, scipy.sparse.csr_array])
def test_a_missing_number_is_found_in_single_precision(kind):
    X = kind(np.array([[1.5], [-999.9]], np.float32))
    data = load(X, ["p", "q"], missing=-999.9)
    for each in (data, load(X, like=data)):
        np.testing.assert_array_equal(each.column(0), [1.5, NAN])
    assert load(kind([[1.5], [1e8]]), ["p", "q"], missing=99999999).column(0)[1] == 1e8


@pytest.mark.parametrize("missing", [-9, -9.0, "-9.0"])
def test_a_missing_whole_number_is_no_class(missing):
    data = load(np.eye(3), np.array([1, -9, 2.0]), missing=missing)
    assert (data.labels, data.true_classes.tolist()) == (("1", "2"), [0, -1, 1])


def test_an_unseen_label_is_an_error_or_missing_but_an_unseen_class_is_always_an_error():
    like, test = load(FRAME), FRAME.assign(site=["c", "b", "d"])
    with pytest.raises(InputError, match=r"row 0: 'c' does not fit site.*unseen='missing'"):
        load(test, like=like)
    with pytest.warns(DataWarning, match="2 values that training never saw, in site"):
        data = load(test, like=like, unseen="missing")
    np.testing.assert_array_equal(data.column(1), [NAN, 1, NAN])
    with pytest.raises(InputError, match="'r' does not fit y"):
        load(FRAME.assign(y="r"), like=like, unseen="missing")


@pytest.mark.parametrize("row", ["1,b,q\n2,c,p", "{0 1,1 b}\n{0 2,2 p}"], ids=["dense", "sparse"])
def test_arff_labels_are_matched_by_name(tmp_path, row):
    head = (
        "@relation r\n@attribute x real\n@attribute site {c,b,d,a}\n@attribute y {q,r,p}\n@data\n"
    )
    path, like = saved(tmp_path, head + row), load(FRAME, ignore="wet")
    with pytest.raises(InputError, match="'c' does not fit site"):
        load(path, like=like)
    data = load(path, like=like, unseen="missing")
    assert data.attributes == like.attributes and is_sparse(data) == ("{" in row)
    np.testing.assert_array_equal(rows(data), [[1, 1, 1], [2, NAN, 0]])


def test_a_message_lists_neither_documents_nor_hundreds_of_labels():
    documents = pd.DataFrame({"note": [f"{n} " + "word " * 500 for n in range(300)], "y": "p"})
    with pytest.raises(InputError, match=r"and \d+ more") as refusal:
        load(documents.assign(note="other\n" * 500), like=load(documents, nominal="note"))
    assert len(str(refusal.value)) < 400 and "\n" not in str(refusal.value)


def test_data_with_no_attribute_left_is_refused():
    with pytest.raises(InputError, match="no attribute left"):
        load(CLEAN, ignore="1-4")
