"""A typed formula over whole arrays. It is a part of the graphs' own language of expressions."""

import ast
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import WireworkError
from .grids import Grid
from .layers import eased

_Formula = Callable[[dict[str, Any]], Any]

_GIVEN = {"x": 0, "z": 0, "pi": math.pi, "tau": math.tau}
_OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: np.logical_not,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
}
_PLAIN = "sin cos tan asin acos atan radians degrees sqrt exp log sign floor ceil round abs"
# By name and by how many arguments they take.
_FUNCTIONS: dict[tuple[str, int], Any] = {
    **{(name, 1): getattr(np, name) for name in _PLAIN.split()},
    **{("min", n): lambda *each: functools.reduce(np.minimum, each) for n in (2, 3, 4)},
    **{("max", n): lambda *each: functools.reduce(np.maximum, each) for n in (2, 3, 4)},
    ("float", 1): lambda value: value,
    ("fract", 1): lambda value: value % 1,
    ("atan2", 2): np.atan2,
    ("pow", 2): np.power,
    ("clamp", 3): np.clip,
    ("lerp", 3): lambda a, b, t: a + (b - a) * t,
    ("smoothstep", 3): lambda low, high, value: eased((value - low) / (high - low)),
}


@functools.lru_cache(maxsize=256)
def parsed(text: str) -> tuple[_Formula, tuple[str, ...]]:
    """A formula, and the names in it that are ports. Raises `ValueError`."""
    names: dict[str, None] = {}
    try:
        formula = _built(ast.parse(" ".join(text.split()), mode="eval").body, names)
    except (SyntaxError, RecursionError, MemoryError, OverflowError) as error:
        raise ValueError(f"the formula can't be read: {getattr(error, 'msg', error)}") from None
    return formula, tuple(name for name in names if name not in _GIVEN)


def _built(part: ast.expr, names: dict[str, None]) -> _Formula:
    def applied(function: Any, *parts: ast.expr) -> _Formula:
        inner = [_built(each, names) for each in parts]
        return lambda given: np.asarray(function(*(each(given) for each in inner)), np.float32)

    match part:
        case ast.Constant(int() | float() as number):
            value = float(number)
            return lambda _: np.float32(value)
        case ast.Name(name):
            names[name] = None
            return lambda given: given[name]
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], left, right)
        case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
            return applied(_OPERATORS[type(operator)], operand)
        case ast.BoolOp(operator, operands):
            joined = functools.partial(functools.reduce, _OPERATORS[type(operator)])
            return applied(lambda *each: joined(each), *operands)
        case ast.Compare(left, [first], [right]) if type(first) in _OPERATORS:
            return applied(_OPERATORS[type(first)], left, right)
        case ast.Compare(left, [first, *others], [right, *rest]) if others:
            both = ast.Compare(left, [first], [right]), ast.Compare(right, others, rest)
            return applied(np.logical_and, *both)
        case ast.IfExp(test, chosen, other):
            return applied(np.where, test, chosen, other)
        case ast.Call(ast.Name(name), arguments, []) if (name, len(arguments)) in _FUNCTIONS:
            return applied(_FUNCTIONS[name, len(arguments)], *arguments)
    known = ", ".join(sorted({name for name, _ in _FUNCTIONS}))
    advice = "For a power, write `**`" if "^" in ast.unparse(part) else f"Its functions are {known}"
    raise ValueError(f"a formula for heights can't have `{ast.unparse(part)}`. {advice}")


def computed(grid: Grid, text: str, *values: Any) -> Any:
    """With a value for each of its ports. Raises `WireworkError` where it has no answer."""
    formula, names = parsed(text)
    given = _GIVEN | {"x": grid.x, "z": grid.z} | dict(zip(names, values, strict=True))
    result = np.broadcast_to(formula(given), grid.shape)
    if not (is_sound := np.isfinite(result)).all():
        row, column = np.argwhere(~is_sound)[0]
        place = f"x = {grid.x[0, column]:g}, z = {grid.z[row, 0]:g}"
        raise WireworkError(f"the formula `{text}` gives no number at {place}")
    return result
