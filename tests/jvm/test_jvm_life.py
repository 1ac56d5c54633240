"""Starting the JVM among the user's own options, and using it after a fork or a stop."""

import json
import shutil
import sys

import pytest
from support import CLEAN, COMMAND, DATA, spawn

pytestmark = pytest.mark.slow

ABOUT = """
import wekaecoc
try:
    wekaecoc.about()
except wekaecoc.EcocError as error:
    print(error)
"""

# Collecting now leaves JPype's hook nothing to do before the child's first line.
BEGUN_BY_JPYPE = "import gc, jpype; jpype.startJVM(); gc.collect()"

USES = f"""
import multiprocessing, os, pickle, sys, wekaecoc

data = wekaecoc.load({str(CLEAN)!r})
model = wekaecoc.train(data)
USES = [
    lambda: wekaecoc.evaluate("glass"),
    lambda: wekaecoc.evaluate(data),
    lambda: wekaecoc.train(data),
    lambda: wekaecoc.load("zoo"),
    lambda: wekaecoc.curve(data, folds=2),
    lambda: model.predict(data),
    lambda: model.dichotomizer(1),
    lambda: pickle.dumps(model),
]

def use_all():
    for use in USES:
        try:
            use()
            print("worked", flush=True)
        except wekaecoc.EcocError as error:
            print(error, flush=True)
"""


def python(program, **variables):
    ran = spawn(sys.executable, "-c", program, **variables)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.splitlines()


def test_a_forked_child_is_told_to_spawn_and_can_exit():
    forks = "if os.fork() == 0:\n    use_all(); sys.exit()\nassert os.wait()[1] == 0; use_all()"
    said = python(USES + forks)
    assert ["spawn" in line for line in said[:8]] == [True] * 8
    assert said[8:] == ["worked"] * 8


def test_a_forked_pool_reports_the_error_of_a_model_that_it_was_sent():
    pool = """
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(model.predict, ["glass"], error_callback=print).wait(60))
"""
    assert "spawn" in python(USES + pool)[0]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_fork_before_our_import_is_seen():
    program = f"import os\n{BEGUN_BY_JPYPE}\nif os.fork() == 0: exec({ABOUT!r})\n"
    (said,) = python(program + "else: os.wait()")
    assert "spawn" in said


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import wekaecoc; wekaecoc.about()", ""),
        pytest.param(
            BEGUN_BY_JPYPE,
            "import wekaecoc",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
        ),
    ],
    ids=["after our import", "before our import"],
)
def test_a_forked_child_may_use_memory(before, after):
    """JPype answers Python's growth by having Java collect its garbage."""
    program = f"""
import gc, os, signal
{before}
if os.fork() == 0:
    signal.alarm(20)
    {after}
    held = [([bytearray(10_000) for _ in range(5000)], gc.collect()) for _ in range(6)]
    os._exit(0)
print(os.wait()[1])
"""
    assert python(program) == ["0"]


def test_a_child_that_was_forked_before_java_started_works():
    program = "import os, wekaecoc.jvm.bridge\nif os.fork() == 0: print(wekaecoc.about()['weka'])\n"
    assert python(program + "else: os.wait()") == ["3.9.7"]


def test_after_the_wrapper_has_stopped_java():
    start = "from weka.core import jvm; jvm.start(logging_level=40)\n"
    said = python(f"{start}{USES}jvm.stop(); use_all()") + python(f"{start}jvm.stop(){ABOUT}")
    assert ["has been stopped" in line for line in said] == [True] * 9


@pytest.mark.parametrize(
    "variables",
    [
        {"JAVA_TOOL_OPTIONS": "-XX:+UseSerialGC -Xmx64m"},
        {"_JAVA_OPTIONS": "-XX:+UseG1GC", "WEKAECOC_HEAP": "200m"},
        {"JAVA_TOOL_OPTIONS": "-Xmx64m -Xmn64m"},  # Java warns, by default on standard output.
    ],
    ids=str,
)
def test_the_users_options_come_before_ours(variables):
    ran = spawn(*COMMAND, "about", "--json", **variables)
    assert json.loads(ran.stdout)["weka"] == "3.9.7", ran.stderr


@pytest.mark.parametrize(
    "variables",
    [
        {"JAVA_TOOL_OPTIONS": "-XX:+UseSerialGC", "_JAVA_OPTIONS": "-XX:+UseG1GC"},
        {"JAVA_TOOL_OPTIONS": "-Xms2g", "WEKAECOC_HEAP": "1g"},
        {"_JAVA_OPTIONS": "-agentlib:absent"},
        {"_JAVA_OPTIONS": "-XX:+UseAbsentGC"},
        {"WEKAECOC_HEAP": "9999999g"},
        {"WEKAECOC_HEAP": "lots"},
    ],
    ids=str,
)
def test_options_that_java_cannot_start_with_leave_python_alive(variables):
    (said,) = python(ABOUT, **variables)
    assert all(name in said for name in variables)
    assert "--heap" not in said


def test_the_command_line_names_its_own_flag():
    ran = spawn(*COMMAND, "evaluate", CLEAN, "--heap", "lots")
    assert (ran.returncode, ran.stderr.startswith("wekaecoc: error: --heap must")) == (2, True)


@pytest.mark.skipif(not shutil.which("javac"), reason="needs javac")
def test_a_heap_that_stays_full_names_the_variable_in_python(tmp_path):
    assert spawn("javac", "-d", tmp_path, DATA / "FullHeap.java").returncode == 0
    program = (
        "from wekaecoc import EcocError; from wekaecoc.jvm.bridge import java, java_errors\n"
        "try:\n    with java_errors(): java('FullHeap').fill()\n"
        "except EcocError as error: print(error)\n"
        "java('FullHeap').chain = None"  # Shutting the JVM down takes room too.
    )
    exact = {"JAVA_TOOL_OPTIONS": "-XX:+UseSerialGC"}  # The others give up early, by chance.
    (said,) = python(program, WEKAECOC_HEAP="32m", CLASSPATH=str(tmp_path), **exact)
    assert said.endswith("WEKAECOC_HEAP=1g")


def test_rows_are_refused_while_there_is_still_room_to_say_so():
    program = f"""
import jpype, wekaecoc
from wekaecoc.jvm.instances import java_instances
data = wekaecoc.load({str(CLEAN)!r})
kept = [jpype.JByte[2**16 - 64] for _ in range(16 * 182)]  # 182 of the 200 MB
for step in lambda: wekaecoc.load({str(CLEAN)!r}), lambda: java_instances(data):
    try: step()
    except wekaecoc.EcocError as error: print(error)
"""
    said = python(program, WEKAECOC_HEAP="200m", JAVA_TOOL_OPTIONS="-XX:+UseG1GC")
    assert [line.startswith("Java ran out of its 200 MB") for line in said] == [True, True]
