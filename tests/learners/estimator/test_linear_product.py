"""One product for all the columns gives each linear estimator's own answer, to the last bit."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import linear_model as linear
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from wekaecoc import make_code
from wekaecoc.learners.estimator.ensemble import LinearColumns, Member
from wekaecoc.sklearn import ECOCClassifier

RNG = np.random.default_rng(0)
Y = np.arange(61) % 4
X = (RNG.normal(size=(4, 37))[Y] + RNG.normal(size=(61, 37))) * (RNG.random((61, 37)) < 0.6)
FORMS = [X, np.asfortranarray(X), X.astype(np.float32), X.round().astype(int)]
FORMS += [pd.DataFrame(X).add_prefix("x"), sparse.csr_array(X), sparse.csr_matrix(FORMS[2])]


class Contrary(LinearSVC):
    def decision_function(self, X):
        return -super().decision_function(X)


def fitted(estimator, X):
    return [type(estimator)(**estimator.get_params()).fit(X, 1 * (side == Y)) for side in range(3)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        LinearSVC(),
        LinearSVC(fit_intercept=False),
        linear.LogisticRegression(),
        linear.LogisticRegression(solver="liblinear", fit_intercept=False),
        linear.RidgeClassifier(),
        linear.RidgeClassifier(fit_intercept=False),
        linear.RidgeClassifierCV(),
        linear.Perceptron(),
        linear.SGDClassifier(loss="log_loss", average=True, random_state=0),
        LinearDiscriminantAnalysis(),
    ],
    ids=repr,
)
def test_the_answers_are_the_models_own(estimator):
    for form in FORMS[:5] if isinstance(estimator, LinearDiscriminantAnalysis) else FORMS:
        models = [1.0, *fitted(estimator, form), 0.5]
        for rows in map(deepcopy, (form, form[:1])):
            own = np.column_stack([Member(one).probability(rows, rows.shape[0]) for one in models])
            assert LinearColumns.of(models).probabilities(rows).tolist() == own.tolist()


def test_models_that_may_answer_otherwise_are_asked_themselves():
    assert not LinearColumns.of(fitted(Contrary(), X))
    assert not LinearColumns.of(fitted(linear.SGDClassifier(loss="modified_huber"), X))
    assert not LinearColumns.of([one.sparsify() for one in fitted(LinearSVC(), X)])
    assert not LinearColumns.of([make_pipeline(StandardScaler(), LinearSVC()).fit(X, Y > 0)])
    assert not LinearColumns.of([0.5, 1.0])
    softmax = fitted(linear.LogisticRegression(), X)
    softmax[0].multi_class = "multinomial"  # A parameter until scikit-learn 1.8.
    assert not LinearColumns.of(softmax)


@pytest.mark.parametrize("strategy", ["full", "quick", "batch"])
def test_a_model_asks_no_column_on_its_own(strategy, monkeypatch):
    code = make_code("ovo", 4).matrix[:, [0, 1, 2, 1, 3, 4, 5, 0]]
    model = ECOCClassifier(code, "exponential-loss", learner=LinearSVC(), strategy=strategy)
    with monkeypatch.context() as patch:
        patch.setattr(LinearColumns, "of", lambda models: None)
        expected = model.fit(X, Y).model_.predict(-X).decision
    monkeypatch.setattr(Member, "probability", None)
    found = model.fit(X, Y).model_.predict(-X).decision
    assert found.classes.tolist() == expected.classes.tolist()
    assert found.evaluations.tolist() == expected.evaluations.tolist()
