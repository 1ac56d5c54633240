"""No command or writer replaces a user's file, an input or an earlier report."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import CLEAN

import wekaecoc
from wekaecoc import InputError, Report
from wekaecoc.reporting.figure import Figure
from wekaecoc.reporting.table import Column, Table
from wekaecoc.studies import _STUDIES

MATRIX = b"1,-1,-1\r\n-1,1,1\r\n-1,1,-1\r\n"
WRITERS = {
    "evaluate d.arff -x 2 --scores --top 2 --predictions": "f.csv",
    "evaluate d.arff -x 2 --outputs": "f.csv",
    "predict m.ecoc d.arff --probabilities --predictions": "f.csv",
    "compare d.arff -x 2 --scheme ZeroR --over noise=0,0.1 --predictions": "f.csv",
    "train d.arff -o": "f.ecoc",
    "export m.ecoc -o": "f.model",
    "package -o": "f.zip",
    "code ova -k 3 -o": "f.csv",
}


@pytest.fixture
def run(cli, monkeypatch):
    monkeypatch.setattr(Figure, "render", lambda *given: b"")  # Drawing takes seconds.
    shutil.copy(CLEAN, "d.arff")
    wekaecoc.train(CLEAN).save("m.ecoc")
    return lambda line: cli(*shlex.split(line))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def report_of(*names):
    return Report("curve", "", [], [Table(name, "", [Column("a")], []) for name in names], [], {})


@pytest.mark.parametrize("command", WRITERS)
def test_only_an_empty_file_or_our_own_is_replaced_and_it_keeps_its_mode(run, command):
    path = Path(WRITERS[command])
    path.write_bytes(MATRIX)
    run(f"{command} {path}").refused(str(path), "--force")
    assert path.read_bytes() == MATRIX
    path.chmod(0o600)
    assert run(f"{command} {path} --force").status == 0
    assert path.read_bytes() != MATRIX
    assert run(f"{command} {path}").status == 0
    path.write_bytes(b"")
    assert run(f"{command} {path}").status == 0
    assert path.stat().st_size and path.stat().st_mode & 0o777 == 0o600


def test_our_output_of_another_kind_or_with_a_users_column_is_kept(run):
    run("evaluate d.arff -x 2 --predictions p.csv --outputs o.csv")
    run("evaluate d.arff -x 2 --predictions o.csv").refused("--force")
    run("evaluate d.arff -x 2 --predictions m.ecoc").refused("--force")
    run("train d.arff -o p.csv").refused("--force")
    Path("p.csv").write_bytes(Path("p.csv").read_bytes().replace(b"\r\n", b",note\r\n"))
    run("evaluate d.arff -x 2 --predictions p.csv").refused("--force")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["c.png", "c.pdf", "c.svg"])
def test_a_picture_of_a_code_is_replaced_and_no_other(run, name):
    assert [run(f"code {code} -k 3 -o {name}").status for code in ("ova", "ovo")] == [0, 0]
    Path(name).write_bytes(Path(name).read_bytes().replace(b"wekaecoc", b"somebody"))
    run(f"code ova -k 3 -o new.csv -o {name}").refused("--force")
    assert not Path("new.csv").exists()


def test_force_spares_an_input(run):
    Path("mine.py").write_text("ANSWER = 42\n")
    for name in ("mine.py", "d.arff"):
        run(f"evaluate d.arff --import mine.py --predictions {name} --force").refused("an input")
    assert Path("mine.py").read_text() == "ANSWER = 42\n"


def test_pythons_writers_refuse_only_what_was_read(run):
    Path("code.csv").write_bytes(MATRIX)
    Path("costs.csv").write_text(",alder,birch,cedar\nalder,0,1,1\nbirch,1,0,1\ncedar,1,1,0")
    Path("e.toml").write_text('data = ["d.arff"]\nfolds = 2\nscheme = [{ weka = "ZeroR" }]')
    shutil.copy(CLEAN, "test.arff")
    model, scheme = wekaecoc.load_model("m.ecoc"), wekaecoc.Scheme("file:code.csv")
    result = wekaecoc.evaluate("d.arff", scheme, test="test.arff", costs="costs.csv", outputs=True)
    wekaecoc.run_experiment("e.toml")
    before = contents(".")

    def compare(path):
        wekaecoc.compare("d.arff", ["ZeroR"], folds=2, predictions=path)

    writers = [result.write_predictions, result.write_outputs, model.export_to_weka, compare]
    for name in before:
        for write in writers if name == "m.ecoc" else [*writers, model.save]:
            with pytest.raises(InputError, match="is an input"):
                write(name)
    assert contents(".") == before
    model.save("m.ecoc")
    for write in [*writers, model.save]:
        Path("unread").write_text("mine")
        write("unread")
        assert Path("unread").read_bytes() != b"mine"


@pytest.mark.parametrize("command", ["curve", "diagnose", "compare --scheme ZeroR"])
def test_a_second_report_moves_the_first_aside(run, command):
    name = command.split()[0]
    assert run(f"{command} d.arff -x 2").status == 0
    first, notes = contents("results"), {f"{name}-notes.md": b"mine"}
    Path(f"results/{name}-notes.md").write_text("mine")
    Path(f"results/{name}.html").chmod(0o600)
    ran = run(f"{command} d.arff -x 3")
    assert contents(f"results/earlier-{name}-1") == first
    assert contents("results").items() >= notes.items()
    assert f"wekaecoc: moved the earlier report to results/earlier-{name}-1" in ran.messages
    assert "notes" not in ran.err
    assert Path(f"results/{name}.html").stat().st_mode & 0o777 == 0o600


def test_a_comparison_that_writes_as_it_goes_leaves_nothing_stale(run):
    shutil.copy(CLEAN, "e.arff")
    both = "compare d.arff e.arff -x 2 --scheme ZeroR --scheme OneR"
    assert "moved" not in run(both).err
    first = contents("results")
    run("compare d.arff -x 2 --scheme ZeroR")
    assert "compare-ranks.csv" in first.keys() - contents("results").keys()
    assert run(both).err.count("moved") == 1
    assert contents("results/earlier-compare-1") == first
    assert len(list(Path("results").glob("earlier-*"))) == 2


def test_so_does_a_study(tmp_path, monkeypatch):
    monkeypatch.setitem(_STUDIES, "reject", lambda setup: [report_of("a"), report_of("a", "b")])
    report_of("c").write(tmp_path)
    first = contents(tmp_path)
    wekaecoc.replicate("reject", out=tmp_path)
    assert [contents(folder) for folder in tmp_path.glob("earlier-*")] == [first]


def test_a_page_that_lists_no_files_moves_with_its_tables(tmp_path):
    page = report_of("areas").write(tmp_path)[0]
    page.write_text(re.sub('<meta name="files".*', "", page.read_text()))
    (tmp_path / "curve-points.csv").touch()
    first = contents(tmp_path)
    (tmp_path / "curve-notes.md").touch()
    report_of("other").write(tmp_path)
    assert contents(tmp_path / "earlier-curve-1") == first


def test_a_users_files_with_a_reports_names_are_not_lost(run):
    mine = {"compare.html": b"<p>mine", "compare-results.csv": b"mine"}
    for name, content in mine.items():
        Path(name).write_bytes(content)
    line = "compare d.arff -x 2 --scheme ZeroR -o ."
    run(line).refused("compare.html", "--force")
    assert run(f"{line} --force").status == 0
    assert contents("earlier-compare-1") == mine
    assert "a file of the report" in run(f"{line} --predictions compare-folds.csv --force").err


def test_a_report_never_moves_an_input(tmp_path):
    path = shutil.copy(CLEAN, tmp_path / "compare-results.arff")
    with pytest.raises(wekaecoc.EcocError, match="is an input"):
        wekaecoc.compare(path, ["ZeroR"], folds=2, out=tmp_path)
    assert contents(tmp_path) == {"compare-results.arff": CLEAN.read_bytes()}
