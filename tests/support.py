"""Data and references that several test files share."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wekaecoc.codes import Code
from wekaecoc.codes.code import flaw
from wekaecoc.decoding import TrainingSummary
from wekaecoc.jvm.bridge import java
from wekaecoc.prediction.deciding import decide
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.prediction.scorer import Codebook

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
INPUTS = DATA / "inputs"
CLEAN = INPUTS / "clean.arff"
COMMAND = [sys.executable, "-m", "wekaecoc"]

TWINS = {
    "-M 0": ("ova", "weka-sum"),
    "-M 1": ("weka-random", "weka-sum"),
    "-M 1 -R 3.5 -L": ("weka-random:3.5", "weka-log-loss"),
    "-M 2": ("exhaustive", "weka-sum"),
    "-M 2 -L": ("exhaustive", "weka-log-loss"),
    "-M 3": ("ovo", "weka-vote"),
    "-M 3 -P": ("ovo", "weka-coupling"),
}


def sweep(cases, quick=1):
    """Cases for `parametrize`. The first few run with `make test`, and the rest are slow."""
    cases = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [
        pytest.param(*case, marks=[pytest.mark.slow] * (place >= quick))
        for place, case in enumerate(cases)
    ]


def assert_holds(new, old, where="the result"):
    """All that was there still is. A mapping may have gained keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where} lost {key}"
            assert_holds(new[key], value, f"{where}, {key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for place, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{where}, {place}")
    else:
        assert new == (pytest.approx(old, nan_ok=True) if isinstance(old, float) else old), where


def example_spec(member):
    """A spec for any code, decoder, view, strategy, rule or metric."""
    return f"{member.name}:{member.example}" if member.example else member.name


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def spawn(*command, cwd=None, **variables):
    environment = os.environ | variables
    words = [str(word) for word in command]
    return subprocess.run(
        words, capture_output=True, encoding="utf-8", env=environment, cwd=cwd, timeout=500
    )


def messages(stderr):
    """Its lines but those of progress, which any run prints if the machine is slow enough."""
    progress = re.compile(r"wekaecoc: (?!error:|warning:).* \(\d+%\)")
    return [line for line in stderr.splitlines() if not progress.fullmatch(line)]


def weka_reads(text):
    """Instances from WEKA's own reader, with the last attribute for the class."""
    data = java("weka.core.Instances")(java("java.io.StringReader")(text))
    data.setClassIndex(data.numAttributes() - 1)
    return data


def weka_classifier(name, options=""):
    split = java("weka.core.Utils").splitOptions(options)
    return java("weka.classifiers.AbstractClassifier").forName(name, split)


def weka_cross_validates(name, options, data, folds=10, seed=1):
    evaluation = java("weka.classifiers.Evaluation")(data)
    random = java("java.util.Random")(seed)
    evaluation.crossValidateModel(weka_classifier(name, options), data, folds, random)
    return evaluation


def random_arff(seed, rows=90, classes=4, empty=0, missing=0.0, weights=False, sparse=False):
    """Overlapping classes over two numeric attributes, a nominal one and a date."""
    rng = np.random.default_rng(seed)
    labels = [f"c{n}" for n in range(classes + empty)]
    used = rng.permutation(labels)[:classes]
    lines = ["@relation random", "@attribute a numeric", "@attribute b numeric"]
    lines += ["@attribute c {p,q,r}", "@attribute d date yyyy-MM-dd"]
    lines += [f"@attribute class {{{','.join(labels)}}}", "@data"]
    for row in range(rows):
        c = row % classes
        values = [f"{rng.normal(c, 1):.2f}", f"{rng.normal(c % 2, 1):.1f}"]
        values += ["pqr"[(c + rng.integers(2)) % 3], f"2020-0{rng.integers(1, 10)}-1{c}", used[c]]
        values = ["?" if rng.random() < missing else value for value in values]
        text = ",".join(f"{i} {v}" if sparse else v for i, v in enumerate(values))
        weight = f",{{{rng.uniform(0.2, 3):.2f}}}" if weights else ""
        lines.append((f"{{{text}}}" if sparse else text) + weight)
    return "\n".join(lines) + "\n"


def saved(folder, text, name="data.arff"):
    (path := folder / name).write_text(text, encoding="utf-8")
    return path


def random_code(rng, classes, columns, zeros):
    """Valid rows. Columns may repeat, or lack a side, as in BCH codes."""
    while True:
        chances = [(1 - zeros) / 2, zeros, (1 - zeros) / 2]
        matrix = rng.choice([-1, 0, 1], (classes, columns), p=chances).astype(np.int8)
        if not flaw(matrix) and (matrix < 0).any():
            return Code(matrix, "test")


def random_chances(rng, code, rows):
    """Outputs full of ties: pure leaves, halves, thirds and noisy codewords."""
    shape = rows, code.columns
    codewords = (code.matrix[rng.integers(code.class_count, size=rows)] + 1) / 2
    kinds = [
        rng.integers(2, size=shape),
        rng.choice([0, 1 / 3, 0.5, 2 / 3, 1, 0.1, 0.2, 0.7], shape),
        rng.random(shape),
        np.where(rng.random(shape) < 0.15, 1 - codewords, codewords),
    ]
    return np.choose(rng.integers(4, size=(rows, 1)), kinds).astype(float)


def random_training(rng, code):
    accuracy = rng.choice([0, 0.5, 0.8, 1], code.matrix.shape)
    return TrainingSummary.of(code, rng.integers(code.class_count, size=30), np.ones(30), accuracy)


def decision_of(policy, code, training, outputs, rows, **requested):
    return decide(
        policy,
        Codebook(policy.decoder, code, training),
        outputs,
        rows,
        RequestedOutputs(**requested),
    )


def printed_by(check):
    """Runs one of WEKA's checks, which report on standard output."""
    system, captured = java("java.lang.System"), java("java.io.ByteArrayOutputStream")()
    original = system.out
    system.setOut(java("java.io.PrintStream")(captured))
    try:
        check.doTests()
    finally:
        system.setOut(original)
    return str(captured)
