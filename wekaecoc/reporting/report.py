"""A report: tables, figures, findings and settings, and the set of files that it becomes."""

import base64
import html
import json
import logging
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from wekaecoc.errors import EcocError, InputError, user_path
from wekaecoc.files import check_not_input, write_whole
from wekaecoc.past.reports import unlisted_files
from wekaecoc.reporting.figure import Figure
from wekaecoc.reporting.table import Table, in_notebook, wrapped

if TYPE_CHECKING:
    import pandas as pd

_STYLE = """body{font:15px/1.45 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em}
table{border-collapse:collapse;font-variant-numeric:tabular-nums}img{max-width:100%}
td,th{padding:.15em .7em;border-bottom:1px solid #ddd}th{border-bottom:2px solid #888}
figure{margin:2em 0}pre{white-space:pre-wrap}"""
_PAGE_START = '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
_SETTINGS = "<h3>Settings and versions</h3>"


def json_text(content: object) -> str:
    """Strict JSON, which has no NaN."""
    return json.dumps(content, indent=2, allow_nan=False)


@dataclass(frozen=True, repr=False)
class Report:
    """What `curve`, `diagnose`, `compare`, `replicate` and `explain` give, as text or HTML.

    Attributes
    ----------
    name : str
        What its files' names start with.
    title : str
    findings : list of str
        What the numbers show, in sentences.
    tables : list of Table
        The main one comes first. `to_frame` gives any of them as a DataFrame.
    figures : list of Figure
        Each has a `name` and a `caption`, and shows as a picture in a notebook. `plot()` gives
        a Matplotlib figure to edit, and `render("png")` or `render("pdf")` a file's content.
    settings : dict
        What repeats the run, with the versions that made it.
    details : list of Table
        Tables too long to read, which are written as CSV alone.
    attachments : dict
        The text of other files, by the end of their names.
    opening : int
        How many of the findings are the answer, and so stand ahead of the tables.

    Examples
    --------
    >>> report = wekaecoc.compare("zoo", ["J48", "ZeroR"], folds=3)
    >>> report.findings[0]
    'J48 leads on zoo, with accuracy 93.14.'
    >>> [table.name for table in report.tables]
    ['results', 'paper']
    """

    name: str
    title: str
    findings: Sequence[str]
    tables: Sequence[Table]
    figures: Sequence[Figure]
    settings: Mapping[str, object]
    details: Sequence[Table] = ()
    attachments: Mapping[str, str] = field(default_factory=dict)
    opening: int = 0

    def to_frame(self, table: str | None = None) -> "pd.DataFrame":
        """One of the tables or details.

        Parameters
        ----------
        table : str, optional
            Its name. By default, the main table.

        Returns
        -------
        pandas.DataFrame

        Raises
        ------
        InputError
            If there is no such table. The message lists those that there are.

        Examples
        --------
        >>> wekaecoc.compare("zoo", ["J48", "ZeroR"], folds=3).to_frame("wins")
          scheme  wins  ties  losses  failed  untested
        0  ZeroR     0     0       1       0         0
        """
        tables = {each.name: each for each in [*self.tables, *self.details]}
        if table is not None and table not in tables:
            raise InputError(f"unknown table '{table}'; choose from {', '.join(tables)}")
        return tables[table or next(iter(tables))].to_frame()

    def to_json(self) -> str:
        """What `--json` prints.

        Returns
        -------
        str
            An object of `findings`, `settings` and `tables`, where each table is a list of records.
        """
        tables = {table.name: table.to_records() for table in [*self.tables, *self.details]}
        return json_text({"findings": self.findings, "tables": tables, "settings": self.settings})

    def __repr__(self) -> str:
        answer, others = self.findings[: self.opening], self.findings[self.opening :]
        parts = [f"=== {wrapped(self.title)} ===", *map(wrapped, answer)]
        parts += [table.text() for table in self.tables if table.in_terminal]
        return "\n\n".join([*parts, *map(wrapped, others)])

    def _html(self, pictures: Sequence[bytes]) -> str:
        parts = [f"<h1>{html.escape(self.title)}</h1>"]
        findings = [f"<p>{html.escape(finding)}</p>" for finding in self.findings]
        ahead = self.opening or len(findings)
        parts += findings[:ahead]
        for figure, picture in zip(self.figures, pictures, strict=True):
            source, caption = base64.b64encode(picture).decode(), html.escape(figure.caption)
            image = f'<img alt="{caption}" src="data:image/png;base64,{source}">'
            parts.append(f"<figure>{image}<figcaption>{caption}</figcaption></figure>")
        parts += [*(table.html() for table in self.tables), *findings[ahead:]]
        settings = html.escape(json.dumps(self.settings, indent=2, ensure_ascii=False))
        folded = f"<details><summary>Show them</summary><pre>{settings}</pre></details>"
        return "\n".join([*parts, _SETTINGS, folded])

    def _repr_html_(self) -> str:
        return in_notebook(self._html([figure.render("png") for figure in self.figures]))

    def write(self, folder: "str | os.PathLike[str]", *, warn: bool = True) -> list[Path]:
        """Writes CSV, LaTeX and Markdown tables, PNG and PDF figures, and one HTML page.

        Parameters
        ----------
        folder : str or path
            It is made if need be. Every file's name starts with the report's. Nothing there is
            replaced: an earlier report of this name moves, whole, to a folder within it such as
            `earlier-compare-1`, and so does any other file that is in the way.
        warn : bool, default True
            Whether the logger "wekaecoc" says where those files went.

        Returns
        -------
        list of Path
            The files, with the page first.

        Raises
        ------
        EcocError
            If a file cannot be written, or is one that the run read. No file is left half
            written.

        Examples
        --------
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     paths = wekaecoc.compare("zoo", ["J48"], folds=2).write(folder)
        >>> [path.name for path in paths[:2]]
        ['compare.html', 'compare-results.csv']
        """
        return write_report(self, user_path(folder), warn=warn)

    def _files(self) -> dict[str, bytes | str]:
        """Each file's content by its name. The page comes first, and lists the others."""
        pictures = [figure.render("png") for figure in self.figures]
        parts: dict[str, bytes | str] = {
            f"{table.name}.csv": table.csv() for table in [*self.tables, *self.details]
        }
        for table in self.tables:
            parts |= {f"{table.name}.tex": table.latex(), f"{table.name}.md": table.markdown()}
        for figure, picture in zip(self.figures, pictures, strict=True):
            parts |= {f"{figure.name}.png": picture, f"{figure.name}.pdf": figure.render("pdf")}
        parts |= self.attachments
        files = {f"{self.name}-{ending}": content for ending, content in parts.items()}
        page = (
            f"{_PAGE_START}<title>{html.escape(self.title)}</title>\n"
            f'<meta name="files" content="{html.escape("/".join(files))}">\n'
            f"<style>{_STYLE}</style></head>\n<body>\n{self._html(pictures)}\n</body></html>\n"
        )
        return {f"{self.name}.html": page, **files}


def files_of(page: Path) -> list[Path]:
    """The files of the report that has this page, with the page last. Any other page has none."""
    text = page.read_text("utf-8", "replace") if page.is_file() else ""
    if not (text.startswith(_PAGE_START) and _SETTINGS in text):
        return []
    listed = re.search(r'<meta name="files" content="(.*?)">', text)
    names = html.unescape(listed[1]).split("/") if listed else unlisted_files(page)
    return [*(page.parent / name for name in names if name.startswith(f"{page.stem}-")), page]


def write_report(
    report: Report, folder: Path, drafts: Collection[Path] = (), *, warn: bool = True
) -> list[Path]:
    """The work of `Report.write`. It replaces the `drafts` that this same run wrote earlier."""
    files = {folder / name: content for name, content in report._files().items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    try:
        page, *others = files
        in_the_way = dict.fromkeys([*others, *files_of(page), page])
        moved = _move_aside([p for p in in_the_way if p.is_file() and p not in drafts], page)
    except OSError as error:
        raise EcocError(f"cannot move {error.filename} aside: {error.strerror}") from None
    if moved and warn:
        aside = next(iter(moved.values())).parent
        logging.getLogger("wekaecoc").warning("moved the earlier report to %s", aside)
    for path, content in files.items():
        write_whole(path, content, like=moved.get(path))
    return list(files)


def _move_aside(paths: list[Path], page: Path) -> dict[Path, Path]:
    """Moves files to a new folder beside a report's page. Returns where each went."""
    if not paths:
        return {}
    for path in paths:
        check_not_input(path)
    folders = (page.with_name(f"earlier-{page.stem}-{number}") for number in count(1))
    aside = next(folder for folder in folders if not folder.exists())
    aside.mkdir()
    return {path: path.rename(aside / path.name) for path in paths}
