"""A diagnosis in words. Each sentence gives the figures that it rests on."""

from collections.abc import Sequence

import numpy as np

from wekaecoc.decoding.decoders.bradley_terry import Rough
from wekaecoc.evaluation.diagnosis.measures import Lengths, Measures

ROUGH_LENGTHS = (
    "Accuracy with part of the code is an estimate: there, bradley-terry stops after "
    f"{Rough.updates} updates, and has as few as half the random draws."
)
_WORTH_HAVING = 0.01
"""A gain in accuracy of this much, from the code's second half, shows that length still pays."""
_CORRECTS_ONE = 3
"""It takes this many columns between two classes to outvote one error."""


def _count(value: float, thing: str) -> str:
    number = f"{value:,.1f}".removesuffix(".0")
    return f"{number} {thing}{'' if number == '1' else 's'}"


def _near_half(lengths: Lengths) -> int:
    """The place of the length that is nearest to half the code's."""
    return int(np.abs(lengths.columns - lengths.columns[-1] / 2).argmin())


def _limit(measures: Measures) -> str:
    """What limits the code most."""
    causes, lengths = measures.causes, measures.lengths
    if causes is None:
        return "No row was given another class than its own, so these rows show no limit."
    if lengths.columns[-1] == 1:
        return "The limit is the learner: with one column, the code has nothing to correct."
    if causes.overruled + causes.tied > 0.5:
        return (
            "The main limit is the decoding: in most errors, the columns that part the true class "
            "from the chosen one were right at least as often as wrong. Try another decoder, or a "
            "code with more columns between the classes."
        )
    if causes.parting < _CORRECTS_ONE:
        return (
            "The main limit is the code's distance: the classes that are confused have "
            f"{_count(causes.parting, 'column')} between them on average, too few to outvote one "
            "wrong answer. Try a code with more, such as dense or sparse."
        )
    if lengths.random[-1] - lengths.random[_near_half(lengths)] >= _WORTH_HAVING:
        return (
            "Length still limits this code: accuracy rises through its second half. A longer "
            "code, if these classes allow one, may do better."
        )
    return (
        "The main limit is the dichotomizers, which fail on the same rows. More columns like these "
        "will add little: try another learner."
    )


def _columns(measures: Measures) -> str:
    columns, lengths = measures.columns, measures.lengths
    size = _count(lengths.columns[-1], "column") + " on average" * measures.varies
    text = f"Accuracy is {lengths.first[-1]:.1%} with {size}."
    if (judged := columns.two_sided).any():
        mean = np.average(columns.errors[judged], weights=columns.folds[judged])
        text += f" A column errs on {mean:.1%} of its held-out rows, on average."
    if (correlation := measures.mean_correlation) is not None:
        text += (
            f" Two columns' errors have a mean correlation of {correlation:.2f}; the nearer to 0, "
            "the more a code can correct."
        )
    return text


def _errors(measures: Measures, labels: Sequence[str]) -> str:
    causes, pairs = measures.causes, measures.pairs
    if causes is None:
        return ""
    return (
        f"The most confused classes are {labels[pairs.first[0]]} and {labels[pairs.second[0]]}, "
        f"with {pairs.confused[0] / pairs.confused.sum():.0%} of the errors and "
        f"{_count(pairs.parting[0], 'column')} between them. The columns between the true class "
        f"and the chosen one were mostly wrong in {causes.outvoted:.0%} of all errors, evenly "
        f"split in {causes.tied:.0%}, and mostly right in {causes.overruled:.0%}."
    )


def _length(lengths: Lengths) -> str:
    if len(lengths.columns) < 2:
        return ""
    half = min(_near_half(lengths), len(lengths.columns) - 2)
    return (
        f"With {_count(lengths.columns[half], 'column')} drawn at random, accuracy is "
        f"{lengths.random[half]:.1%}."
    ) + f" {ROUGH_LENGTHS}" * lengths.is_rough


def findings(measures: Measures, labels: Sequence[str]) -> list[str]:
    """A few sentences: first what limits the code, and then the evidence."""
    found = [_limit(measures), _columns(measures), _errors(measures, labels)]
    return [text for text in [*found, _length(measures.lengths)] if text]
