"""The points of a sweep: every pairing of the values, with the schemes and the rows at each."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from wekaecoc.comparison.placeholders import Values, blanks_in, filled
from wekaecoc.comparison.schemes import Entry, Given, with_shared_settings
from wekaecoc.data.rows import Rows, Split
from wekaecoc.errors import InputError, argument, require
from wekaecoc.evaluation.splits import Splits
from wekaecoc.jvm.filters import Filters, checked
from wekaecoc.specs import BLANK
from wekaecoc.training.choice import Choice, candidates_of
from wekaecoc.training.scheme import Scheme, check_specs

if TYPE_CHECKING:
    from wekaecoc.comparison.trials import Trials

Over = Mapping[str, Sequence[str | float]]
"""By name, the values at which a comparison is repeated."""

MOST_POINTS = 1000
_SHARES = {"noise": "from 0 to 1", "rows": "above 0, and up to 1"}


def spelt(values: Values) -> str:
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
        BLANK.fullmatch(f"{{{name}}}") and name not in ("data", "scheme"),
        f"{argument('over')} cannot sweep '{name}'; give noise, rows, or the name of a blank",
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


@dataclass(frozen=True)
class Hardship:
    """What is done to each split's training rows, before any scheme sees them."""

    noise: float = 0
    """The share of them that get another class."""
    rows: float = 1
    """The share of them that is kept."""

    def size(self, rows: int) -> int:
        """How many of so many training rows are kept."""
        return max(1, _part(self.rows, rows))

    def applied(self, splits: Splits, seed: int) -> Splits:
        """The same splits, whose changes depend on the seed and the fold's number alone."""

        def harder(number: int, split: Split) -> Split:
            sampling, mislabelling = np.random.default_rng([seed % 2**64, number]).spawn(2)
            train = sampled(split.train, self.size(len(split.train)), sampling)
            return Split(mislabelled(train, self.noise, mislabelling), split.test)

        return replace(splits, make=lambda: map(harder, count(1), splits))


@dataclass(frozen=True)
class Point:
    """One comparison of a sweep. Without a sweep there is one point, which has no values."""

    values: Values
    hardship: Hardship
    entries: Mapping[str, Entry]
    trial_names: Mapping[str, str]
    """For each scheme, its name with the values that fill its blanks.

    Points that give it the same name and the same hardship share its trial.
    """

    def own(self, trials: "Trials") -> "Trials":
        """This point's part of all that ran under its hardship, by the schemes' plain names."""
        by_scheme = {name: trials.by_scheme[full] for name, full in self.trial_names.items()}
        return replace(trials, by_scheme=by_scheme)


def make_points(
    over: Over, schemes: Mapping[str, Given], filters: Filters, **shared: Any
) -> list[Point]:
    """Fills and checks every scheme at every point, so that none is refused late in a long run.

    `filters` and `shared` are what the comparison sets for all its schemes.
    """
    blanks = {name: blanks_in(scheme) | blanks_in(filters) for name, scheme in schemes.items()}
    for name in over:
        require(
            name in _SHARES or any(name in own for own in blanks.values()),
            f"{argument('over')} names {name}, but no scheme has the blank {{{name}}}; "
            f"write one, as in random:{{{name}}}, or sweep noise or rows",
        )

    def entry(name: str, values: Values) -> Entry:
        try:
            scheme = filled(schemes[name], values)
            for one in candidates_of(scheme) if isinstance(scheme, Scheme | Choice) else ():
                check_specs(one)
            return with_shared_settings(scheme, filters=checked(filled(filters, values)), **shared)
        except InputError as error:
            for left in sorted(blanks[name] - set(over)):
                advice = f"give values for the blank {{{left}}} with {argument('over')}"
                raise InputError(f"{error}; {advice}") from None
            raise

    points, made = [], dict[str, Entry]()
    for pairing in itertools.product(*over.values()):
        values, full_names = dict(zip(over, pairing, strict=True)), {}
        for name in schemes:
            own = {key: value for key, value in values.items() if key in blanks[name]}
            full = full_names[name] = f"{name} at {spelt(own)}" if own else name
            require(full == name or full not in schemes, f"two schemes have the name '{full}'")
            if full not in made:
                made[full] = entry(name, own)
        hardship = Hardship(**{name: float(values[name]) for name in _SHARES if name in values})
        entries = {name: made[full] for name, full in full_names.items()}
        points.append(Point(values, hardship, entries, full_names))
    return points


def every_entry(points: Iterable[Point]) -> dict[str, Entry]:
    """All that these points run, each once, by its trial's name."""
    return {full: p.entries[name] for p in points for name, full in p.trial_names.items()}


def _part(share: float, whole: int) -> int:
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
    numbers = rng.permutation(np.unique(rows.labelled().numbers))
    present, places = np.unique(rows.data.true_classes[numbers], return_inverse=True)
    wrong = _part(share, len(numbers))
    if not wrong or len(present) < 2:
        return rows
    others = present[(places + rng.integers(1, len(present), len(numbers))) % len(present)]
    classes = rows.data.class_values.copy()
    classes[numbers[:wrong]] = others[:wrong]
    return replace(rows, data=replace(rows.data, class_values=classes))
