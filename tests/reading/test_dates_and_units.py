"""Dates, percentages and money, from every kind of source."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from support import DATA

from wekaecoc import InputError, load

RAW = DATA / "raw"
TIMES = pd.to_datetime(["2021-06-22 18:05", "2021-05-03 09:30", "2022-01-13 00:00"])


def table(folder, cells, name="t.csv", separator=","):
    lines = [f'"{cell}"{separator}{"ab"[n % 2]}' for n, cell in enumerate(cells)]
    (folder / name).write_text("\n".join([f"it{separator}kind", *lines]), "utf-8")
    return folder / name


def times(data):
    assert data.attributes[0].kind == "date"
    return data.to_frame().iloc[:, 0].tolist()


@pytest.mark.parametrize(
    "name",
    ["dates.csv", "dates.xlsx", "dates.parquet", "dates_day_first.csv", "dates_month_first.csv"],
)
def test_every_format_gives_the_same_dates(name):
    expected = pd.to_datetime(pd.read_csv(RAW / "dates.csv")["seen"]).tolist()
    assert times(load(RAW / name)) == expected
    assert times(load(RAW / name, like=load(RAW / "dates.parquet"))) == expected


@pytest.mark.parametrize(
    "day",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d.%m.%Y",
        "%m/%d/%Y",
        "%m/%d/%y",
        "%d/%m/%y",
        "%d-%b-%y",
        "%b %d, %Y",
        "%A, %d %B %Y",
    ],
)
@pytest.mark.parametrize("clock", ["", " %H:%M", "T%H:%M:%S.%fZ", " %I:%M:%S %p"])
def test_spellings_are_found(tmp_path, day, clock):
    expected = TIMES if clock else TIMES.normalize()
    assert times(load(table(tmp_path, TIMES.strftime(day + clock)))) == expected.tolist()


def test_frames_give_dates_of_every_type():
    y, zoned = ["a", "b", "a"], TIMES.tz_localize("UTC").tz_convert("Asia/Tokyo")
    for column in (TIMES, zoned, zoned.astype(str), TIMES.strftime("%d/%m/%Y %H:%M")):
        assert times(load(pd.DataFrame({"it": column}), y)) == TIMES.tolist()
    days = [datetime.date(2021, 6, 22), None, datetime.date(1921, 1, 2)]
    for frame in (pd.DataFrame({"it": days}), pl.DataFrame({"it": days})):
        assert times(load(frame, y)) == pd.to_datetime(days).tolist()


def test_a_time_of_day_is_a_date_of_1970(tmp_path):
    data = load(table(tmp_path, ["9:30", "18:00:30", "NA", "1:00 PM"]))
    np.testing.assert_array_equal(data.X[:, 0] / 60_000, [570, 1080.5, np.nan, 780])


@pytest.mark.parametrize(
    "cells", [["06/08/2022", "11/10/2021"], ["01/01/2020", "02/02/2020"], ["21-06-22", "21-07-13"]]
)
def test_two_readings_are_refused(tmp_path, cells):
    with pytest.raises(InputError, match=r"two ways; give date_format='%d.*' or date_format='%"):
        load(table(tmp_path, cells))


def test_a_given_format_wins_where_it_fits():
    frame = pd.DataFrame({"a": ["06/08/2022", "01/02/2022"], "b": ["06.22.2021", "01.02.2021"]})
    data = load(
        frame.assign(c=[20210622, 20210102], d=[5, 7]),
        ["x", "y"],
        date_format=["%d/%m/%Y", "%Y%m%d"],
    )
    first = pd.to_datetime(["2022-08-06", "2021-06-22", "2021-06-22"]).tolist()
    assert data.to_frame().iloc[0].tolist() == [*first, 5, "x"]
    with pytest.raises(InputError, match="2021' does not fit b"):
        load(frame, ["x", "y"], date_format=["%d/%m/%Y", "%d.%m.%Y"])
    with pytest.raises(InputError, match="cannot use date_format='%Q'"):
        load(frame, ["x", "y"], date_format="%Q")


def test_dates_of_digits_alone_keep_their_zeros(tmp_path):
    data = load(table(tmp_path, ["01112021", "22062021"]), date_format="%d%m%Y")
    assert times(data) == pd.to_datetime(["2021-11-01", "2021-06-22"]).tolist()


def test_test_rows_have_the_format_of_training(tmp_path):
    like = load(table(tmp_path, ["22/06/2021", "01/02/2021"]))
    test = table(tmp_path, ["06/08/2022", "2022-08-06"], "test.csv")
    assert times(load(test, like=like)) == [pd.Timestamp("2022-08-06")] * 2
    assert times(load(test, like=like, date_format="%m/%d/%Y"))[0] == pd.Timestamp("2022-06-08")
    with pytest.raises(InputError, match="line 2: '06/22/2022' does not fit it"):
        load(table(tmp_path, ["06/22/2022"], "test.csv"), like=like)


@pytest.mark.parametrize("stray", ["soon", "today", "2021-02-30", "12:30"])
def test_a_stray_cell_among_dates_is_refused(tmp_path, stray):
    path = table(tmp_path, [*(f"2021-03-1{n}" for n in range(8)), stray])
    with pytest.raises(InputError, match=f"line 10: '{stray}' does not fit it.*missing="):
        load(path)
    assert pd.isna(times(load(path, missing=stray))[-1])
    assert load(path, nominal="it").attributes[0].kind == "nominal"


@pytest.mark.parametrize(
    "cells",
    [
        ["735-739", "715-719"],
        ["10-14", "15-19"],
        ["May", "June"],
        ["1.2.3", "1.2.10"],
        ["36 months", "1 year"],
        ["10-26-26", "14-35-14"],
        ["10%-20%", "20%-30%"],
        ["$", "$$"],
    ],
)
def test_other_labels_stay_labels(tmp_path, cells):
    assert load(table(tmp_path, cells)).attributes[0].labels == tuple(cells)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["63%", "8.9 %", "-150%", "0"], [0.63, 0.089, -1.5, 0]),
        (["$9,400.50", "-$5", "$-6", "($1,000)", "7"], [9400.5, -5, -6, -1000, 7]),
        (["£9,400", "£950"], [9400, 950]),
    ],
)
def test_percentages_and_money_are_numbers(tmp_path, cells, numbers):
    path = table(tmp_path, cells)
    data, frame = load(path), pd.read_csv(path)
    for read in (data, load(frame), load(frame, like=data)):
        assert read.X[:, 0].tolist() == numbers


def test_units_go_with_a_decimal_comma(tmp_path):
    assert load(table(tmp_path, ["12,5%", "3%"], separator=";")).X[:, 0].tolist() == [0.125, 0.03]
    path = table(tmp_path, ["1.200,50 €", "3 €"], separator=";")
    assert load(path).X[:, 0].tolist() == [1200.5, 3]


@pytest.mark.parametrize("cells", [["63%", "70"], ["$5", "€6"]])
def test_mixed_units_are_refused(tmp_path, cells):
    with pytest.raises(InputError, match="one unit"):
        load(table(tmp_path, cells))
