"""`hyperplane` and `confusion`, on made-up rows. No Java."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import Ridge
from support import sweep
from test_designed import Training, clouds, designed

from wekaecoc import Coder, DataWarning, InputError
from wekaecoc.codes.designed.confusion import held_out_scores, principal_coordinates
from wekaecoc.codes.designed.cuts import code_of_cuts
from wekaecoc.data.dataset import Attribute

BOTH = ["hyperplane", "confusion"]


def means_of(training):
    X = training.values.toarray()
    return np.array([X[training.y == number].mean(axis=0) for number in range(training.classes)])


def test_a_hyperplane_parts_the_class_means_in_halves():
    training = clouds(0, 40, attributes=10)
    matrix = designed("hyperplane:30", training).matrix
    assert not matrix.sum(axis=0).any()
    means = np.c_[means_of(training), np.ones(40)]
    for column in matrix.T:  # Few halves of 40 points in 10 dimensions can be parted so.
        sides = {"A_ub": -column[:, None] * means, "b_ub": -np.ones(40)}
        assert linprog(np.zeros(11), **sides, bounds=(None, None)).success


@pytest.mark.parametrize("spec", ["hyperplane:60,zeros=0.5", "confusion:60,zeros=0.5"])
def test_zeros_are_spread_over_the_classes_even_if_some_lie_near_the_centre(spec):
    rng = np.random.default_rng(0)
    means = rng.normal(size=(40, 20)) * np.geomspace(0.2, 5, 40)[:, None]
    is_zero = designed(spec, Training(means, np.arange(40))).matrix == 0
    assert is_zero.mean() == pytest.approx(0.5, abs=0.02)
    assert is_zero.mean(axis=1).max() < 0.7


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("zeros", sweep([0.5, 0, 0.99]))
@pytest.mark.parametrize(("classes", "columns"), [(2, 1), (3, 2), (3, 9), (64, 6), (33, 20)])
@pytest.mark.parametrize("means", ["apart", "equal", "in pairs", "on a line"])
def test_no_two_classes_share_a_codeword(name, zeros, classes, columns, means):
    rng, y = np.random.default_rng(classes), np.tile(np.arange(classes), 2)
    centres = rng.normal(size=(classes, 1 if means == "on a line" else 4))
    centre_of = {"equal": 0 * y, "in pairs": y // 2}.get(means, y)
    X = centres[centre_of] + np.repeat([-1, 1], classes)[:, None]
    code = designed(f"{name}:{columns},zeros={zeros}", Training(X, y))
    assert np.unique(code.matrix, axis=0).shape == (classes, columns)
    assert not code.constant.any()


def test_twins_with_no_free_codeword_nearby_take_any():
    training = Training(np.arange(256.0)[:, None], np.arange(256))
    assert len(np.unique(designed("hyperplane:8", training).matrix, axis=0)) == 256


def test_twins_are_parted_where_they_lie_nearest_to_a_cut():
    offsets = np.array([[3, -2, 0.5, 1], [3, -2, 1, 0.1], [-1, 1, -1, -1]])
    matrix = code_of_cuts(offsets, offsets == 0, np.arange(3), 3)
    assert matrix.tolist() == [[1, -1, 1, 1], [1, -1, 1, -1], [-1, 1, -1, -1]]


@pytest.mark.parametrize("name", BOTH)
def test_too_few_columns_are_refused_by_the_classes_that_have_rows(name):
    with pytest.raises(InputError, match="needs 4 columns or more for 9 classes"):
        designed(f"{name}:3", clouds(0, 9))
    training = clouds(0, 9)
    training.weights = (training.y != 4).astype(float)
    code = designed(f"{name}:3", training)
    assert code.left_out == (4,)
    assert not code.matrix[4].any()


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("arguments", ["0", "9,zeros=1", "9,zeros=-0.1"])
def test_impossible_arguments(name, arguments):
    with pytest.raises(InputError, match="at least"):
        Coder.parse(f"{name}:{arguments}")


@pytest.mark.parametrize("name", BOTH)
def test_units_and_rows_of_no_weight_change_nothing(name):
    training = clouds(1, 20)
    X, y = training.values.toarray(), training.y
    other = np.vstack([X * [1e-6, 1, 1e6, 3, 1] + [0, 0, 0, 0, 50], np.full(5, 1e9)])
    weights = np.append(np.full(len(y), 7.0), 0)
    code = designed(f"{name}:12", training).matrix
    assert (designed(f"{name}:12", Training(other, np.append(y, 0), weights)).matrix == code).all()
    assert (designed(f"{name}:12", training, seed=2).matrix != code).any()


def test_a_weight_counts_as_repeated_rows_in_the_means():
    training = clouds(2, 20)
    counts = np.random.default_rng(0).integers(1, 9, len(training.y))
    places = np.repeat(np.arange(len(counts)), counts)
    repeated = Training(training.values[places], training.y[places])
    training.weights = counts.astype(float)
    codes = [designed("hyperplane:30", each).matrix for each in (training, repeated)]
    assert (codes[0] == codes[1]).all()


@pytest.mark.parametrize("name", BOTH)
def test_with_no_usable_attribute_it_warns_and_draws_the_code(name):
    training = Training(
        np.arange(16.0)[:, None], np.arange(16) % 8, attributes=[Attribute("text", "string")]
    )
    with pytest.warns(DataWarning, match="equally far apart"):
        assert designed(f"{name}:40,zeros=0", training).least_row_distance() > 8


def peak_bytes(spec, training):
    tracemalloc.start()
    designed(spec, training)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def texts(seed, classes, rows, width=600):
    """Each row has three words of its class's topic, two of the class's own, and one of noise."""
    rng, y = np.random.default_rng(seed), np.arange(classes * rows) % classes
    topics, own = rng.integers(width, size=(classes, 4)), rng.integers(width, size=(classes, 5))
    words = np.c_[
        topics[y[:, None] // 6, rng.integers(4, size=(len(y), 3))],
        own[y[:, None], rng.integers(5, size=(len(y), 2))],
        rng.integers(width, size=len(y)),
    ]
    places = np.repeat(np.arange(len(y)), 6), words.ravel()
    return sparse.csr_array((np.ones(words.size), places), shape=(len(y), width)), y


@pytest.mark.parametrize("name", BOTH)
def test_wide_sparse_rows_stay_sparse(name):
    training = Training(*texts(0, classes=20, rows=250, width=20_000))
    assert peak_bytes(f"{name}:10", training) < 20e6  # The dense rows would take 800 MB.


@pytest.mark.slow
def test_hyperplanes_hold_no_table_of_all_pairs_of_classes():
    training = Training(np.random.default_rng(0).normal(size=(3000, 3)), np.arange(3000))
    assert peak_bytes("hyperplane:20", training) < 3000**2 / 2


@pytest.mark.parametrize(("classes", "columns"), [(2, 30), (59, 30), (60, 30), (151, 75)])
def test_the_default_length_is_half_the_classes_from_sixty_up(classes, columns):
    assert Coder.parse("confusion").length(classes) == columns


def test_the_axes_are_the_principal_ones():
    rng = np.random.default_rng(0)
    means = 5 + rng.normal(size=(50, 12)) * ([9, 8, 7] + [1] * 9)
    directions = means - means.mean(axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    expected = directions @ np.linalg.svd(directions).Vh[:3].T
    found = principal_coordinates(sparse.csr_array(means), 3, rng)
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=1e-6)


def test_the_scores_are_those_of_ridge_regression_without_the_row():
    """With three rows a class, a row's fold is one row of each class."""
    rng, y = np.random.default_rng(0), np.array([0, 0, 0, 1, 1, 1])
    X, weights = rng.normal(size=(6, 4)), rng.uniform(0.5, 2, 6)
    weights /= weights.mean()
    scores = held_out_scores(sparse.csr_array(X), y, weights, rng)
    penalty = np.cov(X.T, aweights=weights, bias=True).trace() / 2
    misses = []
    for partner in (3, 4, 5):
        seen = np.delete(np.arange(6), [0, partner])
        model = Ridge(penalty).fit(X[seen], np.eye(2)[y[seen]], weights[seen])
        prior = np.average(np.eye(2)[y[seen]], axis=0, weights=weights[seen])
        misses.append(np.abs(model.predict(X[:1])[0] - prior - scores[0]).max())
    assert min(misses) < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_climb_helps_a_linear_learner_on_new_rows(seed, monkeypatch):
    X, y = texts(seed, classes=60, rows=50)
    training, new = Training(X[:1800], y[:1800]), slice(1800, None)

    def error(code):
        outputs = Ridge().fit(X[:1800].toarray(), code.matrix[y[:1800]]).predict(X[new])
        return np.mean((outputs @ code.matrix.T).argmax(axis=1) != y[new])

    climbed = error(designed("confusion:20,zeros=0", training))
    assert climbed < 0.7 * error(designed("hyperplane:20", training))
    monkeypatch.setattr("wekaecoc.codes.designed.confusion._STEPS", 0)
    assert climbed < 0.7 * error(designed("confusion:20,zeros=0", training))
