"""A table, from a text file such as CSV or from a sheet, as a data set."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading import columns, delimited, frames, layout, workbook
from wekaecoc.reading.delimited import Text
from wekaecoc.reading.files import kind_of, name_of, read_bytes
from wekaecoc.reading.labels import spellings
from wekaecoc.reading.layout import Table
from wekaecoc.reading.options import Findings, Options, find_all, listed, shares_flags, short

_NO_SEPARATOR = "\x1f"
"""A control character that no text holds."""


def _are_texts(text: str, table: Table, options: Options, like: Dataset) -> bool:
    """Whether a file has no column but training's one text. `table` is its reading as a table."""
    feature, *others = like.header.features
    if others or feature.kind != "string" or options.separator or options.ignore:
        return False
    by_spaces = table.cells.separator == delimited.SPACES
    if table.header is None:
        # Spaces part cells only if they did in training, or if the texts are in quotes.
        needs_quotes = by_spaces and like.origin.settings.get("separator") != "space"
        parted = [row for row in table.top.values() if len(row) > 1]
        parted = [row for row in parted if not needs_quotes or " " in "".join(row)]
        return 2 * len(parted) <= table.titles + len(table.top)
    names = {"", *like.origin.ignored, *(attribute.name for attribute in like.attributes)}
    if len(table.header) > 1 and names.issuperset(table.header):
        return False
    first_line = text.split("\n", options.skip_lines or 0)[-1].lstrip().partition("\n")[0]
    return by_spaces or first_line.strip("\"' ") == feature.name


def _text_by_line(
    text: str, options: Options, like: Dataset, found: Findings, *, single_quotes: bool
) -> Table:
    """The file as a table of one column."""
    text = re.sub(r'(?m)^""$', "?", text)  # So pandas writes an empty text, which is still a row.
    options = replace(options, separator=_NO_SEPARATOR)
    cells = Text.parse(text, options, is_tsv=False, single_quotes=single_quotes)
    table = layout.find_table(cells, options, found.source)
    name = like.header.features[0].name
    way = f", or give {argument('no_header', True)} if it is a text"
    require(
        table.header in (None, [name]),
        f"{found.source}: the first line is not the header, {short(name)}; "
        f"start the file with that{'' if shares_flags(like, found) else way}",
    )
    words = [re.split(r"[\s,;|]+", row[0]) for row in table.top.values()]
    if words and all(len(own) > 1 and own[-1] in like.labels for own in words):
        found.note(
            "each line is read as one text, though the lines end in a class; "
            f"if that is a column, give {argument('separator')}"
        )
    return table


def _checked(table: Table, options: Options, like: Dataset | None, found: Findings) -> Table:
    if like is not None:
        table = layout.with_skipped_rows(table, like, found)
    layout.check_header(table, options, like, found)
    return layout.checked(table, options, found)


def read(text: str, path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A text table. The arguments `options` and `like` are those of `load`."""

    def parsed(*, single_quotes: bool) -> Table:
        is_tsv = kind_of(path) == ".tsv"
        cells = Text.parse(text, options, is_tsv=is_tsv, single_quotes=single_quotes)
        table = layout.find_table(cells, options, found.source)
        # Under the wrong separator, a header would pass for a title.
        separators = cells.separator, delimited.SPACES
        if table.titles and options.separator and delimited.find_separator(text) not in separators:
            table = layout.find_table(cells, replace(options, skip_lines=0), found.source)
        if like is not None and _are_texts(text, table, options, like):
            table = _text_by_line(text, options, like, found, single_quotes=single_quotes)
        return _checked(table, options, like, found)

    def in_either_quoting() -> Table:
        try:
            return parsed(single_quotes=True)
        except InputError:
            # In 't Zand,farmers' the apostrophes pair up as quotes would, but the row is short.
            with suppress(InputError):
                if "'" in text:
                    return parsed(single_quotes=False)
            raise

    table = in_either_quoting()
    separator = str(table.cells.separator)
    found.settings["separator"] = options.separator or delimited.SPELT.get(separator, separator)
    return _dataset(table, name_of(path), options, like, found)


def read_sheet(path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    """A workbook's sheet. The arguments `options` and `like` are those of `load`."""
    sheet = workbook.read_sheet(read_bytes(path), options, like, found)
    table = _checked(layout.find_table(sheet, options, found.source), options, like, found)
    return _dataset(table, name_of(path), options, like, found)


def _names_by_position(
    table: Table, options: Options, like: Dataset | None, found: Findings
) -> list[str]:
    """Names for columns with no header: att1, att2 and so on, or those of training in order."""
    width = len(table.positions)
    names = [f"att{number}" for number in range(1, width + 1)]
    if like is None:
        return names
    wanted, left_out = [attribute.name for attribute in like.attributes], like.origin.ignored
    target = wanted[like.class_index]
    ignored = find_all(options.ignore, names, found.source, "ignore")
    layouts = [wanted]
    if left_out and not ignored and all(re.fullmatch(r"att\d+", n) for n in (*wanted, *left_out)):
        layouts.append(sorted([*wanted, *left_out], key=lambda name: int(name[3:])))
    layouts += [[name for name in one if name != target] for one in layouts]
    if not (fitting := [one for one in layouts if len(one) + len(ignored) == width]):
        way = f"leave some out by number with {argument('ignore')}, or add a header"
        raise InputError(
            f"{found.source} has {width - len(ignored)} columns, but training had {len(wanted)} "
            f"with the class; {'give it the same ones' if shares_flags(like, found) else way}"
        )
    if len(fitting) > 1:  # The first has the class, and fits only if that column holds classes.
        known = {"", "?", *options.missing, *spellings(like.labels)}
        if not known.issuperset(table.top_cells(like.class_index)):
            del fitting[0]
    if not ignored and len(wanted) <= width < len(wanted) + len(left_out):
        found.note(
            f"its columns go by position, and are read as {listed(fitting[0])}, so "
            f"{'with' if target in fitting[0] else 'without'} the class and "
            f"{'with' if left_out[0] in fitting[0] else 'without'} {listed(left_out)}; "
            "to be sure, give it every column of the training file"
        )
    kept = iter(fitting[0])
    return [names[index] if index in ignored else next(kept) for index in range(width)]


def _with_row_names_ignored(
    table: Table, names: Sequence[str], options: Options, found: Findings
) -> Options:
    """pandas and R write their rows' names in a first column that has no name itself."""
    top = table.top_cells(0)
    are_measured = any(columns.looks_numeric(cell) and not cell.isdecimal() for cell in top)
    are_names = not names[0] and len(set(top)) == len(top) and not are_measured
    if not are_names or 0 in find_all(options.ignore, names, found.source, "ignore"):
        return options
    found.record("column 1 has no name and names the rows, so it is left out")
    return replace(options, ignore=[*options.ignore, 1])


def _dataset(
    table: Table, title: str, options: Options, like: Dataset | None, found: Findings
) -> Dataset:
    source, cells = found.source, table.cells
    if like is None or len(like.attributes) > 2:
        layout.check_width(table, options, like, found)
    if table.header is None:
        names = _names_by_position(table, options, like, found)
    else:
        names = [table.header[position] for position in table.positions]
    options = _with_row_names_ignored(table, names, options, found)
    if like is None:
        target, ignored = options.class_and_ignored(names, source)
        nominal, strings = options.nominal_and_string(names, source)
        frames.check_names(names, set(ignored), found)
        kept = sorted(set(range(len(names))) - set(ignored))
        numeric = {names[index] for index in set(kept) - {target, *nominal, *strings}}
    else:
        kept = list(frames.matched(names, options, like, found).values())
        numeric = {attribute.name for attribute in like.attributes if attribute.kind == "numeric"}
    positions = {names[index]: table.positions[index] for index in kept}

    if isinstance(cells, workbook.Sheet):
        cells.check_formulas(table.lines_above + 1, positions)
    layout.check_first_rows(table, positions.values(), options, like, found)
    samples = cells.samples(table.lines, {n: at for n, at in positions.items() if n in numeric})
    mark = columns.decimal_mark(samples, cells.separator, options, like, found)
    if mark == columns.trained_mark(like):
        options = replace(options, decimal=mark)  # So the other one groups thousands.
    read = cells.columns(table.lines, positions, numeric, mark, options.missing)
    convert = columns.typed if like is None else columns.as_numbers
    for index in kept:
        column = read[names[index]].rename(names[index])
        if column.name in numeric and column.dtype == "category":
            column = convert(column, mark, options, found)
        if like is None and column.dtype == "category" and index not in strings:
            column = columns.with_whole_numbers_merged(column, mark)
        read[names[index]] = column
    frame = pd.DataFrame(read, copy=False)

    found.settings |= {"decimal": mark, "skip_lines": options.skip_lines or table.lines_above}
    if like is not None:
        return frames.fill(editing.without_rows(like, title), frame, options, found)
    found.columns, found.labelled = names, {names[index] for index in nominal}
    data = frames.header(frame, title, names[target], {names[index] for index in strings}, ())
    return editing.with_origin(
        frames.fill(data, frame, options, found),
        ignored=tuple(names[index] for index in ignored),
        skipped_lines=tuple(map(tuple, table.skipped.values())),
    )
