"""wekaecoc compare"""

import re
import shlex
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from wekaecoc.cli import options as flags
from wekaecoc.cli.output import (
    Force,
    check_file,
    check_report,
    code_file,
    is_predictions,
    note_inputs,
    show_report,
)
from wekaecoc.cli.schemes import learner_words, scheme_from, scheme_in
from wekaecoc.errors import EcocError, InputError, argument, require, user_path

if TYPE_CHECKING:
    from wekaecoc.comparison.experiment import Experiment
    from wekaecoc.comparison.schemes import Given

Tests = Annotated[
    list[str] | None,
    Option("-T", "--test", metavar="DATA", help="Test on these rows. Once, or once per data set."),
]
_SCHEME_HELP = (
    'One of ours, as "--code ovo --decoder weka-vote", or a baseline, as "IBk -K 3" or '
    '"python:sklearn.svm.SVC C=10". A --name NAME inside it names it. '
    "Repeatable. With it, only the schemes that you name run."
)
_OVER_HELP = (
    "Repeat it all at each value: of noise (the share of wrong training labels), of rows (the "
    'share of training rows), or of a blank such as the n of --code "random:{{n}}". Repeatable.'
)


@dataclass(kw_only=True)
class Schemes(flags.Choosing):
    scheme: Annotated[list[str] | None, Option("--scheme", metavar="TEXT", help=_SCHEME_HELP)] = (
        None
    )
    code: Annotated[
        list[str] | None, Option("--code", metavar="SPEC", help=f"Repeatable: {flags.CODES}.")
    ] = None
    decoder: Annotated[
        list[str] | None,
        Option(
            "--decoder", metavar="NAME", help=f"Tried with each code. Repeatable: {flags.DECODERS}."
        ),
    ] = None
    views: flags.Views = None
    preset: Annotated[
        list[str] | None, Option("--preset", metavar="NAME", help=f"{flags.PRESETS}. Repeatable.")
    ] = None
    learner: flags.Learner = None

    def entries(self, options: list[str], max_columns: int) -> "dict[str, Given]":
        from wekaecoc.comparison.schemes import distinct_names, named, standard_schemes

        shared = {"learner": self.learner, "max_columns": max_columns}
        choosing = {"choose": self.choose, "choose_by": self.choose_by, "views": self.views}
        choice = [scheme_from(shared | choosing, options)] if self.choose or self.choose_by else []
        if self.scheme:
            if self.code or self.decoder or self.views or self.preset:
                raise InputError(
                    "with --scheme, put --code and --decoder inside it, as well as --views and "
                    '--preset: --scheme "--code ovo"'
                )
            pairs = [
                *(_parsed(one, shared, options) for one in self.scheme),
                *named(choice).items(),
            ]
            names = distinct_names(name for name, _ in pairs)
            return {name: entry for name, (_, entry) in zip(names, pairs, strict=True)}
        learner = learner_words(self.learner, options)
        chosen = self.code or (), self.decoder or ()
        entries = standard_schemes(learner, *chosen, max_columns, self.views)
        shared |= {"views": self.views}
        presets = [scheme_from(shared | {"preset": p}, options) for p in self.preset or ()]
        return entries | named([*presets, *choice])


@dataclass(kw_only=True)
class Testing(flags.Testing):
    test: Tests = None  # type: ignore[assignment]


@dataclass(kw_only=True)
class Design:
    metric: Annotated[
        str | None,
        Option(
            "--metric",
            metavar="NAME",
            help="What is tested and ranked: {metrics}.  [default: accuracy]",
        ),
    ] = None
    over: Annotated[list[str] | None, Option("--over", metavar="NAME=V,V", help=_OVER_HELP)] = None
    filters: flags.Filters = None
    probabilities: flags.Probabilities = False
    top: flags.Top = None
    unknown_classes: flags.UnknownClasses = False
    calibrate: flags.Calibrate = False
    costs: flags.Costs = None
    least_cost: flags.LeastCost = None
    predictions: flags.Predictions = None
    runs: Annotated[
        int | None, Option("--runs", metavar="N", help="Repeat the cross-validation.  [default: 1]")
    ] = None
    seed: Annotated[
        int | None, Option("-s", "--seed", metavar="N", help="The first run's seed.  [default: 1]")
    ] = None
    baseline: Annotated[
        str | None,
        Option(
            "--baseline", metavar="NAME", help="A scheme's name or place.  [default: the first]"
        ),
    ] = None
    significance: Annotated[
        float | None,
        Option("--significance", metavar="P", help="The test's level.  [default: 0.05]"),
    ] = None


def _parsed(text: str, shared: dict[str, Any], options: list[str]) -> "tuple[str, Given]":
    """A scheme with its name. One of ours starts with a flag. Anything else is a baseline."""
    from wekaecoc.comparison.schemes import named
    from wekaecoc.specs import split_options

    words, name = split_options(text), ""
    if places := [n for n, word in enumerate(words) if word.partition("=")[0] == "--name"]:
        _, is_joined, name = words.pop(places[0]).partition("=")
        name = words.pop(places[0]) if not is_joined and places[0] < len(words) else name
        require(
            name and words and not name.startswith("--") and len(places) == 1,
            f"cannot read --scheme '{text}'; give one --name NAME beside a scheme",
        )
        text = shlex.join(words)
    is_ours = words and words[0].startswith("-")
    scheme = scheme_in(text, "--scheme", shared, options) if is_ours else words
    ((described, entry),) = named([scheme]).items()
    return name or described, entry


def _swept(texts: list[str]) -> dict[str, list[str | float]]:
    """Each name's values. What looks like a number is one."""

    def value(word: str) -> str | float:
        if re.fullmatch(r"-?\d+", word):
            return int(word)
        return float(word) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) else word

    over = {}
    for text in texts:
        name, _, values = map(str.strip, text.partition("="))
        if not values or name in over:
            raise InputError(f"cannot read --over {text}; give each name once, as in noise=0,0.2")
        over[name] = [value(word.strip()) for word in values.split(",")]
    return over


def _experiment(
    data: list[str], schemes: Schemes, reading: flags.Reading, options: list[str], max_columns: int
) -> "Experiment":
    from wekaecoc.comparison.experiment import DataFiles, Experiment

    if not any(name.lower().endswith(".toml") for name in data):
        sources = [DataFiles(name, flags.given(reading)) for name in data]
        entries = schemes.entries(options, max_columns)
        return Experiment(sources, entries, {"max_columns": max_columns})
    defaults = (Schemes(), flags.Reading(), flags.MAX_COLUMNS)
    if len(data) > 1 or options or (schemes, reading, max_columns) != defaults:
        raise InputError("an experiment file names its own data and schemes; give it alone")
    return Experiment.read(user_path(data[0]))


def _with_flags(experiment: "Experiment", testing: Testing, design: Design) -> "Experiment":
    """A flag that is given takes the place of what an experiment's file says."""
    every_flag = flags.given(testing) | flags.given(design)
    given = {name: value for name, value in every_flag.items() if value is not False}
    ways = [argument(name) for name in ("test", "split", "folds") if name in given]
    if len(ways) > 1:
        raise InputError(f"{' and '.join(ways)} are different ways to test; give one of them")
    data, options = experiment.data, experiment.options
    if ways:
        tests = given.pop("test", [None])
        if len(tests) not in (1, len(data)):
            raise InputError("give -T once, or once for each data set")
        data = [replace(files, test=test) for files, test in zip(data, cycle(tests))]
        options = {
            k: v for k, v in options.items() if k not in ("folds", "split", "preserve_order")
        }
    if "over" in given:
        given["over"] = options.get("over", {}) | _swept(given["over"])
    for_each = {name: given.pop(name) for name in ("groups", "costs") if name in given}
    data = [replace(files, **for_each) for files in data]
    return replace(experiment, data=data, options=options | given)


def compare(
    data: Annotated[
        list[str], Argument(metavar="DATA...", help=f"{flags.DATA} Or one experiment, in TOML.")
    ],
    schemes: Schemes,
    testing: Testing,
    design: Design,
    reading: flags.Reading,
    machine: flags.Distributed,
    options: flags.LearnerOptions,
    max_columns: flags.MaxColumns = flags.MAX_COLUMNS,
    out: flags.Out = Path("results"),
    as_json: flags.Json = False,
    force: Force = False,
) -> None:
    """Run schemes beside WEKA's own, and test the differences.

    By default these are the learner alone, WEKA's four MultiClassClassifier methods, their twins,
    and three of ours. --code and --decoder take the place of those three.

    \b
    Example:
      wekaecoc compare glass zoo --runs 2 --code ovo --code ternary:3
    """
    from wekaecoc.comparison.compare import UnwrittenReport
    from wekaecoc.comparison.schemes import schemes_in
    from wekaecoc.comparison.sweeps.blanks import blanks_in

    experiment = _experiment(data, schemes, reading, options, max_columns)
    experiment = _with_flags(experiment, testing, design)
    inputs = [
        *data,
        *(path for one in experiment.data for path in (one.source, one.test, one.costs)),
    ]
    codes = [one.code for one in schemes_in(experiment.schemes.values())]
    inputs += [code_file(code) for code in codes if not blanks_in(code)]
    note_inputs(inputs)
    check_report(out, "compare", force)
    check_file(design.predictions, is_predictions, force)
    try:
        with machine.runner() as runner:
            report = experiment.run(runner, out)
    except UnwrittenReport as error:
        print(error.report.to_json() if as_json and error.report else error.report, flush=True)
        raise
    show_report(report, as_json, out, written=True)
    if crashed := report.settings["crashed"]:
        raise EcocError(f"an exception stopped {', '.join(crashed)}; the report has its message")
