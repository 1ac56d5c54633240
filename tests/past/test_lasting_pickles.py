"""New pickles do not depend on where the source keeps a class."""

import pickle
import pickletools

import pytest
from release_2_files import frame, path_of
from sklearn.svm import SVC

import wekaecoc
from wekaecoc import InputError, Scheme, pickles
from wekaecoc.sklearn import ECOCClassifier


def test_they_name_no_module_but_the_one_that_restores_them():
    data, (X, y) = wekaecoc.load(path_of("clean")), frame()
    scheme = Scheme(wekaecoc.make_code("ovo", 3), reject="cost:0.2", filters="Standardize")
    result = wekaecoc.evaluate(data, scheme, folds=2)
    assert str(result)  # It then holds what it has cached.
    classifiers = [ECOCClassifier(learner=one).fit(X.iloc[:, :2], y) for one in ("J48", SVC())]
    stored = pickle.dumps([data, scheme, result, wekaecoc.train(data, scheme), classifiers])
    texts = {text for _, text, _ in pickletools.genops(stored) if isinstance(text, str)}
    assert {text for text in texts if text.startswith("wekaecoc.")} == {"wekaecoc.pickles"}
    assert str(pickle.loads(stored)[2]) == str(result)


def test_a_newer_version_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(pickles, "VERSION", 99)
    stored = pickle.dumps(Scheme())
    monkeypatch.undo()
    with pytest.raises(InputError, match=r"Scheme has version 99.*upgrade"):
        pickle.loads(stored)
