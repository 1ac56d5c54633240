"""The long table written out: a row for each fold or each prediction, and the Experimenter's file.

Every table here and in `report.py` starts with a column for each name that is swept.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from wekaecoc.comparison.results import Record, Results
from wekaecoc.comparison.running import WEKA_MEASURES
from wekaecoc.comparison.schemes import Ours, distinct_names, maker_of
from wekaecoc.comparison.sweeps import spelt
from wekaecoc.evaluation.classes import has_label
from wekaecoc.jvm.bridge import about
from wekaecoc.reporting.table import Cell, Column, Table, id_names

Query = Callable[[Results], Iterable[Sequence[Cell]]]
"""Gives a table's rows at one point of a sweep."""

_KEYS = ("Dataset", "Run", "Fold", "Scheme", "Scheme_options", "Scheme_version_ID")
_SIZES = ("Number_of_training_instances", "Number_of_testing_instances")


def rows_of(query: Query, points: Sequence[Results]) -> Iterator[list[Cell]]:
    """A query's rows at every point, each led by the point's values."""
    for results in points:
        for row in query(results):
            yield [*results.point.values.values(), *row]


def columns_of(own: Iterable[tuple[str, str]], points: Sequence[Results]) -> list[Column]:
    """A column for each swept name, and then these, which are given by name and number format."""
    names, formats = zip(*((name, "") for name in points[0].point.values), *own, strict=True)
    return list(map(Column, distinct_names(names), formats))


def table_of(
    name: str,
    title: str,
    formats: Mapping[str, str],
    query: Query,
    points: Sequence[Results],
    note: str = "",
) -> Table:
    """A query as a table. `formats` has each column's number format, by the column's name."""
    columns = columns_of(formats.items(), points)
    return Table(name, title, columns, list(rows_of(query, points)), note)


def _fold_rows(results: Results, measures: Sequence[str]) -> Iterator[list[Cell]]:
    versions = about()
    for scheme, entry in results.schemes.items():
        maker = maker_of(entry)
        version = (versions if isinstance(entry, Ours) else versions | entry.versions())[maker]
        for data in results.sets:
            for fold in results.succeeded(data).get(scheme, ()):
                key: list[Cell] = [data, fold.run, fold.fold, scheme, maker, version]
                yield [*key, fold.training_size, len(fold.test), *map(fold.measures.get, measures)]


def folds_table(points: Sequence[Results], metrics: Sequence[str]) -> Table:
    """The Experimenter's columns, and then every metric that the run could work out."""
    measures = [*WEKA_MEASURES, *metrics]
    own = [*((f"Key_{key}", "") for key in _KEYS), *((n, "g") for n in (*_SIZES, *measures))]
    rows = list(rows_of(lambda results: _fold_rows(results, measures), points))
    note = "The sizes count the split's rows before any filter, whatever their weights or classes."
    return Table("folds", "Every fold", columns_of(own, points), rows, note)


def metrics_table(points: Sequence[Results], metrics: Sequence[str]) -> Table:
    """The mean of every metric."""

    def means(results: Results) -> Iterator[list[Cell]]:
        for data in results.sets:
            for scheme in results.schemes:
                yield [data, scheme, *(results.mean(data, scheme, name) for name in metrics)]

    columns = columns_of([("data", ""), ("scheme", ""), *((n, "g") for n in metrics)], points)
    return Table("metrics", "The mean of every metric", columns, list(rows_of(means, points)))


def experimenter_file(folds: Table, swept: Sequence[str]) -> str:
    """The table of folds as ARFF, which WEKA's Experimenter opens.

    The swept values join the data set's name, so that the Experimenter pools no two points.
    """
    import arff

    columns, rows = folds.columns[len(swept) :], []
    for whole in folds.rows:
        row = list(whole[len(swept) :])
        if swept:
            row[0] = f"{row[0]} at {spelt(dict(zip(swept, whole, strict=False)))}"
        # liac-arff quotes a label that holds a space, but not one with braces alone, nor a lone ?.
        for index in range(len(_KEYS)):
            row[index] = re.sub(r"^(\?|\S*[{}]\S*)$", r"\1 ", str(row[index]))
        rows.append(row)
    labels = [list(dict.fromkeys(row[index] for row in rows)) for index in range(len(_KEYS))]
    kinds = [*labels, *["NUMERIC"] * (len(columns) - len(_KEYS))]
    attributes = [(column.name, kind) for column, kind in zip(columns, kinds, strict=True)]
    content = {"relation": "InstanceResultListener", "attributes": attributes, "data": rows}
    return str(arff.dumps(content))


def _predicted_rows(
    fold: Record, ids: Iterable[str], labels: Sequence[str]
) -> Iterator[tuple[Cell, ...]]:
    """A fold's test rows in the input's order, with these IDs and these labels' probabilities."""
    rows, decision, empty = fold.test, fold.decision, np.full(len(fold.test), None)
    assert decision is not None
    named = np.array([*rows.data.labels, "?"], object)
    actual = named[rows.true_classes]
    if fold.unknown is not None:
        actual = np.where(has_label(fold.unknown), fold.unknown, actual)
    by_label = {}
    if decision.probabilities is not None:
        by_label = dict(zip(rows.data.labels, decision.probabilities.T, strict=True))
    evaluations = decision.evaluations if fold.columns else empty
    own_ids = {name: values[rows.indices] for name, values in (rows.data.ids or {}).items()}
    columns = [rows.indices + 1, *(own_ids.get(name, empty) for name in ids), actual]
    columns += [named[decision.classes], evaluations, rows.weights]
    columns += [by_label.get(label, empty) for label in labels]
    order = np.argsort(rows.indices)
    return zip(*(column[order].tolist() for column in columns), strict=True)


def prediction_rows(points: Sequence[Results], probabilities: bool) -> Iterator[list[Cell]]:
    """A header, and then each test row under each scheme, with the columns of `evaluate`'s file."""
    tested = [points[0].folds(data)[0].test.data for data in points[0].sets]
    labels = list(dict.fromkeys(label for data in tested for label in data.labels if probabilities))
    ids = dict.fromkeys(name for data in tested for name in data.ids or ())

    def predictions(results: Results) -> Iterator[list[Cell]]:
        for data in results.sets:
            for scheme, folds in results.succeeded(data).items():
                for fold in folds:
                    for cells in _predicted_rows(fold, ids, labels):
                        yield [data, scheme, fold.run, fold.fold, *cells]

    names = ["data", "scheme", "run", "fold", "row", "actual", "predicted", "evaluations", "weight"]
    names += [f"probability_{label}" for label in labels]
    header = [*distinct_names([*points[0].point.values, *names])]
    after_row = len(points[0].point.values) + names.index("actual")
    yield [*header[:after_row], *id_names(ids, header).values(), *header[after_row:]]
    yield from rows_of(predictions, points)


def predictions_table(points: Sequence[Results], probabilities: bool) -> Table:
    """`prediction_rows`, as a table."""
    header, *rows = prediction_rows(points, probabilities)
    return Table("predictions", "Every row", [Column(str(name)) for name in header], rows)
