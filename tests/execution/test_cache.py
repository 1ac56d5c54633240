import json
import re
import shutil
import sqlite3
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import CLEAN, COMMAND, DATA, INPUTS, ROOT, random_arff, saved, spawn, sweep

from wekaecoc import DataWarning, InputError, Runner, Scheme, curve, evaluate
from wekaecoc.execution.cache import _was_changed_by_measuring
from wekaecoc.jvm.launch import JAR
from wekaecoc.learners.weka.classifier import WekaClassifier


def run(folder, data=CLEAN, scheme=None, **options):
    """The result, and how many dichotomizers were trained for it."""
    result = evaluate(
        data,
        scheme,
        **(options if "test" in options else {"folds": 3} | options),
        runner=Runner(cache=folder),
    )
    counts = result.to_dict()["dichotomizers"]
    return result.to_frame(), counts["tuned"] + counts["stock"]


@pytest.mark.parametrize("learner", sweep(["J48", "NaiveBayes"]))
def test_other_decoders_and_rules_train_nothing_and_count_the_same(tmp_path, learner):
    assert run(tmp_path, "glass", Scheme("default", learner=learner))[1] == 3 * 63
    for change in ({"decoder": "loss-weighted"}, {"strategy": "batch"}, {"reject": "external:9"}):
        scheme = Scheme("default", learner=learner, **change)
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


@pytest.mark.slow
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


def test_threads_may_share_a_runner(tmp_path):
    def predicted(seed, runner):
        return evaluate(CLEAN, folds=3, seed=seed % 4, runner=runner).predicted

    expected, runner = [predicted(seed, None) for seed in range(12)], Runner(cache=tmp_path)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(predicted, range(12), [runner] * 12)) == expected
        with runner:  # Now this thread has opened the cache.
            assert list(threads.map(predicted, range(12), [runner] * 12)) == expected


def test_any_number_of_jobs_will_do(cli):
    assert cli("evaluate", CLEAN, "-x", 2, "--jobs", 99999999999).status == 0


@pytest.mark.parametrize(("learner", "trained"), [("IBk -K 3", 0), ("IBk -W 10", 6)])
def test_release_1s_records_are_served_unless_measuring_changed_them(tmp_path, learner, trained):
    shutil.copy(DATA / "release-1" / "cache.sqlite", tmp_path / "outputs.sqlite")
    scheme = Scheme("ova", "linear-loss", learner=learner)
    frame, count = run(tmp_path, CLEAN, scheme, folds=2, scores=True)
    assert count == trained
    assert frame.equals(run(None, CLEAN, scheme, folds=2, scores=True)[0])
    assert run(tmp_path, CLEAN, scheme, folds=2)[1] == 0


@pytest.mark.parametrize(
    ("learner", "changed"),
    [
        ("IBk -W 29", True),
        ("IBk -W 30", False),
        ("DecisionTable -I", False),
        ("Bagging -W .FilteredClassifier -- -F AddID", True),
        ("FilteredClassifier -F AddID", True),
        ("Bagging -W IBk -- -W 10", False),  # Release 1 measured this one on a copy.
    ],
)
def test_which_learners_release_1_changed_by_measuring(learner, changed):
    assert _was_changed_by_measuring(WekaClassifier.parse(learner), 30) == changed


def test_the_stock_j48_is_served_no_tuned_outputs(tmp_path):
    def counts(stock):
        runner = Runner(cache=tmp_path, stock_j48=stock)
        made = evaluate(CLEAN, Scheme("ovo"), folds=2, runner=runner).to_dict()["dichotomizers"]
        return made["stock"], made["cached"]

    shutil.copy(DATA / "release-1" / "cache.sqlite", tmp_path / "outputs.sqlite")
    assert [counts(False), counts(True), counts(True)] == [(0, 6), (6, 0), (0, 6)]


def assert_retrains(folder, data, scheme):
    """The cache gives no old answer, and then keeps the new one. Returns the predictions."""
    frame, trained = run(folder, data, scheme, scores=True)
    assert trained > 0
    assert frame.equals(run(None, data, scheme, scores=True)[0])
    assert run(folder, data, scheme)[1] == 0
    return frame


@pytest.mark.parametrize("nesting", sweep(["", "Bagging -I 2 -W {} --"]))
def test_the_cost_file_that_a_folder_and_a_relation_pick(tmp_path, nesting):
    name = "CostSensitiveClassifier"
    learner = [*(nesting or "{}").format(name).split(), "-N", tmp_path, "-W", "NaiveBayes"]
    scheme = Scheme("ova", "linear-loss", learner=learner)
    data, renamed = (
        saved(
            tmp_path,
            re.sub("@relation .*", f"@relation {relation}", CLEAN.read_text()),
            f"{relation}.arff",
        )
        for relation in "ab"
    )
    for relation, cost in ("a", 1), ("b", 9):
        saved(tmp_path, f"2 2\n0 1\n{cost} 0\n", f"{relation}.cost")
    first, second = (assert_retrains(tmp_path, one, scheme) for one in (data, renamed))
    saved(tmp_path, "2 2\n0 1\n9 0\n", "a.cost")
    assert assert_retrains(tmp_path, data, scheme).equals(second)
    assert not first.equals(second)


@pytest.mark.slow
def test_the_cost_file_in_the_default_folder(tmp_path):
    data = saved(tmp_path, random_arff(1))
    words = ["evaluate", data, "-x", 2, "--code", "ova", "--cache", "kept", "--json"]
    cached = []
    for cost in (1, 1, 9):
        saved(tmp_path, f"2 2\n0 1\n{cost} 0\n", "random.cost")
        ran = spawn(*COMMAND, *words, "-W", "CostSensitiveClassifier", cwd=tmp_path)
        cached.append(json.loads(ran.stdout)["dichotomizers"]["cached"])
    assert cached == [0, 8, 0]


def test_a_file_that_only_nested_options_name(tmp_path):
    stop_words = saved(tmp_path, "a\n", "stop words.txt")
    handler = f'weka.core.stopwords.WordsFromFile -stopwords "{stop_words}"'
    scheme = Scheme(learner=["NaiveBayesMultinomialText", "-stopwords-handler", handler])
    for text in ("a\n", "b\n"):
        stop_words.write_text(text)
        assert_retrains(tmp_path, INPUTS / "string_attr.arff", scheme)


@pytest.mark.slow
def test_a_new_build_of_our_own_helper_class(tmp_path):
    copy = shutil.copytree(ROOT / "wekaecoc", tmp_path / "wekaecoc")
    learner = "Bagging -I 2 -W wekaecoc.ModestAdaBoost -- -I 2"
    words = ["evaluate", CLEAN, "-x", 2, "-W", learner, "--cache", "kept", "--json"]

    def cached():
        ran = spawn(*COMMAND, *words, cwd=tmp_path)
        return json.loads(ran.stdout)["dichotomizers"]["cached"]

    assert [cached(), cached()] == [0, 6]
    with zipfile.ZipFile(JAR) as old, zipfile.ZipFile(copy / "jvm" / JAR.name, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"SmallTree.java", b"OtherTree.java"))
    assert cached() == 0
