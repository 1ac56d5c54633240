"""A scikit-learn estimator goes wherever a WEKA learner does."""

import json
import pickle
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from every_path import disagreements
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from support import CLEAN, COMMAND, INPUTS, messages, random_arff, saved, spawn

import wekaecoc
from wekaecoc import InputError, LearnerError, Runner, Scheme, compare, evaluate, load, train
from wekaecoc.evaluation.splits import make_splits

TEXT = INPUTS / "string_attr.arff"


class Seeing(ClassifierMixin, BaseEstimator):
    seen = None

    def fit(self, X, y):
        Seeing.seen, self.classes_ = X, np.unique(y)
        return self

    def predict(self, X):
        return np.zeros(X.shape[0], int)


@pytest.mark.parametrize(
    "learner",
    [
        DecisionTreeClassifier(max_features=1),
        pytest.param(HistGradientBoostingClassifier(max_iter=3), marks=pytest.mark.slow),
    ],
    ids=["tree", "boosting"],
)
def test_every_path_agrees_on_every_row(tmp_path, learner):
    data, test = (
        saved(tmp_path, random_arff(seed, 60, 3, missing=0.06, weights=True), f"{seed}.arff")
        for seed in (1, 2)
    )
    assert disagreements(learner, data, test, tmp_path, jobs=None) == []


def test_it_gets_wekas_very_folds_and_filters():
    data, expected = load("vehicle"), np.empty(846, int)
    for rows, test in make_splits(data, folds=3, seed=4):
        own = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression()))
        own.fit(rows.features(), rows.true_classes)
        expected[test.indices] = own.predict(test.features())
    scheme = Scheme("ova", "linear-loss", learner=LogisticRegression(), filters="Standardize")
    ours = evaluate(data, scheme, folds=3, seed=4)
    # WEKA's deviation divides by n - 1, and scikit-learn's by n.
    assert np.mean(ours.decision.classes == expected) > 0.995
    by_j48 = evaluate(data, Scheme("ova"), folds=3, seed=4)
    assert ours.to_frame()["fold"].equals(by_j48.to_frame()["fold"])


@pytest.mark.parametrize("sparse", [False, True])
def test_labels_come_one_hot_and_gaps_as_nan(tmp_path, sparse):
    data = load(saved(tmp_path, random_arff(1, classes=2, missing=0.1, sparse=sparse)))
    train(data, Scheme(learner=Seeing()))
    known, X = data.true_classes >= 0, Seeing.seen.toarray() if sparse else Seeing.seen
    labels = data.column(2)[known, None]
    one_hot = np.where(np.isnan(labels), np.nan, labels == np.arange(3))
    expected = np.column_stack([data.column(0), data.column(1)])[known]
    np.testing.assert_array_equal(X[:, :5], np.hstack([expected, one_hot]))


@pytest.mark.parametrize("learner", [GaussianNB(), SVC()], ids=repr)
def test_dense_training_takes_sparse_test_rows(learner):
    X, y = np.random.default_rng(0).random((30, 3)).round(), np.arange(30) % 3
    model = train(load(X, y), Scheme("ova", learner=learner))
    as_dense, as_sparse = (model.predict(rows, outputs=True) for rows in (X, csr_array(X)))
    assert as_sparse.outputs.tolist() == as_dense.outputs.tolist()


def test_sparse_training_is_asked_about_sparse_rows():
    class ReadsStoredValues(Seeing):  # As XGBoost does, which takes the others for missing.
        def predict(self, X):
            return np.diff(X.indptr) % 2

    X, y = np.eye(6), np.arange(6) % 3
    model = train(load(csr_array(X), y), Scheme("ova", learner=ReadsStoredValues()))
    assert model.predict(X, outputs=True).outputs.all()


def test_a_pipeline_gets_names_categories_and_text():
    train(TEXT, Scheme("ova", learner=make_pipeline(Seeing())))
    assert Seeing.seen.equals(load(TEXT).to_frame().drop(columns="kind"))
    assert Seeing.seen["soil"].cat.categories.tolist() == ["clay", "loam", "sand"]


def test_a_vectorizer_gets_the_only_text_and_a_code_that_needs_features_refuses_it():
    data = load(TEXT, ignore="2-5")
    learner = make_pipeline(TfidfVectorizer(), LinearSVC())
    assert train(data, Scheme("ova", learner=learner)).predict(data).accuracy == 1
    with pytest.raises(InputError, match=r"decoc.*raw text.*vectorise"):
        train(data, Scheme("decoc", learner=learner))


def test_refusals_name_the_way_out(cli):
    logistic = "python:sklearn.linear_model.LogisticRegression"
    gaps = saved(Path(), random_arff(1, missing=0.1))
    run = "evaluate", gaps, "--ignore", "d", "-x", 2, "--code", "ova", "-W", logistic
    cli(*run).refused("missing values", "--filter ReplaceMissingValues")
    assert cli(*run, "--filter", "ReplaceMissingValues", "--json").json["accuracy"] > 0.5
    cli("evaluate", TEXT, "-W", logistic).refused("string attribute tag", "StringToWordVector")
    cli("evaluate", CLEAN, "-W", logistic, "--", "D=1").refused("refuses its options", "'D'")
    cli("evaluate", CLEAN, "-W", logistic, "--", "-C", "1").refused("KEY=VALUE")
    cli("evaluate", CLEAN, "-W", logistic, "--", "dual=false").refused("Python literal")
    cli("evaluate", CLEAN, "-W", "python:SVC").refused("sklearn.svm.SVC", "--import")
    cli("evaluate", CLEAN, "-W", "python:sklearn.svm.Nope").refused("unknown estimator")
    cli("evaluate", CLEAN, "-W", "python:os.getcwd").refused("no scikit-learn estimator")
    with pytest.raises(LearnerError, match="SVC failed on fold 1, column 1: The 'C' parameter"):
        evaluate(CLEAN, Scheme(learner=SVC(C=-1)))


def test_every_command_takes_one(cli):
    learner = "-W", "python:sklearn.svm.SVC", "--", "C=10", "kernel=linear"
    result = cli("evaluate", CLEAN, "-x", 3, "--json", *learner).json
    expected = evaluate(CLEAN, Scheme(learner=SVC(C=10, kernel="linear")), folds=3)
    assert result["confusion"] == expected.to_dict()["confusion"]
    recorded = [result["settings"]["learner"], *result["settings"]["learner_options"]]
    assert recorded == ["python:sklearn.svm.SVC", "C=10", "kernel='linear'", "random_state=1"]
    assert "scikit-learn" in result["versions"]
    for command in (wekaecoc.curve, wekaecoc.diagnose):
        assert "SVC" in command(CLEAN, Scheme(learner=recorded), folds=2).title
    assert cli("code", "ecoc-one", "--data", CLEAN, *learner).status == 0
    assert cli("train", CLEAN, "-o", "m", *learner).status == 0
    assert "SVC(C=10" in cli("show", "m", "--column", 1).out
    on_itself = evaluate(CLEAN, Scheme(learner=SVC(C=10, kernel="linear")), test=CLEAN)
    assert cli("predict", "m", CLEAN, "--json").json["accuracy"] == on_itself.accuracy
    cli("export", "m", "-o", "m.model").refused("WEKA cannot run")


def test_a_bare_estimator_is_a_baseline():
    data, forest = load("vehicle"), RandomForestClassifier(5)
    schemes = {"forest": forest, "ovr": OneVsRestClassifier(LinearSVC()), "ours": Scheme("ovo")}
    report = compare(data, schemes, folds=2, seed=3, probabilities=True, predictions=True)
    predicted = report.to_frame("predictions").query("scheme == 'forest'").sort_values("row")
    expected = np.empty(len(data), object)
    for rows, test in make_splits(data, folds=2, seed=3):
        own = RandomForestClassifier(5, random_state=3).fit(rows.features(), rows.true_classes)
        expected[test.indices] = np.array(data.labels)[own.predict(test.features())]
    assert predicted["predicted"].tolist() == expected.tolist()
    assert report.to_frame("metrics")["log-loss"].isna().tolist() == [False, True, False]
    assert "WEKA" not in " ".join(report.findings)
    assert forest.random_state is None


def test_the_cache_knows_parameters_seeds_and_versions(tmp_path, monkeypatch):
    def cached(learner, seed=1):
        folds, runner = np.arange(45) % 2, Runner(cache=tmp_path)
        result = evaluate(
            CLEAN, Scheme("ova", learner=learner), folds=folds, seed=seed, runner=runner
        )
        return result.to_dict()["dichotomizers"]["cached"]

    tree = DecisionTreeClassifier
    assert [cached(tree()), cached(tree()), cached(tree(random_state=1), seed=2)] == [0, 6, 6]
    assert [cached(tree(max_depth=1)), cached(tree(), seed=2)] == [0, 0]
    monkeypatch.setattr("sklearn.__version__", "99")
    assert cached(tree()) == 0
    numbers = make_column_selector(dtype_include="number")
    for scale in (lambda X: X, lambda X: -X):
        scaled = make_column_transformer((FunctionTransformer(scale), numbers))
        assert cached(make_pipeline(scaled, tree())) == 0


def test_a_model_holds_no_pickle_and_loads_only_what_is_trusted(tmp_path):
    encode = make_column_transformer(
        (OneHotEncoder(), ["soil"]), (TfidfVectorizer(), "tag"), remainder="passthrough"
    )
    model = train(TEXT, Scheme("ova", learner=make_pipeline(encode, RandomForestClassifier(3))))
    model.save(path := tmp_path / "m")
    assert "estimators.skops" in zipfile.ZipFile(path).namelist()
    for again in (wekaecoc.load_model(path), pickle.loads(pickle.dumps(model))):
        scores = [one.predict(TEXT, scores=True).decision.scores for one in (again, model)]
        assert np.array_equal(*scores)

    train(CLEAN, Scheme(learner=Seeing())).save(path)
    for trust in ((), "test_estimators.Other", "test.*"):
        with pytest.raises(InputError, match=r"holds test_estimators\.Seeing.*trust="):
            wekaecoc.load_model(path, trust=trust)
    for trust in ("test_estimators.Seeing", "test_estimators.*", "*"):
        assert wekaecoc.load_model(path, trust=trust).code.columns == 3


@pytest.mark.parametrize(
    ("name", "is_loaded"),
    [
        ("sklearn.tree._tree.Tree", True),
        ("sklearn.feature_selection._univariate_selection.f_classif", True),
        ("sklearn.datasets._base.clear_data_home", False),
        ("sklearn.utils._show_versions.show_versions", False),
        ("sklearn.base.defaultdict", False),
    ],
)
def test_a_name_under_sklearn_is_not_enough(name, is_loaded):
    from wekaecoc.learners.estimator.ensemble import _is_scikit_learns

    assert _is_scikit_learns(name) == is_loaded


MINE = """
import numpy as np, wekaecoc
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

class Steps(wekaecoc.Coder):
    name = "steps"
    def matrix(self, classes, rng):
        return 2 * np.tri(classes, classes - 1, -1) - 1

class Cubic(wekaecoc.Decoder):
    name = "cubic"
    def cost(self, cell, p):
        return abs(cell - (2 * p - 1)) ** 3

class Numbers(TransformerMixin, BaseEstimator):
    def fit(self, X, y):
        return self
    def transform(self, X):
        return X.select_dtypes("number").to_numpy()

piped = make_pipeline(Numbers(), LinearSVC(dual=True, max_iter=50_000))
"""
OWN = "--import", "code.py", "--code", "steps", "--decoder", "cubic", "-W", "python:piped"


@pytest.fixture
def mine(cli, monkeypatch):
    """The file has the name of one of Python's own modules."""
    for family in (wekaecoc.Coder, wekaecoc.Decoder):
        monkeypatch.setattr(family, "members", dict(family.members))
    Path("code.py").write_text(MINE)
    yield
    for name in list(wekaecoc.imports.imported):
        del wekaecoc.imports.imported[name], sys.modules[name]


def test_a_users_file_brings_its_parts(cli, mine):
    result = cli("evaluate", CLEAN, "-x", 2, "--json", *OWN, "--", "linearsvc__C=0.5").json
    assert result["accuracy"] > 0.7 and "C=0.5" in result["settings"]["learner_options"][0]
    assert cli("train", CLEAN, "-o", "m", *OWN).status == 0
    cli("predict", "m", CLEAN).refused("--trust code_.Numbers")
    trusted = "--import", "code.py", "--trust", "code_.*"
    assert cli("predict", "m", CLEAN, *trusted, "--json").json["accuracy"] > 0.7
    Path("broken.py").write_text("\n1 / 0")
    cli("methods", "--import", "broken.py").refused("line 2", "ZeroDivisionError")


def test_an_experiment_file_names_python(mine):
    Path("e.toml").write_text(f"""
        import = "code.py"
        data = ["{CLEAN}"]
        folds = 2
        scheme = [
          {{ estimator = "python:sklearn.svm.SVC C=10", filters = "Standardize" }},
          {{ code = "steps", learner = "python:piped" }},
        ]""")
    results = wekaecoc.run_experiment("e.toml").to_frame()
    assert results["scheme"].tolist() == ["SVC C=10 after Standardize", "steps likelihood piped"]
    assert (results["accuracy"] > 70).all()


@pytest.mark.slow
def test_processes_change_nothing_and_end_with_the_command(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    run = [*COMMAND, "evaluate", CLEAN, "-x", 2, "--json", "--probabilities", "--import", "mine.py"]
    runs = [
        spawn(*run, *OWN[2:], *more, cwd=tmp_path)
        for more in ([], ["--jobs", 2, "--cache", "c"], ["--cache", "c"])
    ]
    assert [messages(ran.stderr) for ran in runs] == [[]] * 3
    results = [json.loads(ran.stdout) for ran in runs]
    assert len({result["log_loss"] for result in results}) == 1
    assert [result["dichotomizers"]["cached"] for result in results] == [0, 0, 4]
