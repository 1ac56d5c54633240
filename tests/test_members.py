"""The checks that every registered code, decoder and strategy goes through."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy_learner import blobs, fitted_on
from support import decision_of, example_spec, random_chances, random_code, random_training, sweep

import wekaecoc.jvm
from wekaecoc import Coder, Decoder, Scheme, make_code
from wekaecoc.codes.code import flaw
from wekaecoc.decoding import Strategy, TrainingSummary
from wekaecoc.decoding.outputs import StoredProbabilities, both_sides
from wekaecoc.decoding.strategies.sample import Sample
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.reject import Rule


class SoftEuclidean(Decoder):
    """A user's decoder: not monotone in p, with live zero cells and a finish."""

    def cost(self, cell, p):
        return (cell - (2 * p - 1)) ** 2

    def finish(self, totals, sizes):
        return np.sqrt(totals / sizes)


class Plateaus(Decoder):
    """A user's decoder whose finish ties unequal totals."""

    def cost(self, cell, p):
        return (cell * (p - 0.5) < 0) * 1.0

    def finish(self, totals, sizes):
        return totals // 3


CODES = [example_spec(coder) for name, coder in Coder.members.items() if name != "file"]
STRATEGIES = [example_spec(strategy) for strategy in Strategy.members.values()]
STOPPING = ["quick", *(s for s in STRATEGIES if s != "quick" and Strategy.parse(s).stops_early)]
DECODERS = [
    d.from_spec(example_spec(d))
    for d in [*Decoder.members.values(), SoftEuclidean, Plateaus]
    if d.stops_early
]
NOT_KNOWN_TO_RISE = {"SoftEuclidean", "Plateaus"}


def five_class_code(name, seed=1):
    """Through `fit`, so that a coder may design it from the rows."""
    rows = blobs(1, classes=5)
    return fitted_on(rows, Scheme(name), seed=seed).code


def decided(decoder, strategy, code, training, answers, rule=None):
    """The decision, after checking that it paid for exactly the cells that it asked for."""
    asked = np.zeros(answers.shape[:2], int)

    def outputs(rows, columns):
        np.add.at(asked, (rows, columns), 1)
        return answers[rows, columns]

    policy = Policy(decoder, Strategy.parse(strategy), rule)
    decision = decision_of(policy, code, training, outputs, len(answers))
    assert asked.max() <= 1
    assert (asked.sum(axis=1) == decision.evaluations).all()
    return decision


@pytest.mark.parametrize("name", CODES)
def test_a_code_is_valid_repeatable_and_as_long_as_it_says(name):
    code, coder = five_class_code(name, seed=3), Coder.parse(name)
    assert flaw(code.matrix) is None
    if coder.length(5) is not None:
        assert code.columns <= coder.length(5)
        assert code.columns == coder.length(5) or coder.name in ("forest", "ecoc-one")
    assert (five_class_code(code.spec, seed=3).matrix == code.matrix).all()


@pytest.mark.parametrize("strategy", sweep(["full", *STOPPING], 2))
@pytest.mark.parametrize("decoder", DECODERS, ids=str)
@settings(max_examples=12)
@given(st.integers(0, 2**32), st.integers(2, 8), st.integers(4, 30), st.sampled_from([0, 0.3, 0.7]))
def test_a_strategy_gives_the_class_of_full_decoding(decoder, strategy, seed, k, n, zeros):
    rng = np.random.default_rng(seed)
    code = random_code(rng, k, n, zeros)
    training, answers = random_training(rng, code), both_sides(random_chances(rng, code, 80))
    answers[rng.random(answers.shape[:2]) < 0.02] = 0  # Some learners give neither side anything.
    full = decided(decoder, "full", code, training, answers)
    assert (decided(decoder, strategy, code, training, answers).classes == full.classes).all()


@pytest.mark.parametrize("decoder", DECODERS, ids=str)
def test_batch_gives_the_class_of_full_decoding_without_tables(decoder, monkeypatch):
    monkeypatch.setattr("wekaecoc.decoding.strategies.batch.TABLE_BYTES", 0)
    rng = np.random.default_rng(2)
    code = random_code(rng, 6, 40, 0.3)
    rows = code, random_training(rng, code), both_sides(random_chances(rng, code, 30))
    batch, full = (decided(decoder, strategy, *rows) for strategy in ("batch", "full"))
    assert (batch.classes == full.classes).all()
    assert batch.evaluations.mean() < code.columns


def long_clear_rows(seed, zeros):
    """A code long enough for `sample` to sample, and rows that are near a codeword, or are not."""
    rng = np.random.default_rng(seed)
    code = random_code(rng, 3, 900, zeros)
    training = TrainingSummary.of(code, np.arange(3), np.ones(3), np.ones(code.matrix.shape))
    return code, training, both_sides(random_chances(rng, code, 16))


@pytest.mark.parametrize("decoder", DECODERS, ids=str)
def test_sample_gives_the_class_of_full_decoding_where_it_samples(decoder):
    rows = long_clear_rows(1, 0)
    full, sampled = (decided(decoder, s, *rows) for s in ("full", example_spec(Sample)))
    assert (sampled.classes == full.classes).all()
    # No exact strategy can prove a winner of this code from a fifth of its columns. Sampling
    # cannot either, under a finish that is not known to rise.
    assert (sampled.evaluations.min() < 900 / 5) == (decoder.name not in NOT_KNOWN_TO_RISE)


@pytest.mark.parametrize("ceiling", [150, 300, 420, 600])
@pytest.mark.parametrize("zeros", [0, 0.4])
def test_sample_rejects_the_rows_that_full_decoding_rejects_where_it_samples(zeros, ceiling):
    rows, hamming = long_clear_rows(ceiling, zeros), Decoder.parse("hamming")
    rule = Rule.parse(f"external:{ceiling}")
    full, sampled, batch = (
        decided(hamming, s, *rows, rule) for s in ("full", example_spec(Sample), "batch")
    )
    assert (sampled.classes == full.classes).all()
    assert (sampled.rejected_by == full.rejected_by).all()
    assert (sampled.evaluations != batch.evaluations).any()


@pytest.mark.parametrize("name", CODES)
@pytest.mark.parametrize("strategy", sweep(STOPPING))
def test_every_code_works_with_every_decoder_and_saves_evaluations(name, strategy):
    rng, code = np.random.default_rng(0), five_class_code(name)
    training, answers = random_training(rng, code), both_sides(random_chances(rng, code, 60))
    for decoder in DECODERS:
        early = decided(decoder, strategy, code, training, answers)
        assert (early.classes == decided(decoder, "full", code, training, answers).classes).all()
        may_ask_all = (
            name in ("ova", "ecoc-one") or strategy == "fastest"
        )  # These outputs are free.
        if decoder.name == "hamming" and not may_ask_all:
            assert early.evaluations.mean() < code.columns


@pytest.mark.parametrize("strategy", STRATEGIES)
@settings(max_examples=30)
@given(st.integers(0, 2**32), st.integers(0, 24), st.sampled_from([0, 0.4]))
def test_a_strategy_rejects_the_rows_that_full_decoding_rejects(strategy, seed, halves, zeros):
    rng = np.random.default_rng(seed)
    code = random_code(rng, 5, 20, zeros)
    training, answers = random_training(rng, code), both_sides(random_chances(rng, code, 80))
    rule, hamming = Rule.parse(f"external:{halves / 2}"), Decoder.parse("hamming")
    full, early = (decided(hamming, s, code, training, answers, rule) for s in ("full", strategy))
    assert (early.classes == full.classes).all()
    assert (early.rejected_by == full.rejected_by).all()


@pytest.mark.parametrize("decoder", DECODERS, ids=str)
def test_a_decoder_scores_its_winner_highest_and_knows_a_codeword(decoder):
    code = make_code("exhaustive", 5)
    training = wekaecoc.decoding.TrainingSummary.of(
        code, np.arange(5), np.ones(5), np.ones((5, 15))
    )
    outputs = StoredProbabilities((code.matrix + 1) / 2)
    policy = Policy(decoder, Strategy.parse("full"))
    decision = decision_of(policy, code, training, outputs, 5, scores=True)
    assert decision.classes.tolist() == decision.scores.argmax(axis=1).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("coder", Coder.built_in.values(), ids=lambda coder: coder.name)
def test_a_coder_says_in_one_short_line_what_it_is_for(coder):
    assert 20 < len(coder.__doc__.splitlines()[0]) < 70
