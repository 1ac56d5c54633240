"""A folder that holds an earlier run's files."""

import shlex
from pathlib import Path

import pytest

from wekaecoc import DataWarning, Report, replicate
from wekaecoc.reporting.figure import Figure
from wekaecoc.reporting.table import Column, Table
from wekaecoc.studies import _STUDIES


def report_of(*names):
    return Report("curve", "", [], [Table(name, "", [Column("a")], []) for name in names], [], {})


def test_files_that_are_not_renewed_are_kept_and_named(tmp_path, recwarn):
    for name in ("compare-ranks.csv", "curve-notes.txt"):
        (tmp_path / name).touch()
    report_of("areas").write(tmp_path)
    report_of("areas", "confidence").write(tmp_path)
    assert not recwarn
    with pytest.warns(DataWarning, match=r"did not renew: curve-confidence\.\{csv,md,tex\}$"):
        report_of("areas").write(tmp_path)
    assert (tmp_path / "curve-confidence.tex").exists()


def test_a_comparison_writes_as_it_goes_and_warns_once(cli, monkeypatch):
    monkeypatch.setattr(Figure, "render", lambda *given: b"")  # Drawing takes seconds.
    for name in ("twins.tex", "ranks.png"):
        Path(f"compare-{name}").touch()
    ran = cli(*shlex.split("compare zoo glass -x2 --scheme ZeroR -o . --predictions compare-p.csv"))
    (warning,) = [line for line in ran.messages if "renew" in line]
    assert warning.endswith("did not renew: compare-twins.tex")


def test_so_does_a_study(tmp_path, monkeypatch):
    monkeypatch.setitem(_STUDIES, "reject", lambda setup: [report_of("a"), report_of("a", "b")])
    for name in "bc":
        (tmp_path / f"curve-{name}.tex").touch()
    with pytest.warns(DataWarning, match="did not renew: curve-c.tex$") as caught:
        replicate("reject", out=tmp_path)
    assert len(caught) == 1
