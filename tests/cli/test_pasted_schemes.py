"""Schemes as a user copies them from WEKA's Explorer, or from a paper."""

import pandas as pd
import pytest

from wekaecoc import compare

ZERO_R = "weka.classifiers.rules.ZeroR"


@pytest.mark.parametrize("filters", [None, "AllFilter"])
def test_wekas_default_learner_is_remarked_on(filters):
    schemes = {"bare": "MultiClassClassifier -M 3", "whole": f"MultiClassClassifier -W {ZERO_R}"}
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5] * 3, "class": list("abc") * 3})
    report = compare(frame, schemes, folds=2, filters=filters)
    (remark,) = [finding for finding in report.findings if "Logistic" in finding]
    assert remark.startswith("bare has no -W") and "J48" in remark


def test_the_papers_exhaustive_code_with_a_level_points_to_ternary(cli):
    cli("evaluate", "zoo", "--code", "exhaustive:3").refused("write ternary:3")
    cli("evaluate", "zoo", "--code", "exhaustive:l=3").refused("write ternary:LEVEL")


def test_a_scheme_can_be_named_on_the_command_line(cli, monkeypatch):
    monkeypatch.setattr("wekaecoc.reporting.figure.Figure.render", lambda *given: b"")
    texts = ["--name ours --code ovo", "J48 -M 3 --name='my tree'", "--name ours ZeroR", "J48 -U"]
    flags = [word for text in texts for word in ("--scheme", text)]
    schemes = cli("compare", "zoo", "-x", 2, "--json", *flags).json["settings"]["schemes"]
    assert list(schemes) == ["ours", "my tree", "ours (2)", "J48 -U"]
    assert schemes["ours"]["code"] == "ovo" and schemes["my tree"]["weka"].endswith("J48 -M 3")


@pytest.mark.parametrize("text", ["J48 --name", "--name a", "--name --code ovo", "--name= J48"])
def test_a_name_needs_a_value_and_a_scheme(cli, text):
    cli("compare", "zoo", "--scheme", text).refused("one --name NAME beside a scheme")


def test_a_long_name_goes_by_number_in_print_and_stays_whole_as_data():
    long = "J48 -C 0.25 -M 2 -A -J -doNotMakeSplitPointActualValue"
    report = compare("zoo", ["ZeroR", long], folds=2, baseline=long)
    results, wins = report.tables[:2]
    assert results.text().splitlines()[3].split()[:3] == ["zoo", "(2)", "J48"]
    assert f"\n(2) {long}\n" in results.text() and "(2)" not in wins.text()
    assert "& (2) J48 &" in results.latex() and f"(2) {long}" in results.latex()
    assert results.to_records()[1]["scheme"] == report.settings["baseline"] == long
    assert f",{long}," in results.csv()
