"""Data that declares its attributes: ARFF, KEEL's dialect of it, and data sets in memory."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset, as_frame
from wekaecoc.errors import InputError, argument, require
from wekaecoc.jvm.arff import parse_arff
from wekaecoc.reading import matching
from wekaecoc.reading.labels import label_of
from wekaecoc.reading.options import Reading, listed

_FLAGS = re.IGNORECASE | re.MULTILINE
_ROLE = re.compile(r"^[ \t]*@(input|output)s?(?!\S)([^%\n]*).*", _FLAGS)
_RANGE = re.compile(r"^([ \t]*@attribute\s.*[ \t](?:real|integer))\[[^\]\n]*\][ \t]*$", _FLAGS)


def _as_arff(text: str) -> tuple[str, dict[str, list[str]]]:
    """KEEL's text as ARFF, line for line, and the names that it lists as "input" and "output"."""
    data = re.search(r"^[ \t]*@data", text, _FLAGS)
    header = text[: data.start() if data else len(text)]
    roles: dict[str, list[str]] = {}
    for role, names in _ROLE.findall(header):
        listed_names = (name.strip().strip("'\"") for name in names.split(","))
        roles[role.lower()] = [*roles.get(role.lower(), ()), *filter(None, listed_names)]
    plain = _RANGE.sub(r"\1", _ROLE.sub("", header))
    return text if plain == header else plain + text[len(header) :], roles


def _with_roles(data: Dataset, roles: dict[str, list[str]], reading: Reading) -> Dataset:
    """Makes KEEL's output the class, and ignores an attribute that is neither input nor output."""
    reading.origin.format = "keel"
    names = [attribute.name for attribute in data.attributes]
    inputs, outputs = roles.get("input") or names, roles.get("output", [])
    if len({*inputs, *outputs}) >= len(names):  # Nothing is left out, so a misspelling is harmless.
        inputs = names
    for role, listing in [("inputs", inputs), ("outputs", outputs)]:
        undeclared = sorted(set(listing) - set(names))
        require(
            not undeclared,
            f"{reading.source}: @{role} lists {listed(undeclared)}, "
            "which no @attribute declares; correct that line, or remove it",
        )
    if reading.options.target is None and outputs:
        require(
            len(outputs) == 1,
            f"{reading.source} has the outputs {listed(outputs)}; "
            f"choose one with {argument('target')}",
        )
        data = editing.rearranged(data, names.index(outputs[0]))
    used = set(inputs) - set(outputs) | {names[reading.class_index(names, data.class_index)]}
    if unused := {number: name for number, name in enumerate(names, 1) if name not in used}:
        reading.note(f"left out what @inputs does not list: {listed(list(unused.values()))}")
        reading.ignore(unused)
    return data


def _with_class(data: Dataset, reading: Reading) -> Dataset:
    """Sets the class, and leaves out what is ignored. A class that the data has is the default."""
    names, source = [attribute.name for attribute in data.attributes], reading.source
    require(
        not reading.options.nominal,
        f"{argument('nominal')} is for tables; "
        f"in {source}, declare the attribute with its {{labels}}",
    )
    for index in sorted(reading.indices("string", names)):
        require(
            data.attributes[index].kind == "string",
            f"{argument('string')} is for tables; in {source}, declare {names[index]} as string",
        )
    kept, target = reading.select(names, data.class_index), names.index(reading.class_name)
    if (kind := data.attributes[target].kind) != "nominal":
        nominal = [attribute.name for attribute in data.attributes if attribute.kind == "nominal"]
        choose = f"choose a nominal one with {argument('target')} ({listed(nominal)}), or "
        raise InputError(
            f"{source}: the class attribute {names[target]} is {kind}; {choose if nominal else ''}"
            f"make it nominal by declaring its values, as in @attribute {names[target]} {{1,2,3}}"
        )
    return editing.rearranged(data, target, set(range(len(names))).difference(kept))


def _as_text(data: Dataset, index: int) -> NDArray[Any]:
    """An attribute's values for the predictions, with None where one is missing."""
    attribute, values = data.attributes[index], data.column(index)
    require(
        not (np.abs(values) >= 2**53).any(),
        f"{data.name}: {attribute.name} has numbers too long to keep; declare it as string",
    )
    column = as_frame(values[:, None], [attribute]).iloc[:, 0].astype(object)
    return np.asarray(column.map(label_of, "ignore").to_numpy(object, na_value=None))


def from_declared(data: Dataset, reading: Reading) -> Dataset:
    """Rows that have their attributes already, with the options applied."""
    require(len(data) or reading.is_batch, f"{reading.source}: the file has no rows")
    names = [attribute.name for attribute in data.attributes]
    if indices := reading.id_indices(names):
        data = replace(data, ids={name: _as_text(data, at) for name, at in indices.items()})
    reading.origin.id = list(data.ids or ())
    missing = reading.options.missing
    without_missing = {
        index: [label for label in attribute.labels if label not in missing]
        for index, attribute in enumerate(data.attributes)
        if any(word in attribute.labels for word in missing)
    }
    data = editing.with_labels(data, without_missing)
    if reading.like is not None:
        return matching.match_header(data, reading.like, reading)
    if data.class_index >= 0 and not data.origin.arguments:  # The source itself has a class.
        reading.origin.class_named = True
    return _with_class(data, reading)


def read(text: str, source: str, reading: Reading) -> Dataset:
    """The text of an ARFF or KEEL file. `source` names it in the parser's messages."""
    text, roles = _as_arff(text)
    data = parse_arff(text, reading.name, source, reading.options.missing)
    if roles and reading.like is None:
        data = _with_roles(data, roles, reading)
    return from_declared(data, reading)
