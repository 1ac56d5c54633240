"""Rows of a data set in the JVM: WEKA makes their folds, and resamples them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.data.rows import Rows
from wekaecoc.errors import require
from wekaecoc.jvm.bridge import Java, ints, ints_from, java, java_errors
from wekaecoc.jvm.instances import java_instances


@dataclass(frozen=True, eq=False)
class WekaRows(Rows):
    """Rows that a WEKA learner can read."""

    weka_seed: int = 1
    """The seed that MultiClassClassifier has on these rows. FilteredClassifier changes it."""

    def in_java(self) -> tuple[Java, Java]:
        """The whole table as Instances, and these rows' numbers in it."""
        return java_instances(self.data), ints(self.numbers)

    def uniform(self, rng: np.random.Generator) -> Callable[[], float]:
        """The random numbers from which MultiClassClassifier draws its code for these rows."""
        generator = java("wekaecoc.data.Folds").generator(*self.in_java(), self.weka_seed)
        return lambda: float(generator.nextDouble())

    def resampled(self) -> Self:
        """Rows of weight 1, drawn by their weights as MultiClassClassifier draws them."""
        with java_errors():
            numbers = ints_from(
                java("wekaecoc.data.Folds").resample(*self.in_java(), self.weka_seed)
            )
        return replace(self.take(self.places_of(numbers)), weights=np.ones(len(numbers)))

    def shuffled(self, seed: int) -> Ints:
        """These rows' places, in the order that WEKA's percentage split puts them."""
        _check_seed(seed)
        with java_errors():
            numbers = ints_from(java("wekaecoc.data.Folds").shuffle(*self.in_java(), seed))
        return self.places_of(numbers)

    def stratified(self, count: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
        """WEKA's own folds, with each fold's training rows in the order that it shuffles them."""
        _check_seed(seed)
        with java_errors():
            made = java("wekaecoc.data.Folds")(*self.in_java(), count, seed)
        for fold in range(count):
            with java_errors():
                train, test = ints_from(made.train(fold)), ints_from(made.test(fold))
            yield self.places_of(train), self.places_of(test)


def _check_seed(seed: int) -> None:
    require(-(2**31) <= seed < 2**31, "the seed must fit in 32 bits, as WEKA's does")


def weka_rows(rows: Rows) -> WekaRows:
    """Rows that the method hands back to the WEKA learner, which they came from."""
    assert isinstance(rows, WekaRows)
    return rows
