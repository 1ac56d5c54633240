"""Training a clone of an estimator for each column."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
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
from wekaecoc.decoding.outputs import both_sides
from wekaecoc.errors import DataWarning, InputError, argument, require
from wekaecoc.imports import imported
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.learners.ensemble import where
from wekaecoc.learners.estimator.ensemble import EstimatorEnsemble, Member, failing_as
from wekaecoc.learners.estimator.identity import fingerprint, libraries_of
from wekaecoc.learners.estimator.inputs import (
    cells_behind_labels,
    form_for,
    input_tag,
    take,
    values_of,
)
from wekaecoc.learners.estimator.weights import (
    Estimator,
    fit_weighted,
    own_class_weights,
    takes_weights,
)
from wekaecoc.reading.options import listed
from wekaecoc.training.learner import (
    ColumnBatch,
    ColumnRecord,
    Filters,
    Finished,
    Jobs,
    Learner,
    OwnAnswers,
    Progress,
)
from wekaecoc.training.scheme import learner_words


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
        """A clone, fitted on the rows at these places."""
        X = self.X if len(used) == len(self.y) else take(self.X, used)
        trained_on = None if self.kernel_columns is None else self.kernel_columns[used]
        X, weights = X if trained_on is None else take(X, trained_on, axis=1), self.weights[used]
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


class _Timed:
    """`Training` that runs while it is iterated."""

    def __init__(self, work: Iterator[Finished]) -> None:
        self._work, self.seconds = work, 0.0

    def __iter__(self) -> Iterator[Finished]:
        start = time.perf_counter()
        yield from self._work
        self.seconds = time.perf_counter() - start


@dataclass(frozen=True, eq=False)
class EstimatorLearner(Learner):
    """An estimator. It runs in this process, or in joblib's if more than one job is asked for.

    Threads would not do: liblinear and libsvm each draw from one random generator per process.
    """

    estimator: Estimator
    seed: int = 1
    filters: Filters = ()
    """What goes ahead of it when it runs alone."""

    def __post_init__(self) -> None:
        name, *options = learner_words(self.estimator)
        vars(self).update(class_name=name, options=tuple(options))
        vars(self)["takes_kernel"] = input_tag(self.estimator, "pairwise")

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(clone(self.estimator))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EstimatorLearner) and self._fingerprint == other._fingerprint

    def __hash__(self) -> int:
        return hash(self._fingerprint)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[bytes]]:
        """A worker has not seen the user's files, so what they define travels with it."""
        import cloudpickle

        _send_imported_code()
        return _received, (cloudpickle.dumps((self.estimator, self.seed, self.filters)),)

    def seeded(self, seed: int) -> Self:
        """Every `random_state` of None, at any depth, becomes the seed."""
        unseeded = {
            name: seed % 2**32
            for name, value in self.estimator.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        }
        return replace(self, estimator=clone(self.estimator).set_params(**unseeded), seed=seed)

    def versions(self) -> dict[str, str]:
        found = libraries_of(self.estimator)
        return {"scikit-learn": found.pop("sklearn"), **found}

    def check(self, data: Dataset) -> None:
        form = form_for(self.estimator, data)
        for one in data.header.features if data.given is None else ():
            if one.kind == "relational" or (one.kind == "string" and form in ("matrix", "sparse")):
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

    def warn_of_weights(self, data: Dataset) -> None:
        super().warn_of_weights(data)
        if own := own_class_weights(self.estimator):
            warnings.warn(
                f"the {' and '.join(own)} in {self.short_name} falls on the two sides of each "
                "column, and not on your classes; use ECOCClassifier's class_weight instead",
                DataWarning,
                stacklevel=2,
            )

    def prepare(self, rows: Rows) -> Rows:
        """Rows of weight zero go. An estimator that takes no weights gets a sample by weight."""
        rows = rows.take(np.flatnonzero(rows.weights > 0))
        if np.ptp(rows.weights) == 0 or self.takes_weights():
            return rows
        drawn = seeded(self.seed).choice(len(rows), len(rows), p=rows.weights / rows.weights.sum())
        return replace(rows.take(drawn), weights=np.ones(len(rows)))

    def _training_data(self, rows: Rows, form: str) -> _TrainingData:
        kernel_columns = rows.numbers if self.takes_kernel else None
        X = values_of(rows, form)
        return _TrainingData(self.estimator, X, rows.true_classes, rows.weights, kernel_columns)

    def _run(
        self, batch: ColumnBatch, rows: Rows, test: Rows | None, jobs: Jobs, members: list[Member]
    ) -> Iterator[Finished]:
        form = form_for(self.estimator, rows.data)
        training = self._training_data(rows, form)
        asked = None if test is None else (values_of(test, form), len(test))
        if imported and jobs != 1:
            _send_imported_code()
        results = Parallel(jobs, return_as="generator")(
            delayed(_trained)(training, one.matrix_column, batch.measure, asked)
            for one in batch.dichotomies
        )
        try:
            for place, result in enumerate(results):
                if isinstance(result, Exception):
                    with failing_as(where(self.short_name, rows, batch.numbers[place])):
                        raise result
                member, record = result
                members += [member] if member else []
                yield {place: record}
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the unused columns.
                results.close()

    def train(
        self, code: Code, batch: ColumnBatch, rows: Rows, jobs: Jobs, progress: Progress
    ) -> EstimatorEnsemble:
        form, cells = form_for(self.estimator, rows.data), cells_behind_labels(rows.data)
        ensemble = EstimatorEnsemble(code, form, [], cells)
        ensemble.follow(_Timed(self._run(batch, rows, None, jobs, ensemble.members)), progress)
        return ensemble

    def train_and_test(
        self, batch: ColumnBatch, train: Rows, test: Rows, jobs: Jobs
    ) -> Iterator[Finished]:
        return self._run(batch, train, test, jobs, [])

    def cache_key(self, train: Rows, test: Rows, stock_j48: bool) -> list[bytes]:
        return [self._fingerprint.encode(), train.digest, test.digest]

    def shared_with_workers(self) -> dict[str, str]:
        return {f"the library {name}": version for name, version in self.versions().items()}

    def behind(self, filters: Filters) -> Self:
        return replace(self, filters=filters + self.filters)

    def alone(self, splits: Sequence[Split], jobs: Jobs, progress: Progress) -> list[OwnAnswers]:
        """Split after split: an estimator spreads its own work by its own `n_jobs`."""
        if own := own_class_weights(self.estimator):
            warnings.warn(
                f"the {' and '.join(own)} in {self.short_name} goes by class numbers, from 0 in "
                f"this order: {listed(splits[0].train.data.labels)}",
                DataWarning,
                stacklevel=2,
            )
        answers = []
        for train, test in splits:
            if self.filters:
                fitted, train = FittedFilter.fit(self.filters, train)
                test = fitted.apply(test)
            self.check(train.data)
            super().warn_of_weights(train.data)
            answers.append(self._alone_on(self.prepare(train.labelled()), test))
            progress(len(answers) / len(splits))
        return answers

    def _alone_on(self, train: Rows, test: Rows) -> OwnAnswers:
        form = form_for(self.estimator, train.data)
        training, X = self._training_data(train, form), values_of(test, form)
        with failing_as(f"{self.short_name} failed on {train.title}"):
            model, trained_on = training.fitted(np.arange(len(train)), training.y)
            assert not isinstance(model, float)
            X = X if trained_on is None else take(X, trained_on, axis=1)
            classes, probabilities = np.asarray(model.predict(X)).ravel(), None
            if hasattr(model, "predict_proba"):
                probabilities = np.zeros((len(test), len(train.data.labels)))
                probabilities[:, model.classes_] = model.predict_proba(X)
        require(classes.dtype.kind in "iu", f"{self.short_name} does not predict classes")
        return OwnAnswers(classes, probabilities)


def _send_imported_code() -> None:
    import cloudpickle

    for module in imported.values():
        cloudpickle.register_pickle_by_value(module)


def _received(pickled: bytes) -> EstimatorLearner:
    import cloudpickle

    return EstimatorLearner(*cloudpickle.loads(pickled))
