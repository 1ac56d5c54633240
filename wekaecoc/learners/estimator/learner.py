"""Training a clone of an estimator for each column."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn import clone
from sklearn.utils.parallel import Parallel, delayed

from wekaecoc.arrays import Floats, Ints, seeded
from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, Split
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.errors import InputError, argument, require
from wekaecoc.imports import imported
from wekaecoc.jvm.filters import Filters, FittedFilter
from wekaecoc.learners.ensemble import where
from wekaecoc.learners.estimator.ensemble import EstimatorEnsemble, Member, failing_as
from wekaecoc.learners.estimator.identity import fingerprint, libraries_of
from wekaecoc.learners.estimator.inputs import (
    cells_behind_labels,
    column_types,
    form_for,
    input_tag,
    pipeline_in,
    take,
    values_of,
)
from wekaecoc.learners.estimator.parts import (
    Estimator,
    own_class_weights,
    parts,
    seeded_clone,
    validates,
)
from wekaecoc.learners.estimator.weights import fit_weighted, takes_weights
from wekaecoc.learners.learner import (
    ColumnBatch,
    ColumnRecord,
    Finished,
    Jobs,
    Learner,
    Progress,
    baseline_decision,
    learner_words,
)
from wekaecoc.prediction.decision import Decision
from wekaecoc.reading.labels import label_of

_fitting = threading.RLock()


def _new_lock() -> None:
    global _fitting
    _fitting = threading.RLock()


if hasattr(os, "register_at_fork"):  # The thread that holds the lock does not exist in a child.
    os.register_at_fork(after_in_child=_new_lock)


def turn_to_fit(estimator: Estimator) -> AbstractContextManager[Any]:
    """One estimator at a time: liblinear, libsvm and `np.random` have one generator per process.

    One that holds an `ECOCClassifier` may fit that on other threads, which then take the turns.
    """
    holds_ours = any(
        kind.__name__ == "ECOCClassifier"
        for part in parts(estimator)
        for kind in type(part).__mro__
    )
    return nullcontext() if holds_ours else _fitting


def end_with(parent: int) -> None:
    """Ends this worker of joblib's once its parent has gone, as after a kill."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # Elsewhere an orphan keeps its parent's number.
        threading.Thread(target=watch, daemon=True).start()


def send_imported_code() -> None:
    """Another process has not seen the user's files, so what they define travels by value."""
    import cloudpickle

    for module in imported.values():
        cloudpickle.register_pickle_by_value(module)


_WEIGH_ROWS = "weigh the rows instead, as ECOCClassifier's class_weight and load's weights do"


@dataclass(frozen=True, eq=False)
class _TrainingData:
    """Training rows as the estimator takes them. It travels to joblib's processes."""

    estimator: Estimator
    X: Any
    y: Ints
    weights: Floats
    kernel_columns: Ints | None
    """With a precomputed kernel, the column of X that stands for each row."""

    def fitted(self, used: Ints, targets: Ints) -> Member:
        """A clone, fitted on a copy of the rows at these positions, which it may overwrite."""
        X = deepcopy(self.X) if len(used) == len(self.y) else take(self.X, used)
        trained_on = None if self.kernel_columns is None else self.kernel_columns[used]
        X, weights = X if trained_on is None else take(X, trained_on, axis=1), self.weights[used]
        with turn_to_fit(self.estimator):
            if (weights != 1).any() and takes_weights(self.estimator):
                return Member(fit_weighted(self.estimator, X, targets, weights), trained_on)
            return Member(clone(self.estimator).fit(X, targets), trained_on)

    def column(self, cells: Ints, measure: bool) -> tuple[Member, Floats]:
        """A column's member, and its accuracy on each class, or NaN if that is not measured."""
        used = np.flatnonzero(cells[self.y])
        positive = cells[self.y[used]] > 0
        if positive.all() or not positive.any():  # Most estimators refuse rows of one class.
            member = Member(float(positive[0]) if len(used) else 0.5)
        else:
            member = self.fitted(used, positive.astype(int))
        if not measure:
            return member, np.full(len(cells), np.nan)
        right = (member.probability(take(self.X, used), len(used)) > 0.5) == positive
        right_weights = np.bincount(self.y[used], self.weights[used] * right, len(cells))
        class_weights = np.bincount(self.y, self.weights, len(cells))
        return member, right_weights / np.where(class_weights > 0, class_weights, 1)


def _trained(
    training: _TrainingData, cells: Ints, measure: bool, test: tuple[Any, int] | None
) -> tuple[Member | None, ColumnRecord] | Exception:
    """With test rows and their count, it keeps the outputs in place of the member.

    A failure is returned, so that the earliest column's is reported on any number of processes.
    """
    try:
        member, accuracy = training.column(cells, measure)
        outputs = both_sides(member.probability(*test) if test else np.empty(0))
    except Exception as error:
        return error
    source = "stock" if cells[training.y].any() else "untrained"
    return None if test else member, ColumnRecord(source, accuracy, outputs)


@dataclass(frozen=True, eq=False)
class EstimatorLearner(Learner):
    """An estimator. It runs in this process, or in joblib's if more than one job is asked for."""

    estimator: Estimator
    seed: int = 1
    filters: Filters = ()
    """What goes ahead of it when it runs alone."""

    def __post_init__(self) -> None:
        name, *options = learner_words(self.estimator)
        vars(self).update(class_name=name, options=tuple(options))
        vars(self)["takes_kernel"] = input_tag(self.estimator, "pairwise")

    @cached_property
    def fingerprint(self) -> str:
        """A hash that two estimators share only if they would learn the same."""
        return fingerprint(clone(self.estimator))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EstimatorLearner) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[bytes]]:
        import cloudpickle

        send_imported_code()
        return _received, (cloudpickle.dumps((self.estimator, self.seed, self.filters)),)

    def seeded(self, seed: int) -> Self:
        return replace(self, estimator=seeded_clone(self.estimator, seed % 2**32), seed=seed)

    def with_own_folds(self, rows: Rows) -> Rows:
        return rows.with_numpy_folds()

    def versions(self) -> dict[str, str]:
        found = libraries_of(self.estimator)
        return {"scikit-learn": found.pop("sklearn"), **found}

    def reads_raw(self, kind: str) -> bool:
        return pipeline_in(self.estimator) is not None

    def check(self, data: Dataset) -> None:
        form = form_for(self.estimator, data)
        for one in data.header.features if data.given is None else ():
            if one.kind == "relational" or (
                one.kind == "string" and form not in ("frame", "texts")
            ):
                for_text = (
                    "turn it into words with the filter StringToWordVector or a pipeline, or "
                )
                raise InputError(
                    f"{data.name}: {self.short_name} cannot use the {one.kind} attribute "
                    f"{one.name}; {for_text if one.kind == 'string' else ''}"
                    f"leave it out with {argument('ignore', one.name)}"
                )
        if self.takes_kernel:
            shape = np.shape(data.X if data.given is None else data.given)
            require(
                shape == (len(data), len(data)),
                f"{self.short_name} takes a precomputed kernel, which must be a square matrix, "
                f"and this one has the shape {shape}",
            )

    def takes_weights(self) -> bool:
        return takes_weights(self.estimator)

    def validates_on_copies(self) -> bool:
        return not self.takes_weights() and validates(self.estimator)

    def check_weights(self, data: Dataset, *, as_weka: bool = False) -> None:
        for name, _ in own_class_weights(self.estimator):
            require(
                len(data.labels) == 2,
                f"the {name} in {self.short_name} would fall on the two sides of each column, and "
                f"not on your {len(data.labels)} classes; {_WEIGH_ROWS}",
            )
        self._check_class_numbers(data)
        super().check_weights(data)

    def _check_class_numbers(self, data: Dataset) -> None:
        """It gets the classes by number, so a key that is the label of another class is a trap."""
        for name, value in own_class_weights(self.estimator):
            for key in value if isinstance(value, Mapping) else ():
                if (label := label_of(key)) in data.labels:
                    number = data.labels.index(label)
                    require(
                        key == number,
                        f"the {name} in {self.short_name} goes by the classes' numbers from 0, "
                        f"and the class labelled {label} is number {number}; {_WEIGH_ROWS}",
                    )

    def prepare(self, rows: Rows) -> Rows:
        """Rows of weight zero go. An estimator that takes no weights gets a sample by weight."""
        rows = rows.take(np.flatnonzero(rows.weights > 0))
        if np.ptp(rows.weights) == 0 or self.takes_weights():
            return rows
        drawn = seeded(self.seed).choice(len(rows), len(rows), p=rows.weights / rows.weights.sum())
        return replace(rows.take(drawn), weights=np.ones(len(rows)))

    def _training_data(self, rows: Rows, form: str) -> _TrainingData:
        kernel_columns = rows.indices if self.takes_kernel else None
        X = values_of(rows, form)
        return _TrainingData(self.estimator, X, rows.true_classes, rows.weights, kernel_columns)

    def _run(
        self, batch: ColumnBatch, rows: Rows, test: Rows | None, jobs: Jobs, members: list[Member]
    ) -> Iterator[Finished]:
        for name, _ in own_class_weights(self.estimator):
            require(
                all(one.matrix_column[0] <= 0 <= one.matrix_column[1] for one in batch.dichotomies),
                f"the {name} in {self.short_name} would fall on the wrong classes, since this code "
                f"has the first class as +1; use {argument('code', 'ova')}",
            )
        form = form_for(self.estimator, rows.data)
        training = self._training_data(rows, form)
        types = column_types(rows.data)
        asked = None if test is None else (values_of(test, form, types=types), len(test))
        if imported and jobs != 1:
            send_imported_code()
        results = Parallel(
            jobs, return_as="generator", initializer=end_with, initargs=(os.getpid(),)
        )(
            delayed(_trained)(training, one.matrix_column, batch.measure, asked)
            for one in batch.dichotomies
        )
        try:
            for position, result in enumerate(results):
                if isinstance(result, Exception):
                    with failing_as(where(self.short_name, rows, batch.numbers[position])):
                        raise result
                member, record = result
                members += [member] if member else []
                yield {position: record}
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the unused columns.
                results.close()

    def train(
        self, code: Code, batch: ColumnBatch, rows: Rows, jobs: Jobs, progress: Progress
    ) -> EstimatorEnsemble:
        form, cells = form_for(self.estimator, rows.data), cells_behind_labels(rows.data)
        ensemble = EstimatorEnsemble(code, form, [], cells, column_types(rows.data))
        ensemble.follow(self._run(batch, rows, None, jobs, ensemble.members), progress)
        return ensemble

    def train_and_test(
        self, batch: ColumnBatch, train: Rows, test: Rows, jobs: Jobs
    ) -> Iterator[Finished]:
        return self._run(batch, train, test, jobs, [])

    def behind(self, filters: Filters) -> Self:
        return replace(self, filters=filters + self.filters)

    def unwrapped(self) -> tuple[Filters, Self]:
        return self.filters, replace(self, filters=())

    def alone(self, splits: Sequence[Split], jobs: Jobs, progress: Progress) -> list[Decision]:
        """Split after split: an estimator spreads its own work by its own `n_jobs`."""
        self._check_class_numbers(splits[0].train.data)
        answers = []
        for train, test in splits:
            if self.filters:
                fitted, train = FittedFilter.fit(self.filters, train)
                test = fitted.apply(test)
            self.check(train.data)
            super().check_weights(train.data)
            answers.append(self._alone_on(self.prepare(train.labelled()), test))
            progress(len(answers) / len(splits))
        return answers

    def _alone_on(self, train: Rows, test: Rows) -> Decision:
        form = form_for(self.estimator, train.data)
        training, X = (
            self._training_data(train, form),
            values_of(test, form, types=column_types(train.data)),
        )
        with failing_as(f"{self.short_name} failed on {train.title}"):
            (model, trained_on), classes = self._fitted_alone(training, len(train.data.labels))
            assert not isinstance(model, float)
            X = X if trained_on is None else take(X, trained_on, axis=1)
            predicted, probabilities = np.asarray(model.predict(deepcopy(X))).ravel(), None
            require(predicted.dtype.kind in "iu", f"{self.short_name} does not predict classes")
            if hasattr(model, "predict_proba"):
                probabilities = np.zeros((len(test), len(train.data.labels)))
                found = model.predict_proba(deepcopy(X))
                probabilities[:, classes[model.classes_]] = np.clip(found, 0, 1)
            return baseline_decision(
                np.where(predicted < 0, NO_CLASS, classes[predicted]), probabilities
            )

    def _fitted_alone(self, training: _TrainingData, class_count: int) -> tuple[Member, Ints]:
        """A clone that has learned every class, and the class that each of its numbers means.

        Its parameters may name classes by number, so they keep their numbers if it allows that.
        XGBoost, for one, refuses numbers that skip a class with no rows.
        """
        every_row = np.arange(len(training.y))
        try:
            return training.fitted(every_row, training.y.copy()), np.arange(class_count)
        except ValueError:
            present, renumbered = np.unique(training.y, return_inverse=True)
            if np.array_equal(renumbered, training.y) or own_class_weights(self.estimator):
                raise
            return training.fitted(every_row, renumbered), present


def _received(pickled: bytes) -> EstimatorLearner:
    import cloudpickle

    return EstimatorLearner(*cloudpickle.loads(pickled))
