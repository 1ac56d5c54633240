"""wekaecoc replicate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wekaecoc
from wekaecoc.cli import options as flags
from wekaecoc.cli.output import Force, check_report, show_report

_TABLES = "ternary, bch, sparsity, decoders, further-exhaustive, further-random or time"


def replicate(
    study: Annotated[str, Argument(metavar="STUDY", help="quickecoc or reject.")],
    machine: flags.Distributed,
    data: Annotated[
        Path | None,
        Option("--data", metavar="DIR", help="Read NAME.arff from here, not the bundle."),
    ] = None,
    only: Annotated[
        list[str] | None, Option("--only", metavar="NAMES", help="Run these data sets: zoo,glass.")
    ] = None,
    table: Annotated[
        list[str] | None, Option("--table", metavar="NAMES", help=f"Of quickecoc: {_TABLES}.")
    ] = None,
    seed: flags.Seed = 1,
    out: flags.Out = Path("results"),
    as_json: flags.Json = False,
    force: Force = False,
) -> None:
    """Run a paper's study, beside its published results.

    \b
    Example:
      wekaecoc replicate quickecoc --only zoo --table ternary
    """
    check_report(out, study, force)
    sets, tables = (",".join(names).split(",") if names else [] for names in (only, table))
    with machine.runner() as runner:
        report = wekaecoc.replicate(
            study, data=data, only=sets, tables=tables, seed=seed, out=out, runner=runner
        )
    show_report(report, as_json, out, written=True)
