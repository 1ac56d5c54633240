"""`compare`: schemes on the same splits of each data set, and the report of their differences."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wekaecoc.codes import MAX_COLUMNS
from wekaecoc.comparison.progress import Progress, estimated_work
from wekaecoc.comparison.results import Results
from wekaecoc.comparison.schemes import (
    Entry,
    Ours,
    find_baseline,
    named,
    recorded,
    schemes_in,
    standard_schemes,
)
from wekaecoc.comparison.sweep_report import Measured, prediction_rows, sweep_report
from wekaecoc.comparison.sweeps import Hardship, Over, Point, checked_over, every_entry, make_points
from wekaecoc.comparison.tasks import Task, make_tasks
from wekaecoc.comparison.trials import Asked, Trials
from wekaecoc.errors import EcocError, argument, require, user_path, whole_number
from wekaecoc.evaluation.groups import Groups
from wekaecoc.evaluation.splits import Folds
from wekaecoc.execution.runner import Runner
from wekaecoc.jvm.bridge import about
from wekaecoc.learners import learner_for
from wekaecoc.learners.learner import filter_words
from wekaecoc.metrics import Metric
from wekaecoc.reporting.files import check_folder, check_writable, write_whole
from wekaecoc.reporting.report import Report, write_report
from wekaecoc.reporting.table import csv_text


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
        J48 alone, WEKA's four multiclass methods, their twins, and three of ours.
    runs : int, default 1
        How often to repeat it all. Run r uses the seed ``seed + r - 1``.
    folds : int, array-like of shape (rows,) or scikit-learn splitter, default 10
        As in `evaluate`.
    seed : int, default 1
    baseline : str or int, default 1
        The scheme that the others are tested against, by name or by place from 1.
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
        Rows that are never parted, as in `evaluate`.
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
        Keep each row's prediction: as the table "predictions", or in this CSV file.
    out : path, optional
        A folder for the report. Its tables are written there after each data set. An earlier
        report there is moved aside, as by `Report.write`.
    runner : Runner, optional
        Where the work runs. Its `progress` hears the share of the whole comparison.
    over : dict of lists, optional
        Repeat it all at each value. "noise" is the share of training labels that are changed,
        and "rows" the share of training rows that are kept. Any other name fills a blank in the
        schemes, as in ``Scheme("random:{n}")``. Several names give every pairing of their values,
        up to 1,000 in all.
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
    entries, reference = every_entry(points), find_baseline(baseline, list(given))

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
    asked = Asked(
        metrics, probabilities, least_cost, bool(predictions), max_columns, unknown_classes
    )
    files = _Files.of(out, predictions)

    versions = about()
    for entry in [*ours, *(one for one in entries.values() if not isinstance(one, Ours))]:
        versions |= learner_for(getattr(entry, "learner", entry)).versions()
    settings = _settings(tasks, entries) | {"runs": runs, "seed": seed, "baseline": reference}
    settings |= {"significance": significance, "metric": str(chosen), "least_cost": least_cost}
    settings |= {"probabilities": probabilities, "versions": versions, "over": over}
    settings |= {"top": top, "unknown_classes": bool(unknown_classes)}
    title = "; ".join(dict.fromkeys(task.title(runs) for task in tasks))
    may_repeat = [task.name for task in tasks if not task.is_wekas_own]
    work = {
        task.name: {s: estimated_work(e, task.first, max_columns) for s, e in entries.items()}
        for task in tasks
    }
    by_hardship = {
        hardship: every_entry(point for point in points if point.hardship == hardship)
        for hardship in dict.fromkeys(point.hardship for point in points)
    }
    finished: dict[Hardship, list[Trials]] = {hardship: [] for hardship in by_hardship}

    def measured(point: Point) -> Measured:
        sets = {trials.name: point.own(trials) for trials in finished[point.hardship]}
        results = Results(point.entries, sets, chosen, reference, significance, may_repeat)
        return Measured(point.values, results)

    with runner or Runner() as runner:
        progress = Progress(runner, work, runs, [s for own in by_hardship.values() for s in own])
        for done, task in enumerate(tasks, 1):
            for hardship, own in by_hardship.items():
                trials = Trials(task.name, asked, task.costs, hardship, task.own_labels)
                finished[hardship].append(trials)
                for run in range(seed, seed + runs):
                    trials.run(own, task.first if run == seed else task.splits(run), run, progress)
            results = list(map(measured, points))
            ran = [t.by_scheme.items() for own in finished.values() for t in own]
            settings["crashed"] = sorted({name for one in ran for name, t in one if t.crashed})
            if done < len(tasks):
                so_far = f"{title} (unfinished: {done} of {len(tasks)} data sets)"
                files.write_so_far(results, so_far, settings)
    return files.write_all(results, title, settings)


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


@dataclass
class _Files:
    """Where the report and the predictions go, if anywhere."""

    out: Path | None
    predictions: Path | None
    predictions_in_report: bool
    written: list[Path] = field(default_factory=list)

    @classmethod
    def of(cls, out: Any, predictions: Any) -> "_Files":
        """Refuses, before any work, a place that cannot be written."""
        folder = None if out is None else user_path(out)
        path = user_path(predictions) if isinstance(predictions, str | os.PathLike) else None
        if folder:
            check_folder(folder)
        if path:
            check_writable(path)
        return cls(folder, path, bool(predictions) and not path)

    def write_so_far(
        self, results: list[Measured], title: str, settings: Mapping[str, Any]
    ) -> None:
        """Figures take seconds to draw, so they wait for the end. So does any error."""
        with suppress(EcocError):
            if self.out:
                report = replace(self._report(results, title, settings), figures=[])
                self.written = write_report(report, self.out, self.written)
            self._write_predictions(results)

    def write_all(self, results: list[Measured], title: str, settings: Mapping[str, Any]) -> Report:
        report = self._report(results, title, settings)
        try:
            if self.out:
                self.written = write_report(report, self.out, self.written)
            self._write_predictions(results)
        except EcocError as error:
            raise UnwrittenReport(str(error), report) from None
        return report

    def _report(self, results: list[Measured], title: str, settings: Mapping[str, Any]) -> Report:
        return sweep_report(results, title, settings, self.predictions_in_report)

    def _write_predictions(self, results: list[Measured]) -> None:
        if self.predictions:
            require(
                self.predictions.resolve() not in map(Path.resolve, self.written),
                f"{self.predictions} is a file of the report; give the predictions another name",
            )
            write_whole(self.predictions, csv_text(prediction_rows(results)))
