"""What became of each row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wekaecoc.arrays import Floats, Ints
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.pickles import Lasting


@dataclass(frozen=True, eq=False)
class Decision(Lasting):
    """What became of each row. `decode` returns one, and an `Evaluation` holds one.

    Attributes
    ----------
    classes : array of int
        The predicted class by number, or -1 for a row that got none.
    evaluations : array of int
        How many columns the row used.
    rejected_by : array of str
        The rule that rejected the row, "learner" where the learner gave no class any probability,
        or "".
    scores : array of shape (rows, k)
        Greatest for the winner. It has no columns unless scores were asked for.
    probabilities : array of shape (rows, k), or None
        Each class's probability, if they were asked for.
    outputs : array of shape (rows, columns), or None
        Each column's probability of +1, if they were asked for. Where the folds' codes differ
        in length, a row of a shorter one ends in NaN.
    unrejected : array of int, or None
        The class before any reject rule, where every column was evaluated.
    top : array of int, of shape (rows, K), or None
        The K best classes in order, if they were asked for. A row that got no class has -1.

    Examples
    --------
    >>> decision = wekaecoc.decode([[0.9, 0.2, 0.1]], wekaecoc.make_code("ova", 3))
    >>> decision.classes, decision.evaluations
    (array([0]), array([3]))
    """

    classes: Ints
    evaluations: Ints
    rejected_by: NDArray[Any]
    scores: Floats
    unrejected: Ints | None = None
    probabilities: Floats | None = None
    outputs: Floats | None = None
    top: Ints | None = None
    _certainty: Floats | None = field(default=None, repr=False)
    _rows_tied: int | None = field(default=None, repr=False)
    """How many rows got their class by a tie, where every column was evaluated."""

    @classmethod
    def of(
        cls,
        classes: Ints,
        evaluations: Ints | int,
        reason: ArrayLike,
        scores: Floats | None,
        **more: Any,
    ) -> "Decision":
        """A decision from values for all the rows or for each.

        `reason` says why a row has no class, in a word. `more` holds the other attributes.
        """
        reasons = np.broadcast_to(reason, len(classes))[classes == NO_CLASS]
        rejected_by = np.full(len(classes), "", object)
        rejected_by[classes == NO_CLASS] = reasons.tolist()
        scores = np.empty((len(classes), 0)) if scores is None else scores
        return cls(classes, np.full(len(classes), evaluations), rejected_by, scores, **more)

    @classmethod
    def joined(cls, parts: Sequence["Decision"], order: Ints | slice = slice(None)) -> "Decision":
        """The rows of several decisions, end to end, and then taken in this order."""
        ties: list[Any] = [part._rows_tied for part in parts]
        joined: dict[str, Any] = {"_rows_tied": None if None in ties else sum(ties)}
        for name in {one.name for one in fields(cls)} - set(joined):
            arrays = [getattr(part, name) for part in parts]
            if all(array is not None for array in arrays):
                joined[name] = np.concatenate(_widened(arrays))[order]
        return cls(**joined)


def certainty_of(decision: Decision) -> Floats | None:
    """The score by which the reject rule judged each row, if it was kept."""
    return decision._certainty


def _widened(arrays: list[NDArray[Any]]) -> list[NDArray[Any]]:
    """Tables of unequal width, filled up with NaN to that of the widest."""
    if len({array.shape[1:] for array in arrays}) == 1:
        return arrays
    width = max(array.shape[1] for array in arrays)
    return [np.pad(a, [(0, 0), (0, width - a.shape[1])], constant_values=np.nan) for a in arrays]
