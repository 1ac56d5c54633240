"""How a text table is written: its separator, its quotes, and the line that it starts on."""

import csv
import itertools
import re
import statistics
from collections.abc import Sequence

from wekaecoc.errors import argument, require
from wekaecoc.reading.tables.columns import MAY_BE_MISSING, is_numeric, looks_numeric

SPACES = " "
"""As a separator, any run of white space."""
SPELT = {"\t": "tab", SPACES: "space"}

_IN_DOUBLE_QUOTES = r'"(?:[^"]++|"")*+"'
_IN_SINGLE_QUOTES = r"'(?:[^'\\\n]++|\\.|'')*+'"
_QUOTED = rf"(?<![^\s,;|])(?:{_IN_DOUBLE_QUOTES}|{_IN_SINGLE_QUOTES})(?![^\s,;|])"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

Rows = Sequence[Sequence[str]]


def separator_of(text: str, given: str | None = None, *, is_tsv: bool = False) -> tuple[str, str]:
    """The text without Excel's `sep=` line, and its separator: as `given`, declared or found."""
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t| ]*\n', text, re.IGNORECASE):
        text = "\n" + text[declared.end() :]
    if given is not None:
        separator = {"tab": "\t", "\\t": "\t", "space": SPACES}.get(given, given)
        require(
            len(separator) == 1 and separator not in '"\r\n',
            f"{argument('separator')} takes a character, tab or space",
        )
        return text, separator
    if declared:
        return text, declared[1]
    return text, "\t" if is_tsv and "\t" in text else find_separator(text)


def _top_lines(text: str) -> list[str]:
    """The first lines that hold anything, with a letter for each cell that may hide a separator."""
    lines = (line[0] for line in re.finditer(rf"""(?:[^\n"']++|{_QUOTED}|["'])++""", text))
    filled = (line for line in lines if line.strip(" \t,;|\"'"))
    unquoted = (re.sub(f"{_QUOTED}|[\"']", "x", line) for line in itertools.islice(filled, 60))
    decimal_comma = r"(?:^|(?<=[;\t|])) *-?[\d.]*,\d+ *(?=[;\t|])|(?<=[;\t|]) *-?[\d.]*,\d+ *$"
    return [re.sub(decimal_comma, "x", line) for line in unquoted]


def find_separator(text: str) -> str:
    """The separator of the first ten lines in a row that agree on one, which titles do not."""
    sniffer, lines = csv.Sniffer(), _top_lines(text)
    sniffer.preferred = []  # Of two that fit, it then takes the more frequent.
    for start in range(max(1, len(lines) - 1)):
        ten = lines[start : start + 10]
        sample, words = "\n".join(ten), {len(line.split()) for line in ten}
        if len(words) == 1 and min(words) > 1 and not re.search(r"[;|\t]|(?<!\d),|,(?!\d)", sample):
            return SPACES
        try:
            separator = sniffer.sniff(sample, ",;\t|").delimiter
        except csv.Error:
            continue
        is_tie = all(line.count(",") == line.count(separator) for line in ten)
        return "," if is_tie else separator
    # The rows are ragged. Whatever the first line holds gives the best message about that.
    first = lines[0] if lines else ""
    return max(",;\t|", key=first.count) if re.search("[,;\t|]", first) else SPACES


def with_standard_quotes(text: str, separator: str, *, single: bool) -> str:
    """The text with every quoted cell in double quotes, and no spaces around it.

    WEKA quotes with `'` and escapes with a backslash. With `single`, that is read as quoting, but
    only if every cell that opens with `'` also closes with it. If not, they are apostrophes.
    """
    ends, padding = re.escape(separator) + "\n", "" if separator == SPACES else " *+"
    closed = rf"({_IN_DOUBLE_QUOTES}|{_IN_SINGLE_QUOTES}){padding}(?=[{ends}])"
    cell = rf"(?<![^{ends}]){padding}(?:{closed}|('))"
    single = single and "'" in text and not any(found[2] for found in re.finditer(cell, text))

    def standard(found: re.Match[str]) -> str:
        if not found[1] or (found[1].startswith("'") and not single):
            return found[0]
        if found[1].startswith('"'):
            return found[1]
        inside = re.sub(r"\\(.)|''", lambda m: _ESCAPES.get(m[1], m[1] or "'"), found[1][1:-1])
        return '"' + " ".join(inside.split("\n")).replace('"', '""') + '"'

    padded = padding and re.search(f'" +[{ends}]', text)
    return re.sub(cell, standard, text) if single or padded else text


def row_evidence(first: Sequence[str], below: Rows, target: int = -1) -> str:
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
    if counts_up(numbers):  # A few such numbers may well be a row.
        return "header" if len(numbers) > 3 else "unclear"
    # Where every name is a number, as wavelengths are, a header's rise.
    rising = all((len(a), a) < (len(b), b) for a, b in itertools.pairwise(numbers))
    return "row" if class_again or (len(numbers) == len(first) and not rising) else "unclear"


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2 and so on, or 1, 2, 3."""
    return any(list(cells) == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def count_titles(rows: Rows, *, no_header: bool) -> int:
    """How many of a file's first rows stand above its table. None of the rows is blank."""
    filled = [sum(map(bool, cells)) for cells in rows]
    lower_half = slice(len(rows) // 2, None)
    usual = statistics.median_high(filled[lower_half])
    if no_header:  # With no header to find, only a line with one cell of words is surely no row.
        lone = (n == 1 and not is_numeric(cells) for n, cells in zip(filled, rows, strict=True))
        return sum(itertools.takewhile(bool, lone)) if usual > 1 else 0
    # A header fills over half as many cells as the rows do, and ends where they end.
    last_filled = [max(place for place, cell in enumerate(cells) if cell) for cells in rows]
    usual_last = statistics.mode(last_filled[lower_half])
    width = statistics.mode(len(cells) for cells in rows[lower_half])
    wide = [n for n, count in enumerate(filled) if count > 1 and 2 * count > usual]
    full = (n for n in wide if usual_last <= last_filled[n] < width)
    top = next(full, 0)
    if top and row_evidence(rows[top], rows[top + 1 :]) != "header":
        # So the header is further up, if there is one, and does not fit the rows.
        return min((n for n in wide if n < top), key=lambda n: abs(filled[n] - usual), default=top)
    return top
