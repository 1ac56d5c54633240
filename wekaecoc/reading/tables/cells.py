"""A text table's header and cells. The csv module checks the rows, and pandas converts them."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekaecoc.arrays import Ints
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.options import Findings, Options, counted
from wekaecoc.reading.tables import dialect
from wekaecoc.reading.tables.columns import looks_numeric

WRAPPED = (
    "the whole line is one cell, in quotes; remove the quotes around each line, "
    "or split the text into columns in a spreadsheet"
)
_SAMPLE_ROWS, _SAMPLE_CELLS = 500, 20_000
_CHUNK_CELLS = 1 << 22
# Before 3.1, pandas could be out by the last bit of a number unless it was asked not to be.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)


def _records(content: bytes, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, from 1, and its cells. Bad quoting raises csv.Error(line)."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(content), 2**31 - 1)))
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="\n")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(line) from None


def _sample(content: bytes, separator: str) -> dict[int, list[str]]:
    """The first records that hold anything, by line."""
    sample, size = {}, 0
    for line, cells in _records(content, separator, strict=False):
        if any(stripped := [cell.strip() for cell in cells]):
            sample[line], size = stripped, size + len(cells)
        if len(sample) >= _SAMPLE_ROWS or (size > _SAMPLE_CELLS and len(sample) >= 30):
            break
    return sample


@dataclass(frozen=True)
class Text:
    """A table's header, and its rows in standard quoting."""

    header: list[str] | None
    content: bytes
    """The rows alone."""
    first_line: int
    """The file's line on which `content` starts, from 1."""
    separator: str
    skipped: int
    """How many of the file's lines stand above the table."""
    titles: int
    """How many of those were found to be titles."""
    between: list[list[str]]
    """What was skipped between the header and the rows."""
    top: list[list[str]]
    """The first rows that hold anything."""


def find_table(text: str, is_tsv: bool, options: Options, source: str, *, single: bool) -> Text:
    """Where a file's table starts, and how it is written. `single` allows WEKA's ' quotes."""
    skipped = min(options.skip_lines or 0, len(text))
    text = (text.removesuffix("\n") + "\n").split("\n", skipped)[-1]
    text = text.replace("\n\ufeff", "\n")  # Files that were joined bring their byte-order marks.
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t| ]*\n', text, re.IGNORECASE):
        text = "\n" + text[declared.end() :]
    if options.separator is not None:
        separator = dialect.given_separator(options.separator)
    elif declared:
        separator = declared[1]
    else:
        separator = "\t" if is_tsv and "\t" in text else dialect.find_separator(text)
    if separator == dialect.SPACES:
        text = text if options.separator == " " else text.replace("\t", " ")
        text = "\n".join(line.strip(" ") for line in text.split("\n"))
    content = dialect.with_standard_quotes(text, separator, single=single).encode()
    sample = _sample(content, separator)
    below = f" below line {skipped}" if skipped else ""
    require(sample, f"{source}: the file is empty{below}")
    rows, titles = list(sample.values()), 0
    if options.skip_lines is None:
        titles = dialect.count_titles(rows, no_header=options.no_header)
    if (
        titles
        and options.separator
        and dialect.find_separator(text) not in (separator, dialect.SPACES)
    ):
        titles = 0  # Under the wrong separator, a header would pass for a title.
    above = list(sample)[titles] - 1
    content, skipped = content.split(b"\n", above)[-1], skipped + above
    if options.no_header:
        return Text(None, content, skipped + 1, separator, skipped, titles, [], rows[titles:])

    header = rows[titles]
    between, start = _below_header(content, separator, options.skip_after_header)
    content = content.split(b"\n", start - 1)[-1]
    top = list(_sample(content, separator).values())
    if top and _lacks_a_name_for_row_names(header, top, content.lstrip().startswith(b'"')):
        header = ["", *header]
    return Text(header, content, skipped + start, separator, skipped, titles, between, top)


def _below_header(content: bytes, separator: str, count: int) -> tuple[list[list[str]], int]:
    """The `count` records that follow the first, and the line on which the rest starts."""
    between: list[list[str]] = []
    for line, cells in itertools.islice(_records(content, separator, strict=False), 1, None):
        if len(between) == count:
            return between, line
        between.append([cell.strip() for cell in cells])
    return between, content.count(b"\n") + 1


def _lacks_a_name_for_row_names(header: list[str], top: list[list[str]], is_quoted: bool) -> bool:
    """R's write.table gives the rows' names, which it quotes or counts, no cell in the header."""
    names = [cells[0] for cells in top]
    return (
        {len(cells) for cells in top} == {len(header) + 1}
        and any(cells[-1] for cells in top)
        and ((is_quoted and len(set(names)) == len(names)) or dialect.counts_up(names))
    )


@dataclass(frozen=True)
class Grid:
    """A table whose rows are known to fit its first line."""

    text: Text
    places: list[int]
    """Where the columns are among a row's cells. Margins and nameless empty columns are not."""
    lines: Ints
    """Each record's line in the file, or 0 for a blank one."""
    widest: int

    def top_cells(self, column: int) -> list[str]:
        """A column's cells in the first few rows."""
        place = self.places[column]
        return [cells[place] if place < len(cells) else "" for cells in self.text.top]

    def columns(
        self, numeric: Collection[int], mark: str, missing: Collection[str]
    ) -> list[pd.Series]:
        """Every column, indexed by line, with NaN for what is empty or `missing`.

        Those in `numeric` come as numbers if they hold nothing else, which is far quicker. The
        others come as categories of text, in order of first appearance.
        """
        in_c = self.text.separator.isascii()  # pandas' C parser takes no other separator.
        as_numbers = {self.places[column] for column in numeric if in_c}
        blanks = ["", "?", *missing]
        # pandas takes the table's width from the first line, and a blank one or a short one fails.
        ruler = self.text.separator.join("x" * self.widest).encode() + b"\n"
        chunks = pd.read_csv(
            io.BytesIO(ruler + self.text.content),
            sep=self.text.separator,
            header=0,
            names=range(self.widest),
            dtype={place: object for place in range(self.widest) if place not in as_numbers},
            decimal=mark,
            na_values=blanks,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=max(1, _CHUNK_CELLS // self.widest),
            **({"low_memory": False} if in_c else {"engine": "python"}),
            **({"float_precision": "round_trip"} if in_c and not _IS_EXACT else {}),
        )
        frame = pd.concat(chunks).set_axis(pd.Index(self.lines, name="line"))
        frame = frame if frame.index.all() else frame[frame.index > 0]
        columns = [frame[place] for place in self.places]
        plain = [
            column
            for column in numeric
            if columns[column].dtype.kind in "iuf" and not np.isinf(columns[column]).any()
        ]
        if len(plain) < len(numeric):
            return self.columns(plain, mark, missing)
        return [c if c.dtype.kind in "iuf" else _categories(c, blanks) for c in columns]


def _categories(column: pd.Series, blanks: Collection[str]) -> pd.Series:
    codes, distinct = pd.factorize(column.to_numpy())
    stripped = [cell.strip() for cell in distinct]
    kept = np.array([None if cell in blanks else cell for cell in stripped], object)
    new_codes, labels = pd.factorize(kept)
    codes = np.append(new_codes, -1)[codes]
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object)), column.index)


def if_no_row(line: int, count: int, options: Options) -> str:
    """How to get past a line, for a message. With it, `count` lines follow the header."""
    if options.no_header:
        return f"; or remove what is no row, or give {argument('skip_lines')} to skip it"
    return (
        f"; or give {argument('skip_after_header', count)} if the rows start further down, "
        f"or {argument('skip_lines', line - 1)} if this is the header"
    )


def _misfit(cells: list[str], width: int, separator: str) -> str:
    if len(cells) == 1 and separator in cells[0]:
        return WRAPPED
    if len(cells) < width:
        fault = f"too few values for the {width} columns; write ? for a missing one"
    else:
        fault = (
            f"too many values, {len(cells)} where the first line has {width}; "
            "quote a cell that holds the separator or a decimal comma"
        )
    if separator == "\t" and "" in cells:
        fault += f"; or give {argument('separator', 'space')} if tabs only align the columns"
    return fault + f"; or check {argument('separator')}" * (width == 1)


def _fault(cells: list[str], first: list[str], needed: int, text: Text) -> str | None:
    """What is wrong with a row, if anything. It takes `needed` cells to reach the last name."""
    if len(cells) < needed:
        return _misfit(cells, needed, text.separator)
    if len(cells) > len(first) and "".join(cells[len(first) :]).strip():
        return _misfit(cells, len(first), text.separator)
    if (
        cells[needed - 1].strip() == first[needed - 1]
        and text.header
        and [cell.strip() for cell in cells[:needed]] == first[:needed]
        and not all(map(looks_numeric, filter(None, first)))  # Such names may well equal a row.
    ):
        return (
            "the header comes again; remove this line, "
            f"or give {argument('no_header', True)} if both are rows"
        )
    return None


def check_rows(text: Text, options: Options, found: Findings) -> Grid:
    """Refuses a row with too few or too many cells, either of which pandas would let through."""
    skipping = f" and {counted(options.skip_after_header, 'line')} more" * bool(text.between)
    require(text.top, f"{found.source}: the file has no rows below its header{skipping}")
    first = text.header or text.top[0]
    width, widest, lines = len(first), len(first), list[int]()
    empty = {place for place, cell in enumerate(first) if not cell}
    needed = max(set(range(width)) - empty) + 1

    def refusal(line: int, fault: str) -> InputError:
        line += text.first_line - 1
        if sum(map(bool, lines)) < 3:
            fault += if_no_row(line, options.skip_after_header + len(lines) + 1, options)
        return InputError(f"{found.source}, line {line}: {fault}")

    try:
        for line, cells in _records(text.content, text.separator, strict=True):
            is_filled = (cells and cells[0].strip()) or "".join(cells).strip()
            if is_filled and (fault := _fault(cells, first, needed, text)):
                raise refusal(line, fault)
            lines.append(text.first_line + line - 1 if is_filled else 0)
            widest = max(widest, len(cells))
            if empty:
                empty -= {place for place in empty if "".join(cells[place : place + 1]).strip()}
    except csv.Error as error:
        raise refusal(
            error.args[0],
            "a quoted cell is not closed, or text follows its closing quote; "
            "write a quote inside a cell twice",
        ) from None
    places = [place for place in range(width) if place not in empty]
    if options.no_header:  # Columns are known by their place, so an empty one must keep its own.
        places = list(range(places[0], places[-1] + 1))
    if text.titles:
        found.note(
            f"skipped {counted(text.titles, 'line')} of title, above line {text.skipped + 1}"
        )
    return Grid(text, places, np.array(lines), widest)
