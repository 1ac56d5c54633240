"""pandas frames and NumPy arrays as data sets."""

import itertools
import sys
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype, is_list_like

from wekaecoc.arrays import Floats
from wekaecoc.data import editing
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm.instances import parse_date
from wekaecoc.reading.files import read_by
from wekaecoc.reading.headers import admit_unseen
from wekaecoc.reading.labels import label_of, past_label_of, spellings
from wekaecoc.reading.options import Choice, Findings, Options, find_all, shares_flags, short


def _scalars(values: Any) -> Sequence[object]:
    """pandas would hand out a float32 as a float, and 0.1 would read 0.10000000149011612."""
    plain = np.asarray(values)
    return list(plain if plain.dtype.kind in "fO" else values)


def labels_of(column: pd.Series, missing: Collection[str]) -> tuple[str, ...]:
    """Categories keep their order, numbers are sorted, and text goes by first appearance."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.categories
    else:
        values = column.dropna().unique()
        if column.dtype.kind in "iufb" or infer_dtype(values) == "integer":
            values = values[values.argsort()]
    labels = dict.fromkeys(map(label_of, _scalars(values)))
    return tuple(label for label in labels if label not in missing)


def _inferred(column: pd.Series, missing: Collection[str]) -> pd.Series:
    """The column in the type that its values have, once those that are `missing` are NaN."""
    if column.dtype.kind in "iufb":
        return column
    cells = column.astype(object)
    cells = np.where(cells.notna() & ~cells.isin(missing), cells, np.nan)
    if infer_dtype(cells) in ("decimal", "mixed", "mixed-integer"):
        cells = [float(cell) if isinstance(cell, Decimal) else cell for cell in cells]
    return pd.Series(cells, dtype=object).infer_objects()


def widened(values: Floats, precision: object, missing: Collection[str]) -> Floats:
    """Floats that had this dtype. A float32 rounds a `missing` -999.9, which is put back."""
    for word in missing if precision == np.float32 else ():
        with suppress(ValueError), np.errstate(over="ignore"):
            values = np.where(values == np.float32(word), float(word), values)
    return np.asarray(values)


def values_of(
    column: pd.Series, data: Dataset, index: int, options: Options, found: Findings
) -> Floats:
    """A column as WEKA holds the attribute at `index`. The column's index numbers its rows."""
    attribute = data.attributes[index]
    if attribute.kind == "numeric":
        numbers = _inferred(column, options.missing)
        if numbers.dtype.kind not in "iufb" and infer_dtype(numbers) != "boolean":
            raise InputError(f"{attribute.name} must hold numbers, as it did in training")
        precision = getattr(numbers.dtype, "numpy_dtype", numbers.dtype)
        return widened(numbers.to_numpy(float, na_value=np.nan), precision, options.missing)
    require(attribute.kind != "relational", f"{attribute.name} is relational; give ARFF")
    if attribute.kind == "string":
        column = column.astype(object)
        known = {text: place for place, text in enumerate(attribute.texts)}
    else:
        known = spellings(attribute.labels, str(found.settings.get("decimal", ".")))
    is_past = "ordered" not in data.origin.settings  # Earlier releases did not record that.

    def number_of(value: object) -> float | None:
        if (text := label_of(value)) in options.missing:
            return np.nan
        if attribute.kind == "date":
            return parse_date(text, attribute)
        was_float = isinstance(value, np.float32) or found.settings.get("format") == "libsvm"
        if is_past and was_float and text not in known:
            text = past_label_of(value)
        return known.get(text)

    which, values = pd.factorize(column)
    distinct = _scalars(values)
    read = [number_of(value) for value in distinct]
    unknown = [place for place, number in enumerate(read) if number is None]
    if index == data.class_index and options.unknown_classes:
        found.unknown_classes = list(dict.fromkeys(label_of(distinct[place]) for place in unknown))
        added = {label: n for n, label in enumerate(found.unknown_classes, len(data.labels))}
        read = [added[label_of(v)] if n is None else n for v, n in zip(distinct, read, strict=True)]
    elif unknown:
        rows = column.index[np.isin(which, unknown)]
        row = "line" if column.index.name == "line" else "row", rows[0]
        admit_unseen(label_of(distinct[unknown[0]]), len(rows), data, index, options, found, row)
    return np.asarray(np.array([*read, np.nan], float)[which])  # A missing value is at -1.


def fill(
    data: Dataset,
    frame: pd.DataFrame,
    options: Options,
    found: Findings,
    weights: Floats | None = None,
) -> Dataset:
    """Gives a header the frame's rows. An attribute that the frame lacks is missing."""
    with_texts = {
        index: replace(a, texts=labels_of(frame[a.name].astype(object), options.missing))
        for index, a in enumerate(data.attributes)
        if a.kind == "string" and a.name in frame
    }
    data = editing.with_attributes(data, with_texts)
    X, classes = np.full((len(frame), len(data.header.features)), np.nan), None
    for index, attribute in enumerate(data.attributes):
        if attribute.name in frame:
            values = values_of(frame[attribute.name], data, index, options, found)
            if index == data.class_index:
                classes = values
            else:
                X[:, index - (index > data.class_index)] = values
    return editing.with_rows(data, X, classes, weights)


def _leave_out(choice: Choice, like: Dataset | None, found: Findings) -> str:
    if shares_flags(like, found):
        return "remove it"
    return f"leave it out with {argument('ignore', choice)}"


def _occurrences(names: Sequence[str]) -> list[int]:
    """For each name, how often it has come so far: 1 at first, and 2 where it comes again."""
    counters: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))
    return [next(counters[name]) for name in names]


def check_names(
    names: Sequence[str], ignored: Collection[int], found: Findings, like: Dataset | None = None
) -> None:
    """Refuses a column that is to be read, but has no name of its own.

    Where others of its name are `ignored`, it records which one was read, for test rows.
    """
    read: dict[str, int] = {}
    for place, (name, occurrence) in enumerate(zip(names, _occurrences(names), strict=True)):
        if place in ignored:
            continue
        if not name or name in read:
            fault = f"repeats the name '{short(name)}'" if name else "has no name in the header"
            raise InputError(
                f"{found.source}: column {place + 1} {fault}; {_leave_out(place + 1, like, found)}"
                + ", or give it a name of its own" * (like is None)
            )
        read[name] = occurrence
    if repeated := {names[place]: read[names[place]] for place in ignored if names[place] in read}:
        found.settings["repeated"] = repeated


def header(
    frame: pd.DataFrame, name: str, target: str, strings: Collection[str], missing: Collection[str]
) -> Dataset:
    """Numbers become numeric attributes, and `strings` string ones. The rest are nominal."""

    def attribute(title: str, column: pd.Series) -> Attribute:
        if title in strings:
            return Attribute(title, "string")
        # Objects may turn out to be numbers, such as Decimals, or those beside a missing word.
        settled = ["categorical"] if missing else ["categorical", "string"]
        is_open = column.dtype.kind == "O" and infer_dtype(column) not in settled
        typed = _inferred(column, missing) if is_open and column.notna().any() else column
        if typed.dtype.kind in "iuf" and title != target:
            return Attribute(title)
        return Attribute(title, "nominal", labels_of(column, missing))

    attributes = [attribute(title, column) for title, column in frame.items()]
    return editing.from_header(name, attributes, list(frame).index(target))


def matched(
    names: Sequence[str], options: Options, like: Dataset, found: Findings
) -> dict[str, int]:
    """The place of each column that the training data has, which must be all but the class."""
    source, wanted = found.source, {attribute.name for attribute in like.attributes}
    ignored = set(find_all(options.ignore, names, source, "ignore"))
    counts = Counter(name for place, name in enumerate(names) if place not in ignored)
    read = like.origin.settings.get("repeated", {})
    for place, (name, occurrence) in enumerate(zip(names, _occurrences(names), strict=True)):
        is_namesake = counts[name] > 1 and read.get(name, occurrence) != occurrence
        if name in like.origin.ignored and (name not in wanted or is_namesake):
            ignored.add(place)
    check_names(names, ignored, found, like)
    places = {name: place for place, name in enumerate(names) if place not in ignored}
    for feature in like.header.features:
        if feature.name not in places:
            raise InputError(
                f"{source} lacks the attribute {short(feature.name)}, which the training data has"
            )
    for name in places:
        if name not in wanted:
            raise InputError(
                f"{source} has the column {short(name)}, which the training data lacks; "
                + _leave_out(name, like, found)
            )
    return places


def feature_names(width: int, like: Dataset | None) -> list[str]:
    """Names for an array's columns: x1, x2 and so on, or those of training."""
    if like is None:
        return [f"x{n}" for n in range(1, width + 1)]
    names = [feature.name for feature in like.header.features]
    require(
        len(names) == width,
        f"the array has {width} columns, but training had {len(names)} attributes",
    )
    return names


def from_parquet(content: bytes, source: str) -> pd.DataFrame:
    """A Parquet file's frame. An index that has a name is a column, as it is in a CSV file."""
    with read_by("pyarrow", "parquet", source, "a Parquet file"):
        import pyarrow
        from pyarrow import parquet

        file = parquet.ParquetFile(pyarrow.BufferReader(content))
        frame = file.read().to_pandas(integer_object_nulls=True)
        stored = (file.metadata.metadata or {}).get(b"ARROW:schema")
        fields = pyarrow.ipc.read_schema(pyarrow.py_buffer(b64decode(stored))) if stored else ()
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    # PyArrow restores categories only if they are text. The schema says which others there were.
    kinds = {field.name: field.type for field in fields if pyarrow.types.is_dictionary(field.type)}
    for name in frame:
        if str(name) in kinds and frame[name].dtype != "category":
            frame[name] = pd.Categorical(frame[name], ordered=kinds[str(name)].ordered)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _from_polars(column: Any) -> pd.Series:
    """A Polars column in pandas' types. Its own `to_pandas` would need PyArrow."""
    if column.dtype.is_integer() and column.null_count():
        return pd.Series(column.to_list(), dtype=object)
    values = pd.Series(column.to_numpy())
    if type(column.dtype).__name__ != "Enum":
        return values
    return values.astype(pd.CategoricalDtype(column.dtype.categories.to_list(), ordered=True))


def _with_types(column: pd.Series) -> pd.Series:
    """Objects in the type that they have. Integers stay, since a null would make them floats."""
    if column.dtype == object and infer_dtype(column) == "integer" and column.hasnans:
        return column
    return column.infer_objects()


def _is_polars(source: object, kind: str) -> bool:
    return isinstance(source, getattr(sys.modules.get("polars"), kind, ()))


def _as_frame(source: Any, like: Dataset | None) -> pd.DataFrame:
    if like is not None and [one.kind for one in like.header.features] == ["string"]:
        texts = np.asarray(source, object)
        source = pd.DataFrame({like.header.features[0].name: texts}) if texts.ndim == 1 else source
    if _is_polars(source, "DataFrame"):
        source = pd.DataFrame({column.name: _from_polars(column) for column in source})
        by_place = feature_names(source.shape[1], None)
        trained = [] if like is None else [feature.name for feature in like.header.features]
        if trained == by_place and set(source).isdisjoint(by_place):  # It was trained on an array.
            source.columns = by_place
    if isinstance(source, pd.DataFrame):
        frame = source.set_axis([str(name) for name in source.columns], axis=1)
        for index in np.flatnonzero(frame.dtypes == object).tolist():  # noqa: E721
            frame.isetitem(index, _with_types(frame.iloc[:, index]))
        return frame
    try:
        array = np.asarray(source)
        is_exact = array.dtype.kind in "iu" or array.dtype == np.float32  # They may be labels.
        array = array if is_exact else array.astype(float, copy=False)
    except (TypeError, ValueError):
        # Only a training header can say which columns of a mixed array are labels.
        array = np.empty(0) if like is None else np.asarray(source, object)
    require(
        array.ndim == 2,
        "data must be a path, a bundled name, a data frame, a 2-D array of numbers, "
        "a sparse matrix, or python-weka-wrapper3's Instances",
    )
    return pd.DataFrame(array, columns=feature_names(array.shape[1], like), copy=False)


def row_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    """The argument `weights` as an array, once it is checked."""
    if weights is None:
        return None
    array = np.array(weights, float)
    require(
        array.shape == (rows,) and np.isfinite(array).all() and (array >= 0).all(),
        f"weights must be {rows} numbers of zero or more, one per row",
    )
    return array


def class_column(y: ArrayLike, rows: int) -> pd.Series:
    """The argument `y` as a column, once it is checked."""
    require(np.shape(y) == (rows,), f"y must hold {rows} labels, one per row")
    if _is_polars(y, "Series"):
        return _from_polars(y)
    column = pd.Series(y, dtype=object) if isinstance(y, list | tuple) else pd.Series(y)
    return _with_types(column.reset_index(drop=True))


def check_labels(classes: pd.Series, name: str, found: Findings) -> None:
    """Refuses a class that holds measurements, and records whether it has an order of its own."""
    is_ordered = bool(getattr(classes.dtype, "ordered", False))
    found.settings["ordered"] = is_ordered
    # Parquet stores the order of text alone. Numbers had one too, which need not be rising.
    is_parquet = found.settings.get("format") == "parquet"
    if is_ordered and is_parquet and infer_dtype(classes.cat.categories) != "string":
        found.settings |= {"ordered": False, "class_ranks": []}
    way = (
        "give labels as y=, or choose" if "format" not in found.settings else "choose another with"
    )
    way += f" {argument('target')}"
    require(
        classes.dtype.kind != "f" or (classes.dropna().to_numpy(float) % 1 == 0).all(),
        f"the class, {name}, holds fractions; {way}",
    )


def read(
    source: object,
    y: ArrayLike | None,
    weights: ArrayLike | None,
    options: Options,
    like: Dataset | None,
    found: Findings,
    title: str = "data",
) -> Dataset:
    """A frame or a dense array. The arguments are those of `load`, and the data set's name."""
    frame = _as_frame(source, like)
    require(len(frame) and frame.shape[1], f"{found.source} has no rows or no columns")
    if y is not None:
        name = "class" if like is None else like.attributes[like.class_index].name
        require(
            name not in frame, f"{found.source} has a column named {name}; drop it, or give no y"
        )
        frame = frame.assign(**{name: class_column(y, len(frame)).array})
    names, checked_weights = list(frame.columns), row_weights(weights, len(frame))
    if like is not None:
        frame = frame.iloc[:, list(matched(names, options, like, found).values())]
        return fill(editing.without_rows(like, title), frame, options, found, checked_weights)

    target, ignored = options.class_and_ignored(names, found.source)
    nominal, strings = options.nominal_and_string(names, found.source)
    check_names(names, set(ignored), found)
    frame = frame.iloc[:, sorted(set(range(len(names))) - set(ignored))]
    found.columns, found.labelled = names, {names[i] for i in nominal.difference(ignored)}
    for name, kind in frame.dtypes.items():
        is_nested = kind.kind in "OV" and any(map(is_list_like, frame[name].dropna().head(1)))
        if is_nested or (kind.kind in "mMc" and name not in found.labelled):
            raise InputError(
                f"{found.source}: {name} holds {'nested' if is_nested else kind} values; "
                f"turn them into numbers, or {_leave_out(name, None, found)}"
            )
    frame = frame.astype(dict.fromkeys(found.labelled, "category"))
    classes = frame[names[target]]
    is_unchosen = y is None and options.target is None and hasattr(source, "columns")
    # `load` refuses so many fractions itself, and can list the columns that might be the class.
    is_measured = classes.dtype.kind == "f" and classes[classes % 1 > 0].nunique() > 10
    if not (is_unchosen and is_measured):
        check_labels(classes, names[target], found)
    data = header(frame, title, names[target], {names[i] for i in strings}, options.missing)
    data = fill(data, frame, options, found, checked_weights)
    return editing.with_origin(data, ignored=tuple(names[i] for i in ignored))
