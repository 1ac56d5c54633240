"""The one way in for data."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset, unchanged, weight_unit
from wekaecoc.errors import argument, require
from wekaecoc.jvm.arff import parse_arff
from wekaecoc.jvm.instances import from_java
from wekaecoc.reading import diagnostics, headers, keel
from wekaecoc.reading.files import (
    BINARY,
    TABLES,
    bundled,
    format_of,
    kind_of,
    locate,
    name_of,
    read_bytes,
    read_text,
    refuse_other_formats,
)
from wekaecoc.reading.labels import in_order, label_of, whole_form
from wekaecoc.reading.options import CARRIED, Choice, Findings, Options, find_all


class _Default(str):
    """A default that can be told from the same text given by the caller."""


_POINT = _Default(".")


def _several(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | float) else list(given)


def _declared_in(source: Any) -> Dataset | None:
    """A data set itself, a copy of python-weka-wrapper3's Instances, or else None."""
    if hasattr(type(source), "num_instances") and hasattr(source, "jobject"):
        return from_java(source.jobject)
    return unchanged(source) if isinstance(source, Dataset) else None


def _missing_words(data: Dataset | None) -> Sequence[str]:
    return () if data is None else tuple(data.origin.settings.get("missing", ()))


def _declared(data: Dataset, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    require(len(data), f"{found.source}: the file has no rows")
    kept = (name for name in CARRIED if name not in ("missing", "unseen"))
    earlier = {name: data.origin.settings[name] for name in kept if name in data.origin.settings}
    found.settings |= {"ordered": True} | earlier
    data = headers.without_missing_labels(data, options)
    if like is not None:
        return headers.match(data, options, like, found)
    if data.class_index >= 0 and not data.origin.settings:
        data = editing.with_origin(data, class_named=True)
    found.columns = [attribute.name for attribute in data.attributes]
    return headers.choose_class(data, options, found.source)


def _from_file(path: Path, options: Options, like: Dataset | None, found: Findings) -> Dataset:
    refuse_other_formats(path)
    kind, text = BINARY.get(kind_of(path)), ""
    if kind is None:
        text = read_text(path, options.encoding)
        kind = format_of(path, text, is_table=options.separator is not None or options.no_header)
    found.settings["format"] = kind
    # The modules for all formats but ARFF import pandas, which takes long.
    if kind in TABLES:
        from wekaecoc.reading import table

        if kind == "xlsx":
            return table.read_sheet(path, options, like, found)
        return table.read(text, path, options, like, found)
    if kind == "parquet":
        from wekaecoc.reading import frames

        frame = frames.from_parquet(read_bytes(path), found.source)
        return frames.read(frame, None, None, options, like, found, name_of(path))
    if kind == "libsvm":
        from wekaecoc.reading import sparse

        return sparse.read_libsvm(text, name_of(path), options, like, found)
    text, roles = keel.as_arff(text)
    data = parse_arff(text, name_of(path), str(path), options.missing)
    if like is None:
        data, options = keel.with_roles(data, roles, options, found)
    return _declared(data, options, like, found)


def _from_memory(
    source: object,
    y: ArrayLike | None,
    weights: ArrayLike | None,
    options: Options,
    like: Dataset | None,
    found: Findings,
) -> Dataset:
    # SciPy takes long to import, and whoever holds a sparse matrix has imported it.
    if (scipy_sparse := sys.modules.get("scipy.sparse")) and scipy_sparse.issparse(source):
        from wekaecoc.reading import sparse

        return sparse.read(source, y, weights, options, like, found)
    from wekaecoc.reading import frames

    return frames.read(source, y, weights, options, like, found)


def _without_empty_classes(data: Dataset) -> Dataset:
    sizes = editing.label_counts(data, data.class_index)
    kept = [label for label, size in sizes.items() if size]
    empty = [label for label, size in sizes.items() if not size]
    data = editing.with_labels(data, {data.class_index: kept})
    return editing.with_origin(data, dropped=(*data.origin.dropped, *empty))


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
    decimal: str = _POINT,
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
) -> Dataset:
    """Reads a file, a bundled set, a frame, an array or a sparse matrix.

    Parameters
    ----------
    source : path, str, DataFrame, array, sparse matrix, Dataset or Instances
        An ARFF, KEEL, LibSVM, Excel or Parquet file or a text table such as CSV, any of which may
        be gzipped; a name from `datasets`; rows in memory; or python-weka-wrapper3's Instances.
        In a frame of pandas or Polars, text, booleans and categories become nominal attributes.
        A sparse matrix stays sparse.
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
        What parts a table's cells: a character, "tab", or "space" for runs of white space. By
        default it is found from the file.
    decimal : {".", ","}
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
        Where lines were skipped or words read as missing, and where a column may mislead, as one
        that counts the rows does.

    Examples
    --------
    >>> load("glass", drop_empty_classes=True).labels[-2:]
    ('tableware', 'headlamps')
    >>> data = load([[0.5, -999], [1.5, 7]], ["ash", "elm"], missing=-999)
    >>> data.labels, data.column(1).tolist()
    (('ash', 'elm'), [nan, 7.0])
    """
    require(y is None or target is None, "give the class as y or as target, not both")
    trained: dict[str, Any] = {} if like is None else like.origin.settings
    declared = _declared_in(source)
    words = [*_missing_words(like), *_missing_words(declared), *map(str, _several(missing))]
    words += [whole_form(word) for word in words]  # The label of the number -9.0 is "-9".
    options = Options(
        target=target,
        ignore=_several(ignore),
        nominal=_several(nominal),
        feature=_several(feature),
        encoding=encoding,
        separator=separator,
        decimal=None if decimal is _POINT else decimal,
        no_header=no_header,
        skip_lines=skip_lines,
        skip_after_header=skip_after_header,
        first_index=first_index,
        sheet=sheet,
        missing=list(dict.fromkeys(words)),
        string=_several(string),
        unseen=trained.get("unseen", "error") if unseen is None else unseen,
        unknown_classes=bool(unknown_classes),
    )
    _check(options)
    order = None if labels is None else [label_of(label) for label in _several(labels)]

    path = locate(os.fspath(source)) if isinstance(source, str | os.PathLike) else None
    require(
        (y is None and weights is None) or (path is None and declared is None),
        "y and weights go with an array or a data frame",
    )
    if path is not None:
        is_bundled = path in bundled().values()
        found = Findings(name_of(path) if is_bundled else str(path), quiet=is_bundled)
        data = _from_file(path, options, like, found)
    elif declared is not None:
        found = Findings(declared.name, quiet=declared.origin.bundled)
        data = _declared(declared, options, like, found)
    else:
        found = Findings("the data")
        data = _from_memory(source, y, weights, options, like, found)

    if found.unknown_classes and like is not None:
        every = replace(
            like.attributes[like.class_index], labels=(*like.labels, *found.unknown_classes)
        )
        data = editing.with_attributes(data, {data.class_index: every})
    class_named = data.origin.class_named or y is not None or target is not None
    for word in options.missing:
        with suppress(ValueError):  # So that -999 stands for -999.0 too.
            data = editing.with_missing(data, float(word))
    if like is None:
        require(
            len(data.attributes) > 1,
            f"{found.source} has no attribute left but the class, so nothing to learn from",
        )
        if order is not None:
            data, found.settings["ordered"] = in_order(data, order, found.source), True
        data = _without_empty_classes(data) if drop_empty_classes else data
        names = found.columns or [attribute.name for attribute in data.attributes]
        meant = {names[i] for i in find_all(options.feature, names, found.source, "feature")}
        is_table = found.settings.get("format") in (*TABLES, "parquet") or hasattr(
            source, "columns"
        )
        data = editing.with_origin(
            data, is_table=data.origin.is_table or is_table, meant=data.origin.meant | meant
        )
        if path is not None or declared is not None or hasattr(source, "columns"):
            diagnostics.note_misleading_columns(data, found)
            diagnostics.note_misleading_class(data, found, is_chosen=class_named)
    diagnostics.note_missing_values(found)
    settings = {"data": data.name if path is None else str(source), **asdict(options)}
    settings |= {"decimal": str(decimal), "drop_empty_classes": drop_empty_classes}
    settings |= {"labels": order, "ordered": False, "skip_after_header": skip_after_header or 0}
    settings["class_attribute"] = data.attributes[data.class_index].name
    settings |= {"data_rows": len(data), "data_attributes": len(data.attributes) - 1}
    unit = 1.0 if declared is None else declared.origin.weight_unit
    if weights is not None:
        unit = weight_unit(data.weights)
    return editing.with_origin(
        data,
        settings=settings | found.settings,
        notes=tuple(found.notes),
        labelled=data.origin.labelled | found.labelled,
        class_named=class_named,
        bundled=found.quiet,
        weight_unit=unit,
    )


def has_features_of(data: Dataset, like: Dataset) -> bool:
    """Whether it has the same features, and was read with every word that `like` had as missing."""
    same_words = set(_missing_words(like)) <= set(_missing_words(data))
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
