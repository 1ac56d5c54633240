"""The kernel in Java gives the class and the count of Python's `quick` on every row."""

import gc
import weakref

import numpy as np
import pytest
from support import random_chances, random_code, random_training

from wekaecoc import Code, Decoder, make_code
from wekaecoc.decoding import CellCosts, TrainingSummary
from wekaecoc.decoding.decoder import HardDecoder
from wekaecoc.decoding.outputs import StoredProbabilities
from wekaecoc.decoding.strategies.quick import Quick
from wekaecoc.jvm import quick

SUMS = ["hamming", "attenuated-hamming", "linear-loss", "exponential-loss", "hinge-loss"]
SUMS += ["logit-loss", "quadratic-loss", "loss-weighted", "weka-sum", "weka-log-loss", "weka-vote"]


class Lopsided(Decoder):
    """The two kinds of cell have different spans."""

    def cost(self, cell, p):
        return {-1: np.sqrt(p), 0: 0 * p + 0.1, 1: 3 * (1 - p)}[cell]


class OneSided(HardDecoder):
    """A -1 is not live, and yet opposes a +1."""

    def hard_cost(self, cell, outputs):
        return (cell > 0) * (outputs < 0) / 3


class WholeWeights(HardDecoder):
    def hard_cost(self, cell, outputs):
        return abs(cell - outputs) / 2

    def weights(self, code, training):
        return np.rint(3 * training.accuracy)


class LiveZeros(Decoder):
    def cost(self, cell, p):
        return (cell - (2 * p - 1)) ** 2


DECODERS = [*map(Decoder.parse, SUMS), Lopsided(), OneSided(), WholeWeights()]


def assert_as_python(costs, chances, ceiling=np.inf, threads=2):
    outputs, rows = StoredProbabilities(chances), np.arange(len(chances))[::-1]
    expected = Quick().decode(costs, outputs, rows, ceiling, None)
    kernel = quick.StoredOutputs(outputs, threads)
    assert kernel.can_race(costs, rows, ceiling).all()
    found = kernel.race(costs, rows, ceiling)
    for name, values in expected._asdict().items():
        assert getattr(found, name).tolist() == values.tolist(), name
    return found.classes


def some_classes_trained(rng, code):
    """So few classes have rows that some columns are untrained."""
    classes = rng.choice(code.class_count, max(2, code.class_count // 2), replace=False)
    accuracy = rng.choice([0, 0.5, 0.8, 1], code.matrix.shape)
    return TrainingSummary.of(code, classes, np.ones(len(classes)), accuracy)


@pytest.mark.parametrize("decoder", DECODERS, ids=lambda decoder: type(decoder).__name__)
def test_random_codes_with_repeated_constant_and_untrained_columns(decoder):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        code = random_code(rng, rng.integers(2, 10), rng.integers(5, 40), seed % 3 * 0.3)
        training = (some_classes_trained if seed % 2 else random_training)(rng, code)
        assert_as_python(CellCosts(decoder, code, training), random_chances(rng, code, 40))


@pytest.mark.parametrize("decoder", DECODERS, ids=lambda decoder: type(decoder).__name__)
def test_pairs_and_codes_that_are_nearly_pairs(decoder):
    rng = np.random.default_rng(1)
    pairs = make_code("ovo", 7).matrix
    turned = rng.permutation(pairs * rng.choice([-1, 1], 21), axis=1).astype(np.int8)
    one_sided = np.eye(7, 1, dtype=np.int8)
    matrices = [pairs, turned, turned[:, 4:], np.hstack([turned, pairs[:, :3]])]
    matrices += [np.hstack([pairs, one_sided]), np.hstack([pairs, 0 * one_sided])]
    for code in [*(Code(matrix, "test") for matrix in matrices), make_code("ova", 7)]:
        costs = CellCosts(decoder, code, some_classes_trained(rng, code))
        assert_as_python(costs, random_chances(rng, code, 40))


@pytest.mark.parametrize("name", ["hamming", "exponential-loss", "loss-weighted"])
@pytest.mark.parametrize(
    ("spec", "classes"),
    [
        ("random:40", 31),  # The most whose ranks are one digit.
        ("random:40", 32),
        ("random:70", 64),  # The most that are one word.
        ("random:33,zeros=0.4", 65),
        ("bch:31", 300),
        ("ova", 70),
        ("ternary:3", 9),
        pytest.param("ovo", 66, marks=pytest.mark.slow),
    ],
)
def test_many_classes_and_many_columns(name, spec, classes):
    rng, code = np.random.default_rng(classes), make_code(spec, classes)
    costs = CellCosts(Decoder.parse(name), code, random_training(rng, code))
    assert_as_python(costs, random_chances(rng, code, 12))


@pytest.mark.parametrize("name", ["hamming", "linear-loss", "weka-sum"])
@pytest.mark.parametrize(
    ("spec", "classes"), [("bch:15", 9), ("bch:63", 26), ("bch:31", 64), ("exhaustive", 6)]
)
def test_codes_that_are_parts_of_a_hadamard_matrix(name, spec, classes):
    rng = np.random.default_rng(classes)
    matrix = make_code(spec, classes).matrix
    columns = rng.integers(matrix.shape[1], size=matrix.shape[1])
    turned = np.hstack([matrix, matrix[:, columns]]) * rng.choice([-1, 1], 2 * len(columns))
    for code in (Code(matrix, "test"), Code(rng.permutation(turned.astype(np.int8), 1), "test")):
        costs = CellCosts(Decoder.parse(name), code, random_training(rng, code))
        assert_as_python(costs, random_chances(rng, code, 30))


@pytest.mark.parametrize("decoder", [Decoder.parse("hamming"), OneSided(), WholeWeights()])
@pytest.mark.parametrize("spec", ["bch:15", "random:20,zeros=0.3"])
def test_rows_that_follow_the_paths_of_earlier_rows(decoder, spec):
    rng, code = np.random.default_rng(9), make_code(spec, 9)
    codewords = code.matrix[rng.integers(9, size=2000)] > 0
    chances = (codewords ^ (rng.random(codewords.shape) < 0.08)).astype(float)
    costs = CellCosts(decoder, code, random_training(rng, code))
    assert_as_python(costs, chances)
    if costs.in_64ths:
        assert_as_python(costs, chances, costs.floor.min() + 2)


@pytest.mark.slow
def test_more_paths_than_are_kept():
    rng, code = np.random.default_rng(10), make_code("random:25", 8)
    costs = CellCosts(Decoder.parse("hamming"), code, random_training(rng, code))
    assert_as_python(costs, rng.random((20_900, 25)), threads=1)


def test_over_a_thousand_classes():
    rng, code = np.random.default_rng(2), make_code("random:40", 1100)
    costs = CellCosts(Decoder.parse("hamming"), code, random_training(rng, code))
    assert_as_python(costs, random_chances(rng, code, 12))


@pytest.mark.parametrize("spec", ["ovo", "ova", "exhaustive", "random:20,zeros=0.4"])
def test_the_ceiling_of_the_external_rule(spec):
    rng, code = np.random.default_rng(3), make_code(spec, 6)
    costs = CellCosts(Decoder.parse("hamming"), code, random_training(rng, code))
    chances = random_chances(rng, code, 60)
    ceilings = [0, *costs.floor.min() + np.array([0, 0.5, 1, 1.3, 2, 4, 9, 40])]
    rejected = [np.mean(assert_as_python(costs, chances, ceiling) < 0) for ceiling in ceilings]
    assert rejected[0] == 1 and rejected[-1] == 0 and len(set(rejected)) > 2


@pytest.mark.parametrize("name", ["euclidean", "attenuated-euclidean", "laplacian"])
@pytest.mark.parametrize("spec", ["ovo", "exhaustive", "ternary:3"])
def test_a_finish_that_is_the_same_for_every_class(name, spec):
    rng, code = np.random.default_rng(4), make_code(spec, 6)
    costs = CellCosts(Decoder.parse(name), code, random_training(rng, code))
    assert_as_python(costs, random_chances(rng, code, 60))


@pytest.mark.parametrize(
    ("decoder", "spec", "classes"),
    [
        (Decoder.parse("laplacian"), "random:20,zeros=0.4", 6),
        (Decoder.parse("beta-density"), "ovo", 6),
        (LiveZeros(), "ovo", 6),
        (Decoder.parse("exponential-loss"), "random:30", 5000),  # Its totals leave no room.
    ],
)
def test_python_races_what_the_kernel_does_not_cover(decoder, spec, classes):
    rng, code = np.random.default_rng(5), make_code(spec, classes)
    costs = CellCosts(decoder, code, random_training(rng, code))
    outputs, rows = StoredProbabilities(random_chances(rng, code, 8)), np.arange(8)
    assert not quick.covers(costs, np.inf)
    found = Quick().decode(costs, quick.StoredOutputs(outputs, 1), rows, np.inf, None)
    assert np.array_equal(found, Quick().decode(costs, outputs, rows, np.inf, None))


def test_a_users_own_run_is_not_passed_over():
    class Thorough(Quick):
        def run(self, race, rng):
            race.settle(np.flatnonzero(race.running))

    rng, code = np.random.default_rng(6), make_code("ovo", 6)
    costs = CellCosts(Decoder.parse("hamming"), code, random_training(rng, code))
    outputs = quick.StoredOutputs(StoredProbabilities(random_chances(rng, code, 8)), 1)
    assert (Thorough().decode(costs, outputs, np.arange(8), np.inf, rng)[1] == 15).all()


def test_rows_that_take_many_threads_and_calls(monkeypatch):
    monkeypatch.setattr(quick, "_STORED_AT_ONCE", 20_000)
    rng, code = np.random.default_rng(7), make_code("ovo", 10)
    costs = CellCosts(Decoder.parse("weka-sum"), code, random_training(rng, code))
    assert_as_python(costs, random_chances(rng, code, 1000))


def test_a_layout_does_not_outlive_its_costs():
    rng, code = np.random.default_rng(8), make_code("ovo", 4)
    costs = CellCosts(Decoder.parse("hamming"), code, random_training(rng, code))
    assert_as_python(costs, random_chances(rng, code, 2))
    alive = weakref.ref(costs)
    del costs
    gc.collect()
    assert alive() is None
