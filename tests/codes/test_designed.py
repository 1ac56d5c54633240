"""The built-in designs, on made-up rows. No Java."""

import itertools
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from numpy_learner import blobs, fitted_on
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

import wekaecoc
from wekaecoc import Coder, DataWarning, InputError, Scheme
from wekaecoc.codes.designed.points import as_points
from wekaecoc.codes.designed.tree import Potentials, ranked_splits
from wekaecoc.data.dataset import Attribute


class Training:
    """A training set that has no dense X to offer."""

    def __init__(self, values, y, weights=None, classes=None, attributes=None):
        self.values, self.y = sparse.csr_array(values), np.asarray(y)
        self.weights = np.ones(len(y)) if weights is None else weights
        self.classes = classes or self.y.max() + 1
        self.attributes = attributes or [Attribute("x")] * self.values.shape[1]

    def sparse_X(self, places):
        return self.values[places]


def designed(spec, training, seed=1):
    return Coder.parse(spec).code_for_rows(training, np.random.default_rng(seed))


def splits_of(matrix):
    sides = [[frozenset(np.flatnonzero(c == s).tolist()) for s in (1, -1)] for c in matrix.T]
    return {frozenset(pair) for pair in sides}


def clouds(seed, classes, rows=15, attributes=5):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(classes), rng.integers(2, 2 * rows, classes))
    return Training(rng.normal(rng.normal(0, 1.5, (classes, attributes))[y]), y)


def hierarchy(tree, rng, step=27.0):
    """Each class's centre, and the splits. Branches part by a third as much at each level."""
    if isinstance(tree, int):
        return {tree: np.zeros(8)}, set()
    direction = rng.normal(size=8)
    direction *= step / np.linalg.norm(direction)
    (left, above), (right, below) = (hierarchy(branch, rng, step / 3) for branch in tree)
    centres = {c: at + direction for c, at in left.items()}
    centres |= {c: at - direction for c, at in right.items()}
    return centres, {frozenset([frozenset(left), frozenset(right)]), *above, *below}


@pytest.mark.parametrize(
    "tree",
    [
        (((0, 5), (3, 6)), ((1, 7), (2, 4))),
        (2, (4, (0, (1, 3)))),
        ((0, 3), ((1, 4), (2, (5, 6)))),
    ],
)
@pytest.mark.parametrize("rows", [20, 500], ids=["all rows", "sampled"])
def test_decoc_finds_a_known_hierarchy(tree, rows):
    for seed in range(5 if rows == 20 else 1):
        rng = np.random.default_rng(seed)
        centres, splits = hierarchy(tree, rng)
        y = np.repeat(np.arange(len(centres)), rows)
        X = np.c_[rng.normal([centres[c] for c in y]), rng.normal(size=(len(y), 2))]
        X[rng.random(X.shape) < 0.03] = np.nan
        units = 10.0 ** rng.integers(-6, 6, X.shape[1])
        assert splits_of(designed("decoc", Training(X * units, y)).matrix) == splits


def test_the_merit_is_quadratic_mutual_information_as_summed_over_pairs_of_rows():
    training = clouds(0, 5)
    training.weights = np.random.default_rng(0).uniform(0.1, 3, len(training.y))
    X = training.values.toarray()
    y, weights = training.y, training.weights
    centres = np.array([np.average(X[y == c], 0, weights[y == c]) for c in range(5)])
    variances = np.average((X - centres[y]) ** 2, 0, weights) + (0.02 * np.ptp(X, axis=0)) ** 2
    squared = cdist(X, X, "seuclidean", V=variances) ** 2
    kernel = np.exp(-squared / squared.max())

    node, side = np.array([0, 1, 3, 4]), np.array([True, False, True, False])
    p = training.weights * np.isin(training.y, node)
    p /= p.sum()
    groups = [p * np.isin(training.y, node[flags]) for flags in (side, ~side)]
    within = sum(g @ kernel @ g for g in groups)
    overall = sum(g.sum() ** 2 for g in groups) * (p @ kernel @ p)
    between = sum(g.sum() * (g @ kernel @ p) for g in groups)
    merit = Potentials.of(training, np.random.default_rng(0)).among(node)
    assert side @ merit @ side == pytest.approx(within + overall - 2 * between)


def test_the_search_against_trying_every_split():
    ratios = []
    for classes, seed in itertools.product(range(3, 11), range(25)):
        potentials = Potentials.of(clouds(seed, classes, rows=6), np.random.default_rng(0))
        merit = potentials.among(np.arange(classes))
        every = np.array(list(itertools.product([0, 1], repeat=classes)))
        found = next(ranked_splits(merit))
        ratios.append(found @ merit @ found / ((every @ merit) * every).sum(axis=1).max())
    assert np.isclose(ratios, 1).mean() > 0.97
    assert min(ratios) > 0.9


def test_distances_between_points():
    nan, kinds = np.nan, ["numeric", "numeric", "date", "nominal", "string", "numeric", "numeric"]
    values = [
        [0, -1e308, 1.6e12, 0, 5, 7, nan],
        [4, 1e308, 1.6e12 + 2, 2, 0, 7, nan],
        [nan, np.inf, 1.6e12 + 1, nan, 9, 7, nan],
        [2, 0, 1.6e12 + 1, 1, 1, 7, nan],
    ]
    attributes = [Attribute("x", kind, ("p", "q", "r") * (kind == "nominal")) for kind in kinds]
    points = as_points(sparse.csr_array(np.array(values)), attributes).toarray()
    assert pdist(points, "sqeuclidean") == pytest.approx([4, 1.25, 1.75, 1.25, 1.75, 0.5])


def test_a_weight_counts_as_repeated_rows():
    training = clouds(2, 6)
    counts = np.random.default_rng(0).integers(0, 4, len(training.y))
    places = np.repeat(np.arange(len(counts)), counts)
    repeated = Training(training.values[places], training.y[places], classes=6)
    training.weights = counts.astype(float)
    merits = [Potentials.of(each, None).among(np.arange(6)) for each in (training, repeated)]
    assert merits[0] == pytest.approx(merits[1])


def test_wide_sparse_rows_stay_sparse_and_no_table_of_all_pairs_is_held():
    rng, rows, width = np.random.default_rng(0), 20_000, 50_000
    y = np.arange(rows) % 4
    words = rng.integers(10, width, (rows, 6))
    words[:, 0], words[:, 1], words[:, 2] = y % 2, 2 + y % 2, 4 + y
    places = np.repeat(np.arange(rows), 6), words.ravel()
    values = sparse.coo_array((np.ones(words.size), places), shape=(rows, width))
    tracemalloc.start()
    code = designed("decoc", Training(values, y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert code.matrix[:, 0].tolist() == [-1, 1, -1, 1]
    assert peak < 60e6  # The sample alone would take 1,200 MB as a dense matrix.


def test_with_no_usable_attribute_it_warns_and_grows_an_even_tree():
    training = Training(
        np.arange(16.0)[:, None], np.arange(16) % 8, attributes=[Attribute("x", "string")]
    )
    with pytest.warns(DataWarning, match="equally far apart"):
        code = designed("decoc", training)
    assert (np.count_nonzero(code.matrix, axis=1) == 3).all()


def test_a_forest_starts_with_decoc_and_takes_the_next_best_splits():
    training = clouds(3, 6)
    tree, forest = designed("decoc", training).matrix, designed("forest:3", training).matrix
    assert (forest[:, :5] == tree).all()
    assert len(splits_of(forest)) == forest.shape[1] > 10

    merit = Potentials.of(training, None).among(np.arange(6))
    every = np.array(list(itertools.product([0, 1], repeat=6)))[:32]
    best = every[np.argsort(-((every @ merit) * every).sum(axis=1))[:3]]
    assert (2 * best - 1 == forest[:, forest.all(axis=0)].T).all()


def test_a_forest_ends_when_the_splits_run_out():
    assert designed("forest:1000000", clouds(0, 3)).columns == 6


def test_nested_draws_every_tree_equally_often():
    matrix = designed("nested:1500", clouds(0, 4)).matrix
    trees = Counter(frozenset(splits_of(tree)) for tree in np.hsplit(matrix, 1500))
    assert len(trees) == 15
    assert 70 < min(trees.values()) <= max(trees.values()) < 130


@pytest.mark.parametrize(("spec", "columns"), [("decoc", 299), ("nested:2", 598)])
def test_many_classes(spec, columns):
    assert designed(spec, clouds(0, 300, rows=2)).columns == columns


def fitted(spec, rows):
    return fitted_on(rows, Scheme(spec))


@pytest.mark.parametrize(
    "spec", ["decoc", "forest:3", "nested:3", "ecoc-one", "hyperplane:6", "confusion"]
)
@pytest.mark.parametrize(
    "places",
    [[0], [0, 2], [0, 2, 3], [1, 3, 5, 7, 9], [0, 2, 3, 4, 6, 8, 10]],
    ids=["one class", "two rows", "a row each", "two classes", "a tiny class"],
)
def test_tiny_classes_and_classes_with_no_rows(spec, places):
    everything = blobs(1, empty=1)
    rows = everything.take(np.array(places))
    one, present = fitted(spec, rows), set(rows.true_classes.tolist())
    assert set(one.code.left_out) == set(range(5)) - present
    assert not one.code.matrix[list(one.code.left_out)].any()
    assert one.code.least_row_distance() >= min(1, len(present) - 1)
    assert set(one.held_out(everything).decoded.predicted_classes.tolist()) <= present


class Scripted(Training):
    """Held-out outputs are right, but that ova takes 3 for 1, and 2 for 0 on half of its rows."""

    def held_out(self, matrix):
        taken_for = np.where(self.y == 3, 1, self.y)
        taken_for[np.flatnonzero(self.y == 2)[::2]] = 0
        is_ova = np.arange(matrix.shape[1]) < 5
        unsure = np.where(taken_for == self.y, 1, 0.05)[:, None]
        return (np.where(is_ova, unsure * matrix[taken_for], matrix[self.y]) + 1) / 2


def test_ecoc_one_parts_the_most_confused_pair_and_stops_when_the_error_does():
    y = np.arange(40) % 5
    training = Scripted(np.array([0, 10, 1, 11, 20.0])[y, None], y)
    matrix = designed("ecoc-one", training).matrix
    assert (matrix[:, :5] == 2 * np.eye(5) - 1).all()
    assert matrix[1, 5] * matrix[3, 5] == -1
    assert (matrix[0, 5:] * matrix[2, 5:] == -1).any()
    assert matrix.shape[1] <= 7
    assert designed("ecoc-one:1", training).columns == 6

    training.held_out = lambda matrix: np.full((40, matrix.shape[1]), 0.5)
    assert designed("ecoc-one", training).columns == 5


@pytest.mark.parametrize("spec", ["forest:0", "nested:0", "ecoc-one:-1", "nested:1000000000"])
def test_impossible_requests_are_refused_before_any_design(spec):
    with pytest.raises(InputError):
        wekaecoc.design_code("vehicle", spec)
