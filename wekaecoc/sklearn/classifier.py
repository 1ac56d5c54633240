"""The scikit-learn classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, get_tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes.coder import CodeLike
from wekaecoc.decoding import Decoder
from wekaecoc.errors import argument, require
from wekaecoc.prediction.decision import Decision, signs_of
from wekaecoc.prediction.doubts import Outcome, warn_of_doubts
from wekaecoc.sklearn.backends import (
    EstimatorModel,
    decide_weka,
    decoder_of,
    is_numeric,
    train_weka,
)
from wekaecoc.sklearn.rows import ArrayTable
from wekaecoc.training.scheme import Scheme

_ADDED_LATER = {"calibrate": False, "class_weight": None, "reject_label": None}
"""The parameters that the first release's pickles lack."""

_SET_WHOLE = {
    "learner": "J48 -M 3",
    "code": "random:30",
    "decoder": "linear-loss",
    "strategy": "sample:0.01",
    "reject": "external:2",
}
"""The parameters whose text carries their options, with an example of each."""


def _has_text(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and any(
        kind.kind in "OUS" for kind in X.infer_objects().dtypes
    )


def _as_counts(weights: Floats) -> Floats:
    """Weights that are all below 1, rescaled to a mean of 1, since WEKA reads them as counts."""
    if not 0 < weights.max() < 1:
        return weights
    return np.asarray(weights / weights.mean()) if np.ptp(weights) else np.ones(len(weights))


class ECOCClassifier(ClassifierMixin, BaseEstimator):
    """Error-correcting output codes over a WEKA learner or any scikit-learn estimator.

    Parameters
    ----------
    code : str, Coder, Code or matrix, optional
        As in `wekaecoc.Scheme`. A matrix has a row for each of `classes_`.
    decoder : str or Decoder, default "hamming"
    strategy : str, default "quick"
        Which dichotomizers `predict` asks. With J48, an exact one gives way to the fastest.
    reject : str, optional
        A reject rule. `score` counts a rejected row as wrong.
    learner : str, list of str or estimator, default "J48"
        A WEKA class with its options, or an estimator to clone for each column. An estimator's
        probability of +1 is its `predict_proba`, or else 1 / (1 + exp(-d)) of its
        `decision_function` d, or else its `predict`.
    n_jobs : int, optional
        With a WEKA learner, the threads: None or -1 means every core. With an estimator, joblib's
        jobs for training: None means one.
    random_state : int, RandomState or None, default 1
        Seeds a random code, and the inner folds.
    calibrate : bool, default False
        Fit the temperature of `predict_proba` on held-out training rows. It changes no class.
    class_weight : dict or "balanced", optional
        Multiplies each row's weight by its class's.
    reject_label : optional
        What `predict` gives for a rejected row, in place of None.

    Attributes
    ----------
    classes_ : ndarray of shape (k,)
    code_book_ : ndarray of shape (k, n)
        The fitted matrix, of -1, 0 and +1.
    model_ : Model
        With a WEKA learner, the model, which can be saved for the command line.
    estimators_ : list
        With an estimator, each column's fitted clone. A column that has rows on one side only
        has its constant probability instead.

    Notes
    -----
    With a WEKA learner, a frame's text and categories become nominal attributes, and NaN is a
    missing value. Weights that are all below 1 are rescaled to a mean of 1.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.svm import SVC
    >>> X, y = load_iris(return_X_y=True)
    >>> ECOCClassifier(code="ovo").fit(X, y).score(X, y)
    0.98
    >>> ECOCClassifier(code="ovo", learner=SVC()).fit(X, y).predict_proba(X).shape
    (150, 3)
    """

    model_: Any

    def __init__(
        self,
        code: CodeLike = None,
        decoder: str | Decoder = "hamming",
        strategy: str = "quick",
        reject: str | None = None,
        learner: Any = "J48",
        n_jobs: int | None = None,
        random_state: Any = 1,
        calibrate: bool = False,
        class_weight: Any = None,
        reject_label: Any = None,
    ) -> None:
        self.code = code
        self.decoder = decoder
        self.strategy = strategy
        self.reject = reject
        self.learner = learner
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.calibrate = calibrate
        self.class_weight = class_weight
        self.reject_label = reject_label

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(_ADDED_LATER | state)
        if "model_" in state and "code_book_" not in state:
            self.code_book_ = self.model_.code.matrix

    def set_params(self, **params: Any) -> Self:
        """Sets parameters, and an estimator's own by names such as `learner__C`.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If a name is unknown, or reaches into a WEKA learner or a spec, which are set whole.
        """
        for name in params:
            owner, nested, _ = name.partition("__")
            if nested and owner in _SET_WHOLE:
                require(
                    hasattr(params.get(owner, getattr(self, owner)), "set_params"),
                    f"{name} cannot be set, because this {owner} is no estimator; give its "
                    f"options with its name, as in {argument(owner, _SET_WHOLE[owner])}",
                )
        super().set_params(**params)
        return self

    def _has_estimator(self) -> bool:
        return hasattr(self.learner, "fit")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        if isinstance(self.learner, BaseEstimator):
            own = get_tags(self.learner).input_tags
            tags.input_tags.allow_nan, tags.input_tags.sparse = own.allow_nan, own.sparse
            tags.input_tags.positive_only = own.positive_only
        return tags

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """X as an array of numbers or a CSR matrix, unless it is a frame that must stay one."""
        if hasattr(self.learner, "steps"):  # A pipeline may pick columns by name, or fill gaps.
            keeps_frame = allows_nan = True
        else:
            keeps_frame = _has_text(X) or not (reset or self._fitted_on_numbers())
            allows_nan = not self._has_estimator() or self.__sklearn_tags__().input_tags.allow_nan
        if isinstance(X, pd.DataFrame) and keeps_frame:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype="numeric" if self._has_estimator() else float,
            ensure_all_finite="allow-nan" if allows_nan else True,
        )

    def _fitted_on_numbers(self) -> bool:
        return isinstance(self.model_, EstimatorModel) or is_numeric(self.model_)

    def _weights(self, y: Any, sample_weight: ArrayLike | None) -> Floats:
        weights = np.ones(len(y)) if sample_weight is None else np.array(sample_weight, float)
        require(
            weights.shape == y.shape and np.isfinite(weights).all() and (weights >= 0).all(),
            f"sample_weight must be {len(y)} numbers of zero or more, one per row",
        )
        by_class = compute_sample_weight(self.class_weight, y) if self.class_weight else 1.0
        if self._has_estimator():
            return weights * by_class
        return _as_counts(_as_counts(weights) * by_class)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Designs the code, trains its columns, and fits any temperature and reject rule.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)
        y : array of shape (rows,)
        sample_weight : array of shape (rows,), optional
            A learner that takes no weights gets a sample of the rows, drawn by weight, and
            a `DataWarning` says so.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If the data or a parameter is wrong.
        """
        require(y is not None, "ECOCClassifier requires y to be passed, but the target y is None")
        require(
            not isinstance(self.code, BaseEstimator),
            "the first argument is the code; give an estimator by name, as in "
            f"ECOCClassifier(learner={type(self.code).__name__}())",
        )
        X = self._checked(X, reset=True)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(X, y)
        check_classification_targets(y)
        classes, numbers = np.unique(y, return_inverse=True)
        require(len(classes) > 1, "y has only one class; it needs two or more")
        labels, weights = [str(label) for label in classes], self._weights(y, sample_weight)
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        parts = self.code, self.decoder, self.strategy, self.reject, self.learner
        run = Scheme(*parts, calibrate=bool(self.calibrate)), int(seed) % 2**31, self.n_jobs
        if self._has_estimator():
            self.model_ = EstimatorModel.train(ArrayTable(X, numbers, tuple(labels)), weights, *run)
            self.estimators_ = list(self.model_.estimators.models)
        else:
            self.model_ = train_weka(X, numbers, labels, weights, *run)
        self.classes_, self.code_book_ = classes, self.model_.code.matrix
        return self

    def _decide(self, X: ArrayLike, **kept: bool) -> Decision:
        check_is_fitted(self, "model_")
        X = self._checked(X, reset=False)
        if isinstance(self.model_, EstimatorModel):
            return self.model_.decide(X, **kept)
        return decide_weka(self.model_, X, self.n_jobs, **kept)

    def _class_numbers(self, X: ArrayLike) -> Ints:
        """Each row's class by number, or -1, with a warning if the result is doubtful."""
        decision, model = self._decide(X), self.model_
        decoder = model.policy.decoder if isinstance(model, EstimatorModel) else decoder_of(model)
        outcome = Outcome(signs_of(decision), decoder, model.code.spec, self.classes_.tolist())
        warn_of_doubts([outcome], stacklevel=3)
        return decision.predicted_classes

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's class, or `reject_label` where it is rejected.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)

        Returns
        -------
        ndarray of shape (rows,)
        """
        numbers = self._class_numbers(X)
        if self.reject is None and (numbers >= 0).all():
            return np.asarray(self.classes_[numbers])
        labels = [*self.classes_.tolist(), self.reject_label]
        # NumPy would turn a mix of numbers and text into text, and the labels with it.
        all_numbers = all(isinstance(label, int | float | np.number) for label in labels)
        return np.array(labels, None if all_numbers else object)[numbers]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's probability, with the decoder's class on top, even for a rejected row.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)

        Returns
        -------
        ndarray of shape (rows, k)
        """
        found = self._decide(X, probabilities=True).probabilities
        assert found is not None
        return np.where(found.any(axis=1, keepdims=True), found, 1 / len(self.classes_))

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each class's score, greatest for the nearest.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)

        Returns
        -------
        ndarray of shape (rows, k)
            For two classes it has shape (rows,), and is the second's lead.
        """
        scores = self._decide(X, scores=True).scores
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None) -> float:
        """The weighted share of the rows X that get their class y. A rejected row is wrong."""
        numbers = self._class_numbers(X)
        check_consistent_length(numbers, y, sample_weight)
        right = (numbers >= 0) & (self.classes_[numbers] == column_or_1d(y))
        return float(np.average(right, weights=sample_weight))
