"""SciPy's sparse matrices and LibSVM files, as data sets whose rows stay sparse."""

import re
from array import array
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats
from wekaecoc.data import editing
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading import frames, matching
from wekaecoc.reading.labels import label_of
from wekaecoc.reading.options import Reading, short

MAX_LIBSVM_INDEX = 2_000_000

_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_PAIR = rf"\d{{1,9}}:(?:{_NUMBER}|nan)"
_LIBSVM_ROW = re.compile(rf"([^\s:,]++(?!\S))?((?:\s*+{_PAIR}(?!\S))*+)\s*+(\S*)", re.ASCII)


def _to_dataset(
    features: Any,
    names: list[str],
    classes: pd.Series,
    reading: Reading,
    weights: Floats | None = None,
) -> Dataset:
    """A data set from a CSR matrix of shape (rows, len(names)), and each row's class."""
    source, like = reading.source, reading.like
    require(not reading.options.id, f"{source} is sparse, and has no column for {argument('id')}")
    if like is None:
        require(
            not reading.options.nominal and not reading.options.string,
            f"{source} is sparse, so its attributes are numbers; "
            f"give neither {argument('nominal')} nor {argument('string')}",
        )
        kept = reading.select([*names, "class"])[:-1]
        require(
            reading.class_name == "class", f"{source} has its own class; drop {argument('target')}"
        )
        features = features[:, kept] if len(kept) < len(names) else features
        target = frames.attribute_of("class", classes, reading)
        attributes = [*(Attribute(names[index]) for index in kept), target]
        data = editing.from_header(reading.name, attributes, len(kept))
    else:
        data = editing.without_rows(like, reading.name)
    for feature in (feature for feature in data.header.features if feature.kind != "numeric"):
        raise InputError(f"{source} is sparse, but {feature.name} was {feature.kind} in training")
    X = features.copy()  # So that tidying it leaves the user's matrix as it was.
    X.sum_duplicates()
    X.eliminate_zeros()
    y, target = frames.encoded(classes, data.attributes[data.class_index], reading)
    data = editing.with_rows(
        editing.with_attributes(data, {data.class_index: target}), X, y, weights
    )
    return data if like is None else matching.match_labels(data, like, reading, classes.index)


def read(matrix: Any, y: ArrayLike | None, weights: ArrayLike | None, reading: Reading) -> Dataset:
    """A sparse matrix in any of SciPy's formats. The other arguments are those of `load`."""
    require(
        matrix.ndim == 2
        and (min(matrix.shape) or reading.is_batch)
        and matrix.dtype.kind in "iufb",
        "a sparse matrix must have rows and columns of real numbers",
    )
    require(y is not None or reading.like is not None, "give the classes of a sparse matrix as y=")
    rows, width = matrix.shape
    classes = frames.class_column(np.full(rows, np.nan) if y is None else y, rows)
    frames.check_classes(classes, "y", reading)
    features = scipy.sparse.csr_array(matrix, dtype=float)
    features.data = frames.widened(features.data, matrix.dtype, reading.options.missing)
    names = matching.array_names(width, reading.like)
    return _to_dataset(features, names, classes, reading, frames.row_weights(weights, rows))


def _label(text: str) -> str:
    """+1, 1 and 1.0 are one class. A float cannot tell long whole numbers apart."""
    if whole := re.fullmatch(r"([-+]?\d{1,999})(\.0*)?", text):
        return str(int(whole[1]))
    return label_of(float(text)) if re.fullmatch(_NUMBER, text) else text


def _parse_libsvm(text: str, source: str) -> tuple[Any, pd.Series]:
    """A CSR matrix whose columns are the file's indices from 0, and the labels by line."""
    labels, starts, pairs = {}, [0], array("d")
    text = re.sub(r":(\?|NaN)(?!\S)", ":nan", text)
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        row = _LIBSVM_ROW.match(line)
        assert row  # Each part is optional, and the last takes whatever does not fit.
        label, entries, stray = row.groups()
        if stray:
            raise InputError(
                f"{source}, line {number}: '{short(stray)}' does not fit LibSVM's format, "
                "which is one class and then pairs such as 3:0.25"
            )
        labels[number] = label and _label(label)
        pairs.extend(map(float, entries.replace(":", " ").split()))
        starts.append(len(pairs) // 2)
    require(labels, f"{source}: the file has no rows")
    classes = pd.Series(labels, dtype=object).rename_axis("line")
    indices, values = np.array(pairs[0::2], np.intp), np.array(pairs[1::2])
    highest = int(indices.max(initial=0))
    require(
        highest <= MAX_LIBSVM_INDEX,
        f"{source} has the index {highest}, and the limit is {MAX_LIBSVM_INDEX:,}; renumber them",
    )
    matrix = scipy.sparse.csr_array((values, indices, starts), shape=(len(labels), highest + 1))
    matrix.sum_duplicates()
    if (repeats := np.diff(matrix.indptr) < np.diff(starts)).any():
        raise InputError(f"{source}, line {classes.index[repeats][0]}: an index comes twice")
    return matrix, classes.mask(classes == "?")


def read_libsvm(text: str, reading: Reading) -> Dataset:
    """A LibSVM file. Index n is the attribute xn, and indices start at 1 unless there is a 0."""
    matrix, classes = _parse_libsvm(text, reading.source)
    first = 0 if (matrix.indices == 0).any() else reading.options.first_index
    if reading.like is None:
        reading.origin.class_named = True
        indices = np.arange(1 if first is None else first, matrix.shape[1])
    else:
        indices = matching.libsvm_indices(matrix.indices, first, reading.like, reading)
        matrix.resize((len(classes), max(matrix.shape[1], indices.max() + 1)))
    return _to_dataset(matrix[:, indices], [f"x{index}" for index in indices], classes, reading)
