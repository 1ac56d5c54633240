"""J48's trees as plain arrays, which NumPy walks to WEKA's own answers, to the last bit.

Many pairs of a row and a tree step down together. A pair stops at a leaf, or at a test whose value
the row lacks. There it splits into a part for each son, weighted by the son's share of the training
rows, and the parts' answers are added in the sons' order, as in C4.5.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.errors import require

LEAF, EMPTY_LEAF, THRESHOLD, ONE_LABEL, EACH_LABEL = range(5)
"""The kinds of node, as in Java's FlatTree. No training row reached an empty leaf. A threshold's
first son takes the values up to its point, and that of `ONE_LABEL` the label of that number."""

DAMAGED = "its trees are damaged"
_STORED_AS = {
    "sizes": "<i4",
    "kinds": "i1",
    "features": "<i4",
    "points": "<f8",
    "son_counts": "<i4",
    "shares": "<f8",
    "probabilities": "<f8",
}
_PAIRS_AT_ONCE = 1 << 14
"""So that a step's arrays stay in the processor's cache."""
_PARTS_AT_ONCE = 1 << 21
"""With missing values, a pair may split into a part for every node of its tree."""
_STEPS_AT_ONCE = 3
"""Setting the stopped pairs aside costs more than a step, in which they just stay put."""


@dataclass(frozen=True, eq=False)
class Trees:
    """Two-class trees, end to end. Each one's nodes stand level by level, from its root.

    That order and `son_counts` give the whole shape, so no array holds a link that could be wrong.
    """

    sizes: Ints
    """By tree, how many nodes it has. Every other array is by node."""
    kinds: Ints
    features: Ints
    """The feature that a node tests, or 0 at a leaf."""
    points: Floats
    """The threshold, or the label's number. It is infinite at a leaf."""
    son_counts: Ints
    shares: Floats
    """A node's share of its parent's training weight."""
    probabilities: Floats
    """Nodes by 2: a leaf's probabilities of -1 and of +1."""

    @cached_property
    def roots(self) -> Ints:
        """Each tree's first node."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def first_sons(self) -> Ints:
        """A node's sons follow one another from this one. A leaf leads to itself."""
        roots_so_far = np.repeat(np.arange(1, len(self.sizes) + 1), self.sizes)
        sons_before = np.cumsum(self.son_counts) - self.son_counts
        return np.where(self.son_counts, roots_so_far + sons_before, np.arange(len(self.kinds)))

    def entries(self) -> dict[str, bytes]:
        """The arrays as entries of a model's file: bare numbers, with no header to trust."""
        return {
            f"trees/{name}": getattr(self, name).astype(dtype).tobytes()
            for name, dtype in _STORED_AS.items()
        }

    @classmethod
    def from_entries(cls, entries: Mapping[str, bytes]) -> Self:
        """The reverse of `entries`. It refuses any arrays that are not such trees."""
        arrays = {}
        for name, dtype in _STORED_AS.items():
            stored = np.frombuffer(entries[f"trees/{name}"], dtype)
            arrays[name] = stored.astype(float if stored.dtype.kind == "f" else np.intp)
        trees = cls(**arrays | {"probabilities": arrays["probabilities"].reshape(-1, 2)})
        trees._check()
        return trees

    def _check(self) -> None:
        count, kinds, sons = len(self.kinds), self.kinds, self.son_counts
        by_node = self.features, self.points, sons, self.shares, self.probabilities
        require((self.sizes > 0).all() and self.sizes.sum() == count > 0, DAMAGED)
        require(all(len(array) == count for array in by_node), DAMAGED)
        is_leaf = np.isin(kinds, (LEAF, EMPTY_LEAF)) & (sons == 0) & (self.points == np.inf)
        is_test = np.isin(kinds, (THRESHOLD, ONE_LABEL)) & (sons == 2)
        is_test |= (kinds == EACH_LABEL) & (sons > 0)
        require(
            (is_leaf | is_test).all()
            and (self.features >= 0).all()
            and not np.isnan(self.points).any()
            and (np.add.reduceat(sons, self.roots) == self.sizes - 1).all()
            and (self.first_sons > np.arange(count))[is_test].all()
            and (abs(self.shares - 0.5) < 0.5 + 1e-6).all()
            and (abs(self.probabilities - 0.5) < 0.5 + 1e-6).all(),
            DAMAGED,
        )

    def answers(self, X: Floats, rows: Ints, trees: Ints) -> Floats:
        """For pairs of a row of X and a tree, the probabilities of -1 and of +1."""
        values, starts, roots = X.ravel(), rows * X.shape[1], self.roots[trees]
        has_missing = bool(np.isnan(values).any())
        step = _PAIRS_AT_ONCE
        if has_missing:
            step = int(np.clip(_PARTS_AT_ONCE // self.sizes.max(), 1, step))
        answers = np.empty((len(rows), 2))
        for first in range(0, len(rows), step):
            pairs = slice(first, first + step)
            if has_missing:
                answers[pairs] = self._shared_answers(values, starts[pairs], roots[pairs])
            else:
                leaves = self._descend(values, starts[pairs], roots[pairs], has_missing=False)
                answers[pairs] = self.probabilities.take(leaves, axis=0)
        return answers

    @cached_property
    def _tests_labels(self) -> bool:
        return bool((self.kinds > THRESHOLD).any())

    def _descend(self, values: Floats, starts: Ints, nodes: Ints, *, has_missing: bool) -> Ints:
        """Where each pair stops. Its row's values begin at its start."""
        stops, moving = nodes.copy(), np.arange(len(nodes))
        while len(nodes):
            for _ in range(_STEPS_AT_ONCE):
                value = values.take(starts + self.features.take(nodes))
                sons = self.first_sons.take(nodes) + self._branches(nodes, value)
                before, nodes = (
                    nodes,
                    np.where(np.isnan(value), nodes, sons) if has_missing else sons,
                )
            stops[moving] = nodes
            moved = np.flatnonzero(nodes != before)
            moving, starts, nodes = moving.take(moved), starts.take(moved), nodes.take(moved)
        return stops

    def _branches(self, nodes: Ints, value: Floats) -> Ints:
        """Which son each value leads to, from 0."""
        points = self.points.take(nodes)
        if not self._tests_labels:
            return np.asarray(value > points)
        kinds = self.kinds.take(nodes)
        labels = np.where((kinds == EACH_LABEL) & ~np.isnan(value), value, -1)
        require((labels < self.son_counts.take(nodes)).all(), f"cannot use the model: {DAMAGED}")
        two_way = np.where(kinds == ONE_LABEL, value != points, value > points)
        return np.where(labels >= 0, labels, two_way).astype(np.intp)

    def _shared_answers(self, values: Floats, starts: Ints, nodes: Ints) -> Floats:
        """The answers where values may be missing: split on the way down, and add on the way up."""
        weights, rounds = np.ones(len(nodes)), []
        while len(nodes):
            nodes = self._descend(values, starts, nodes, has_missing=True)
            answers, counts = weights[:, None] * self.probabilities[nodes], self.son_counts[nodes]
            parents = np.repeat(np.arange(len(nodes)), counts)
            branches = np.arange(len(parents)) - (np.cumsum(counts) - counts)[parents]
            sons = self.first_sons[nodes[parents]] + branches
            had_rows = self.kinds[sons] != EMPTY_LEAF
            parents, nodes = parents[had_rows], sons[had_rows]
            starts, weights = starts[parents], self.shares[nodes] * weights[parents]
            rounds.append((np.where(counts[:, None], 0.0, answers), parents))
        below = np.empty((0, 2))
        for answers, parents in reversed(rounds):
            for side in (0, 1):  # `bincount` adds in the order given, which fixes the last bit.
                answers[:, side] += np.bincount(parents, below[:, side], len(answers))
            below = answers
        return below
