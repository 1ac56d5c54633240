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
from wekaecoc.reading.labels import spellings
from wekaecoc.reading.options import Findings, Options, find, find_all, listed, shares_flags, short
from wekaecoc.reading.tables import cells, columns, dialect, workbook
from wekaecoc.reading.tables.cells import Grid
from wekaecoc.reading.text import TABLES, kind_of, name_of, read_bytes

_MOST_STRAY_LINES = 4


def _had_header(data: Dataset) -> bool:
    settings = data.origin.settings
    return settings.get("format") in TABLES and not settings.get("no_header")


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
    ways = ["add a header"]
    if like is None or not (shares_flags(like, found) and _had_header(like)):
        ways.insert(0, f"give {argument('no_header', True)} if it is one")
    message = f"the first line looks like a row; {', or '.join(ways)}"
    is_by_name = options.target == first[target] and not columns.looks_numeric(first[target])
    require(evidence != "row" or is_by_name, f"{found.source}: {message}")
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
    known = set() if like is None else {label for a in like.attributes for label in a.labels}
    tops = [table.top_cells(column) for column in kept]
    likeness = partial(dialect.likeness, columns=tops, known=known)
    for skipped in table.text.between:
        padded = skipped + [""] * table.widest
        own = [padded[table.places[column]] for column in kept]
        if likeness(own, is_among_them=False) > 0:
            given = argument("skip_after_header", options.skip_after_header)
            found.note(f"{given} leaves out what looks like a row: {listed(own)}")
    records = np.flatnonzero(table.lines)[:_MOST_STRAY_LINES].tolist()
    scores = [likeness([top[n] for top in tops], is_among_them=True) for n in range(len(records))]
    stray = [record for record, score in zip(records, scores, strict=True) if score < 0]
    count = options.skip_after_header + max([records[0], *stray]) + 1
    for record in stray + records[:1] * (scores[0] == 0):
        line = int(table.lines[record])
        found.if_no_row[line] = cells.if_no_row(line, count, options)
    if scores[0] < 0 and table.text.header:
        found.note(
            f"line {table.lines[records[0]]} is unlike the rows below it; if it holds units, "
            f"questions or types, give {argument('skip_after_header', count)}"
        )


def _names_by_place(
    table: Grid, options: Options, like: Dataset | None, found: Findings
) -> list[str]:
    """Names for columns with no header: att1, att2 and so on, or those of training in order."""
    width = len(table.places)
    names = [f"att{number}" for number in range(1, width + 1)]
    if like is None:
        return names
    wanted, left_out = [attribute.name for attribute in like.attributes], like.origin.ignored
    target, ignored = (
        wanted[like.class_index],
        find_all(options.ignore, names, found.source, "ignore"),
    )
    layouts = [wanted]
    if left_out and not ignored and all(re.fullmatch(r"att\d+", n) for n in (*wanted, *left_out)):
        layouts.append(sorted([*wanted, *left_out], key=lambda name: int(name[3:])))
    layouts += [[name for name in layout if name != target] for layout in layouts]
    if not (fitting := [layout for layout in layouts if len(layout) + len(ignored) == width]):
        way = f"leave some out by number with {argument('ignore')}, or add a header"
        raise InputError(
            f"{found.source} has {width - len(ignored)} columns, but training had {len(wanted)} "
            f"with the class; {'give it the same ones' if shares_flags(like, found) else way}"
        )
    if len(fitting) > 1:  # The first has the class, and fits only if that column holds classes.
        known = {"", "?", *options.missing, *spellings(like.labels)}
        fitting = fitting[not known.issuperset(table.top_cells(like.class_index)) :]
    if not ignored and len(wanted) <= width < len(wanted) + len(left_out):
        found.note(
            f"its columns go by place, and are read as {listed(fitting[0])}, so "
            f"{'with' if target in fitting[0] else 'without'} the class and "
            f"{'with' if left_out[0] in fitting[0] else 'without'} {listed(left_out)}; "
            "to leave no doubt, give it every column of the training file"
        )
    kept = iter(fitting[0])
    return [names[place] if place in ignored else next(kept) for place in range(width)]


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


def _trained_mark(like: Dataset | None) -> str | None:
    """Training's decimal mark, if its user or its cells told. A point may be a mere default."""
    settings = {} if like is None else like.origin.settings
    is_known = settings.get("decimal") == "," or settings.get("decimal_shown")
    return str(settings["decimal"]) if is_known else None


def _read_columns(
    table: Grid, may_be_numeric: Collection[int], options: Options, like: Dataset | None
) -> tuple[list[pd.Series], str]:
    """Every column, as numbers where that is quick and else as text, and the decimal mark.

    The mark is the one given, or else the one that the cells show, or training's, or a point.
    """
    blanks = {"", "?", *options.missing}
    tops = {c: [cell for cell in table.top_cells(c) if cell not in blanks] for c in may_be_numeric}
    usual = options.decimal or _trained_mark(like) or "."
    other = columns.OTHER_MARK[usual]

    def read(mark: str) -> list[pd.Series]:
        plain = [c for c, top in tops.items() if columns.plain_numbers(top, mark) is not None]
        return table.columns(plain, mark, options.missing)

    def show_the_other(texts: list[list[str]]) -> bool:
        shown = [
            any(columns.shows_mark(text, mark) and columns.is_numeric(text) for text in texts)
            for mark in (other, usual)
        ]
        return shown == [True, False]

    # Between commas, "1,5" may be a list of labels, unless training says that it is a number.
    if options.decimal is not None or (table.text.separator == "," and like is None):
        return read(usual), usual
    if not show_the_other(list(tops.values())):
        as_usual = read(usual)
        rest = [as_usual[c] for c in tops if as_usual[c].dtype == "category"]
        if not show_the_other([*tops.values(), *(c.cat.categories.tolist() for c in rest)]):
            return as_usual, usual
    return read(other), other


def _record_mark(table: Grid, numeric: Sequence[int], options: Options, found: Findings) -> None:
    """Says whether the mark is sure, for test rows, and notes a point that may group thousands."""
    mark = str(found.settings["decimal"])
    marked = [cell for column in numeric for cell in table.top_cells(column) if mark in cell]
    is_text = found.settings["format"] == "table"  # A sheet's numbers have no mark.
    found.settings["decimal_shown"] = bool(options.decimal or (marked and is_text))
    is_open = options.decimal is None and mark == "." and not columns.shows_mark(marked, mark)
    if marked and is_text and is_open and table.text.separator != ",":
        found.note(
            f"the point in {short(marked[0])} is read as a decimal mark; if it groups thousands, "
            f"give {argument('decimal', ',')}"
        )


def read_sheet(path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A workbook's sheet as a data set."""
    mark = options.decimal or _trained_mark(like) or "."
    text = workbook.as_text(read_bytes(path), options.sheet, mark, like, found)
    return read(text, path, replace(options, separator="tab"), like, found)


def read(text: str, path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A table's text as a data set. The arguments `options` and `like` are those of `load`."""
    table, source = _table(text, path, options, like, found), found.source
    if like is None or len(like.attributes) > 2:
        _check_width(table, source)
    if table.text.header is None:
        names = _names_by_place(table, options, like, found)
    else:
        names = [table.text.header[place] for place in table.places]
        options = _without_row_names(table, names, options, found)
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

    _doubt_first_rows(table, kept, options, like, found)
    every, mark = _read_columns(table, may_be_numeric, options, like)
    if mark == _trained_mark(like):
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
    _record_mark(table, with_numbers, options, found)
    if like is not None:
        return frames.fill(editing.without_rows(like, name_of(path)), frame, options, found)
    found.labelled = {names[place] for place in nominal}
    data = frames.header(frame, name_of(path), names[target], {names[p] for p in strings}, ())
    data = frames.fill(data, frame, options, found)
    return editing.with_origin(data, ignored=tuple(names[place] for place in ignored))
