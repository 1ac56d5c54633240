"""`ECOCClassifier` hands X to its estimator as it came."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from support import spawn

from wekaecoc import Coder, InputError, load_model
from wekaecoc.sklearn import ECOCClassifier

X, Y = load_iris(return_X_y=True)
TOPICS = np.arange(36) % 3
TEXTS = [f"the {['oak', 'cod', 'tin'][topic]} of page p{n}" for n, topic in enumerate(TOPICS)]
READER = make_pipeline(TfidfVectorizer(), LogisticRegression(C=100))


@pytest.mark.parametrize("container", [list, np.array, pd.Series])
def test_texts_reach_a_pipeline(container):
    fitted = ECOCClassifier("ovo", learner=READER, calibrate=True).fit(container(TEXTS), TOPICS)
    assert fitted.predict(container(["a tin", "an oak"])).tolist() == [2, 0]
    assert pickle.loads(pickle.dumps(fitted)).score(container(TEXTS), TOPICS) == 1


def test_texts_reach_a_filter():
    for learner in ("NaiveBayes", LogisticRegression(C=100)):
        fitted = ECOCClassifier("ovo", learner=learner, filters="StringToWordVector")
        assert fitted.fit(TEXTS, TOPICS).predict(["the tin", "the oak"]).tolist() == [2, 0]


@pytest.mark.parametrize(
    "cells",
    [
        pd.Categorical([5, 0, 7]),
        pd.Categorical([0.5, np.nan, 1]),
        pd.cut([1, 2, 3], 3),
        pd.Series([True, False, None], dtype=object),
        pd.Series(["oak", "cod", None], dtype=object),
    ],
)
def test_its_model_turns_labels_back_into_the_frames_own_values(cells):
    frame = pd.DataFrame({"site": cells}).iloc[TOPICS]
    learner = make_pipeline(OneHotEncoder(handle_unknown="ignore"), SVC())
    model = ECOCClassifier("ova", learner=learner).fit(frame, TOPICS).model_
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert each.predict(frame).predicted == list(map(str, TOPICS))


def test_a_saved_model_keeps_numeric_categories_beside_unread_times(tmp_path):
    frame = pd.DataFrame({"site": pd.Categorical(TOPICS), "day": pd.Timestamp("2020-01-01")})
    sites = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["site"]))
    fitted = ECOCClassifier("ova", learner=make_pipeline(sites, SVC())).fit(frame, TOPICS)
    fitted.model_.save(tmp_path / "m")
    result = load_model(tmp_path / "m").predict(frame.astype({"day": str}))
    assert result.predicted == list(map(str, TOPICS))


def test_a_frame_keeps_its_names(tmp_path):
    frame = load_iris(as_frame=True).data
    fitted = ECOCClassifier("decoc", learner=SVC()).fit(frame, Y)
    assert fitted.estimators_[0].feature_names_in_.tolist() == list(frame)
    fitted.model_.save(tmp_path / "m")
    again = load_model(tmp_path / "m").predict(frame)
    assert again.decision.classes.tolist() == fitted.predict(frame).tolist()


@pytest.mark.parametrize("more", [{}, {"calibrate": True, "decoder": "loss-weighted"}], ids=str)
def test_a_kernel_is_cut_on_both_axes(more):
    def scheme(kernel):
        return ECOCClassifier("ovo", learner=SVC(kernel=kernel, tol=1e-8), **more)

    train, test = X[::2], X[1::2]
    by_kernel = scheme("precomputed").fit(train @ train.T, Y[::2]).predict_proba(test @ train.T)
    by_rows = scheme("linear").fit(train, Y[::2]).predict_proba(test)
    assert by_kernel == pytest.approx(by_rows, abs=1e-3)
    assert cross_val_score(scheme("precomputed"), X @ X.T, Y, cv=2).mean() > 0.9
    with pytest.raises(ValueError, match="square"):
        scheme("precomputed").fit(X, Y)


def test_text_and_kernels_are_no_features_but_labels_are():
    notes = pd.DataFrame({"note": TEXTS})
    of_notes = make_pipeline(make_column_transformer((TfidfVectorizer(), "note")), SVC())
    for learner, rows, y in [
        (READER, TEXTS, TOPICS),
        (of_notes, notes, TOPICS),
        (SVC(kernel="precomputed"), X @ X.T, Y),
    ]:
        with pytest.raises(InputError, match="vectorise"):
            ECOCClassifier("decoc", learner=learner).fit(rows, y)
    labelled = notes.assign(kind=np.array(["wood", "fish", "fish"])[TOPICS])
    code = ECOCClassifier("decoc", learner=of_notes).fit(labelled, TOPICS).code_book_
    assert code[:, 0].tolist() == [-1, 1, 1]


@pytest.mark.parametrize("learner", ["J48", SVC()], ids=str)
def test_groups_stay_whole_in_inner_folds(learner):
    groups, seen = np.arange(150) % 10, []

    class Noting(Coder):
        def design(self, training, rng):
            seen.append(np.bincount(groups[training.X[:, 0].astype(int)], minlength=10))
            return 2 * np.eye(3) - 1

    numbered = np.column_stack([np.arange(150), X])
    ECOCClassifier(Noting(), learner=learner, calibrate=True).fit(numbered, Y, groups=groups)
    assert len(seen) == 4 and set(np.ravel(seen)) == {0, 15}


@pytest.mark.slow
def test_fitting_pickling_and_predicting_start_no_java():
    program = (
        "import jpype, pickle; from sklearn.datasets import load_iris\n"
        "from sklearn.svm import SVC\n"
        "from wekaecoc.sklearn import ECOCClassifier\n"
        "X, y = load_iris(return_X_y=True, as_frame=True)\n"
        "one = ECOCClassifier(learner=SVC(), calibrate=True).fit(X, y, groups=X.index % 9)\n"
        "print(pickle.loads(pickle.dumps(one)).score(X, y) > 0.9, jpype.isJVMStarted())"
    )
    ran = spawn(sys.executable, "-c", program)
    assert ran.stdout == "True False\n", ran.stderr
