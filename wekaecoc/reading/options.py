"""One reading of a source: its options, how they name attributes, and its notes and warnings."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from wekaecoc.data.dataset import Dataset, Origin
from wekaecoc.errors import DataWarning, InputError, argument, require

Choice = str | int
"""An attribute's name, or its number from 1."""

NOT_AVAILABLE = frozenset({"na", "nan", "n/a", "#n/a", "null"})
"""What other programs write for a missing value, in lower case."""


@dataclass(frozen=True)
class Options:
    """The arguments of `load`, which describes them. None leaves a choice to the reader."""

    target: Choice | None
    ignore: Sequence[Choice]
    id: Sequence[Choice]
    nominal: Sequence[Choice]
    feature: Sequence[Choice]
    encoding: str
    separator: str | None
    decimal: str | None
    date_format: Sequence[str]
    no_header: bool
    skip_lines: int | None
    skip_after_header: int | None
    first_index: int | None
    sheet: str | None
    missing: Sequence[str]
    string: Sequence[Choice]
    unseen: str
    unknown_classes: bool


@dataclass
class Reading:
    """One call of `load`, which each reader gets, and fills in with what it finds."""

    source: str
    """What messages call the source."""
    name: str
    """The name of the data set to be."""
    options: Options
    like: Dataset | None
    """The training data, if these are test rows."""
    origin: Origin
    class_name: str = ""
    kinds: dict[str, str] = field(default_factory=dict)
    """The kind of each attribute for which the options or training settle it."""
    date_formats: dict[str, str] = field(default_factory=dict)
    """The format of each column in which a table or a frame has dates."""
    not_available: Counter[tuple[str, str]] = field(default_factory=Counter)
    """For each column of numbers and each word such as NA, how often it was read as missing."""

    @property
    def shares_flags(self) -> bool:
        """Whether this may be a command's test file, which gets the flags of its training file.

        Advice must then be to change the file. A model's header has no rows.
        """
        return self.like is not None and len(self.like) > 0 and self.origin.format is not None

    @property
    def is_batch(self) -> bool:
        """Whether these are rows for a model to predict, of which there may be none."""
        return self.like is not None and not len(self.like)

    def note(self, text: str) -> None:
        """Keeps a note for the report."""
        self.origin.notes += (f"{self.source}: {text}",)

    def warn(self, text: str) -> None:
        """Keeps a note, and warns the user at once, where another reading may well be right."""
        self.note(text)
        if not self.origin.bundled:
            warnings.warn(self.origin.notes[-1], DataWarning, stacklevel=2)

    def indices(self, option: str, names: Sequence[str]) -> set[int]:
        """The attributes that an option such as "ignore" lists, each choice as in `id,3,5-7`."""
        found: set[int] = set()
        for choice in getattr(self.options, option):
            is_one = isinstance(choice, int) or choice in names
            for part in [choice] if is_one else map(str.strip, str(choice).split(",")):
                span = part not in names and re.fullmatch(r"(\d+)-(\d+)", str(part))
                ends = map(int, span.groups()) if span else [part]
                at = [find(end, names, self.source, option) for end in ends]
                found.update(range(min(at), max(at) + 1))
        return found

    def id_indices(self, names: Sequence[str]) -> dict[str, int]:
        """The columns to copy to the predictions, by name: as given, or else training's."""
        chosen = sorted(self.indices("id", names))
        names = [name or f"att{number}" for number, name in enumerate(names, 1)]
        if self.like is not None and self.like.origin.id and not chosen:
            wanted = [*self.like.origin.id, *(one.name for one in self.like.attributes)]
            names = in_case_of(wanted, names)
            chosen = [names.index(name) for name in self.like.origin.id if name in names]
        indices = {names[index]: index for index in chosen}
        require(len(indices) == len(chosen), f"{self.source}: two of its IDs have the same name")
        self.origin.id = list(indices)
        return indices

    def ignore(self, numbers: Iterable[int]) -> None:
        """Leaves out more attributes, by their numbers from 1."""
        self.options = replace(self.options, ignore=[*self.options.ignore, *numbers])

    def class_index(self, names: Sequence[str], default: int = -1) -> int:
        """The index of the class: as the options give it, or else by `default` the last."""
        target = self.options.target
        return (
            default % len(names) if target is None else find(target, names, self.source, "target")
        )

    def select(self, names: Sequence[str], default: int = -1) -> list[int]:
        """The indices of the attributes to train on. It records what the options say of each."""
        target = self.class_index(names, default)
        ignored, nominal, string, meant = (
            self.indices(option, names) for option in ("ignore", "nominal", "string", "feature")
        )
        leaver = argument("ignore" if target in ignored else "id")
        ignored |= self.indices("id", names)
        require(
            target not in ignored,
            f"{self.source}: {leaver} leaves out the class, {short(names[target])}; "
            f"choose another with {argument('target')}",
        )
        for index in sorted(string & {target, *nominal}):
            raise InputError(
                f"{self.source}: {argument('string')} cannot take {short(names[index])}, which is "
                + ("the class" if index == target else f"also given as {argument('nominal')}")
            )
        self.class_name = names[target]
        self.kinds = {names[index]: "nominal" for index in {target, *nominal} - ignored}
        self.kinds |= {names[index]: "string" for index in string - ignored}
        self.origin.ignored += tuple(names[index] for index in sorted(ignored))
        self.origin.labelled |= {names[index] for index in nominal - ignored}
        self.origin.meant |= {names[index] for index in meant}
        return [index for index in range(len(names)) if index not in ignored]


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
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def find(choice: Choice, names: Sequence[str], source: str, option: str) -> int:
    """The index of the attribute that a name, a number, `first` or `last` means."""
    text = f"number:{choice}" if isinstance(choice, int) else choice
    name, digits = text.removeprefix("name:"), text.removeprefix("number:")
    number = int(digits) if digits.isdecimal() else {"first": 1, "last": len(names)}.get(text, 0)
    found = {number - 1} if 1 <= number <= len(names) else set()
    found |= {names.index(name)} if name in names else set()
    require(
        len(found) < 2,
        f"{source}: {argument(option, text)} is one attribute's name and another's number; "
        f"write name:{text} or number:{number}",
    )
    if not found:
        raise InputError(
            f"{source} has no attribute '{choice}' for {argument(option)}; "
            f"give a number from 1 to {len(names)}, or one of {listed(names)}"
        )
    return found.pop()


def by_lower_case(names: Sequence[str]) -> dict[str, str]:
    """Each name under its lower case, unless another has the same."""
    counts = Counter(name.casefold() for name in names)
    return {name.casefold(): name for name in names if counts[name.casefold()] == 1}


def in_case_of(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    """The names, each spelt as the wanted one that differs only in case, if just that fits."""
    given, known = set(names), set(wanted)
    absent = by_lower_case([name for name in dict.fromkeys(wanted) if name not in given])
    unknown = by_lower_case([name for name in names if name not in known])
    respelt = {name: absent[folded] for folded, name in unknown.items() if folded in absent}
    return [respelt.get(name, name) for name in names]
