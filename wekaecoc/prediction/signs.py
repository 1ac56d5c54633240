"""Signs that a decoder has little to go on, counted as rows are decided.

They come from the outputs that were asked for anyway, so no count of evaluations changes.
`doubts.py` judges them.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding import Outputs, ScoringDecoder
from wekaecoc.decoding.race import Race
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

    def __add__(self, other: "Signs") -> "Signs":
        return Signs(
            self.rows + other.rows,
            self.tied + other.tied,
            self.all_ties_seen and other.all_ties_seen,
            self.tied_and_graded + other.tied_and_graded,
            self.graded or other.graded,
            self.unopposed_wins + other.unopposed_wins,
        )


def _is_graded(answers: Floats) -> Flags:
    return np.asarray((answers[..., 0] > 0) & (answers[..., 1] > 0))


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
    tolerance = 0 if isinstance(scorer.decoder, ScoringDecoder) else scorer.cell_costs.tolerance
    level = scores >= scores[np.arange(len(scores)), winners, None] - tolerance
    tied = np.flatnonzero(_several(level) & (classes == winners) & (classes >= 0))

    def graded(answers: Floats) -> int:
        return int(np.count_nonzero(_is_graded(answers) @ scorer.two_sided))

    answers = decoded.answers
    tied_and_graded = graded(answers.take(tied, axis=0)) if len(tied) else 0
    return Signs(
        len(classes),
        len(tied),
        True,
        tied_and_graded,
        bool(tied_and_graded or graded(answers[:_FIRST_LOOK]) or graded(answers)),
        _unopposed_wins(scorer, classes),
    )


def _several(flags: Flags) -> Flags:
    """Whether each row has two flags or more. A product is faster than a sum along short rows."""
    return np.asarray(flags @ np.ones(flags.shape[1], np.float32) > 1)


class WatchedOutputs:
    """`Outputs` for a race over consecutive rows, which note the rows that get a graded answer."""

    def __init__(self, outputs: Outputs, scorer: Scorer, rows: Ints) -> None:
        self._outputs, self._scorer, self._first = outputs, scorer, rows[0]
        self._graded = np.zeros(len(rows), bool)
        self._watching = True

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        answers = self._outputs(rows, columns)
        if self._watching:
            graded = _is_graded(answers) & self._scorer.two_sided.take(columns)
            self._graded[rows[graded] - self._first] = True
            self._watching = not self._graded.all()
        return answers

    def signs(self, race: Race, proves_ties: bool) -> Signs:
        """The signs, once the race is over. See `_known_ties` for `proves_ties`."""
        tied = _known_ties(race, proves_ties)
        return Signs(
            len(self._graded),
            len(tied),
            proves_ties and not race.costs.by_distribution,
            int(self._graded[tied].sum()),
            bool(self._graded.any()),
            _unopposed_wins(self._scorer, self._scorer.class_numbers(race.predicted_classes)),
        )


def _known_ties(race: Race, proves_ties: bool) -> Ints:
    """The rows where a rival is level with the winner, and no open column could part them.

    QuickECOC proves ties: among level classes it tries the last first, and stops early only on a
    strict lead. Other strategies stop once a rival can at best draw, so some ties stay unseen.
    """
    costs, winners = race.costs, race.predicted_classes
    own = costs.distances(race.lower)[np.arange(len(winners)), winners, None]
    level = costs.least_distances(race.lower) <= own
    rows = np.flatnonzero(_several(level) & (winners >= 0))
    if proves_ties or not len(rows):
        return rows
    each, level, winners = np.arange(len(rows)), level[rows], winners[rows]
    level[each, winners] = False
    rivals = level.argmax(axis=1)
    # The winner cannot fall behind, or the row would not have ended. Can the rival?
    return np.asarray(rows[race.layout.swing(race.open, rows, rivals, winners) == 0])
