"""wekaecoc code"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.output import Force, check_file, code_file, note_inputs
from wekaecoc.errors import InputError
from wekaecoc.reporting.files import check_writable, write_whole

if TYPE_CHECKING:
    from wekaecoc import Code

_MOST_SHOWN = 600
_MOST_LISTED = 20
_KINDS = (".csv", ".png", ".pdf", ".svg")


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
        more = ", ..." * (len(value) > _MOST_LISTED)
        return f"{len(value)} ({', '.join(map(str, value[:_MOST_LISTED]))}{more})"
    return "none" if value in (None, []) else str(value).removesuffix(".0")


def _check_classes_flags(classes: int | None, data: str | None, about_data: bool) -> None:
    if (classes is None) == (data is None):
        raise InputError("give either the number of classes with --classes, or rows with --data")
    if about_data and data is None:
        raise InputError(
            "the reading flags, the filters and the learner go with --data, and not with --classes"
        )


def _save(made: "Code", labels: Sequence[str] | None, paths: list[Path], force: bool) -> None:
    from wekaecoc.reporting.figure import MATRIX_CREATOR, matrix_picture
    from wekaecoc.reporting.table import csv_text

    rows = made.matrix.tolist()
    if labels:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    matrix = csv_text(rows).encode(errors="backslashreplace")

    def is_ours(path: Path) -> bool:
        """Any other matrix in CSV could be one that the user wrote by hand."""
        content = path.read_bytes()
        return content == matrix or MATRIX_CREATOR.encode() in content

    for path in paths:
        check_file(path, is_ours, force)
    for path in paths:
        kind = path.suffix.lower()[1:]
        content = matrix if kind == "csv" else matrix_picture(made.matrix, made.spec, kind, labels)
        write_whole(path, content)


def code(
    spec: Annotated[str, Argument(metavar="SPEC", help=f"{flags.CODES}.")],
    *,
    classes: Annotated[
        int | None, Option("-k", "--classes", metavar="K", help="The number of classes.")
    ] = None,
    data: Annotated[
        str | None,
        Option("--data", metavar="DATA", help="Take the classes, and any design, from these rows."),
    ] = None,
    out: Annotated[
        list[Path] | None,
        Option("-o", "--out", metavar="FILE", help="Save as .csv, .png, .pdf or .svg. Repeatable."),
    ] = None,
    seed: flags.Seed = 1,
    max_columns: flags.MaxColumns = flags.MAX_COLUMNS,
    as_json: flags.Json = False,
    learner: flags.Learner = "J48",
    filters: flags.Filters = None,
    reading: flags.Reading,
    machine: flags.Local,
    options: flags.LearnerOptions,
    force: Force = False,
) -> None:
    """Print a code matrix with its distances.

    \b
    Example:
      wekaecoc code decoc --data glass -o code.csv -o code.png
    """
    from wekaecoc.reporting.report import json_text
    from wekaecoc.reporting.table import fields

    about_data = reading != flags.Reading() or learner != "J48" or bool(options or filters)
    _check_classes_flags(classes, data, about_data)
    note_inputs([code_file(spec), data])
    for path in out or ():
        if path.suffix.lower() not in _KINDS:
            raise InputError(f"cannot save a code as {path}; end its name in {', '.join(_KINDS)}")
        check_writable(path)
    if data is None:
        labels = None
        made = wekaecoc.make_code(spec, classes or 0, seed=seed, max_columns=max_columns)
    else:
        training = flags.Training(
            code=spec, learner=learner, filters=filters, max_columns=max_columns
        )
        scheme = training.scheme(options)
        with machine.runner() as runner:
            dataset = reading.load(data)
            made = wekaecoc.design_code(dataset, scheme, seed=seed, runner=runner)
        labels = dataset.labels
    if out:
        _save(made, labels, out, force)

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
