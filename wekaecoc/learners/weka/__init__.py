"""A WEKA classifier as a learner: naming it, training it and asking it."""
