"""The best K classes, classes that training never saw, and reports that fit a screen."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score, top_k_accuracy_score
from sklearn.naive_bayes import GaussianNB
from support import read_csv, saved

import wekaecoc
from wekaecoc import InputError, Scheme, evaluate, load, train

pytestmark = pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")


def frame(classes, rows, seed=0, spread=1.0, name="c{}"):
    """Clouds around fixed centres. The seed draws only the rows."""
    centres, y = np.random.default_rng(0).normal(0, 2, (200, 3)), np.tile(classes, rows)
    X = centres[y] + np.random.default_rng(seed + 1).normal(0, spread, (len(y), 3))
    return pd.DataFrame(X, columns=list("abc")).assign(kind=[name.format(c) for c in y])


def scheme(decoder="linear-loss", code="random:12", **more):
    return Scheme(code, decoder, learner=GaussianNB(), **more)


TRAIN, TEST = frame(range(6), 15), frame(range(8), 10, seed=1)
KNOWN = TEST["kind"].isin(TRAIN["kind"]).to_numpy()


def test_top_accuracy_is_scikit_learns():
    data = load(TRAIN, weights=np.random.default_rng(0).uniform(1, 3, len(TRAIN)))
    result = evaluate(data, scheme(), folds=3, top=2, scores=True)
    scores = result.decision.scores
    expected = top_k_accuracy_score(data.true_classes, scores, k=2, sample_weight=data.weights)
    assert result.accuracy < result.to_dict()["top_accuracy"] == pytest.approx(expected)
    second = np.array(data.labels)[np.argsort(-scores, axis=1)[:, 1]]
    assert result.to_frame()["predicted_2"].tolist() == second.tolist()


@pytest.mark.parametrize(
    "changes",
    [
        {"decoder": "hamming"},
        {"decoder": "hamming", "reject": "internal:0.3"},
        {"decoder": "bradley-terry", "reject": "confidence:0.6"},
        {"least_cost": True},
    ],
    ids=str,
)
def test_the_best_class_is_the_predicted_one_and_a_rejected_row_has_none(changes):
    costs = np.random.default_rng(0).uniform(1, 9, (6, 6)) * (1 - np.eye(6))
    plain, result = (
        evaluate(TRAIN, scheme(**changes), folds=3, costs=costs, top=top) for top in (None, 6)
    )
    top, predicted = result.decision.top, plain.decision.classes
    assert (top[:, 0] == predicted).all()
    assert (np.sort(top[predicted >= 0]) == np.arange(6)).all()
    assert (top[predicted < 0] == -1).all()
    assert result.to_dict()["top_accuracy"] == pytest.approx(np.mean(predicted >= 0))


def test_a_class_that_the_code_leaves_out_is_never_listed():
    data = load(TRAIN, labels=["none", *TRAIN["kind"].unique()])
    top = train(data, scheme(code="hyperplane:9")).predict(data, top=7).decision.top
    assert (np.sort(top) == [-1, 1, 2, 3, 4, 5, 6]).all()


@pytest.mark.parametrize("top", [0, 7, 1.5])
def test_an_impossible_top(top):
    with pytest.raises(InputError, match="top"):
        evaluate(TRAIN, scheme(), top=top)


@pytest.mark.parametrize(
    ("decoder", "reject", "certainty"),
    [
        ("linear-loss", None, lambda made: made.scores.max(axis=1)),
        ("hamming", "external:2", lambda made: made.scores.max(axis=1)),
        ("linear-loss", "confidence:0.6", lambda made: made.probabilities.max(axis=1)),
        ("hamming", "margin:1", lambda made: np.diff(np.sort(made.scores)[:, -2:]).ravel()),
    ],
)
def test_an_unknown_row_is_right_only_if_it_is_rejected(decoder, reject, certainty):
    ours = scheme(decoder, reject=reject)
    asked = {"unknown_classes": True, "scores": True, "probabilities": True, "top": 1}
    result = evaluate(TRAIN, ours, test=TEST, **asked)
    known = evaluate(TRAIN, ours, test=TEST[KNOWN], probabilities=True).to_dict()
    facts, rejected = result.to_dict(), (result.decision.classes[~KNOWN] < 0).sum()
    assert (facts["unknown_rows"], facts["unknown_rejected"]) == (20, rejected)
    assert bool(rejected) == bool(reject)
    assert (facts["instances"], facts["without_class"]) == (80, 0)
    assert facts["correct"] == known["correct"] + rejected
    assert facts["incorrect"] == known["incorrect"] + 20 - rejected
    assert facts["top_accuracy"] == facts["accuracy"] == facts["correct"] / 80
    for same in ("rejected", "confusion", "kappa", "log_loss", "by_class"):
        assert facts[same] == known[same]
    area = roc_auc_score(KNOWN, certainty(result.decision))
    assert facts["unknown_roc_area"] == pytest.approx(area)
    assert result.to_frame()["actual"].tolist() == TEST["kind"].tolist()
    assert pickle.loads(pickle.dumps(result)).to_dict() == facts


def test_a_choice_compares_only_scores_of_one_scheme():
    """A loss is no Hamming distance, so ranking the two together would measure nothing."""
    lone = frame(range(6, 18), 1, seed=2)
    data = pd.concat([TRAIN, lone], ignore_index=True)
    choice = wekaecoc.Choice([scheme("hamming", "random:30"), scheme("linear-loss", "random:9")])
    result = evaluate(load(data, target="kind"), choice, folds=6, unknown_classes=True, scores=True)
    facts, is_known = result.to_dict(), data.index < len(TRAIN)
    chosen = np.array(facts["chosen"])[result.to_frame()["fold"] - 1]
    best = result.decision.scores.max(axis=1)
    leads = (best[is_known, None] - best[~is_known])[chosen[is_known, None] == chosen[~is_known]]
    assert len(set(chosen)) == 2
    assert facts["unknown_roc_area"] == pytest.approx(np.mean(np.sign(leads) + 1) / 2)


def test_unknown_classes_from_every_kind_of_source(tmp_path):
    test = TEST.copy()
    test.loc[0, "kind"] = None
    header = "@relation r\n" + "".join(f"@attribute {name} numeric\n" for name in "abc")
    header += f"@attribute kind {{{','.join(TEST['kind'].unique()[::-1])}}}\n@data\n"
    arff = saved(tmp_path, header + test.to_csv(index=False, header=False, na_rep="?"))
    model = train(TRAIN, Scheme("random:12", reject="confidence:0.6"))
    X = sparse.csr_array(test[list("abc")].to_numpy())
    sources = [test, arff, load(arff), saved(tmp_path, test.to_csv(index=False), "test.csv")]
    sources += [load(X, test["kind"], like=model.header, unknown_classes=True)]
    found = [model.predict(source, unknown_classes=True).to_dict() for source in sources]
    keys = ("unknown_rows", "without_class", "correct", "unknown_rejected", "unknown_roc_area")
    (only,) = {tuple(facts[key] for key in keys) for facts in found}
    assert only[:2] == (20, 1)
    for source in sources:
        with pytest.raises(InputError, match="unknown_classes=True"):
            model.predict(source)


def test_a_declared_class_with_no_training_rows_is_unknown_too():
    data = load(TRAIN, labels=TEST["kind"].unique())
    assert evaluate(data, scheme(), test=TEST, unknown_classes=True).to_dict()["unknown_rows"] == 20
    lone = pd.concat([TRAIN, TEST[~KNOWN][:1]])
    assert evaluate(lone, scheme(), folds=3, unknown_classes=True).to_dict()["unknown_rows"] == 1
    none = evaluate(TRAIN, scheme(), folds=3, unknown_classes=True).to_dict()
    assert (none["unknown_rows"], none["unknown_roc_area"]) == (0, None)


def test_costs_count_unknown_rows_as_errors_only_where_they_have_a_price():
    given = {"costs": 1 - np.eye(6), "unknown_classes": True}
    facts, known = (
        evaluate(TRAIN, scheme(reject="cost:0.3"), test=test, **given).to_dict()
        for test in (TEST, TEST[KNOWN])
    )
    assert facts["average_cost"] == known["average_cost"]
    cost = (facts["incorrect"] + 0.3 * facts["rejected"]) / 80
    assert facts["cost"]["per_row"] == pytest.approx(cost)


def test_the_flags(cli, tmp_path):
    TRAIN.to_csv(tmp_path / "train.csv", index=False)
    TEST.to_csv(tmp_path / "test.csv", index=False)
    TEST[list("abc")].to_csv(tmp_path / "new.csv", index=False)
    flags = ["--code", "random:12", "--reject", "external:1"]
    cli("evaluate", "train.csv", "-T", "test.csv", *flags).refused("--unknown-classes")
    asked = ["--unknown-classes", "--top", 3, "--predictions", "p.csv"]
    text = cli("evaluate", "train.csv", "-T", "test.csv", *flags, *asked).out
    assert "Rows of unknown classes 20 " in " ".join(text.split())
    assert "Correct among the best 3 " in text
    written = read_csv(tmp_path / "p.csv")
    assert "predicted_3" in written[0]

    cli("train", "train.csv", *flags, "-o", "m.ecoc")
    cli("predict", "m.ecoc", "test.csv").refused("--unknown-classes")
    facts = cli("predict", "m.ecoc", "test.csv", *asked, "--json").json
    assert (facts["unknown_rows"], facts["settings"]["test"]) == (20, "test.csv")
    assert read_csv(tmp_path / "p.csv") == written

    predicted = wekaecoc.load_model(tmp_path / "m.ecoc").predict(tmp_path / "new.csv").predicted
    lines = [f"{row}  {label or '?'}" for row, label in enumerate(predicted, 1)]
    first = cli("predict", "m.ecoc", "new.csv").out
    assert lines[:40] == [line.strip() for line in first.split("===")[-1].split("\n")[2:42]]
    assert first.endswith("more rows\n")
    assert len(first.splitlines()) <= 70
    assert cli("predict", "m.ecoc", "new.csv", "--full-report").out.endswith(f"{lines[-1]}\n")


def test_a_report_on_many_classes_names_the_worst_and_keeps_the_tables():
    data = frame(range(31), 4, spread=0.01)
    test = data.assign(kind=data["kind"].replace({"c7": "c9"}))
    result = evaluate(data, Scheme("ova", learner="IBk"), test=test)
    worst, pairs = (part.split() for part in str(result).split("===")[-3::2])
    assert worst[5:] == ["0", "0.000", "0.000", "c7", "8", "1.000", "0.500", "0.667", "c9"]
    assert pairs[4:8] == ["4", "c9", "c7", "For"]
    assert "Confusion Matrix" not in str(result)
    assert "Confusion Matrix" in result.to_text(full_report=True)
    assert result.to_dict()["by_class"]["recall"][7:10] == [None, 1, 0.5]
    assert "Confusion Matrix" in str(evaluate(frame(range(30), 4), Scheme("ova"), split=50))


@pytest.mark.parametrize("first", [0, 31], ids=["mixed", "all unknown"])
def test_a_report_counts_every_reject_and_the_confusions_of_unknown_rows(first):
    data = frame(range(31), 4, spread=0.01)
    strangers = data[data["kind"] == "c7"].assign(kind="new")
    test = pd.concat([frame(range(first, 40), 1, seed=1), strangers])
    ours = scheme("hamming", "ova", reject="external:1")
    result = evaluate(data, ours, test=test, unknown_classes=True)
    text, rejects = " ".join(str(result).split()), result.predicted.count(None)
    assert result.rejected < rejects == result.to_dict()["rows_rejected"]
    assert f"Rows rejected in all {rejects} " in text
    assert "Classified as 4 (unknown) c7 " in text
    assert "leave out the rows of unknown classes" in text


@pytest.mark.slow
@pytest.mark.parametrize("more", [{}, {"reject": "cost:0.2", "calibrate": True}], ids=str)
def test_a_report_on_many_classes_fits_a_screen(more):
    data = frame(range(60), 10, name="a long name for a class " * 5 + "{}")
    given = {"top": 5, "unknown_classes": True, "costs": 1 - np.eye(60)}
    lines = str(evaluate(data, Scheme("hyperplane:12", **more), **given)).splitlines()
    assert len(lines) <= 70
    assert max(map(len, lines)) <= 100


def test_the_preset_takes_half_as_many_columns_as_classes_and_beats_a_random_code():
    centres = np.random.default_rng(0).normal(size=(64, 20))
    y = np.arange(64 * 12) % 64
    data = load(np.random.default_rng(1).normal(centres[y], 0.7), y)
    preset, drawn = (
        evaluate(data, Scheme.preset("many-classes", learner=RidgeClassifier(), **code), split=66)
        for code in ({}, {"code": "random:32"})
    )
    assert preset.code.columns == 32
    assert preset.accuracy > drawn.accuracy + 0.15


@pytest.mark.slow
@pytest.mark.parametrize("command", ["curve", "diagnose"])
def test_a_preset_keeps_its_decoder(cli, command):
    ran = cli(command, "zoo", "--preset", "many-classes", "--code", "ova", "-x", 2, "--json")
    assert ran.json["settings"]["decoder"] == "linear-loss"


def test_compare_and_an_experiment_file_agree_with_evaluate(cli, tmp_path):
    TRAIN.to_csv(tmp_path / "train.csv", index=False)
    TEST.to_csv(tmp_path / "test.csv", index=False)
    asked = {"test": TEST, "top": 2, "unknown_classes": True}
    ours = Scheme("random:12", reject="external:2")
    expected = evaluate(TRAIN, ours, probabilities=True, **asked).to_dict()
    assert expected["unknown_rejected"]
    settings = 'data = ["train.csv"]\ntest = "test.csv"\ntop = 2\nunknown_classes = true\n'
    schemes = 'scheme = [{ code = "random:12", reject = "external:2" }, { weka = "J48" }]'
    from_file = wekaecoc.run_experiment(saved(tmp_path, settings + schemes, "e.toml"))
    direct = wekaecoc.compare(TRAIN, [ours, "J48"], predictions=True, **asked)
    for report in (direct, from_file):
        found = report.to_frame("metrics").iloc[0]
        assert found["accuracy"] == pytest.approx(100 * expected["accuracy"])
        assert found["top:2"] == pytest.approx(100 * expected["top_accuracy"])
        assert found["log-loss"] == pytest.approx(expected["log_loss"])
    assert direct.to_frame("predictions")["actual"].tolist() == TEST["kind"].tolist() * 2
    cli("compare", "train.csv", "-T", "test.csv", "--top", 2).refused("--unknown-classes")
