"""The reject tables and figures say what they show."""

import re

import numpy as np
import pytest

from wekaecoc.evaluation.curves import Sweep
from wekaecoc.prediction.reject.curves import Points
from wekaecoc.reporting.figure import Curves
from wekaecoc.studies.reject import make_report


def points(rejects, errors):
    thresholds = np.linspace(0.1, 0.4, len(rejects))
    return Points(thresholds, thresholds, np.array(rejects), np.array(errors))


@pytest.fixture
def report():
    grid = points([0, 0.1, 0.2], [0.3, 0.25, 0.1])  # The second point is off the hull.
    rules = {"external": points([0.5, 0], [0.2, 0.3]), "internal": points([0, 0.5], [0.3, 0.1])}
    rules |= {"hull": grid[grid.hull()], "validated": grid}
    sweep = Sweep(rules, dict.fromkeys([*rules, "cascade"], "hamming"), grid)
    return make_report({"set": sweep}, {})


def test_the_hulls_error_at_a_rate_is_any_cascade_points_and_the_note_says_so(report):
    areas = report.tables[-1]
    assert areas.rows[2][1] == "cascade hull" and areas.rows[2][3] == 0.25
    assert "off the hull" in areas.note and "not interpolated" in areas.note


def test_each_figure_of_a_claim_has_its_rule(report):
    figures = [row[3] for row in report.tables[0].rows]
    assert figures[0] == "external 0.2500, internal 0.2000"
    assert all(re.fullmatch(r"cascade 0\.\d+, internal 0\.2000", text) for text in figures[1:3])


def test_a_rule_has_one_look_in_both_figures(report, monkeypatch):
    class Seen(Exception):
        """Drawing takes seconds, and a line's look is its place among the names."""

    def draw(panel, axes, names):
        raise Seen(*names)

    monkeypatch.setattr(Curves, "draw", draw)
    for figure in report.figures:
        with pytest.raises(Seen) as seen:
            figure.render("png")
        assert seen.value.args[:2] == ("external", "internal")
