import itertools
import json
import math

import numpy as np
import pytest
from support import CLEAN, DATA, saved

from wekaecoc import Code, Coder, InputError, decode, make_code
from wekaecoc.codes.constructed import generators


def columns(spec, classes, **options):
    matrix = make_code(spec, classes, **options).matrix
    return ["".join("0+-"[cell] for cell in column) for column in matrix.T]


def test_column_orders():
    assert columns("exhaustive", 3) == ["+--", "+-+", "++-"]
    assert columns("ovo", 3) == ["-+0", "-0+", "0-+"]
    assert columns("ova", 3) == ["+--", "-+-", "--+"]
    assert columns("ternary:3", 4)[:4] == ["++-0", "+-+0", "+--0", "++0-"]
    assert columns("cumulative:3", 4) == columns("ternary:2", 4) + columns("ternary:3", 4)


def test_cumulative_lengths():
    lengths = [make_code(f"cumulative:{level}", 8).columns for level in range(2, 9)]
    assert lengths == [28, 196, 686, 1526, 2394, 2898, 3025]


@pytest.mark.parametrize(
    ("classes", "spec"), [(8, "exhaustive"), (9, "bch:63"), (64, "bch:63"), (65, "bch:127")]
)
def test_the_default_code(classes, spec):
    assert make_code(None, classes).spec == spec


@pytest.mark.parametrize("stored", json.loads((DATA / "bch.json").read_text())["codes"], ids=str)
def test_bch_matches_galois_and_has_its_designed_distance(stored):
    length, dimension = stored["length"], stored["dimension"]
    distance, generator = generators(length)[dimension]
    assert "".join(map(str, generator)) == stored["generator"]
    assert distance == stored["distance"]
    code = make_code(f"bch:{length},dimension={dimension}", min(2**dimension, 256))
    assert code.least_row_distance() >= distance
    for word in code.matrix[:5]:
        remainder = int("".join("1" if cell > 0 else "0" for cell in word), 2)
        divisor = int(stored["generator"], 2)
        while (shift := remainder.bit_length() - divisor.bit_length()) >= 0:
            remainder ^= divisor << shift
        assert remainder == 0


def test_bch_takes_the_smallest_dimension_and_draws_its_codewords():
    assert make_code("bch:63", 7).least_row_distance() >= 31
    assert len(set(columns("bch:63", 7))) > 7
    assert columns("bch:63", 7, seed=1) != columns("bch:63", 7, seed=2)


@pytest.mark.parametrize(("classes", "zeros"), [(3, 0.5), (4, 0.0), (4, 0.9), (3, 0.999999)])
def test_random_columns_have_the_chances_of_redrawing_invalid_ones(classes, zeros):
    drawn = columns(f"random:20000,zeros={zeros}", classes)
    valid = ["".join(c) for c in itertools.product("0+-", repeat=classes) if {"+", "-"} <= set(c)]
    chances = np.array(
        [math.prod(zeros if c == "0" else (1 - zeros) / 2 for c in v) for v in valid]
    )
    assert set(drawn) <= set(valid)
    seen = [drawn.count(column) / len(drawn) for column in valid]
    assert seen == pytest.approx(chances / chances.sum(), abs=0.01)


def test_sampled_columns_are_distinct_and_uniform():
    assert sorted(columns("sampled:25", 4)) == sorted(columns("cumulative:4", 4))
    drawn = columns("sampled:3000", 40)
    assert len(set(drawn)) == 3000
    assert "".join(drawn).count("0") / 120_000 == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize(
    ("classes", "length", "least"), [(11, 14, 6), (8, 7, 4), (4, 7, 4), (8, 3, 1)]
)
def test_hill_climbing_parts_the_rows(classes, length, least):
    code = make_code(f"hill:{length}", classes)
    assert code.least_row_distance() >= least
    assert code.least_column_distance() >= 1
    assert not code.constant.any()


@pytest.mark.parametrize(
    ("spec", "classes", "words"),
    [
        ("exhaustive", 26, "33,554,431 columns.*bch:63"),
        ("exhaustive", 5000, "over 10"),
        ("ternary:9", 8, "only 8"),
        ("ternary:1", 8, "at least 2"),
        ("ternary", 8, "write ternary:LEVEL"),
        ("ternary:x", 8, "write ternary:LEVEL"),
        ("ovo:3", 8, "write ovo"),
        ("sampled:26", 4, "only 25"),
        ("hill:8", 4, "only 7"),
        ("hill:2", 5, "needs 3"),
        ("random:1", 8, "more columns"),
        ("random:9,zeros=1", 8, "below 1"),
        ("random:9,zeros=nan", 8, "cannot read"),
        ("bch:16", 8, "one of"),
        ("bch:7", 17, "only 16 codewords"),
        ("bch:31,dimension=20", 4, "one of"),
        ("exhaustiv", 4, "choose from .*exhaustive"),
        ("ova", 1, "at least 2"),
        ("weka-random:1e308", 4, "below 1e9"),
    ],
)
def test_an_impossible_code_is_refused(spec, classes, words):
    with pytest.raises(InputError, match=words):
        make_code(spec, classes)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("1,-1\n-1,1\n-1,-1\n", ""),
        ("\ufeff+1, -1,\r\n\r\n-1,1,\r\n-1,-1,\r\n,,\r\n", ""),
        ('c,-1,-1\n"a",1,-1\nb,-1,1', ""),
        ("1,0\n0,1\n0,0\n", ",binary"),
        ("1.000e+00,-1.000e+00\n-1.00,1E+00\n-1.0,-1.\n", ""),
    ],
)
def test_a_code_file(tmp_path, text, flags):
    assert columns(f"file:{saved(tmp_path, text, 'a,b.csv')}{flags}", list("abc")) == ["+--", "-+-"]


@pytest.mark.parametrize(
    ("text", "labels", "words"),
    [
        ("1,0\n0,1\n1,1\n", "abc", ",binary"),
        ("1,-1\n-1,1\n", "abc", "2 rows.*3 classes"),
        ("1,-1\n-1,1\n-1,1\n", "abc", "rows 2 and 3"),
        ("1,-1\n-1,1\n0,0\n", "abc", "row 3 is all zeros"),
        ("1,-1\n-1,2\n1,1\n", "abc", "line 2"),
        ("1,-1\n-1,0.5\n1,1\n", "abc", "line 2"),
        ("1,-1\n-1,nan\n1,1\n", "abc", "line 2"),
        ("1,-1\n-1\n1,1\n", "abc", "line 2"),
        ("1;-1\n-1;1\n1;1\n", "abc", "commas"),
        ("x,y\n1,-1\n-1,1\n1,1\n", "abc", "header"),
        ("a,1,-1\nb,-1,1\nd,1,1\n", "abc", "lacks the class 'c'"),
        ("1,-1,1\n-1,1,1\n1,1,1\n", "abc", "column 3.*constant"),
        ("1,-1,1\n-1,1,1\n0,1,-1\n", ["-1", "0", "1"], "labelled"),
        ("", "abc", "empty"),
    ],
)
def test_a_bad_code_file(tmp_path, text, labels, words):
    with pytest.raises(InputError, match=words):
        make_code(f"file:{saved(tmp_path, text, 'code.csv')}", list(labels))


def test_a_saved_code_gives_the_same_result(cli):
    facts = cli("code", "ternary:2", "--classes", 3, "-o", "c.csv", "-o", "c.png", "--json").json
    assert (facts["least_row_distance"], facts["least_column_distance"]) == (2, 1)
    named, filed = (
        cli("evaluate", CLEAN, "--code", c, "--json") for c in ("ternary:2", "file:c.csv")
    )
    assert filed.json["confusion"] == named.json["confusion"]


def test_the_code_command_reports_constant_and_repeated_columns(cli, tmp_path):
    saved(tmp_path, "1,1,1,-1\n1,-1,-1,1\n", "c.csv")
    shown = cli("code", "file:c.csv,constant", "-k", 2).out
    assert "Constant columns:       1 (1)" in shown
    assert "Repeated columns:       1 (3)" in shown


def test_scoring_by_the_own_column_is_a_property_of_the_code_and_not_of_its_name(tmp_path):
    def scores(code):
        return decode([[0.6, 0.3, 0.1]], code, "weka-sum", scores=True).scores[0]

    ova, path = make_code("ova", 3), saved(tmp_path, "1,-1,-1\n-1,1,-1\n-1,-1,1", "c.csv")
    assert scores(ova) == pytest.approx([0.6, 0.3, 0.1])
    assert scores(make_code(f"file:{path},own-column", 3)) == pytest.approx([0.6, 0.3, 0.1])
    for plain in (make_code(f"file:{path}", 3), Code(ova.matrix, "ova")):
        assert scores(plain) == pytest.approx([0.44, 0.32, 0.24])
    with pytest.raises(InputError, match="one-against-all"):
        make_code(f"file:{saved(tmp_path, '-1,1' + chr(10) + '1,-1', 'c.csv')},own-column", 2)


@pytest.mark.parametrize(
    ("spec", "lengths"),
    [("dense", [1, 3, 7, 15, 26, 30, 48, 77]), ("sparse", [1, 6, 25, 35, 39, 45, 71, 115])],
)
def test_dense_and_sparse_follow_the_classes_with_distinct_columns(spec, lengths):
    for classes, length in zip([2, 3, 4, 5, 6, 8, 26, 200], lengths, strict=True):
        code = make_code(spec, classes)
        assert code.columns == length
        assert not code.constant.any()
        assert len(np.unique(np.hstack([code.matrix, -code.matrix]), axis=1).T) == 2 * length
    assert np.mean(code.matrix == 0) == pytest.approx(0.5 * (spec == "sparse"), abs=0.02)


@pytest.mark.parametrize(
    ("spec", "single"), [("dense", "random:48"), ("sparse", "random:71,zeros=0.5")]
)
def test_dense_and_sparse_beat_single_draws(spec, single):
    draws = [make_code(single, 26, seed=seed).least_row_distance() for seed in range(30)]
    assert make_code(spec, 26).least_row_distance() >= max(draws) > np.median(draws)


def test_ordinal_columns_are_thresholds():
    assert columns("ordinal", 4) == ["-+++", "--++", "---+"]


def test_a_users_coder_named_ordinal_wins(monkeypatch):
    monkeypatch.setattr(Coder, "members", dict(Coder.members))

    class Mine(Coder):
        name = "ordinal"

        def matrix(self, classes, rng):
            return 2 * np.eye(classes) - 1

    assert columns("ordinal", 3) == columns("ova", 3)


def test_the_code_command_states_own_column_where_it_holds(cli):
    assert "Own column:" in cli("code", "ova", "-k", 3).out
    assert "Own column:" not in cli("code", "exhaustive", "-k", 3).out
    assert cli("code", "ova", "-k", 3, "--json").json["own_column"] is True


@pytest.mark.parametrize("classes", ["glass", 3.0, None])
def test_a_name_is_not_taken_for_a_list_of_classes(classes):
    with pytest.raises(InputError, match="number of classes or their labels"):
        make_code("ovo", classes)
