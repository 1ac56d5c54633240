"""Attributes as numbers on one scale, which a view can add up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix, dense
from wekaecoc.data.dataset import Attribute

NO_LABEL = -1
_FURTHEST = 1e12
"""In training ranges. A test value is held within this, so that no sum overflows."""


class Coordinates(NamedTuple):
    """Each is a numeric attribute over its training range, or 1 for one label and 0 for others.

    Every field has an entry for each coordinate.
    """

    attributes: Ints
    """The attribute that it reads."""
    labels: Ints
    """The label that it stands for, or `NO_LABEL` for a number."""
    fills: Floats
    """The attribute's value where it is missing."""
    origins: Floats
    scales: Floats
    """A number x becomes (x - origin) * scale."""

    def take(self, places: Ints) -> "Coordinates":
        """Those at these places."""
        return Coordinates._make(field[places] for field in self)

    def of_rows(self, X: Matrix) -> Floats:
        """Rows by coordinates, from rows by attributes. An infinite value counts as missing."""
        values = dense(X[:, self.attributes])
        values = np.where(np.isfinite(values), values, self.fills)
        with np.errstate(over="ignore"):
            scaled = values * self.scales - self.origins * self.scales
        numbers = scaled.clip(-_FURTHEST, _FURTHEST)
        return np.where(self.labels == NO_LABEL, numbers, values == self.labels)

    def names(self, attributes: Sequence[Attribute]) -> list[str]:
        """The attribute's name for a number, and `[name = label]` for a label."""
        read = [attributes[index] for index in self.attributes]
        return [
            a.name if label == NO_LABEL else f"[{a.name} = {(*a.labels, '?')[label]}]"
            for a, label in zip(read, self.labels, strict=True)
        ]
