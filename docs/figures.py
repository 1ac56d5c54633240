"""Draws the manual's pictures. `make figures` runs it."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import wekaecoc

HERE = Path(__file__).parent
COLOURS = {1: "#0072B2", -1: "#E69F00"}


def idea() -> None:
    """A row is decoded rightly though one of seven dichotomizers is wrong."""
    labels = wekaecoc.load("vehicle").labels
    code = wekaecoc.make_code("exhaustive", labels).matrix
    truth, wrong = labels.index("bus"), 4
    answers = np.where(np.arange(7) == wrong, -code[truth], code[truth])
    figure = Figure((6.4, 2.7), layout="constrained")
    axes = figure.add_subplot(
        xlim=(-3.4, 9), ylim=(5.6, -1.5), frame_on=False, xticks=[], yticks=[]
    )
    lines = [*enumerate(zip(labels, code, strict=True)), (4.6, ("a new row's answers", answers))]
    for y, (name, cells) in lines:
        weight = "bold" if y == truth else "normal"
        axes.text(-0.7, y, name, ha="right", va="center", weight=weight)
        axes.scatter(range(7), [y] * 7, 560, [COLOURS[cell] for cell in cells], "s")
        for x, cell in enumerate(cells):
            axes.text(x, y, f"{cell:+}", ha="center", va="center", c="white", weight="bold")
        if y < len(labels):
            axes.text(
                7.8, y, str((cells != answers).sum()), ha="center", va="center", weight=weight
            )
    axes.text(3, -1, "each column is one two-class model", ha="center")
    axes.text(7.8, -1, "mismatches", ha="center")
    axes.text(8.1, truth, "wins", va="center", weight="bold")
    axes.scatter(wrong, 4.6, 760, "none", "s", edgecolors="black", linewidths=2)
    axes.text(wrong, 5.55, "wrong", ha="center", va="center")
    figure.savefig(HERE / "idea.png", dpi=130)


def accepted() -> None:
    """What rejecting the least confident rows of satimage buys."""
    report = wekaecoc.curve("satimage", wekaecoc.Scheme(decoder="bradley-terry", calibrate=True))
    figure = next(one for one in report.figures if one.name == "accepted")
    (HERE / "accepted.png").write_bytes(figure.render("png"))


def time() -> None:
    """What early stopping saves under one-vs-one. Draw it on an idle machine."""
    (figure,) = wekaecoc.replicate("quickecoc", tables="time").figures
    (HERE / "time.png").write_bytes(figure.render("png"))


if __name__ == "__main__":
    idea()
    accepted()
    time()
