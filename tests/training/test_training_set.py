"""What a coder is shown of WEKA's rows."""

import numpy as np
import pytest
from support import random_arff, saved

import wekaecoc
from wekaecoc import Coder, Scheme

pytestmark = pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")


class Keeper(Coder):
    def design(self, training, rng):
        self.training = training
        return 2 * np.eye(training.classes) - 1


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("target", ["c", "class"])
def test_x_holds_every_attribute_but_the_class(sparse, target, tmp_path):
    text = random_arff(3, missing=0.1, weights=True, sparse=sparse)
    data, keeper = wekaecoc.load(saved(tmp_path, text), target=target), Keeper()
    wekaecoc.train(data, Scheme(keeper))
    training, labelled = keeper.training, data.true_classes >= 0
    others = [place for place, a in enumerate(data.attributes) if a.name != target]
    expected = np.column_stack([data.column(place) for place in others])[labelled]

    np.testing.assert_array_equal(training.X, expected)
    np.testing.assert_array_equal(training.sparse_X().toarray(), expected)
    np.testing.assert_array_equal(training.sparse_X(np.array([7, 2])).toarray(), expected[[7, 2]])
    assert training.sparse_X().nnz == np.count_nonzero(expected)
    assert list(training.attributes) == [data.attributes[place] for place in others]
    assert (training.y == data.true_classes[labelled]).all()
    assert (training.weights == data.weights[labelled]).all()
