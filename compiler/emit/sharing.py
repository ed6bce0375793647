"""Which values must be copied where they leave a graph. Inside one, nothing is changed in place."""

from collections.abc import Mapping

from ...nodes.port_types import COLOR, QUAT, VEC2, VEC3, ListOf, Maybe, Plain, PortType
from ..dataflow import Step
from ..expressions.form import Expr, Key, Op, Read


def is_mutable(port_type: PortType) -> bool:
    """Whether a caller's `+=` or `append` would alter a value of this type itself."""
    if isinstance(port_type, Maybe):
        return is_mutable(port_type.item)
    is_record = isinstance(port_type, Plain) and port_type.is_record
    return is_record or isinstance(port_type, ListOf) or port_type in (VEC2, VEC3, QUAT, COLOR)


def may_be_shared(expr: Expr, steps: Mapping[Key, Step]) -> bool:
    """False only for what arithmetic or a constructor has just made, out of nothing mutable."""
    if isinstance(expr, Op) and isinstance(expr.type, ListOf) and expr.op in ("+", "list"):
        return is_mutable(expr.type.item)
    while isinstance(expr, Read) and expr.scope == "node":
        expr = steps[expr.name, expr.port].value
    if not isinstance(expr, Op) or isinstance(expr.type, ListOf):
        return True
    return not (expr.op in ("+", "-", "*", "/", "neg", "splat") or isinstance(expr.detail, type))
