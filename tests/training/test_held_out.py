"""Rows that are held out inside training are held out fairly."""

from dataclasses import replace

import numpy as np
import pytest
from numpy_learner import blobs, fitted_on
from support import CLEAN

from wekaecoc import Coder, InputError, Scheme, evaluate, load
from wekaecoc.data.rows import inner_folds
from wekaecoc.prediction.reject.confidence import safe_threshold
from wekaecoc.training.preparation import hold_back


def grouped(sizes):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    return replace(blobs(0, rows=len(groups)), groups=groups)


def test_a_quarter_of_the_groups_is_held_back_whatever_their_sizes():
    rows, large = grouped([900] * 3 + [1] * 1200), 0
    for seed in range(40):
        train, held = hold_back(rows, seed, "the rule")
        assert len(held) == len(set(held.groups)) == 301
        assert set(train.groups) == set(rows.groups) - set(held.groups)
        large += np.count_nonzero(held.groups < 3)
    assert 18 <= large <= 42  # Of 120 chances, at a quarter each.


def test_the_promise_holds_where_group_sizes_go_with_the_error():
    """A fifth of all groups have five rows, and err. So accepting any breaks a promise of 0.18."""
    rng, broken, draws = np.random.default_rng(0), 0, 40
    for seed in range(draws):
        sizes = rng.choice([1, 5, 600], 500, p=[0.794, 0.2, 0.006])
        held = hold_back(grouped(sizes), seed, "the rule").test
        broken += safe_threshold(np.ones(len(held)), sizes[held.groups] == 5, 0.18, 0.1) < np.inf
    assert broken <= 0.1 * draws


def bootstrap(count):
    train = np.random.default_rng(1).integers(count, size=count)
    return train, np.setdiff1d(np.arange(count), train)


def test_copies_of_a_row_stay_on_one_side():
    rows = blobs(1).take(bootstrap(90)[0])
    splits = list(inner_folds(rows, 1, "the test"))
    assert sorted(np.concatenate([test.indices for _, test in splits])) == sorted(rows.indices)
    back = hold_back(rows, 1, "the rule")
    assert len(set(back.test.indices)) == len(back.test)
    for train, test in [*splits, back]:
        assert not set(train.indices) & set(test.indices)


class Trying(Coder):
    def design(self, training, rng):
        ova = 2 * np.eye(training.classes) - 1
        self.X, self.y, self.chances = training.X, training.y, training.held_out(ova)
        return ova


def test_every_copy_of_a_row_gets_its_held_out_output():
    rows, coder = blobs(1).take(bootstrap(90)[0]), Trying()
    fitted_on(rows, Scheme(coder))
    _, first, which = np.unique(rows.indices, return_index=True, return_inverse=True)
    assert np.array_equal(coder.chances, coder.chances[first][which])
    assert ((coder.chances > 0) & (coder.chances < 1)).all()


def test_a_learner_that_memorises_gains_nothing_from_copies():
    rng, coder = np.random.default_rng(0), Trying()
    noise = load(rng.random((150, 4)), rng.integers(3, size=150))
    evaluate(noise, Scheme(coder, learner="IBk"), folds=[bootstrap(150)])
    _, which, counts = np.unique(coder.X, axis=0, return_inverse=True, return_counts=True)
    is_right = coder.chances.argmax(axis=1) == coder.y
    assert len(set(which[is_right & (counts[which] > 1)])) < 0.5 * np.sum(counts > 1)


TUNED = [{"calibrate": True}, {"reject": "cost:0.3"}, {"reject": "risk:0.9"}]


def run(filters, **tuning):
    return evaluate(CLEAN, Scheme("ova", filters=filters, **tuning), folds=2)


@pytest.mark.parametrize("tuning", TUNED, ids=str)
@pytest.mark.parametrize(
    "filters",
    [["AddNoise -P 30"], ["AddNoise -P 30", "unsupervised.instance.Resample", "Standardize"]],
    ids=len,
)
def test_tuning_on_labels_that_a_filter_changes_is_refused(filters, tuning):
    with pytest.raises(InputError, match=r"AddNoise.* changes training labels"):
        run(filters, **tuning)


def test_no_refusal_where_nothing_is_tuned_or_no_label_changes():
    assert run("AddNoise -P 30").correct
    for harmless in ("AddNoise -C 3 -P 30", "unsupervised.instance.Resample", "Standardize"):
        assert run(harmless, calibrate=True).correct
