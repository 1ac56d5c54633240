"""Specs such as `random:30,zeros=0.5`: one parser for codes, decoders, strategies and rules."""

import dataclasses
import importlib
import json
import math
import numbers
import re
import shlex
import typing
from collections.abc import Callable
from typing import Any, ClassVar, Self

from wekaecoc.errors import InputError

_ON_DEMAND = {"decoder": "wekaecoc.jvm.decoders"}
"""By family, the module of the members that need Java. It is imported only if a name is missing."""

PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")
"""A placeholder, which a sweep fills with each of its values, as in `random:{n}`."""

_ARGUMENT = re.compile(r'\s*(?:(?P<key>\w+)\s*=)?(?P<text>"(?:[^"\\]|\\.)*"|[^,=]*),')


def _number(text: str) -> float:
    if math.isnan(value := float(text)):
        raise ValueError(text)
    return value


_READERS: dict[object, Callable[[str], object]] = {
    int: int,
    float: _number,
    str: lambda text: json.loads(text) if re.fullmatch(r'".*"', text) else text,
    bool: lambda text: {"true": True, "false": False}[text.strip().lower()],
}


def _read(text: str, kind: object) -> object:
    """A value from its text. The kind is one of those above, or one of them or None."""
    kinds = typing.get_args(kind) or (kind,)
    if text == "None" and type(None) in kinds:
        return None
    return _READERS[next((one for one in kinds if one in _READERS), None)](text)


def _written(value: object) -> str:
    """A value as text. A word that could be misread goes in double quotes."""
    if isinstance(value, str):
        is_plain = re.fullmatch(r'[^\s,="]+', value) and value != "None"
        return value if is_plain else json.dumps(value, ensure_ascii=False)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return show_number(float(value))
    return str(value)


def show_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value)).removesuffix(".0")


class Named:
    """Something that a spec can name.

    A direct subclass starts a family, such as the decoders. Below it, a class joins the family by
    setting `name`. Its dataclass fields are the spec's arguments. A user's class replaces any
    built-in one of its name.
    """

    name: ClassVar[str]
    family: ClassVar[str]
    example: ClassVar[str] = ""
    """Arguments for the tests that try every member, on five classes. A strategy's must agree with
    full decoding, and a rule's must reject some rows."""
    members: ClassVar[dict[str, type[Any]]]
    built_in: ClassVar[dict[str, type[Any]]]
    """The members that come with the package, even those whose name a user's class has taken."""

    def __init_subclass__(cls) -> None:
        if Named in cls.__bases__:
            cls.members, cls.built_in = {}, {}
        elif "name" not in vars(cls):
            cls.name = cls.__name__
        elif cls.__module__.startswith("wekaecoc."):
            cls.built_in[cls.name] = cls
            cls.members.setdefault(cls.name, cls)  # A user's class may have come first.
        else:
            cls.members[cls.name] = cls

    @classmethod
    def parse(cls, spec: "str | Self") -> Self:
        """The member of this family that a spec names.

        Parameters
        ----------
        spec : str or a member of the family
            `name`, or `name:arguments`. A member itself passes through.

        Returns
        -------
        A member of the family, which prints as its spec.

        Raises
        ------
        InputError
            If the name is unknown, or its arguments cannot be read.

        Examples
        --------
        >>> wekaecoc.Coder.parse("random:30,zeros=0.5")
        Random(columns=30, zeros=0.5)
        """
        if isinstance(spec, cls):
            return spec
        if isinstance(spec, type):
            raise InputError(f"give a {cls.family}, and not its class, as in {spec.__name__}()")
        name = str(spec).strip().partition(":")[0]
        if name not in cls.members and name not in cls.all_members():
            raise InputError(f"unknown {cls.family} '{name}'; choose from {cls.choices()}")
        member: type[Self] = cls.members[name]
        return member.from_spec(str(spec))

    @classmethod
    def parse_built_in(cls, spec: str) -> Self:
        """The built-in member that a spec names, even if a user's class has taken the name."""
        cls.all_members()
        member: type[Self] = cls.built_in[spec.partition(":")[0]]
        return member.from_spec(spec)

    @classmethod
    def from_spec(cls, spec: str) -> Self:
        """This very class, with the arguments that the spec gives."""
        try:
            return cls._from_text(spec.strip().partition(":")[2])
        except InputError as error:
            raise InputError(f"{cls.family} '{spec}': {error}") from None
        except (ValueError, TypeError, KeyError, IndexError):
            hint = ""
            if cls not in cls.built_in.values() and not cls._fields():
                hint = ", or make its class a dataclass whose annotated fields are the arguments"
            raise InputError(
                f"cannot read {cls.family} '{spec}'; write {cls.usage()}{hint}"
            ) from None

    @classmethod
    def all_members(cls) -> dict[str, type[Any]]:
        """The family's members by name, with those that are imported only on demand."""
        if cls.family in _ON_DEMAND:
            importlib.import_module(_ON_DEMAND[cls.family])
        return cls.members

    @classmethod
    def choices(cls) -> str:
        """How to write each member of the family, as one line."""
        return ", ".join(member.usage() for member in cls.all_members().values())

    @classmethod
    def _fields(cls) -> tuple[dataclasses.Field[Any], ...]:
        if not dataclasses.is_dataclass(cls):
            return ()
        return tuple(field for field in dataclasses.fields(cls) if field.init)

    @classmethod
    def _from_text(cls, arguments: str) -> Self:
        names = [field.name for field in cls._fields()]
        types = typing.get_type_hints(cls)
        values: dict[str, object] = {}
        rest = f"{arguments}," if arguments else ""
        while rest:
            found = _ARGUMENT.match(rest)
            if found is None or (key := found["key"] or names[len(values)]) in values:
                raise ValueError(rest)
            values[key] = _read(found["text"], types[key])
            rest = rest[found.end() :]
        return cls(**values)

    @classmethod
    def usage(cls) -> str:
        """How to write this member, such as `random:COLUMNS[,zeros=X]`."""
        text = cls.name
        for index, field in enumerate(cls._fields()):
            word = f",{field.name}=X" if field.kw_only else f",{field.name.upper()}"
            word = word if index else ":" + word[1:]
            text += word if field.default is dataclasses.MISSING else f"[{word}]"
        return text

    def __str__(self) -> str:
        """The spec. An argument goes by position only while none before it is left out."""
        parts: list[str] = []
        for index, field in enumerate(self._fields()):
            value = getattr(self, field.name)
            if value != field.default:
                by_position = index == len(parts) and not field.kw_only
                parts.append(_written(value) if by_position else f"{field.name}={_written(value)}")
        return ":".join([self.name, ",".join(parts)]) if parts else self.name


_BACKSLASHES = re.compile(
    r"""
    '[^']*' | "(?:\\.|[^"\\])*"                    # Quoted text, which keeps its backslashes.
    | (?P<path> (?<!\S) (?:[A-Za-z]: | \\\\[\w.$-]+) \\(?!\\) [^\s'"]* )  # C:\a\ or \\host\a
    | \\[\s'"\\]                                   # An escaped space, quote or backslash.
    | (?P<lone> \\ )
    """,
    re.VERBOSE,
)


def split_options(text: str) -> list[str]:
    r"""A learner's or a filter's class and options, as words.

    Quotes group words as in a shell. A backslash escapes only a space, a quotation mark or another
    backslash, so Windows paths and regular expressions stay whole.

    Raises
    ------
    InputError
        If a quotation mark is not closed.

    Examples
    --------
    >>> print(*split_options(r"-C C:\data\m.cost -F 'Remove -R 1'"), sep=" | ")
    -C | C:\data\m.cost | -F | Remove -R 1
    """

    def protected(found: re.Match[str]) -> str:
        return found[0].replace("\\", "\\\\") if found["path"] or found["lone"] else found[0]

    try:
        return shlex.split(_BACKSLASHES.sub(protected, text))
    except ValueError:
        raise InputError(f"a quotation mark is not closed in: {text}") from None
