"""Which lines of a table are its titles, its header and its rows."""

import csv
import itertools
import re
import statistics
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.columns import (
    MAY_BE_MISSING,
    cells_at,
    first_rows,
    is_numeric,
    looks_numeric,
)
from wekaecoc.reading.delimited import Text
from wekaecoc.reading.options import Options, Reading, counted, find, listed
from wekaecoc.reading.workbook import Sheet

Rows = Sequence[Sequence[str]]

_MOST_STRAY_LINES = 4
_WRAPPED = (
    "the whole line is one cell, in quotes; remove the quotes around each line, "
    "or split the text into columns in a spreadsheet"
)


@dataclass(frozen=True)
class Table:
    """Where a table lies among a file's cells. Lines count from 1."""

    cells: Text | Sheet
    header: list[str] | None
    lines_above: int
    titles: int
    """How many of the lines above were found to be titles."""
    skipped: dict[int, list[str]]
    """By line, what an option skips just above the rows."""
    top: dict[int, list[str]]
    """By line, the first rows that hold anything."""
    start: int
    """The first line that may be a row, though an empty one."""
    # `checked` fills in the rest.
    positions: Sequence[int] = ()
    """Where the columns are among a row's cells. Margins and nameless empty columns are not."""
    lines: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """The line of each record from the first row on, or 0 for one that is no row."""

    def top_cells(self, column: int) -> list[str]:
        """A column's cells in the first rows."""
        return cells_at(self.top.values(), self.positions[column])


def _row_evidence(first: Sequence[str], below: Rows, target: int = -1) -> str:
    """Whether a table's first line is a "header", a "row", or perhaps either: "unclear".

    A word above a column of numbers makes it a header, and so do the names 0, 1, 2 or 1, 2, 3. A
    label that comes again in its own column makes it a row. `target` is the class's column.
    """
    numbers = []  # The first cell of each column of numbers.
    again = []  # For every column, whether its first cell comes again.
    labels_again = []  # The same, for the columns of labels alone. Free text is not one.
    for cell, *rest in itertools.zip_longest(first, *below, fillvalue=""):
        is_blank = cell.lower() in MAY_BE_MISSING
        again.append(not is_blank and cell in rest)
        if not is_numeric(rest):
            if again[-1] or 2 * len(set(rest)) <= len(rest):
                labels_again.append(again[-1])
        elif looks_numeric(cell):
            numbers.append(cell)
        elif not is_blank:
            return "header"
    class_again = again[: len(first)][target]
    if not numbers:
        if class_again or (labels_again and all(labels_again)):
            return "row"
        return "unclear" if 2 * sum(labels_again) > len(labels_again) else "header"
    if any(labels_again):
        return "row"
    if _counts_up(numbers):  # A few such numbers may well be a row.
        return "header" if len(numbers) > 3 else "unclear"
    # Where every name is a number, as wavelengths are, a header's rise.
    rising = all((len(a), a) < (len(b), b) for a, b in itertools.pairwise(numbers))
    return "row" if class_again or (len(numbers) == len(first) and not rising) else "unclear"


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2 and so on, or 1, 2, 3."""
    return any(list(cells) == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _count_titles(rows: Rows, *, no_header: bool) -> int:
    """How many of a file's first rows stand above its table. None of the rows is blank."""
    filled = [sum(map(bool, cells)) for cells in rows]
    lower_half = slice(len(rows) // 2, None)
    usual = statistics.median_high(filled[lower_half])
    if no_header:  # With no header to find, only a line with one cell of words is surely no row.
        lone = (n == 1 and not is_numeric(cells) for n, cells in zip(filled, rows, strict=True))
        return sum(itertools.takewhile(bool, lone)) if usual > 1 else 0
    # A header fills over half as many cells as the rows do, and ends where they end.
    last_filled = [max(at for at, cell in enumerate(cells) if cell) for cells in rows]
    usual_last = statistics.mode(last_filled[lower_half])
    width = statistics.mode(len(cells) for cells in rows[lower_half])
    wide = [n for n, count in enumerate(filled) if count > 1 and 2 * count > usual]
    full = (n for n in wide if usual_last <= last_filled[n] < width)
    top = next(full, 0)
    if top and _row_evidence(rows[top], rows[top + 1 :]) != "header":
        # So the header is further up, if there is one, and does not fit the rows.
        return min((n for n in wide if n < top), key=lambda n: abs(filled[n] - usual), default=top)
    return top


def find_table(cells: Text | Sheet, options: Options, source: str) -> Table:
    """Finds the header and the first row, below any titles and the lines that `options` skip."""
    start = (options.skip_lines or 0) + 1
    sample = first_rows(cells.records(start))
    below = f" below line {start - 1}" if start > 1 else ""
    require(sample, f"{source}: the file is empty{below}")
    titles = 0
    if options.skip_lines is None:
        titles = _count_titles(list(sample.values()), no_header=options.no_header)
    first = list(sample)[titles]
    if options.no_header:
        skipped = first_rows(itertools.takewhile(lambda r: r[0] < start, cells.records(1)))
        top, has_margin = first_rows(cells.records(first)), titles or isinstance(cells, Sheet)
        return Table(cells, None, first - 1, titles, skipped, top, first if has_margin else start)

    header, records = sample[first], itertools.islice(cells.records(first), 1, None)
    between = list(itertools.islice(records, min(options.skip_after_header or 0, 1 << 30)))
    following = list(itertools.islice(records, 1))
    top = first_rows(itertools.chain(following, records))
    # R's write.table gives the rows' names, which it quotes or counts, no cell in the header.
    names = cells_at(top.values(), 0)
    if (
        {len(row) for row in top.values()} == {len(header) + 1}
        and any(row[-1] for row in top.values())
        and len(set(names)) == len(names)
        and (cells.starts_with_quote(min(top)) or _counts_up(names))
    ):
        header = ["", *header]
    start = following[0][0] if following else first
    return Table(cells, header, first - 1, titles, first_rows(iter(between)), top, start)


def _likeness(row: Sequence[str], others: Rows, known: Collection[str]) -> int:
    """How many more of a line's cells are like the `others` in their column than unlike them.

    A word is unlike a column of numbers, or one whose labels repeat, unless it is `known`.
    """
    score = 0
    for position, cell in enumerate(row):
        column = cells_at(others, position)
        if cell.lower() in MAY_BE_MISSING:
            continue
        if looks_numeric(cell) or cell in known or cell in column:
            score += 1
        elif is_numeric(column) or 3 * (len(set(column)) + 1) <= len(column) + 1:
            score -= 1
    return score


def _labels_in(like: Dataset | None) -> set[str]:
    return set() if like is None else {label for a in like.attributes for label in a.labels}


def _with_skipped_rows(table: Table, like: Dataset, reading: Reading) -> Table:
    """Takes back the test rows that an option skipped, since it was meant for the training file.

    A line is a row if numbers and training's labels outnumber its words among numbers, and
    training did not skip that very line.
    """
    known, rows = _labels_in(like), list(table.top.values())
    width = len(rows[0] if rows else table.header or ())
    only_texts = reading.shares_flags and like.header.kinds == {"string"}

    def is_row(cells: list[str]) -> bool:
        words = {
            n: cell
            for n, cell in enumerate(cells)
            if cell.lower() not in MAY_BE_MISSING and not looks_numeric(cell)
        }
        fitting = sum(looks_numeric(cell) or cell in known for cell in cells)
        misfits = sum(is_numeric(cells_at(rows, n)) for n in words)
        is_new = tuple(cells) not in like.origin.skipped_lines
        return is_new and len(cells) == width and (fitting > 0 or only_texts) and fitting >= misfits

    lines = itertools.takewhile(lambda line: is_row(table.skipped[line]), reversed(table.skipped))
    if (first := min(lines, default=None)) is None:
        return table
    option = argument("skip_after_header" if table.header else "skip_lines")
    # A model does not know what its training file had in that line.
    tell = reading.note if reading.shares_flags else reading.warn
    tell(f"line {first} looks like a row, so {option} does not skip it; remove it if it is none")
    return replace(table, top=first_rows(table.cells.records(first)), start=first)


def _check_header(table: Table, reading: Reading) -> None:
    """A first line that is a row would be lost in silence, and would explain any other fault."""
    first, like, choice = table.header, reading.like, reading.options.target
    if first is None:
        return
    if like is not None and any(
        a.name in first for a in like.attributes if a.name not in like.labels
    ):
        return
    named = [position for position, name in enumerate(first) if name]
    target = named[-1]
    if choice is not None:
        with suppress(InputError):
            target = named[find(choice, [first[p] for p in named], reading.source, "target")]
    below = [cells for cells in table.top.values() if cells != first]  # A header may come again.
    evidence = _row_evidence(first, below, target)
    is_by_name = choice == first[target] and not looks_numeric(first[target])
    if evidence == "header" or (is_by_name and evidence == "unclear"):
        return
    way = f"give {argument('no_header', True)} if it is one, or add a header"
    if like is not None and reading.shares_flags and like.origin.has_header:
        way = "add a header"
    require(
        evidence != "row" or is_by_name, f"{reading.source}: the first line looks like a row; {way}"
    )
    reading.warn(f"the first line looks like a row, but is read as the header; {way}")


def _how_to_skip(line: int, count: int, options: Options) -> str:
    """Advice on a line that may be no row. With it, `count` lines follow the header."""
    if options.no_header:
        return f"remove what is no row, or give {argument('skip_lines')} to skip it"
    return (
        f"give {argument('skip_after_header', count)} if the rows start further down, "
        f"or {argument('skip_lines', line - 1)} if this is the header"
    )


def _wrong_width(cells: list[str], width: int, separator: str) -> str:
    if len(cells) == 1 and separator in cells[0]:
        return _WRAPPED
    if len(cells) < width:
        fault = f"too few values for the {width} columns; write ? for a missing one"
    else:
        fault = (
            f"too many values, {len(cells)} where the first line has {width}; "
            "quote a cell that holds the separator or a decimal comma"
        )
    if separator == "\t" and "" in cells:
        fault += f"; or give {argument('separator', 'space')} if tabs only align the columns"
    return f"{fault}; or check {argument('separator')}" if width == 1 else fault


def _fault(cells: list[str], first: list[str], needed: int, table: Table) -> str | None:
    """What is wrong with a row, if anything. It takes `needed` cells to reach the last name."""
    if len(cells) < needed:
        return _wrong_width(cells, needed, str(table.cells.separator))
    if len(cells) > len(first) and "".join(cells[len(first) :]).strip():
        return _wrong_width(cells, len(first), str(table.cells.separator))
    if (
        cells[needed - 1].strip() == first[needed - 1]
        and table.header
        and [cell.strip() for cell in cells[:needed]] == first[:needed]
        and not all(map(looks_numeric, filter(None, first)))  # Such names may well equal a row.
    ):
        return (
            "the header comes again; remove this line, "
            f"or give {argument('no_header', True)} if both are rows"
        )
    return None


def _records_to(table: Table, line: int) -> int:
    """How many records follow the header, down to this line."""
    records = table.cells.records(table.lines_above + 1)
    return sum(1 for _ in itertools.takewhile(lambda record: record[0] <= line, records)) - 1


def _check_rows(table: Table, reading: Reading) -> Table:
    """Refuses a row with too few or too many cells, either of which pandas would let through."""
    options, count = reading.options, reading.options.skip_after_header
    more = f" and {counted(count, 'line')} more" if count else ""
    require(
        table.top or reading.is_batch,
        f"{reading.source}: the file has no rows below its header{more}",
    )
    first, lines, last = table.header or table.top[min(table.top)], list[int](), 0
    empty = {position for position, cell in enumerate(first) if not cell}
    needed = max(set(range(len(first))) - empty) + 1

    def refusal(line: int, fault: str) -> InputError:
        if sum(map(bool, lines)) < 3:
            fault += f"; or {_how_to_skip(line, _records_to(table, line), options)}"
        return InputError(f"{reading.source}, line {line}: {fault}")

    try:
        for line, cells in table.cells.records(table.start, strict=True) if table.top else ():
            is_filled = (cells and cells[0].strip()) or "".join(cells).strip()
            if is_filled and (fault := _fault(cells, first, needed, table)):
                raise refusal(line, fault)
            # Each test row gets an answer. A line with no separator is a row only in one column.
            is_row = is_filled or (reading.like is not None and (len(cells) > 1 or len(first) == 1))
            if is_row or lines:
                lines.append(line if is_row else 0)
            last = line if is_filled else last
            if empty and is_filled:
                empty -= {at for at in empty if at < len(cells) and cells[at].strip()}
    except csv.Error as error:
        raise refusal(
            error.args[0],
            "a quoted cell is not closed, or text follows its closing quote; "
            "write a quote inside a cell twice",
        ) from None
    positions = [position for position in range(len(first)) if position not in empty]
    if options.no_header:  # Columns are known by their position, so an empty one keeps its own.
        positions = list(range(positions[0], positions[-1] + 1))
    if table.titles:
        titles = counted(table.titles, "line")
        reading.note(f"skipped {titles} of title, above line {table.lines_above + 1}")
    rows = np.array(lines, np.intp)
    return replace(table, positions=positions, lines=np.where(rows <= last, rows, 0))


def check_width(table: Table, reading: Reading) -> None:
    """Refuses a single column, but for test rows of a single feature."""
    like = reading.like
    if len(table.positions) > 1 or (like is not None and len(like.attributes) == 2):
        return
    is_quoted = table.top and table.cells.starts_with_quote(min(table.top))
    is_wrapped = is_quoted and re.search("[,;\t|]", table.top_cells(0)[0])
    require(not is_wrapped, f"{reading.source}, line {table.lines_above + 1}: {_WRAPPED}")
    way = ""
    if table.cells.separator:
        another = "another " if reading.options.separator else ""
        way = f"; if it should have more, give {another}{argument('separator')}"
    if like is None:
        way = f", so nothing to learn from{way}; rows with no class go straight to predict"
    raise InputError(f"{reading.source} has a single column{way}")


def checked(table: Table, reading: Reading) -> Table:
    """The table with its `positions` and `lines`, once its header and its rows are sound."""
    if reading.like is not None:
        table = _with_skipped_rows(table, reading.like, reading)
    _check_header(table, reading)
    return _check_rows(table, reading)


def check_first_rows(table: Table, positions: Collection[int], reading: Reading) -> None:
    """Refuses a first row that is unlike the rest in these columns, as a survey's questions are.

    Where `skip_after_header` says where the rows start, what speaks against it is a warning.
    """
    options, like = reading.options, reading.like
    if table.header is None or not table.top:
        return

    def kept(cells: list[str]) -> list[str]:
        return [cells[position] if position < len(cells) else "" for position in positions]

    known, rows = _labels_in(like), [kept(cells) for cells in table.top.values()]
    for cells in map(kept, table.skipped.values()):
        if like is None and _likeness(cells, rows, known) > 0:
            given = argument("skip_after_header", options.skip_after_header)
            reading.warn(f"{given} leaves out what looks like a row: {listed(cells)}")
    if options.skip_after_header == 0 or _likeness(rows[0], rows[1:], known) >= 0:
        return
    lines = list(table.top)[:_MOST_STRAY_LINES]
    scores = [_likeness(rows[n], rows[:n] + rows[n + 1 :], known) for n in range(len(lines))]
    last = max(line for line, score in zip(lines, scores, strict=True) if score < 0)
    fault = (
        f"line {lines[0]} is unlike the rows below it: {listed(list(filter(None, rows[0])))}; "
        + _how_to_skip(lines[0], _records_to(table, last), options)
    )
    require(
        options.skip_after_header,
        f"{reading.source}, {fault}; if it is a row, give {argument('skip_after_header', 0)}",
    )
    reading.warn(fault)
