"""The scikit-learn classifier."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from wekaecoc.arrays import Floats
from wekaecoc.codes.coder import CodeLike
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding import Decoder
from wekaecoc.errors import EcocError, argument, require
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.groups import grouped_rows, groups_setting
from wekaecoc.execution.runner import Runner
from wekaecoc.learners.estimator.inputs import input_tag, pipeline_in
from wekaecoc.learners.learner import is_estimator
from wekaecoc.models.model import Model, decide
from wekaecoc.models.training import fitted_to_keep, model_of
from wekaecoc.pickles import Lasting
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.prediction.reject import Rule
from wekaecoc.sklearn import given
from wekaecoc.training.plan import Plan
from wekaecoc.training.scheme import Scheme, preset_arguments
from wekaecoc.views.viewer import named_viewer

_SET_WHOLE = {
    "learner": "J48 -M 3",
    "code": "random:30",
    "decoder": "linear-loss",
    "strategy": "sample:0.01",
    "reject": "external:2",
    "views": "oblique:5",
}
"""The parameters whose text carries their options, with an example of each."""


def _has_text_or_dates(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and any(
        kind.kind in "OUSM" for kind in X.infer_objects().dtypes
    )


@contextmanager
def _own_errors() -> Iterator[None]:
    """scikit-learn's users and checks expect what an estimator raises as it was raised."""
    try:
        yield
    except EcocError as error:
        raise (error.__cause__ or error) from None


class ECOCClassifier(Lasting, ClassifierMixin, BaseEstimator):
    """Error-correcting output codes over a WEKA learner or any scikit-learn estimator.

    Parameters
    ----------
    code : str, Coder, Code or matrix, optional
        As in `wekaecoc.Scheme`. A matrix has a row for each of `classes_`.
    decoder : str or Decoder, optional
        As in `wekaecoc.Scheme`: unnamed, it is "likelihood".
    strategy : str, default "fastest"
        Which dichotomizers `predict` asks.
    reject : str or Rule, optional
        A reject rule. `score` counts a rejected row as wrong.
    learner : str, list of str or estimator, default "J48"
        A WEKA class with its options, or an estimator to clone for each column. An estimator's
        probability of +1 is its `predict_proba`, or else 1 / (1 + exp(-d)) of its
        `decision_function` d, or else its `predict`.
    n_jobs : int, optional
        With a WEKA learner, the threads: None or -1 means every core. With an estimator, joblib's
        jobs for training: None means one.
    random_state : int, RandomState or None, default 1
        Seeds a random code, the inner folds, and an estimator whose own `random_state` is None.
    calibrate : bool, default False
        Fit the temperature of `predict_proba` on held-out training rows. It changes no class.
    class_weight : dict or "balanced", optional
        Multiplies each row's weight by its class's.
    reject_label : optional
        What `predict` gives for a rejected row, in place of None.
    filters : str, or list of str, optional
        WEKA filters ahead of the learner, as in `wekaecoc.Scheme`. They start Java.
    views : str, optional
        Gives groups of columns their own features, as in `wekaecoc.Scheme`.

    Attributes
    ----------
    classes_ : ndarray of shape (k,)
    code_book_ : ndarray of shape (k, n)
        The fitted matrix, of -1, 0 and +1.
    model_ : Model
        The model, which can be saved for the command line.
    estimators_ : list
        With an estimator, each column's fitted clone. A column that has rows on one side only
        has its constant probability instead.

    Notes
    -----
    An estimator gets X as it came: a frame with its names, texts for a pipeline, or a precomputed
    kernel, which is cut on both axes. With no filter, it starts no Java.

    With a WEKA learner, a frame's dates, text and columns of over 20 labels are encoded as
    numbers, its other labels become nominal attributes, and NaN is a missing value. If the mean of
    the weights above zero is below 1, WEKA gets them rescaled to make it 1.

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
    _as_it_came = False
    """Whether it was fitted with an estimator that gets X itself."""

    def __init__(
        self,
        code: CodeLike = None,
        decoder: str | Decoder | None = None,
        strategy: str = "fastest",
        reject: str | Rule | None = None,
        learner: Any = "J48",
        n_jobs: int | None = None,
        random_state: Any = 1,
        calibrate: bool = False,
        class_weight: Any = None,
        reject_label: Any = None,
        filters: Any = None,
        views: str | None = None,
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
        self.filters = filters
        self.views = views

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A classifier with the parameters of `wekaecoc.Scheme.preset`.

        Parameters
        ----------
        name : str
        **changes
            Parameters of this class, in place of the preset's.

        Returns
        -------
        ECOCClassifier

        Examples
        --------
        >>> ECOCClassifier.preset("accurate", n_jobs=2).views
        'oblique:8,share=0.6,sums=0.3,most=30'
        """
        return cls(**preset_arguments(name, changes))

    def _restore(self, state: dict[str, Any]) -> None:
        BaseEstimator.__setstate__(self, state)
        if "model_" in state:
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
        return is_estimator(self.learner)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        if isinstance(self.learner, BaseEstimator) and not self.filters:
            for name in ("allow_nan", "sparse", "positive_only", "pairwise"):
                setattr(tags.input_tags, name, input_tag(self.learner, name))
            tags.input_tags.allow_nan |= self.views not in (None, "none")  # Views fill NaN.
        return tags

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """X as an array of numbers or a CSR matrix, unless it must stay as it came."""
        # A pipeline may pick columns by name, vectorise text, or fill in missing values.
        in_pipeline = self._as_it_came and pipeline_in(self.learner) is not None
        if not given.is_frame(X):
            stays = in_pipeline and not given.is_numeric_table(X)
            stays = stays or (not self._as_it_came and given.is_texts(X))
        elif self._as_it_came:
            stays = reset or in_pipeline or self.model_._ensemble.form == "frame"
        elif reset:
            stays = _has_text_or_dates(X) or self._has_estimator()
        else:
            stays = self.model_.header.header.kinds != {"numeric"}
        if stays:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        allows_nan = in_pipeline or self.__sklearn_tags__().input_tags.allow_nan
        return validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype="numeric" if self._as_it_came else float,
            ensure_all_finite="allow-nan" if allows_nan else True,
        )

    def _weights(self, y: Any, sample_weight: ArrayLike | None) -> Floats:
        weights = np.ones(len(y)) if sample_weight is None else np.array(sample_weight, float)
        require(
            weights.shape == y.shape and np.isfinite(weights).all() and (weights >= 0).all(),
            f"sample_weight must be {len(y)} numbers of zero or more, one per row",
        )
        by_class = compute_sample_weight(self.class_weight, y) if self.class_weight else 1.0
        return weights * by_class

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Designs the code, trains its columns, and fits any temperature and reject rule.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)
        y : array of shape (rows,)
            An ordered pandas category gives the code `ordinal` its order.
        sample_weight : array of shape (rows,), optional
            A learner that takes no weights gets a sample of the rows, drawn by weight. One
            that would then validate on copies of its training rows is refused.
        groups : array of shape (rows,), optional
            Rows of one group stay together wherever training holds rows out.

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
        needs_features = named_viewer(self.views) or (
            self.decoder and Decoder.parse(self.decoder).reads_features
        )
        self._as_it_came = self._has_estimator() and not (self.filters or needs_features)
        X = self._checked(X, reset=True)
        given_y = y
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
        scheme = Scheme(
            *parts, calibrate=bool(self.calibrate), filters=self.filters or (), views=self.views
        )
        if self._as_it_came:
            data = given.as_it_came(X, numbers, labels, weights)
        else:
            data = given.loaded(X, numbers, labels, weights, named=self._has_estimator())
            check_classes(data)
            warn_of_classes(data, 0)
        data = given.with_ranks(data, given_y, classes)
        self.model_ = self._trained(scheme, data, groups, int(seed) % 2**31)
        if self._has_estimator():
            members = map(self.model_._ensemble.member, range(self.model_.code.columns))
            self.estimators_ = [member.model for member in members]
        self.classes_, self.code_book_ = classes, self.model_.code.matrix
        return self

    def _trained(self, scheme: Scheme, data: Dataset, groups: ArrayLike | None, seed: int) -> Model:
        groups = None if groups is None else np.asarray(groups, object)
        rows = grouped_rows(data, groups)
        plan = Plan.of(scheme, data, seed)
        with _own_errors() if self._as_it_came else nullcontext():
            fitted = fitted_to_keep(
                plan, rows, Runner(self.n_jobs and effective_n_jobs(self.n_jobs))
            )
        return model_of(plan, fitted, data, groups_setting(data, groups))

    def _decide(self, X: ArrayLike, requested: RequestedOutputs) -> Decision:
        check_is_fitted(self, "model_")
        X, header = self._checked(X, reset=False), self.model_.header
        if not self._as_it_came:
            return decide(self.model_, given.loaded_like(X, header), requested, self.n_jobs)
        with _own_errors():
            return decide(self.model_, given.asked_as_it_came(X, header), requested, self.n_jobs)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's class, or `reject_label` where it is rejected.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)

        Returns
        -------
        ndarray of shape (rows,)
        """
        numbers = self._decide(X, RequestedOutputs()).classes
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
        found = self._decide(X, RequestedOutputs(probabilities=True)).probabilities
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
        scores = self._decide(X, RequestedOutputs(scores=True)).scores
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None) -> float:
        """The weighted share of the rows X that get their class y. A rejected row is wrong."""
        numbers = self._decide(X, RequestedOutputs()).classes
        check_consistent_length(numbers, y, sample_weight)
        right = (numbers >= 0) & (self.classes_[numbers] == column_or_1d(y))
        return float(np.average(right, weights=sample_weight))
