"""The table that journals print: data sets by schemes, with a last row of ranks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from wekaecoc.reporting.latex import GAP, LINE, SMALL_BOX, ems, latex_text, within
from wekaecoc.reporting.table import Column, Table, printable

WIN, LOSS = "v", "*"
MARKS_EXPLAINED = "v is a win and * a loss"
_LATEX_MARKS = {WIN: r"$\circ$", LOSS: r"$\bullet$", "": ""}

_DATA_NAME, _MARK, _PLUS_MINUS = 6, 0.55, 0.8  # In ems.
_BOLD, _SCRIPT_SIZE = 1.16, 0.94
_HEADING_LINES, _FEW_SCHEMES = 3, 4


class Estimate(NamedTuple):
    """A cell: a mean and a deviation as they are printed, and a mark for a win or a loss."""

    mean: str
    deviation: str = ""
    mark: str = ""
    is_best: bool = False

    def __str__(self) -> str:
        words = [self.mean, self.deviation and f"± {self.deviation}", self.mark]
        return " ".join(filter(None, words))


def _latex_cell(cell: Estimate) -> str:
    mean = latex_text(cell.mean).replace("-", "$-$")
    mean = rf"\textbf{{{mean}}}" if cell.is_best else mean
    deviation = cell.deviation and rf"$\pm${cell.deviation}"
    return rf"\score{{{mean}}}{{{deviation}}}{{{_LATEX_MARKS[cell.mark]}}}"


@dataclass(frozen=True)
class PaperTable(Table):
    """A table of estimates. Its rows hold them as text, and its LaTeX fits the line unscaled."""

    in_terminal: ClassVar[bool] = False
    estimates: Sequence[Sequence[Estimate]] = ()
    """Rows by schemes."""

    @classmethod
    def of(
        cls,
        title: str,
        header: Sequence[str],
        rows: Sequence[tuple[str, Sequence[Estimate]]],
        note: str,
    ) -> "PaperTable":
        """The table `paper`.

        Parameters
        ----------
        title : str
        header : list of str
            The first column's name, then the schemes'.
        rows : list of (str, list of Estimate)
            Each row's name and cells. A rule sets the last row apart.
        note : str
            Where it holds `MARKS_EXPLAINED`, LaTeX shows its own symbols for the marks.

        Returns
        -------
        PaperTable
        """
        columns = [Column(header[0]), *(Column(name, "s") for name in header[1:])]
        texts = [[name, *map(str, cells)] for name, cells in rows]
        return cls("paper", title, columns, texts, note, [cells for _, cells in rows])

    def is_bold(self, row: int, column: int) -> bool:
        """Whether a cell is the best of its row."""
        return column > 0 and self.estimates[row][column - 1].is_best

    def latex(self) -> str:
        r"""A minipage that needs no package, for \input inside a table.

        LaTeX puts each deviation beside its mean if the line has room, and below it otherwise.
        Schemes go by number if their names are too long, and in blocks if they are too many.
        """
        names = [printable(column.name) for column in self.columns[1:]]
        cells = [cell for row in self.estimates for cell in row]
        mean = max(ems(cell.mean) for cell in cells) * _BOLD
        deviation = max((_PLUS_MINUS + ems(c.deviation) for c in cells if c.deviation), default=0)
        below = max(mean, deviation * _SCRIPT_SIZE) + _MARK + GAP
        beside = mean + deviation + _MARK + GAP
        first = min(max(ems(str(row[0])) for row in self.rows), _DATA_NAME) + GAP

        blocks = math.ceil(len(names) / max(1, (LINE - first) // below))
        size = math.ceil(len(names) / blocks)
        indices = [range(n, min(n + size, len(names))) for n in range(0, len(names), size)]

        def widest(headings: list[list[str]], cell: float) -> float:
            columns = [max(cell, *(ems(w) + _MARK + GAP for w in words)) for words in headings]
            return first + max(sum(columns[n] for n in block) for block in indices)

        headings, key = [name.split() or [""] for name in names], ""
        if widest(headings, below) > LINE or max(map(len, headings)) > _HEADING_LINES:
            headings = [[f"({n})"] for n in range(1, len(names) + 1)]
            key = "; ".join(f"({n})~{latex_text(name)}" for n, name in enumerate(names, 1)) + ". "
        symbols = f"{_LATEX_MARKS[WIN]} is a win and {_LATEX_MARKS[LOSS]} a loss"
        note = latex_text(printable(self.note)).replace(latex_text(MARKS_EXPLAINED), symbols, 1)
        return "\n".join(
            [
                f"% {printable(self.title)}",
                SMALL_BOX,
                r"% \score{mean}{deviation}{mark} takes one line if there is room, and else two.",
                r"\def\stack#1#2{\begin{tabular}[#1]{@{}r@{}}#2\end{tabular}}",
                r"\def\slot#1{\makebox[0.55em][r]{#1}}",
                rf"\ifdim\linewidth>{widest(headings, beside):.1f}em",
                rf"  \def\score#1#2#3{{#1\makebox[{deviation:.1f}em][l]{{#2}}\slot{{#3}}}}",
                r"\else",
                r"  \def\score#1#2#3{\ifx\relax#2\relax#1%",
                r"    \else\stack{t}{#1\\[-2pt]\scriptsize#2}\fi\slot{#3}}",
                r"\fi",
                *(self._latex_block(block, headings) for block in indices),
                rf"\raggedright {key}{note}",
                r"\end{minipage}",
                "",
            ]
        )

    def _latex_block(self, indices: range, headings: list[list[str]]) -> str:
        stacked = [r"\\".join(map(latex_text, headings[n])) for n in indices]
        header = [latex_text(self.columns[0].name)]
        header += [rf"\stack{{b}}{{{words}}}\slot{{}}" for words in stacked]
        *body, last = (
            " & ".join(
                [
                    within(printable(str(row[0])), _DATA_NAME),
                    *(_latex_cell(cells[n]) for n in indices),
                ]
            )
            + r" \\"
            for row, cells in zip(self.rows, self.estimates, strict=True)
        )
        sides = "l" + "r" * len(indices)
        begin, end = rf"\begin{{tabular}}{{{sides}}}", r"\end{tabular}"
        if len(indices) > _FEW_SCHEMES:  # They need all the room between them that the line has.
            begin = rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{sides}}}"
            end = r"\end{tabular*}"
        lines = [begin, r"\hline"]
        lines += [" & ".join(header) + r" \\", r"\hline", *body, r"\hline", last, r"\hline"]
        return "\n".join([*lines, end + r"\par\smallskip"])
