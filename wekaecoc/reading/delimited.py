"""The cells of a text file such as CSV. The csv module splits them, and pandas converts them."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wekaecoc.arrays import Ints
from wekaecoc.errors import argument, require
from wekaecoc.reading.columns import Records, as_labels, cells_at, first_rows, plain_numbers

_CHUNK_CELLS = 1 << 22
# Before 3.1, pandas could be out by the last bit of a number unless it was asked not to be.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)


SPACES = " "
"""As a separator, any run of white space."""
SPELT = {"\t": "tab", SPACES: "space"}

_IN_DOUBLE_QUOTES = r'"(?:[^"]++|"")*+"'
_IN_SINGLE_QUOTES = r"'(?:[^'\\\n]++|\\.|'')*+'"
_QUOTED = rf"(?<![^\s,;|])(?:{_IN_DOUBLE_QUOTES}|{_IN_SINGLE_QUOTES})(?![^\s,;|])"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def _separator_of(text: str, given: str | None, *, is_tsv: bool) -> tuple[str, str]:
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


def _with_standard_quotes(text: str, separator: str, *, single: bool) -> str:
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


@dataclass(frozen=True)
class Text:
    """A text file's lines, in standard quoting."""

    content: bytes
    separator: str

    @classmethod
    def parse(
        cls,
        text: str,
        given: str | None = None,
        skip_lines: int | None = None,
        *,
        is_tsv: bool = False,
        single_quotes: bool = False,
    ) -> Self:
        """Finds the separator, unless it is `given`. `single_quotes` allows WEKA's quoting."""
        text = text.removesuffix("\n") + "\n"
        text = text.replace("\n\ufeff", "\n")  # Joined files bring their byte-order marks.
        body = text.split("\n", min(skip_lines or 0, len(text)))[-1]
        above = text[: len(text) - len(body)]
        body, separator = _separator_of(body, given, is_tsv=is_tsv)

        def standard(lines: str) -> bytes:
            if separator == SPACES:
                lines = lines if given == " " else lines.replace("\t", " ")
                lines = "\n".join(line.strip(" ") for line in lines.split("\n"))
            return _with_standard_quotes(lines, separator, single=single_quotes).encode()

        return cls(standard(above) + standard(body), separator)

    def _from_line(self, line: int) -> io.BytesIO:
        stream = io.BytesIO(self.content)
        for _ in itertools.islice(stream, min(line - 1, len(self.content))):
            pass
        return stream

    def starts_with_quote(self, line: int) -> bool:
        """Whether the first cell of this line is in quotes."""
        return self._from_line(line).readline().lstrip().startswith(b'"')

    def records(self, start: int, *, strict: bool = False) -> Records:
        """The records from this line on. If `strict`, bad quoting raises csv.Error(line)."""
        csv.field_size_limit(max(csv.field_size_limit(), min(len(self.content), 2**31 - 1)))
        lines = io.TextIOWrapper(self._from_line(start), "utf-8", newline="\n")
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        line = start
        try:
            for cells in reader:
                yield line, cells
                line = start + reader.line_num
        except csv.Error:
            raise csv.Error(line) from None

    def samples(self, lines: Ints, positions: Mapping[str, int]) -> Iterator[dict[str, list[str]]]:
        """Some columns' text, which may show a decimal mark: in the first rows, and then in all."""
        top = first_rows(self.records(lines[0])).values()
        yield {name: cells_at(top, position) for name, position in positions.items()}
        mark = rb'\.\d|"[^"\n]*,\d' if self.separator == "," else rb"[.,]\d"
        if len(top) < np.count_nonzero(lines) and re.search(mark, self.content):
            columns = self.columns(lines, positions, (), ".", ())
            yield {name: column.dropna().tolist() for name, column in columns.items()}

    def columns(
        self,
        lines: Ints,
        positions: Mapping[str, int],
        numeric: Collection[str],
        mark: str,
        missing: Collection[str],
    ) -> dict[str, pd.Series]:
        """The named columns, indexed by line, with NaN for what is empty or `missing`.

        Those in `numeric` come as numbers if they hold nothing else, which is far quicker. The
        others come as categories of text. `lines` has each record's line, or 0 for a blank one.
        """
        blanks, top = ["", "?", *missing], first_rows(self.records(lines[0])).values()
        in_c = self.separator.isascii()  # pandas' C parser takes no other separator.

        def starts_plain(name: str) -> bool:
            cells = [cell for cell in cells_at(top, positions[name]) if cell not in blanks]
            return in_c and plain_numbers(cells, mark) is not None

        plain, width = set(filter(starts_plain, numeric)), max(positions.values()) + 2
        # pandas takes the table's width from the first line, and a short one fails.
        ruler = self.separator.join("x" * width).encode() + b"\n"
        chunks = pd.read_csv(
            io.BytesIO(ruler + self._from_line(lines[0]).read()),
            sep=self.separator,
            header=0,
            names=range(width),
            usecols=list(positions.values()),
            index_col=False,
            dtype={position: object for name, position in positions.items() if name not in plain},
            decimal=mark,
            na_values=blanks,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=max(1, _CHUNK_CELLS // width),
            **({"low_memory": False} if in_c else {"engine": "python"}),
            **({"float_precision": "round_trip"} if in_c and not _IS_EXACT else {}),
        )
        frame = pd.concat(chunks).set_axis(pd.Index(lines, name="line"))
        frame = frame if lines.all() else frame[lines > 0]
        columns = {name: frame[position] for name, position in positions.items()}
        numbers = {n for n in plain if columns[n].dtype.kind in "iuf"}
        numbers = {n for n in numbers if not np.isinf(columns[n]).any()}
        if numbers != plain:
            return self.columns(lines, positions, numbers, mark, missing)
        return {n: c if n in numbers else as_labels(c, blanks) for n, c in columns.items()}
