"""Watches and conditions: the expressions of graphs, worked out on the values of a running game.

The compiler's are typed and printed as code. These have no types to go by and must run with no
compiler, so each becomes a tree of closures. Nothing is passed to `eval`, nothing can be called but
the functions here, and no operator makes a result much larger than its operands.
"""

import ast
import dataclasses
import difflib
import enum
import functools
import math
import operator
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .. import maths
from .texts import AXES

MAX_LENGTH = 1_000
MAX_DEPTH = 100
CONSTANTS = {"pi": math.pi, "tau": math.tau, "inf": math.inf, "true": True, "false": False}


class ExpressionError(ValueError):
    """An expression is refused, or has no value just now."""


class Scope(NamedTuple):
    """What an expression can read."""

    names: Mapping[str, Any]  # which may have dots, as `hurt.damage` and `node.port` do
    states: Mapping[str, bool]


Expression = Callable[[Scope], Any]


def _extreme(pick: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def of(first: Any, second: Any, *others: Any) -> Any:
        vector_first = sorted((first, second), key=lambda each: isinstance(each, int | float))
        return of(pick(*vector_first), *others) if others else pick(*vector_first)

    return of


_OF_OURS = "clamp lerp smoothstep sign fract length distance dot cross normalize"
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in maths.OF_MATH},
    **{name: getattr(maths, name) for name in _OF_OURS.split()},
    **{each.__name__: each for each in (abs, int, float, str, len)},
    "round": lambda value, digits=None: round(float(value), digits),
    "min": _extreme(maths.minimum),
    "max": _extreme(maths.maximum),
    "vec2": maths.Vec2,
    "vec3": maths.Vec3,
    "color": maths.Color,
}
_VECTORS: dict[int, type] = {2: maths.Vec2, 3: maths.Vec3, 4: maths.Color}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: maths.divided(a, b) if AXES.keys() & {type(a), type(b)} else a / b,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


def parse(text: str) -> Expression:
    """What works out some text. This and that raise only `ExpressionError`."""
    if not text.strip():
        raise ExpressionError("the expression is empty. Type one, such as `health < 25`")
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"the expression is over {MAX_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = " To compare, write `==`" if text.count("=") == 1 else ""
        raise ExpressionError(f"{text[:60]!r} is not an expression.{advice}") from None
    compute = _read(tree, 0)

    def evaluate(scope: Scope) -> Any:
        try:
            return compute(scope)
        except ExpressionError:
            raise
        except Exception as error:  # noqa: BLE001
            raise ExpressionError(f"{type(error).__name__}: {error}") from None

    return evaluate


def truth_of(value: object) -> bool:
    """As in graphs, a number is neither true nor false."""
    if type(value).__name__ not in ("bool", "bool_"):
        raise ExpressionError(f"a {type(value).__name__} is neither true nor false. Compare it")
    return bool(value)


def _read(tree: ast.expr, depth: int) -> Expression:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"the expression nests deeper than the limit of {MAX_DEPTH}")

    def read(*trees: ast.expr) -> list[Expression]:
        return [_read(each, depth + 1) for each in trees]

    match tree:
        case ast.Constant(value=bool() | int() | float() | str() | None as value):
            return lambda _: value
        case ast.Name() | ast.Attribute() if path := _dotted(tree):
            return lambda scope: _named(scope, path)
        case ast.Attribute(owner, name):
            return _applied(lambda value: _field(value, name), read(owner))
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            return _applied(lambda a, b: _arithmetic(type(op), a, b), read(left, right))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
            sign = operator.neg if isinstance(op, ast.USub) else operator.pos
            return _applied(sign, read(operand))
        case ast.UnaryOp(ast.Not(), operand):
            return _applied(lambda value: not truth_of(value), read(operand))
        case ast.BoolOp(op, operands):
            join, parts = all if isinstance(op, ast.And) else any, read(*operands)
            return lambda scope: join(truth_of(part(scope)) for part in parts)
        case ast.Compare(first, ops, others):
            parts = read(first, *others)
            return lambda scope: _compared(ops, (part(scope) for part in parts))
        case ast.IfExp(test, body, otherwise):
            parts = read(test, body, otherwise)
            return lambda scope: parts[1 if truth_of(parts[0](scope)) else 2](scope)
        case ast.Subscript(items, position):
            return _applied(_item, read(items, position))
        case ast.List(items):
            return _applied(lambda *values: list(values), read(*items))
        case ast.Call(ast.Name("In"), [state], []):
            name = str(state.value) if isinstance(state, ast.Constant) else ".".join(_dotted(state))
            return lambda scope: _is_in(scope, name)
        case ast.Call(ast.Name(name), arguments, []):
            if name not in FUNCTIONS:
                raise _unknown(f"there is no function `{name}` in expressions", name, FUNCTIONS)
            if name in maths.ON_EACH_COMPONENT:
                return _applied(functools.partial(_on_each, FUNCTIONS[name]), read(*arguments))
            return _applied(FUNCTIONS[name], read(*arguments))
        case _:
            shown = ast.unparse(tree)[:40] if len(list(ast.walk(tree))) < MAX_DEPTH else "…"
            raise ExpressionError(f"`{shown}` can't be used in an expression")


def _applied(function: Callable[..., Any], operands: Sequence[Expression]) -> Expression:
    return lambda scope: function(*(operand(scope) for operand in operands))


def _on_each(function: Callable[..., Any], *values: Any) -> Any:
    """A function of numbers, on each component of any vectors."""
    vector = next((each for each in values if type(each) in _VECTORS.values()), None)
    if vector is None:
        return function(*values)
    columns = (each if type(each) is type(vector) else [each] * len(vector) for each in values)
    return type(vector)(*map(function, *columns))


def _dotted(tree: ast.expr) -> list[str]:
    parts: list[str] = []
    while isinstance(tree, ast.Attribute):
        parts.insert(0, tree.attr)
        tree = tree.value
    return [tree.id, *parts] if isinstance(tree, ast.Name) else []


def _named(scope: Scope, path: Sequence[str]) -> Any:
    for length in range(len(path), 0, -1):
        if (name := ".".join(path[:length])) in scope.names:
            value = scope.names[name]
            for field in path[length:]:
                value = _field(value, field)
            return value
    if (name := ".".join(path)) in CONSTANTS:
        return CONSTANTS[name]
    raise _unknown(f"there is no `{name}` here, or it has no value yet", name, scope.names)


def _field(value: Any, name: str) -> Any:
    if type(value) in _VECTORS.values() and len(name) in _VECTORS:
        return _VECTORS[len(name)](*(_field(value, axis) for axis in name))
    if dataclasses.is_dataclass(value):
        fields = [each.name for each in dataclasses.fields(value)]
    else:
        fields = list(AXES.get(type(value)) or getattr(value, "_fields", ()))
    if name not in fields or name.startswith("_"):
        raise _unknown(f"a {type(value).__name__} has no `.{name}`", name, dict.fromkeys(fields))
    return getattr(value, name)


def _item(items: Any, position: Any) -> Any:
    if not isinstance(items, list | tuple):
        raise ExpressionError(f"`[…]` needs a list, but this is a {type(items).__name__}")
    return items[position]


def _arithmetic(sign: type, left: Any, right: Any) -> Any:
    if sign is not ast.Add and any(isinstance(each, str | list | tuple) for each in (left, right)):
        raise ExpressionError("of all arithmetic, only `+` works on texts and lists")
    if sign in (ast.Mod, ast.FloorDiv, ast.Pow):
        return _on_each(_ARITHMETIC[sign], left, right)
    return _ARITHMETIC[sign](left, right)


def _compared(signs: Sequence[ast.cmpop], values: Iterator[Any]) -> bool:
    left = _spelt(next(values))
    for sign, right in zip(signs, map(_spelt, values), strict=True):
        if not _COMPARISONS[type(sign)](left, right):
            return False
        left = right
    return True


def _spelt(value: Any) -> Any:
    """Graphs write the member of an enum as text."""
    if isinstance(value, list):
        return [_spelt(item) for item in value]
    return value.name if isinstance(value, enum.Enum) else value


def _is_in(scope: Scope, state: str) -> bool:
    if state not in scope.states:
        raise _unknown(f"there is no state {state!r} here", state, scope.states)
    return scope.states[state]


def _unknown(message: str, name: str, known: Mapping[str, Any]) -> ExpressionError:
    nearest = difflib.get_close_matches(name, known, n=1)
    return ExpressionError(message + (f". Did you mean `{nearest[0]}`?" if nearest else ""))
