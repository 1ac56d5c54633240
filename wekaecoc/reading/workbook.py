"""The cells of a sheet in an Excel workbook. They then follow the rules of a text table."""

import io
import re
import warnings
import zipfile
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import iterparse

import pandas as pd

from wekaecoc.arrays import Ints
from wekaecoc.data.dataset import Origin
from wekaecoc.errors import InputError, argument, require, user_path
from wekaecoc.reading import files
from wekaecoc.reading.columns import Records, as_labels, is_numeric
from wekaecoc.reading.options import Reading, listed, short

Grid = dict[int, dict[int, object]]
"""The cells that hold anything, by row and column from 1. `...` is a formula with no value."""

_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_MOST_EMPTY_CELLS, _EMPTY_PER_FILLED = 2_000_000, 20


def _shown(value: object, mark: str = ".") -> str:
    """A cell as text. Booleans are spelt as in Excel's CSV."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value).replace(".", mark)
    return str(value).upper() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Sheet:
    """A sheet's rows by number, all of one width. Its methods are those of `Text`."""

    source: str
    rows: dict[int, list[object]]
    separator = None

    def starts_with_quote(self, line: int) -> bool:
        return False

    def records(self, start: int, *, strict: bool = False) -> Records:
        for line in range(start, max(self.rows) + 1):
            row = self.rows.get(line, ["", ""])
            yield line, [f"={line},{n}" if v is ... else _shown(v) for n, v in enumerate(row)]

    def _values(self, lines: Ints, position: int) -> list[object]:
        return [self.rows[n][position] if n in self.rows else "" for n in lines[lines > 0].tolist()]

    def samples(self, lines: Ints, positions: Mapping[str, int]) -> Iterator[dict[str, list[str]]]:
        """A stored fraction is left out, since only text has a decimal mark."""
        yield {
            name: [_shown(v).strip() for v in self._values(lines, at) if not isinstance(v, float)]
            for name, at in positions.items()
        }

    def columns(
        self,
        lines: Ints,
        positions: Mapping[str, int],
        numeric: Collection[str],
        mark: str,
        missing: Collection[str],
    ) -> dict[str, pd.Series]:
        """In a column of numbers, a stored one is spelt with the text's `mark`, and so is kept."""
        index, columns = pd.Index(lines[lines > 0], name="line"), {}
        for name, position in positions.items():
            values = self._values(lines, position)
            cells = [_shown(value).strip() for value in values]
            if mark != "." and name in numeric and is_numeric(cells):
                cells = [_shown(value, mark) for value in values]
            columns[name] = as_labels(pd.Series(cells, index, object), ["", "?", *missing])
        return columns

    def check_formulas(self, start: int, positions: Mapping[str, int]) -> None:
        """Refuses a formula with no saved value in these columns, from this line on."""
        for line, row in self.rows.items():
            for name, position in positions.items():
                if row[position] is ... and line >= start:
                    raise InputError(
                        f"{self.source}, line {line}: a formula in {short(name)} has no saved "
                        "value; open the file in a spreadsheet program, recalculate it and save it"
                    )


def _fill_down(grid: Grid, merged: Iterable[tuple[int, int, int, int]]) -> None:
    """Gives each merged cell's value to the rows that it spans, but for those that are blank."""
    lines = sorted(grid)
    for column, top, _, bottom in merged:
        for line in lines[bisect_right(lines, top) : bisect_right(lines, bottom)]:
            grid[line][column] = grid.get(top, {}).get(column, "")


def _grid(sheet: Any, *, is_uncalculated: bool) -> Grid:
    """A sheet's cells. openpyxl's own iterators would fill in every cell up to the farthest one."""
    from openpyxl.utils import range_boundaries
    from openpyxl.worksheet._reader import WorkSheetParser

    book, grid, formulas, merged = sheet.parent, Grid(), [], []
    formats = book.epoch, book._date_formats, book._timedelta_formats
    parser = WorkSheetParser(None, sheet._shared_strings, True, *formats)
    for _, element in iterparse(sheet._get_source()):
        if element.tag == f"{_XML}mergeCell":
            merged.append(range_boundaries(element.attrib["ref"]))
        elif element.tag == f"{_XML}row":
            line, cells = parser.parse_row(element)
            for cell, xml in zip(cells, element, strict=True):
                value = "#N/A" if cell["data_type"] == "e" else cell["value"]
                if xml.find(f"{_XML}f") is not None:
                    formulas.append((line, cell["column"], value))
                    is_empty_text = xml.get("t") == "str" and xml.find(f"{_XML}v") is not None
                    value = ... if value is None and not is_empty_text else value
                if value is not None and value != "":
                    grid.setdefault(line, {})[cell["column"]] = value
            element.clear()
    # Some writers save 0 for every formula, and ask the spreadsheet program to calculate them.
    if is_uncalculated and all(value == 0 for *_, value in formulas):
        for line, column, _ in formulas:
            grid[line][column] = ...
    _fill_down(grid, merged)
    return grid


def _grids(content: bytes, source: str) -> dict[str, Grid]:
    """The cells of each sheet that has any."""
    import openpyxl

    limit, archive = files.MAX_EXPANDED_BYTES, zipfile.ZipFile(io.BytesIO(content))
    require(
        sum(entry.file_size for entry in archive.infolist()) <= limit,
        f"{source} expands to more than {limit >> 20} MB, the limit for compressed files; "
        "save its sheet as CSV",
    )
    # openpyxl takes fullCalcOnLoad for true where the file does not give it.
    parts = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
    is_uncalculated = any(re.search(rb"fullCalcOnLoad=.(1|true)", part) for part in parts)
    # openpyxl warns of styles and extensions that it drops, which hold no values.
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
        grids = {s.title: _grid(s, is_uncalculated=is_uncalculated) for s in book.worksheets}
    return {title: grid for title, grid in grids.items() if grid}


def _chosen(grids: dict[str, Grid], reading: Reading) -> str:
    """The sheet to read. A test file gets training's option, so its only sheet will do as well."""
    name, like = reading.options.sheet, reading.like
    trained = Origin() if like is None else like.origin
    alone = ", or save the test sheet as a file of its own" if trained.sheet else ""
    if name is not None and name in grids:
        if len(grids) > 1 and trained.sheet == name and reading.shares_flags:
            book = user_path(str(trained.source))
            require(
                not (book.is_file() and book.samefile(reading.source)),
                f"{reading.source}: the test rows would be those of training, the sheet {name}; "
                "save the test sheet as a file of its own",
            )
        return name
    largest = max(grids, key=lambda title: sum(map(len, grids[title].values())))
    if len(grids) > 1 or (name is not None and like is None):
        fault = "has several sheets" if name is None else f"has no cells in a sheet '{name}'"
        way = f"name one of {listed(list(grids))}, as in {argument('sheet', largest)}"
        raise InputError(f"{reading.source} {fault}; {way}{alone}")
    if name is not None:
        reading.note(f"it has no sheet '{name}', so its only one is read, {largest}")
    return largest


def read_sheet(content: bytes, reading: Reading) -> Sheet:
    """The sheet that the options name, or else the only one that holds anything."""
    with files.read_by("openpyxl", "excel", reading.source, "a spreadsheet"):
        grids = _grids(content, reading.source)
    require(grids, f"{reading.source}: the file is empty")
    name = reading.origin.sheet = _chosen(grids, reading)
    grid = grids[name]
    columns = sorted(set().union(*grid.values()))
    if reading.options.no_header:  # Columns are then known by their position, so empty ones stay.
        columns = list(range(columns[0], columns[-1] + 1))
    filled = sum(map(len, grid.values()))
    require(
        len(grid) * len(columns) <= _MOST_EMPTY_CELLS + _EMPTY_PER_FILLED * filled
        and max(grid) <= 1 << 20,
        f"{reading.source}: the sheet {name} reaches row {max(grid)} and column {columns[-1]}, "
        f"but has only {filled} cells; remove the stray ones, or save it as CSV",
    )
    rows = {line: [cells.get(column, "") for column in columns] for line, cells in grid.items()}
    return Sheet(reading.source, rows)
