"""Learners and filters that the user installed, as a WEKA package or on CLASSPATH.

WEKA reads WEKA_HOME and Java reads CLASSPATH once, so each case runs in a new process.
"""

import json
import shutil
import socket
import sys
import textwrap

import pytest
from support import CLEAN, COMMAND, ROOT, messages, spawn
from user_classes import compiled, install, write_jar

pytestmark = pytest.mark.slow

PRELUDE = f"""
import json, pickle, sys, warnings
sys.path.append({str(ROOT / "tests")!r})
import wekaecoc
from wekaecoc import Runner, Scheme
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.classes import CLASSIFIER, FILTER, create

warnings.simplefilter("ignore", wekaecoc.DataWarning)
CLEAN = {str(CLEAN)!r}

def run(learner, **runner):
    scheme = Scheme("ovo", "linear-loss", "quick", learner=learner)
    return wekaecoc.evaluate(CLEAN, scheme, folds=2, runner=Runner(**runner))

def same(one, other):
    return one.to_frame().equals(other.to_frame())

def error(work, *arguments):
    try:
        work(*arguments)
    except wekaecoc.EcocError as raised:
        return str(raised)

def say(*values):
    print(json.dumps(values))
"""


def python(program, folder, **variables):
    """What a program says, when it runs in this folder."""
    variables = {"WEKA_HOME": folder / "empty", **variables}
    texts = {name: str(value) for name, value in variables.items()}
    ran = spawn(sys.executable, "-c", PRELUDE + textwrap.dedent(program), cwd=folder, **texts)
    assert (ran.returncode, ran.stderr) == (0, "")
    return json.loads(ran.stdout)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("first"))


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("second"), swap=True)


@pytest.fixture(scope="module")
def home(tmp_path_factory, classes):
    return install(classes, tmp_path_factory.mktemp("weka") / "home")


def test_packages_load_only_when_needed_and_work_by_every_name(tmp_path, home):
    program = """
        bagged, plain = run("Bagging -I 2 -W weka.classifiers.trees.J48"), run("J48")
        manager = java("weka.core.WekaPackageClassLoaderManager").getWekaPackageClassLoaderManager()
        early = manager.getPackageClassLoader("example") is not None
        nested = same(run("Bagging -I 2 -W net.example.Tree"), bagged)
        named = [same(run(name), plain) for name in ("Tree", "example.Tree", "net.example.Tree")]
        filtered = [run(f"FilteredClassifier -F {name}") for name in ("Unchanged", "AllFilter")]
        say(early, nested, named, same(*filtered), str(create(FILTER, "Unchanged").getClass()))
    """
    expected = [False, True, [True] * 3, True, "class net.example.Unchanged"]
    assert python(program, tmp_path, WEKA_HOME=home) == expected


def test_a_packages_filter_goes_ahead_of_the_code_and_into_a_model(tmp_path, home):
    program = """
        wekaecoc.train(CLEAN, Scheme("ovo", filters="Unchanged")).save("m.ecoc")
        say(*wekaecoc.train(CLEAN, Scheme("ovo")).predict(CLEAN).predicted)
    """
    expected = python(program, tmp_path, WEKA_HOME=home)
    program = "say(*wekaecoc.load_model('m.ecoc').predict(CLEAN).predicted)"
    assert python(program, tmp_path, WEKA_HOME=home) == expected


def test_a_nested_name_that_a_package_shares_is_not_taken_for_wekas_class(tmp_path, home):
    (said,) = python("say(error(run, 'Bagging -W Stump'))", tmp_path, WEKA_HOME=home)
    assert "net.example.Stump" in said and "DecisionStump" in said


def test_loading_packages_asks_no_repository(tmp_path, home):
    home = shutil.copytree(home, tmp_path / "a home")
    shutil.rmtree(home / "repCache")
    (home / "repCache").symlink_to(tmp_path / "absent" / "folder")  # As if it were read-only.
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        proxy = " ".join(
            f"-D{s}.proxyHost=127.0.0.1 -D{s}.proxyPort={port}" for s in ("http", "https")
        )
        variables = {"JAVA_TOOL_OPTIONS": f"{proxy} -Dsun.net.client.defaultReadTimeout=500"}
        ran = spawn(
            *COMMAND, "evaluate", CLEAN, "-x", 2, "-W", "Tree", WEKA_HOME=str(home), **variables
        )
        assert ran.returncode == 0, ran.stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_packages_model_loads_in_a_new_process_or_names_the_package(tmp_path, home):
    program = """
        model = wekaecoc.train(CLEAN, Scheme("ovo", learner="Bagging -I 2 -W net.example.Tree"))
        model.save("m.ecoc")
        say(model.predict(CLEAN).correct)
    """
    (correct,) = python(program, tmp_path, WEKA_HOME=home)
    predict = [*COMMAND, "predict", tmp_path / "m.ecoc", CLEAN, "--json"]
    assert json.loads(spawn(*predict, WEKA_HOME=str(home)).stdout)["correct"] == correct
    lacking = spawn(*predict, WEKA_HOME=str(tmp_path / "empty"))
    (line,) = messages(lacking.stderr)
    assert (lacking.returncode, "needs the WEKA package example" in line) == (2, True)


def test_classes_on_the_class_path_are_admitted_and_others_must_be_trusted(tmp_path, classes):
    shutil.copytree(classes / "net", tmp_path / "net")
    write_jar(tmp_path / "jars" / "helper.jar", classes, "org")
    program = """
        from wekaecoc.cli.process import run as command
        import contextlib, io

        wekaecoc.train(CLEAN, Scheme(learner="Tree")).save("own.ecoc")
        model = wekaecoc.train(CLEAN, Scheme(learner="net.example.Counting$WithUri"))
        model.save("uri.ecoc")
        models = [wekaecoc.load_model("own.ecoc"), pickle.loads(pickle.dumps(model))]
        for trust in ("java.net.URI", ["java.sql.Date", "java.net.*"], "java.**", "*"):
            models.append(wekaecoc.load_model("uri.ecoc", trust=trust))
        refusals = [error(lambda: wekaecoc.load_model("uri.ecoc", trust=trust))
                    for trust in ((), "java.net.URL", "maxdepth=1;*")]
        commands = ["show", "uri.ecoc"], ["predict", "uri.ecoc", CLEAN, "--json"]
        with contextlib.redirect_stdout(io.StringIO()):
            statuses = [command([*words, "--trust", "java.net.URI"]) for words in commands]
        say([len(one.predict(CLEAN).predicted) for one in models], refusals, statuses)
    """
    rows, refusals, statuses = python(program, tmp_path, CLASSPATH=".:jars/*")
    assert (rows, statuses) == ([45] * 6, [0, 0])
    assert all("trust='java.net.URI'" in refusal for refusal in refusals[:2])
    assert refusals[2].startswith("cannot read trust=")


def test_a_class_for_a_newer_java_or_without_its_helper_says_so(tmp_path, classes):
    shutil.copytree(classes / "net", tmp_path / "net")
    content = bytearray((stump := tmp_path / "net" / "example" / "Stump.class").read_bytes())
    content[6:8] = (44 + 99).to_bytes(2)
    stump.write_bytes(content)
    program = """
        say(*[error(run, one) for one in ("Stump", "Bagging -W net.example.Stump", "Tree")])
    """
    alone, nested, helpless = python(program, tmp_path, CLASSPATH=".")
    assert all("net.example.Stump was built for Java 99" in said for said in (alone, nested))
    assert "org.example.lib.Tilt was not found" in helpless


def test_a_users_learner_that_remembers_gets_wekas_answers_by_every_path(tmp_path, classes):
    program = """
        from every_path import disagreements
        from pathlib import Path

        found = disagreements("net.example.Counting", CLEAN, CLEAN, Path())
        uncopyable = same(run("net.example.Counting$Uncopyable"), run("net.example.Counting"))
        model = wekaecoc.train("glass", Scheme.preset("quickecoc", learner="net.example.Tree"))
        asked = model.predict("glass").mean_evaluations * 214
        say(found, uncopyable, round(asked) == model._ensemble.calls < 63 * 214)
    """
    assert python(program, tmp_path, CLASSPATH=classes) == [[], True, True]


CACHED = """
    results = [run(one, cache="kept") for one in ("Tree", "Bagging -I 2 -W net.example.Tree")]
    say(*[[one.correct, one.to_dict()["dichotomizers"]["cached"]] for one in results])
"""


@pytest.mark.parametrize("variable", ["WEKA_HOME", "CLASSPATH"])
def test_the_cache_sees_a_new_build_of_a_helper_class(tmp_path, classes, rebuilt, home, variable):
    place = shutil.copytree(home if variable == "WEKA_HOME" else classes, tmp_path / "place")
    cold, warm = (python(CACHED, tmp_path, **{variable: place}) for _ in range(2))
    assert warm == [[correct, 6] for correct, _ in cold]
    if variable == "WEKA_HOME":
        write_jar(place / "packages" / "example" / "lib" / "helper.jar", rebuilt, "org")
    else:
        shutil.copytree(rebuilt, place, dirs_exist_ok=True)
    for (correct, cached), (before, _) in zip(
        python(CACHED, tmp_path, **{variable: place}), cold, strict=True
    ):
        assert (cached, correct < before) == (0, True)


def test_classes_rebuilt_under_a_running_java_leave_no_wrong_records(tmp_path, classes, rebuilt):
    place = shutil.copytree(classes, tmp_path / "place")
    program = f"""
    import shutil
    run("Tree")
    shutil.copytree({str(rebuilt)!r}, "place", dirs_exist_ok=True)
    """
    python(program + CACHED, tmp_path, CLASSPATH=place)
    assert [cached for _, cached in python(CACHED, tmp_path, CLASSPATH=place)] == [0, 0]
