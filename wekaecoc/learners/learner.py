"""All that the method asks of a learner, and the words that name one."""

import inspect
import os
import shlex
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.codes.code import Dichotomy
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding import Outputs
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.errors import DataWarning, InputError, require
from wekaecoc.jvm.filters import Filters
from wekaecoc.prediction.decision import Decision
from wekaecoc.specs import split_options

Jobs = int | None
"""How many cores may work. None leaves it to the learner."""

Progress = Callable[[float], None]
"""A callback that gets the share of some work that is done, from 0 to 1."""


_MOST_THREADS = 1024
"""More would gain nothing, and each reserves a deep stack."""


def threads_for(jobs: Jobs) -> int:
    """As many threads as jobs, or else one for each core."""
    allowed = getattr(os, "sched_getaffinity", None)
    cores = len(allowed(0)) if allowed else os.cpu_count() or 1
    return min(int(jobs) if jobs and jobs > 0 else cores, _MOST_THREADS)


def silent(share: float) -> None:
    """The `Progress` of work that nobody watches."""


def step_of(progress: Progress, done: int, count: int) -> Progress:
    """The callback for one of `count` equal steps, after `done` of them."""
    return lambda share: progress((done + share) / count)


class Dichotomizers(ABC):
    """A two-class model for each column of a code. Training may last until one is first asked."""

    in_order = False
    """Whether they remember what they predict, and so must see every row, in order."""
    seconds = 0.0
    """What their training took in this process, once they have been asked."""
    sources: Mapping[str, int] = {}
    """How many came from the "stock" learner, the "tuned" J48, or were "cached"."""

    def wait(self) -> None:  # noqa: B027
        """Returns once any training that is under way has ended."""

    @abstractmethod
    def outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        """Their answers about these rows, which `Outputs` numbers from zero."""

    @abstractmethod
    def accuracy(self) -> Floats:
        """Classes by columns: the training accuracy, or NaN where it was not measured."""


class ColumnRecord(NamedTuple):
    """What training one column leaves behind."""

    source: str
    """Who trained it: "stock", "tuned", "cached", or "untrained" if it had no rows."""
    accuracy: Floats
    """Its training accuracy on each class, or NaN where that was not measured."""
    outputs: Floats
    """Test rows by 2. It has no rows if the dichotomizer was kept instead."""
    seconds: float = 0.0

    @classmethod
    def from_numbers(cls, source: str, numbers: Floats, class_count: int) -> "ColumnRecord":
        """The reverse of `to_numbers`."""
        return cls(source, numbers[:class_count], numbers[class_count:].reshape(-1, 2))

    def to_numbers(self) -> Floats:
        """The accuracy, and then the outputs, end to end."""
        return np.concatenate([self.accuracy, self.outputs.ravel()])


def accuracy_of(code: Code, records: Sequence[ColumnRecord]) -> Floats:
    """Classes by columns, from a record for each distinct column."""
    return np.asarray(np.array([record.accuracy for record in records])[code.model_of_column].T)


Finished = dict[int, ColumnRecord]
"""The records of some columns, by their positions in a batch."""


@dataclass(frozen=True, eq=False)
class ColumnBatch:
    """Dichotomies to train. It is plain data, so that it can travel to a worker."""

    dichotomies: Sequence[Dichotomy]
    numbers: Ints
    """Where each stands in its code, for messages."""
    measure: bool
    """Whether to measure training accuracy even where it takes time."""
    stock_j48: bool = False

    @classmethod
    def of(cls, code: Code, measure: bool, stock_j48: bool = False) -> "ColumnBatch":
        """A code's distinct columns."""
        first = code.first_columns
        return cls([code.dichotomies[number] for number in first], first, measure, stock_j48)

    def take(self, positions: Sequence[int]) -> "ColumnBatch":
        """The columns at these positions."""
        dichotomies = [self.dichotomies[position] for position in positions]
        return replace(self, dichotomies=dichotomies, numbers=self.numbers[list(positions)])


def baseline_decision(classes: Ints, probabilities: Floats | None) -> Decision:
    """What a learner with no code makes of some rows. It may give no answer, as zeros or as NaN."""
    if probabilities is not None:
        probabilities = np.where(classes[:, None] == NO_CLASS, 0, probabilities)
    return Decision.of(classes, 0, "learner", None, probabilities=probabilities)


class Learner(ABC):
    """What trains the dichotomizers. It is a value that can be hashed, and sent to a worker."""

    class_name: str
    options: tuple[str, ...]
    """With the class's name, the words that the command line takes for it."""

    takes_kernel = False
    """Whether its rows hold their likeness to each training row, in place of features."""

    @property
    def short_name(self) -> str:
        """The class's name without its package."""
        return self.class_name.rpartition(".")[2]

    def __str__(self) -> str:
        return shlex.join([self.class_name, *self.options])

    def seeded(self, seed: int) -> Self:
        """The learner for a run, where it has no seed of its own."""
        return self

    def with_own_folds(self, rows: Rows) -> Rows:
        """Training rows that assign their inner folds in this learner's way."""
        return rows

    def versions(self) -> dict[str, str]:
        """The libraries that its results depend on, beyond those of `about`."""
        return {}

    def reads_raw(self, kind: str) -> bool:
        """Whether it takes a table's "date", "text" or "labels" itself, with no encoding."""
        return False

    @abstractmethod
    def check(self, data: Dataset) -> None:
        """Refuses data that it cannot use, before any work starts."""

    def check_features(self, data: Dataset, user: str) -> None:
        """Refuses data that has no features for this user of them, such as "the code"."""
        require(
            data.header.kinds & {"numeric", "nominal", "date"} and not self.takes_kernel,
            f"{user} learns from features, and neither raw text nor a precomputed kernel has any; "
            "vectorise the data first",
        )

    @abstractmethod
    def takes_weights(self) -> bool:
        """Whether it can learn from rows of unequal weights."""

    def validates_on_copies(self) -> bool:
        """Whether unequal weights become a sample of the rows, some of which it then holds out."""
        return False

    def check_weights(self, data: Dataset, *, as_weka: bool = False) -> None:
        """Refuses weights that would mislead the dichotomizers.

        With `as_weka`, the scheme is one of WEKA's own, and must give WEKA's result even so.
        """
        if len(np.unique(data.weights[data.weights > 0])) > 1 and self.validates_on_copies():
            fault = (
                f"{self.short_name} cannot learn from weights, and in rows that are resampled by "
                "weight, the validation inside it tests on copies of its training rows"
            )
            require(
                as_weka,
                f"{fault}; choose a learner that takes weights, or one that holds no rows out, "
                "or leave the weights out",
            )
            warnings.warn(f"{fault}, here as in WEKA", DataWarning, stacklevel=2)

    @abstractmethod
    def prepare(self, rows: Rows) -> Rows:
        """Rows that have a class, as the dichotomizers will get them: resampled, for one."""

    def needs_every_row(self) -> bool:
        """Whether its models' answers depend on the rows that they were asked before."""
        return False

    @abstractmethod
    def train(
        self, code: Code, batch: ColumnBatch, rows: Rows, jobs: Jobs, progress: Progress
    ) -> Dichotomizers:
        """Trains the code's distinct columns, each on the rows of its non-zero classes."""

    @abstractmethod
    def train_and_test(
        self, batch: ColumnBatch, train: Rows, test: Rows, jobs: Jobs
    ) -> Iterator[Finished]:
        """Trains each column, records its outputs on all the test rows, and lets it go."""

    @abstractmethod
    def behind(self, filters: Filters) -> "Learner":
        """The same learner to run `alone`, with these filters ahead of it."""

    def unwrapped(self) -> tuple[Filters, "Learner"]:
        """The reverse of `behind`."""
        return (), self

    @abstractmethod
    def alone(self, splits: Sequence[Split], jobs: Jobs, progress: Progress) -> list[Decision]:
        """Learns all the classes at once on each split, as a baseline."""


PYTHON = "python:"
"""What starts the name of a learner that is a scikit-learn estimator."""


def is_estimator(learner: object) -> bool:
    """Whether a scheme's learner is a scikit-learn estimator itself, and no name of one."""
    require(
        not (isinstance(learner, type) and hasattr(learner, "fit")),
        f"give an estimator, and not its class, as in {getattr(learner, '__name__', '')}()",
    )
    return hasattr(learner, "fit")


def learner_words(given: object) -> list[str]:
    """A learner's class name, then its options, from any form that a scheme takes."""
    if is_estimator(given):
        return _estimator_words(given)
    return _class_and_options(given, "learner", "J48 -C 0.1")


def _estimator_words(estimator: Any) -> list[str]:
    """Its class by the name that users import, and each parameter that is not the default."""
    kind = type(estimator)
    public = kind.__module__.partition("._")[0]
    module = public if getattr(sys.modules.get(public), kind.__name__, None) else kind.__module__
    defaults = inspect.signature(kind).parameters
    options = [
        f"{name}={' '.join(repr(value).split())}"
        for name, value in estimator.get_params(deep=False).items()
        if name not in defaults or repr(value) != repr(defaults[name].default)
    ]
    return [f"{PYTHON}{module}.{kind.__name__}", *options]


def filter_words(given: object) -> Filters:
    """The same for each filter, from one filter, a list of them, or None."""
    several = given if isinstance(given, list | tuple) else () if given is None else [given]
    return tuple(tuple(_class_and_options(one, "filter", "Remove -R 1")) for one in several)


def _class_and_options(given: object, noun: str, example: str) -> list[str]:
    if name := getattr(given, "class_name", None) or getattr(given, "classname", None):
        given = [name, *getattr(given, "options", ())]
    words = split_options(given) if isinstance(given, str) else given
    if not isinstance(words, list | tuple) or not words:
        raise InputError(f"a {noun} is a WEKA class name with options, such as '{example}'")
    return [str(word) for word in words]
