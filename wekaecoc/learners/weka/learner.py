"""A WEKA classifier, behind the protocol that every learner has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding import Outputs
from wekaecoc.decoding.cell_costs import NO_CLASS, first_maximum
from wekaecoc.jvm.bridge import Java
from wekaecoc.jvm.classes import option_words
from wekaecoc.jvm.quick import StoredOutputs
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.weka import keys, weka_schemes
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.learners.weka.ensemble import TrainingJob, WekaEnsemble
from wekaecoc.training.learner import (
    ColumnBatch,
    Filters,
    Finished,
    Jobs,
    Learner,
    OwnAnswers,
    Progress,
    threads_for,
)

_VALIDATE_UNWEIGHTED = {
    "CVParameterSelection",
    "Grading",
    "GridSearch",
    "IterativeClassifierOptimizer",
    "LMT",
    "MultiScheme",
    "MultiSearch",
    "Stacking",
    "StackingC",
    "ThresholdSelector",
}
"""The classes of WEKA and its packages that hold training rows out, and take no weights."""
_VALIDATE_WEIGHTED = {"DecisionTable", "JRip", "REPTree", "SimpleLogistic", "WrapperSubsetEval"}
"""Those that hold rows out, and so only meet copies inside a learner that takes no weights."""


@dataclass(frozen=True)
class WekaLearner(Learner):
    """Trains columns on Java's threads, one for each core unless `jobs` says otherwise."""

    classifier: WekaClassifier

    def __post_init__(self) -> None:
        vars(self).update(class_name=self.classifier.class_name, options=self.classifier.options)

    def check(self, data: Dataset) -> None:
        self.classifier.check(data)

    def takes_weights(self) -> bool:
        return self.classifier.takes_weights()

    def validates_on_copies(self) -> bool:
        """Most of WEKA's wrappers take weights, and resample for a learner that does not."""
        words = option_words([self.class_name, *self.classifier.canonical().options])
        names = {word.rpartition(".")[2] for word in words}
        if self.takes_weights():
            return bool(names & _VALIDATE_UNWEIGHTED)
        return bool(names & (_VALIDATE_UNWEIGHTED | _VALIDATE_WEIGHTED))

    def prepare(self, rows: Rows) -> Rows:
        """As in MultiClassClassifier, a learner that cannot take unequal weights gets a sample."""
        if np.ptp(rows.weights) > 0 and not self.takes_weights():
            return weka_rows(rows).resampled()
        return rows

    def needs_every_row(self) -> bool:
        return self.classifier.needs_every_row()

    def train(
        self, code: Code, batch: ColumnBatch, rows: Rows, jobs: Jobs, progress: Progress
    ) -> WekaEnsemble:
        ensemble = WekaEnsemble(code, self.classifier)
        members = ensemble.in_java()

        def start(trainer: Java, cells: Java, own_labels: bool) -> Java:
            return trainer.keep(cells, own_labels, members, threads_for(jobs))

        ensemble.follow(TrainingJob(self.classifier, batch, rows, start), progress)
        return ensemble

    def train_and_test(
        self, batch: ColumnBatch, train: Rows, test: Rows, jobs: Jobs
    ) -> Iterator[Finished]:
        def start(trainer: Java, cells: Java, own_labels: bool) -> Java:
            return trainer.outputs(cells, own_labels, *weka_rows(test).in_java(), threads_for(jobs))

        return iter(TrainingJob(self.classifier, batch, train, start))

    def stored(self, outputs: Outputs, jobs: Jobs) -> Outputs:
        """Java is running anyway, so its kernel may race them."""
        return StoredOutputs(outputs, threads_for(jobs))

    def cache_key(self, train: Rows, test: Rows, stock_j48: bool) -> list[bytes]:
        return keys.scope(train, test, self.classifier, stock_j48)

    def shared_with_workers(self) -> dict[str, str]:
        return keys.shared_with_workers(self.classifier)

    def check_worker(self, shared: dict[str, str]) -> None:
        keys.check_packages(shared)
        super().check_worker(shared)

    def behind(self, filters: Filters) -> "WekaLearner":
        return WekaLearner(weka_schemes.filtered(self.classifier, filters))

    def alone(self, splits: Sequence[Split], jobs: Jobs, progress: Progress) -> list[OwnAnswers]:
        """WEKA runs it, with the splits side by side."""
        answers = []
        for found in weka_schemes.distributions(
            self.classifier, splits, threads_for(jobs), progress
        ):
            classes = first_maximum(found)  # A learner may also give no answer as NaN.
            answers.append(OwnAnswers(classes, np.where(classes[:, None] == NO_CLASS, 0, found)))
        return answers
