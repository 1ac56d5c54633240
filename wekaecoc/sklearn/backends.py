"""The classifier's two kinds of learner: a WEKA class in a `Model`, or any estimator."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import wekaecoc
from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.decoding import Decoder, TrainingSummary
from wekaecoc.errors import DataWarning
from wekaecoc.learners.estimator.weights import own_class_weights
from wekaecoc.prediction.deciding import decide
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import Kept, Policy
from wekaecoc.prediction.scorer import Scorer
from wekaecoc.sklearn.learner import EstimatorLearner, FittedEstimators
from wekaecoc.sklearn.rows import ArrayRows, ArrayTable
from wekaecoc.training.fit import fit
from wekaecoc.training.scheme import Plan, Scheme


@dataclass(frozen=True, eq=False)
class EstimatorModel:
    """A scheme fitted with a scikit-learn estimator. It holds no training rows of its own."""

    code: Code
    estimators: FittedEstimators
    training: TrainingSummary
    policy: Policy
    seed: int

    @classmethod
    def train(
        cls, table: ArrayTable, weights: Floats, scheme: Scheme, seed: int, n_jobs: int | None
    ) -> "EstimatorModel":
        plan = Plan.of(scheme, table.labels, seed)
        learner = EstimatorLearner(scheme.learner, n_jobs, seed)
        _warn_of_weights(learner, weights)
        fitted = fit(plan, ArrayRows.whole(table, weights), learner)
        asked, chosen = plan.policy.rule, fitted.policy.rule
        if asked and chosen and (shortfall := asked.shortfall([chosen])):
            warnings.warn(shortfall, DataWarning, stacklevel=3)
        assert isinstance(fitted.dichotomizers, FittedEstimators)
        return cls(fitted.code, fitted.dichotomizers, fitted.training(), fitted.policy, seed)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.policy.decoder, self.code, self.training)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"policy": state.get("decider")} | state)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_scorer"}

    def decide(self, X: Any, **kept: Any) -> Decision:
        """`kept` says what to keep of each row, by the `Policy`'s names."""
        rows = ArrayRows.whole(ArrayTable(X, np.full(X.shape[0], -1), ()))
        outputs = self.estimators.outputs(rows)
        return decide(self.policy, self._scorer, outputs, len(rows), Kept(**kept), seed=self.seed)


def _warn_of_weights(learner: EstimatorLearner, weights: Floats) -> None:
    name = type(learner.estimator).__name__
    if learner.resamples(weights):
        warnings.warn(
            f"{name} cannot learn from weights, so the rows are resampled by weight; copies of a "
            "row then flatter any validation inside the learner, so prefer one that takes weights",
            DataWarning,
            stacklevel=4,
        )
    if own := own_class_weights(learner.estimator):
        warnings.warn(
            f"the {' and '.join(own)} in {name} falls on the two sides of each column, and not on "
            "your classes; use ECOCClassifier's class_weight instead",
            DataWarning,
            stacklevel=4,
        )


def _runner(n_jobs: int | None) -> "wekaecoc.Runner":
    return wekaecoc.Runner(jobs=n_jobs if (n_jobs or -1) > 0 else None)


def _neutral(X: Any) -> Any:
    """A frame under column names that cannot clash with the class's."""
    if not isinstance(X, pd.DataFrame):
        return X
    return X.set_axis([f"x{n}" for n in range(1, X.shape[1] + 1)], axis=1)


def train_weka(
    X: Any,
    y: Ints,
    labels: list[str],
    weights: Floats,
    scheme: Scheme,
    seed: int,
    n_jobs: int | None,
) -> "wekaecoc.Model":
    data = wekaecoc.load(_neutral(X), pd.Categorical.from_codes(y, labels), weights=weights)
    return wekaecoc.train(data, scheme, seed=seed, runner=_runner(n_jobs))


def is_numeric(model: "wekaecoc.Model") -> bool:
    """Whether all its attributes but the class, which is the last, are numbers."""
    return all(attribute.kind == "numeric" for attribute in model.header.attributes[:-1])


def decoder_of(model: "wekaecoc.Model") -> Decoder:
    """The decoder that it was trained with."""
    return model._contents.policy.decoder


def decide_weka(model: "wekaecoc.Model", X: Any, n_jobs: int | None, **kept: Any) -> Decision:
    """Columns follow the types that training saw, and a label that it never saw is missing."""
    from wekaecoc.data.editing import with_rows
    from wekaecoc.models.model import decide_quickly

    if isinstance(X, np.ndarray) and is_numeric(model):
        data = with_rows(model.header, X.view())
    else:
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            data = wekaecoc.load(_neutral(X), like=model.header, unseen="missing")
    return decide_quickly(model, data, _runner(n_jobs), **kept)
