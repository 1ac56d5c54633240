"""What release 2 (cdb7001) stored still opens, with the same answers. See release_2_files.py."""

import json
import pickle
import shutil

import pytest
from release_2_files import CACHED, MODELS, STORED, frame, of_classifier, of_model, path_of
from support import assert_holds

from wekaecoc import Runner, evaluate, load, load_model

ANSWERS = json.loads((STORED / "answers.json").read_text())


@pytest.fixture(scope="module")
def pickled():
    return pickle.loads((STORED / "objects.pickle").read_bytes())


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", MODELS)
def test_a_model_answers_as_it_did_from_a_file_or_a_pickle(tmp_path, pickled, name):
    model = load_model(STORED / f"{name}.ecoc")
    model.save(tmp_path / "again.ecoc")
    for each in (model, load_model(tmp_path / "again.ecoc"), pickled["models"][name], again(model)):
        assert_holds(of_model(each, path_of(MODELS[name][0])), ANSWERS["models"][name])


@pytest.mark.parametrize("name", ANSWERS["classifiers"])
def test_a_pickled_classifier_answers_as_it_did(pickled, name):
    classifier = pickled["classifiers"][name]
    for each in (classifier, again(classifier)):
        assert_holds(of_classifier(each, name), ANSWERS["classifiers"][name])
        assert each.classes_.tolist() == sorted(set(frame()[1]))
        assert "learner" in each.get_params()


def test_pickled_results_and_settings(pickled, tmp_path):
    for result in (pickled["evaluation"], again(pickled["evaluation"])):
        facts, text = ANSWERS["evaluation"]
        assert_holds(result.to_dict(), facts)
        assert str(result).endswith(text[text.index("=== Confusion Matrix ===") :])
    assert list(map(str, again(pickled["reports"]))) == ANSWERS["reports"]
    assert pickled["reports"][-1].write(tmp_path)[0].exists()
    data = load(path_of("clean"))
    assert pickled["attributes"] == data.attributes
    for scheme in again(pickled["schemes"]):
        assert evaluate(data, scheme, folds=2, runner=pickled["runner"]).code.columns == 3


@pytest.mark.parametrize("name", CACHED)
def test_the_cache_still_gives_hits(tmp_path, name):
    shutil.copy(STORED / "cache.sqlite", tmp_path / "outputs.sqlite")
    data, scheme = path_of(CACHED[name][0]), CACHED[name][1]
    cached = evaluate(data, scheme, folds=2, runner=Runner(cache=tmp_path))
    assert cached.to_dict()["dichotomizers"]["cached"] == 6
    assert cached.to_frame().equals(evaluate(data, scheme, folds=2).to_frame())
