"""A WEKA classifier as a learner, named by its class and options."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding.cell_costs import first_maximum
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm import bridge
from wekaecoc.jvm.bridge import Java, doubles, java, java_errors, octets
from wekaecoc.jvm.classes import (
    CLASSIFIER,
    J48,
    create,
    is_file,
    is_folder,
    option_words,
    resolve,
)
from wekaecoc.jvm.filters import Filters, checked
from wekaecoc.jvm.instances import java_header, java_instances
from wekaecoc.jvm.launch import JAR, class_path, weka_jars
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.ensemble import where
from wekaecoc.learners.learner import (
    ColumnBatch,
    ColumnRecord,
    Finished,
    Jobs,
    Learner,
    Progress,
    baseline_decision,
    learner_words,
    threads_for,
)
from wekaecoc.learners.weka.ensemble import WekaEnsemble
from wekaecoc.prediction.decision import Decision

FILTERED = "weka.classifiers.meta.FilteredClassifier"
MULTI_FILTER = "weka.filters.MultiFilter"
_SOURCES = ("untrained", "stock", "tuned")
"""In the order of Java's ColumnRecord.Source."""
_READ_TEXT = ("NaiveBayesMultinomialText", "SGDText", "StringToWordVector")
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


class LearnerCode(NamedTuple):
    """Where a learner's classes come from, WEKA's own apart."""

    class_path: list[Path]
    """Jars and folders of classes."""
    packages: list[Path]
    """The folders of WEKA packages."""

    @property
    def is_users(self) -> bool:
        """Whether the user installed any of it."""
        return bool(self.packages or set(self.class_path) - {JAR})


@dataclass(frozen=True)
class WekaClassifier(Learner):
    """A class's full name and its options. It trains on Java's threads, by default one per core."""

    class_name: str
    options: tuple[str, ...] = ()

    @classmethod
    def parse(cls, given: object) -> "WekaClassifier":
        """From "J48 -C 0.1", a list of those words, or a python-weka-wrapper3 Classifier."""
        name, *options = learner_words(given)
        learner = cls(resolve(CLASSIFIER, name), tuple(options))
        learner.create()
        return learner

    def factory(self) -> Java:
        """Java's ClassifierFactory, which makes untrained classifiers on any thread."""
        return java("wekaecoc.ensemble.ClassifierFactory")(
            resolve(CLASSIFIER, self.class_name, self.options), list(self.options)
        )

    def create(self) -> Java:
        """A new, untrained classifier."""
        return create(CLASSIFIER, self.class_name, self.options)

    def canonical(self) -> "WekaClassifier":
        """The same learner with every option spelt out, as WEKA writes them."""
        return described(self.create())

    def class_file(self) -> bytes:
        """The compiled class itself."""
        return bytes(self.factory().classFile())

    def paths(self) -> list[str]:
        """Each word of the options that could be a path, nested ones and defaults included."""
        return _as_paths(option_words([*self.options, *self.canonical().options]))

    def unread_by_users(self) -> set[Path]:
        """The paths that only WEKA's own classes are given, or that are only written to."""
        spelt_out = _resolved(option_words(self.canonical().options))
        return spelt_out - _resolved(self._origins().installedWords)

    def written(self) -> set[Path]:
        """The paths that its options name only as places to write to."""
        return _resolved(self._origins().written) & self.unread_by_users()

    def _origins(self) -> Java:
        with java_errors():
            return java("wekaecoc.bridge.Origins")(self.create(), self.factory().readsAModel())

    def code(self) -> LearnerCode:
        """Where it and all that is nested in it come from."""
        found = self._origins()
        places = {Path(str(place)) for place in found.classPath}
        if places:  # A user's class may call on any other entry.
            places = {place.absolute() for place in places} | set(map(Path, class_path()))
            places -= {*weka_jars(), JAR}
        places |= {JAR} if found.usesOurs else set()
        return LearnerCode(sorted(places), [Path(str(folder)) for folder in found.packages])

    def takes_weights(self) -> bool:
        """Whether it can learn from rows of unequal weights."""
        return isinstance(self.create(), java("weka.core.WeightedInstancesHandler"))

    def prediction_state(self) -> str:
        """What its models keep from the rows that they predict: see Java's PredictionState."""
        return str(self.factory().state().name())

    def draws_shared_numbers(self) -> bool:
        """Whether it draws from a static random generator: see Java's SharedGenerator."""
        return str(self.factory().generator().name()) == "DRAWS"

    def needs_every_row(self) -> bool:
        """Whether its answers depend on the rows that it was asked before, beyond our control."""
        return self.prediction_state() == "OPAQUE"

    def reads_raw(self, kind: str) -> bool:
        return kind == "text" and any(name in str(self) for name in _READ_TEXT)

    def check(self, data: Dataset) -> None:
        """Refuses data that the learner says it cannot use, before any work starts."""
        can, instances = self.create().getCapabilities(), java_header(data.header)
        for index, attribute in enumerate(data.attributes):
            if index == data.class_index:
                continue
            if not can.test(instances.attribute(index)):
                for_text = (
                    "choose a text learner such as NaiveBayesMultinomialText, turn it into words "
                    "with the filter StringToWordVector, or "
                )
                raise InputError(
                    f"{data.name}: {self.short_name} cannot use the {attribute.kind} attribute "
                    f"{attribute.name}; {for_text if attribute.kind == 'string' else ''}"
                    f"leave it out with {argument('ignore', attribute.name)}"
                )
        if self.class_name == J48:
            _check_j48(self.create(), instances)
        kinds = java("weka.core.Capabilities$Capability")
        require(
            can.handles(kinds.BINARY_CLASS),
            f"{self.short_name} does not predict classes; choose a classifier, such as J48",
        )
        require(
            can.handles(kinds.MISSING_VALUES)
            or not np.isnan(data.X.data if data.is_sparse else data.X).any(),
            f"{data.name} has missing values, which {self.short_name} cannot use; "
            "fill them in, or choose another learner",
        )

    def validates_on_copies(self) -> bool:
        """Most of WEKA's wrappers take weights, and resample for a learner that does not."""
        words = option_words([self.class_name, *self.canonical().options])
        names = {word.rpartition(".")[2] for word in words}
        if self.takes_weights():
            return bool(names & _VALIDATE_UNWEIGHTED)
        return bool(names & (_VALIDATE_UNWEIGHTED | _VALIDATE_WEIGHTED))

    def prepare(self, rows: Rows) -> Rows:
        """As in MultiClassClassifier, a learner that cannot take unequal weights gets a sample."""
        if np.ptp(rows.weights) > 0 and not self.takes_weights():
            return weka_rows(rows).resampled()
        return rows

    def train(
        self, code: Code, batch: ColumnBatch, rows: Rows, jobs: Jobs, progress: Progress
    ) -> WekaEnsemble:
        """Returns at once, and the training goes on meanwhile. See `Learner.train`."""
        ensemble = WekaEnsemble(code, self)
        with java_errors():
            trainer = self._trainer(batch, rows)
            job = trainer.keep(*_in_java(batch), ensemble.in_java(), threads_for(jobs))
        ensemble.follow(self._records(job, batch, rows), progress, job.seconds)
        return ensemble

    def train_and_test(
        self, batch: ColumnBatch, train: Rows, test: Rows, jobs: Jobs
    ) -> Iterator[Finished]:
        with java_errors():
            trainer = self._trainer(batch, train)
            job = trainer.outputs(*_in_java(batch), *weka_rows(test).in_java(), threads_for(jobs))
        return self._records(job, batch, train)

    def _trainer(self, batch: ColumnBatch, rows: Rows) -> Java:
        """Java's Trainer for these training rows."""
        return java("wekaecoc.ensemble.Trainer")(
            *weka_rows(rows).in_java(),
            doubles(weka_rows(rows).counts),
            self.factory(),
            batch.stock_j48,
            batch.measure,
        )

    def _records(self, job: Java, batch: ColumnBatch, rows: Rows) -> Iterator[Finished]:
        """The job's columns as they finish. Dropping the iterator cancels the job."""

        def record(sent: Floats) -> ColumnRecord:
            return ColumnRecord.from_numbers(
                _SOURCES[int(sent[0])], sent[1:], len(rows.data.labels)
            )

        results = bridge.results(
            job, lambda task: where(self.short_name, rows, batch.numbers[task])
        )
        return (
            dict(zip(tasks.tolist(), map(record, sent.reshape(len(tasks), -1)), strict=True))
            for tasks, sent in itertools.chain([next(results)], results)
            if len(tasks)
        )

    def behind(self, filters: Filters) -> "WekaClassifier":
        """A FilteredClassifier. Several filters go in a MultiFilter."""
        if not filters:
            return self
        join = java("weka.core.Utils").joinOptions
        specs = [str(join(list(words))) for words in checked(filters)]
        chain = [MULTI_FILTER, *(word for spec in specs for word in ("-F", spec))]
        spec = specs[0] if len(specs) == 1 else str(join(chain))
        return self.parse([FILTERED, "-F", spec, "-W", self.class_name, "--", *self.options])

    def unwrapped(self) -> tuple[Filters, "WekaClassifier"]:
        if self.class_name != FILTERED:
            return (), self
        outer = self.create()
        first, (rest, inner) = (
            described(outer.getFilter()),
            described(outer.getClassifier()).unwrapped(),
        )
        return ((first.class_name, *first.options), *rest), inner

    def alone(self, splits: Sequence[Split], jobs: Jobs, progress: Progress) -> list[Decision]:
        """WEKA runs it, with the splits of one data set side by side."""
        data, test_data = (rows.data for rows in splits[0])
        with java_errors():
            train = bridge.int_rows([split.train.indices for split in splits])
            test = bridge.int_rows([split.test.indices for split in splits])
            tables = java_instances(data), java_instances(test_data)
            run = java("wekaecoc.ensemble.WekaMulticlass").trainAndTest
            job = run(self.factory(), *tables, train, test, threads_for(jobs))
        found: dict[int, Floats] = {}
        name, k = self.short_name, len(data.labels)
        for folds, flat in bridge.results(
            job, lambda f: f"{name} failed on {splits[f].train.title}"
        ):
            ends = np.cumsum([len(splits[fold].test) for fold in folds], dtype=int)
            found |= zip(folds.tolist(), np.split(flat.reshape(-1, k), ends), strict=False)
            progress(len(found) / len(splits))
        distributions = [found[fold] for fold in range(len(splits))]
        return [baseline_decision(first_maximum(one), one) for one in distributions]


def _in_java(batch: ColumnBatch) -> tuple[Java, bool]:
    """The columns' cells end to end, and whether their two sides keep the classes' own labels."""
    cells = b"".join(one.cells for one in batch.dichotomies)
    return octets(cells), batch.dichotomies[0].own_labels


def _check_j48(j48: Java, instances: Java) -> None:
    """J48 checks how its options combine only once it trains, so it is given no rows to learn."""
    with java_errors(lambda why: InputError(f"J48 refuses its options: {why}")):
        try:
            j48.buildClassifier(java("weka.core.Instances")(instances, 0))
        except java("java.lang.IllegalArgumentException") as refusal:
            if "more folds than instances" not in str(refusal):  # As -R must find with no rows.
                raise


def _as_paths(words: Iterable[object]) -> list[str]:
    """Each word once, and again with its variables filled in, as some learners do."""
    texts = [str(word) for word in words]
    environment = java("weka.core.Environment").getSystemWide()
    for text in [text for text in texts if "${" in text]:
        with suppress(java("java.lang.Exception")):
            texts.append(str(environment.substitute(text)))
    return list(dict.fromkeys(texts))


def _resolved(words: Iterable[object]) -> set[Path]:
    """The files and folders that these words name."""
    return {Path(word).resolve() for word in _as_paths(words) if is_file(word) or is_folder(word)}


def described(classifier: Java) -> WekaClassifier:
    """The class and options of a Java classifier."""
    has_options = isinstance(classifier, java("weka.core.OptionHandler"))
    options = [str(option) for option in classifier.getOptions()] if has_options else []
    return WekaClassifier(str(classifier.getClass().getName()), tuple(filter(None, options)))
