"""A text table, such as CSV, as a data set."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError
from wekaecoc.reading import frames
from wekaecoc.reading.options import Findings, Options
from wekaecoc.reading.tables import cells, columns, dialect, layout, marks, texts, workbook
from wekaecoc.reading.tables.cells import Grid
from wekaecoc.reading.text import kind_of, name_of, read_bytes


def _table(text: str, path: Path, options: Options, like: Dataset | None, found: Findings) -> Grid:
    def attempt(*, single: bool) -> Grid:
        written = cells.find_table(text, kind_of(path) == ".tsv", options, str(path), single=single)
        if like is not None and texts.are_alone(text, written, options, like):
            written = texts.by_line(text, options, like, found, single=single)
        layout.check_header(written, options, like, found)
        return cells.check_rows(written, options, found)

    try:
        return attempt(single=True)
    except InputError:
        # In 't Zand,farmers' the apostrophes pair up as quotes would, but the row is then short.
        with suppress(InputError):
            if "'" in text:
                return attempt(single=False)
        raise


def read_sheet(path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A workbook's sheet as a data set."""
    mark = options.decimal or marks.trained_mark(like) or "."
    text = workbook.as_text(read_bytes(path), options.sheet, mark, like, found)
    return read(text, path, replace(options, separator="tab"), like, found)


def read(text: str, path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A table's text as a data set. The arguments `options` and `like` are those of `load`."""
    table, source = _table(text, path, options, like, found), found.source
    if like is None or len(like.attributes) > 2:
        layout.check_width(table, options, like, found)
    if table.text.header is None:
        names = layout.names_by_place(table, options, like, found)
    else:
        names = [table.text.header[place] for place in table.places]
        options = layout.without_row_names(table, names, options, found)
    if like is None:
        target, ignored = options.class_and_ignored(names, source)
        nominal, strings = options.nominal_and_string(names, source)
        frames.check_names(names, set(ignored), found)
        kept = sorted(set(range(len(names))) - set(ignored))
        may_be_numeric = set(kept) - {target, *nominal, *strings}
    else:
        kept = list(frames.matched(names, options, like, found).values())
        numeric = {attribute.name for attribute in like.attributes if attribute.kind == "numeric"}
        may_be_numeric = {column for column in kept if names[column] in numeric}

    layout.doubt_first_rows(table, kept, options, like, found)
    every, mark = marks.read_columns(table, may_be_numeric, options, like)
    if mark == marks.trained_mark(like):
        options = replace(options, decimal=mark)  # So the other one groups thousands.
    convert = columns.typed if like is None else columns.as_numbers
    converted = {}
    for place in kept:
        column = every[place].rename(names[place])
        is_pending = place in may_be_numeric and column.dtype == "category"
        column = convert(column, mark, options, found) if is_pending else column
        if like is None and column.dtype == "category" and place not in strings:
            column = columns.with_whole_numbers_merged(column, mark)
        converted[names[place]] = column
    frame = pd.DataFrame(converted, copy=False)

    if found.settings["format"] == "table":
        separator = dialect.SPELT.get(table.text.separator, table.text.separator)
        found.settings["separator"] = options.separator or separator
    found.settings |= {"decimal": mark, "skip_lines": options.skip_lines or table.text.skipped}
    with_numbers = [place for place in kept if converted[names[place]].dtype != "category"]
    marks.record_mark(table, with_numbers, options, found)
    if like is not None:
        return frames.fill(editing.without_rows(like, name_of(path)), frame, options, found)
    found.columns, found.labelled = names, {names[place] for place in nominal}
    data = frames.header(frame, name_of(path), names[target], {names[p] for p in strings}, ())
    data = frames.fill(data, frame, options, found)
    return editing.with_origin(data, ignored=tuple(names[place] for place in ignored))
