import doctest
import importlib
import json
import sys

import numpy as np
import pandas as pd
import pytest
from support import spawn

import wekaecoc
from wekaecoc import InputError, Scheme, evaluate, load, train
from wekaecoc.prediction import deciding

FRAME = pd.DataFrame(
    {
        "size": [1.5, np.nan, 3, 4],
        "count": pd.array([1, 2, None, 4], "Int64"),
        "grade": pd.Categorical(["low", "high", None, "low"], ["high", "low", "unused"]),
        "word": ["b", "a", "b", None],
        "flag": [True, False, True, True],
        "y": [2.0, 1, np.nan, 2],
    }
)


@pytest.mark.parametrize("name", [*wekaecoc.__all__, "sklearn.ECOCClassifier"])
def test_each_export_exists_and_its_example_runs(name):
    module, _, last = f"wekaecoc.{name}".rpartition(".")
    export = getattr(importlib.import_module(module), last)
    names = {n: getattr(wekaecoc, n) for n in wekaecoc.__all__} | {"np": np, last: export}
    names["wekaecoc"] = wekaecoc
    assert export.__doc__
    for example in doctest.DocTestFinder(recurse=False).find(export, globs=names):
        assert doctest.DocTestRunner().run(example).failed == 0


def test_a_frame():
    data = load(FRAME)
    labels = [(), (), ("high", "low", "unused"), ("b", "a"), ("False", "True"), ("1", "2")]
    assert [attribute.labels for attribute in data.attributes] == labels
    assert data.true_classes.tolist() == [1, 0, -1, 1]
    assert [np.isnan(data.column(i)).sum() for i in range(5)] == [1, 1, 1, 1, 0]


def test_y_goes_by_position_whatever_its_index():
    y = pd.Series(["a", "b", "b", "a"], index=[3, 9, 1, 0])
    assert load(FRAME.drop(columns="y"), y).true_classes.tolist() == [0, 1, 1, 0]


def test_arrays_give_the_files_result():
    glass = load("glass")
    X = np.column_stack([glass.column(i) for i in range(9)])
    data = load(X, pd.Categorical.from_codes(glass.true_classes, glass.labels))
    assert evaluate(data).predicted == evaluate(glass).predicted
    assert train(glass).predict(X).predicted == train(data).predict(data).predicted


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ([1, 2, 3], {}, "2-D array"),
        (np.ones((3, 2)), {"y": [1, 2]}, "3 labels"),
        (np.ones((3, 2)) / 3, {}, "fractions"),
        (np.ones((3, 2)), {"weights": [1, -1, 1]}, "zero or more"),
        ("glass", {"y": [1]}, "go with an array"),
        (FRAME.assign(size=pd.Timedelta(0)), {}, "turn them into numbers"),
    ],
)
def test_bad_data(source, options, words):
    with pytest.raises(InputError, match=words):
        load(source, **options)


def test_results_give_frames_json_and_html():
    result = evaluate("zoo", Scheme(reject="external:5"))
    assert result.to_frame()["predicted"].isna().sum() == result.rejected > 0
    assert json.loads(result.to_json())["correct"] == result.correct
    assert "&lt;-- classified as" in result._repr_html_()


class Neighbours(wekaecoc.Coder):
    def matrix(self, classes, rng):
        return np.where(np.arange(classes)[:, None] > np.arange(classes - 1), 1, -1)


class Hinge(wekaecoc.Decoder):
    def cost(self, cell, p):
        return np.maximum(0, 1 - cell * (2 * p - 1))


def test_a_users_code_and_decoder_get_early_stopping_reject_and_models(tmp_path):
    quick, full = (evaluate("glass", Scheme(Neighbours(), Hinge(), s)) for s in ("quick", "full"))
    assert quick.predicted == full.predicted
    assert quick.mean_evaluations < full.mean_evaluations == 6
    assert "Hinge" in str(quick)
    assert evaluate("glass", Scheme(Neighbours(), reject="external:1")).rejected > 0
    (model := train("glass", Scheme(Neighbours(), Hinge()))).save(tmp_path / "m")
    again = wekaecoc.load_model(tmp_path / "m").predict("glass", decoder=Hinge())
    assert again.predicted == model.predict("glass").predicted


def test_chunks_do_not_change_a_result(monkeypatch):
    model = train("glass")
    whole = model.predict("glass").to_frame()
    monkeypatch.setattr(deciding, "_CELLS_AT_ONCE", 63 * 50)
    assert model.predict("glass").to_frame().equals(whole)


@pytest.mark.slow
def test_a_thread_can_start_the_jvm_and_the_process_still_ends():
    program = (
        "import threading, wekaecoc\n"
        "threading.Thread(target=lambda: print(wekaecoc.evaluate('zoo').instances)).start()"
    )
    assert spawn(sys.executable, "-c", program).stdout == "101\n"


def test_a_message_names_the_argument_in_python_and_the_flag_on_the_command_line(cli):
    cli("evaluate", "glass", "--max-columns", 9).refused("raise --max-columns")
    with pytest.raises(InputError, match=r"raise max_columns=$"):
        evaluate("glass", Scheme(max_columns=9))


def test_a_scheme_takes_a_code_or_a_matrix():
    code = wekaecoc.make_code("ternary:3", 7)
    named = evaluate("zoo", Scheme("ternary:3"), folds=2).to_frame()
    for given in (code, code.matrix.astype(float), code.matrix.tolist()):
        assert evaluate("zoo", Scheme(given), folds=2).to_frame().equals(named)
    assert len({Scheme(code), Scheme(code), Scheme(code.matrix)}) == 2
    with pytest.raises(InputError, match="each of the 4 classes"):
        evaluate("vehicle", Scheme(code))


def test_numpys_integers_serve_as_seeds_and_counts():
    one, two = np.int64(1), np.int32(2)
    result = evaluate("zoo", Scheme("bch:15"), seed=one, folds=two, runner=wekaecoc.Runner(two))
    assert (
        json.loads(result.to_json())["correct"]
        == evaluate("zoo", Scheme("bch:15"), folds=2).correct
    )
    assert json.loads(wekaecoc.compare("zoo", ["J48"], seed=one, runs=two, folds=two).to_json())
    with pytest.raises(InputError, match="whole number"):
        evaluate("zoo", seed=1.5)


def test_the_result_of_weka_random_holds_the_codes_that_were_trained():
    scheme = Scheme("weka-random")
    result = evaluate("zoo", scheme, folds=3)
    assert len({code.matrix.tobytes() for code in result.codes}) == 3
    assert result.code is result.codes[0]
    tested = evaluate("zoo", scheme, test="zoo")
    assert (tested.code.matrix == train("zoo", scheme).code.matrix).all()


@pytest.mark.parametrize("work", ["evaluate", "train", "curve", "diagnose"])
def test_a_learner_in_place_of_a_scheme_is_told_what_to_write(work):
    from sklearn.ensemble import RandomForestClassifier

    with pytest.raises(InputError, match=r"Scheme\(learner='NaiveBayes'\)"):
        getattr(wekaecoc, work)("glass", "NaiveBayes")
    with pytest.raises(InputError, match=r"not a RandomForestClassifier.*Scheme\(learner="):
        getattr(wekaecoc, work)("glass", RandomForestClassifier())
