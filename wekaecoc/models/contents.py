"""What a model holds, as values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding import Decoder, Outputs, TrainingSummary
from wekaecoc.errors import InputError, argument
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.weka.ensemble import Ensemble
from wekaecoc.models.check import outputs_on
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.reject import Rule


@dataclass(frozen=True, eq=False)
class Contents:
    """A fitted scheme with its training header, and what checks it after loading."""

    header: Dataset
    code: Code
    training: TrainingSummary
    ensemble: Ensemble
    filter: FittedFilter | None
    """What rows go through on their way to the ensemble."""
    policy: Policy
    """As it was fitted."""
    chosen_by: Rule | None
    """The rule that was asked for, if training turned it into the policy's."""
    class_weights: Floats
    """Of all the rows that training was given."""
    seed: int
    check_rows: Floats
    settings: Mapping[str, Any]
    """How it was made, for the record."""
    versions: Mapping[str, str]

    def outputs(self, rows: WekaRows, threads: int) -> Outputs:
        """The dichotomizers' answers about rows that have the training header."""
        return self.ensemble.outputs(self.filter.apply(rows) if self.filter else rows, threads)

    def check_outputs(self) -> Floats:
        return outputs_on(self.check_rows, self.header, self.code, self.outputs)


@dataclass(frozen=True)
class AbsentDecoder(Decoder):
    """Stands for a user's decoder in a model that was loaded from a file, which holds no code."""

    spec: str
    by_name: bool
    """Whether the spec says all about it, so that a class of that name can make it again."""

    def __str__(self) -> str:
        return self.spec


def usable(decoder: Decoder) -> Decoder:
    """The decoder itself or, for an absent one, the user's own class of that name."""
    if not isinstance(decoder, AbsentDecoder):
        return decoder
    name = decoder.spec.partition(":")[0]
    if decoder.by_name and Decoder.members.get(name) is not Decoder.built_in.get(name):
        return Decoder.parse(decoder.spec)
    raise InputError(
        f"unknown decoder '{decoder}': the model was trained with a class of its author's; "
        f"{'define that class, or ' * decoder.by_name}give a decoder with {argument('decoder')}"
    )
