"""Lines that are no rows: units, a survey's questions, Orange's types, and a second header."""

import warnings

import pytest
from support import DATA, saved

from wekaecoc import DataWarning, InputError, load

HEADER, _, BODY = (DATA / "tables" / "clean.csv").read_text().partition("\n")
ANSWERS = "agree,agree,oak\nneutral,agree,ash\nagree,neutral,elm\nneutral,neutral,oak\n" * 6


def table(folder, *lines, name="d.csv"):
    return saved(folder, "\n".join(lines), name)


@pytest.mark.parametrize(
    ("header", "stray", "rows"),
    [
        (HEADER, ["m,cm,,"], BODY),
        (HEADER, ["m,cm"], BODY),
        (HEADER, ["", "[m],[cm],-,-"], BODY),
        (HEADER, ["continuous,continuous,discrete,discrete", ",,,class"], BODY),
        (HEADER, ['"How tall,\nin metres?",How thick?,Where?,Which?'], BODY),
        ("Q1,Q2,Q3", ["Is it tall?,Is it thin?,Which is it?"], ANSWERS),
        ("Q1,Q2,Q3", ["Tall?,Thin?,Which?", "{QID1},{QID2},{QID3}"], ANSWERS),
        ("Q1,Q2,Q3", ["d,d,d", ",,class"], ANSWERS),
    ],
)
def test_the_message_says_how_many_lines_to_skip(tmp_path, header, stray, rows):
    path, clean = table(tmp_path, header, *stray, rows), table(tmp_path, header, rows, name="c.csv")
    for like in (None, load(clean)):
        with warnings.catch_warnings(action="error", category=DataWarning):
            with pytest.raises(InputError, match=f"skip_after_header={len(stray)}"):
                load(path, like=like)
            data = load(path, like=like, skip_after_header=len(stray))
        assert data.to_frame().equals(load(clean).to_frame())


def test_nobody_is_told_to_skip_a_row_that_has_one_fault(tmp_path):
    with pytest.raises(InputError, match="line 2: 'x") as refusal:
        load(table(tmp_path, HEADER, "x" + BODY))
    assert "skip_after_header" not in str(refusal.value)


@pytest.mark.parametrize("units", ["1,2,,", "1,2,3,4"])
def test_the_warnings_on_classes_name_the_flag_too(cli, tmp_path, units):
    quick = ["--code", "ovo", "-x", 2]
    ran = cli("evaluate", table(tmp_path, HEADER, units, BODY), *quick)
    assert "--skip-after-header" in ran.err
    ran = cli("evaluate", table(tmp_path, HEADER, BODY, units), *quick)
    assert ran.messages and "--skip-after-header" not in ran.err


def test_later_lines_keep_their_numbers(tmp_path):
    path = table(tmp_path, "Trees", HEADER, '"in\nmetres",cm,,', "x" + BODY)
    with pytest.raises(InputError, match="line 5: 'x"):
        load(path, skip_after_header=1)


def test_a_row_of_training_is_not_skipped_in_silence(tmp_path):
    with pytest.warns(DataWarning, match="skip_after_header=1 leaves out what looks like a row"):
        assert len(load(table(tmp_path, HEADER, BODY), skip_after_header=1)) == 59


@pytest.mark.parametrize("count", [2, 9])
@pytest.mark.parametrize(
    ("header", "stray", "rows", "options"),
    [
        ([HEADER], ["m,cm,,"], BODY, {"skip_after_header": 1}),
        ([HEADER], ["1,2,,"], BODY, {"skip_after_header": 1}),
        (["Q1,Q2,Q3"], ["Tall?,Thin?,Which?", "q1,q2,q3"], ANSWERS, {"skip_after_header": 2}),
        ([], ["0,1,2,3"], BODY, {"skip_lines": 1, "no_header": True}),
    ],
    ids=["units", "codes", "questions", "titles"],
)
def test_a_test_file_loses_no_row_to_the_flags_of_training(
    tmp_path, header, stray, rows, options, count
):
    like = load(table(tmp_path, *header, *stray, rows), **options)
    for lines in (stray, stray[:-1], []):
        path = table(tmp_path, *header, *lines, *rows.split()[:count], name="t.csv")
        assert load(path, like=like, **options).to_frame().equals(like.to_frame()[:count])


def test_a_first_row_that_is_unlike_the_rest_may_be_a_row(tmp_path):
    path = table(tmp_path, "Q1,Q2,Q3", "never,never,fir", ANSWERS)
    with pytest.raises(InputError, match=r"line 2 is unlike.*if it is a row.*skip_after_header=0"):
        load(path)
    assert load(path, skip_after_header=0).labels[0] == "fir"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_header_that_comes_again_is_named_by_its_line(tmp_path, mark):
    with pytest.raises(InputError, match="line 27: the header comes again"):
        load(table(tmp_path, "Q1,Q2,Q3", ANSWERS, mark + "Q1,Q2,Q3", ANSWERS))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"skip_after_header": -1}, "0 or more"),
        ({"skip_after_header": 99}, "no rows below its header and 99 lines more"),
        ({"skip_after_header": 1, "no_header": True}, "skip_lines="),
    ],
)
def test_what_cannot_be_skipped(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        load(table(tmp_path, HEADER, BODY), **options)
