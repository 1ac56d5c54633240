"""WEKA's filters, fitted and applied as FilteredClassifier does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wekaecoc.data.rows import Rows
from wekaecoc.errors import EcocError, InputError, LearnerError
from wekaecoc.jvm import bridge
from wekaecoc.jvm.bridge import Java, doubles, java, java_errors, octets
from wekaecoc.jvm.classes import FILTER, create, resolve
from wekaecoc.jvm.instances import adopted
from wekaecoc.jvm.rows import WekaRows, weka_rows

Filters = tuple[tuple[str, ...], ...]
"""Filters in the order that they act. Each is a class name, and then its options."""


def checked(filters: Filters) -> Filters:
    """The filters under their classes' full names.

    Parameters
    ----------
    filters : tuple of tuple of str
        Each filter's class name, then its options.

    Returns
    -------
    tuple of tuple of str

    Raises
    ------
    InputError
        If a class is unknown or refuses its options.

    Examples
    --------
    >>> checked((("Remove", "-R", "1"),))
    (('weka.filters.unsupervised.attribute.Remove', '-R', '1'),)
    """
    for name, *options in filters:
        create(FILTER, name, options)
    return tuple((resolve(FILTER, name), *options) for name, *options in filters)


def _title(filters: Sequence[Sequence[str]]) -> str:
    names = [words[0].rpartition(".")[2] for words in filters]
    return f"the {'filters' if len(names) > 1 else 'filter'} {', '.join(names)}"


def _finish(run: Java, failure: str) -> None:
    try:
        bridge.finish(run.job, lambda task: failure)
    except LearnerError as error:
        if re.search("has modified the class attribute|Class index is negative", str(error)):
            why = "a filter must leave the class attribute and its labels as they are"
            raise InputError(f"{failure}: {why}") from error
        raise InputError(str(error)) from error


@dataclass(frozen=True, eq=False)
class FittedFilter:
    """One filter or several, fitted on training rows. Applying it never changes it."""

    title: str
    """What messages call it."""
    in_java: Java

    @classmethod
    def fit(cls, filters: Filters, given: Rows) -> tuple["FittedFilter", Rows]:
        """The fitted filter, and the training rows as it leaves them, in a table of their own."""
        title, rows = _title(filters), weka_rows(given)
        untrained = [create(FILTER, name, options) for name, *options in filters]
        with java_errors():
            no_class = java("weka.core.Capabilities$Capability").MISSING_CLASS_VALUES
            if not all(one.getCapabilities().handles(no_class) for one in untrained):
                rows = rows.labelled()  # WEKA would fail on the others.
            run = java("wekaecoc.ensemble.FittedFilter").fit(
                untrained, *rows.in_java(), doubles(rows.counts)
            )
        _finish(run, f"{rows.data.name}: {title} failed on {rows.title}")
        fitted = cls(title, run.filter)
        return fitted, replace(fitted._as_rows(run.rows, rows), weka_seed=int(run.seed))

    def apply(self, rows: Rows) -> Rows:
        """Test rows as the dichotomizers must get them: in the same order, with no class."""
        with java_errors():
            run = self.in_java.apply(*weka_rows(rows).in_java())
        _finish(run, f"{rows.data.name}: {self.title} failed on the test rows of {rows.title}")
        if run.removed >= 0:
            raise InputError(
                f"{rows.data.name}: {self.title} removes row {rows.indices[run.removed] + 1}, "
                "which is to be tested; have it act on training rows alone, as RemoveWithValues "
                "does with -F"
            )
        return self._as_rows(run.rows, rows)

    def _as_rows(self, instances: Java, source: Rows) -> WekaRows:
        name = f"{source.data.name}, after {self.title}"
        table = adopted(instances, name, source.data.origin.weight_unit)
        return WekaRows.whole(table, source.title)

    def to_bytes(self) -> bytes:
        """For a model's file."""
        with java_errors(lambda why: EcocError(f"{self.title} cannot be saved: {why}")):
            return bytes(self.in_java.toBytes())

    @classmethod
    def from_bytes(cls, filters: Sequence[Sequence[str]], serialized: bytes) -> "FittedFilter":
        """The reverse of `to_bytes`. `filters` are their words, for messages."""
        with java_errors(lambda why: InputError(f"its filter cannot be loaded: {why}")):
            fitted = java("wekaecoc.ensemble.FittedFilter").fromBytes(octets(serialized))
        return cls(_title(filters), fitted)
