"""The two papers' studies, run again."""

import os
from collections.abc import Sequence
from pathlib import Path

from wekaecoc.errors import require, user_path, whole_number
from wekaecoc.execution.runner import Runner
from wekaecoc.reporting.report import Report, write_report
from wekaecoc.studies import quickecoc, reject
from wekaecoc.studies.setup import Setup

_STUDIES = {"quickecoc": quickecoc.run, "reject": reject.run}


def replicate(
    study: str,
    *,
    data: "str | os.PathLike[str] | None" = None,
    only: str | Sequence[str] = (),
    tables: str | Sequence[str] = (),
    seed: int = 1,
    out: "str | os.PathLike[str] | None" = None,
    runner: Runner | None = None,
) -> Report:
    """Runs a paper's study again, and sets its results beside the published ones.

    Parameters
    ----------
    study : {"quickecoc", "reject"}
        Park and Fürnkranz's early stopping, or Marrocco, Simeone and Tortorella's reject rules.
    data : str or path, optional
        A folder that holds NAME.arff for each data set. By default, the bundled sets.
    only : str or list of str, optional
        The data sets to run. By default, all of the study's.
    tables : str or list of str, optional
        Of "quickecoc": "ternary", "bch", "sparsity", "decoders", "further-exhaustive",
        "further-random" or "time". By default, all; but `only` leaves out "time", whose data are
        generated.
    seed : int, default 1
        Seeds the folds, and any random code.
    out : str or path, optional
        A folder for the report. It is also written once before the longest part of the work.
    runner : Runner, optional
        Where the work runs. It changes no result but the seconds.

    Returns
    -------
    Report

    Raises
    ------
    InputError
        If the study, a data set or a table is unknown, or a file cannot be read.

    Examples
    --------
    >>> report = wekaecoc.replicate("quickecoc", only="vehicle", tables="ternary")
    >>> report.name, report.tables[0].name
    ('quickecoc', 'ternary')
    """
    require(study in _STUDIES, f"unknown study '{study}'; choose from {', '.join(_STUDIES)}")
    only, tables = ([names] if isinstance(names, str) else list(names) for names in (only, tables))
    with runner or Runner() as opened:
        folder = None if data is None else user_path(data)
        setup = Setup(folder, only, tables, whole_number(seed, "seed"), opened)
        written: list[Path] = []
        for report in _STUDIES[study](setup):
            if out is not None:
                written = write_report(report, user_path(out), written)
    return report
