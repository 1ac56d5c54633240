"""What release 3 (5126a9c) stored still opens, with the same answers. See release_3_files.py."""

import gzip
import json
import pickle
import shutil

import pytest
from release_3_files import (
    CACHED,
    GAPS,
    MODELS,
    STORED,
    define_own_classes,
    of_classifier,
    of_model,
    rows_for,
    scheme,
)
from support import assert_holds

from wekaecoc import Decoder, Rule, Runner, evaluate, load_model

ANSWERS = json.loads(gzip.decompress((STORED / "answers.json.gz").read_bytes()))


@pytest.fixture(scope="module")
def pickled():
    return pickle.loads(gzip.decompress((STORED / "objects.pickle.gz").read_bytes()))


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", MODELS)
def test_a_model_answers_as_it_did_from_a_file_or_a_pickle(tmp_path, monkeypatch, pickled, name):
    for family in (Decoder, Rule):
        monkeypatch.setattr(family, "members", dict(family.members))
    define_own_classes()
    model = load_model(STORED / f"{name}.ecoc")
    model.save(tmp_path / "again.ecoc")
    models = [model, load_model(tmp_path / "again.ecoc")]
    if name in pickled["models"]:
        models += [pickled["models"][name], again(model)]
    for each in models:
        assert_holds(of_model(each, name), ANSWERS["models"][name])
        if name in ANSWERS["trees"]:
            assert each.dichotomizer(2) == ANSWERS["trees"][name]


@pytest.mark.parametrize("name", ANSWERS["classifiers"])
def test_a_pickled_classifier_answers_as_it_did(pickled, name):
    classifier = pickled["classifiers"][name]
    for each in (classifier, again(classifier)):
        assert_holds(of_classifier(each, name), ANSWERS["classifiers"][name])


def test_a_pickled_classifier_that_was_not_fitted_keeps_the_defaults_that_it_had(pickled):
    fitted = again(pickled["unfitted"]).fit(*rows_for(""))
    assert of_classifier(fitted, "")[0] == ANSWERS["unfitted"]


@pytest.mark.parametrize("name", ANSWERS["schemes"])
def test_a_pickled_scheme_keeps_the_defaults_that_it_had(pickled, name):
    stored = again(pickled["schemes"][name])
    result = evaluate(STORED / GAPS, stored, folds=3, runner=pickled["runner"])
    assert_holds(result.to_frame().to_dict("list"), ANSWERS["schemes"][name])


@pytest.mark.parametrize("name", ANSWERS["evaluations"])
def test_a_pickled_evaluation_is_whole(pickled, name):
    for result in (pickled["evaluations"][name], again(pickled["evaluations"][name])):
        facts = [result.to_dict(), result.to_frame().to_dict("list")]
        assert_holds(facts, ANSWERS["evaluations"][name])
        assert "=== Confusion Matrix ===" in str(result)


def test_other_pickled_values(pickled):
    assert list(map(str, again(pickled["reports"]))) == ANSWERS["reports"]
    assert list(map(str, pickled["parts"])) == ["bch:7", "bradley-terry:2", "risk:0.1", "kappa"]
    assert (pickled["code"].columns, len(pickled["code"].left_out)) == (3, 1)
    assert pickled["decision"].classes.tolist() == [1]
    table = pickled["table"]
    assert [one.kind for one in table.attributes[:2]] == ["nominal", "nominal"]
    assert evaluate(table, scheme(), folds=2).instances == 90


@pytest.mark.slow
def test_pickled_reports_can_be_written(pickled, tmp_path):
    for number, report in enumerate(pickled["reports"]):
        assert all(path.exists() for path in report.write(tmp_path / str(number)))


@pytest.mark.parametrize("name", CACHED)
def test_the_cache_still_gives_hits(tmp_path, name):
    shutil.copy(STORED / "cache.sqlite", tmp_path / "outputs.sqlite")
    data, asked = STORED / CACHED[name][0], scheme(**CACHED[name][1])
    cached = evaluate(data, asked, folds=2, runner=Runner(cache=tmp_path))
    assert cached.to_dict()["dichotomizers"]["cached"] == 2 * cached.code.columns
    assert cached.to_frame().equals(evaluate(data, asked, folds=2).to_frame())
