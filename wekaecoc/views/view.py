"""One view: some of the attributes, and some sums of them, taken on a common scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix, dense
from wekaecoc.data.dataset import Attribute, Dataset, Header, Origin
from wekaecoc.data.rows import Rows

NO_LABEL = -1
_FURTHEST = 1e12
"""The bound of a coordinate that was stored without its own. It keeps a sum from overflowing."""


class Coordinates(NamedTuple):
    """Each is a numeric attribute on the common scale, or 1 for one label and 0 for others.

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
    lows: Floats
    highs: Floats
    """A number x becomes (x - origin) * scale, held between its low and its high."""

    def take(self, indices: Ints) -> "Coordinates":
        """Those at these indices."""
        return Coordinates._make(field[indices] for field in self)

    def of_rows(self, X: Matrix) -> Floats:
        """Rows by coordinates, from rows by attributes. An infinite value counts as missing."""
        values = np.asarray(dense(X[:, self.attributes]), float)  # A copy, so it may change.
        np.copyto(values, self.fills, where=~np.isfinite(values))
        is_label = self.labels != NO_LABEL
        values[:, is_label] = values[:, is_label] == self.labels[is_label]  # Its scale is 1.
        with np.errstate(over="ignore"):
            values *= self.scales
        values -= self.origins * self.scales
        return values.clip(self.lows, self.highs, out=values)

    def names(self, attributes: Sequence[Attribute]) -> list[str]:
        """The attribute's name for a number, and `[name = label]` for a label."""
        read = [attributes[index] for index in self.attributes]
        return [
            a.name if label == NO_LABEL else f"[{a.name} = {(*a.labels, '?')[label]}]"
            for a, label in zip(read, self.labels, strict=True)
        ]


_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class View:
    """The features that some columns see: the kept attributes, and then the sums."""

    kept: Ints
    """The attributes that stay as they are, but for their missing values."""
    fills: Floats
    """What stands for a missing value in each of those. See `FeatureStatistics.fills`."""
    coordinates: Coordinates
    loadings: Floats
    """Sums by coordinates."""

    @cached_property
    def _sparse_loadings(self) -> Matrix:
        """A sparse product adds in a fixed order, so no row's sums depend on the rows beside it."""
        from scipy.sparse import csr_array

        return csr_array(self.loadings)

    def features(self, X: Matrix) -> Matrix:
        """Rows by the view's features, from rows by attributes. Sparse rows stay sparse."""
        from scipy.sparse import csr_array, hstack

        sums = np.empty((X.shape[0], len(self.loadings)))
        for start in range(0, len(sums) if sums.size else 0, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            sums[rows] = (self._sparse_loadings @ self.coordinates.of_rows(X[rows]).T).T
        kept = X[:, self.kept]
        if isinstance(X, np.ndarray):
            return np.hstack([np.where(np.isnan(kept), self.fills, kept), sums])
        kept.data = np.where(np.isnan(kept.data), self.fills[kept.indices], kept.data)
        features = hstack([kept, csr_array(sums)], format="csr")
        features.eliminate_zeros()
        features.sort_indices()
        return features

    def header(self, header: Header) -> Header:
        """What `features` holds for rows under this header, with the class last."""
        kept = [header.features[index] for index in self.kept.tolist()]
        kept = [_with_missing_label(*pair) for pair in zip(kept, self.fills.tolist(), strict=True)]
        sums = map(Attribute, self._sum_names(header))
        attributes = (*kept, *sums, header.attributes[header.class_index])
        return Header(header.relation, attributes, len(attributes) - 1)

    def of(self, rows: Rows) -> Rows:
        """These rows as the view shows them, in a data set of their own."""
        data = rows.data
        X, classes = self.features(data.X[rows.indices]), data.class_values[rows.indices]
        origin = Origin(weight_unit=data.origin.weight_unit)
        seen = Dataset(data.name, self.header(data.header), X, classes, rows.weights, origin=origin)
        return replace(rows, data=seen, indices=np.arange(len(rows)))

    def describe(self, header: Header) -> list[str]:
        """Lines for the kept attributes, each sum, and the numbers' bounds, in their own units."""
        lines = ["kept: " + ", ".join(header.features[index].name for index in self.kept)]
        names = self.coordinates.names(header.features)
        for name, loadings in zip(self._sum_names(header), self.loadings, strict=True):
            factors = loadings * self.coordinates.scales
            terms = [f"{factors[at]:.6g} {names[at]}" for at in np.flatnonzero(factors)]
            if constant := -factors @ self.coordinates.origins:
                terms.append(f"{constant:.6g}")
            signed = [f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in terms[1:]]
            lines.append(" ".join([name, "=", *terms[:1], *signed]))
        _, labels, _, origins, scales, lows, highs = self.coordinates
        bounds = [
            f"{names[i]} {origins[i] + lows[i] / scales[i]:.6g} to "
            f"{origins[i] + highs[i] / scales[i]:.6g}"
            for i in np.flatnonzero((labels == NO_LABEL) & (highs < _FURTHEST))
        ]
        return [*lines, "in sums: " + ", ".join(bounds)] if bounds else lines

    def _sum_names(self, header: Header) -> list[str]:
        names = [f"sum{number + 1}" for number in range(len(self.loadings))]
        return _unlike(names, [attribute.name for attribute in header.attributes])

    def to_json(self) -> dict[str, Any]:
        """Lists of numbers, from which `from_json` makes the very same view."""
        return {
            "kept": self.kept.tolist(),
            "fills": [None if np.isnan(fill) else fill for fill in self.fills.tolist()],
            "coordinates": {name: a.tolist() for name, a in self.coordinates._asdict().items()},
            "loadings": self.loadings.tolist(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "View":
        """The reverse of `to_json`."""
        bounds = np.full(len(stored["coordinates"]["scales"]), _FURTHEST)
        fields = {"lows": -bounds, "highs": bounds, **stored["coordinates"]}
        coordinates = Coordinates._make(
            np.array(fields[name], np.intp if name in ("attributes", "labels") else float)
            for name in Coordinates._fields
        )
        shape = len(stored["loadings"]), len(coordinates.attributes)
        loadings = np.array(stored["loadings"], float).reshape(shape)
        kept, fills = np.array(stored["kept"], np.intp), np.array(stored["fills"], float)
        return cls(kept, fills, coordinates, loadings)


def _with_missing_label(attribute: Attribute, fill: float) -> Attribute:
    if attribute.kind != "nominal" or fill < len(attribute.labels):
        return attribute
    return replace(attribute, labels=(*attribute.labels, *_unlike(["missing"], attribute.labels)))


def _unlike(names: list[str], taken: Sequence[str]) -> list[str]:
    """The names, each with as many underscores after it as keep them all from those taken."""
    while not set(names).isdisjoint(taken):
        names = [name + "_" for name in names]
    return names
