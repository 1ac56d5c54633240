"""`Decoder.fit`, and the built-in decoders that use it."""

import pickle
from types import SimpleNamespace
from typing import ClassVar

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import wekaecoc
from wekaecoc import Decoder, InputError, Scheme
from wekaecoc.sklearn import ECOCClassifier

BUILT_IN = ["stacked", "drcw"]


class Centres(Decoder):
    """The nearest class mean, whatever the outputs. It notes what each fit was shown."""

    reads_features = True
    shown: ClassVar = []

    def fit(self, training, code):
        assert not hasattr(self, "means")
        self.means = np.array([training.X[training.y == c].mean(axis=0) for c in range(3)])
        self.shown.append((training.X, training.y, code, training.held_out(code)))

    def class_shares(self, code, p, X):
        return 1 / (1 + np.linalg.norm(X[:, None] - self.means, axis=2))


@pytest.fixture
def shown():
    Centres.shown.clear()
    return Centres.shown


@pytest.fixture(scope="module")
def wine():
    X, y = load_wine(return_X_y=True)
    return X, y, wekaecoc.load(X, np.array(list("abc"))[y])


@pytest.mark.parametrize("rows", [200, 12])
def test_stacked_is_a_shrunken_linear_discriminant(rows):
    rng, code = np.random.default_rng(0), wekaecoc.make_code("random:20", 4)
    y = np.append(np.arange(rows - 2) % 4, [0, 0])
    margins = (0.3 * code.matrix[y] + rng.normal(size=(rows, 20))).clip(-4, 4)
    p = 1 / (1 + np.exp(-margins))
    training = SimpleNamespace(y=y, weights=np.ones(rows), classes=4, held_out=lambda code: p)
    shares = Decoder.parse("stacked").fit(training, code).class_shares(code, p, None)
    reference = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.05).fit(margins, y)
    assert shares / shares.sum(axis=1, keepdims=True) == pytest.approx(
        reference.predict_proba(margins)
    )


def test_drcw_follows_its_formula(wine):
    X, y, _ = wine
    train, test = (wekaecoc.load(X[i::2], np.array(list("abc"))[y[i::2]]) for i in (0, 1))
    scheme = Scheme("ovo", "drcw", learner="NaiveBayes")
    result = wekaecoc.evaluate(train, scheme, test=test, outputs=True, probabilities=True)
    scaled = X / np.ptp(X[::2], axis=0)
    for row, outputs, got in zip(scaled[1::2], result.outputs, result.probabilities, strict=True):
        far = np.linalg.norm(scaled[::2] - row, axis=1)
        d = [np.sort(far[y[::2] == c])[:5].mean() for c in range(3)]
        votes = np.zeros(3)
        for (i, j), p in zip([(0, 1), (0, 2), (1, 2)], outputs, strict=True):
            votes[i] += (1 - p) * d[j] ** 2 / (d[i] ** 2 + d[j] ** 2)
            votes[j] += p * d[i] ** 2 / (d[i] ** 2 + d[j] ** 2)
        assert got == pytest.approx(votes / votes.sum())


@pytest.mark.slow
@pytest.mark.parametrize("decoder", BUILT_IN)
@pytest.mark.parametrize(
    ("data", "more"),
    [
        ("autos", {}),  # It has labels, gaps and an empty class.
        ("zoo", {"calibrate": True, "reject": "cost:0.3", "filters": "Remove -R 1,2"}),
        ("zoo", {"reject": "risk:0.6", "views": "rotation", "learner": GaussianNB()}),
    ],
)
def test_every_path_gives_the_same_answers(tmp_path, decoder, data, more):
    scheme, asked = Scheme("ovo", decoder, **more), {"test": data, "probabilities": True}
    live = wekaecoc.evaluate(data, scheme, **asked)
    with wekaecoc.Runner(cache=tmp_path / "cache") as runner:
        cached = wekaecoc.evaluate(data, scheme, **asked, runner=runner)
    model = wekaecoc.train(data, scheme)
    model.save(tmp_path / "model")
    models = wekaecoc.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))
    assert live.accuracy > 0.4
    for other in [cached, *(one.predict(data, probabilities=True) for one in models)]:
        assert other.predicted == live.predicted
        assert other.probabilities == pytest.approx(live.probabilities)
    empty = np.bincount(wekaecoc.load(data).true_classes, minlength=7) == 0
    assert not live.probabilities[:, empty].any()


@pytest.mark.parametrize("decoder", BUILT_IN)
@pytest.mark.parametrize("learner", ["J48", GaussianNB()], ids=str)
def test_the_classifier_takes_them(wine, decoder, learner):
    X, y, _ = wine
    fitted = ECOCClassifier("ovo", decoder, learner=learner).fit(X[::2], y[::2])
    again = pickle.loads(pickle.dumps(fitted))
    assert again.score(X[1::2], y[1::2]) > 0.8
    assert again.predict_proba(X[:1]) == pytest.approx(fitted.predict_proba(X)[:1])


def test_each_fold_fits_a_fresh_copy_on_its_training_rows(wine, shown):
    X, y, data = wine
    folds, decoder = np.arange(len(y)) % 2, Centres()
    result = wekaecoc.evaluate(data, Scheme("ovo", decoder), folds=folds)
    assert not hasattr(decoder, "means")
    for fold, (seen, *_) in enumerate(shown):
        assert sorted(map(tuple, seen)) == sorted(map(tuple, X[folds != fold]))
        means = np.array([X[(folds != fold) & (y == c)].mean(axis=0) for c in range(3)])
        nearest = np.linalg.norm(X[folds == fold, None] - means, axis=2).argmin(axis=1)
        assert (result.decision.classes[folds == fold] == nearest).all()
    assert len(shown) == 2


def test_held_out_outputs_come_from_other_groups(shown):
    """Every row has a twin, by which a nearest neighbour would know its class."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 4)).repeat(2, axis=0), rng.choice(list("abc"), 90).repeat(2)
    scheme = Scheme("ova", Centres(), learner="IBk")
    wekaecoc.train(wekaecoc.load(X, y), scheme, groups=np.arange(180) // 2)
    ((_, classes, _, held_out),) = shown
    assert (held_out.argmax(axis=1) == classes).mean() < 0.5


def test_rows_that_are_held_back_or_held_out_are_not_shown(wine, shown):
    wekaecoc.train(wine[2], Scheme("ovo", Centres(), reject="risk:0.9", calibrate=True))
    *inner, kept = [set(map(tuple, X)) for X, *_ in shown]
    assert len(kept) == 178 - 45 and len(inner) == 3
    assert all(rows < kept for rows in inner) and sum(map(len, inner)) == 2 * len(kept)


def test_a_pickle_keeps_a_nameless_decoders_fit_and_a_file_says_that_it_cannot(wine, tmp_path):
    data = wine[2]
    model = wekaecoc.train(data, Scheme("ovo", Centres()))
    assert (
        pickle.loads(pickle.dumps(model)).predict(data).predicted == model.predict(data).predicted
    )
    with pytest.raises(InputError, match=r"cannot hold what.*give its class a name"):
        model.save(tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_one_that_was_not_fitted_is_refused():
    model = wekaecoc.train("zoo", Scheme("ovo", "drcw"))
    assert model.predict("zoo", decoder="drcw").predicted == model.predict("zoo").predicted
    for other in ("stacked", "drcw:3"):
        with pytest.raises(InputError, match="holds no fit of it; train with it"):
            model.predict("zoo", decoder=other)
    with pytest.raises(InputError, match="needs the rows themselves"):
        wekaecoc.decode([[0.1, 0.2, 0.9]], wekaecoc.make_code("ovo", 3), "stacked")
    with pytest.raises(InputError, match="needs a code of pairs"):
        wekaecoc.train("zoo", Scheme("ova", "drcw"))
    with pytest.raises(InputError, match="a diagnosis leaves columns out"):
        wekaecoc.diagnose("zoo", Scheme("ovo", "stacked"))


def test_shares_that_are_no_numbers_are_refused():
    class Broken(Decoder):
        def class_shares(self, code, p, X):
            return p * np.nan

    with pytest.raises(InputError, match="a finite share"):
        wekaecoc.decode([[0.1, 0.2, 0.9]], wekaecoc.make_code("ovo", 3), Broken())
