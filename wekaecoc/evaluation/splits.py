"""Which rows train and which test."""

import copy
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Ints, seeded
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.editing import with_origin
from wekaecoc.data.rows import Rows, Split, assign_groups
from wekaecoc.errors import DataWarning, InputError, argument, require, whole_number
from wekaecoc.evaluation.groups import Groups, grouped_rows, groups_setting, refuse_shared_groups
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.reading.load import as_dataset
from wekaecoc.reading.options import listed

DEFAULT_FOLDS = 10
GIVEN_PAIRS = "the given pairs of rows"


@runtime_checkable
class Splitter(Protocol):
    """A scikit-learn splitter, such as `StratifiedKFold`."""

    def get_n_splits(self, X: Any, y: Any, groups: Any) -> int:
        """How many splits there are."""

    def split(self, X: Any, y: Any, groups: Any) -> Iterable[tuple[Any, Any]]:
        """Each split's training rows and test rows, numbered from 0."""


Folds = int | ArrayLike | Splitter | Iterable[tuple[ArrayLike, ArrayLike]]
"""A number of folds, each row's fold number, a splitter, or what a splitter yields."""


@dataclass(frozen=True)
class Splits:
    """A way to test on a data set. Each split is made when it is reached, to spare memory."""

    data: Dataset
    """What the learner sees: the data without an attribute that gave the groups."""
    count: int
    make: Callable[[], Iterator[Split]]
    way: dict[str, Any]
    """How the rows were split, by the names of `evaluate`'s arguments. `folds_from` says what gave
    the folds, where WEKA did not assign them."""

    @property
    def settings(self) -> dict[str, Any]:
        """What repeats the reading and the splitting, for the record."""
        return {**self.data.origin.settings, **self.way}

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Split]:
        return self.make()


def make_splits(
    data: Dataset,
    *,
    test: object = None,
    folds: Folds = DEFAULT_FOLDS,
    seed: int = 1,
    split: float | None = None,
    preserve_order: bool = False,
    groups: Groups = None,
) -> Splits:
    """Folds, a percentage split, or all the rows against those of a test set.

    Parameters
    ----------
    data : Dataset
    test, folds, seed, split, preserve_order, groups
        As in `evaluate`.

    Returns
    -------
    Splits
        Check a scheme against its `data`, which lacks the attribute of the groups.

    Raises
    ------
    InputError
        If the arguments do not go together, or the rows cannot fill the splits.

    Examples
    --------
    >>> [(len(train), len(test)) for train, test in make_splits(wekaecoc.load("zoo"), split=66)]
    [(67, 34)]
    """
    rows, seed = grouped_rows(data, groups), whole_number(seed, "seed")
    way: dict[str, Any] = {
        "folds": None,
        "test": None,
        "split": None,
        "folds_from": None,
        "preserve_order": bool(preserve_order),
        "groups": groups_setting(data, groups),
    }
    is_count = not isinstance(folds, Splitter) and (np.isscalar(folds) or folds is None)
    require(
        split is not None or not preserve_order,
        f"{argument('preserve_order', True)} goes with {argument('split')}",
    )
    has_folds = not is_count or folds not in (DEFAULT_FOLDS, None)
    given = {"test": test is not None, "split": split is not None, "folds": has_folds}
    ways = [argument(name) for name, is_given in given.items() if is_given]
    require(len(ways) < 2, f"{' and '.join(ways)} are different ways to test; give one of them")

    if test is not None:
        test_data = as_dataset(test, like=rows.data)
        refuse_shared_groups(data, groups, test)
        only = Split(rows, WekaRows.whole(test_data, rows.title))
        way["test"] = test_data.origin.source or test_data.name
        return Splits(rows.data, 1, lambda: iter([only]), way)
    if split is not None:
        only = _percentage_split(rows, split, preserve_order, seed)
        noted = _noting_untrained_classes(only)
        return Splits(noted, 1, lambda: iter([only]), way | {"split": float(split)})
    if is_count:
        count = whole_number(folds, "folds")
        rows.check_folds(count)
        noted = _noting_lone_groups(rows)
        return Splits(noted, count, lambda: rows.folds(count, seed), way | {"folds": count})
    count, pairs, source = _given_folds(rows, folds, seed)
    way |= {"folds": count, "folds_from": source}

    def make() -> Iterator[Split]:
        for number, (train, tested) in enumerate(pairs(), 1):
            yield _checked(rows, train, tested, f"fold {number}")

    require(next(make(), None) is not None, f"{argument('folds')} gives no split")
    return Splits(rows.data, count, make, way)


def _percentage_split(rows: WekaRows, percent: float, preserve_order: bool, seed: int) -> Split:
    """As in WEKA, the rows are shuffled and the first of them train, with no stratifying."""
    require(
        isinstance(percent, Real) and 0 < percent < 100,
        f"{argument('split')} takes the percentage of rows to train on, above 0 and below 100",
    )
    name, given = rows.data.name, argument("split", int(percent) if percent % 1 == 0 else percent)
    require(
        percent >= 1,
        f"{given} would train on under 1% of the rows; it is a percentage, "
        f"so for {100 * percent:g}% give {100 * percent:g}",
    )
    order = np.arange(len(rows)) if preserve_order else rows.shuffled(seed)
    size = math.floor(len(rows) * float(percent) / 100 + 0.5)
    if rows.groups is None:
        trains = np.arange(len(rows)) < size
    else:
        rows.check_groups(2, given)
        if preserve_order:  # Groups are numbered as they appear, and the first of them train.
            ends = np.cumsum(np.bincount(rows.groups))[:-1]
            trains = rows.groups <= np.abs(ends - size).argmin()
        else:
            shares = np.array([percent, 100 - percent], float) / 100
            trains = assign_groups(rows.groups, rows.true_classes, shares, seeded(seed))[order] == 0
    train, test = (rows.take(order[part], "the training split") for part in (trains, ~trains))
    for part, purpose in ((train, "train"), (test, "test")):
        require(
            len(part.labelled()),
            f"{name}: {given} leaves no row with a class to {purpose} on; "
            "it is a percentage, such as 66",
        )
    return Split(train, test)


def _with_note(data: Dataset, warning: str, share_of_test_rows: float) -> Dataset:
    """Keeps a warning about classes that are tested but never trained on, for the report.

    A few such rows are part of a fair test. Most are a mistake, or else a test of a reject rule.
    """
    note = f"{data.name}: {warning}"
    if share_of_test_rows > 0.5:
        warnings.warn(note, DataWarning, stacklevel=4)
    return with_origin(data, notes=(*data.origin.notes, note))


def _noting_untrained_classes(split: Split) -> Dataset:
    data, tested = split.train.data, split.test.labelled().true_classes
    if not len(unseen := np.setdiff1d(tested, split.train.true_classes)):
        return data
    labels = listed([data.labels[number] for number in unseen])
    warning = f"the split has test rows but no training rows of the class {labels}"
    return _with_note(data, warning, np.isin(tested, unseen).mean())


def _noting_lone_groups(rows: Rows) -> Dataset:
    if (known := rows.labelled()).groups is None:
        return rows.data
    classes = np.unique(np.column_stack([known.true_classes, known.groups]), axis=0)[:, 0]
    if not len(lone := np.flatnonzero(np.bincount(classes) == 1)):
        return rows.data
    warning = (
        f"one group holds all the rows of the class {listed([rows.data.labels[c] for c in lone])}, "
        "so the fold that tests them has none to train on"
    )
    return _with_note(rows.data, warning, np.isin(known.true_classes, lone).mean())


_Pairs = Callable[[], Iterable[tuple[Any, Any]]]
"""Gives each fold's training indices and test indices, the same on every call."""


def _given_folds(rows: Rows, folds: Any, seed: int) -> tuple[int, _Pairs, str]:
    """How many there are, their rows, and what the record calls them."""
    if isinstance(folds, Splitter):
        return *_from_splitter(rows, folds, seed), " ".join(repr(folds).split())
    items = list(folds) if np.iterable(folds) else []
    if items and all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        return len(items), lambda: items, GIVEN_PAIRS
    return *_from_numbers(rows, items), "each row's fold number"


def _is_fold_number(value: object) -> bool:
    return isinstance(value, Real) and -1 <= float(value) < 2**63 and float(value).is_integer()


def _from_numbers(rows: Rows, given: list[Any]) -> tuple[int, _Pairs]:
    """As in scikit-learn's PredefinedSplit, a row of fold -1 always trains."""
    require(
        len(given) == len(rows) and all(_is_fold_number(n) for n in given),
        f"{argument('folds')} takes a number of folds, a scikit-learn splitter, or a whole number "
        f"from -1 up for each of the {len(rows)} rows",
    )
    numbers = np.array(given, np.int64)
    folds = np.unique(numbers[numbers >= 0])

    def pairs() -> Iterator[tuple[Ints, Ints]]:
        for fold in folds:
            yield np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold)

    return len(folds), pairs


def _from_splitter(rows: Rows, given: Splitter, seed: int) -> tuple[int, _Pairs]:
    """The splitter sees the row numbers as X, with the classes and the groups."""
    arguments = np.arange(len(rows))[:, None], rows.true_classes, rows.groups
    splitter: Any = copy.deepcopy(given)
    if getattr(splitter, "random_state", 0) is None:  # Or else each scheme might get other folds.
        splitter.random_state = seed % 2**32

    def refusal(error: Exception) -> InputError:
        return InputError(f"{type(given).__name__} cannot split {rows.data.name}: {error}")

    def pairs() -> Iterator[tuple[Any, Any]]:
        try:  # Splitting uses up a RandomState, so a copy does it.
            yield from copy.deepcopy(splitter).split(*arguments)
        except ValueError as error:
            raise refusal(error) from error

    try:
        return int(splitter.get_n_splits(*arguments)), pairs
    except ValueError as error:
        raise refusal(error) from error


def _checked(rows: Rows, train: ArrayLike, test: ArrayLike, title: str) -> Split:
    """A split that the user made, unless it would test on what it trains on."""
    parts = [np.asarray(train), np.asarray(test)]
    where = f"{title} of {argument('folds')}"
    for indices, purpose in zip(parts, ("train", "test"), strict=True):
        require(indices.size, f"{where} has no rows to {purpose} on")
        require(
            indices.ndim == 1
            and indices.dtype.kind in "iu"
            and 0 <= indices.min() <= indices.max() < len(rows),
            f"{where} must give its rows by number, from 0 to {len(rows) - 1}",
        )
    require(not np.isin(parts[1], parts[0]).any(), f"{where} tests on rows that it trains on")
    require(
        rows.groups is None or not np.isin(rows.groups[parts[1]], rows.groups[parts[0]]).any(),
        f"{where} trains and tests on rows of one group, which {argument('groups')} forbids",
    )
    return Split(rows.take(parts[0], title), rows.take(parts[1], title))
