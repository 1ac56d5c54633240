"""wekaecoc code, methods, datasets and about: commands that look something up."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wekaecoc
from wekaecoc.cli import options, output
from wekaecoc.cli.options import Flag, Flags, among, scheme_of, switch, takes
from wekaecoc.cli.progress import runner_for
from wekaecoc.errors import require
from wekaecoc.files import check_writable, write_whole

if TYPE_CHECKING:
    from wekaecoc import Code

_MOST_SHOWN = 600
_MOST_LISTED = 20
_KINDS = (".csv", ".png", ".pdf", ".svg")
_CREATOR = "wekaecoc code matrix"
"""The picture of a code says this of itself, in every format."""


def matrix_text(matrix: "Code", labels: Sequence[str]) -> str:
    """The cells as +, - and 0, in blocks that fit a terminal."""
    from wekaecoc.reporting.table import WIDTH, printable

    names = [printable(label)[:24] for label in labels]
    indent = max(map(len, names)) + 1
    across, shown = (WIDTH - indent) // 2, min(matrix.columns, _MOST_SHOWN)
    blocks = []
    for start in range(0, shown, across):
        end = min(start + across, shown)
        rows = [" ".join("0+-"[cell] for cell in row[start:end]) for row in matrix.matrix]
        lines = [f"{name:<{indent}}{row}" for name, row in zip(names, rows, strict=True)]
        blocks.append("\n".join([f"Columns {start + 1} to {end}:", *lines]))
    if shown < matrix.columns:
        blocks.append(f"{matrix.columns - shown:,} more columns are not shown.")
    return "\n\n".join(blocks)


def _facts(matrix: "Code") -> dict[str, object]:
    return {
        "code": matrix.spec,
        "classes": matrix.class_count,
        "columns": matrix.columns,
        "least_row_distance": matrix.least_row_distance(),
        "greatest_row_distance": matrix.greatest_row_distance(),
        "least_column_distance": matrix.least_column_distance(),
        "constant_columns": (matrix.constant.nonzero()[0] + 1).tolist(),
        "repeated_columns": (matrix.repeated.nonzero()[0] + 1).tolist(),
    }


def _shown(value: object) -> str:
    if isinstance(value, list) and value:
        more = ", ..." if len(value) > _MOST_LISTED else ""
        return f"{len(value)} ({', '.join(map(str, value[:_MOST_LISTED]))}{more})"
    return "none" if value in (None, []) else str(value).removesuffix(".0")


def _save(made: "Code", labels: Sequence[str] | None, paths: Sequence[Path], flags: Flags) -> None:
    from wekaecoc.reporting.figure import rendered
    from wekaecoc.reporting.table import csv_text

    rows = made.matrix.tolist()
    if labels:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    matrix = csv_text(rows).encode(errors="backslashreplace")

    def is_ours(path: Path) -> bool:
        """Any other matrix in CSV could be one that the user wrote by hand."""
        content = path.read_bytes()
        return content == matrix or _CREATOR.encode() in content

    for path in paths:
        output.check_file(path, is_ours, flags)
    for path in paths:
        kind = path.suffix.lower()[1:]
        content = matrix if kind == "csv" else rendered(made.plot(labels), kind, Creator=_CREATOR)
        write_whole(path, content)


_WITH_DATA = *options.READING, "learner", "options", "filters"


@takes(
    *_WITH_DATA,
    *options.LOCAL,
    "seed",
    "max_columns",
    "as_json",
    "force",
    "imports",
    spec=Flag("", "SPEC", "{codes}."),
    classes=Flag("-k --classes", "K", "The number of classes.", int),
    data=Flag("--data", "DATA", "Take the classes, and any design, from these rows."),
    out=Flag("-o --out", "FILE", "Save as .csv, .png, .pdf or .svg. Repeatable.", list[Path]),
)
def code(spec: str, out: Sequence[Path] = (), as_json: bool = False, **flags: Any) -> None:
    """Print a code matrix with its distances.

    \b
    Example:
      wekaecoc code decoc --data glass -o code.csv -o code.png
    """
    from wekaecoc.reporting.report import json_text
    from wekaecoc.reporting.table import fields

    require(
        ("classes" in flags) != ("data" in flags),
        "give either the number of classes with --classes, or rows with --data",
    )
    require(
        "data" in flags or not among(flags, _WITH_DATA),
        "the reading flags, the filters and the learner go with --data, and not with --classes",
    )
    output.note_inputs([flags], [spec])
    for path in out:
        require(
            path.suffix.lower() in _KINDS,
            f"cannot save a code as {path}; end its name in {', '.join(_KINDS)}",
        )
        check_writable(path)
    if "classes" in flags:
        labels = None
        made = wekaecoc.make_code(spec, flags["classes"], **among(flags, ["seed", "max_columns"]))
    else:
        scheme = scheme_of(flags | {"code": spec})
        with runner_for(flags) as runner:
            data = wekaecoc.load(flags["data"], **among(flags, options.READING))
            made = wekaecoc.design_code(data, scheme, **among(flags, ["seed"]), runner=runner)
        labels = data.labels
    if out:
        _save(made, labels, out, flags)

    names = labels or [str(number) for number in range(1, made.class_count + 1)]
    facts, left_out = _facts(made), [names[number] for number in made.left_out]
    if as_json:
        facts |= {"own_column": made.own_column}
        facts |= {"labels": labels, "left_out": left_out} if labels else {}
        print(json_text(facts | {"matrix": made.matrix.tolist()}))
        return
    shown = {key.replace("_", " ").capitalize(): _shown(value) for key, value in facts.items()}
    if made.own_column:
        shown["Own column"] = "yes: weka-sum scores a class by its own column alone"
    if left_out:
        shown["Left out, with no rows"] = _shown(left_out)
    print(matrix_text(made, names), fields(shown), sep="\n\n")


def families() -> dict[str, Any]:
    """The registries, by the word that stands for each in an option's help."""
    from wekaecoc.codes import Coder
    from wekaecoc.decoding import Decoder, Strategy
    from wekaecoc.metrics import Metric
    from wekaecoc.prediction.reject import Rule
    from wekaecoc.views import Viewer

    return {
        "codes": Coder,
        "views": Viewer,
        "decoders": Decoder,
        "strategies": Strategy,
        "rules": Rule,
        "metrics": Metric,
    }


@takes("imports")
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


@takes()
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


@takes(
    "as_json", class_path=switch("--classpath", "Print only the jars, for WEKA's own command line.")
)
def about(as_json: bool = False, class_path: bool = False) -> None:
    """Print the versions of this package, WEKA and Java.

    \b
    Example:
      wekaecoc about
    """
    from wekaecoc.jvm import bridge, launch
    from wekaecoc.reporting.report import json_text
    from wekaecoc.reporting.table import fields

    if class_path:
        print(launch.weka_class_path())
    else:
        print((json_text if as_json else fields)(bridge.about()))
