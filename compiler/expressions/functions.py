"""The functions of the expression language, each with the types that it takes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...nodes.port_types import ANY, BOOL, COLOR, FLOAT, INT, STR, VEC2, VEC3, ListOf, PortType
from ...runtime import maths
from ..report import Problem
from .conversions import SCALARS, VECTORS, convert
from .folding import build
from .form import Const, Expr
from .operators import bare


@dataclass(frozen=True)
class Overload:
    """One signature, and the Python that computes it."""

    function: Callable[..., Any]
    parameters: tuple[PortType, ...]
    result: PortType


def _same(function: Callable[..., Any], count: int, *types: PortType) -> list[Overload]:
    return [Overload(function, (each,) * count, each) for each in types]


def _measures(function: Callable[..., Any], count: int) -> list[Overload]:
    return [Overload(function, (each,) * count, FLOAT) for each in (VEC2, VEC3)]


def _extreme(scalar: Callable[..., Any], general: Callable[..., Any]) -> list[Overload]:
    scalars = [each for count in (2, 3, 4) for each in _same(scalar, count, *SCALARS)]
    return scalars + _same(general, 2, *VECTORS)


def _builder(vector: PortType, python: type, *counts: int) -> list[Overload]:
    return [Overload(python, (FLOAT,) * count, vector) for count in counts]


_ONE_NUMBER = "sin cos tan asin acos atan sqrt exp log radians degrees"

FUNCTIONS: dict[str, list[Overload]] = {
    **{name: _same(getattr(math, name), 1, FLOAT) for name in _ONE_NUMBER.split()},
    "log": _same(math.log, 1, FLOAT) + _same(math.log, 2, FLOAT),
    "atan2": _same(math.atan2, 2, FLOAT),
    "pow": _same(math.pow, 2, FLOAT),
    "floor": [Overload(math.floor, (FLOAT,), INT)],
    "ceil": [Overload(math.ceil, (FLOAT,), INT)],
    "round": [Overload(round, (FLOAT,), INT), Overload(round, (FLOAT, INT), FLOAT)],
    "abs": _same(abs, 1, *SCALARS, *VECTORS),
    "min": _extreme(min, maths.minimum),
    "max": _extreme(max, maths.maximum),
    "clamp": _same(maths.clamp, 3, *SCALARS, *VECTORS),
    "lerp": [Overload(maths.lerp, (each, each, FLOAT), each) for each in (FLOAT, *VECTORS)],
    "smoothstep": _same(maths.smoothstep, 3, FLOAT),
    "sign": _same(maths.sign, 1, FLOAT),
    "fract": _same(maths.fract, 1, FLOAT),
    "length": _measures(maths.length, 1),
    "distance": _measures(maths.distance, 2),
    "dot": _measures(maths.dot, 2),
    "cross": _same(maths.cross, 2, VEC3),
    "normalize": _same(maths.normalize, 1, VEC2, VEC3),
    "vec2": _builder(VEC2, maths.Vec2, 2, 1),
    "vec3": _builder(VEC3, maths.Vec3, 3, 1),
    "color": _builder(COLOR, maths.Color, 4),
    "int": [Overload(int, (each,), INT) for each in (INT, FLOAT, BOOL, STR)],
    "float": [Overload(float, (each,), FLOAT) for each in (INT, FLOAT, BOOL, STR)],
    "str": [Overload(str, (ANY,), STR)],
    "len": [Overload(len, (each,), INT) for each in (ListOf(ANY), STR)],
}
_LOGS: dict[float, Callable[..., Any]] = {2: math.log2, 10: math.log10}
_SPLATTING = (maths.minimum, maths.maximum, maths.clamp, maths.lerp)
# These return one of their arguments, or round it, so an int that they are given stays an int.
_TYPE_KEEPING = (min, max, abs, round, maths.clamp)


def overloads_of(function: object) -> list[Overload]:
    """What a Python function means in an inline node's body."""
    if function is maths.minimum or function is maths.maximum:
        return FUNCTIONS["min" if function is maths.minimum else "max"]
    return [each for group in FUNCTIONS.values() for each in group if each.function is function]


def call(name: str, overloads: Sequence[Overload], arguments: Sequence[Expr]) -> Expr:
    """A call of the first overload that the arguments fit."""
    for overload in overloads:
        function = overload.function
        if len(arguments) != len(overload.parameters):
            continue
        try:
            pairs = zip(arguments, overload.parameters, strict=True)
            converted = [convert(*pair, splat=function in _SPLATTING) for pair in pairs]
        except Problem:
            continue
        if function in (int, float, str) and arguments[0].type == overload.result:
            return arguments[0]
        match converted:
            case [value, Const(value=base)] if function is math.log and base in _LOGS:
                return call(name, _same(_LOGS[base], 1, FLOAT), [value])
        if function not in _TYPE_KEEPING:
            converted = [
                (given if given.type == INT else bare(each)) if each.type == FLOAT else each
                for given, each in zip(arguments, converted, strict=True)
            ]
        return build(overload.result, "call", *converted, detail=function)
    given = ", ".join(str(argument.type) for argument in arguments)
    forms = " or ".join(f"({', '.join(map(str, each.parameters))})" for each in overloads)
    raise Problem(f"`{name}` takes {forms}, not ({given}).")
