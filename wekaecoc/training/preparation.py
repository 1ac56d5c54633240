"""Training rows on their way to the dichotomizers: held back, filtered, and shown to a coder."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats, Ints, seeded
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import Feature, SparseMatrix
from wekaecoc.data.rows import Rows, Split, inner_folds
from wekaecoc.decoding.outputs import every_output, positive_probability
from wekaecoc.errors import InputError, argument, require
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.learners.learner import Dichotomizers
from wekaecoc.prediction.reject.rule import HELD_BACK_FOLDS

if TYPE_CHECKING:
    from wekaecoc.training.plan import Plan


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


class FoldTrainingSet:
    """A `TrainingSet`, which describes each member. Its arrays are copies, made on first use."""

    def __init__(self, preparation: Preparation, seed: int, user: str) -> None:
        """`user` is what messages call its reader, such as "code 'decoc'"."""
        self._preparation, self._seed, self._user = preparation, seed, user
        self._rows = rows = preparation.rows
        self.y: Ints = rows.true_classes.copy()
        self.weights: Floats = rows.weights.copy()
        self.classes = len(rows.data.labels)
        self._tried: dict[bytes, Floats] = {}
        """By dichotomy, each row's held-out probability of +1."""

    @cached_property
    def X(self) -> Floats:
        """Rows by attributes."""
        self._check_features()
        return self._rows.features()

    @property
    def attributes(self) -> Sequence[Feature]:
        """What each column of `X` holds."""
        return self._rows.data.header.features

    def sparse_X(self, places: Ints | None = None) -> SparseMatrix:
        """Some rows of `X`, without building it."""
        self._check_features()
        rows = self._rows if places is None else self._rows.take(places)
        return rows.sparse_features()

    def _check_features(self) -> None:
        self._preparation.plan.learner.check_features(self._rows.data, self._user)

    def uniform(self, rng: np.random.Generator) -> Callable[[], float]:
        """The random numbers for `weka-random`."""
        return self._preparation.prepared.uniform(rng)

    def held_out(self, matrix: ArrayLike | Code) -> Floats:
        """Rows by columns: the held-out probability of +1. Only new columns are trained."""
        if isinstance(matrix, Code):  # Its columns keep their own labels and views.
            return self._cross_validate(matrix)
        cells = np.asarray(matrix)
        require(
            cells.ndim == 2 and len(cells) == self.classes and np.isin(cells, (-1, 0, 1)).all(),
            f"held_out takes a matrix of -1, 0 and 1, with a row for each of the {self.classes} "
            "classes",
        )
        columns = cells.T.astype(np.int8)
        new = {c.tobytes(): c for c in columns if c.tobytes() not in self._tried}
        if new:
            positive = self._cross_validate(Code(np.array(list(new.values())).T, "tried"))
            self._tried.update(zip(new, positive.T, strict=True))
        found = [self._tried[column.tobytes()] for column in columns]
        return np.array(found).reshape(len(columns), len(self.y)).T

    def _cross_validate(self, code: Code) -> Floats:
        """Rows by columns, in the order of `y`. Each inner fold fits any filter anew."""
        rows, origins = self._preparation.unfiltered, self._preparation.origins
        positive = np.empty((len(rows), code.columns))
        for train, test in inner_folds(rows, self._seed, f"trying a column for {self._user}"):
            inner = Preparation(train, self._preparation.plan, self._preparation.trainer)
            trained = inner.train(code, accuracy=False, trial=True)
            outputs = trained.outputs(inner.transformed(test), inner.trainer.jobs)
            answers = every_output(outputs, np.arange(len(test)), code.columns)
            positive[rows.places_of(test.numbers)] = positive_probability(answers)
        return positive[rows.places_of(rows.numbers[origins])]  # Copies of a row share a place.


def hold_back(rows: Rows, seed: int, purpose: str) -> Split:
    """Three quarters to train on, and independent rows from the rest.

    Single rows are held back class by class. The rows of a group are not independent, nor are the
    copies of a row. So a simple random sample of the groups is held back, whatever their sizes,
    and one random row stands for each. A row of weight zero stands for nothing.
    """
    require(
        rows.group_count >= HELD_BACK_FOLDS,
        f"{purpose} needs {HELD_BACK_FOLDS} training "
        f"{'rows' if rows.groups is None else 'groups'} or more",
    )
    if rows.units is None:
        train, held = next(rows.stratified(HELD_BACK_FOLDS, seed))
        held = held[rows.weights[held] > 0]
    else:
        rng, units = seeded(seed), np.unique(rows.units)
        sampled = rng.choice(units, round(len(units) / HELD_BACK_FOLDS), replace=False)
        shuffled = rng.permutation(len(rows))
        is_held = np.isin(rows.units[shuffled], sampled)
        train, held = shuffled[~is_held], shuffled[is_held & (rows.weights[shuffled] > 0)]
        held = np.sort(held[np.unique(rows.units[held], return_index=True)[1]])
    return Split(rows.take(train), rows.take(held, f"the rows held back from {rows.title}"))
