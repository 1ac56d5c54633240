"""A model's file holds no training row that it does not need, and still notices a change."""

import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import DATA, sweep, weka_reads

from wekaecoc import InputError, Scheme, load, load_model, train
from wekaecoc.jvm.bridge import java
from wekaecoc.models import archive
from wekaecoc.sklearn import ECOCClassifier

Y = np.arange(60) % 3
X = np.random.default_rng(0).normal(size=(60, 3)) / 4 + [70, 1.5, 5000] + np.outer(Y, [1, 0, 0])


def entries(model, folder):
    model.save(folder / "m.ecoc")
    with zipfile.ZipFile(folder / "m.ecoc") as file:
        return {name: file.read(name) for name in file.namelist()}


def rewritten(folder, parts):
    """A file of these entries, with the right checksums."""
    parts = {name: part for name, part in parts.items() if name != "checksums.json"}
    with zipfile.ZipFile(folder / "other.ecoc", "w") as file:
        for name, part in parts.items():
            file.writestr(name, part)
        file.writestr("checksums.json", json.dumps(archive._checksums(parts)))
    return folder / "other.ecoc"


def test_the_rows_tell_nothing_of_an_attribute_that_no_tree_uses(tmp_path):
    checks = []
    for accounts in (np.arange(60) // 3 + 123456, np.arange(60) // 3 / 7):
        table = np.column_stack([70 + Y + np.arange(60) / 1000, accounts])
        checks.append(json.loads(entries(train(load(table, Y)), tmp_path)["check.json"]))
        assert not np.isin(np.array(checks[-1]["rows"], float), table).any()
    assert checks[0] == checks[1] and len(checks[0]["rows"]) >= 24


LEARNERS = [
    "J48",
    make_pipeline(StandardScaler(), SVC()),
    LogisticRegression(),
    "NaiveBayes",
    "Logistic",
    "SMO -M",
]


@pytest.mark.parametrize("learner", sweep(LEARNERS), ids=str)
def test_a_model_of_slightly_other_rows_is_noticed(tmp_path, learner):
    classes = Y.copy()
    classes[:2] = 2
    one, other = (
        entries(train(load(X, y), Scheme("ova", learner=learner)), tmp_path) for y in (Y, classes)
    )
    outputs = np.array(json.loads(one["check.json"])["outputs"])
    assert (np.ptp(outputs, axis=0) > 0.01).all()
    with pytest.raises(InputError, match="predicts differently"):
        load_model(rewritten(tmp_path, other | {"check.json": one["check.json"]}))


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_a_classifiers_model_is_checked_too(tmp_path, monkeypatch, kind):
    fitted = ECOCClassifier("ova", learner=LogisticRegression()).fit(kind(X - X.mean(0)), Y)
    fitted.model_.save(tmp_path / "m.ecoc")
    pickled = pickle.dumps(fitted)
    load_model(tmp_path / "m.ecoc"), pickle.loads(pickled)
    monkeypatch.setattr(
        LogisticRegression,
        "predict_proba",
        lambda self, X: np.full((X.shape[0], 2), 0.5),
    )
    monkeypatch.setattr(
        "wekaecoc.learners.estimator.ensemble.LinearColumns.of", lambda models: None
    )
    for opening in (lambda: load_model(tmp_path / "m.ecoc"), lambda: pickle.loads(pickled)):
        with pytest.raises(InputError, match="predicts differently"):
            opening()


def test_wide_rows_cost_little(tmp_path):
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((60, 5000))], format="csr")
    parts = entries(train(load(wide, Y), Scheme("ova")), tmp_path)
    assert np.shape(json.loads(parts["check.json"])["rows"])[1] == 1000


def test_an_old_models_rows_are_not_saved_again(tmp_path):
    def numbers(check):
        rows = np.array(json.loads(check)["rows"], float)
        return rows[rows % 1 > 0]

    old = DATA / "release-3/plain.ecoc"
    with zipfile.ZipFile(io.BytesIO(old.read_bytes())) as file:
        leaked = numbers(file.read("check.json"))
    new = numbers(entries(load_model(old), tmp_path)["check.json"])
    assert len(leaked) and len(new) and not np.isin(leaked, new).any()


def test_a_text_learner_keeps_words_and_no_texts(tmp_path):
    texts = pd.DataFrame({"note": [f"dear patient w{label} n{n}" for n, label in enumerate(Y)]})
    data = load(texts, Y, string="note")
    model = train(data, Scheme("ova", learner="NaiveBayesMultinomialText"))
    model.export_to_weka(tmp_path / "m.model")
    stored = [pickle.dumps(model), (tmp_path / "m.model").read_bytes()]
    assert not any(
        b"dear patient" in part for part in [*stored, *entries(model, tmp_path).values()]
    )
    assert load_model(tmp_path / "m.ecoc").predict(data).predicted == model.predict(data).predicted


@pytest.mark.parametrize("learner", ["SerializedClassifier -model", "InputMappedClassifier -L"])
def test_a_learner_that_reads_another_model_needs_trust(tmp_path, learner):
    text = "@relation r\n@attribute x numeric\n@attribute class {a,b}\n@data\n" + "1,a\n2,b\n" * 5
    (tmp_path / "d.arff").write_text(text)
    rows, inner = weka_reads(text), java("weka.classifiers.trees.J48")()
    inner.buildClassifier(rows)
    header = java("weka.core.Instances")(rows, 0)
    java("weka.core.SerializationHelper").writeAll(str(tmp_path / "j.model"), [inner, header])
    scheme = Scheme("ova", learner=[*learner.split(), str(tmp_path / "j.model")])
    parts = entries(train(tmp_path / "d.arff", scheme), tmp_path)
    plain = entries(train(tmp_path / "d.arff", Scheme("ova", learner="REPTree")), tmp_path)
    name = f"weka.classifiers.misc.{learner.split()[0]}"
    assert load_model(rewritten(tmp_path, parts), trust=name).predict(tmp_path / "d.arff").correct
    for entry in ("manifest.json", "dichotomizers.ser"):  # Either alone would have the file read.
        with pytest.raises(InputError, match=f"trust='{name}'"):
            load_model(rewritten(tmp_path, plain | {entry: parts[entry]}))


def test_a_classifier_keeps_no_identifiers_that_its_pipeline_drops():
    frame = pd.DataFrame({"x": X[:, 0] - 71, "email": [f"person{n}@mail" for n in range(60)]})
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["x"])), LogisticRegression())
    fitted = ECOCClassifier("ova", learner=pipeline).fit(frame, Y)
    assert b"person" not in pickle.dumps(fitted)
    assert fitted.model_.predict(frame).predicted == list(map(str, fitted.predict(frame)))


@pytest.mark.filterwarnings("error")
def test_another_scikit_learn_is_named_first_or_else_not_at_all(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        for module in ("sklearn", "sklearn.base"):
            earlier.setattr(f"{module}.__version__", "0.99")
        parts = entries(train(load(X, Y), Scheme("ova", learner=SVC())), tmp_path)
    assert len(load_model(tmp_path / "m.ecoc").predict(X).predicted) == len(X)
    check = json.loads(parts["check.json"])
    check["outputs"][0][0] += 0.1
    for damage in ({"check.json": json.dumps(check).encode()}, {"estimators.skops": b"unread"}):
        with pytest.raises(InputError, match=r"other.ecoc: it was saved with scikit-learn 0\.99"):
            load_model(rewritten(tmp_path, parts | damage))
