"""Specs such as `random:30,zeros=0.5`: one parser for codes, decoders, strategies and rules."""

import dataclasses
import math
import typing
from collections.abc import Callable
from typing import Any, ClassVar, Self

from wekaecoc.errors import InputError


def _number(text: str) -> float:
    if math.isnan(value := float(text)):
        raise ValueError(text)
    return value


_READERS: dict[object, Callable[[str], object]] = {
    int: int,
    int | None: int,
    float: _number,
    str: str,
}


def show_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value)).removesuffix(".0")


class Named:
    """Something that a spec can name.

    A direct subclass starts a family, such as the decoders. Below it, a class joins the family by
    setting `name`. Its dataclass fields are the spec's arguments.
    """

    name: ClassVar[str]
    family: ClassVar[str]
    members: ClassVar[dict[str, type[Any]]]

    def __init_subclass__(cls) -> None:
        if Named in cls.__bases__:
            cls.members = {}
        elif "name" not in vars(cls):
            cls.name = cls.__name__
        else:
            taken = cls.members.get(cls.name, cls).__module__
            if taken != cls.__module__ and taken.startswith("wekaecoc."):
                raise InputError(f"there is already a {cls.family} named {cls.name}")
            cls.members[cls.name] = cls

    @classmethod
    def parse(cls, spec: "str | Self") -> Self:
        """The member of this family that a spec names. A member itself passes through."""
        if isinstance(spec, cls):
            return spec
        name, _, arguments = str(spec).strip().partition(":")
        if name not in cls.members:
            raise InputError(f"unknown {cls.family} '{name}'; choose from {cls.choices()}")
        member: type[Self] = cls.members[name]
        try:
            return member._from_text(arguments)
        except InputError as error:
            raise InputError(f"{cls.family} '{spec}': {error}") from None
        except (ValueError, TypeError, KeyError, IndexError):
            raise InputError(f"cannot read {cls.family} '{spec}'; write {member.usage()}") from None

    @classmethod
    def choices(cls) -> str:
        return ", ".join(member.usage() for member in cls.members.values())

    @classmethod
    def _fields(cls) -> tuple[dataclasses.Field[Any], ...]:
        return dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()

    @classmethod
    def _from_text(cls, arguments: str) -> Self:
        names = [field.name for field in cls._fields()]
        types = typing.get_type_hints(cls)
        values: dict[str, object] = {}
        for place, part in enumerate(arguments.split(",") if arguments else []):
            key, _, text = part.rpartition("=")
            key = key.strip() or names[place]
            if key in values:
                raise ValueError(key)
            values[key] = _READERS[types[key]](text)
        return cls(**values)

    @classmethod
    def usage(cls) -> str:
        text = cls.name
        for place, field in enumerate(cls._fields()):
            word = f",{field.name}=X" if field.kw_only else f",{field.name.upper()}"
            word = word if place else ":" + word[1:]
            text += word if field.default is dataclasses.MISSING else f"[{word}]"
        return text

    def __str__(self) -> str:
        parts = []
        for field in self._fields():
            value = getattr(self, field.name)
            if value != field.default:
                text = show_number(value) if isinstance(value, float) else str(value)
                parts.append(f"{field.name}={text}" if field.kw_only else text)
        return ":".join([self.name, ",".join(parts)]) if parts else self.name


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)
