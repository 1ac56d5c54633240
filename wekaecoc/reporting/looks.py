"""How a figure tells its lines apart, in colour and in print."""

from typing import Any

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "os^DvxP"
_DASHES = ("-", "--", "-", "-.", ":", "--", "-")


def look(place: int) -> dict[str, Any]:
    """The colour, dashes and marker of a line. No two of the first 49 are alike."""
    turn, own = divmod(place, len(COLOURS))
    shifted = (own + turn) % len(COLOURS)
    return {
        "color": COLOURS[own],
        "linestyle": _DASHES[shifted],
        "marker": MARKERS[shifted],
        "markersize": 3.5,
        "markerfacecolor": "white" if turn % 2 else COLOURS[own],
    }
