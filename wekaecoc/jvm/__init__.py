"""The only code that touches Java: data, folds, dichotomizers and WEKA's own classifiers."""

from wekaecoc.jvm import decoders

__all__ = ["decoders"]
