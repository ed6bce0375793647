"""Text: building it, taking it apart, and turning values into it."""

import builtins
import enum
import functools
import re
import string
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from .. import Color, Ports, Quat, Range, Setting, Vec2, Vec3, node

MAX_WIDTH = 200

# The part of Python's format specification that doesn't depend on the locale.
_SPECIFICATION = re.compile(
    r"(?:[^{}]?(?P<align>[<>^=]))?(?P<flags>[-+ ]?z?#?0?)(?P<width>[0-9]*)"
    r"(?P<grouping>[,_]?)(?:\.(?P<precision>[0-9]+))?(?P<style>[bdoxXeEfgG%s]?)"
)
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NO_PARTS: list[str] = []

_Takes = Literal["anything", "number", "float", "int"]


class _Piece(NamedTuple):
    """Literal text, and the field after it."""

    literal: str
    name: str | None
    specification: str
    takes: _Takes


@functools.lru_cache(maxsize=1024)
def _pieces(template: str) -> tuple[_Piece, ...]:
    try:
        parsed = list(string.Formatter().parse(template))
    except ValueError:
        raise ValueError("a brace has no partner. Write {{ or }} for a brace itself") from None
    pieces = []
    for literal, name, specification, conversion in parsed:
        if name is not None and (conversion or not name.isidentifier()):
            field = f"{name}!{conversion}" if conversion else name
            raise ValueError(f"{{{field}}} is not a field. Write one plain name, as in {{score}}")
        pieces.append(_Piece(literal, name, specification or "", format_takes(specification or "")))
    return tuple(pieces)


def format_takes(specification: str) -> _Takes:
    """What a format is for. Raises `ValueError`, with advice."""
    fault = ValueError(f"{specification!r} is not a format. Write one such as .2f, 03d or >8")
    parts = _SPECIFICATION.fullmatch(specification)
    if parts is None:
        raise fault
    if any(float(digits or 0) > MAX_WIDTH for digits in parts.group("width", "precision")):
        raise ValueError(f"the format {specification!r} is too wide. The limit is {MAX_WIDTH}")
    style = parts["style"]
    numeric = any(parts.group("flags", "grouping", "precision")) or parts["align"] == "="
    if style == "s" or not (style or numeric):
        takes, sample = "anything", ""
    elif style and style in "bdoxX":
        takes, sample = "int", 0
    else:  # Python refuses a precision or a z for an int
        takes, sample = "float" if parts["precision"] or "z" in parts["flags"] else "number", 0.0
    try:
        builtins.format(sample, specification)
    except ValueError:
        raise fault from None
    return takes


def _fields(template: str) -> Ports:
    needs: dict[str, set[str]] = {}
    for piece in _pieces(template):
        if piece.name:
            needs.setdefault(piece.name, set()).add(piece.takes)
    inputs: dict[str, Any] = {}
    for name, takes in needs.items():
        # A type variable each, so that a float in one field doesn't widen an int in another.
        number = functools.partial(TypeVar, name, int, float)()
        strictest_first = {"int": int, "float": float, "number": number, "anything": Any}
        inputs[name] = next(each for kind, each in strictest_first.items() if kind in takes)
    return Ports(inputs=inputs)


@node("text.format", ports=_fields)
def format(
    template: Annotated[str, Setting, "Such as: {name} has {health:.0f} left."] = "", **fields: Any
) -> str:
    """Fills in a template. Each {name} in it becomes a port."""
    parts = []
    for literal, name, specification, takes in _pieces(template):
        parts.append(literal)
        if name is not None:
            value = from_value(fields[name]) if takes == "anything" else fields[name]
            parts.append(
                builtins.format(float(value) if takes == "float" else value, specification)
            )
    return "".join(parts)


@node("text.from_value")
def from_value(value: Any = "") -> str:
    """Any value as text, the way that a person would write it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, float):
        return f"{value:z.12g}"
    if isinstance(value, Vec2 | Vec3 | Color | Quat):
        parts = [value.x, value.y, value.z, value.w] if isinstance(value, Quat) else value.to_list()
        return f"({', '.join(f'{part:z.6g}' for part in parts)})"
    return ", ".join(map(from_value, value)) if isinstance(value, list) else str(value)


@node("text.from_number")
def from_number(value: float = 0.0, decimals: Annotated[int, Range(0, 15)] = 0) -> str:
    """A number as text, with a fixed count of decimals."""
    return f"{value:z.{min(max(decimals, 0), 15)}f}"


@node("text.to_number")
def to_number(text: str = "") -> float | None:
    """The number that a text spells, with a point for decimals, or nothing if it spells none."""
    return float(text) if _NUMBER.fullmatch(text.strip()) else None


@node("text.concatenate", inline=True)
def concatenate(a: str = "", b: str = "") -> str:
    """One text followed by another."""
    return a + b


@node("text.join")
def join(parts: list[str] = _NO_PARTS, separator: str = " ") -> str:
    """Many texts as one, with a separator between them."""
    return separator.join(parts)


@node("text.split")
def split(
    text: str = "", separator: Annotated[str, "Leave it empty to split into words."] = ""
) -> list[str]:
    """The pieces of a text between its separators."""
    return text.split(separator or None) if text else []


@node("text.length", inline=True)
def length(text: str = "") -> int:
    """How many characters there are."""
    return len(text)


@node("text.contains", inline=True)
def contains(text: str = "", part: str = "") -> bool:
    """Whether a part comes anywhere in the text, in the same case."""
    return part in text


@node("text.starts_with")
def starts_with(text: str = "", part: str = "") -> bool:
    """Whether the text begins with a part."""
    return text.startswith(part)


@node("text.ends_with")
def ends_with(text: str = "", part: str = "") -> bool:
    """Whether the text finishes with a part."""
    return text.endswith(part)


@node("text.replace")
def replace(text: str = "", old: str = "", new: str = "") -> str:
    """The text with a new part wherever it had an old one."""
    return text.replace(old, new) if old else text


@node("text.take")
def take(
    text: str = "",
    count: Annotated[int, Range(0)] = 1,
    start: Annotated[int, "0 is the first character, and -1 is the last."] = 0,
) -> str:
    """A run of characters. Let the count grow to type a line out."""
    return text[start:][: max(count, 0)]


@node("text.trim")
def trim(text: str = "") -> str:
    """The text without the spaces at its ends."""
    return text.strip()


@node("text.change_case")
def change_case(text: str = "", case: Literal["upper", "lower", "title"] = "upper") -> str:
    """The text in UPPER, lower or Title case."""
    if case == "title":  # `str.title` would give "Don'T"
        return re.sub(r"\S+", lambda word: word[0].capitalize(), text)
    return text.upper() if case == "upper" else text.lower()
