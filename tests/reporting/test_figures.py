import io
import re

import numpy as np
import pytest
from matplotlib.image import imread

import wekaecoc
from wekaecoc.reporting.figure import Figure, RankDiagram, Spreads, Trends, matrix_figure, rendered

NAMES = [f"WWW MMM {'WEKA.WIDE.NAME ' * 5}end{n}" for n in range(15)]
PANELS = {
    "spreads": Spreads(NAMES[0], dict.fromkeys(NAMES, (70.0, 2.0, 0))),
    "trends": Trends(NAMES[0], NAMES[:2], dict.fromkeys(NAMES, ((70, 2), (np.nan, np.nan)))),
    "ranks": RankDiagram({name: n + 1.0 for n, name in enumerate(NAMES)}, 3.0, 3.0),
}


def is_inside(png):
    """Whether no ink reaches the picture's edge."""
    grey = imread(io.BytesIO(png))[..., :3].min(axis=2)
    return min(grey[[0, -1]].min(), grey[:, [0, -1]].min()) == 1


@pytest.mark.slow
@pytest.mark.parametrize("kind", PANELS)
def test_long_names_are_neither_clipped_nor_cut_short(kind):
    figure = Figure("f", "", NAMES[1], NAMES[2], [PANELS[kind]])
    assert is_inside(figure.render("png"))
    assert len(set(re.findall(r"end\d+\b", figure.render("svg").decode()))) == 15


def test_a_matrix_keeps_the_ends_of_long_labels_and_its_title_inside():
    picture = wekaecoc.make_code("ova", 15).matrix, NAMES[0]
    assert is_inside(rendered(matrix_figure(*picture, NAMES), "png"))
    assert b"end14" in rendered(matrix_figure(*picture, NAMES), "svg")


def test_no_curve_doubles_back_and_the_reliability_diagram_counts_its_rows():
    report = wekaecoc.curve("vehicle", folds=3)
    rules, _, reliability = report.figures
    for line in rules.panels[0].lines:
        assert (np.diff(line.x[line.joined]) >= 0).all()
        assert (np.diff(line.y[line.joined]) <= 0).all()
    internal = rules.panels[0].lines[1]
    assert len(internal.x) == (report.to_frame("points")["rule"] == "internal").sum()
    assert not internal.joined.all() and "A dot is" in rules.caption

    counts = report.to_frame("reliability")["rows"]
    svg = reliability.render("svg").decode()
    assert counts.sum() == 846 and all(f"<!-- {count} -->" in svg for count in counts)
