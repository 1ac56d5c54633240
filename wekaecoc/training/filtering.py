"""Training rows on their way to the dichotomizers, through any filter that is fitted on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.errors import InputError, require
from wekaecoc.training.learner import Dichotomizers, Effort, Filter, Jobs, Trainer
from wekaecoc.training.scheme import Plan

_Fingerprint = tuple[int, bytes]
"""A row's class, and its values."""


@dataclass(frozen=True, eq=False)
class FilteredDichotomizers:
    """`Dichotomizers` that were trained on filtered rows, and are asked about unfiltered ones."""

    filter: Filter
    trained: Dichotomizers

    @property
    def in_order(self) -> bool:
        return self.trained.in_order

    def wait(self) -> None:
        self.trained.wait()

    def outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        return self.trained.outputs(self.filter.apply(rows), jobs)

    def accuracy(self) -> Floats:
        return self.trained.accuracy()

    def effort(self) -> Effort:
        return self.trained.effort()


def check_learner(plan: Plan, data: Dataset) -> None:
    """Refuses data, as it leaves any filter, that a plan's learner cannot use or weigh."""
    plan.learner.check(data)
    is_twin = str(plan.policy.decoder).startswith("weka-") and plan.viewer is None
    plan.learner.check_weights(data, as_weka=is_twin)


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

    def __init__(self, given: Rows, plan: Plan, trainer: Trainer) -> None:
        self.plan, self.trainer = plan, trainer
        self.rows = self.unfiltered = given.labelled()
        self._filter = None
        if plan.filters:  # As in WEKA, the filter also sees the rows that have no class.
            self._filter, filtered = trainer.filter(plan.filters, given)
            check_learner(plan, filtered.data)
            self.rows = filtered.labelled()
            require(
                self.rows.weights.any(),
                f"{self.rows.data.name}: no row of {given.title} is left to train on",
            )
        self.prepared = plan.learner.prepare(self.rows)

    def again(self, given: Rows) -> "Preparation":
        """The same steps for other rows, such as an inner fold's."""
        return Preparation(given, self.plan, self.trainer)

    def train(self, code: Code, *, accuracy: bool, trial: bool) -> Dichotomizers:
        """As `Trainer.train`. The dichotomizers filter the rows that they are asked about."""
        plan, rows = self.plan, self.prepared
        if plan.viewer is None:
            trained = self.trainer.train(plan.learner, code, rows, accuracy=accuracy, trial=trial)
        else:
            plan.learner.check_features(rows.data, f"a view of kind '{plan.viewer}'")
            views = plan.viewer.fit(self.rows, code.columns, plan.seed)
            trained = self.trainer.train_views(
                plan.learner, code, views, rows, accuracy=accuracy, trial=trial
            )
        return trained if self._filter is None else FilteredDichotomizers(self._filter, trained)

    @cached_property
    def origins(self) -> Ints:
        """For each of `rows`, the place in `unfiltered` of the row that it came from.

        A filter may drop, repeat and shuffle rows, and does not say which. So each is known by
        its class and its values, which are those that its origin would get as a test row.
        """
        if self._filter is None:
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

    def changes_labels(self) -> bool:
        """Whether a filter gave some rows another class, as one that adds label noise does."""
        if self._filter is None:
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
        assert self._filter
        as_test_rows = self._filter.apply(self.unfiltered)
        return (
            _fingerprints(as_test_rows, self.unfiltered.true_classes),
            _fingerprints(self.rows, self.rows.true_classes),
        )


def _fingerprints(rows: Rows, classes: Ints) -> list[_Fingerprint]:
    X = rows.sparse_features()
    cells = np.column_stack([X.indices, np.nan_to_num(X.data, nan=np.inf)])  # One form of NaN.
    by_row = np.split(cells, X.indptr[1:-1])
    return [(int(c), row.tobytes()) for c, row in zip(classes, by_row, strict=True)]
