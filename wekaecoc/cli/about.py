"""wekaecoc methods, datasets and about"""

from typing import Annotated

from typer import Option

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.help import families


def methods() -> None:
    """Say what each code, decoder, strategy, rule and metric is for.

    \b
    Example:
      wekaecoc methods
    """
    from wekaecoc.reporting.table import Cell, Column, Table

    for family in families().values():
        rows: list[list[Cell]] = [
            [member.usage(), (member.__doc__ or "").strip().partition("\n")[0]]
            for _, member in sorted(family.all_members().items())
        ]
        print(Table("", "", [Column(family.family), Column("what it is")], rows).text(), end="\n\n")
    print("The manual's page on choosing a code and a decoder says which to try first.")


def datasets() -> None:
    """List the bundled data sets.

    \b
    Example:
      wekaecoc datasets
    """
    from wekaecoc.reading.files import bundled
    from wekaecoc.reporting.table import Cell, Column, Table

    rows: list[list[Cell]] = []
    for name, path in bundled().items():
        data, credit = wekaecoc.load(path), path.read_text("utf-8").partition("\n")[0][2:]
        rows.append([name, len(data), len(data.attributes) - 1, len(data.labels), credit])
    counts = [Column(name, "d") for name in ("rows", "attributes", "classes")]
    note = "All are from the UCI Machine Learning Repository, under CC BY 4.0."
    print(Table("datasets", "", [Column("name"), *counts, Column("source")], rows, note).text())


def about(
    as_json: flags.Json = False,
    class_path: Annotated[
        bool, Option("--classpath", help="Print only the jars, for WEKA's own command line.")
    ] = False,
) -> None:
    """Print the versions of this package, WEKA and Java.

    \b
    Example:
      wekaecoc about
    """
    from wekaecoc.jvm import about as versions
    from wekaecoc.reporting.report import json_text
    from wekaecoc.reporting.table import fields

    if class_path:
        print(versions.class_path())
    else:
        print((json_text if as_json else fields)(versions.about()))
