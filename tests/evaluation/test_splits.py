"""Percentage splits, groups, and folds that the user gives."""

import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy_learner import NearestCentre, blobs, fitted_on
from sklearn import model_selection as selection
from support import TWINS, random_arff, saved

from wekaecoc import (
    DataWarning,
    InputError,
    Scheme,
    evaluate,
    evaluate_all,
    load,
    train,
)
from wekaecoc.data.rows import assign_groups
from wekaecoc.evaluation.splits import make_splits
from wekaecoc.jvm.bridge import java


def numbers(splits):
    return [(train.indices.tolist(), test.indices.tolist()) for train, test in splits]


def imbalance(folds, classes, count):
    table = np.zeros((count, classes.max() + 1))
    np.add.at(table, (folds, classes), 1)
    expected = table.sum(axis=0) / count
    return ((table - expected) ** 2 / np.maximum(expected, 1e-9)).sum()


def lopsided_groups(seed, count, classes=4):
    """Groups of unlike sizes, each with its own mix of classes."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(3, 40, count)
    mixes = rng.dirichlet(np.full(classes, 0.5), count)
    y = np.concatenate([rng.choice(classes, n, p=mix) for n, mix in zip(sizes, mixes, strict=True)])
    return np.repeat(np.arange(count), sizes), y, rng


@pytest.mark.parametrize(
    ("groups", "count"), [(12, 3), (25, 5), (60, 10), pytest.param(600, 5, marks=pytest.mark.slow)]
)
def test_group_folds_are_as_stratified_as_scikit_learns(groups, count):
    ours = theirs = 0
    for seed in range(4):
        group, y, rng = lopsided_groups(seed, groups)
        folds = assign_groups(group, y, np.full(count, 1 / count), rng)
        assert len(set(zip(group, folds, strict=True))) == groups
        assert set(folds) == set(range(count))
        ours += imbalance(folds, y, count)
        for fold, (_, test) in enumerate(selection.StratifiedGroupKFold(count).split(y, y, group)):
            folds[test] = fold
        theirs += imbalance(folds, y, count)
    assert ours <= theirs + 0.1


def test_few_groups_get_nearly_the_best_folds_there_are():
    ours = best = 0
    for seed in range(5):
        group, y, rng = lopsided_groups(seed, 9)
        ours += imbalance(assign_groups(group, y, np.full(2, 0.5), rng), y, 2)
        every = itertools.product((0, 1), repeat=9)
        best += min(imbalance(np.array(folds)[group], y, 2) for folds in every)
    assert ours <= 1.25 * best


def test_every_fold_gets_a_row_with_a_class():
    group, y = np.array([0, 0, 0, 0, 1, 1, 1, 2, 3]), np.array([-1, -1, -1, -1, 0, 0, 0, 1, 2])
    for seed in range(10):
        folds = assign_groups(group, y, np.full(3, 1 / 3), np.random.default_rng(seed))
        assert set(folds[y >= 0]) == {0, 1, 2}


def test_inner_folds_part_no_group():
    rows, learner = replace(blobs(1), groups=np.arange(90) // 7), NearestCentre()
    scheme = Scheme("exhaustive", reject="cost:0.2")
    fitted_on(rows, scheme, learner)
    assert len(learner.trained) == 4
    for _, trained in learner.trained:
        rest = set(range(90)) - trained
        assert not {row // 7 for row in trained} & {row // 7 for row in rest}
    with pytest.raises(InputError, match="needs 3 groups or more, and the training set has 2"):
        fitted_on(replace(rows, groups=np.arange(90) // 45), scheme, learner)


@pytest.mark.parametrize("kind", ["numeric", "string", "{g7,g6,g5,g4,g3,g2,g1,g0}", "date yyyy"])
def test_any_kind_of_attribute_gives_the_folds_of_an_array(tmp_path, kind):
    group = np.random.default_rng(1).integers(8, size=90)
    cell = {"numeric": "{}.5", "date yyyy": "200{}"}.get(kind, "g{}")
    header, _, rows = random_arff(1).partition("@data\n")
    lines = [f"{cell.format(g)},{row}\n" for g, row in zip(group, rows.split(), strict=True)]
    header = header.replace("@attribute a", f"@attribute who {kind}\n@attribute a")
    data = load(saved(tmp_path, f"{header}@data\n{''.join(lines)}"))
    plain = load(saved(tmp_path, random_arff(1), "plain.arff"))
    splits = make_splits(data, folds=4, groups="who")
    assert splits.data.attributes == plain.attributes
    assert data.attributes[0].name == "who"
    assert numbers(splits) == numbers(make_splits(plain, folds=4, groups=group))
    assert numbers(splits) == numbers(make_splits(data, folds=4, groups=1))
    assert numbers(splits) != numbers(make_splits(data, folds=4, groups=1, seed=2))
    assert sorted(row for _, test in numbers(splits) for row in test) == list(range(90))
    assert not any(set(group[train]) & set(group[test]) for train, test in numbers(splits))


@pytest.mark.parametrize("preserve_order", [False, True])
def test_a_percentage_split_parts_no_group(preserve_order):
    group = np.arange(846) // 20
    splits = make_splits(load("vehicle"), split=70, groups=group, preserve_order=preserve_order)
    [(train, test)] = numbers(splits)
    assert not set(group[train]) & set(group[test])
    assert sorted(train + test) == list(range(846))
    assert abs(len(train) - 0.7 * 846) <= 10
    assert (train + test == list(range(846))) == preserve_order


@pytest.mark.parametrize(
    "splitter",
    [
        selection.StratifiedKFold(3, shuffle=True, random_state=4),
        selection.ShuffleSplit(2, random_state=0),
        selection.TimeSeriesSplit(3),
        selection.LeaveOneGroupOut(),
    ],
)
def test_a_splitter_gives_its_own_rows(splitter):
    data = load("vehicle")
    group = np.arange(846) % 5 if isinstance(splitter, selection.LeaveOneGroupOut) else None
    expected = splitter.split(data.weights, data.true_classes, group)
    splits = make_splits(data, folds=splitter, groups=group)
    assert numbers(splits) == [(train.tolist(), test.tolist()) for train, test in expected]
    assert len(splits) == len(numbers(splits))
    pairs = splitter.split(data.weights, data.true_classes, group)
    assert numbers(make_splits(data, folds=pairs)) == numbers(splits)


@pytest.mark.parametrize("state", [None, np.random.RandomState(1)])
def test_a_splitter_gives_every_scheme_the_same_folds(state):
    splits = make_splits(load("zoo"), folds=selection.KFold(3, shuffle=True, random_state=state))
    assert numbers(splits) == numbers(splits)


def test_fold_numbers_mean_what_they_do_in_scikit_learn():
    folds = np.random.default_rng(0).choice([-1, 0, 3, 7], 101)
    expected = [(a.tolist(), b.tolist()) for a, b in selection.PredefinedSplit(folds).split()]
    assert numbers(make_splits(load("zoo"), folds=folds.tolist())) == expected


REFUSED = [
    ({"split": 100}, "above 0 and below 100"),
    ({"split": float("nan")}, "above 0 and below 100"),
    ({"split": "66"}, "above 0 and below 100"),
    ({"split": 0.8}, "a percentage, so for 80% give 80"),
    ({"split": 99.9}, "no row with a class to test on"),
    ({"split": 66, "folds": 5}, "split= and folds= are different ways"),
    ({"folds": 5, "test": "zoo"}, "test= and folds= are different ways"),
    ({"split": 66, "test": "zoo"}, "test= and split= are different ways"),
    ({"folds": [0, 1] * 50 + [0], "test": "zoo"}, "test= and folds= are different ways"),
    ({"preserve_order": True}, "goes with split="),
    ({"folds": 2.5}, "must be a whole number"),
    ({"folds": [0, 1]}, "each of the 101 rows"),
    ({"folds": [0.5] * 101}, "each of the 101 rows"),
    ({"folds": [1] * 101}, "no rows to train on"),
    ({"folds": [([0, 1], [1, 2])]}, "tests on rows that it trains on"),
    ({"folds": [([0, 1], [101])]}, "by number, from 0 to 100"),
    ({"folds": [-1] * 101}, "gives no split"),
    ({"folds": selection.KFold(200)}, "KFold cannot split zoo"),
    ({"folds": selection.LeaveOneGroupOut()}, "LeaveOneGroupOut cannot split zoo"),
    ({"folds": selection.KFold(3), "groups": "legs"}, "rows of one group"),
    ({"groups": "legs"}, "needs 10 groups or more, and the training set has 6; choose fewer"),
    ({"groups": [1] * 101, "split": 50}, "needs 2 groups or more"),
    ({"groups": "last"}, "is the class"),
    ({"groups": "wings"}, "no attribute 'wings'"),
    ({"groups": [1, 2]}, "each of the 101 rows"),
    ({"groups": ["a", "b", None] + ["c"] * 98}, "missing in 1 row, first in row 3"),
]


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(("arguments", "message"), REFUSED)
def test_refused_splits(arguments, message):
    with pytest.raises(InputError, match=message):
        make_splits(load("zoo"), **arguments)


def test_a_group_attribute_is_never_guessed(tmp_path):
    data = load(saved(tmp_path, random_arff(1, missing=0.1)), ignore="a")
    for groups, message in [("c", "c is missing in"), (2, "attribute's name"), ("a", "itself")]:
        with pytest.raises(InputError, match=message):
            make_splits(data, folds=2, groups=groups)


@pytest.mark.filterwarnings("error")
def test_a_class_that_cannot_be_learned_gets_a_note_and_most_rows_a_warning():
    zoo = load("zoo")
    note = make_splits(zoo, folds=3, groups="legs").data.origin.notes[-1]
    assert "one group holds all the rows of the class bird" in note
    result = evaluate(zoo, Scheme("ova"), split=50, preserve_order=True)
    assert any("no training rows" in note for note in result.to_dict()["notes"])
    with pytest.warns(DataWarning, match="one group holds all the rows"):
        make_splits(zoo, folds=3, groups=zoo.true_classes)
    with pytest.warns(DataWarning, match="no training rows of the class"):
        make_splits(zoo, split=1, preserve_order=True)


def test_group_numbers_that_a_double_would_merge_are_refused():
    rows = np.column_stack([10**17 + np.arange(40) // 2, np.arange(40) % 7])
    with pytest.raises(InputError, match="too long to tell apart"):
        make_splits(load(rows, np.arange(40) % 2), folds=2, groups=1)


@pytest.mark.parametrize("preserve_order", [False, True])
@pytest.mark.parametrize(("percent", "kind"), [(66, {}), (45, {"weights": True, "missing": 0.05})])
def test_a_percentage_split_equals_wekas_command_line(tmp_path, percent, kind, preserve_order):
    """45% of 90 rows ends in a half, which WEKA rounds up and Python would not."""
    path = saved(tmp_path, random_arff(percent, **kind))
    data, how = load(path), {"split": percent, "preserve_order": preserve_order, "seed": 5}
    [(_, test)] = numbers(make_splits(data, **how))
    schemes = [Scheme(*twin, learner="RandomTree") for twin in TWINS.values()]
    for method, result in zip(TWINS, evaluate_all(data, schemes, scores=True, **how), strict=True):
        options = ["-t", str(path), "-s", "5", "-split-percentage", str(percent)]
        options += ["-preserve-order"] * preserve_order + method.split()
        options += ["-W", "weka.classifiers.trees.RandomTree", "-classifications"]
        options += ["weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 14"]
        weka = java("weka.classifiers.meta.MultiClassClassifier")()
        printed = str(java("weka.classifiers.Evaluation").evaluateModel(weka, options))
        cells = [line.split(",") for line in printed.splitlines() if line[:1].isdigit()]
        frame = result.to_frame().set_index("row")
        assert frame.index.tolist() == sorted(row + 1 for row in test)
        frame = frame.loc[[row + 1 for row in test]]
        assert frame["predicted"].tolist() == [row[2].partition(":")[2] for row in cells]
        expected = [[float(cell.lstrip("*")) for cell in row[4:]] for row in cells]
        assert np.abs(frame.filter(like="score_").to_numpy() - expected).max() < 1e-12


def test_wekas_spellings_give_wekas_figures(cli):
    command = "evaluate -t vehicle -s 3 --code exhaustive --decoder weka-sum -split-percentage 66"
    found = cli(*command.split(), "--json").json
    assert (found["correct"], found["instances"], found["settings"]["split"]) == (200, 288, 66)
    assert cli(*command.split(), "-preserve-order", "--json").json["correct"] == 207
    assert "66% to train and the other 288 rows to test, seed 3" in cli(*command.split()).out
    cli(*command.split(), "-x", 10).refused("--split", "-x")
    cli(*command.split(), "-T", "vehicle").refused("--split", "-T")


@pytest.mark.slow
def test_the_groups_attribute_is_no_feature_anywhere(cli, tmp_path):
    """Here it gives the class away, and the test file has other groups or none."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"who": [f"p{n // 5}" for n in range(120)], "x": rng.normal(size=120)})
    frame["class"] = ["abc"[n // 5 % 3] for n in range(120)]
    frame.to_csv("train.csv", index=False)
    frame.assign(who="stranger").to_csv("other.csv", index=False)
    frame.drop(columns="who").to_csv("bare.csv", index=False)
    scheme = "--code", "ova", "-W", "NaiveBayes"
    leaking = cli("evaluate", "train.csv", *scheme, "--feature", "who", "--json")
    assert leaking.json["accuracy"] > 0.9
    grouped = "train.csv", *scheme, "--groups", "who"
    found = cli("evaluate", *grouped, "--json").json
    assert (found["accuracy"] < 0.6, found["settings"]["groups"]) == (True, "who")
    expected = cli("evaluate", "bare.csv", *scheme, "-T", "bare.csv", "--json").json["confusion"]
    assert cli("train", *grouped, "--calibrate", "-o", "m.ecoc").status == 0
    for name in ("other.csv", "bare.csv"):
        assert cli("evaluate", *grouped, "-T", name, "--json").json["confusion"] == expected
        assert cli("predict", "m.ecoc", name, "--json").json["confusion"] == expected
    compared = cli(
        "compare", "train.csv", "--groups", "who", "-T", "other.csv", "--scheme", "ZeroR"
    )
    assert compared.status == 0, compared.err
    assert cli("curve", *grouped, "--split", 70, "--json").json["settings"]["groups"] == "who"
    with pytest.raises(InputError, match="needs 3 groups"):
        train("bare.csv", Scheme(calibrate=True), groups=np.arange(120) % 2)


def test_fold_numbers_reach_the_predictions():
    folds = np.arange(101) % 3 + 1
    result = evaluate("zoo", Scheme("ova"), folds=folds)
    assert result.to_frame()["fold"].tolist() == folds.tolist()
    assert "3 folds from each row's fold number" in repr(result)


@pytest.mark.parametrize("folds", [20_000, np.arange(20_000), selection.LeaveOneOut()])
def test_leave_one_out_holds_one_fold_at_a_time(folds):
    data = load(np.arange(20_000.0)[:, None] / 3, np.arange(20_000) % 3)
    tracemalloc.start()
    try:
        splits = make_splits(data, folds=folds)
        tested = [test for _, test in itertools.islice(splits, 40)]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(splits), {len(rows) for rows in tested}) == (20_000, {1})
    assert peak < 5e6  # One fold's training rows take 0.3 MB.
