"""A table's decimal mark."""

from collections.abc import Collection, Sequence

import pandas as pd

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument
from wekaecoc.reading.options import Findings, Options, short
from wekaecoc.reading.tables import columns
from wekaecoc.reading.tables.cells import Grid


def trained_mark(like: Dataset | None) -> str | None:
    """Training's decimal mark, if its user or its cells told. A point may be a mere default."""
    settings = {} if like is None else like.origin.settings
    is_known = settings.get("decimal") == "," or settings.get("decimal_shown")
    return str(settings["decimal"]) if is_known else None


def read_columns(
    table: Grid, may_be_numeric: Collection[int], options: Options, like: Dataset | None
) -> tuple[list[pd.Series], str]:
    """Every column, as numbers where that is quick and else as text, and the decimal mark.

    The mark is the one given, or else the one that the cells show, or training's, or a point.
    """
    blanks = {"", "?", *options.missing}
    tops = {c: [cell for cell in table.top_cells(c) if cell not in blanks] for c in may_be_numeric}
    usual = options.decimal or trained_mark(like) or "."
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


def record_mark(table: Grid, numeric: Sequence[int], options: Options, found: Findings) -> None:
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
