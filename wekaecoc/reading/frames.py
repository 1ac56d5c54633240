"""Frames of pandas and Polars, Parquet files and dense arrays as data sets."""

import sys
from base64 import b64decode
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import infer_dtype, is_list_like, is_object_dtype

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.data import editing
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm.instances import parse_date
from wekaecoc.reading import columns, dates, matching
from wekaecoc.reading.files import TABLES, read_by
from wekaecoc.reading.labels import label_of, spellings
from wekaecoc.reading.options import NOT_AVAILABLE, Reading, by_lower_case, in_case_of, short

Column: TypeAlias = "pd.Series | NDArray[Any]"
_UNTYPED = ("mixed", "mixed-integer", "unknown-array")
"""What `infer_dtype` says of a column that may hold lists or dicts."""


def _is_plain(kind: object) -> bool:
    """Whether a dtype is one of NumPy's for numbers."""
    return isinstance(kind, np.dtype) and kind.kind in "iuf"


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


def _distinct_texts(column: pd.Series, reading: Reading) -> tuple[Ints, list[str]]:
    """Each row's index, or -1, among the distinct cells that may be dates."""
    codes, distinct = pd.factorize(column)
    cells = np.array([label_of(value).strip() for value in distinct], object)
    blanks = {"", "?", *reading.options.missing}
    is_kept = np.array([not (c in blanks or c.lower() in NOT_AVAILABLE) for c in cells], bool)
    new_codes = np.where(is_kept, np.cumsum(is_kept) - 1, -1)
    return np.append(new_codes, -1)[codes], cells[is_kept].tolist()


def find_dates(name: str, column: pd.Series, reading: Reading) -> None:
    """Records a training column's format, if it holds dates and no option says otherwise."""
    if name in reading.kinds:
        return
    found = dates.ISO if column.dtype.kind == "M" else ""
    if column.dtype.kind == "O" or (reading.options.date_format and column.dtype.kind in "iu"):
        found = dates.format_of(name, _distinct_texts(column, reading)[1], reading)
    if found:
        reading.kinds[name], reading.date_formats[name] = "date", found


def _times(column: pd.Series, attribute: Attribute, reading: Reading) -> Floats:
    """A date attribute's values. Only one that ARFF declared needs Java."""
    name, date_format = attribute.name, attribute.strftime
    if date_format and column.dtype.kind == "M":
        return dates.milliseconds(column)
    codes, cells = _distinct_texts(column, reading)
    if date_format and reading.like is not None:
        date_format = dates.format_of(name, cells, reading, date_format)
    if date_format:
        times = dates.times_of(cells, date_format)
    else:
        times = np.array([parse_date(cell, attribute) for cell in cells], float)
    for code in np.flatnonzero(np.isnan(times)):
        where = matching.location(column.index, int(np.argmax(codes == code)), reading)
        way = f"give {argument('missing', short(cells[code]))} if it is a missing value"
        if reading.like is None:
            way += f"; or give {argument('nominal', name)} if they are labels"
        elif date_format and not reading.shares_flags:
            way += f"; or give {argument('date_format')}"
        raise InputError(
            f"{where}: '{short(cells[code])}' does not fit {name}, which has dates as "
            f"{date_format or attribute.date_format}; correct it, or {way}"
        )
    return np.asarray(np.append(times, np.nan)[codes])


def _numbers_as_text(column: pd.Series, kind: str | None) -> Flags:
    """Which cells spell numbers: any text in a numeric attribute, or a column of 63% or $5."""
    if kind == "numeric" and column.dtype.kind == "O":
        return np.array([isinstance(cell, str) for cell in column], bool)
    if kind is None and infer_dtype(column) == "string":
        texts = column.dropna().tolist()
        if columns.UNIT.search("".join(texts)) and columns.is_numeric(texts):
            return np.asarray(column.notna())
    return np.zeros(len(column), bool)


def _with_numbers_read(name: str, column: pd.Series, reading: Reading) -> pd.Series:
    """A column in which the text that spells numbers has become those numbers."""
    is_text, like = _numbers_as_text(column, reading.kinds.get(name)), reading.like
    if not is_text.any():
        return column
    reading.origin.decimal = reading.options.decimal or (
        "." if like is None else like.origin.decimal
    )
    labels = columns.as_labels(column[is_text], ["", "?", *reading.options.missing])
    cells = column.to_numpy(object, copy=True)
    cells[is_text] = columns.as_numbers(name, labels, reading)
    return _inferred(pd.Series(cells), ()).set_axis(column.index)


def attribute_of(name: str, column: pd.Series, reading: Reading) -> Attribute:
    """Numbers make a numeric attribute and all else a nominal one, unless options say otherwise."""
    missing, kind = reading.options.missing, reading.kinds.get(name)
    if kind == "date":
        found = reading.date_formats[name]
        return Attribute(name, kind, date_format=dates.FOR_WEKA, strftime=found)
    if kind is None:
        # Objects may turn out to be numbers, such as Decimals, or those beside a missing word.
        labels_alone = ["categorical"] if missing else ["categorical", "string"]
        may_change = column.dtype.kind == "O" and infer_dtype(column) not in labels_alone
        typed = _inferred(column, missing) if may_change and column.notna().any() else column
        kind = "numeric" if typed.dtype.kind in "iuf" else "nominal"
    return Attribute(name, kind, labels_of(column, missing) if kind == "nominal" else ())


def encoded(column: Column, attribute: Attribute, reading: Reading) -> tuple[Floats, Attribute]:
    """A column's values as WEKA holds them, and the attribute with any new labels or texts."""
    missing, name = reading.options.missing, attribute.name
    if isinstance(column, np.ndarray):
        return widened(column.astype(float, copy=False), column.dtype, missing), attribute
    require(attribute.kind != "relational", f"{name} is relational; give ARFF")
    if attribute.kind == "date":
        return _times(column, attribute, reading), attribute
    if attribute.kind == "numeric":
        numbers = _inferred(column, missing)
        if numbers.dtype.kind not in "iufb" and infer_dtype(numbers) != "boolean":
            raise InputError(f"{name} must hold numbers, as it did in training")
        precision = getattr(numbers.dtype, "numpy_dtype", numbers.dtype)
        return widened(numbers.to_numpy(float, na_value=np.nan), precision, missing), attribute
    return _as_indices(column, attribute, reading)


def _as_indices(
    column: pd.Series, attribute: Attribute, reading: Reading
) -> tuple[Floats, Attribute]:
    """`encoded`, for labels or texts."""
    codes, distinct = pd.factorize(column.astype(object) if attribute.kind == "string" else column)
    labels, known = list(attribute.labels), spellings(attribute.labels, reading.origin.decimal)
    like = reading.like
    respell = None if like is None else like.origin.respell
    in_any_case = {} if respell else by_lower_case(attribute.labels)
    # Test rows may come as a table's cells do: padded, and with "" or "?" for a missing value.
    as_in_tables = like is not None and (
        attribute.kind == "nominal"
        or (attribute.name in (like.origin.raw or ()) and like.origin.format in TABLES)
    )

    def encode(value: object) -> float:
        if (text := label_of(value)) in reading.options.missing:
            return np.nan
        if text not in known and respell and respell(value, reading.origin.format) in known:
            text = respell(value, reading.origin.format)
        if text not in known and as_in_tables:
            text = text.strip()
            if text not in known and text in ("", "?", *reading.options.missing):
                return np.nan
        if text not in known:
            text = in_any_case.get(text.casefold(), text)
        if text not in known:
            known[text] = len(labels)
            labels.append(text)
        return known[text]

    # A missing value has the code -1.
    values = np.array([*map(encode, _scalars(distinct)), np.nan])[codes]
    if attribute.kind == "string":
        return values, replace(attribute, texts=tuple(labels))
    is_same = len(labels) == len(attribute.labels)
    return values, attribute if is_same else replace(attribute, labels=tuple(labels))


def to_dataset(
    chosen: Mapping[str, Column], rows: pd.Index, reading: Reading, weights: Floats | None = None
) -> Dataset:
    """The columns that `matching.columns_to_read` chose. Test rows may lack the class."""
    if (like := reading.like) is None:
        attributes = [attribute_of(name, column, reading) for name, column in chosen.items()]
        data = editing.from_header(reading.name, attributes, list(chosen).index(reading.class_name))
    else:
        data = editing.without_rows(like, reading.name)
    X, classes, changed = np.full((len(rows), len(data.header.features)), np.nan), None, {}
    class_index = data.class_index
    for index, attribute in enumerate(data.attributes):
        if attribute.name in chosen:
            values, extended = encoded(chosen[attribute.name], attribute, reading)
            if extended is not attribute:
                changed[index] = extended
            if index == class_index:
                classes = values
            else:
                X[:, index - (index > class_index)] = values
    data = editing.with_rows(editing.with_attributes(data, changed), X, classes, weights)
    return data if like is None else matching.match_labels(data, like, reading, rows)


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
    if column.dtype.is_nested() or (column.dtype.is_integer() and column.null_count()):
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


def in_pandas(source: Any) -> pd.DataFrame:
    """A frame of pandas or Polars, or what else pandas takes for one, with its columns' types."""
    if _is_polars(source, "DataFrame"):
        source = {column.name: _from_polars(column) for column in source}
    frame = pd.DataFrame(source).copy(deep=False)
    for index, kind in enumerate(frame.dtypes):
        if is_object_dtype(kind):
            frame.isetitem(index, _with_types(frame.iloc[:, index]))
    return frame


def _from_values(values: Sequence[object]) -> Column:
    """A column of Python's own values. An integer never becomes a float, which would round it."""
    if all(isinstance(value, float) for value in values) or all(type(v) is int for v in values):
        return np.array(values)
    return pd.Series(values, dtype=object)


def _from_array(source: Any, like: Dataset | None) -> NDArray[Any]:
    try:
        array = np.asarray(source)
        is_exact = array.dtype.kind in "iu" or array.dtype == np.float32  # They may be labels.
        array = array if is_exact else array.astype(float, copy=False)
    except (TypeError, ValueError):
        # Only a training header can say which columns of a mixed array are labels.
        array = np.empty(0) if like is None else np.asarray(source, object)
    if like is not None and array.shape == (0,):
        return np.empty((0, len(like.header.features)))
    require(
        array.ndim == 2,
        "data must be a path, a bundled name, a data frame, a 2-D array of numbers, "
        "a sparse matrix, or python-weka-wrapper3's Instances",
    )
    return array


def _columns_of(frame: pd.DataFrame) -> list[Column]:
    """A frame's columns. Numbers come a type at a time, since making each Series takes long."""
    kinds, found = frame.dtypes.tolist(), dict[int, Column]()
    for kind in filter(_is_plain, set(kinds)):
        indices = [index for index, own in enumerate(kinds) if own == kind]
        block = frame if len(indices) == len(kinds) else frame.take(indices, axis=1)
        found |= zip(indices, block.to_numpy().T, strict=True)
    return [found[n] if n in found else frame.iloc[:, n] for n in range(len(kinds))]


def _as_rows(source: Any, text: str | None) -> Any:
    """A dict or a Series as a frame, or as a list of one dict. `text` names a model's only text."""
    if isinstance(source, pd.Series):
        if text is not None and text not in source.index:
            return source.to_frame(text)
        return [dict(zip(source.index.tolist(), source.tolist(), strict=True))]
    if not (source and all(map(is_list_like, source.values()))):
        return [source]
    require(len(set(map(len, source.values()))) == 1, "the data's columns differ in length")
    return pd.DataFrame(source)


def _split(source: Any, reading: Reading) -> tuple[list[str], list[Column], pd.Index]:
    """The names, the columns and the index of any rows in memory."""
    like, row_name = reading.like, source.name if isinstance(source, pd.Series) else None
    features = () if like is None else like.header.features
    text = features[0].name if len(features) == 1 and features[0].kind == "string" else None
    if isinstance(source, Mapping) or (isinstance(source, pd.Series) and like is not None):
        source, reading.origin.is_table = _as_rows(source, text), True
    if isinstance(source, pd.DataFrame):
        return list(map(str, source.columns.tolist())), _columns_of(source), source.index
    if _is_polars(source, "DataFrame"):
        names, values = source.columns, list(map(_from_polars, source))
        numbered = matching.array_names(len(names), None)
        if [feature.name for feature in features] == numbered and set(names).isdisjoint(numbered):
            names = numbered
    elif isinstance(source, list | tuple) and {isinstance(r, Mapping) for r in source} == {True}:
        if like is not None and len({frozenset(row) for row in source}) > 1:
            # No row's reading may depend on the case in which another writes its keys.
            wanted = [*like.origin.id, *(one.name for one in like.attributes)]
            source = [
                dict(zip(in_case_of(wanted, list(map(str, row))), row.values(), strict=True))
                for row in source
            ]
        keys = dict.fromkeys(key for row in source for key in row)
        values = [_from_values([row.get(key) for row in source]) for key in keys]
        names, reading.origin.is_table = list(map(str, keys)), True
    elif text and np.asarray(source, object).ndim == 1:
        names, values = [text], [np.asarray(source, object)]
    else:
        source = _from_array(source, like)
        names, values = matching.array_names(source.shape[1], like), list(source.T)
    return names, values, pd.RangeIndex(len(source)) if row_name is None else pd.Index([row_name])


def _as_series(name: str, column: Column, rows: pd.Index, reading: Reading) -> Column:
    """A column in the type of its values. Plain numbers for a numeric feature need no Series."""
    if _is_plain(column.dtype) and reading.kinds.get(name) == "numeric":
        return np.asarray(column)
    series = _with_types(
        pd.Series(getattr(column, "array", column), rows, column.dtype, copy=False)
    )
    if infer_dtype(series) in _UNTYPED and any(map(is_list_like, series)):
        way = f", or {matching.leave_out(name, reading)}" if reading.like is None else ""
        raise InputError(f"{reading.source}: {name} holds nested values; give single ones{way}")
    return _with_numbers_read(name, series, reading)


def _as_ids(column: Column) -> NDArray[Any]:
    """A copy of a column for the predictions, with None where a value is missing."""
    if _is_plain(column.dtype):
        return np.array(column)
    return np.array(pd.Series(column).astype(object).to_numpy(na_value=None))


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


def check_classes(classes: pd.Series, name: str, reading: Reading) -> None:
    """Refuses a class that holds measurements, and records whether it has an order of its own."""
    origin = reading.origin
    origin.ordered = bool(getattr(classes.dtype, "ordered", False))
    # Parquet stores the order of text alone. Numbers had one too, which need not be rising.
    is_ordered_in_file = origin.ordered and origin.format == "parquet"
    if is_ordered_in_file and infer_dtype(classes.cat.categories) != "string":
        origin.ordered, origin.class_ranks = False, ()
    way = "choose another with" if origin.format else "give labels as y=, or choose"
    require(
        classes.dtype.kind != "f" or (classes.dropna().to_numpy(float) % 1 == 0).all(),
        f"the class, {name}, holds fractions; {way} {argument('target')}",
    )


def _for_training(name: str, column: pd.Series, reading: Reading) -> pd.Series:
    """A column that can be learned from, as labels if it was named so. Any dates are recorded."""
    kind, is_labelled = column.dtype, name in reading.origin.labelled
    if kind.kind in "mc" and not is_labelled:
        raise InputError(
            f"{reading.source}: {name} holds {kind} values; "
            f"turn them into numbers, or {matching.leave_out(name, reading)}"
        )
    find_dates(name, column, reading)
    return column.astype("category") if is_labelled else column


def read(
    source: object, y: ArrayLike | None, weights: ArrayLike | None, reading: Reading
) -> Dataset:
    """A frame or a dense array. The other arguments are those of `load`."""
    like, (names, values, rows) = reading.like, _split(source, reading)
    require(
        (len(rows) and names) or reading.is_batch, f"{reading.source} has no rows or no columns"
    )
    if like is not None and not names and not len(rows):
        return to_dataset({}, rows, reading)
    if y is not None:
        name = "class" if like is None else like.attributes[like.class_index].name
        require(
            name not in names, f"{reading.source} has a column named {name}; drop it, or give no y"
        )
        names, values = [*names, name], [*values, class_column(y, len(rows))]
    chosen = {
        name: _as_series(name, values[at], rows, reading)
        for name, at in matching.columns_to_read(names, reading).items()
    }
    if like is None:
        chosen = {name: _for_training(name, column, reading) for name, column in chosen.items()}
        classes = pd.Series(chosen[reading.class_name])
        is_unchosen = y is None and reading.options.target is None and reading.origin.is_table
        # `load` refuses so many fractions itself, and can list the columns that might be the class.
        is_measured = classes.dtype.kind == "f" and classes[classes % 1 > 0].nunique() > 10
        if not (is_unchosen and is_measured):
            check_classes(classes, reading.class_name, reading)
    data = to_dataset(chosen, rows, reading, row_weights(weights, len(rows)))
    ids = {name: _as_ids(values[at]) for name, at in reading.id_indices(names).items()}
    has_index = isinstance(source, pd.DataFrame | pd.Series) and not reading.origin.format
    return replace(data, ids=ids, index=rows if has_index else None)
