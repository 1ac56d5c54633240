"""Flags, each declared once, so that they mean the same in every command."""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import wekaecoc
from wekaecoc.cli.progress import progress_bar
from wekaecoc.cli.schemes import scheme_from
from wekaecoc.errors import InputError, user_path

if TYPE_CHECKING:
    from wekaecoc import Choice, Dataset, Runner, Scheme

LearnerOptions = Annotated[list[str], "what follows --"]

CODES, DECODERS, STRATEGIES, RULES = "{codes}", "{decoders}", "{strategies}", "{rules}"
VIEWS, PRESETS = "{views}", "A whole scheme: {presets}"
"""Filled in from the registries when a command's help is shown."""
DATA = "A CSV, Excel, Parquet, ARFF, KEEL or LibSVM file, or a bundled set."


def _text(flag: str, name: str, about: str) -> Any:
    return Option(*flag.split(), metavar=name, help=about)


Decoder = Annotated[str | None, _text("--decoder", "NAME", f"{DECODERS}.")]
Strategy = Annotated[str | None, _text("--strategy", "SPEC", f"{STRATEGIES}.")]
Reject = Annotated[str | None, _text("--reject", "SPEC", f"{RULES}.")]
Views = Annotated[str | None, _text("--views", "SPEC", f"Features for each column: {VIEWS}.")]
Learner = Annotated[
    str | None,
    _text(
        "-W --learner",
        "CLASS",
        "A WEKA classifier, or python:CLASS. Its options follow --.  [default: J48]",
    ),
]
MaxColumns = Annotated[int, _text("--max-columns", "N", "Refuse a longer code.")]
Seed = Annotated[int, _text("-s --seed", "N", "Seeds the folds and any random code.")]
Folds = Annotated[int | None, _text("-x --folds", "N", "Cross-validation folds.  [default: 10]")]
Test = Annotated[str | None, _text("-T --test", "DATA", "Test on these rows, with no folds.")]
Split = Annotated[
    float | None, _text("--split", "PERCENT", "Train on this share of the rows, and test the rest.")
]
PreserveOrder = Annotated[
    bool, Option("--preserve-order", help="With --split, do not shuffle: the first rows train.")
]
Groups = Annotated[
    str | None,
    _text("--groups", "ATTRIBUTE", "Never part rows that share its value. It is no feature."),
]
Filters = Annotated[
    list[str] | None,
    _text("--filter", '"CLASS OPTIONS"', "Fit a WEKA filter on the training rows. Repeatable."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Predictions = Annotated[
    Path | None, _text("--predictions", "FILE", "Write each row's class as CSV.")
]
Scores = Annotated[bool, Option("--scores", help="Add each class's score to the predictions.")]
Probabilities = Annotated[
    bool, Option("--probabilities", help="Give and measure each class's probability.")
]
Top = Annotated[int | None, _text("--top", "K", "Rank the K best classes, and measure them.")]
UnknownClasses = Annotated[
    bool, Option("--unknown-classes", help="A class that training never saw is right if rejected.")
]
Calibrate = Annotated[
    bool, Option("--calibrate", help="Fit the probabilities' temperature on held-out rows.")
]
Costs = Annotated[
    Path | None, _text("-m --costs", "FILE", "Price the errors: WEKA's cost file, or a CSV.")
]
LeastCost = Annotated[
    bool | None, Option("--least-cost", help="Predict the class of least expected cost.")
]
Out = Annotated[Path, _text("-o --out", "DIR", "The folder for tables, figures and the report.")]
MAX_COLUMNS = 100_000


def _import_each(paths: list[Path] | None) -> None:
    from wekaecoc.imports import import_file

    for path in paths or ():
        import_file(user_path(path))


Imports = Annotated[
    list[Path] | None,
    Option(
        "--import",
        metavar="FILE.py",
        help="Run this file, for its codes, decoders, rules, metrics and estimators. Repeatable.",
        callback=_import_each,
        is_eager=True,
    ),
]


@dataclass(kw_only=True)
class Source:
    data: Annotated[str | None, Argument(metavar="DATA", help=DATA, show_default=False)] = None
    train: Annotated[str | None, _text("-t", "DATA", "The same as DATA, as in WEKA.")] = None

    @property
    def name(self) -> str:
        if (self.data is None) == (self.train is None):
            raise InputError(
                "give one data set, as DATA or with -t; `wekaecoc datasets` lists some"
            )
        return self.data or self.train or ""


@dataclass(kw_only=True)
class Text:
    ignore: Annotated[
        list[str] | None, _text("--ignore", "ATTRIBUTES", "Leave out names or numbers: id,3,5-7.")
    ] = None
    encoding: Annotated[str, _text("--encoding", "NAME", "The files' text encoding.")] = "utf-8"
    separator: Annotated[
        str | None,
        _text("--separator", "CHAR", "A table's separator: ';', tab, space...  [default: found]"),
    ] = None
    decimal: Annotated[
        str | None, _text("--decimal", "CHAR", "A table's decimal mark.  [default: found]")
    ] = None
    no_header: Annotated[bool, Option("--no-header", help="A table's first line is a row.")] = False
    skip_lines: Annotated[
        int | None, _text("--skip-lines", "N", "Lines above a table.  [default: found]")
    ] = None
    skip_after_header: Annotated[
        int | None, _text("--skip-after-header", "N", "Lines below the header, such as units.")
    ] = None
    first_index: Annotated[
        int | None, _text("--first-index", "0|1", "Where a LibSVM file's indices start.")
    ] = None
    sheet: Annotated[str | None, _text("--sheet", "NAME", "A workbook's sheet.")] = None
    missing: Annotated[
        list[str] | None, _text("--missing", "WORD", "Read this as a missing value. May repeat.")
    ] = None
    unseen: Annotated[
        str | None,
        _text("--unseen", "error|missing", "For a feature's label that training never saw."),
    ] = None

    def load_like(
        self,
        source: str,
        like: "Dataset",
        ignore: list[str] | None = None,
        *,
        unknown_classes: bool = False,
    ) -> "Dataset":
        shared = {field.name for field in dataclasses.fields(Text)}
        options = {name: value for name, value in given(self).items() if name in shared}
        options["ignore"] = ignore or ()
        return wekaecoc.load(source, like=like, unknown_classes=unknown_classes, **options)


@dataclass(kw_only=True)
class Reading(Text):
    target: Annotated[
        str | None,
        _text("-c --class", "ATTRIBUTE", "A name, a number, first or last (the default)."),
    ] = None
    labels: Annotated[str | None, _text("--labels", "A,B,C", "Every class, in order.")] = None
    nominal: Annotated[
        list[str] | None, _text("--nominal", "ATTRIBUTES", "Read these columns as labels.")
    ] = None
    string: Annotated[
        list[str] | None, _text("--string", "COLUMNS", "Read these columns as text.")
    ] = None
    feature: Annotated[
        list[str] | None,
        _text("--feature", "COLUMNS", "Use these, though they seem to give the class away."),
    ] = None
    drop_empty_classes: Annotated[
        bool, Option("--drop-empty-classes", help="Remove class labels that have no rows.")
    ] = False

    def load(self, source: str) -> "Dataset":
        return wekaecoc.load(source, **given(self))


@dataclass(kw_only=True)
class Training:
    code: Annotated[
        str | None,
        _text(
            "--code", "SPEC", f"{CODES}.  [default: exhaustive up to 8 classes, then a BCH code]"
        ),
    ] = None
    views: Views = None
    preset: Annotated[str | None, _text("--preset", "NAME", f"{PRESETS}. Flags override it.")] = (
        None
    )
    learner: Learner = None
    filters: Filters = None
    max_columns: MaxColumns = MAX_COLUMNS
    seed: Seed = 1

    def scheme(self, options: list[str], **more: Any) -> "Scheme | Choice":
        """`more` holds the scheme's other flags, which not every command has."""
        own = {name: value for name, value in vars(self).items() if name != "seed"}
        return scheme_from(own | more, options)


@dataclass(kw_only=True)
class Choosing:
    choose: Annotated[
        list[str] | None,
        _text("--choose", '"FLAGS"', "A scheme for the training rows to choose from. Repeatable."),
    ] = None
    choose_by: Annotated[
        str | None, _text("--choose-by", "METRIC", "What picks the scheme.  [default: accuracy]")
    ] = None


@dataclass(kw_only=True)
class Deciding:
    decoder: Decoder = None
    strategy: Strategy = None
    reject: Reject = None
    least_cost: LeastCost = None


@dataclass(kw_only=True)
class Results:
    as_json: Json = False
    predictions: Predictions = None
    scores: Scores = False
    probabilities: Probabilities = False
    outputs: Annotated[
        Path | None, _text("--outputs", "FILE", "Write every column's probability as CSV.")
    ] = None
    top: Top = None
    unknown_classes: UnknownClasses = False
    full_report: Annotated[
        bool, Option("--full-report", help="Print whole tables, even above 30 classes.")
    ] = False

    def arguments(self) -> dict[str, Any]:
        """What the library must keep of each row."""
        kept = {"scores": self.scores, "probabilities": self.probabilities}
        asked = {"top": self.top, "unknown_classes": self.unknown_classes}
        return {**kept, "outputs": self.outputs is not None, **asked}


@dataclass(kw_only=True)
class Testing:
    test: Test = None
    folds: Folds = None
    split: Split = None
    preserve_order: PreserveOrder = False
    groups: Groups = None

    def arguments(
        self, data: "Dataset", reading: Reading, *, unknown_classes: bool = False
    ) -> dict[str, Any]:
        """The same for the library, with the test file loaded."""
        from wekaecoc.evaluation.groups import grouped_rows

        if self.folds is not None and self.test is not None:
            raise InputError("-T tests on a file and -x cross-validates; give one of them")
        if self.folds is not None and self.split is not None:
            raise InputError("--split tests once and -x cross-validates; give one of them")
        if self.test is None:
            return given(self)
        # The test rows need not have the groups' attribute, nor the training rows' values in it.
        features = grouped_rows(data, self.groups).data
        test = reading.load_like(self.test, features, unknown_classes=unknown_classes)
        return given(self) | {"test": test}


@dataclass(kw_only=True)
class Machine:
    jobs: Annotated[int | None, _text("--jobs", "N", "Threads.  [default: all cores]")] = None
    heap: Annotated[str | None, _text("--heap", "SIZE", "Java's memory limit, such as 8g.")] = None

    def __post_init__(self) -> None:
        if self.heap is not None:
            os.environ["WEKAECOC_HEAP"] = self.heap

    @contextmanager
    def runner(self) -> Iterator["Runner"]:
        settings = {name: value for name, value in vars(self).items() if name != "heap"}
        with progress_bar() as progress, wekaecoc.Runner(**settings, progress=progress) as runner:
            yield runner


@dataclass(kw_only=True)
class Local(Machine):
    stock_j48: Annotated[bool, Option("--stock-j48", help="Never use the tuned J48.")] = False


@dataclass(kw_only=True)
class Distributed(Local):
    cache: Annotated[Path | None, _text("--cache", "DIR", "Keep and reuse outputs here.")] = None
    scheduler: Annotated[
        str | None, _text("--scheduler", "ADDRESS", "Train on this Dask cluster.")
    ] = None


def given(group: object) -> dict[str, Any]:
    """The flags of a group that have a value."""
    return {name: value for name, value in vars(group).items() if value is not None}


def _expanded(value: Any) -> Any:
    """A flag's value, with ~ expanded in its paths. Shells leave it alone in `--out=~/results`."""
    if isinstance(value, list):
        return [_expanded(one) for one in value]
    return user_path(value) if isinstance(value, Path) else value


def spread(command: Callable[..., None], *, imports: bool) -> Callable[..., None]:
    """Shows Typer a command's dataclass parameters as their fields, and gathers them again.

    With `imports`, the command takes --import too.
    """
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        n: p.annotation for n, p in declared.items() if dataclasses.is_dataclass(p.annotation)
    }
    takes_options = [name for name, p in declared.items() if p.annotation is LearnerOptions]
    flat = [inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)]
    for name, parameter in declared.items():
        if name in groups:
            flat += inspect.signature(groups[name]).parameters.values()
        elif name not in takes_options:
            flat.append(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY))
    if imports:
        flat.append(flat[0].replace(name="imports", annotation=Imports, default=None))

    @functools.wraps(command)
    def call(context: typer.Context, imports: object = None, **values: Any) -> None:
        if context.obj and not takes_options:
            raise InputError(f"{command.__name__} takes no learner options after --")
        values = {name: _expanded(value) for name, value in values.items()}
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        command(**values, **dict.fromkeys(takes_options, context.obj))

    call.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return call
