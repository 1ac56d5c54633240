"""A model's check rows hold training values, but no training row."""

import numpy as np
from scipy import sparse

from wekaecoc import load
from wekaecoc.models.check import synthetic_rows


def test_each_value_is_drawn_from_its_own_attribute():
    X = np.arange(1.0, 601).reshape(100, 6)
    X[:, 4], X[:, 5] = np.inf, np.nan
    for source in (X, sparse.csr_array(X)):
        rows = synthetic_rows(load(source, np.arange(100) % 3))
        for attribute in range(4):
            assert np.isin(rows[:, attribute], X[:, attribute]).all()
        assert not (rows[:, None, :4] == X[:, :4]).all(axis=2).any()
        assert (rows[:, 4] == 0).all()
        assert np.isnan(rows[:, 5:]).all()
