"""A scikit-learn estimator as a learner. Nothing here starts Java, but for WEKA's filters."""

from wekaecoc.learners.estimator.ensemble import EstimatorEnsemble
from wekaecoc.learners.estimator.identity import named
from wekaecoc.learners.estimator.learner import EstimatorLearner

__all__ = ["EstimatorEnsemble", "EstimatorLearner", "named"]
