"""A scheme once it is fitted. A fold, a `Model` and an `ECOCClassifier` each hold one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs, TrainingSummary
from wekaecoc.decoding.outputs import every_output
from wekaecoc.encoding import Encoding
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.learners.learner import Dichotomizers, Jobs, Progress, silent
from wekaecoc.prediction.deciding import decide, why_every_column
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import Policy, RequestedOutputs
from wekaecoc.prediction.reject.rule import HeldOut, Rule
from wekaecoc.prediction.scorer import Codebook


class Chosen(NamedTuple):
    """What one set of training rows made of a choice."""

    position: int
    """The winner's index among the candidates."""
    name: str
    measures: dict[str, float]
    """Each candidate's metric on the inner folds, by its name."""


@dataclass(frozen=True, eq=False)
class FittedScheme:
    """A code, its dichotomizers, and how their outputs become a class."""

    code: Code
    dichotomizers: Dichotomizers
    training: Callable[[], TrainingSummary]
    """Gives what decoders may know of the training rows, which waits for the training to end."""
    policy: Policy
    """With the fitted temperature and reject rule."""
    chosen_by: Rule | None
    """The rule that was asked for, if training turned it into the policy's."""
    class_weights: Floats
    """The summed weights of each class's rows, among all that `fit` was given."""
    seed: int
    filter: FittedFilter | None = None
    """What rows go through on their way to the dichotomizers."""
    jobs: Jobs = None
    """How many cores may work on its `outputs`."""
    chosen: Chosen | None = None
    """How it won, if it comes of a choice."""
    encoding: Encoding | None = None
    """What turns a table's dates, text and many labels into numbers, after any filter."""

    @cached_property
    def codebook(self) -> Codebook:
        """The policy's decoder, made ready for the code."""
        return Codebook(self.policy.decoder, self.code, self.training(), self.policy.scale)

    def under(self, policy: Policy, jobs: Jobs) -> "FittedScheme":
        """The same dichotomizers under another policy. With the same decoder, that costs little."""
        changed = replace(self, policy=policy, jobs=jobs)
        if policy.decoder is self.policy.decoder:
            vars(changed)["codebook"] = self.codebook
        return changed

    def transformed(self, rows: Rows) -> Rows:
        """Rows that have the training header, as the dichotomizers get them."""
        rows = self.filter.apply(rows) if self.filter else rows
        return self.encoding.apply(rows) if self.encoding else rows

    def outputs(self, rows: Rows) -> Outputs:
        """The dichotomizers' answers about rows that have the training header."""
        return self.dichotomizers.outputs(self.transformed(rows), self.jobs)

    def decide(
        self, outputs: Outputs, rows: Rows, requested: RequestedOutputs, progress: Progress = silent
    ) -> Decision:
        """What becomes of some rows, given their `outputs`."""
        return decide(
            self.policy,
            self.codebook,
            outputs,
            len(rows),
            requested,
            seed=self.seed,
            in_order=self.dichotomizers.in_order,
            features=self._features(rows),
            progress=progress,
        )

    def _features(self, rows: Rows) -> Callable[[Ints], Floats | None]:
        """For a decoder that reads them, the features at some positions, as encoded."""
        if not self.policy.decoder.reads_features:
            return lambda positions: None
        rows = self.transformed(rows)
        return lambda positions: rows.take(positions).features()

    def why_every_column(self, requested: RequestedOutputs) -> str | None:
        """What keeps its strategy from stopping early, if anything does."""
        return why_every_column(self.policy, requested, self.codebook, self.dichotomizers.in_order)

    def held_out(self, rows: Rows) -> HeldOut:
        """Every output on rows that it was not trained on, decoded, where they have a class."""
        answers = every_output(self.outputs(rows), np.arange(len(rows)), self.code.columns)
        positions = np.flatnonzero(rows.true_classes >= 0)
        scored = self.policy.scored(
            self.codebook, answers[positions], self._features(rows)(positions)
        )
        known = rows.labelled()
        return HeldOut(scored, known.true_classes, known.weights)
