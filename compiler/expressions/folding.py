"""Builds operations, and works out at once those whose operands are known."""

import dataclasses
import operator
from collections.abc import Callable
from typing import Any

from ...nodes.port_types import FLOAT, Plain, PortType, core
from ...runtime.maths import divided
from .form import Const, Expr, Op

# Beyond these a folded value would bloat the module, and a chain could double it each time.
_MAX_ITEMS = 1_000
_MAX_BITS = 64

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
}
_OPPOSITES = {"==": "!=", "is": "is not", "in": "not in"}
_OPPOSITES |= {opposite: sign for sign, opposite in _OPPOSITES.items()}
_SIMPLE: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "neg": operator.neg,
    "not": operator.not_,
    "index": operator.getitem,
    "list": lambda *items: list(items),
    "floats": lambda items: [float(item) for item in items],
}


def build(result: PortType, op: str, *operands: Expr, detail: Any = None) -> Expr:
    """The simplest form of an operation whose types have been checked."""
    whole = Op(result, op, operands, detail)
    if op in ("and", "or", "if", "not"):
        if (simpler := _simplify_logic(whole)) is not None:
            return simpler
    elif op == "neg" and isinstance(operands[0], Op) and operands[0].op == "neg":
        return operands[0].operands[0]
    values = [each.value for each in operands if isinstance(each, Const)]
    if len(values) < len(operands) or op == "make":  # a user's class is built when the graph runs
        return whole
    try:
        value = _evaluate(whole, values)
    except (ArithmeticError, ValueError, LookupError):
        return whole  # it raises when it runs, if it ever does, and then names its node
    is_literal = op == "list" and not any(getattr(each, "key", None) for each in operands)
    return Const(result, value) if is_literal or _is_small(value) else whole


def value_of(expr: Expr) -> Any:
    """The Python value of a literal."""
    if isinstance(expr, Op):
        return _evaluate(expr, [value_of(each) for each in expr.operands])
    assert isinstance(expr, Const)
    return expr.value


def _evaluate(whole: Op, values: list[Any]) -> Any:
    match whole.op:
        case "compare":
            pairs = zip(whole.detail, values, values[1:], strict=False)
            return all(COMPARISONS[sign](left, right) for sign, left, right in pairs)
        case "/" if whole.type != FLOAT:
            return divided(*values)
        case "field":
            return getattr(values[0], whole.detail)
        case "call":
            return whole.detail(*values)
        case "splat":
            vector = core(whole.type)
            assert isinstance(vector, Plain)
            return vector.python(values[0])
        case "make":
            record = core(whole.type)
            assert isinstance(record, Plain)
            return record.python(**dict(zip(whole.detail, values, strict=True)))
        case op:
            return _SIMPLE[op](*values)


def _is_small(value: Any, budget: int = _MAX_ITEMS) -> bool:
    if isinstance(value, list):
        share = budget // max(1, len(value))
        return share > 0 and all(_is_small(item, share) for item in value if isinstance(item, list))
    if isinstance(value, str):
        return len(value) <= _MAX_ITEMS
    return not isinstance(value, int) or value.bit_length() <= _MAX_BITS


def _simplify_logic(whole: Op) -> Expr | None:
    match whole.op, whole.operands:
        case "if", (chosen, Const(value=True), _) | (_, Const(value=False), chosen):
            return chosen
        case "if", (Const(value=True), condition, Const(value=False)):
            return dataclasses.replace(condition, type=whole.type)
        case "if", (Const(value=False), condition, Const(value=True)):
            return build(whole.type, "not", condition)
        case "if", (value, _, otherwise) if repr(value) == repr(otherwise):  # -0.0 isn't 0.0
            return value
        case "not", (Op(op="not", operands=(inner,)),):
            return inner
        case "not", (Op(op="compare", detail=(sign,)) as inner,) if sign in _OPPOSITES:
            return dataclasses.replace(inner, detail=(_OPPOSITES[sign],))
        case (("and" | "or"), (Const() as known, other) | (other, Const() as known)):
            return known if known.value == (whole.op == "or") else other
    return None
