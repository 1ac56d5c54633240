"""Warnings of results that are right by the formula, and useless. Each names a way out."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wekaecoc.decoding.decoder import Decoder, HardDecoder, learns
from wekaecoc.errors import DataWarning, argument
from wekaecoc.prediction.signs import Signs

_LEAST_ROWS = 10
"""Fewer rows than this say nothing of a scheme."""
_MANY_TIES = 1 / 5
"""Sound schemes tie too: J48 under `ovo` does on a tenth of glass's rows."""
_MANY_WINS = 1 / 10


@dataclass(frozen=True)
class Outcome:
    """A scheme's signs over a whole run, with the names that a warning needs."""

    signs: Signs
    decoder: Decoder
    code: str
    labels: Sequence[object]
    data: str = ""


def warn_of_doubts(outcomes: Iterable[Outcome], *, stacklevel: int, counts: bool = True) -> None:
    """Gives each warning once. Without `counts`, its words are the same on other folds."""
    messages = [
        f"{outcome.data}: {doubt}" if outcome.data else doubt
        for outcome in outcomes
        for doubt in _doubts(outcome, counts)
    ]
    for message in dict.fromkeys(messages):
        warnings.warn(message, DataWarning, stacklevel=stacklevel + 1)


def _doubts(outcome: Outcome, counts: bool) -> Iterator[str]:
    signs, decoder = outcome.signs, outcome.decoder
    # WEKA's decoders are there to give WEKA's results, whatever those are worth.
    if signs.rows < _LEAST_ROWS or str(decoder).startswith("weka-"):
        return

    def share(count: int, exact: bool = True) -> str:
        return f"{'at least ' * (not exact)}{count} of {signs.rows} rows" if counts else "many rows"

    scheme = f"under {outcome.code} with {decoder}"
    if signs.hopeless:
        yield (
            f"{scheme}, no class got any share of {share(signs.hopeless)}, which are left "
            "unclassified; have the decoder add a little to every share"
        )
    if isinstance(decoder, HardDecoder):
        if signs.tied_and_graded >= max(_LEAST_ROWS, _MANY_TIES * signs.rows):
            yield (
                f"{scheme}, a tie settled {share(signs.tied, signs.all_ties_seen)}, each for the "
                "first of the tied classes; the outputs are graded, so "
                f"{argument('decoder', 'exponential-loss')} would part them"
            )
    elif not (signs.graded or learns(decoder)):
        yield (
            "the learner answered only 0 or 1, so a soft decoder has no more to read than a hard "
            "one; have it give probabilities, as SMO does with -M"
        )

    for (number, rivals), won in signs.unopposed_wins.items():
        if won >= _MANY_WINS * signs.rows:
            names = ", ".join(f"'{outcome.labels[rival]}'" for rival in rivals)
            yield (
                f"{scheme}, the class '{outcome.labels[number]}' got {share(won)}, as its weight "
                f"lies on columns against {names}, with too few training rows ever to win; "
                f"choose another decoder, or drop any class that is empty"
                + f" with {argument('drop_empty_classes', True)}"
                * bool(outcome.data)
            )
