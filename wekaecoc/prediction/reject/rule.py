"""What a reject rule is: fitted on held-out rows if it needs to be, then applied."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.decoding import Decoder
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.errors import require
from wekaecoc.prediction.scorer import ScoredRows
from wekaecoc.specs import Named

HELD_BACK_FOLDS = 4
"""A rule that holds rows back gets one of this many stratified folds."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows of known class, decoded by dichotomizers that were not trained on them."""

    decoded: ScoredRows
    true_classes: Ints
    weights: Floats


Verdict = tuple[Ints, str | NDArray[Any]]
"""Each row's class, or -1 if it is rejected; and the word for why, for all rows or for each."""


class Rule(Named):
    """When to give no answer.

    A subclass defines `rejects`, and is given as an object. If it sets `name`, a spec finds it
    too, with its dataclass fields as the arguments. One that learns a threshold defines `fit`.

    Examples
    --------
    >>> class Doubt(wekaecoc.Rule):
    ...     def rejects(self, decoded):
    ...         return decoded.probabilities.max(axis=1) < 0.7
    >>> outputs = [[0.9, 0.2, 0.1], [0.6, 0.1, 0.7]]
    >>> wekaecoc.decode(outputs, 2 * np.eye(3) - 1, reject=Doubt()).classes
    array([ 0, -1])
    """

    family = "reject rule"
    holds_back: ClassVar[bool] = False
    """Whether `fit` gets a quarter of the training rows that the model never trains on.

    Otherwise it gets every training row once, from the models of three inner folds.
    """

    @property
    def needs_fit(self) -> bool:
        """Whether `fit` must come before `apply`. By default, whether the class defines it."""
        return type(self).fit is not Rule.fit

    @property
    def ceiling(self) -> float | None:
        """The least distance from which it rejects, if that is all that it looks at.

        Such a rule lets a strategy stop early.
        """
        return None

    @property
    def price(self) -> float | None:
        """What a reject costs beside an error, if the rule says. Reports then give the cost."""
        return None

    def check(self, decoder: Decoder) -> None:
        """Raises an InputError for a decoder that this rule is not defined for."""

    def fit(self, held_out: Sequence[HeldOut]) -> "Rule":
        """The rule to apply, chosen on held-out training rows, which come a part per inner fold."""
        return self

    def fitted(self, held_out: Sequence[HeldOut]) -> "Rule":
        """What `fit` makes of a copy, so that no fold can change another's rule."""
        rule = copy.deepcopy(self).fit(held_out)
        require(isinstance(rule, Rule), f"the fit of rule '{self}' must return the rule to apply")
        return rule

    def rejects(self, decoded: ScoredRows) -> Flags:
        """The rows that get no answer."""
        raise NotImplementedError

    def apply(self, decoded: ScoredRows) -> Verdict:
        """Each row's class, or why it gets none."""
        rejected = self.rejects(decoded)
        return np.where(rejected, NO_CLASS, decoded.predicted_classes), self.name

    def certainty(self, decoded: ScoredRows) -> Floats:
        """Each row's score, where the lowest are rejected first. By default, its best class's."""
        return np.asarray(decoded.scores.max(axis=1))

    def explain(self, fitted: Sequence["Rule"]) -> str:
        """What a report should say of the rules that `fit` gave, one for each fold."""
        return ""

    def shortfall(self, fitted: Sequence["Rule"]) -> str:
        """A warning, if those rules cannot do what was asked."""
        return ""
