"""An exported model decides in WEKA as it does here, or is refused."""

import numpy as np
import pytest
from quickecoc_support import halves, predictions
from support import ROOT, random_arff, saved, weka_reads

import wekaecoc
from wekaecoc import Scheme
from wekaecoc.jvm.bridge import java

TRAIN, TEST = halves((ROOT / "arff" / "glass.arff").read_text())


def opened(path):
    """The objects in a model file, as WEKA reads them."""
    return list(java("weka.core.SerializationHelper").readAll(str(path)))


def assert_same_in_weka(folder, scheme, train=TRAIN, test=TEST, full=False, **reading):
    """Saves, loads and exports a model, and gives what WEKA finds in the file."""
    wekaecoc.train(wekaecoc.load(saved(folder, train), **reading), scheme).save(folder / "m.ecoc")
    model = wekaecoc.load_model(folder / "m.ecoc")
    model.export_to_weka(folder / "m.model", probabilities=full)
    strategy = "quick" if scheme.strategy == "fastest" else None
    ours = model.predict(saved(folder, test, "test.arff"), probabilities=full, strategy=strategy)
    objects, rows = opened(folder / "m.model"), weka_reads(test)
    distributions, evaluations = predictions(objects[0], rows)
    labels = [str(rows.classAttribute().value(c)) for c in range(rows.numClasses())]
    assert [labels[c] for c in distributions.argmax(axis=1)] == ours.predicted
    assert evaluations.tolist() == ours.decision.evaluations.tolist()
    if full:
        places = [labels.index(label) for label in ours.labels]
        np.testing.assert_allclose(distributions[:, places], ours.decision.probabilities, 1e-12)
    return objects


@pytest.mark.parametrize(
    ("code", "full"),
    [("bch:15", False), ("random:20,zeros=0.4", True), ("nested:3", False), ("nested:3", True)],
)
def test_any_code(tmp_path, code, full):
    classifier, header = assert_same_in_weka(tmp_path, Scheme(code), full=full)
    assert header.equalHeaders(weka_reads(TEST))
    assert header.isEmpty()
    assert f"Code:     {code}" in str(classifier)


class OnlyTheFirstTwo(wekaecoc.Coder):
    def design(self, training, rng):
        return [[0, 0], [1, 0], [-1, 1], [-1, -1]]


def test_a_class_that_the_code_leaves_out_never_wins(tmp_path):
    """Its row of zeros would win ties, as the first."""
    data = halves(random_arff(1, 150, classes=3).replace("{c0,", "{unused,c0,"))
    classifier, _ = assert_same_in_weka(tmp_path, Scheme(OnlyTheFirstTwo()), *data, full=True)
    assert not predictions(classifier, weka_reads(data[1]))[0][:, 0].any()


@pytest.mark.parametrize("learner", ["IBk -K 3", "LWL -K 9", "ModestAdaBoost -I 4", "OneR"])
def test_other_learners(tmp_path, learner):
    data = halves(random_arff(2, 150, classes=3, empty=2, missing=0.05, weights=True))
    assert_same_in_weka(tmp_path, Scheme("ovo", learner=learner), *data)


def test_a_model_that_decodes_in_full_goes_on_doing_so(tmp_path):
    classifier, _ = assert_same_in_weka(tmp_path, Scheme("ovo", strategy="full"))
    assert classifier.getFull()


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(
    "reading", [{"ignore": ["RI", "K"]}, {"drop_empty_classes": True}], ids=str
)
def test_rows_may_keep_what_training_left_out(tmp_path, reading, full):
    assert len(assert_same_in_weka(tmp_path, Scheme("ovo"), full=full, **reading)) == 1


@pytest.mark.parametrize("sparse", [False, True])
def test_rows_matched_by_name_may_order_their_labels_otherwise(tmp_path, sparse):
    train, test = halves(random_arff(3, 210, classes=5, missing=0.05, sparse=sparse))
    test = test.replace("{p,q,r}", "{r,p,q}").replace("{c0,c1,c2,c3,c4}", "{c4,c3,c2,c1,c0}")
    assert_same_in_weka(tmp_path, Scheme("ova"), train, test, full=True, ignore="b")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("attribute a numeric", "attribute z numeric", "needs the numeric attribute a"),
        ("attribute c {p,q,r}", "attribute c string", "needs the nominal attribute c"),
        ("attribute class", "attribute kind", "class attribute must be class"),
        ("q,", "s,", "c had no label s"),
        ("c3", "c9", "lacks the model's label c3"),
    ],
)
def test_rows_matched_by_name_are_refused_if_they_do_not_fit(tmp_path, old, new, words):
    text = random_arff(4)
    model = wekaecoc.train(wekaecoc.load(saved(tmp_path, text), ignore="b"), Scheme("ova"))
    model.export_to_weka(tmp_path / "m.model")
    with pytest.raises(java("java.lang.IllegalArgumentException"), match=words):
        predictions(opened(tmp_path / "m.model")[0], weka_reads(text.replace(old, new)))


@pytest.mark.parametrize("ignore", [(), ("Na",)])
def test_filters_are_carried(tmp_path, ignore):
    scheme = Scheme("ovo", filters=["PrincipalComponents -R 0.8", "AddID"])
    objects = assert_same_in_weka(tmp_path, scheme, full=True, ignore=ignore)
    assert "PrincipalComponents" in str(objects[0])


@pytest.mark.parametrize("ignore", [(), ("id",)])
def test_text_through_a_filter(tmp_path, ignore):
    rng = np.random.default_rng(5)
    rows = [
        f"1,'w{c + rng.integers(2)} x{rng.integers(9)}',c{c}\n" for c in rng.integers(3, size=90)
    ]
    header = (
        "@relation t\n@attribute id real\n@attribute t string\n@attribute y {c0,c1,c2}\n@data\n"
    )
    scheme = Scheme("ovo", filters=["StringToWordVector"])
    assert_same_in_weka(tmp_path, scheme, *halves(header + "".join(rows)), ignore=ignore)


@pytest.mark.parametrize(
    ("training", "named", "way_out"),
    [
        ("--decoder linear-loss", "decoder linear-loss", "--decoder likelihood"),
        ("--reject external:2", "reject rule external:2", "--reject none"),
        ("--strategy sample:0.05", "strategy sample:0.05", "--strategy quick"),
        ("--calibrate", "temperature", None),
        ("--least-cost -m m.cost", "least-cost", None),
    ],
)
def test_what_cannot_be_carried_is_refused_by_name(cli, tmp_path, training, named, way_out):
    saved(tmp_path, "3 3\n0 1 2\n1 0 1\n3 1 0\n", "m.cost")
    data = saved(tmp_path, random_arff(6, classes=3))
    assert cli("train", data, "-o", "m.ecoc", *training.split()).status == 0
    cli("export", "m.ecoc", "-o", "m.model").refused(named, way_out or "train without")
    assert not (tmp_path / "m.model").exists()
    if way_out:
        assert cli("export", "m.ecoc", "-o", "m.model", *way_out.split()).status == 0
        distributions, _ = predictions(
            opened(tmp_path / "m.model")[0], weka_reads(data.read_text())
        )
        decoder = "hamming" if "external" in training else None
        plain = wekaecoc.train(data).predict(data, decoder=decoder).decision
        assert distributions.argmax(axis=1).tolist() == plain.classes.tolist()


def test_a_number_for_a_missing_value_is_refused(tmp_path):
    model = wekaecoc.train(wekaecoc.load("glass", missing="0"), Scheme("ova"))
    with pytest.raises(wekaecoc.InputError, match="0 as missing, and WEKA would read a number"):
        model.export_to_weka(tmp_path / "m.model")


def test_files_are_called_what_they_are_and_inputs_are_spared(cli):
    cli("train", "zoo", "--code", "ova", "-o", "m.ecoc")
    cli("export", "m.ecoc", "-o", "m.ecoc").refused("is an input")
    cli("export", "m.ecoc", "-o", "m.model.gz").refused("end its name in .model")
    assert "m.model" in cli("export", "m.ecoc", "-o", "m.model").out
    cli("predict", "m.model", "zoo").refused("m.model is a WEKA model")
    cli("show", "m.model").refused("m.model is a WEKA model")
    cli("export", "m.model", "-o", "n.model").refused("m.model is a WEKA model")
