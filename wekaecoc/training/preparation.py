"""Training rows on their way to the dichotomizers: held back, filtered and encoded."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats, Ints, dense, seeded
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import SparseMatrix
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.data.rows import Rows, Split, inner_folds
from wekaecoc.decoding.outputs import every_output, positive_probability
from wekaecoc.errors import InputError, argument, require
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.filters import Filters, FittedFilter
from wekaecoc.learners.learner import Dichotomizers, Learner
from wekaecoc.prediction.reject.rule import HELD_BACK_FOLDS

if TYPE_CHECKING:
    from wekaecoc.training.plan import Plan


_Fingerprint = tuple[int, bytes]
"""A row's class, and its values."""


def to_encode(data: Dataset, raw: Mapping[str, str] | None, learner: Learner) -> dict[str, str]:
    """Those raw columns that the data still has as they were read, and the learner cannot take."""
    left = {one.name for one in data.header.features if one.kind in ("date", "string")}
    kinds = (raw or {}).items()
    return {name: kind for name, kind in kinds if name in left and not learner.reads_raw(kind)}


class Preprocessing:
    """Some training rows, filtered and then encoded.

    Attributes
    ----------
    unfiltered : Rows
        Those of the given rows that have a class. Inner folds part these, and filter anew.
    filtered : Rows
        Those of the filtered rows that have a class.
    rows : Rows
        The same rows, encoded. A code is designed on these.
    """

    def __init__(
        self, given: Rows, filters: Filters, learner: Learner, trainer: FoldTrainer
    ) -> None:
        self.filtered = self.unfiltered = given.labelled()
        self.filter: FittedFilter | None = None
        if filters:  # As in WEKA, the filter also sees the rows that have no class.
            self.filter, filtered = trainer.filter(filters, given)
            self.filtered = filtered.labelled()
            require(
                self.filtered.weights.any(),
                f"{self.filtered.data.name}: no row of {given.title} is left to train on",
            )
        self.rows, self.encoding = self.filtered, None
        if kinds := to_encode(self.filtered.data, given.data.origin.raw, learner):
            rows = replace(self.filtered, groups=self._units(kinds))
            self.encoding, self.rows = trainer.encode(rows, kinds)

    def transformed(self, test: Rows) -> Rows:
        """Test rows as the dichotomizers get them."""
        test = self.filter.apply(test) if self.filter else test
        return self.encoding.apply(test) if self.encoding else test

    def _units(self, kinds: Mapping[str, str]) -> Ints | None:
        """The `units` of the filtered rows: groups, or the copies that a filter may have made."""
        units = self.unfiltered.units
        if self.filter is None:
            return units
        sources, results = ([row for _, row in rows] for rows in self._fingerprints)
        positions = defaultdict(list)
        for position, row in enumerate(sources):
            positions[row].append(position)
        if not positions.keys() >= set(
            results
        ):  # The filter changed values in training rows alone.
            require(
                units is None,
                f"{self.unfiltered.data.name}: {self.filter.title} makes up rows, whose groups the "
                f"encoding cannot know; give {argument('nominal', ','.join(kinds))}, "
                "or choose another filter",
            )
            return None
        # Equal rows cannot be told apart, so each of them is taken for the origin in turn.
        turns = {row: cycle(equal) for row, equal in positions.items()}
        origins = np.array([next(turns[row]) for row in results])
        if units is not None:
            return np.asarray(units[origins])
        return origins if len(np.unique(origins)) < len(origins) else None

    @cached_property
    def origins(self) -> Ints:
        """For each of `rows`, the position in `unfiltered` of the row that it came from.

        A filter may drop, repeat and shuffle rows, and does not say which. So each is known by
        its class and its values, which are those that its origin would get as a test row.
        """
        if self.filter is None:
            return np.arange(len(self.rows))
        sources, results = self._fingerprints
        if results == sources:
            return np.arange(len(self.rows))
        positions = {fingerprint: position for position, fingerprint in enumerate(sources)}
        require(
            positions.keys() >= set(results),
            f"{self.rows.data.name}: the scheme tries its columns on held-out rows, and rows that "
            "a filter made up cannot be held out; choose another code, decoder or filter",
        )
        return np.array([positions[fingerprint] for fingerprint in results])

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
        """Those of the unfiltered rows, filtered as test rows would be, and of `filtered`."""
        assert self.filter
        as_test_rows = self.filter.apply(self.unfiltered)
        return (
            _fingerprints(as_test_rows, self.unfiltered.true_classes),
            _fingerprints(self.filtered, self.filtered.true_classes),
        )


def _fingerprints(rows: Rows, classes: Ints) -> list[_Fingerprint]:
    X = rows.sparse_features()
    texts: list[list[str]] = [[] for _ in classes]
    features = rows.data.header.features
    for index in (index for index, one in enumerate(features) if one.kind == "string"):
        # A row holds an index into its own table's texts.
        values = np.nan_to_num(dense(X[:, [index]])[:, 0], nan=-1).astype(np.intp)
        for own, text in zip(
            texts, np.array([*features[index].texts, "?"], object)[values], strict=True
        ):
            own.append(text)
    X = X[:, np.flatnonzero([one.kind != "string" for one in features])]
    cells = np.column_stack([X.indices, np.nan_to_num(X.data, nan=np.inf)])  # One form of NaN.
    by_row = np.split(cells, X.indptr[1:-1])
    parts = zip(classes, by_row, texts, strict=True)
    return [(int(c), row.tobytes() + ascii(own).encode()) for c, row, own in parts]


class Preparation(Preprocessing):
    """The same for a plan, with `prepared`: the rows as its learner gets them, maybe resampled."""

    def __init__(self, given: Rows, plan: "Plan", trainer: FoldTrainer) -> None:
        super().__init__(given, plan.filters, plan.learner, trainer)
        self.plan, self.trainer = plan, trainer
        if plan.filters or plan.encoded:
            plan.check_learner(self.rows.data)
        self.prepared = plan.learner.prepare(self.rows)

    def train(self, code: Code, *, accuracy: bool, trial: bool) -> Dichotomizers:
        """Draws any views, and trains the columns. See `FoldTrainer.train`."""
        plan, rows, views = self.plan, self.prepared, None
        if plan.viewer:
            plan.learner.check_features(rows.data, f"a view of kind '{plan.viewer}'")
            views = plan.viewer.fit(self.rows, code.columns, plan.seed)
        return self.trainer.train(plan.learner, code, rows, views, accuracy=accuracy, trial=trial)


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
    def attributes(self) -> Sequence[Attribute]:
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
            positive[rows.positions_of(test.indices)] = positive_probability(answers)
        # Copies of a row share a position.
        return positive[rows.positions_of(rows.indices[origins])]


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
