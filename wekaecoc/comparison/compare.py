"""`compare`: schemes on the same splits of each data set, and the report of their differences."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wekaecoc.codes import MAX_COLUMNS
from wekaecoc.comparison.records import prediction_rows
from wekaecoc.comparison.report import make_report
from wekaecoc.comparison.results import Results
from wekaecoc.comparison.running import Comparison, Progress
from wekaecoc.comparison.schemes import (
    Entry,
    Ours,
    find_baseline,
    named,
    recorded,
    schemes_in,
    standard_schemes,
)
from wekaecoc.comparison.sweeps import Over, checked_over, make_points, schemes_at
from wekaecoc.comparison.tasks import Task, make_tasks
from wekaecoc.errors import EcocError, argument, require, user_path, whole_number
from wekaecoc.evaluation.groups import Groups
from wekaecoc.evaluation.splits import Folds
from wekaecoc.execution.runner import Runner
from wekaecoc.files import check_folder, check_writable
from wekaecoc.jvm.bridge import about
from wekaecoc.learners import learner_for
from wekaecoc.learners.learner import filter_words
from wekaecoc.metrics import Metric
from wekaecoc.reporting.report import Report, write_report
from wekaecoc.reporting.table import write_columns


class UnwrittenReport(EcocError):
    """A comparison ended, but its files could not be written. `report` holds its results."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report


def compare(
    data: object,
    schemes: Sequence[object] | Mapping[str, object] | None = None,
    *,
    runs: int = 1,
    folds: Folds = 10,
    seed: int = 1,
    baseline: str | int = 1,
    significance: float = 0.05,
    max_columns: int = MAX_COLUMNS,
    metric: str | Metric | Callable[..., Any] = "accuracy",
    test: object = None,
    split: float | None = None,
    preserve_order: bool = False,
    groups: Groups | Mapping[str, Groups] = None,
    filters: str | Sequence[Any] = (),
    probabilities: bool = False,
    calibrate: bool = False,
    costs: object = None,
    least_cost: bool = False,
    predictions: "bool | str | os.PathLike[str]" = False,
    out: "str | os.PathLike[str] | None" = None,
    runner: Runner | None = None,
    over: Over | None = None,
    top: int | None = None,
    unknown_classes: bool = False,
) -> Report:
    """Runs schemes on the same splits of one data set or several, and tests the differences.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes, or a list of them
    schemes : list, or dict by name, optional
        Each is a `Scheme`, a `Choice`, or a baseline that runs alone: a WEKA classifier with its
        options, or a scikit-learn estimator. By default:
        J48 alone, WEKA's four multiclass methods, their twins, the default `Scheme`, two others
        of ours, and the preset "accurate".
    runs : int, default 1
        How often to repeat it all. Run r uses the seed ``seed + r - 1``.
    folds : int, array-like of shape (rows,) or scikit-learn splitter, default 10
        As in `evaluate`.
    seed : int, default 1
    baseline : str or int, default 1
        The scheme that the others are tested against, by name or by number from 1.
    significance : float, default 0.05
        The level of every test.
    max_columns : int, default 100000
        A scheme whose code is longer fails on that data set.
    metric : str, Metric or function, default "accuracy"
        What is tested and ranked: "accuracy", "balanced-accuracy", "macro-f1", "kappa", "mcc",
        "roc-area", "log-loss", "brier", "cost", "evaluations", "g-mean" or "mauc". A function
        gets the true and the predicted labels, with "?" for a reject, and any `sample_weight`.
        Whether more or less is better is found by trying it on perfect and wrong predictions.
    test : Dataset, or anything that `load` takes, optional
        Test on these rows, with no folds. For a list of data sets, it may be a list as long, or
        a dict by their names.
    split, preserve_order
        A percentage split, as in `evaluate`.
    groups : str, int or array-like, or a dict of them by data set's name, optional
        Rows that are never split up, as in `evaluate`.
    filters : str, or list of str, optional
        WEKA filters that go ahead of every scheme. WEKA's get them through FilteredClassifier.
    probabilities : bool, default False
        Measure the probabilities even if `metric` does not need them. No other result changes.
    calibrate : bool, default False
        Calibrate every `Scheme`. WEKA's schemes keep their own distributions.
    costs : path, matrix or data frame, or a dict of them by data set's name, optional
        Prices the errors, as in `evaluate`.
    least_cost : bool, default False
        Have every scheme, WEKA's too, predict the class of least expected cost.
    predictions : bool or path, default False
        Keep each row's prediction: as the table "predictions", or in this CSV or Parquet file.
    out : path, optional
        A folder for the report. Its tables are written there after each data set. An earlier
        report there is moved aside, as by `Report.write`.
    runner : Runner, optional
        Where the work runs. Its `progress` is given the share of the whole comparison.
    over : dict of lists, optional
        Repeat it all at each value. "noise" is the share of training labels that are changed,
        and "rows" the share of training rows that are kept. Any other name fills a placeholder in
        the schemes, as in ``Scheme("random:{n}")``. Several names give every combination of their
        values, up to 1,000 in all.
    top : int, optional
        Also measure how often the true class is among so many of the best: the metric "top:K".
    unknown_classes : bool, default False
        As in `evaluate`. To a metric of labels, the unknown rows are one more class.

    Returns
    -------
    Report
        Its tables are "results", "wins", "twins", "chosen", "paper", "folds" and "metrics", and
        from two data sets on, "ranks", "friedman" and "wilcoxon". An empty one is left out. Under
        `over`, each name is a column of the tables, and the first figure is "sweep".

    Raises
    ------
    InputError
        If some data cannot be read or split, or an argument is wrong, before anything is trained.
        A scheme that fails on a data set raises nothing: the report says so.
    EcocError
        If the files cannot be written at the end. The error's `report` holds the results.

    Examples
    --------
    >>> schemes = ["J48", wekaecoc.Scheme("ovo")]
    >>> wekaecoc.compare("glass", schemes).to_frame()["accuracy"].round(1).tolist()
    [66.8, 70.6]
    >>> report = wekaecoc.compare(["glass", "zoo"], schemes, metric="log-loss", folds=3)
    >>> report.findings[0]
    'J48 and ovo likelihood lead by log-loss over 2 data sets, with a mean rank of 1.50.'
    """
    runs, seed = whole_number(runs, "runs"), whole_number(seed, "seed")
    chosen = Metric.parse(metric)
    require(runs >= 1, f"{argument('runs')} must be 1 or more")
    require(0 < significance < 1, "the significance level must be above 0 and below 1")
    require(
        not isinstance(schemes, str | Ours) and not hasattr(schemes, "fit"),
        "give the schemes as a list",
    )
    shared: dict[str, Any] = {
        "max_columns": max_columns,
        "filters": filter_words(filters),
        "calibrate": calibrate,
        "least_cost": least_cost,
    }
    given = named(schemes) if schemes else standard_schemes()
    points = make_points(over := checked_over(over), given, **shared)
    entries, reference = schemes_at(points), find_baseline(baseline, list(given))

    splitting = {"folds": folds, "split": split, "preserve_order": preserve_order}
    tasks = make_tasks(
        data,
        seed,
        test=test,
        groups=groups,
        costs=costs,
        unknown_classes=unknown_classes,
        **splitting,
    )

    ours, chosen = schemes_in(entries.values()), chosen.for_labels(tasks[0].data.labels)
    if chosen.needs == "costs":
        _require_costs(tasks, argument("metric", str(chosen)))
    if least_cost or any(scheme.least_cost for scheme in ours):
        _require_costs(tasks, argument("least_cost", True))
    named_metrics = [*([] if top is None else [Metric.parse(f"top:{top}")]), chosen]
    probabilities = (
        probabilities
        or any(one.needs == "probabilities" for one in named_metrics)
        or any(o.calibrate for o in ours)
    )
    has_costs = any(task.costs is not None for task in tasks)
    metrics = _metrics(named_metrics, probabilities, has_costs)
    folder = None if out is None else user_path(out)
    table_path = user_path(predictions) if isinstance(predictions, str | os.PathLike) else None
    in_report = bool(predictions) and not table_path
    if folder:
        check_folder(folder)
    if table_path:
        check_writable(table_path)

    versions = about()
    for entry in [*ours, *(one for one in entries.values() if not isinstance(one, Ours))]:
        versions |= learner_for(getattr(entry, "learner", entry)).versions()
    settings = _settings(tasks, entries) | {"runs": runs, "seed": seed, "baseline": reference}
    settings |= {"significance": significance, "metric": str(chosen), "least_cost": least_cost}
    settings |= {"probabilities": probabilities, "versions": versions, "over": over}
    settings |= {"top": top, "unknown_classes": bool(unknown_classes)}
    title = "; ".join(dict.fromkeys(task.title(runs) for task in tasks))
    written: list[Path] = []

    with runner or Runner() as runner:
        progress = Progress(runner, tasks, points, runs, max_columns)
        comparison = Comparison(
            metrics,
            probabilities,
            least_cost,
            bool(predictions),
            max_columns,
            unknown_classes,
            progress,
        )
        for done, task in enumerate(tasks, 1):
            comparison.add(task, points, range(seed, seed + runs))
            results = [
                Results(point, records, chosen, reference, significance)
                for point, records in comparison.table.items()
            ]
            settings["crashed"] = sorted(comparison.crashed)
            if done < len(tasks) and (folder or table_path):
                so_far = f"{title} (unfinished: {done} of {len(tasks)} data sets)"
                draft = make_report(results, metrics, so_far, settings, in_report)
                # Figures take seconds to draw, so they wait for the end. So does any error.
                with suppress(UnwrittenReport):
                    _write(replace(draft, figures=[]), results, folder, table_path, written)

    report = make_report(results, metrics, title, settings, in_report)
    _write(report, results, folder, table_path, written)
    return report


def _write(
    report: Report,
    results: Sequence[Results],
    folder: Path | None,
    table_path: Path | None,
    written: list[Path],
) -> None:
    """Writes the report and the predictions. `written` tracks the files that it may replace."""
    try:
        if folder:
            written[:] = write_report(report, folder, written)
        if table_path:
            require(
                table_path.resolve() not in map(Path.resolve, written),
                f"{table_path} is a file of the report; give the predictions another name",
            )
            rows = prediction_rows(results, bool(report.settings["probabilities"]))
            table = np.array(list(rows), object)
            write_columns(table_path, dict(zip(table[0], table[1:].T, strict=True)))
    except EcocError as error:
        raise UnwrittenReport(str(error), report) from None


def _require_costs(tasks: Sequence[Task], asker: str) -> None:
    for task in tasks:
        require(
            task.costs is not None,
            f"{asker} needs a cost matrix for {task.name}; give it with {argument('costs')}",
        )


def _metrics(chosen: Sequence[Metric], probabilities: bool, costs: bool) -> list[Metric]:
    """Every metric that the run can work out."""
    possible = {None: True, "evaluations": True, "probabilities": probabilities, "costs": costs}
    kinds = [kind for kind in Metric.members.values() if possible[kind.needs]]
    others = [kind() for kind in kinds if not _needs_arguments(kind)]
    return list({str(metric): metric for metric in [*others, *chosen]}.values())


def _needs_arguments(kind: type[Metric]) -> bool:
    return any(one.default is one.empty for one in inspect.signature(kind).parameters.values())


def _settings(tasks: Sequence[Task], entries: Mapping[str, Entry]) -> dict[str, Any]:
    schemes = {name: recorded(entry) for name, entry in entries.items()}
    shared = {key: tasks[0].first.settings[key] for key in ("folds", "split", "preserve_order")}
    return {"data": [task.settings() for task in tasks], "schemes": schemes, **shared}
