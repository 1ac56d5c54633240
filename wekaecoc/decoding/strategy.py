"""What a strategy is: a choice of which outputs to evaluate. The plainest evaluates them all."""

from typing import ClassVar

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.decoding.cell_costs import CellCosts
from wekaecoc.decoding.outputs import Outputs
from wekaecoc.decoding.race import Race, RaceResult
from wekaecoc.specs import Named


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
    example: ClassVar[str] = ""
    """Arguments under which it agrees with full decoding, for the generic tests."""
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
