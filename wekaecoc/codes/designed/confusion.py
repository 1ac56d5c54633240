"""A short code that spends its columns on the classes that are confused.

It starts from the principal axes of the class means, rotated so that few classes lie near a cut.
A cheap stand-in for the learner then shows what classes a row could be taken for.

Ridge regression is linear in its targets. So from its scores for each class against the rest, R,
its outputs for the columns of any code M are R M, with nothing more to train.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.cuts import code_of_cuts, require_room, untied
from wekaecoc.codes.designed.points import (
    as_points,
    class_means,
    classes_with_rows,
    dense_if_full,
    sample_of_rows,
)
from wekaecoc.codes.training_set import SparseMatrix, TrainingSet
from wekaecoc.errors import require

_FOLDS = 3
_PENALTY = 0.5
"""As a share of the rows' mean squared distance from their centre."""
_SOLVER_STEPS = 15
_CLASSES_AT_ONCE = 64
_TINY = 1e-100
"""Keeps 0 / 0 out of a regression that is already solved."""


def held_out_scores(
    points: SparseMatrix, y: Ints, weights: Floats, rng: np.random.Generator
) -> Floats:
    """Rows by classes: each row's scores, from regressions that did not see it."""
    classes, weights = y.max() + 1, weights / weights.mean()
    centre = points.T @ weights / len(y)
    spread = points.multiply(points).sum(axis=1) @ weights / len(y) - centre @ centre
    points = dense_if_full(points)

    folds = np.empty(len(y), int)
    folds[np.lexsort((rng.random(len(y)), y))] = np.arange(len(y)) % _FOLDS  # Stratified.
    scores = np.empty((len(y), classes), np.float32)
    for fold in range(_FOLDS):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        seen, unseen = points[train], points[test]
        centre = seen.T @ weights[train] / weights[train].sum()
        for start in range(0, classes, _CLASSES_AT_ONCE):
            block = slice(start, start + _CLASSES_AT_ONCE)
            targets = y[train, None] == np.arange(classes)[block]
            slopes = _slopes(seen, centre, targets, weights[train, None], _PENALTY * spread)
            scores[test, block] = unseen @ slopes - centre @ slopes
    return scores


def _slopes(
    points: Matrix, centre: Floats, targets: Matrix, weights: Floats, penalty: float
) -> Floats:
    """Coordinates by targets: ridge regressions on the centred points, by conjugate gradients."""
    centred_targets = targets - (weights * targets).sum(axis=0) / weights.sum()
    residual = points.T @ (weights * centred_targets)
    slopes, direction = np.zeros_like(residual), residual
    remaining = (residual**2).sum(axis=0)
    for _ in range(_SOLVER_STEPS):
        fitted = points @ direction - centre @ direction
        change = points.T @ (weights * fitted) + penalty * direction
        step = remaining / ((direction * change).sum(axis=0) + _TINY)
        slopes, residual = slopes + step * direction, residual - step * change
        before, remaining = remaining, (residual**2).sum(axis=0)
        direction = residual + remaining / (before + _TINY) * direction
    return np.asarray(slopes)


_POWER_STEPS = 8
_TURNS = 50


def principal_coordinates(means: SparseMatrix, axes: int, rng: np.random.Generator) -> Floats:
    """Classes by at most `axes`: each mean's direction from their centre, on the leading axes.

    Subspace iteration finds the axes. It subtracts the centre from products, and never from the
    means, which would fill in their zeros.
    """
    centre = np.asarray(means.mean(axis=0))
    squared = means.multiply(means).sum(axis=1) - 2 * (means @ centre) + centre @ centre
    lengths = np.sqrt(np.maximum(squared, 1e-12))[:, None]
    coordinates: Floats = rng.normal(size=(means.shape[0], min(axes, means.shape[0])))
    for _ in range(_POWER_STEPS):
        scaled = coordinates / lengths
        basis = np.linalg.qr(means.T @ scaled - np.outer(centre, scaled.sum(axis=0))).Q
        coordinates = (means @ basis - centre @ basis) / lengths
    return coordinates


def rotated(
    coordinates: Floats,
    columns: int,
    cells_of: Callable[[Floats], Floats],
    rng: np.random.Generator,
) -> Floats:
    """Classes by `columns`: the coordinates, turned to lie close to their own `cells_of`.

    This is iterative quantisation (Gong and Lazebnik, 2011). It takes the cells of the turned
    coordinates, then the rotation that comes nearest to those cells, and so on.
    """
    agreement: Floats = rng.normal(size=(coordinates.shape[1], columns))
    for _ in range(_TURNS):
        left, _, right = np.linalg.svd(agreement, full_matrices=False)
        offsets = coordinates @ (left @ right)
        cells = cells_of(offsets)
        agreement = coordinates.T @ (cells - cells.mean(axis=0))
    return np.asarray(offsets)


_FEWEST_COLUMNS = 30
_MOST_AXES = 256
_MOST_ROWS = 20_000
"""Beyond this many rows, the larger classes are sampled."""
_STEPS = 100
_ROWS_A_STEP = 1000
_FIRST_STEP = 0.03
"""In deviations of the offsets. A longer climb fits the noise of classes with few rows."""
_FIRST_SHARPNESS = 8.0
"""About the logit of a row's own class at the start."""


@dataclass(frozen=True)
class Confusion(Coder):
    """For hundreds of classes: easy columns that separate confused classes.

    It starts from the principal axes of the class means, rotated so that few classes lie near a
    cut. It then moves the least certain cells, to lower the log loss of decoding held-out rows.
    Ridge regression stands in for the learner there, so no dichotomizer is trained to design it.

    Parameters
    ----------
    columns : int, optional
        The code's length. By default it is half the number of classes, but at least 30.
    zeros : float, default 1/6
        The share of each class's cells that are 0: those where it lies nearest to the cut.

    Examples
    --------
    >>> wekaecoc.design_code("vowel", "confusion").columns
    30
    """

    name = "confusion"
    columns: int | None = None
    zeros: float = field(default=1 / 6, kw_only=True)

    def __post_init__(self) -> None:
        require(self.columns is None or self.columns >= 1, "a code needs at least one column")
        require(0 <= self.zeros < 1, "zeros must be at least 0 and below 1")

    def length(self, classes: int) -> int:
        """The number of columns if every class has rows."""
        return self.columns or max(classes // 2, _FEWEST_COLUMNS)

    def design(self, training: TrainingSet, rng: np.random.Generator) -> Ints:
        """The rotated axes, after the climb. See `Coder.design`."""
        members = classes_with_rows(training)
        columns = self.length(len(members))
        require_room(self, columns, len(members))
        coordinates = principal_coordinates(class_means(training), min(columns, _MOST_AXES), rng)
        offsets = untied(rotated(untied(coordinates, rng), columns, self._cells, rng), rng)

        indices = sample_of_rows(training, _MOST_ROWS, rng)
        y, weights = np.searchsorted(members, training.y[indices]), training.weights[indices]
        class_weights = np.bincount(training.y, training.weights)[members]
        weights = weights * (class_weights / np.bincount(y, weights))[y]  # As before sampling.
        points = as_points(training.sparse_X(indices), training.attributes)
        offsets = self._climbed(offsets, held_out_scores(points, y, weights, rng), y, weights, rng)
        return code_of_cuts(offsets, self._cells(offsets) == 0, members, training.classes)

    def _cells(self, offsets: Floats) -> Floats:
        """The offsets' signs, with 0 for each class's least ones."""
        columns, sizes = offsets.shape[1], np.abs(offsets)
        zeros = min(round(self.zeros * columns), columns - 1)
        least_kept = np.partition(sizes, zeros, axis=1)[:, [zeros]]
        return np.asarray(np.sign(offsets) * (sizes >= least_kept))

    def _climbed(
        self, offsets: Floats, scores: Floats, y: Ints, weights: Floats, rng: np.random.Generator
    ) -> Floats:
        """The offsets after a short descent on the log loss of the held-out `scores`.

        Cells have no gradient of their own, so each offset follows that of its cell as if the cell
        were a real number. A cell changes once the steps add up to carry it over.
        """
        own_score = float(np.average(scores[np.arange(len(y)), y], weights=weights))
        if own_score < 1e-9:  # The regression has learned nothing.
            return offsets
        offsets = np.asarray(offsets / offsets.std())
        sharpness = _FIRST_SHARPNESS / own_score
        for step in np.linspace(_FIRST_STEP, 0, _STEPS, endpoint=False):
            rows = rng.choice(len(y), _ROWS_A_STEP, p=weights / weights.sum())
            by_cell, by_sharpness = _gradients(
                self._cells(offsets), sharpness, scores[rows], y[rows]
            )
            if by_cell.std() < 1e-9:  # Every row is certain.
                break
            offsets -= step * by_cell / by_cell.std()
            sharpness *= np.exp(-0.1 * np.sign(by_sharpness))
        return offsets


def _gradients(cells: Floats, sharpness: float, scores: Floats, y: Ints) -> tuple[Floats, float]:
    """The log loss's gradients by the cells and by the sharpness, each up to a positive factor.

    With M the centred cells, the rows' logits are `sharpness` times `scores` M M'.
    """
    from scipy.special import softmax

    code = cells - cells.mean(axis=0)  # classes by columns
    code /= np.sqrt((code**2).sum(axis=1).mean()) or 1
    outputs = scores @ code  # rows by columns
    logits = sharpness * outputs @ code.T  # rows by classes
    errors = softmax(logits, axis=1)
    errors[np.arange(len(y)), y] -= 1
    # A cell counts twice: in its class's codeword, and in what its column learns.
    return errors.T @ outputs + scores.T @ (errors @ code), float((errors * logits).sum())
