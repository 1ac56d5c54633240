"""Where we say that we equal WEKA, WEKA itself is run, or its stored figures are used."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest
from support import (
    DATA,
    ROOT,
    TWINS,
    random_arff,
    read_csv,
    saved,
    spawn,
    sweep,
    weka_classifier,
    weka_cross_validates,
    weka_reads,
)

from wekaecoc import Runner, Scheme, evaluate, evaluate_all, load, load_model, train
from wekaecoc.evaluation.splits import make_splits
from wekaecoc.jvm.bridge import java

MULTICLASS = "weka.classifiers.meta.MultiClassClassifier"
TERNARY, BY_WEKA = read_csv(DATA / "ternary.csv"), read_csv(DATA / "weka-multiclass.csv")


def by_set(rows, *quick):
    return sweep(dict.fromkeys([*quick, *(row["dataset"] for row in rows)]), len(quick))


@pytest.mark.parametrize("name", by_set(TERNARY, "vehicle"))
def test_ternary_codes_give_the_reference_counts(name):
    rows = [row for row in TERNARY if row["dataset"] == name]
    schemes = [
        Scheme(f"ternary:{row['l']}", "hamming", s) for s in ("quick", "batch") for row in rows
    ]
    results = evaluate_all(name, schemes)
    saved_by_batch = []
    for row, quick, batch in zip(rows, results, results[len(rows) :], strict=False):
        assert (quick.code.columns, quick.correct) == (int(row["columns"]), int(row["correct"]))
        assert quick.mean_evaluations == pytest.approx(float(row["evaluations"]), abs=0.006)
        assert batch.predicted == quick.predicted
        saved_by_batch.append(batch.mean_evaluations / quick.mean_evaluations)
    assert len(rows) == 1 or np.mean(saved_by_batch) < 0.95


@pytest.mark.parametrize("name", by_set(BY_WEKA, "vehicle", "glass", "zoo"))
def test_twins_give_wekas_stored_counts(name):
    rows = [row for row in BY_WEKA if row["dataset"] == name]
    results = evaluate_all(name, [Scheme(*TWINS[row["options"]]) for row in rows])
    assert [result.correct for result in results] == [int(row["correct"]) for row in rows]


def assert_twins(path, learner, seed, folds=3, methods=TWINS):
    data, theirs = load(path), weka_reads(path.read_text())
    name, _, options = f"weka.classifiers.{learner}".partition(" ")
    order = np.concatenate(
        [split.test.indices for split in make_splits(data, folds=folds, seed=seed)]
    )
    order = order[data.true_classes[order] >= 0]
    for method in methods:
        weka = weka_cross_validates(
            MULTICLASS, f"{method} -W {name} -- {options}", theirs, folds, seed
        )
        predictions = [p for p in weka.predictions() if not np.isnan(p.actual())]
        scheme = Scheme(*TWINS[method], learner=f"{name} {options}")
        scored = evaluate(data, scheme, folds=folds, seed=seed, scores=True)
        expected = np.array([list(p.distribution()) for p in predictions])
        assert np.abs(scored.decision.scores[order] - expected).max() <= 1e-12, method
        early = evaluate(data, replace(scheme, strategy="quick"), folds=folds, seed=seed)
        for result in (scored, early):
            assert result.decision.classes[order].tolist() == [p.predicted() for p in predictions]
        assert early.correct == pytest.approx(weka.correct())
        assert early.instances == pytest.approx(weka.numInstances())


KINDS = {
    "plain": {},
    "missing": {"missing": 0.1},
    "weighted": {"weights": True, "missing": 0.03},
    "empty classes": {"empty": 2, "classes": 3},
    "two classes": {"classes": 2, "weights": True},
    "sparse": {"sparse": True},
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "learner", sweep(["trees.J48", "trees.RandomTree", "rules.JRip", "lazy.IBk -K 3", "rules.OneR"])
)
def test_twins_equal_weka_on_every_row(tmp_path, learner, kind):
    seed = len(learner) + len(kind)
    assert_twins(saved(tmp_path, random_arff(seed, **KINDS[kind])), learner, seed)


@pytest.mark.parametrize(
    "learner", sweep(["functions.Logistic", "functions.SMO", "bayes.NaiveBayes"])
)
def test_twins_equal_weka_with_numeric_learners(tmp_path, learner):
    text = random_arff(3, weights=True).replace("date yyyy-MM-dd", "numeric")
    text = re.sub(r"2020-0(.)-", r"\1.", text)
    assert_twins(saved(tmp_path, text), learner, 5)


REMEMBERING = ["lazy.IBk -K 3 -X", "lazy.LWL", "meta.Bagging -I 2 -W weka.classifiers.lazy.IBk"]
REMEMBERING += ["meta.Vote -R MAJ -B weka.classifiers.trees.J48 -B weka.classifiers.rules.OneR"]


@pytest.mark.parametrize("learner", sweep(REMEMBERING))
def test_twins_equal_weka_with_learners_that_remember_test_rows(tmp_path, learner):
    assert_twins(saved(tmp_path, random_arff(6)), learner, 1, methods=["-M 2", "-M 3"])


@pytest.mark.parametrize("learner", sweep(["lazy.IBk -K 3 -I", *REMEMBERING], 2))
def test_what_a_learner_remembers_never_changes_a_result(tmp_path, learner):
    data, test = (
        load(saved(tmp_path, random_arff(seed, rows=40), f"{seed}.arff")) for seed in (1, 2)
    )
    scheme = Scheme("ovo", "linear-loss", "batch", learner=f"weka.classifiers.{learner}")
    full = evaluate(data, scheme, test=test, scores=True)
    cached = evaluate(data, scheme, test=test, scores=True, runner=Runner(cache=tmp_path))
    (model := train(data, scheme)).predict(test)
    model.save(tmp_path / "m")
    for other in (
        cached,
        model.predict(test, scores=True),
        load_model(tmp_path / "m").predict(test, scores=True),
    ):
        assert (other.decision.scores == full.decision.scores).all()
    early = model.predict(test)
    assert early.predicted == full.predicted
    assert (early.mean_evaluations < 6) == (learner not in REMEMBERING)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, -7])
def test_twins_equal_weka_on_glass(seed):
    assert_twins(ROOT / "arff" / "glass.arff", "trees.J48", seed, folds=4)


def test_string_attributes_reach_a_learner_that_takes_them(tmp_path):
    rows = "".join(f"'w{n % 3} v{n % 7} u{n}',c{n % 3 if n % 5 else 0}\n" for n in range(45))
    text = f"@relation t\n@attribute s string\n@attribute c {{c0,c1,c2}}\n@data\n{rows}"
    assert_twins(
        saved(tmp_path, text), "bayes.NaiveBayesMultinomialText", 1, methods=["-M 2", "-M 3"]
    )


@pytest.mark.parametrize("options", [{}, {"weights": True, "missing": 0.1, "empty": 1}])
def test_the_report_has_wekas_statistics(tmp_path, options):
    text = random_arff(8, **options)
    weka = weka_cross_validates(MULTICLASS, "-M 3 -W weka.classifiers.trees.J48", weka_reads(text))
    result = evaluate(saved(tmp_path, text), Scheme("ovo", "weka-vote"))
    ours = {" ".join(line.split()) for line in str(result).splitlines()}
    for line in str(weka.toSummaryString()).splitlines():
        if line.startswith(("Correctly", "Incorrectly", "Kappa", "Total Number", "Ignored")):
            assert " ".join(line.split()) in ours
    assert np.array(result.to_dict()["confusion"]) == pytest.approx(
        np.array(weka.confusionMatrix())
    )
    for line in str(weka.toClassDetailsString()).splitlines()[3:]:
        *figures, label = (
            "Weighted Avg." in line and [*line.split()[2:], "Weighted Avg."]
        ) or line.split()
        assert " ".join([*figures[:6], label]) in ours


def test_a_test_file_gives_wekas_classes(tmp_path):
    text = random_arff(4)
    test = text.split("@data")[0] + "@data" + random_arff(5, missing=0.1).split("@data")[1]
    weka, rows = weka_classifier(MULTICLASS, "-M 1 -W weka.classifiers.trees.J48"), weka_reads(test)
    weka.buildClassifier(weka_reads(text))
    ours = evaluate(
        saved(tmp_path, text), Scheme(*TWINS["-M 1"]), test=saved(tmp_path, test, "t.arff")
    )
    assert ours.decision.classes.tolist() == [weka.classifyInstance(row) for row in rows]


@pytest.mark.parametrize("learner", ["J48", "SMO", "RandomForest -I 5"])
def test_threads_do_not_change_a_result(learner):
    scheme = Scheme("bch:15", "linear-loss", learner=learner)
    one, many = (evaluate("glass", scheme, folds=2, scores=True, runner=Runner(n)) for n in (1, 5))
    assert (one.decision.scores == many.decision.scores).all()


def test_the_folds_are_wekas():
    data, weka = load("zoo"), weka_reads((ROOT / "arff" / "zoo.arff").read_text())
    weka.randomize(random := java("java.util.Random")(9))
    weka.stratify(7)
    for fold, split in enumerate(make_splits(data, folds=7, seed=9)):
        assert data.column(0)[split.train.indices].tolist() == [
            r.value(0) for r in weka.trainCV(7, fold, random)
        ]
        assert data.column(0)[split.test.indices].tolist() == [
            r.value(0) for r in weka.testCV(7, fold)
        ]


@pytest.mark.slow
@pytest.mark.parametrize("starter", ["wrapper", "jpype", "wekaecoc"])
def test_columns_equal_the_wrappers_own_j48_whoever_starts_the_jvm(starter):
    ran = spawn(sys.executable, ROOT / "tests" / "beside_the_wrapper.py", starter)
    assert ran.stdout.split() == ["same", "154", "boosted"], ran.stderr


def test_measuring_training_accuracy_leaves_the_model_as_it_was(tmp_path):
    scheme = Scheme("ova", "weka-sum", learner="IBk -W 50")
    assert evaluate("glass", scheme, runner=Runner(cache=tmp_path)).correct == 133  # as in WEKA
    test = load(saved(tmp_path, random_arff(2, rows=30), "t.arff"))
    data = saved(tmp_path, random_arff(1, rows=200))
    direct = evaluate(data, scheme, test=test, scores=True)
    assert train(data, scheme).predict(test, scores=True).to_frame().equals(direct.to_frame())
