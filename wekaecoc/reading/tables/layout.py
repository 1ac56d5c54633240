"""Which lines of a table are its header and its rows, and what its columns are named."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.labels import spellings
from wekaecoc.reading.options import Findings, Options, find, find_all, listed, shares_flags
from wekaecoc.reading.tables import cells, columns, dialect
from wekaecoc.reading.tables.cells import Grid
from wekaecoc.reading.text import TABLES

_MOST_STRAY_LINES = 4


def _had_header(data: Dataset) -> bool:
    settings = data.origin.settings
    return settings.get("format") in TABLES and not settings.get("no_header")


def check_header(text: cells.Text, options: Options, like: Dataset | None, found: Findings) -> None:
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
    way = f"give {argument('no_header', True)} if it is one, or add a header"
    if like is not None and shares_flags(like, found) and _had_header(like):
        way = "add a header"
    is_by_name = options.target == first[target] and not columns.looks_numeric(first[target])
    require(
        evidence != "row" or is_by_name, f"{found.source}: the first line looks like a row; {way}"
    )
    if evidence != "header":
        found.note(f"the first line looks like a row, but is read as the header; {way}")


def check_width(table: Grid, options: Options, like: Dataset | None, found: Findings) -> None:
    """Refuses a single column."""
    if len(table.places) == 1:
        is_quoted = table.text.content.lstrip().startswith(b'"')
        is_wrapped = is_quoted and re.search("[,;\t|]", table.top_cells(0)[0])
        require(not is_wrapped, f"{found.source}, line {table.text.skipped + 1}: {cells.WRAPPED}")
        another = "another " * bool(options.separator)
        way = f"; if it should have more, give {another}{argument('separator')}"
        way *= "sheet" not in found.settings
        if like is None:
            way = f", so nothing to learn from{way}; rows with no class go straight to predict"
        raise InputError(f"{found.source} has a single column{way}")


def doubt_first_rows(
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
    for record in [records[0], *stray] if scores[0] == 0 else stray:
        line = int(table.lines[record])
        found.if_no_row[line] = cells.if_no_row(line, count, options)
    if scores[0] < 0 and table.text.header:
        found.note(
            f"line {table.lines[records[0]]} is unlike the rows below it; if it holds units, "
            f"questions or types, give {argument('skip_after_header', count)}"
        )


def names_by_place(
    table: Grid, options: Options, like: Dataset | None, found: Findings
) -> list[str]:
    """Names for columns with no header: att1, att2 and so on, or those of training in order."""
    width = len(table.places)
    names = [f"att{number}" for number in range(1, width + 1)]
    if like is None:
        return names
    wanted, left_out = [attribute.name for attribute in like.attributes], like.origin.ignored
    target = wanted[like.class_index]
    ignored = find_all(options.ignore, names, found.source, "ignore")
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
        if not known.issuperset(table.top_cells(like.class_index)):
            del fitting[0]
    if not ignored and len(wanted) <= width < len(wanted) + len(left_out):
        found.note(
            f"its columns go by place, and are read as {listed(fitting[0])}, so "
            f"{'with' if target in fitting[0] else 'without'} the class and "
            f"{'with' if left_out[0] in fitting[0] else 'without'} {listed(left_out)}; "
            "to leave no doubt, give it every column of the training file"
        )
    kept = iter(fitting[0])
    return [names[place] if place in ignored else next(kept) for place in range(width)]


def without_row_names(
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
