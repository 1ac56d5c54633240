"""A code that is designed from data works wherever a fixed one does, and sees no test row."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from support import example_spec, random_arff, saved, sweep

import wekaecoc
from wekaecoc import Coder, Decoder, Runner, Scheme, design_code, evaluate, evaluate_all
from wekaecoc.decoding import Strategy
from wekaecoc.prediction.reject import Rule

pytestmark = pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")

DESIGNED = ["decoc", "forest:2", "ecoc-one", "nested:2", "hyperplane:12", "confusion:12"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Nominal and date attributes, missing values, weights, sparse rows and an empty class."""
    text = random_arff(5, rows=120, empty=1, missing=0.05, weights=True, sparse=True)
    return wekaecoc.load(saved(tmp_path_factory.mktemp("designed"), text))


def empty_class(data):
    return (set(range(5)) - set(data.true_classes.tolist())).pop()


def specs(family):
    return [example_spec(member) for member in family.built_in.values()]


class Spy(Coder):
    """Notes the rows that each design sees. The first attribute is the row's number."""

    def __init__(self):
        self.seen, self.tried = [], []

    def design(self, training, rng):
        self.seen.append(frozenset(training.X[:, 0].astype(int).tolist()))
        assert set(training.sparse_X().toarray()[:, 0]) == self.seen[-1]
        ova = 2 * np.eye(training.classes) - 1
        self.tried.append(np.mean(training.held_out(ova).argmax(axis=1) == training.y))
        return ova


@pytest.mark.parametrize(
    ("inner", "designs"),
    [({}, 1), ({"reject": "cost:0.3"}, 4), ({"calibrate": True}, 4), ({"reject": "risk:0.2"}, 1)],
    ids=str,
)
@pytest.mark.parametrize("cached", sweep([False, True]))
def test_no_design_sees_a_test_row_in_outer_or_inner_folds(inner, designs, cached, tmp_path):
    rng, spy = np.random.default_rng(0), Spy()
    frame = pd.DataFrame({"number": np.arange(90.0), "noise": rng.random(90)})
    frame["class"] = rng.permutation(list("abc") * 30)
    runner = Runner(cache=tmp_path if cached else None)
    result = evaluate(frame, Scheme(spy, learner="IBk", **inner), folds=3, runner=runner)

    folds = result.to_frame()["fold"].to_numpy()
    assert len(spy.seen) == 3 * designs
    for fold in range(3):
        *inside, outer = spy.seen[fold * designs : (fold + 1) * designs]
        training = set(np.flatnonzero(folds != fold + 1).tolist())
        assert outer < training if "risk" in str(inner) else outer == training
        if inside:  # Each training row is kept from exactly one inner design.
            assert sorted(row for seen in inside for row in outer - seen) == sorted(outer)
            assert all(seen < outer for seen in inside)
    assert max(spy.tried) < 0.7  # IBk gets every row right that it was trained on.


@pytest.mark.parametrize("code", sweep(DESIGNED))
def test_every_decoder_and_strategy(code, awkward):
    decoders = [name for name in Decoder.built_in if name not in ("weka-coupling", "drcw")]
    pairs = list(itertools.product(decoders, ["full", "quick"]))
    pairs += [("hamming", strategy) for strategy in specs(Strategy)]
    results = evaluate_all(awkward, [Scheme(code, *pair) for pair in pairs], split=66)
    in_full = {d: r for (d, s), r in zip(pairs, results, strict=True) if s == "full"}
    for (decoder, _), result in zip(pairs, results, strict=True):
        assert result.predicted == in_full[decoder].predicted
        assert result.accuracy > 1 / 3  # Guessing gets a quarter.
        assert result.code.left_out == (empty_class(awkward),)
        assert empty_class(awkward) not in result.decision.classes


@pytest.mark.parametrize("code", ["forest:2", "ecoc-one"])
def test_every_reject_rule_and_probabilities(code, awkward):
    schemes = [Scheme(code, "hamming"), Scheme(code, "hamming", calibrate=True)]
    schemes += [Scheme(code, "hamming", reject=rule) for rule in specs(Rule)]
    plain, *others = evaluate_all(awkward, schemes, split=66, probabilities=True)
    for scheme, result in zip(schemes[1:], others, strict=True):
        classes, chances = result.decision.classes, result.decision.probabilities
        assert chances.sum(axis=1) == pytest.approx(1)
        assert not chances[:, empty_class(awkward)].any()
        assert empty_class(awkward) not in classes
        if str(scheme.reject).partition(":")[0] in ("None", "external", "confidence", "margin"):
            assert ((classes == plain.decision.classes) | (classes < 0)).all()
    assert any(result.rejected for result in others)


@pytest.mark.slow
def test_the_cache_and_compare_agree_with_evaluate_and_give_the_mean_length(tmp_path):
    scheme = Scheme("ecoc-one", "bradley-terry")
    plain = evaluate("glass", scheme, folds=3)
    first, again = (evaluate("glass", scheme, folds=3, runner=Runner(cache=tmp_path)) for _ in "12")
    assert plain.predicted == first.predicted == again.predicted
    sources = again.to_dict()["dichotomizers"]
    assert sources["cached"] == sum(sources.values()) > 0

    lengths = [code.columns for code in plain.codes]
    assert len(set(lengths)) > 1
    assert plain.to_dict()["columns"] == pytest.approx(np.mean(lengths))
    assert f"{np.mean(lengths):.1f}".removesuffix(".0") + " columns on average" in str(plain)
    row = wekaecoc.compare("glass", [scheme], folds=3).to_frame().iloc[0]
    assert row["columns"] == pytest.approx(np.mean(lengths))
    assert row["accuracy"] == pytest.approx(100 * plain.accuracy, abs=0.2)


@pytest.mark.parametrize("code", sweep(DESIGNED))
def test_a_saved_model_keeps_its_code_and_the_class_that_it_leaves_out(code, awkward, tmp_path):
    model = wekaecoc.train(awkward, Scheme(code, "attenuated-hamming"))
    assert (model.code.matrix == design_code(awkward, code).matrix).all()
    model.save(tmp_path / "model.ecoc")
    for copy in (wekaecoc.load_model(tmp_path / "model.ecoc"), pickle.loads(pickle.dumps(model))):
        assert copy.code.left_out == (empty_class(awkward),)
        assert copy.predict(awkward).predicted == model.predict(awkward).predicted
        assert copy.predict(awkward).accuracy > 0.5


@pytest.mark.parametrize("code", DESIGNED)
def test_scikit_learn(code):
    from sklearn.datasets import load_iris

    from wekaecoc.sklearn import ECOCClassifier

    X, y = load_iris(return_X_y=True)
    for rows in (slice(None), slice(50, None)):  # Three classes, and two.
        fitted = ECOCClassifier(code=code).fit(X[rows][::2], y[rows][::2])
        assert fitted.score(X[rows][1::2], y[rows][1::2]) > 0.85


def test_a_string_attribute_takes_no_part_in_the_design(tmp_path):
    lines = ["@relation r", "@attribute text string", "@attribute x numeric"]
    lines += ["@attribute class {a,b,c,d}", "@data"]
    # WEKA numbers the strings as they come, which would set a and b against c and d.
    lines += [f"row{n},{n // 9 % 2 + n % 9 / 9},{'abcd'[n // 9]}" for n in range(36)]
    data = saved(tmp_path, "\n".join(lines))
    code = design_code(data, Scheme("decoc", learner="NaiveBayesMultinomialText"))
    assert code.matrix[:, 0].tolist() == [-1, 1, -1, 1]


@pytest.mark.slow
def test_the_code_command_with_data(cli, tmp_path):
    shown = cli("code", "decoc", "--data", "glass", "-o", "c.png").out
    assert "\nvehic wind non-float 0 0 0 0 0\n" in shown
    assert "Left out, with no rows:  1 (vehic wind non-float)" in shown
    facts = cli("code", "ecoc-one", "--data", "glass", "--json", "-s", 2, "-W", "IBk").json
    assert facts["labels"] == list(wekaecoc.load("glass").labels)
    twin = design_code("glass", Scheme("ecoc-one", learner="IBk"), seed=2)
    assert (
        facts["matrix"] == twin.matrix.tolist() != design_code("glass", "ecoc-one").matrix.tolist()
    )

    cli("code", "decoc", "-k", 4).refused("--data")
    cli("code", "ova").refused("--classes", "--data")
    cli("code", "ova", "-k", 4, "--data", "glass").refused("--classes", "--data")
    cli("code", "ova", "-k", 4, "--ignore", "id").refused("--data")


def test_a_saved_code_has_its_labels_and_reads_back(cli, tmp_path):
    rows = [
        f"{label},{n + 10 * place}" for place, label in enumerate(["=a", "b", "c"]) for n in (1, 2)
    ]
    saved(tmp_path, "\n".join(["kind,x", *rows]), "my.csv")
    reading = ["--data", "my.csv", "-c", "kind", "--json"]
    made = cli("code", "decoc", *reading, "-o", "code.csv").json
    assert (tmp_path / "code.csv").read_text().startswith("'=a,-1,")
    assert cli("code", "file:code.csv", *reading).json["matrix"] == made["matrix"]
    cli("code", "decoc", *reading, "-o", "my.csv").refused("is an input")
