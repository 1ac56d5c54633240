import gzip
import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CLEAN, COMMAND, INPUTS, messages, read_csv, saved, spawn, weka_reads

import arff
from wekaecoc import InputError, load
from wekaecoc.jvm.arff import parse_arff
from wekaecoc.jvm.instances import java_instances
from wekaecoc.reading import files

TWIN = ["--code", "ovo", "--decoder", "weka-vote"]
SAME_AS_CLEAN = "clean utf8_bom crlf upper_keywords trailing_commas tabs integer_range sparse"
SAME_AS_CLEAN += " date_attr utf8_labels quoted_commas keel_directives"
HEAD = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n1,a\n"


@pytest.mark.parametrize(
    ("name", "options", "counts", "warning"),
    [
        *((f"{name}.arff", [], (45, 43), "") for name in SAME_AS_CLEAN.split()),
        ("clean.arff.gz", [], (45, 43), ""),
        ("latin1_labels.arff", ["--encoding", "latin-1"], (45, 43), ""),
        ("class_first.arff", ["-c", "first"], (45, 43), ""),
        ("class_first.arff", ["-c", "kind"], (45, 43), ""),
        ("string_attr.arff", ["--ignore", "tag"], (45, 43), ""),
        ("weights.arff", [], (78, 74), ""),
        ("missing_class.arff", [], (40, 38), "5 rows have no class"),
        ("class_no_rows.arff", [], (45, 43), "no rows for the class damson"),
        ("class_no_rows.arff", ["--drop-empty-classes"], (45, 43), ""),
        ("class_one_row.arff", [], (45, 42), "fewer rows than the 10 folds for the class damson"),
    ],
)
def test_files_that_load(cli, name, options, counts, warning):
    ran = cli("evaluate", INPUTS / name, *TWIN, *options, "--json")
    assert (ran.json["instances"], ran.json["correct"]) == counts
    assert warning in ran.err if warning else not ran.messages


@pytest.mark.parametrize(
    ("one", "other", "warned"),
    [
        ("plum", "Plum", True),
        ("red plum", "red  plum", True),
        ("caf\u00e9", "cafe\u0301", True),
        ("a", "A", False),
        ("plum", "plums", False),
    ],
)
def test_labels_that_look_alike_stay_apart_with_a_warning(cli, tmp_path, one, other, warned):
    head = f"@relation r\n@attribute x numeric\n@attribute y {{'{one}','{other}'}}\n@data\n"
    ran = cli("evaluate", saved(tmp_path, head + f"1,'{one}'\n2,'{other}'\n" * 10), "--json")
    assert ran.json["confusion"] == [[10, 0], [0, 10]]
    assert ("look alike" in ran.err) == warned


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("latin1_labels", [], ["not UTF-8", "--encoding"]),
        ("class_first", [], ["lean is numeric", "-c", "kind, soil"]),
        ("numeric_class", [], ["kind is numeric", "make it nominal"]),
        ("string_attr", [], ["J48 cannot use the string attribute tag", "--ignore tag"]),
        ("undeclared_label", [], ["line 30", "'damson' is not declared for kind"]),
        ("short_row", [], ["line 30", "too few values"]),
        ("long_row", [], ["line 30", "too many values"]),
        ("decimal_comma_last_column", ["-c", "first"], ["line 10", "too many", "decimal comma"]),
        ("string_attr", [], ["NaiveBayesMultinomialText", "StringToWordVector"]),
        ("truncated_header_after_type", [], ["ends in its header"]),
        ("truncated_header_in_labels", [], ["ends in its header"]),
        ("empty", [], ["the file is empty"]),
        ("header_only", [], ["has no rows"]),
        ("clean", ["-x", "46"], ["fewer than the 46 folds"]),
        ("clean", ["-c", "9"], ["no attribute '9'"]),
        ("clean", ["--ignore", "5"], ["leaves out the class"]),
    ],
)
def test_files_that_are_refused(cli, name, options, words):
    cli("evaluate", INPUTS / f"{name}.arff", *TWIN, *options).refused(name, *words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "1,5,a\n", "line 6: too many values"),
        (HEAD + "a\n", "line 6: too few values"),
        (HEAD + "\n% note\n2", "line 8: too few values"),
        (HEAD + "x,a\n", "line 6: 'x' is not a number"),
        (HEAD + "2,b,{x}\n", "line 6: the row's weight"),
        (HEAD + "2,b,{-1}\n", "line 6: the row's weight"),
        (HEAD + "2,b,{1,5}\n", "line 6: the row's weight"),
        (HEAD + "2,b,{\n", "line 6: the row's weight"),
        (HEAD + "2,b,{1},3\n", "line 6: '3' follows"),
        (HEAD + "{0 2,1 b} 7\n", "line 6: too many values"),
        (HEAD + "{0 2,5,1 b}\n", "line 6: a sparse row"),
        (HEAD + "{0 2,1 b,2 a}\n", "line 6"),
        (HEAD + "{1 c}\n", "line 6: 'c' is not declared for y"),
        (HEAD.replace("x numeric", "my x numeric"), "line 2: 'x' is not an attribute type"),
        (HEAD.replace("{a,b}", "{a,b"), "line 3: the list of labels"),
        (HEAD.replace("{a,b}", "{a,a}"), "line 3: .*duplicate"),
        (HEAD.replace("y {", "x {"), "not unique"),
        (HEAD.replace("@relation r\n", ""), "line 1: an ARFF file starts with @relation"),
        ("@relation r\n@attribute b relational\n@attribute x numeric", "ends in its header"),
        ("@relation r\n@attribute d date", "ends in its header"),
        ("% only a comment", "ends before its header"),
    ],
)
def test_faults_of_the_same_kinds(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        load(saved(tmp_path, text))


def test_one_class_is_refused(cli, tmp_path):
    cli("evaluate", saved(tmp_path, HEAD + "2,a\n" * 20)).refused("only one class")


@pytest.mark.slow
def test_labels_survive_an_ascii_locale(tmp_path):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    path = saved(tmp_path, (INPUTS / "utf8_labels.arff").read_text("utf-8"), "${é}.arff")
    ran = spawn(*COMMAND, "evaluate", path, "--predictions", tmp_path / "p.csv", **plain)
    labels = set(load(path).labels)
    assert not "".join(labels).isascii()
    assert all(label in ran.stdout for label in labels), ran.stderr
    assert {row["actual"] for row in read_csv(tmp_path / "p.csv")} == labels


def test_a_compressed_file_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_EXPANDED_BYTES", 1 << 20)
    (path := tmp_path / "big.arff.gz").write_bytes(gzip.compress(b" " * (2 << 20)))
    with pytest.raises(InputError, match="more than 1 MB"):
        load(path)
    path.write_bytes((INPUTS / "clean.arff.gz").read_bytes()[:-20])
    with pytest.raises(InputError, match="cut short"):
        load(path)


@pytest.mark.slow
def test_too_little_heap_names_the_flag(tmp_path):
    path = saved(tmp_path, HEAD + "2.5,b\n3.5,a\n" * 750_000)
    ran = spawn(*COMMAND, "evaluate", path, "--heap", "48m")
    assert ran.returncode == 1
    (line,) = messages(ran.stderr)
    assert re.fullmatch(r"wekaecoc: error: Java ran out of .* --heap .*", line)


def values(data):
    return np.column_stack([data.column(i) for i in range(len(data.attributes))])


# liac-arff itself writes braces and a lone ? without quotes, which is not ARFF.
labels = st.text("ab 'é\"\\,%\t=$<中😀-", min_size=1, max_size=5)
numbers = st.none() | st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(labels, min_size=1, max_size=4, unique=True), st.data())
def test_what_liac_arff_writes_reads_back(names, drawn):
    rows = drawn.draw(st.lists(st.tuples(numbers, st.sampled_from(names)), min_size=1))
    content = {"relation": "r", "attributes": [("x", "REAL"), ("y", names)], "data": rows}
    data = parse_arff(arff.dumps(content), "r", "r.arff")
    assert data.attributes[1].labels == tuple(names)
    expected = np.array([(x, names.index(y)) for x, y in rows], float)
    np.testing.assert_array_equal(values(data), expected)


@pytest.mark.slow
def test_a_cut_or_corrupted_file_is_refused_or_read_as_weka_reads_it(tmp_path):
    rng, whole, outcomes = np.random.default_rng(0), CLEAN.read_bytes()[:330], []
    variants = [whole[:end] for end in range(len(whole))]
    for at in rng.integers(len(whole), size=900):
        junk = bytes([rng.choice(list(b"\0\n\xff{}'\",%?@ x9"))])
        variants.append(whole[:at] + junk + whole[at + rng.integers(2) : whole.rindex(b"\n")])
    for content in variants:
        (path := tmp_path / "cut.arff").write_bytes(content)
        try:
            data = load(path)
        except InputError as error:
            assert re.fullmatch(r".*cut\.arff.*", str(error))
            assert "java." not in str(error)
            outcomes.append(False)
        else:
            expected = [list(row.toDoubleArray()) for row in weka_reads(content.decode() + "\n")]
            np.testing.assert_array_equal(values(data), expected)
            outcomes.append(True)
    assert 50 < sum(outcomes) < len(outcomes) - 50


@pytest.mark.skipif("WEKA_EXAMPLES" not in os.environ, reason="needs Debian's weka examples")
def test_debians_examples_load_as_in_weka():
    paths = sorted(Path(os.environ["WEKA_EXAMPLES"]).glob("*.arff"))
    assert len(paths) > 15
    for path in paths:
        text = files.read_text(path, "utf-8")
        ours, theirs = parse_arff(text, "x", path.name), weka_reads(text)
        assert str(java_instances(ours).toString()) == str(theirs.toString())
        np.testing.assert_array_equal(values(ours), [row.toDoubleArray() for row in theirs])
