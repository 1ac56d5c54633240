"""Puts numeric attributes on a common scale, which a few wild values cannot upset.

A number is divided by its attribute's training range, without its outliers. A value is an outlier
if it lies further beyond the first or the last decile than those two lie apart. They are the
deciles of the distinct values, so that a mark for "no reading", such as 999999, counts once
however many rows have it. Fences from the quartiles would cut off a whole class that lies far out.
"""

from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints

_COMMON_ZEROS = 0.25
"""Zero is within the range if this share of the rows have it, as in sparse data."""


class Scaling(NamedTuple):
    """Each field has an entry for each attribute. A number x becomes (x - origin) * scale."""

    lows: Floats
    highs: Floats
    origins: Floats
    """The point of the range that is nearest to zero, so that zeros stay zeros, and a date's size
    does not drown its differences."""
    scales: Floats
    """One over the range, or 0 for an attribute that does not vary."""

    @classmethod
    def of(cls, attributes: Ints, values: Floats, shape: tuple[int, int]) -> "Scaling":
        """From the attribute and the value of some cells of a table. Its other cells are zero."""
        rows, width = shape
        zeros = rows - np.bincount(attributes[values != 0], minlength=width)
        is_known = np.isfinite(values)
        # An attribute whose every value is missing counts as zero.
        with_zero = (zeros > 0) | (np.bincount(attributes[is_known], minlength=width) == 0)
        at = np.append(attributes[is_known], np.flatnonzero(with_zero))
        values = np.append(values[is_known], np.zeros(with_zero.sum()))
        order = np.lexsort((values, at))
        at, values = at[order], values[order]

        with np.errstate(over="ignore"):
            gaps = np.where(np.diff(at, prepend=-1) > 0, np.inf, np.diff(values, prepend=0))
            at, values, gaps = at[gaps > 0], values[gaps > 0], gaps[gaps > 0]  # The distinct ones.
            first, last = (np.searchsorted(at, np.arange(width) + n) - n for n in (0, 1))
            tenth = (last - first + 9) // 10
            lower, upper = values[first + tenth], values[last - tenth]
            # The deciles of three values are equal, and the least gap stands in for their range.
            reach = np.maximum(upper - lower, np.minimum.reduceat(gaps, first))
            lows = np.maximum(values[first], lower - reach)
            highs = np.minimum(values[last], upper + reach)
        is_sparse = zeros >= _COMMON_ZEROS * rows
        lows, highs = np.where(is_sparse, [lows.clip(max=0), highs.clip(min=0)], [lows, highs])

        half_ranges = highs / 2 - lows / 2  # A whole one could overflow.
        scales = 0.5 / np.where(half_ranges > np.finfo(float).tiny, half_ranges, np.inf)
        return cls(lows, highs, np.clip(0, lows, highs), scales)

    def clipped(self, attributes: Ints, values: Floats) -> Floats:
        """Values of these attributes, held within their ranges."""
        return values.clip(self.lows[attributes], self.highs[attributes])

    def scaled(self, attributes: Ints, values: Floats) -> Floats:
        """The same, on the common scale."""
        scales = self.scales[attributes]
        return self.clipped(attributes, values) * scales - self.origins[attributes] * scales
