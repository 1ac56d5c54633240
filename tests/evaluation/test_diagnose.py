"""`diagnose`, against the same figures worked out row by row from `evaluate`."""

import itertools

import numpy as np
import pandas as pd
import pytest
from support import CLEAN, random_arff, read_csv, saved

import wekaecoc
from wekaecoc import Code, InputError, Scheme, diagnose, evaluate
from wekaecoc.evaluation.diagnosis.measures import FoldFacts
from wekaecoc.evaluation.diagnosis.report import diagnosis_report
from wekaecoc.prediction.deciding import even_training
from wekaecoc.prediction.reject import HeldOut
from wekaecoc.prediction.scorer import Codebook, ScoredRows

pytestmark = pytest.mark.filterwarnings("ignore::wekaecoc.DataWarning")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    text = random_arff(2, rows=150, classes=5, empty=1, missing=0.04, weights=True)
    return wekaecoc.load(saved(tmp_path_factory.mktemp("diagnose"), text))


def test_every_figure_of_a_fixed_code(data):
    scheme = Scheme("random:10,zeros=0.3")
    report, result = diagnose(data, scheme, folds=3), evaluate(data, scheme, folds=3, outputs=True)
    known, matrix = data.true_classes >= 0, result.code.matrix
    y, w, chances = data.true_classes[known], data.weights[known], result.outputs[known]
    judged, wrong = matrix[y] != 0, (chances > 0.5) != (matrix[y] > 0)

    columns = report.to_frame("columns")
    for j, row in columns.iterrows():
        rows = judged[:, j]
        assert row["error"] == pytest.approx(np.average(wrong[rows, j], weights=w[rows]))
        assert row["positive"] == ", ".join(np.array(data.labels)[matrix[:, j] > 0])
    assert columns["column"].tolist() == list(range(1, 11))

    correlations = report.to_frame("correlations").to_numpy()[:, 1:]
    for i, j in itertools.combinations(range(10), 2):
        rows = judged[:, i] & judged[:, j]
        if rows.any() and np.ptp(wrong[rows][:, [i, j]] * 1, axis=0).all():
            cov = np.cov(wrong[rows, i], wrong[rows, j], aweights=w[rows])
            assert correlations[i, j] == pytest.approx(cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1]))
        else:
            assert np.isnan(correlations[i, j])

    confusion, pairs = np.array(result.to_dict()["confusion"]), report.to_frame("pairs")
    assert pairs["confused"].sum() == pytest.approx(result.incorrect)
    assert pairs["confused"].is_monotonic_decreasing
    for _, pair in pairs.iterrows():
        a, b = map(data.labels.index, pair[["class", "other"]])
        assert pair["confused"] == pytest.approx(confusion[a, b] + confusion[b, a])
        assert pair["distance"] == result.code.row_distances()[a, b]
        assert pair["parted_by"] == np.sum(matrix[a] * matrix[b] < 0)

    lengths = report.to_frame("lengths").set_index("columns")
    assert lengths.loc[10].tolist() == pytest.approx([result.accuracy] * 2)
    shorter = evaluate(data, Scheme(matrix[:, :8]), folds=3)
    assert lengths.loc[8, "first"] == pytest.approx(shorter.accuracy)


@pytest.mark.parametrize(
    ("code", "decoder"),
    [
        ("ecoc-one", "bradley-terry"),
        ("decoc", "loss-weighted"),
        ("weka-random", "weka-sum"),
        ("ovo", "weka-coupling"),
        ("ova", "weka-sum"),
        ("cumulative:3", "inverse-hamming"),
    ],
)
def test_codes_that_vary_or_are_long_under_any_decoder(code, decoder, data):
    scheme = Scheme(code, decoder)
    report, result = diagnose(data, scheme, folds=2), evaluate(data, scheme, folds=2)
    assert report.settings["decoder"] == decoder
    lengths = [fold.columns for fold in result.codes]
    last = report.to_frame("lengths").iloc[-1]
    assert last.tolist() == pytest.approx([np.mean(lengths), result.accuracy, result.accuracy])
    assert report.to_frame("columns")["folds"].sum() == sum(lengths)
    assert len(report.to_frame("correlations")) <= 64
    assert len(report.to_frame("hardest")) <= 10
    assert "nan" not in " ".join(report.findings)


@pytest.mark.parametrize("decoder", ["bradley-terry", "hamming"])
def test_a_curve_that_is_an_estimate_says_so_and_is_close(decoder, data):
    matrix = wekaecoc.make_code("random:12", len(data.labels)).matrix
    report = diagnose(data, Scheme(matrix, decoder), folds=3)
    table = next(table for table in report.tables if table.name == "lengths")
    for text in (table.note, report.figures[1].caption):
        assert ("is an estimate" in text) == (decoder == "bradley-terry")
    shorter = evaluate(data, Scheme(matrix[:, :8], decoder), folds=3)
    estimate = report.to_frame("lengths").set_index("columns").loc[8, "first"]
    assert estimate == pytest.approx(shorter.accuracy, abs=0.01)


def test_any_way_to_split_and_filters():
    frame = pd.DataFrame(np.random.default_rng(0).normal(np.arange(90)[:, None] % 3, 1, (90, 2)))
    frame = frame.assign(site=np.arange(90) // 10, kind=list("abc") * 30)
    scheme = Scheme("forest:2", filters=["supervised.attribute.Discretize"])
    for way in ({"split": 60}, {"groups": "site", "folds": 3}, {"test": frame[:20]}):
        accuracy = diagnose(frame, scheme, **way).to_frame("lengths")["first"].iloc[-1]
        assert accuracy == pytest.approx(evaluate(frame, scheme, **way).accuracy)
    with pytest.raises(InputError, match="no reject rule"):
        diagnose(frame, Scheme(reject="external:1"))


def measured(code, flips):
    """The report, where each output is the true class's cell unless it is flipped."""
    y = np.arange(len(flips)) % code.class_count
    cells = np.where(code.matrix[y] == 0, -1, code.matrix[y])
    chance = (np.where(flips, -cells, cells) + 1) / 2
    codebook = Codebook(wekaecoc.Decoder.parse("hamming"), code, even_training(code))
    held = HeldOut(ScoredRows.of(codebook, np.stack([1 - chance, chance], -1)), y, np.ones(len(y)))
    rng = np.random.default_rng(0)
    return diagnosis_report([FoldFacts.of(held, 5, rng)], "abcdefgh", "", {}, rng)


def test_the_figures_show_a_limit_that_was_planted():
    rng, dense = np.random.default_rng(0), wekaecoc.make_code("dense", 8)
    assert "No row was given another" in measured(dense, np.zeros((400, 30), bool)).findings[1]
    noisy = measured(dense, rng.random((400, 30)) < 0.42)
    by_length = noisy.to_frame("lengths").set_index("columns")["random"]
    assert by_length[30] > by_length[16] + 0.01
    assert abs(float(noisy.findings[0].rpartition(" ")[2].rstrip("."))) <= 0.02
    alike = measured(dense, np.tile(rng.random((400, 1)) < 0.2, 30)).findings
    assert "correlation of 1.00" in alike[0] and "mostly wrong in 100%" in alike[1]
    pairs = measured(wekaecoc.make_code("ovo", 3), rng.random((400, 3)) < 0.3)
    assert ", 1.0 on average" in pairs.findings[1]
    chain = Code(np.eye(6, 5, dtype=np.int8) - np.tri(6, 5, -1, np.int8), "a deep tree")
    assert "mostly right in 100%" in measured(chain, np.zeros((400, 5), bool)).findings[1]


@pytest.mark.slow
def test_the_command_writes_the_usual_files(cli, tmp_path):
    ran = cli("diagnose", CLEAN, "--code", "decoc", "--decoder", "laplacian", "--split", 66)
    assert ran.out.index("Accuracy is") < ran.out.index("Columns, the hardest first")
    assert "Every column" not in ran.out
    assert "Every column" in (tmp_path / "results" / "diagnose.html").read_text("utf-8")
    names = {path.name.removeprefix("diagnose") for path in (tmp_path / "results").iterdir()}
    assert {".html", "-correlations.png", "-lengths.pdf", "-hardest.tex", "-confused.md"} <= names
    assert len(read_csv("results/diagnose-columns.csv")) == 2


@pytest.mark.parametrize("command", [diagnose, wekaecoc.curve])
def test_every_report_keeps_the_remarks_of_evaluate(command):
    rows = pd.DataFrame({"x": np.sin(range(13)), "y": [*["low", "high", "mid"] * 4, "rare"]})
    notes = evaluate(rows, Scheme("ova"), folds=2).to_dict()["notes"]
    assert "fewer rows than" in notes[0]
    assert set(notes) <= set(command(rows, Scheme("ova"), folds=2).findings)
