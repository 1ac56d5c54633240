"""Checking where results will go before the work starts, and sending them there."""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wekaecoc.cli.options import Results
from wekaecoc.errors import InputError, require, user_path
from wekaecoc.inputs import check_not_input, note_input
from wekaecoc.reporting.files import check_folder, check_writable, zip_entries

if TYPE_CHECKING:
    from wekaecoc import Choice, Evaluation, Report, Scheme

Force = Annotated[bool, Option("--force", help="Replace a file that wekaecoc did not write.")]
Inputs = Iterable[str | Path | None]


def code_file(spec: object) -> str | None:
    """The file that a code's spec reads, if it reads one."""
    from wekaecoc.codes.coder import named_coder

    return getattr(named_coder(str(spec)), "path", None) if spec else None


def code_files(scheme: "Scheme | Choice") -> list[str | None]:
    """The same for a scheme's code, or for each of a choice's."""
    from wekaecoc.training.choice import candidates_of

    return [code_file(one.code) for one in candidates_of(scheme)]


def note_inputs(inputs: Inputs) -> None:
    """Marks the files that a command will read, so that an output is refused before any work."""
    from wekaecoc.reading.files import bundled

    for name in [*inputs, *bundled().values()]:
        if name:
            note_input(user_path(name))


def _starts_with(path: Path, pattern: bytes) -> bool:
    with path.open("rb") as file:
        return bool(re.match(pattern, file.readline()))


def is_predictions(path: Path) -> bool:
    """Whether a file has the header of our predictions, with no column that a user has added."""
    of_evaluate = rb"row,fold,actual,predicted,evaluations,rejected_by"
    of_compare = rb"(\w+,)*data,scheme,run,fold,row,actual,predicted,evaluations"
    optional = rb'predicted_\d+|weight|(score|probability)_[^,]*|"(score|probability)_([^"]|"")*"'
    return _starts_with(path, rb"(%b|%b)(,(%b))*\r\n" % (of_evaluate, of_compare, optional))


def is_outputs(path: Path) -> bool:
    """Whether a file has the header that --outputs writes."""
    return _starts_with(path, rb"row,fold,actual(,column_\d+)+\r\n")


def is_exported(path: Path) -> bool:
    """Whether a file starts with a serialized QuickECOC."""
    return _starts_with(path, rb"\xac\xed\x00\x05sr..weka\.classifiers\.meta\.QuickECOC")


def is_package(path: Path) -> bool:
    """Whether a file is our WEKA package."""
    return zip_entries(path) == {"Description.props", "PluginManager.props", "wekaecoc.jar"}


def check_file(output: Path | None, is_ours: Callable[[Path], object], force: bool) -> None:
    """Refuses a path that cannot be written, or whose file would be a loss.

    An input is never replaced. Another file is replaced only if it is empty, if `is_ours` knows it
    for an earlier output of the same kind, or under --force.
    """
    if output is None:
        return
    check_writable(output)
    try:
        is_free = force or not output.is_file() or not output.stat().st_size or is_ours(output)
    except OSError:  # It cannot be read.
        is_free = False
    require(
        is_free,
        f"{output} exists, and is not plainly an earlier output of this kind; "
        "choose another path, or replace it with --force",
    )


def check_report(folder: Path, name: str, force: bool) -> None:
    """The same for a report's folder. Its files are NAME.html and NAME-*."""
    from wekaecoc.reporting.report import files_of

    check_folder(folder)
    if folder.is_dir():
        check_file(folder / f"{name}.html", files_of, force)
    for path in folder.glob(f"{name}-*"):
        check_not_input(path)


def check_results(results: Results, force: bool) -> None:
    """The same for the files of `evaluate` and `predict`."""
    if results.scores and results.predictions is None:
        raise InputError("--scores adds to the predictions file; give --predictions FILE too")
    paths = [path for path in (results.predictions, results.outputs) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--predictions and --outputs name the same file; choose another path")
    check_file(results.predictions, is_predictions, force)
    check_file(results.outputs, is_outputs, force)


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
