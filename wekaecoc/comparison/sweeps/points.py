"""The points of a sweep: every pairing of the values, with the schemes and the rows at each."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from wekaecoc.comparison.schemes import Entry, Given, with_shared_settings
from wekaecoc.comparison.sweeps.blanks import Values, blanks_in, filled
from wekaecoc.comparison.sweeps.hardship import Hardship
from wekaecoc.comparison.trials import Trials
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm.filters import Filters, checked
from wekaecoc.specs import BLANK
from wekaecoc.training.choice import Choice, candidates_of
from wekaecoc.training.scheme import Scheme, check_specs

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
class Point:
    """One comparison of a sweep. Without a sweep there is one point, which has no values."""

    values: Values
    hardship: Hardship
    entries: Mapping[str, Entry]
    trial_names: Mapping[str, str]
    """For each scheme, its name with the values that fill its blanks.

    Points that give it the same name and the same hardship share its trial.
    """

    def own(self, trials: Trials) -> Trials:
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
