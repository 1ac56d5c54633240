"""Which cells of a text table are numbers, without ever guessing in silence."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd

from wekaecoc.arrays import Floats
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.labels import whole_form
from wekaecoc.reading.matching import location
from wekaecoc.reading.options import NOT_AVAILABLE, Reading, short

MAY_BE_MISSING = NOT_AVAILABLE | {"", "?", "none", "-", "."}
"""Cells, in lower case, that do not tell whether their column holds numbers."""

UNIT = re.compile(r"\s?([%$€£¥₹])\s?")
"""A percent sign or a currency's."""
_LOOKS_NUMERIC = re.compile(r"[-+\u2212]?\s?[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)?")
_DATE = re.compile(r"\d{1,4}[.\s]\s?\d{1,2}[.\s]\s?\d")
_THOUSANDS = re.compile(r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}")
OTHER_MARK = {".": ",", ",": "."}
_SAMPLE_ROWS, _SAMPLE_CELLS = 500, 20_000
_MOST_NUMBERS_AMONG_LABELS = 5

Records = Iterator[tuple[int, list[str]]]
"""Each record's first line, from 1, and its cells."""


def first_rows(records: Records) -> dict[int, list[str]]:
    """The first few hundred records that hold anything, by line, without spaces around a cell."""
    rows, size = {}, 0
    for line, cells in records:
        if any(stripped := [cell.strip() for cell in cells]):
            rows[line], size = stripped, size + len(cells)
        if len(rows) >= _SAMPLE_ROWS or (size > _SAMPLE_CELLS and len(rows) >= 30):
            break
    return rows


def cells_at(rows: Iterable[Sequence[str]], position: int) -> list[str]:
    """One column of these rows, which may be too short to reach it."""
    return [cells[position] if position < len(cells) else "" for cells in rows]


def as_labels(column: pd.Series, blanks: Collection[str]) -> pd.Series:
    """Text as categories, in order of first appearance and without spaces around them."""
    codes, distinct = pd.factorize(column.to_numpy())
    stripped = [cell.strip() for cell in distinct]
    kept = np.array([None if cell in blanks else cell for cell in stripped], object)
    new_codes, labels = pd.factorize(kept)
    codes = np.append(new_codes, -1)[codes]
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object)), column.index)


def _without_unit(cell: str) -> str:
    """`5` for `5%` or `$5`, and `-5` for an accountant's `($5)`."""
    if not (unit := UNIT.search(cell)) or re.search(rf"\d{UNIT.pattern}\d", cell):
        return cell
    return re.sub(r"^\((.*)\)$", r"-\1", cell.replace(unit[0], "", 1))


def looks_numeric(cell: str) -> bool:
    """Whether a cell is meant as a number, in any spelling. A date with dots is not."""
    return bool(_LOOKS_NUMERIC.fullmatch(_without_unit(cell))) and not _DATE.match(cell)


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that hold anything look like numbers."""
    counts = Counter(cells)
    numbers = sum(count for cell, count in counts.items() if looks_numeric(cell))
    telling = sum(count for cell, count in counts.items() if cell.lower() not in MAY_BE_MISSING)
    return 2 * numbers >= telling and numbers > 0


def shows_mark(cells: Iterable[str], mark: str) -> bool:
    """Whether some cell has this decimal mark where it cannot be grouping thousands."""
    own, other = re.escape(mark), re.escape(OTHER_MARK[mark])
    thousands = rf"[1-9]\d{{0,2}}{own}\d{{3}}$"
    fraction = rf"^[-+\u2212]?+(?!{thousands})[\d{other}' \u00a0\u202f]*{own}\d+([eE][-+]?\d+)?$"
    return bool(re.search(fraction, "\n".join(cells), re.MULTILINE))


def _trained_mark(like: Dataset | None) -> str | None:
    """Training's decimal mark, if its user or its cells told. A point may be a mere default."""
    if like is not None and (like.origin.decimal == "," or like.origin.decimal_shown):
        return like.origin.decimal
    return None


def find_decimal_mark(
    samples: Iterable[dict[str, list[str]]], separator: str | None, reading: Reading
) -> None:
    """Records the mark that is given, or else what the cells show, or training's, or a point.

    `samples` are ever more of the cells of the columns that may hold numbers, by name.
    """
    origin, given, like = reading.origin, reading.options.decimal, reading.like
    trained, blanks = _trained_mark(like), {"", *reading.options.missing}
    origin.decimal, origin.decimal_shown = given or trained or ".", True
    if given:
        return
    # Between commas, "1,5" may be a list of labels, unless training says that it is a number.
    marks = "." if separator == "," and like is None else ".,"
    for sample in samples:
        filled = {
            name: [_without_unit(cell) for cell in cells if cell not in blanks]
            for name, cells in sample.items()
        }
        numeric = {name: cells for name, cells in filled.items() if is_numeric(cells)}
        shown = [m for m in marks if any(shows_mark(cells, m) for cells in numeric.values())]
        if shown:
            origin.decimal = shown[0] if len(shown) == 1 else origin.decimal
            return

    # Every mark that is left has three digits after it, and so may group thousands.
    trained_on_integers = (
        like is not None and like.origin.format == "table" and like.origin.decimal_shown is False
    )
    origin.decimal_shown = False
    for name, cells in numeric.items():
        marked = list(filter(_THOUSANDS.fullmatch, cells))
        if trained and (cell := next((cell for cell in marked if trained not in cell), None)):
            reading.warn(
                f"in {short(name)}, {cell} is read as thousands, since training's decimal mark is "
                f"'{trained}'; if it is a fraction, write the file with that mark"
            )
        elif not trained and (cell := next((cell for cell in marked if "." in cell), None)):
            # A column that is written with three decimals has no bare whole number.
            has_bare = any(other.lstrip("+-\u2212").isdecimal() for other in cells)
            require(
                separator == "," or not (has_bare or trained_on_integers),
                f"{reading.source}: the point in {cell}, in {short(name)}, may group thousands; "
                f"give {argument('decimal', ',')} if it does, "
                f"or {argument('decimal', '.')} if it is the decimal mark",
            )
            origin.decimal_shown = True


def plain_numbers(cells: Sequence[str], mark: str) -> Floats | None:
    """The cells as floats, or None unless all are digits with a sign, this mark and an exponent."""
    if not re.search(f"[^-+0-9eE{mark}]", "".join(cells)):
        with suppress(ValueError):
            return np.array([float(cell.replace(mark, ".")) for cell in cells])
    return None


def _ungrouped(cells: Sequence[str], mark: str, *, mark_is_given: bool) -> list[str]:
    """The cells without their marks for thousands. 1,234 alone may be a fraction, and stays."""
    own, other = re.escape(mark), re.escape(OTHER_MARK[mark])
    is_certain = re.search(rf"{other}\d{{3}}[.,]\d", "\n".join(cells))
    marks = "' \u00a0\u2019\u202f" + (other if mark_is_given or is_certain else "")
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}([{marks}]\d{{3}})+({own}\d+)?")
    signed = (cell.replace("\u2212", "-") for cell in cells)
    return [re.sub(f"[{marks}]", "", cell) if grouped.fullmatch(cell) else cell for cell in signed]


def _advice(cell: str, mark: str) -> str:
    other = OTHER_MARK[mark]
    if plain_numbers(_ungrouped([_without_unit(cell)], other, mark_is_given=False), other) is None:
        return f"correct it, or give {argument('missing', short(cell))} if it is a missing value"
    advice = f"if '{other}' is its decimal mark, give {argument('decimal', other)}"
    if not shows_mark([_without_unit(cell)], other):
        advice += f", and if it groups thousands, {argument('decimal', mark)}"
    return advice


def _in_one_unit(numbers: Floats, cells: Sequence[str], name: str, reading: Reading) -> Floats:
    """The cells' numbers with 63% as 0.63. Two currencies are refused, and so is 70 beside 63%."""
    units = np.array([unit[1] if (unit := UNIT.search(cell)) else "" for cell in cells])
    is_percent = units == "%"
    is_telling = (units != "") | (is_percent.any() & (np.abs(numbers) > 1))
    examples = list(dict(zip(units[is_telling], np.array(cells)[is_telling], strict=True)).values())
    require(
        len(examples) < 2,
        f"{reading.source}: {short(name)} has both {' and '.join(examples[:2])}; "
        "write all its numbers in one unit",
    )
    # Dividing would miss the float that 0.089 is, from 8.9.
    numbers[is_percent] = [float(Decimal(str(one)).scaleb(-2)) for one in numbers[is_percent]]
    return numbers


def as_numbers(name: str, column: pd.Series, reading: Reading) -> pd.Series:
    """A column of text as floats. Words such as NA are missing, and any other word is refused."""
    mark = reading.origin.decimal
    cells = column.cat.categories.tolist()
    codes = column.cat.codes.to_numpy()
    is_absent = np.array([cell.lower() in NOT_AVAILABLE for cell in cells], bool)
    present = [cell for cell, absent in zip(cells, is_absent, strict=True) if not absent]
    numbers = plain_numbers(present, mark)
    if numbers is None:
        is_given = mark in (reading.options.decimal, _trained_mark(reading.like))
        is_given |= mark == "." and any(re.search(r"[$£¥]\d+,\d{3}", cell) for cell in present)
        plain = _ungrouped(list(map(_without_unit, present)), mark, mark_is_given=is_given)
        if (numbers := plain_numbers(plain, mark)) is None:
            pairs = zip(present, plain, strict=True)
            cell = next(typed for typed, read in pairs if plain_numbers([read], mark) is None)
            where = location(column.index, int(np.argmax(column == cell)), reading)
            advice = _advice(cell, mark)
            if reading.like is None:
                advice += f"; or give {argument('nominal', name)} if they are labels"
            elif looks_numeric(cell.replace("-", "")):  # As a postal code may.
                advice += f"; or train with {argument('nominal', name)} if they are labels"
            raise InputError(
                f"{where}: '{short(cell)}' is not a number, "
                f"but {short(name)} holds numbers; {advice}"
            )
        numbers = _in_one_unit(numbers, present, name, reading)
    for code in np.flatnonzero(is_absent):
        reading.not_available[name, cells[code]] += int((codes == code).sum())
    values = np.full(len(cells) + 1, np.nan)  # The last is for an empty cell, whose code is -1.
    values[:-1][~is_absent] = numbers
    return pd.Series(values[codes], column.index)


def _with_whole_numbers_merged(column: pd.Series, mark: str) -> pd.Series:
    """Labels where 1.0 has become 1, if the column has both. Alone, 1.0 stays as it was typed."""
    labels = dict.fromkeys(column.dtype.categories)
    merged = {label: whole for label in labels if (whole := whole_form(label, mark)) in labels}
    if len(set(merged.values())) == len(merged):
        return column
    cells = column.astype(object).map(lambda label: merged.get(label, label))
    return cells.astype(pd.CategoricalDtype(cells.dropna().unique()))


def _holds_numbers(column: pd.Series, mark: str) -> bool:
    """Whether most of the cells look like numbers, or many different ones beside a common word.

    One number among several words, as in the blood groups 0, A and B, is a label.
    """
    cells = column.cat.categories.tolist()
    if plain_numbers(cells, mark) is not None:
        return True
    numbers = sum(map(looks_numeric, cells))
    words = sum(cell.lower() not in MAY_BE_MISSING for cell in cells) - numbers
    if numbers > max(words, _MOST_NUMBERS_AMONG_LABELS):
        return True
    return not numbers == 1 < words and is_numeric(column.dropna().tolist())


def typed(name: str, column: pd.Series, reading: Reading) -> pd.Series:
    """A column, indexed by line, as numbers if that is its kind or it holds them, else as text."""
    if column.dtype != "category":
        return column
    kind, mark = reading.kinds.get(name), reading.origin.decimal
    if kind == "numeric" or (kind is None and _holds_numbers(column, mark)):
        return as_numbers(name, column, reading)
    if reading.like is None and kind != "string":
        return _with_whole_numbers_merged(column, mark)
    return column
