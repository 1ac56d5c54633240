"""Binary BCH codes: primitive and narrow-sense."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.codes.coder import Coder
from wekaecoc.errors import require

# For each length 2^m - 1, the usual primitive polynomial of degree m, a bit per coefficient.
_PRIMITIVE = {7: 0xB, 15: 0x13, 31: 0x25, 63: 0x43, 127: 0x89, 255: 0x11D}


@cache
def generators(length: int) -> dict[int, tuple[int, Ints]]:
    """For each dimension, the designed distance and the generator, highest power first."""
    power = [1]
    while len(power) < length:
        doubled = power[-1] << 1
        power.append(doubled ^ _PRIMITIVE[length] if doubled > length else doubled)
    log = {value: exponent for exponent, value in enumerate(power)}
    polynomial = [1]
    roots: set[int] = set()
    found = {}
    for last in range(1, length):
        root = last
        while root not in roots:
            roots.add(root)
            scaled = [value and power[(log[value] + root) % length] for value in polynomial]
            polynomial = [a ^ b for a, b in zip([*polynomial, 0], [0, *scaled], strict=True)]
            root = 2 * root % length
        found[length - len(roots)] = last + 1, np.array(polynomial)
    return found


@dataclass(frozen=True)
class Bch(Coder):
    """Codewords of a BCH code, which are sure to lie far apart.

    They are drawn with the seed. Columns may be constant, or repeat.

    Parameters
    ----------
    n : int
        The length: 7, 15, 31, 63, 127 or 255.
    dimension : int, optional
        The BCH code's dimension. By default, the smallest that has a codeword for each class.

    Examples
    --------
    >>> wekaecoc.make_code("bch:15", 6).least_row_distance() >= 7
    True
    """

    name = "bch"
    example = "15"
    n: int
    dimension: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        require(self.n in _PRIMITIVE, f"the length must be one of {list(_PRIMITIVE)}")
        require(
            self.dimension is None or self.dimension in generators(self.n),
            f"the dimension must be one of {sorted(generators(self.n))}",
        )

    def length(self, classes: int) -> int:
        """The length asked for."""
        return self.n

    def matrix(self, classes: int, rng: np.random.Generator) -> Ints:
        """The codewords of distinct random messages."""
        allowed = [self.dimension] if self.dimension else list(generators(self.n))
        enough = [dimension for dimension in allowed if 1 << dimension >= classes]
        require(
            enough,
            f"code '{self}' has only {1 << max(allowed)} codewords for {classes} classes; "
            "use a greater length or dimension",
        )
        dimension = min(enough)
        messages: dict[bytes, Ints] = {}
        while len(messages) < classes:
            message = rng.integers(2, size=dimension)
            messages[message.tobytes()] = message
        generator = generators(self.n)[dimension][1]
        words = np.array([np.convolve(message, generator) for message in messages.values()])
        return np.where(words & 1, 1, -1)
