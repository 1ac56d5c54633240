"""Columns of a table that give its class away, so that a model would score well on noise.

Nobody has declared which of a table's columns are attributes, so three kinds are refused: a copy
of the class, a column that follows rows which are sorted by class, and one that marks groups of
rows, as a patient's number does. Each test sorts a column a few times, and does no more.

Test rows that have a copy among their training rows flatter a model too, and are counted.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, Split
from wekaecoc.errors import InputError, argument
from wekaecoc.reading.options import listed

_EVIDENCE = 10
"""A pattern that fewer rows than this could have broken may be chance."""
_SLIPS = 0.03
"""The share of errors that a copy of the class may have."""
_FEWEST_GROUPS = 15
"""A column with fewer shared values is taken for an ordinary category."""
_NEARLY_ALWAYS = 0.8
"""How far rows of a group agree on their class, where 0 is by chance and 1 is always."""
_ENOUGH_TEST_ROWS = 2000
"""So many show whether a run parts groups. Leave-one-out need not be gone through."""


def _ranks(values: Floats | Ints) -> Floats:
    """Equal values get their mean rank."""
    _, which, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - sizes / 2)[which])


def _changes_by_chance(classes: Ints) -> float:
    """How many more changes of class a shuffled sequence has than a sorted one."""
    sizes = np.bincount(classes)
    return float(len(classes) - sizes @ sizes / len(classes) - (np.count_nonzero(sizes) - 1))


def _sortedness(classes: Ints) -> float:
    """1 where each class is one run, and about 0 where they are shuffled."""
    needless = np.count_nonzero(np.diff(classes)) - (len(np.unique(classes)) - 1)
    return 1 - needless / _changes_by_chance(classes) if needless else 1.0


@dataclass(frozen=True)
class _Column:
    """An attribute in the rows that have both a value and a class, in the table's order."""

    kind: str
    values: Floats
    classes: Ints

    @classmethod
    def of(cls, data: Dataset, index: int, rows: Ints) -> "_Column":
        attribute, values = data.attributes[index], data.column(index)[rows]
        known = np.isfinite(values)
        kind, values = attribute.kind, values[known]
        if kind == "string" and attribute.name in (data.origin.raw or ()):
            # These are labels, which each data set numbers in its own way.
            hashes = [crc32(text.encode(errors="surrogatepass")) for text in attribute.texts]
            kind, values = "nominal", np.array(hashes, float)[values.astype(np.intp)]
        return cls(kind, values, data.true_classes[rows][known])

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def _distinct(self) -> tuple[Floats, Ints, Ints]:
        return np.unique(self.values, return_inverse=True, return_counts=True)

    @property
    def sizes(self) -> Ints:
        """How many rows have each distinct value, from the least value up."""
        return self._distinct[2]

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.classes)

    @property
    def _class_count(self) -> int:
        return int(np.count_nonzero(self.class_sizes))

    @property
    def _minority(self) -> int:
        """How many rows are not of the commonest class."""
        return int(len(self) - self.class_sizes.max())

    @cached_property
    def _cells(self) -> tuple[Ints, Ints, Ints]:
        """The value, the class and the count of each cell in their table that is not empty."""
        width = len(self.class_sizes)
        cells, counts = np.unique(self._distinct[1] * width + self.classes, return_counts=True)
        return cells // width, cells % width, counts

    @property
    def _is_ordered(self) -> bool:
        return self.kind in ("numeric", "date")

    @property
    def mostly_repeats(self) -> bool:
        return bool(2 * np.count_nonzero(self.sizes == 1) < len(self))

    def commonest_classes(self) -> Ints:
        """That of each distinct value."""
        values, classes, counts = self._cells
        last_of_value = np.append(np.diff(values) > 0, True)
        return np.asarray(classes[np.lexsort((counts, values))][last_of_value])

    def _errors(self, side: Ints) -> float:
        """The errors of guessing from one side of `_cells`, over those of the commonest class."""
        largest = np.zeros(side.max() + 1, int)
        np.maximum.at(largest, side, self._cells[2])
        return float((len(self) - largest.sum()) / self._minority)

    def copies_class(self) -> bool:
        """Whether its values and the classes pair off, but for a slip in a few rows."""
        extra_values = len(self.sizes) - self._class_count
        if self._minority < _EVIDENCE or not 0 <= extra_values <= _SLIPS * self._minority:
            return False
        values, classes, _ = self._cells
        return max(self._errors(values), self._errors(classes)) <= _SLIPS

    def _trend(self) -> float:
        """The rank correlation with the rows' order, inside the classes.

        A measurement that parts the classes well rises from class to class, but not inside one.
        """
        starts = np.cumsum(self.class_sizes) - self.class_sizes
        middles = (starts + self.class_sizes / 2)[self.classes]
        by_value, by_row = (
            _ranks(self.classes * (len(self) + 1.0) + within) - middles
            for within in (_ranks(self.values), np.arange(len(self)))
        )
        spread = np.sqrt((by_value @ by_value) * (by_row @ by_row))
        return float(by_value @ by_row / spread) if spread else 0.0

    def _share_between_classes(self) -> float:
        """How much of the ranks' variance lies between the classes."""
        ranks = _ranks(self.values)
        means = np.bincount(self.classes, ranks) / np.maximum(self.class_sizes, 1)
        return float(means[self.classes].var() / ranks.var())

    def runs_through_classes(self) -> bool:
        """Whether neighbouring values have the same class, and not just equal ones."""
        return _sortedness(self.commonest_classes()) > 0.6

    def follows_sorted_rows(self) -> bool:
        """Whether it rises or falls with the rows, and its order sorts them by class.

        Labels have no order to learn from. If they repeat, they may mark groups.
        """
        distinct, _, sizes = self._distinct
        if not self._is_ordered or len(sizes) <= max(4, self._class_count):
            return False
        if _changes_by_chance(self.classes) < _EVIDENCE:
            return False
        rising = self.values if np.sign(np.diff(self.values)).sum() >= 0 else -self.values
        sortedness = _sortedness(self.classes[np.argsort(rising, kind="stable")])
        is_whole = self.kind == "numeric" and (distinct % 1 == 0).all()
        if is_whole and len(sizes) == len(self) and np.ptp(distinct) < 2 * len(self):
            return sortedness > 0.5  # A counter keeps the old order, even in shuffled rows.
        starts_again = is_whole and self.mostly_repeats and np.mean(np.diff(rising) == 1) > 0.9
        if starts_again:
            return _sortedness(self.classes) > 0.8 and self._share_between_classes() > 0.5
        # Rows that were sorted by a coarse measurement can come close to being sorted by class.
        least = 0.95 if self.mostly_repeats else 0.8
        if sortedness < least or self._errors(self._cells[0]) > 0.3:
            return False
        never_turns = (np.diff(rising) >= 0).all() and 2 * sizes.max() <= len(self)
        return self.runs_through_classes() and bool(never_turns or abs(self._trend()) > 0.9)

    def beyond_chance(self, agreement: float) -> float:
        """A share of pairs that agree on their class, as 0 where the classes' sizes explain it."""
        chance = self.class_sizes @ self.class_sizes / len(self) ** 2
        return float((agreement - chance) / (1 - chance)) if chance < 1 else 0.0

    def _agreement(self) -> float:
        """How often a row has the class of another with its value. Every value must be shared.

        Each row counts once, so that one very common value cannot outweigh the rest.
        """
        values, _, counts = self._cells
        return float(counts @ ((counts - 1) / (self.sizes[values] - 1)) / len(self))

    def marks_groups(self) -> bool:
        """Whether it has many values, mostly shared, and rows that share one share their class."""
        fewest = max(_FEWEST_GROUPS, self._class_count + 1)
        if self.kind == "string" or np.sum(self.sizes > 1) < fewest or not self.mostly_repeats:
            return False
        # Chance is judged among the rows that share a value, which may all be of a large class.
        shares = self.sizes[self._distinct[1]] > 1
        shared = _Column(self.kind, self.values[shares], self.classes[shares])
        if shared._minority < _EVIDENCE:
            return False
        if shared.beyond_chance(shared._agreement()) < _NEARLY_ALWAYS:
            return False
        # Neighbouring values of a measurement have the same class too. Patients' numbers do not.
        return not (self._is_ordered and self.runs_through_classes())


def _is_tested_on_again(index: int, splits: Iterable[Split]) -> bool:
    """Whether many test rows could get their class from training rows that have the same value."""
    tested = seen = 0
    right = 0.0
    for train, test in splits:
        known = _Column.of(train.data, index, train.labelled().indices)
        asked = _Column.of(test.data, index, test.labelled().indices)
        tested += len(test.labelled())
        if (is_seen := np.isin(asked.values, known.values)).any():
            positions = np.searchsorted(np.unique(known.values), asked.values[is_seen])
            agreement = np.mean(known.commonest_classes()[positions] == asked.classes[is_seen])
            seen += len(positions)
            right += len(positions) * known.beyond_chance(agreement)
        if tested >= _ENOUGH_TEST_ROWS:
            break
    return seen > tested / 5 and right > 0.6 * seen


def _parted(rows: Rows, markers: list[int], splits: Callable[[], Iterable[Split]]) -> list[int]:
    """Those of the columns whose groups are more than copies of rows, and are parted by the run."""
    # Of equal rows the first is kept. Copies alone would make every column mark groups.
    firsts = {rows.data.X[row].tobytes(): row for row in rows.indices[::-1]}
    distinct = np.sort(list(firsts.values()))
    return [
        index
        for index in markers
        if _Column.of(rows.data, index, distinct).marks_groups()
        and _is_tested_on_again(index, splits())
    ]


def _outlasts_groups(rows: Rows, index: int) -> bool:
    """Whether a column's order tells the classes of whole groups, if groups are kept whole."""
    if rows.groups is None:
        return True
    firsts = np.unique(np.column_stack([rows.groups, rows.true_classes]), axis=0, return_index=True)
    column = _Column.of(rows.data, index, rows.indices[firsts[1]])
    return len(column) > 0 and column.runs_through_classes()


def _suspects(rows: Rows) -> tuple[list[int], list[int], list[int]]:
    """The attributes that copy the class, that follow sorted rows, and that mark groups."""
    data, copies, counters, markers = rows.data, [], [], []
    for index, attribute in enumerate(data.attributes):
        if index == data.class_index or attribute.name in data.origin.meant:
            continue
        if len(column := _Column.of(data, index, rows.indices)) < _EVIDENCE:
            continue
        is_filled = 2 * len(column) > len(rows)
        if is_filled and column.copies_class():
            copies.append(index)
        elif column.follows_sorted_rows() and _outlasts_groups(rows, index):
            counters.append(index)
        elif is_filled and column.marks_groups():
            markers.append(index)
    return copies, counters, markers


def _refusal(data: Dataset, indices: list[int], fault: str, may_group: bool = False) -> InputError:
    names = [data.attributes[index].name for index in indices]
    every, them = ",".join(names[:12]), "it" if len(names) == 1 else "them"
    ways = [f"leave {them} out with {argument('ignore', every)}"]
    if_meant = f"if you mean to learn from {them}"
    if may_group:
        ways.append(f"keep each group whole with {argument('groups', names[0])}")
        if_meant = "if new rows will have the same values, as they would a breed or a brand"
    subject = listed(names) if len(names) == 1 else f"each of {listed(names)}"
    return InputError(
        f"{data.name}: {subject} {fault}; {', '.join(ways)}, "
        f"or give {argument('feature', every)} {if_meant}"
    )


def refuse_leaks(rows: Rows, splits: Callable[[], Iterable[Split]] | None = None) -> None:
    """Refuses a table or a frame that has a column which gives its class away.

    Parameters
    ----------
    rows : Rows
        All the rows of the training data, with their groups if they have any.
    splits : callable, optional
        Gives the run's splits. A run with none tests nothing, so a column may mark groups.

    Raises
    ------
    InputError
        If there is such a column, and `load` did not get it as a `feature`.
    """
    data, rows = rows.data, rows.labelled()
    if not data.origin.is_table:
        return
    copies, counters, markers = _suspects(rows)
    if copies:
        target = data.attributes[data.class_index].name
        raise _refusal(data, copies, f"is the class, {target}, under other names")
    if counters:
        fault = "follows the order of rows that were sorted by class, and so gives the class away"
        first = _Column.of(data, counters[0], rows.indices)
        raise _refusal(data, counters, fault, may_group=first.mostly_repeats)
    if splits and markers and (parted := _parted(rows, markers, splits)):
        fault = (
            "marks groups of rows that share their class, as a patient's number does, "
            "and this run would test on the groups that it trains on"
        )
        raise _refusal(data, parted, fault, may_group=True)


_hashes: WeakKeyDictionary[Dataset, Ints] = WeakKeyDictionary()
"""Each data set is hashed once, for all its folds."""


def has_copy(test: Rows, train: Rows) -> Flags:
    """For each test row, whether some training row has the same features."""
    trained_on = train.indices[(train.true_classes >= 0) & (train.weights > 0)]
    return np.isin(_row_hashes(test.data)[test.indices], _row_hashes(train.data)[trained_on])


def _row_hashes(data: Dataset) -> Ints:
    """The sum of a hash of each cell. A zero adds nothing, so sparse and dense rows agree."""
    if data in _hashes:
        return _hashes[data]
    sums = np.zeros(len(data), np.uint64)
    by_value = np.array([one.kind not in ("string", "relational") for one in data.header.features])
    if data.is_sparse:
        cells = data.X.tocoo()
        np.add.at(sums, cells.row, _cell_hashes(cells.data * by_value[cells.col], cells.col))
    else:
        for index in np.flatnonzero(by_value).tolist():
            sums += _cell_hashes(data.X[:, index], index)
    for index, attribute in enumerate(data.attributes):
        if attribute.kind == "string":  # A row holds an index into its own data set's texts.
            of_texts = np.array([*map(hash, attribute.texts), np.nan], float)
            text_indices = np.nan_to_num(data.column(index), nan=-1).astype(int)
            sums += _cell_hashes(of_texts[text_indices], len(data.attributes) + index)
        elif attribute.kind == "relational":  # No two bags count as the same.
            sums += _cell_hashes(data.column(index) + id(data), len(data.attributes) + index)
    _hashes[data] = sums
    return sums


def _cell_hashes(values: Floats, attributes: Ints | int) -> Ints:
    """Scrambles each value's bits together with its attribute's index."""
    bits = np.where(np.isnan(values), np.nan, values).astype(float).view(np.uint64)
    bits = bits + np.asarray(attributes, np.uint64)
    for _ in range(3):
        bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15
    return np.where(values == 0, 0, bits)
