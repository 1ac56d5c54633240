"""Remarks on data that can be read, but may not mean what its user expects."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from wekaecoc.arrays import Flags, Floats, dense
from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument
from wekaecoc.reading.options import NOT_AVAILABLE, Findings, counted, listed, short
from wekaecoc.reading.text import TABLES

_FEWEST_ROWS = 10
"""In fewer rows than this, values are all distinct by chance."""


def _counts_rows(numbers: Floats) -> bool:
    """Whether distinct whole numbers rise or fall throughout, or leave few gaps once sorted."""
    steps = np.diff(numbers)
    return bool((steps > 0).all() or (steps < 0).all() or np.ptp(numbers) < 2 * len(numbers))


def _distinct_whole_numbers(data: Dataset) -> list[int]:
    """The places of the numeric attributes that give each row a whole number of its own."""

    def are_so(X: Floats) -> Flags:
        rising = np.sort(X, axis=0)
        is_whole = np.isfinite(X) & (np.rint(X) == X)
        return np.asarray(is_whole.all(axis=0) & (rising[1:] > rising[:-1]).all(axis=0))

    likely = np.flatnonzero(are_so(dense(data.X[:_FEWEST_ROWS])))
    places = [place + (place >= data.class_index) for place in likely.tolist()]
    numeric = (place for place in places if data.attributes[place].kind == "numeric")
    return [place for place in numeric if are_so(data.column(place))]


def _has_a_label_per_row(data: Dataset, index: int) -> bool:
    if len(data.attributes[index].labels) < _FEWEST_ROWS:
        return False
    counts = [count for count in editing.label_counts(data, index).values() if count]
    return len(counts) >= max(_FEWEST_ROWS, 2 * sum(counts) / 3)


def look_alikes(labels: Iterable[str]) -> list[str]:
    """The first few groups that differ only in case, spacing, Unicode form or a last full stop.

    Each is worded for a message. 'A' and 'a' are unlike.
    """
    groups = defaultdict(list)
    for label in labels:
        plain = " ".join(unicodedata.normalize("NFKC", label).removesuffix(".").split())
        groups[plain.casefold() if len(plain) > 1 else plain].append(ascii(short(label)))
    return [" and ".join(group[:4]) for group in groups.values() if len(group) > 1][:3]


def _subject(names: list[str], singular: str, plural: str) -> str:
    return f"{listed(names)} {singular if len(names) == 1 else plural}"


def note_misleading_columns(data: Dataset, found: Findings) -> None:
    """Columns that make a result too good or too poor."""
    names = [attribute.name for attribute in data.attributes]
    whole = _distinct_whole_numbers(data) if len(data) >= _FEWEST_ROWS else []
    if counters := [names[index] for index in whole if _counts_rows(data.column(index))]:
        found.note(
            f"{_subject(counters, 'seems', 'seem')} to count the rows, which gives the class away "
            "if they were ever sorted by it; "
            f"leave that out with {argument('ignore', ','.join(counters[:12]))}"
        )
    declared = found.settings.get("format") in ("arff", "keel")
    unique = [
        name
        for index, name in enumerate(names)
        if index != data.class_index and name not in found.labelled
        if _has_a_label_per_row(data, index)
    ]
    if unique:
        chosen = ",".join(unique[:12])
        way = "declare it as string" if declared else f"give {argument('string', chosen)}"
        found.note(
            f"{_subject(unique, 'has', 'have')} nearly a label per row, as text, names and dates "
            f"do; to read that as text, {way}, or leave it out with {argument('ignore', chosen)}"
        )
    if found.settings.get("format") in TABLES:  # Elsewhere, labels are declared on purpose.
        settled = {names[data.class_index], *found.labelled, *unique}
        features = (attribute for attribute in data.attributes if attribute.name not in settled)
        alike = [f"{group} in {a.name}" for a in features for group in look_alikes(a.labels)]
        if alike:
            found.note(f"{'; '.join(alike[:3])} look alike, but are separate labels")
    if found.settings.get("format") == "xlsx":
        gaps = zip(data.header.features, np.isnan(data.X).all(axis=0), strict=True)
        if empty := [feature.name for feature, is_empty in gaps if is_empty]:
            found.note(
                f"{_subject(empty, 'has', 'have')} no values; formulas get theirs once "
                "a spreadsheet program has saved the file"
            )


def _looks_measured(labels: Sequence[str]) -> bool:
    """Whether these are many numbers, and do not just number the classes from 0 or 1."""
    are_numbers = all(re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", label) for label in labels)
    counting = ({str(start + n) for n in range(len(labels))} for start in (0, 1))
    return len(labels) > 10 and are_numbers and set(labels) not in counting


def _likely_class(data: Dataset) -> str | None:
    """A feature with fewer labels than the class has, or else a first one of few whole numbers."""
    features, most = data.header.features, len(data.labels) - 1
    labelled = [feature.name for feature in features if 2 <= len(feature.labels) <= most]
    named = [name for name in labelled if name.lower() in ("class", "label", "target", "y")]
    first = np.unique(data.column(0))
    is_few = features[0].kind == "numeric" and 2 <= len(first) <= 10 and (first % 1 == 0).all()
    return next(iter([*named, *labelled, *[features[0].name] * bool(is_few)]), None)


def note_misleading_class(data: Dataset, found: Findings, *, is_chosen: bool) -> None:
    """A class that may be a measurement, unless it `is_chosen`, and a label that may be none."""
    is_declared = found.settings.get("format") in ("arff", "keel")
    if not (is_chosen or is_declared) and _looks_measured(data.labels):
        name = data.attributes[data.class_index].name
        if name not in found.labelled and (other := _likely_class(data)):
            found.note(
                f"the last column, {short(name)}, is taken for the class, but looks like a "
                f"measurement; if the class is {short(other)}, give {argument('target', other)}"
            )
    for label, rows in editing.label_counts(data, data.class_index).items():
        is_dashes = re.fullmatch(r"[-\u2010-\u2015\u2212]+", label) and "+" not in data.labels
        if rows and (is_dashes or label.lower() in NOT_AVAILABLE):
            found.note(
                f"'{short(label)}' is a class, with {counted(rows, 'row')}; "
                f"if it stands for a missing value, give {argument('missing', label)}"
            )


def note_missing_values(found: Findings) -> None:
    """Says what the reader took for missing, beyond empty cells and the user's own words."""
    if found.not_available:
        columns, words = (
            list(dict.fromkeys(keys)) for keys in zip(*found.not_available, strict=True)
        )
        found.note(
            f"read {listed(words)} as missing in {listed(columns)}, "
            f"{counted(found.not_available.total(), 'time')}"
        )
    if found.unseen:
        found.note(
            f"{counted(found.unseen.total(), 'value')} that training never saw, "
            f"in {listed(list(found.unseen))}, read as missing"
        )
