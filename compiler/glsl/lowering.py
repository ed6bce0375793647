"""Takes lists, records and None out of the typed form, as far as they are known when compiling."""

import dataclasses
from typing import Any

from ...nodes.port_types import BOOL, FLOAT, INT, VEC3, ListOf, Maybe, PortType
from ...runtime.maths import Color, Vec2, Vec3
from ...runtime.plane import all_from_2d, from_2d
from ..expressions.conversions import convert
from ..expressions.folding import build
from ..expressions.form import Const, Expr, Op
from ..expressions.operators import compare

_VECTORS = (Vec2, Vec3, Color)


def items_of(expr: Expr) -> list[Expr] | None:
    """A list's items, if it is written out."""
    if isinstance(expr, Const) and isinstance(expr.value, list | tuple):
        listed = present(expr.type)
        assert isinstance(listed, ListOf)
        return [Const(listed.item, item) for item in expr.value]
    return list(expr.operands) if isinstance(expr, Op) and expr.op == "list" else None


def present(port_type: PortType) -> PortType:
    """What a value is when it isn't None."""
    return port_type.item if isinstance(port_type, Maybe) else port_type


def is_known(expr: Expr) -> bool:
    """Whether `value_of` can give its value."""
    if isinstance(expr, Op):
        return expr.op in ("list", "make") and all(map(is_known, expr.operands))
    return isinstance(expr, Const)


def lowered(result: PortType, op: str, *operands: Expr, detail: Any = None) -> Expr:
    """Like `build`, for operands that are already lowered."""
    takes_apart = op in ("index", "floats") or detail in (len, all_from_2d)
    tests_none = op == "compare" and detail in (("is",), ("is not",))
    for place, each in enumerate(operands if op not in ("if", "list", "make") else ()):
        is_whole = isinstance(each.type, ListOf) or getattr(each.type, "is_record", False)
        if isinstance(each, Op) and each.op == "if" and (is_whole or tests_none):
            first, condition, second = each.operands
            first, second = (
                lowered(result, op, *operands[:place], side, *operands[place + 1 :], detail=detail)
                for side in (first, second)
            )
            return build(result, "if", first, condition, second)
    if tests_none and not isinstance(operands[0], Const):
        return Const(BOOL, detail == ("is not",))
    if op == "field" and isinstance(record := operands[0], Op) and record.op == "make":
        return _field(result, record, detail)
    if op == "field" and isinstance(made := operands[0], Op) and made.detail in _VECTORS:
        part = made.operands["xyzwrgba".index(detail) % 4 if len(made.operands) > 1 else 0]
        return convert(part, FLOAT)
    lists = [items_of(each) for each in operands]
    if takes_apart and lists[0] is not None:
        return _of_items(Op(result, op, operands, detail), lists[0])
    match op, lists:
        case "+", [list() as first, list() as second]:
            return build(result, "list", *first, *second)
        case "compare", [_, list() as items] if detail in (("in",), ("not in",)):
            found = _joined("or", [_equal(operands[0], item) for item in items])
            return found if detail == ("in",) else build(BOOL, "not", found)
        case "compare", [list() as first, list() as second] if detail in (("==",), ("!=",)):
            tests = [Const(BOOL, len(first) == len(second)), *map(_equal, first, second)]
            same = _joined("and", tests)
            return same if detail == ("==",) else build(BOOL, "not", same)
    if op == "sample":
        return Op(result, op, operands)
    return build(result, op, *operands, detail=detail)


def _of_items(whole: Op, items: list[Expr]) -> Expr:
    if whole.detail is len:
        return Const(INT, len(items))
    if whole.op == "floats":
        return build(whole.type, "list", *(convert(item, FLOAT) for item in items))
    if whole.detail is all_from_2d:
        return build(whole.type, "list", *(build(VEC3, "call", e, detail=from_2d) for e in items))
    position = whole.operands[1]
    if isinstance(position, Const) and -len(items) <= position.value < len(items):
        return items[position.value]
    return whole


def _field(result: PortType, record: Op, name: str) -> Expr:
    if name in record.detail:
        return record.operands[record.detail.index(name)]
    fields = dataclasses.fields(getattr(present(record.type), "python"))  # noqa: B009
    field = next(each for each in fields if each.name == name)
    factory = field.default_factory
    return Const(result, field.default if factory is dataclasses.MISSING else factory())


def _equal(left: Expr, right: Expr) -> Expr:
    return compare(("==",), [left, right])


def _joined(word: str, tests: list[Expr]) -> Expr:
    joined: Expr = Const(BOOL, word == "and")
    for test in tests:
        joined = build(BOOL, word, joined, test)
    return joined
