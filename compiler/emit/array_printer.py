"""Prints the typed form as numpy, for a cast or a map: a number is (n,), a vector (n, size)."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...nodes.port_types import BOOL, COLOR, FLOAT, INT, STR, VEC2, VEC3, Choice, PortType
from ...runtime import maths
from ..expressions.form import Const, Expr, Op, Read
from .printer import AND, ATOM, COMPARISON, NEGATION, PRODUCT, SUM, Printer, Site

ARRAYS = "wirework.runtime.animation.arrays"
_SIZES: dict[PortType, int] = {VEC2: 2, VEC3: 3, COLOR: 4}
_NUMERIC = (BOOL, INT, FLOAT, *_SIZES)
_ORDERINGS = ("<", "<=", ">", ">=", "==", "!=")
_SAME = ("sin", "cos", "tan", "sqrt", "exp", "log", "log2", "log10", "radians", "degrees")
_OF_NUMPY: dict[Any, str] = {getattr(math, name): name for name in _SAME} | {
    math.asin: "arcsin",
    math.acos: "arccos",
    math.atan: "arctan",
    math.atan2: "arctan2",
    math.pow: "float_power",
    abs: "abs",
    maths.sign: "sign",
    maths.cross: "cross",
}
_OWN = "clamp", "lerp", "smoothstep", "fract", "dot", "length", "distance", "normalize"
_OF_ARRAYS: dict[Any, str] = {getattr(maths, name): name for name in _OWN}
_EXTREMES: dict[Any, str] = dict.fromkeys((min, maths.minimum), "minimum")
_EXTREMES |= dict.fromkeys((max, maths.maximum), "maximum")
_ROUNDINGS: dict[Any, str] = {math.floor: "floor", math.ceil: "ceil", round: "rint"}
_OTHERS = (int, float, maths.Vec2, maths.Vec3, maths.Color)
_MAY_WARN = ("sqrt", "exp", "log", "log2", "log10", "arcsin", "arccos", "float_power", "smoothstep")


def has_array_form(expr: Expr) -> bool:
    """Whether numpy can work it out. Anything else is done for one character at a time."""
    if not isinstance(expr, Op):
        return isinstance(expr, Const | Read)
    types = [each.type for each in expr.operands]
    if not all(map(has_array_form, expr.operands)):
        return False
    if expr.op == "compare":
        is_text = all(each == STR or isinstance(each, Choice) for each in types)
        is_plain = is_text or all(each in (BOOL, INT, FLOAT) for each in types)
        return is_plain and all(sign in _ORDERINGS for sign in expr.detail)
    if not all(each in _NUMERIC for each in (expr.type, *types)):
        return False
    if expr.op != "call":
        return expr.op not in ("index", "list", "floats", "make")
    if expr.detail in (round, math.log) and len(types) > 1:
        return False
    return any(
        expr.detail in each for each in (_OF_NUMPY, _OF_ARRAYS, _EXTREMES, _ROUNDINGS, _OTHERS)
    )


def _choice_of_floats(expr: Expr) -> Op | None:
    """`1 if test else 0`, say, as `1.0 if test else 0.0`."""
    if not (isinstance(expr, Op) and expr.op == "if"):
        return None
    one, test, other = expr.operands
    if not (isinstance(one, Const) and isinstance(other, Const)):
        return None
    one, other = (replace(each, value=float(each.value), type=FLOAT) for each in (one, other))
    return replace(expr, operands=(one, test, other), type=FLOAT)


class ArrayPrinter(Printer):
    """`may_warn` says whether anything that it has printed can leave a function's domain."""

    may_warn = False

    def _numpy(self, name: str) -> str:
        self.may_warn |= name in _MAY_WARN
        return f"{self._module.use(ARRAYS, 'np')}.{name}"

    def _constant(self, const: Const, site: Site) -> tuple[str, int]:
        if const.type not in _SIZES:
            return super()._constant(const, site)
        parts = (self._module.value(maths.shortest_float32(each)) for each in const.value)
        text = f"{self._module.use(ARRAYS, 'vector')}({', '.join(parts)})"
        node, port = const.key or (site.node, site.port or "constant")
        name, doc = f"{node}_{port}" if port else node, self._doc_of(node) if const.key else ""
        return self._module.constant(("array", name, text), name, text, node, doc), ATOM

    def _operation(self, expr: Op, site: Site) -> tuple[str, int]:
        def operand(index: int, tightness: int = 0) -> str:
            each = expr.operands[index]
            if expr.type in _SIZES and each.type not in _SIZES and not isinstance(each, Const):
                return f"{self.text(each, site, ATOM)}[:, None]"
            return self.text(each, site, tightness)

        count = len(expr.operands)
        match expr.op:
            case "and" | "or":
                sign = " & " if expr.op == "and" else " | "
                return sign.join(operand(index, SUM) for index in range(count)), AND
            case "not":
                return f"~{operand(0, ATOM)}", NEGATION
            case "neg":
                return f"-{operand(0, ATOM)}", NEGATION
            case "compare":
                tests = [
                    f"{operand(index, SUM)} {sign} {operand(index + 1, SUM)}"
                    for index, sign in enumerate(expr.detail)
                ]
                return (tests[0], COMPARISON) if count == 2 else (f"({') & ('.join(tests)})", AND)
            case "if":
                return f"{self._numpy('where')}({operand(1)}, {operand(0)}, {operand(2)})", ATOM
            case "field":
                place = "xyzwrgba".index(expr.detail) % 4
                return f"{self.text(expr.operands[0], site, ATOM)}[:, {place}]", ATOM
            case "splat" | "call":
                return self._call(expr, site, operand), ATOM
        binds = SUM if expr.op in ("+", "-") else PRODUCT
        self.may_warn |= expr.op in ("/", "//", "%") and not isinstance(expr.operands[1], Const)
        return f"{operand(0, binds)} {expr.op} {operand(1, binds + 1)}", binds

    def _call(self, expr: Op, site: Site, operand: Callable[[int], str]) -> str:
        function = expr.detail
        if expr.op == "splat" or function in (maths.Vec2, maths.Vec3, maths.Color):
            parts = [self.text(each, site) for each in expr.operands]
            parts *= _SIZES[expr.type] // len(parts)
            return f"{self._module.use(ARRAYS, 'vector')}({', '.join(parts)})"
        if function is float and (choice := _choice_of_floats(expr.operands[0])):
            return self.text(choice, site)
        if function in (int, float):
            return (
                f"{self.text(expr.operands[0], site, ATOM)}.astype({self._module.refer(function)})"
            )
        first, *others = map(operand, range(len(expr.operands)))
        if function in _ROUNDINGS:
            return f"{self._numpy(_ROUNDINGS[function])}({first}).astype({self._module.refer(int)})"
        if function in _EXTREMES:
            for other in others:
                first = f"{self._numpy(_EXTREMES[function])}({first}, {other})"
            return first
        if function in _OF_NUMPY:
            callee = self._numpy(_OF_NUMPY[function])
        else:
            self.may_warn |= _OF_ARRAYS[function] in _MAY_WARN
            callee = self._module.use(ARRAYS, _OF_ARRAYS[function])
        return f"{callee}({', '.join([first, *others])})"
