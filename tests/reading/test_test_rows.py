"""A test file is read as its training file was, and says so where it could be read otherwise."""

import numpy as np
import pytest
from support import saved

from wekaecoc import InputError, Scheme, evaluate, load


def column(folder, cells, separator=";", **options):
    lines = "".join(f'"{cell}"{separator}a\n' for cell in cells.split())
    return load(saved(folder, f"x{separator}y\n{lines}", "d.csv"), **options)


@pytest.mark.parametrize("separator", [";", ",", "\t"])
@pytest.mark.parametrize(
    ("trained", "tested", "expected"),
    [
        ("1.200,5 7", "3.400 12", [3400, 12]),
        ("1,5 7", "3,400 12", [3.4, 12]),
        ("1,5 7", "3.400 1.5", [3.4, 1.5]),
        ("1,5 7", "3.400 1,5", [3400, 1.5]),
        ("1,5 7", "3.400 " * 600 + "0.125", [3.4, 0.125]),
        ("1,200.5 7", "3,400 12", [3400, 12]),
        ("1.5 7", "3.400 12", [3.4, 12]),
        ("1.5 7", "3,400 1,5", [3.4, 1.5]),
        ("1 7", "3.40 12", [3.4, 12]),
        ("1.250 7.000", "3.400 12.000", [3.4, 12]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_mark_is_trainings_unless_the_cells_show_it(
    tmp_path, trained, tested, expected, separator
):
    like = load(column(tmp_path, trained), drop_empty_classes=True)
    assert column(tmp_path, tested, separator, like=like).column(0)[[0, -1]].tolist() == expected


def test_a_mark_that_training_never_showed_settles_nothing(tmp_path):
    with pytest.raises(InputError, match="if it groups thousands"):
        column(tmp_path, "3,400 12", like=column(tmp_path, "1 7"))
    like = column(tmp_path, "1 7", decimal=",")
    assert column(tmp_path, "3.400", like=like).column(0).tolist() == [3400]


@pytest.mark.parametrize(
    "cells", ["950 3.400", "950 " * 600 + "3.400", "950 " + "3.400 " * 600], ids=len
)
def test_points_that_may_group_thousands_are_refused(tmp_path, cells):
    with pytest.raises(InputError, match=r"point in 3\.400.* decimal=','.* decimal='\.'"):
        column(tmp_path, cells)
    for mark, last in [(",", 3400), (".", 3.4)]:
        assert column(tmp_path, cells, decimal=mark).column(0)[[0, -1]].tolist() == [950, last]
    assert column(tmp_path, f"{cells} 0.125").column(0)[-2] == 3.4


def test_three_decimals_alone_are_no_thousands(tmp_path):
    for data in (column(tmp_path, "3.400 12.000"), column(tmp_path, "3.400 12", ",")):
        assert (data.column(0).tolist(), data.origin.notes) == ([3.4, 12], ())
    with pytest.raises(InputError, match="may group thousands"):
        column(tmp_path, "3.400 12.000", like=column(tmp_path, "950 7"))


@pytest.mark.parametrize(
    ("row", "words", "values"),
    [
        ("5,6,2", "att2, att3, att4, so with the class and without att1", [5, 6, 1]),
        ("9,5,6", "att1, att2, att3, so without the class and with att1", [5, 6, -1]),
        ("9,5,6,2", None, [5, 6, 1]),
        ("5,6", None, [5, 6, -1]),
    ],
)
def test_columns_that_go_by_place_say_how_they_were_read(tmp_path, row, words, values):
    like = load(saved(tmp_path, "7,3,4,1\n8,5,6,2\n", "d.data"), no_header=True, ignore=1)
    test = load(saved(tmp_path, row, "t.data"), like=like, no_header=True)
    assert [*test.X[0], *test.true_classes] == values
    assert [words in note for note in test.origin.notes] == [True] * bool(words)


def test_libsvm_rows_that_may_count_from_0_are_refused(tmp_path):
    rows = saved(tmp_path, "1 1:5 2:6\n", "t.svm")
    table = load(saved(tmp_path, "a,b,c,y\n1,2,3,1\n", "d.csv"))
    for like in (table, load([[1, 2, 3]], [1]), load(saved(tmp_path, "1 0:1 2:1\n", "d.svm"))):
        with pytest.raises(InputError, match=r"t\.svm: .* first_index=0 or first_index=1"):
            load(rows, like=like)
        assert load(rows, like=like, first_index=0).X.toarray().tolist() == [[0, 5, 6]]
        assert load(rows, like=like, first_index=1).X.toarray().tolist() == [[5, 6, 0]]


def test_libsvm_rows_that_can_count_in_one_way_need_no_flag(tmp_path):
    table = load(saved(tmp_path, "a,b,c,y\n1,2,3,1\n", "d.csv"))
    libsvm = load(saved(tmp_path, "1 1:1 3:1\n", "d.svm"))
    for pair, like, row in [
        ("2:5", libsvm, [0, 5, 0]),
        ("3:5", table, [0, 0, 5]),
        ("0:5", table, [5, 0, 0]),
    ]:
        test = load(saved(tmp_path, f"1 {pair}\n", "t.svm"), like=like)
        assert (test.X.toarray().tolist(), test.origin.notes) == ([row], ())


@pytest.mark.parametrize(("ignore", "kept"), [("1,2", 3), ("2,3", 1), ("1,3", 2)])
def test_of_a_repeated_name_the_same_column_is_read(tmp_path, ignore, kept):
    like = load(saved(tmp_path, "x,x,x,y\n1,2,3,a\n", "d.csv"), ignore=ignore)
    for text in ("y,x,x,x\na,1,2,3\n", f"x,y\n{kept},a\n"):
        np.testing.assert_array_equal(load(saved(tmp_path, text, "t.csv"), like=like).X, [[kept]])


@pytest.mark.parametrize("unknown_classes", [False, True])
@pytest.mark.parametrize("loaded_again", [False, True])
def test_what_training_read_as_missing_is_missing_in_rows_that_were_loaded_apart(
    loaded_again, unknown_classes
):
    data = load(np.array([[1.0] * 3 + [5.0] * 7]).T, list("aaabbbbbbb"), missing=-9)
    data = load(data, drop_empty_classes=True) if loaded_again else data
    test = load([[1.0], [-9.0]], ["a", "b"])
    result = evaluate(data, Scheme("ova"), test=test, unknown_classes=unknown_classes)
    assert result.predicted == ["a", "b"]
