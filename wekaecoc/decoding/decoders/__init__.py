"""The built-in decoders. A new one is one file and one line here."""

from wekaecoc.decoding.decoders import counts, distances, losses, weka

__all__ = ["counts", "distances", "losses", "weka"]
