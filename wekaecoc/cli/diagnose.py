"""wekaecoc diagnose"""

from pathlib import Path

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.output import Force, check_report, code_files, note_inputs, show_report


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
    force: Force = False,
) -> None:
    """Show what limits a code: its columns, its distances or its length.

    \b
    Example:
      wekaecoc diagnose glass --code dense --out results
    """
    scheme = training.scheme(options, decoder=decoder)
    note_inputs([source.name, testing.test, *code_files(scheme)])
    check_report(out, "diagnose", force)
    with machine.runner() as runner:
        data = reading.load(source.name)
        split = testing.arguments(data, reading)
        report = wekaecoc.diagnose(data, scheme, **split, seed=training.seed, runner=runner)
    show_report(report, as_json, out)
