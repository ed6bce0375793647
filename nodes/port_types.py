"""The types that ports have, and how Python annotations map to them."""

import dataclasses
import enum
import types
import typing
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, Union

from ..runtime.maths import Color, Quat, Vec2, Vec3


class DefinitionError(Exception):
    """A node type is written in a way that Wirework can't use."""


# Dataclasses that bake nodes hand on whole, since their fields, such as arrays, can't be ports.
WHOLE: set[type] = set()


@dataclass(frozen=True)
class Plain:
    """One Python class: a built-in value, a user's dataclass or enum, or an opaque handle."""

    name: str
    python: type
    takes_2d: bool = dataclasses.field(default=False, compare=False, repr=False)  # see `Spot`

    def __str__(self) -> str:
        return self.name

    @property
    def is_record(self) -> bool:
        """Whether it is a user's dataclass, which can be typed as a table, made and split."""
        return dataclasses.is_dataclass(self.python) and self.python not in WHOLE

    @property
    def is_handle(self) -> bool:
        """Whether its values come only from nodes, as images do, and can't be typed."""
        return not (self.name in BUILT_IN or self.is_record or self.is_enum)

    @property
    def is_enum(self) -> bool:
        """Whether it is an `Enum`, which is typed as the name of a member."""
        return issubclass(self.python, enum.Enum)


@dataclass(frozen=True)
class Choice:
    """Text from a fixed set: a `Literal`."""

    values: tuple[str, ...]

    def __str__(self) -> str:
        return " | ".join(map(repr, self.values))


@dataclass(frozen=True)
class ListOf:
    """A list whose items have one type."""

    item: "PortType"

    def __str__(self) -> str:
        return f"list[{self.item}]"


@dataclass(frozen=True)
class Maybe:
    """A value or None."""

    item: "PortType"

    def __str__(self) -> str:
        return f"{self.item} | None"


@dataclass(frozen=True)
class Generic:
    """A type that is inferred for each node: one of `options`, or any if there are none."""

    name: str
    options: tuple["PortType", ...] = ()

    def __str__(self) -> str:
        return " or ".join(map(str, self.options)) or "any"


PortType = Plain | Choice | ListOf | Maybe | Generic

BOOL = Plain("bool", bool)
INT = Plain("int", int)
FLOAT = Plain("float", float)
STR = Plain("str", str)
VEC2 = Plain("vec2", Vec2)
VEC3 = Plain("vec3", Vec3)
QUAT = Plain("quat", Quat)
COLOR = Plain("color", Color)
# To the compiler it is a float that changes at each frame of sound, so that maths works on it.
SIGNAL = Plain("signal", float)
ANY = Generic("")  # unlike a named one, it doesn't tie two ports together

# A vec3 that is a place or a way in the world, and so can be given a 2D game's `[x, y]`.
Spot = Annotated[Vec3, Plain("vec3", Vec3, takes_2d=True)]

BUILT_IN = {each.name: each for each in (BOOL, INT, FLOAT, STR, VEC2, VEC3, QUAT, COLOR)}
_BY_CLASS = {each.python: each for each in BUILT_IN.values()}


def type_of(annotation: Any) -> PortType:
    """The port type that a Python annotation stands for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return arguments[1] if isinstance(arguments[1], Plain) else type_of(arguments[0])
    if annotation is Any or annotation is object:
        return ANY
    if isinstance(annotation, TypeVar):
        return Generic(annotation.__name__, tuple(map(type_of, annotation.__constraints__)))
    if origin is Literal and all(isinstance(value, str) for value in arguments):
        return Choice(arguments)
    if origin is list or annotation is list:
        return ListOf(type_of(arguments[0]) if arguments else ANY)
    if origin in (Union, types.UnionType) and len(arguments) == 2 and type(None) in arguments:
        return Maybe(type_of(arguments[arguments[0] is type(None)]))
    if origin is None and isinstance(annotation, type) and annotation is not type(None):
        return _BY_CLASS.get(annotation) or Plain(annotation.__name__, annotation)
    raise DefinitionError(
        f"{annotation!r} can't be the type of a port. Use a class, a dataclass, `list[...]`, "
        "`... | None`, a `Literal` of strings or a `TypeVar`"
    )


def core(port_type: PortType) -> PortType:
    """What is inside all the lists and options."""
    return core(port_type.item) if isinstance(port_type, ListOf | Maybe) else port_type
