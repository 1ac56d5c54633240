"""The strategies that stop early. One is registered by importing its module here."""

from wekaecoc.decoding.strategies import automatic, batch, quick, sample

__all__ = ["automatic", "batch", "quick", "sample"]
