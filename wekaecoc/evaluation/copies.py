"""Test rows that have a copy among their training rows, which a model can simply remember."""

from weakref import WeakKeyDictionary

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows

_hashes: WeakKeyDictionary[Dataset, Ints] = WeakKeyDictionary()
"""Each data set is hashed once, for all its folds."""


def has_copy(test: Rows, train: Rows) -> Flags:
    """For each test row, whether some training row has the same features."""
    trained_on = train.numbers[(train.true_classes >= 0) & (train.weights > 0)]
    return np.isin(_row_hashes(test.data)[test.numbers], _row_hashes(train.data)[trained_on])


def _row_hashes(data: Dataset) -> Ints:
    """The sum of a hash of each cell. A zero adds nothing, so sparse and dense rows agree."""
    if data in _hashes:
        return _hashes[data]
    sums = np.zeros(len(data), np.uint64)
    by_value = np.array([one.kind not in ("string", "relational") for one in data.header.features])
    if data.is_sparse:
        cells = data.X.tocoo()
        np.add.at(sums, cells.row, _cell_hashes(cells.data * by_value[cells.col], cells.col))
    else:
        for index in np.flatnonzero(by_value).tolist():
            sums += _cell_hashes(data.X[:, index], index)
    for index, attribute in enumerate(data.attributes):
        if attribute.kind == "string":  # A row holds an index into its own data set's texts.
            of_texts = np.array([*map(hash, attribute.texts), np.nan], float)
            text_indices = np.nan_to_num(data.column(index), nan=-1).astype(int)
            sums += _cell_hashes(of_texts[text_indices], len(data.attributes) + index)
        elif attribute.kind == "relational":  # No two bags count as the same.
            sums += _cell_hashes(data.column(index) + id(data), len(data.attributes) + index)
    _hashes[data] = sums
    return sums


def _cell_hashes(values: Floats, attributes: Ints | int) -> Ints:
    """Scrambles each value's bits together with its attribute's index."""
    bits = np.where(np.isnan(values), np.nan, values).astype(float).view(np.uint64)
    bits = bits + np.asarray(attributes, np.uint64)
    for _ in range(3):
        bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15
    return np.where(values == 0, 0, bits)
