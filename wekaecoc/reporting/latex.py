"""Text for LaTeX with no package: escaped, measured, and fitted to the line."""

import re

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
