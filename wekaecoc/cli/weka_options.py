"""The options of WEKA's command line. Each one works, or is answered with our equivalent.

WEKA writes long options with one dash, which a parser would read as `-s` and `plit-percentage`.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from wekaecoc.errors import InputError

SPELLINGS = {
    "-split-percentage": "--split",
    "-preserve-order": "--preserve-order",
    "-help": "--help",
}
"""WEKA's names for our flags."""

ALREADY_SO = ("-v", "-o", "-i", "-no-predictions", "-force-batch-training")
"""Switches that ask `evaluate` for what it does anyway."""

_PREDICTIONS = "use --predictions FILE, with --probabilities for each class's probability"
_TREES = "`wekaecoc show MODEL --column N` prints a dichotomizer of a model from `wekaecoc train`"
_THRESHOLDS = (
    "--predictions FILE --probabilities writes what a ROC curve needs, "
    "and `wekaecoc curve` draws errors against rejects"
)
_FOR_THE_LEARNER = "give it to the learner, after --"
_AS_A_BASELINE = "give that MultiClassClassifier to `wekaecoc compare --scheme`"
_HELP = "use --help"
_ITERATIONS = "a saved model is not trained further; run `wekaecoc train` again"

ADVICE = {
    **dict.fromkeys(("-p", "-distribution", "-classifications"), _PREDICTIONS),
    **dict.fromkeys(("-g", "-output-models-for-training-splits"), _TREES),
    **dict.fromkeys(("-threshold-file", "-threshold-label"), _THRESHOLDS),
    **dict.fromkeys(("-synopsis", "-info"), _HELP),
    **dict.fromkeys(("-continue-iterating", "-clean-up"), _ITERATIONS),
    **dict.fromkeys(
        ("-output-debug-info", "-do-not-check-capabilities", "-num-decimal-places", "-batch-size"),
        _FOR_THE_LEARNER,
    ),
    **dict.fromkeys(
        ("-toggle", "-do-not-output-per-class-statistics"),
        "the report has fixed parts; pick figures from --json",
    ),
    **dict.fromkeys(ALREADY_SO, "only `wekaecoc evaluate` takes it, so leave it out"),
    "-d": "save a model with `wekaecoc train DATA -o MODEL`",
    "-l": "use a saved model with `wekaecoc predict MODEL DATA`",
    "-no-cv": "-T and --split never cross-validate; to test on the training rows, give them to -T",
    "-k": "--probabilities reports the log loss",
    "-r": "--predictions FILE --probabilities writes what the margins need",
    "-z": "no source code is written; `wekaecoc export MODEL -o FILE.model` gives Java a model",
    "-xml": "keep options in a TOML experiment file, for `wekaecoc compare`",
    "-F": 'use --filter "CLASS OPTIONS"',
    "-doNotCheckForModifiedClassAttribute": "a --filter must leave the class attribute as it is",
    "-S": "weka-random draws as -S 1 does; for other codes, use --code random:N with -s SEED, "
    f"or {_AS_A_BASELINE}",
}

_METHOD_OPTIONS = ("-M", "-R", "-L", "-P")


def _twin(words: Sequence[str]) -> str:
    """Advice on the options of MultiClassClassifier that choose its method."""
    from wekaecoc.learners import learner_for
    from wekaecoc.learners.twins import twin_of

    values = dict(pairwise([*words, ""]))
    method = values.get("-M", "3" if "-P" in words else "1" if "-R" in words else "2")
    options = ["-M", method, "-R", values.get("-R") or "2", *({"-L", "-P"} & {*words})]
    twin = None
    with suppress(InputError):
        twin = twin_of(learner_for(["MultiClassClassifier", *options])) if method else None
    if twin is None:
        return "choose a method with --code and --decoder; a learner's own options follow --"
    learner = "" if "-W" in words else " -W Logistic"  # WEKA's default, where ours is J48.
    advice = (
        f"for MultiClassClassifier's -M {method}, use --code {twin.code} --decoder {twin.decoder}"
    )
    advice += f"{learner}; a learner's own options follow --"
    if (seed := values.get("-S") or "1") != "1":
        advice += f"; that twin draws as -S 1 does, so for -S {seed}, {_AS_A_BASELINE}"
    return advice


def _check_dashes(words: Sequence[str], flags: Mapping[str, bool]) -> None:
    """Refuses a learner's options that lack the -- ahead of them.

    MultiClassClassifier has some of their letters too. After -W, those are taken for the learner's
    if they stand beside a letter that it lacks, or if the method is already chosen.
    """
    names = [
        word.partition("=")[0] for before, word in pairwise(["", *words]) if not flags.get(before)
    ]
    start = next((n for n, name in enumerate(names) if name in ("-W", "--learner")), 0)
    letters = [name for name in names[start:] if re.fullmatch("-[A-Z]", name) and name not in flags]
    has_method = {"--code", "--decoder", "--preset"} & {*names} and {"-W", "--learner"} & {*names}
    if "-W" in flags and letters and (has_method or {*letters} - {*_METHOD_OPTIONS, *ADVICE}):
        raise InputError(f"{letters[0]} seems to be the learner's; put its options last, after --")


def check_command(words: Sequence[str]) -> None:
    """Refuses a command line that starts as WEKA's do, with a class or an option."""
    first = words[0] if words else ""
    is_option = first.startswith("-") and first not in ("-h", "-help", "--help", "--version")
    if is_option or first.lstrip(".").startswith(("weka.", "MultiClassC", "FilteredC")):
        raise InputError(
            f"start with a command in place of {first}, as in "
            "`wekaecoc evaluate -t DATA -W LEARNER`; --help lists the commands"
        )


def translated(command: str, words: Sequence[str], flags: Mapping[str, bool]) -> list[str]:
    """A command's words, with WEKA's options in our spelling.

    Parameters
    ----------
    command : str
    words : list of str
        What follows the command, up to any `--`.
    flags : dict
        The command's own flags, each with whether it takes a value. They come first.

    Returns
    -------
    list of str

    Raises
    ------
    InputError
        For an option of WEKA's that has another form here, or a long flag with one dash.

    Examples
    --------
    >>> translated("evaluate", ["-v", "-split-percentage", "66"], {"--split": True})
    ['--split', '66']
    """
    _check_dashes(words, flags)
    result, is_value = [], False
    for word in words:
        if not is_value and word not in flags:
            if command == "evaluate" and word in ALREADY_SO:
                continue
            if word in SPELLINGS and SPELLINGS[word] not in flags:
                raise InputError(f"{command} takes no {word}; `wekaecoc evaluate` does")
            if word.rpartition(".")[2] == "MultiClassClassifier":
                advice = _twin(words if "-M" in words else [*words, "-M", "0"])  # WEKA's default.
                raise InputError(f"leave out {word}; {advice}")
            if word in ADVICE or word in _METHOD_OPTIONS:
                advice = ADVICE.get(word) or _twin(words)
                raise InputError(f"{word} is an option of WEKA's; {advice}")
            lacks_a_dash = word.startswith("-") and f"-{word.partition('=')[0]}" in flags
            if lacks_a_dash and word not in SPELLINGS:
                raise InputError(f"write -{word}, with two dashes")
            word = SPELLINGS.get(word, word)
            if re.match(r"-[sx][a-zA-Z]", word):  # Both take a number, so this is neither.
                raise InputError(f"no such option: {word}; a learner's own options follow --")
        is_value = not is_value and flags.get(word, False)
        result.append(word)
    return result
