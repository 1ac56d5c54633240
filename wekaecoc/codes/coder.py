"""What a coder is, and how a spec becomes a code."""

from collections.abc import Callable, Collection, Sequence, Sized
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Ints, seeded
from wekaecoc.codes.code import Code, checked, flaw
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import InputError, argument, require
from wekaecoc.specs import Named

MAX_COLUMNS = 100_000


class Coder(Named):
    """Makes code matrices.

    A subclass defines `matrix`, or `design` if its code depends on the training rows. Setting
    `name` makes it available as a spec, and if it is a dataclass, its fields are the arguments.

    Examples
    --------
    >>> class Chain(wekaecoc.Coder):
    ...     def matrix(self, classes, rng):
    ...         return 2 * np.tri(classes, classes - 1, -1) - 1
    >>> wekaecoc.make_code(Chain(), 3).matrix.tolist()
    [[-1, -1], [1, -1], [1, 1]]
    """

    family = "code"

    def matrix(self, classes: int, rng: np.random.Generator) -> ArrayLike:
        """A code that depends on the number of classes alone. It is made once for all folds.

        Parameters
        ----------
        classes : int
            The number of classes, k.
        rng : numpy.random.Generator
            Seeded by the run's seed.

        Returns
        -------
        array of shape (k, n)
            Cells of -1, 0 and +1, in rows that are distinct and not all zero.
        """
        raise NotImplementedError

    def design(self, training: TrainingSet, rng: np.random.Generator) -> ArrayLike:
        """A code that depends on the data. It is made anew in every fold and inner fold.

        Parameters
        ----------
        training : TrainingSet
            That fold's training rows alone: `X`, `y`, `weights`, `classes`, `attributes`, and
            `held_out(matrix)` to try columns.
        rng : numpy.random.Generator
            Seeded by the run's seed.

        Returns
        -------
        array of shape (k, n)
            As from `matrix`. A class with no training rows never wins, and its row may be zeros.
        """
        raise NotImplementedError

    def length(self, classes: int) -> int | None:
        """The number of columns for this many classes, or None if only building it will tell.

        A code that is designed from data gives the most that it can have.
        """
        return None

    def varies_by_fold(self, classes: int) -> bool:
        """Whether each set of training rows gets its own code, by `code_for_rows`."""
        nearest = next(vars(c) for c in type(self).__mro__ if {"matrix", "design"} & set(vars(c)))
        return "matrix" not in nearest  # With both, `design` is a helper of the class's own.

    def code_for_labels(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        """The checked code from `matrix`."""
        require(
            not self.varies_by_fold(len(labels)),
            f"code '{self}' is designed from training rows, so it needs {argument('data')} "
            "(in Python, see design_code)",
        )
        cells = self.matrix(len(labels), rng)
        return Code(checked(cells, len(labels), f"code '{self}'"), str(self))

    def code_for_rows(self, training: TrainingSet, rng: np.random.Generator) -> Code:
        """The checked code from `design`."""
        has_rows = np.bincount(training.y, training.weights, training.classes) > 0
        left_out = tuple(np.flatnonzero(~has_rows).tolist())
        if has_rows.sum() == 1:  # There is nothing to separate, as can happen in a tiny inner fold.
            return Code(has_rows[:, None].astype(np.int8), str(self), left_out=left_out)
        matrix = checked(self.design(training, rng), training.classes, f"code '{self}'", left_out)
        return Code(matrix, str(self), left_out=left_out)


@dataclass(frozen=True)
class Given(Coder):
    """A code that is already made."""

    code: Code

    def __str__(self) -> str:
        return self.code.spec

    def code_for_labels(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        """The code, checked against the number of labels."""
        matrix = checked(self.code.matrix, len(labels), "the code", self.code.left_out)
        return replace(self.code, matrix=matrix)


CodeLike = str | Coder | Code | ArrayLike | None


def as_code(cells: Code | ArrayLike) -> Code:
    """A user's matrix as a checked code. A code passes through."""
    if isinstance(cells, Code):
        return cells
    return Code(checked(cells, len(cells) if isinstance(cells, Sized) else 0, "the code"), "own")


def named_coder(spec: CodeLike) -> Coder | None:
    """None for the default code, which depends on the number of classes."""
    if isinstance(spec, str | Coder):
        return None if spec in ("", "default", "auto") else Coder.parse(spec)
    return None if spec is None else Given(as_code(spec))


def coder_for(spec: CodeLike, classes: int) -> Coder:
    """The coder that a spec names, or the default one for this many classes."""
    if coder := named_coder(spec):
        return coder
    if classes <= 8:
        return Coder.parse("exhaustive")
    # Up to 2^m classes fit the simplex-like code of length 2^m - 1, whose rows are far apart.
    return Coder.parse(f"bch:{min(255, max(63, 2 ** (classes - 1).bit_length() - 1))}")


def check_length(spec: str, length: int | None, classes: int, max_columns: int) -> None:
    """Refuses a code that is over the limit."""
    if length is not None and length > max_columns:
        count = f"{length:,}" if length < 10**18 else f"over 10^{int(length.bit_length() * 0.3)}"
        raise InputError(
            f"code '{spec}' has {count} columns for {classes} classes, over the limit of "
            f"{max_columns:,}; use a shorter one, such as bch:63, ovo or sampled:1000, "
            f"or raise {argument('max_columns')}"
        )
    most_cells = 1000 * max(max_columns, MAX_COLUMNS)
    if length is not None and length * classes > most_cells:
        raise InputError(
            f"code '{spec}' has {length:,} columns for {classes:,} classes, over the limit of "
            f"{most_cells:,} cells; use a shorter one, such as random:100, leave out the classes "
            f"with no rows with {argument('drop_empty_classes')}, "
            f"or raise {argument('max_columns')}"
        )


def make_code(
    spec: CodeLike,
    classes: int | Sequence[str],
    *,
    seed: int = 1,
    max_columns: int = MAX_COLUMNS,
) -> Code:
    """The code that a spec names.

    Parameters
    ----------
    spec : str, Coder, matrix or None
        A spec such as "bch:31". None is the default code.
    classes : int or list of str
        The number of classes, or their labels, which a labelled code file needs.
    seed : int, default 1
        Seeds a random code.
    max_columns : int, default 100000
        A longer code is refused before it is built.

    Returns
    -------
    Code

    Raises
    ------
    InputError
        If the code cannot be built for these classes, is too long, or is designed from data.

    Examples
    --------
    >>> wekaecoc.make_code("ternary:2", 3).matrix.tolist()
    [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]
    """
    numbered = isinstance(classes, int | np.integer)
    require(
        numbered or (isinstance(classes, Collection) and not isinstance(classes, str)),
        "give the number of classes or their labels, as in make_code(spec, load('glass').labels)",
    )
    k = int(classes) if isinstance(classes, int | np.integer) else len(classes)
    require(k >= 2, "a code needs at least 2 classes")
    coder = coder_for(spec, k)
    check_length(str(coder), coder.length(k), k, max_columns)
    labels = [""] * k if numbered else list(classes)  # type: ignore[arg-type]
    code = coder.code_for_labels(labels, seeded(seed))
    check_length(code.spec, code.columns, k, max_columns)
    return code


def draw_until_valid(coder: Coder, classes: int, draw: Callable[[], Ints]) -> Ints:
    """Draws whole matrices until one has distinct rows, within a bound."""
    for _ in range(1000):
        if not flaw(matrix := draw()):
            return matrix
    raise InputError(f"code '{coder}' did not tell {classes} classes apart; give it more columns")
