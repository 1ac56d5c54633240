import html
import shutil
import sys
from pathlib import Path

import pytest
from support import CLEAN, COMMAND, INPUTS, messages, random_arff, read_csv, saved, spawn

import wekaecoc
from wekaecoc import Decoder
from wekaecoc.cli.app import app
from wekaecoc.cli.reference import families
from wekaecoc.codes import MAX_COLUMNS
from wekaecoc.reporting.table import Column, Table, csv_cell

AWKWARD = ["[bold]", "$x_1$ a&b", "<b>", "=1+1", "-1"]


@pytest.fixture
def awkward(tmp_path):
    text = random_arff(1, classes=5)
    for number, label in enumerate(AWKWARD):
        text = text.replace(f"c{number}", f"'{label}'")
    return saved(tmp_path, text, "$_^{a&b <i> [red]%#.arff")


@pytest.mark.parametrize("words", [["--help"], ["show", "--help"]])
def test_help_imports_nothing_heavy(words):
    program = (
        f"import sys; from wekaecoc.cli.process import run; run({words});"
        "print({'jpype', 'numpy', 'pandas', 'rich'} & set(sys.modules))"
    )
    assert spawn(sys.executable, "-c", program).stdout.endswith("set()\n")


@pytest.mark.parametrize("command", [c.callback.__name__ for c in app.registered_commands])
def test_help_has_an_example_and_fits(cli, command):
    shown = cli(command, "--help").out
    assert f"Example:\n    wekaecoc {command}" in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_help_names_a_few_members_and_the_users_own(cli, monkeypatch):
    monkeypatch.setattr(Decoder, "members", dict(Decoder.members))
    type("Mine", (Decoder,), {"name": "brand_new"})
    shown = cli("evaluate", "--help").out
    assert all(name in shown for name in ("brand_new", "exhaustive", "sample:RISK"))
    assert "bch:N" not in shown and "beta-density" not in shown


def test_the_code_that_compare_calls_default_can_be_named(cli):
    assert cli("evaluate", "glass", "--code", "default", "--json").json["correct"] == 161
    assert cli("code", "default", "-k", 9, "--json").json["columns"] == 63


def test_help_states_the_real_limit(cli):
    assert f"{MAX_COLUMNS}]" in cli("evaluate", "--help").out


def test_json_and_predictions(cli):
    study = "--preset", "quickecoc"
    result = cli("evaluate", "-t", "glass", *study, "--json", "--predictions", "p.csv").json
    rows = read_csv("p.csv")
    assert (result["instances"], result["correct"], result["columns"]) == (214, 154, 63)
    assert result["accuracy"] == 154 / 214
    assert [int(row["row"]) for row in rows] == list(range(1, 215))
    assert {int(row["fold"]) for row in rows} == set(range(1, 11))
    assert sum(row["actual"] == row["predicted"] for row in rows) == 154
    assert sum(int(row["evaluations"]) for row in rows) / 214 == result["mean_evaluations"] < 40
    assert round(result["mean_evaluations"], 2) == 37.48


def test_scores_evaluate_every_column_and_say_so(cli):
    flags = ["--decoder", "weka-sum", "--strategy", "quick", "--scores", "--predictions", "p.csv"]
    ran = cli("evaluate", CLEAN, *flags)
    assert "Every dichotomizer was evaluated: scores" in ran.out
    for row in read_csv("p.csv"):
        scores = {
            name[6:]: float(value) for name, value in row.items() if name.startswith("score_")
        }
        assert sum(scores.values()) == pytest.approx(1)
        assert max(scores, key=scores.get) == row["predicted"]
    coupled = cli("evaluate", CLEAN, "--code=ovo", "--decoder=weka-coupling", "--strategy=quick")
    assert "weka-coupling cannot stop early" in coupled.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["evaluate", "glas"], ["glass, iris"]),
        (["evaluate"], ["give one data set"]),
        (["evaluate", "glass", "--code", "ovoo"], ["ova, ovo"]),
        (["evaluate", "glass", "--decoder", "haming"], ["hamming", "weka-coupling"]),
        (["evaluate", "glass", "--strategy", "fast"], ["batch", "sample:RISK"]),
        (["evaluate", "glass", "-W", "weka.classifiers.trees.j48"], ["did you mean", "SMO"]),
        (["evaluate", "glass", "-W", "weka.core.Instances"], ["unknown learner"]),
        (["evaluate", "glass", "-W", "LinearRegression"], ["does not predict classes"]),
        (["evaluate", "glass", "--", "-Z"], ["J48 refuses its options", "-Z"]),
        (["evaluate", "glass", "--decoder", "weka-coupling"], ["--code ovo"]),
        (["evaluate", "soybean", "--code", "exhaustive"], ["262,143", "--max-columns"]),
        (["evaluate", "glass", "--max-columns", "62"], ["63 columns"]),
        (["evaluate", "glass", "-x", "1"], ["at least 2 folds"]),
        (["evaluate", "glass", "-x", "ten"], ["-x"]),
        (["evaluate", "glass", "-x", "3", "-T", "glass"], ["give one of them"]),
        (["evaluate", "glass", "-T", "zoo"], ["attribute 1 is animal, not RI"]),
        (["evaluate", "glass", "--jobs", "0"], ["--jobs"]),
        (["evaluate", "glass", "--scores"], ["--predictions"]),
        (["evaluate", "glass", "--predictions", "no/such/p.csv"], ["cannot write"]),
        (["evaluate", "glass", "--predictions", "."], ["a folder"]),
        (["curve", "glass", "--out", CLEAN / "x"], ["cannot write"]),
        (["code", "ova", "-k", "3", "-o", "c.txt"], [".csv"]),
        (["datasets", "--", "-U"], ["no learner options"]),
        (["replicate", "quick"], ["quickecoc, reject"]),
        (["replicate", "reject", "--only", "zoo"], ["glass, satimage"]),
        (["replicate", "quickecoc", "--only", "yeast", "--table", "bch"], ["none of"]),
        (["replicate", "quickecoc", "--data", "."], ["vehicle.arff"]),
        (["evalute"], ["evalute"]),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, words):
    cli(*arguments).refused(*words)


def test_a_learner_that_throws_is_placed(cli):
    ran = cli("evaluate", "ecoli", "--code", "ovo", "-W", "REPTree", "--", "-N", "20")
    ran.refused("REPTree failed on fold ", ", column ", "more folds than instances", status=1)


def test_reordered_test_labels_are_matched_by_name(cli, tmp_path):
    test = saved(tmp_path, CLEAN.read_text().replace("{alder,birch,", "{birch,alder,"))
    results = [cli("evaluate", CLEAN, "-T", path, "--json").json for path in (CLEAN, test)]
    assert results[0]["confusion"] == results[1]["confusion"]


def test_a_test_file_follows_the_training_options(cli):
    for name, option in [
        ("string_attr", "--ignore=tag"),
        ("class_no_rows", "--drop-empty-classes"),
    ]:
        path = INPUTS / f"{name}.arff"
        assert cli("evaluate", path, "-T", path, option, "--json").json["labels"][-1] == "cedar"


def test_an_output_never_overwrites_an_input(cli, tmp_path):
    shutil.copy(CLEAN, "compare-results.arff")
    Path("link").symlink_to("compare-results.arff")
    cli("evaluate", "compare-results.arff", "--predictions", "link").refused("is an input")
    cli("train", "link", "-o", "./compare-results.arff").refused("is an input")
    cli("compare", "compare-results.arff", "--out", ".").refused("is an input")
    assert Path("link").read_bytes() == CLEAN.read_bytes()


def test_labels_stay_text_on_the_terminal_and_in_csv(cli, awkward):
    shown = cli("evaluate", awkward, "--predictions", "p.csv").out
    assert all(f"= {label}\n" in shown for label in AWKWARD)
    assert {row["actual"] for row in read_csv("p.csv")} == {*AWKWARD, "'=1+1"} - {"=1+1"}


@pytest.mark.parametrize(
    ("text", "kept"), [("-1", 1), ("+", 1), ("-2.5e3", 1), ("-1+1", 0), ("@a", 0)]
)
def test_only_formulas_are_defused(text, kept):
    assert csv_cell(text) == (text if kept else f"'{text}")


@pytest.mark.slow
def test_names_stay_text_in_reports(cli, awkward):
    assert cli("compare", awkward, "--scheme", "J48", "--scheme", "--code ovo").status == 0
    assert cli("curve", awkward).status == 0
    for page in ("compare", "curve"):
        text = Path(f"results/{page}.html").read_text("utf-8")
        assert html.escape(awkward.stem) in text
        assert "<i>" not in text
    assert r"\$\_\textasciicircum{}\{a\&b" in Path("results/compare-results.tex").read_text("utf-8")
    assert r"\<i\> \[red\]" in Path("results/compare-results.md").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_a_table_and_a_figure_compile_in_latex(cli, awkward, tmp_path):
    cli("compare", awkward, "--scheme", "J48 -U", "--scheme", "--code ovo")
    body = r"\input{results/compare-results} \includegraphics{results/compare-accuracy.pdf}"
    paper = (
        rf"\documentclass{{article}}\usepackage{{graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    ran = spawn("pdflatex", "-halt-on-error", saved(tmp_path, paper, "paper.tex"), cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout


def test_reports_fit_eighty_columns(cli):
    for arguments in (
        ["evaluate", "soybean", "--code", "ovo", "-x", 2],
        ["datasets"],
        ["code", "ovo", "-k", 12],
    ):
        assert max(map(len, cli(*arguments).out.splitlines())) <= 80
    wide = Table("t", "", [Column("a"), Column("b", "d")], [["word " * 30, 12345]])
    assert max(map(len, wide.text().splitlines())) <= 80


def test_about_and_datasets(cli):
    assert cli("about", "--json").json["weka"] == "3.9.7"
    listed = cli("datasets").out
    assert len(wekaecoc.datasets()) == 12
    assert all(f"\n{name} " in listed for name in wekaecoc.datasets())


@pytest.mark.slow
def test_the_jvm_starts_quietly_and_json_stands_alone(tmp_path):
    learner = ["-W", "Logistic", "--", "-output-debug-info"]
    quiet = spawn(*COMMAND, "evaluate", CLEAN, "--code", "ovo", "-W", "Logistic")
    assert messages(quiet.stderr) == []
    assert spawn(*COMMAND, "evaluate", CLEAN, "-x", 2, "--json", *learner).stdout.startswith("{")


def test_a_long_run_logs_its_progress_apart_from_its_result(cli, monkeypatch):
    monkeypatch.setattr("wekaecoc.cli.progress._LOG_SECONDS", -1)
    ran = cli("evaluate", "glass", "--json")
    assert ran.json["correct"] == 161
    first, *_, last = ran.err.splitlines()
    assert first.startswith("wekaecoc: glass, fold 1 (")
    assert last == "wekaecoc: glass, fold 10 (100%)"
    assert not ran.messages


@pytest.mark.slow
def test_a_full_heap_prints_no_trace_from_threads_that_hold_no_result():
    program = (
        "import wekaecoc; from wekaecoc.jvm.bridge import java\n"
        "wekaecoc.evaluate('glass', runner=wekaecoc.Runner(jobs=2))\n"
        "threads = {t.getName(): t for t in java('java.lang.Thread').getAllStackTraces()}\n"
        "for thread in threads['Python Reference Queue'], threads['wekaecoc']:\n"
        "    for kind in 'OutOfMemoryError', 'InternalError':\n"
        "        error = java('java.lang.' + kind)()\n"
        "        thread.getUncaughtExceptionHandler().uncaughtException(thread, error)"
    )
    said = spawn(sys.executable, "-c", program).stderr
    assert (said.count("OutOfMemoryError"), said.count("InternalError")) == (0, 2), said


def test_without_java_one_line_says_how_to_get_it():
    program = (
        "import jpype, sys; from wekaecoc.cli import main\n"
        "def absent(): raise jpype.JVMNotFoundException\n"
        "jpype.getDefaultJVMPath = absent; sys.argv[1:] = ['about']; main()"
    )
    ran = spawn(sys.executable, "-c", program)
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert "jre extra" in ran.stderr


def test_help_sorts_every_option_of_evaluate_into_a_section(cli):
    shown = cli("evaluate", "--help").out
    titles = [line for line in shown.splitlines() if line.endswith(":") and line[0] != " "]
    assert titles == ["Arguments:", "To begin:", "Data:", "Scheme:", "Test:", "Output:", "Running:"]
    assert "wekaecoc methods" in shown


def test_methods_says_what_every_member_is_for(cli):
    shown = " ".join(cli("methods").out.split())
    for family in families().values():
        for member in family.built_in.values():
            purpose = member.__doc__.partition("\n")[0]
            assert purpose.endswith((".", "?")) and purpose.split()[0] in shown, member
            assert member.name in shown
