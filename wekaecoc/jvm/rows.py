"""Rows whose folds WEKA assigns, whatever their learner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.data.editing import from_header, with_rows
from wekaecoc.data.rows import Rows
from wekaecoc.errors import require
from wekaecoc.jvm.bridge import Java, ints, ints_from, java, java_errors
from wekaecoc.jvm.instances import java_instances


@dataclass(frozen=True, eq=False)
class WekaRows(Rows):
    """Rows that WEKA splits into folds, resamples and draws random codes for."""

    weka_seed: int = 1
    """The seed that MultiClassClassifier has on these rows. FilteredClassifier changes it."""
    draws_in_java: bool = True
    """Whether WEKA assigns their folds and draws their random codes, or else NumPy."""

    def with_numpy_folds(self) -> Self:
        return replace(self, draws_in_java=False)

    @property
    def counts(self) -> Floats:
        """The weights as WEKA gets them: how many rows each one stands for."""
        return self.weights / self.data.origin.weight_unit

    def in_java(self) -> tuple[Java, Java]:
        """The whole table as Instances, and these rows' numbers in it."""
        return java_instances(self.data), ints(self.indices)

    def uniform(self, rng: np.random.Generator) -> Callable[[], float]:
        """The random numbers from which MultiClassClassifier draws its code for these rows."""
        if not self.draws_in_java:
            return super().uniform(rng)
        generator = java("wekaecoc.data.Folds").generator(*self.in_java(), self.weka_seed)
        return lambda: float(generator.nextDouble())

    def resampled(self) -> Self:
        """Rows that count once each, drawn by their weights as MultiClassClassifier draws them."""
        with java_errors():
            numbers = ints_from(
                java("wekaecoc.data.Folds").resample(*self.in_java(), self.weka_seed)
            )
        weights = np.full(len(numbers), self.data.origin.weight_unit)
        return replace(self.take(self.positions_of(numbers)), weights=weights)

    def _classes_in_java(self) -> tuple[Java, Java]:
        """As `in_java`, for a table of these rows' classes alone, which is all that folds need."""
        empty = from_header("classes", [self.data.attributes[self.data.class_index]], 0)
        classes = with_rows(empty, np.empty((len(self), 0)), self.data.class_values[self.indices])
        return WekaRows.whole(classes).in_java()

    def shuffled(self, seed: int) -> Ints:
        """These rows' positions, in the order that WEKA's percentage split puts them."""
        _check_seed(seed)
        with java_errors():
            return ints_from(java("wekaecoc.data.Folds").shuffle(*self._classes_in_java(), seed))

    def stratified(self, count: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
        """WEKA's own folds, with each fold's training rows in the order that it shuffles them."""
        if not self.draws_in_java:
            yield from super().stratified(count, seed)
            return
        _check_seed(seed)
        with java_errors():
            made = java("wekaecoc.data.Folds")(*self._classes_in_java(), count, seed)
        for fold in range(count):
            with java_errors():
                positions = ints_from(made.train(fold)), ints_from(made.test(fold))
            yield positions


def _check_seed(seed: int) -> None:
    require(-(2**31) <= seed < 2**31, "the seed must fit in 32 bits, as WEKA's does")


def weka_rows(rows: Rows) -> WekaRows:
    """Rows that the method hands back to WEKA, for which they were made."""
    assert isinstance(rows, WekaRows)
    return rows
