"""wekaecoc train, predict and show"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.code import matrix_text
from wekaecoc.cli.output import (
    Force,
    check_file,
    check_results,
    code_files,
    note_inputs,
    show_evaluation,
)
from wekaecoc.reporting.files import is_model

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model that you trust.")]
Trust = Annotated[
    list[str] | None,
    Option("--trust", metavar="CLASS", help="Let the model hold this class, or these: a.b.*"),
]


def train(
    source: flags.Source,
    out: Annotated[Path, Option("-o", "--out", metavar="MODEL", help="The model file to write.")],
    training: flags.Training,
    choosing: flags.Choosing,
    deciding: flags.Deciding,
    reading: flags.Reading,
    machine: flags.Local,
    options: flags.LearnerOptions,
    calibrate: flags.Calibrate = False,
    costs: flags.Costs = None,
    groups: flags.Groups = None,
    force: Force = False,
) -> None:
    """Train a scheme on all the rows, and save the model.

    \b
    Example:
      wekaecoc train glass --reject cost:0.3 -o glass.ecoc
    """
    scheme = training.scheme(
        options, **vars(choosing), **flags.given(deciding), calibrate=calibrate
    )
    note_inputs([costs, source.name, *code_files(scheme)])
    check_file(out, is_model, force)
    with machine.runner() as runner:
        data = reading.load(source.name)
        model = wekaecoc.train(
            data, scheme, seed=training.seed, costs=costs, groups=groups, runner=runner
        )
    model.save(out)
    print(model)


def predict(
    model: ModelFile,
    data: Annotated[str, Argument(metavar="DATA", help=f"{flags.DATA} The class may be absent.")],
    deciding: flags.Deciding,
    text: flags.Text,
    machine: flags.Machine,
    results: flags.Results,
    costs: flags.Costs = None,
    trust: Trust = None,
    force: Force = False,
) -> None:
    """Predict rows with a saved model.

    The decoder, strategy and reject rule are the model's, unless given. --reject none turns its
    rule off.

    \b
    Example:
      wekaecoc predict glass.ecoc glass --predictions predicted.csv
    """
    note_inputs([costs, model, data])
    check_results(results, force)
    loaded = wekaecoc.load_model(model, trust=trust or ())
    with machine.runner() as runner:
        rows = text.load_like(
            data, loaded.header, text.ignore, unknown_classes=results.unknown_classes
        )
        result = loaded.predict(
            rows, **flags.given(deciding), **results.arguments(), costs=costs, runner=runner
        )
    show_evaluation(result, results)
    if results.predictions is None and not (results.as_json and result.instances):
        print("wekaecoc: to get each row's class, add --predictions FILE", file=sys.stderr)


def show(
    model: ModelFile,
    column: Annotated[
        int | None, Option("--column", metavar="N", help="Also print this column's view and model.")
    ] = None,
    trust: Trust = None,
) -> None:
    """Print a saved model's scheme, code and trees.

    \b
    Example:
      wekaecoc show glass.ecoc --column 3
    """
    loaded = wekaecoc.load_model(model, trust=trust or ())
    parts = [str(loaded), matrix_text(loaded.code, loaded.header.labels)]
    if size := loaded.code.view_columns:
        shown = 1 if column is None else column
        lines, number = loaded.view(shown), (shown - 1) // size + 1
        hint = "; --column N shows another" * (column is None)
        parts.append(f"=== View {number}, of column {shown}{hint} ===\n\n{lines}")
    if column is not None:
        parts.append(f"=== Column {column} ===\n\n{loaded.dichotomizer(column)}")
    print("\n\n".join(parts))
