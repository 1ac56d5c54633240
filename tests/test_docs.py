"""Runs the examples in the manual, the docstrings and the help."""

import doctest
import importlib
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, TWINS, spawn

import wekaecoc
from wekaecoc.cli.app import app

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_DOCTESTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("wekaecoc/**/*.py"))
    if ">>>" in path.read_text("utf-8")
]
ELSEWHERE = re.compile(
    r"pip install|python3 -m venv|^(dask|gunicorn|curl) |--scheduler|replicate \w+$"
)
"""test_processes.py runs installs and clusters, test_deployment.py the service, and
`make bench-studies` the whole studies."""


def blocks(page):
    """Each fenced block's language, file name and text."""
    return re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def session(text):
    """Each command of a console block, with the output that is shown for it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M)


def pages_with(*languages):
    """The pages with a block to run in one of these languages. A file's block is only saved."""
    found = [
        page
        for page in PAGES
        if any(language in languages and not name for language, name, _ in blocks(page))
    ]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture
def desk(cli, tmp_path, monkeypatch):
    """A folder with the files that the manual takes to be the reader's."""
    glass = wekaecoc.load("glass")
    frame = pd.DataFrame({a.name: glass.column(i) for i, a in enumerate(glass.attributes)})
    frame["Type"] = [glass.labels[c] for c in glass.true_classes]
    frame.to_csv("my.csv", index_label="id")
    frame[:5].drop(columns="Type").to_csv("new.csv", index_label="id")
    for folder in ("arff", "docs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for family in (wekaecoc.Coder, wekaecoc.Decoder, wekaecoc.Rule):
        monkeypatch.setattr(family, "members", dict(family.members))


def output_of(command, cli):
    program, *words = shlex.split(command, comments=True)
    if program == "wekaecoc":
        ran = cli(*words)
        assert ran.status == 0, f"{command}: {ran.err}"
        return ran.out.replace("\r\n", "\n")
    if program == "pdflatex" and not shutil.which(program):
        pytest.skip("needs pdflatex")
    ran = spawn("make", "-n", *words, cwd=ROOT) if program == "make" else spawn("sh", "-c", command)
    assert (ran.returncode, "Exception" in ran.stderr) == (0, False), f"{command}: {ran.stderr}"
    return ran.stdout


@pytest.mark.slow
@pages_with("sh", "console")
def test_commands_run_and_print_what_is_shown(page, cli, desk):
    for language, name, text in blocks(page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif language == "sh":
            for command in text.splitlines():
                if not ELSEWHERE.search(command):
                    output_of(command, cli)
        elif language == "console":
            for command, shown in session(text):
                if ELSEWHERE.search(command):
                    continue
                printed = output_of(command, cli)
                for part in shown.split("...\n"):
                    assert part in printed


@pytest.mark.slow
def test_the_examples_in_the_help_run(cli):
    for command in app.registered_commands:
        example = command.callback.__doc__.partition("Example:")[2].strip()
        assert output_of(example, cli)


@pytest.mark.slow
@pages_with("pycon")
def test_python_examples(page, desk):
    text = "\n".join(text for language, _, text in blocks(page) if language == "pycon")
    examples = doctest.DocTestParser().get_doctest(text, {"__name__": "docs"}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > failed == 0


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_docstrings(module):
    failed, attempted = doctest.testmod(
        importlib.import_module(module), extraglobs={"wekaecoc": wekaecoc, "np": np}
    )
    assert attempted > failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_table_of_twins_is_the_tested_one():
    table = (ROOT / "docs" / "weka.md").read_text("utf-8")
    rows = re.findall(r"^\| `(-M .*)` \| `--code (\S+) --decoder (\S+)` \|", table, re.M)
    assert {weka: (code, decoder) for weka, code, decoder in rows} == TWINS


def test_both_tables_of_contents_list_every_page():
    names = {page.stem for page in [*PAGES[1:], ROOT / "docs" / "api.rst"]}
    contents = (ROOT / "docs" / "contents.rst").read_text("utf-8")
    assert set(re.findall(r"^   ([\w-]+)$", contents, re.M)) == names
    table = PAGES[0].read_text("utf-8").partition("## Manual")[2]
    assert set(re.findall(r"\(docs/([\w-]+)\.\w+\)", table)) == names
