"""How to read a source, how options name its attributes, and what reading it turned up."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import DataWarning, InputError, argument, require

Choice = str | int
"""An attribute's name, or its number from 1."""

NOT_AVAILABLE = frozenset({"na", "nan", "n/a", "#n/a", "null"})
"""What other programs write for a missing value, in lower case."""

CARRIED = ("format", "decimal", "decimal_shown", "missing", "unseen", "repeated", "ordered")
"""The settings of training that say how to read test rows and classes. A model must keep them."""


@dataclass(frozen=True)
class Options:
    """The arguments of `load`, which describes them. None leaves a choice to the reader."""

    target: Choice | None
    ignore: Sequence[Choice]
    nominal: Sequence[Choice]
    feature: Sequence[Choice]
    encoding: str
    separator: str | None
    decimal: str | None
    no_header: bool
    skip_lines: int | None
    skip_after_header: int | None
    first_index: int | None
    sheet: str | None
    missing: Sequence[str]
    string: Sequence[Choice]
    unseen: str
    unknown_classes: bool

    def class_and_ignored(
        self, names: Sequence[str], source: str, default: int = -1
    ) -> tuple[int, list[int]]:
        """The places of the class, which is the last by `default`, and of what is left out."""
        given = self.target
        target = default % len(names) if given is None else find(given, names, source, "target")
        ignored = find_all(self.ignore, names, source, "ignore")
        require(
            target not in ignored,
            f"{source}: {argument('ignore')} leaves out the class, {short(names[target])}; "
            f"choose another with {argument('target')}",
        )
        return target, ignored

    def nominal_and_string(self, names: Sequence[str], source: str) -> tuple[set[int], set[int]]:
        """The places of the columns to read as labels, and of those to read as text."""
        nominal = set(find_all(self.nominal, names, source, "nominal"))
        string = set(find_all(self.string, names, source, "string"))
        target, _ = self.class_and_ignored(names, source)
        for place in sorted(string & {target, *nominal}):
            raise InputError(
                f"{source}: {argument('string')} cannot take {short(names[place])}, which is "
                + ("the class" if place == target else f"also given as {argument('nominal')}")
            )
        return nominal, string


@dataclass
class Findings:
    """What reading one source turns up. `source` names it in messages."""

    source: str
    quiet: bool = False
    """Whether notes are only kept, and not given as warnings too."""
    notes: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    """What the reader found in place of an option, such as the separator."""
    labelled: set[str] = field(default_factory=set)
    """The columns that the user asked to have as labels."""
    columns: Sequence[str] = ()
    """The names of a training source's columns, those that are left out included."""
    unseen: Counter[str] = field(default_factory=Counter)
    """For each attribute, how many values were read as missing since training never saw them."""
    unknown_classes: list[str] = field(default_factory=list)
    """The classes that training never saw, where they are allowed. They follow its own."""
    not_available: Counter[tuple[str, str]] = field(default_factory=Counter)
    """For each column of numbers and each word such as NA, how often it was read as missing."""

    def record(self, text: str) -> None:
        """Keeps a note for the report, on something that needs no warning."""
        self.notes.append(f"{self.source}: {text}")

    def note(self, text: str) -> None:
        """Warns the user at once, and keeps a note for the report."""
        self.record(text)
        if not self.quiet:
            warnings.warn(self.notes[-1], DataWarning, stacklevel=2)


def shares_flags(like: Dataset | None, found: Findings) -> bool:
    """Whether this may be a command's test file, which has no flags apart from its training file.

    Advice must then be to change the file. A model's header has no rows.
    """
    return like is not None and len(like) > 0 and "format" in found.settings


def short(text: str) -> str:
    """A name or a label for a message, on one line, and cut if it is as long as a sentence."""
    text = text.replace("\n", "\\n")
    return text if len(text) <= 60 else text[:40] + "..."


def listed(names: Sequence[str]) -> str:
    """The first few names or labels, for a message."""
    shown = [short(name) for name in names[:12]]
    while len(", ".join(shown)) > 160:
        shown.pop()
    more = len(names) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")


def counted(count: int, noun: str) -> str:
    """`1 row`, or `3 rows`."""
    return f"{count} {noun}{'s' * (count != 1)}"


def find(choice: Choice, names: Sequence[str], source: str, option: str) -> int:
    """The place of the attribute that a name, a number, `first` or `last` means."""
    text = f"number:{choice}" if isinstance(choice, int) else choice
    name, digits = text.removeprefix("name:"), text.removeprefix("number:")
    number = int(digits) if digits.isdecimal() else {"first": 1, "last": len(names)}.get(text, 0)
    found = {number - 1} if 1 <= number <= len(names) else set()
    found |= {names.index(name)} if name in names else set()
    require(
        len(found) < 2,
        f"{source}: {argument(option, text)} is one attribute's name and another's place; "
        f"write name:{text} or number:{number}",
    )
    if not found:
        raise InputError(
            f"{source} has no attribute '{choice}' for {argument(option)}; "
            f"give a number from 1 to {len(names)}, or one of {listed(names)}"
        )
    return found.pop()


def find_all(
    choices: Sequence[Choice], names: Sequence[str], source: str, option: str
) -> list[int]:
    """As `find`, where each choice may also be a list such as `id,3,5-7`."""
    places: set[int] = set()
    for choice in choices:
        whole = isinstance(choice, int) or choice in names
        for part in [choice] if whole else map(str.strip, str(choice).split(",")):
            if part not in names and (span := re.fullmatch(r"(\d+)-(\d+)", str(part))):
                first, last = sorted(find(int(end), names, source, option) for end in span.groups())
                places.update(range(first, last + 1))
            else:
                places.add(find(part, names, source, option))
    return sorted(places)
