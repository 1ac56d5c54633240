"""Test rows that are one text a line, whose spaces and commas part no cells."""

import re
from dataclasses import replace

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument, require
from wekaecoc.reading.options import Findings, Options, shares_flags, short
from wekaecoc.reading.tables import layout
from wekaecoc.reading.tables.cells import Text
from wekaecoc.reading.tables.dialect import SPACES

_NO_SEPARATOR = "\x1f"
"""A control character that no text holds."""


def are_alone(text: str, table: layout.Table, options: Options, like: Dataset) -> bool:
    """Whether a file has no column but training's one text. `table` is its reading as a table."""
    feature, *others = like.header.features
    if others or feature.kind != "string" or options.separator or options.ignore:
        return False
    by_spaces = table.cells.separator == SPACES
    if table.header is None:
        # Spaces part cells only if they did in training, or if the texts are in quotes.
        needs_quotes = by_spaces and like.origin.settings.get("separator") != "space"
        parted = [row for row in table.top.values() if len(row) > 1]
        parted = [row for row in parted if not needs_quotes or " " in "".join(row)]
        return 2 * len(parted) <= table.titles + len(table.top)
    names = {"", *like.origin.ignored, *(attribute.name for attribute in like.attributes)}
    if len(table.header) > 1 and names.issuperset(table.header):
        return False
    first_line = text.split("\n", options.skip_lines or 0)[-1].lstrip().partition("\n")[0]
    return by_spaces or first_line.strip("\"' ") == feature.name


def by_line(
    text: str, options: Options, like: Dataset, found: Findings, *, single_quotes: bool
) -> layout.Table:
    """The file as a table of one column."""
    text = re.sub(r'(?m)^""$', "?", text)  # So pandas writes an empty text, which is still a row.
    options = replace(options, separator=_NO_SEPARATOR)
    cells = Text.parse(text, options, is_tsv=False, single_quotes=single_quotes)
    table = layout.find_table(cells, options, found.source)
    name = like.header.features[0].name
    way = f", or give {argument('no_header', True)} if it is a text"
    require(
        table.header in (None, [name]),
        f"{found.source}: the first line is not the header, {short(name)}; "
        f"start the file with that{'' if shares_flags(like, found) else way}",
    )
    words = [re.split(r"[\s,;|]+", row[0]) for row in table.top.values()]
    if words and all(len(own) > 1 and own[-1] in like.labels for own in words):
        found.note(
            "each line is read as one text, though the lines end in a class; "
            f"if that is a column, give {argument('separator')}"
        )
    return table
