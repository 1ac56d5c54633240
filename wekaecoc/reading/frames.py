"""pandas frames and NumPy arrays as data sets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats
from wekaecoc.errors import InputError
from wekaecoc.jvm import dataset
from wekaecoc.jvm.dataset import Attribute, Dataset
from wekaecoc.reading.options import Options, find_all, listed
from wekaecoc.specs import require

_SOURCE = "the data"


def label_of(value: object) -> str:
    """pandas turns whole numbers into floats beside a NaN, which must not change their label."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _is_numeric(column: pd.Series) -> bool:
    return bool(column.dtype.kind in "iuf")


def _labels(column: pd.Series) -> tuple[str, ...]:
    """Categories keep their order, numbers are sorted, and text goes by first appearance."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.categories
    else:
        values = column.dropna().unique()
        values = sorted(values) if column.dtype.kind in "iufb" else values
    return tuple(dict.fromkeys(map(label_of, values)))


def _values(column: pd.Series, data: Dataset, index: int, place: str) -> Floats:
    attribute = data.attributes[index]
    if attribute.kind == "numeric":
        column = column.infer_objects()
        require(
            column.dtype.kind in "iufb" or column.isna().all(),
            f"{attribute.name} must hold numbers, as it did in training",
        )
        return np.asarray(column.to_numpy(float, na_value=np.nan))
    require(attribute.kind != "relational", f"{attribute.name} is relational; give ARFF")
    which, distinct = pd.factorize(column)
    known = {label: float(number) for number, label in enumerate(attribute.labels)}
    numbers = []
    for order, text in enumerate(map(label_of, distinct)):
        nominal = attribute.kind == "nominal"
        if (
            number := known.get(text) if nominal else dataset.encode_text(data, index, text)
        ) is None:
            expected = f"the labels {listed(attribute.labels)}" if nominal else "dates"
            raise InputError(
                f"{place} {column.index[(which == order).argmax()]}: '{text}' does not fit "
                f"{attribute.name}, which in training had {expected}; correct it, or write ?"
            )
        numbers.append(number)
    return np.asarray(np.take([*numbers, np.nan], which))


def _filled(data: Dataset, frame: pd.DataFrame, place: str, weights: Floats | None) -> Dataset:
    columns = [
        _values(frame[a.name], data, i, place) if a.name in frame else np.full(len(frame), np.nan)
        for i, a in enumerate(data.attributes)
    ]
    return dataset.append_rows(data, columns, weights)


def check_names(names: Sequence[str], ignored: Sequence[int], source: str) -> None:
    seen = set()
    for number, name in enumerate(names, 1):
        if number - 1 not in ignored:
            fix = f"leave it out with --ignore {number}"
            require(name, f"{source}: column {number} has no name in the header; name it, or {fix}")
            require(
                name not in seen,
                f"{source}: column {number} repeats the name '{name}'; "
                f"the first line must hold distinct names, so rename it, or {fix}",
            )
            seen.add(name)


def build(
    frame: pd.DataFrame, name: str, target: str, ignored: list[str], weights: Floats | None = None
) -> Dataset:
    """Numbers become numeric attributes. The class and all else become nominal ones."""
    attributes = [
        Attribute(column)
        if column != target and _is_numeric(frame[column])
        else Attribute(column, "nominal", _labels(frame[column]))
        for column in frame
    ]
    data = dataset.rearranged(dataset.from_header(name, attributes), list(frame).index(target))
    return replace(_filled(data, frame, "row", weights), _ignored=tuple(ignored))


def matched(frame: pd.DataFrame, options: Options, like: Dataset, source: str) -> pd.DataFrame:
    """The frame's columns that the training data has, which must be all but the class."""
    names, wanted = list(frame.columns), [attribute.name for attribute in like.attributes]
    ignored = find_all(options.ignore, names, source, "--ignore")
    ignored += [i for i, name in enumerate(names) if name in like._ignored and name not in wanted]
    check_names(names, ignored, source)
    frame = frame.iloc[:, [i for i in range(len(names)) if i not in ignored]]
    for index, name in enumerate(wanted):
        require(
            name in frame or index == like.class_index,
            f"{source} lacks the attribute {name}, which the training data has",
        )
    for name in frame:
        require(
            name in wanted,
            f"{source} has the column {name}, which the training data lacks; "
            "leave it out with --ignore",
        )
    return frame


def build_like(
    frame: pd.DataFrame, name: str, like: Dataset, place: str, weights: Floats | None = None
) -> Dataset:
    return _filled(dataset.without_rows(like, name), frame, place, weights)


def _as_frame(source: object, like: Dataset | None) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.set_axis([str(name) for name in source.columns], axis=1).infer_objects()
    try:
        array = np.asarray(source, float)
    except (TypeError, ValueError):
        array = np.empty(0)
    require(
        array.ndim == 2,
        "data must be a path, a bundled name, a data frame, a 2-D array of numbers, "
        "or python-weka-wrapper3's Instances",
    )
    names = [f"x{n}" for n in range(1, array.shape[1] + 1)]
    if like is not None:
        names = [a.name for i, a in enumerate(like.attributes) if i != like.class_index]
        require(
            len(names) == array.shape[1],
            f"the array has {array.shape[1]} columns, but training had {len(names)} attributes",
        )
    return pd.DataFrame(array, columns=names, copy=False)


def _row_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    if weights is None:
        return None
    array = np.asarray(weights, float)
    require(
        array.shape == (rows,) and np.isfinite(array).all() and (array >= 0).all(),
        f"weights must be {rows} numbers of zero or more, one per row",
    )
    return array


def read(
    source: object,
    y: ArrayLike | None,
    weights: ArrayLike | None,
    options: Options,
    like: Dataset | None,
) -> Dataset:
    frame = _as_frame(source, like)
    require(len(frame) and frame.shape[1], f"{_SOURCE} has no rows or no columns")
    if y is not None:
        require(np.shape(y) == (len(frame),), f"y must hold {len(frame)} labels, one per row")
        name = "class" if like is None else like.attributes[like.class_index].name
        require(name not in frame, f"{_SOURCE} has a column named {name}; drop it, or give no y")
        frame = frame.assign(**{name: pd.Series(y).array})
    row_weights = _row_weights(weights, len(frame))
    if like is not None:
        return build_like(matched(frame, options, like, _SOURCE), "data", like, "row", row_weights)

    names = list(frame.columns)
    target, ignored = options.class_and_ignored(names, _SOURCE)
    check_names(names, ignored, _SOURCE)
    nominal = {names[i]: "category" for i in find_all(options.nominal, names, _SOURCE, "nominal")}
    frame = frame.iloc[:, [i for i in range(len(names)) if i not in ignored]]
    frame = frame.astype({name: kind for name, kind in nominal.items() if name in frame})
    for name in frame:
        require(
            frame[name].dtype.kind not in "mMc",
            f"{name} holds {frame[name].dtype} values; turn them into numbers, or ignore it",
        )
    classes = frame[names[target]]
    require(
        classes.dtype.kind != "f" or (classes.dropna() % 1 == 0).all(),
        f"the class, {names[target]}, holds fractions; give labels as y=, or choose target=",
    )
    return build(frame, "data", names[target], [names[i] for i in ignored], row_weights)
