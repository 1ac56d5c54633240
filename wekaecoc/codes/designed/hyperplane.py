"""Random hyperplanes through the class means."""

from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.cuts import code_of_cuts, require_room, untied
from wekaecoc.codes.designed.points import class_means
from wekaecoc.codes.designed.tree import classes_with_rows
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require


@dataclass(frozen=True)
class Hyperplane(Coder):
    """Random hyperplanes through the class means, for many classes.

    Each column projects the class means on a random direction, and cuts them at the median.
    Classes that look alike then share most of their cells, which makes a column easy to learn.

    Parameters
    ----------
    columns : int
        The code's length.
    zeros : float, default 0
        The share of each column's classes that get 0: those at the least angle to its hyperplane.

    Examples
    --------
    >>> code = wekaecoc.design_code("vehicle", "hyperplane:5")
    >>> code.matrix.sum(axis=0).tolist()
    [0, 0, 0, 0, 0]
    """

    name = "hyperplane"
    example = "12"
    columns: int
    zeros: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        require(self.columns >= 1, "a code needs at least one column")
        require(0 <= self.zeros < 1, "zeros must be at least 0 and below 1")

    def length(self, classes: int) -> int:
        """The columns asked for."""
        return self.columns

    def design(self, training: TrainingSet, rng: np.random.Generator) -> Ints:
        """The side of each hyperplane on which each class's mean lies. See `Coder.design`."""
        members = classes_with_rows(training)
        require_room(self, self.columns, len(members))
        means = class_means(training)
        along = [means @ rng.normal(size=means.shape[1]) for _ in range(self.columns)]
        projections = untied(np.column_stack(along), rng)  # members by columns

        # With an odd number of classes, the cut passes just above the middle one.
        middle = (len(members) - 1) // 2
        offsets = projections - np.sort(projections, axis=0)[middle : middle + 2].mean(axis=0)
        # By distance, a class near the centre would get nothing but zeros, and could never win.
        offsets /= np.linalg.norm(offsets, axis=1, keepdims=True)
        ranks = np.abs(offsets).argsort(axis=0).argsort(axis=0)
        is_zero = ranks < round(self.zeros * len(members))
        return code_of_cuts(offsets, is_zero, members, training.classes)
