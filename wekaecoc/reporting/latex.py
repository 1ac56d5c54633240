"""Text for LaTeX with no package: escaped, measured, and fitted to the line."""

import re
from collections.abc import Sequence

_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}

# Widths are in ems of Computer Modern at \footnotesize. The line is that of the article class,
# which is narrower than a journal's page.
LINE, GAP = 39, 0.6
_PLAIN_LINE, _PLAIN_GAP = 33, 1.2  # The same at the normal size, in a bare tabular.
_NARROWEST = 4
SMALL_BOX = (
    r"\noindent\begin{minipage}{\linewidth}"
    "\n"
    r"\centering\footnotesize\setlength{\tabcolsep}{0.3em}\renewcommand{\arraystretch}{1.15}"
)
"""Opens the minipage for which `LINE` and `GAP` hold."""
_WIDTHS = {
    **dict.fromkeys(".,:;'il", 0.28),
    **dict.fromkeys("()fjrst", 0.39),
    **dict.fromkeys("mw%&@#+=<>", 0.83),
    **{"M": 0.92, "W": 1.03, "-": 0.68},
}


def latex_text(text: str) -> str:
    """Text that LaTeX prints as it stands."""
    return re.sub("-(?=-)", "-{}", "".join(_LATEX.get(character, character) for character in text))


def ems(text: str) -> float:
    """Roughly how wide some text is set."""
    return sum(_WIDTHS.get(c, 0.5 if c.isdigit() else 0.75 if c.isupper() else 0.53) for c in text)


def within(text: str, width: float) -> str:
    """Text in at most this many ems, on several lines if need be."""
    if ems(text) <= width:
        return latex_text(text)
    words = [  # A word that is too long may break anywhere.
        r"\hskip0pt ".join(map(latex_text, word)) if ems(word) > 0.9 * width else latex_text(word)
        for word in text.split()
    ]
    return rf"\parbox[t]{{{width:g}em}}{{\raggedright {' '.join(words)}\strut}}"


def tabular(rows: Sequence[Sequence[str]], sides: str, key: Sequence[str], note: str) -> str:
    """A header and rows, with a side of "l" for each column of text and "r" for each of numbers.

    It is a bare tabular if that fits the line and needs no key. Otherwise it is set small, with its
    widest text wrapped, and the key and the note below it.
    """
    widths = [max(map(ems, cells)) for cells in zip(*rows, strict=True)]
    is_bare = not key and sum(widths) + _PLAIN_GAP * len(widths) <= _PLAIN_LINE

    def limited(most: float) -> list[float]:
        return [min(w, most) if side == "l" else w for w, side in zip(widths, sides, strict=True)]

    fitting = (n for n in range(LINE, _NARROWEST, -1) if sum(limited(n)) + GAP * len(sides) <= LINE)
    limits = limited(next(fitting, _NARROWEST))
    header, *body = [" & ".join(map(within, row, limits)) + r" \\" for row in rows]
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    if is_bare:
        return "\n".join([*lines, r"\end{tabular}"])
    below = "\\par\n".join(map(latex_text, [*key, note]))
    lines += [r"\end{tabular}\par\smallskip", rf"\raggedright {below}"]
    return "\n".join([SMALL_BOX, *lines, r"\end{minipage}"])
