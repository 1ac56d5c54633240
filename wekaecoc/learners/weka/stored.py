"""J48's dichotomizers as a model's file keeps them. They predict with no Java."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix, dense
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding.outputs import BlockOutputs, Outputs
from wekaecoc.errors import argument, require
from wekaecoc.jvm.classes import J48, NOTHING, trusting
from wekaecoc.learners.ensemble import VIEWS_ENTRY, Ensemble, ViewedEnsemble
from wekaecoc.learners.learner import Jobs
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.ensemble import ENTRY as WEKA_ENTRY
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.learners.weka.trees import DAMAGED, Trees
from wekaecoc.views import Views
from wekaecoc.views.view import Coordinates

_PRINTED_ENTRY = "trees/printed.json"
_VALUES_IN_PAGE, _PAGES_KEPT = 1 << 17, 64
"""Rows get their features a page at a time. A strategy that asks in rounds finds them kept."""


def holds_trees(entries: Mapping[str, Any], learner: str) -> bool:
    """Whether these are the entries of a `TreeEnsemble`."""
    return learner == J48 and _PRINTED_ENTRY in entries


class TreeFeatures:
    """Only the features that some tree tests, for all the views at once: attributes, then sums.

    Each sum adds the same terms in the same order as its own view does, so it has the same bits.
    """

    def __init__(self, trees: Trees, view_of_tree: Ints, views: Views | None) -> None:
        tests = np.flatnonzero(trees.son_counts)
        features = trees.features[tests]
        self.kept: Ints
        self.fills: Floats
        self.loadings: Matrix | None = None
        if views:
            view_of_test = np.repeat(view_of_tree, trees.sizes)[tests]
            indices = self._join(views, view_of_test, features)
        else:
            self.kept, indices = np.unique(features, return_inverse=True)
            self.fills = np.full(len(self.kept), np.nan)
        self.width = max(1, indices.max(initial=0) + 1)
        self.trees = replace(trees, features=np.zeros_like(trees.features))
        """The same trees, which number their features as `of_rows` does."""
        self.trees.features[tests] = indices

    def _join(self, views: Views, numbers: Ints, features: Ints) -> Ints:
        """Gathers the tested features of these views, and gives their new indices."""
        from scipy.sparse import csr_array, vstack

        each = views.each
        kept_counts = np.array([len(view.kept) for view in each])
        sum_counts = np.array([len(view.loadings) for view in each])
        require((features < (kept_counts + sum_counts)[numbers]).all(), DAMAGED)
        is_kept, indices = features < kept_counts[numbers], np.empty_like(features)

        among_kept = ((np.cumsum(kept_counts) - kept_counts)[numbers] + features)[is_kept]
        attributes = np.concatenate([view.kept for view in each])[among_kept]
        self.kept, first, indices[is_kept] = np.unique(attributes, True, True)
        self.fills = np.concatenate([view.fills for view in each])[among_kept[first]]

        among_sums = (np.cumsum(sum_counts) - sum_counts - kept_counts)[numbers] + features
        sums, which = np.unique(among_sums[~is_kept], return_inverse=True)
        indices[~is_kept] = len(self.kept) + which
        if len(sums):
            fields = zip(*(view.coordinates for view in each), strict=True)
            every = Coordinates._make(map(np.concatenate, fields))
            _, first, shared = np.unique(np.column_stack(every), True, True, axis=0)
            self.coordinates, shared = every.take(first), shared.ravel()
            ends = np.cumsum([len(view.coordinates.attributes) for view in each])
            parts = []
            for view, own in zip(each, np.split(shared, ends[:-1]), strict=True):
                terms = csr_array(view.loadings)
                cells = terms.data, own[terms.indices], terms.indptr
                parts.append(csr_array(cells, shape=(terms.shape[0], len(first))))
            self.loadings = vstack(parts, format="csr")[sums]
        return indices

    def of_rows(self, X: Matrix) -> Floats:
        """Rows by these features, from rows by attributes."""
        features, kept = np.zeros((X.shape[0], self.width)), dense(X[:, self.kept])
        features[:, : len(self.kept)] = np.where(np.isnan(kept), self.fills, kept)
        if self.loadings is not None:
            features[:, len(self.kept) :] = (self.loadings @ self.coordinates.of_rows(X).T).T
        return features


class TreeEnsemble(Ensemble):
    """A tree for each distinct column, made from the entries of a model's file."""

    def __init__(
        self, entries: Mapping[str, Any], code: Code, options: Sequence[str], trust: Sequence[str]
    ) -> None:
        super().__init__(code)
        own = ("trees/", VIEWS_ENTRY, WEKA_ENTRY)
        self._entries = {name: entry for name, entry in entries.items() if name.startswith(own)}
        self._classifier, self._trust = WekaClassifier(J48, tuple(options)), trust
        if VIEWS_ENTRY in entries:
            self.views = Views.from_json(json.loads(entries[VIEWS_ENTRY]))
        trees, first_columns = Trees.from_entries(entries), code.first_columns
        require(len(trees.sizes) == len(first_columns), "its dichotomizers do not fit its code")
        view_of_tree = first_columns // (code.view_columns or code.columns)
        self.tested = TreeFeatures(trees, view_of_tree, self.views)

    @classmethod
    def of(cls, ensemble: Ensemble, *, can_export: bool = False) -> Self | None:
        """The same dichotomizers, if they are J48's. With `can_export`, WEKA's objects come too."""
        if isinstance(ensemble, cls):
            return ensemble
        parts = ensemble.parts if isinstance(ensemble, ViewedEnsemble) else [ensemble]
        forests = [part for part in parts if isinstance(part, WekaEnsemble) and part.is_of_j48()]
        if len(forests) < len(parts):
            return None
        entries = _trees_of(forests).entries()
        printed = [text for part in forests for text in part.printed()]
        entries[_PRINTED_ENTRY] = json.dumps(printed).encode()
        if ensemble.views:
            entries[VIEWS_ENTRY] = json.dumps(ensemble.views.to_json()).encode()
        elif can_export:
            entries |= ensemble.entries(pickled=False)
        return cls(entries, ensemble.code, forests[0].classifier.options, ["*"])

    def in_weka(self) -> WekaEnsemble:
        """WEKA's own objects, for an export. Nothing else deserializes them."""
        require(
            WEKA_ENTRY in self._entries, "the model's file lacks WEKA's objects; train it again"
        )
        require(
            NOTHING not in self._trust,
            f"an export opens WEKA's objects, which {argument('trust', NOTHING)} forbids",
        )
        with trusting(self._trust):
            ensemble = WekaEnsemble.from_entries(self._entries, self.code, self._classifier)
        require(
            ensemble.is_of_j48()
            and _trees_of([ensemble]).entries().items() <= self._entries.items(),
            "WEKA's objects in the model's file are not its trees; train it again",
        )
        return ensemble

    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        width = len(rows.data.header.features)
        require((self.tested.kept < width).all(), f"cannot use the model: {DAMAGED}")
        return _Answers(self.tested, self.code.model_of_column, rows)

    @cached_property
    def _printed(self) -> list[str]:
        return list(json.loads(self._entries[_PRINTED_ENTRY]))

    def describe(self, column: int) -> str:
        return str(self._printed[self.code.model_of_column[column]])

    def entries(self, *, pickled: bool) -> dict[str, Any]:
        return dict(self._entries)


def _trees_of(forests: Sequence[WekaEnsemble]) -> Trees:
    each = [tree for forest in forests for tree in forest.nodes()]
    nodes = np.concatenate(each)
    kinds, features, son_counts = nodes[:, :3].T.astype(np.intp)
    sizes = np.array([len(tree) for tree in each])
    return Trees(sizes, kinds, features, nodes[:, 3], son_counts, nodes[:, 4], nodes[:, 5:])


class _Answers(BlockOutputs):
    """The trees' outputs on one list of rows."""

    def __init__(self, tested: TreeFeatures, tree_of_column: Ints, rows: Rows) -> None:
        self._trees, self._tree_of_column = tested.trees, tree_of_column
        self._page_rows = size = max(1, _VALUES_IN_PAGE // tested.width)

        @lru_cache(_PAGES_KEPT)
        def page(number: int) -> Floats:
            return tested.of_rows(rows.data.X[rows.indices[number * size : (number + 1) * size]])

        self._page = page

    def _pages(self, rows: Ints) -> list[tuple[int, Ints]]:
        """Each page that these rows are on, with the indices of those that are on it."""
        pages = rows // self._page_rows
        order = np.argsort(pages, kind="stable")
        numbers, starts = np.unique(pages[order], return_index=True)
        return list(zip(numbers.tolist(), np.split(order, starts[1:]), strict=False))

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        answers, trees = np.empty((len(rows), 2)), self._tree_of_column[columns]
        for number, at in self._pages(rows):
            X = self._page(number)
            answers[at] = self._trees.answers(X, rows[at] % self._page_rows, trees[at])
        return answers

    def block(self, rows: Ints, columns: int) -> Floats:
        answers, trees = np.empty((len(rows), columns, 2)), self._tree_of_column[:columns]
        for number, at in self._pages(rows):
            pairs = np.repeat(rows[at] % self._page_rows, columns), np.tile(trees, len(at))
            answers[at] = self._trees.answers(self._page(number), *pairs).reshape(-1, columns, 2)
        return answers
