"""Rows, in the form that an estimator takes them.

What a caller gave as X is handed on as it came. Other data takes one of four forms, and test
rows take that of the training rows:

matrix
    An array of numbers, with a column for each label of a nominal attribute.
sparse
    The same for sparse data, as a CSR array.
frame
    For a pipeline: the attributes under their names, with categories and text.
texts
    For a pipeline that starts with a vectorizer: the text of the only attribute.
"""

from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags

from wekaecoc.arrays import Ints, Matrix, dense
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.frames import as_frame
from wekaecoc.data.header import Header
from wekaecoc.data.rows import Rows
from wekaecoc.learners.estimator.weights import Estimator

Cells = dict[str, list[Any]]
"""By attribute, a value for each label and then one for a gap: 5 and None, say, for "5" and NaN."""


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
    numbers = "sparse" if data.is_sparse else "matrix"
    if data.given is not None:
        is_frame = hasattr(data.given, "columns")
        return "frame" if is_frame else "texts" if kinds == ["string"] else numbers
    pipeline = pipeline_in(estimator)
    if pipeline is None or (data.is_sparse and set(kinds) == {"numeric"}):
        return numbers
    reads_text = input_tag(pipeline[0], "string") and not input_tag(pipeline[0], "two_d_array")
    return "texts" if reads_text and kinds == ["string"] else "frame"


def cells_behind_labels(data: Dataset) -> Cells:
    """What the labels stand for in a caller's frame, wherever that is more than their text."""
    found = {}
    for place, attribute in enumerate(data.header.features):
        if attribute.kind == "nominal" and data.given is not None:
            _, first_rows = np.unique(data.X[:, place], return_index=True)  # A gap comes last.
            column = take(take(data.given, first_rows), np.array([place]), axis=1)
            cells = [*np.asarray(column, object).ravel(), np.nan][: len(attribute.labels) + 1]
            is_text = cells[:-1] == list(attribute.labels) and cells[-1] is not None
            if not (is_text or isinstance(cells[0], datetime | timedelta)):  # skops stores no time.
                found[attribute.name] = cells
    return found


def values_of(rows: Rows, form: str, cells: Cells | None = None) -> Any:
    """The X of these rows. In a frame, `cells` take the place of their labels."""
    data = rows.data
    if data.given is not None:
        is_whole = np.array_equal(rows.numbers, np.arange(len(data)))
        return data.given if is_whole else take(data.given, rows.numbers)
    X = data.X[rows.numbers]
    if form == "matrix":
        return _one_hot(dense(X), data.header)
    if form == "sparse":
        return _one_hot(sparse.csr_array(X), data.header)
    frame = as_frame(X, data.header.features)
    for name, own in (cells or {}).items():
        frame[name] = pd.Series(np.array(own, object)[frame[name].cat.codes], dtype=object)
        frame[name] = frame[name] if own[-1] is None else frame[name].infer_objects()
    return frame if form == "frame" else frame.iloc[:, 0].fillna("").tolist()


def take(X: Any, places: Ints, axis: int = 0) -> Any:
    """Some rows of X, or some columns, in X's own kind of container."""
    if axis == 0 and (isinstance(X, np.ndarray) or sparse.issparse(X)):
        return X[places]  # Early stopping asks so often that the general way would show.
    return _safe_indexing(X, places, axis=axis)


def _one_hot(X: Matrix, header: Header) -> Matrix:
    """Each nominal attribute becomes a column for each label, all NaN where it is missing."""
    is_sparse = sparse.issparse(X)
    if "nominal" in header.kinds:
        parts, start = [], 0
        for place, attribute in enumerate(header.features):
            if attribute.kind == "nominal":
                count = len(attribute.labels)
                by_label = np.vstack([np.eye(count), np.full(count, np.nan)])
                labels = np.nan_to_num(dense(X[:, [place]])[:, 0], nan=count).astype(np.intp)
                parts += [X[:, start:place], by_label[labels]]
                start = place + 1
        parts.append(X[:, start:])
        X = sparse.hstack(list(map(sparse.csr_array, parts))) if is_sparse else np.hstack(parts)
    if is_sparse:  # Most estimators take no wider indices.
        X = sparse.csr_array(X)
        X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X
