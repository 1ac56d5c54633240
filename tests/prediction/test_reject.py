from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy_learner import NearestCentre, blobs, fitted_on
from scipy import stats
from support import (
    CLEAN,
    example_spec,
    random_arff,
    random_chances,
    random_code,
    read_csv,
    saved,
    sweep,
)

from wekaecoc import Scheme, curve, decode, evaluate, evaluate_all, load, make_code
from wekaecoc.data.rows import Split
from wekaecoc.decoding.decoders.losses import LinearLoss
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.evaluation.crossvalidation import cross_validate
from wekaecoc.evaluation.result import FoldResult
from wekaecoc.evaluation.splits import make_splits
from wekaecoc.execution.runner import Runner
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.prediction.deciding import even_training
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.prediction.reject import HeldOut, Rule, confidence, curves
from wekaecoc.prediction.scorer import Codebook, ScoredRows
from wekaecoc.training.plan import Plan
from wekaecoc.training.preparation import hold_back

seeds = st.integers(0, 2**32)


@given(seeds, st.sampled_from(["exhaustive", "bch:15", "bch:31,dimension=21", "random:25"]))
def test_errors_and_erasures_within_the_distance_are_corrected(seed, spec):
    rng = np.random.default_rng(seed)
    code = make_code(spec, 6, seed=seed)
    d, actual = int(code.least_row_distance()), rng.integers(6)
    errors = rng.integers((d - 1) // 2 + 1)
    erasures = d - 1 - 2 * errors
    places, chance = rng.permutation(code.columns), (code.matrix[actual] + 1) / 2
    chance[places[:errors]] = 1 - chance[places[:errors]]
    chance[places[errors : errors + erasures]] = rng.uniform(0.4, 0.6, erasures)
    assert decode([chance], code, reject="internal:0.1").classes == [actual]


@given(seeds, st.sampled_from([0, 0.4]), st.sampled_from(["external:", "cascade:0.2,"]))
def test_raising_the_external_threshold_never_rejects_more(seed, zeros, rule):
    rng = np.random.default_rng(seed)
    code = random_code(rng, 4, 10, zeros)
    chances = random_chances(rng, code, 40)
    rejected = [
        decode(chances, code, reject=f"{rule}{te}").classes < 0 for te in (0, 1, 2.5, 4, 11)
    ]
    assert rejected[0].all()
    assert (np.diff(np.array(rejected, int), axis=0) <= 0).all()


@given(seeds, st.sampled_from([0, 0.4]), st.sampled_from([0, 0.2, 0.5]))
def test_the_cascade_without_an_external_threshold_is_the_internal_rule(seed, zeros, ti):
    rng = np.random.default_rng(seed)
    code = random_code(rng, 4, 10, zeros)
    chances = random_chances(rng, code, 40)
    internal, cascade = (
        decode(chances, code, reject=r) for r in (f"internal:{ti}", f"cascade:{ti},inf")
    )
    assert (internal.classes == cascade.classes).all()
    assert (internal.evaluations == 10).all()


@pytest.mark.parametrize(
    ("chances", "rule", "expected", "by"),
    [
        ([1, 1, 0], "internal:0", -1, "internal"),  # a tie, with nothing erased
        ([1, 1, 0], "external:2", 0, ""),
        ([1, 1, 0], "external:1", -1, "external"),
        ([1, 0.7, 0], "internal:0.2", 0, ""),  # 0.7 - 0.5 is 0.2 only within rounding
        ([1, 0.7, 0], "internal:0.19", -1, "internal"),
        ([1, 0.7, 0], "cascade:0.2,0.5", 0, ""),  # the erased bit is not counted
        ([1, 0.7, 0], "cascade:0.2,0", -1, "external"),
        ([1, 0, 0], "internal:0.5", -1, "internal"),
    ],
)
def test_worked_rows(chances, rule, expected, by):
    decision = decode([chances], make_code("ova", 3), reject=rule)
    assert (decision.classes[0], decision.rejected_by[0]) == (expected, by)


def test_a_zero_cell_costs_a_half_even_when_erased():
    code, row = make_code("ovo", 3), [[0, 0, 0.5]]
    assert decode(row, code, reject="cascade:0,0.5").classes == [-1]
    assert decode(row, code, reject="cascade:0,0.6").classes == [0]


def test_external_reject_stops_early_on_both_sides():
    code = make_code("exhaustive", 7)
    chances = [(code.matrix[0] + 1) / 2, np.random.default_rng(0).random(63)]
    low, high = (decode(chances, code, strategy="quick", reject=f"external:{te}") for te in (2, 40))
    assert low.classes[1] == -1
    assert low.evaluations[1] < 30
    assert high.evaluations[0] < 40


def test_hull_and_area():
    x, y = np.array([0.1, 0.2, 0.2, 0.3, 0.6]), np.array([0.3, 0.2, 0.1, 0.09, 0.0])
    points = curves.Points(x, x, x, y)
    assert points.hull().tolist() == [0, 2, 4]
    assert points[points.hull()].area(0.4) == pytest.approx(0.035 + 0.02 + 0.02)


@pytest.mark.parametrize(
    ("scheme", "rules"),
    sweep(
        [
            (Scheme(), "external internal cascade hull margin confidence"),
            (
                Scheme("ternary:3", learner="ModestAdaBoost -I 3"),
                "external internal cascade hull margin confidence",
            ),
            (Scheme("ovo", "bradley-terry", calibrate=True), "margin confidence"),
        ]
    ),
    ids=["J48", "boosted", "calibrated"],
)
def test_curve_points_equal_evaluate(tmp_path, scheme, rules):
    data = load(saved(tmp_path, random_arff(1, missing=0.05, weights=True)))
    points = curve(data, scheme, folds=3, seed=4).to_frame("points").dropna(subset="reject")
    thinned = points.rule.isin(["cascade", "margin", "confidence"])
    points = points[~thinned | (np.arange(len(points)) % 7 == 0)]
    assert set(points.rule) == set(rules.split())
    schemes = [replace(scheme, decoder=p.decoder, reject=p.reject) for p in points.itertuples()]
    results = evaluate_all(data, schemes, folds=3, seed=4)
    assert [r.rejected / r.instances for r in results] == pytest.approx(list(points.reject_rate))
    assert [r.incorrect / r.instances for r in results] == pytest.approx(list(points.error_rate))


def test_the_reliability_table_adds_up_to_the_evaluation():
    scheme = Scheme("ovo", "exponential-loss")
    report, result = curve("zoo", scheme), evaluate("zoo", scheme, probabilities=True)
    table = report.to_frame("reliability")
    assert table["share of rows"] @ table["accuracy"] == pytest.approx(result.accuracy)
    top = result.probabilities.max(axis=1)
    assert table["share of rows"] @ table["mean"] == pytest.approx(top.mean())
    assert [figure.name for figure in report.figures] == ["rules", "accepted", "reliability"]


def test_the_margin_baseline():
    chance = np.array([[0.9, 0.1, 0.1], [0.6, 0.5, 0.1], [0.2, 0.5, 0.1]])
    code = make_code("ova", 3)
    decoded = ScoredRows.of(Codebook(LinearLoss(), code, even_training(code)), both_sides(chance))
    rows = HeldOut(decoded, np.array([0, 1, 1]), np.ones(3))
    points = curves.margin([rows])
    assert points.te.tolist() == [3.2, 1.2, 0.4, -np.inf]
    assert points.rejects * 3 == pytest.approx([3, 2, 1, 0])
    assert points.errors * 3 == pytest.approx([0, 0, 0, 1])


def test_cost_reports_its_thresholds_and_both_costs(cli):
    result = cli(
        "evaluate", "glass", "--reject", "cost:0.2", "--json", "--predictions", "p.csv"
    ).json
    cost, rows = result["cost"], read_csv("p.csv")
    assert len(cost["thresholds"]) == 10
    assert cost["per_row"] == pytest.approx((result["incorrect"] + 0.2 * result["rejected"]) / 214)
    assert cost["per_row"] < cost["per_row_without_reject"] == pytest.approx(53 / 214)
    assert sum(row["predicted"] == "?" for row in rows) == result["rejected"]
    assert all((row["predicted"] == "?") == bool(row["rejected_by"]) for row in rows)


@pytest.mark.parametrize(
    "scheme",
    [
        Scheme(reject="cost:0.3"),
        Scheme("ovo", "bradley-terry", reject="cost:0.3", calibrate=True),
        Scheme("weka-random", "linear-loss", reject="risk:0.7", calibrate=True),
    ],
    ids=str,
)
def test_nothing_that_a_fold_learns_depends_on_its_test_rows(scheme):
    """The folds stay fixed while one fold's test classes change, which other folds train on."""
    rng = np.random.default_rng(0)
    y = np.arange(240) % 4
    X = rng.normal(y, 0.8, (2, 240)).T
    places = [(a.indices, b.indices) for a, b in make_splits(load(X, y), folds=3)]

    def learned(classes):
        rows = WekaRows.whole(data := load(X, classes))
        fixed = [Split(rows.take(train), rows.take(test)) for train, test in places]
        splits = replace(make_splits(data, folds=3), make=lambda: iter(fixed))
        (folds,) = cross_validate(
            [Plan.of(scheme, data, 1)],
            splits,
            Runner(),
            lambda fold: FoldResult.of(fold.fitted, fold.test, RequestedOutputs()),
        )
        return [(f.policy.rule, f.policy.temperature, list(f.decision.classes)) for f in folds]

    before = learned(y)
    for fold, (_, test) in enumerate(places):
        changed = y.copy()
        changed[test] = (y[test] + 2) % 4
        after = learned(changed)
        assert after[fold] == before[fold]
        assert after[fold - 1][:2] != before[fold - 1][:2]


@pytest.mark.parametrize("rule", Rule.built_in.values(), ids=lambda rule: rule.name)
def test_every_rule_rejects_some_rows_and_errs_less_on_the_rest(rule):
    spec, rows, test = example_spec(rule), blobs(1, 1200, 5), blobs(2, 600, 5)
    shares = []
    for reject in (None, spec):
        fitted = fitted_on(rows, Scheme(reject=reject))
        decision = fitted.decide(fitted.outputs(test), test, RequestedOutputs())
        accepted = decision.classes >= 0
        assert (accepted == (decision.rejected_by == "")).all()
        shares.append(np.mean((decision.classes != test.true_classes)[accepted]))
    assert 0 < accepted.sum() < len(test)
    assert shares[1] < shares[0]


@pytest.mark.parametrize(
    ("decoder", "rule", "rejected"),
    [
        ("weka-sum", "confidence:0.5", [False, False, True]),
        ("weka-sum", "confidence:0.51", [False, True, True]),
        ("weka-sum", "margin:0.25", [False, True, True]),
        ("linear-loss", "margin:0.99", [False, False, True]),
        ("linear-loss", "margin:1", [False, True, True]),
    ],
)
def test_confidence_and_margin_at_their_thresholds(decoder, rule, rejected):
    chances = [[1, 0, 0], [0.5, 0.25, 0.25], [0.4, 0.4, 0.2]]
    decision = decode(chances, make_code("ova", 3), decoder, reject=rule)
    assert decision.rejected_by.tolist() == [rule.partition(":")[0] * one for one in rejected]


def broken_promises(levels, rates, trials=1500, rows=400, bound=0.1, delta=0.1):
    """How often the true error among accepted rows passes the bound, and the mean share accepted.

    Each level of confidence is equally likely, and has its own true error rate.
    """
    rng, broken, accepted = np.random.default_rng(0), 0, 0
    for _ in range(trials):
        drawn = rng.integers(len(levels), size=rows)
        wrong = rng.random(rows) < rates[drawn]
        taken = levels >= confidence.safe_threshold(levels[drawn], wrong, bound, delta)
        broken += taken.any() and rates[taken].mean() > bound
        accepted += taken.mean()
    return broken / trials, accepted / trials


@pytest.mark.parametrize("count", [3, 1000], ids=["tied", "distinct"])
def test_the_promise_fails_no_more_often_than_delta(count):
    levels = np.linspace(1, 0.3, count)
    assert broken_promises(levels, np.full(count, 0.101))[0] <= 0.1
    broken, accepted = broken_promises(levels, 0.5 * np.linspace(0, 1, count) ** 3, trials=300)
    assert broken <= 0.1
    assert accepted > 0.4


def test_that_simulation_notices_a_bound_without_the_union(monkeypatch):
    sound = confidence.upper_bound
    monkeypatch.setattr(confidence, "upper_bound", lambda e, n, level: sound(e, n, 20 * level))
    assert broken_promises(np.linspace(1, 0.3, 1000), np.full(1000, 0.101))[0] > 0.2


def test_rows_tied_at_a_cut_off_all_count():
    wrong = np.arange(1000) >= 900  # Counted in this order, the first nine tenths look perfect.
    assert confidence.safe_threshold(np.ones(1000), wrong, 0.05, 0.1) == np.inf
    assert confidence.upper_bound(np.array([3]), np.array([50]), 0.05) == pytest.approx(
        stats.binomtest(3, 50, alternative="less").proportion_ci(0.95).high
    )


def test_the_held_quarter_is_never_trained_on():
    rows, learner = blobs(1, 400), NearestCentre()
    scheme = Scheme(reject="risk:0.5", calibrate=True)
    fitted = fitted_on(rows, scheme, learner)
    trained_on = set().union(*(numbers for _, numbers in learner.trained))
    held = hold_back(rows, 1, "").test
    assert (len(trained_on), fitted.policy.rule.held) == (300, 100)
    assert not trained_on & set(held.indices)


def test_too_few_rows_reject_all_and_say_how_many_it_needs(cli):
    ran = cli("evaluate", "glass", "--reject", "risk:0.02", "-x", 2, "--predictions", "p.csv")
    assert "at least 263 accepted rows" in ran.err  # 0.98 ** 263 < 0.1 / 20 < 0.98 ** 262
    assert "But for a chance of 0.1" in ran.out
    assert {row["rejected_by"] for row in read_csv("p.csv")} == {"risk"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--reject", "external:2", "--decoder", "laplacian"], "Hamming"),
        (["--reject", "internal:0.2", "--decoder", "weka-sum"], "confidence:P"),
        (["--reject", "confidence:1.5"], "0 to 1"),
        (["--reject", "risk:0.1,delta=1"], "delta must be"),
        (["--reject", "internal:0.6"], "0 to 0.5"),
        (["--reject", "external:-1"], "0 or more"),
        (["--reject", "cascade:0.1"], "cascade:TI,TE"),
        (["--reject", "cost:2"], "0 to 1"),
    ],
)
def test_bad_rules(cli, options, words):
    cli("evaluate", CLEAN, *options).refused(words)
