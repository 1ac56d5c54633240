"""What the columns of a data set hold."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from wekaecoc.pickles import Lasting

if TYPE_CHECKING:
    from wekaecoc.data.dataset import Dataset

KINDS = ("numeric", "nominal", "string", "date", "relational")
"""In the order of WEKA's numbers for them."""


@dataclass(frozen=True, eq=False)
class Bags(Lasting):
    """The values of a relational attribute: the rows of all its bags, end to end."""

    rows: "Dataset"
    sizes: tuple[int, ...]


@dataclass(frozen=True)
class Attribute(Lasting):
    """One column of a data set.

    Attributes
    ----------
    name : str
        Its name in the header.
    kind : {"numeric", "nominal", "string", "date", "relational"}
        WEKA's type.
    labels : tuple of str
        A nominal attribute's labels, in order. Empty for the other kinds.
    texts : tuple of str
        A string attribute's distinct values. A row holds the place of its own among them.
    """

    name: str
    kind: str = "numeric"
    labels: tuple[str, ...] = ()
    # WEKA needs the rest, which play no part in matching two headers.
    texts: tuple[str, ...] = field(default=(), compare=False, repr=False)
    date_format: str = field(default="", compare=False, repr=False)
    bags: Bags | None = field(default=None, compare=False, repr=False)
    weight: float = field(default=1.0, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class Header(Lasting):
    """The attributes of a data set, and which of them is the class."""

    relation: str
    """The name in an ARFF header, by which a learner may pick a file to read."""
    attributes: tuple[Attribute, ...]
    class_index: int = -1
    """It is -1 while a reader has not yet chosen the class."""

    @cached_property
    def features(self) -> tuple[Attribute, ...]:
        """Every attribute but the class."""
        return tuple(a for place, a in enumerate(self.attributes) if place != self.class_index)

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The kinds of attribute among the features."""
        return frozenset(attribute.kind for attribute in self.features)
