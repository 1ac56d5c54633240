import math
import re
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from support import spawn

from wekaecoc.reporting.figure import Figure, RankDiagram, Spreads
from wekaecoc.reporting.paper import MARKS_EXPLAINED, Estimate, PaperTable
from wekaecoc.reporting.table import Column, Table

WORDS = st.text("abc [/]:\\日é", max_size=90)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=3), st.integers(0, 9))
def test_text_wraps_whole_and_numbers_never_do(texts, numbers):
    columns = [Column("a"), *(Column(f"n{n}", ".2f") for n in range(numbers)), Column("b")]
    rows = [[a, *[12345.678] * numbers, b] for a, b in texts]
    shown = Table("t", "", columns, rows).text()
    assert shown.split().count("12345.68") == numbers * len(rows)
    assert max(map(cell_len, shown.splitlines())) <= max(80, 18 + 10 * numbers)
    body = shown.partition("\n")[2].replace("12345.68", "")
    assert sorted("".join(body.split())) == sorted("".join(map("".join, texts)).replace(" ", ""))


@pytest.mark.parametrize("letter", "eé")
def test_columns_line_up_and_markup_stays_text(letter):
    rows = [[f"[bold]{letter}[/bold] :smile:", 1.5, "v"], ["\x1b[2J", None, ""]]
    table = Table("t", "Title", [Column("name"), Column("value", ".1f"), Column("m")], rows)
    assert table.text().splitlines() == [
        "Title",
        "name                    value  m",
        f"[bold]{letter}[/bold] :smile:    1.5  v",
        "\\x1b[2J",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("words", [["--help"], ["compare", "--help"], ["evaluate", "zoo", "-x2"]])
def test_richs_console_is_imported_only_where_it_is_needed(words):
    program = "import sys, wekaecoc.cli.process as p; "
    program += f"print(p.run({words}), 'rich.console' in sys.modules)"
    assert spawn(sys.executable, "-c", program).stdout.splitlines()[-1] == "0 False"


def paper_table(names, mean, deviation):
    cells = [Estimate(mean, deviation, "v*"[n % 2], is_best=True) for n in range(len(names))]
    data = ["dermatology", "a_long_file_name_from_100%_of_2024", "[x]"]
    rows = [(name, cells) for name in data] + [("mean rank", [Estimate("1.50")] * len(names))]
    return PaperTable.of("Title", ["data", *names], rows, f"{MARKS_EXPLAINED} against #1.")


SEVEN = ["J48", "WEKA ovo", "R&D $5", "[a] *b", "{c}", "d_e", "\\f"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("layout", ["", "[12pt]", "[twocolumn]"])
def test_the_papers_table_fits_the_line_unscaled(tmp_path, layout):
    long_names = [f"random:{n},zeros=0.3 exponential-loss J48 -C 0.1" for n in range(12)]
    tables = [
        paper_table(SEVEN, "100.00", "10.25"),
        paper_table(SEVEN, "-0.123", "0.123"),
        paper_table(SEVEN[:4], "99.00", "10.25"),
        paper_table(SEVEN, "99.00", ""),
        paper_table(["exhaustive"] * 7, "99.00", "1.00"),
        paper_table(long_names, "12345.678", "1234.567"),
    ]
    assert [table.latex().count("mean rank") for table in tables] == [1, 1, 1, 1, 1, 3]
    body = "".join(f"\\begin{{table*}}\n{table.latex()}\\end{{table*}}\n" for table in tables)
    page = f"\\documentclass{layout}{{article}}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(page, "utf-8")
    ran = spawn("pdflatex", "-halt-on-error", "paper.tex", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout
    assert "Overfull" not in ran.stdout


def test_the_best_is_bold_in_each_format_that_can_show_it():
    cells = [Estimate("9.1", "0.2", "v", is_best=True), Estimate("8.0", "0.1")]
    table = PaperTable.of("", ["data", "<a>", "b"], [("zoo", cells), ("rank", cells)], "")
    assert table.rows[0] == ["zoo", "9.1 ± 0.2 v", "8.0 ± 0.1"]
    assert "| zoo | **9.1 ± 0.2 v** | 8.0 ± 0.1 |" in table.markdown()
    assert table.html().count("<b>9.1 ± 0.2 v</b>") == table.html().count("<b>") == 2
    assert (
        r"zoo & \score{\textbf{9.1}}{$\pm$0.2}{$\circ$} & \score{8.0}{$\pm$0.1}{}" in table.latex()
    )


def test_a_bar_joins_each_widest_group_that_does_not_differ():
    ranks = dict(zip("abcdef", [1.0, 1.5, 2.4, 2.4, 3.0, 6.0], strict=True))
    assert RankDiagram(ranks, 2.0, 2.0).groups() == [(1.0, 2.4), (1.5, 3.0)]
    assert RankDiagram(ranks, 2.0, math.inf).groups() == [(1.0, 6.0)]


@pytest.mark.slow
@pytest.mark.parametrize(("sets", "widest"), [(1, 3.5), (9, 6.5)])
def test_a_figure_fits_a_column_or_a_page_and_names_each_scheme(sets, widest):
    points = {f"scheme ${n}$": (70.0 + n, 2.0, n % 2) for n in range(12)}
    panels = [Spreads(f"set {n}", points) for n in range(sets)]
    svg = Figure("f", "", "x", "y", panels).render("svg").decode()
    width, height = map(float, re.search(r'width="([\d.]+)pt" height="([\d.]+)pt', svg).groups())
    assert width <= 72 * widest and height <= 72 * 8
    assert all(svg.count(f"{n}  {name} ") == 1 for n, name in enumerate(points, 1))


def wide_table(text):
    numbers = [Column(name, ".2f") for name in ("published", "accuracy", "differ", "full", "quick")]
    columns = [Column("data"), Column("code"), *numbers, Column("n", "d"), Column("diff", "+.2f")]
    return Table("t", "", columns, [["vehicle", text, *[123.5] * 5, 12345, 0.5]], "Full is 5%.")


def test_a_short_word_stays_whole_in_the_terminal():
    header, row, _ = wide_table("ternary:2").text().splitlines()
    assert row.split()[:2] == ["vehicle", "ternary:2"] and len(header) <= 80


def test_latex_is_bare_if_it_fits_and_else_is_fitted_with_its_note():
    small = Table("t", "", [Column("a")], [["b"]], "Note.").latex()
    assert small.startswith("% Note.\n\\begin{tabular}{l}")
    assert r"\raggedright Full is 5\%." in wide_table("ternary:2").latex()
    assert r"\parbox" not in wide_table("ternary:2").latex()
    assert r"\parbox" in wide_table("many words " * 9).latex()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("layout", ["", "[12pt]"])
def test_a_wide_table_fits_the_line(tmp_path, layout):
    texts = ["ternary:2", "many words " * 9, "weka.classifiers.functions.SMO_%" * 2]
    body = "\n\n".join(wide_table(text).latex() for text in texts)
    page = f"\\documentclass{layout}{{article}}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(page, "utf-8")
    ran = spawn("pdflatex", "-halt-on-error", "paper.tex", cwd=tmp_path)
    assert (ran.returncode, "Overfull" in ran.stdout) == (0, False), ran.stdout
