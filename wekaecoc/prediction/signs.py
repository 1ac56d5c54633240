"""Signs that a decoder has little to go on, counted as rows are decided.

They come from the outputs that were asked for anyway, so no count of evaluations changes.
`doubts.py` judges them.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding.outputs import is_graded
from wekaecoc.decoding.race import RaceResult
from wekaecoc.pickles import Lasting
from wekaecoc.prediction.scorer import ScoredRows, Scorer

_FIRST_LOOK = 16
"""So many rows nearly always show a graded output, if the learner gives any."""


@dataclass(frozen=True, eq=False)
class Signs(Lasting):
    """Counts of rows. They add up over chunks and folds."""

    rows: int = 0
    tied: int = 0
    """Those that are known to have got their class by a tie."""
    all_ties_seen: bool = True
    tied_and_graded: int = 0
    """Those of them that had a graded output: one that is neither 0 nor 1."""
    graded: bool = False
    """Whether any row had one."""
    unopposed_wins: Counter[tuple[int, tuple[int, ...]]] = field(default_factory=Counter)
    """The rows that went to each of `Scorer.unopposed`, by that class and its absent rivals."""
    hopeless: int = 0
    """Those in which the decoder gave no class any share."""

    def __add__(self, other: "Signs") -> "Signs":
        return Signs(
            self.rows + other.rows,
            self.tied + other.tied,
            self.all_ties_seen and other.all_ties_seen,
            self.tied_and_graded + other.tied_and_graded,
            self.graded or other.graded,
            self.unopposed_wins + other.unopposed_wins,
            self.hopeless + other.hopeless,
        )


def _unopposed_wins(scorer: Scorer, classes: Ints) -> Counter[tuple[int, tuple[int, ...]]]:
    """A class counts only where it gets over twice its share of the training rows."""
    wins: Counter[tuple[int, tuple[int, ...]]] = Counter()
    weights = scorer.training.class_weights
    for number, rivals in scorer.unopposed.items():
        won = int(np.count_nonzero(classes == number))
        if won / len(classes) > 2 * weights[number] / weights.sum():
            wins[number, rivals] = won
    return wins


def signs_in_full(decoded: ScoredRows, classes: Ints) -> Signs:
    """The signs of rows that evaluated every column, and ended with these classes."""
    scorer, scores, winners = decoded.scorer, decoded.scores, decoded.winners
    tolerance = 0 if scorer.gives_distribution else scorer.cell_costs.tolerance
    level = scores >= scores[np.arange(len(scores)), winners, None] - tolerance
    tied = np.flatnonzero(_several(level) & (classes == winners) & (classes >= 0))

    def graded(answers: Floats) -> int:
        return int(np.count_nonzero(is_graded(answers) @ scorer.cell_costs.two_sided))

    answers = decoded.answers
    tied_and_graded = graded(answers.take(tied, axis=0)) if len(tied) else 0
    return Signs(
        len(classes),
        len(tied),
        True,
        tied_and_graded,
        bool(tied_and_graded or graded(answers[:_FIRST_LOOK]) or graded(answers)),
        _unopposed_wins(scorer, classes),
        int(np.count_nonzero(winners < 0)),
    )


def _several(flags: Flags) -> Flags:
    """Whether each row has two flags or more. A product is faster than a sum along short rows."""
    return np.asarray(flags @ np.ones(flags.shape[1], np.float32) > 1)


def signs_of_race(scorer: Scorer, result: RaceResult, proves_ties: bool) -> Signs:
    """The signs of rows that stopped early, under a strategy that `proves_ties` or does not."""
    return Signs(
        len(result.classes),
        int(result.tied.sum()),
        proves_ties and not scorer.cell_costs.by_distribution,
        int(result.graded[result.tied].sum()),
        bool(result.graded.any()),
        _unopposed_wins(scorer, scorer.class_numbers(result.classes)),
    )
