"""Builds conditions in the typed form, and takes them apart."""

from collections.abc import Iterable, Iterator, Mapping

from ....nodes.port_types import BOOL
from ...expressions.folding import build
from ...expressions.form import Const, Expr, Op, Read

_RAISING = ("/", "//", "%", "call", "index", "make")

TRUE = Const(BOOL, True)


def is_constant(expr: Expr, value: bool) -> bool:
    """Whether it is known to be true, or to be false."""
    return isinstance(expr, Const) and expr.value is value


def parts_of(expr: Expr) -> Iterator[Expr]:
    """An expression and everything in it."""
    pending = [expr]
    while pending:
        yield (part := pending.pop())
        pending += reversed(getattr(part, "operands", ()))


def may_raise(expr: Expr) -> bool:
    """Whether it has something in it, such as a division, that an earlier condition may guard."""
    return any(isinstance(part, Op) and part.op in _RAISING for part in parts_of(expr))


def joined_by(word: str, condition: Expr) -> list[Expr]:
    """`a`, `b` and `c`, of `(a and b) and c`. Anything else is its own one part."""
    if isinstance(condition, Op) and condition.op == word:
        return [each for operand in condition.operands for each in joined_by(word, operand)]
    return [condition]


def all_of(conditions: Iterable[Expr]) -> Expr:
    """Some conditions, joined by `and`."""
    whole: Expr = TRUE
    for condition in conditions:
        whole = build(BOOL, "and", whole, condition)
    return whole


def negation(condition: Expr) -> Expr:
    """`not condition`."""
    return build(BOOL, "not", condition)


def as_name(condition: Expr) -> tuple[Read, bool] | None:
    """If it is `name` or `not name`: the name, and the value that makes the condition hold."""
    match condition:
        case Read():
            return condition, True
        case Op(op="not", operands=(Read() as name,)):
            return name, False
    return None


def simplified(condition: Expr, settled: Mapping[Read, bool] | None = None) -> Expr:
    """The condition without the names that its earlier parts have already settled."""
    settled = dict(settled or {})
    match condition:
        case Read() if condition in settled:
            return Const(BOOL, settled[condition])
        case Op(op="not", operands=(inner,)):
            return negation(simplified(inner, settled))
        case Op(op="and" | "or" as word):
            whole: Expr = Const(BOOL, word == "and")
            for part in joined_by(word, condition):
                whole = build(BOOL, word, whole, part := simplified(part, settled))
                for name, value in filter(None, map(as_name, joined_by(word, part))):
                    settled[name] = value == (word == "and")
            return whole
    return condition
