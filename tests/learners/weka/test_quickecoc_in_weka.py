"""WEKA's classifier QuickECOC gives Python's class and count of evaluations on every row."""

import json

import numpy as np
import pytest
from quickecoc_support import halves, predictions
from support import ROOT, random_arff, random_chances, random_code, saved, weka_reads

import wekaecoc
from wekaecoc import Scheme
from wekaecoc.jvm.bridge import java
from wekaecoc.learners.weka.classifier import WekaClassifier

CODES = ["ova", "ovo", "exhaustive", "ternary:2", "cumulative:3"]
TEXT = "FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector -W J48"


def quickecoc(*options, learner="J48"):
    base = WekaClassifier.parse(learner)
    nested = ["-W", base.class_name, "--", *base.options]
    return WekaClassifier.parse(["QuickECOC", *options, *nested]).create()


def assert_equal_on_every_row(folder, train, test, code, learner="J48", options=()):
    model = wekaecoc.train(saved(folder, train), Scheme(code, strategy="quick", learner=learner))
    for decoder, named in (("likelihood", ["-decoder", "likelihood"]), ("hamming", [])):
        ours = model.predict(saved(folder, test, "test.arff"), decoder=decoder).decision
        classifier = quickecoc("-code", code, *named, *options, learner=learner)
        classifier.buildClassifier(weka_reads(train))
        distributions, evaluations = predictions(classifier, weka_reads(test))
        assert distributions.argmax(axis=1).tolist() == ours.classes.tolist()
        assert evaluations.tolist() == ours.evaluations.tolist()
    return evaluations


def matrix_in_java(spec, labels):
    classes = java("weka.core.Attribute")("class", java("java.util.ArrayList")(labels))
    code = java("weka.classifiers.meta.quickecoc.Code").of(spec, classes)
    return np.array([np.array(column) for column in code.columns]).T.tolist(), code.ownLabels


@pytest.mark.parametrize("classes", [2, 3, 4, 6, pytest.param(8, marks=pytest.mark.slow)])
def test_the_codes_are_pythons(classes):
    labels = [f"c{n}" for n in range(classes)]
    levels = [f"{name}:{n}" for name in ("ternary", "cumulative") for n in range(2, classes + 1)]
    for spec in ["default", "ova", "ovo", "exhaustive", *levels]:
        code = wekaecoc.make_code(spec, labels)
        assert matrix_in_java(spec, labels) == (code.matrix.tolist(), code.own_labels), spec


def test_the_default_code_is_one_against_one_where_pythons_is_bch():
    labels = list("abcdefghi")
    assert matrix_in_java("default", labels) == matrix_in_java("ovo", labels)


@pytest.mark.parametrize(
    ("spec", "classes", "words"),
    [
        ("bch:31", 4, "choose ova, ovo"),
        ("ternary:5", 4, "from 2 to 4"),
        ("cumulative:1", 4, "from 2 to 4"),
        ("exhaustive", 18, "over 100000 columns"),
        ("exhaustive", 70, "over 100000 columns"),
        ("cumulative:30", 60, "over 100000 columns"),
        ("file:absent.csv", 3, "no such file"),
    ],
)
def test_a_code_that_cannot_be_made_is_refused(spec, classes, words):
    with pytest.raises(java("java.lang.IllegalArgumentException"), match=words):
        matrix_in_java(spec, [f"c{n}" for n in range(classes)])


LABELS = ["a", 'say "b", twice', "é"]
CODE_FILES = [
    ("1,-1,0\n-1,0,1\n0,1,-1\n", ""),
    ("\ufeff+1, -1.0 ,0,,\r\n\r\n-1,0,1e0\r\n0,1,-1", ""),
    ("1,-1\r-1,1\r1,1\r", ""),
    ('é,1,-1\na,-1,1\n"say ""b"", twice",1,1\n', ""),
    ("1,0\n0,1\n1,1\n", ",binary"),
    ("1,1,-1\n1,-1,1\n1,1,1\n", ",constant,unlabelled"),
    ("1,-1,-1\n-1,1,-1\n-1,-1,1\n", ",own-column"),
]
BAD_CODE_FILES = [
    ("", ""),
    ("1,0\n0,1\n1,1\n", ""),
    ("1,-1\n-1,1\n1,1\n", ",binary"),
    ("1,1,-1\n1,-1,1\n1,1,1\n", ""),
    ("1,-1\n-1,1\n", ""),
    ("1,-1\n-1,1\n1,-1\n", ""),
    ("1,-1\n-1,1\n0,0\n", ""),
    ("1,-1\n-1,1\n1,2\n", ""),
    ("1,-1\n-1,1\n1\n", ""),
    ("1;-1\n-1;1\n1;1\n", ""),
    ("a,1,-1\nb,-1,1\né,1,1\n", ""),
]


@pytest.mark.parametrize(("text", "flags"), CODE_FILES)
def test_a_code_file_is_read_as_python_reads_it(tmp_path, text, flags):
    (tmp_path / "a,code.csv").write_bytes(text.encode())
    spec = f"file:{tmp_path / 'a,code.csv'}{flags}"
    assert matrix_in_java(spec, LABELS) == (wekaecoc.make_code(spec, LABELS).matrix.tolist(), False)


@pytest.mark.parametrize(("text", "flags"), BAD_CODE_FILES)
def test_a_code_file_is_refused_where_python_refuses_it(tmp_path, text, flags):
    spec = f"file:{saved(tmp_path, text, 'code.csv')}{flags}"
    with pytest.raises(wekaecoc.InputError):
        wekaecoc.make_code(spec, LABELS)
    with pytest.raises(java("java.lang.IllegalArgumentException"), match=r"code\.csv"):
        matrix_in_java(spec, LABELS)


def test_a_code_that_our_command_saves_is_read(cli, tmp_path):
    labels = ["=1+1", "-x", "a b", "@c"]
    text = random_arff(1)
    for number, label in enumerate(labels):
        text = text.replace(f"c{number}", f"'{label}'")
    assert cli("code", "decoc", "--data", saved(tmp_path, text), "-o", "code.csv").status == 0
    spec = f"file:{tmp_path / 'code.csv'}"
    assert matrix_in_java(spec, labels)[0] == wekaecoc.make_code(spec, labels).matrix.tolist()


def test_a_first_column_that_could_be_labels_or_cells_needs_a_flag(tmp_path):
    spec = f"file:{saved(tmp_path, '1,1,-1' + chr(10) + '0,-1,1', 'code.csv')}"
    with pytest.raises(java("java.lang.IllegalArgumentException"), match="labels or cells"):
        matrix_in_java(spec, ["0", "1"])
    assert matrix_in_java(f"{spec},labelled", ["0", "1"])[0] == [[-1, 1], [1, -1]]


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize(("name", "floor"), [("hamming", 0), ("likelihood", 0.01)])
def test_early_stopping_is_pythons_on_any_code_and_outputs(seed, name, floor):
    rng = np.random.default_rng(seed)
    code = random_code(rng, rng.integers(2, 10), rng.integers(5, 30), rng.choice([0, 0.3, 0.6]))
    chances = random_chances(rng, code, 30)
    ours = wekaecoc.decode(chances, code, name, strategy="quick")
    in_java = java("weka.classifiers.meta.quickecoc.Code")("test", code.matrix.T.tolist(), False)
    decoder = java("weka.classifiers.meta.quickecoc.Decoder")(
        in_java, list(range(code.class_count)), floor, 1, 1
    )
    for row, sides in enumerate(chances.tolist()):
        asked = []
        chosen = decoder.stoppingEarly(lambda j, s=sides, a=asked: a.append(j) or s[j])
        assert (chosen, len(asked)) == (ours.classes[row], ours.evaluations[row])


@pytest.mark.parametrize("code", CODES)
def test_every_code_on_glass_which_has_an_empty_class(tmp_path, code):
    train, test = halves((ROOT / "arff" / "glass.arff").read_text())
    assert_equal_on_every_row(tmp_path, train, test, code)


def test_a_file_with_repeated_and_constant_columns(tmp_path):
    code = saved(tmp_path, "1,1,1,0,-1\n-1,1,-1,1,0\n0,1,0,-1,1\n1,1,1,1,1\n", "code.csv")
    data = halves(random_arff(1, 150, classes=3, empty=1))
    assert_equal_on_every_row(tmp_path, *data, f"file:{code},constant", "RandomTree")


@pytest.mark.parametrize("code", ["ova", "ovo", "exhaustive", "ternary:2"])
def test_two_classes(tmp_path, code):
    train, test = random_arff(2, 40, classes=2), random_arff(2, 200, classes=2)
    assert_equal_on_every_row(tmp_path, train, test, code, "RandomTree")


@pytest.mark.parametrize("code", ["ovo", "exhaustive"])
@pytest.mark.parametrize(
    "learner",
    [
        "J48 -U -M 1",
        "RandomTree",  # It seeds from a row's text, labels included.
        "OneR -B 2",  # It takes no weights.
        "IBk -K 3",  # It widens its ranges with every test row.
        "LWL -K 9",  # So does this, out of reach.
        "ModestAdaBoost -I 5",
        "Bagging -I 3 -W weka.classifiers.meta.AdaBoostM1 -- -I 2 -W .REPTree -- -M 1",
    ],
)
def test_learners_on_weights_missing_values_and_empty_classes(tmp_path, code, learner):
    data = halves(random_arff(3, 170, classes=3, empty=2, missing=0.08, weights=True))
    assert_equal_on_every_row(tmp_path, *data, code, learner)


def test_a_skipped_nearest_neighbour_model_still_sees_the_row(tmp_path):
    train, test = halves((ROOT / "arff" / "glass.arff").read_text())
    evaluations = assert_equal_on_every_row(tmp_path, train, test, "ternary:3", "IBk")
    assert evaluations.max() < 105


def test_sparse_rows_on_two_threads(tmp_path):
    data = halves(random_arff(4, 150, classes=5, sparse=True))
    assert_equal_on_every_row(tmp_path, *data, "cumulative:3", "REPTree", ["-num-slots", "2"])


def test_strings(tmp_path):
    rng = np.random.default_rng(5)
    rows = [f"'w{c + rng.integers(2)} x{rng.integers(9)}',c{c}\n" for c in rng.integers(3, size=90)]
    header = "@relation text\n@attribute text string\n@attribute class {c0,c1,c2}\n@data\n"
    assert_equal_on_every_row(tmp_path, *halves(header + "".join(rows)), "ovo", TEXT)


@pytest.mark.parametrize("code", ["ova", "ovo", "exhaustive", "cumulative:3"])
@pytest.mark.parametrize("decoder", ["hamming", "likelihood:0.05"])
def test_in_full_it_gives_pythons_probabilities(tmp_path, code, decoder):
    train, test = halves((ROOT / "arff" / "glass.arff").read_text())
    model = wekaecoc.train(saved(tmp_path, train), Scheme(code, decoder))
    ours = model.predict(saved(tmp_path, test, "test.arff"), probabilities=True).decision
    classifier = quickecoc("-code", code, "-decoder", decoder, "-full")
    classifier.buildClassifier(weka_reads(train))
    distributions, evaluations = predictions(classifier, weka_reads(test))
    np.testing.assert_allclose(distributions, ours.probabilities, rtol=1e-12)
    assert distributions.argmax(axis=1).tolist() == ours.classes.tolist()
    assert evaluations.tolist() == ours.evaluations.tolist()


def test_a_serialized_model_needs_no_code_file(tmp_path):
    code = saved(tmp_path, "1,1,0\n-1,0,1\n0,-1,-1\n", "code.csv")
    data = weka_reads(random_arff(6, classes=3))
    classifier = quickecoc("-code", f"file:{code}")
    classifier.buildClassifier(data)
    code.unlink()
    before = predictions(classifier, data)
    after = predictions(java("weka.classifiers.AbstractClassifier").makeCopy(classifier), data)
    assert all(map(np.array_equal, before, after))


@pytest.mark.slow
def test_compare_runs_it_beside_our_own_scheme():
    report = wekaecoc.compare(
        "glass", [Scheme("ternary:3", "hamming"), "QuickECOC -code ternary:3"], folds=3
    )
    ours, in_weka = json.loads(report.to_json())["tables"]["results"]
    assert in_weka["scheme"].startswith("QuickECOC")
    assert ours["accuracy"] == in_weka["accuracy"]


def test_a_model_that_release_2_exported_still_predicts():
    path = ROOT / "tests" / "data" / "release-2" / "exported.model"
    classifier = java("weka.core.SerializationHelper").read(str(path))
    scheme = Scheme(
        "bch:7", "hamming", "quick", filters="weka.filters.unsupervised.attribute.Normalize"
    )
    ours = wekaecoc.train("zoo", scheme).predict("zoo").decision
    rows = weka_reads((ROOT / "arff" / "zoo.arff").read_text())
    distributions, evaluations = predictions(classifier, rows)
    assert distributions.argmax(axis=1).tolist() == ours.classes.tolist()
    assert evaluations.tolist() == ours.evaluations.tolist()
