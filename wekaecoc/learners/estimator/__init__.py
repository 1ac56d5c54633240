"""A scikit-learn estimator as a learner."""
