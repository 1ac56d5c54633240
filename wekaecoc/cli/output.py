"""Checking where results will go before the work starts, and sending them there."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from wekaecoc.cli.options import Results
from wekaecoc.errors import InputError, user_path

if TYPE_CHECKING:
    from wekaecoc import Choice, Evaluation, Report, Scheme

Inputs = Iterable[str | Path | None]


def code_file(spec: object) -> str | None:
    """The file that a code's spec reads, if it reads one."""
    from wekaecoc.codes.coder import named_coder

    return getattr(named_coder(str(spec)), "path", None) if spec else None


def code_files(scheme: "Scheme | Choice") -> list[str | None]:
    """The same for a scheme's code, or for each of a choice's."""
    from wekaecoc.training.choice import candidates_of

    return [code_file(one.code) for one in candidates_of(scheme)]


def _input_files(inputs: Inputs) -> list[Path]:
    from wekaecoc.reading.bundled import bundled

    paths = [user_path(name) for name in inputs if name]
    return [path for path in [*paths, *bundled().values()] if path.is_file()]


def _spare(output: Path, inputs: Inputs) -> None:
    if output.exists() and any(map(output.samefile, _input_files(inputs))):
        raise InputError(f"{output} is an input, and will not be overwritten; choose another path")


def check_file(output: Path | None, inputs: Inputs) -> None:
    from wekaecoc.reporting.files import check_writable

    if output is not None:
        _spare(output, inputs)
        check_writable(output)


def check_report(folder: Path, name: str, inputs: Inputs) -> None:
    """A report's files are NAME.html and NAME-*."""
    from wekaecoc.reporting.files import check_folder

    inputs = list(inputs)
    check_folder(
        next(path for path in [folder, *folder.absolute().parents] if path.exists()), folder
    )
    for output in [*folder.glob(f"{name}.html"), *folder.glob(f"{name}-*")]:
        check_file(output, inputs)


def check_results(results: Results, inputs: Inputs) -> None:
    if results.scores and results.predictions is None:
        raise InputError("--scores adds to the predictions file; give --predictions FILE too")
    paths, inputs = [path for path in (results.predictions, results.outputs) if path], list(inputs)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--predictions and --outputs name the same file; choose another path")
    for path in paths:
        check_file(path, inputs)


def show_evaluation(result: "Evaluation", results: Results) -> None:
    """Write the files, then print the result: even if they cannot be written."""
    try:
        if results.predictions is not None:
            result.write_predictions(results.predictions)
        if results.outputs is not None:
            result.write_outputs(results.outputs)
    finally:
        whole = results.full_report
        print(
            result.to_json() if results.as_json else result.to_text(full_report=whole), flush=True
        )


def show_report(report: "Report", as_json: bool, folder: Path, *, written: bool = False) -> None:
    """Write a report's files, then print it: even if they cannot be written."""
    try:
        if not written:
            report.write(folder)
    finally:
        print(report.to_json() if as_json else report, flush=True)
    page = folder / f"{report.name}.html"
    print(f"wekaecoc: wrote {page}, with its tables and figures beside it", file=sys.stderr)
