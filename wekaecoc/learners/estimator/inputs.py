"""Rows, in the form that an estimator takes them.

What a caller gave as X is handed on as it came. Other data takes one of these forms, and test
rows take that of the training rows:

matrix
    An array of numbers, with a column for each label of a nominal attribute.
sparse
    The same for sparse data, as a CSR array.
spmatrix
    The same as a CSR matrix, for libraries that are not built on scikit-learn, such as CatBoost.
frame
    For a pipeline: the attributes under their names, with categories and text.
texts
    For a pipeline that starts with a vectorizer: the text of the only attribute.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags

from wekaecoc.arrays import Floats, Ints, Matrix, dense
from wekaecoc.data.dataset import Dataset, Header, as_frame
from wekaecoc.data.rows import Rows
from wekaecoc.learners.estimator.parts import Estimator, parts

Cells = dict[str, list[Any]]
"""By attribute, a value for each label, and a missing one: 5 and None, say, for "5" and NaN."""

Types = dict[str, Any]
"""By attribute, a dtype's name, the arguments of a `CategoricalDtype`, or its first labels."""


def pipeline_in(estimator: Estimator) -> Pipeline | None:
    """The pipeline that reads its rows: itself, or the one that a search or a wrapper holds."""
    while estimator is not None and not isinstance(estimator, Pipeline):
        estimator = getattr(estimator, "estimator", None)
    return estimator


def input_tag(estimator: Estimator, name: str) -> bool:
    """One of scikit-learn's tags on X, such as "pairwise". A class with no tags has none."""
    has_tags = hasattr(estimator, "__sklearn_tags__")
    return has_tags and bool(getattr(get_tags(estimator).input_tags, name))


def form_for(estimator: Estimator, data: Dataset) -> str:
    """The form in which an estimator learns from a data set."""
    kinds = [attribute.kind for attribute in data.header.features]
    numbers = "matrix"
    if data.is_sparse:
        takes_arrays = all(isinstance(part, BaseEstimator) for part in parts(estimator))
        numbers = "sparse" if takes_arrays else "spmatrix"
    if data.given is not None:
        is_frame = hasattr(data.given, "columns")
        return "frame" if is_frame else "texts" if kinds == ["string"] else numbers
    pipeline = pipeline_in(estimator)
    if pipeline is None or (data.is_sparse and set(kinds) == {"numeric"}):
        return numbers
    reads_text = input_tag(pipeline[0], "string") and not input_tag(pipeline[0], "two_d_array")
    return "texts" if reads_text and kinds == ["string"] else "frame"


def _is_time(value: object) -> bool:
    """A time stays as its text, since skops stores none."""
    return isinstance(value, datetime | timedelta)


def cells_behind_labels(data: Dataset) -> Cells:
    """What the labels stand for in a caller's frame, wherever that is more than their text."""
    found = {}
    for position, attribute in enumerate(data.header.features):
        if attribute.kind == "nominal" and data.given is not None:
            column = take(data.given, np.array([position]), axis=1)
            if isinstance(column, pd.DataFrame) and column.dtypes.iloc[0] == "category":
                cells = [*column.dtypes.iloc[0].categories.tolist(), np.nan]
            else:
                _, first_rows = np.unique(data.X[:, position], return_index=True)  # NaN comes last.
                values = np.asarray(take(column, first_rows), object).ravel()
                cells = [*values, np.nan][: len(attribute.labels) + 1]
            is_text = cells[:-1] == list(attribute.labels) and cells[-1] is not None
            if not (is_text or _is_time(cells[0])):
                found[attribute.name] = cells
    return found


def column_types(data: Dataset) -> Types:
    """The types of a caller's pandas frame, or of a table's many labels. Estimators go by them."""
    found: Types = {}
    for attribute in data.header.features:
        if attribute.kind == "string" and (data.origin.raw or {}).get(attribute.name) == "labels":
            found[attribute.name] = list(attribute.texts)
    if isinstance(data.given, pd.DataFrame):
        for attribute, kind in zip(data.header.features, data.given.dtypes, strict=True):
            if isinstance(kind, pd.CategoricalDtype):
                if not any(map(_is_time, kind.categories)):
                    categories = kind.categories.tolist()
                    found[attribute.name] = {"categories": categories, "ordered": kind.ordered}
            elif kind.kind in "iufb" or pd.api.types.is_string_dtype(kind):
                found[attribute.name] = str(kind)
    return found


def _as_type(column: pd.Series, kind: Any) -> pd.Series:
    """The column in the type that training had, unless that cannot hold its values."""
    if isinstance(kind, list):  # New labels come last, so that the others keep their codes.
        return column.astype(pd.CategoricalDtype(list(dict.fromkeys([*kind, *column.dropna()]))))
    if isinstance(kind, dict):
        known = column.astype(object).where(column.isin(kind["categories"]))
        return known.astype(pd.CategoricalDtype(**kind))
    with suppress(TypeError, ValueError), np.errstate(all="ignore"):
        typed = column.astype(kind)
        is_whole = typed.dtype.kind in "iub"
        if not is_whole or typed.astype(float).equals(column.astype(float)):
            return typed
    return column


def values_of(rows: Rows, form: str, cells: Cells | None = None, types: Types | None = None) -> Any:
    """The X of these rows. In a frame, `cells` replace labels, and columns get their `types`."""
    data = rows.data
    if data.given is not None:
        is_whole = np.array_equal(rows.indices, np.arange(len(data)))
        return data.given if is_whole else take(data.given, rows.indices)
    X = data.X[rows.indices]
    if form == "matrix":
        return _one_hot(dense(X), data.header)
    if form == "sparse":
        return _one_hot(sparse.csr_array(X), data.header)
    if form == "spmatrix":
        return sparse.csr_matrix(_one_hot(sparse.csr_array(X), data.header))
    frame = as_frame(X, data.header.features)
    for name, own in (cells or {}).items():
        frame[name] = pd.Series(np.array(own, object)[frame[name].cat.codes], dtype=object)
        frame[name] = frame[name] if own[-1] is None else frame[name].infer_objects()
    for name, kind in (column_types(data) if types is None else types).items():
        frame[name] = _as_type(frame[name], kind)
    return frame if form == "frame" else frame.iloc[:, 0].fillna("").tolist()


def take(X: Any, positions: Ints, axis: int = 0) -> Any:
    """Some rows of X, or some columns, in X's own kind of container."""
    if axis == 0 and (isinstance(X, np.ndarray) or sparse.issparse(X)):
        return X[positions]  # Early stopping asks so often that the general way would show.
    return _safe_indexing(X, positions, axis=axis)


def _indicators(labels: Floats, count: int) -> Any:
    """Rows by labels, as a sparse array."""
    known, missing = np.flatnonzero(~np.isnan(labels)), np.flatnonzero(np.isnan(labels))
    rows = np.concatenate([known, missing.repeat(count)])
    columns = np.concatenate([labels[known].astype(int), np.tile(np.arange(count), len(missing))])
    values = np.concatenate([np.ones(len(known)), np.full(len(missing) * count, np.nan)])
    return sparse.csr_array((values, (rows, columns)), shape=(len(labels), count))


def _one_hot(X: Matrix, header: Header) -> Matrix:
    """Each nominal attribute becomes a column for each label, all NaN where it is missing."""
    is_sparse = sparse.issparse(X)
    if "nominal" in header.kinds:
        blocks, start = [], 0
        for position, attribute in enumerate(header.features):
            if attribute.kind == "nominal":
                labels = dense(X[:, [position]])[:, 0]
                indicators = _indicators(labels, len(attribute.labels))
                blocks += [X[:, start:position], indicators if is_sparse else indicators.toarray()]
                start = position + 1
        blocks.append(X[:, start:])
        X = sparse.hstack(list(map(sparse.csr_array, blocks))) if is_sparse else np.hstack(blocks)
    if is_sparse:  # Most estimators take no wider indices.
        X = sparse.csr_array(X)
        X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X
