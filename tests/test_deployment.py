"""Runs the web service of docs/deployment.md, with the page's own code and commands."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, spawn
from test_docs import blocks, session

import wekaecoc

pytestmark = pytest.mark.slow

BLOCKS = blocks(ROOT / "docs" / "deployment.md")
ADDRESS = "127.0.0.1:8000"


def words_of(start):
    """The page's first command that starts so."""
    lines = (line for language, _, text in BLOCKS if language == "sh" for line in text.splitlines())
    return shlex.split(next(line for line in lines if line.startswith(start)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The page's model and its service.py."""
    folder = tmp_path_factory.mktemp("service")
    (folder / "docs").symlink_to(ROOT / "docs")
    trained = spawn(sys.executable, "-m", *words_of("wekaecoc train"), cwd=folder)
    assert trained.returncode == 0, trained.stderr
    (source,) = (text for _, name, text in BLOCKS if name == "service.py")
    (folder / "service.py").write_text(source, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def service(folder):
    """The address of gunicorn, on a free port of loopback, with no Java on its path."""
    # Its control socket goes to the home or the runtime folder.
    own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "JAVA_HOME", "PATH"), str(folder))
    with socket.create_server(("127.0.0.1", 0)) as listener:  # Requests wait here until it is up.
        words = [
            word.replace(ADDRESS, f"fd://{listener.fileno()}") for word in words_of("gunicorn")
        ]
        assert ADDRESS in words_of("gunicorn")
        process = subprocess.Popen(
            [sys.executable, "-m", *words],
            cwd=folder,
            env=os.environ | own,
            pass_fds=[listener.fileno()],
        )
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    try:
        yield address
        maps = Path(f"/proc/{process.pid}/maps")
        assert not maps.exists() or "libjvm" not in maps.read_text("utf-8")
    finally:
        process.terminate()
        process.wait(60)


def post(address, body):
    connection = HTTPConnection(address, timeout=60)
    try:
        connection.request("POST", "/", body)
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_requests_get_the_answers_that_are_shown(service):
    shown = [
        pair for language, _, text in BLOCKS if language == "console" for pair in session(text)
    ]
    requests = [(command, answer) for command, answer in shown if command.startswith("curl")]
    assert requests
    for command, answer in requests:
        assert f"http://{ADDRESS} " in command
        assert spawn(*shlex.split(command.replace(ADDRESS, service)), no_proxy="*").stdout == answer


def test_forked_workers_answer_as_the_model_does(service, folder):
    table = pd.read_csv(ROOT / "docs" / "tickets.csv").drop(columns="team")[:20]
    expected = wekaecoc.load_model(folder / "tickets.ecoc").predict(table).predicted
    bodies = [json.dumps([row]) for row in table.to_dict("records")]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda body: post(service, body), bodies))
    assert [(status, row["ticket"], row["predicted"]) for status, (row,) in answers] == [
        (200, *pair) for pair in zip(table["ticket"], expected, strict=True)
    ]


def test_an_empty_batch_gets_an_empty_answer(service):
    assert post(service, "[]") == (200, [])


@pytest.mark.parametrize("body", ["{", '"docs/new-tickets.csv"', "[1]", '[{"message": {}}]'])
def test_what_is_no_list_of_rows_is_refused(service, body):
    status, answer = post(service, body)
    assert (status, list(answer)) == (400, ["error"])
