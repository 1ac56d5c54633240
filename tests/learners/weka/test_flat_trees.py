"""J48 trees walked as arrays answer as WEKA's own objects do, to the last bit."""

import numpy as np
import pytest
from j48_cases import OPTIONS, awkward_frame, labels_in
from scipy import sparse
from support import random_arff, random_training, saved, sweep

from wekaecoc import Decoder, Runner, Scheme, load, make_code, train
from wekaecoc.decoding import CellCosts
from wekaecoc.decoding.outputs import every_output
from wekaecoc.decoding.strategies.quick import Quick
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners import learner_for
from wekaecoc.learners.weka import ensemble as trees
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.learners.weka.stored import TreeEnsemble

WRAPPED = "FilteredClassifier -F weka.filters.AllFilter -W weka.classifiers.trees.J48 --"
"""It passes on the answers of WEKA's own walk."""


def trained(learner, code, data, live=True):
    trainer = FoldTrainer(Runner(), live=live)
    dichotomizers = trainer.train(
        learner_for(learner), code, WekaRows.whole(data), accuracy=False, trial=False
    )
    dichotomizers.wait()
    return dichotomizers


def assert_same_answers(data, code, options, test):
    """In blocks, in shuffled pairs, once loaded, in NumPy, where outputs are stored, and raced."""
    rows, asked = np.arange(len(test)), WekaRows.whole(test)
    by_weka = trained(f"{WRAPPED} {options}", code, data).outputs(asked, None)
    assert not isinstance(by_weka, trees.TreeOutputs)
    expected = every_output(by_weka, rows, code.columns)

    live = trained(f"J48 {options}", code, data)
    loaded = WekaEnsemble.from_entries(live.entries(pickled=False), code, live.classifier)
    kept = trained(f"J48 {options}", code, data, live=False).outputs(asked, None)
    assert every_output(kept, rows, code.columns).tobytes() == expected.tobytes()
    pairs = np.divmod(np.random.default_rng(0).permutation(expected.size // 2), code.columns)
    in_numpy = TreeEnsemble.of(live).outputs(asked, None)
    for outputs in (live.outputs(asked, None), loaded.outputs(asked, 3), in_numpy):
        assert outputs.block(rows, code.columns).tobytes() == expected.tobytes()
        assert outputs.block(rows[::-2], 2).tobytes() == expected[::-2, :2].tobytes()
        assert outputs(*pairs).tobytes() == expected[pairs].tobytes()
    for name in ("hamming", "exponential-loss", "weka-sum"):
        costs = CellCosts(
            Decoder.parse(name), code, random_training(np.random.default_rng(0), code)
        )
        in_python = Quick().decode(costs, lambda r, c: expected[r, c], rows[::-1], np.inf, None)
        calls = live.calls
        beside_trees = Quick().decode(costs, live.outputs(asked, None), rows[::-1], np.inf, None)
        assert np.array_equal(beside_trees, in_python)
        assert live.calls - calls == in_python[1].sum()


@pytest.mark.parametrize("options", sweep(["-B", *OPTIONS, "-B -A -M 1", "-L"], 4))
def test_awkward_data(options):
    rng, code = np.random.default_rng(list(options.encode())), make_code("ovo", 5)
    for gaps in (0, 0.1, 0.1):
        frame, y = awkward_frame(rng)
        data = load(frame.mask(rng.random(frame.shape) < gaps), y, nominal=labels_in(frame))
        shuffled = frame.apply(lambda column: column.sample(frac=1, random_state=rng).array)
        test = load(shuffled.mask(rng.random(frame.shape) < 0.15), like=data)
        assert_same_answers(data, code, options, test)


@pytest.mark.parametrize("options", ["", "-A", "-B"])
def test_nominal_splits_with_empty_leaves(options):
    data = load("soybean")
    assert_same_answers(data, make_code("random:6", data.labels), options, data)


def test_infinities_and_signed_zeros():
    X = np.tile([-np.inf, -1, -0.0, 0, 1, np.inf], 4)[:, None]
    data = load(X, np.tile([0, 1, 2, 2, 1, 0], 4))
    for options in ("", "-doNotMakeSplitPointActualValue"):
        assert_same_answers(data, make_code("ova", 3), f"-U -J {options}", data)


@pytest.mark.parametrize("words", [20, 300])
def test_sparse_rows(words):
    X = sparse.random(120, words, 0.1, "csr", random_state=0)
    data = load(X, np.arange(120) % 3)
    assert_same_answers(data, make_code("ova", 3), "-U -J", data)


def test_batches_that_take_many_threads_and_calls(monkeypatch):
    monkeypatch.setattr(trees, "_QUESTIONS_PER_CALL", 20_000)
    data = load("yeast")
    assert_same_answers(data, make_code("ovo", data.labels), "", data)


def test_every_answer_is_counted():
    data = load("glass")
    model = trained("J48", make_code("ova", data.labels), data)
    outputs = model.outputs(WekaRows.whole(data), None)
    outputs.block(np.arange(10), 4)
    outputs(np.arange(3), np.arange(3))
    assert outputs(np.arange(0), np.arange(0)).shape == (0, 2)
    assert model.calls == 43


@pytest.mark.parametrize(
    ("code", "decoder", "reject"),
    [
        ("ovo", "hamming", "external:8"),
        ("decoc", "hamming", None),
        ("nested:3", "logit-loss", None),
    ],
)
def test_a_model_races_in_java_as_it_would_in_python(code, decoder, reject, monkeypatch):
    model = train("glass", Scheme(code, decoder, "quick", reject))
    assert model.code.left_out or reject  # Glass has an empty class.
    with monkeypatch.context() as patch:
        patch.setattr(Quick, "run", None)
        in_java = model.predict("glass").decision
    monkeypatch.setattr(trees.quick, "covers", lambda costs, ceiling: False)
    in_python = model.predict("glass").decision
    assert in_java.classes.tolist() == in_python.classes.tolist()
    assert in_java.evaluations.tolist() == in_python.evaluations.tolist()
    assert in_java.rejected_by.tolist() == in_python.rejected_by.tolist()


def test_only_soft_outputs_of_rows_with_gaps_are_left_to_python():
    data = load("soybean")
    code, rows = make_code("random:6", data.labels), np.arange(len(data))
    outputs = trained("J48", code, data).outputs(WekaRows.whole(data), None)
    training = random_training(np.random.default_rng(0), code)
    hard, soft = (CellCosts(Decoder.parse(d), code, training) for d in ("hamming", "linear-loss"))
    complete = ~np.isnan(WekaRows.whole(data).features()).any(axis=1)
    assert outputs.can_race(hard, rows, np.inf).all() and not complete.all()
    assert outputs.can_race(soft, rows, np.inf).tolist() == complete.tolist()


@pytest.mark.parametrize("decoder", sweep(["likelihood", "hamming", "euclidean", "laplacian"], 2))
def test_many_rows_get_by_leaves_the_scores_of_their_outputs(tmp_path, decoder):
    """Asking for the outputs takes the other path. Some columns repeat, and a class is empty."""
    data = load(saved(tmp_path, random_arff(1, empty=1)))
    model = train(data, Scheme("random:40,zeros=0.2", decoder, "full"))
    for missing in (0, 0.001):
        rows = load(saved(tmp_path, random_arff(2, 2500, 5, missing=missing)), like=data)
        by_leaves, plain = (model.predict(rows, scores=True, outputs=o) for o in (False, True))
        assert np.array_equal(by_leaves.decision.scores, plain.decision.scores)
        assert by_leaves.predicted == plain.predicted
