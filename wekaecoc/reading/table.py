"""A table, from a text file such as CSV or from a sheet, as a data set."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading import columns, frames, layout, matching, workbook
from wekaecoc.reading.delimited import SPACES, SPELT, Text, find_separator
from wekaecoc.reading.layout import Table
from wekaecoc.reading.options import Options, Reading, short

_NO_SEPARATOR = "\x1f"
"""A control character that no text holds."""


def _are_texts(text: str, table: Table, options: Options, like: Dataset) -> bool:
    """Whether a file has no column but training's one text. `table` is its reading as a table."""
    feature, *others = like.header.features
    if others or feature.kind != "string" or options.separator or options.ignore:
        return False
    by_spaces = table.cells.separator == SPACES
    if table.header is None:
        # Spaces separate cells only if they did in training, or if the texts are in quotes.
        needs_quotes = by_spaces and like.origin.separator != "space"
        split = [row for row in table.top.values() if len(row) > 1]
        split = [row for row in split if not needs_quotes or " " in "".join(row)]
        return 2 * len(split) <= table.titles + len(table.top)
    names = {"", *like.origin.ignored, *(attribute.name for attribute in like.attributes)}
    if len(table.header) > 1 and names.issuperset(table.header):
        return False
    first_line = text.split("\n", options.skip_lines or 0)[-1].lstrip().partition("\n")[0]
    return by_spaces or first_line.strip("\"' ") == feature.name


def _text_by_line(text: str, like: Dataset, reading: Reading, *, single_quotes: bool) -> Table:
    """The file as a table of one column."""
    text = re.sub(r'(?m)^""$', "?", text)  # So pandas writes an empty text, which is still a row.
    cells = Text.parse(text, _NO_SEPARATOR, reading.options.skip_lines, single_quotes=single_quotes)
    table = layout.find_table(cells, reading.options, reading.source)
    name = like.header.features[0].name
    way = f", or give {argument('no_header', True)} if it is a text"
    require(
        table.header in (None, [name]),
        f"{reading.source}: the first line is not the header, {short(name)}; "
        f"start the file with that{'' if reading.shares_flags else way}",
    )
    words = [re.split(r"[\s,;|]+", row[0]) for row in table.top.values()]
    if words and all(len(own) > 1 and own[-1] in like.labels for own in words):
        reading.warn(
            "each line is read as one text, though the lines end in a class; "
            f"if that is a column, give {argument('separator')}"
        )
    return table


def _in_text(text: str, is_tsv: bool, reading: Reading, *, single_quotes: bool) -> Table:
    options, like = reading.options, reading.like
    cells = Text.parse(
        text, options.separator, options.skip_lines, is_tsv=is_tsv, single_quotes=single_quotes
    )
    table = layout.find_table(cells, options, reading.source)
    # Under the wrong separator, a header would pass for a title.
    if table.titles and options.separator and find_separator(text) not in (cells.separator, SPACES):
        table = layout.find_table(cells, replace(options, skip_lines=0), reading.source)
    if like is not None and _are_texts(text, table, options, like):
        table = _text_by_line(text, like, reading, single_quotes=single_quotes)
    return layout.checked(table, reading)


def _in_either_quoting(text: str, is_tsv: bool, reading: Reading) -> Table:
    try:
        return _in_text(text, is_tsv, reading, single_quotes=True)
    except InputError:
        # In 't Zand,farmers' the apostrophes pair up as quotes would, but the row is then short.
        with suppress(InputError):
            if "'" in text:
                return _in_text(text, is_tsv, reading, single_quotes=False)
        raise


def read_text(text: str, is_tsv: bool, reading: Reading) -> Dataset:
    """A text table. `is_tsv` says that its suffix promises tabs."""
    table = _in_either_quoting(text, is_tsv, reading)
    separator = str(table.cells.separator)
    reading.origin.separator = reading.options.separator or SPELT.get(separator, separator)
    return _to_dataset(table, reading)


def read_sheet(content: bytes, reading: Reading) -> Dataset:
    """A sheet of the workbook that has this content."""
    table = layout.find_table(
        workbook.read_sheet(content, reading), reading.options, reading.source
    )
    return _to_dataset(layout.checked(table, reading), reading)


def _ignore_row_names(table: Table, names: Sequence[str], reading: Reading) -> None:
    """pandas and R write their rows' names in a first column that has no name itself."""
    top = table.top_cells(0)
    are_measured = any(columns.looks_numeric(cell) and not cell.isdecimal() for cell in top)
    are_names = not names[0] and len(set(top)) == len(top) and not are_measured
    if are_names and 0 not in reading.indices("ignore", names) | reading.indices("id", names):
        reading.note("column 1 has no name and names the rows, so it is left out")
        reading.ignore([1])


def _written(table: Table, column: int) -> NDArray[Any]:
    """A column's cells, as they stand in the file."""
    lines = set(table.lines.tolist())
    rows = (cells for line, cells in table.cells.records(table.start) if line in lines)
    return np.array(columns.cells_at(rows, table.positions[column]), object)


def _to_dataset(table: Table, reading: Reading) -> Dataset:
    cells, origin, options = table.cells, reading.origin, reading.options
    layout.check_width(table, reading)
    origin.has_header = table.header is not None
    origin.skipped_lines = tuple(map(tuple, table.skipped.values()))
    reading.options = replace(options, skip_lines=options.skip_lines or table.lines_above)
    if table.header is None:
        names = matching.names_by_position(len(table.positions), table.top_cells, reading)
    else:
        names = [table.header[position] for position in table.positions]
    _ignore_row_names(table, names, reading)
    indices = matching.columns_to_read(names, reading)
    positions = {name: table.positions[index] for name, index in indices.items()}
    if isinstance(cells, workbook.Sheet):
        cells.check_formulas(table.lines_above + 1, positions)
    layout.check_first_rows(table, positions.values(), reading)
    lines = pd.Index(table.lines[table.lines > 0], name="line")
    ids = {name: _written(table, at) for name, at in reading.id_indices(names).items()}
    if not table.top:
        return replace(frames.to_dataset({}, lines, reading), ids=ids)

    numeric = {n: at for n, at in positions.items() if reading.kinds.get(n, "numeric") == "numeric"}
    columns.find_decimal_mark(cells.samples(table.lines, numeric), cells.separator, reading)
    if any(re.fullmatch("(%.)+", one) for one in options.date_format):
        numeric = {}  # Such dates look like numbers, and must keep their leading zeros.
    read = cells.columns(table.lines, positions, numeric, origin.decimal, options.missing)
    for name, column in read.items():
        frames.find_dates(name, column, reading)
    typed = {name: columns.typed(name, column, reading) for name, column in read.items()}
    return replace(frames.to_dataset(typed, lines, reading), ids=ids)
