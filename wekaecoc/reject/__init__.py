"""Reject rules (Marrocco, Simeone and Tortorella), and the decision that ends with them."""

from wekaecoc.reject.decision import Decider, Decision
from wekaecoc.reject.rules import Rule

__all__ = ["Decider", "Decision", "Rule"]
