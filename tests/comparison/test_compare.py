import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import KFold, ShuffleSplit
from support import CLEAN, ROOT, random_arff, read_csv, saved, weka_classifier, weka_reads

from wekaecoc import (
    EcocError,
    InputError,
    Metric,
    Runner,
    Scheme,
    compare,
    load,
    run_experiment,
)
from wekaecoc.cli.progress import TimeLeft
from wekaecoc.decoding.decoder import ScoringDecoder
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.classes import J48

EXPERIMENT = """
data = ["zoo", { path = "grove.arff", ignore = ["lean"] }]
runs = 2
folds = 3
baseline = "mine"

[[scheme]]
weka = "J48 -U"

[[scheme]]
name = "mine"
code = "ovo"
reject = "external:99"
"""


@pytest.mark.slow
def test_the_default_schemes_and_their_twins(cli):
    tables = cli("compare", "zoo", "-x", 3, "--runs", 2, "--json").json["tables"]
    accuracies = {row["scheme"]: row["accuracy"] for row in tables["results"]}
    assert len(accuracies) == 13
    own = compare("zoo", [Scheme(), Scheme.preset("accurate")], folds=3, runs=2).to_frame()
    assert [accuracies["default likelihood"], accuracies["accurate preset"]] == [*own["accuracy"]]
    assert [(row["agree"], row["rows"]) for row in tables["twins"]] == [(202, 202)] * 4
    kinds = {path.suffix for path in Path("results").iterdir()}
    assert kinds == {".html", ".csv", ".tex", ".md", ".png", ".pdf", ".arff"}


def test_a_twin_needs_the_same_learner():
    weka = "MultiClassClassifier -M 3 -P -W weka.classifiers.trees.J48 -- -M 5"
    ours = [Scheme("ovo", "weka-coupling", learner=f"J48 -M {m}") for m in (2, 5)]
    twins = compare("zoo", [weka, *ours], folds=2).to_frame("twins")
    assert twins["twin"].tolist() == ["ovo weka-coupling J48 -M 5"]


@pytest.mark.slow
@pytest.mark.parametrize("baseline", [1, 3])
def test_wekas_own_tester_gives_our_marks(tmp_path, baseline):
    schemes = {"J48": "J48", "it's {zero}, 100%": "ZeroR", "{ours}": Scheme(), "same": Scheme()}
    schemes |= {"stump": "DecisionStump", "?": Scheme("ova", reject="external:1")}
    report = compare(["glass", "zoo"], schemes, runs=3, folds=5, baseline=baseline)
    report.write(tmp_path)
    tester = java("weka.experiment.PairedCorrectedTTester")()
    tester.setOptions(["-D", "1", "-R", "2", "-F", "3", "-G", "4,5,6"])
    tester.setInstances(results := weka_reads((tmp_path / "compare-results.arff").read_text()))
    assert tester.getNumResultsets() == 6
    ours = report.to_frame().set_index(["data", "scheme"])
    for data in ("glass", "zoo"):
        key = next(row for row in results if row.stringValue(0) == data)
        for place, name in enumerate(schemes):
            theirs, row = (
                tester.calculateStatistics(key, baseline - 1, place, 8),
                ours.loc[data, name],
            )
            assert row["mark"] == {0: "", 1: "*", -1: "v"}[theirs.differencesSignificance]
            assert (row["accuracy"], row["sd"]) == pytest.approx(
                (theirs.yStats.mean, theirs.yStats.stdDev)
            )
    assert {"", "*"} <= set(ours["mark"])


def experimenter(folder, text, classifier):
    """The columns of the Experimenter's results, for two runs of ten folds."""
    producer = java("weka.experiment.CrossValidationResultProducer")()
    producer.setInstances(weka_reads(text))
    producer.getSplitEvaluator().setClassifier(classifier)
    listener = java("weka.experiment.InstancesResultListener")()
    listener.setOutputFile(java("java.io.File")(str(folder / "runs.arff")))
    producer.setResultListener(listener)
    producer.preProcess()
    for run in (1, 2):
        producer.doRun(run)
    producer.postProcess()
    rows = java("weka.core.converters.ConverterUtils$DataSource").read(str(folder / "runs.arff"))
    return lambda name: list(rows.attributeToDoubleArray(rows.attribute(name).index()))


def test_runs_are_the_experimenters(tmp_path):
    tree = weka_classifier("weka.classifiers.trees.RandomTree")
    column = experimenter(tmp_path, (ROOT / "arff" / "glass.arff").read_text(), tree)
    theirs = column("Percent_correct")
    ours = compare("glass", ["RandomTree"], runs=2).to_frame("folds")["Percent_correct"]
    assert ours.tolist() == pytest.approx(theirs)


def test_training_rows_are_counted_ahead_of_any_filter_as_the_experimenter_does(tmp_path):
    halving = "weka.filters.unsupervised.instance.Resample -Z 50"
    filtered = java("weka.classifiers.meta.FilteredClassifier")()
    filtered.setOptions(["-F", halving, "-W", J48])
    column = experimenter(tmp_path, CLEAN.read_text(), filtered)
    report = compare(CLEAN, ["J48", Scheme()], runs=2, filters=halving)
    for name in ("Number_of_training_instances", "Number_of_testing_instances"):
        assert report.to_frame("folds")[name].tolist() == column(name) * 2
    assert "before any filter" in report.details[0].note


def test_a_scheme_that_fails_or_is_too_long_stays_in_its_cell(cli):
    schemes = [
        "J48",
        "--code ovo -W REPTree -- -N 20",
        "--code exhaustive",
        "MultiClassClassifier -M 2",
    ]
    flags = [word for scheme in schemes for word in ("--scheme", scheme)]
    report = cli("compare", "ecoli", CLEAN, *flags, "--max-columns", 100, "--json").json
    failed = [row["accuracy"] == "failed" for row in report["tables"]["results"]]
    assert failed == [False, True, True, True] + [False] * 4
    assert sum("127 columns" in finding for finding in report["findings"]) == 2


class RefusesOutputs(ScoringDecoder):
    def class_scores(self, code, training, answers):
        raise InputError("these outputs will not do")


@pytest.mark.parametrize("others", [[], [Scheme("ova")]], ids=["alone", "sharing outputs"])
@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize(
    "bad",
    [
        Scheme("ova", "weka-coupling"),
        Scheme("weka-random", "weka-coupling"),
        Scheme("ova", RefusesOutputs()),
    ],
    ids=["before training", "on a fold's code", "on test rows"],
)
def test_a_decoders_refusal_stays_in_its_cell(tmp_path, bad, cached, others):
    runner = Runner(cache=tmp_path if cached else None)
    report = compare([CLEAN, CLEAN], ["J48", bad, *others], folds=2, runs=2, runner=runner)
    failed = [cell == "failed" for cell in report.to_frame()["accuracy"]]
    assert failed == [False, True, *[False] * len(others)] * 2


@pytest.mark.parametrize(
    ("own", "overall", "fails"),
    [
        ({}, {"max_columns": 2}, True),
        ({"max_columns": 2}, {}, True),
        ({}, {"max_columns": 3}, False),
    ],
)
def test_max_columns_holds_for_given_schemes(own, overall, fails):
    report = compare(CLEAN, [Scheme("ova", **own)], folds=2, **overall)
    assert (report.to_frame()["accuracy"][0] == "failed") == fails


def test_a_failed_baseline_is_not_the_others_failure():
    schemes = {"long": Scheme("ovo", max_columns=3), "J48": "J48", "too": Scheme(max_columns=3)}
    wins = compare([CLEAN, "zoo"], schemes, folds=2).to_frame("wins").set_index("scheme")
    assert wins[["failed", "untested"]].to_numpy().tolist() == [[0, 1], [1, 0]]


def test_an_experiment_file(cli, tmp_path):
    (folder := tmp_path / "paper").mkdir()
    saved(folder, CLEAN.read_text(), "grove.arff")
    shown = cli("compare", saved(folder, EXPERIMENT, "e.toml")).out
    assert "against mine" in " ".join(shown.split())
    assert max(map(len, shown.splitlines())) <= 80
    assert len(read_csv("results/compare-folds.csv")) == 2 * 2 * 2 * 3


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("runs", "run", "unknown key 'run'"),
        ("= 2", '= "2"', "of type int"),
        ('"ovo"', '"ovoo"', "unknown code"),
        ("= 3", "=", "line 4"),
        ('weka = "J48 -U"', 'weka = "J48"\ncode = "ova"', "unknown key 'code'"),
    ],
)
def test_a_bad_experiment_file(cli, tmp_path, old, new, words):
    cli("compare", saved(tmp_path, EXPERIMENT.replace(old, new), "e.toml")).refused("e.toml", words)


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        ["--split", 66, "--runs", 2],
        ["--split", 50, "--preserve-order"],
        ["-T", "test.arff"],
        ["-T", "test.arff", "--groups", "c"],
        ["-x", 2, "--groups", "c"],
        ["-x", 2, "--filter", "supervised.attribute.Discretize -D", "--filter", "Remove -R 2"],
        ["-x", 2, "-m", "costs.cost", "--least-cost"],
    ],
    ids=lambda flags: " ".join(map(str, flags)),
)
def test_each_row_gets_what_evaluate_and_weka_give_it(cli, tmp_path, flags):
    unlabelled = 0 if "--filter" in flags else 2  # WEKA's own Discretize refuses such rows.
    data = saved(tmp_path, random_arff(1, weights=True).replace(",c0,", ",?,", unlabelled))
    test = random_arff(2, rows=30)
    if "--groups" in flags:  # A test file may share no group with training.
        test = re.sub(r"\b[pqr]\b", r"new_\g<0>", test)
    saved(tmp_path, test, "test.arff")
    saved(tmp_path, "4 4\n0 1 1 1\n5 0 1 1\n1 9 0 1\n1 1 1 0\n", "costs.cost")
    ours, weka = "--code weka-random --decoder weka-sum", "MultiClassClassifier -M 1 -W " + J48
    schemes = ["--scheme", ours, "--scheme", weka]
    report = cli("compare", data, *schemes, *flags, "--predictions", "all.csv", "--json").json
    [twin] = report["tables"]["twins"]
    assert twin["agree"] == twin["rows"] == len(read_csv("all.csv")) / 2

    once = flags[: flags.index("--runs")] if "--runs" in flags else flags
    cli("evaluate", data, *ours.split(), *once, "--predictions", "one.csv")
    wanted = read_csv("one.csv")
    first_run = sorted(read_csv("all.csv")[: len(wanted)], key=lambda row: int(row["row"]))
    for column in ("row", "fold", "actual", "predicted", "evaluations"):
        assert [row[column] for row in first_run] == [row[column] for row in wanted]


@pytest.mark.parametrize(
    "way",
    [
        {"test": "zoo"},
        {"split": 66},
        {"test": "zoo", "runs": 3},
        {"split": 66, "preserve_order": True, "runs": 3},
    ],
    ids=str,
)
def test_one_measurement_allows_no_test_however_often_it_is_repeated(way):
    report = compare("zoo", ["ZeroR", Scheme("random:9")], **way)
    assert report.to_frame()["mark"].tolist() == ["", "?"]
    assert "no test is possible" in report.findings[1]
    assert report.to_frame("wins")["untested"].tolist() == [1]


@pytest.mark.parametrize(
    ("way", "count", "ratio"),
    [
        ({"split": 80, "runs": 4}, 4, 20 / 81),
        ({"folds": ShuffleSplit(3, test_size=30, train_size=40), "runs": 2}, 6, 30 / 40),
        ({"folds": np.arange(101) % 4 - 1, "runs": 3}, 3, 75 / 228),
    ],
    ids=["splits", "a splitter", "given folds, repeated"],
)
def test_the_t_test_has_the_real_sizes_and_counts_a_split_once(way, count, ratio):
    report = compare("zoo", ["OneR", "J48"], **way)
    percents = report.to_frame("folds")["accuracy"].to_numpy().reshape(2, -1)[:, :count]
    gains = percents[1] - percents[0]
    p = 2 * stats.t.sf(gains.mean() / np.sqrt((1 / count + ratio) * gains.var(ddof=1)), count - 1)
    for level, mark in ((p * 1.001, "v"), (p / 1.001, "")):
        marks = compare("zoo", ["OneR", "J48"], **way, significance=level).to_frame()["mark"]
        assert marks[1] == mark


def test_probabilities_change_no_other_result_and_twins_share_them():
    schemes = ["MultiClassClassifier -M 2 -W " + J48, Scheme("exhaustive", "weka-sum")]
    schemes += [Scheme("ovo", strategy="quick"), Scheme("random:60", strategy="sample:0.3")]
    plain, more = (compare("zoo", schemes, folds=2, probabilities=p) for p in (False, True))
    before, after = plain.to_frame("folds"), more.to_frame("folds")
    assert before.equals(after.drop(columns=["roc-area", "log-loss", "brier", "mauc"]))
    assert plain.to_frame()["evals"].tolist() == more.to_frame()["evals"].tolist()
    assert plain.to_frame()["evals"][2] < 21
    weka, twin = after[["roc-area", "log-loss", "brier"]].to_numpy()[:4].reshape(2, -1)
    assert weka == pytest.approx(twin)


@pytest.mark.slow
def test_calibration_and_costs_are_those_of_evaluate(cli, tmp_path):
    costs = saved(tmp_path, "3 3\n0 1 1\n5 0 1\n1 9 0\n", "costs.cost")
    own, flags = (
        "--code ova --calibrate --least-cost",
        [CLEAN, "--split", 60, "-m", costs, "--json"],
    )
    [row] = cli("compare", *flags, "--scheme", own).json["tables"]["metrics"]
    alone = cli("evaluate", *flags, *own.split()).json
    assert [row[name] for name in ("log-loss", "brier", "roc-area", "cost")] == pytest.approx(
        [alone[name] for name in ("log_loss", "brier", "roc_area", "average_cost")]
    )


def sets(count):
    rng = np.random.default_rng(0)
    y = np.arange(60) % 3
    return [load(rng.normal(y[:, None] * 2, 1, (60, 2)), y) for _ in range(count)]


def test_the_report_opens_with_the_leader_and_those_that_it_beats():
    schemes = {
        "zero": "ZeroR",
        "stump": "DecisionStump",
        "ours": Scheme("ova", learner="NaiveBayes"),
    }
    report = compare(sets(7), schemes, folds=2, metric="brier")
    assert report.to_frame("ranks").to_numpy().tolist() == [["ours", 1], ["stump", 2], ["zero", 3]]
    assert set(report.to_frame()["mark"]) == {"", "v"}
    assert report.to_frame("wilcoxon")["holm"].tolist() == pytest.approx([4 / 2**7] * 2)
    leader, beaten, baseline, *remarks = report.findings
    assert leader == "ours leads by brier over 7 data sets, with a mean rank of 1.00."
    assert beaten.startswith("It is significantly better than zero, by Nemenyi's test")
    assert baseline.endswith("stump and ours are better.")
    assert sum("WEKA's is stump" in remark for remark in remarks) == 7
    shown = str(report)
    assert shown.index("ours leads") < shown.index("Results") < shown.index("WEKA's is")
    paper = next(table for table in report.tables if table.name == "paper")
    assert paper.rows[-1] == ["mean rank", "3.00", "2.00", "1.00"]
    assert [[paper.is_bold(r, c) for c in (1, 2, 3)] for r in range(8)] == [
        [False, False, True]
    ] * 8
    assert [figure.name for figure in report.figures] == ["brier", "ranks"]


@pytest.mark.parametrize(
    ("count", "words"), [(5, "too few"), (6, "better than ZeroR, by Wilcoxon")]
)
def test_two_schemes_need_six_data_sets(count, words):
    report = compare(sets(count), ["ZeroR", "NaiveBayes"], folds=2)
    assert words in report.findings[1]
    assert not any("WEKA's" in finding for finding in report.findings)


def test_a_failed_cell_is_never_ranked_in_silence():
    schemes = {"zero": "ZeroR", "some": Scheme(max_columns=3), "none": Scheme(max_columns=2)}
    report = compare([CLEAN, "zoo"], schemes, folds=2)
    ranks = next(table for table in report.tables if table.name == "ranks")
    assert ranks.rows == [["zero", 1.5], ["some", 1.5], ["none", None]]
    answer = " ".join(report.findings[: report.opening])
    for text in (answer, ranks.note, report.tables[2].note, report.figures[1].caption):
        assert re.search("Not ranked.*: none. Ranked last.*: some on zoo", text)
    assert report.to_frame("wilcoxon")["sets"].tolist() == [1]


def test_a_metric_that_is_undefined_is_said_to_be():
    report = compare(CLEAN, ["J48", Scheme("ova")], folds=2, metric="evaluations")
    assert report.to_frame()["evaluations"][0] == "n/a"
    assert report.findings[1] == "Not ranked, having failed or having no evaluations: J48."
    alone = compare(CLEAN, ["J48"], folds=45, metric="roc-area")
    assert alone.findings[0] == "No scheme has a value of roc-area."


def test_progress_covers_the_whole_run_and_a_stopped_run_keeps_its_sets(tmp_path):
    heard = []

    def progress(title, share):
        heard.append(share)
        if title.startswith("set 3 of 3"):
            raise KeyboardInterrupt

    options = {"folds": 2, "runs": 2, "out": tmp_path, "predictions": tmp_path / "rows.csv"}
    with pytest.raises(KeyboardInterrupt):
        compare(sets(3), ["J48", Scheme("ova")], **options, runner=Runner(progress=progress))
    assert heard == sorted(heard) and heard[-2] == pytest.approx(2 / 3)
    assert len(read_csv(tmp_path / "compare-results.csv")) == 2 * 2
    assert len(read_csv(tmp_path / "rows.csv")) == 2 * 2 * 2 * 60
    assert "unfinished: 2 of 3" in (tmp_path / "compare.html").read_text()


def test_the_time_left_follows_the_pace():
    left = TimeLeft()
    said = [left.words(*moment) for moment in [(0, 7), (0.1, 8), (0.2, 67), (0.9, 97), (1, 99)]]
    assert said == ["", "", ", about 4 min left", ", about 10 s left", ""]
    assert [left.words(0, 100), left.words(0.5, 120)] == ["", ", about 20 s left of this part"]


def test_results_that_cannot_be_written_are_not_lost(tmp_path):
    (tmp_path / "compare.html").mkdir()
    with pytest.raises(EcocError, match="cannot write") as raised:
        compare([CLEAN, CLEAN], ["ZeroR"], folds=2, out=tmp_path)
    assert len(raised.value.report.to_frame()) == 2


def test_each_data_set_of_an_experiment_has_its_own_test_groups_and_costs(tmp_path):
    saved(tmp_path, CLEAN.read_text(), "grove.arff")
    saved(tmp_path, "3 3\n0 2 2\n2 0 2\n2 2 0\n", "two.cost")
    saved(tmp_path, "3 3\n0 5 5\n5 0 5\n5 5 0\n", "five.cost")
    text = """
    data = [
      { path = "grove.arff", test = "grove.arff", costs = "five.cost" },
      { path = "grove.arff", groups = "soil" },
    ]
    folds = 2
    costs = "two.cost"
    metric = "cost"
    predictions = true
    probabilities = true
    scheme = [
      { weka = "MultiClassClassifier -M 0", filters = ["Remove -R 1"] },
      { code = "ova", decoder = "weka-sum", learner = "Logistic", filters = "Remove -R 1" },
      { code = "ova", decoder = "weka-sum", learner = "Logistic" },
    ]
    """
    report = run_experiment(saved(tmp_path, text, "e.toml"))
    assert report.title == "1 x test set; 1 x 2-fold cross-validation, with groups kept whole"
    folds = report.to_frame("folds")
    prices = np.where(folds["Key_Dataset"] == "grove", 5, 2)
    assert folds["cost"].tolist() == pytest.approx(prices * folds["Percent_incorrect"] / 100)
    assert set(report.to_frame("twins")["twin"]) == {"ova weka-sum Logistic after Remove -R 1"}
    rows = report.to_frame("predictions")
    assert rows.filter(like="probability_").sum(axis=1).tolist() == pytest.approx([1] * 45 * 6)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--metric", "f1"], "macro-f1"),
        (["--metric", "cost"], "--metric cost needs a cost matrix"),
        (["--scheme", "--least-cost"], "--least-cost needs a cost matrix"),
        (["--split", 66, "-x", 10], "different ways"),
        (["-T", CLEAN, "-T", CLEAN], "once for each"),
        (["--filter", "Nothing"], "Nothing"),
        (["--predictions", CLEAN], "is an input"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(cli, flags, words):
    cli("compare", CLEAN, *flags).refused(words)
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("schemes", "test"),
    [
        (["ZeroR", "NaiveBayes", "Logistic"], "Iman and Davenport's F test"),
        (["J48", "NaiveBayes", "Logistic"], "Iman and Davenport's F test"),
        (["ZeroR", "DecisionStump", "NaiveBayes"], "the exact test of a unanimous order"),
    ],
)
def test_the_answer_names_the_test_whose_p_it_gives(schemes, test):
    report = compare(sets(7), schemes, folds=2, metric="brier")
    assert test in report.findings[1]
    assert "Friedman" not in report.findings[1] + report.figures[1].caption


class Once:
    """Can be gone through once, though it is no iterator."""

    def __init__(self, items):
        self.items = iter(items)

    def __iter__(self):
        return self.items


@pytest.mark.parametrize("once", [iter, Once])
@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    "way",
    [
        {"folds": list(KFold(3).split(range(60)))},
        {"folds": [0, 1] * 30},
        {"groups": list(range(12)) * 5},
        {"costs": [[0, 1, 2], [3, 0, 1], [1, 1, 0]]},
    ],
    ids=["pairs", "fold numbers", "groups", "costs"],
)
def test_what_can_be_read_once_serves_every_run_and_data_set(once, count, way):
    def folds(wrap):
        given = {"folds": 2} | {name: wrap(value) for name, value in way.items()}
        return compare(sets(count), wrap(["OneR"]), runs=2, **given).to_frame("folds")

    assert folds(once).equals(folds(list))


def test_a_numbered_repeat_takes_no_other_data_sets_name():
    zoo = load("zoo")
    data = [zoo, zoo, replace(load("glass"), name="zoo (2)")]
    folds = compare(data, ["ZeroR"], split=50).to_frame("folds")
    sizes = dict(zip(folds["Key_Dataset"], folds["Number_of_testing_instances"], strict=True))
    assert sizes == {"zoo": 50, "zoo (3)": 50, "zoo (2)": 107}


@pytest.mark.parametrize("count", [1, 2])
def test_wins_and_ranks_are_printed_only_from_two_data_sets_on(count):
    report = compare(sets(count), ["ZeroR", "NaiveBayes"], folds=5)
    assert ["Data sets won" in str(report), "Mean ranks" in str(report)] == [count > 1] * 2
    assert json.loads(report.to_json())["tables"]["wins"][0]["wins"] == count


@pytest.mark.parametrize("scheme", ["ZeroR", Scheme("ova")], ids=["a baseline", "ours"])
def test_a_fault_in_a_metric_stops_the_run(scheme):
    class Faulty(Metric):
        def measure(self, fold):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        compare(CLEAN, [scheme], folds=2, metric=Faulty())
