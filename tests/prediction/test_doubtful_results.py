"""Results that are right by the formula and useless: each is kept, and warns once."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import wekaecoc
from wekaecoc import DataWarning, Scheme
from wekaecoc.sklearn import ECOCClassifier

TIMID = "Logistic -R 100000"
"""No column of one class against the rest passes a half."""
STRATEGIES = ["full", "quick", "batch", "sample:0.01"]


def said(run):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run()
    return [str(one.message) for one in caught if one.category is DataWarning]


WAYS = {
    "evaluate": lambda data, scheme: wekaecoc.evaluate(data, scheme, folds=2),
    "evaluate_all": lambda data, scheme: wekaecoc.evaluate_all(data, [scheme, scheme], folds=2),
    "compare": lambda data, s: wekaecoc.compare(data, ["ZeroR", s], folds=2, probabilities=True),
}
every_way = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)


@every_way
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_many_ties_warn_once_and_name_a_decoder(way, strategy):
    scheme = Scheme("ova", strategy=strategy, learner=TIMID)
    (message,) = said(lambda: way("vehicle", scheme))
    assert "tie" in message and "decoder='exponential-loss'" in message


@every_way
def test_a_class_that_wins_against_an_empty_one_warns(way):
    (message,) = said(lambda: way("autos", Scheme("ovo", "loss-weighted")))
    assert "loss-weighted" in message and "'-2'" in message and "'-3'" in message


@every_way
@pytest.mark.parametrize("strategy", ["full", "quick"])
def test_a_soft_decoder_on_hard_outputs_warns(way, strategy):
    (message,) = said(lambda: way("glass", Scheme("ovo", "linear-loss", strategy, learner="SMO")))
    assert "only 0 or 1" in message and "-M" in message


def test_several_soft_decoders_and_runs_share_one_warning():
    schemes = [Scheme("ovo", name, learner="SMO") for name in ("linear-loss", "bradley-terry")]
    assert len(said(lambda: wekaecoc.evaluate_all("zoo", schemes, folds=2))) == 1
    schemes.append(Scheme("ova", learner=TIMID))
    assert len(set(said(lambda: wekaecoc.compare("vehicle", schemes, folds=2, runs=2)))) == 2


def test_a_model_warns_as_it_predicts():
    timid = wekaecoc.train("vehicle", Scheme("ova", learner=TIMID))
    assert ["846 of 846" in text for text in said(lambda: timid.predict("vehicle"))] == [True]
    assert not said(lambda: timid.predict("vehicle", decoder="exponential-loss"))
    hard = wekaecoc.train("zoo", Scheme("ovo", learner="SMO"))
    assert not said(lambda: hard.predict("zoo"))
    assert "only 0 or 1" in said(lambda: hard.predict("zoo", decoder="logit-loss"))[0]


def test_a_model_warns_of_a_class_that_only_an_empty_one_opposes():
    X = np.repeat([0.0, 1, 2, 2], [20, 20, 20, 1])[:, None]
    labels = pd.Categorical.from_codes(
        np.repeat([0, 1, 2, 3], [20, 20, 20, 1]), ["a", "b", "c", "rare", "empty"]
    )
    data = wekaecoc.load(X, labels)
    model = wekaecoc.train(data, Scheme("ovo", "loss-weighted"))
    assert any("'rare'" in text and "'empty'" in text for text in said(lambda: model.predict(data)))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_classifier_keeps_its_result_and_warns_of_ties(strategy):
    X, y = load_digits(return_X_y=True)
    model = ECOCClassifier("ova", strategy=strategy, learner=LogisticRegression(C=1e-5))
    model.fit(X[:400], y[:400])
    with pytest.warns(DataWarning, match="tie.*exponential-loss") as caught:
        assert set(model.predict(X[400:500])) == {0}
    assert [one.filename for one in caught] == [__file__]
    assert not said(lambda: model.predict(X[:1]))


def test_the_classifier_warns_of_hard_outputs_with_either_kind_of_learner():
    X, y = load_digits(n_class=3, return_X_y=True)
    for learner, count in [("SMO", 1), (DecisionTreeClassifier(random_state=0), 1)]:
        model = ECOCClassifier("ovo", "linear-loss", learner=learner).fit(X[:90], y[:90])
        assert len(said(lambda model=model: model.predict(X))) == count
    model = ECOCClassifier("ovo", "linear-loss", learner=GaussianNB(var_smoothing=1)).fit(X, y)
    assert not said(lambda: model.predict(X))


@pytest.mark.parametrize("decoder", ["hamming", "laplacian", "euclidean", "weka-vote"])
@pytest.mark.parametrize("code", ["ova", "ovo", "random:12,zeros=0.4"])
def test_the_count_of_ties_is_that_of_the_scores_wherever_it_is_given(code, decoder):
    model = wekaecoc.train("glass", Scheme(code, decoder, learner="DecisionStump"))
    full = model.predict("glass", scores=True)
    scores = full.decision.scores
    tied = np.count_nonzero((scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1)
    assert full.to_dict()["rows_tied"] == model.predict("glass").to_dict()["rows_tied"] == tied
    assert model.predict("glass", strategy="batch").to_dict()["rows_tied"] is None


@pytest.mark.parametrize(
    "scheme",
    [
        Scheme(),
        Scheme("ovo"),
        Scheme(None, "loss-weighted"),
        Scheme("ova", learner="SMO"),
        Scheme("ova", "weka-sum", learner="SMO"),
        Scheme("ova", "weka-vote", learner=TIMID),
        Scheme("ovo", "linear-loss", learner="SMO -M"),
    ],
    ids=str,
)
def test_sound_results_and_wekas_twins_do_not_warn(scheme):
    assert not said(lambda: wekaecoc.evaluate("glass", scheme))


@pytest.mark.slow
def test_the_standard_comparison_does_not_warn():
    assert not said(lambda: wekaecoc.compare("glass"))
