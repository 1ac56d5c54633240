"""The summary sets the accuracy beside what would be had for nothing."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, hamming_loss, recall_score
from support import CLEAN

import wekaecoc
from wekaecoc import Choice, InputError, Scheme, compare, evaluate, load, train


def test_the_majority_class_is_that_of_each_folds_training_rows():
    result = evaluate("vehicle", Scheme("ovo"), folds=3)
    zero_r = compare("vehicle", ["ZeroR"], folds=3).to_frame()["accuracy"][0]
    assert 100 * result.to_dict()["majority_accuracy"] == pytest.approx(zero_r)
    assert "commonest class" in str(result)
    assert "no better" not in str(result)


def test_a_model_that_does_no_better_is_told_so():
    X, y = np.zeros((30, 1)), np.repeat(["a", "b", "c"], [20, 5, 5])
    result = evaluate(load(X, y), test=load(X, y[::-1], like=load(X, y)))
    assert result.to_dict()["majority_accuracy"] == result.accuracy == pytest.approx(2 / 3)
    assert "no better" in str(result)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_the_accuracy_without_copies_counts_the_other_rows(form):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)).clip(0), rng.integers(3, size=60)
    X[:, 0], X[::7, 1] = rng.random(60), np.nan
    train = load(form(X[:40]), y[:40])
    result = evaluate(train, Scheme(learner="IBk"), test=load(X[25:], y[25:], like=train))
    right = result.decision.classes == y[25:]
    assert result.to_dict()["accuracy_without_copies"] == pytest.approx(right[15:].mean())
    assert "15 rows that have a copy" in str(result)
    few = evaluate(train, test=load(X[38:], y[38:], like=train))
    assert few.to_dict()["accuracy_without_copies"] is None
    assert "copy" not in str(few)


def test_texts_are_copies_by_their_words():
    def texts(numbers, **how):
        rows = {"text": [f"w{n} x" for n in numbers], "class": ["ab"[n % 2] for n in numbers]}
        return load(pd.DataFrame(rows), **how)

    train = texts(range(10), string="text")
    scheme = Scheme(learner="NaiveBayesMultinomialText")
    result = evaluate(train, scheme, test=texts(range(7, 20), like=train))
    assert result.to_dict()["rows_with_copies"] == 3


def test_each_kappa_says_which_rows_it_counts():
    scheme = Scheme("ovo", reject="confidence:0.9")
    result, report = (
        evaluate("glass", scheme, split=60),
        compare("glass", [scheme], split=60, metric="kappa"),
    )
    facts, table = result.to_dict(), report.tables[0]
    assert (
        facts["kappa"] > facts["kappa_of_all_rows"] == pytest.approx(report.to_frame()["kappa"][0])
    )
    assert "Kappa statistic of accepted rows" in str(result)
    assert "kappa of all rows" in table.note


def error_rate(true, predicted):
    return np.mean(true != predicted)


def no_loss(true, predicted):
    return np.mean(true == predicted)


def recall_of_the_last(true, predicted):
    return recall_score(true, predicted, labels=load(CLEAN).labels[-1:], average="macro")


@pytest.mark.parametrize(
    "metric", [error_rate, no_loss, hamming_loss, adjusted_rand_score, recall_of_the_last]
)
def test_a_functions_direction_is_found_by_trying_it(metric):
    report = compare(CLEAN, ["ZeroR", "J48"], folds=2, metric=metric)
    assert report.findings[0].startswith("J48 leads")
    choice = Choice([Scheme("ovo", learner="ZeroR"), Scheme("ovo")], metric)
    assert wekaecoc.train(CLEAN, choice).settings["learner"].endswith("J48")


def test_a_function_with_no_direction_is_refused():
    with pytest.raises(InputError, match="less_is_better"):
        compare(CLEAN, ["ZeroR"], metric=lambda true, predicted: len(true))


FAULTY = """
import wekaecoc

class Bad(wekaecoc.{0}):
    name = "bad"
    def {1}(self, *given):
        return 1 / 0
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "method", "flag"),
    [
        ("Coder", "matrix", "--code"),
        ("Coder", "design", "--code"),
        ("Decoder", "cost", "--decoder"),
        ("Rule", "rejects", "--reject"),
    ],
)
def test_a_fault_in_a_users_class_fails_its_scheme_alone(
    cli, tmp_path, monkeypatch, family, method, flag
):
    kind = getattr(wekaecoc, family)
    monkeypatch.setattr(kind, "members", dict(kind.members))
    (tmp_path / "faulty.py").write_text(FAULTY.format(family, method))
    schemes = "--scheme", f"{flag} bad", "--scheme", "--code ovo"
    ran = cli("compare", CLEAN, "-x", 2, "--import", "faulty.py", *schemes)
    assert ran.status == 1
    assert "ZeroDivisionError" in ran.out and "faulty.py, line 7" in " ".join(ran.out.split())
    results = pd.read_csv(tmp_path / "results" / "compare-results.csv")
    assert results["accuracy"][0] == "failed"
    assert float(results["accuracy"][1]) > 70


@pytest.mark.parametrize("strategy", ["fastest", "full", "quick"])
def test_the_strategy_and_the_evaluations_show_only_where_rows_may_stop_early(strategy):
    text = str(evaluate("zoo", Scheme("ovo", "hamming", strategy=strategy), folds=2))
    assert ["Strategy:" in text, "evaluations" in text] == [strategy == "quick"] * 2
    assert "evaluated" not in text and "to train" in text


def test_a_model_that_predicts_reports_no_time_to_train():
    text = str(train("zoo", Scheme("ova")).predict("zoo"))
    assert "to predict" in text and "to train" not in text
