"""Every path that a user gives may start with ~, as in a shell."""

import shutil
from pathlib import Path

import pytest
from support import CLEAN

import wekaecoc


@pytest.fixture
def home(tmp_path, monkeypatch):
    wekaecoc.load(CLEAN)  # Java starts under the real home.
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    shutil.copy(CLEAN, "home/data.arff")
    yield tmp_path / "home"
    assert not (tmp_path / "~").exists()


def test_results_and_models_are_written_at_home(home):
    result = wekaecoc.evaluate("~/data.arff", folds=2, outputs=True)
    result.write_predictions("~/predictions.csv")
    result.write_outputs("~/outputs.csv")
    wekaecoc.train(CLEAN).save("~/model.ecoc")
    wekaecoc.load_model("~/model.ecoc")
    wekaecoc.Report("empty", "", [], [], [], {}).write("~")
    names = {"data.arff", "predictions.csv", "outputs.csv", "model.ecoc", "empty.html"}
    assert {path.name for path in home.iterdir()} == names


@pytest.mark.slow
def test_experiments_and_studies_read_and_write_at_home(home):
    (home / "code.csv").write_text("1,-1,-1\n-1,1,-1\n-1,-1,1\n")
    (home / "paper.toml").write_text(
        'data = ["~/data.arff"]\nfolds = 2\n[[scheme]]\ncode = "file:~/code.csv"\n'
    )
    wekaecoc.run_experiment("~/paper.toml", out="~/paper")
    wekaecoc.compare(CLEAN, ["ZeroR"], folds=2, predictions="~/rows.csv")
    assert (home / "paper/compare.html").exists() and (home / "rows.csv").exists()

    shutil.copy(CLEAN, home / "vehicle.arff")
    wekaecoc.replicate("quickecoc", data="~", only="vehicle", tables="ternary", out="~/study")
    assert (home / "study/quickecoc.html").exists()


def test_flags_take_a_tilde_that_the_shell_leaves_alone(cli, home):
    assert cli("evaluate", CLEAN, "-x", 2, "--predictions=~/rows.csv").status == 0
    assert cli("code", "ova", "-k", 3, "--out=~/code.csv").status == 0
    assert (home / "rows.csv").exists() and (home / "code.csv").exists()
    assert "will not be overwritten" in cli("train", "~/data.arff", "--out=~/data.arff").err


def test_a_tilde_before_nobodys_name_is_part_of_the_files_name(cli):
    shutil.copy(CLEAN, "~$data.arff")
    assert cli("train", "~$data.arff", "-o", "~$model.ecoc").status == 0
    assert Path("~$model.ecoc").exists()
    assert cli("predict", "~$model.ecoc", "~$data.arff").status == 0
