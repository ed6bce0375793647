"""Prints one expression as GLSL that gives what its Python gives."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ...nodes.port_types import (
    BOOL,
    COLOR,
    FLOAT,
    INT,
    QUAT,
    STR,
    VEC2,
    VEC3,
    Choice,
    ListOf,
    PortType,
)
from ...nodes.shaders import TEXTURE, glsl_literal
from ...runtime import maths
from ...runtime.plane import from_2d
from ..expressions.form import Const, Expr, Op, Read
from ..expressions.operators import bare
from ..report import Problem
from .helpers import HELPERS
from .lowering import items_of, present

TYPES: dict[PortType, str] = {
    BOOL: "bool",
    INT: "int",
    FLOAT: "float",
    VEC2: "vec2",
    VEC3: "vec3",
    COLOR: "vec4",
    QUAT: "vec4",
}
CHOICE, OR, AND, EQUALITY, ORDER, SUM, PRODUCT, UNARY, ATOM = range(9)  # loosest first

_SAME = "sin cos tan atan sqrt exp log2 radians degrees"
# The functions that GLSL has under some name, with the same meaning wherever Python has one.
_BUILT_IN: dict[Any, str] = {
    **{getattr(math, name): name for name in _SAME.split()},
    **{getattr(maths, n): n for n in ("sign", "fract", "length", "distance", "dot", "cross")},
    maths.lerp: "mix",
}
_HELPED: dict[Any, str] = {math.atan2: "atan2", math.asin: "asin", math.acos: "acos"}
_ROUNDING: dict[Any, str] = {math.floor: "floor", math.ceil: "ceil", round: "roundEven"}
_EXTREMES: dict[Any, str] = {min: "min", max: "max", maths.minimum: "min", maths.maximum: "max"}
_VECTORS = (maths.Vec2, maths.Vec3, maths.Color)
NO_CHOICE_OF_TEXTURES = "GLSL can't choose between textures. Sample each, and choose a colour."
_NO_TEXT = "GLSL has no text. Work it out in logic, and set a number or a bool as an input."


class Printed(NamedTuple):
    """Some GLSL, and how tightly it binds."""

    text: str
    rank: int = ATOM


class Scope(Protocol):
    """What an expression's surroundings supply."""

    def name_of(self, value: Read | Const) -> str | None:
        """The variable that holds a value. A constant may have none."""
        ...

    def sampler(self, texture: Expr) -> str:
        """The name of a texture."""
        ...

    def define(self, text: str) -> None:
        """Puts a function before the code, once."""
        ...


def type_name(port_type: PortType) -> str:
    """A type as GLSL spells it. Raises `Problem`."""
    port_type = present(port_type)
    if port_type in TYPES:
        return TYPES[port_type]
    if port_type == TEXTURE:
        raise Problem(NO_CHOICE_OF_TEXTURES)
    if port_type == STR or isinstance(port_type, Choice):
        raise Problem(_NO_TEXT)
    raise Problem(f"GLSL has no {port_type}. Use numbers, vectors, colours or rotations.")


class Printer:
    """Its methods raise `Problem` for what GLSL can't say."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def text(self, expr: Expr, wanted: PortType | None = None, rank: int = CHOICE) -> str:
        """An expression that binds at least so tightly. An int becomes a float if one is wanted."""
        is_widened = present(expr.type) == INT and wanted not in (None, INT)
        printed = self._as_float(expr) if is_widened else self._print(expr)
        return printed.text if printed.rank >= rank else f"({printed.text})"

    def array(self, expr: Expr) -> tuple[str, str]:
        """The type and the value of a list."""
        listed, items = present(expr.type), items_of(expr)
        if not items or not isinstance(listed, ListOf):
            raise Problem("a list in a material needs a fixed length, and at least one item.")
        spelled = f"{type_name(listed.item)}[{len(items)}]"
        return spelled, self._call(spelled, *items, wanted=present(listed.item)).text

    def _print(self, expr: Expr) -> Printed:
        if isinstance(expr, Read | Const) and (name := self._scope.name_of(expr)):
            return Printed(name)
        if isinstance(expr, Const):
            return _literal(expr)
        assert isinstance(expr, Op)
        type_name(expr.type)
        result, (first, *others) = present(expr.type), expr.operands
        match expr.op:
            case "+" | "-" | "*" | "/" | "//" | "%":
                return self._arithmetic(expr.op, result, first, others[0])
            case "neg" | "not":
                sign = "-" if expr.op == "neg" else "!"
                return Printed(sign + self.text(first, result, ATOM), UNARY)
            case "and" | "or":
                sign, rank = ("&&", AND) if expr.op == "and" else ("||", OR)
                return Printed(
                    f" {sign} ".join(self.text(e, None, rank) for e in expr.operands), rank
                )
            case "if":
                test, value = self.text(others[0], None, OR), self.text(first, result, OR)
                return Printed(f"{test} ? {value} : {self.text(others[1], result)}", CHOICE)
            case "compare":
                return self._comparison(expr)
            case "field":
                if type_name(first.type) == f"vec{len(expr.detail)}" and expr.detail in "xyz rgba":
                    return self._print(first)
                return Printed(f"{self.text(first, None, ATOM)}.{expr.detail}")
            case "index":
                return self._index(first, others[0])
            case "sample":
                return Printed(f"texture({self._scope.sampler(first)}, ww_uv0)")
            case "splat":
                return self._call(TYPES[result], first)
            case _:
                return self._function(expr.detail, result, *expr.operands)

    def _as_float(self, expr: Expr) -> Printed:
        if isinstance(expr, Const) and not expr.key:
            return _literal(Const(FLOAT, expr.value))
        if isinstance(expr, Op) and expr.op == "call" and expr.detail in _ROUNDING:
            return self._call(_ROUNDING[expr.detail], *expr.operands)
        return self._call("float", expr, wanted=None)

    def _call(self, name: str, *arguments: Expr, wanted: PortType | None = FLOAT) -> Printed:
        return Printed(f"{name}({', '.join(self.text(each, wanted) for each in arguments)})")

    def _helper(self, name: str, *arguments: Expr, wanted: PortType | None = FLOAT) -> Printed:
        for text in HELPERS[name]:
            self._scope.define(text.replace("TYPE", type_name(arguments[0].type)))
        return self._call(f"ww_m_{name}", *arguments, wanted=wanted)

    def _arithmetic(self, sign: str, result: PortType, left: Expr, right: Expr) -> Printed:
        if present(left.type) == QUAT:
            return self._helper("combine" if result == QUAT else "rotate", left, right)
        if result == INT and sign in ("//", "%"):
            return self._helper("quotient" if sign == "//" else "modulo", left, right, wanted=INT)
        if sign == "%":
            return self._call("mod", left, right)
        if sign == "//":
            return Printed(f"floor({self._arithmetic('/', result, left, right).text})")
        rank = SUM if sign in "+-" else PRODUCT
        sides = self.text(left, result, rank), self.text(right, result, rank + 1)
        if rank == SUM and isinstance(right, Const) and sides[1][0] == "-":
            sign, sides = "-" if sign == "+" else "+", (sides[0], sides[1][1:])
        return Printed(f" {sign} ".join(sides), rank)

    def _comparison(self, whole: Op) -> Printed:
        tests = []
        for sign, left, right in zip(
            whole.detail, whole.operands, whole.operands[1:], strict=False
        ):
            types = {type_name(left.type), type_name(right.type)}
            sides = (self.text(e, FLOAT if "float" in types else None, SUM) for e in (left, right))
            tests.append(f" {sign} ".join(sides))
        return Printed(" && ".join(tests), AND if len(tests) > 1 else EQUALITY)

    def _index(self, items: Expr, position: Expr) -> Printed:
        array, count = self.array(items)[1], len(items_of(items) or ())
        if isinstance(position, Const):
            raise Problem(f"the index {position.value} is outside a list of {count}.")
        # Python counts back from the end, and GLSL may read anything outside an array.
        if not (isinstance(position, Op) and position.op == "%"):
            position = Op(INT, "%", (position, Const(INT, count)))
        return Printed(f"{array}[{self.text(position)}]")

    def _function(self, function: Callable[..., Any], result: PortType, *given: Expr) -> Printed:
        first = given[0]
        for each in given:
            type_name(each.type)
        if function in _BUILT_IN:
            return self._call(_BUILT_IN[function], *given)
        if function in _HELPED:
            return self._helper(_HELPED[function], *given)
        if function in _VECTORS:
            return self._vector(TYPES[result], given)
        if function in _EXTREMES:
            return self._extreme(_EXTREMES[function], result, *given)
        if function is round and len(given) == 2:
            return self._helper("round", *given, wanted=None)
        if function in _ROUNDING:
            return Printed(f"int({self._call(_ROUNDING[function], first).text})")
        if function is float and present(first.type) == INT:
            return self._as_float(first)
        if function in (int, float, abs):
            return self._call(function.__name__, first, wanted=result if function is abs else None)
        if function is math.pow:
            return self._power(*given)
        if function in (math.log, math.log10):
            bases = (Const(FLOAT, 10.0),) if function is math.log10 else given[1:]
            logs = [self._call("log", each).text for each in (first, *bases)]
            return Printed(" / ".join(logs), PRODUCT if bases else ATOM)
        if function is maths.clamp:
            if _are_in_order(*map(bare, given[1:])):
                return self._call("clamp", first, *map(bare, given[1:]), wanted=result)
            raised = Op(result, "call", given[:2], maths.maximum)
            return self._extreme("min", result, raised, given[2])
        if function is maths.smoothstep:
            is_plain = _are_in_order(*given[:2])
            return (
                self._call("smoothstep", *given) if is_plain else self._helper("smoothstep", *given)
            )
        if function is maths.normalize:
            return self._helper("normalize", first)
        if function is from_2d:
            x, y = (Op(FLOAT, "field", (first,), axis) for axis in "xy")
            return self._call("vec3", x, Const(FLOAT, 0.0), y)
        raise Problem(f"`{function.__name__}` has no GLSL. Work it out in logic, and set an input.")

    def _extreme(self, name: str, result: PortType, first: Expr, *others: Expr) -> Printed:
        text = self.text(first, result)
        for each in others:
            text = f"{name}({text}, {self.text(bare(each), result)})"
        return Printed(text)

    def _power(self, base: Expr, exponent: Expr) -> Printed:
        known = exponent.value if isinstance(exponent, Const) else None
        if known in (2, 3) and isinstance(base, Read):
            return Printed(" * ".join([self.text(base, FLOAT)] * int(known or 0)), PRODUCT)
        is_positive = isinstance(base, Const) and base.value > 0
        if is_positive or (known is not None and known % 1):
            return self._call("pow", base, exponent)
        return self._helper("pow", base, exponent)

    def _vector(self, name: str, parts: tuple[Expr, ...]) -> Printed:
        """Components of one vector that stand together are a swizzle."""
        if all(part == parts[0] for part in parts):
            return self._call(name, parts[0])
        if whole := self._on_whole(name, tuple(map(bare, parts))):
            return whole
        runs: list[Expr] = []
        for part in parts:
            match runs[-1:], part:
                case [Op(op="field") as last], Op(op="field") if last.operands == part.operands:
                    axes = (last.detail + part.detail).translate(str.maketrans("rgba", "xyzw"))
                    if present(part.operands[0].type) == COLOR:
                        axes = axes.translate(str.maketrans("xyzw", "rgba"))
                    runs[-1] = Op(FLOAT, "field", part.operands, axes)
                case _:
                    runs.append(part)
        return self._print(runs[0]) if len(runs) == 1 < len(parts) else self._call(name, *runs)

    def _on_whole(self, name: str, parts: tuple[Expr, ...]) -> Printed | None:
        """One function of each component is that function of the vector."""
        steps = [each for each in parts if isinstance(each, Op)]
        functions = {_name_for_vectors(each) for each in steps}
        if len(steps) < len(parts) or len(functions) > 1 or not (function := functions.pop()):
            return None
        columns = zip(*(each.operands for each in steps), strict=True)
        return Printed(f"{function}({', '.join(self._vector(name, c).text for c in columns)})")


def _name_for_vectors(step: Op) -> str | None:
    """GLSL's function that does the same to each component, if it has one."""
    if step.op != "call":
        return "mod" if step.op == "%" and step.type == FLOAT else None
    first, *others = step.operands
    if step.detail is math.pow:
        return "pow" if isinstance(others[0], Const) and others[0].value % 1 else None
    if step.detail is maths.smoothstep:
        return "smoothstep" if _are_in_order(first, others[0]) else None
    is_of_numbers = all(each.type in (INT, FLOAT) for each in step.operands)
    is_plain = is_of_numbers and not (step.detail is round and others)
    return (_BUILT_IN | _ROUNDING).get(step.detail) if is_plain else None


def _are_in_order(low: Expr, high: Expr) -> bool:
    numbers = [e.value for e in (low, high) if isinstance(e, Const) and e.type in (INT, FLOAT)]
    return len(numbers) == 2 and numbers[0] < numbers[1]


def _literal(constant: Const) -> Printed:
    if constant.value is None:
        raise Problem("GLSL has no None. Give it a value.")
    kind = type_name(constant.type)
    try:
        text = glsl_literal(float(constant.value) if kind == "float" else constant.value)
    except ValueError as error:
        raise Problem(str(error)) from None
    return Printed(text, UNARY if text[0] == "-" else ATOM)
