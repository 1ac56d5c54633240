"""The tuned path grows the very trees that the stock J48 grows."""

import json
import zipfile

import jpype
import numpy as np
import pandas as pd
import pytest
from j48_cases import OPTIONS, awkward_frame, labels_in
from support import COMMAND, INPUTS, saved, spawn, sweep

import wekaecoc
from wekaecoc import Runner, Scheme, evaluate, load, make_code, train
from wekaecoc.decoding.outputs import every_output
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.bridge import doubles, java
from wekaecoc.jvm.instances import java_instances
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners import learner_for


def assert_same_trees(data, code, options, test=None):
    """Returns how many trees took the tuned path. No tree with rows may fall back."""
    learner, test = learner_for(f"J48 {options}"), test or data
    found, sources = [], []
    for stock in (False, True):
        trainer = FoldTrainer(Runner(stock_j48=stock), live=True)
        trained = trainer.train(learner, code, WekaRows.whole(data), accuracy=True, trial=False)
        outputs = trained.outputs(WekaRows.whole(test), None)
        answers = every_output(outputs, np.arange(len(test)), code.columns)
        trees = [trained.describe(column) for column in range(code.columns)]
        # The saved form holds every sum, gain and gain ratio of every node.
        serialized = trained.entries(pickled=False)
        found.append((trees, answers.tobytes(), trained.accuracy().tobytes(), serialized))
        sources.append(trained.sources)
    assert found[0] == found[1]
    assert sources[0]["stock"] == sources[1]["tuned"] == 0
    return sources[0]["tuned"]


@pytest.mark.parametrize("block", sweep(range(4)))
def test_awkward_data(block):
    rng, code, trees = np.random.default_rng(block), make_code("sampled:20", 5, seed=block), 0
    for round_ in range(72):
        frame, y = awkward_frame(rng)
        data = load(frame, y, nominal=labels_in(frame))
        with_gaps = load(frame.mask(rng.random(frame.shape) < 0.2), like=data)
        trees += assert_same_trees(data, code, OPTIONS[round_ % len(OPTIONS)], with_gaps)
    assert trees > 1000


@pytest.mark.parametrize("seed", sweep(range(6)))
def test_many_values_without_the_mdl_correction(seed):
    """These are searched in sorted lists, where most cuts are passed over."""
    rng, code = np.random.default_rng(seed), make_code("sampled:6", 5, seed=seed)
    for options in ("-J -U -O -M 1 -doNotMakeSplitPointActualValue", "-J", "-J -M 9"):
        n = int(rng.choice([300, 1100]))
        y = rng.integers(5, size=n)
        smooth = rng.normal(y, 1.5)
        columns = {
            "smooth": smooth,
            "mirrored": -smooth,
            "noise": rng.normal(size=n),
            "tied": rng.normal(y % 2, 1).round(2),
            "close": rng.normal(y % 3, 1) * 1e-3,
            "alternating": (np.argsort(np.argsort(y, kind="stable")) % (n // 5)) + y / 10,
            "two": pd.Categorical((y + rng.integers(2, size=n)) // 3),
            "few": pd.Categorical((y + rng.integers(3, size=n)) % 4),
        }
        assert assert_same_trees(load(pd.DataFrame(columns), y), code, options) == 6


def awkward_weights(rng, n):
    """Some are zero or tiny, and some put sums within rounding of J48's tolerance of 1e-6."""
    kinds = [
        np.ones(n),
        rng.uniform(0.2, 3, n),
        rng.choice([0, 0.1, 0.2, 1 / 3, 0.5, 2], n),
        rng.choice([1, 1, 1 - 1e-6, 1 + 1e-6, 1 + 0.5e-6, 1e-6], n),
        10.0 ** rng.uniform(-8, 9, n),
        np.where(rng.random(n) < 0.02, 0.7, 1),
    ]
    return np.append(1, kinds[rng.integers(len(kinds))][1:])


@pytest.mark.parametrize("block", sweep(range(4)))
def test_missing_values_and_weights(block):
    rng, code, trees = np.random.default_rng(block), make_code("sampled:20", 5, seed=block), 0
    for round_ in range(60):
        frame, y = awkward_frame(rng)
        gaps = rng.random(frame.shape) < rng.choice([0, 0.005, 0.05, 0.3])
        weights = awkward_weights(rng, len(y))
        data = load(frame.mask(gaps), y, weights=weights, nominal=labels_in(frame))
        with_gaps = load(frame.mask(rng.random(frame.shape) < 0.2), like=data)
        trees += assert_same_trees(data, code, OPTIONS[round_ % len(OPTIONS)], with_gaps)
    assert trees > 1000


@pytest.mark.parametrize("dirty", [False, True])
def test_mostly_zero_data(dirty):
    """It is ranked sparsely, with zeros below, among and above the other values."""
    rng, code, trees = np.random.default_rng(int(dirty)), make_code("sampled:10", 5), 0
    for options in OPTIONS * 2:
        frame, y = awkward_frame(rng)
        for name, column in frame.items():
            frame[name] = column.where(rng.random(len(y)) < rng.choice([0.1, 0.5, 1]), 0)
        rare = rng.integers(-1, 3, (len(y), 40)) * (rng.random((len(y), 40)) < 0.02)
        frame = frame.join(pd.DataFrame(rare).add_prefix("word"))
        frame = frame.mask(rng.random(frame.shape) < 0.003 * dirty)
        weights = awkward_weights(rng, len(y)) if dirty else None
        data = load(frame, y, weights=weights, nominal=labels_in(frame))
        is_sparse = java("wekaecoc.data.Ranks").compact(java_instances(data))[0].rows is not None
        trees += assert_same_trees(data, code, options) * is_sparse
    assert trees > 200


@pytest.mark.slow
def test_sparse_text_stays_sparse(tmp_path):
    """As dense ranks, these 10,000 rows by 10,000 words would take 400 MB."""
    words = 10_000
    lines = ["@relation text", *(f"@attribute w{n} numeric" for n in range(words))]
    lines += ["@attribute class {a,b,c}", "@data"]
    for row in range(words):
        lines.append(f"{{{row % 3} 1,{max(row, 3)} 2,{words} {'abc'[row % 3]}}}")
    path = saved(tmp_path, "\n".join(lines))
    ran = spawn(*COMMAND, "evaluate", path, "-T", path, "--heap", "128m", "--json")
    assert ran.returncode == 0, ran.stderr
    result = json.loads(ran.stdout)
    assert (result["j48"], result["correct"]) == ("tuned", words)


def test_rows_of_equal_rank_end_in_the_order_of_wekas_sort():
    rng, sorter = np.random.default_rng(0), java("wekaecoc.j48.RowSort")()
    for n in [*range(1, 140), 255, 256, 257, 1000, 5000]:
        for distinct in (1, 2, 7, n):
            drawn = rng.integers(distinct, size=n)
            for ranks in (drawn, np.sort(drawn), np.sort(drawn)[::-1]):
                keys = jpype.JArray(jpype.JLong)(ranks << 32 | np.arange(n))
                sorter.sort(keys, 0, n - 1)
                expected = java("weka.core.Utils").sortWithNoMissingValues(doubles(ranks))
                assert np.array_equal(np.array(keys) & 0xFFFFFFFF, expected)


@pytest.mark.parametrize("name", sweep(wekaecoc.datasets(), 4))
def test_bundled_sets(name):
    data = load(name)
    code = make_code("random:6,zeros=0.7", data.labels)
    for options in ("", "-U -M 1"):
        assert assert_same_trees(data, code, options)


@pytest.mark.slow
def test_many_distinct_values():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=9000)
    assert assert_same_trees(load(rng.normal(y, 1, (2, 9000)).T, y), make_code("ova", 3), "-J") == 3


@pytest.mark.parametrize(
    ("data", "options", "ran"),
    [
        ("glass", [], "tuned"),
        ("glass", ["--stock-j48"], "stock"),
        ("glass", ["--", "-B"], "stock"),
        ("glass", ["-W", "OneR"], None),
        (INPUTS / "weights.arff", [], "tuned"),
        ("soybean", ["--code", "ovo"], "tuned"),
    ],
)
def test_json_says_which_ran(cli, data, options, ran):
    assert cli("evaluate", data, "-x", 2, "--json", *options).json["j48"] == ran


def test_values_whose_middle_would_overflow_go_to_the_stock_j48():
    X, y = np.array([[1.0], [2.0], [np.inf]] * 4), [0, 1, 1] * 4
    assert evaluate(load(X, y), folds=2).to_dict()["j48"] == "stock"
    X, y = np.vstack([X, [[3.0]] * 4]), y + [2] * 4
    assert evaluate(load(X, y), Scheme("ovo"), folds=2).to_dict()["j48"] == "mixed"


def test_options_that_j48_refuses_are_still_refused(cli):
    cli("evaluate", "glass", "--", "-C", "1.5").refused("onfidence")


def test_a_saved_tree_holds_only_wekas_classes(tmp_path):
    train("glass", Scheme("ova")).save(tmp_path / "m")
    serialized = zipfile.ZipFile(tmp_path / "m").read("dichotomizers.ser")
    assert b"C45Split" in serialized
    assert b"wekaecoc" not in serialized
