"""Classes that cannot be evaluated, or that deserve a warning."""

import re
import warnings

import numpy as np

from wekaecoc.data.dataset import Dataset
from wekaecoc.data.editing import label_counts
from wekaecoc.errors import DataWarning, argument, require
from wekaecoc.reading.diagnostics import look_alikes
from wekaecoc.reading.files import TABLES
from wekaecoc.reading.options import listed, short


def _used(data: Dataset) -> dict[str, int]:
    """The classes that have rows, and how many."""
    return {label: size for label, size in label_counts(data, data.class_index).items() if size}


def _too_many(data: Dataset) -> str | None:
    """Why the class seems to be something else, if it has a value for nearly every other row."""
    if (count := len(_used(data))) <= max(20, len(data) // 2):
        return None
    return (
        f"the class attribute {data.attributes[data.class_index].name} has {count} values "
        f"in {len(data)} rows, like a measurement or an identifier"
    )


def check_classes(data: Dataset) -> None:
    """Refuses a single class, and very many unless the user has said that they are the class."""
    used = list(_used(data))
    require(
        len(used) > 1,
        f"{data.name} has rows of {f'only one class, {listed(used)}' if used else 'no class'}; "
        f"it needs two or more, so check that {argument('target')} names the class",
    )
    if warning := _too_many(data):
        name = data.attributes[data.class_index].name
        # Fractions in a table are measurements even when named, unless they are called labels.
        fractions = sum(bool(re.fullmatch(r"[-+]?\d*[.,]\d+", label)) for label in used)
        is_measured = data.origin.format in TABLES and 2 * fractions > len(used)
        is_labelled = name in data.origin.labelled
        way = argument("nominal" if is_measured else "target", name)
        require(
            is_labelled or (data.origin.class_named and not is_measured),
            f"{data.name}: {warning}; choose the class with {argument('target')}, "
            f"or give {way} if this is it",
        )


def _if_no_row(data: Dataset, is_the_cause: bool) -> str:
    """Advice to add if a table's first row causes a warning, since that row may hold units."""
    if is_the_cause and data.origin.has_header:
        return f"; if the line below the header is no row, see {argument('skip_after_header')}"
    return ""


def warn_of_classes(data: Dataset, folds: int) -> list[str]:
    """Warns of classes that may be mistakes in the data, and returns every note for the report.

    A bundled set gets no warning, since its user has done nothing wrong.
    """
    sizes, first = _used(data), data.true_classes[0]
    suspicious: list[str] = []  # These are warned of. The harmless ones are only reported.
    harmless: list[str] = []
    if unknown := np.count_nonzero(data.true_classes < 0):
        rows = "1 row has" if unknown == 1 else f"{unknown} rows have"
        way = _if_no_row(data, first < 0)
        suspicious.append(
            f"{rows} no class, and will count neither in training nor in results{way}"
        )
    name = data.attributes[data.class_index].name
    if name not in data.origin.labelled and (warning := _too_many(data)):
        suspicious.append(warning)
    if empty := [label for label in data.labels if label not in sizes]:
        advice = f"see {argument('drop_empty_classes', True)}"
        note = f"no rows for the class {listed(empty)}; {advice}"
        (harmless if data.origin.labels_named else suspicious).append(note)
    # Under leave-one-out every class is smaller than the number of folds, and no worse for it.
    enough = 2 if folds >= sum(sizes.values()) else folds
    if few := [f"{short(label)} ({size})" for label, size in sizes.items() if size < enough]:
        way = _if_no_row(data, first >= 0 and sizes[data.labels[first]] == 1)
        note = f"fewer rows than the {folds} folds for the class {listed(few)}{way}"
        (suspicious if 1 in sizes.values() else harmless).append(
            note
        )  # One row may be a misspelling.
    suspicious += [f"{alike} look alike, but are separate classes" for alike in look_alikes(sizes)]
    if not data.origin.bundled:
        for warning in suspicious:
            warnings.warn(f"{data.name}: {warning}", DataWarning, stacklevel=3)
    return [f"{data.name}: {note}" for note in (*suspicious, *harmless)]
