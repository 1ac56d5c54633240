"""wekaecoc compare and replicate: several schemes on several data sets."""

import re
import shlex
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import wekaecoc
from wekaecoc.cli import options, output
from wekaecoc.cli.options import Flag, Flags, among, flags_in, scheme_of, takes
from wekaecoc.cli.progress import runner_for
from wekaecoc.errors import EcocError, require, user_path

if TYPE_CHECKING:
    from wekaecoc.comparison.experiment import Experiment
    from wekaecoc.comparison.schemes import Given

_SHARED = "learner", "options", "max_columns"
"""What goes into every scheme of ours."""
_PAIRED = "code", "decoder", "views", "preset"
_SCHEMES = "scheme", "choose", "choose_by", *_PAIRED, *_SHARED
_DESIGN = (
    *options.SECTIONS["Test"],
    "filters",
    "calibrate",
    "least_cost",
    "probabilities",
    "top",
    "predictions",
)
"""The flags that may override an experiment file."""


def _schemes(flags: Flags) -> "dict[str, Given]":
    from wekaecoc.comparison.experiment import by_name
    from wekaecoc.comparison.schemes import ACCURATE, named, standard_schemes
    from wekaecoc.specs import split_options

    shared = among(flags, [*_SHARED, "views"])
    choosing = among(flags, ["choose", "choose_by"])
    choices = [scheme_of(shared | choosing)] if choosing else []
    if "scheme" in flags:
        require(
            not among(flags, _PAIRED),
            "with --scheme, put --code and --decoder inside it, as well as --views and "
            '--preset: --scheme "--code ovo"',
        )
        return by_name(
            [*(_parsed(text, shared) for text in flags["scheme"]), *named(choices).items()]
        )
    learner = [*split_options(flags.get("learner", "J48")), *flags.get("options", ())]
    pairs = flags.get("code", ()), flags.get("decoder", ())
    standard = standard_schemes(learner, *pairs, **among(flags, ["max_columns", "views"]))
    presets = [scheme_of(shared | {"preset": name}) for name in flags.get("preset", ())]
    if "accurate" in flags.get("preset", ()):
        standard.pop(ACCURATE, None)
    return standard | named([*presets, *choices])


def _parsed(text: str, shared: Flags) -> "tuple[str, Given]":
    """A scheme with its name. One of ours starts with a flag. Anything else is a baseline."""
    from wekaecoc.comparison.schemes import named
    from wekaecoc.keywords import merged
    from wekaecoc.specs import split_options

    words, name = split_options(text), ""
    if indices := [n for n, word in enumerate(words) if word.partition("=")[0] == "--name"]:
        _, is_joined, name = words.pop(indices[0]).partition("=")
        if not is_joined and indices[0] < len(words):
            name = words.pop(indices[0])
        require(
            name and words and not name.startswith("--") and len(indices) == 1,
            f"cannot read --scheme '{text}'; give one --name NAME beside a scheme",
        )
        text = shlex.join(words)
    is_ours = words and words[0].startswith("-")
    scheme = scheme_of(merged(shared, flags_in(text, "--scheme"))) if is_ours else words
    ((description, entry),) = named([scheme]).items()
    return name or description, entry


def _swept(texts: list[str]) -> dict[str, list[str | float]]:
    """Each name's values. A word that reads as a number is one."""

    def value(word: str) -> str | float:
        if re.fullmatch(r"-?\d+", word):
            return int(word)
        return float(word) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) else word

    over: dict[str, list[str | float]] = {}
    for text in texts:
        name, _, values = map(str.strip, text.partition("="))
        require(
            values and name not in over,
            f"cannot read --over {text}; give each name once, as in noise=0,0.2",
        )
        over[name] = [value(word.strip()) for word in values.split(",")]
    return over


def _experiment(data: list[str], flags: Flags) -> "Experiment":
    """The data and the schemes, from the flags or from a file."""
    from wekaecoc.comparison.experiment import read_experiment

    if not any(name.lower().endswith(".toml") for name in data):
        items = [{"path": name, **among(flags, options.READING)} for name in data]
        return {"data": items, "schemes": _schemes(flags), **among(flags, ["max_columns"])}
    require(
        len(data) == 1 and not among(flags, [*_SCHEMES, *options.READING]),
        "an experiment file names its own data and schemes; give it alone",
    )
    return read_experiment(user_path(data[0]))


def _override(experiment: "Experiment", design: Flags) -> None:
    """A flag that is given takes the place of what an experiment's file says."""
    options.check_one_way_to_test(design)
    items = experiment["data"]
    if among(design, ["test", "split", "folds"]):
        tests = design.pop("test", [None])
        require(len(tests) in (1, len(items)), "give -T once, or once for each data set")
        for item, test in zip(items, cycle(tests)):
            item["test"] = test
        for name in ("folds", "split", "preserve_order"):
            experiment.pop(name, None)
    if "over" in design:
        design["over"] = experiment.get("over", {}) | _swept(design["over"])
    for_each = {name: design.pop(name) for name in ("groups", "costs") if name in design}
    for item in items:
        item |= for_each
    experiment |= design


@takes(
    *options.READING,
    *_SCHEMES,
    *_DESIGN,
    *options.REPORT,
    *options.RUNNING,
    "imports",
    data=Flag("", "DATA...", f"{options.DATA} Or one experiment, in TOML.", list[str]),
    test=Flag("-T --test", "DATA", "Test on these rows. Once, or once per data set.", list[str]),
    seed=Flag("-s --seed", "N", "The first run's seed.  [default: 1]", int),
    code=Flag("--code", "SPEC", "Repeatable: {codes}.", list[str]),
    decoder=Flag("--decoder", "NAME", "Tried with each code. Repeatable: {decoders}.", list[str]),
    preset=Flag("--preset", "NAME", "A whole scheme: {presets}. Repeatable.", list[str]),
)
def compare(data: list[str], out: Path = Path("results"), **flags: Any) -> None:
    """Run schemes beside WEKA's own, and test the differences.

    By default these are the learner alone, WEKA's four MultiClassClassifier methods, their twins,
    the default scheme, two others, and the accurate preset. --code and --decoder take the place of
    the last four.

    \b
    Example:
      wekaecoc compare glass zoo --runs 2 --code ovo --code ternary:3
    """
    from wekaecoc.comparison.compare import UnwrittenReport
    from wekaecoc.comparison.experiment import run

    experiment = _experiment(data, flags)
    _override(experiment, among(flags, _DESIGN))
    output.note_inputs(experiment["data"], experiment["schemes"].values())
    output.check_report(out, "compare", flags)
    output.check_file(flags.get("predictions"), output.is_predictions, flags)
    try:
        with runner_for(flags) as runner:
            report = run(experiment, runner, out)
    except UnwrittenReport as error:
        if error.report:
            output.print_report(error.report, flags)
        raise
    output.show_report(report, out, flags, written=True)
    if crashed := cast(list[str], report.settings["crashed"]):
        raise EcocError(f"an exception stopped {', '.join(crashed)}; the report has its message")


_TABLES = "ternary, bch, sparsity, decoders, further-exhaustive, further-random or time"


@takes(
    *options.REPORT,
    *options.RUNNING,
    "seed",
    study=Flag("", "STUDY", "quickecoc or reject."),
    data=Flag("--data", "DIR", "Read NAME.arff from here, not the bundle.", Path),
    only=Flag("--only", "NAMES", "Run these data sets: zoo,glass.", list[str]),
    tables=Flag("--table", "NAMES", f"Of quickecoc: {_TABLES}.", list[str]),
)
def replicate(study: str, out: Path = Path("results"), **flags: Any) -> None:
    """Run a paper's study, beside its published results.

    \b
    Example:
      wekaecoc replicate quickecoc --only zoo --table ternary
    """
    output.check_report(out, study, flags)
    arguments = among(flags, ["data", "seed"])
    for name, lists in among(flags, ["only", "tables"]).items():
        arguments[name] = ",".join(lists).split(",")
    with runner_for(flags) as runner:
        report = wekaecoc.replicate(study, **arguments, out=out, runner=runner)
    output.show_report(report, out, flags, written=True)
