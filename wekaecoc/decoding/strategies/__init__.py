"""The built-in strategies. A new one is one file and one line here."""

from wekaecoc.decoding.strategies import batch, fastest, full, quick, sample

__all__ = ["batch", "fastest", "full", "quick", "sample"]
