"""wekaecoc train, predict, explain and show; export and package take models elsewhere."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import wekaecoc
from wekaecoc.cli import options, output
from wekaecoc.cli.options import Flag, among, scheme_of, source_of, switch, takes
from wekaecoc.cli.progress import runner_for
from wekaecoc.cli.reference import matrix_text
from wekaecoc.files import is_model

_SAVED = {
    "model": Flag("", "MODEL", "A file that train wrote.", Path),
    "trust": Flag(
        "--trust", "CLASS", "Let the model hold this class, a.b.*, or none at all.", list[str]
    ),
}
_FOR_TRAINING = "target", "labels", "feature", "nominal", "string", "drop_empty_classes"
_READING = tuple(name for name in options.READING if name not in _FOR_TRAINING)


@takes(
    *options.SOURCE,
    *options.READING,
    *options.SCHEME,
    *options.LOCAL,
    "options",
    "imports",
    "seed",
    "groups",
    "costs",
    "force",
    out=Flag("-o --out", "MODEL", "The model file to write.", Path),
)
def train(out: Path, **flags: Any) -> None:
    """Train a scheme on all the rows, and save the model.

    \b
    Example:
      wekaecoc train glass --reject cost:0.3 -o glass.ecoc
    """
    scheme, source = scheme_of(flags), source_of(flags)
    output.note_inputs([flags | {"data": source}], [scheme])
    output.check_file(out, is_model, flags)
    with runner_for(flags) as runner:
        data = wekaecoc.load(source, **among(flags, options.READING))
        arguments = among(flags, ["seed", "costs", "groups"])
        model = wekaecoc.train(data, scheme, **arguments, runner=runner)
    model.save(out)
    print(model)


@takes(
    *_READING,
    *options.DECIDING,
    *options.RESULTS,
    "imports",
    "costs",
    "jobs",
    "heap",
    **_SAVED,
    data=Flag("", "DATA", f"{options.DATA} The class may be absent."),
)
def predict(model: Path, data: str, trust: Sequence[str] = (), **flags: Any) -> None:
    """Predict rows with a saved model.

    The decoder, strategy and reject rule are the model's, unless given. --reject none turns its
    rule off.

    \b
    Example:
      wekaecoc predict glass.ecoc glass --predictions predicted.csv
    """
    output.note_inputs([flags | {"model": model, "data": data}], [])
    output.check_results(flags)
    loaded = wekaecoc.load_model(model, trust=trust)
    with runner_for(flags) as runner:
        rows = wekaecoc.load(
            data, like=loaded.header, **among(flags, [*_READING, "unknown_classes"])
        )
        asked = among(flags, [*options.DECIDING, *options.ASKED, "costs"])
        result = loaded.predict(rows, **asked, outputs="outputs" in flags, runner=runner)
    output.show_evaluation(result, flags)
    if "predictions" not in flags and not ("as_json" in flags and result.instances):
        print("wekaecoc: to get each row's class, add --predictions FILE", file=sys.stderr)


@takes(
    *_READING,
    *options.REPORT,
    "imports",
    "jobs",
    "heap",
    **_SAVED,
    data=Flag("", "DATA", f"{options.DATA} Best, rows that the model was not trained on."),
    row=Flag("--row", "N", "Explain this row's class. Rows count from 1.", int),
    sample=Flag("--sample", "N", "The rows to draw.  [default: 1000, or 100 with --row]", int),
    repeats=Flag("--repeats", "N", "More give a steadier estimate.  [default: 5]", int),
    seed=Flag("-s --seed", "N", "Seeds the sample and the shuffles.  [default: 1]", int),
)
def explain(model: Path, data: str, trust: Sequence[str] = (), **flags: Any) -> None:
    """Show which attributes a saved model relies on, or why it gave a row its class.

    \b
    Example:
      wekaecoc explain glass.ecoc glass --row 7
    """
    folder = flags.get("out", Path("results"))
    output.note_inputs([flags | {"model": model, "data": data}], [])
    output.check_report(folder, "explain", flags)
    loaded = wekaecoc.load_model(model, trust=trust)
    with runner_for(flags) as runner:
        rows = wekaecoc.load(
            data, like=loaded.header, unknown_classes=True, **among(flags, _READING)
        )
        asked = among(flags, ["row", "sample", "repeats", "seed"])
        report = loaded.explain(rows, **asked, runner=runner)
    output.show_report(report, folder, flags)


@takes(
    "imports",
    **_SAVED,
    column=Flag("--column", "N", "Also print this column's view and model.", int),
)
def show(model: Path, column: int | None = None, trust: Sequence[str] = ()) -> None:
    """Print a saved model's scheme, code and trees.

    \b
    Example:
      wekaecoc show glass.ecoc --column 3
    """
    loaded = wekaecoc.load_model(model, trust=trust)
    parts = [str(loaded), matrix_text(loaded.code, loaded.header.labels)]
    if size := loaded.code.view_columns:
        shown = 1 if column is None else column
        lines, number = loaded.view(shown), (shown - 1) // size + 1
        hint = "; --column N shows another" if column is None else ""
        parts.append(f"=== View {number}, of column {shown}{hint} ===\n\n{lines}")
    if column is not None:
        parts.append(f"=== Column {column} ===\n\n{loaded.dichotomizer(column)}")
    print("\n\n".join(parts))


@takes(
    "force", out=Flag("-o --out", "FILE", "The zip file to write.  [default: wekaecoc.zip]", Path)
)
def package(out: Path = Path("wekaecoc.zip"), **flags: Any) -> None:
    """Write a package that adds QuickECOC to WEKA's own tools.

    It holds Modest AdaBoost too, and needs no Python.

    \b
    Example:
      wekaecoc package -o wekaecoc.zip
    """
    output.check_file(out, output.is_package, flags)
    wekaecoc.write_weka_package(out)
    print(f"Wrote {out}. In WEKA, install it with Tools > Package manager > File/URL.")


@takes(
    "imports",
    "force",
    **_SAVED,
    out=Flag("-o --out", "FILE", "The file to write: NAME.onnx, or NAME.model for WEKA.", Path),
    decoder=Flag("--decoder", "NAME", "Such as likelihood, in place of the model's own."),
    strategy=Flag("--strategy", "SPEC", "quick or full, in place of the model's own."),
    reject=Flag("--reject", "SPEC", "Such as none, in place of the model's own."),
    probabilities=switch("--probabilities", "Have WEKA decode in full, and give probabilities."),
)
def export(model: Path, out: Path, trust: Sequence[str] = (), **flags: Any) -> None:
    """Turn a saved model into an ONNX graph, or one that WEKA opens.

    ONNX takes a model of J48, with its views and any threshold on the top probability. WEKA takes
    any of its own learners and filters, under the decoder likelihood or hamming, with no reject
    rule, and needs the package that `wekaecoc package` writes.

    \b
    Example:
      wekaecoc export glass.ecoc --reject none -o glass.model
    """
    is_onnx = out.suffix.lower() == ".onnx"
    output.note_inputs([{"model": model}], [])
    output.check_file(out, output.is_graph if is_onnx else output.is_exported, flags)
    loaded, changes = wekaecoc.load_model(model, trust=trust), among(flags, options.DECIDING)
    if is_onnx:
        loaded.export_to_onnx(out, **changes)
        print(f"Wrote {out}. Its outputs are label and probabilities.")
    else:
        loaded.export_to_weka(out, **changes, probabilities="probabilities" in flags)
        print(f"Wrote {out}. With the package installed: java weka.Run .QuickECOC -l {out} -T DATA")
