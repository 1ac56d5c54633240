"""wekaecoc evaluate, curve and diagnose: one scheme on the folds of one data set."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import wekaecoc
from wekaecoc.cli import options, output
from wekaecoc.cli.options import Flags, among, scheme_of, source_of, takes
from wekaecoc.cli.progress import runner_for

if TYPE_CHECKING:
    from wekaecoc import Choice, Report, Scheme

_Result = TypeVar("_Result")
_SHARED = *options.SOURCE, *options.READING, *options.TESTING, *options.RUNNING, "imports"


def _scheme(flags: Flags) -> "Scheme | Choice":
    """The scheme, once the flags are checked and the files that they read are noted."""
    scheme = scheme_of(flags)
    options.check_one_way_to_test(flags)
    output.note_inputs([flags | {"data": source_of(flags)}], [scheme])
    return scheme


def _run(
    work: Callable[..., _Result], scheme: "Scheme | Choice", flags: Flags, **more: Any
) -> _Result:
    from wekaecoc.keywords import read_data

    reading = among(flags, [*options.READING, "test", "groups", "unknown_classes"])
    with runner_for(flags) as runner:
        data, test = read_data(source_of(flags), **reading)
        testing = among(flags, options.TESTING) | {"test": test}
        return work(data, scheme, **testing, **more, runner=runner)


def _report(work: Callable[..., "Report"], flags: Flags) -> None:
    scheme, folder = _scheme(flags), flags.get("out", Path("results"))
    output.check_report(folder, work.__name__, flags)
    output.show_report(_run(work, scheme, flags), folder, flags)


@takes(*_SHARED, *options.SCHEME, *options.RESULTS, "options", "costs")
def evaluate(**flags: Any) -> None:
    """Cross-validate a scheme, or test it on a file.

    The decoder is likelihood, unless given. For the best accuracy, add --preset accurate.

    \b
    Example:
      wekaecoc evaluate glass --code ovo -W J48 -- -C 0.1
    """
    scheme = _scheme(flags)
    output.check_results(flags)
    asked = among(flags, [*options.ASKED, "costs"]) | {"outputs": "outputs" in flags}
    output.show_evaluation(_run(wekaecoc.evaluate, scheme, flags, **asked), flags)


@takes(*_SHARED, *options.TRAINING, *options.REPORT, "decoder", "calibrate", "choose", "choose_by")
def curve(**flags: Any) -> None:
    """Draw error-reject curves, and a reliability diagram.

    \b
    Example:
      wekaecoc curve glass --out results
    """
    _report(wekaecoc.curve, flags)


@takes(*_SHARED, *options.TRAINING, *options.REPORT, "decoder")
def diagnose(**flags: Any) -> None:
    """Show what limits a code: its columns, its distances or its length.

    \b
    Example:
      wekaecoc diagnose glass --code dense --out results
    """
    _report(wekaecoc.diagnose, flags)
