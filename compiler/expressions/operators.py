"""The type rules of operators."""

import dataclasses
import math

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
    ListOf,
    Maybe,
    Plain,
    PortType,
)
from ...nodes.ports import fields_of
from ...runtime.maths import shortest_float32
from ..report import Problem
from .conversions import NOTHING, SCALARS, VECTORS, convert, fits, unify, widen
from .folding import build
from .form import Const, Expr, Op, is_longer

_COMPONENTS: dict[PortType, str] = {VEC2: "xy", VEC3: "xyz", COLOR: "rgbaxyzw", QUAT: "xyzw"}
_SWIZZLED = {2: VEC2, 3: VEC3, 4: COLOR}
MAX_REPEATED_TERMS = 1_000


def arithmetic(sign: str, left: Expr, right: Expr) -> Expr:
    """`left + right` and its like."""
    a, b = left.type, right.type
    if a in SCALARS and b in SCALARS:
        if sign == "**":
            return build(FLOAT, "call", bare(left), bare(right), detail=math.pow)
        result = INT if (a, b) == (INT, INT) and sign != "/" else FLOAT
        return build(result, sign, *_one_bare(left, right))
    common = widen(a, b, splat=True)
    if common and common in VECTORS and ANY not in (a, b) and sign in ("+", "-", "*", "/"):
        return build(common, sign, *_one_bare(left, right))
    if sign == "*" and a == QUAT and b in (QUAT, VEC3):
        return build(b, sign, left, right)
    if sign == "+" and ANY not in (a, b):
        if fits(a, STR) and fits(b, STR):
            return build(STR, sign, left, right)
        if isinstance(common, ListOf):
            return build(common, sign, *unify(left, right))
    cure = " Turn the other into text with str()." if STR in (a, b) and sign == "+" else ""
    raise Problem(f"`{sign}` doesn't work on {a} and {b}.{cure}")


def bare(value: Expr) -> Expr:
    """A value without the widening that an operator would do anyway."""
    if isinstance(value, Op) and (value.op == "splat" or value.detail is float):
        inner = value.operands[0]
        return inner if inner.type in SCALARS else value
    if isinstance(value, Const) and value.type in VECTORS and not value.key:
        same = {repr(component) for component in value.value}
        return Const(FLOAT, shortest_float32(value.value.x)) if len(same) == 1 else value
    return value


def _one_bare(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """One operand has to keep the result's type."""
    if left.type != right.type:
        return left, right
    return (left, bare(right)) if bare(right) is not right else (bare(left), right)


def negative(value: Expr) -> Expr:
    """`-value`."""
    if value.type not in SCALARS + VECTORS:
        raise Problem(f"`-` doesn't work on {value.type}.")
    return build(value.type, "neg", value)


def logical(word: str, *values: Expr) -> Expr:
    """`not a`, `a and b` or `a or b`."""
    return build(BOOL, word, *(convert(value, BOOL) for value in values))


def conditional(value: Expr, condition: Expr, otherwise: Expr) -> Expr:
    """`value if condition else otherwise`."""
    match condition:  # what is known not to be None is its plain type
        case Op(op="compare", detail=("is not",), operands=(tested, _)) if tested == value:
            value = _present(value)
        case Op(op="compare", detail=("is",), operands=(tested, _)) if tested == otherwise:
            otherwise = _present(otherwise)
    value, otherwise = unify(value, otherwise, splat=True)
    return build(value.type, "if", value, convert(condition, BOOL), otherwise)


def _present(value: Expr) -> Expr:
    if isinstance(value.type, Maybe):
        return dataclasses.replace(value, type=value.type.item)
    return value


def compare(signs: tuple[str, ...], values: list[Expr]) -> Expr:
    """`a < b`, or a chain such as `0 <= a < 1`."""
    for index, sign in enumerate(signs):
        values[index : index + 2] = _comparable(sign, values[index], values[index + 1])
    return build(BOOL, "compare", *values, detail=signs)


def _comparable(sign: str, left: Expr, right: Expr) -> list[Expr]:
    a, b = left.type, right.type
    if sign in ("is", "is not"):
        if b != NOTHING:
            raise Problem("`is` only works with None. To compare, write `==`.")
        return [left, right]
    if sign in ("in", "not in"):
        if isinstance(b, ListOf):
            if b.item == STR and isinstance(right, Const) and a != STR:
                return [left, convert(right, ListOf(a))]
            return [_comparable("==", left, Op(b.item, "index", (right,)))[0], right]
    elif a in SCALARS and b in SCALARS:
        return [bare(left), bare(right)]
    elif sign in ("==", "!="):
        return unify(left, right)
    if fits(a, STR) and fits(b, STR) and ANY not in (a, b):
        return [left, right]
    raise Problem(f"`{sign}` doesn't work on {a} and {b}.")


def field(value: Expr, name: str) -> Expr:
    """`vector.x`, several components as in `color.rgb`, or a field of a dataclass."""
    owner = value.type
    if owner in VECTORS and len(name) in _SWIZZLED and set(name) <= set(_COMPONENTS[owner]):
        if is_longer(value, MAX_REPEATED_TERMS):  # it is written out once for each component
            raise Problem(f"too much stands before `.{name}`. Give that part a node of its own.")
        result = _SWIZZLED[len(name)]
        return build(result, "call", *(field(value, axis) for axis in name), detail=result.python)
    if isinstance(owner, Plain) and owner.is_record:
        fields = {key: port.type for key, port in fields_of(owner.python).items()}
    else:
        fields = dict.fromkeys(_COMPONENTS.get(owner, ""), FLOAT)
    if name not in fields:
        advice = suggestion(name, fields, f"It has {listing(fields)}." if fields else "")
        raise Problem(f"{owner} has no `.{name}`.{advice}")
    return build(fields[name], "field", value, detail=name)


def index(items: Expr, position: Expr) -> Expr:
    """`items[position]`."""
    if not isinstance(items.type, ListOf):
        raise Problem(f"`[…]` needs a list, but this is {items.type}.")
    return build(items.type.item, "index", items, convert(position, INT))


def list_of(items: list[Expr]) -> Expr:
    """`[a, b]`."""
    items = unify(*items)
    return build(ListOf(items[0].type if items else ANY), "list", *items)
