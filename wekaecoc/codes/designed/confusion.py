"""A short code that spends its columns on the classes that are confused."""

from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.codes.designed.axes import principal_coordinates, rotated
from wekaecoc.codes.designed.cuts import code_of_cuts, require_room, untied
from wekaecoc.codes.designed.points import as_points, class_means, sample_of_rows
from wekaecoc.codes.designed.ridge import held_out_scores
from wekaecoc.codes.designed.tree import classes_with_rows
from wekaecoc.codes.training_set import TrainingSet
from wekaecoc.errors import require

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
    """For hundreds of classes: easy columns that part confused classes.

    It starts from the principal axes of the class means, rotated so that few classes lie near a
    cut. It then moves the cells that are in doubt, to lower the log loss of decoding held-out rows.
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

        places = sample_of_rows(training, _MOST_ROWS, rng)
        y, weights = np.searchsorted(members, training.y[places]), training.weights[places]
        class_weights = np.bincount(training.y, training.weights)[members]
        weights = weights * (class_weights / np.bincount(y, weights))[y]  # As before sampling.
        points = as_points(training.sparse_X(places), training.attributes)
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
            if by_cell.std() < 1e-9:  # No row is in doubt.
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
