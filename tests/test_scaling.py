"""A wild value must not upset the scale of views, designed codes or drcw."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from wekaecoc.scaling import Scaling
from wekaecoc.sklearn import ECOCClassifier

WILD = 999999.0


@pytest.mark.parametrize(
    ("values", "low", "high"),
    [
        (range(1, 10), 1, 9),
        ([*range(1, 9), WILD], 1, 14),
        ([*range(1, 9), *[WILD] * 50], 1, 14),
        ([-WILD, *range(2, 9), WILD], -4, 14),
        ([0, 1, 0, 1, WILD], 0, 2),
        ([3, 5, np.nan, np.inf], 3, 5),
        ([*range(1002, 1010), 0], 996, 1009),
        ([*range(1002, 1010), *[0] * 8], 0, 1009),
        ([-1e308, 1e308], -1e308, 1e308),
        ([7, 7], 7, 7),
        ([np.nan], 0, 0),
    ],
)
def test_a_range_ends_at_the_fences_of_the_distinct_values(values, low, high):
    table = np.column_stack([values, np.ones(len(values))])
    rows, attributes = np.nonzero(table)
    scaling = Scaling.of(attributes, table[rows, attributes], table.shape)
    assert (scaling.lows.tolist(), scaling.highs.tolist()) == ([low, 1], [high, 1])
    ends = scaling.scaled(np.zeros(2, int), np.array([-np.inf, np.inf]))
    assert ends[1] - ends[0] == pytest.approx(float(low < high))


TREE = DecisionTreeClassifier(random_state=1)


@pytest.mark.parametrize(
    "scheme",
    [
        {"code": "random:24", "views": "oblique:4,share=0.2", "learner": TREE},
        {"code": "confusion:8", "learner": DecisionTreeClassifier(max_depth=2, random_state=1)},
        {"code": "ovo", "decoder": "drcw", "learner": DummyClassifier()},
    ],
    ids=["views", "confusion", "drcw"],
)
def test_how_wild_a_value_is_changes_no_prediction(scheme):
    """Beyond the fence, only a value's order is left, which is all that a tree reads."""
    rng = np.random.default_rng(0)
    y = np.arange(360) % 6
    X = rng.normal(0, 1.5, (6, 6))[y] + rng.normal(size=(360, 6))
    predictions = []
    for wild in (1e3, 1e9):
        train = X[:180].copy()
        train[0, :4] = wild
        predictions.append(ECOCClassifier(**scheme, n_jobs=1).fit(train, y[:180]).predict(X[180:]))
    assert (predictions[0] == predictions[1]).all()
    assert np.mean(predictions[1] == y[180:]) > 0.6
