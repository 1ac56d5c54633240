"""Naming WEKA's own classifiers and filters. Those of packages are in test_installed_classes.py."""

import shlex

import pytest
from support import CLEAN, INPUTS

from wekaecoc import InputError
from wekaecoc.jvm.classes import CLASSIFIER, FILTER, create, resolve
from wekaecoc.specs import split_options


@pytest.mark.parametrize(
    ("kind", "name", "full"),
    [
        (CLASSIFIER, "SMO", "weka.classifiers.functions.SMO"),
        (CLASSIFIER, ".SMO", "weka.classifiers.functions.SMO"),
        (CLASSIFIER, "functions.SMO", "weka.classifiers.functions.SMO"),
        (CLASSIFIER, "ModestAdaBoost", "wekaecoc.ModestAdaBoost"),
        (CLASSIFIER, "net.BayesNetGenerator", "weka.classifiers.bayes.net.BayesNetGenerator"),
        (FILTER, "AllFilter", "weka.filters.AllFilter"),
        (FILTER, "Normalize", "weka.filters.unsupervised.attribute.Normalize"),
        (FILTER, "supervised.instance.Resample", "weka.filters.supervised.instance.Resample"),
    ],
)
def test_the_last_parts_of_a_name_are_enough(kind, name, full):
    assert resolve(kind, name) == resolve(kind, full) == full


@pytest.mark.parametrize(
    ("kind", "name", "words"),
    [
        (FILTER, "Discretize", r"could be weka.filters.supervised\S+ or weka.filters.unsupervised"),
        (FILTER, "J48", "unknown filter 'J48'.* choose from Add, "),
        (FILTER, "normalise", "did you mean weka.filters.unsupervised.attribute.Normalize"),
        (FILTER, "SimpleBatchFilter", "unknown filter"),
        (FILTER, "SMOTE", "-install-package SMOTE"),
        (CLASSIFIER, "Normalize", "unknown learner"),
        (CLASSIFIER, "Forest", "unknown learner"),
        (CLASSIFIER, "", "unknown learner"),
        (CLASSIFIER, "weka.classifiers.meta.RotationForest", "-install-package rotationForest"),
    ],
)
def test_a_name_that_is_unknown_or_ambiguous(kind, name, words):
    with pytest.raises(InputError, match=words):
        resolve(kind, name)


def test_options_are_set_and_checked():
    assert create(FILTER, "Normalize", ["-S", "2"]).getScale() == 2
    with pytest.raises(InputError, match=r"Normalize refuses its options: .*-Z"):
        create(FILTER, "Normalize", ["-Z"])


@pytest.mark.parametrize(
    ("learner", "words"),
    [
        ("LibSVM", "-install-package LibSVM"),
        ("Bagging -W LibSVM", "-install-package LibSVM"),
        ("FilteredClassifier -F weka.filters.supervised.instance.SMOTE", "-install-package SMOTE"),
        ("Bagging -W Logistic", "could be weka.classifiers.functions.Logistic or "),
        ("Bagging -W net.example.Absent", "net.example.Absent was not found"),
    ],
)
def test_a_class_that_cannot_be_found_is_explained(cli, learner, words):
    cli("evaluate", CLEAN, "-W", learner).refused(words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"-C C:\data\m.cost", ["-C", r"C:\data\m.cost"]),
        (r"-N C:\data\ -M", ["-N", "C:\\data\\", "-M"]),
        (r"-C \\host\share\m.cost ..\new\t.txt", ["-C", r"\\host\share\m.cost", r"..\new\t.txt"]),
        (r'-C "C:\my data\new.cost"', ["-C", r"C:\my data\new.cost"]),
        (r"-F 'Remove -R 1' 'a\\b'", ["-F", "Remove -R 1", r"a\\b"]),
        (r'-F "A -B \"C -d\""', ["-F", 'A -B "C -d"']),
        (r"my\ file \"a \\s+\\d C:\\old\\way", ["my file", '"a', r"\s+\d", r"C:\old\way"]),
    ],
)
def test_options_as_text_keep_their_backslashes(text, words):
    assert split_options(text) == words
    assert split_options(shlex.join(words)) == words


def test_a_model_may_hold_stop_words_as_regular_expressions(cli, tmp_path):
    (tmp_path / "stop.txt").write_text("th.*\n")
    handler = "weka.core.stopwords.RegExpFromFile -stopwords stop.txt"
    learner = f"NaiveBayesMultinomialText -stopwords-handler '{handler}'"
    assert cli("train", INPUTS / "string_attr.arff", "-W", learner, "-o", "m").status == 0
    assert cli("predict", "m", INPUTS / "string_attr.arff").status == 0
