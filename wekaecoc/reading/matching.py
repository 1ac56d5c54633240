"""Matching test rows to training: first their columns, and then their labels.

Columns go by name, by position where a table has no header, by index in LibSVM, and in order in
ARFF. Labels go by name in every format.
"""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.data import editing
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.labels import spellings
from wekaecoc.reading.options import Choice, Reading, counted, in_case_of, listed, short

_ROWS_TO_TELL = 10
"""In fewer test rows than this, a feature may be wholly empty by chance."""


def leave_out(choice: Choice, reading: Reading) -> str:
    """Advice on a column that is in the way."""
    return (
        "remove it" if reading.shares_flags else f"leave it out with {argument('ignore', choice)}"
    )


def _by_name(names: Sequence[str], kept: Collection[int], reading: Reading) -> dict[str, int]:
    """The kept columns' indices by name. One that has no name of its own is refused."""
    indices: dict[str, int] = {}
    for index in kept:
        if not (name := names[index]) or name in indices:
            fault = f"repeats the name '{short(name)}'" if name else "has no name in the header"
            rename = ", or give it a name of its own" if reading.like is None else ""
            raise InputError(
                f"{reading.source}: column {index + 1} {fault}; "
                f"{leave_out(index + 1, reading)}{rename}"
            )
        indices[name] = index
    return indices


def columns_to_read(names: Sequence[str], reading: Reading) -> dict[str, int]:
    """The index of each column of a table or a frame that is to be read, by its name.

    Test rows must have every feature of training, under its name or that name in another case.
    """
    if (like := reading.like) is None:
        indices, counts = _by_name(names, reading.select(names), reading), Counter(names)
        repeated = {
            name: names[: at + 1].count(name) for name, at in indices.items() if counts[name] > 1
        }
        reading.origin.repeated = repeated or None
        return indices

    reading.kinds = {attribute.name: attribute.kind for attribute in like.attributes}
    kept = sorted(set(range(len(names))) - reading.indices("ignore", names))
    counts, repeated = Counter(names[index] for index in kept), like.origin.repeated or {}

    def was_ignored(index: int) -> bool:
        name = names[index]
        is_repeated = counts[name] > 1 and name in repeated
        is_namesake = is_repeated and repeated[name] != names[: index + 1].count(name)
        return name in like.origin.ignored and (name not in reading.kinds or is_namesake)

    kept = [index for index in kept if not was_ignored(index)]
    if unknown := [index for index in kept if names[index] not in reading.kinds]:
        ids, names = reading.id_indices(names).values(), list(names)
        respelt = in_case_of(list(reading.kinds), [names[index] for index in kept])
        for index, name in zip(kept, respelt, strict=True):
            names[index] = name
        if unused := [names[n] for n in unknown if names[n] not in reading.kinds and n not in ids]:
            reading.note(f"passed over what training did not use: {listed(unused)}")
    indices = _by_name(names, [index for index in kept if names[index] in reading.kinds], reading)
    for name in (feature.name for feature in like.header.features if feature.name not in indices):
        raise InputError(
            f"{reading.source} lacks the attribute {short(name)}, which the training data has"
        )
    return indices


def array_names(width: int, like: Dataset | None) -> list[str]:
    """Names for an array's columns: x1, x2 and so on, or those of training."""
    if like is None:
        return [f"x{n}" for n in range(1, width + 1)]
    names = [feature.name for feature in like.header.features]
    require(
        len(names) == width,
        f"the array has {width} columns, but training had {len(names)} attributes",
    )
    return names


def names_by_position(
    width: int, cells_of: Callable[[int], list[str]], reading: Reading
) -> list[str]:
    """Names for a table's columns if it has no header: att1, att2 and so on, or training's.

    `cells_of` gives the first cells of a column.
    """
    names, like = [f"att{number}" for number in range(1, width + 1)], reading.like
    if like is None:
        return names
    wanted, left_out = [attribute.name for attribute in like.attributes], like.origin.ignored
    reading.ignore(index + 1 for index in reading.indices("id", names))
    target, ignored = wanted[like.class_index], reading.indices("ignore", names)
    layouts = [wanted]
    if left_out and not ignored and all(re.fullmatch(r"att\d+", n) for n in (*wanted, *left_out)):
        layouts.append(sorted([*wanted, *left_out], key=lambda name: int(name[3:])))
    layouts += [[name for name in layout if name != target] for layout in layouts]
    if not (fitting := [layout for layout in layouts if len(layout) + len(ignored) == width]):
        way = f"leave some out by number with {argument('ignore')}, or add a header"
        raise InputError(
            f"{reading.source} has {width - len(ignored)} columns, but training had {len(wanted)} "
            f"with the class; {'give it the same ones' if reading.shares_flags else way}"
        )
    if len(fitting) > 1:  # The first has the class, and fits only if that column holds classes.
        known = {"", "?", *reading.options.missing, *spellings(like.labels)}
        if not known.issuperset(cells_of(like.class_index)):
            del fitting[0]
    if not ignored and len(wanted) <= width < len(wanted) + len(left_out):
        reading.warn(
            f"its columns go by position, and are read as {listed(fitting[0])}, so "
            f"{'with' if target in fitting[0] else 'without'} the class and "
            f"{'with' if left_out[0] in fitting[0] else 'without'} {listed(left_out)}; "
            "to be sure, give it every column of the training file"
        )
    kept = iter(fitting[0])
    return [names[index] if index in ignored else next(kept) for index in range(width)]


def libsvm_indices(used: Ints, first: int | None, like: Dataset, reading: Reading) -> Ints:
    """A LibSVM test file's index for each feature of training.

    `used` has the index of each of its values, and `first` is where they start, if that is known.
    """
    names, ignored = [feature.name for feature in like.header.features], like.origin.ignored
    if all(re.fullmatch(r"x\d{1,7}", name) for name in (*names, *ignored)):
        trained = np.array([int(name[1:]) for name in (*names, *ignored)])
    else:
        require(
            not ignored,
            f"{reading.source} numbers its attributes, so it cannot follow {argument('ignore')}; "
            "remove those columns from the training data instead",
        )
        trained = np.arange(1, len(names) + 1)
    trained_first, was_libsvm = int(0 not in trained), like.origin.format == "libsvm"
    if first is None:
        # Two LibSVM files count alike, unless only training shows a 0.
        require(
            trained_first == 1 and (was_libsvm or used.max(initial=0) >= trained.max()),
            f"{reading.source}: its indices could count from 0 or from 1; "
            f"give {argument('first_index', 0)} or {argument('first_index', 1)}",
        )
        first = 1
    require(
        not (was_libsvm and first < trained_first),
        f"{reading.source} counts its indices from 0, but training was read as from 1; "
        f"train with {argument('first_index', 0)} if both count from 0, or add 1 to each index",
    )
    indices = trained + first - trained_first
    if beyond := int((~np.isin(used, indices)).sum()):
        # Only a LibSVM file leaves open how many attributes there are.
        tell = reading.note if was_libsvm else reading.warn
        tell(f"left out {counted(beyond, 'value')} at indices that training never saw")
    return np.asarray(indices[: len(names)])


def _difference(has: Attribute | None, had: Attribute | None) -> str | None:
    if has is None or had is None or has.name != had.name:
        return f"is {has.name if has else 'absent'}, not {had.name if had else 'absent'}"
    return f"({has.name}) is {has.kind}, not {had.kind}" if has.kind != had.kind else None


def match_header(data: Dataset, like: Dataset, reading: Reading) -> Dataset:
    """Rows that declare their attributes, under training's header. They may lack the class."""
    names = [attribute.name for attribute in data.attributes]
    ignored = {index for index, name in enumerate(names) if name in like.origin.ignored}
    wanted = {attribute.name for attribute in like.attributes}
    ignored |= {index for name, index in reading.id_indices(names).items() if name not in wanted}
    data = editing.rearranged(data, -1, ignored | reading.indices("ignore", names))
    target = like.attributes[like.class_index]
    if target.name not in names and len(data.attributes) == len(like.attributes) - 1:
        data = editing.with_class_of(data, like)
    # A table's many labels are read as strings, and the other rows may have fewer, or declare them.
    raw = {*(like.origin.raw or ()), *(data.origin.raw or ())}
    for index, (own, trained) in enumerate(zip(data.attributes, like.attributes, strict=False)):
        if own.name in raw and (own.kind, trained.kind) == ("nominal", "string"):
            data = editing.as_string(data, index)
        elif own.name in raw and (own.kind, trained.kind) == ("string", "nominal"):
            data = editing.as_nominal(data, index)
    for number, pair in enumerate(itertools.zip_longest(data.attributes, like.attributes), 1):
        if difference := _difference(*pair):
            raise InputError(
                f"{reading.source} does not match the training header: "
                f"attribute {number} {difference}"
            )
    return match_labels(editing.rearranged(data, like.class_index), like, reading)


def location(rows: Any, row: int, reading: Reading) -> str:
    """A row for a message. `rows` is a pandas index of the rows, which may be a file's lines."""
    if rows is None:
        return reading.source
    return f"{reading.source}, {'line' if rows.name == 'line' else 'row'} {rows[row]}"


def _unseen_label(label: str, like: Dataset, index: int, where: str) -> InputError:
    attribute, way = like.attributes[index], f"correct it, or give {argument('unseen', 'missing')}"
    if index == like.class_index:
        count_it = f"evaluate, compare or predict with {argument('unknown_classes', True)}"
        way = f"correct it, or write ?, or {count_it}"
        if label in like.origin.dropped:
            return InputError(
                f"{where}: there are rows of {short(label)}, which training dropped as empty; "
                f"to count them, {count_it}"
            )
    elif 2 * sum(len(text.split()) > 2 for text in attribute.labels) > len(attribute.labels) >= 10:
        is_declared = like.origin.format in ("arff", "keel")
        how = "it declared as string" if is_declared else argument("string", attribute.name)
        way = f"if it is free text, train with {how}; otherwise {way}"
    return InputError(
        f"{where}: '{short(label)}' does not fit {attribute.name}, "
        f"which in training had the labels {listed(attribute.labels)}; {way}"
    )


def _refuse_empty_features(data: Dataset, like: Dataset, reading: Reading) -> None:
    """A feature that training always had, and that no test row has, was lost on its way here."""
    if like.origin.incomplete is None or data.is_sparse or len(data) < _ROWS_TO_TELL:
        return
    empty = [data.header.features[n].name for n in np.flatnonzero(np.isnan(data.X).all(axis=0))]
    lost = [name for name in empty if name not in like.origin.incomplete]
    require(
        not lost,
        f"{reading.source} has no value at all in {listed(lost)}, which training never lacked; "
        f"fill that in, or train with {argument('ignore', ','.join(lost[:12]))}",
    )


def match_labels(data: Dataset, like: Dataset, reading: Reading, rows: Any = None) -> Dataset:
    """The rows with training's labels. One that it never saw is refused, unless options allow it.

    A class is never made missing, since that would take the hardest rows out of the result.
    `rows` is as in `location`.
    """
    _refuse_empty_features(data, like, reading)
    changed, made_missing = {}, Counter[str]()
    for index, (own, trained) in enumerate(zip(data.attributes, like.attributes, strict=True)):
        if own.labels == trained.labels:
            continue
        changed[index], known = trained.labels, set(trained.labels)
        counts = editing.label_counts(data, index)
        unseen = [label for label, count in counts.items() if count and label not in known]
        if index == like.class_index and reading.options.unknown_classes:
            changed[index] += tuple(unseen)
        elif unseen and index != like.class_index and reading.options.unseen == "missing":
            made_missing[own.name] = sum(counts[label] for label in unseen)
        elif unseen:
            row = int(np.argmax(data.column(index) == own.labels.index(unseen[0])))
            raise _unseen_label(unseen[0], like, index, location(rows, row, reading))
    if made_missing:
        reading.warn(
            f"{counted(made_missing.total(), 'value')} that training never saw, "
            f"in {listed(list(made_missing))}, read as missing"
        )
    return editing.with_labels(data, changed)
