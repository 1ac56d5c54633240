"""One table, in every format. Users' text stays text in all of them."""

import csv
import html
import io
import math
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from wekaecoc.files import check_writable, is_parquet, write_whole
from wekaecoc.reporting.latex import tabular

if TYPE_CHECKING:
    import pandas as pd

Cell = str | float | None
WIDTH = 80
_NARROWEST_TEXT = 12

_FORMULA = re.compile(r"[\t\r]|\s*[=@+-]")
_HARMLESS = re.compile(r"[+-]|[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def printable(text: str) -> str:
    """Control characters as escapes, so that they cannot move the cursor or break a line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def wrapped(text: str) -> str:
    """A paragraph for the terminal."""
    return textwrap.fill(printable(text), WIDTH, break_on_hyphens=False)


def in_notebook(markup: str) -> str:
    """HTML for a notebook, which would otherwise set what stands between two $ as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{markup}\n</div>'


def fields(pairs: Mapping[str, object]) -> str:
    """Names and values in two columns."""
    indent = " " * (max(map(len, pairs)) + 3)
    return "\n".join(
        textwrap.fill(
            printable(str(value)),
            WIDTH,
            initial_indent=f"{name}:".ljust(len(indent)),
            subsequent_indent=indent,
            break_on_hyphens=False,
            break_long_words=False,
        )
        for name, value in pairs.items()
    )


def _is_missing(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def csv_cell(cell: Cell) -> Cell:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
    return "" if _is_missing(cell) else cell


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    """Rows as the content of a CSV file."""
    text = io.StringIO()
    csv.writer(text).writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", text)


@dataclass(frozen=True)
class Column:
    """A table's column."""

    name: str
    format: str = ""
    """How a number is shown, as in ".2f". A column without one holds text."""


@dataclass(frozen=True)
class Table:
    """Rows of text and numbers, with a title and a note. Its name goes into its files' names."""

    in_terminal: ClassVar[bool] = True
    """Whether a report prints it."""

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    short_names: Sequence[tuple[str, str]] = field(default=(), kw_only=True)
    """Long cells, each with what the terminal and LaTeX show for it: "(2) SMO", keyed by "(2)"."""
    most_shown: int | None = field(default=None, kw_only=True)
    """How many rows are for reading, if not all. The CSV, the JSON and the frame have them all."""

    def _shown(self) -> list[list[str]]:
        """The header and the rows, as text."""

        def show(cell: Cell, column: Column) -> str:
            if isinstance(cell, str):
                return printable(cell)
            return "" if _is_missing(cell) else format(cell, column.format)

        rows = [list(map(show, row, self.columns)) for row in self.rows[: self.most_shown]]
        if others := len(self.rows) - len(rows):
            rows.append([f"and {others:,} more", *[""] * (len(self.columns) - 1)])
        return [[printable(column.name) for column in self.columns], *rows]

    def is_bold(self, row: int, column: int) -> bool:
        """Whether a cell stands out, in the formats that can show it."""
        return False

    def _marked_up(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        """The header and the rows in a markup language. `bold` is a pattern, such as "**{}**"."""
        header, *rows = [list(map(escape, row)) for row in self._shown()]
        for r, row in enumerate(rows):
            row[:] = [
                bold.format(text) if self.is_bold(r, c) else text for c, text in enumerate(row)
            ]
        return [header, *rows]

    def to_frame(self) -> "pd.DataFrame":
        """The rows as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.rows, columns=[column.name for column in self.columns])

    def to_records(self) -> list[dict[str, Cell]]:
        """The rows for JSON, which has no NaN and no infinity."""
        return [
            {
                column.name: None if _is_missing(cell) or cell in (math.inf, -math.inf) else cell
                for column, cell in zip(self.columns, row, strict=True)
            }
            for row in self.rows
        ]

    def csv(self) -> str:
        """Numbers keep their full precision here."""
        return csv_text([[column.name for column in self.columns], *self.rows])

    def markdown(self) -> str:
        """A pipe table, between its title and its note."""
        header, *rows = self._marked_up(_markdown, "**{}**")
        rule = ["---:" if column.format else "---" for column in self.columns]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
        parts = [f"**{_markdown(printable(self.title))}**", "\n".join(lines), _markdown(self.note)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _in_print(self) -> tuple[list[list[str]], list[str]]:
        """The header and the rows with short names, and the lines of a key to those."""
        short = {printable(name): printable(label) for name, label in self.short_names}
        header, *rows = self._shown()
        used = {cell for row in rows for cell in row}
        key = [f"{label.split()[0]} {name}" for name, label in short.items() if name in used]
        return [header, *([short.get(cell, cell) for cell in row] for row in rows)], key

    def latex(self) -> str:
        """A tabular that needs no package and fits the line, for \\input inside a table."""
        shown, key = self._in_print()
        sides = "".join("r" if column.format else "l" for column in self.columns)
        comments = [f"% {printable(text)}" for text in (self.title, self.note) if text]
        return "\n".join([*comments, tabular(shown, sides, key, printable(self.note)), ""])

    def html(self) -> str:
        """A heading, a table and a paragraph, for part of a page."""

        def line(row: list[str], tag: str) -> str:
            sides = ["right" if column.format else "left" for column in self.columns]
            cells = zip(sides, row, strict=True)
            return "".join(f'<{tag} style="text-align:{s}">{text}</{tag}>' for s, text in cells)

        header, *rows = self._marked_up(html.escape, "<b>{}</b>")
        body = "".join(f"<tr>{line(row, 'td')}</tr>\n" for row in rows)
        return (
            f"<h3>{html.escape(self.title)}</h3>\n<table>\n<tr>{line(header, 'th')}</tr>\n"
            f"{body}</table>\n<p>{html.escape(self.note)}</p>\n"
        )

    def _repr_html_(self) -> str:
        return in_notebook(self.html())

    def text(self) -> str:
        """For a terminal of 80 columns. Text wraps. Numbers never do, even if they need more."""
        shown, key = self._in_print()
        body = "\n".join(_laid_out(shown, self.columns))
        below = map(wrapped, [*key, self.note])
        return "\n".join(filter(None, [wrapped(self.title), body, *below]))


def _laid_out(shown: list[list[str]], columns: Sequence[Column]) -> Iterator[str]:
    """The lines of a table. Rich's own layout takes seconds for a table of many classes."""
    widths = [max(map(cell_len, cells)) for cells in zip(*shown, strict=True)]
    texts = [n for n, column in enumerate(columns) if not column.format]
    longest_word = {n: max(cell_len(w) for row in shown for w in row[n].split(" ")) for n in texts}

    def narrowed(least: Mapping[int, int], gap: int) -> bool:
        """Narrows the widest text, down to these widths. Returns whether the table then fits."""
        while sum(widths) + gap * (len(widths) - 1) > WIDTH:
            if not (wider := [n for n in texts if widths[n] > max(least[n], _NARROWEST_TEXT)]):
                return False
            widest = max(wider, key=widths.__getitem__)
            widths[widest] = min(widths[widest] - 1, WIDTH)
        return True

    gap = 2 if narrowed(longest_word, 2) else 1  # Sooner than split a word.
    if not narrowed(longest_word, gap):
        narrowed(dict.fromkeys(texts, 0), gap)
    for row in shown:
        for line in zip_longest(*map(_cell_lines, row, widths), fillvalue=""):
            cells = []
            for text, width, column in zip(line, widths, columns, strict=True):
                padding = " " * (width - cell_len(text))
                cells.append(padding + text if column.format else text + padding)
            yield (" " * gap).join(cells).rstrip()


def _cell_lines(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    from rich.console import Console
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(Console(), width, overflow="fold")]


def id_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """What each ID column is called: its own name, after `id_` if the predictions have that."""
    called = {name: name for name in names}
    for name in called:
        others = {*taken, *(new for old, new in called.items() if old != name)}
        while called[name] in others:
            called[name] = f"id_{called[name]}"
    return called


def _as_parquet(columns: Mapping[str, NDArray[Any]]) -> bytes:
    import pyarrow
    from pyarrow import parquet

    def typed(name: str, values: NDArray[Any]) -> Any:
        if re.fullmatch(r"actual|predicted(_\d+)?", name):
            values = np.where(values == "?", np.array(None), values)
        try:
            array = pyarrow.array(values)
        except (pyarrow.ArrowException, OverflowError):  # IDs of several types, or very long ones.
            array = pyarrow.array([None if value is None else str(value) for value in values])
        return array.cast("string") if array.type == pyarrow.null() else array

    sink = pyarrow.BufferOutputStream()
    parquet.write_table(pyarrow.table({name: typed(name, c) for name, c in columns.items()}), sink)
    return bytes(sink.getvalue())


def write_columns(path: Path, columns: Mapping[str, NDArray[Any]]) -> None:
    """Writes columns of one length under their names."""

    def rows() -> Iterator[Sequence[Cell]]:
        yield list(columns)
        for start in range(0, max(map(len, columns.values())), 1000):
            parts = [values[start : start + 1000].tolist() for values in columns.values()]
            yield from zip(*parts, strict=True)

    if is_parquet(path):
        check_writable(path)
    write_whole(path, _as_parquet(columns) if is_parquet(path) else csv_text(rows()))
