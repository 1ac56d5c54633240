"""From cuts through the classes to a valid code, and the coder that cuts by random hyperplanes.

A design says how far each class lies from each column's cut: its *offset*, whose sign is its cell.
Classes that lie close together may fall on the same side of every cut, and are separated here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, product

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.points import class_means, classes_with_rows
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require

_UNCLEAR_CELLS = 6


def require_room(coder: Coder, columns: int, classes: int) -> None:
    """Refuses a length with fewer binary codewords than there are classes."""
    fewest = (classes - 1).bit_length()
    require(
        columns >= fewest,
        f"code '{coder}' cannot be built: it needs {fewest} columns or more for {classes} classes",
    )


def untied(offsets: Floats, rng: np.random.Generator) -> Floats:
    """The offsets, moved a hair, so that the seed settles ties and rounding does not."""
    hair = 1e-9 * max(np.abs(offsets).max(initial=0), 1)
    return np.asarray(offsets + rng.normal(0, hair, offsets.shape))


def code_of_cuts(offsets: Floats, is_zero: Flags, members: Ints, classes: int) -> Ints:
    """A code with distinct rows, in which every column has both sides.

    Parameters
    ----------
    offsets : array of shape (members, columns)
    is_zero : array of the same shape
        The cells that should be 0. A class's clearest cell is kept all the same, and so are the
        two ends of a column.
    members : array of int
        The classes that have rows. The others get rows of zeros.
    classes : int
        The number of all classes.
    """
    every_member, every_column = np.arange(len(members)), np.arange(offsets.shape[1])
    sides = np.where(offsets > 0, 1, -1).astype(np.int8)
    cells = sides * ~is_zero
    clearest = np.abs(offsets).argmax(axis=1)
    cells[every_member, clearest] = sides[every_member, clearest]
    cells[offsets.argmax(axis=0), every_column] = 1
    cells[offsets.argmin(axis=0), every_column] = -1

    matrix = np.zeros((classes, offsets.shape[1]), np.int8)
    matrix[members] = _separated(cells, np.where(cells == 0, sides, -cells), np.abs(offsets))
    return matrix


def _separated(cells: Ints, changed: Ints, clearness: Floats) -> Ints:
    """The cells, with a codeword of its own for each class. All three are classes by columns.

    Of the classes that share a codeword, the one furthest from any cut keeps it. Each other one
    takes a free codeword nearby, or else the next free one of all, so that no search is long.
    """
    surest_first = np.argsort(-clearness.min(axis=1), kind="stable")
    keepers = {cells[number].tobytes(): number for number in surest_first[::-1]}
    taken, parted = set(keepers), cells.copy()
    every_word = (np.array(word, np.int8) for word in product((-1, 1), repeat=cells.shape[1]))
    for number in surest_first:
        if keepers[cells[number].tobytes()] != number:
            words = chain(_nearby(cells[number], changed[number], clearness[number]), every_word)
            parted[number] = next(word for word in words if word.tobytes() not in taken)
            taken.add(parted[number].tobytes())
    return parted


def _nearby(word: Ints, changed: Ints, clearness: Floats) -> Iterator[Ints]:
    """The codeword with any of its least clear cells changed, the least clear ones first."""
    unclear = np.argsort(clearness)[:_UNCLEAR_CELLS][::-1]
    for choice in product(*zip(word[unclear], changed[unclear], strict=True)):
        near = word.copy()
        near[unclear] = choice
        yield near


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
