"""What QuickECOC saves in seconds, where the paper counts evaluations.

The study's cross-validations share stored outputs, so they ask no tree. Times come from models.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

import wekaecoc
from wekaecoc.studies.setup import Setup

CLASS_COUNTS = (5, 10, 20, 40, 80, 120)
_ROWS, _FEATURES = 4800, 16
_MOST_REPEATS, _ENOUGH_SECONDS = 5, 1.0
"""The best of some runs counts, since Java compiles its code during the first."""


class Timing(NamedTuple):
    """The seconds to predict some rows, under each strategy."""

    rows: int
    full: float
    quick: float
    evaluations: float
    """The mean for a row, under `quick`."""


def _every_other_row(data: wekaecoc.Dataset, first: int) -> wekaecoc.Dataset:
    rows = slice(first, None, 2)
    return replace(
        data,
        X=data.X[rows],
        class_values=data.class_values[rows],
        weights=data.weights[rows],
        dense_rows=None if data.dense_rows is None else data.dense_rows[rows],
    )


@dataclass(frozen=True)
class Stopwatch:
    """A model of every other row of a data set, and the rest to predict."""

    model: wekaecoc.Model
    test: wekaecoc.Dataset
    runner: wekaecoc.Runner

    @classmethod
    def of(cls, data: wekaecoc.Dataset, code: str, setup: Setup) -> "Stopwatch":
        train, test = _every_other_row(data, 0), _every_other_row(data, 1)
        model = wekaecoc.train(
            train, wekaecoc.Scheme(code, "hamming"), seed=setup.seed, runner=setup.runner
        )
        return cls(model, test, setup.runner)

    def time(self, decoder: str | None = None) -> Timing:
        """Times both strategies in turn, so that a busy machine slows them alike."""
        seconds: list[list[float]] = []
        while len(seconds) < _MOST_REPEATS and np.sum(seconds[1:]) < _ENOUGH_SECONDS:
            full, quick = (
                self.model.predict(self.test, decoder=decoder, strategy=name, runner=self.runner)
                for name in ("full", "quick")
            )
            seconds.append([full.seconds["predict"], quick.seconds["predict"]])
        best_full, best_quick = np.min(seconds, axis=0).tolist()
        return Timing(len(self.test), best_full, best_quick, quick.mean_evaluations)


def _clouds(classes: int, seed: int) -> wekaecoc.Dataset:
    """A normal cloud of rows for each class. They overlap a little."""
    rng = np.random.default_rng([seed % 2**32, classes])
    y = np.arange(classes).repeat(_ROWS // classes)
    centres = rng.normal(scale=1.5, size=(classes, _FEATURES))
    return wekaecoc.load(rng.normal(centres[y]), y)


def by_classes(setup: Setup) -> dict[int, Timing]:
    """One-vs-one with Hamming decoding, on generated sets of more and more classes."""
    return {k: Stopwatch.of(_clouds(k, setup.seed), "ovo", setup).time() for k in CLASS_COUNTS}
