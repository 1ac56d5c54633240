"""Training rows on their way to the dichotomizers, through any filter that is fitted on them."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.errors import InputError, argument, require
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.training.learner import Dichotomizers

if TYPE_CHECKING:
    from wekaecoc.training.fit import Plan

_Fingerprint = tuple[int, bytes]
"""A row's class, and its values."""


class Preparation:
    """Some training rows, at each step from the fold to the learner.

    Attributes
    ----------
    unfiltered : Rows
        Those of the given rows that have a class. Inner folds part these, and filter anew.
    rows : Rows
        Those of the filtered rows that have a class. A code is designed on these.
    prepared : Rows
        The same as the learner gets them, which may be resampled.
    """

    def __init__(self, given: Rows, plan: "Plan", trainer: FoldTrainer) -> None:
        self.plan, self.trainer = plan, trainer
        self.rows = self.unfiltered = given.labelled()
        self.filter: FittedFilter | None = None
        if plan.filters:  # As in WEKA, the filter also sees the rows that have no class.
            self.filter, filtered = trainer.filter(plan.filters, given)
            plan.check_learner(filtered.data)
            self.rows = filtered.labelled()
            require(
                self.rows.weights.any(),
                f"{self.rows.data.name}: no row of {given.title} is left to train on",
            )
        self.prepared = plan.learner.prepare(self.rows)

    def transformed(self, test: Rows) -> Rows:
        """Test rows as the dichotomizers get them."""
        return self.filter.apply(test) if self.filter else test

    def train(self, code: Code, *, accuracy: bool, trial: bool) -> Dichotomizers:
        """Draws any views, and trains the columns. See `FoldTrainer.train`."""
        plan, rows, views = self.plan, self.prepared, None
        if plan.viewer:
            plan.learner.check_features(rows.data, f"a view of kind '{plan.viewer}'")
            views = plan.viewer.fit(self.rows, code.columns, plan.seed)
        return self.trainer.train(plan.learner, code, rows, views, accuracy=accuracy, trial=trial)

    @cached_property
    def origins(self) -> Ints:
        """For each of `rows`, the place in `unfiltered` of the row that it came from.

        A filter may drop, repeat and shuffle rows, and does not say which. So each is known by
        its class and its values, which are those that its origin would get as a test row.
        """
        if self.filter is None:
            return np.arange(len(self.rows))
        sources, results = self._fingerprints
        if results == sources:
            return np.arange(len(self.rows))
        places = {fingerprint: place for place, fingerprint in enumerate(sources)}
        require(
            places.keys() >= set(results),
            f"{self.rows.data.name}: the scheme tries its columns on held-out rows, and rows that "
            "a filter made up cannot be held out; choose another code, decoder or filter",
        )
        return np.array([places[fingerprint] for fingerprint in results])

    def check_labels(self, tuned: str) -> None:
        """Refuses label noise from a filter, since held-out rows pass through it unchanged."""
        if self._changes_labels():
            assert self.filter
            raise InputError(
                f"{self.filter.title} changes training labels, but {tuned} would be tuned on the "
                "clean ones, which flatters a study of label noise; change the labels in the data, "
                f"or compare with {argument('over', 'noise=0.2')}"
            )

    def _changes_labels(self) -> bool:
        """Whether a filter gave some rows another class, as one that adds label noise does."""
        if self.filter is None:
            return False
        try:
            sources, results = self._fingerprints
        except InputError:  # It takes rows out of any set, so they cannot be followed through it.
            return False
        values_before, values_after = ([row for _, row in rows] for rows in (sources, results))
        if values_after == values_before:
            return results != sources
        return set(values_after) <= set(values_before) and not set(results) <= set(sources)

    @cached_property
    def _fingerprints(self) -> tuple[list[_Fingerprint], list[_Fingerprint]]:
        """Those of the unfiltered rows, filtered as test rows would be, and those of `rows`."""
        assert self.filter
        as_test_rows = self.filter.apply(self.unfiltered)
        return (
            _fingerprints(as_test_rows, self.unfiltered.true_classes),
            _fingerprints(self.rows, self.rows.true_classes),
        )


def _fingerprints(rows: Rows, classes: Ints) -> list[_Fingerprint]:
    X = rows.sparse_features()
    cells = np.column_stack([X.indices, np.nan_to_num(X.data, nan=np.inf)])  # One form of NaN.
    by_row = np.split(cells, X.indptr[1:-1])
    return [(int(c), row.tobytes()) for c, row in zip(classes, by_row, strict=True)]
