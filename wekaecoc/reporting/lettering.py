"""Users' text in figures: broken into lines by its measured width, so that nothing is clipped."""

from bisect import bisect_right

from wekaecoc.reporting.table import printable

POINTS, SMALL_POINTS = 9, 7.5
"""The size of titles and axis labels, and that of legends and ticks."""
_SLACK = 1.06
"""Text that is fitted to pixels comes out a little wider than its outlines."""


def inches(text: str, points: float = POINTS) -> float:
    """The width of a text's longest line."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, measure = FontProperties(size=points), text_to_path.get_text_width_height_descent
    return _SLACK * float(max(measure(line, font, False)[0] for line in text.split("\n"))) / 72


def fitted(text: str, width: float, points: float = POINTS, lines: int = 2) -> str:
    """The text in lines of so many inches. If they are too few, it loses a part before its end.

    The end is kept, since that is where the names of like schemes differ.
    """

    def letters_that_fit(part: str, room: float) -> int:
        ends = range(1, min(len(part), 300) + 1)
        return max(1, bisect_right(ends, room, key=lambda end: inches(part[:end], points)))

    rest, done = printable(text), list[str]()
    while (end := letters_that_fit(rest, width)) < len(rest) and len(done) < lines - 1:
        # It breaks at a space, or else after a mark, or else anywhere.
        space = rest.rfind(" ", end // 2, end + 1)
        after_mark = 1 + max(rest.rfind(mark, end // 3, end) for mark in "._,:-")
        end = space if space > 0 else after_mark or end
        done.append(rest[:end])
        rest = rest[end:].lstrip()
    if end < len(rest):
        half = (width - inches("…", points)) / 2
        head, tail = letters_that_fit(rest, half), letters_that_fit(rest[::-1], half)
        rest = f"{rest[:head]}…{rest[-tail:]}"
    return "\n".join([*done, rest])
