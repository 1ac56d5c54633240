"""A CSV or TSV file as a frame of text cells, indexed by line number."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from wekaecoc.errors import InputError
from wekaecoc.reading.text import kind_of
from wekaecoc.specs import require

_SHOWN = {",": ",", ";": "';'", "\t": "tab", "|": "'|'"}
_TITLE = "if it is a title, remove all that stands above the header"


def _separator(path: Path, given: str | None) -> str:
    if given is None:
        return "\t" if kind_of(path) == ".tsv" else ","
    separator = {"tab": "\t", "\\t": "\t"}.get(given, given)
    require(len(separator) == 1 and separator not in '"\n', "--separator takes a character, or tab")
    return separator


def _check_top(lines: list[str], separator: str, place: str) -> None:
    """Catches a wrong separator, which would otherwise show as some other fault further down."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()][:5]
    require(not lines[0].lower().startswith("sep="), f"{place}: remove it, and give --separator")
    own = {line.count(separator) for line in unquoted}
    for other, shown in _SHOWN.items():
        counts = {line.count(other) for line in unquoted}
        steady = len(counts) == 1 and min(counts) > (min(own) if len(own) > 1 else max(own))
        require(
            not (steady and unquoted[0].count(other) > unquoted[0].count(separator)),
            f"{place}: the cells seem to be separated by {shown}; give --separator {shown}",
        )
    require(
        separator in lines[0] or '"' in lines[0],
        f"{place}: a single cell, where the header belongs; {_TITLE}, or else give --separator",
    )


def _parse(text: str, separator: str, path: Path, skipped: int) -> pd.DataFrame:
    """Cells that a short row lacks are NaN, unlike empty ones."""
    try:
        return pd.read_csv(
            io.StringIO(text),
            sep=separator,
            header=None,
            dtype=object,
            engine="python",
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if not (long := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error))):
            odd = (n for n, line in enumerate(text.split("\n"), 1) if line.count('"') % 2)
            where = f", line {line + skipped}" if (line := next(odd, 0)) else ""
            raise InputError(
                f"{path}{where}: a quoted cell is not closed, or text follows its closing quote; "
                "write a quote inside a cell twice"
            ) from None
        expected, record, seen = map(int, long.groups())
    advice = "quote a cell that holds the separator or a decimal comma"
    raise InputError(
        f"{path}, line {record + skipped}: too many values, {seen} where the first line has "
        f"{expected}; {advice}" + (f"; or look at the first line: {_TITLE}" if record <= 4 else "")
    )


def read_cells(text: str, path: Path, given_separator: str | None) -> pd.DataFrame:
    """The header's names are the frame's columns. A nameless column's is empty."""
    separator = _separator(path, given_separator)
    blank = re.match(rf'(?:[ \t"{re.escape(separator)}]*\n)*', text)
    skipped, text = (blank[0].count("\n"), text[blank.end() :]) if blank else (0, text)
    require(text.strip(), f"{path}: the file is empty")
    top = f"{path}, line {skipped + 1}"
    _check_top(text.split("\n", 10)[:10], separator, top)

    cells = _parse(text, separator, path, skipped)
    heights = np.ones(len(cells), int)
    if text.count("\n") - text.endswith("\n") >= len(cells):
        heights += cells.fillna("").map(lambda cell: cell.count("\n")).sum(axis=1).to_numpy()
    cells.index = skipped + 1 + np.cumsum(heights) - heights
    absent = cells.isna()
    cells = cells.fillna("").map(str.strip)
    filled = cells != ""
    used_rows, used_columns = filled.any(axis=1), filled.any(axis=0)
    cells, absent = cells.loc[used_rows, used_columns], absent.loc[used_rows, used_columns]
    require(len(cells) > 1, f"{path}: the file has no rows below its header")
    named = (cells.iloc[0] != "").sum()
    require(
        named > 1 or (cells.iloc[1:3] != "").sum(axis=1).max() < 2,
        f"{top}: only one cell is filled, where the header belongs; {_TITLE}",
    )
    if (short := absent.loc[:, cells.iloc[0] != ""].any(axis=1)).any():
        raise InputError(
            f"{path}, line {short.idxmax()}: too few values for the {named} columns; "
            "leave a cell empty, or write ?, for a missing one"
        )
    return cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1)
