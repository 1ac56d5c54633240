"""Commands whose standard output or error is closed, full, or read by nobody."""

import os
import subprocess
from pathlib import Path

import pytest
from support import CLEAN, COMMAND, messages, read_csv, spawn

needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def redirected(redirection, *words, cwd):
    return spawn("sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *words, cwd=cwd)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "file"),
    [
        (["evaluate", CLEAN, "-x", 2, "--predictions", "p.csv"], "p.csv"),
        (["curve", CLEAN, "-x", 2], "results/curve.html"),
        (["compare", CLEAN, "-x", 2, "--scheme", "J48"], "results/compare.html"),
        (["train", CLEAN, "-o", "m.ecoc"], "m.ecoc"),
        (["code", "ova", "-k", 3, "-o", "c.csv"], "c.csv"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_files_are_written_before_anything_is_printed(cli, monkeypatch, words, file):
    existed = []
    monkeypatch.setattr("sys.stdout.write", lambda text: existed.append(Path(file).exists()))
    assert cli(*words).status == 0
    assert set(existed) == {True}


def test_the_result_is_printed_though_its_file_cannot_be_written(cli):
    ran = cli("evaluate", CLEAN, "-x", 2, "--predictions", "/dev/full")
    ran.refused("cannot write /dev/full", status=1)
    assert "Correctly Classified" in ran.out


@pytest.mark.slow
def test_a_reader_that_has_gone_ends_the_run_quietly(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    words = [*COMMAND, "evaluate", CLEAN, "-x", "2", "--predictions", "p.csv"]
    ran = subprocess.run(words, stdout=writing, stderr=subprocess.PIPE, cwd=tmp_path, text=True)
    os.close(writing)
    assert (ran.returncode, messages(ran.stderr)) == (1, [])
    assert len(read_csv(tmp_path / "p.csv")) == 45


@needs_full_device
@pytest.mark.slow
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
@pytest.mark.parametrize("words", [["--help"], ["code", "ova", "-k", 300]], ids=["short", "long"])
def test_an_unusable_output_is_named_in_one_line(tmp_path, redirection, words):
    ran = redirected(redirection, *words, cwd=tmp_path)
    (line,) = messages(ran.stderr)
    assert ran.returncode == 1
    assert line.startswith("wekaecoc: error: cannot write to standard output")


@needs_full_device
@pytest.mark.slow
@pytest.mark.parametrize("redirection", ["2>&- <&-", "2>/dev/full"])
def test_an_unusable_error_stream_changes_no_result_or_status(tmp_path, redirection):
    noisy = ["-W", "AdaBoostM1 -I 2 -output-debug-info"]  # Java prints, and glass brings warnings.
    words = ["evaluate", "glass", "--code", "ova", "-x", 2, "--cache", "c", "--json", *noisy]
    ran = redirected(redirection, *words, cwd=tmp_path)
    assert (ran.returncode, ran.stdout[0]) == (0, "{")
    assert sorted(path.name for path in (tmp_path / "c").iterdir()) == ["outputs.sqlite"]
    refused = redirected(redirection, "code", "nonsense", "-k", 3, cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
