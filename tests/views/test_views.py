"""Views by themselves, with no learner."""

import json
import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from support import example_spec

from wekaecoc import InputError
from wekaecoc.arrays import dense
from wekaecoc.data.dataset import Attribute, Dataset, Header
from wekaecoc.data.rows import Rows
from wekaecoc.views import View, Viewer

every_kind = pytest.mark.parametrize(
    "spec", [example_spec(member) for member in Viewer.members.values()]
)
COLOUR = Attribute("colour", "nominal", ("red", "green", "blue", "unused"))


def rows_of(X, y, attributes=None, weights=None):
    attributes = attributes or [Attribute(f"x{n}") for n in range(X.shape[1])]
    target = Attribute("class", "nominal", tuple("abcde"))
    header = Header("made", (target, *attributes), 0)
    weights = np.ones(len(y)) if weights is None else weights
    return Rows.whole(Dataset("made", header, X, np.asarray(y, float), weights))


def mixed(seed=1, count=120, form=np.array):
    """Numbers, a date, a constant and labels, with gaps in all but the last."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % 4
    numbers = (
        rng.normal(y[:, None], 1, (count, 3)) * [1, 100, 0.01] * (rng.random((count, 3)) > 0.3)
    )
    date = 1.7e12 + 1e6 * rng.normal(y)
    X = np.column_stack([numbers, date, np.full(count, 7.0), rng.integers(3, size=(count, 2))])
    X[:, :-1][rng.random((count, 6)) < 0.1] = np.nan
    attributes = [*map(Attribute, "uvw"), Attribute("when", "date"), Attribute("constant")]
    return rows_of(form(X), y, [*attributes, COLOUR, replace(COLOUR, name="shade")])


def one_view(spec, rows, seed=1):
    return Viewer.parse(spec).fit(rows, 1, seed).each[0]


@every_kind
def test_views_follow_the_seed_and_differ_from_each_other(spec):
    def drawn(count, seed):
        views = Viewer.parse(spec).fit(mixed(), 3 * count - 1, seed)
        return [json.dumps(view.to_json()) for view in views.each]

    assert drawn(5, -3)[:2] == drawn(2, -3) != drawn(2, 4)
    assert len(set(drawn(5, -3))) > 2


@every_kind
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_row_has_the_same_features_alone_and_after_storage(spec, form):
    view, X = one_view(spec, mixed(form=form)), mixed(2, 37, form).data.X
    stored = View.from_json(json.loads(json.dumps(view.to_json(), allow_nan=False)))
    alone = [dense(stored.features(X[[row]])) for row in range(37)]
    assert np.vstack(alone).tobytes() == dense(view.features(X)).tobytes()
    assert view.features(X[:0]).shape == (0, alone[0].shape[1])


@every_kind
def test_sparse_and_dense_rows_get_the_same_features(spec):
    plain, thin = mixed(), mixed(form=sparse.csr_array)
    seen = one_view(spec, thin).of(thin).data
    assert seen.is_sparse
    np.testing.assert_array_equal(dense(seen.X), one_view(spec, plain).of(plain).data.X)


def test_gaps_are_filled_and_constants_dropped():
    rows = mixed()
    weighted = replace(rows, weights=np.linspace(0.1, 3, len(rows)))
    view, X = one_view("oblique", weighted), rows.data.X
    seen = view.of(rows).data
    assert [a.name for a in seen.attributes[:7]] == [*"uvw", "when", "colour", "shade", "sum1"]
    assert np.isfinite(seen.X).all()
    assert seen.true_classes.tolist() == rows.true_classes.tolist()

    known = ~np.isnan(X[:, 1])
    assert seen.X[~known, 1] == pytest.approx(np.average(X[known, 1], 0, weighted.weights[known]))
    assert seen.attributes[4].labels == (*COLOUR.labels, "missing")
    assert seen.X[:, 4].tolist() == np.nan_to_num(X[:, 5], nan=4).tolist()
    # A gap that training never met becomes the commonest label.
    assert seen.attributes[5].labels == COLOUR.labels
    commonest = np.bincount(X[:, 6].astype(int), weighted.weights).argmax()
    assert view.features(np.full((1, 7), np.nan))[0, 5] == commonest


@every_kind
def test_a_row_of_no_weight_plays_no_part(spec):
    rows = mixed()
    X, y = np.vstack([np.full(7, 3.0), rows.data.X]), [4, *rows.true_classes]
    more = rows_of(X, y, rows.data.header.features, np.append(0, rows.weights))
    assert one_view(spec, more).to_json() == one_view(spec, rows).to_json()


def slanted(weights=None):
    """Two classes that x0 - x1 parts in the first 200 rows, and x0 + x1 in the rest."""
    rng = np.random.default_rng(1)
    y, along = np.arange(400) % 2, rng.normal(size=400)
    across = 0.3 * (y - 0.5) + rng.normal(0, 0.03, 400)
    X = np.column_stack([along + across, (along - across) * np.repeat([1, -1], 200)])
    return rows_of(X, y, weights=weights)


@pytest.mark.parametrize("spec", ["oblique", "rotation"])
@pytest.mark.parametrize("heavy", [slice(0, 200), slice(200, 400)])
def test_some_sum_parts_the_classes_of_the_heavy_rows(spec, heavy):
    weights = np.full(400, 1e-6)
    weights[heavy] = 1
    rows = slanted(weights)
    features, y = one_view(spec, rows).of(rows).data.X[heavy], rows.true_classes[heavy]
    fits = np.abs(np.corrcoef(y, features.T)[0, 1:])
    assert fits[:2].max() < 0.3
    assert fits[-1] > 0.95


def test_the_description_gives_each_sum_in_the_attributes_own_units():
    rows = mixed()
    rows = rows_of(
        rows.data.X[:, [0, 1, 2, 5]], rows.true_classes, [*rows.data.header.features[:3], COLOUR]
    )
    view = one_view("oblique", rows)
    kept, *sums, bounds = view.describe(rows.data.header)
    u = rows.data.X[:, 0]
    assert bounds.startswith(f"in sums: u {np.nanmin(u):.6g} to {np.nanmax(u):.6g}, v ")
    assert kept == "kept: u, v, w, colour"
    for row in view.of(rows).data.X[:30]:
        names = dict(zip("uvw", row, strict=False))
        names["colour"] = (*COLOUR.labels, "?")[int(row[3])]
        for line, value in zip(sums, row[4:], strict=True):
            formula = re.sub(r"\[(\w+) = (\S+)\]", r"(\1 == '\2')", line.partition(" = ")[2])
            formula = re.sub(r"(\d) ([a-z(])", r"\1 * \2", formula)
            assert eval(formula, names) == pytest.approx(value, abs=1e-4)


def test_new_names_keep_clear_of_the_old():
    X = np.array([[1, 0], [2, np.nan], [4, 1]])
    rows = rows_of(X, [0, 1, 1], [Attribute("sum2"), Attribute("c", "nominal", ("missing", "b"))])
    attributes = one_view("rotation", rows).of(rows).data.attributes
    assert [a.name for a in attributes[:4]] == ["sum2", "c", "sum1_", "sum2_"]
    assert attributes[1].labels == ("missing", "b", "missing_")


def test_wide_sparse_data_gains_few_features_and_is_never_dense():
    rng = np.random.default_rng(1)
    X = sparse.random_array((2000, 20_000), density=0.001, format="csr", rng=rng)
    rows = rows_of(X, np.arange(2000) % 5)
    one_view("oblique", mixed())  # SciPy's own imports are not to be measured.
    tracemalloc.start()
    seen = one_view("oblique", rows).of(rows).data
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < sum(a.name.startswith("sum") for a in seen.attributes) <= 140
    assert seen.X.nnz < 2 * X.nnz
    assert peak < 2000 * 20_000 * 8 / 10


@pytest.mark.parametrize(("share", "kept"), [(0.07, 7), (0.001, 1), (1, 100)])
def test_a_subspace_keeps_its_share_and_any_text(share, kept):
    attributes = [*(Attribute(f"x{n}") for n in range(100)), Attribute("note", "string")]
    rows = rows_of(np.random.default_rng(1).random((9, 101)), np.arange(9) % 3, attributes)
    view = one_view(f"subspace:{share}", rows)
    assert (len(view.kept), view.kept[-1]) == (kept + 1, 100)
    np.testing.assert_array_equal(view.features(rows.data.X), rows.data.X[:, view.kept])


@every_kind
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1, 2]], [3]),
        ([[1, 2], [3, 1], [0, 0]], [1, 1, 1]),
        ([[5, np.nan], [5, np.nan]], [0, 1]),
        ([[1], [2]], [0, 1]),
        ([[0, 1], [0, 1], [1, 0], [1, 0]], [0, 0, 1, 1]),
        ([[-1.7e308, 1e-300, 5e-324], [1.7e308, 3e-300, 0], [np.inf, 0, 0]], [0, 1, 2]),
    ],
)
def test_odd_tables_give_finite_sums(spec, X, y):
    rows = rows_of(np.array(X, float), y)
    view = one_view(spec, rows)
    features = view.features(np.vstack([X, np.full(len(X[0]), -1e308)]))
    assert len(view.kept) and not np.isnan(features).any()
    assert np.isfinite(features[:, len(view.kept) :]).all()


@pytest.mark.parametrize("spec", ["oblique:0", "subspace", "subspace:0", "rotation:2,share=1.5"])
def test_a_bad_spec_is_refused(spec):
    with pytest.raises(InputError, match=re.escape(spec)):
        Viewer.parse(spec)
