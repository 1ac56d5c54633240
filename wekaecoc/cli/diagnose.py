"""wekaecoc diagnose"""

from pathlib import Path

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.output import check_report, code_files, show_report


def diagnose(
    *,
    source: flags.Source,
    testing: flags.Testing,
    training: flags.Training,
    decoder: flags.Decoder = None,
    reading: flags.Reading,
    machine: flags.Distributed,
    options: flags.LearnerOptions,
    out: flags.Out = Path("results"),
    as_json: flags.Json = False,
) -> None:
    """Show what limits a code: its columns, its distances or its length.

    \b
    Example:
      wekaecoc diagnose glass --code dense --out results
    """
    scheme = training.scheme(options, decoder=decoder)
    check_report(out, "diagnose", [source.name, testing.test, *code_files(scheme)])
    with machine.runner() as runner:
        data = reading.load(source.name)
        split = testing.arguments(data, reading)
        report = wekaecoc.diagnose(data, scheme, **split, seed=training.seed, runner=runner)
    show_report(report, as_json, out)
