"""A choice among schemes is made on training rows alone, and goes wherever a scheme does."""

import pickle
from collections import Counter

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import wekaecoc
from wekaecoc import Choice, InputError, Scheme
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.training import plan as fitting

POOR, GOOD = Scheme("ova", learner="ZeroR"), Scheme("ovo")


def chosen(result):
    return result.to_dict()["chosen"]


@pytest.fixture
def tried(monkeypatch):
    """The training rows, test rows and columns of each batch that is trained for its outputs."""
    calls, real = [], WekaClassifier.train_and_test

    def watched(self, batch, train, test, jobs):
        calls.append((train, test, len(batch.dichotomies)))
        return real(self, batch, train, test, jobs)

    monkeypatch.setattr(WekaClassifier, "train_and_test", watched)
    return calls


@pytest.mark.slow
def test_on_noise_a_choice_scores_at_chance_and_the_best_in_hindsight_does_not():
    schemes = [
        Scheme("ova", "linear-loss", learner=f"RandomTree -K 1 -S {seed}") for seed in range(12)
    ]
    fair, hindsight = [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        # Classes are drawn one by one, or a row that is held out would leave its class short.
        noise = wekaecoc.load(rng.normal(size=(90, 30)), rng.choice(list("abc"), 90))
        *each, choice = wekaecoc.evaluate_all(noise, [*schemes, Choice(schemes)], folds=2)
        fair.append(choice.accuracy)
        hindsight.append(max(result.accuracy for result in each))
    error = np.sqrt(1 / 3 * 2 / 3 / (20 * 90))
    assert abs(np.mean(fair) - 1 / 3) < 3 * error
    assert np.mean(hindsight) - 1 / 3 > 4 * error


def test_each_fold_answers_as_the_scheme_that_it_chose():
    schemes = [Scheme("ovo"), Scheme("ova", "linear-loss"), Scheme("ovo", learner="NaiveBayes")]
    *each, choice = wekaecoc.evaluate_all("ecoli", [*schemes, Choice(schemes)], folds=5)
    by_name = {str(s): result.to_frame() for s, result in zip(schemes, each, strict=True)}
    frame = choice.to_frame()
    for fold, name in enumerate(chosen(choice), 1):
        assert frame[frame.fold == fold].equals(by_name[name][frame.fold == fold])
    assert wekaecoc.evaluate("ecoli", Choice(schemes), folds=5).to_frame().equals(frame)
    counts = {one["scheme"]: one["times_chosen"] for one in choice.to_dict()["candidates"]}
    assert Counter(counts) == Counter(chosen(choice))
    assert "How often each scheme was chosen" in str(choice)


def test_the_inner_figure_is_a_cross_validation_of_the_training_rows():
    result = wekaecoc.evaluate("glass", Choice([POOR, GOOD], folds=10), test="glass").to_dict()
    assert result["chosen"] == [str(GOOD)]
    assert result["candidates"][1]["inner"] == pytest.approx(
        100 * wekaecoc.evaluate("glass", GOOD).accuracy
    )


def test_a_tie_goes_to_the_first():
    same = [Scheme("ovo", "attenuated-hamming"), Scheme("ovo", "hamming")]
    for schemes in (same, same[::-1]):
        assert chosen(wekaecoc.evaluate("zoo", Choice(schemes), folds=2)) == [str(schemes[0])] * 2


@pytest.mark.parametrize(("metric", "place"), [("kappa", 1), ("log-loss", 1), ("evaluations", 0)])
def test_the_metric_picks_the_winner(metric, place):
    schemes = [POOR, Scheme("ternary:3", "linear-loss")]
    model = wekaecoc.train("zoo", Choice(schemes, metric))
    assert model.settings["chosen"] == str(schemes[place])


def test_several_decoders_cost_one_training(tried):
    decoders = ["hamming", "linear-loss", "laplacian", "loss-weighted"]
    schemes = [Scheme("ovo", decoder, learner="DecisionStump") for decoder in decoders]
    wekaecoc.train("vehicle", Choice(schemes))
    assert [columns for *_, columns in tried] == [6, 6, 6]


def test_groups_stay_whole(tried):
    groups = np.arange(214) % 20
    wekaecoc.train("glass", Choice([POOR, GOOD], folds=4), groups=groups)
    assert len(tried) == 8
    for train, test, _ in tried:
        assert not set(groups[train.indices]) & set(groups[test.indices])


@pytest.mark.parametrize("groups", [None, np.arange(846) % 400])
def test_under_a_risk_the_quarter_is_held_back_before_the_choice(tried, monkeypatch, groups):
    vouching, real = [], fitting.hold_back

    def watched(*arguments):
        vouching.append(real(*arguments))
        return vouching[-1]

    monkeypatch.setattr(fitting, "hold_back", watched)
    schemes = [Scheme("ova", reject="risk:0.5", learner=name) for name in ("ZeroR", "J48")]
    model = wekaecoc.train("vehicle", Choice(schemes), groups=groups)
    ((kept, held),) = vouching
    seen = {number for train, test, _ in tried for number in (*train.indices, *test.indices)}
    assert seen == set(kept.indices) and not seen & set(held.indices)
    assert model.settings["chosen"] == str(schemes[1]) and "Promise" in str(model)


def test_train_saves_the_winner(tmp_path):
    tree = Scheme("ovo", learner=DecisionTreeClassifier(), filters="Remove -R 1")
    wekaecoc.train("glass", Choice([POOR, tree])).save(tmp_path / "model")
    model = wekaecoc.load_model(tmp_path / "model")
    assert (
        model.predict("glass").predicted == wekaecoc.train("glass", tree).predict("glass").predicted
    )
    assert model.settings["code"] == "ovo" and "the best of 2 by accuracy" in str(model)
    assert wekaecoc.design_code("glass", Choice([POOR, GOOD])).spec == "ovo"


def test_folds_may_differ_in_whether_they_calibrate():
    schemes = [Scheme("ova", "linear-loss", calibrate=True), Scheme("ovo")]
    result = wekaecoc.evaluate("glass", Choice(schemes), folds=6)
    facts = result.to_dict()
    assert len(set(facts["chosen"])) == 2
    assert [t is None for t in facts["temperatures"]] == [c == str(GOOD) for c in facts["chosen"]]
    assert result.probabilities.shape == (214, 7) and "none" in str(result)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_a_curve_sweeps_the_top_probability_and_a_diagnosis_refuses():
    choice = Choice([POOR, GOOD])
    assert wekaecoc.curve("zoo", choice, folds=2).to_frame()["rule"].tolist() == ["confidence"]
    with pytest.raises(InputError, match="one of the choice's schemes"):
        wekaecoc.diagnose("zoo", choice)


def test_it_refuses_where_it_would_choose_on_labels_that_a_filter_hides():
    noisy = [Scheme(code, filters="AddNoise -C last -P 30") for code in ("ova", "ovo")]
    with pytest.raises(wekaecoc.InputError, match="the choice would be tuned on the clean"):
        wekaecoc.train("zoo", Choice(noisy))


def test_a_choice_is_a_value():
    choice = Choice([POOR, GOOD], "kappa")
    assert {pickle.loads(pickle.dumps(choice))} == {choice}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "list of schemes"),
        ((GOOD,), "list of schemes"),
        ((["ovo", "ova"],), "list of schemes"),
        (([GOOD], "best"), "unknown metric"),
        (([GOOD], "accuracy", 1), "at least 2"),
        (([GOOD], "cost"), "needs a cost matrix"),
        (([GOOD], "accuracy", 200), "needs 200 training rows"),
        (([GOOD, Scheme(reject="risk:0.1")],), "every scheme in it must have it"),
    ],
)
def test_what_cannot_be_chosen_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        wekaecoc.train("zoo", Choice(*arguments))
