"""A scikit-learn caller's X and y, as a data set."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wekaecoc.arrays import Floats, Ints, Matrix
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.data.editing import from_header, with_origin, with_rows
from wekaecoc.errors import DataWarning, InputError
from wekaecoc.reading.frames import class_column, in_pandas
from wekaecoc.reading.labels import label_of
from wekaecoc.reading.load import load
from wekaecoc.reading.options import listed

_FEW_LABELS = 50
_ROWS_TO_JUDGE = 3
"""In fewer rows than this, new labels may simply be rare ones."""


def is_frame(X: Any) -> bool:
    """Whether X has named columns, as a frame of pandas or Polars does."""
    return hasattr(X, "columns")


def is_numeric_table(X: Any) -> bool:
    """Whether X is rows by columns of numbers, and not texts, records or labels."""
    if sparse.issparse(X):
        return True
    try:
        return np.asarray(X, float).ndim == 2
    except (TypeError, ValueError):
        return False


def is_texts(X: Any) -> bool:
    """Whether X is a list of texts, or an array or a series of them."""
    is_list = isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1
    return is_list and len(X) > 0 and all(isinstance(text, str | bytes) for text in X)


def row_count(X: Any) -> int:
    """How many rows X has, in any container."""
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def _is_free_text(distinct: Sequence[object], rows: int) -> bool:
    """Labels come again and again. Texts and identifiers hardly do, and no model keeps them."""
    is_mostly_distinct = len(distinct) > max(9, 2 * rows / 3)
    return is_mostly_distinct and (len(distinct) == rows or any(" " in str(x) for x in distinct))


def _features(X: Any) -> tuple[Matrix, list[Attribute]]:
    """X as a coder gets it, with what each column holds. What is no table has no features."""
    if not is_frame(X):
        if is_texts(X) or not is_numeric_table(X):
            return np.full((row_count(X), 1), np.nan), [Attribute("text", "string")]
        values = sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X)
        return values, [Attribute(f"x{n}") for n in range(1, values.shape[1] + 1)]

    frame = in_pandas(X)
    values, attributes = np.full(frame.shape, np.nan), []
    for position, (name, cells) in enumerate(frame.infer_objects().items()):
        if cells.dtype.kind in "iufb":
            values[:, position] = cells.to_numpy(float, na_value=np.nan)
            attributes.append(Attribute(str(name)))
            continue
        numbers, labels = pd.factorize(cells.astype(str).where(cells.notna()))
        is_free_text = _is_free_text(labels, len(frame))
        if cells.dtype == "category":
            numbers, labels = cells.cat.codes, [str(one) for one in cells.cat.categories]
        if is_free_text:
            attributes.append(Attribute(str(name), "string"))
        else:
            values[:, position] = np.where(numbers < 0, np.nan, numbers)
            attributes.append(Attribute(str(name), "nominal", tuple(labels)))
    return values, attributes


def _class_name(names: Sequence[object]) -> str:
    name = "class"
    while name in names:
        name += "_"
    return name


def as_it_came(X: Any, y: Ints, labels: Sequence[str], weights: Floats) -> Dataset:
    """Training rows for an estimator, which gets X itself. No Java starts."""
    values, attributes = _features(X)
    target = Attribute(_class_name([one.name for one in attributes]), "nominal", tuple(labels))
    empty = from_header("the data", [*attributes, target], len(attributes))
    return replace(empty, X=values, class_values=y.astype(float), weights=weights, given=X)


def asked_as_it_came(X: Any, header: Dataset) -> Dataset:
    """Rows to predict, for a model that was trained `as_it_came`. Only the estimator reads them."""
    return replace(with_rows(header, np.empty((row_count(X), 0))), given=X)


def _table(X: Any, names: Sequence[str] | None) -> Any:
    """X as `load` takes it. A frame's columns get these names, or else x1, x2 and so on."""
    if is_texts(X):
        X = pd.DataFrame({"text": list(X)})
    if not isinstance(X, pd.DataFrame):
        return X
    return X.set_axis(names or [f"x{n}" for n in range(1, X.shape[1] + 1)], axis=1)


def loaded(X: Any, y: Ints, labels: Sequence[str], weights: Floats, *, named: bool) -> Dataset:
    """Training rows with a header, as WEKA needs them. With `named`, a frame keeps its names."""
    names = (
        list(map(str, X.columns)) if named and is_frame(X) and "class" not in X.columns else None
    )
    classes, texts = pd.Categorical.from_codes(y, labels), [1] if is_texts(X) else []
    return load(_table(X, names), classes, weights=weights, string=texts)


def with_ranks(data: Dataset, y: Any, classes: Any) -> Dataset:
    """Records that the labels are merely sorted, and their ranks if y is an ordered category."""
    ranks = None
    column = y.squeeze("columns") if isinstance(y, pd.DataFrame) else y
    if not isinstance(column, np.ndarray) and len(getattr(column, "shape", ())) == 1:
        kind = class_column(column, len(data)).dtype
        if getattr(kind, "ordered", False):
            positions = kind.categories.get_indexer(classes)
            ranks = positions.argsort().argsort().tolist()
    return with_origin(data, ordered=False, class_ranks=ranks)


def _plain(label: str) -> str | float:
    """What "1" and "01" have in common, or "Oak " and "oak"."""
    try:
        return float(label)
    except ValueError:
        return label.strip().casefold()


def _check_labels(X: Any, data: Dataset, training_rows: int) -> None:
    """Refuses a batch in which most of a column of few labels, or of respelt ones, is unseen."""
    for position, attribute in enumerate(data.header.features):
        if attribute.kind != "nominal" or not (is_missing := np.isnan(data.X[:, position])).any():
            continue
        cells = in_pandas(X).iloc[:, position][is_missing].dropna()
        unseen = [label for label in map(label_of, cells) if label not in ("", "?")]
        if len(unseen) <= np.count_nonzero(~is_missing):
            continue
        has_few = len(attribute.labels) <= min(_FEW_LABELS, training_rows / 2)
        is_respelt = not set(map(_plain, attribute.labels)).isdisjoint(map(_plain, unseen))
        if is_respelt or (has_few and len(unseen) >= _ROWS_TO_JUDGE):
            raise InputError(
                f"most of column {in_pandas(X).columns[position]} has labels that fit never saw, "
                f"such as {listed(list(dict.fromkeys(unseen)))}, where it saw "
                f"{listed(attribute.labels)}; write them as in training, or as NaN if they are new"
            )


def loaded_like(X: Any, header: Dataset) -> Dataset:
    """Rows to predict, by the types that training saw. A stray unseen label is missing."""
    if isinstance(X, np.ndarray) and header.header.kinds == {"numeric"}:
        return with_rows(header, X.view())
    names = [attribute.name for attribute in header.header.features]
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        data = load(_table(X, names), like=header, unseen="missing")
    if not data.is_sparse:
        _check_labels(X, data, header.origin.data_rows or 2 * _FEW_LABELS)
    return data
