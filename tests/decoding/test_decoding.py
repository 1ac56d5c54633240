"""Decoders against their formulas, and strategies against their promises. No Java."""

import sys
import tracemalloc

import numpy as np
import pytest
from scipy import linalg, optimize, stats
from support import decision_of, random_chances, random_code, spawn

from wekaecoc import Code, Decoder, InputError, decode, make_code
from wekaecoc.decoding import CellCosts, Strategy, TrainingSummary, layouts
from wekaecoc.decoding.outputs import StoredProbabilities, both_sides
from wekaecoc.decoding.strategies import batch, quick
from wekaecoc.decoding.strategies.sample import greatest_wealth
from wekaecoc.prediction.policy import Policy


def beta_density(c, e):
    beta, mode = stats.beta(c + 1, e + 1), c / (c + e)
    if beta.cdf(mode) <= 1 / 3:
        return 1.0
    return 1 - optimize.brentq(lambda z: beta.cdf(mode) - beta.cdf(z) - 1 / 3, 0, mode)


FORMULAS = {
    "hamming": lambda m, p, **_: np.sum(abs(m - p)) / 2,
    "attenuated-hamming": lambda e, **_: e,
    "euclidean": lambda m, p, **_: np.sqrt(np.sum((m - p) ** 2)),
    "attenuated-euclidean": lambda m, p, **_: np.sqrt(np.sum(abs(m) * (m - p) ** 2)),
    "linear-loss": lambda m, f, **_: np.sum(-m * f),
    "exponential-loss": lambda m, f, **_: np.sum(np.exp(-m * f)),
    "hinge-loss": lambda m, f, **_: np.sum(np.maximum(0, 1 - m * f)),
    "logit-loss": lambda m, f, **_: np.sum(np.log(1 + np.exp(-m * f))),
    "quadratic-loss": lambda m, f, **_: np.sum((1 - m * f) ** 2),
    "laplacian": lambda c, e, **_: (c + e + 2) / (c + 1),
    "beta-density": lambda c, e, **_: beta_density(c, e),
    "loss-weighted:0": lambda m, f, w, **_: np.sum(w / w.sum() * np.exp(-m * f)),
    "loss-weighted": lambda m, f, a, **_: np.average(np.exp(-m * f), weights=abs(m) * a.clip(0.5)),
    "likelihood": lambda m, f, **_: -np.sum(abs(m) * np.log(0.01 + 0.98 * (1 + m * f) / 2)),
}


def distance(name, m, chance, accuracy):
    f, p = 2 * chance - 1, np.where(chance > 0.5, 1, -1)
    w = accuracy * abs(m) if (accuracy * abs(m)).any() else abs(m)
    return FORMULAS[name](m=m, p=p, f=f, w=w, a=accuracy, c=np.sum(m == p), e=np.sum(m == -p))


@pytest.mark.parametrize("name", FORMULAS)
def test_distances_follow_the_formulas_and_ties_go_to_the_lowest_class(name):
    rng = np.random.default_rng(5)
    code = random_code(rng, 5, 12, 0.3)
    chances, accuracy = random_chances(rng, code, 40), rng.random(code.matrix.shape)
    accuracy[2] = 0
    rows = list(zip(code.matrix, accuracy, strict=True))
    expected = np.array([[distance(name, m, p, a) for m, a in rows] for p in chances])
    decision = decode(chances, code, name, scores=True, accuracy=accuracy)
    assert -decision.scores == pytest.approx(expected, abs=1e-9)
    tied = expected <= expected.min(axis=1, keepdims=True) + 1e-9
    assert (decision.classes == tied.argmax(axis=1)).all()


def test_rounding_does_not_break_a_tie_but_a_tiny_lead_does():
    code = [[1, 1, 0, 0], [0, 0, 1, 1], [-1, -1, -1, -1]]
    chances = [[0.9, 0.7, 0.8, 0.8], [0.8, 0.8, 0.9, 0.7], [0.8, 0.8, 0.8, 0.8 + 1e-11]]
    assert decode(chances, code, "linear-loss").classes.tolist() == [0, 0, 1]


@pytest.mark.parametrize("strategy", ["full", "quick", "batch"])
def test_a_row_with_no_votes_gets_the_commonest_class(strategy):
    code = Code(np.array([[1, 0], [0, -1]], np.int8), "test")
    training = TrainingSummary.of(code, np.array([0, 1, 1]), np.ones(3))
    policy = Policy(Decoder.parse("weka-vote"), Strategy.parse(strategy))
    outputs = StoredProbabilities(np.array([[0.0, 1.0], [1.0, 0.0]]))
    assert decision_of(policy, code, training, outputs, 2).classes.tolist() == [1, 0]


def quick_one_row(matrix, outputs):
    """QuickECOC under Hamming decoding, a row at a time, for its count of evaluations."""
    k, left = len(matrix), list(range(matrix.shape[1]))
    low = (matrix == 0).sum(axis=1) / 2
    while True:
        order = sorted(range(k), key=lambda i: (low[i], -i))
        best, rank = order[0], {c: k - place for place, c in enumerate(order)}
        own = [j for j in left if matrix[best, j]]
        swing = [sum(matrix[i, j] != matrix[best, j] for j in own) for i in range(k)]
        if all(low[best] + swing[i] < low[i] for i in order[1:]):
            break
        if not own:
            best = int(np.argmin(low))
            if not (own := [j for j in left if matrix[best, j]]):
                break
        j = max(
            own, key=lambda j: sum(rank[i] for i in range(k) if matrix[i, j] == -matrix[best, j])
        )
        left.remove(j)
        low += matrix[:, j] == -outputs[j]
    return matrix.shape[1] - len(left)


@pytest.mark.parametrize("seed", range(6))
def test_quick_counts_as_a_row_by_row_version_does(seed):
    rng = np.random.default_rng(seed)
    code = random_code(rng, 3 + seed, 25, seed % 3 * 0.3)
    chances = random_chances(rng, code, 30)
    expected = [quick_one_row(code.matrix, np.where(row > 0.5, 1, -1)) for row in chances]
    assert decode(chances, code, "hamming", strategy="quick").evaluations.tolist() == expected


@pytest.mark.parametrize(
    ("spec", "classes"), [("random:14", 23), ("random:12,zeros=0.3", 70), ("ovo", 23), ("ova", 40)]
)
def test_quick_counts_as_a_row_by_row_version_does_with_many_classes(spec, classes):
    code = make_code(spec, classes)
    chances = random_chances(np.random.default_rng(classes), code, 4)
    expected = [quick_one_row(code.matrix, np.where(row > 0.5, 1, -1)) for row in chances]
    assert decode(chances, code, "hamming", strategy="quick").evaluations.tolist() == expected


@pytest.mark.parametrize("strategy", ["quick", "batch"])
@pytest.mark.parametrize("name", ["hamming", "laplacian", "loss-weighted", "weka-sum"])
def test_both_layouts_ask_for_the_same_columns(name, strategy, monkeypatch):
    rng = np.random.default_rng(6)
    code = random_code(rng, 7, 30, 0.6)
    chances, accuracy = random_chances(rng, code, 40), rng.random(code.matrix.shape)
    found = []
    for layout in (layouts.DenseLayout, layouts.SparseLayout):
        monkeypatch.setattr(layouts.Layout, "of", layout)
        decision = decode(chances, code, name, strategy=strategy, accuracy=accuracy)
        found.append([decision.classes.tolist(), decision.evaluations.tolist()])
    assert found[0] == found[1]


@pytest.mark.parametrize("name", ["hamming", "exponential-loss", "weka-log-loss"])
def test_gains_by_kind_are_the_tabulated_gains(name):
    rng = np.random.default_rng(7)
    code = random_code(rng, 6, 20, 0.4)
    training = TrainingSummary.of(code, np.arange(2), np.ones(2))
    costs, leaders = CellCosts(Decoder.parse(name), code, training), np.arange(6).repeat(2)
    chance, weights = rng.random((12, 20), np.float32), rng.random((12, 6), np.float32)
    chosen = rng.random((12, 20)) < 0.5
    kinds = {kind: ones.T for kind, ones in costs.cells.indicators.items()}
    by_kind = batch.GainsByKind(costs, leaders, chance, kinds)
    table = batch.TabulatedGains(costs, leaders, chance)
    assert by_kind.of_columns(weights) == pytest.approx(table.of_columns(weights), abs=1e-5)
    assert by_kind.against_rivals(chosen) == pytest.approx(table.against_rivals(chosen), abs=1e-5)


@pytest.mark.parametrize("strategy", ["full", "quick", "batch", "sample:0.01"])
def test_a_large_sparse_code_needs_no_table_of_floats(strategy):
    code = make_code("ovo", 110)
    winners = [3, 109]
    chances = np.where(code.matrix[winners] == 0, 0.3, (code.matrix[winners] + 1) / 2)
    decode(chances[:, :3], make_code("ovo", 3), "bradley-terry")  # Imports SciPy beforehand.
    tracemalloc.start()
    try:
        policy = Policy(Decoder.parse("hamming"), Strategy.parse(strategy))
        training = TrainingSummary.of(code, np.arange(110), np.ones(110))
        decision = decision_of(policy, code, training, StoredProbabilities(chances), 2)
        assert decision.classes.tolist() == winners
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (48 if "sample" in strategy else 12) * code.matrix.size


def test_batch_asks_in_few_rounds_even_on_noise():
    code, rounds = make_code("ternary:4", 8), []
    answers = both_sides(np.random.default_rng(0).random((50, code.columns)))

    def outputs(rows, columns):
        rounds.append(len(rows))
        return answers[rows, columns]

    training = TrainingSummary.of(code, np.arange(8), np.ones(8), np.ones(code.matrix.shape))
    policy = Policy(Decoder.parse("hamming"), Strategy.parse("batch"))
    decision_of(policy, code, training, outputs, 50)
    assert len(rounds) <= 29


@pytest.mark.parametrize("lead", [0, 1, 8])
@pytest.mark.parametrize("classes", [2, 4])
def test_sample_keeps_its_risk_on_near_ties(classes, lead):
    rng, columns, rows, risk = np.random.default_rng(lead), 240, 500, 0.3
    code = make_code(f"random:{columns}", classes)
    # Outputs halfway between the first two codewords, then moved towards the second.
    parting = np.flatnonzero(code.matrix[0] != code.matrix[1])
    second = rng.permuted(np.tile(np.arange(len(parting)), (rows, 1)), axis=1)
    bits = np.tile(code.matrix[0], (rows, 1))
    bits[:, parting] *= np.where(second < len(parting) // 2 + lead, -1, 1)
    sampled, full = (decode((bits + 1) / 2, code, strategy=s) for s in (f"sample:{risk}", "full"))
    assert (sampled.evaluations <= columns / 3).any()
    assert np.mean(sampled.classes != full.classes) <= risk


def test_sample_shares_its_risk_among_many_tied_rivals():
    # All 16 classes tie, so class 0 wins, and each of the others has a chance to look ahead. Were
    # each bet allowed the whole risk, nine rows in ten would go wrong.
    orthogonal = linalg.hadamard(16)[:, 1:]
    code, risk = np.tile(np.hstack([orthogonal, -orthogonal]), 10), 0.8
    sampled = decode(np.ones((200, 300)), code, strategy=f"sample:{risk}")
    assert np.mean(sampled.classes != 0) <= risk


@pytest.mark.parametrize("classes", [3, 40])
def test_sample_stops_soon_after_its_wealth_covers_every_rival(classes):
    # The first class wins each of the first 600 columns against all the others.
    ova, risk = make_code("ova", classes).matrix, 0.01
    code = np.hstack([ova[:, [0] * 600], ova[:, 1:]])
    draws = decode((code[:1] + 1) / 2, code, strategy=f"sample:{risk}").evaluations[0]
    assert greatest_wealth(np.ones(draws), code.shape[1]) >= (classes - 1) / risk
    assert draws < 30


def test_the_least_risks_decode_exactly():
    rng = np.random.default_rng(0)
    code = random_code(rng, 4, 60, 0)
    chances = random_chances(rng, code, 10)
    tiny, batch = (decode(chances, code, strategy=s) for s in ("sample:1e-320", "batch"))
    assert (tiny.classes == batch.classes).all()
    assert (tiny.evaluations == batch.evaluations).all()


def test_the_bet_is_fair_under_repeated_looks():
    rng = np.random.default_rng(1)
    gains = rng.permuted(np.tile(np.repeat([-1.0, 1.0], 300), (4000, 1)), axis=1).T[:400]
    assert 0.01 < np.mean(greatest_wealth(gains, 600) >= 20) <= 1 / 20


def test_sample_stops_far_sooner_on_clear_rows():
    code = make_code("cumulative:7", 7)
    chances = np.where(code.matrix == 0, 0.3, (code.matrix + 1) / 2)
    sampled, quick = (decode(chances, code, strategy=s) for s in ("sample:0.01", "quick"))
    assert sampled.classes.tolist() == list(range(7))
    assert sampled.evaluations.mean() < quick.evaluations.mean() / 3


class Unbounded(Decoder):
    def cost(self, cell, p):
        return -np.log(p)


@pytest.mark.parametrize(
    ("chances", "options", "words"),
    [
        ([[0.5, 0.5]], {}, "3 columns"),
        ([[0.5, 2, 0]], {}, "from 0 to 1"),
        ([[0.5, np.nan, 0]], {}, "from 0 to 1"),
        ([[1, 0, 0]], {"decoder": "loss-weighted"}, "accuracy"),
        ([[1, 0, 0]], {"decoder": Unbounded()}, "finite"),
        ([[1, 0, 0]], {"reject": "cost:0.2"}, "training"),
        ([[1, 0, 0]], {"strategy": "sample:1"}, "below 1"),
    ],
)
def test_bad_arguments(chances, options, words):
    with pytest.raises(InputError, match=words):
        decode(chances, make_code("ova", 3), **options)


def test_decoding_imports_no_java():
    program = (
        "import sys, wekaecoc as w;"
        "print(w.decode([[.1, .9, .2]], w.make_code('ova', 3), reject='cascade:0.1,2').classes,"
        "'jpype' in sys.modules)"
    )
    assert spawn(sys.executable, "-c", program).stdout == "[1] False\n"


@pytest.mark.parametrize("name", ["linear-loss", "exponential-loss"])
def test_quick_orders_thousands_of_classes_to_the_last_bit(name):
    rng, k = np.random.default_rng(0), 5000
    code = Code(rng.choice([-1, 1], (k, 30)), "random")
    costs = CellCosts(Decoder.parse(name), code, TrainingSummary.of(code, np.arange(k), np.ones(k)))
    near_ties = rng.integers(3, size=(2, k)) * costs.cells.quantum
    totals = costs.floor + rng.integers(60, size=(2, k)) + near_ties
    expected = [np.lexsort((-np.arange(k), row)) for row in totals]
    assert np.array_equal(quick._Ranking(costs).order(totals), expected)
