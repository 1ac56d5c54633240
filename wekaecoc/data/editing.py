"""New data sets from old ones. None of these functions changes what it is given."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekaecoc.arrays import Floats, Matrix
from wekaecoc.data.dataset import Attribute, Bags, Dataset, Header


def with_origin(data: Dataset, **changes: Any) -> Dataset:
    """The same rows, with some fields of their `origin` replaced."""
    return replace(data, origin=replace(data.origin, **changes))


def with_rows(
    data: Dataset, X: Matrix, classes: Floats | None = None, weights: Floats | None = None
) -> Dataset:
    """Other rows under the same header. By default they have no class, and weigh 1."""
    count = X.shape[0]
    return replace(
        data,
        X=X,
        class_values=np.full(count, np.nan) if classes is None else classes,
        weights=np.ones(count) if weights is None else weights,
        dense_rows=None,
        given=None,
        ids=None,
        index=None,
    )


def from_header(name: str, attributes: Sequence[Attribute], class_index: int = -1) -> Dataset:
    """A data set with no rows yet."""
    header = Header(name, tuple(attributes), class_index)
    return Dataset(name, header, np.empty((0, len(header.features))), np.empty(0), np.empty(0))


def without_rows(data: Dataset, name: str) -> Dataset:
    """The header alone, which also lets go of the rows' texts and bags."""

    def emptied(attribute: Attribute) -> Attribute:
        bags = attribute.bags and Bags(without_rows(attribute.bags.rows, attribute.name), ())
        return replace(attribute, texts=(), bags=bags)

    header = data.header
    if header.kinds & {"string", "relational"}:
        header = replace(header, attributes=tuple(map(emptied, header.attributes)))
    return with_rows(replace(data, name=name, header=header), np.empty((0, len(header.features))))


def with_attributes(data: Dataset, changed: Mapping[int, Attribute]) -> Dataset:
    """The same values, with other attributes at some indices."""
    if not changed:
        return data
    attributes = tuple(changed.get(index, old) for index, old in enumerate(data.attributes))
    return replace(data, header=replace(data.header, attributes=attributes))


def _inserted(X: Matrix, index: int, column: Floats) -> Matrix:
    if isinstance(X, np.ndarray):
        return np.hstack([X[:, :index], column[:, None], X[:, index:]])
    from scipy.sparse import csr_array, hstack

    return hstack([X[:, :index], csr_array(column[:, None]), X[:, index:]], format="csr")


def all_values(data: Dataset, rows: slice | None = None) -> Matrix:
    """Some rows by every attribute, with the class where it belongs."""
    if data.class_index < 0:
        return data.X if rows is None else data.X[rows]
    rows = slice(None) if rows is None else rows
    return _inserted(data.X[rows], data.class_index, data.class_values[rows])


def _columns(X: Matrix, indices: list[int]) -> Matrix:
    """These columns, in rising order. A run of dense ones is not copied."""
    is_run = indices and indices[-1] - indices[0] == len(indices) - 1
    return X[:, indices[0] : indices[-1] + 1] if is_run else X[:, indices]


def rearranged(data: Dataset, class_index: int, leave_out: Collection[int] = ()) -> Dataset:
    """The data with the class at this index, or with none for -1, and without some attributes."""
    if class_index == data.class_index and not leave_out:
        return data
    kept = sorted(set(range(len(data.attributes))) - set(leave_out))
    attributes = tuple(data.attributes[index] for index in kept)
    has_class = class_index >= 0
    return replace(
        data,
        header=Header(
            data.header.relation, attributes, kept.index(class_index) if has_class else -1
        ),
        X=_columns(all_values(data), [index for index in kept if index != class_index]),
        class_values=data.column(class_index) if has_class else np.full(len(data), np.nan),
    )


def without_attribute(data: Dataset, index: int) -> Dataset:
    """A copy that lacks an attribute. Rows that are loaded like it may have that one or not."""
    ignored = (*data.origin.ignored, data.attributes[index].name)
    return with_origin(rearranged(data, data.class_index, [index]), ignored=ignored)


def with_class_of(data: Dataset, other: Dataset) -> Dataset:
    """Gives rows that have no class attribute the other's, with every value missing."""
    at, attributes = other.class_index, data.attributes
    attributes = (*attributes[:at], other.attributes[at], *attributes[at:])
    return replace(data, header=Header(data.header.relation, attributes, at))


def with_labels(data: Dataset, labels: Mapping[int, Sequence[str]]) -> Dataset:
    """The data with other labels for the nominal attributes at some indices.

    Values are matched by name, and one whose label is gone becomes missing.
    """
    if not labels:
        return data
    X, classes = data.X, data.class_values
    if labels.keys() - {data.class_index}:
        X = X.tolil() if data.is_sparse else X.copy()
    for index, new_labels in labels.items():
        index_of = {label: n for n, label in enumerate(new_labels)}
        new_indices = [index_of.get(label, np.nan) for label in data.attributes[index].labels]
        old = np.nan_to_num(data.column(index), nan=-1).astype(np.intp)
        values = np.array([*new_indices, np.nan])[old]
        if index == data.class_index:
            classes = values
        else:
            X[:, [index - (0 <= data.class_index < index)]] = values[:, None]
    changed = {i: replace(data.attributes[i], labels=tuple(new)) for i, new in labels.items()}
    data = replace(data, X=X.tocsr() if data.is_sparse else X, class_values=classes)
    return with_attributes(data, changed)


def as_string(data: Dataset, index: int) -> Dataset:
    """The data with a nominal attribute as a string one, whose rows may have any value."""
    old = data.attributes[index]
    return with_attributes(data, {index: Attribute(old.name, "string", texts=old.labels)})


def as_nominal(data: Dataset, index: int) -> Dataset:
    """The reverse of `as_string`."""
    old = data.attributes[index]
    return with_attributes(data, {index: Attribute(old.name, "nominal", old.texts)})


def with_missing(data: Dataset, number: float) -> Dataset:
    """The data with a number made missing in every numeric attribute."""
    is_numeric = np.array([feature.kind == "numeric" for feature in data.header.features])
    if data.is_sparse and number != 0:
        X = data.X.copy()
        X.data[(X.data == number) & is_numeric[X.indices]] = np.nan
        return replace(data, X=X)
    values = data.X.toarray() if data.is_sparse else data.X
    values = np.where((values == number) & is_numeric, np.nan, values)
    return replace(data, X=type(data.X)(values) if data.is_sparse else values)


def features_with_missing(data: Dataset) -> list[str]:
    """The names of the features in which some row of dense data has no value."""
    return [data.header.features[index].name for index in np.flatnonzero(np.isnan(data.X).any(0))]


def label_counts(data: Dataset, index: int) -> dict[str, int]:
    """How many rows have each label of a nominal attribute."""
    labels, values = data.attributes[index].labels, data.column(index)
    counts = np.bincount(values[~np.isnan(values)].astype(np.intp), minlength=len(labels))
    return dict(zip(labels, counts.tolist(), strict=True))
