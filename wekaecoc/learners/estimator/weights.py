"""Hands row weights to an estimator, through any pipelines, searches and ensembles around it.

There are two ways in. A keyword of `fit`, such as `svc__sample_weight`, serves a plain estimator or
a pipeline. Metadata routing also reaches a search's scorer, and a pipeline inside an ensemble, but
AdaBoost refuses it. The way is chosen for each estimator, whatever the user's own setting.
"""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any
from warnings import catch_warnings

import numpy as np
from sklearn import clone, config_context, get_config
from sklearn.base import is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.feature_selection import RFE, RFECV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from wekaecoc.arrays import Floats
from wekaecoc.errors import require
from wekaecoc.learners.estimator.parts import Estimator, grids, parameters, parts, searched

_WEIGHT = "sample_weight"


def takes_weights(estimator: Estimator) -> bool:
    """Whether weights can reach every learner inside it."""
    return bool(_keyword(estimator)) or _can_route(estimator)


def fit_weighted(estimator: Estimator, X: Any, y: Any, weights: Floats) -> Estimator:
    """A clone of an estimator that `takes_weights`, fitted with them."""
    model, keyword = clone(estimator), _keyword(estimator)
    # A search scores by weight only if the keyword has no prefix.
    scores_unweighted = keyword != _WEIGHT and any(map(grids, _learners(model)))
    wanted = not keyword or scores_unweighted or get_config()["enable_metadata_routing"]
    routed = bool(wanted and _wrapped(model) and _can_route(model))
    for one in _learners(model):
        _check_scorers(one, routed)
    with config_context(enable_metadata_routing=routed):
        if routed:
            _request_weights(model)
        return model.fit(X, y, **{str(_WEIGHT if routed else keyword): weights})


def _wrapped(estimator: Estimator) -> list[Estimator]:
    """The learners that it would pass weights on to. One that uses them itself has none."""
    if isinstance(estimator, Pipeline):
        return [estimator.steps[-1][1]]
    # Boosting and bagging use weights themselves. Calibration does too, but only for its curve.
    uses_them = _has_keyword(estimator) and not isinstance(
        estimator, CalibratedClassifierCV | StackingClassifier | VotingClassifier
    )
    if uses_them or isinstance(estimator, FrozenEstimator):
        return []
    own = parameters(estimator)
    inner = [own.get(name) for name in ("estimator", "regressor", "final_estimator")]
    inner += [pair[-1] for pair in own.get("estimators") or () if isinstance(pair, tuple | list)]
    inner += [
        clone(own["estimator"]).set_params(**{name: value})
        for name, value in searched(estimator)
        if hasattr(value, "fit") and name in own["estimator"].get_params()
    ]
    return [one for one in inner if hasattr(one, "fit")]


def _learners(estimator: Estimator) -> Iterator[Estimator]:
    """The estimator, and all that it wraps."""
    yield estimator
    for inner in _wrapped(estimator):
        yield from _learners(inner)


def _has_keyword(estimator: Estimator) -> bool:
    return hasattr(estimator, "fit") and bool(has_fit_parameter(estimator, _WEIGHT))


def _keyword(estimator: Estimator) -> str | None:
    """The name under which `fit` takes weights for all its learners, without routing."""
    inner = _wrapped(estimator)
    if not inner:
        return _WEIGHT if _has_keyword(estimator) else None
    name, *others = {_keyword(one) for one in inner}
    if others or not name:
        return None
    if isinstance(estimator, Pipeline):
        return f"{estimator.steps[-1][0]}__{name}"
    if grids(estimator) or type(estimator) is RFE:  # These pass any keyword on.
        return name
    if isinstance(estimator, VotingClassifier | StackingClassifier):
        return name if name == _WEIGHT else None
    return _WEIGHT if _has_keyword(estimator) and all(map(_has_keyword, inner)) else None


def _can_route(estimator: Estimator) -> bool:
    """Whether every wrapper routes metadata, and every learner inside can ask for weights."""
    try:
        with config_context(enable_metadata_routing=True):
            routings = [(one, get_routing_for_object(one)) for one in _learners(estimator)]
    except NotImplementedError:  # How AdaBoost refuses.
        return False
    return all(
        isinstance(routing, MetadataRouter) if _wrapped(one) else _can_ask(one, routing)
        for one, routing in routings
    )


def _can_ask(estimator: Estimator, routing: Any) -> bool:
    """Bagging takes weights, but is a router that makes no request of its own."""
    is_silent = isinstance(routing, MetadataRouter) and "$self_request" not in dict(routing)
    return _has_keyword(estimator) and hasattr(estimator, "set_fit_request") and not is_silent


def _request_weights(model: Estimator) -> None:
    """Its learners and their scorers ask for weights. A transformer does if its user said so."""
    learners = list(_learners(model))
    for part in parts(model):
        learns = any(part is one for one in learners)
        for method in ("fit", "score"):
            request = getattr(part, f"set_{method}_request", None)
            if request and _WEIGHT in inspect.signature(request).parameters:
                has_asked = get_routing_for_object(part).consumes(method, [_WEIGHT])
                request(sample_weight=learns or bool(has_asked))
        scoring = parameters(part).get("scoring")
        if isinstance(part, RFECV | LogisticRegressionCV) and scoring in (None, "warn"):
            # Their default scorer makes no request, so it is named.
            scoring = "accuracy" if is_classifier(part) else "r2"
        if scoring and isinstance(get_routing_for_object(part), MetadataRouter):
            part.set_params(scoring=_scoring(scoring, learns))


def _scoring(scoring: Any, weighted: bool) -> Any:
    """The same scorer or scorers, with a request for weights. A bare function cannot make one."""
    if isinstance(scoring, list | tuple | set):
        scoring = {name: name for name in scoring}
    if isinstance(scoring, Mapping):
        return {name: _scoring(one, weighted) for name, one in scoring.items()}
    scorer = get_scorer(scoring) if scoring in get_scorer_names() else scoring
    can_ask = hasattr(scorer, "set_score_request")
    return scorer.set_score_request(sample_weight=weighted) if can_ask else scorer


def _check_scorers(estimator: Estimator, routed: bool) -> None:
    """Refuses a user's scorer that would ignore weights. scikit-learn's named ones all use them."""
    scoring = parameters(estimator).get("scoring")
    for scorer in scoring.values() if isinstance(scoring, Mapping) else [scoring]:
        if hasattr(scorer, "set_score_request"):
            is_weighted = _accepts_weights(scorer)
        elif callable(scorer):
            is_weighted = not routed and _WEIGHT in inspect.signature(scorer).parameters
        else:
            continue
        require(
            is_weighted,
            f"the scoring of {type(estimator).__name__} cannot use the rows' weights; name a "
            "score, or give make_scorer a function that takes sample_weight",
        )


def _accepts_weights(scorer: Any) -> bool:
    """A scorer does not show its function, so it is tried on two rows."""
    X, y = [[0], [1]], [0, 1]
    try:
        with config_context(enable_metadata_routing=False), catch_warnings(action="ignore"):
            scorer(LogisticRegression().fit(X, y), X, y, sample_weight=np.ones(2))
    except Exception as error:
        return not (isinstance(error, TypeError) and _WEIGHT in str(error))
    return True
