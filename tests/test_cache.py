import shutil
import sqlite3
import sys

import pytest
from support import CLEAN, DATA, random_arff, saved, spawn

from wekaecoc import DataWarning, InputError, Runner, Scheme, curve, evaluate


def run(folder, data=CLEAN, scheme=None, **options):
    """The result, and how many dichotomizers were trained for it."""
    result = evaluate(data, scheme, **{"folds": 3, **options}, runner=Runner(cache=folder))
    counts = result.to_dict()["dichotomizers"]
    return result.to_frame(), counts["tuned"] + counts["stock"]


@pytest.mark.parametrize("learner", ["J48", "NaiveBayes"])
def test_other_decoders_and_rules_train_nothing_and_count_the_same(tmp_path, learner):
    assert run(tmp_path, "glass", Scheme(learner=learner))[1] == 3 * 63
    for change in ({"decoder": "loss-weighted"}, {"strategy": "batch"}, {"reject": "external:9"}):
        scheme = Scheme(learner=learner, **change)
        frame, trained = run(tmp_path, "glass", scheme)
        assert trained == 0
        assert frame.equals(run(None, "glass", scheme)[0])


def test_a_code_that_shares_columns_trains_only_the_new_ones(tmp_path):
    run(tmp_path, "glass", Scheme("ternary:2"))
    assert run(tmp_path, "glass", Scheme("cumulative:3"))[1] == 3 * 105


def test_curve_fills_the_cache(tmp_path):
    curve(CLEAN, folds=3, runner=Runner(cache=tmp_path))
    assert run(tmp_path)[1] == 0


def test_no_change_gets_an_old_answer(tmp_path):
    text = CLEAN.read_text()
    path = saved(tmp_path, text)
    run(tmp_path, path, Scheme("ovo"))
    assert run(tmp_path, saved(tmp_path, f"% moved\n{text}", "b.arff"), Scheme("ovo"))[1] == 0
    assert run(tmp_path, path, Scheme("ovo"), seed=2)[1] == 9
    assert run(tmp_path, path, Scheme("ovo", learner="J48 -U"))[1] == 9
    code = saved(tmp_path, "-1,-1,0\n1,0,-1\n0,1,1\n", "ovo.csv")  # Its labels get other names.
    assert run(tmp_path, path, Scheme(f"file:{code}"))[1] == 9
    for old, new in [
        ("2.65", "2.6500000001"),
        ("cedar", "larch"),
        ("6.21,alder", "6.21,alder,{2}"),
    ]:
        assert run(tmp_path, saved(tmp_path, text.replace(old, new)), Scheme("ovo"))[1] == 9


def test_another_test_file_gets_no_old_answer(tmp_path):
    data, other = saved(tmp_path, random_arff(1)), saved(tmp_path, random_arff(2), "t.arff")
    run(tmp_path, data, test=data)
    assert run(tmp_path, data, test=other)[0].equals(run(None, data, test=other)[0])


@pytest.mark.parametrize("damage", ["zeroblob(length(record))", "substr(record, 9)", "'text'"])
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    first = run(tmp_path)[0]
    with sqlite3.connect(tmp_path / "outputs.sqlite") as db:
        db.execute(f"UPDATE outputs SET record = {damage} WHERE rowid = 2")
    frame, trained = run(tmp_path)
    assert (trained, frame.equals(first), run(tmp_path)[1]) == (1, True, 0)


@pytest.mark.parametrize("keep", [0, 5000])
def test_a_damaged_file_is_begun_anew(tmp_path, keep):
    first, path = run(tmp_path)[0], tmp_path / "outputs.sqlite"
    path.write_bytes(path.read_bytes()[:keep] + b"junk" * 3000)
    with pytest.warns(DataWarning, match="damaged"):
        assert run(tmp_path)[0].equals(first)


def test_the_first_format_is_still_read(tmp_path):
    shutil.copy(DATA / "cache-v1.sqlite", tmp_path / "outputs.sqlite")
    frame, trained = run(tmp_path)
    assert trained == 0
    assert frame.equals(run(None)[0])


def test_a_newer_format_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "outputs.sqlite").execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer"):
        run(tmp_path)


def test_a_full_disk_is_named_and_leaves_the_cache_usable(tmp_path):
    program = (
        "import resource; from wekaecoc.cli import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)); main()"
    )
    ran = spawn(sys.executable, "-c", program, "evaluate", "glass", "--cache", tmp_path)
    assert ran.returncode == 1
    assert "disk is full" in ran.stderr.splitlines()[-1]
    frame, trained = run(tmp_path, "glass", folds=10)
    assert 0 < trained < 630
    assert frame.equals(run(None, "glass", folds=10)[0])
