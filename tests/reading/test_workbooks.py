"""Excel workbooks and Parquet files."""

import csv
import datetime
import gzip
import io
import sys

import openpyxl
import pandas as pd
import pytest
from support import DATA, saved

from wekaecoc import DataWarning, InputError, load
from wekaecoc.reading import text as text_module

TRAPS = DATA / "traps"
ROWS = [["x", "y"], [1.5, "a"], [2, "b"]]


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "d.xlsx")
    return folder / "d.xlsx"


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([["Trees"], [], [None, "x", "y"], [None, 0.1, " a "], [], [None, 1e-20, "NA"]], {}),
        ([["x", "z", "y"], ["1.5", "?", "01"], [2, "NA", 1], [None, 3, "1.0"], [4, 5, 1.1]], {}),
        ([["x", "y"], ["1,5", "a"], ["1.200,5", 'say "b";\tc']], {}),
        (
            [["x", "y"], ["cm", None], [1, "a"], ["-", "b"]],
            {"skip_after_header": 1, "missing": "-"},
        ),
        ([[1, 2, "a"], [3, 4, "b"]], {"no_header": True, "nominal": 1}),
        ([[None, "x", "y"], [0, "#N/A", "a"], [1, 2, "b"]], {}),
    ],
)
def test_a_sheet_is_read_as_its_csv_is(tmp_path, rows, options):
    csv.writer(text := io.StringIO(), delimiter=";").writerows(rows)
    twin = load(saved(tmp_path, text.getvalue(), "d.csv"), **options)
    data = load(workbook(tmp_path, rows=rows), **options)
    assert data.to_frame().equals(twin.to_frame())
    assert [note.replace(".xlsx", ".csv") for note in data.origin.notes] == list(twin.origin.notes)


def test_a_sheets_own_types(tmp_path):
    day = datetime.datetime(2020, 1, 2)
    data = load(workbook(tmp_path, rows=[["day", "wet", 2020, "y"], [day, True, 0.1 + 0.7, 2.0]]))
    assert data.to_frame().iloc[0].to_dict() == {
        "day": "2020-01-02 00:00:00",
        "wet": "TRUE",
        "2020": 0.1 + 0.7,
        "y": "2",
    }


def test_a_number_in_a_cell_is_not_open_to_a_decimal_mark(tmp_path):
    path = workbook(tmp_path, rows=[["x", "y"], [3.125, "a"], [1.234, "a"]])
    like = load(saved(tmp_path, "x;y\n1.200,5;a\n", "d.csv"))
    for data in (load(path), load(path, decimal=","), load(path, like=like)):
        assert (data.column(0).tolist(), data.origin.notes) == ([3.125, 1.234], ())


def test_a_fault_is_named_by_its_row(tmp_path):
    with pytest.raises(InputError, match="line 6: 'five' is not a number"):
        load(workbook(tmp_path, rows=[[], [], *ROWS, ["five", "a"]]))


def test_a_formula_that_was_never_worked_out_is_noted(tmp_path):
    with pytest.warns(DataWarning, match="z has no values; formulas"):
        load(workbook(tmp_path, rows=[["x", "z", "y"], [1, "=A2*2", "a"]]))


def test_cells_that_are_merged_down_are_noted(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path, rows=[["Trees"], *ROWS]))
    book["rows"].merge_cells("A1:B1")
    book.save(path)
    assert "merged cells" not in str(load(path).origin.notes)
    book["rows"].merge_cells("A3:A4")
    book.save(path)
    with pytest.warns(DataWarning, match="merged cells, such as A3:A4"):
        load(path)


def test_several_sheets_need_a_name(tmp_path):
    like = load(workbook(tmp_path, blank=[[None]], rows=ROWS))
    assert like.origin.settings["sheet"] == "rows"
    with pytest.raises(InputError, match="no cells in a sheet 'other'"):
        load(tmp_path / "d.xlsx", sheet="other")
    with pytest.warns(DataWarning, match="its only one is read"):
        assert len(load(tmp_path / "d.xlsx", sheet="other", like=like)) == 2
    path = workbook(tmp_path, about=[["Trees"]], rows=ROWS)
    with pytest.raises(InputError, match="name one of about, rows, as in sheet='rows'"):
        load(path)
    for same in (path, f"{path.parent}/../{path.parent.name}/{path.name}"):
        with pytest.raises(InputError, match="those of training, the sheet rows"):
            load(same, sheet="rows", like=load(path, sheet="rows"))


def test_the_limit_on_expanded_size_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "MAX_EXPANDED_BYTES", 1 << 20)
    path = workbook(tmp_path, rows=[[f"{n}" + "x" * 30_000] for n in range(40)])
    assert path.stat().st_size < 20_000
    with pytest.raises(InputError, match="expands to more than 1 MB"):
        load(path)
    with pytest.raises(InputError, match="row 1000 and column 702"):
        load(workbook(tmp_path, rows=[*ROWS, *[[]] * 996, {"ZZ": 1}]))


@pytest.mark.parametrize(
    ("name", "library", "extra"), [("xlsx", "openpyxl", "excel"), ("parquet", "pyarrow", "parquet")]
)
def test_a_gzipped_file_a_damaged_one_and_a_missing_extra(
    tmp_path, monkeypatch, name, library, extra
):
    content = (TRAPS / f"clean.{name}").read_bytes()
    (path := tmp_path / f"d.{name}.gz").write_bytes(gzip.compress(content))
    assert (load(path).name, len(load(path))) == ("d", 60)
    path.write_bytes(gzip.compress(content[:-40]))
    with pytest.raises(InputError, match="damaged"):
        load(path)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=f"{extra} extra"):
        load(TRAPS / f"clean.{name}")


def test_parquet_keeps_its_types_and_a_named_index(tmp_path):
    levels = pd.Categorical(["high", "low"], ["low", "high"], ordered=True)
    frame = pd.DataFrame({"site": ["01", "1"], "x": [0.5, None], "y": levels})
    frame.set_index("site").to_parquet(path := tmp_path / "d.parquet")
    data = load(path)
    assert data.to_frame().equals(load(frame).to_frame()) and data.origin.settings["ordered"]
    frame.assign(x=[[1], [2, 3]]).to_parquet(path)
    with pytest.raises(InputError, match=r"x holds nested values.*ignore='x'"):
        load(path)
