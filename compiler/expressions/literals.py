"""Reads the values that are typed in a file, or given as defaults in Python."""

import math
import re
from typing import Any

from ...graphs.diagnostics import listing, suggestion
from ...nodes.port_types import (
    ANY,
    BOOL,
    COLOR,
    FLOAT,
    INT,
    QUAT,
    STR,
    VEC2,
    VEC3,
    DefinitionError,
    ListOf,
    Maybe,
    Plain,
    PortType,
    type_of,
)
from ...nodes.ports import Port, fields_of
from ...nodes.shaders import TEXTURE, TextureFile
from ...runtime.maths import Color, Quat, Vec2, Vec3, from_euler, srgb_to_linear
from ...runtime.plane import from_2d
from ..report import Problem
from .conversions import NOTHING, SCALARS, choices_of, convert, takes_2d, unify
from .folding import build, value_of
from .form import Const, Expr

_HEX_COLOR = re.compile(r"#([0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_SPELLINGS: dict[PortType, str] = {
    BOOL: "true or false",
    INT: "a whole number",
    FLOAT: "a number",
    STR: "text in quotes",
    VEC2: "[x, y]",
    VEC3: "[x, y, z]",
    QUAT: "[x, y, z] in degrees, or [x, y, z, w]",
    COLOR: '"#rrggbb", or linear [r, g, b] or [r, g, b, a]',
}


def constant_of(value: Any) -> Const:
    """A Python value, with the type that its class gives it."""
    if value is None:
        return Const(NOTHING, None)
    if isinstance(value, TextureFile):
        return Const(TEXTURE, value)
    if isinstance(value, list | tuple):
        items = [each for each in unify(*map(constant_of, value)) if isinstance(each, Const)]
        return Const(ListOf(items[0].type if items else ANY), [item.value for item in items])
    try:
        found = type_of(type(value))
    except DefinitionError:
        found = None
    if not isinstance(found, Plain) or not (
        found in _SPELLINGS or found.is_enum or found.is_record
    ):
        raise Problem(f"a {type(value).__name__} can't be written into the code.")
    if isinstance(value, int) and value.bit_length() > 64:
        raise Problem("a whole number is limited to 64 bits. Write it with a decimal point.")
    return Const(found, value)


def guess(written: Any, *, numeric: bool = False) -> Expr:
    """A literal whose port doesn't say its type. Two or three numbers are a vector."""
    if _numbers(written, 2, 3):
        return literal(written, VEC2 if len(written) == 2 else VEC3)
    if numeric and (_numbers(written, 4) or _HEX_COLOR.fullmatch(str(written))):
        return literal(written, COLOR)
    if isinstance(written, list):
        items = unify(*map(guess, written))
        return build(ListOf(items[0].type if items else ANY), "list", *items)
    if isinstance(written, dict):
        raise Problem('a table here must be a wire: { from = "node" } or { expr = "…" }.')
    return constant_of(written)


def literal(written: Any, wanted: PortType) -> Expr:
    """A literal as a value of a type."""
    if wanted == ANY:
        return guess(written)
    if isinstance(wanted, Maybe):
        return convert(literal(written, wanted.item), wanted)
    if isinstance(wanted, ListOf) and isinstance(written, list):
        return build(wanted, "list", *(literal(item, wanted.item) for item in written))
    if wanted == TEXTURE and isinstance(written, str | dict):
        table = {"path": written} if isinstance(written, str) else written
        return Const(TEXTURE, value_of(_record(table, TEXTURE)))
    if isinstance(wanted, Plain) and wanted.is_record and isinstance(written, dict):
        return _record(written, wanted)
    if isinstance(written, str) and choices_of(wanted):
        return convert(Const(STR, written), wanted)
    if (value := _value(written, wanted)) is not None:
        return constant_of(value)
    shown = repr(written) if len(repr(written)) < 40 else f"this {type(written).__name__}"
    raise Problem(f"expected {wanted}, but found {shown}. {_how_to_write(written, wanted)}")


def _from_number(number: float, wanted: PortType) -> Any:
    if wanted == INT:
        return int(number) if math.isfinite(number) and number == int(number) else None
    return (
        wanted.python(number)
        if isinstance(wanted, Plain) and wanted in (FLOAT, VEC2, VEC3)
        else None
    )


def _value(written: Any, wanted: PortType) -> Any:
    if _numbers([written], 1):
        return _from_number(written, wanted)
    # An int that gets this far is too big, which `constant_of` explains.
    if (type(written), wanted) in ((bool, BOOL), (str, STR), (int, INT), (int, FLOAT)):
        return written
    if wanted == COLOR and _HEX_COLOR.fullmatch(str(written)):
        *rgb, alpha = (byte / 255 for byte in (bytes.fromhex(written[1:]) + b"\xff")[:4])
        return Color(Vec3(*map(srgb_to_linear, rgb)), alpha)
    if wanted == COLOR and _numbers(written, 3, 4):
        return Color(*[*written, 1][:4])
    if (wanted == VEC2 and _numbers(written, 2)) or (wanted == VEC3 and _numbers(written, 3)):
        return Vec2(*written) if wanted == VEC2 else Vec3(*written)
    if takes_2d(wanted) and _numbers(written, 2):
        return from_2d(written)
    if wanted == QUAT and _numbers(written, 3) and all(map(math.isfinite, written)):
        return from_euler(Vec3(*written))
    if wanted == QUAT and _numbers(written, 4) and (size := math.hypot(*written)):
        x, y, z, w = (each / size for each in written)
        return Quat(w, x, y, z)
    return None


def _numbers(written: Any, *counts: int) -> bool:
    return (
        isinstance(written, list)
        and len(written) in counts
        and all(type(n) is float or (type(n) is int and n.bit_length() <= 64) for n in written)
    )


def _how_to_write(written: Any, wanted: PortType) -> str:
    if isinstance(written, str) and wanted in (*SCALARS, BOOL):
        if re.fullmatch(r"[-+\d.,e ]+|true|false", written, re.IGNORECASE):
            return f"Write {_SPELLINGS[wanted]}, with no quotes."
        return 'For a wire write { from = "…" }, and for a formula { expr = "…" }.'
    if isinstance(written, dict) and written:
        return f"A wire's key is `from`.{suggestion(next(iter(written)), ['from', 'expr'])}"
    if options := choices_of(wanted):
        return f"Write one of {listing(options)}."
    if takes_2d(wanted):
        return "Write [x, y, z], or in a 2D game [x, y]."
    if wanted == VEC3 and _numbers(written, 2):
        return "Write [x, y, z]. A point of a 2D game has the type vec2."
    if wanted == TEXTURE:
        return "Write an image's path in quotes, or a table with `path`."
    if isinstance(wanted, ListOf):
        return "Write a list in [ ]."
    if isinstance(wanted, Plain) and wanted.is_record:
        return "Write a table of its fields."
    return f"Write {_SPELLINGS[wanted]}." if wanted in _SPELLINGS else "It can only be wired."


def _record(written: dict[str, Any], record: Plain) -> Expr:
    fields = fields_of(record.python)
    for name in written.keys() - fields.keys():
        raise Problem(f"{record} has no field {name!r}.{suggestion(name, fields)}")
    if missing := [name for name, port in fields.items() if port.required and name not in written]:
        raise Problem(f"{record} needs {listing(missing)}.")
    given = [name for name in fields if name in written]
    values = [checked(literal(written[name], fields[name].type), fields[name]) for name in given]
    return build(record, "make", *values, detail=tuple(given))


def checked(value: Expr, port: Port) -> Expr:
    """A typed value, if it is in its port's range."""
    if port.range and isinstance(value, Const):
        low, high = port.range.low, port.range.high
        is_many = isinstance(value.value, list | Vec2 | Vec3)
        for number in value.value if is_many else [value.value]:
            if isinstance(number, int | float) and not low <= number <= high:
                bounds = f"{low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
                raise Problem(f"{number:g} is out of range. It must be {bounds}.")
    return value


def zero(wanted: PortType) -> Expr:
    """What a value of a type starts as, when nothing else is said."""
    if isinstance(wanted, Maybe):
        return Const(wanted, None)
    if options := choices_of(wanted):
        return Const(wanted, next(iter(options.values())))
    if wanted == TEXTURE:
        return Const(TEXTURE, TextureFile())
    if isinstance(wanted, Plain) and wanted.is_record:
        fields = fields_of(wanted.python)
        needed = tuple(name for name, port in fields.items() if port.required)
        return build(wanted, "make", *(zero(fields[name].type) for name in needed), detail=needed)
    if isinstance(wanted, ListOf):
        return Const(wanted, [])
    if isinstance(wanted, Plain) and wanted in _SPELLINGS:
        return Const(wanted, wanted.python())
    raise Problem(f"a {wanted} can't be kept from one step to the next.")
