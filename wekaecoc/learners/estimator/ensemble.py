"""Fitted estimators as dichotomizers: asking them, and storing them."""

import importlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sklearn
from scipy import sparse
from scipy.special import expit
from sklearn import linear_model
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import LinearSVC
from sklearn.utils.validation import validate_data

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.decoding.outputs import BlockOutputs, both_sides
from wekaecoc.errors import EcocError, InputError, LearnerError, argument, require
from wekaecoc.learners.ensemble import Ensemble, where
from wekaecoc.learners.estimator.inputs import Cells, Types, take, values_of
from wekaecoc.learners.estimator.parts import Estimator
from wekaecoc.learners.learner import Jobs

_HELPERS = {
    "functools.partial",
    "numpy.dtype",
    "scipy.sparse._csc.csc_array",
    "scipy.sparse._csc.csc_matrix",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csr.csr_matrix",
    "sklearn.utils.validation.check_array",
}
"""What scikit-learn's own fitted estimators hold, beyond its classes."""

_SCORES = ("sklearn.feature_selection.", "sklearn.metrics.")
"""Its functions that an estimator may hold. Others read files, or reach the network."""


def _skops() -> Any:
    try:
        return importlib.import_module("skops.io")
    except ImportError:
        raise InputError(
            "a model's file with an estimator needs wekaecoc's sklearn extra: pip install skops"
        ) from None


def to_bytes(parts: object) -> bytes:
    """Estimators, arrays and plain values, in skops's format, which names all that it loads."""
    skops = _skops()
    try:
        return bytes(skops.dumps(parts))
    except Exception as error:
        why = " ".join(str(error).split())[:200]
        raise EcocError(f"the estimators cannot be saved ({why}); pickle the model") from error


def _is_scikit_learns(name: str) -> bool:
    """A name under `sklearn.` may be anything that a module there imports, so it is looked up."""
    module, _, last = name.rpartition(".")
    if not name.startswith("sklearn.") or re.search(r"externals|test|datasets|_build", module):
        return False
    try:
        found = getattr(importlib.import_module(module), last)
    except (ImportError, AttributeError):
        return False
    is_own = getattr(found, "__module__", None) == module
    return is_own and (isinstance(found, type) or name.startswith(_SCORES))


def _matches(name: str, pattern: str) -> bool:
    """`a.*` is every name in the module a, and `a.**` adds the modules below it."""
    if pattern.endswith("**"):
        return name.startswith(pattern.removesuffix("**"))
    return pattern in ("*", name, name.rpartition(".")[0] + ".*")


def from_bytes(content: bytes, trust: Iterable[str]) -> Any:
    """The reverse of `to_bytes`, unless it holds what is neither scikit-learn's nor trusted."""
    skops, patterns = _skops(), list(trust)
    names = skops.get_untrusted_types(data=content)
    foreign = [
        name
        for name in names
        if not any(_matches(name, pattern) for pattern in patterns)
        if name not in _HELPERS and not _is_scikit_learns(name)
    ]
    if foreign:
        flags = " ".join(argument("trust", name) for name in foreign)
        raise InputError(
            f"it holds {' and '.join(foreign)}, which a model may not; "
            f"if you trust the file, allow that with {flags}"
        )
    try:
        return skops.loads(content, trusted=names)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"its estimators cannot be loaded ({error}); they need the classes and the named "
            f"functions that trained them: install those, or name them with {argument('import')}"
        ) from None


_LINEAR = (
    LinearDiscriminantAnalysis,
    LinearSVC,
    linear_model.LogisticRegression,
    linear_model.LogisticRegressionCV,
    linear_model.Perceptron,
    linear_model.RidgeClassifier,
    linear_model.RidgeClassifierCV,
    linear_model.SGDClassifier,
)
"""Their probability of +1 is the logistic function of X w + b. A subclass's could be anything."""


def _is_linear(model: Estimator) -> bool:
    return (
        type(model) in _LINEAR
        and getattr(model, "loss", None) != "modified_huber"  # It has probabilities of its own.
        and getattr(model, "multi_class", None) != "multinomial"  # A softmax doubles the score.
        and isinstance(model.coef_, np.ndarray)
    )


class LinearColumns:
    """The weights of fitted linear estimators, side by side.

    Each sum is made in the order, and the precision, of the estimator's own.

    Parameters
    ----------
    models : list of estimator or float
        A fitted estimator for each column, or else the column's constant answer.
    """

    def __init__(self, models: Sequence[Estimator | float]) -> None:
        self._constants = np.array([one if isinstance(one, float) else np.nan for one in models])
        fitted = [one for one in models if not isinstance(one, float)]
        self.first = fitted[0]
        """It checks X for them all."""
        self._weights = np.array([one.coef_.ravel() for one in fitted])  # columns by features
        # With no intercept there is a plain 0.0, which leaves the scores their own precision.
        intercepts = [one.intercept_ + np.zeros(1, one.coef_.dtype) for one in fitted]
        self._intercepts = np.concatenate(intercepts)

    @classmethod
    def of(cls, models: Sequence[Estimator | float]) -> "LinearColumns | None":
        """None, unless the product is sure to give these models' own answers."""
        fitted = [one for one in models if not isinstance(one, float)]
        return cls(models) if fitted and all(map(_is_linear, fitted)) else None

    def probabilities(self, X: Any) -> Floats:
        """Rows by columns: each model's probability of +1."""
        X = validate_data(self.first, X, accept_sparse="csr", reset=False)
        if sparse.issparse(X):
            scores = X @ self._by_feature
        else:  # As a stack of vectors: BLAS adds in another order for a matrix.
            scores = (X @ self._weights[:, :, None])[:, :, 0].T
        scores = scores + self._intercepts
        found = np.asarray(expit(scores, out=scores), float)
        if found.shape[1] == len(self._constants):
            return found
        probabilities = np.tile(self._constants, (len(found), 1))
        probabilities[:, np.isnan(self._constants)] = found
        return probabilities

    @cached_property
    def _by_feature(self) -> Floats:
        return np.ascontiguousarray(self._weights.T)


ENTRY = "estimators.skops"


@contextmanager
def failing_as(place: str) -> Iterator[None]:
    """Turns whatever an estimator raises into one line that starts with this place."""
    try:
        yield
    except (EcocError, MemoryError, Warning):
        raise
    except Exception as error:
        said = str(error).strip() or type(error).__name__
        if re.search(r"contains NaN|np\.nan is an invalid", said):
            raise InputError(
                f"{place}: it cannot use missing values; fill them in with "
                f"{argument('filters', 'ReplaceMissingValues')}"
            ) from error
        raise LearnerError(f"{place}: {' '.join(said.split())[:300]}") from error


class Member(NamedTuple):
    """One column's dichotomizer."""

    model: Estimator | float
    """A fitted estimator or, for a column with rows on one side only, its constant answer."""
    trained_on: Ints | None = None
    """With a precomputed kernel, the columns of X that stand for its training rows."""

    def probability(self, X: Any, count: int) -> Floats:
        """The probability of +1 for each of the `count` rows of X."""
        model = self.model
        if isinstance(model, float) or not count:
            return np.full(count, model if count else 0.0)
        # A copy either way, since an estimator may overwrite its input.
        X = deepcopy(X) if self.trained_on is None else take(X, self.trained_on, axis=1)
        if hasattr(model, "predict_proba"):
            probability = model.predict_proba(X)[:, 1]
        elif hasattr(model, "decision_function"):
            probability = expit(np.ravel(model.decision_function(X)))
        else:
            probability = np.ravel(model.predict(X))
        if np.isnan(probability).any():
            raise LearnerError(f"{type(model).__name__} gave probabilities that are not numbers")
        return np.asarray(probability, float).clip(0, 1)  # Rounding can give -2e-15.


class EstimatorEnsemble(Ensemble):
    """A `Member` for each distinct column, and the form of the rows that they learned from."""

    def __init__(
        self, code: Code, form: str, members: list[Member], cells: Cells, types: Types
    ) -> None:
        super().__init__(code)
        self.form, self.members, self.cells, self.types = form, members, cells, types

    def member(self, column: int) -> Member:
        """The member that answers for a column of the code."""
        return self.members[int(self.code.model_of_column[column])]

    @cached_property
    def _linear(self) -> LinearColumns | None:
        return LinearColumns.of([member.model for member in self.members])

    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        return _LinearAnswers(self, rows, self._linear) if self._linear else _Answers(self, rows)

    def versions(self) -> dict[str, str]:
        return {"scikit-learn": sklearn.__version__}

    def describe(self, column: int) -> str:
        model = self.member(column).model
        is_constant = isinstance(model, float)
        return (
            f"No rows on both sides: the answer is always {model}." if is_constant else repr(model)
        )

    def entries(self, *, pickled: bool) -> dict[str, Any]:
        self.wait()
        members = [list(member) for member in self.members]
        parts = {"form": self.form, "members": members, "cells": self.cells, "types": self.types}
        return {ENTRY: parts if pickled else to_bytes(parts)}

    @classmethod
    def from_entries(
        cls, entries: Mapping[str, Any], code: Code, trust: Iterable[str]
    ) -> "EstimatorEnsemble":
        """The reverse of `entries`. `trust` is that of `load_model`."""
        parts = entries[ENTRY]
        parts = from_bytes(parts, trust) if isinstance(parts, bytes) else parts
        members = [Member(*member) for member in parts["members"]]
        require(len(members) == len(code.first_columns), "its dichotomizers do not fit its code")
        return cls(code, parts["form"], members, parts.get("cells", {}), parts.get("types", {}))


class _Answers(BlockOutputs):
    """Asks each model once per request, about all the rows that want it."""

    def __init__(self, ensemble: EstimatorEnsemble, rows: Rows) -> None:
        self._ensemble, self._rows = ensemble, rows
        self._X = values_of(rows, ensemble.form, ensemble.cells, ensemble.types)

    def _probability(self, column: int, X: Any, count: int) -> Floats:
        member = self._ensemble.member(column)
        with failing_as(where(type(member.model).__name__, self._rows, column)):
            return member.probability(X, count)

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        probability, order = np.empty(len(rows)), np.argsort(columns, kind="stable")
        asked, starts = np.unique(columns[order], return_index=True)
        for column, positions in zip(asked.tolist(), np.split(order, starts[1:]), strict=False):
            probability[positions] = self._probability(
                column, take(self._X, rows[positions]), len(positions)
            )
        return both_sides(probability)

    def block(self, rows: Ints, columns: int) -> Floats:
        X = take(self._X, rows)
        probabilities = [self._probability(column, X, len(rows)) for column in range(columns)]
        return both_sides(np.column_stack(probabilities))


class _LinearAnswers(_Answers):
    """Works out whole rows, since a call to each model would cost more than all their sums."""

    def __init__(self, ensemble: EstimatorEnsemble, rows: Rows, linear: LinearColumns) -> None:
        super().__init__(ensemble, rows)
        self._linear, self._member = linear, ensemble.code.model_of_column
        self._known_rows: Ints = np.empty(0, np.intp)
        self._known: Floats = np.empty((0, len(ensemble.members)))
        """The probabilities of the last product's rows. A race asks about them again and again."""

    def _probabilities(self, rows: Ints) -> Floats:
        """Rows by members."""
        with failing_as(where(type(self._linear.first).__name__, self._rows, 0)):
            probabilities = (
                self._linear.probabilities(take(self._X, rows)) if len(rows) else self._known[:0]
            )
        if np.isnan(probabilities).any():
            super().block(rows, len(self._member))  # The model that gave it is named.
        return probabilities

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        if not np.isin(rows, self._known_rows).all():
            self._known_rows = np.unique(rows)
            self._known = self._probabilities(self._known_rows)
        return both_sides(self._known[self._known_rows.searchsorted(rows), self._member[columns]])

    def block(self, rows: Ints, columns: int) -> Floats:
        probabilities, members = self._probabilities(rows), self._member[:columns]
        in_order = np.array_equal(members, np.arange(probabilities.shape[1]))
        return both_sides(probabilities if in_order else probabilities.take(members, axis=1))
