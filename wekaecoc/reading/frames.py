"""pandas frames and NumPy arrays as data sets."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats
from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.header import Attribute
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm.instances import parse_date
from wekaecoc.reading.headers import admit_unseen
from wekaecoc.reading.options import Findings, Options, find_all, short


def label_of(value: object) -> str:
    """pandas turns whole numbers into floats beside a NaN, which must not change their label."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def labels_of(column: pd.Series, missing: Collection[str]) -> tuple[str, ...]:
    """Categories keep their order, numbers are sorted, and text goes by first appearance."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.categories
    else:
        values = column.dropna().unique()
        values = sorted(values) if column.dtype.kind in "iufb" else values
    return tuple(label for label in dict.fromkeys(map(label_of, values)) if label not in missing)


def _numbers(column: pd.Series, missing: Collection[str]) -> Floats | None:
    """The column as floats, or None if it holds anything but numbers and missing values."""
    if column.dtype.kind not in "iufb":
        cells = column.astype(object)
        present = cells.notna() & ~cells.isin(missing)
        column = pd.Series(np.where(present, cells, np.nan)).infer_objects()
        if pd.api.types.infer_dtype(column) == "boolean":
            column = column.astype(float)
    if column.dtype.kind not in "iufb":
        return None
    return np.asarray(column.to_numpy(float, na_value=np.nan))


def values_of(
    column: pd.Series, data: Dataset, index: int, options: Options, found: Findings
) -> Floats:
    """A column as WEKA holds the attribute at `index`. The column's index numbers its rows."""
    attribute = data.attributes[index]
    if attribute.kind == "numeric":
        if (values := _numbers(column, options.missing)) is None:
            raise InputError(f"{attribute.name} must hold numbers, as it did in training")
        return values
    require(attribute.kind != "relational", f"{attribute.name} is relational; give ARFF")
    which, distinct = pd.factorize(column)
    known = {label: float(number) for number, label in enumerate(attribute.labels)}
    if known.keys() <= {"False", "True"}:  # Beside a NaN or a number, booleans become 0 and 1.
        known |= {str(int(label == "True")): number for label, number in known.items()}
    # Release 1 kept WEKA's ' quotes in the labels of a CSV file, and so do its saved models.
    known = {k[1:-1]: n for k, n in known.items() if k[:1] == k[-1:] == "'"} | known
    if attribute.kind == "string":
        known = {text: float(number) for number, text in enumerate(attribute.texts)}
    texts = [label_of(value) for value in distinct]
    numbers = np.full(len(texts) + 1, np.nan)  # The last is for a missing value, whose code is -1.
    unknown = []
    for code, text in enumerate(texts):
        if text not in options.missing:
            number = parse_date(text, attribute) if attribute.kind == "date" else known.get(text)
            if number is None:
                unknown.append(code)
            else:
                numbers[code] = number
    if unknown:
        rows = column.index[np.isin(which, unknown)]
        unit = "line" if column.index.name == "line" else "row"
        admit_unseen(texts[unknown[0]], len(rows), data, index, options, found, (unit, rows[0]))
    return np.asarray(numbers[which])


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


def check_names(names: Sequence[str], ignored: Sequence[int], source: str) -> None:
    """Refuses a column that is to be read, but has no name of its own."""
    seen, left_out = set(), set(ignored)
    for number, name in enumerate(names, 1):
        if number - 1 in left_out:
            continue
        if not name or name in seen:
            fault = f"repeats the name '{short(name)}'" if name else "has no name in the header"
            raise InputError(
                f"{source}: column {number} {fault}; give it a name of its own, "
                f"or leave it out with {argument('ignore', number)}"
            )
        seen.add(name)


def header(
    frame: pd.DataFrame, name: str, target: str, strings: Collection[str], missing: Collection[str]
) -> Dataset:
    """Numbers become numeric attributes, and `strings` string ones. The rest are nominal."""

    def attribute(title: str, column: pd.Series) -> Attribute:
        if title in strings:
            return Attribute(title, "string")
        numeric = column.dtype.kind in "iuf"
        if missing and not numeric and not isinstance(column.dtype, pd.CategoricalDtype):
            rest = column.astype(object)[lambda cells: ~cells.isin(missing)]
            numeric = rest.infer_objects().dtype.kind in "iuf"
        if numeric and title != target:
            return Attribute(title)
        return Attribute(title, "nominal", labels_of(column, missing))

    attributes = [attribute(title, column) for title, column in frame.items()]
    return editing.from_header(name, attributes, list(frame).index(target))


def matched(names: Sequence[str], options: Options, like: Dataset, source: str) -> dict[str, int]:
    """The place of each column that the training data has, which must be all but the class."""
    wanted = {attribute.name: index for index, attribute in enumerate(like.attributes)}
    ignored = set(find_all(options.ignore, names, source, "ignore"))
    ignored |= {
        i for i, name in enumerate(names) if name in like.origin.ignored and name not in wanted
    }
    check_names(names, sorted(ignored), source)
    places = {name: place for place, name in enumerate(names) if place not in ignored}
    for name, index in wanted.items():
        if name not in places and index != like.class_index:
            raise InputError(
                f"{source} lacks the attribute {short(name)}, which the training data has"
            )
    for name in places:
        if name not in wanted:
            raise InputError(
                f"{source} has the column {short(name)}, which the training data lacks; "
                f"leave it out with {argument('ignore')}"
            )
    return places


def feature_names(width: int, like: Dataset | None) -> list[str]:
    """Names for an array's columns: x1, x2 and so on, or those of training."""
    if like is None:
        return [f"x{n}" for n in range(1, width + 1)]
    names = [attribute.name for attribute in like.attributes]
    del names[like.class_index]
    require(
        len(names) == width,
        f"the array has {width} columns, but training had {len(names)} attributes",
    )
    return names


def _as_frame(source: object, like: Dataset | None) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.set_axis([str(name) for name in source.columns], axis=1).infer_objects()
    try:
        array = np.asarray(source, float)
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
    return pd.Series(pd.Series(y).array)


def check_labels(classes: pd.Series, name: str) -> None:
    """Refuses a class that holds measurements."""
    require(
        classes.dtype.kind != "f" or (classes.dropna().to_numpy(float) % 1 == 0).all(),
        f"the class, {name}, holds fractions; give labels as y=, or choose {argument('target')}",
    )


def read(
    source: object,
    y: ArrayLike | None,
    weights: ArrayLike | None,
    options: Options,
    like: Dataset | None,
    found: Findings,
) -> Dataset:
    """A frame or a dense array. The arguments are those of `load`."""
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
        frame = frame.iloc[:, list(matched(names, options, like, found.source).values())]
        return fill(editing.without_rows(like, "data"), frame, options, found, checked_weights)

    target, ignored = options.class_and_ignored(names, found.source)
    nominal, strings = options.nominal_and_string(names, found.source)
    check_names(names, ignored, found.source)
    frame = frame.iloc[:, sorted(set(range(len(names))) - set(ignored))]
    found.labelled = {names[i] for i in nominal.difference(ignored)}
    frame = frame.astype(dict.fromkeys(found.labelled, "category"))
    for name, kind in frame.dtypes.items():
        require(
            kind.kind not in "mMc",
            f"{name} holds {kind} values; turn them into numbers, or ignore it",
        )
    check_labels(frame[names[target]], names[target])
    data = header(frame, "data", names[target], {names[i] for i in strings}, options.missing)
    data = fill(data, frame, options, found, checked_weights)
    return editing.with_origin(data, ignored=tuple(names[i] for i in ignored))
