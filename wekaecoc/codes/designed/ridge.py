"""A cheap stand-in for the learner, which shows what classes a row could be taken for.

Ridge regression is linear in its targets. So from its scores for each class against the rest, R,
its outputs for the columns of any code M are R M, with nothing more to train.
"""

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix
from wekaecoc.codes.designed.points import dense_if_full
from wekaecoc.codes.training_set import SparseMatrix

_FOLDS = 3
_PENALTY = 0.5
"""As a share of the rows' mean squared distance from their centre."""
_STEPS = 15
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
    for _ in range(_STEPS):
        fitted = points @ direction - centre @ direction
        change = points.T @ (weights * fitted) + penalty * direction
        step = remaining / ((direction * change).sum(axis=0) + _TINY)
        slopes, residual = slopes + step * direction, residual - step * change
        before, remaining = remaining, (residual**2).sum(axis=0)
        direction = residual + remaining / (before + _TINY) * direction
    return np.asarray(slopes)
