"""KEEL's files, which are ARFF with ranges after the types and lines that give attributes roles."""

import re
from dataclasses import replace

from wekaecoc.data import editing
from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import argument, require
from wekaecoc.reading.options import Findings, Options, listed

_FLAGS = re.IGNORECASE | re.MULTILINE
_ROLE = re.compile(r"^[ \t]*@(input|output)s?(?!\S)([^%\n]*).*", _FLAGS)
_RANGE = re.compile(r"^([ \t]*@attribute\s.*[ \t](?:real|integer))\[[^\]\n]*\][ \t]*$", _FLAGS)


def as_arff(text: str) -> tuple[str, dict[str, list[str]]]:
    """The text as ARFF, line for line, and the names that it lists as "input" and "output"."""
    data = re.search(r"^[ \t]*@data", text, _FLAGS)
    header = text[: data.start() if data else len(text)]
    roles: dict[str, list[str]] = {}
    for role, names in _ROLE.findall(header):
        listed_names = (name.strip().strip("'\"") for name in names.split(","))
        roles[role.lower()] = [*roles.get(role.lower(), ()), *filter(None, listed_names)]
    plain = _RANGE.sub(r"\1", _ROLE.sub("", header))
    return text if plain == header else plain + text[len(header) :], roles


def with_roles(
    data: Dataset, roles: dict[str, list[str]], options: Options, found: Findings
) -> tuple[Dataset, Options]:
    """Makes the output the class, and ignores an attribute that is neither input nor output."""
    if not roles:
        return data, options
    found.settings["format"] = "keel"
    names = [attribute.name for attribute in data.attributes]
    inputs, outputs = roles.get("input") or names, roles.get("output", [])
    if len({*inputs, *outputs}) >= len(names):  # Nothing is left out, so a misspelling is harmless.
        inputs = names
    for role, listing in [("inputs", inputs), ("outputs", outputs)]:
        undeclared = sorted(set(listing) - set(names))
        require(
            not undeclared,
            f"{found.source}: @{role} lists {listed(undeclared)}, "
            "which no @attribute declares; correct that line, or remove it",
        )
    if options.target is None and outputs:
        require(
            len(outputs) == 1,
            f"{found.source} has the outputs {listed(outputs)}; "
            f"choose one with {argument('target')}",
        )
        data = editing.rearranged(data, names.index(outputs[0]))
    target, _ = options.class_and_ignored(names, found.source, data.class_index)
    used = set(inputs) - set(outputs) | {names[target]}
    if unused := {number: name for number, name in enumerate(names, 1) if name not in used}:
        found.record(f"left out what @inputs does not list: {listed(list(unused.values()))}")
    return data, replace(options, ignore=[*options.ignore, *unused])
