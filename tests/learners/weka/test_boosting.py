import math
import shutil

import numpy as np
import pytest
from support import printed_by, random_arff, saved, spawn, weka_reads

from wekaecoc import Scheme, evaluate
from wekaecoc.evaluation.holdout import rescaled
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.launch import weka_class_path
from wekaecoc.learners.weka.classifier import WekaClassifier

HEAD = "@relation r\n@attribute x numeric\n@attribute y {n,p}\n@data\n"


def raw_outputs(options, text):
    data, boosted = weka_reads(text), WekaClassifier.parse(f"ModestAdaBoost {options}").create()
    boosted.buildClassifier(data)
    chances = [boosted.distributionForInstance(row)[1] for row in data]
    return [math.log(p / (1 - p)) / 2 for p in chances], str(boosted.toString())


def test_two_rounds_follow_the_formula():
    text = HEAD + "1,n\n1,n\n1,p\n2,p\n2,p\n"
    left, right = 0.2 * 0.8 - 0.4 * 0.6, 0.4 * 0.6  # Uniform weights invert to themselves.
    assert raw_outputs("-I 1 -N 1", text)[0] == pytest.approx([left] * 3 + [right] * 2)

    d = np.exp([left, left, -left, -right, -right])
    d /= d.sum()
    inverted = (1 - d) / (1 - d).sum()
    left += d[2] * (1 - inverted[2]) - d[:2].sum() * (1 - inverted[:2].sum())
    right += d[3:].sum() * (1 - inverted[3:].sum())
    assert raw_outputs("-I 2 -N 1", text)[0] == pytest.approx([left] * 3 + [right] * 2)


def test_it_stops_when_a_leaf_would_contradict_its_majority():
    # The positive mass is 0.6, but 0.6 * (1 - 0.8) - 0.4 * (1 - 0.2) is negative.
    outputs, shown = raw_outputs("", HEAD + "1,p,{2}\n1,p,{2}\n1,p,{2}\n1,n,{4}\n")
    assert outputs == [0] * 4
    assert "0 trees" in shown


def test_it_passes_wekas_check_classifier():
    check = java("weka.classifiers.CheckClassifier")()
    check.setClassifier(WekaClassifier.parse("ModestAdaBoost").create())
    lines = printed_by(check).splitlines()
    tests = [line for line in lines if "(nominal class" in line]
    assert sum(test.endswith("...yes") for test in tests) == 15
    declined = [test for test in tests if not test.endswith("...yes")]  # strings, bags, 3 classes
    assert [test.endswith("(OK error message)") for test in declined] == [True] * 3
    assert {"options...yes", "serialVersionUID...yes"} <= set(lines)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("java"), reason="no java command")
def test_wekas_command_line_runs_it_to_the_same_count(tmp_path):
    path = saved(tmp_path, random_arff(1, classes=3))
    learner = ["wekaecoc.ModestAdaBoost", "--", "-I", "9", "-N", "2"]
    weka = ["java", "-cp", weka_class_path(), "weka.classifiers.meta.MultiClassClassifier"]
    printed = spawn(*weka, "-t", path, "-v", "-o", "-M", "2", "-W", *learner).stdout
    line = next(line for line in printed.splitlines() if line.startswith("Correctly"))
    ours = evaluate(path, Scheme("exhaustive", "weka-sum", learner="ModestAdaBoost -I 9 -N 2"))
    assert ours.correct == int(line.split()[3])


def test_the_study_scales_by_the_validation_rows_and_clips_the_rest():
    raw = np.array([[1.0, 0], [-2, 0], [1, 0], [30, 3]])
    answers = np.stack([1 / (1 + np.exp(2 * raw)), 1 / (1 + np.exp(-2 * raw))], axis=-1)
    assert rescaled(answers, 2) == pytest.approx(
        np.array([[0.75, 0.5], [0, 0.5], [0.75, 0.5], [1, 1]])
    )
