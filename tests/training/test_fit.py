"""`fit`, with a learner in NumPy. No Java."""

import sys

import numpy as np
import pytest
from numpy_learner import NearestCentre, blobs, fitted_on
from support import ROOT, spawn

from wekaecoc import Coder, InputError, Scheme, make_code
from wekaecoc.prediction.policy import RequestedOutputs


def decided(fitted, rows):
    return fitted.decide(fitted.outputs(rows), rows, RequestedOutputs())


class Spy(Coder):
    """One-against-all with its columns in an order that depends on the rows."""

    def __init__(self):
        self.seen = []

    def design(self, training, rng):
        self.seen.append(set(training.X[:, 0].astype(int).tolist()))
        return np.roll(2 * np.eye(training.classes) - 1, len(self.seen), axis=1)


@pytest.mark.slow
def test_it_learns_and_starts_no_java():
    program = (
        "import jpype; from numpy_learner import *; from wekaecoc import Scheme\n"
        "from wekaecoc.prediction.policy import RequestedOutputs\n"
        "rows, test = blobs(1), blobs(2)\n"
        "fitted = fitted_on(rows, Scheme('weka-random', reject='cost:0.4'))\n"
        "got = fitted.decide(fitted.outputs(test), test, RequestedOutputs()).classes\n"
        "print(np.mean(got == test.true_classes) > 0.6, jpype.isJVMStarted())"
    )
    ran = spawn(sys.executable, "-c", program, cwd=ROOT / "tests")
    assert ran.stdout == "True False\n", ran.stderr


def test_each_inner_fold_designs_its_own_code_on_its_own_rows():
    rows, spy, learner = blobs(1).take(np.arange(60)), Spy(), NearestCentre()
    fitted = fitted_on(rows, Scheme(spy, "hamming", reject="cost:0.3"), learner)
    assert [len(seen) for seen in spy.seen] == [40, 40, 40, 60]
    assert spy.seen == [numbers for _, numbers in learner.trained]
    assert set().union(*spy.seen) == set(range(60))
    assert len({code.matrix.tobytes() for code, _ in learner.trained}) == 4
    assert fitted.code is learner.trained[-1][0]
    assert fitted.policy.rule.name == "cascade"


def test_a_coder_tries_columns_on_held_out_rows_and_pays_once_for_each():
    class Trying(Coder):
        def design(self, training, rng):
            ova = 2 * np.eye(training.classes) - 1
            first, again = training.held_out(ova[:, :3]), training.held_out(ova)
            assert (again[:, :3] == first).all()
            assert 0.6 < np.mean(again.argmax(axis=1) == training.y) < 1
            return ova

    learner = NearestCentre()
    fitted_on(blobs(1).take(np.arange(89, 29, -1)), Scheme(Trying()), learner)
    sizes = [(code.columns, len(numbers)) for code, numbers in learner.trained]
    assert sizes == [(3, 40)] * 3 + [(1, 40)] * 3 + [(4, 60)]


@pytest.mark.parametrize("decoder", ["attenuated-hamming", "bradley-terry", "weka-sum"])
@pytest.mark.parametrize("strategy", ["full", "quick", "batch"])
def test_a_class_with_no_training_rows_never_wins_under_a_designed_code(decoder, strategy):
    class Pairs(Coder):
        def design(self, training, rng):
            return np.insert(make_code("ovo", 3).matrix, 0, 0, axis=0)

    rows = blobs(1)
    fitted = fitted_on(
        rows.take(np.flatnonzero(rows.true_classes)), Scheme(Pairs(), decoder, strategy)
    )
    assert fitted.code.left_out == (0,)
    assert set(decided(fitted, rows).classes) == {1, 2, 3}


def test_a_designed_code_is_checked():
    class Same(Coder):
        def design(self, training, rng):
            return -np.ones((training.classes, 2))

    with pytest.raises(InputError, match="rows 1 and 2 are the same"):
        fitted_on(blobs(1), Scheme(Same()))
    with pytest.raises(InputError, match="4 columns"):
        fitted_on(blobs(1), Scheme(Spy(), max_columns=3))
    with pytest.raises(InputError, match="designed from training rows"):
        make_code(Spy(), 4)
