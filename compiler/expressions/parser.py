"""Turns Python syntax into the typed form. Whatever it doesn't know, it refuses."""

import ast
from collections.abc import Callable, Sequence

from ...graphs.diagnostics import suggestion
from ...nodes.library.structure import CONSTANTS, parse_expression
from ...runtime.maths import ON_EACH_COMPONENT
from ..report import Problem
from . import components, operators
from .form import Expr
from .functions import FUNCTIONS, Overload, call
from .literals import constant_of

MAX_DEPTH = 100

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.And: "and",
    ast.Or: "or",
}
_ADVICE: dict[type, str] = {
    ast.BitXor: " For a power, write `**`.",
    ast.BitAnd: " Write `and`.",
    ast.BitOr: " Write `or`.",
    ast.Tuple: " Write decimals with a point, a list in [ ], and a vector as vec3(x, y, z).",
    ast.JoinedStr: " Use a text.format node.",
}
_FROM_SHADERS = {
    "mix": "Write `lerp(a, b, t)`.",
    "step": "Write `float(x >= edge)`.",
    "saturate": "Write `clamp(x, 0, 1)`.",
    "mod": "Write `a % b`.",
    "inversesqrt": "Write `1 / sqrt(x)`.",
    "vec4": "Write `color(r, g, b, a)`.",
    "reflect": "Use a vector.reflect node.",
    "texture": "Use a material.texture node.",
}


class Parser:
    """Reads the text that users type. `lookup` gives a name's value, or raises `Problem`."""

    WORKS_ON_COMPONENTS = True

    def __init__(self, lookup: Callable[[str], Expr]) -> None:
        self._lookup = lookup
        self._depth = 0

    def parse(self, text: str) -> Expr:
        """The typed form of some text."""
        try:
            tree = parse_expression(text)
        except ValueError as error:
            raise Problem(str(error)) from None
        return self.read(tree)

    def read(self, tree: ast.expr) -> Expr:
        """The typed form of a syntax tree."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Problem(f"the expression nests deeper than the limit of {MAX_DEPTH}. Split it.")
        result = self._read(tree)
        self._depth -= 1
        return result

    def named(self, tree: ast.Name | ast.Attribute) -> Expr:
        """The value of `name` or `value.field`."""
        if isinstance(tree, ast.Attribute):
            return operators.field(self.read(tree.value), tree.attr)
        try:
            return self._lookup(tree.id)
        except Problem:  # so an author's `tau` is theirs, also if it became a constant later
            if tree.id not in CONSTANTS:
                raise
            return constant_of(CONSTANTS[tree.id])

    def overloads(self, function: ast.expr) -> Sequence[Overload]:
        """The meanings of what is being called."""
        name = ast.unparse(function)
        if name not in FUNCTIONS:
            advice = suggestion(name.rpartition(".")[2], FUNCTIONS)
            advice = f" {_FROM_SHADERS[name]}" if name in _FROM_SHADERS else advice
            raise Problem(f"there is no function `{name[:40]}` in expressions.{advice}")
        return FUNCTIONS[name]

    def called(self, function: ast.expr, arguments: list[ast.expr]) -> Expr:
        """The value of a call."""
        name, overloads = ast.unparse(function), self.overloads(function)
        values = [self.read(each) for each in arguments]
        if self.WORKS_ON_COMPONENTS and name in components.BUILDERS:
            values = components.spread(values)
        try:
            return call(name, overloads, values)
        except Problem:
            if name not in ON_EACH_COMPONENT or not self._takes_apart(values):
                raise
        return components.on_each(lambda row: call(name, overloads, row), values)

    def _arithmetic(self, sign: str, *sides: Expr) -> Expr:
        if sign in ("%", "//", "**") and self._takes_apart(sides):
            return components.on_each(lambda row: operators.arithmetic(sign, *row), sides)
        return operators.arithmetic(sign, *sides)

    def _takes_apart(self, values: Sequence[Expr]) -> bool:
        return self.WORKS_ON_COMPONENTS and components.are_alike(values)

    def _read(self, tree: ast.expr) -> Expr:
        read = self.read
        match tree:
            case ast.Name() | ast.Attribute():
                return self.named(tree)
            case ast.Constant(value=bool() | int() | float() | str() | None as value):
                return constant_of(value)
            case ast.BinOp(left, op, right) if type(op) in _SIGNS:
                return self._arithmetic(_SIGNS[type(op)], read(left), read(right))
            case ast.UnaryOp(ast.USub(), operand):
                return operators.negative(read(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return operators.negative(operators.negative(read(operand)))
            case ast.UnaryOp(ast.Not(), operand):
                return operators.logical("not", read(operand))
            case ast.BoolOp(op, [*earlier, last]):
                left = earlier[0] if len(earlier) == 1 else ast.BoolOp(op, earlier)
                return operators.logical(_SIGNS[type(op)], read(left), read(last))
            case ast.Compare(first, ops, others):
                signs = tuple(_SIGNS[type(op)] for op in ops)
                return operators.compare(signs, [read(each) for each in (first, *others)])
            case ast.IfExp(test, body, orelse):
                return operators.conditional(read(body), read(test), read(orelse))
            case ast.Subscript(value, position) if not isinstance(position, ast.Slice):
                return operators.index(read(value), read(position))
            case ast.List(items):
                return operators.list_of([read(item) for item in items])
            case ast.Call(ast.Name() | ast.Attribute(ast.Name()) as function, arguments, []):
                return self.called(function, arguments)
        advice = _ADVICE.get(type(getattr(tree, "op", tree)), "")
        shown = ast.unparse(tree)[:40] if sum(1 for _ in ast.walk(tree)) < MAX_DEPTH else "…"
        raise Problem(f"`{shown}` can't be used in an expression.{advice}")
