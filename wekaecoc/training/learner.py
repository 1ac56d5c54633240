"""All that the method asks of a learner."""

from collections import Counter
from typing import NamedTuple, Protocol

from wekaecoc.arrays import Floats
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs

Filters = tuple[tuple[str, ...], ...]
"""Filters in the order that they act. Each is a class name, and then its options."""


class Effort(NamedTuple):
    """What some training took."""

    seconds: float
    sources: Counter[str]
    """How many dichotomizers came from the "stock" learner, the "tuned" J48, or were "cached"."""


class Dichotomizers(Protocol):
    """A two-class model for each column of a code. Training may last until one is first asked."""

    @property
    def in_order(self) -> bool:
        """Whether they remember what they predict, and so must see every row, in order."""

    def outputs(self, rows: Rows) -> Outputs:
        """Their answers about these rows, which `Outputs` numbers from zero."""

    def accuracy(self) -> Floats:
        """Classes by columns: the training accuracy, or NaN where it was not measured."""

    def effort(self) -> Effort:
        """What their training has taken."""


class Filtered(Protocol):
    """Filters that have been fitted on some training rows."""

    @property
    def rows(self) -> Rows:
        """Those rows as the filters left them, which may be more, fewer or in another order."""

    def apply(self, rows: Rows) -> Rows:
        """Test rows with the attributes of `rows`: one for each, in order, with no class."""


class Learner(Protocol):
    """Trains the columns of a code."""

    def filter(self, filters: Filters, rows: Rows) -> Filtered:
        """Fits filters on training rows. It is asked only for a scheme that has some."""

    def prepare(self, rows: Rows) -> Rows:
        """Rows that have a class, as the dichotomizers will get them: resampled, for one."""

    def train(self, code: Code, rows: Rows, *, accuracy: bool, trial: bool) -> Dichotomizers:
        """Trains each column on the prepared rows of its non-zero classes.

        With `accuracy`, it measures the training accuracy. A `trial` only serves to get every
        output on some held-out rows. The learner may then keep those outputs in place of the
        models, and should not train a column again that it has tried on the same rows.
        """
