"""Codes that are designed anew from each set of training rows."""

from wekaecoc.codes.designed import confusion, discriminant, ecoc_one, hyperplane, nested

__all__ = ["confusion", "discriminant", "ecoc_one", "hyperplane", "nested"]
