"""Excel workbooks and Parquet files."""

import csv
import datetime
import gzip
import io
import re
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as arrow
import pytest
from openpyxl.utils import get_column_letter
from pyarrow import parquet
from support import DATA, saved

from wekaecoc import InputError, Scheme, load, train
from wekaecoc.reading import files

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
        "day": day,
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


@pytest.mark.parametrize("text", ["1.200,5", "1,200.5", "1200,5"])
def test_a_stored_number_stays_beside_text_with_either_mark(tmp_path, text):
    rows = [["x", "z", "y"], [text, 2.125, 1.5], [2.125, "NA", 2.5], [0.5, 7, 1.5]]
    data = load(path := workbook(tmp_path, rows=rows), nominal="y")
    for each in (data, load(path, like=data), load(path, like=load(path, ignore="x"), ignore="x")):
        assert each.X[0, -1] == 2.125 and each.labels == ("1.5", "2.5")
    assert data.column(0).tolist() == [1200.5, 2.125, 0.5]


def test_text_whose_point_may_group_thousands_is_refused(tmp_path):
    path = workbook(tmp_path, rows=[["x", "y"], [950, "a"], ["3.400", "b"], [2.125, "b"]])
    with pytest.raises(InputError, match="may group thousands"):
        load(path)
    assert load(path, decimal=",").column(0).tolist() == [950, 3400, 2.125]


def edited(path, old, new):
    """The workbook, with a pattern replaced in the XML of all its parts."""
    with zipfile.ZipFile(path) as book:
        parts = {name: re.sub(old, new, book.read(name).decode()) for name in book.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return path


@pytest.mark.parametrize("value", ["", "0"], ids=["no value", "a stand-in of 0"])
@pytest.mark.parametrize("second", [[2, 4, "b"], [2, "=A3*2", "b"]], ids=["one", "all"])
def test_a_formula_with_no_saved_value_is_refused(tmp_path, value, second):
    like = load(saved(tmp_path, "x,z,y\n1,2,a\n2,4,b\n", "d.csv"))
    path = workbook(tmp_path, rows=[["x", "z", "y"], [1, "=A2*2", "a"], second])
    edited(path, "<v ?/>|<v></v>", f"<v>{value}</v>")
    for options in ({}, {"like": like}):
        with pytest.raises(InputError, match="line 2: a formula in z has no saved value"):
            load(path, **options)
    assert load(path, ignore="z").X.tolist() == [[1], [2]]


def test_a_formula_gives_its_saved_value(tmp_path):
    def with_value(xml):
        path = workbook(tmp_path, rows=[["x", "z", "y"], [1, "=A2-1", "a"], [2, 1, "b"]])
        edited(path, ' fullCalcOnLoad="1"', "")
        return load(edited(path, '<c r="B2".*?</c>', xml)).column(1).tolist()

    assert with_value('<c r="B2"><f>A2-1</f><v>0</v></c>') == [0, 1]
    assert str(with_value('<c r="B2" t="str"><f>""</f><v></v></c>')) == "[nan, 1.0]"


def test_merged_cells_give_their_value_to_every_row_that_they_span(tmp_path):
    rows = [
        ["Trees"],
        [],
        ["x", "z", "y"],
        [],
        [1, 0.5, "a"],
        [2],
        [3, 1.5],
        [4, 2.5, "b"],
        [5],
        [6],
    ]
    path = workbook(tmp_path, rows=rows)
    spans = ["A1:C2", "A3:A4", "B3:B4", "C3:C4", "B5:B6", "C5:C7", "C8:C1048576", "B9:B10"]
    merged = "".join(f'<mergeCell ref="{span}"/>' for span in spans)
    data = load(edited(path, "</sheetData>", f"</sheetData><mergeCells>{merged}</mergeCells>"))
    assert data.to_frame()["y"].tolist() == list("aaabbb")
    assert str(data.column(1).tolist()) == "[0.5, 0.5, 1.5, 2.5, nan, nan]"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("dimension", [True, False])
@pytest.mark.parametrize(
    ("stray", "options", "answer"),
    [
        (["BH1048576"], "", "column 3 has no name"),
        (["XFD1048576"], "ignore=3, target='y'", "3 rows"),
        ([f"{get_column_letter(n)}{n}" for n in range(4, 9000)], "", "remove the stray ones"),
    ],
    ids=["far", "ignored", "diagonal"],
)
def test_stray_cells_cost_little_memory(tmp_path, dimension, stray, options, answer):
    book = openpyxl.load_workbook(path := workbook(tmp_path, rows=ROWS))
    for cell in stray:
        book["rows"][cell] = 1
    book.save(path)
    if not dimension:
        edited(path, "<dimension [^>]*>", "")
    program = f"""if True:
        import resource, openpyxl, pandas, wekaecoc
        used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + (200 << 20),) * 2)
        try:
            print(len(wekaecoc.load({str(path)!r}, {options})), "rows")
        except wekaecoc.InputError as error:
            print(error)
        """
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert answer in ran.stdout, ran.stderr


def test_several_sheets_need_a_name(tmp_path):
    like = load(workbook(tmp_path, blank=[[None]], rows=ROWS))
    assert like.origin.settings["sheet"] == "rows"
    with pytest.raises(InputError, match="no cells in a sheet 'other'"):
        load(tmp_path / "d.xlsx", sheet="other")
    [note] = load(tmp_path / "d.xlsx", sheet="other", like=like).origin.notes
    assert "its only one is read" in note
    path = workbook(tmp_path, about=[["Trees"]], rows=ROWS)
    with pytest.raises(InputError, match="name one of about, rows, as in sheet='rows'"):
        load(path)
    for same in (path, f"{path.parent}/../{path.parent.name}/{path.name}"):
        with pytest.raises(InputError, match="those of training, the sheet rows"):
            load(same, sheet="rows", like=load(path, sheet="rows"))


def test_the_limit_on_expanded_size_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_EXPANDED_BYTES", 1 << 20)
    path = workbook(tmp_path, rows=[[f"{n}" + "x" * 30_000] for n in range(40)])
    assert path.stat().st_size < 20_000
    with pytest.raises(InputError, match="expands to more than 1 MB"):
        load(path)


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


def test_a_null_merges_no_long_integers(tmp_path):
    long = [2**60 + 2, 2**60 + 1, None, 2**60]
    X, columns = [[1], [2], [3], [4]], {"x": [1, 2, 3, None], "y": long}
    parquet.write_table(arrow.table(columns), path := tmp_path / "d.parquet")
    sources = [(path,), (X, long), (pd.DataFrame(columns, dtype=object),)]
    polars = pytest.importorskip("polars")
    sources += [(polars.DataFrame(columns),), (X, polars.Series(long))]
    for source in sources:
        data = load(*source)
        assert data.labels == tuple(str(2**60 + n) for n in range(3))
        assert data.attributes[0].kind == "numeric"
        for each in (data, load(*source, like=data)):
            assert each.true_classes.tolist() == [2, 1, -1, 0]


def test_parquets_categories_of_numbers_are_labels_whose_order_is_not_assumed(tmp_path):
    grades = pd.Categorical([1, 2, 3, None], [3, 1, 2], ordered=True)
    frame = pd.DataFrame({"ward": pd.Categorical([70, 8, None, 70]), "y": grades})
    frame.to_parquet(path := tmp_path / "d.parquet")
    assert load(path).attributes[0] == load(frame).attributes[0]
    with pytest.raises(InputError, match="give the order with labels="):
        train(path, Scheme("ordinal"))
    assert load(path, labels="3,1,2").true_classes.tolist() == [1, 2, 0, -1]
