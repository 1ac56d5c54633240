"""The built-in decoders. A new one is one file and one line here."""

from wekaecoc.decoding.decoders import (
    bradley_terry,
    counts,
    distances,
    drcw,
    inverse_hamming,
    losses,
    stacked,
    weka,
)

__all__ = [
    "bradley_terry",
    "counts",
    "distances",
    "drcw",
    "inverse_hamming",
    "losses",
    "stacked",
    "weka",
]
