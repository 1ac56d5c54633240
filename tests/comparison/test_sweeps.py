from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import zero_one_loss
from sklearn.neighbors import KNeighborsClassifier
from support import CLEAN, read_csv, weka_reads

from wekaecoc import Choice, InputError, Runner, Scheme, compare, load, run_experiment
from wekaecoc.comparison.sweeps import Point
from wekaecoc.evaluation.splits import make_splits

WEKA_OVO = "MultiClassClassifier -M 3 -W weka.classifiers.trees.J48"


def training_rows(data, seed=1, **shares):
    splits = Point(shares, {}, {}).degraded(make_splits(data, folds=3), seed)
    return [split.train for split in splits]


def without_seconds(report, table="results"):
    return report.to_frame(table).drop(columns="seconds", errors="ignore")


def test_noise_gives_that_share_of_each_fold_another_class_that_has_rows():
    glass = load("glass")  # One of its classes has no rows.
    folds = zip(*(training_rows(glass, noise=share) for share in (0, 0.1, 0.4)), strict=True)
    for clean, less, more in folds:
        assert clean.data is glass and (more.indices == clean.indices).all()
        wrong = less.true_classes != clean.true_classes
        assert wrong.sum() == round(0.1 * len(clean))
        assert (more.true_classes != clean.true_classes).sum() == round(0.4 * len(clean))
        assert (more.true_classes[wrong] == less.true_classes[wrong]).all()
        assert set(more.true_classes) <= set(clean.true_classes)
    first, again, other = (training_rows(glass, seed, noise=0.2)[0] for seed in (1, 1, -2))
    assert first.digest == again.digest != other.digest


def test_each_sample_of_rows_is_stratified_and_inside_the_next():
    glass, shares = load("glass"), (0.1, 0.35, 0.8, 1)
    for samples in zip(*(training_rows(glass, rows=share) for share in shares), strict=True):
        sizes = np.bincount(samples[-1].true_classes)
        for share, sample, larger in zip(shares, samples, samples[1:], strict=False):
            assert len(sample) == round(share * sizes.sum())
            assert np.abs(np.bincount(sample.true_classes, None, 7) - share * sizes).max() < 1
            assert set(sample.indices) < set(larger.indices)


class Spy(DummyClassifier):
    seen: ClassVar[list] = []

    def fit(self, X, y, sample_weight=None):
        self.seen.append((X[:, 0].tolist(), y.tolist()))
        return super().fit(X, y)


def test_all_that_learns_sees_the_same_noisy_rows_and_test_rows_stay_clean():
    data = load(np.arange(60.0)[:, None], np.arange(60) % 2)
    schemes = {"alone": Spy(), "ours": Scheme(learner=Spy(), calibrate=True)}
    Spy.seen.clear()
    report = compare(
        data, schemes, folds=2, over={"noise": [0.25], "rows": [0.8]}, predictions=True
    )
    alone, ours = Spy.seen[:2], Spy.seen[2:]
    assert [len(rows) for rows, _ in alone] == [24, 24]
    assert [sum(x % 2 != y for x, y in zip(*fold, strict=True)) for fold in alone] == [6, 6]
    assert [fit for fit in ours if len(fit[0]) == 24] == alone
    noisy = {pair for fold in alone for pair in zip(*fold, strict=True)}
    assert len(ours) == 8 and all(set(zip(*fit, strict=True)) <= noisy for fit in ours)
    tested = report.to_frame("predictions")
    assert len(tested) == 120 and (tested["actual"].astype(int) == (tested["row"] - 1) % 2).all()
    assert set(report.to_frame("folds")["Number_of_training_instances"]) == {24}


def test_a_twin_stays_a_twin_and_no_noise_is_the_plain_comparison():
    schemes = [WEKA_OVO, Scheme("ovo", "weka-vote")]
    report = compare("glass", schemes, folds=3, over={"noise": [0, 0.3], "rows": [1, 0.5]})
    assert report.to_frame("twins")["agree"].tolist() == [214] * 4
    results = without_seconds(report)
    assert results["accuracy"].nunique() == 4
    plain = without_seconds(compare("glass", schemes, folds=3))
    assert results.iloc[:2, 2:].equals(plain)


@pytest.mark.parametrize("learner", ["J48", KNeighborsClassifier(1)], ids=["weka", "estimator"])
def test_the_cache_keeps_noisy_outputs_apart_from_clean_ones(tmp_path, learner):
    run = partial(compare, CLEAN, [Scheme("ovo", learner=learner)], folds=3)
    over, cached = {"noise": [0, 0.3, 0.6]}, Runner(cache=tmp_path)
    run(runner=cached)
    live = without_seconds(run(over=over))
    assert live["accuracy"].is_monotonic_decreasing and live["accuracy"].is_unique
    for _ in range(2):
        assert without_seconds(run(over=over, runner=cached)).equals(live)


def test_each_value_gives_what_its_own_comparison_gives():
    def schemes(n):
        return {
            "code": Scheme(f"random:{n}"),
            "option": Scheme("ovo", learner=f"J48 -M {n}"),
            "weka": f"IBk -K {n}",
            "text": f"python:sklearn.neighbors.KNeighborsClassifier n_neighbors={n}",
            "object": KNeighborsClassifier(n),
            "fixed": "J48",
        }

    run = partial(compare, ["glass", "ecoli"], folds=2)
    swept = run(schemes("{n}"), over={"n": np.array([12, 6])})
    for n in (12, 6):
        own = run(schemes(n))
        for table in ("results", "wins", "ranks", "friedman", "wilcoxon", "folds", "metrics"):
            part = without_seconds(swept, table).query(f"n == {n}").reset_index(drop=True)
            assert part.drop(columns="n").equals(without_seconds(own, table)), table
        assert any(text.startswith(f"At n={n}: {own.findings[0]}") for text in swept.findings)
    assert [figure.name for figure in swept.figures] == ["sweep", "ranks-n-12", "ranks-n-6"]
    drawn = swept.figures[0].panels[1].points["weka"]
    wanted = swept.to_frame().query("data == 'ecoli' and scheme == 'weka'")
    assert np.array(drawn).tolist() == wanted[["accuracy", "sd"]].to_numpy().tolist()


def test_a_scheme_without_the_blank_runs_once():
    Spy.seen.clear()
    compare(CLEAN, [Spy(), "IBk -K {k}"], folds=2, over={"k": [1, 2, 3]})
    assert len(Spy.seen) == 2


@pytest.mark.slow
def test_the_command_line_fills_codes_decoders_and_the_learners_options(cli):
    flags = ["-x", 2, "--code", "random:{columns}", "--decoder", "{d}", "--predictions", "p.csv"]
    flags += ["--over", "m=2,40", "--over", "columns=3", "--over", "d=euclidean"]
    tables = cli("compare", CLEAN, *flags, "--json", "--", "-M", "{m}").json["tables"]
    last = tables["results"][-1]
    assert (last["scheme"], last["columns"], last["columns (2)"]) == ("random:{columns} {d}", 3, 3)
    assert all((row["accuracy"] > 60) == (row["m"] == 2) for row in tables["results"])
    assert {(row["m"], row["d"]) for row in read_csv("p.csv")} == {
        ("2", "euclidean"),
        ("40", "euclidean"),
    }
    assert Path("results/compare-sweep.png").exists()
    assert (
        weka_reads(Path("results/compare-results.arff").read_text()).attribute(0).numValues() == 2
    )


def test_an_experiment_file_sweeps_a_baseline_and_its_filter(tmp_path):
    text = """
    data = ["glass"]
    folds = 2
    over = { k = [1, 5], r = ["1", "2-7"] }
    scheme = [{ weka = "IBk -K {k}", filters = "Remove -R {r}" }]
    """
    (path := tmp_path / "sweep.toml").write_text(text)
    last = run_experiment(path).to_frame().iloc[-1]
    wanted = compare("glass", ["IBk -K 5"], folds=2, filters="Remove -R 2-7").to_frame().iloc[0]
    assert (last["scheme"], last["accuracy"]) == ("IBk -K {k} after Remove", wanted["accuracy"])


@pytest.mark.parametrize(
    ("code", "over", "words"),
    [
        ("ovo", {"nosie": [0.1]}, "no scheme has the placeholder {nosie}"),
        ("random:{n}", None, "give values for the placeholder {n} with over="),
        ("random:{n}", {"n": [3, "many"]}, "random:many"),
        ("random:{n}", {"n": [3, 3]}, "repeats a value"),
        ("ovo", {"noise": [10]}, "share from 0 to 1"),
        ("ovo", {"rows": [0]}, "share above 0"),
        ("ovo", {"noise": 0.1}, "needs a list"),
        ("ovo", "noise", "values by name"),
    ],
)
def test_a_wrong_sweep_is_refused_before_any_training(code, over, words):
    Spy.seen.clear()
    with pytest.raises(InputError) as refusal:
        compare(CLEAN, [Spy(), Scheme(code)], over=over)
    assert words in str(refusal.value) and not Spy.seen


def test_blanks_reach_into_a_choice_and_a_failure_stays_at_its_value():
    def choice(decoder):
        return Choice([Scheme("ova", decoder), Scheme("ovo", decoder)], metric=zero_one_loss)

    run = partial(compare, CLEAN, folds=2)
    swept = run([choice("{d}")], over={"d": ["hamming", "linear-loss"]}).to_frame("chosen")
    assert swept.iloc[2:, 1:].to_numpy().tolist() == (
        run([choice("linear-loss")]).to_frame("chosen").to_numpy().tolist()
    )
    report = run([Scheme("random:{n}")], over={"n": [3, 500]}, max_columns=100)
    assert (report.to_frame()["accuracy"] == "failed").tolist() == [False, True]
    assert any(text.startswith("At n=500: ") and "failed" in text for text in report.findings)
