"""One scale serves any number of classes. What was stored before answers as it did."""

import gzip
import pickle

import numpy as np
import pytest
from support import DATA

import wekaecoc
from wekaecoc import Decoder, Scheme, decode, make_code
from wekaecoc.decoding import ScoringDecoder
from wekaecoc.decoding.learning import ArrayDecoder
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.rows import WekaRows

OF_DISTANCES = [
    n for n, kind in Decoder.built_in.items() if not issubclass(kind, ScoringDecoder | ArrayDecoder)
]


@pytest.mark.parametrize(
    "classes",
    [2, 3, 8, 9, 40, 64, *(pytest.param(k, marks=pytest.mark.slow) for k in (129, 513, 1000))],
)
def test_every_codeword_gets_nine_tenths_under_the_default_code(classes):
    code = make_code(None, classes)
    for decoder in OF_DISTANCES:
        given = {"accuracy": np.ones(code.matrix.shape), "class_probabilities": True}
        found = decode((code.matrix + 1) / 2, code, decoder, **given).probabilities
        assert found.diagonal().min() >= 0.9, decoder


@pytest.mark.parametrize("decoder", ["likelihood", "hamming", "linear-loss"])
def test_the_scale_makes_no_jump_from_one_number_of_classes_to_the_next(decoder):
    def log_odds(classes):
        own, code = np.eye(classes)[:1], make_code("ova", classes)
        found = decode(own, code, decoder, class_probabilities=True).probabilities
        return np.log(found[0, 0] / found[0, 1])

    steps = np.diff([log_odds(classes) for classes in range(3, 60)])
    assert 0 < steps.min() < steps.max() < 0.6


def in_weka(model, rows, path):
    model.export_to_weka(path, probabilities=True)
    classifier = java("weka.core.SerializationHelper").read(str(path))
    instances, _ = WekaRows.whole(wekaecoc.load(rows, like=model.header)).in_java()
    return np.array([classifier.distributionForInstance(row) for row in instances])


def everywhere(model, rows, folder):
    """The probabilities from the model, and after a file, a pickle and an export."""
    model.save(folder / "m.ecoc")
    copies = [model, wekaecoc.load_model(folder / "m.ecoc"), pickle.loads(pickle.dumps(model))]
    found = [copy.predict(rows, probabilities=True).probabilities for copy in copies]
    return [*found, in_weka(model, rows, folder / "m.model")]


@pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")
def test_what_the_last_release_stored_keeps_its_scale(tmp_path):
    """That release trained both on 45 classes, and gave these probabilities for the rows."""
    old = pickle.loads(gzip.decompress((DATA / "release-2" / "45-classes.pickle.gz").read_bytes()))
    rows, expected = old["rows"], old["probabilities"]
    np.testing.assert_allclose(old["classifier"].predict_proba(rows), expected["classifier"], 1e-12)
    for found in everywhere(old["model"], rows, tmp_path):
        np.testing.assert_allclose(found, expected["model"], rtol=1e-12)


@pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")
def test_a_new_model_keeps_the_new_scale(tmp_path):
    y = np.arange(520) // 2
    model = wekaecoc.train(wekaecoc.load(y[:, None] * 1.0, y), Scheme("random:30"))
    rows = np.array([[3.0], [200.0]])
    outputs = model.predict(rows, outputs=True).outputs
    expected = decode(outputs, model.code, class_probabilities=True).probabilities
    for found in everywhere(model, rows, tmp_path):
        np.testing.assert_allclose(found, expected, rtol=1e-9)
