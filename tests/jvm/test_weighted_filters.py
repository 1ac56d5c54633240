"""Several filters on weighted rows, of which some filter takes no weights."""

import numpy as np
import pytest
from support import TWINS, random_arff, saved

from wekaecoc import Scheme, compare, evaluate, load_model, train

CHAINS = [
    ["Standardize", "PrincipalComponents"],
    ["PrincipalComponents", "Standardize"],
    ["PrincipalComponents", "PrincipalComponents"],
    ["MultiFilter -F Standardize -F PrincipalComponents"],
]


def weighted(folder, weigh):
    """Each of 60 rows has a copy with a wrong class. `weigh` gets whether one is wrong."""
    rng = np.random.default_rng(0)
    points = [(c, c * 10 + rng.normal(), rng.normal()) for c in np.arange(60) % 3]
    lines = ["@relation r", "@attribute x numeric", "@attribute y numeric"]
    lines += ["@attribute c {0,1,2}", "@data"]
    for wrong in (0, 1):
        lines += [f"{x},{y},{(c + wrong) % 3},{{{weigh(wrong)}}}" for c, x, y in points]
    return saved(folder, "\n".join(lines) + "\n")


@pytest.mark.parametrize("filters", CHAINS)
def test_the_sample_follows_the_weights_and_the_model_is_stored(tmp_path, filters):
    data = weighted(tmp_path, lambda wrong: 1e-9 if wrong else 2)
    model = train(data, Scheme("ovo", learner="IBk", filters=filters))
    model.save(tmp_path / "m.ecoc")
    for one in (model, load_model(tmp_path / "m.ecoc")):
        right = np.array(one.predict(data).predicted) == list("012" * 40)
        assert right.sum() >= 114


def test_equal_weights_lose_no_row(tmp_path):
    scheme = Scheme("ovo", "linear-loss", learner="NaiveBayes", filters=CHAINS[1])
    ones, twos = (
        evaluate(weighted(tmp_path, lambda _, w=w: w), scheme, folds=2, scores=True) for w in (1, 2)
    )
    assert np.array_equal(ones.decision.scores, twos.decision.scores)


@pytest.mark.parametrize(
    ("filters", "weights"), [(CHAINS[0], True), (["ClassBalancer", "PrincipalComponents"], False)]
)
def test_wekas_own_scheme_gets_the_same_sample_as_its_twin(tmp_path, filters, weights):
    data = saved(tmp_path, random_arff(1, weights=weights))
    schemes = [Scheme(*TWINS["-M 3"]), "MultiClassClassifier -M 3 -W weka.classifiers.trees.J48"]
    report = compare(data, schemes, folds=2, filters=filters)
    ((*_, same, rows),) = next(table for table in report.tables if table.name == "twins").rows
    assert same == rows > 0
