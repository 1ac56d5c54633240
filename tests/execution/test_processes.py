"""Real processes: killed runs, Ctrl-C, shared caches and Dask workers on loopback."""

import json
import os
import select
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from support import CLEAN, COMMAND, ROOT, messages, read_csv, spawn
from user_classes import compiled, install

pytestmark = pytest.mark.slow

JOB = ["evaluate", "vehicle", "--code", "cumulative:4", "--stock-j48", "--json"]


@pytest.fixture
def start(tmp_path):
    started = []

    def launch(*words, **variables):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [str(word) for word in words]
        started.append(
            subprocess.Popen(command, cwd=tmp_path, env=os.environ | variables, **streams)
        )
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.communicate()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def entries(folder):
    try:
        with closing(sqlite3.connect(f"file:{folder}/outputs.sqlite?mode=ro", uri=True)) as db:
            return db.execute("SELECT count(*) FROM outputs").fetchone()[0]
    except sqlite3.Error:
        return 0


@pytest.fixture
def local(cli):
    assert cli(*JOB, "--predictions", "local.csv").status == 0
    return read_csv("local.csv")


def test_a_killed_run_resumes_and_two_runs_share_the_folder(start, local, tmp_path):
    killed = start(*COMMAND, *JOB, "--cache", "c", "--predictions", "killed.csv")
    wait_until(lambda: entries(tmp_path / "c") > 0)
    killed.kill()
    killed.wait()
    assert not (tmp_path / "killed.csv").exists()
    runs = {name: start(*COMMAND, *JOB, "--cache", "c", "--predictions", name) for name in "ab"}
    for name, process in runs.items():
        assert json.loads(process.communicate()[0])["dichotomizers"]["cached"] > 0
        assert read_csv(name) == local


def test_ctrl_c_ends_a_java_call_that_would_take_hours(start, tmp_path):
    learner = "AdaBoostM1 -output-debug-info -W weka.classifiers.functions.MultilayerPerceptron"
    learner += " -- -N 1000000000"
    process = start(*COMMAND, "evaluate", CLEAN, "--predictions", "p.csv", "-W", learner)
    assert select.select([process.stderr], [], [], 60)[0]  # The learner prints once it is at work.
    assert "Training classifier" in next(filter(messages, process.stderr))
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == []


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def cluster(start):
    """A scheduler's address, and a function that adds a worker to it."""
    from distributed import Client

    port, quiet = free_port(), {"DASK_LOGGING__DISTRIBUTED": "critical"}
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-P", "-m", "dask"]
    own = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start(*dask, "scheduler", "--port", port, *own, **quiet)
    with Client(address, timeout=60, set_as_default=False) as client:

        def add_worker(**variables):
            count = len(client.nthreads())
            worker = start(
                *dask, "worker", address, "--nthreads=1", "--no-nanny", *own, **quiet, **variables
            )
            client.wait_for_workers(count + 1, timeout=60)
            return worker

        yield address, add_worker


def test_two_workers_give_the_local_predictions_even_if_one_dies(
    cli, start, cluster, local, tmp_path
):
    address, add_worker = cluster
    doomed, _ = add_worker(), add_worker()
    assert cli(*JOB, "--scheduler", address, "--predictions", "both.csv").status == 0
    assert read_csv("both.csv") == local

    run = start(*COMMAND, *JOB, "--scheduler", address, "--cache", "c", "--predictions", "one.csv")
    wait_until(lambda: entries(tmp_path / "c") > 0)
    doomed.kill()
    assert run.poll() is None
    # Dask says so when the worker dies holding a finished block, which depends on timing.
    said = [line for line in messages(run.communicate()[1]) if "Couldn't gather" not in line]
    assert (said, run.returncode) == ([], 0)
    assert read_csv("one.csv") == local

    failing = cli(
        "evaluate", "ecoli", "--code", "ovo", "-W", "REPTree -N 20", "--scheduler", address
    )
    failing.refused("REPTree failed on fold", "column", status=1)


def test_filtered_folds_give_the_local_predictions_on_a_worker(cli, cluster):
    address, add_worker = cluster
    add_worker()
    job = ["evaluate", "glass", "-x", 3, "--code", "ova", "--reject", "cost:0.3", "--scores"]
    job += [
        "--filter",
        "supervised.instance.Resample",
        "--filter",
        "supervised.attribute.Discretize",
    ]
    assert cli(*job, "--predictions", "here.csv").status == 0
    assert cli(*job, "--predictions", "there.csv", "--scheduler", address).status == 0
    assert read_csv("there.csv") == read_csv("here.csv")


def test_a_worker_tries_columns_for_a_designed_code(cli, cluster):
    address, add_worker = cluster
    add_worker()
    job = ["evaluate", "glass", "--code", "ecoc-one", "-x", 3, "--predictions"]
    assert cli(*job, "here.csv").status == 0
    assert cli(*job, "there.csv", "--scheduler", address).status == 0
    assert read_csv("there.csv") == read_csv("here.csv")


def test_a_worker_of_another_version_is_named(cli, cluster, tmp_path):
    address, add_worker = cluster
    (record := tmp_path / "other" / "wekaecoc-0.0.1.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: wekaecoc\nVersion: 0.0.1\n")
    add_worker(PYTHONPATH=str(record.parent))
    cli("evaluate", CLEAN, "--scheduler", address).refused("wekaecoc 0.0.1", status=1)


def test_a_run_that_is_stopped_leaves_no_data_on_the_workers(start, cluster):
    from distributed import Client

    def held():
        return len(getattr(sys.modules.get("wekaecoc.execution.cluster"), "held", ()))

    address, add_worker = cluster
    add_worker()
    with Client(address, set_as_default=False) as client:
        for number in (signal.SIGINT, signal.SIGKILL):
            run = start(*COMMAND, *JOB, "-x", 100, "--scheduler", address)
            wait_until(lambda: any(client.run(held).values()))
            run.send_signal(number)
            assert run.wait() in (130, -signal.SIGKILL)
            wait_until(lambda: not any(client.run(held).values()))


def test_a_worker_needs_the_same_packages_and_files(cluster, tmp_path):
    address, add_worker = cluster
    (client := tmp_path / "client").mkdir()  # The worker's folder is tmp_path.
    (client / "m.cost").write_text("2 2\n0 1\n5 0\n")
    home = str(install(compiled(tmp_path), tmp_path / "home"))

    def run(learner):
        words = ["evaluate", CLEAN, "-x", 2, "--scheduler", address, "-W", learner]
        return spawn(*COMMAND, *words, cwd=client, WEKA_HOME=home)

    lacking = add_worker(WEKA_HOME=str(tmp_path / "empty"))
    (tmp_path / "m.cost").write_text("2 2\n0 1\n1 0\n")
    assert "worker lacks the WEKA package example" in run("Bagging -W net.example.Tree").stderr
    assert "another version of the file m.cost" in run("CostSensitiveClassifier -C m.cost").stderr
    add_worker(WEKA_HOME=home)
    lacking.kill()
    ran = run("Bagging -W net.example.Tree")
    assert ran.returncode == 0, ran.stderr


def test_an_unreachable_scheduler():
    with socket.socket() as held:  # Bound but not listening, so nothing else can be there.
        held.bind(("127.0.0.1", 0))
        ran = spawn(
            *COMMAND, "evaluate", CLEAN, "--scheduler", f"127.0.0.1:{held.getsockname()[1]}"
        )
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "no Dask scheduler answers" in ran.stderr


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip"]
    copy = shutil.copytree(
        ROOT, tmp_path / "copy", ignore=shutil.ignore_patterns(".v*", "*.jar", "results")
    )
    built = spawn(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
    assert built.returncode == 0, built.stderr
    spawn(*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    program = "import wekaecoc as w; print(w.__file__, w.evaluate('glass').correct)"
    ran = spawn(sys.executable, "-c", program, cwd=tmp_path / "site")
    assert ran.stdout == f"{tmp_path}/site/wekaecoc/__init__.py 161\n", ran.stderr
    assert len(list((tmp_path / "site" / "wekaecoc" / "arff").glob("*.arff"))) == 12


def test_an_estimator_from_a_users_file_gives_the_local_predictions_on_a_worker(
    start, cluster, tmp_path
):
    """The worker has never seen the file."""
    address, add_worker = cluster
    add_worker()
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / "own.py").write_text(
        "from sklearn.tree import DecisionTreeClassifier\n"
        "class Tree(DecisionTreeClassifier): pass\n"
    )
    job = [*COMMAND, "evaluate", "glass", "-x", 2, "--import", folder / "own.py", "--calibrate"]
    job += ["--json", "--code", "ovo", "-W", "python:Tree max_features=2"]
    runs = [start(*job), start(*job, "--scheduler", address)]
    here, there = (json.loads(run.communicate()[0]) for run in runs)
    assert (there["confusion"], there["log_loss"]) == (here["confusion"], here["log_loss"])
