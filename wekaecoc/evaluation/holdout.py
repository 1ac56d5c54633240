"""One training, validation and test split, with boosted outputs scaled on the validation rows."""

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.evaluation.splits import make_splits
from wekaecoc.execution.runner import Runner
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.prediction.reject import HeldOut
from wekaecoc.prediction.scorer import ScoredRows
from wekaecoc.training.plan import Plan
from wekaecoc.training.scheme import Scheme


def three_way(data: Dataset, seed: int) -> tuple[Ints, Ints, Ints]:
    """A stratified 70/15/15 split: 14, 3 and 3 of WEKA's 20 folds, spread to even out sizes."""
    folds = [split.test.labelled().indices for split in make_splits(data, folds=20, seed=seed)]
    validation, test = (1, 8, 15), (4, 11, 18)
    train = [f for f in range(20) if f not in validation + test]
    a, b, c = (np.concatenate([folds[f] for f in part]) for part in (train, validation, test))
    return a, b, c


def rescaled(answers: Floats, validation_rows: int) -> Floats:
    """Recovers the raw F from P = 1 / (1 + exp(-2F)), and maps it to 0.5 + F / (2 max|F|)."""
    logs = np.log(np.maximum(answers, np.finfo(float).tiny))
    raw = (logs[..., 1] - logs[..., 0]) / 2
    widest = np.abs(raw[:validation_rows]).max(axis=0)
    return np.asarray(np.clip(0.5 + raw / (2 * np.where(widest > 0, widest, 1)), 0, 1))


def validation_and_test(
    data: Dataset, scheme: Scheme, seed: int, runner: Runner
) -> tuple[HeldOut, HeldOut]:
    """Fits a scheme on the training part, and decodes the other two from rescaled outputs."""
    train, validation, test = three_way(data, seed)
    rows, plan = WekaRows.whole(data, f"the split of seed {seed}"), Plan.of(scheme, data, seed)
    with runner or Runner() as runner:
        fitted = plan.fit(rows.take(train), FoldTrainer(runner, live=False))
        both = fitted.held_out(rows.take(np.append(validation, test)))
    answers = both_sides(rescaled(both.decoded.answers, len(validation)))

    def part(rows: slice) -> HeldOut:
        decoded = ScoredRows.of(fitted.codebook, answers[rows])
        return HeldOut(decoded, both.true_classes[rows], both.weights[rows])

    return part(slice(len(validation))), part(slice(len(validation), None))
