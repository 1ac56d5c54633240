"""A comparison's raw results: every fold, the Experimenter's file of them, and every row."""

import re
from collections.abc import Iterator

import numpy as np

from wekaecoc.comparison.results import Results, mean_of
from wekaecoc.comparison.schemes import Ours, maker_of
from wekaecoc.comparison.trials import WEKA_MEASURES
from wekaecoc.evaluation.result import chosen_facts
from wekaecoc.evaluation.unknown import has_label
from wekaecoc.jvm.bridge import about
from wekaecoc.reporting.table import Cell, Column, Table

_KEYS = ("Dataset", "Run", "Fold", "Scheme", "Scheme_options", "Scheme_version_ID")
_SIZES = ("Number_of_training_instances", "Number_of_testing_instances")


def _metric_names(results: Results) -> list[str]:
    return [str(metric) for metric in next(iter(results.sets.values())).asked.metrics]


def folds_table(results: Results) -> Table:
    """The Experimenter's columns, and then every metric that the run could work out."""
    names, versions = [*WEKA_MEASURES, *_metric_names(results)], about()
    rows: list[list[Cell]] = []
    for scheme in results.schemes:
        entry = results.schemes[scheme]
        maker = maker_of(entry)
        version = (versions | ({} if isinstance(entry, Ours) else entry.versions()))[maker]
        for data, trials in results.sets.items():
            if (trial := trials.by_scheme[scheme]).error:
                continue
            for fold, measures in zip(trials.folds, trial.measures, strict=True):
                key: list[Cell] = [data, fold.run, fold.number, scheme, maker, version]
                rows.append([*key, fold.training_size, len(fold.test), *map(measures.get, names)])
    columns = [Column(f"Key_{key}") for key in _KEYS] + [Column(n, "g") for n in (*_SIZES, *names)]
    note = "The sizes count the split's rows before any filter, whatever their weights or classes."
    return Table("folds", "Every fold", columns, rows, note)


def metrics_table(results: Results) -> Table:
    """The mean of every metric."""
    names = _metric_names(results)
    rows: list[list[Cell]] = [
        [data, scheme, *(mean_of(trial.values(name)) for name in names)]
        for data, trials in results.sets.items()
        for scheme, trial in trials.by_scheme.items()
    ]
    columns = [Column("data"), Column("scheme"), *(Column(name, "g") for name in names)]
    return Table("metrics", "The mean of every metric", columns, rows)


def chosen_table(results: Results) -> Table:
    """How many folds picked each scheme of each choice."""
    rows: list[list[Cell]] = [
        [data, scheme, candidate["scheme"], candidate["times_chosen"]]
        for data, trials in results.sets.items()
        for scheme, trial in trials.by_scheme.items()
        if trial.chosen and not trial.error
        for candidate in chosen_facts(trial.chosen)["candidates"]
    ]
    columns = [*map(Column, ("data", "scheme", "candidate")), Column("chosen", "d")]
    return Table("chosen", "How many folds chose each candidate", columns, rows)


def experimenter_file(folds: Table) -> str:
    """The table of folds as ARFF, which WEKA's Experimenter opens."""
    import arff

    # liac-arff quotes a label that holds a space, but not one with braces alone, nor a lone ?.
    keys = [
        [re.sub(r"^(\?|\S*[{}]\S*)$", r"\1 ", str(cell)) for cell in row[: len(_KEYS)]]
        for row in folds.rows
    ]
    labels = [list(dict.fromkeys(column)) for column in zip(*keys, strict=True)]
    kinds = [*labels, *["NUMERIC"] * (len(folds.columns) - len(_KEYS))]
    content = {
        "relation": "InstanceResultListener",
        "attributes": [(c.name, kind) for c, kind in zip(folds.columns, kinds, strict=True)],
        "data": [[*key, *row[len(key) :]] for key, row in zip(keys, folds.rows, strict=True)],
    }
    return str(arff.dumps(content))


def prediction_rows(results: Results) -> Iterator[list[Cell]]:
    """A header, and then each test row under each scheme, in the words of `evaluate`'s file."""
    tested = [trials.folds[0].test.data for trials in results.sets.values()]
    with_probabilities = any(trials.asked.probabilities for trials in results.sets.values())
    labels = list(dict.fromkeys(label for t in tested for label in t.labels if with_probabilities))
    names = ["data", "scheme", "run", "fold", "row", "actual", "predicted", "evaluations", "weight"]
    yield [*names, *(f"probability_{label}" for label in labels)]

    for (data, trials), table in zip(results.sets.items(), tested, strict=True):
        named = np.array([*table.labels, "?"], object)
        for scheme, trial in trials.by_scheme.items():
            if trial.error:
                continue
            for fold, answers in zip(trials.folds, trial.answers, strict=True):
                rows, blank = fold.test, np.full(len(fold.test), None)
                actual = named[rows.true_classes]
                if fold.unknown is not None:
                    actual = np.where(has_label(fold.unknown), fold.unknown, actual)
                columns = [rows.numbers + 1, actual, named[answers.predicted_classes]]
                columns += [blank if answers.evaluations is None else answers.evaluations]
                columns += [rows.weights]
                own = {}
                if answers.probabilities is not None:
                    own = dict(zip(table.labels, answers.probabilities.T, strict=True))
                columns += [own.get(label, blank) for label in labels]
                order = np.argsort(rows.numbers)
                for cells in zip(*(column[order].tolist() for column in columns), strict=True):
                    yield [data, scheme, fold.run, fold.number, *cells]


def predictions_table(results: Results) -> Table:
    """`prediction_rows`, as a table."""
    header, *rows = prediction_rows(results)
    return Table("predictions", "Every row", [Column(str(name)) for name in header], rows)
