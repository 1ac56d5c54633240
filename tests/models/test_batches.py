"""Rows as a service or a nightly job gives them, and answers that can be joined back."""

import csv
import io
import pickle
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import DATA, read_csv, spawn

import wekaecoc
from wekaecoc import InputError, Scheme, load

RAW = DATA / "raw"
ROWS = pd.read_csv(RAW / "clean_test.csv").drop(columns="kind")
IDS = ["007", "12345678901234567890123", "1.50", "NA", "?", "a,b"]


@pytest.fixture(scope="module")
def model():
    return wekaecoc.train(load(RAW / "tagged.csv", id="tag"), Scheme("ovo"))


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "m.ecoc")
    return tmp_path / "m.ecoc"


def test_dicts_and_series_get_the_answers_of_a_frame(model):
    expected, records = model.predict(ROWS).predicted, ROWS.to_dict("records")
    assert len(set(expected)) > 1
    assert model.predict(records).predicted == expected
    assert model.predict(ROWS.to_dict("list")).predicted == expected
    assert [model.predict(row).predicted[0] for row in records] == expected
    assert [model.predict(row).predicted[0] for _, row in ROWS.iterrows()] == expected
    rows = load([{"girth": 2, "height": None}, {"height": 1.5}], like=model.header)
    np.testing.assert_array_equal(rows.X, [[np.nan, 2], [1.5, np.nan]])


@pytest.mark.parametrize("row", [{}, [{}], {"height": 1}, {"height": [1, 2], "girth": 3}])
def test_a_dict_that_is_no_row_is_refused(model, row):
    with pytest.raises(InputError):
        model.predict(row)


@pytest.fixture(scope="module")
def of_trips(tmp_path_factory):
    """A model of a number, a column of few labels and one of many, and some rows for it."""
    rng = np.random.default_rng(1)
    port, size, km = rng.integers(120, size=1200), rng.integers(3, size=1200), rng.normal(size=1200)
    kind = np.array(list("abc"))[(port % 3 + (size == 0) * (km > 0)) % 3]
    port = np.where(rng.random(1200) < 0.1, None, np.char.add("P", port.astype(str)))
    size = np.array(["small", "mid", "big"])[size]
    frame = pd.DataFrame({"Km": km.round(2), "Size": size, "Port": port, "kind": kind})
    frame.to_csv(path := tmp_path_factory.mktemp("trips") / "d.csv", index=False)
    data = load(path, feature="Port")
    assert data.origin.raw == {"Port": "labels"}
    rows = frame[:60].drop(columns="kind").astype(object)
    return wekaecoc.train(data, Scheme("ovo")), rows.where(rows.notna(), None).to_dict("records")


@pytest.mark.parametrize(
    "as_sent",
    [
        lambda key, value: (key.lower(), value),
        lambda key, value: (key, "?" if value is None else value),
        lambda key, value: (key, "" if value is None else f" {value} "),
    ],
    ids=["lower-case keys", "question marks", "padded text"],
)
@pytest.mark.parametrize("step", [1, 2], ids=["every row", "every other row"])
def test_rows_as_clients_send_them_get_the_answers_of_clean_ones(of_trips, as_sent, step):
    model, rows = of_trips
    rows = [*rows, *[dict.fromkeys(rows[0])] * 2]
    sent = list(rows)
    sent[::step] = [dict(as_sent(*cell) for cell in row.items()) for row in rows[::step]]
    np.testing.assert_array_equal(*(model.predict(r, outputs=True).outputs for r in (rows, sent)))


@pytest.mark.parametrize(
    ("cell", "message"),
    [({"Km": "far"}, "row 1: 'far' is not a number"), ({"Port": ["P1"]}, "Port holds nested")],
)
def test_a_cell_that_cannot_be_read_is_named(of_trips, cell, message):
    model, rows = of_trips
    with pytest.raises(InputError, match=message):
        model.predict([rows[0], rows[1] | cell])


def test_a_frame_keeps_its_index(model):
    rows = ROWS[:3].set_axis(pd.Index(["c", "a", "c"], name="key"))
    frame = model.predict(rows).to_frame()
    pd.testing.assert_index_equal(frame.index, rows.index)
    assert frame["predicted"].tolist() == model.predict(ROWS[:3]).predicted
    assert model.predict(rows.iloc[1]).to_frame().index.tolist() == ["a"]


@pytest.mark.parametrize("batch", [[], ROWS[:0], pd.DataFrame(), np.empty((0, 2))])
def test_an_empty_batch_gives_an_empty_result(model, batch):
    result = model.predict(batch, probabilities=True, scores=True, top=2, outputs=True)
    assert result.predicted == [] and result.probabilities.shape == (0, 3)
    assert list(result.to_frame()) == list(
        model.predict(ROWS, probabilities=True, scores=True, top=2).to_frame()
    )
    assert result.to_dict()["rows"] == 0 and str(result)


@pytest.mark.parametrize("name", ["d.csv", "d.xlsx", "d.parquet"])
def test_an_empty_file_of_rows_gives_a_header_alone(cli, saved, name):
    empty = ROWS.assign(tag="")[:0]
    getattr(empty, {"v": "to_csv", "x": "to_excel", "t": "to_parquet"}[name[-1]])(name, index=False)
    ran = cli("predict", saved, name, "--predictions", "-")
    assert ran.out == "row,tag,fold,actual,predicted,evaluations,rejected_by\r\n"
    cli("evaluate", RAW / "clean.csv", "-T", name).refused("no rows")


def test_every_row_gets_a_line_but_for_empty_ones_at_the_end(model, tmp_path):
    rows = [["height", "girth"], ["", ""], [6.7, 6.5], ["", ""], ["", ""], [1, 2], ["", ""]]
    (tmp_path / "d.csv").write_text("".join(f"{a},{b}\n\n" for a, b in rows))
    (tmp_path / "bare.csv").write_text("".join(f"{a},{b}\n" for a, b in rows[1:]))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "d.xlsx")
    for name in ("d.csv", "bare.csv", "d.xlsx"):
        data = load(tmp_path / name, like=model.header, no_header=name == "bare.csv")
        np.testing.assert_array_equal(data.X[:, 0], [np.nan, 6.7, np.nan, np.nan, 1])
        assert model.predict(data).to_frame()["row"].tolist() == [1, 2, 3, 4, 5]


def test_a_blank_line_is_a_row_of_one_column(tmp_path):
    like = load(pd.DataFrame({"x": [1.0, 2.0]}), ["a", "b"])
    (tmp_path / "d.csv").write_text('x\n1\n\n""\n2\n\n')
    np.testing.assert_array_equal(load(tmp_path / "d.csv", like=like).X.T, [[1, np.nan, np.nan, 2]])


def test_a_model_remembers_its_ids_and_they_stay_as_written(cli, saved):
    ROWS[:6].assign(tag=IDS).to_csv("d.csv", index=False)
    for _ in range(2):  # An earlier output may be replaced.
        for name in ("p.csv", "p.parquet"):
            assert cli("predict", saved, "d.csv", "--predictions", name).status == 0
    assert [row["tag"] for row in read_csv("p.csv")] == IDS
    frame = pd.read_parquet("p.parquet")
    assert frame["tag"].tolist() == IDS and frame["actual"].isna().all()
    assert frame["predicted"].tolist() == [row["predicted"] for row in read_csv("p.csv")]
    ROWS.to_parquet("mine.parquet")
    cli("predict", saved, "d.csv", "--predictions", "mine.parquet").refused("--force")


def test_a_model_holds_no_id(model):
    assert b"T4482" not in pickle.dumps(model)


def test_any_column_may_be_an_id_under_any_name(model):
    rows = [{"height": 6.7, "girth": 6.5, "row": 2**60 + 1, "id_row": "x", "predicted": "007"}]
    rows.append({"height": 1.0, "girth": 2.0})
    frame = model.predict(rows, id="height,row,id_row,predicted").to_frame()
    assert frame.iloc[0, :5].to_dict() == {
        "row": 1,
        "height": 6.7,
        "id_id_row": 2**60 + 1,
        "id_row": "x",
        "id_predicted": "007",
    }
    assert frame["predicted"].tolist() == model.predict(rows).predicted
    with pytest.raises(InputError, match="no attribute 'tag' for id="):
        model.predict(rows, id="tag")


def test_ids_of_a_table_with_no_header_and_of_arff(model, tmp_path):
    (tmp_path / "d.csv").write_text("007,6.7,6.5\n008,1,2\n")
    data = load(tmp_path / "d.csv", like=model.header, no_header=True, id=1)
    assert model.predict(data).to_frame()["att1"].tolist() == ["007", "008"]
    assert data.X.tolist() == [[6.7, 6.5], [1, 2]]
    declared = "".join(f"@attribute {one}\n" for one in ("n string", "height real", "girth real"))
    (tmp_path / "d.arff").write_text(f"@relation r\n{declared}@data\n007,6.7,6.5\n?,1,2\n")
    ids = model.predict(tmp_path / "d.arff", id="n").to_frame()["n"]
    assert ids[0] == "007" and pd.isna(ids[1])


@pytest.mark.parametrize("way", [["-x", "3"], ["--split", "50"], ["-T", RAW / "tagged_test.csv"]])
@pytest.mark.parametrize("command", [["evaluate"], ["compare", "--scheme", "J48"]])
def test_each_command_prints_or_writes_each_rows_own_id(cli, command, way):
    arguments = *command, RAW / "tagged.csv", "--id", "tag", *way, "--predictions"
    ran = cli(*arguments, "-")
    lines = list(csv.DictReader(io.StringIO(ran.out)))
    given = read_csv(way[1] if way[0] == "-T" else RAW / "tagged.csv")
    assert len(lines) >= 30 and ran.status == 0 and not Path("-").exists()
    for line in lines:
        row = given[int(line["row"]) - 1]
        assert (line["tag"], line["actual"]) == (row["tag"], row["kind"])
    if way[0] == "-x":
        assert cli(*arguments, "p.parquet").status == 0
        frame = pd.read_parquet("p.parquet")
        assert frame["tag"].tolist() == [line["tag"] for line in lines]
        assert frame["row"].tolist() == [int(line["row"]) for line in lines]


@pytest.mark.slow
def test_a_saved_model_reads_dates_in_its_own_format_with_no_java(tmp_path):
    trained = wekaecoc.train(load(RAW / "dates_either.csv", date_format="%d/%m/%Y"), Scheme("ovo"))
    trained.save(tmp_path / "m.ecoc")
    program = (
        "import sys, jpype, wekaecoc; model = wekaecoc.load_model('m.ecoc'); "
        "print(model.predict(sys.argv[1]).predicted, jpype.isJVMStarted())"
    )
    ran = spawn(sys.executable, "-c", program, RAW / "dates_either.csv", cwd=tmp_path)
    assert ran.stdout == f"{trained.predict(RAW / 'dates_early.csv').predicted} False\n"


def test_a_remembered_id_is_found_in_another_case(model, tmp_path):
    rows = ROWS[:6].assign(TAG=IDS)
    rows.to_csv(tmp_path / "d.csv", index=False)
    mixed = [*rows[:3].to_dict("records"), *rows[3:].rename(columns=str.lower).to_dict("records")]
    for given in (tmp_path / "d.csv", rows, mixed):
        assert model.predict(given).to_frame()["tag"].tolist() == IDS
