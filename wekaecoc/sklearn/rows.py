"""Rows of an array, a sparse matrix or a data frame, for scikit-learn's estimators to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes.training_set import SparseMatrix
from wekaecoc.data.rows import Rows


def rows_of(X: Any, numbers: Ints) -> Any:
    """These rows of X, in X's own kind of container."""
    return X.iloc[numbers] if isinstance(X, pd.DataFrame) else X[numbers]


class Column(NamedTuple):
    """A `Feature`."""

    name: str
    kind: str = "numeric"
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ArrayTable:
    """A `Table` that holds X as it was given."""

    X: Any
    true_classes: Ints
    labels: tuple[str, ...]
    name: str = "the data"

    @cached_property
    def numbered(self) -> tuple[Any, list[Column]]:
        """X as numbers, for a coder, with what each column holds. Text becomes labels."""
        if not isinstance(self.X, pd.DataFrame):
            return self.X, [Column(f"x{n}") for n in range(1, self.X.shape[1] + 1)]
        values, columns = np.empty(self.X.shape), []
        for place, (name, cells) in enumerate(self.X.infer_objects().items()):
            if cells.dtype.kind in "iufb":
                values[:, place] = cells.to_numpy(float, na_value=np.nan)
                columns.append(Column(str(name)))
            else:
                numbers, labels = pd.factorize(cells)
                values[:, place] = np.where(numbers < 0, np.nan, numbers)
                columns.append(Column(str(name), "nominal", tuple(map(str, labels))))
        return values, columns


@dataclass(frozen=True, eq=False)
class ArrayRows(Rows):
    """Rows that an `EstimatorLearner` can read."""

    data: ArrayTable

    @classmethod
    def whole(cls, table: ArrayTable, weights: Floats | None = None) -> "ArrayRows":
        count = len(table.true_classes)
        weights = np.ones(count) if weights is None else weights
        return cls("the training set", table, np.arange(count), weights)

    def values(self) -> Any:
        """These rows of X. If they are all of it, in order, nothing is copied."""
        X = self.data.X
        return (
            X if np.array_equal(self.numbers, np.arange(X.shape[0])) else rows_of(X, self.numbers)
        )

    def features(self) -> Floats:
        values = self.data.numbered[0][self.numbers]
        return np.asarray(values.toarray() if sparse.issparse(values) else values, float)

    def sparse_features(self) -> SparseMatrix:
        values = sparse.csr_array(self.data.numbered[0][self.numbers], dtype=float)
        values.eliminate_zeros()
        return values

    def attributes(self) -> Sequence[Column]:
        return self.data.numbered[1]


def array_rows(rows: Rows) -> ArrayRows:
    """Rows that the method hands back to the estimator's learner, which they came from."""
    assert isinstance(rows, ArrayRows)
    return rows
