"""How outputs become a class, and what else is requested for each row."""

from dataclasses import dataclass
from typing import Any

from wekaecoc.arrays import Floats
from wekaecoc.decoding import Decoder, Strategy
from wekaecoc.errors import argument, require, whole_number
from wekaecoc.prediction.reject import Rule
from wekaecoc.prediction.reject.hamming import HammingRule
from wekaecoc.prediction.scorer import Codebook, ScoredRows


def default_decoder(reject: str | Rule | None) -> str:
    """The decoder where none is named. Marrocco's rules are defined on Hamming distances."""
    kind = (
        Rule.members.get(reject.partition(":")[0].strip())
        if isinstance(reject, str)
        else type(reject)
    )
    return "hamming" if kind and issubclass(kind, HammingRule) else "likelihood"


@dataclass(frozen=True, eq=False)
class Policy:
    """The parts of a scheme that come after the dichotomizers."""

    decoder: Decoder
    strategy: Strategy
    rule: Rule | None = None
    temperature: float | None = None
    """What divides the logits, once it is calibrated."""
    costs: Floats | None = None
    """True classes by predicted ones: what each outcome costs."""
    least_cost: bool = False
    """Whether a row gets the class of least expected cost, in place of the decoder's."""
    scale: float | None = None
    """What turns distances into probabilities, where a stored model has fixed it."""

    def __post_init__(self) -> None:
        require(
            self.costs is not None or not self.least_cost,
            f"{argument('least_cost', True)} needs a cost matrix; give it with {argument('costs')}",
        )
        if self.rule:
            self.rule.check(self.decoder)

    @classmethod
    def of(
        cls, decoder: str | Decoder | None, strategy: str, reject: str | Rule | None
    ) -> "Policy":
        """From a scheme's specs."""
        rule = Rule.parse(reject) if reject else None
        return cls(Decoder.parse(decoder or default_decoder(rule)), Strategy.parse(strategy), rule)

    def settings(self) -> dict[str, Any]:
        """Its part of a result's or a model's record."""
        return {
            "decoder": str(self.decoder),
            "strategy": str(self.strategy),
            "reject": str(self.rule) if self.rule else None,
            "least_cost": self.least_cost,
            "costs": None if self.costs is None else self.costs.tolist(),
        }

    @property
    def rule_to_fit(self) -> Rule | None:
        """The rule, if training has yet to pick its thresholds."""
        return self.rule if self.rule and self.rule.needs_fit else None

    def scored(
        self, codebook: Codebook, answers: Floats, X: Floats | None, totals: Floats | None = None
    ) -> ScoredRows:
        """Full decoding of rows by columns by 2, before any reject. See `reads_features` for X."""
        winners, scores = codebook.score(answers, X, totals)
        costs = self.costs if self.least_cost else None
        return ScoredRows(codebook, answers, winners, scores, self.temperature, costs)


@dataclass(frozen=True)
class RequestedOutputs:
    """What is requested for each row, beyond its class. Any of them needs every column."""

    scores: bool = False
    """Every class's score."""
    probabilities: bool = False
    """Every class's probability."""
    outputs: bool = False
    """Every column's probability of +1."""
    top: int | None = None
    """So many of the best classes, in order."""
    certainty: bool = False
    """The score by which the reject rule judges the row."""


def checked_top(top: object, classes: int) -> int | None:
    """The argument `top`, if so many classes can be ranked."""
    count = None if top is None else whole_number(top, "top")
    require(
        count is None or 1 <= count <= classes,
        f"{argument('top')} takes a number of classes from 1 to {classes}",
    )
    return count
