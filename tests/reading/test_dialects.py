"""Tables as people have them: every dialect, what may mislead, and KEEL's and LibSVM's files."""

import csv
import itertools
import random
import shlex
import warnings

import numpy as np
import pandas as pd
import pytest
from support import CLEAN, DATA, INPUTS, saved

from wekaecoc import DataWarning, InputError, load, run_experiment
from wekaecoc.jvm.instances import java_instances

TABLES = DATA / "tables"
TEXT = (TABLES / "clean.csv").read_text()
HEADER, *ROWS = [line.split(",") for line in TEXT.split()]
BODY = TEXT.partition("\n")[2]
NAN = np.nan


def cases(folder):
    with (folder / "EXPECTED.tsv").open(encoding="utf-8") as file:
        lines = list(csv.DictReader(file, delimiter="\t"))
    return [pytest.param(folder, line, id=f"{line['file']} {line['options']}") for line in lines]


def values(data):
    return np.column_stack([data.column(i) for i in range(len(data.attributes))])


def remarks(source, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        load(source, **options)
    return "\n".join(str(each.message) for each in caught)


@pytest.mark.parametrize(("folder", "case"), [*cases(TABLES), *cases(INPUTS)])
def test_each_expected_result(cli, monkeypatch, folder, case):
    """test_arff.py checks the words of the messages about inputs/."""
    monkeypatch.chdir(folder)
    scheme = ["--code", "ovo", "--decoder", "weka-vote", "--json"]
    ran = cli("evaluate", case["file"], *scheme, *shlex.split(case["options"]))
    assert ran.status == int(case["exit"]), ran.err
    assert case.get("stderr names", "") in ran.err
    if ran.status:
        ran.refused()
    else:
        counts = int(case["instances"]), int(case["correct"])
        assert (ran.json["instances"], ran.json["correct"]) == counts


def written(rows, separator, mark, quoting, title):
    """A table as a spreadsheet, WEKA, R or a person would write it."""

    def cell(text):
        if text[0].isdigit():
            return f'"{text.replace(".", mark)}"' if quoting == "all" else text.replace(".", mark)
        if quoting == "weka":
            return "'" + text.replace("'", "\\'") + "'" if set(text) & set(" ,;|'") else text
        needs_quotes = quoting != "minimal" or (separator.strip(" ") or " ") in text
        return f'"{text}"' if needs_quotes else text

    width = 18 if separator == " " else 0
    lines = [separator.join(cell(text).ljust(width) for text in row) for row in rows]
    return title.format(pad=separator * 3, separator=separator) + "\n".join(lines) + "\n"


SITES = [
    ["valley", "ridge", "shore"],
    ["vale, south", "ridge, north", "shore, west"],
    ["'t Zand", "farmers'", "o'clock"],
    ["a;b", "c|d", "low shore"],
]
TITLES = ["", "Trees\n", "The trees of the lower wood, by O'Neil\n\n", "Trees{pad}\n{pad}\n"]
TITLES += ["# Survey\nExported{separator}2020-01-01\n"]


@pytest.mark.slow
def test_one_table_saved_in_many_ways(tmp_path):
    ways = itertools.product(
        [",", ", ", ";", "\t", "|", " "],
        ".,",
        ["minimal", "text", "all", "weka"],
        TITLES,
        SITES,
        [4, 60],
        [True, False],
    )
    possible = [way for way in ways if "," not in way[0] or way[1] == "."]
    for *style, sites, count, has_header in random.Random(0).sample(possible, 250):
        if not has_header and style[-1] not in TITLES[:2]:
            style[-1] = ""
        if style[2] == "minimal" and (style[0] == ", " or (style[0], sites) == (" ", SITES[3])):
            style[2] = "text"  # Unquoted, these labels would give the table a second reading.
        site = dict(zip(SITES[0], sites, strict=True))
        rows = [[h, g, site[s], kind] for h, g, s, kind in ROWS[:count]]
        text = written([HEADER] * has_header + rows, *style)
        path = saved(tmp_path, text, "d.txt")
        if not has_header:
            with pytest.raises(InputError, match="no_header=True"):
                load(path)
        data = load(path, no_header=not has_header)
        clean = load(pd.DataFrame(rows).astype({0: float, 1: float}))
        assert [a.labels for a in data.attributes] == [a.labels for a in clean.attributes], text
        np.testing.assert_array_equal(values(data), values(clean), text)


def test_apostrophes_that_pair_up_stay_in_their_labels(tmp_path):
    data = load(saved(tmp_path, "site,x,y\n't Zand,1,boys'\nfen,2,girls'\n", "d.csv"))
    assert (data.attributes[0].labels, data.labels) == (("'t Zand", "fen"), ("boys'", "girls'"))


def test_commas_in_text_do_not_outvote_the_separator(tmp_path):
    data = load(saved(tmp_path, "note;y\nso, so, so;a\nwell, well;b\n", "d.csv"))
    assert data.attributes[0].labels == ("so, so, so", "well, well")


def test_what_only_a_late_row_shows(tmp_path):
    top = "x;z;site;y\n" + "1;1,250;fen;a\n" * 600
    data = load(saved(tmp_path, top + "NaN;2,5;'a;b';b\n", "d.csv"))
    np.testing.assert_array_equal(values(data)[[0, -1]], [[1, 1.25, 0, 0], [NAN, 2.5, 1, 1]])
    assert data.origin.notes[0].endswith("read NaN as missing in x, 1 time")


def test_numbers_are_read_to_the_last_bit(tmp_path):
    numbers = np.random.default_rng(0).lognormal(0, 9, 2000).tolist()
    text = "x;y\n" + "".join(f"{number!r};a\n" for number in numbers)
    for mark in ".,":
        assert load(saved(tmp_path, text.replace(".", mark), "d.csv")).column(0).tolist() == numbers


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("1,234.5|-2,000|7", {}, [1234.5, -2000, 7]),
        ("1.234,5|2.000|7", {}, [1234.5, 2000, 7]),
        ("1\u00a0234,5|\u22122,5|7", {}, [1234.5, -2.5, 7]),
        ("0,125|1,234|7", {}, [0.125, 1.234, 7]),
        ("1,234|2,000|7", {"decimal": ","}, [1.234, 2, 7]),
        ("1,234|2,000|7", {"decimal": "."}, [1234, 2000, 7]),
        ("1|NA|NaN|n/a|#N/A|null|NULL", {}, [1, *[NAN] * 6]),
        ("1|-|-9.0|2", {"missing": ["-", -9]}, [1, NAN, NAN, 2]),
    ],
)
def test_numbers_in_other_spellings(tmp_path, cells, options, expected):
    text = "x\ty\n" + "".join(f"{cell}\ta\n" for cell in cells.split("|"))
    np.testing.assert_array_equal(
        load(saved(tmp_path, text, "d.csv"), **options).column(0), expected
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (BODY, {"target": "kind"}),
        (BODY + "1,2\n", {}),
        ("Trees, 2020\n" + BODY, {}),
        ("?" + BODY[5:], {}),
        ("1,14.2,1065\n2,13.2,1050\n3,13.1,1185\n", {}),
        ("0,1,a\n1,0,b\n1,1,a\n", {}),
        ("high,low,bad\nhigh,high,good\nlow,low,bad\n", {}),
        ("ham\tsee you\nspam\twin now\nham\tfine\nham\tlater\n", {}),
    ],
)
def test_a_first_line_that_is_a_row_is_the_first_complaint(tmp_path, text, options):
    with pytest.raises(InputError, match="looks like a row; give no_header=True"):
        load(saved(tmp_path, text, "d.data"), **options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("400,402,site,kind\n" + BODY, {}),
        ("Spectra\n400,402,site,kind\n" + BODY, {}),
        ("0,1,2\n1,2,2\n1,1,0\n", {}),
        ("400,402,404\n1.5,2,1\n1.5,3,2\n", {}),
        ("note,spam\nwin,spam\nhello,ham\n", {"target": "spam"}),
    ],
)
def test_a_header_with_odd_names_still_runs(tmp_path, text, options):
    data = load(saved(tmp_path, text, "d.csv"), **options)
    lines = [line for line in text.split() if "," in line]
    assert ([a.name for a in data.attributes], len(data)) == (lines[0].split(","), len(lines) - 1)


def test_a_test_table_with_no_header_goes_by_place(tmp_path):
    def table(*columns):
        lines = (",".join([f"r{n}", *row][c] for c in columns) for n, row in enumerate(ROWS))
        return saved(tmp_path, "\n".join(lines), "d.data")

    like = load(table(0, 4, 1, 2, 3), no_header=True, ignore=1, target=2)
    for columns, options in [((0, 4, 1, 2, 3), {}), ((4, 0, 1, 2, 3), {"ignore": 2})]:
        test = load(table(*columns), like=like, no_header=True, **options)
        np.testing.assert_array_equal(values(test), values(like))
    test = load(table(0, 1, 2, 3), like=like, no_header=True)
    np.testing.assert_array_equal(values(test)[:, 1:], values(like)[:, 1:])
    assert set(test.true_classes) == {-1}
    with pytest.raises(InputError, match="has 2 columns, but training had 4"):
        load(table(1, 2), like=like, no_header=True)
    with pytest.raises(InputError, match="no_header=True"):
        load(table(1, 2, 3, 4), like=load(TABLES / "train.arff"))


@pytest.mark.parametrize(
    "cell",
    [
        lambda n: n + 1,
        lambda n: f"plot {n}",
        *(
            lambda n, f=form: f"{pd.Timestamp(0) + pd.Timedelta(days=n):{f}}"
            for form in ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y")
        ),
        lambda n: n % 7,
        lambda n: n * 7 % 60 * 50,
        lambda n: n + 0.5,
        lambda n: f"plot {n % 20}",
    ],
)
def test_a_column_of_counts_names_or_dates_is_kept_with_no_remark(tmp_path, cell):
    frame = pd.read_csv(TABLES / "clean.csv")
    frame.insert(1, "extra", [cell(n) for n in range(60)])
    frame.to_csv(path := tmp_path / "d.csv", index=False)
    for source in (path, frame):
        assert len(load(source).attributes) == 5 and not remarks(source)
        assert not remarks(source, ignore="extra") and not remarks(source, nominal="extra")


def test_arff_with_a_label_for_each_row_is_warned_of(tmp_path):
    names = [f"n{n}" for n in range(12)]
    head = f"@relation r\n@attribute who {{{','.join(names)}}}\n@attribute y {{a}}\n@data\n"
    (path := tmp_path / "d.arff").write_text(head + "".join(f"{name},a\n" for name in names))
    with pytest.warns(DataWarning, match="declare it as string.*ignore='who'"):
        assert load(path).attributes[0].labels == tuple(names)


def test_json_records_what_was_found_and_what_was_given(cli, tmp_path):
    path = saved(tmp_path, "Trees\n\n" + (TABLES / "decimal_commas.csv").read_text(), "d.csv")
    ran = cli("evaluate", path, "-x", 2, "--json")
    found = {"format": "table", "separator": ";", "decimal": ",", "skip_lines": 2}
    assert ran.json["settings"].items() >= found.items()
    assert "skipped 1 line of title" in ran.json["notes"][0] and not ran.messages
    ran = cli("evaluate", TABLES / "tabs.csv", "-x", 2, "--separator", "\\t", "--json")
    assert (ran.json["settings"]["separator"], ran.messages) == ("\\t", [])


def test_an_experiment_takes_the_same_options(tmp_path):
    saved(tmp_path, "a,b,c,d\n" + BODY.replace("cedar", "gone"), "d.data")
    options = 'path = "d.data", no_header = true, skip_lines = 1, missing = ["gone"], string = 3'
    scheme = '[[scheme]]\ncode = "ovo"\nlearner = "NaiveBayesMultinomialText"'
    report = run_experiment(
        saved(tmp_path, f"data = [{{{options}}}]\nfolds = 2\n{scheme}", "e.toml")
    )
    given = {"no_header": True, "skip_lines": 1, "missing": ["gone"], "string": [3]}
    assert report.settings["data"][0].items() >= given.items()


def test_missing_words_in_arff(tmp_path):
    head = "@relation r\n@attribute x real\n@attribute s {NA,u}\n@attribute y {a,NA,b}\n@data\n"
    path = saved(tmp_path, head + "NA,u,b\n2.0,NA,NA\n{0 7,2 b}\n")
    with pytest.raises(InputError, match=r"'NA' is not a number.*missing='NA'"):
        load(path)
    data = load(path, missing=["NA", 2])
    assert [a.labels for a in data.attributes] == [(), ("u",), ("a", "b")]
    np.testing.assert_array_equal(values(data), [[NAN, 0, 1], [NAN, NAN, NAN], [7, NAN, 1]])


KEEL = """@relation r
@attribute Class{a, b}
@attribute id integer[1,3]
@attribute x real [0.0, 9.5]
@attribute s {u, v}
@input x, s
@output Class
@data
a, 1, <null>, v
b, 2, 2.5, <null>
"""


def test_keels_roles_and_missing_values(tmp_path):
    path = saved(tmp_path, KEEL, "d.dat")
    data = load(path)
    assert "@inputs does not list: id" in data.origin.notes[0] and not remarks(path)
    assert ([a.name for a in data.attributes], data.class_index) == (["Class", "x", "s"], 0)
    for each in (data, load(path, like=data)):
        np.testing.assert_array_equal(values(each), [[0, NAN, 1], [1, 2.5, NAN]])
    assert load(path, target="s").labels == ("u", "v")
    assert len(load(saved(tmp_path, KEEL.replace("t x,", "t ID, X,"), "d.dat")).attributes) == 4
    for old, new, words in [
        ("t Class", "t Class, s", "choose one with target="),
        ("t x,", "t X,", "X, which no @attribute declares"),
        ("t Class", "t Kind", "Kind, which no @attribute declares"),
        ("2.5", "x", "line 10: 'x'"),
    ]:
        with pytest.raises(InputError, match=words):
            load(saved(tmp_path, KEEL.replace(old, new), "d.dat"))


@pytest.mark.parametrize("name", ["d.svm", "d.txt"])
def test_libsvm_stays_sparse_with_its_class_as_labels(tmp_path, name):
    data = load(saved(tmp_path, "# a\n+1 1:.5 3:2e1 # b\n-1\n\n1.0\t3:? 2:4\n", name))
    assert (data.labels, data.attributes[0].name) == (("1", "-1"), "x1")
    np.testing.assert_array_equal(values(data), [[0.5, 0, 20, 0], [0, 0, 0, 1], [0, 4, NAN, 0]])
    assert [row.numValues() for row in java_instances(data)] == [2, 1, 2]
    test = load(saved(tmp_path, "-1 2:7 9:1\n1:3\n", name), like=data)
    assert "1 value at indices that training never saw" in test.origin.notes[0]
    np.testing.assert_array_equal(values(test), [[0, 7, 0, 1], [3, 0, 0, NAN]])
    from_zero = saved(tmp_path, "1 0:5 1:6\n", name)
    with pytest.raises(InputError, match="from 0"):
        load(from_zero, like=data)
    test = load(saved(tmp_path, "1 1:7\n", "t.svm"), like=load(from_zero), first_index=0)
    assert values(test).tolist() == [[0, 7, 0]]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("d.svm", "1 1:2\n2 1:2,5\n", "line 2: '1:2,5'"),
        ("d.svm", "1,2 1:2\n", "line 1: '1,2'"),
        ("d.svm", "1 1:2 3\n", "line 1: '3'"),
        ("d.svm", "1 1:2\n\n1 2:1 2:3\n", "line 3: an index comes twice"),
        ("d.svm", "1 999999999:1\n", "the limit"),
        ("d.svm", "# nothing\n", "no rows"),
        ("d.svm", "1\n2\n", "no attribute left"),
        ("d.xrff", "<dataset/>", "is XRFF.*save it as ARFF"),
        ("d.json", "{}", "is JSON.*to_csv"),
        ("d.xlsx", "PK", "a spreadsheet.*as CSV"),
    ],
)
def test_what_other_formats_refuse(tmp_path, name, text, words):
    with pytest.raises(InputError, match=words):
        load(saved(tmp_path, text, name))


def test_arff_is_known_by_its_content_under_any_other_suffix(tmp_path):
    for name in ("d.txt", "d", "d.csv"):
        assert len(load(saved(tmp_path, "% trees\n\n" + CLEAN.read_text(), name))) == 45


@pytest.mark.parametrize(
    ("classes", "words"),
    [
        ("a b -", "missing='-'"),
        ("a b \u2014", "missing='\u2014'"),
        ("a --- b", "missing='---'"),
        ("+ - +", None),
        ("a-b -1 b", None),
    ],
)
def test_a_class_of_dashes_may_be_none(tmp_path, classes, words):
    text = "x,y\n" + "".join(f"1,{label}\n" for label in classes.split())
    said = remarks(saved(tmp_path, text, "d.csv"))
    assert words in said if words else not said
