"""A WEKA classifier, named by its class and options."""

import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm.bridge import Java, java, java_errors
from wekaecoc.jvm.classes import (
    CLASSIFIER,
    J48,
    create,
    is_file,
    is_folder,
    option_words,
    resolve,
)
from wekaecoc.jvm.instances import java_header
from wekaecoc.jvm.launch import JAR, class_path, weka_jars
from wekaecoc.training.scheme import learner_words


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
class WekaClassifier:
    """A class's full name and its options. It is plain data, so that it can travel to a worker."""

    class_name: str
    options: tuple[str, ...] = ()

    @classmethod
    def parse(cls, given: object) -> "WekaClassifier":
        """From "J48 -C 0.1", a list of those words, or a python-weka-wrapper3 Classifier."""
        name, *options = learner_words(given)
        learner = cls(resolve(CLASSIFIER, name), tuple(options))
        learner.create()
        return learner

    @property
    def short_name(self) -> str:
        """The class's name without its Java package."""
        return self.class_name.rpartition(".")[2]

    def __str__(self) -> str:
        return shlex.join([self.class_name, *self.options])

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
