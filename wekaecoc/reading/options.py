"""How to read a source, and how options name its attributes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wekaecoc.errors import InputError
from wekaecoc.specs import require

Choice = str | int
"""An attribute's name, or its number from 1."""


@dataclass(frozen=True)
class Options:
    target: Choice | None
    ignore: Sequence[Choice]
    nominal: Sequence[Choice]
    encoding: str
    separator: str | None
    decimal: str

    def class_and_ignored(self, names: Sequence[str], source: str) -> tuple[int, list[int]]:
        target = find(self.target if self.target is not None else "last", names, source, "-c")
        ignored = find_all(self.ignore, names, source, "--ignore")
        require(
            target not in ignored,
            f"{source}: --ignore leaves out the class, {names[target]}; choose another with -c",
        )
        return target, ignored


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def find(choice: Choice, names: Sequence[str], source: str, flag: str) -> int:
    """The place of the attribute that a name, a number, `first` or `last` means."""
    text = f"number:{choice}" if isinstance(choice, int) else choice
    name, digits = text.removeprefix("name:"), text.removeprefix("number:")
    number = int(digits) if digits.isdecimal() else {"first": 1, "last": len(names)}.get(text, 0)
    found = {number - 1} if 1 <= number <= len(names) else set()
    found |= {names.index(name)} if name in names else set()
    require(
        len(found) < 2,
        f"{source}: {flag} {text} is one attribute's name and another's place; "
        f"write name:{text} or number:{number}",
    )
    if not found:
        raise InputError(
            f"{source} has no attribute '{choice}' for {flag}; "
            f"give a number from 1 to {len(names)}, or one of {listed(names)}"
        )
    return found.pop()


def find_all(choices: Sequence[Choice], names: Sequence[str], source: str, flag: str) -> list[int]:
    """As `find`, where each choice may also be a list such as `id,3,5-7`."""
    places: set[int] = set()
    for choice in choices:
        whole = isinstance(choice, int) or choice in names
        for part in [choice] if whole else map(str.strip, str(choice).split(",")):
            if part not in names and (span := re.fullmatch(r"(\d+)-(\d+)", str(part))):
                first, last = sorted(find(int(end), names, source, flag) for end in span.groups())
                places.update(range(first, last + 1))
            else:
                places.add(find(part, names, source, flag))
    return sorted(places)
