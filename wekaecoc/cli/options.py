"""Every flag, declared once, so that it means the same in every command.

A flag goes by the name of its argument in Python. A command gets those that were given as keyword
arguments, and hands them on, so the defaults are the library's.
"""

import inspect
import os
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from wekaecoc.errors import InputError, argument, require, user_path

if TYPE_CHECKING:
    from wekaecoc import Choice, Scheme

Flags = dict[str, Any]
"""The values of the flags that were given, by their names in Python."""
Command = Callable[..., object]


class Flag(NamedTuple):
    """An option of the command line, or an argument if it has no spelling."""

    spelling: str
    metavar: str
    help: str
    """A word in braces, such as {codes}, stands for the members of that registry."""
    kind: Any = str


def switch(spelling: str, about: str) -> Flag:
    """A flag that takes no value."""
    return Flag(spelling, "", about, bool)


DATA = "A CSV, Excel, Parquet, ARFF, KEEL or LibSVM file, or a bundled set."
_Words = list[str]

SECTIONS: dict[str, dict[str, Flag]] = {
    "Data": {
        "data": Flag("", "DATA", DATA),
        "train": Flag("-t", "DATA", "The same as DATA, as in WEKA."),
        "target": Flag("-c --class", "ATTRIBUTE", "A name, a number, first or last (the default)."),
        "labels": Flag("--labels", "A,B,C", "Every class, in order."),
        "ignore": Flag("--ignore", "ATTRIBUTES", "Leave out names or numbers: id,3,5-7.", _Words),
        "id": Flag(
            "--id", "COLUMNS", "Copy these to the predictions. They are no features.", _Words
        ),
        "feature": Flag(
            "--feature", "COLUMNS", "Use these, though they seem to give the class away.", _Words
        ),
        "nominal": Flag("--nominal", "ATTRIBUTES", "Read these columns as labels.", _Words),
        "string": Flag("--string", "COLUMNS", "Read these columns as text.", _Words),
        "missing": Flag("--missing", "WORD", "Read this as a missing value. May repeat.", _Words),
        "unseen": Flag(
            "--unseen", "error|missing", "What a feature's label becomes if training never saw it."
        ),
        "drop_empty_classes": switch(
            "--drop-empty-classes", "Remove class labels that have no rows."
        ),
        "sheet": Flag("--sheet", "NAME", "A workbook's sheet."),
        "no_header": switch("--no-header", "A table's first line is a row."),
        "skip_lines": Flag("--skip-lines", "N", "Lines above a table.  [default: found]", int),
        "skip_after_header": Flag(
            "--skip-after-header", "N", "Lines below the header, such as units.", int
        ),
        "separator": Flag(
            "--separator", "CHAR", "A table's separator: ';', tab, space...  [default: found]"
        ),
        "decimal": Flag("--decimal", "CHAR", "A table's decimal mark.  [default: found]"),
        "date_format": Flag(
            "--date-format", "FORMAT", "Such as %d/%m/%Y. May repeat.  [default: found]", _Words
        ),
        "first_index": Flag("--first-index", "0|1", "Where a LibSVM file's indices start.", int),
        "encoding": Flag("--encoding", "NAME", "The files' text encoding.  [default: utf-8]"),
    },
    "Scheme": {
        "scheme": Flag(
            "--scheme",
            "TEXT",
            'One of ours, as "--code ovo --decoder weka-vote", or a baseline, as "IBk -K 3" or '
            '"python:sklearn.svm.SVC C=10". A --name NAME inside it names it. '
            "Repeatable. With it, only the schemes that you name run.",
            _Words,
        ),
        "preset": Flag("--preset", "NAME", "A whole scheme: {presets}. Flags override it."),
        "code": Flag("--code", "SPEC", "{codes}.  [default: one that suits the learner]"),
        "views": Flag("--views", "SPEC", "Other features for each dichotomizer: {views}."),
        "decoder": Flag("--decoder", "NAME", "{decoders}."),
        "strategy": Flag("--strategy", "SPEC", "Which dichotomizers to ask: {strategies}."),
        "reject": Flag("--reject", "SPEC", "When to give no answer: {rules}."),
        "learner": Flag(
            "-W --learner",
            "CLASS",
            "A WEKA classifier, or python:CLASS. Its options follow --.  [default: J48]",
        ),
        "filters": Flag(
            "--filter",
            '"CLASS OPTIONS"',
            "Fit a WEKA filter on the training rows. Repeatable.",
            _Words,
        ),
        "calibrate": switch("--calibrate", "Fit the probabilities' temperature on held-out rows."),
        "least_cost": switch("--least-cost", "Predict the class of least expected cost."),
        "choose": Flag(
            "--choose",
            '"FLAGS"',
            "A scheme for the training rows to choose from. Repeatable.",
            _Words,
        ),
        "choose_by": Flag("--choose-by", "METRIC", "What picks the scheme.  [default: accuracy]"),
        "max_columns": Flag("--max-columns", "N", "Refuse a longer code.  [default: 100000]", int),
        "imports": Flag(
            "--import",
            "FILE.py",
            "Run this file, for its codes, decoders, rules, metrics and estimators. Repeatable.",
            list[Path],
        ),
    },
    "Test": {
        "folds": Flag("-x --folds", "N", "Cross-validation folds.  [default: 10]", int),
        "seed": Flag("-s --seed", "N", "Seeds the folds and any random code.  [default: 1]", int),
        "test": Flag("-T --test", "DATA", "Test on these rows, with no folds."),
        "split": Flag(
            "--split", "PERCENT", "Train on this share of the rows, and test the rest.", float
        ),
        "preserve_order": switch(
            "--preserve-order", "With --split, do not shuffle: the first rows train."
        ),
        "groups": Flag(
            "--groups",
            "ATTRIBUTE",
            "Keep together the rows that share its value. It is no feature.",
        ),
        "runs": Flag("--runs", "N", "Repeat the cross-validation.  [default: 1]", int),
        "over": Flag(
            "--over",
            "NAME=V,V",
            "Repeat it all at each value: of noise (the share of wrong training labels), of rows "
            '(the share of training rows), or of a placeholder such as the n of "random:{{n}}". '
            "Repeatable.",
            _Words,
        ),
        "costs": Flag("-m --costs", "FILE", "Price the errors: WEKA's cost file, or a CSV.", Path),
        "metric": Flag(
            "--metric", "NAME", "What is tested and ranked: {metrics}.  [default: accuracy]"
        ),
        "baseline": Flag("--baseline", "NAME", "A scheme's name or number.  [default: the first]"),
        "significance": Flag("--significance", "P", "The test's level.  [default: 0.05]", float),
        "unknown_classes": switch(
            "--unknown-classes", "A class that training never saw is right if rejected."
        ),
    },
    "Output": {
        "out": Flag("-o --out", "DIR", "The folder for the report.  [default: results]", Path),
        "as_json": switch("--json", "Print one JSON object."),
        "predictions": Flag(
            "--predictions", "FILE", "Write each row's class: CSV, .parquet, or - to print.", Path
        ),
        "probabilities": switch("--probabilities", "Give and measure each class's probability."),
        "scores": switch("--scores", "Add each class's score to the predictions."),
        "outputs": Flag("--outputs", "FILE", "Write every column's probability as CSV.", Path),
        "top": Flag("--top", "K", "Rank the K best classes, and measure them.", int),
        "full_report": switch("--full-report", "Print whole tables, even above 30 classes."),
        "force": switch("--force", "Replace a file that wekaecoc did not write."),
    },
    "Running": {
        "jobs": Flag("--jobs", "N", "Threads.  [default: all cores]", int),
        "heap": Flag("--heap", "SIZE", "Java's memory limit, such as 8g."),
        "cache": Flag("--cache", "DIR", "Keep and reuse outputs here.", Path),
        "scheduler": Flag("--scheduler", "ADDRESS", "Train on this Dask cluster."),
        "stock_j48": switch("--stock-j48", "Never use the tuned J48."),
    },
}
"""The flags that several commands may share, by their sections in --help."""
FLAGS = {name: flag for section in SECTIONS.values() for name, flag in section.items()}

SOURCE = "data", "train"
READING = tuple(name for name in SECTIONS["Data"] if name not in SOURCE)
"""The arguments of `load`."""
SCHEME = tuple(name for name in SECTIONS["Scheme"] if name not in ("scheme", "imports"))
"""The keywords of a scheme or a choice."""
TRAINING = "preset", "code", "views", "learner", "filters", "max_columns", "options"
DECIDING = "decoder", "strategy", "reject", "least_cost"
TESTING = "test", "folds", "split", "preserve_order", "groups", "seed"
ASKED = "scores", "probabilities", "top", "unknown_classes"
RESULTS = *ASKED, "predictions", "outputs", "as_json", "full_report", "force"
REPORT = "out", "as_json", "force"
LOCAL = "jobs", "heap", "stock_j48"
RUNNING = tuple(SECTIONS["Running"])

_SHORT = {"target": "-c", "folds": "-x", "test": "-T", "tables": "--table", "filters": "--filter"}
"""Where messages call a flag by something other than its name in Python."""


def as_flag(name: str, value: object) -> str:
    """`--ignore id` for `ignore="id"`, and the flag alone for a switch or for no value."""
    flag = _SHORT.get(name, "--" + name.replace("_", "-"))
    if value == "--":  # Alone, it would start the learner's options.
        return f"{flag}={value}"
    return flag if value is None or value is True else f"{flag} {shlex.quote(str(value))}"


def among(flags: Flags, names: Iterable[str]) -> Flags:
    """Those of these flags that were given."""
    return {name: flags[name] for name in names if name in flags}


def source_of(flags: Flags) -> str:
    """The data set that DATA or -t names."""
    names = list[str](among(flags, SOURCE).values())
    require(
        len(names) == 1, "give one data set, as DATA or with -t; `wekaecoc datasets` lists some"
    )
    return names[0]


def check_one_way_to_test(flags: Flags) -> None:
    """Refuses two of -T, --split and -x."""
    ways = [argument(name) for name in among(flags, ["test", "split", "folds"])]
    require(len(ways) < 2, f"{' and '.join(ways)} are different ways to test; give one of them")


def takes(*names: str, **own: Flag) -> Callable[[Command], Command]:
    """Shows Typer a function as a command with these flags.

    `names` are keys of `FLAGS`, or "options" for the learner's options, which follow --. `own` are
    flags of this command alone, or its own forms of shared ones. A flag is required if it is a
    parameter of the function that has no default.
    """

    def decorate(function: Command) -> Command:
        def call(context: typer.Context, **values: Any) -> None:
            flags = given(values)
            flags.pop("imports", None)  # They were run as they were parsed, for --help to list.
            if context.obj and "options" not in names:
                raise InputError(f"{function.__name__} takes no learner options after --")
            if context.obj:
                flags["options"] = context.obj
            if "heap" in flags:
                os.environ["WEKAECOC_HEAP"] = flags.pop("heap")
            with _piping(flags):
                function(**flags)

        declared = inspect.signature(function).parameters
        required = [name for name, one in declared.items() if one.default is one.empty]
        flags = own | {name: FLAGS[name] for name in names if name not in (*own, "options")}
        context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY)
        parameters = [context.replace(annotation=typer.Context)]
        for name, flag in flags.items():
            default = context.empty if name in required else False if flag.kind is bool else None
            parameters.append(
                context.replace(name=name, annotation=_for_typer(flag), default=default)
            )
        call.__name__, call.__doc__ = function.__name__, function.__doc__
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return call

    return decorate


@contextmanager
def _piping(flags: Flags) -> Iterator[None]:
    """Where a file is given as -, prints it in the end, and all else to standard error."""
    piped = [name for name in ("predictions", "outputs") if flags.get(name) == Path("-")]
    require(len(piped) < 2, "--predictions and --outputs cannot both go to standard output")
    if not piped:
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        path = flags[piped[0]] = Path(folder, "printed.csv")
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            if path.exists():
                sys.stdout.write(path.read_bytes().decode())


def _for_typer(flag: Flag) -> Any:
    if not flag.spelling:
        return Annotated[flag.kind, typer.Argument(metavar=flag.metavar, help=flag.help)]
    option = typer.Option(*flag.spelling.split(), metavar=flag.metavar or None, help=flag.help)
    if flag.spelling == "--import":
        option.callback, option.is_eager = _import_each, True
    return Annotated[flag.kind, option]


def _import_each(paths: list[Path] | None) -> None:
    from wekaecoc.imports import import_file

    for path in paths or ():
        import_file(user_path(path))


def given(values: Mapping[str, Any]) -> Flags:
    """The flags that have a value. Paths get ~ expanded, which shells leave in `--out=~/a`."""

    def expanded(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [expanded(one) for one in value]
        return user_path(value) if isinstance(value, Path) else value

    return {
        name: expanded(value)
        for name, value in values.items()
        if value is not False and value not in (None, ())
    }


def scheme_of(flags: Flags) -> "Scheme | Choice":
    """What the flags of a scheme ask for."""
    from wekaecoc.keywords import scheme_from

    keywords = among(flags, [*SCHEME, "options"])
    if "choose" in keywords:
        keywords["choose"] = [flags_in(text, "--choose") for text in keywords["choose"]]
    return scheme_from(keywords)


def flags_in(text: str, holder: str) -> Flags:
    """The flags in the text of --scheme or --choose, parsed as a command's are."""
    from wekaecoc.specs import split_options

    names = [name for name in SCHEME if name != "max_columns"]
    if holder == "--choose":  # A choice holds no choice.
        names = [name for name in names if not name.startswith("choose")]
    parser = typer.Typer(add_completion=False)
    parser.command(add_help_option=False)(takes(*names)(scheme_of))
    words, options = apart(split_options(text))
    lenient: dict[str, Any] = {"ignore_unknown_options": True, "allow_extra_args": True}
    try:
        parsed = typer.main.get_command(parser).make_context(holder, words, **lenient)
        unread = parsed.args
    except typer.TyperException as error:
        unread = [getattr(error, "option_name", "a value")]
    if unread:
        listed = ", ".join(FLAGS[name].spelling.split()[-1] for name in names)
        raise InputError(f"cannot read {unread[0]} in {holder} '{text}'; it takes {listed}")
    return given(parsed.params) | {"options": options}


def apart(words: list[str]) -> tuple[list[str], list[str]]:
    """The words ahead of any --, and the learner's options, which follow it."""
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end + 1 :]
