"""What a strategy is: a choice of which outputs to evaluate. The plainest evaluates them all.

Every strategy runs a `Race`, which holds the bounds on each class's distance. Here k counts
classes, and n columns. `cells.py` explains excess, cost range and margin change.
"""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.cell_costs import NO_CLASS, CellCosts
from wekaecoc.decoding.layouts import Layout
from wekaecoc.decoding.outputs import Outputs
from wekaecoc.specs import Named

_COSTS_AT_ONCE = 1 << 15


class RaceResult(NamedTuple):
    """How some rows ended. Each array has an entry for each row."""

    classes: Ints
    evaluations: Ints

    @classmethod
    def joined(
        cls, parts: Iterable["RaceResult"], order: Ints | slice = slice(None)
    ) -> "RaceResult":
        """The rows of several results, end to end, and then taken in this order."""
        return cls._make(np.concatenate(arrays)[order] for arrays in zip(*parts, strict=True))


class Race:
    """Some rows, part way through decoding. Strategies number them from zero.

    A strategy calls `evaluate` until it has called `finish` or `settle` on every row. The methods
    take m of the rows, and most take a *favourite* for each: the class that it hopes to prove the
    nearest. The other classes are its *rivals*.

    Parameters
    ----------
    costs : CellCosts
    outputs : Outputs
        Evaluates pairs of row and column.
    rows : array of int
        The numbers by which `outputs` knows the rows.
    ceiling : float, default inf
        A row whose least distance reaches this gets no class.
    """

    def __init__(
        self, costs: CellCosts, outputs: Outputs, rows: Ints, ceiling: float = np.inf
    ) -> None:
        self.costs, self.ceiling = costs, ceiling
        self.layout = Layout.of(costs)
        self._outputs, self._rows = outputs, rows
        count, columns = len(rows), costs.code.columns
        self.lower = np.tile(costs.floor, (count, 1))
        """Rows by k: the totals, with every unevaluated column at its cheapest."""
        self.unevaluated = np.ones((count, columns), bool)
        """Rows by n: the columns not yet evaluated."""
        self.running = np.ones(count, bool)
        self.predicted_classes = np.full(count, NO_CLASS)
        self._answers = np.empty((count, columns, 2) if costs.by_distribution else 0)

    @property
    def evaluations(self) -> Ints:
        """How many columns each row has evaluated."""
        return np.asarray(np.count_nonzero(~self.unevaluated, axis=1))

    def evaluate(self, rows: Ints, columns: Ints) -> Floats:
        """Evaluates m new pairs of row and column, sorted by row. Returns m by 2 answers."""
        answers = self._outputs(self._rows[rows], columns)
        self.unevaluated[rows, columns] = False
        if self.costs.by_distribution:
            self._answers[rows, columns] = answers
        step = max(1, _COSTS_AT_ONCE // self.costs.code.class_count)
        for first in range(0, len(rows), step):
            part = slice(first, first + step)
            self.layout.add_excess(self.lower, rows[part], columns[part], answers[part])
        return answers

    def upper(self, rows: Ints, favourites: Ints) -> Floats:
        """m: the greatest distance that each favourite can end with."""
        each, totals = np.arange(len(rows)), self.lower.take(rows, axis=0)
        totals[each, favourites] += self.layout.pending(self.unevaluated, rows, favourites)
        return self.costs.distances(totals)[each, favourites]

    def margin_changes(self, rows: Ints, favourites: Ints) -> Floats:
        """m by k: how far the unevaluated columns can move each favourite behind each rival."""
        return self.layout.margin_changes(self.unevaluated, rows, favourites)

    def beaten(
        self, rows: Ints, favourites: Ints, margin_changes: Floats, *, ties: bool = False
    ) -> Flags:
        """m by k: the rivals that can no longer win against each favourite, and the favourite.

        With `ties`, that includes the higher classes that can at best draw.
        """
        costs, lower, each = self.costs, self.lower.take(rows, axis=0), np.arange(len(rows))
        sure_lead = lower - (lower[each, favourites][:, None] + margin_changes)
        beaten = sure_lead > costs.tolerance
        may_draw: Flags | bool = False
        if ties and not costs.by_distribution:
            may_draw = np.arange(costs.code.class_count) > favourites[:, None]
            beaten |= may_draw & (sure_lead >= 0)
        if not costs.plain:  # A lead in totals may be none in distances, so compare those too.
            upper = self.upper(rows, favourites)
            beaten &= costs.comparable(favourites, upper)
            beaten |= costs.least_distances(lower) > upper[:, None]
            beaten |= may_draw & (costs.distances(lower) >= upper[:, None])
        beaten[each, favourites] = True
        return np.asarray(beaten)

    def won(self, rows: Ints, favourites: Ints, *, ties: bool = False) -> Flags:
        """m: whether each favourite has beaten all its rivals."""
        margin_changes = self.margin_changes(rows, favourites)
        return np.asarray(self.beaten(rows, favourites, margin_changes, ties=ties).all(axis=1))

    def may_have_beaten(self, rows: Ints, favourites: Ints, rivals: Ints) -> Flags:
        """m: a cheap test against one rival, which `beaten` without `ties` cannot pass alone."""
        costs = self.costs
        lead = self.lower[rows, rivals] - self.lower[rows, favourites] - costs.tolerance
        possible = lead > 0
        if len(ahead := possible.nonzero()[0]):
            margin_change = self.layout.margin_change(
                self.unevaluated, rows[ahead], favourites[ahead], rivals[ahead]
            )
            possible[ahead] = lead[ahead] > margin_change
        if not costs.plain:
            least = costs.least_distances(self.lower.take(rows, axis=0))
            possible |= least[np.arange(len(rows)), rivals] > self.upper(rows, favourites)
        return np.asarray(possible)

    def finish(self, rows: Ints, favourites: Ints, won: Flags) -> Flags:
        """Ends the rows that are won and clear of the ceiling, or over it. Returns those left."""
        ended = won
        if self.ceiling < np.inf:
            won = won.copy()
            won[won] = self.upper(rows[won], favourites[won]) < self.ceiling
            ended = won | (self.costs.distances(self.lower[rows]).min(axis=1) >= self.ceiling)
        if ended.any():
            self.predicted_classes[rows[won]] = favourites[won]
            self.running[rows[ended]] = False
        return ~ended

    def settle(self, rows: Ints) -> None:
        """Ends rows by full decoding, evaluating all that is still unevaluated."""
        if not len(rows):
            return
        at, columns = np.nonzero(self.unevaluated[rows])
        if len(at):
            self.evaluate(rows[at], columns)
        if self.costs.by_distribution:
            winners = self.costs.decide(self._answers[rows])[0]
        else:
            winners = self.costs.nearest(self.lower[rows])
        self.finish(rows, winners, np.ones(len(rows), bool))


class Strategy(Named):
    """Chooses which outputs to evaluate, until every row's class is known.

    A subclass defines `run`, and sets `name` to be found by a spec.

    Attributes
    ----------
    stops_early : bool
        Whether it can leave any column out.

    Examples
    --------
    >>> str(Strategy.parse("sample:0.01")), Strategy.parse("full").stops_early
    ('sample:0.01', False)
    """

    family = "strategy"
    stops_early: ClassVar[bool] = True

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Evaluates columns until no row of the race is running.

        Parameters
        ----------
        race : Race
            The rows, with bounds on their distances. It records their classes and evaluations.
        rng : numpy.random.Generator
            The only source of randomness that a strategy may use.
        """
        raise NotImplementedError

    def chosen(self, costs: CellCosts, ceiling: float) -> "Strategy":
        """The strategy that does the work: this one, unless it only picks among others.

        Parameters
        ----------
        costs : CellCosts
        ceiling : float
            A row whose least distance reaches this gets no class.

        Returns
        -------
        Strategy
        """
        return self

    def decode(
        self,
        costs: CellCosts,
        outputs: Outputs,
        rows: Ints,
        ceiling: float,
        rng: np.random.Generator,
    ) -> RaceResult:
        """Races some rows to their end. The arguments are those of a `Race`."""
        race = Race(costs, outputs, rows, ceiling)
        self.run(race, rng)
        return RaceResult(race.predicted_classes, race.evaluations)


class Full(Strategy):
    """Asks every column: the fastest with small trees.

    Examples
    --------
    >>> wekaecoc.decode(np.ones((1, 10)), wekaecoc.make_code("ovo", 5), strategy="full").evaluations
    array([10])
    """

    name = "full"
    stops_early = False

    def run(self, race: Race, rng: np.random.Generator) -> None:
        """Ends every running row. See `Strategy.run`."""
        race.settle(np.flatnonzero(race.running))
