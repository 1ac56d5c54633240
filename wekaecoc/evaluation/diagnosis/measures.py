"""What each fold's test rows show about its code, and the folds pooled. Rows count by weight."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding import Decoder
from wekaecoc.decoding.decoders.bradley_terry import BradleyTerry
from wekaecoc.decoding.outputs import hard, positive_probability
from wekaecoc.metrics import Predictions
from wekaecoc.metrics.predictions import ratio
from wekaecoc.prediction.reject import HeldOut
from wekaecoc.prediction.scorer import Codebook

_ROUGH_STEPS = 13
"""With part of the code, bradley-terry stops after this many updates."""


def lengths_below(columns: float) -> Iterator[int]:
    """The lengths that are tried: 1 to 8, and then 12, 16, 24, 32, 48 and so on."""
    length = 1
    while length < columns:
        yield length
        power_of_two = 2 ** (length.bit_length() - 1)
        length += 1 if length < 8 else power_of_two // 2


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldFacts(Predictions):
    """The outcome on one fold's test rows that have a class. The outputs themselves are let go."""

    code: Code
    wrong: Flags
    """Rows by columns: whether the hard output is the opposite of the true class's cell."""
    correct_by_length: dict[int, tuple[float, float]]
    """The weight of the rows that are right with so many first columns, and so many random ones."""
    is_rough: bool
    """Whether those were decoded roughly, since there are dozens of them for each row."""

    @classmethod
    def of(cls, held: HeldOut, orders: int, rng: np.random.Generator) -> "FoldFacts":
        """Measures decoded rows. Random columns are the first of this many random orders.

        With no orders, shorter codes are not tried at all.
        """
        decoded, code = held.decoded, held.decoded.codebook.code
        wrong = hard(positive_probability(decoded.answers)) == -code.matrix[held.true_classes]
        shuffles = [rng.permutation(code.columns) for _ in range(orders)]
        decoder = decoded.codebook.decoder
        if is_rough := type(decoder) is BradleyTerry and decoder.steps is None:
            decoder, shuffles = BradleyTerry(steps=_ROUGH_STEPS), shuffles[::2]
        by_length = {}
        for length in lengths_below(code.columns if orders else 0):
            first = _correct_with(np.arange(length), held, decoder)
            drawn = [_correct_with(order[:length], held, decoder) for order in shuffles]
            by_length[length] = first, float(np.mean(drawn))
        rows = code.class_count, held.true_classes, decoded.predicted_classes, held.weights
        return cls(*rows, code=code, wrong=wrong, correct_by_length=by_length, is_rough=is_rough)


def _correct_with(columns: Ints, held: HeldOut, decoder: Decoder) -> float:
    """The weight of the rows that get their own class from these columns alone.

    A class whose cells there are all zero cannot win.
    """
    whole = held.decoded.codebook
    matrix = whole.code.matrix[:, columns]
    left_out = {*whole.code.left_out, *np.flatnonzero(~matrix.any(axis=1)).tolist()}
    if len(left_out) == len(matrix):
        return 0.0
    training = replace(
        whole.training,
        column_weights=whole.training.column_weights[columns],
        trained=whole.training.trained[columns],
        accuracy=whole.training.accuracy[:, columns],
    )
    code = Code(matrix, whole.code.spec, left_out=tuple(sorted(left_out)))
    predicted, _ = Codebook(decoder, code, training).score(held.decoded.answers[:, columns])
    return float(held.weights @ (predicted == held.true_classes))


MOST_CORRELATED = 64
"""The most columns whose errors are correlated with each other."""


@dataclass(frozen=True, eq=False)
class Columns:
    """Every column of every fold's code. Folds that have the same column share its entry.

    Entries are numbered as they first appear, so a fixed code's are simply its columns.
    """

    cells: Ints
    """Entries by classes."""
    of_fold: list[Ints]
    """For each fold, the entry of each of its columns."""
    folds: Ints
    """How many folds have each entry."""
    weights: Floats
    """The weight of the test rows that judge each entry: those of its non-zero classes."""
    errors: Floats
    minority: Floats
    """The share of the lighter side, which is the error of always answering the other."""

    @classmethod
    def of(cls, folds: Sequence[FoldFacts]) -> "Columns":
        """Pools the folds' columns."""
        numbers: dict[tuple[bytes, int], int] = {}
        of_fold = []
        for fold in folds:
            copies, entries = Counter[bytes](), []
            for column in map(np.ndarray.tobytes, fold.code.matrix.T):
                copies[column] += 1  # A column that a code repeats gets an entry for each time.
                entries.append(numbers.setdefault((column, copies[column]), len(numbers)))
            of_fold.append(np.array(entries))

        cells = np.zeros((len(numbers), folds[0].code.class_count), np.int8)
        positive, negative, wrong = np.zeros((3, len(numbers)))
        for fold, indices in zip(folds, of_fold, strict=True):
            cells[indices] = fold.code.matrix.T
            positive[indices] += fold.actual @ (fold.code.matrix > 0)
            negative[indices] += fold.actual @ (fold.code.matrix < 0)
            wrong[indices] += fold.weights @ fold.wrong
        weights, counts = positive + negative, np.bincount(np.concatenate(of_fold))
        minority = ratio(np.minimum(positive, negative), weights)
        return cls(cells, of_fold, counts, weights, ratio(wrong, weights), minority)

    @property
    def vary(self) -> bool:
        """Whether the folds' codes differ."""
        return bool(self.folds.min() < len(self.of_fold))

    @property
    def two_sided(self) -> Flags:
        """The entries that had test rows on both sides."""
        return np.asarray(self.minority > 0)

    def sample(self, rng: np.random.Generator) -> Ints:
        """The entries to correlate: those in most folds, then the earliest fold's, at random."""
        first_fold = np.empty(len(self.cells))
        for number, entries in reversed(list(enumerate(self.of_fold))):
            first_fold[entries] = number
        order = np.lexsort((rng.random(len(self.cells)), first_fold, -self.folds))
        return np.sort(order[:MOST_CORRELATED])


def correlations(folds: Sequence[FoldFacts], columns: Columns, chosen: Ints) -> Floats:
    """Pearson's correlation between two entries' errors, over the test rows that judge both.

    Returns a square matrix over the `chosen` entries. It is NaN where two share no row, or where
    either is always right, or always wrong, on the rows that they share.
    """
    # Each sums weights over the rows that judge both i and j: by whether i and j are right (0) or
    # wrong (1).
    table = np.zeros((2, 2, len(chosen), len(chosen)))
    for fold, entries in zip(folds, columns.of_fold, strict=True):
        _, here, indices = np.intersect1d(entries, chosen, return_indices=True)
        wrong = fold.wrong[:, here]
        right = (fold.code.matrix[:, here] != 0)[fold.true_classes] & ~wrong
        for i, first in enumerate((right, wrong)):
            for j, second in enumerate((right, wrong)):
                table[i, j][np.ix_(indices, indices)] += (first.T * fold.weights) @ second
    covariance = table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0]
    spread = np.sqrt(table.sum(axis=0).prod(axis=0) * table.sum(axis=1).prod(axis=0))
    return ratio(covariance, spread)


def confused_pairs(folds: Sequence[FoldFacts]) -> tuple[Ints, Floats]:
    """The pairs of classes that were ever confused, the most confused first, and their measures.

    Those are the weight of the rows of either class that were given the other; that, over the two
    classes' weight; and the folds' means of the distance between their codewords, and of the
    number of columns that have them on opposite sides.
    """
    confusion = reduce(add, (fold.confusion for fold in folds))
    either_way = np.triu(confusion + confusion.T, 1)
    first, second = np.nonzero(either_way)
    order = np.argsort(-either_way[first, second], kind="stable")
    pair = first[order], second[order]
    distances, opposed = np.zeros((2, len(order)))
    for code, count in Counter(fold.code for fold in folds).items():
        one_way = (code.matrix > 0).astype(float) @ (code.matrix < 0).T
        distances += count * code.row_distances()[pair]
        opposed += count * (one_way + one_way.T)[pair]
    sizes = np.sum([fold.actual for fold in folds], axis=0)
    shares = either_way[pair] / (sizes[pair[0]] + sizes[pair[1]])
    measures = either_way[pair], shares, distances / len(folds), opposed / len(folds)
    return np.column_stack(pair), np.column_stack(measures)


def accuracy_by_length(folds: Sequence[FoldFacts]) -> Floats:
    """Rows of a length, the accuracy with so many first columns, and with so many random ones.

    The last is the whole code. A fold whose code is shorter than some length uses all its columns.
    """
    whole = float(np.mean([fold.code.columns for fold in folds]))
    lengths = list(lengths_below(whole))
    correct = np.zeros((len(lengths) + 1, 2))
    for fold in folds:
        in_full = fold.correct, fold.correct
        correct += [*(fold.correct_by_length.get(n, in_full) for n in lengths), in_full]
    return np.column_stack([[*lengths, whole], correct / sum(f.weights.sum() for f in folds)])


def causes_of_errors(folds: Sequence[FoldFacts]) -> Floats:
    """The misclassified rows, by the columns that separate the true class from the one chosen.

    It gives the shares of the rows in which most of those columns were wrong, half were, and most
    were right; and then their mean number.
    """
    by_sign, separating = np.zeros(3), 0.0
    for fold in folds:
        missed = (fold.predicted_classes != fold.true_classes) & (fold.predicted_classes >= 0)
        matrix, weights = fold.code.matrix, fold.weights[missed]
        opposed = matrix[fold.true_classes[missed]] * matrix[fold.predicted_classes[missed]] < 0
        right_less_wrong = opposed.sum(axis=1) - 2 * (opposed & fold.wrong[missed]).sum(axis=1)
        by_sign += np.bincount(np.sign(right_less_wrong) + 1, weights, 3)
        separating += weights @ opposed.sum(axis=1)
    return np.asarray(np.append(by_sign, separating) / by_sign.sum())
