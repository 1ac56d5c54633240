"""wekaecoc curve"""

from pathlib import Path

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.output import Force, check_report, code_files, note_inputs, show_report


def curve(
    source: flags.Source,
    testing: flags.Testing,
    training: flags.Training,
    choosing: flags.Choosing,
    reading: flags.Reading,
    machine: flags.Distributed,
    options: flags.LearnerOptions,
    decoder: flags.Decoder = None,
    calibrate: flags.Calibrate = False,
    out: flags.Out = Path("results"),
    as_json: flags.Json = False,
    force: Force = False,
) -> None:
    """Draw error-reject curves, and a reliability diagram.

    \b
    Example:
      wekaecoc curve glass --out results
    """
    scheme = training.scheme(options, **vars(choosing), decoder=decoder, calibrate=calibrate)
    note_inputs([source.name, testing.test, *code_files(scheme)])
    check_report(out, "curve", force)
    with machine.runner() as runner:
        data = reading.load(source.name)
        split = testing.arguments(data, reading)
        report = wekaecoc.curve(data, scheme, **split, seed=training.seed, runner=runner)
    show_report(report, as_json, out)
