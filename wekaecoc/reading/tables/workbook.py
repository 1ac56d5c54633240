"""A sheet of an Excel workbook, as the text of a table. Its cells then follow a CSV's rules."""

import csv
import io
import re
import warnings
import zipfile

import pandas as pd

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require, user_path
from wekaecoc.reading import text
from wekaecoc.reading.options import Findings, listed, shares_flags

_MERGED_DOWN = re.compile(rb"mergeCell ref=.([A-Z]+(\d+):[A-Z]+(?!\2\b)\d+)")


def _sheets(content: bytes, source: str) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """Every sheet's cells, with "" for an empty one and NaN for an error such as #N/A.

    With them comes the last range that merges several rows, for each sheet that has one.
    """
    limit, archive, merged = text.MAX_EXPANDED_BYTES, zipfile.ZipFile(io.BytesIO(content)), {}
    require(
        sum(entry.file_size for entry in archive.infolist()) <= limit,
        f"{source} expands to more than {limit >> 20} MB, the limit for compressed files; "
        "save its sheet as CSV",
    )
    # openpyxl warns of styles and extensions that it drops, which hold no values.
    with (
        warnings.catch_warnings(action="ignore"),
        pd.ExcelFile(io.BytesIO(content), "openpyxl") as book,
    ):
        for sheet in book.book.worksheets:  # pandas fills the gaps up to the farthest cell.
            require(
                8 * (sheet.max_row or 0) * (sheet.max_column or 0) <= limit,
                f"{source}: the sheet {sheet.title} reaches row {sheet.max_row} and column "
                f"{sheet.max_column}, which is too many cells; copy its table to a new workbook",
            )
            # openpyxl tells of merged cells only where it holds the whole workbook in memory.
            if ranges := _MERGED_DOWN.findall(archive.read(sheet._worksheet_path)):
                merged[sheet.title] = ranges[-1][0].decode()
        return pd.read_excel(book, None, header=None, dtype=object, na_filter=False), merged


def as_text(
    content: bytes, sheet: str | None, mark: str, like: Dataset | None, found: Findings
) -> str:
    """The sheet as quoted cells between tabs. A number is written with the decimal `mark`.

    A test file gets the `sheet` that was meant for training, so its only one will do as well.
    """
    with text.read_by("openpyxl", "excel", found.source, "a spreadsheet"):
        sheets, merged = _sheets(content, found.source)
    filled = [name for name, cells in sheets.items() if (cells != "").any(axis=None)]
    require(filled, f"{found.source}: the file is empty")
    trained = {} if like is None else like.origin.settings
    alone = ", or save the test sheet as a file of its own" * bool(trained.get("sheet"))
    if sheet not in filled:
        if len(filled) > 1 or (sheet is not None and like is None):
            fault = "has several sheets" if sheet is None else f"has no cells in a sheet '{sheet}'"
            largest = max(filled, key=lambda name: sheets[name].size)
            way = f"name one of {listed(filled)}, as in {argument('sheet', largest)}"
            raise InputError(f"{found.source} {fault}; {way}{alone}")
        if sheet is not None:
            found.note(f"it has no sheet '{sheet}', so its only one is read, {filled[0]}")
        sheet = filled[0]
    if len(filled) > 1 and trained.get("sheet") == sheet and shares_flags(like, found):
        book = user_path(trained["data"])
        require(
            not (book.is_file() and book.samefile(found.source)),
            f"{found.source}: the test rows would be those of training, the sheet {sheet}; "
            "save the test sheet as a file of its own",
        )
    if sheet in merged:
        found.note(
            f"merged cells, such as {merged[sheet]}, give their value to their first row alone; "
            "unmerge them, and fill in the other rows"
        )
    found.settings["sheet"] = sheet

    def written(cell: object) -> str:
        if isinstance(cell, float):
            return "#N/A" if pd.isna(cell) else repr(cell).replace(".", mark)
        return str(cell).upper() if isinstance(cell, bool) else str(cell)  # As Excel's CSV has it.

    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(written, cells) for cells in sheets[sheet].to_numpy())
    return table.getvalue()
