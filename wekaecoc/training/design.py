"""The training rows as a coder or a decoder sees them, with a way to try columns."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.codes.training_set import Feature, SparseMatrix
from wekaecoc.data.rows import inner_folds
from wekaecoc.decoding.outputs import every_output, positive_probability
from wekaecoc.errors import require
from wekaecoc.training.filtering import Preparation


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
            chance = self._cross_validate(Code(np.array(list(new.values())).T, "tried"))
            self._tried.update(zip(new, chance.T, strict=True))
        found = [self._tried[column.tobytes()] for column in columns]
        return np.array(found).reshape(len(columns), len(self.y)).T

    def _cross_validate(self, code: Code) -> Floats:
        """Rows by columns, in the order of `y`. Each inner fold fits any filter anew."""
        rows, origins = self._preparation.unfiltered, self._preparation.origins
        chance = np.empty((len(rows), code.columns))
        for train, test in inner_folds(rows, self._seed, f"trying a column for {self._user}"):
            inner = Preparation(train, self._preparation.plan, self._preparation.trainer)
            trained = inner.train(code, accuracy=False, trial=True)
            outputs = trained.outputs(inner.transformed(test), inner.trainer.jobs)
            answers = every_output(outputs, np.arange(len(test)), code.columns)
            chance[rows.places_of(test.numbers)] = positive_probability(answers)
        return chance[rows.places_of(rows.numbers[origins])]  # Copies of a row share a place.
