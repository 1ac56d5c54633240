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
from wekaecoc.reading import frames
from wekaecoc.reading.labels import label_of
from wekaecoc.reading.options import Findings, Options, counted, short

MAX_LIBSVM_INDEX = 2_000_000

_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_PAIR = rf"\d{{1,9}}:(?:{_NUMBER}|nan)"
_LIBSVM_ROW = re.compile(rf"([^\s:,]++(?!\S))?((?:\s*+{_PAIR}(?!\S))*+)\s*+(\S*)", re.ASCII)


def build(
    features: Any,
    names: list[str],
    classes: pd.Series,
    name: str,
    options: Options,
    like: Dataset | None,
    found: Findings,
    weights: Floats | None = None,
) -> Dataset:
    """A data set from a CSR matrix of shape (rows, len(names)), and each row's class."""
    if like is None:
        require(
            not options.nominal and not options.string,
            f"{found.source} is sparse, so its attributes are numbers; "
            f"give neither {argument('nominal')} nor {argument('string')}",
        )
        target, ignored = options.class_and_ignored([*names, "class"], found.source)
        require(
            target == len(names), f"{found.source} has its own class; drop {argument('target')}"
        )
        kept = sorted(set(range(len(names))) - set(ignored))
        features = features[:, kept] if ignored else features
        labels = frames.labels_of(classes, options.missing)
        attributes = [*(Attribute(names[i]) for i in kept), Attribute("class", "nominal", labels)]
        data = editing.from_header(name, attributes, len(kept))
        data = editing.with_origin(data, ignored=tuple(names[i] for i in ignored))
    else:
        data = editing.without_rows(like, name)
    for feature in data.header.features:
        if feature.kind != "numeric":
            raise InputError(
                f"{found.source} is sparse, but {feature.name} was {feature.kind} in training"
            )
    X = features.copy()  # So that tidying it leaves the user's matrix as it was.
    X.sum_duplicates()
    X.eliminate_zeros()
    y = frames.values_of(classes, data, data.class_index, options, found)
    return editing.with_rows(data, X, y, weights)


def read(
    matrix: Any,
    y: ArrayLike | None,
    weights: ArrayLike | None,
    options: Options,
    like: Dataset | None,
    found: Findings,
) -> Dataset:
    """A sparse matrix in any of SciPy's formats. The arguments are those of `load`."""
    require(
        matrix.ndim == 2 and min(matrix.shape) and matrix.dtype.kind in "iufb",
        "a sparse matrix must have rows and columns of real numbers",
    )
    require(y is not None or like is not None, "give the classes of a sparse matrix as y=")
    rows, width = matrix.shape
    classes = frames.class_column(np.full(rows, np.nan) if y is None else y, rows)
    frames.check_labels(classes, "y", found)
    features, names = scipy.sparse.csr_array(matrix, dtype=float), frames.feature_names(width, like)
    features.data = frames.widened(features.data, matrix.dtype, options.missing)
    checked_weights = frames.row_weights(weights, rows)
    return build(features, names, classes, "data", options, like, found, checked_weights)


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


def read_libsvm(
    text: str, name: str, options: Options, like: Dataset | None, found: Findings
) -> Dataset:
    """A LibSVM file. Index n is the attribute xn, and indices start at 1 unless there is a 0."""
    matrix, classes = _parse_libsvm(text, found.source)
    first = 0 if (matrix.indices == 0).any() else options.first_index
    if like is None:
        indices = list(range(1 if first is None else first, matrix.shape[1]))
        names = [f"x{index}" for index in indices]
        data = build(matrix[:, indices], names, classes, name, options, like, found)
        return editing.with_origin(data, class_named=True)

    names, ignored = [feature.name for feature in like.header.features], like.origin.ignored
    if all(re.fullmatch(r"x\d{1,7}", name) for name in (*names, *ignored)):
        trained = np.array([int(name[1:]) for name in (*names, *ignored)])
    else:
        require(
            not ignored,
            f"{found.source} numbers its attributes, so it cannot follow {argument('ignore')}; "
            "remove those columns from the training data instead",
        )
        trained = np.arange(1, len(names) + 1)
    trained_first, was_libsvm = (
        int(0 not in trained),
        like.origin.settings.get("format") == "libsvm",
    )
    if first is None:
        # Two LibSVM files count alike, unless only training shows a 0.
        reaches_the_last = matrix.shape[1] > trained.max()
        require(
            trained_first == 1 and (was_libsvm or reaches_the_last),
            f"{found.source}: its indices could count from 0 or from 1; "
            f"give {argument('first_index', 0)} or {argument('first_index', 1)}",
        )
        first = 1
    require(
        not (was_libsvm and first < trained_first),
        f"{found.source} counts its indices from 0, but training was read as from 1; "
        f"train with {argument('first_index', 0)} if both count from 0, or add 1 to each index",
    )
    own = trained + first - trained_first
    if beyond := int((~np.isin(matrix.indices, own)).sum()):
        # Only a LibSVM file leaves open how many attributes there are.
        tell = found.record if was_libsvm else found.note
        tell(f"left out {counted(beyond, 'value')} at indices that training never saw")
    matrix.resize((len(classes), max(matrix.shape[1], own.max() + 1)))
    return build(matrix[:, own[: len(names)]], names, classes, name, options, like, found)
