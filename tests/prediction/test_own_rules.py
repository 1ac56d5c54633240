"""A user's reject rule goes wherever a built-in one does."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import wekaecoc
from wekaecoc import Choice, InputError, Rule, Runner, Scheme, evaluate, load_model, train
from wekaecoc.sklearn import ECOCClassifier


@pytest.fixture(autouse=True)
def own_names(monkeypatch):
    monkeypatch.setattr(Rule, "members", dict(Rule.members))


class Unsure(Rule):
    """The rule `confidence`, with a threshold that no spec shows."""

    def __init__(self, least=0.0):
        self.least = least

    def rejects(self, decoded):
        return decoded.probabilities.max(axis=1) < self.least


class Median(Unsure):
    """It learns as a scikit-learn estimator does, by changing itself."""

    def fit(self, held_out):
        tops = [part.decoded.probabilities.max(axis=1) for part in held_out]
        self.least = float(np.median(np.concatenate(tops)))
        return self

    def explain(self, fitted):
        return "About half are rejected."


def define(word):
    @dataclass(frozen=True)
    class Named(Rule):
        name = word
        least: float

        def rejects(self, decoded):
            return Unsure.rejects(self, decoded)


def with_rule(rule):
    return Scheme("ovo", "linear-loss", reject=rule, learner="NaiveBayes")


def every_answer(rule):
    glass, scheme = wekaecoc.load("glass"), with_rule(rule)
    model = train(glass, scheme)
    estimator = ECOCClassifier("ovo", learner=GaussianNB(), reject=rule)
    outputs = np.random.default_rng(0).random((30, 3))
    answers = [
        evaluate(glass, scheme, folds=2).predicted,
        evaluate(glass, Choice([scheme]), folds=2).predicted,
        wekaecoc.compare(glass, [scheme], folds=2, predictions=True).to_frame("predictions")[
            "predicted"
        ],
        pickle.loads(pickle.dumps(train(glass, with_rule(None))))
        .predict(glass, reject=rule)
        .predicted,
        model.predict(glass).predicted,
        estimator.fit(glass.X, glass.true_classes).predict(glass.X),
        wekaecoc.decode(outputs, 2 * np.eye(3) - 1, reject=rule).classes,
    ]
    return [list(one) for one in answers]


def test_by_object_and_by_name_it_answers_as_the_built_in_one_does():
    define("unsure")
    wanted = every_answer("confidence:0.6")
    assert None in wanted[0]
    assert every_answer(Unsure(0.6)) == every_answer("unsure:0.6") == wanted


@pytest.mark.parametrize("holds_back", [False, True])
def test_each_fold_fits_its_own_copy(holds_back, monkeypatch):
    monkeypatch.setattr(Median, "holds_back", holds_back)
    rule = Median()
    result = evaluate("glass", with_rule(rule), folds=3, runner=Runner(jobs=2))
    assert len({fold["least"] for fold in result.to_dict()["thresholds"]}) == 3
    assert rule.least == 0 and 0.3 < result.rejected / 214 < 0.7
    assert "About half" in str(result) and "rejects every row" not in str(result)
    model = pickle.loads(pickle.dumps(train("glass", with_rule(rule))))
    assert 0.2 < model.predict("glass").rejected / 214 < 0.7


def test_a_file_holds_a_spec_and_never_takes_another_rule_for_it(tmp_path):
    define("unsure")
    rules = {"name": "unsure:0.6", "object": Unsure(0.6), "built-in": "confidence:0.6"}
    for key, rule in rules.items():
        train("glass", with_rule(rule)).save(tmp_path / key)
    wanted = load_model(tmp_path / "built-in").predict("glass").predicted
    assert load_model(tmp_path / "name").predict("glass").predicted == wanted

    class Usurper(Unsure):
        name = "confidence"

    Rule.members["Unsure"] = Unsure
    del Rule.members["unsure"]
    assert load_model(tmp_path / "built-in").predict("glass").predicted == wanted
    for key in ("name", "object"):
        model = load_model(tmp_path / key)
        with pytest.raises(InputError, match=r"class of its author's.*reject="):
            model.predict("glass")
        assert model.predict("glass", reject=Unsure(0.6)).predicted == wanted


def test_an_imported_rule_reaches_the_command_line(cli):
    Path("own_measures.py").write_text(
        "import wekaecoc\n"
        "class First(wekaecoc.Rule):\n"
        "    name = 'first'\n"
        "    def rejects(self, decoded):\n"
        "        return decoded.predicted_classes == 0\n"
    )
    own = ["--import", "own_measures.py"]
    assert cli("train", "zoo", *own, "--reject", "first", "-o", "m.ecoc").status == 0
    assert cli("predict", "m.ecoc", "zoo", *own, "--json").json["rejected"] == 41


@pytest.mark.parametrize("name", ["probabilities", "scores", "predicted_classes", "answers"])
def test_a_rule_cannot_change_what_it_judges(name):
    class Sorting(Rule):
        def rejects(self, decoded):
            getattr(decoded, name).sort()
            return np.zeros(2, bool)

    with pytest.raises(ValueError, match="read-only"):
        wekaecoc.decode([[0.9, 0.2, 0.1], [0.6, 0.1, 0.7]], 2 * np.eye(3) - 1, reject=Sorting())
