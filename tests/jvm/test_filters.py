"""Filters ahead of the code, against a live FilteredClassifier around MultiClassClassifier."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from support import TWINS, random_arff, saved, weka_classifier, weka_cross_validates, weka_reads

from wekaecoc import (
    Coder,
    InputError,
    Runner,
    Scheme,
    evaluate,
    evaluate_all,
    load,
    load_model,
    make_code,
    train,
)
from wekaecoc.evaluation.splits import make_splits
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.filters import FittedFilter

FILTERED = "weka.classifiers.meta.FilteredClassifier"
MULTICLASS = "weka.classifiers.meta.MultiClassClassifier"
DISCRETIZE = "weka.filters.supervised.attribute.Discretize"
WORDS = "weka.filters.unsupervised.attribute.StringToWordVector"
RESAMPLE = "weka.filters.supervised.instance.Resample -B 1 -Z 120"
REMOVE = "weka.filters.unsupervised.attribute.Remove -R 4"
UNSUPERVISED = "weka.filters.unsupervised"


def reviews(seed, rows=60):
    """Texts whose words lean to their class, and a number."""
    rng = np.random.default_rng(seed)
    lines = ["@relation reviews", "@attribute text string", "@attribute length numeric"]
    lines += ["@attribute class {a,b,c,d}", "@data"]
    for c in rng.permutation(rows) % 4:
        words = [f"w{(5 * c + rng.integers(7)) % 20}" for _ in range(rng.integers(3, 8))]
        lines.append(f"'{' '.join(words)}',{len(words)},{'abcd'[c]}")
    return "\n".join(lines) + "\n"


def wekas_options(filters, method, learner):
    join = java("weka.core.Utils").joinOptions
    if len(filters) > 1:
        filters = [f"weka.filters.MultiFilter {join([w for f in filters for w in ('-F', f)])}"]
    return f"{join(['-F', filters[0]])} -W {MULTICLASS} -- {method} -W weka.classifiers.{learner}"


def assert_same(result, weka, order):
    theirs = [p for p in weka.predictions() if not np.isnan(p.actual())]
    expected = np.array([list(p.distribution()) for p in theirs])
    assert np.abs(result.decision.scores[order] - expected).max() <= 1e-12
    assert result.decision.classes[order].tolist() == [p.predicted() for p in theirs]


CASES = {
    "no change but the seed": (["weka.filters.AllFilter"], {}, "trees.J48"),
    "discretize": ([DISCRETIZE], {}, "trees.J48"),
    "rows with no class count": (
        [REMOVE, f"{UNSUPERVISED}.attribute.Discretize -F -B 3"],
        {"missing": 0.15},
        "bayes.NaiveBayes",
    ),
    "resample": ([RESAMPLE], {}, "trees.RandomTree"),
    "weights for the filter alone": ([DISCRETIZE], {"weights": True}, "rules.OneR"),
    "weights for the learner alone": ([RESAMPLE], {"weights": True}, "trees.J48"),
    "weights from the filter": (
        ["weka.filters.supervised.instance.ClassBalancer"],
        {"rows": 70, "classes": 3},
        "rules.OneR",
    ),
    "three filters": ([RESAMPLE, REMOVE, DISCRETIZE], {"empty": 1}, "rules.JRip"),
    "sparse, two classes": ([DISCRETIZE], {"sparse": True, "classes": 2}, "trees.J48"),
    "the class moves": ([f"{UNSUPERVISED}.attribute.Reorder -R 5,3,1"], {}, "trees.J48"),
    "noise in the class": ([f"{UNSUPERVISED}.attribute.AddNoise -P 20"], {}, "trees.J48"),
    "a counter": ([f"{UNSUPERVISED}.attribute.AddID"], {}, "lazy.IBk"),
    "words": ([f"{WORDS} -C -I"], None, "trees.J48"),
}


QUICK_CASES = ("discretize", "weights for the learner alone", "words")


@pytest.mark.parametrize(
    "case", [c if c in QUICK_CASES else pytest.param(c, marks=pytest.mark.slow) for c in CASES]
)
def test_twins_equal_filtered_classifier_on_every_row(tmp_path, case):
    filters, kind, learner = CASES[case]
    seed = len(case)
    text = reviews(seed) if kind is None else random_arff(seed, **kind)
    data = load(saved(tmp_path, text))
    order = np.concatenate([test.indices for _, test in make_splits(data, folds=3, seed=seed)])
    order = order[data.true_classes[order] >= 0]
    schemes = [Scheme(*twin, learner=learner, filters=filters) for twin in TWINS.values()]
    results = evaluate_all(data, schemes, folds=3, seed=seed, scores=True)
    for method, result in zip(TWINS, results, strict=True):
        options = wekas_options(filters, method, learner)
        assert_same(
            result, weka_cross_validates(FILTERED, options, weka_reads(text), 3, seed), order
        )
    assert evaluate(data, schemes[1], folds=3, seed=seed).predicted == results[1].predicted


def weka_tests(name, options, training, test):
    model, evaluation = weka_classifier(name, options), java("weka.classifiers.Evaluation")
    model.buildClassifier(weka_reads(training))
    tested = evaluation(weka_reads(training))
    tested.evaluateModel(model, weka_reads(test))
    return tested


@pytest.mark.parametrize(
    ("filters", "learner", "method"),
    [
        ([WORDS], "bayes.NaiveBayesMultinomial", "-M 3"),
        ([WORDS, DISCRETIZE], "trees.J48", "-M 1"),
        ([REMOVE.replace("4", "2")], "bayes.NaiveBayesMultinomialText", "-M 2"),
    ],
)
def test_a_test_file_and_a_stored_model_equal_weka_on_text(tmp_path, filters, learner, method):
    paths = saved(tmp_path, reviews(1)), saved(tmp_path, reviews(2), "test.arff")
    weka = weka_tests(FILTERED, wekas_options(filters, method, learner), reviews(1), reviews(2))
    scheme = Scheme(*TWINS[method], learner=learner, filters=filters)
    assert_same(evaluate(paths[0], scheme, test=paths[1], scores=True), weka, slice(None))
    model = train(paths[0], scheme)
    model.save(tmp_path / "m.ecoc")
    for one in (model, model, load_model(tmp_path / "m.ecoc"), pickle.loads(pickle.dumps(model))):
        assert_same(one.predict(paths[1], scores=True), weka, slice(None))


def test_wekas_one_against_one_reads_the_training_texts_in_place_of_the_test_texts(tmp_path):
    """The manual's account of WEKA's fault: its answers are those for the training file's rows."""
    training, test = reviews(1, 100), reviews(2, 100)
    learner = f"{FILTERED} -F {WORDS} -W weka.classifiers.bayes.NaiveBayesMultinomial"
    name, _, options = learner.partition(" ")

    def wekas(rows):
        tested = weka_tests(MULTICLASS, f"-M 3 -W {name} -- {options}", training, rows)
        return [p.predicted() for p in tested.predictions()], tested.correct()

    texts = [line.split(",")[0] for line in training.splitlines()[5:]]
    rest = [line.partition(",")[2] for line in test.splitlines()[5:]]
    assert len(set(texts)) == 100
    swapped = "\n".join([*test.splitlines()[:5], *map(",".join, zip(texts, rest, strict=True))])
    assert wekas(test)[0] == wekas(swapped + "\n")[0]
    paths = saved(tmp_path, training), saved(tmp_path, test, "test.arff")
    ours = evaluate(paths[0], Scheme(*TWINS["-M 3"], learner=learner), test=paths[1])
    assert wekas(test)[1] < 40 < 80 < ours.correct


@pytest.mark.slow
def test_wekas_figure_for_vehicle(cli):
    twin = "--code", "exhaustive", "--decoder", "weka-sum"
    found = cli("evaluate", "vehicle", "-s", 3, *twin, "--filter", DISCRETIZE, "--json").json
    assert (found["correct"], found["settings"]["filters"]) == (581, [[DISCRETIZE]])


@pytest.fixture
def fitted_on(monkeypatch):
    """The row numbers that each filter is fitted on."""
    seen, fit = [], FittedFilter.fit

    def noting(filters, rows):
        seen.append(frozenset(rows.indices.tolist()))
        return fit(filters, rows)

    monkeypatch.setattr(FittedFilter, "fit", noting)
    return seen


def test_inner_folds_fit_the_filter_again_and_schemes_share_it(fitted_on):
    rules = "cost:0.3", "cost:0.1", None
    schemes = [Scheme("ova", reject=rule, filters=DISCRETIZE) for rule in rules]
    evaluate_all("glass", schemes, split=60)
    [(training, _)] = make_splits(load("glass"), split=60)
    *inner, outer = fitted_on
    assert outer == set(training.indices.tolist())
    assert len(inner) == 3
    assert sorted(row for rows in inner for row in outer - rows) == sorted(outer)


@pytest.mark.parametrize("more", [[], ["supervised.instance.Resample -Z 150"]])
def test_a_designed_code_tries_columns_with_no_leak_through_the_filter(more):
    """On noise, selecting attributes or copying rows before the inner folds would score well."""
    rng = np.random.default_rng(0)
    data, seen = load(rng.normal(size=(90, 300)), np.arange(90) % 3), []

    @dataclass(frozen=True)
    class Trying(Coder):
        def design(self, training, rng):
            chance = training.held_out([[1], [-1], [0]])[:, 0]
            right = (chance > 0.5) == (training.y == 0)
            seen.append((training.X.shape, right[training.y < 2].mean()))
            return make_code("ova", 3).matrix

    best = 'AttributeSelection -E CorrelationAttributeEval -S "Ranker -N 30"'
    train(data, Scheme(Trying(), learner="NaiveBayes", filters=[*more, best]))
    [(shape, accuracy)] = seen
    assert shape == (135 if more else 90, 30)
    assert accuracy < 0.67


def test_the_cache_tells_filters_apart(tmp_path):
    schemes = [Scheme("ova", filters=f) for f in ((), DISCRETIZE, f"{DISCRETIZE} -K", RESAMPLE)]
    expected = [evaluate("glass", one, folds=2, scores=True).decision.scores for one in schemes]
    for cached in (False, True):
        for scheme, scores in zip(schemes, expected, strict=True):
            result = evaluate("glass", scheme, folds=2, scores=True, runner=Runner(cache=tmp_path))
            assert np.array_equal(result.decision.scores, scores)
            assert bool(result.to_dict()["dichotomizers"]["cached"]) == cached


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("Discretize", "could be weka.filters.*supervised"),
        ("Discretise", "unknown filter 'Discretise'"),
        ("J48", "unknown filter"),
        ("", "a filter is a WEKA class name"),
        ("Remove -Q", "Remove refuses its options"),
        ("Remove -R 30", "the filter Remove failed on fold 1"),
        ("Remove -R last", "must leave the class"),
        ("ClassOrder -C 1", "must leave the class"),
        ("RemovePercentage -P 100", "no row of fold 1 is left to train on"),
        ("RemoveWithValues -C 3 -S 1", "removes row .* with -F"),
        ("NumericToNominal -R 1", None),
    ],
)
def test_refused_filters(spec, message):
    learner = "NaiveBayesMultinomial" if message is None else "J48"
    with pytest.raises(InputError, match=message or "after the filter NumericToNominal.*nominal"):
        evaluate("glass", Scheme("ova", learner=learner, filters=[spec]))


def test_a_scheme_with_filters_is_a_value():
    scheme = Scheme("ova", filters=[["Remove", "-R", "1"], DISCRETIZE])
    assert {scheme} == {Scheme("ova", filters=("Remove -R 1", DISCRETIZE))}
    assert str(scheme) == "ova likelihood after Remove -R 1, Discretize"


def test_a_supervised_filter_is_spared_the_rows_with_no_class(tmp_path):
    """WEKA fails on them."""
    lines = random_arff(1, rows=200, missing=0.1).splitlines(keepends=True)
    labelled = [line for line in lines if not line.endswith("?\n")]
    assert len(labelled) < len(lines)
    paths = saved(tmp_path, "".join(lines)), saved(tmp_path, "".join(labelled), "labelled.arff")
    scheme = Scheme("ova", filters=DISCRETIZE)
    first, second = (evaluate(path, scheme, test=paths[1]).predicted for path in paths)
    assert first == second
    assert len(set(first)) > 2
