"""Choosing the class in a declared header, and matching one header to another."""

import itertools

from wekaecoc.data import editing
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.errors import InputError, argument, require
from wekaecoc.reading.options import Findings, Options, find_all, listed, short


def without_missing_labels(data: Dataset, options: Options) -> Dataset:
    """Takes the words for a missing value out of every attribute's labels."""
    kept = {
        index: [label for label in attribute.labels if label not in options.missing]
        for index, attribute in enumerate(data.attributes)
        if any(word in attribute.labels for word in options.missing)
    }
    return editing.with_labels(data, kept)


def choose_class(data: Dataset, options: Options, source: str) -> Dataset:
    """Sets the class, and leaves out what is ignored. A class that the data has is the default."""
    names = [attribute.name for attribute in data.attributes]
    require(
        not options.nominal,
        f"{argument('nominal')} is for tables; "
        f"in {source}, declare the attribute with its {{labels}}",
    )
    for index in find_all(options.string, names, source, "string"):
        require(
            data.attributes[index].kind == "string",
            f"{argument('string')} is for tables; in {source}, declare {names[index]} as string",
        )
    target, ignored = options.class_and_ignored(names, source, data.class_index)
    if (kind := data.attributes[target].kind) != "nominal":
        nominal = [attribute.name for attribute in data.attributes if attribute.kind == "nominal"]
        choose = f"choose a nominal one with {argument('target')} ({listed(nominal)}), or "
        raise InputError(
            f"{source}: the class attribute {names[target]} is {kind}; {choose if nominal else ''}"
            f"make it nominal by declaring its values, as in @attribute {names[target]} {{1,2,3}}"
        )
    data = editing.rearranged(data, target, ignored)
    return editing.with_origin(data, ignored=(*data.origin.ignored, *(names[i] for i in ignored)))


def admit_unseen(
    first: str,
    count: int,
    like: Dataset,
    index: int,
    options: Options,
    found: Findings,
    row: tuple[str, int] | None = None,
) -> None:
    """Counts values that training never saw, if they may be read as missing, or else refuses them.

    `first` is one of the `count` values, and `row` its place, such as ("line", 7). A class is
    never made missing, since that would take the hardest rows out of the result.
    """
    attribute = like.attributes[index]
    is_class = index == like.class_index
    is_feature_label = attribute.kind == "nominal" and not is_class
    if is_feature_label and options.unseen == "missing":
        found.unseen[attribute.name] += count
        return
    count_it = f"evaluate, compare or predict with {argument('unknown_classes', True)}"
    require(
        not (is_class and first in like.origin.dropped),
        f"{found.source} has rows of {short(first)}, which training dropped as empty; "
        f"to count them, {count_it}",
    )
    had = f"the labels {listed(attribute.labels)}" if attribute.kind == "nominal" else "dates"
    way = f"give {argument('unseen', 'missing')}" if is_feature_label else "write ?"
    way += f", or {count_it}" * is_class
    sentences = sum(len(label.split()) > 2 for label in attribute.labels)
    as_text = ""
    if is_feature_label and 2 * sentences > len(attribute.labels) >= 10:
        is_declared = like.origin.settings.get("format") in ("arff", "keel")
        how = "it declared as string" if is_declared else argument("string", attribute.name)
        as_text = f"if it is free text, train with {how}; otherwise "
    where = f"{found.source}, {row[0]} {row[1]}" if row else found.source
    raise InputError(
        f"{where}: '{short(first)}' does not fit {attribute.name}, which in training had {had}; "
        f"{as_text}correct it, or {way}"
    )


def _difference(has: Attribute | None, had: Attribute | None) -> str | None:
    if has is None or had is None or has.name != had.name:
        return f"is {has.name if has else 'absent'}, not {had.name if had else 'absent'}"
    return f"({has.name}) is {has.kind}, not {had.kind}" if has.kind != had.kind else None


def match(data: Dataset, options: Options, like: Dataset, found: Findings) -> Dataset:
    """Rows that have just been read, under the training header.

    They may lack the class. Labels are matched by name.
    """
    names = [attribute.name for attribute in data.attributes]
    leave_out = {i for i, name in enumerate(names) if name in like.origin.ignored}
    leave_out.update(find_all(options.ignore, names, found.source, "ignore"))
    data = editing.rearranged(data, -1, sorted(leave_out))
    target = like.attributes[like.class_index]
    if target.name not in names and len(data.attributes) == len(like.attributes) - 1:
        data = editing.with_class_of(data, like)
    for number, pair in enumerate(itertools.zip_longest(data.attributes, like.attributes), 1):
        if difference := _difference(*pair):
            raise InputError(
                f"{found.source} does not match the training header: "
                f"attribute {number} {difference}"
            )
    changed = {}
    for index, attribute in enumerate(like.attributes):
        if data.attributes[index].labels != attribute.labels:
            changed[index], known = attribute.labels, set(attribute.labels)
            counts = editing.label_counts(data, index)
            unseen = [label for label, rows in counts.items() if rows and label not in known]
            if index == like.class_index and options.unknown_classes:
                changed[index] += tuple(unseen)
            elif unseen:
                count = sum(counts[label] for label in unseen)
                admit_unseen(unseen[0], count, like, index, options, found)
    return editing.rearranged(editing.with_labels(data, changed), like.class_index)
