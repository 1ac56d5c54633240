"""A code that grows where it errs."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.points import classes_with_rows
from wekaecoc.codes.designed.tree import Potentials, column_of, ranked_splits
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require


def _confusion(training: TrainingSet, matrix: Ints) -> Floats:
    """True by predicted classes: the weights of the held-out rows, with 0 on the diagonal.

    A row goes to the class with the least mean of (cell - soft output)^2 over its non-zero cells.
    """
    members, k = classes_with_rows(training), training.classes
    cells = matrix[members].T.astype(float)  # columns by members
    soft = 2 * training.held_out(matrix) - 1  # rows by columns
    distances = (soft**2 @ np.abs(cells) - 2 * soft @ cells) / np.abs(cells).sum(axis=0) + 1
    predicted = members[distances.round(12).argmin(axis=1)]
    wrong = training.weights * (predicted != training.y)
    return np.bincount(training.y * k + predicted, wrong, k * k).reshape(k, k).astype(float)


def _new_columns(pair: Ints, matrix: Ints, members: Ints, merit: Floats) -> list[Ints]:
    """Up to two columns that separate a pair of classes, and that the matrix lacks.

    One has the pair alone. The other is the best split of all the `members`, by the matrix `merit`,
    among those that have the pair on opposite sides.
    """
    k, present = len(matrix), {column.tobytes() for column in [*matrix.T, *-matrix.T]}
    apart = (members == pair[0]).astype(float) - (members == pair[1])
    # This adds at least any split's own merit to just those splits that separate the pair.
    bonus = (np.abs(merit).sum() or 1) * np.outer(apart, apart)
    splits = (side for side in ranked_splits(merit + bonus) if apart @ side)
    whole = (column_of(members, side, k) for side in splits)
    alone = column_of(pair, np.array([False, True]), k)
    candidates = [
        alone,
        next((column for column in whole if column.tobytes() not in present), None),
    ]
    return [c for c in candidates if c is not None and c.tobytes() not in present]


@dataclass(frozen=True)
class EcocOne(Coder):
    """One-against-all, plus columns for the classes that it confuses.

    ECOC-ONE (Pujol, Escalera and Radeva, 2008). It adds a column that parts the pair of classes
    most confused on held-out training rows, for as long as the held-out error falls. So it trains
    the scheme's learner, on three inner folds.

    Parameters
    ----------
    added : int, default 10
        The most columns that are added.

    Examples
    --------
    >>> code = wekaecoc.design_code("vehicle", "ecoc-one")
    >>> code.matrix[:, :4].diagonal().tolist(), code.columns > 4
    ([1, 1, 1, 1], True)
    """

    name = "ecoc-one"
    added: int = 10

    def __post_init__(self) -> None:
        require(self.added >= 0, "the number of added columns cannot be negative")

    def length(self, classes: int) -> int:
        """The number of columns if every class has rows, and the error falls at every step."""
        return classes + self.added

    def design(self, training: TrainingSet, rng: np.random.Generator) -> Ints:
        """One-against-all over the classes that have rows, and then the added columns."""
        members, k = classes_with_rows(training), training.classes
        if len(members) == 2:
            return column_of(members, np.array([False, True]), k)[:, None]
        matrix = np.zeros((k, len(members)), np.int8)
        matrix[members] = 2 * np.eye(len(members)) - 1
        merit = Potentials.of(training, rng).among(members)
        confusion = _confusion(training, matrix)
        while matrix.shape[1] < len(members) + self.added and confusion.any():
            pair = np.array(divmod(int(np.triu(confusion + confusion.T).argmax()), k))
            longer = [np.c_[matrix, new] for new in _new_columns(pair, matrix, members, merit)]
            confusions = [_confusion(training, tried) for tried in longer]
            errors = [each.sum() for each in confusions]
            if not errors or min(errors) >= confusion.sum() * (1 - 1e-12):
                break
            best = int(np.argmin(errors))
            matrix, confusion = longer[best], confusions[best]
        return matrix
