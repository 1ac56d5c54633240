import tracemalloc
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score
from scipy import stats
from sklearn import metrics as sk
from support import CLEAN, example_spec

from wekaecoc import InputError, Metric, Scheme, compare, evaluate, load
from wekaecoc.evaluation.summary import confused_pairs
from wekaecoc.metrics import Predictions
from wekaecoc.metrics.built_in import weka_by_class


def random_fold(seed):
    """Tied probabilities, weights, rejected rows, and a class that is predicted but absent."""
    rng = np.random.default_rng(seed)
    k = 4 + seed % 3
    actual = rng.permutation(np.arange(40) % (k - seed % 2))
    votes = rng.integers(1, 4, (40, k)) + np.eye(k)[actual]
    predicted = np.where(rng.random(40) < 0.1 * (seed % 3), -1, votes.argmax(axis=1))
    weights = rng.uniform(0.2, 3, 40) if seed > 2 else np.ones(40)
    probabilities = votes / votes.sum(axis=1, keepdims=True)
    return Predictions(k, actual, predicted, weights, probabilities)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("seed", range(6))
def test_metrics_are_scikit_learns(seed):
    fold = random_fold(seed)
    y, predicted, p = fold.true_classes, fold.predicted_classes, fold.probabilities
    weighted, every = {"sample_weight": fold.weights}, range(fold.class_count)
    seen, present = np.setdiff1d(np.union1d(y, predicted), -1), np.unique(y)
    members = y[:, None] == present
    wanted = {
        "accuracy": 100 * sk.accuracy_score(y, predicted, **weighted),
        "balanced-accuracy": sk.balanced_accuracy_score(y, predicted, **weighted),
        "macro-f1": sk.f1_score(y, predicted, labels=seen, average="macro", **weighted),
        "kappa": sk.cohen_kappa_score(y, predicted, **weighted),
        "mcc": sk.matthews_corrcoef(y, predicted, **weighted),
        "roc-area": sk.roc_auc_score(members, p[:, present], average="weighted", **weighted),
        "log-loss": sk.log_loss(y, p, labels=every, **weighted),
        "brier": sk.brier_score_loss(y, p, labels=every, **weighted),
    }
    assert {name: Metric.parse(name).of(fold) for name in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize("answer", [1, -1])
def test_a_constant_answer_has_no_correlation(answer):
    weights = np.random.default_rng(0).random(30)
    fold = Predictions(3, np.arange(30) % 3, np.full(30, answer), weights)
    assert [Metric.parse(name).of(fold) for name in ("mcc", "kappa")] == pytest.approx([0, 0])


def test_rounding_of_weights_gives_no_value_to_an_undefined_measure():
    for rng in map(np.random.default_rng, range(20)):
        varied, constant, weights = rng.integers(12, size=60), np.zeros(60, int), rng.random(60)
        one_answer = weka_by_class(Predictions(12, varied, constant, weights))
        one_class = weka_by_class(Predictions(12, constant, varied, weights))
        assert np.isnan([one_answer["MCC"][0], one_class["MCC"][0], one_class["FP Rate"][0]]).all()


def test_measures_need_no_table_of_classes_by_classes():
    k = 2000
    fold = Predictions(k, np.arange(k), np.arange(k) // 2, np.ones(k))
    tracemalloc.start()
    values = [Metric.parse(name).of(fold) for name in ("accuracy", "macro-f1", "kappa", "mcc")]
    weka_by_class(fold)
    confused_pairs(list(map(str, range(k))), fold, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values[0] == pytest.approx(100 / k)
    assert peak < k * k


def test_a_rejected_row_pays_its_greatest_cost_and_counts_its_evaluations():
    classes, costs = (np.array([0, 1, 1]), np.array([1, -1, 1])), np.array([[0, 2], [7, 0]])
    fold = Predictions(2, *classes, np.array([1, 1, 2.0]), None, costs, np.array([1, 2, 6]))
    assert [Metric.parse(name).of(fold) for name in ("cost", "evaluations")] == [9 / 4, 3]


@pytest.mark.parametrize("name", Metric.built_in)
def test_every_metric_prefers_right_answers_in_any_order_of_rows(name):
    metric, true_classes = Metric.parse(example_spec(Metric.built_in[name])), np.arange(30) % 3
    with_errors = np.where(np.arange(30) < 12, (true_classes + 1) % 3, true_classes)

    def measured(predicted, order=slice(None)):
        probabilities = 0.1 + 0.7 * np.eye(3)[predicted]
        evaluations = np.where(predicted == true_classes, 1, 3)
        rows = true_classes[order], predicted[order], np.ones(30), probabilities[order]
        return metric.of(Predictions(3, *rows, 1 - np.eye(3), evaluations[order]))

    gain = measured(true_classes) - measured(with_errors)
    assert (-gain if metric.less_is_better else gain) > 0
    shuffled = np.random.default_rng(0).permutation(30)
    assert measured(with_errors, shuffled) == pytest.approx(measured(with_errors))


def test_a_new_metric_reaches_the_flag_the_help_and_the_fold_file(cli, monkeypatch):
    monkeypatch.setattr(Metric, "members", dict(Metric.members))

    class Misses(Metric):
        name, less_is_better = "misses", True

        def measure(self, fold):
            return fold.actual.sum() - fold.hits.sum()

    assert "misses" in cli("compare", "--help").out
    assert compare(CLEAN, ["ZeroR"], folds=3).to_frame("folds")["misses"].tolist() == [10] * 3
    report = compare(CLEAN, ["ZeroR", "J48"], folds=3, metric="misses")
    assert report.to_frame()["mark"].tolist() == ["", "v"]
    assert "the mean misses" in " ".join(str(report).split())


def test_wekas_kappa_leaves_rejected_rows_out_and_the_metric_counts_them():
    scheme = Scheme("ova", reject="margin:0.5")
    result = evaluate("glass", scheme, split=66)
    y, predicted = result.to_frame()[["actual", "predicted"]].fillna("?").to_numpy().T
    fold = compare("glass", [scheme], split=66).to_frame("folds").iloc[0]
    accepted = predicted != "?"
    assert not accepted.all()
    wekas = pytest.approx(sk.cohen_kappa_score(y[accepted], predicted[accepted]))
    assert [result.to_dict()["kappa"], fold["Kappa_statistic"]] == [wekas, wekas]
    assert fold["kappa"] == pytest.approx(sk.cohen_kappa_score(y, predicted))


@pytest.mark.parametrize("seed", range(6))
def test_g_mean_is_imbalanced_learns_and_mauc_scikit_learns(seed):
    fold = random_fold(seed)
    y, present = fold.true_classes, np.unique(fold.true_classes)
    wanted = geometric_mean_score(
        y, fold.predicted_classes, labels=present, sample_weight=fold.weights
    )
    assert Metric.parse("g-mean").of(fold) == pytest.approx(wanted)

    # Its pairwise area takes neither weights nor an absent class, so the rows are repeated.
    copies, p = np.ceil(fold.weights).astype(int), fold.probabilities[:, present]
    p = p / p.sum(axis=1, keepdims=True)
    wanted = sk.roc_auc_score(y.repeat(copies), p.repeat(copies, axis=0), multi_class="ovo")
    p = np.pad(p, [(0, 0), (0, fold.class_count - len(present))])
    assert Metric.parse("mauc").of(replace(fold, weights=copies, probabilities=p)) == (
        pytest.approx(wanted)
    )


def test_a_missed_class_has_a_g_mean_of_0_and_a_lone_class_no_mauc():
    fold = Predictions(2, np.arange(2), np.zeros(2, int), np.ones(2), np.eye(2))
    assert Metric.parse("g-mean").of(fold) == 0
    assert np.isnan(Metric.parse("mauc").of(replace(fold, true_classes=np.zeros(2, int))))


def test_a_function_gets_labels_and_weights_and_a_loss_ranks_the_other_way():
    rng = np.random.default_rng(0)
    y = rng.choice(["a", "b", "c"], 90)
    X = rng.normal(size=(90, 2)) + 3 * (y[:, None] == ["a", "b"])
    data = load(X, y, weights=rng.integers(1, 4, 90))
    schemes = ["ZeroR", Scheme("ova", reject="margin:0")]
    run = partial(compare, data, schemes, folds=3)
    report = run(metric=sk.zero_one_loss)
    folds = report.to_frame("folds")
    assert folds["Percent_unclassified"].any()
    assert folds["zero_one_loss"].tolist() == pytest.approx((1 - folds["accuracy"] / 100).tolist())
    assert report.to_frame()["mark"].tolist() == ["", "v"]
    assert run(metric=partial(sk.recall_score, labels=["b"], average="macro")).to_frame()[
        "recall_score"
    ][1] == pytest.approx(0.8, abs=0.15)
    with pytest.raises(InputError, match="sample_weight"):
        run(metric=lambda y, predicted: np.mean(y == predicted))


@pytest.mark.parametrize("given", [sk.get_scorer("accuracy"), Metric])
def test_a_scorer_or_a_class_is_no_metric(given):
    with pytest.raises(InputError, match="give"):
        compare(CLEAN, ["ZeroR"], metric=given)


def test_a_users_metric_may_need_arguments(monkeypatch):
    monkeypatch.setattr(Metric, "members", dict(Metric.members))

    @dataclass(frozen=True)
    class Recall(Metric):
        name = "recall"
        of_class: int

        def measure(self, fold):
            return fold.recall[self.of_class]

    assert "recall" not in compare(CLEAN, ["ZeroR"], folds=3).to_frame("folds")
    assert compare(CLEAN, ["ZeroR"], folds=3, metric="recall:0").to_frame()["recall:0"][0] == 1


def test_the_results_give_the_p_behind_each_mark():
    report = compare("glass", ["J48", "ZeroR", "IBk"], folds=5)
    by_scheme = report.to_frame("folds")["accuracy"].to_numpy().reshape(3, 5)
    gaps = by_scheme[1:] - by_scheme[0]
    t = gaps.mean(axis=1) / np.sqrt((1 / 5 + 1 / 4) * gaps.var(axis=1, ddof=1))
    p = report.to_frame()["p"].tolist()
    assert p == pytest.approx([np.nan, *(2 * stats.t.sf(abs(t), 4))], nan_ok=True)


@pytest.mark.parametrize("name", ["true_classes", "predicted_classes", "weights", "probabilities"])
def test_a_metric_cannot_change_what_the_next_one_reads(name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(random_fold(0), name).sort()
