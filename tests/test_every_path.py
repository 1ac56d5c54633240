"""One scheme gives one answer, however it is run."""

import re

import numpy as np
import pytest
from every_path import disagreements
from support import random_arff, saved

SEARCH, FILTERS = "weka.core.neighboursearch", "weka.filters.unsupervised.attribute"
TWO = "-B weka.classifiers.trees.J48 -B weka.classifiers.bayes.NaiveBayes"

QUICK = [
    "J48",
    "SMO -M",
    "IBk -K 3 -I -W 10",
    "LWL",
    f"FilteredClassifier -F {FILTERS}.AddID -W NaiveBayes",
]
MIXED = [
    "J48 -M 5 -S",
    "J48 -U -A -B",
    "RandomTree",
    "RandomForest -I 4",
    "REPTree",
    "HoeffdingTree -G 5",
    "JRip",
    "PART",
    "OneR",
    "DecisionTable -I -S 'weka.attributeSelection.GreedyStepwise -P 1-4'",
    "NaiveBayes -K",
    "BayesNet",
    "Logistic",
    "SMO -K weka.classifiers.functions.supportVector.RBFKernel",
    "SGD -F 1 -E 20",
    "VotedPerceptron",
    "MultilayerPerceptron -N 10",
    "IBk",
    "IBk -K 5 -X -F",
    "IBk -K 3 -X -I -W 12",
    f"IBk -K 3 -I -A '{SEARCH}.LinearNNSearch -A weka.core.ManhattanDistance'",
    f"IBk -K 3 -I -W 8 -A '{SEARCH}.LinearNNSearch -A weka.core.ChebyshevDistance'",
    f"IBk -K 3 -I -A {SEARCH}.FilteredNeighbourSearch",
    "KStar -E",
    "ModestAdaBoost -I 4",
    "AdaBoostM1 -I 3 -Q",
    "LogitBoost -I 3",
    "Bagging -I 2 -W IBk -- -I -K 2 -W 10",
    "RandomSubSpace -I 2 -W LWL",
    "RandomCommittee -I 2",
    "RandomizableFilteredClassifier",
    "ClassificationViaRegression -W .LinearRegression",
    "CostSensitiveClassifier -cost-matrix '[0 1; 3 0]' -W IBk -- -I -K 2",
    *(f"Vote -R {rule} {TWO}" for rule in ("AVG", "PROD", "MAJ", "MIN", "MAX")),
    "FilteredClassifier -F unsupervised.instance.Resample -W NaiveBayes",
    "FilteredClassifier -F 'AddNoise -C 3 -P 40' -W NaiveBayes",
    "FilteredClassifier -F 'RandomProjection -N 2' -W .Logistic",
]
COMPLETE = [f"IBk -K 3 -I -A {SEARCH}.{tree}" for tree in ("KDTree", "BallTree", "CoverTree")]
COMPLETE += [
    "LMT -I 3",
    "CVParameterSelection -X 2 -P 'K 1 3 3' -W IBk -- -I",
    f"Stacking -X 2 {TWO} -M weka.classifiers.functions.Logistic",
    f"MultiScheme {TWO}",
    "AttributeSelectedClassifier -W IBk -- -I -K 2",
    "FilteredClassifier -F 'AddCluster -W weka.clusterers.Cobweb' -W NaiveBayes",
]
"""These refuse missing values or weights."""
TEXT = [
    "NaiveBayesMultinomialText",
    "SGDText -F 1 -E 10",
    "FilteredClassifier -F '.StringToWordVector -C' -W NaiveBayes",
    "FilteredClassifier -F '.StringToWordVector -C' -W IBk -- -K 3 -I",
]


def rows(seed, kind):
    """Rows with a spread that grows with the seed, so test rows widen training ranges."""
    rng = np.random.default_rng(seed)
    gaps = kind != "complete"
    text = random_arff(seed, rows=48, classes=3, missing=0.06 * gaps, weights=gaps)
    text = re.sub(r"^(-?[\d.]+),", lambda a: f"{float(a[1]) * seed:.2f},", text, flags=re.M)
    if kind != "text":
        return re.sub(r"2020-0(.)-", r"\1.", text.replace("date yyyy-MM-dd", "numeric"))

    def words(date):
        return repr(" ".join(rng.choice(list("stuvwxyz")[int(date[1]) :], 3 * seed)))

    return re.sub(r"2020-0.-1(.)", words, text.replace("date yyyy-MM-dd", "string"))


def cases(kind, learners, *marks):
    return [pytest.param(kind, one, marks=marks, id=one.replace("weka.", "")) for one in learners]


@pytest.mark.parametrize(
    ("kind", "learner"),
    [
        *cases("mixed", QUICK),
        *cases("mixed", MIXED, pytest.mark.slow),
        *cases("complete", COMPLETE, pytest.mark.slow),
        *cases("text", TEXT, pytest.mark.slow),
    ],
)
def test_every_path_agrees_on_every_row(tmp_path, kind, learner):
    data, test = (saved(tmp_path, rows(seed, kind), f"{seed}.arff") for seed in (1, 2))
    assert disagreements(learner, data, test, tmp_path) == []
