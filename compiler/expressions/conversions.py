"""Which types fit which. A conversion is made unasked only where it loses nothing."""

import dataclasses
from typing import Any

from ...graphs.diagnostics import listing, suggestion
from ...nodes.port_types import (
    ANY,
    BOOL,
    COLOR,
    FLOAT,
    INT,
    STR,
    VEC2,
    VEC3,
    Choice,
    ListOf,
    Maybe,
    Plain,
    PortType,
    core,
)
from ...runtime.plane import all_from_2d, from_2d
from ..report import Problem
from .folding import build
from .form import Const, Expr, Op

SCALARS = (INT, FLOAT)
VECTORS = (VEC2, VEC3, COLOR)
NOTHING = Maybe(ANY)  # the type of None

_CURES: dict[tuple[PortType, PortType], str] = {
    (FLOAT, INT): "Round it first.",
    (BOOL, FLOAT): "Choose between two numbers with logic.select.",
    (BOOL, INT): "Choose between two numbers with logic.select.",
    (FLOAT, BOOL): "Compare it with something.",
    (INT, BOOL): "Compare it with something.",
    (VEC2, FLOAT): "Take its length, or one component.",
    (VEC3, FLOAT): "Take its length, or one component.",
    (FLOAT, VEC3): "Make a vector from it.",
    (VEC2, VEC3): "For a point of a 2D game, use vector.from_2d.",
    (VEC3, VEC2): "For a point of a 2D game, use vector.to_2d.",
    (FLOAT, STR): "Turn it into text first.",
    (INT, STR): "Turn it into text first.",
}


def fits(source: PortType, target: PortType) -> bool:
    """Whether a value of one type is a value of the other, just as it is."""
    if source == target or ANY in (source, target):
        return True
    match source, target:
        case Choice(), Choice():
            return set(source.values) <= set(target.values)
        case (ListOf(), ListOf()) | (Maybe(), Maybe()):
            return fits(source.item, target.item)
        case _, Maybe():
            return fits(source, target.item)
        case Plain(), Plain():
            return source != BOOL and issubclass(source.python, target.python)
    return isinstance(source, Choice) and target == STR


def convert(expr: Expr, target: PortType, *, splat: bool = False) -> Expr:
    """The value as another type. With `splat`, a number may fill a vector."""
    source = expr.type
    if source == target or target == ANY:
        return expr
    if fits(source, target):
        return dataclasses.replace(expr, type=target)
    if isinstance(target, Maybe) and not isinstance(source, Maybe):
        return dataclasses.replace(convert(expr, target.item, splat=splat), type=target)
    if (source, target) == (INT, FLOAT):
        return build(FLOAT, "call", expr, detail=float)
    if source == VEC2 and takes_2d(target):
        return build(VEC3, "call", expr, detail=from_2d)
    if splat and source in SCALARS and target in VECTORS:
        return build(target, "splat", expr)
    if isinstance(source, ListOf) and isinstance(target, ListOf):
        if items := _items(expr):
            return build(target, "list", *(convert(item, target.item) for item in items))
        if (source.item, target.item) == (INT, FLOAT):
            return build(target, "floats", expr)
        if source.item == VEC2 and takes_2d(target.item):
            return build(ListOf(VEC3), "call", expr, detail=all_from_2d)
    if isinstance(expr, Const) and source == STR and (options := choices_of(target)):
        if expr.value not in options:
            nearest = suggestion(expr.value, options)
            raise Problem(f"{expr.value!r} is not one of {listing(options)}.{nearest}")
        return Const(target, options[expr.value])
    if isinstance(expr, Op) and expr.op == "if":
        value, condition, otherwise = expr.operands
        return build(target, "if", convert(value, target), condition, convert(otherwise, target))
    cure = "Give it a value for when it is None." if isinstance(source, Maybe) else "Convert it."
    if isinstance(source, Plain) and source.is_handle:
        cure = f"Wire an output that is a {core(target)}."
    raise Problem(f"expected {target}, but this is {source}. {_CURES.get((source, target), cure)}")


def takes_2d(port_type: PortType) -> bool:
    """Whether it is a place in the world, for which a 2D point will do."""
    return isinstance(port_type, Plain) and port_type.takes_2d


def _items(expr: Expr) -> list[Expr]:
    if isinstance(expr, Const) and isinstance(expr.type, ListOf):
        return [Const(expr.type.item, item) for item in expr.value]
    return list(expr.operands) if isinstance(expr, Op) and expr.op == "list" else []


def choices_of(port_type: PortType) -> dict[str, Any]:
    """The values of a `Literal` or an enum, by the text that stands for each."""
    if isinstance(port_type, Choice):
        return {value: value for value in port_type.values}
    is_enum = isinstance(port_type, Plain) and port_type.is_enum
    return dict(port_type.python.__members__) if is_enum else {}  # pyright: ignore[reportAttributeAccessIssue]


def widen(a: PortType, b: PortType, *, splat: bool = False) -> PortType | None:
    """The narrowest type that both convert to, if there is one."""
    if a == b or b == ANY:
        return a
    if a == ANY:
        return b
    if isinstance(a, Maybe) or isinstance(b, Maybe):
        inner = widen(*(each.item if isinstance(each, Maybe) else each for each in (a, b)))
        return inner and Maybe(inner)
    if isinstance(a, ListOf) and isinstance(b, ListOf):
        item = widen(a.item, b.item)
        return item and ListOf(item)
    for narrow, wide in ((a, b), (b, a)):
        if fits(narrow, wide) or (narrow, wide) == (INT, FLOAT):
            return wide
        if splat and narrow in SCALARS and wide in VECTORS:
            return wide
    return STR if isinstance(a, Choice) and isinstance(b, Choice) else None


def unify(*values: Expr, splat: bool = False) -> list[Expr]:
    """The values, converted to one type. Typed text counts as a member of an enum beside it."""
    has_choice = any(choices_of(value.type) for value in values)
    common: PortType | None = ANY
    for value in values:
        if not (has_choice and isinstance(value, Const) and value.type == STR):
            common = common and widen(common, value.type, splat=splat)
    if common is None:
        types = " and ".join(dict.fromkeys(str(value.type) for value in values))
        raise Problem(f"{types} don't go together. Convert one of them.")
    return [convert(value, common, splat=splat) for value in values]
