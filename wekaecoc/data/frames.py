"""A data set's values in pandas' own types."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekaecoc.arrays import Floats, Matrix, dense
from wekaecoc.data.header import Attribute


def _typed(values: Floats, attribute: Attribute) -> Any:
    if attribute.kind == "date":
        return pd.to_datetime(values, unit="ms")
    if attribute.kind not in ("nominal", "string"):
        return values
    places = np.nan_to_num(values, nan=-1).astype(np.intp)
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(places, attribute.labels)
    return np.array([*attribute.texts, None], object)[places]


def as_frame(X: Matrix, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """Rows by attributes, with the attributes' names, categories, text and times."""
    columns = zip(attributes, dense(X).T, strict=True)
    typed = {attribute.name: _typed(values, attribute) for attribute, values in columns}
    return pd.DataFrame(typed, pd.RangeIndex(X.shape[0]))
