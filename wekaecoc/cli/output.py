"""Checking where results will go before the work starts, and sending them there."""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import wekaecoc
from wekaecoc.cli.options import Flags, among
from wekaecoc.errors import require, user_path
from wekaecoc.files import (
    check_folder,
    check_not_input,
    check_writable,
    is_parquet,
    note_input,
    zip_entries,
)

if TYPE_CHECKING:
    from wekaecoc import Evaluation, Report


def note_inputs(sources: Iterable[Flags], schemes: Iterable[object]) -> None:
    """Marks the files that a command will read, so that an output is refused before any work.

    They are the data, costs and models that `sources` name, and the files of the schemes' codes.
    A code's spec may stand for a scheme.
    """
    from wekaecoc.codes.coder import named_coder
    from wekaecoc.reading.files import bundled
    from wekaecoc.specs import PLACEHOLDER
    from wekaecoc.training.choice import candidates_of

    keys = "data", "path", "test", "costs", "model"
    names = [name for source in sources for name in among(source, keys).values()]
    for scheme in schemes:
        if isinstance(scheme, wekaecoc.Scheme | wekaecoc.Choice):
            specs = [one.code for one in candidates_of(scheme)]
        else:
            specs = [scheme] if isinstance(scheme, str) else []
        for spec in specs:
            if isinstance(spec, str) and not PLACEHOLDER.search(spec):
                names.append(getattr(named_coder(spec), "path", None))
    for name in filter(None, [*names, *bundled().values()]):
        note_input(user_path(name))


def _starts_with(path: Path, pattern: bytes) -> bool:
    """Whether a file's first line fits. A Parquet file's names stand for that."""
    if is_parquet(path):
        from pyarrow import parquet

        from wekaecoc.reporting.table import csv_text

        with suppress(ValueError):
            return bool(re.match(pattern, csv_text([parquet.read_schema(path).names]).encode()))
    with path.open("rb") as file:
        return bool(re.match(pattern, file.readline()))


def is_predictions(path: Path) -> bool:
    """Whether a file has the header of our predictions, with no column that a user has added."""
    # Any IDs follow the row's number.
    of_evaluate = rb"row,(.*,)?fold,actual,predicted,evaluations,rejected_by"
    of_compare = rb"(\w+,)*data,scheme,run,fold,row,(.*,)?actual,predicted,evaluations"
    optional = rb'predicted_\d+|weight|(score|probability)_[^,]*|"(score|probability)_([^"]|"")*"'
    return _starts_with(path, rb"(%b|%b)(,(%b))*\r\n" % (of_evaluate, of_compare, optional))


def is_outputs(path: Path) -> bool:
    """Whether a file has the header that --outputs writes."""
    return _starts_with(path, rb"row,fold,actual(,column_\d+)+\r\n")


def is_exported(path: Path) -> bool:
    """Whether a file starts with a serialized QuickECOC."""
    return _starts_with(path, rb"\xac\xed\x00\x05sr..weka\.classifiers\.meta\.QuickECOC")


def is_graph(path: Path) -> bool:
    """Whether a file starts as an ONNX model that names us as its producer."""
    with path.open("rb") as file:
        return file.read(12)[2:] == b"\x12\x08wekaecoc"


def is_package(path: Path) -> bool:
    """Whether a file is our WEKA package."""
    return zip_entries(path) == {"Description.props", "PluginManager.props", "wekaecoc.jar"}


def check_file(output: Path | None, is_ours: Callable[[Path], object], flags: Flags) -> None:
    """Refuses a path that cannot be written, or whose file would be a loss.

    An input is never replaced. Another file is replaced only if it is empty, if `is_ours` knows it
    for an earlier output of the same kind, or under --force.
    """
    if output is None:
        return
    check_writable(output)
    if "force" in flags:
        return
    try:
        is_free = not output.is_file() or not output.stat().st_size or is_ours(output)
    except OSError:  # It cannot be read.
        is_free = False
    require(
        is_free,
        f"{output} exists, and is not plainly an earlier output of this kind; "
        "choose another path, or replace it with --force",
    )


def check_report(folder: Path, name: str, flags: Flags) -> None:
    """The same for a report's folder. Its files are NAME.html and NAME-*."""
    from wekaecoc.reporting.report import files_of

    check_folder(folder)
    if folder.is_dir():
        check_file(folder / f"{name}.html", files_of, flags)
    for path in folder.glob(f"{name}-*"):
        check_not_input(path)


def check_results(flags: Flags) -> None:
    """The same for the files of `evaluate` and `predict`."""
    require(
        "predictions" in flags or "scores" not in flags,
        "--scores adds to the predictions file; give --predictions FILE too",
    )
    paths = among(flags, ["predictions", "outputs"]).values()
    require(
        len({path.resolve() for path in paths}) == len(paths),
        "--predictions and --outputs name the same file; choose another path",
    )
    check_file(flags.get("predictions"), is_predictions, flags)
    check_file(flags.get("outputs"), is_outputs, flags)


def show_evaluation(result: "Evaluation", flags: Flags) -> None:
    """Writes the files, then prints the result: even if they cannot be written."""
    try:
        if "predictions" in flags:
            result.write_predictions(flags["predictions"])
        if "outputs" in flags:
            result.write_outputs(flags["outputs"])
    finally:
        whole = "full_report" in flags
        print(
            result.to_json() if "as_json" in flags else result.to_text(full_report=whole),
            flush=True,
        )


def print_report(report: "Report", flags: Flags) -> None:
    """As text, or as JSON."""
    print(report.to_json() if "as_json" in flags else report, flush=True)


def show_report(report: "Report", folder: Path, flags: Flags, *, written: bool = False) -> None:
    """Writes a report's files, then prints it: even if they cannot be written."""
    try:
        if not written:
            report.write(folder)
    finally:
        print_report(report, flags)
    page = folder / f"{report.name}.html"
    print(f"wekaecoc: wrote {page}, with its tables and figures beside it", file=sys.stderr)
