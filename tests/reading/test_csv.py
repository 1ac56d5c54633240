import re

import numpy as np
import pytest
from support import CLEAN, saved

from wekaecoc import DataWarning, InputError, Scheme, compare, curve, load
from wekaecoc.reading.files import bundled
from wekaecoc.sklearn import ECOCClassifier

ROWS = CLEAN.read_text().split("@data\n")[1]
HEADER = "girth,knots,soil,lean,kind\n"
CSV = HEADER + ROWS
EUROPEAN = CSV.replace(",", ";").replace(".", ",")


def content(data):
    return data.attributes, [data.column(i).tolist() for i in range(len(data.attributes))]


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("\ufeff" + CSV.replace("\n", "\r\n"), "d.csv", {}),
        (CSV.replace("\n", "\r"), "D.CSV", {}),
        (CSV.replace(",", "\t"), "d.tsv", {}),
        (CSV.replace(",", "\t"), "d.txt", {"separator": "tab"}),
        (CSV.replace(",", " , "), "d.csv", {}),
        (CSV.replace("\n", ",,\n"), "d.csv", {}),
        ("\n,,,,\n" + CSV.replace("\n", "\n\n,,,,\n"), "d.csv", {}),
        ('"' + CSV.strip().replace(",", '","').replace("\n", '"\n"') + '"', "d.csv", {}),
        (EUROPEAN, "d.csv", {"separator": ";", "decimal": ","}),
        (EUROPEAN, "d.csv", {"separator": ";"}),
        (CSV.replace(",", "§"), "d.csv", {"separator": "§"}),
        ((HEADER + ROWS.replace("\n", ",,,\n\n")).replace(",", "§"), "d.csv", {"separator": "§"}),
        (HEADER + ROWS.replace("\n", ",,,\n\n", 9), "d.csv", {}),
        (CSV.replace(",", ",\t"), "d.csv", {}),
        (CSV.replace(",", "\t\t", 7).replace(",", "\t"), "d.txt", {"separator": "space"}),
        (HEADER + ROWS.replace("\n", ",\n"), "d.csv", {}),
        (HEADER.replace("\n", ",,\n") + ROWS, "d.csv", {}),
        ("".join(f",{line}\n" for line in ["Trees", *CSV.split()]), "d.csv", {}),
        ("".join(f"|{line}|\n" for line in CSV.replace(",", "|").split()), "d.txt", {}),
        ('"Trees" of the "lower wood\n' + CSV, "d.csv", {"skip_lines": 1}),
        ("four,cells,of,a,title\n" + CSV, "d.csv", {"skip_lines": 1}),
        ("sep=;\n" + CSV, "d.csv", {"separator": ","}),
        (CSV.replace("loam", '"loam" '), "d.csv", {}),
        (re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CSV), "d.csv", {"decimal": ","}),
        ("".join(f"{n or ''},{line}\n" for n, line in enumerate(CSV.split())), "d.csv", {}),
        (HEADER + "".join(f'"r{n}",{line}\n' for n, line in enumerate(ROWS.split())), "d.csv", {}),
        (CSV.replace("\n", ",\n").rstrip() + "a remark", "d.csv", {"ignore": 6, "target": 5}),
        (
            "".join(f"{n or ''},{line}\n" for n, line in enumerate(CSV.split())),
            "d.csv",
            {"ignore": 1},
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, text, name, options):
    clean = load(saved(tmp_path, CSV, "clean.csv"))
    assert content(load(saved(tmp_path, text, name), **options)) == content(clean)


def test_a_csv_gives_the_arffs_result(cli, tmp_path):
    results = [
        cli("evaluate", path, "--json").json for path in (CLEAN, saved(tmp_path, CSV, "d.csv"))
    ]
    assert results[0]["confusion"] == results[1]["confusion"]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (EUROPEAN, {"separator": ","}, "too many values"),
        (EUROPEAN, {"decimal": "."}, "line 2: '2,65'.*decimal=','"),
        (EUROPEAN.replace("5,14", "5.14"), {}, "'2,65' is not a number"),
        ("x;y\n1,234;a\n2,500;b\n", {}, "line 2: '1,234'.*decimal=','.*thousands.*decimal='.'"),
        ("x;z;y\n1,5;1.234;a\n2;7;b\n", {}, "line 2: '1.234'.*thousands"),
        (CSV, {"decimal": ","}, "line 2: '2.65'.*decimal='.'"),
        (CSV.replace("5.14", '"5,14"'), {}, "line 3: '5,14'.*decimal=','"),
        (CSV.replace("5.14", '"5,140"'), {}, "line 3: '5,140'"),
        (CSV.replace("5.14", "5,14"), {}, "line 3: too many values"),
        (CSV.replace(".", ","), {}, "line 2: too many values"),
        (CSV.replace(".", ","), {"no_header": True}, "line 2: too many values"),
        (CSV.replace("5.14,", ""), {}, "line 3: too few values"),
        (CSV.replace("5.14", "five"), {}, "line 3: 'five' .*missing='five'.*nominal='girth'"),
        (CSV.replace("loam", '"lo\nam"', 1).replace("5.14", "x"), {}, "line 4: 'x'"),
        ("Trees\n\n" + CSV.replace("5.14", "x"), {}, "line 5: 'x'"),
        (CSV + ROWS * 12 + "inf,1,loam,1,alder", {}, "line 587: 'inf'"),
        (CSV + CSV, {}, "line 47: the header comes again"),
        (CSV + "Source: the survey\n", {}, "line 47: too few values"),
        ("four,cells,of,a,title\n" + CSV, {}, "line 2 is unlike.*girth.*skip_lines=1"),
        ("Trees\n" + CSV, {"skip_lines": 0}, "line 2: too many values.*skip_lines="),
        (CSV, {"skip_lines": 99}, "empty below line 99"),
        (CSV, {"skip_lines": -1}, "0 or more"),
        (CSV.replace(",", ":"), {}, "single column.*separator="),
        (CSV.replace("knots", "girth"), {}, "repeats the name"),
        (CSV.replace("knots", ""), {}, "column 2 has no name.*ignore=2"),
        (CSV.replace("5.14", '"5.14'), {}, "line 3: a quoted cell"),
        ("girth,kind\n", {}, "no rows"),
        ("0,1,2\n1,2,a\n", {"target": "1"}, "name:1 or number:1"),
    ],
)
def test_what_is_ambiguous_names_its_cause(tmp_path, text, options, words):
    with pytest.raises(InputError, match=words):
        load(saved(tmp_path, text, "d.csv"), **options)


def test_labels_stay_as_typed_and_blanks_are_missing(tmp_path):
    text = "x,z,y\n0.1,NA,01\n,None,1\n?,,NA\n1e3,?,None\n-.5,NA,\n"
    data = load(saved(tmp_path, text, "d.csv"))
    assert data.labels == ("01", "1", "NA", "None")
    assert data.attributes[1].labels == ("NA", "None")
    assert data.true_classes.tolist() == [0, 1, 2, 3, -1]
    np.testing.assert_array_equal(data.column(0), [0.1, np.nan, np.nan, 1000, -0.5])


@pytest.mark.parametrize("cells", ["two many few 4", "A B 0 AB", "0 0 0 A B 0"])
def test_words_with_a_few_numbers_are_labels(tmp_path, cells):
    data = load(saved(tmp_path, "x,y\n" + "".join(f"{c},a\n" for c in cells.split()), "d.csv"))
    assert (data.to_frame()["x"].tolist(), data.origin.notes) == (cells.split(), ())


def test_measurements_beside_a_common_word_are_no_labels(tmp_path):
    rows = "".join(f"{n}.5,a\nunknown,b\nunknown,a\n" for n in range(9))
    with pytest.raises(InputError, match=r"missing='unknown'.*nominal='x'"):
        load(saved(tmp_path, f"x,y\n{rows}", "d.csv"))


def test_a_test_csv_is_matched_by_name(cli, tmp_path):
    backwards = "".join(",".join(line.split(",")[::-1]) + "\n" for line in CSV.split())
    test = saved(tmp_path, backwards, "t.csv")
    results = [cli("evaluate", CLEAN, "-T", path, "--json").json for path in (CLEAN, test)]
    assert results[0]["confusion"] == results[1]["confusion"]
    for old, new, words in [
        ("knots", "nots", "lacks the attribute knots"),
        ("birch", "beech", "line 3: 'beech' does not fit kind"),
    ]:
        saved(tmp_path, backwards.replace(old, new), "t.csv")
        cli("evaluate", CLEAN, "-T", test).refused(words)


def test_a_measurement_is_not_taken_for_the_class(cli, tmp_path):
    cli("evaluate", saved(tmp_path, CSV, "d.csv"), "-c", "lean").refused(
        "lean has", "-c", "--nominal lean"
    )
    ran = cli("evaluate", "d.csv", "-c", "lean", "--nominal", "lean", "--code", "ova", "-x", 2)
    assert ran.status == 0 and "like a measurement" not in ran.err


def test_many_classes_in_few_rows_need_only_be_named(cli, tmp_path):
    X, y = np.arange(59).reshape(-1, 1) // 2, [f"c{n // 2}" for n in range(59)]
    saved(tmp_path, "x,y\n" + "".join(f"{x},{c}\n" for (x,), c in zip(X, y, strict=True)), "d.csv")
    command = ["evaluate", "d.csv", "--code", "ova", "-x", 2, "--json"]
    cli(*command).refused("30 values in 59 rows", "-c y")
    assert len(cli(*command, "-c", "y", "--feature", "x").json["labels"]) == 30
    assert len(ECOCClassifier("ova").fit(X, y).classes_) == 30


def test_the_report_names_the_class_and_counts_rows_and_attributes(cli, tmp_path):
    saved(tmp_path, CSV, "d.csv")
    ran = cli("evaluate", "d.csv", "-c", "soil", "--ignore", "lean", "-x", 2)
    assert "d.csv (45 rows, 3 attributes plus the class soil; 3 classes)" in ran.out


def test_a_bundled_set_gets_notes_where_a_users_file_gets_warnings(cli, tmp_path):
    saved(tmp_path, bundled()["glass"].read_text(), "mine.arff")
    flags = "--code", "ova", "--decoder", "exponential-loss", "--json"
    ours, theirs = (cli("evaluate", d, *flags) for d in ("glass", "mine.arff"))
    assert (len(ours.messages), len(theirs.messages)) == (0, 1)
    assert len(ours.json["notes"]) == len(theirs.json["notes"]) == 2
    assert "glass: no rows for the class" in cli("evaluate", "glass", "-T", "glass").out
    assert "fewer rows" in curve("zoo", Scheme("ova"), folds=5).findings[-1]
    assert "fewer rows" in compare("zoo", ["J48"], folds=5).settings["data"][0]["notes"][-1]


def test_a_file_may_be_named_like_a_flags_letter(cli, tmp_path):
    saved(tmp_path, CSV, "t")
    assert cli("evaluate", "t", "-x", 2, "--code", "ova", "--json").json["rows"] == 45


def test_a_model_reads_rows_with_the_missing_words_of_training(cli, tmp_path):
    saved(tmp_path, CSV.replace("5.14", "gone"), "d.csv")
    assert cli("train", "d.csv", "--missing", "gone", "--code", "ova", "-o", "m.ecoc").status == 0
    assert cli("predict", "m.ecoc", "d.csv", "--json").json["rows"] == 45
    saved(tmp_path, ROWS.replace("loam", "peat", 2), "t.data")
    cli("predict", "m.ecoc", "t.data", "--no-header").refused("line 1: 'peat'", "--unseen missing")
    ran = cli("predict", "m.ecoc", "t.data", "--no-header", "--unseen", "missing", "--json")
    assert ran.json["notes"] == [
        "t.data: 2 values that training never saw, in soil, read as missing"
    ]


@pytest.mark.parametrize("other", ["Loam", "loam.", "\uff4coam"])
def test_a_features_labels_that_look_alike_get_a_warning(tmp_path, other):
    with pytest.warns(DataWarning, match="'loam' in soil look alike"):
        data = load(saved(tmp_path, CSV.replace("loam", other, 1), "d.csv"))
    assert len(data.attributes[2].labels) == 4
