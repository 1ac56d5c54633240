"""Probabilities, their calibration and their measures, and cost matrices."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import metrics
from support import (
    CLEAN,
    TWINS,
    example_spec,
    random_arff,
    random_chances,
    random_code,
    read_csv,
    saved,
    weka_classifier,
    weka_reads,
)

from wekaecoc import Decoder, InputError, Scheme, decode, evaluate, evaluate_all, load, make_code
from wekaecoc.data.dataset import Attribute
from wekaecoc.data.editing import from_header
from wekaecoc.jvm.bridge import java
from wekaecoc.prediction.probabilities import best_temperature
from wekaecoc.reading.costs import read_costs

LABELS = ("alder", "birch", "cedar")
PRICED = from_header("data", [Attribute("class", "nominal", tuple(LABELS))], 0)
COSTS = [[0, 1, 5], [2, 0, 1.5], [9, 3, 0]]


@pytest.mark.parametrize(
    "name", sorted(set(Decoder.built_in) - {"weka-coupling", "stacked", "drcw"})
)
def test_every_decoder_gives_a_distribution_with_its_class_on_top(name):
    rng = np.random.default_rng(1)
    code = random_code(rng, 5, 12, 0.3)
    chances, accuracy = random_chances(rng, code, 200), rng.random(code.matrix.shape)
    spec = example_spec(Decoder.built_in[name])
    plain = decode(chances, code, spec, accuracy=accuracy)
    found = decode(chances, code, spec, accuracy=accuracy, class_probabilities=True).probabilities
    assert found.sum(axis=1) == pytest.approx(1)
    assert (found >= 0).all()
    assert (found.argmax(axis=1) == plain.classes).all()


def test_the_fixed_temperature_is_the_mean_lead_over_the_scale():
    # Under ova, a codeword leads each rival by 2.
    found = decode(
        [[1, 1, 0]], make_code("ova", 3), "hamming", class_probabilities=True
    ).probabilities
    scale = np.log(99) + 0.6 * np.log(2) ** 2
    assert found[0] == pytest.approx(softmax(-scale / 2 * np.array([1, 1, 3])))


def test_calibration_finds_a_known_temperature():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, (20_000, 4))
    y = (logits / 2.5 + rng.gumbel(size=logits.shape)).argmax(axis=1)
    assert best_temperature([logits], [y], [np.ones(len(y))]) == pytest.approx(2.5, rel=0.04)


@pytest.mark.parametrize("decoder", ["hamming", "weka-sum", "bradley-terry"])
def test_calibration_changes_no_class_and_lowers_the_log_loss(decoder):
    schemes = [Scheme("ovo", decoder, calibrate=calibrate) for calibrate in (False, True)]
    plain, calibrated = evaluate_all("vehicle", schemes, folds=3, probabilities=True)
    assert calibrated.predicted == plain.predicted
    assert (calibrated.probabilities.argmax(axis=1) == plain.decision.classes).all()
    assert calibrated.to_dict()["log_loss"] < plain.to_dict()["log_loss"]
    assert len(set(calibrated.to_dict()["temperatures"])) == 3


def test_the_measures_are_scikit_learns(tmp_path):
    data = load(saved(tmp_path, random_arff(3, weights=True)))
    result = evaluate(data, Scheme("exhaustive", "weka-sum", learner="OneR"), probabilities=True)
    ours, given = result.to_dict(), (data.true_classes, result.probabilities)
    weights = {"sample_weight": data.weights}
    assert ours["log_loss"] == pytest.approx(metrics.log_loss(*given, **weights))
    assert ours["brier"] == pytest.approx(metrics.brier_score_loss(*given, **weights))
    roc = metrics.roc_auc_score(*given, multi_class="ovr", average="weighted", **weights)
    assert ours["roc_area"] == pytest.approx(roc)


@pytest.mark.parametrize("method", TWINS)
@pytest.mark.parametrize("kind", [{"classes": 3, "empty": 1}, {"weights": True, "missing": 0.1}])
def test_a_twins_errors_areas_and_costs_are_wekas(tmp_path, method, kind):
    text, cost_file = random_arff(8, **kind), "4 4\n0 1 2 3\n1.5 0 1 1\n4 2 0.5 1\n1 1 7 0\n"
    data = weka_reads(text)
    costs = java("weka.classifiers.CostMatrix")(java("java.io.StringReader")(cost_file))
    weka = java("weka.classifiers.Evaluation")(data, costs)
    classifier = weka_classifier(
        "weka.classifiers.meta.MultiClassClassifier", f"{method} -W weka.classifiers.trees.J48"
    )
    weka.crossValidateModel(classifier, data, 4, java("java.util.Random")(1))
    options = {"folds": 4, "probabilities": True, "costs": saved(tmp_path, cost_file, "m.cost")}
    result = evaluate(saved(tmp_path, text), Scheme(*TWINS[method]), **options)
    ours = {" ".join(line.split()) for line in str(result).splitlines()}
    theirs = [" ".join(line.split()) for line in str(weka.toSummaryString()).splitlines()]
    assert {line for line in theirs if line} <= ours
    for line in str(weka.toClassDetailsString()).splitlines()[3:]:
        words = line.split()
        assert " ".join(words[2:] + words[:2] if words[0] == "Weighted" else words) in ours
    assert result.to_dict()["roc_area"] == pytest.approx(weka.weightedAreaUnderROC(), abs=1e-12)


def test_the_command_line_writes_probabilities_and_outputs(cli):
    files = ["--predictions", "p.csv", "--outputs", "o.csv"]
    facts = cli("evaluate", CLEAN, "--code", "ovo", "--probabilities", *files, "--json").json
    predictions, outputs = read_csv("p.csv"), read_csv("o.csv")
    chances = [[float(row[f"column_{n}"]) for n in (1, 2, 3)] for row in outputs]
    again = decode(chances, make_code("ovo", 3), class_probabilities=True).probabilities
    written = [[float(row[f"probability_{label}"]) for label in LABELS] for row in predictions]
    assert written == again.tolist()
    assert [int(row["row"]) for row in outputs] == list(range(1, 46))
    assert 0 < facts["brier"] < facts["log_loss"] < 1


def test_costs_price_the_errors_and_least_cost_lowers_them():
    costs = (1 - np.eye(4)) * np.array([[1], [9], [1], [1]])
    schemes = [Scheme("ovo", "bradley-terry", least_cost=least) for least in (False, True)]
    plain, careful = evaluate_all("vehicle", schemes, folds=3, costs=costs, probabilities=True)
    assert plain.predicted == evaluate("vehicle", schemes[0], folds=3).predicted
    assert plain.to_dict()["total_cost"] == (plain.to_dict()["confusion"] * costs).sum()
    assert careful.to_dict()["average_cost"] < plain.to_dict()["average_cost"]
    expected = (careful.probabilities @ costs).argmin(axis=1)
    assert (careful.decision.classes == expected).all()


@pytest.mark.parametrize(
    "text",
    [
        "% Rows Columns\n3\t3\n% Matrix\n0.0\t1.0\t5.0\t\n2 0 1.5 % birch\n\n9 3 0",
        "\ufeff,alder,birch,cedar\r\nalder,0,1,5\r\nbirch,2,0,1.5\r\ncedar,9,3,0\r\n,,,\r\n",
        'true;cedar;"alder";birch\nbirch; 1.5;2;0\ncedar;0;9;3\nalder;5;0;1\n',
        ";alder;birch;cedar\nalder;0;1,000;5\nbirch;2;0;1,5\ncedar;9,0;3;0\n",
        "alder\tbirch\tcedar\nalder\t0\t1\t5\nbirch\t2\t0\t1.5\ncedar\t9\t3\t0\n",
    ],
)
def test_cost_files(tmp_path, text):
    assert read_costs(saved(tmp_path, text, "costs.txt"), PRICED).tolist() == COSTS


def test_a_frame_of_costs_goes_by_its_labels():
    frame = pd.DataFrame(COSTS, LABELS, LABELS).iloc[::-1, [1, 2, 0]]
    assert read_costs(frame, PRICED).tolist() == COSTS
    with pytest.raises(InputError, match="2 by 3, but the 3 classes"):
        read_costs(COSTS[:2], PRICED)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2 2\n0 1\n1 0\n", "2 by 2, but the 3 classes"),
        ("3 3\n0 1 1\n1 0 1\n", "2 by 3"),
        ("3 3\n0 1 1\n1 0\n1 1 0\n", "line 3: 2 costs"),
        ("3 3\n0 1 1\n1 0 x\n1 1 0\n", "line 3: 'x' is not a cost"),
        ("3 3\n0 1 1\n1 0 nan\n1 1 0\n", "'nan' is not a cost"),
        (",alder,birch,larch\nalder,0,1,1\nbirch,1,0,1\ncedar,1,1,0", "'larch' is not a class"),
        (",alder,birch,cedar\nalder,0,1,1\nbirch,1,0,1", "0 rows for the class 'cedar'"),
        (",alder,birch,cedar\nalder,0,,1\nbirch,1,0,1\ncedar,1,1,0", "line 2: '' is not a cost"),
        (";alder;birch;cedar\nalder;0;1,000;1\nbirch;1;0;1\ncedar;1;1;0", "'1,000' is not a cost"),
        (";alder;birch;cedar\nalder;0;1.000;1\nbirch;0,5;0;1\ncedar;1;1;0", "'0,5' is not a cost"),
        ("0,1,1\n1,0,1\n1,1,0\n", "must name the predicted classes"),
        ("0 1 1\n1 0 1\n1 1 0\n", "numbers of rows and columns"),
    ],
)
def test_a_bad_cost_file_gets_one_line(cli, tmp_path, text, words):
    cli("evaluate", CLEAN, "-m", saved(tmp_path, text, "m.cost")).refused("m.cost", words)


def test_least_cost_needs_costs(cli):
    cli("evaluate", CLEAN, "--least-cost").refused("--least-cost needs", "--costs")
