"""Files that mislead a reader, each beside a clean twin."""

import csv
import shlex

import pytest
from support import DATA

TRAPS = DATA / "traps"
with (TRAPS / "CASES.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


def counts(ran):
    return [ran.json.get(name) for name in ("instances", "correct", "total_cost")]


@pytest.mark.parametrize("case", CASES, ids=[case["arguments"] for case in CASES])
def test_each_trap(cli, monkeypatch, case):
    monkeypatch.chdir(TRAPS)
    ran = cli("evaluate", *shlex.split(case["arguments"]), "--json")
    assert ran.status == int(case["exit"]), ran.err
    assert case["stderr names"] in ran.err
    if twin := case["same result as"]:
        assert counts(ran) == counts(cli("evaluate", *shlex.split(twin), "--json"))
