"""A text table, such as CSV, as a data set."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading import frames
from wekaecoc.reading.options import Findings, Options, find, find_all, listed
from wekaecoc.reading.tables import cells, columns, dialect
from wekaecoc.reading.tables.cells import Grid
from wekaecoc.reading.text import kind_of, name_of

_MOST_STRAY_LINES = 4


def _check_header(
    text: cells.Text, options: Options, like: Dataset | None, found: Findings
) -> None:
    """A first line that is a row would be lost in silence, and would explain any other fault."""
    if (first := text.header) is None:
        return
    below = [cells for cells in text.top if cells != first]  # A header may come again.
    named = [place for place, name in enumerate(first) if name]
    if like is not None and any(
        a.name in first for a in like.attributes if a.name not in like.labels
    ):
        return
    target = named[-1]
    if options.target is not None:
        with suppress(InputError):
            target = named[find(options.target, [first[p] for p in named], found.source, "target")]
    evidence = dialect.row_evidence(first, below, target)
    message = f"the first line looks like a row; give {argument('no_header', True)} if it is one"
    is_by_name = options.target == first[target] and not columns.looks_numeric(first[target])
    require(evidence != "row" or is_by_name, f"{found.source}: {message}, or add a header")
    if evidence != "header":
        found.note(f"{message}, since it is read as the attributes' names")


def _table(text: str, path: Path, options: Options, like: Dataset | None, found: Findings) -> Grid:
    def attempt(*, single: bool) -> Grid:
        written = cells.find_table(text, kind_of(path) == ".tsv", options, str(path), single=single)
        _check_header(written, options, like, found)
        return cells.check_rows(written, options, found)

    try:
        return attempt(single=True)
    except InputError:
        # In 't Zand,farmers' the apostrophes pair up as quotes would, but the row is then short.
        with suppress(InputError):
            if "'" in text:
                return attempt(single=False)
        raise


def _check_width(table: Grid, source: str) -> None:
    if len(table.places) == 1:
        is_quoted = table.text.content.lstrip().startswith(b'"')
        is_wrapped = is_quoted and re.search("[,;\t|]", table.top_cells(0)[0])
        require(not is_wrapped, f"{source}, line {table.text.skipped + 1}: {cells.WRAPPED}")
        raise InputError(
            f"{source} has a single column; if it should have more, give {argument('separator')}"
        )


def _doubt_first_rows(
    table: Grid, kept: Sequence[int], options: Options, like: Dataset | None, found: Findings
) -> None:
    """Notes a line that is read as a row but seems none, and one that is skipped but seems one."""
    known = {label for a in like.attributes for label in a.labels} if like else set()
    tops = [table.top_cells(column) for column in kept]
    seems_a_row = partial(dialect.seems_a_row, columns=tops, known={*known, *options.missing})
    for skipped in table.text.between:
        padded = skipped + [""] * table.widest
        own = [padded[table.places[column]] for column in kept]
        if any(own) and seems_a_row(own, is_among_them=False):
            given = argument("skip_after_header", options.skip_after_header)
            found.note(f"{given} leaves out what looks like a row: {listed(own)}")
    records = np.flatnonzero(table.lines)[:_MOST_STRAY_LINES].tolist()
    rows = zip(records, zip(*tops, strict=True), strict=False)
    stray = [record for record, own in rows if not seems_a_row(own, is_among_them=True)]
    for record in (records[0], *stray):
        last = stray[-1] if record in stray else record
        found.skips[int(table.lines[record])] = options.skip_after_header + last + 1
    if stray and stray[0] == records[0]:
        line = int(table.lines[stray[0]])
        found.note(
            f"line {line} is unlike the rows below it; if it holds units, "
            f"questions or types, give {argument('skip_after_header', found.skips[line])}"
        )


def _names_by_place(width: int, options: Options, like: Dataset | None, source: str) -> list[str]:
    """Names for columns with no header: att1, att2 and so on, or those of training in order."""
    names = [f"att{number}" for number in range(1, width + 1)]
    if like is None:
        return names
    wanted = [attribute.name for attribute in like.attributes]
    target, ignored = wanted[like.class_index], find_all(options.ignore, names, source, "ignore")
    layouts = [wanted]
    if not ignored and all(
        re.fullmatch(r"att\d+", name) for name in (*wanted, *like.origin.ignored)
    ):
        layouts.insert(0, sorted([*wanted, *like.origin.ignored], key=lambda name: int(name[3:])))
    for layout in layouts:
        for kept in (list(layout), [name for name in layout if name != target]):
            if len(kept) + len(ignored) == width:
                return [f"att{p + 1}" if p in ignored else kept.pop(0) for p in range(width)]
    raise InputError(
        f"{source} has {width - len(ignored)} columns, but training had {len(wanted)} with the "
        f"class; leave some out by number with {argument('ignore')}, or add a header"
    )


def _without_row_names(
    table: Grid, names: Sequence[str], options: Options, found: Findings
) -> Options:
    """pandas and R write their rows' names in a first column that has no name itself."""
    top = table.top_cells(0)
    if (
        names[0]
        or len(set(top)) < len(top)
        or 0 in find_all(options.ignore, names, found.source, "ignore")
    ):
        return options
    if any(columns.looks_numeric(cell) and not cell.isdecimal() for cell in top):
        return options
    found.note(
        f"column 1 has no name and names the rows, so it is left out, as by {argument('ignore', 1)}"
    )
    return replace(options, ignore=[*options.ignore, 1])


def _read_columns(
    table: Grid, may_be_numeric: Collection[int], options: Options
) -> tuple[list[pd.Series], str]:
    """Every column, as numbers where that is quick and else as text, and the decimal mark."""
    blanks = {"", "?", *options.missing}
    tops = {c: [cell for cell in table.top_cells(c) if cell not in blanks] for c in may_be_numeric}

    def read(mark: str) -> list[pd.Series]:
        plain = [c for c, top in tops.items() if columns.plain_numbers(top, mark) is not None]
        return table.columns(plain, mark, options.missing)

    def shows_commas(texts: list[list[str]]) -> bool:
        """Whether numbers show that their commas are decimal, and none shows that of a point."""
        shown = [
            any(columns.shows_mark(text, mark) and columns.is_numeric(text) for text in texts)
            for mark in ",."
        ]
        return shown == [True, False]

    if options.decimal is not None or table.text.separator == ",":
        return read(options.decimal or "."), options.decimal or "."
    if not shows_commas(list(tops.values())):
        with_points = read(".")
        rest = [with_points[c] for c in tops if with_points[c].dtype == "category"]
        if not shows_commas([*tops.values(), *(c.cat.categories.tolist() for c in rest)]):
            return with_points, "."
    return read(","), ","


def read(text: str, path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A table's text as a data set. The arguments `options` and `like` are those of `load`."""
    table, source = _table(text, path, options, like, found), found.source
    if like is None or len(like.attributes) > 2:
        _check_width(table, source)
    if table.text.header is None:
        names = _names_by_place(len(table.places), options, like, source)
    else:
        names = [table.text.header[place] for place in table.places]
        options = _without_row_names(table, names, options, found)
    if like is None:
        target, ignored = options.class_and_ignored(names, source)
        nominal, strings = options.nominal_and_string(names, source)
        frames.check_names(names, ignored, source)
        kept = sorted(set(range(len(names))) - set(ignored))
        may_be_numeric = set(kept) - {target, *nominal, *strings}
    else:
        kept = list(frames.matched(names, options, like, source).values())
        numeric = {attribute.name for attribute in like.attributes if attribute.kind == "numeric"}
        may_be_numeric = {column for column in kept if names[column] in numeric}

    if table.text.header:
        _doubt_first_rows(table, kept, options, like, found)
    every, mark = _read_columns(table, may_be_numeric, options)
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

    separator = dialect.SPELT.get(table.text.separator, table.text.separator)
    found.settings |= {"separator": options.separator or separator, "decimal": mark}
    found.settings["skip_lines"] = options.skip_lines or table.text.skipped
    if like is not None:
        return frames.fill(editing.without_rows(like, name_of(path)), frame, options, found)
    found.labelled = {names[place] for place in nominal}
    data = frames.header(frame, name_of(path), names[target], {names[p] for p in strings}, ())
    data = frames.fill(data, frame, options, found)
    return editing.with_origin(data, ignored=tuple(names[place] for place in ignored))
