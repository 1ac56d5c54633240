"""A batch whose labels are mostly new is refused, and a stray one is missing."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from wekaecoc import InputError
from wekaecoc.sklearn import ECOCClassifier

Y = np.arange(30) % 3
FRAME = pd.DataFrame({"site": np.array(["01", "02", "03"])[Y], "id": [f"p{n}" for n in range(30)]})


@pytest.fixture(scope="module")
def fitted():
    return ECOCClassifier("ovo").fit(FRAME, Y)


@pytest.mark.parametrize(
    "sites", [["1", "2", "3"], [1, 2, 3], ["1"], ["x", "y", "z", "01"]], ids=str
)
@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame])
def test_a_column_of_mostly_unseen_labels_is_refused(fitted, sites, container):
    with pytest.raises(InputError, match=r"most of column site .* where it saw 01, 02"):
        fitted.predict(container({"site": sites, "id": ["p1"] * len(sites)}))


@pytest.mark.parametrize("sites", [["x"], ["x", "02", "03"], [None, None, None, "03"]], ids=str)
def test_a_stray_label_a_missing_one_and_new_identifiers_are_missing(fitted, sites):
    batch = pd.DataFrame({"site": sites, "id": [f"q{n}" for n in range(len(sites))]})
    blanked = batch.assign(site=[None if one == "x" else one for one in sites], id=None)
    assert fitted.predict(batch).tolist() == fitted.predict(blanked).tolist()
