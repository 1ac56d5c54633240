"""The one way in for data."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset, Origin, unchanged, weight_unit
from wekaecoc.errors import argument, require
from wekaecoc.jvm.instances import from_java
from wekaecoc.reading import arff, diagnostics, files
from wekaecoc.reading.diagnostics import with_raw_columns
from wekaecoc.reading.labels import in_order, label_of, whole_form
from wekaecoc.reading.options import Choice, Options, Reading


def _several(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | float) else list(given)


def _declared_in(source: Any) -> Dataset | None:
    """A data set itself, a copy of python-weka-wrapper3's Instances, or else None."""
    if hasattr(type(source), "num_instances") and hasattr(source, "jobject"):
        return from_java(source.jobject)
    return unchanged(source) if isinstance(source, Dataset) else None


def _from_file(source: str, options: Options, like: Dataset | None) -> tuple[Dataset, Reading]:
    path = files.locate(source)
    name, is_bundled = files.name_of(path), path in files.bundled().values()
    is_table = options.separator is not None or options.no_header
    kind, text = files.identify(path, options.encoding, is_table=is_table)
    origin = Origin(source=source, format=kind, bundled=is_bundled, ordered=kind == "arff")
    origin.is_table = kind in (*files.TABLES, "parquet")
    reading = Reading(name if is_bundled else str(path), name, options, like, origin)
    if kind == "arff":
        return arff.read(text, str(path), reading), reading
    # The other readers import pandas, which takes long.
    from wekaecoc.reading import frames, table

    if kind == "libsvm":
        from wekaecoc.reading import sparse

        return sparse.read_libsvm(text, reading), reading
    if kind == "table":
        return table.read_text(text, files.kind_of(path) == ".tsv", reading), reading
    if kind == "xlsx":
        return table.read_sheet(files.read_bytes(path), reading), reading
    frame = frames.from_parquet(files.read_bytes(path), reading.source)
    return frames.read(frame, None, None, reading), reading


def _from_memory(
    source: object, y: ArrayLike | None, weights: ArrayLike | None, reading: Reading
) -> Dataset:
    # SciPy takes long to import, and whoever holds a sparse matrix has imported it.
    if (scipy_sparse := sys.modules.get("scipy.sparse")) and scipy_sparse.issparse(source):
        from wekaecoc.reading import sparse

        return sparse.read(source, y, weights, reading)
    from wekaecoc.reading import frames

    return frames.read(source, y, weights, reading)


def _for_training(
    data: Dataset, order: list[str] | None, drop_empty: bool, reading: Reading
) -> Dataset:
    """The data with its class labels as they are asked for."""
    require(
        len(data.attributes) > 1,
        f"{reading.source} has no attribute left but the class, so nothing to learn from",
    )
    origin, labels = reading.origin, data.labels
    if order is not None:
        data = in_order(data, order, reading.source)
        origin.ordered = origin.labels_named = True
        labels = tuple(dict.fromkeys([*labels, *data.labels]))
    if drop_empty:
        sizes = editing.label_counts(data, data.class_index)
        data = editing.with_labels(data, {data.class_index: list(filter(sizes.get, sizes))})
    kept = set(data.labels)
    origin.dropped += tuple(label for label in labels if label not in kept)
    return data


def _check(options: Options) -> None:
    require(options.decimal in (None, ".", ","), f"{argument('decimal')} takes . or ,")
    require(options.unseen in ("error", "missing"), f"{argument('unseen')} takes error or missing")
    require(options.first_index in (None, 0, 1), f"{argument('first_index')} takes 0 or 1")
    for name in ("skip_lines", "skip_after_header"):
        lines = getattr(options, name) or 0
        require(
            isinstance(lines, Integral) and int(lines) >= 0,
            f"{argument(name)} takes a number of lines, 0 or more",
        )
    require(
        not (options.no_header and options.skip_after_header),
        f"with {argument('no_header', True)}, skip lines with {argument('skip_lines')}, "
        f"and not with {argument('skip_after_header')}",
    )


def load(
    source: object,
    y: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    target: Choice | None = None,
    ignore: Choice | Sequence[Choice] = (),
    nominal: Choice | Sequence[Choice] = (),
    drop_empty_classes: bool = False,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    like: Dataset | None = None,
    no_header: bool = False,
    skip_lines: int | None = None,
    missing: str | float | Sequence[str | float] = (),
    string: Choice | Sequence[Choice] = (),
    unseen: str | None = None,
    skip_after_header: int | None = None,
    labels: str | Iterable[object] | None = None,
    sheet: str | None = None,
    unknown_classes: bool = False,
    feature: Choice | Sequence[Choice] = (),
    first_index: int | None = None,
    date_format: str | Sequence[str] = (),
    id: Choice | Sequence[Choice] = (),
) -> Dataset:
    """Reads a file, a bundled set, a frame, an array or a sparse matrix.

    Parameters
    ----------
    source : path, str, DataFrame, array, sparse matrix, Dataset or Instances
        An ARFF, KEEL, LibSVM, Excel or Parquet file or a text table such as CSV, any of which may
        be gzipped; a name from `datasets`; rows in memory; or python-weka-wrapper3's Instances.
        In a frame of pandas or Polars, dates, and text such as 63% or $5, are read as in a table.
        Other text, booleans and categories are labels.
        A sparse matrix stays sparse. A list of dicts is a frame, and with `like`, a dict of single
        values or a Series is one row.
    y : array-like of shape (rows,), optional
        The classes of a frame, an array or a sparse matrix.
    weights : array-like of shape (rows,), optional
        Their rows' weights, each 0 or more. WEKA reads weights as counts, so if the mean of those
        above 0 is below 1, its learners and filters get them rescaled to make that mean 1.
    target : str or int, optional
        The class, where there is no `y`: a name, a number from 1, "first" or "last". By default
        it is the one that the source declares, or else the last attribute.
    ignore : str, int or a list of them
        Attributes to leave out, by name or number. A string may list several: "id,3,5-7".
    nominal : str, int or a list of them
        Columns of a table or a frame to read as labels, though they look like numbers.
    drop_empty_classes : bool
        Whether to remove class labels that have no rows, which shortens the code.
    encoding : str
        A file's text encoding. A byte-order mark is fine.
    separator : str, optional
        What separates a table's cells: a character, "tab", or "space" for runs of white space.
        By default it is found from the file.
    decimal : {".", ","}, optional
        A table's decimal mark. By default it is what the cells show, or else that of `like`,
        or else a point.
    like : Dataset, optional
        Training data, or a model's `header`. The rows get its attributes, types and labels, which
        are matched by name, and they may lack the class. Its `missing` and `unseen` carry over.
    no_header : bool
        Whether a table starts with a row. Its columns are then named att1, att2 and so on.
    skip_lines : int, optional
        How many lines stand above a table. By default, title lines are found and skipped.
    missing : str, number or a list of them
        Words or numbers that stand for a missing value in any column, such as "NA" or -999.
    string : str, int or a list of them
        Columns of a table or a frame to read as text, for a text learner or a filter.
    unseen : {"error", "missing"}, optional
        With `like`, what becomes of a feature's label that training never saw: an error, which
        is the default, or a missing value.
    skip_after_header : int, optional
        How many lines stand between a table's header and its rows, such as units or questions.
        By default none do, and a first row that is unlike the rest is refused. With `like`, a
        line that is plainly a row is not skipped.
    labels : list or str, optional
        Every class, in the order that an ordinal code, a cost matrix and ties are to follow. A
        string lists them as a line of CSV does: "low,medium,high".
    sheet : str, optional
        The name of a workbook's sheet. It is needed where several hold anything.
    unknown_classes : bool
        With `like`, whether a class that training never saw is added after its labels. Otherwise
        it is an error. Such rows are for the argument of this name in `evaluate` and `predict`.
    feature : str, int or a list of them
        Columns of a table or a frame that are meant as features. Training otherwise refuses one
        that gives the class away: by the order of the rows, as its copy, or by marking groups.
    first_index : {0, 1}, optional
        Where the indices of a LibSVM file start, if it has no index 0. By default they start at
        1, and test rows that could start at either are refused.
    date_format : str or a list of them
        How dates are written, in the codes of `strftime`: "%d/%m/%Y". It holds for each column
        that it fits. By default a column has the format of `like`, or else the one that its cells
        show, and is refused if its day and month could be either way round.
    id : str, int or a list of them
        Columns to leave out of the features and to copy to the predictions, as they are written.
        With `like` they may be any columns, and by default are those that it had.

    Returns
    -------
    Dataset
        The rows, with the class chosen.

    Raises
    ------
    InputError
        If the source cannot be read, has more than one reading, or does not fit `like`.

    Warns
    -----
    DataWarning
        Where the source may well have another reading, as with a class that is named NA.

    Examples
    --------
    >>> load("glass", drop_empty_classes=True).labels[-2:]
    ('tableware', 'headlamps')
    >>> data = load([[0.5, -999], [1.5, 7]], ["ash", "elm"], missing=-999)
    >>> data.labels, data.column(1).tolist()
    (('ash', 'elm'), [nan, 7.0])
    """
    require(y is None or target is None, "give the class as y or as target, not both")
    declared = _declared_in(source)
    words = [word for data in (like, declared) if data is not None for word in data.origin.missing]
    words += map(str, _several(missing))
    words += [whole_form(word) for word in words]  # The label of the number -9.0 is "-9".
    options = Options(
        target=target,
        ignore=_several(ignore),
        id=_several(id),
        nominal=_several(nominal),
        feature=_several(feature),
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        date_format=_several(date_format or ()),
        no_header=no_header,
        skip_lines=skip_lines,
        skip_after_header=skip_after_header,
        first_index=first_index,
        sheet=sheet,
        missing=list(dict.fromkeys(words)),
        string=_several(string),
        unseen=(Origin() if like is None else like.origin).unseen if unseen is None else unseen,
        unknown_classes=bool(unknown_classes),
    )
    _check(options)
    order = None if labels is None else [label_of(label) for label in _several(labels)]

    is_path = isinstance(source, str | os.PathLike)
    require(
        (y is None and weights is None) or not (is_path or declared is not None),
        "y and weights go with an array or a data frame",
    )
    if is_path:
        data, reading = _from_file(os.fspath(source), options, like)  # type: ignore[call-overload]
    elif declared is not None:
        origin = replace(declared.origin, source=declared.name, notes=())
        reading = Reading(declared.name, declared.name, options, like, origin)
        data = arff.from_declared(declared, reading)
    else:
        origin = Origin(source="data", is_table=hasattr(source, "columns"), ordered=False)
        reading = Reading("the data", "data", options, like, origin)
        data = _from_memory(source, y, weights, reading)
        origin.weight_unit = weight_unit(data.weights)

    origin = reading.origin
    origin.decimal = decimal or origin.decimal
    origin.class_named |= y is not None or target is not None
    origin.missing, origin.unseen, origin.data_rows = options.missing, options.unseen, len(data)
    for word in options.missing:
        with suppress(ValueError):  # So that -999 stands for -999.0 too.
            data = editing.with_missing(data, float(word))
    if like is None:
        data = _for_training(data, order, drop_empty_classes, reading)
        origin.incomplete = None if data.is_sparse else editing.features_with_missing(data)
        if is_path or declared is not None or origin.is_table:
            diagnostics.check_class(data, reading)
            if origin.is_table and declared is None:
                data = with_raw_columns(data, reading)
            diagnostics.warn_of_columns(data, reading)
    else:
        origin.ignored, origin.dropped = like.origin.ignored, like.origin.dropped
        origin.raw = like.origin.raw
    diagnostics.note_not_available(reading)
    origin.arguments = vars(options) | {
        "skip_lines": reading.options.skip_lines,
        "skip_after_header": skip_after_header or 0,
        "drop_empty_classes": drop_empty_classes,
        "labels": order,
        "class_attribute": data.attributes[data.class_index].name,
        "data_attributes": len(data.attributes) - 1,
    }
    return replace(data, origin=origin)


def has_features_of(data: Dataset, like: Dataset) -> bool:
    """Whether it has the same features, and was read with every word that `like` had as missing."""
    same_words = set(like.origin.missing) <= set(data.origin.missing)
    return same_words and data.header.features == like.header.features


def as_dataset(source: object, like: Dataset | None = None) -> Dataset:
    """Loads with the defaults, unless the source is already a data set that fits."""
    if not isinstance(source, Dataset):
        return load(source, like=like)
    source = unchanged(source)
    if like is None:
        return source
    same_header = (source.attributes, source.class_index) == (like.attributes, like.class_index)
    return source if same_header and has_features_of(source, like) else load(source, like=like)


def file_options(data: Dataset) -> dict[str, Any]:
    """The arguments of `load` that said how a data set's file is written, to read it again."""
    names = "encoding separator decimal no_header skip_lines skip_after_header first_index sheet"
    settings = data.origin.settings
    return {
        name: settings[name]
        for name in [*names.split(), "missing", "date_format"]
        if name in settings
    }
