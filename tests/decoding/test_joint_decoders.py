"""The decoders that weigh all the classes together: bradley-terry and inverse-hamming. No Java."""

import numpy as np
import pytest
from scipy import optimize, special
from support import random_chances, random_code

from wekaecoc import Code, Decoder, decode, make_code
from wekaecoc.decoding import TrainingSummary
from wekaecoc.decoding.decoders import bradley_terry
from wekaecoc.decoding.outputs import both_sides


def scores(chances, code, decoder="bradley-terry"):
    return decode(chances, code, decoder, scores=True).scores


def cross_entropy(q, matrix, chance):
    a, b, chance = q @ (matrix > 0), q @ (matrix < 0), chance.clip(0.001, 0.999)
    return -np.sum(chance * np.log(a / (a + b)) + (1 - chance) * np.log(b / (a + b)))


@pytest.mark.parametrize("spec", ["ova", "ovo", "exhaustive", "ternary:3", "random:20,zeros=0.5"])
def test_bradley_terry_finds_what_a_general_optimiser_finds(spec):
    code = make_code(spec, 6)
    chances = random_chances(np.random.default_rng(2), code, 8)
    for chance, q in zip(chances, scores(chances, code), strict=True):
        best = optimize.minimize(
            lambda logs, p: cross_entropy(special.softmax(logs), code.matrix, p),
            np.zeros(6),
            args=(chance,),
            method="BFGS",
            jac="3-point",
            options={"gtol": 1e-8},
        )
        assert cross_entropy(q, code.matrix, chance) <= best.fun + 1e-7
        assert q == pytest.approx(special.softmax(best.x), abs=1e-4)


def test_bradley_terry_multiplies_the_probabilities_down_a_tree():
    tree = [[1, 1, 0], [1, -1, 0], [-1, 0, 1], [-1, 0, -1]]
    assert scores([[0.8, 0.25, 0.9]], tree)[0] == pytest.approx([0.2, 0.6, 0.18, 0.02], abs=1e-7)


def test_bradley_terry_is_exact_on_a_deep_tree_with_sure_outputs():
    chain = np.eye(12, 11) - np.tri(12, 11, -1)
    chances = np.random.default_rng(0).choice([0.001, 0.4, 0.999], (20, 1, 11))
    products = np.where(chain == 0, 1, np.where(chain > 0, chances, 1 - chances)).prod(axis=2)
    assert scores(chances[:, 0], chain) == pytest.approx(products, rel=1e-9)


def test_bradley_terry_leaves_out_constant_and_untrained_columns():
    pairs = make_code("ovo", 4).matrix
    code = Code(np.hstack([pairs, [[1], [1], [0], [0]]]).astype(np.int8), "test")
    training = TrainingSummary.of(code, np.array([0, 1]), np.ones(2), np.ones((4, 7)))
    chances = np.random.default_rng(0).random((5, 7))
    q = Decoder.parse("bradley-terry").class_scores(code, training, both_sides(chances))
    assert (q == scores(chances[:, :5], pairs[:, :5])).all()


def test_bradley_terry_where_columns_say_nothing_of_a_class():
    assert scores([[0.3, 0.9]], [[1, 0], [-1, 0], [0, 1]])[0] == pytest.approx([0.3, 0.7, 0])
    assert scores([[0.3, 0.9]], [[1, 0], [0, -1]]).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("decoder", ["bradley-terry", "inverse-hamming"])
@pytest.mark.parametrize("zeros", [0, 0.7])
def test_a_row_gets_the_same_bits_alone_as_among_others(decoder, zeros):
    rng = np.random.default_rng(3)
    code = random_code(rng, 11, 37, zeros)
    chances = random_chances(rng, code, 13)
    alone = np.vstack([scores([row], code, decoder) for row in chances])
    assert (alone == scores(chances, code, decoder)).all()


@pytest.mark.parametrize("decoder", ["bradley-terry", "inverse-hamming"])
def test_classes_that_the_outputs_treat_alike_are_tied(decoder):
    both = np.array([np.isin(np.arange(9), (i, j)) for i in range(9) for j in range(i)], float)
    assert (decode(both, make_code("ova", 9), decoder).classes == both.argmax(axis=1)).all()


@pytest.mark.parametrize("spec", ["ova", "ovo", "exhaustive", "random:30,zeros=0.4"])
def test_inverse_hamming_follows_its_formula(spec):
    code = make_code(spec, 5)
    chances = random_chances(np.random.default_rng(4), code, 20)
    between = (1 - code.matrix[:, None] * code.matrix).sum(axis=2) / 2
    from_row = np.abs(code.matrix[:, None] - np.where(chances > 0.5, 1, -1)).sum(axis=2) / 2
    mixture = np.linalg.solve(between, from_row).T
    assert scores(chances, code, "inverse-hamming") == pytest.approx(mixture - 1, abs=1e-8)


@pytest.mark.parametrize("decoder", ["bradley-terry", "inverse-hamming"])
@pytest.mark.parametrize(("spec", "classes"), [("ovo", 2), ("ovo", 7), ("bch:15", 26)])
def test_a_codeword_gives_its_class_even_on_a_short_code(decoder, spec, classes):
    code = make_code(spec, classes)
    assert decode((code.matrix + 1) / 2, code, decoder).classes.tolist() == list(range(classes))


@pytest.mark.parametrize(
    ("classes", "columns", "zeros"), [(30, 90, 0), (30, 90, 0.5), (150, 70, 0)]
)
def test_bradley_terry_gives_a_row_the_same_bits_among_any_number(classes, columns, zeros):
    rng = np.random.default_rng(5)
    code = random_code(rng, classes, columns, zeros)
    chances = random_chances(rng, code, 110)
    together = scores(chances, code)
    for rows in (slice(0, 1), slice(1, 3), slice(3, 10), slice(109, 110)):
        assert (scores(chances[rows], code) == together[rows]).all()


@pytest.mark.parametrize("spec", [None, "ova", "random:24"])
def test_whole_numbers_give_many_classes_what_sparse_products_do(spec, monkeypatch):
    code = make_code(spec, 110)
    chances = random_chances(np.random.default_rng(6), code, 40)
    fast = scores(chances, code)
    monkeypatch.setattr(bradley_terry, "_MANY_CLASSES", 110)
    slow = scores(chances, code)
    assert (fast != slow).any()
    assert fast.argmax(axis=1).tolist() == slow.argmax(axis=1).tolist()
    assert fast == pytest.approx(slow, abs=5e-4)


def test_many_classes_that_the_outputs_treat_alike_are_tied():
    both = np.eye(110) + np.roll(np.eye(110), 7, axis=1)
    assert (scores(both, make_code("ova", 110)).argmax(axis=1) == both.argmax(axis=1)).all()


def after_steps(chance, matrix, steps):
    """One row's distribution, class by class, as the manual defines it."""
    chance = chance.clip(0.001, 0.999)
    q = special.softmax([6 * np.mean((row * (2 * chance - 1))[row != 0]) for row in matrix])
    for _ in range(steps):
        a, b = q @ (matrix > 0), q @ (matrix < 0)
        gains = [sum((chance / a)[row > 0]) + sum(((1 - chance) / b)[row < 0]) for row in matrix]
        q = q * gains / [sum(1 / (a + b)[row != 0]) for row in matrix]
    return q / q.sum()


@pytest.mark.parametrize("steps", [0, 1, 5])
@pytest.mark.parametrize(
    ("spec", "classes"), [("ova", 4), ("random:40,zeros=0.2", 6), ("random:600,zeros=0.95", 60)]
)
def test_a_fixed_number_of_steps_makes_just_those_updates(spec, classes, steps):
    code = make_code(spec, classes)
    chances = random_chances(np.random.default_rng(3), code, 30)
    found = scores(chances, code, f"bradley-terry:steps={steps}")
    for row in (0, 29):
        assert found[row] == pytest.approx(after_steps(chances[row], code.matrix, steps), abs=2e-6)
        alone = scores(chances[[row]], code, f"bradley-terry:steps={steps}")
        assert alone[0] == pytest.approx(found[row], abs=1e-12)


def test_the_most_steps_come_near_convergence_and_survive_sure_outputs():
    code = make_code("random:60,zeros=0.2", 5)
    chances = np.vstack([np.random.default_rng(0).random((5, 60)), code.matrix > 0])
    found = scores(chances, code, "bradley-terry:steps=50")
    assert found == pytest.approx(scores(chances, code), abs=0.005)
    with pytest.raises(ValueError, match="from 0 to 50"):
        Decoder.parse("bradley-terry:steps=51")
