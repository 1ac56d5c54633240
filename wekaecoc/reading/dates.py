"""Which columns of a table or a frame hold dates, in which format, and the times that they give.

A format says how the day is written. A time of day may follow in any usual spelling, and ISO's
2021-06-22 is read under every format, since that is how a workbook's and a frame's own dates print.
"""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from wekaecoc.arrays import Floats
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.options import Reading, short

ISO = "%Y-%m-%d"
FOR_WEKA = "yyyy-MM-dd'T'HH:mm:ss"
"""How WEKA prints the dates of a table."""

_CLOCK = re.compile(
    r"(?i)(?:^|[ T,]+)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)? ?(?:Z|UTC|GMT|[-+]\d\d:?\d*)?)$"
)
_MAY_BE_A_DAY = re.compile(r"(?=.*\d\d)\w{1,9}([-/., ]+\w{1,9}){1,5}")
_SAMPLE = 8
_MOST_DATES_AMONG_LABELS = 5


def milliseconds(times: pd.Series | pd.DatetimeIndex) -> Floats:
    """Times as WEKA holds them: since 1970 in UTC, which is taken where no zone is given."""
    exact = times.to_numpy("datetime64[ms]")
    return np.where(np.isnat(exact), np.nan, exact.astype(np.int64))


def _parsed(cells: Sequence[str], date_format: str) -> Floats:
    words_hidden = [cell if cell not in ("now", "today") else "" for cell in cells]
    try:
        times = pd.to_datetime(words_hidden, format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"cannot use {argument('date_format', date_format)}: {error}") from None
    return milliseconds(times)


def _day_and_clock(cell: str) -> tuple[str, str]:
    clock = _CLOCK.search(cell)
    return (cell[: clock.start()], clock[1]) if clock else (cell, "00:00")


def times_of(cells: Sequence[str], date_format: str) -> Floats:
    """Each cell's time, or NaN where it does not fit the format."""
    day_format = re.split("[ T,]*%[HI]", date_format)[0]
    times = _parsed(cells, date_format)
    if not day_format:
        times -= _parsed(["0"], "%H")  # pandas puts a time with no day in 1900.
    if (unread := np.isnan(times)).any():
        days, clocks = zip(*map(_day_and_clock, np.array(cells, object)[unread]), strict=True)
        if day_format:
            midnights = _parsed(days, day_format)
            midnights = np.where(np.isnan(midnights), _parsed(days, ISO), midnights)
        else:
            midnights = np.where([bool(day) for day in days], np.nan, 0)
        times[unread] = midnights + _parsed([f"1970-01-01 {clock}" for clock in clocks], "mixed")
    return times


def _guesses(cell: str) -> list[str]:
    """The formats that a cell may have, with its day and its month either way round."""
    day = _day_and_clock(cell)[0]
    if not _MAY_BE_A_DAY.fullmatch(day):
        return [] if day else ["%H:%M"]
    # pandas guesses only where the year has four digits.
    has_century = re.search(r"\d{4}", day)
    whole = day if has_century else f"{day[:-2]}20{day[-2:]}"
    with warnings.catch_warnings(action="ignore"):
        found = [guess_datetime_format(whole, dayfirst=first) or "" for first in (True, False)]
    found = [one for one in found if "%Y" in one and re.search("%[mbB]", one)]
    if has_century:
        return [one for one in found if not re.match("%Y.%d", one)]
    year_first = [f"%y{day[2]}%m{day[2]}%d"] if re.fullmatch(r"\d\d(\D)\d\d\1\d\d", day) else []
    return [one.replace("%Y", "%y") for one in found if "%d" in one] + year_first


def _best_fitting(cells: Sequence[str], formats: Sequence[str]) -> dict[str, Floats]:
    """The formats that read the most cells, if any does, with the times that each gives."""
    times = {one: times_of(cells, one) for one in dict.fromkeys(formats)}
    counts = {one: np.isfinite(times[one]).sum() for one in times}
    return {one: times[one] for one in times if 0 < counts[one] == max(counts.values())}


def format_of(name: str, cells: Sequence[str], reading: Reading, trained: str = "") -> str:
    """The format of a column with these distinct cells, or "" if it holds no dates.

    A format that the options give wins, and then the one that training had.
    """
    given = reading.options.date_format
    if trained in given or (trained not in ("", ISO) and not given):
        return trained
    sample = cells[:: 1 + len(cells) // _SAMPLE]
    # A stray cell does not make its column one of dates, nor does a number among others.
    guesses = [guess for cell in sample for guess in _guesses(cell)]
    for one, times in _best_fitting(cells, given).items():
        if guesses or np.isfinite(times).all():
            return one
    if trained not in ("", ISO) or not (fitting := _best_fitting(cells, guesses)):
        return trained

    best, times = next(iter(fitting.items()))
    is_read = np.isfinite(times)
    has_strays = "%d" in best and is_read.sum() > max(len(cells) / 2, _MOST_DATES_AMONG_LABELS)
    if not (is_read.all() or has_strays):
        return trained
    for other, its in fitting.items():
        # 22/06/21 could start with its year, but not where that spreads the dates over decades.
        is_unlikely = other.startswith("%y") and np.nanstd(its) > 2 * np.nanstd(times)
        differs = (its != times) & is_read
        require(
            is_unlikely or not (differs.any() or {best[:2], other[:2]} == {"%d", "%m"}),
            f"{reading.source}: the dates in {short(name)}, such as "
            f"{cells[differs.argmax()]}, can be read in two ways; "
            f"give {argument('date_format', best)} or {argument('date_format', other)}",
        )
    return best
