"""Splits, cross-validation, and what reads it: the summary, curves and the diagnosis."""
