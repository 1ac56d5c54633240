"""Sweeps: a comparison repeated at several values of label noise, sample size or a placeholder."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from wekaecoc.comparison.schemes import (
    Entry,
    Given,
    Values,
    filled,
    placeholders_in,
    with_shared_settings,
)
from wekaecoc.data.rows import Rows, Split
from wekaecoc.errors import InputError, argument, require
from wekaecoc.evaluation.splits import Splits
from wekaecoc.jvm.filters import Filters, checked
from wekaecoc.specs import PLACEHOLDER
from wekaecoc.training.choice import Choice, candidates_of
from wekaecoc.training.scheme import Scheme, check_specs

Over = Mapping[str, Sequence[str | float]]
"""By name, the values at which a comparison is repeated."""

MOST_POINTS = 1000
_SHARES = {"noise": "from 0 to 1", "rows": "above 0, and up to 1"}


def spelt(values: Mapping[str, object]) -> str:
    """Such as "n=10, noise=0.2"."""
    return ", ".join(f"{name}={value}" for name, value in values.items())


def checked_over(over: object) -> Over:
    """The argument `over`, with each name's values as a list of Python's numbers and texts."""
    if not isinstance(over, Mapping | None):
        raise InputError(f"{argument('over')} takes values by name, as in {{'noise': [0, 0.2]}}")
    values = {name: _checked_values(name, given) for name, given in (over or {}).items()}
    require(
        math.prod(map(len, values.values())) <= MOST_POINTS,
        f"{argument('over')} asks for more than {MOST_POINTS:,} combinations of values, which is "
        "the limit; give fewer values, or split the sweep",
    )
    return values


def _checked_values(name: str, given: Any) -> list[str | float]:
    require(
        PLACEHOLDER.fullmatch(f"{{{name}}}") and name not in ("data", "scheme"),
        f"{argument('over')} cannot sweep '{name}'; give noise, rows, or the name of a placeholder",
    )
    is_list = np.iterable(given) and not isinstance(given, str)
    first = itertools.islice(given if is_list else [], MOST_POINTS + 1)  # It may be endless.
    values = [v.item() if isinstance(v, np.generic) else v for v in first]
    require(
        values and all(_is_number(v) or (v != "" and isinstance(v, str | bool)) for v in values),
        f"{argument('over')} needs a list of numbers or words for {name}",
    )
    require(len(set(values)) == len(values), f"{argument('over')} repeats a value of {name}")
    for value in values if name in _SHARES else ():
        require(
            _is_number(value) and 0 <= value <= 1 and (value or name == "noise"),
            f"{name} is a share {_SHARES[name]}, such as 0.2, and not {value}",
        )
    return values


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True, eq=False)
class Point:
    """One combination of a sweep's values. Without a sweep there is one point, with no values."""

    values: Values
    schemes: Mapping[str, Entry]
    """By name, with their placeholders filled."""
    full_names: Mapping[str, str]
    """Each scheme's name with the values of its own placeholders, as in "random:{n} at n=10".

    A scheme is run once for all the points that have the same full name and training rows.
    """

    def __str__(self) -> str:
        return spelt(self.values)

    @property
    def noise_and_rows(self) -> tuple[float, float]:
        """The share of training labels that is changed, and the share of rows that is kept."""
        return float(self.values.get("noise", 0)), float(self.values.get("rows", 1))

    def sample_size(self, rows: int) -> int:
        """How many of so many training rows are kept."""
        return max(1, _share_of(self.noise_and_rows[1], rows))

    def degraded(self, splits: Splits, seed: int) -> Splits:
        """The splits with their training rows subsampled and mislabelled. Test rows stay.

        The changes depend only on the seed and the fold's number.
        """

        def changed(number: int, split: Split) -> Split:
            sampling, mislabelling = np.random.default_rng([seed % 2**64, number]).spawn(2)
            train = sampled(split.train, self.sample_size(len(split.train)), sampling)
            return Split(mislabelled(train, self.noise_and_rows[0], mislabelling), split.test)

        return replace(splits, make=lambda: map(changed, itertools.count(1), splits))


def make_points(
    over: Over, schemes: Mapping[str, Given], filters: Filters, **shared: Any
) -> list[Point]:
    """Fills and checks every scheme at every point, so that none is refused late in a long run.

    `filters` and `shared` are what the comparison sets for all its schemes.
    """
    placeholders = {
        name: placeholders_in(scheme) | placeholders_in(filters) for name, scheme in schemes.items()
    }
    for name in over:
        require(
            name in _SHARES or any(name in own for own in placeholders.values()),
            f"{argument('over')} names {name}, but no scheme has the placeholder {{{name}}}; "
            f"write one, as in random:{{{name}}}, or sweep noise or rows",
        )

    def entry(name: str, values: Values) -> Entry:
        try:
            scheme = filled(schemes[name], values)
            for one in candidates_of(scheme) if isinstance(scheme, Scheme | Choice) else ():
                check_specs(one)
            return with_shared_settings(scheme, filters=checked(filled(filters, values)), **shared)
        except InputError as error:
            for left in sorted(placeholders[name] - set(over)):
                advice = f"give values for the placeholder {{{left}}} with {argument('over')}"
                raise InputError(f"{error}; {advice}") from None
            raise

    points, made = [], dict[str, Entry]()
    for pairing in itertools.product(*over.values()):
        values, full_names = dict(zip(over, pairing, strict=True)), {}
        for name in schemes:
            own = {key: value for key, value in values.items() if key in placeholders[name]}
            full = full_names[name] = f"{name} at {spelt(own)}" if own else name
            require(full == name or full not in schemes, f"two schemes have the name '{full}'")
            if full not in made:
                made[full] = entry(name, own)
        entries = {name: made[full] for name, full in full_names.items()}
        points.append(Point(values, entries, full_names))
    return points


def schemes_at(points: Iterable[Point]) -> dict[str, Entry]:
    """Every distinct scheme of these points, by its full name."""
    return {full: p.schemes[name] for p in points for name, full in p.full_names.items()}


def by_training_rows(points: Iterable[Point]) -> list[list[Point]]:
    """The points in groups that have the same label noise and the same sample of rows."""
    groups: dict[tuple[float, float], list[Point]] = {}
    for point in points:
        groups.setdefault(point.noise_and_rows, []).append(point)
    return list(groups.values())


def _share_of(share: float, whole: int) -> int:
    return int(share * whole + 0.5)


def sampled(rows: Rows, size: int, rng: np.random.Generator) -> Rows:
    """A stratified sample, in the rows' own order. It lies inside any larger one."""
    if size == len(rows):
        return rows
    shuffled = rng.permutation(len(rows))
    classes = rows.true_classes[shuffled]
    # Each class's rows are spread evenly from 0 to 1, and those that stand lowest are taken.
    standing = np.empty(len(rows))
    for own in (classes == c for c in np.unique(classes)):
        standing[own] = (np.arange(own.sum()) + 0.5) / own.sum()
    order = shuffled[np.argsort(standing, kind="stable")]
    return rows.take(np.sort(order[:size]))


def mislabelled(rows: Rows, share: float, rng: np.random.Generator) -> Rows:
    """The rows in a copy of their data set, where a share of them have another class.

    It is drawn evenly from the other classes that these rows have. A greater share makes the same
    changes, and more. The copy has a digest of its own, so no cache takes it for the clean rows.
    """
    numbers = rng.permutation(np.unique(rows.labelled().indices))
    present, indices = np.unique(rows.data.true_classes[numbers], return_inverse=True)
    wrong = _share_of(share, len(numbers))
    if not wrong or len(present) < 2:
        return rows
    others = present[(indices + rng.integers(1, len(present), len(numbers))) % len(present)]
    classes = rows.data.class_values.copy()
    classes[numbers[:wrong]] = others[:wrong]
    return replace(rows, data=replace(rows.data, class_values=classes))
