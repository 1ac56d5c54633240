"""The built-in decoders that need no training rows. One is registered by importing it here."""

from wekaecoc.decoding.decoders import bradley_terry, distances, losses, weka

__all__ = ["bradley_terry", "distances", "losses", "weka"]
