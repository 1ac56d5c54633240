"""The files of a report from release 0.1.0, whose page does not list them."""

from pathlib import Path

_DETAILS = "cells", "correlations", "folds", "metrics", "pairs", "points", "predictions"
_LONE = "answer.tex", "results.arff", *(f"{name}.csv" for name in _DETAILS)
"""The files that came in one format."""
_FORMATS = (".csv", ".tex", ".md"), (".png", ".pdf")
"""A table came in all of the first, and a figure in all of the second."""


def unlisted_files(page: Path) -> list[str]:
    """The names that the other files of this page's report may have."""
    names = [f"{page.stem}-{ending}" for ending in _LONE]
    for path in page.parent.glob(f"{page.stem}-*"):
        for suffixes in _FORMATS:
            if path.suffix in suffixes and all(path.with_suffix(s).is_file() for s in suffixes):
                names.append(path.name)
    return names
