import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, read_csv

from wekaecoc import Runner, load, replicate
from wekaecoc.evaluation.holdout import three_way
from wekaecoc.studies import quickecoc
from wekaecoc.studies.quickecoc_report import _published, _slides
from wekaecoc.studies.setup import Setup


def test_every_published_value_has_a_cell():
    names = [*quickecoc.SMALL_SETS, *quickecoc.RANDOM_LENGTHS]
    cells = [cell for name in names for cell in quickecoc._cells(name, len(load(name).labels))]
    beside = [cell for cell in cells if cell.table != "sparsity"]
    assert len(beside) == len(_published()) == 144
    assert not np.isnan([_slides(cell)[1] for cell in beside]).any()


@pytest.mark.slow
def test_quickecoc_on_one_set(cli):
    ran = cli(
        "replicate", "quickecoc", "--only", "zoo", "--table", "ternary", "--table", "sparsity"
    )
    assert "quick and full decoding: 0 in 1,616 rows" in ran.out
    assert max(map(len, ran.out.splitlines())) <= 80
    first = read_csv("results/quickecoc-ternary.csv")[0]
    figures = [float(first[name]) for name in ("ours", "published", "diff", "accuracy")]
    assert figures == pytest.approx([9.28, 9.48, -0.2, 9200 / 101], abs=0.005)
    cell = read_csv("results/quickecoc-cells.csv")[0]
    assert float(cell["timed_rows"]) == 50 and float(cell["quick_seconds"]) > 0
    assert (first["full"], first["quick"]) == (cell["full_seconds"], cell["quick_seconds"])
    assert Path("results/quickecoc-sparsity.pdf").read_bytes().startswith(b"%PDF")
    assert "data:image/png;base64" in Path("results/quickecoc.html").read_text("utf-8")


@pytest.mark.slow
def test_time_by_the_number_of_classes(tmp_path, monkeypatch):
    monkeypatch.setattr(quickecoc, "CLASS_COUNTS", (4, 9))
    report = replicate("quickecoc", tables="time", out=tmp_path)
    frame = report.to_frame()
    assert frame["n"].tolist() == [6, 36]
    assert frame["evaluations"].between(frame["classes"] - 1, frame["n"] - 1).all()
    (panel,) = report.figures[0].panels
    assert {line.label: line.y.tolist() for line in panel.lines} == frame[
        ["full", "quick"]
    ].to_dict("list")
    assert (tmp_path / "quickecoc-time.png").is_file()
    assert not replicate("quickecoc", only="vehicle", tables="ternary").figures


def test_the_long_codes_run_after_a_first_report(tmp_path, monkeypatch):
    monkeypatch.setattr(quickecoc, "_LONG", 10)
    seen = []

    def progress(title, share):
        seen.extend("Not run yet" in page.read_text("utf-8") for page in tmp_path.glob("*.html"))

    runner = Runner(progress=progress)
    report = replicate("quickecoc", only="vehicle", tables="ternary", out=tmp_path, runner=runner)
    assert seen
    assert all(seen)
    assert len(report.to_frame()) == len(read_csv(tmp_path / "quickecoc-ternary.csv")) == 3


def test_the_split_is_stratified_70_15_15():
    data = load("vehicle")
    parts = three_way(data, 3)
    assert sorted(np.concatenate(parts)) == list(range(846))
    for rows, share in zip(parts, (0.7, 0.15, 0.15), strict=True):
        assert np.bincount(data.true_classes[rows]) == pytest.approx(
            share * np.bincount(data.true_classes), abs=2
        )


@pytest.mark.slow
def test_reject_on_glass(tmp_path):
    report = replicate("reject", only="glass", out=tmp_path)
    assert 0.2 < report.to_frame("errors")["error"][0] < 0.4
    claims = report.to_frame("claims").set_index("claim")["holds"]
    assert claims["internal rejects at t_i = 0"] == "yes"
    assert sum("does not hold" in finding for finding in report.findings) == (claims == "no").sum()
    areas = report.to_frame("areas").set_index("rule")["area"]
    assert areas["cascade hull"] <= min(areas["cascade, validated"], areas["internal"])
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_sets_and_tables_may_be_listed_with_commas(cli):
    ran = cli("replicate", "quickecoc", "--only", "zoo,vehicle", "--table", "decoders,time,x")
    ran.refused("no table 'x'")
    ran = cli("replicate", "quickecoc", "--only", "zoo,vehicle", "--table", "decoders")
    ran.refused("zoo and vehicle appear in none")


@pytest.mark.filterwarnings("error::wekaecoc.DataWarning")
def test_a_studys_own_file_gives_no_warning(tmp_path):
    shutil.copy(ROOT / "arff" / "zoo.arff", tmp_path)
    for folder in (None, tmp_path):
        assert Setup(folder, [], [], 1, Runner()).load("zoo").attributes[0].name == "animal"
