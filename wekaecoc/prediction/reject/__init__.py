"""Reject rules: when to give no answer. One is registered by importing its module here."""

from wekaecoc.prediction.reject import confidence, curves, hamming
from wekaecoc.prediction.reject.rule import HeldOut, Rule

__all__ = ["HeldOut", "Rule", "confidence", "curves", "hamming"]
