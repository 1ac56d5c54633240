"""One table, in every format. Users' text stays text in all of them."""

import csv
import html
import io
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

Cell = str | float | None
WIDTH = 80

_FORMULA = re.compile(r"[\t\r]|\s*[=@+-]")
_HARMLESS = re.compile(r"[+-]|[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}


def printable(text: str) -> str:
    """Control characters as escapes, so that they cannot move the cursor or break a line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def wrapped(text: str) -> str:
    return textwrap.fill(printable(text), WIDTH, break_on_hyphens=False)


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


def _is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def csv_cell(cell: Cell) -> Cell:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
    return "" if _is_blank(cell) else cell


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(_LATEX.get(character, character) for character in text))


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", text)


@dataclass(frozen=True)
class Column:
    name: str
    format: str = ""
    """How a number is shown, as in ".2f". A column without one holds text."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def _shown(self) -> list[list[str]]:
        """The header and the rows, as text."""

        def show(cell: Cell, column: Column) -> str:
            if isinstance(cell, str):
                return printable(cell)
            return "" if _is_blank(cell) else format(cell, column.format)

        rows = [list(map(show, row, self.columns)) for row in self.rows]
        return [[printable(column.name) for column in self.columns], *rows]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=[column.name for column in self.columns])

    def to_records(self) -> list[dict[str, Cell]]:
        """The rows for JSON, which has no NaN and no infinity."""
        return [
            {
                column.name: None if _is_blank(cell) or cell in (math.inf, -math.inf) else cell
                for column, cell in zip(self.columns, row, strict=True)
            }
            for row in self.rows
        ]

    def csv(self) -> str:
        """Numbers keep their full precision here."""
        return csv_text([[column.name for column in self.columns], *self.rows])

    def markdown(self) -> str:
        header, *rows = [list(map(_markdown, row)) for row in self._shown()]
        rule = ["---:" if column.format else "---" for column in self.columns]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
        parts = [f"**{_markdown(printable(self.title))}**", "\n".join(lines), _markdown(self.note)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def latex(self) -> str:
        """A bare tabular that needs no package, for \\input inside a table."""
        header, *rows = [" & ".join(map(_latex, row)) + r" \\" for row in self._shown()]
        sides = "".join("r" if column.format else "l" for column in self.columns)
        comments = [f"% {printable(text)}" for text in (self.title, self.note) if text]
        body = [r"\hline", header, r"\hline", *rows, r"\hline"]
        return "\n".join([*comments, rf"\begin{{tabular}}{{{sides}}}", *body, r"\end{tabular}", ""])

    def html(self) -> str:
        def line(row: list[str], tag: str) -> str:
            sides = ["right" if column.format else "left" for column in self.columns]
            cells = zip(sides, map(html.escape, row), strict=True)
            return "".join(f'<{tag} style="text-align:{s}">{text}</{tag}>' for s, text in cells)

        header, *rows = self._shown()
        body = "".join(f"<tr>{line(row, 'td')}</tr>\n" for row in rows)
        return (
            f"<h3>{html.escape(self.title)}</h3>\n<table>\n<tr>{line(header, 'th')}</tr>\n"
            f"{body}</table>\n<p>{html.escape(self.note)}</p>\n"
        )

    def text(self) -> str:
        """For a terminal of 80 columns. Text wraps; numbers never do."""
        from rich.cells import cell_len

        shown = self._shown()
        widths = [max(map(cell_len, cells)) for cells in zip(*shown, strict=True)]
        flexible = [i for i, column in enumerate(self.columns) if not column.format]
        while sum(widths) + 2 * len(widths) - 2 > WIDTH and any(widths[i] > 8 for i in flexible):
            widths[max(flexible, key=widths.__getitem__)] -= 1
        lines = [wrapped(self.title)] if self.title else []
        for row in shown:
            cells = [textwrap.wrap(c, max(1, w)) or [""] for c, w in zip(row, widths, strict=True)]
            for level in range(max(map(len, cells))):
                parts = []
                for cell, width, column in zip(cells, widths, self.columns, strict=True):
                    part = cell[level] if level < len(cell) else ""
                    gap = " " * (width - cell_len(part))
                    parts.append(gap + part if column.format else part + gap)
                lines.append("  ".join(parts).rstrip())
        return "\n".join([*lines, wrapped(self.note)] if self.note else lines)
