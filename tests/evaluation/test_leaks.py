"""Tables that give their class away are refused, and those that only predict it well are not."""

import csv
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier
from support import DATA

from wekaecoc import (
    DataWarning,
    InputError,
    Scheme,
    compare,
    curve,
    design_code,
    diagnose,
    evaluate,
    load,
    train,
)
from wekaecoc.data.editing import with_origin
from wekaecoc.evaluation.crossvalidation import checked_splits
from wekaecoc.sklearn import ECOCClassifier

LEAKS = DATA / "leaks"
with (LEAKS / "CASES.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))
QUICK = Scheme("ovo", "hamming")
ROW = np.arange(240)
KINDS = np.array(["ash", "elm", "oak"])
SORTED = KINDS[ROW // 80]


def rng():
    return np.random.default_rng(7)


def table(column, classes):
    noise = np.random.default_rng(0).normal(size=len(classes))
    return pd.DataFrame({"it": column, "noise": noise, "kind": classes})


def notes(data, test=None, folds=3, split=None, groups=None):
    """Makes every check that comes before training."""
    folds = folds if test is None and split is None else 10
    return checked_splits(data, test, folds, split, False, groups, 1)[1]


def patients(name=int, each=6):
    who = rng().permutation(ROW // each)
    return table([name(n) for n in who], rng().choice(KINDS, len(ROW))[who])


def with_slips(values, count):
    values = np.array(values)
    values[rng().choice(len(values), count, replace=False)] = values[-1]
    return values


@pytest.mark.parametrize("case", CASES, ids=[case["arguments"] for case in CASES])
def test_each_case(cli, monkeypatch, case):
    def run(arguments):
        return cli("evaluate", *shlex.split(arguments), "--code", "ovo", "--json")

    monkeypatch.chdir(LEAKS)
    ran = run(case["arguments"])
    assert ran.status == int(case["exit"]), ran.err
    assert case["stderr names"] in ran.err
    assert ran.status or not ran.err
    if twin := case["same result as"]:
        assert ran.json["confusion"] == run(twin).json["confusion"]


STAMPS = np.cumsum(rng().exponential(300, 240))
ORDER, COPY, GROUPS = "follows the order", "is the class", "marks groups"
LEAKING = {
    "a falling counter": (table(-ROW, SORTED), ORDER),
    "stamps with gaps": (table(np.where(ROW % 7, STAMPS, np.nan), SORTED), ORDER),
    "stamps a little out of order": (table(STAMPS + rng().normal(0, 400, 240), SORTED), ORDER),
    "stray rows": (table(STAMPS, with_slips(SORTED, 8)), ORDER),
    "two sorted files in one": (table(STAMPS, KINDS[ROW // 40 % 3]), ORDER),
    "sorted by name afterwards": (
        table(STAMPS, KINDS[[1, 2, 0]][ROW // 80]).sort_values(["kind", "it"]),
        ORDER,
    ),
    "days": (table(ROW // 11, SORTED), ORDER),
    "numbered, then shuffled": (table(ROW, SORTED).sample(frac=1, random_state=0), ORDER),
    "a counter that starts again": (table(ROW % 120, ROW // 20), ORDER),
    "a rare class at the end": (table(ROW, KINDS[(ROW > 229) * 1]), ORDER),
    "other words": (table(np.char.upper(KINDS[ROW % 3]), KINDS[ROW % 3]), COPY),
    "a copy with slips": (table(with_slips(ROW % 3, 3), KINDS[ROW % 3]), COPY),
    "a copy with gaps": (table(np.where(ROW % 5, ROW % 3, np.nan), KINDS[ROW % 3]), COPY),
    "numbers of patients": (patients(), GROUPS),
    "names of patients": (patients("P{}".format), GROUPS),
    "two visits each": (patients(each=2), GROUPS),
    "patients in order": (patients(each=12).sort_values("it"), GROUPS),
    "a few wrong diagnoses": (patients().assign(kind=lambda f: with_slips(f.kind, 9)), GROUPS),
}


@pytest.mark.parametrize("name", LEAKING)
def test_a_column_that_gives_the_class_away_is_refused_unless_it_is_meant(name):
    frame, fault = LEAKING[name]
    with pytest.raises(InputError, match=f"it {fault}.*ignore='it'.*feature='it'"):
        notes(frame)
    assert not notes(load(frame, feature="it"))
    assert not notes(load(frame, ignore="it"))


IRIS = datasets.load_iris(as_frame=True).frame
SCORES = rng().integers(30, size=240)
HARMLESS = {
    "iris": IRIS,
    "iris by its petals": IRIS.sort_values("petal width (cm)", kind="stable"),
    "iris by class and petals": IRIS.sort_values(["target", "petal length (cm)"]),
    "a counter in each class": table(ROW % 80, SORTED),
    "stamps in shuffled rows": table(STAMPS, rng().permutation(SORTED)),
    "sorted inside each class": table(SCORES // 3, SORTED).sort_values(["kind", "it"]),
    "classes far apart": table(ROW // 20 * 10 + rng().random(240), ROW // 20),
    "grades from scores": table(SCORES, SCORES // 3),
    "a mark of one class": table(SORTED == "oak", SORTED),
    "seasons from months": table([f"m{n % 12}" for n in ROW], ROW % 12 // 3),
    "a good category": table(with_slips(ROW % 3, 24), KINDS[ROW % 3]),
    "names that never repeat": table([f"S{n:03}" for n in ROW], SORTED),
    "one large class": table(SCORES, np.where(ROW % 20, "ash", "elm")),
    "a rare class of odd values": table(np.where(ROW % 20, SCORES, ROW / 8 + 0.1), ROW % 20 > 0),
    "copies of rows": pd.concat([table(rng().random(240), rng().permutation(SORTED))] * 3),
}


@pytest.mark.filterwarnings("ignore:.*a label per row")
@pytest.mark.parametrize("name", HARMLESS)
def test_a_column_that_predicts_the_class_or_nothing_runs(name):
    assert all("a label per row" in note for note in notes(HARMLESS[name]))


@pytest.mark.parametrize("name", ["autos", "ecoli", "glass", "machine", "soybean", "vowel", "zoo"])
@pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")
def test_real_sets_run_as_frames_that_are_sorted_by_class(name):
    data = load(name)
    frame = data.to_frame().iloc[np.argsort(data.true_classes, kind="stable")]
    assert not any("look alike" in note for note in notes(frame))


def test_dates_are_held_to_the_same_rules(tmp_path):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(ROW // 2, "D")
    rows = "".join(f"{day:%Y-%m-%d},{kind}\n" for day, kind in zip(days, SORTED, strict=True))
    header = "@relation r\n@attribute it date yyyy-MM-dd\n@attribute kind {ash,elm,oak}\n@data\n"
    (tmp_path / "d.arff").write_text(header + rows)
    declared = load(tmp_path / "d.arff")
    assert not notes(declared)
    with pytest.raises(InputError, match=ORDER):
        notes(with_origin(declared, is_table=True))


JOBS = {
    "evaluate": lambda data: evaluate(data, QUICK),
    "compare": lambda data: compare(data, [QUICK]),
    "curve": lambda data: curve(data, QUICK),
    "diagnose": lambda data: diagnose(data, QUICK),
    "calibrate": lambda data: train(data, Scheme("ovo", calibrate=True)),
    "train": lambda data: train(data, QUICK),
    "design": lambda data: design_code(data, "decoc"),
}


@pytest.mark.parametrize("job", JOBS)
def test_every_job_refuses_and_groups_matter_only_where_rows_are_held_out(job):
    with pytest.raises(InputError, match=ORDER):
        JOBS[job](table(ROW, SORTED))
    if job in ("train", "design"):
        assert JOBS[job](patients())
    else:
        with pytest.raises(InputError, match="groups='it'"):
            JOBS[job](patients())


def test_arrays_and_the_estimator_take_their_columns_as_given():
    X = table(ROW, SORTED).drop(columns="kind")
    assert not notes(load(X.to_numpy(), SORTED))
    for learner in ("J48", DecisionTreeClassifier()):
        assert ECOCClassifier("ovo", learner=learner).fit(X, SORTED).score(X, SORTED) > 0.95
    with pytest.raises(InputError, match=ORDER):
        notes(load(X, SORTED))


@pytest.mark.slow
def test_feature_counts_columns_as_ignore_does_and_has_a_place_in_an_experiment(cli, tmp_path):
    table(ROW, SORTED).iloc[:, [1, 0, 2]].to_csv("d.csv", index=False)
    assert not notes(load(load("d.csv", ignore=1, feature=2)))
    with pytest.raises(InputError, match=r"no attribute 'id' for .*feature="):
        load("d.csv", feature="id")
    text = 'runs = 1\ndata = [{ path = "d.csv", feature = "it" }]\n[[scheme]]\ncode = "ovo"\n'
    (tmp_path / "e.toml").write_text(text)
    assert (ran := cli("compare", "e.toml")).status == 0, ran.err


def test_groups_matter_only_where_the_run_parts_them():
    frame = patients(each=12).sort_values("it")
    is_early = frame.it < 16
    assert not notes(frame, folds=frame.it.to_numpy() % 3)
    assert not notes(frame, groups=frame.it.to_numpy())
    assert not notes(frame[is_early], test=frame[~is_early])
    ward = frame.assign(ward=frame.it).iloc[:, [3, 0, 1, 2]]
    for data, way in [
        (frame, {"folds": KFold(3, shuffle=True)}),
        (frame, {"split": 66}),
        (frame[::2], {"test": frame[1::2]}),
        (ward.assign(ward=ROW // 3), {"groups": "ward"}),
    ]:
        with pytest.raises(InputError, match=GROUPS):
            notes(data, **way)


def test_a_counter_beside_groups_matters_only_if_they_are_sorted_by_class():
    frame = patients().sort_values("it")
    assert not notes(frame.assign(noise=ROW), groups="it")
    with pytest.raises(InputError, match=f"noise {ORDER}"):
        notes(frame.sort_values(["kind", "it"]).assign(noise=ROW), groups="it")


@pytest.mark.parametrize("name", [int, "P{}".format])
@pytest.mark.parametrize("unknown_classes", [False, True])
def test_test_rows_may_share_no_group_with_training(cli, name, unknown_classes):
    frame, new = patients(name), patients(lambda n: name(n + 39))
    frame.to_csv("train.csv", index=False, sep=";")
    new.replace({"it": {name(50): "stranger"}}).to_csv("test.csv", index=False)
    message, how = f"share 1 group.*it is {name(39)}$", {"unknown_classes": unknown_classes}
    for test in (new, load(new), "test.csv"):
        with pytest.raises(InputError, match=message):
            evaluate(frame, QUICK, test=test, groups="it", **how)
        with pytest.raises(InputError, match=message):
            compare(frame, [QUICK], test=test, groups="it", **how)
    flags = ["--groups", "it", "-T", "test.csv"] + ["--unknown-classes"] * unknown_classes
    for command in ("evaluate", "compare"):
        cli(command, "train.csv", *flags).refused("share 1 group")
    new.to_csv("test.data", index=False, header=False)
    frame.to_csv("train.data", index=False, header=False)
    cli("evaluate", "train.data", "--no-header", "--groups", 1, "-T", "test.data").refused(
        "share 1"
    )
    assert not notes(frame, test=new[new.it != name(39)], groups="it")
    assert not notes(frame, test=new.drop(columns="it"), groups="it")


def test_the_same_row_numbers_cannot_split_sets_of_unlike_sizes():
    with pytest.raises(InputError, match="one has 101 rows, and glass has 214"):
        compare(["zoo", "glass"], [QUICK], folds=list(KFold(2).split(range(101))))


NO_CLASS = {
    "looks like a measurement": [
        ROW % 50 + 20,
        ROW % 50 / 7,
        [f"{n % 12}.5" for n in ROW],
        [f"{n % 15}%" for n in ROW],
    ],
    "looks like free text": [[f"it was seen on day {n}" if n < 30 else "fine" for n in ROW]],
    "has 240 values in 240 rows": [[f"N{n}" for n in ROW]],
    "holds dates": [[f"2020-03-{n % 20 + 1:02}" for n in ROW], [f"{n % 20 + 1}/3/20" for n in ROW]],
    "is mostly empty": [np.where(ROW < 100, KINDS[ROW % 3], None)],
}


@pytest.mark.parametrize(("why", "last"), [(why, c) for why in NO_CLASS for c in NO_CLASS[why]])
def test_a_last_column_that_looks_like_no_class_is_not_taken_for_one(why, last):
    frame = table(ROW % 4, SORTED).assign(last=last)
    with pytest.raises(InputError, match=rf"last, {why}.*target= \(it could be it, kind\)"):
        load(frame)
    assert load(frame, target="kind").labels == tuple(KINDS)


@pytest.mark.parametrize("name", ["class", "Label", "TARGET"])
def test_another_column_that_is_named_as_a_class_needs_a_choice(name):
    frame = table(ROW % 2, SORTED).rename(columns={"it": name})
    with pytest.raises(InputError, match=f"it could be {name}.*target='kind'"):
        load(frame)
    for settled in ({"target": "last"}, {"ignore": name}, {"feature": name}):
        assert load(frame, **settled).labels == tuple(KINDS)


LABELS = {
    "years": range(2001, 2016),
    "many numbered classes": range(1, 41),
    "doses": ["0.5", "1.5", "2.5"],
    "long answers": ["I do not agree at all", "I agree with all of it"],
    "blood groups": ["A", "B", "0", "AB"],
    "vowels": ["hid", "hId", "hEd", "hed"],
    "genotypes": ["AA", "Aa", "aa"],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", LABELS)
def test_ordinary_classes_get_no_remark_even_under_leave_one_out(tmp_path, name):
    table(SCORES, np.resize(list(LABELS[name]), 240)).to_csv(tmp_path / "d.csv", index=False)
    assert not notes(tmp_path / "d.csv", folds=240)


@pytest.mark.filterwarnings("error")
def test_a_small_class_gets_a_note_and_one_that_may_be_a_slip_a_warning():
    [note] = notes(table(SCORES, [*SORTED[3:], *["fir"] * 3]), folds=10)
    assert "fewer rows than the 10 folds for the class fir (3)" in note
    with pytest.warns(DataWarning, match=r"class fir \(1\)"):
        notes(table(SCORES, [*SORTED[1:], "fir"]), folds=240)
    with pytest.warns(DataWarning, match="'oak' and 'Oak' look alike"):
        notes(table(SCORES, [*SORTED[3:], *["Oak"] * 3]))
