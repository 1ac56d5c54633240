"""Synthetic rows whose outputs show whether a loaded model still predicts as it did."""

import numpy as np

from wekaecoc.arrays import Floats, dense
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.editing import with_rows, without_rows
from wekaecoc.decoding.outputs import every_output
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.training.fitted import FittedScheme

_ROWS = 24
_MOST_COLUMNS = 256


def synthetic_rows(data: Dataset) -> Floats:
    """Make check rows, each value drawn by itself from its attribute's.

    So they hold training values, and with few attributes a whole row may equal a training row.

    Parameters
    ----------
    data : Dataset
        The training data.

    Returns
    -------
    ndarray of shape (24, attributes)
        NaN stands for a missing value, and for the class, strings and relations.
    """
    if data.given is not None:  # Only its caller knows what the estimator takes.
        return np.empty((0, len(data.attributes)))
    drawn = np.random.default_rng(0).integers(len(data), size=(_ROWS, len(data.attributes)))
    of_features = np.delete(drawn, data.class_index, axis=1)
    values = dense(data.X[of_features.ravel(), np.tile(np.arange(data.X.shape[1]), _ROWS)])
    rows = np.insert(values.reshape(_ROWS, -1), data.class_index, np.nan, axis=1)
    rows[np.isinf(rows)] = 0
    rows[:, [one.kind not in ("numeric", "nominal", "date") for one in data.attributes]] = np.nan
    return rows


def outputs_on(rows: Floats, header: Dataset, fitted: FittedScheme) -> Floats:
    """The probability of +1 for each check row, from the code's first columns."""
    if not len(rows):
        return np.empty(0)
    empty = without_rows(header, "the rows made up to check the model")
    data = with_rows(empty, np.delete(rows, header.class_index, axis=1))
    outputs = fitted.dichotomizers.outputs(WekaRows.whole(data, "the model's check rows"), 1)
    columns = min(fitted.code.columns, _MOST_COLUMNS)
    return every_output(outputs, np.arange(len(rows)), columns)[..., 1]
