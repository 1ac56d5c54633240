"""Codes that are designed anew from each set of training rows."""

from wekaecoc.codes.designed import confusion, cuts, ecoc_one, tree

__all__ = ["confusion", "cuts", "ecoc_one", "tree"]
