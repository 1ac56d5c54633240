"""wekaecoc evaluate"""

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.output import Force, check_results, code_files, note_inputs, show_evaluation


def evaluate(
    source: flags.Source,
    testing: flags.Testing,
    training: flags.Training,
    choosing: flags.Choosing,
    deciding: flags.Deciding,
    reading: flags.Reading,
    machine: flags.Distributed,
    options: flags.LearnerOptions,
    results: flags.Results,
    calibrate: flags.Calibrate = False,
    costs: flags.Costs = None,
    force: Force = False,
) -> None:
    """Cross-validate a scheme, or test it on a file.

    The decoder is likelihood and the strategy fastest, unless given.

    \b
    Example:
      wekaecoc evaluate glass --code ternary:3 -W J48 -- -C 0.1
    """
    scheme = training.scheme(
        options, **vars(choosing), **flags.given(deciding), calibrate=calibrate
    )
    note_inputs([costs, source.name, testing.test, *code_files(scheme)])
    check_results(results, force)
    with machine.runner() as runner:
        data = reading.load(source.name)
        split = testing.arguments(data, reading, unknown_classes=results.unknown_classes)
        result = wekaecoc.evaluate(
            data,
            scheme,
            **split,
            seed=training.seed,
            **results.arguments(),
            costs=costs,
            runner=runner,
        )
    show_evaluation(result, results)
