"""The user's own matrix, from a CSV file."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.code import Code, checked
from wekaecoc.codes.coder import Coder
from wekaecoc.errors import InputError, require, user_path
from wekaecoc.files import note_input

_FLAGS = ("binary", "constant", "labelled", "unlabelled", "own-column")


def _is_entry(cell: str) -> bool:
    try:
        return float(cell) in (-1, 0, 1)
    except ValueError:
        return False


@dataclass(frozen=True)
class File(Coder):
    """Your own matrix, from a CSV file.

    It has one row per class, in the classes' order unless the first column holds their labels.

    Parameters
    ----------
    path : str
        The file.
    flags : tuple of str
        The words after the path: "binary", "constant", "labelled", "unlabelled", "own-column".

    Examples
    --------
    >>> wekaecoc.Coder.parse("file:code.csv,binary")
    File(path='code.csv', flags=('binary',))
    """

    name = "file"
    path: str
    flags: tuple[str, ...] = ()

    @classmethod
    def _from_text(cls, arguments: str) -> Self:
        parts = arguments.split(",")
        flags: list[str] = []
        while parts[-1] in _FLAGS:
            flags.insert(0, parts.pop())
        if not (path := ",".join(parts)):
            raise ValueError(arguments)
        return cls(path, tuple(flags))

    @classmethod
    def usage(cls) -> str:
        """How to write the spec."""
        return "file:PATH[,binary]"

    def __str__(self) -> str:
        return ",".join([f"file:{self.path}", *self.flags])

    def code_for_labels(self, labels: Sequence[str], rng: np.random.Generator) -> Code:
        """Reads the file, and puts its rows in the order of these labels."""
        rows = self._rows()
        labelled = self._is_labelled([row[0] for row in rows.values()], labels)
        matrix = np.array([self._cells(line, row[labelled:]) for line, row in rows.items()])
        require(
            len(rows) == len(labels),
            f"{self.path} has {len(rows)} rows, but there are {len(labels)} classes",
        )
        matrix = checked(self._signed(matrix), len(labels), f"the code in {self.path}")
        if labelled and any(labels):
            matrix = matrix[self._order([row[0] for row in rows.values()], labels)]
        code = Code(matrix, str(self), own_column="own-column" in self.flags)
        require(
            not code.own_column or np.array_equal(matrix, 2 * np.eye(len(labels)) - 1),
            f"{self.path}: own-column needs the one-against-all matrix, with class i as the +1 "
            "of column i",
        )
        require(
            "constant" in self.flags or not code.constant.any(),
            f"{self.path}: column {code.constant.argmax() + 1} of the code lacks a +1 or a -1; "
            f"remove it, or keep it with {self},constant",
        )
        return code

    def names_its_rows(self, labels: Sequence[str]) -> bool:
        """Whether the first column holds these labels, so that their order does not matter."""
        return self._is_labelled([row[0] for row in self._rows().values()], labels)

    def _rows(self) -> dict[int, list[str]]:
        """The rows that hold anything, by line number."""
        note_input(path := user_path(self.path))
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                reader = csv.reader(file, skipinitialspace=True)
                rows = {n: [cell.strip() for cell in row] for n, row in enumerate(reader, 1)}
        except OSError as error:
            raise InputError(f"cannot read the code {self.path}: {error.strerror}") from None
        except (UnicodeError, csv.Error):
            raise InputError(f"{self.path} is not UTF-8 text; save it as CSV in UTF-8") from None
        for row in rows.values():
            while row and not row[-1]:
                row.pop()
        rows = {line: row for line, row in rows.items() if row}
        require(rows, f"{self.path} is empty")
        width = len(next(iter(rows.values())))
        for line, row in rows.items():
            require(
                len(row) == width,
                f"{self.path}, line {line}: {len(row)} cells, where the first row has {width}; "
                "the file holds the matrix alone, with commas between cells",
            )
        require(
            width > 1 or all(_is_entry(row[0]) for row in rows.values()),
            f"{self.path} has one cell per line; separate the cells with commas",
        )
        return rows

    def _is_labelled(self, first_column: list[str], labels: Sequence[str]) -> bool:
        if "labelled" in self.flags or "unlabelled" in self.flags:
            return "labelled" in self.flags
        if not all(map(_is_entry, first_column)):
            return True
        require(
            sorted(first_column) != sorted(labels),
            f"{self.path}: the first column could be the class labels or part of the code; "
            f"write {self},labelled or {self},unlabelled",
        )
        return False

    def _cells(self, line: int, row: list[str]) -> list[int]:
        for cell in row:
            require(
                _is_entry(cell),
                f"{self.path}, line {line}: '{cell}' is not -1, 0 or 1; "
                "the file holds one row per class and no header",
            )
        return [int(float(cell)) for cell in row]

    def _signed(self, matrix: Ints) -> Ints:
        if "binary" in self.flags:
            require((matrix >= 0).all(), f"{self.path} holds a -1, so it is not a 0/1 matrix")
            return 2 * matrix - 1
        require(
            (matrix < 0).any(),
            f"{self.path} has no -1, and a 0 leaves a class out of a column; "
            f"if it is a 0/1 matrix, write {self},binary",
        )
        return matrix

    def _order(self, names: list[str], labels: Sequence[str]) -> list[int]:
        # A saved code has an apostrophe before any label that a spreadsheet would run.
        names = [name if name in labels else name.removeprefix("'") for name in names]
        for label in labels:
            require(
                label in names,
                f"{self.path}: its first column, read as labels, lacks the class '{label}'",
            )
        return [names.index(label) for label in labels]
