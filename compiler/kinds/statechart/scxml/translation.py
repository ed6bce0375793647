"""Turns ECMAScript and Python expressions into Wirework's, where the meaning stays the same."""

import ast
import keyword
import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from .....nodes.library.structure import MAX_EXPRESSION_LENGTH, parse_expression
from ....report import Problem
from .data_model import NUMBERS, UNKNOWN, DataModel, item_of, joined
from .ecmascript import parse_ecmascript
from .elements import nearest

_ECMASCRIPT = ("", "ecmascript", "javascript", "null")
# What each function gives. With no type, it is that of the numbers that it takes.
_FUNCTIONS = {
    **dict.fromkeys(("abs", "min", "max"), UNKNOWN),
    **dict.fromkeys(("floor", "ceil"), "int"),
    **dict.fromkeys(("sqrt", "exp", "log", "pow", "atan2"), "float"),
    **dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan"), "float"),
}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_MAX_REPEATED = 200  # parts of an operand that a translation spells more than once


class Typed(NamedTuple):
    """A Wirework expression."""

    tree: ast.expr
    type: str

    @property
    def text(self) -> str:
        """As a graph file has it."""
        return ast.unparse(self.tree)


class _Untyped(Problem):
    """A value whose type nothing has shown yet."""


@dataclass
class Translator:
    """Reads the expressions of one place in a chart. Its methods raise `Problem`."""

    language: str
    model: DataModel
    states: Collection[str]
    events: Sequence[str] = ()  # those of the transition that the place is in
    is_for_log: bool = False  # where `2.0` will do for `2`

    @property
    def is_python(self) -> bool:
        """Whether the data model is Python, and not ECMAScript."""
        return self.language == "python"

    def condition(self, text: str) -> str:
        """The text of a `bool`."""
        with self.parsed(text) as tree:
            return ast.unparse(self._truth(tree))

    def value(self, text: str, wanted: str = UNKNOWN) -> Typed:
        """Any value. An event's field whose type nothing else shows is taken to be `wanted`."""
        with self.parsed(text) as tree:
            return self.read(tree, wanted)

    @contextmanager
    def parsed(self, text: str) -> Iterator[ast.expr]:
        """An expression's tree. A `Problem` in the block is told as that expression's."""
        try:
            if len(text) > MAX_EXPRESSION_LENGTH:
                raise Problem(f"it is over {MAX_EXPRESSION_LENGTH:,} characters")
            if not self.is_python and self.language not in _ECMASCRIPT:
                raise Problem(f"it is in {self.language!r}, and not ECMAScript or Python")
            yield parse_expression(text) if self.is_python else parse_ecmascript(text)
        except (Problem, ValueError, RecursionError) as error:
            cause = "it nests too deeply" if isinstance(error, RecursionError) else str(error)
            shown = " ".join(text[:80].split())
            ending = "" if cause.endswith((".", "?")) else "."
            raise Problem(f"`{shown}` can't be kept: {cause}{ending}") from None

    def read(self, tree: ast.expr, wanted: str = UNKNOWN) -> Typed:
        """The meaning of a tree."""
        if (field := _field_of(tree)) is not None:
            return self._field(field, wanted)
        match tree:
            case ast.Constant(value=bool() as value):
                return Typed(ast.Name(str(value).lower()), "bool")
            case ast.Constant(value=str() as text):  # an escape may be half a character
                return Typed(ast.Constant(text.encode(errors="replace").decode()), "str")
            case ast.Constant(value=int() | float() as value):
                return Typed(ast.Constant(value), type(value).__name__)
            case ast.Constant(value=None):
                raise Problem("a variable always has a value, so nothing is null or undefined")
            case ast.Name(name):
                return self._variable(name)
            case ast.List(items):
                values = [self.read(each, item_of(wanted) or UNKNOWN) for each in items]
                return Typed(ast.List([each.tree for each in values]), f"list[{_common(values)}]")
            case ast.UnaryOp(ast.Not()):
                return Typed(self._truth(tree), "bool")
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                number = self._number(operand)
                is_minus = isinstance(sign, ast.USub)
                return Typed(ast.UnaryOp(sign, number.tree), number.type) if is_minus else number
            case ast.BoolOp(op, operands):
                values = [self.read(each, "bool") for each in operands]
                if any(each.type != "bool" for each in values):
                    raise Problem("it would give one of its operands, and not true or false")
                return Typed(_connected(op, [each.tree for each in values]), "bool")
            case ast.IfExp(test, body, otherwise):
                one, other = self._pair(body, otherwise, wanted)
                chosen = ast.IfExp(self._truth(test), one.tree, other.tree)
                return Typed(chosen, joined(one.type, other.type))
            case ast.Compare():
                return Typed(self._comparison(tree), "bool")
            case ast.BinOp(left, ast.Add(), right):
                return self._sum(left, right, wanted)
            case ast.BinOp(left, op, right):
                return self._arithmetic(left, op, right)
            case ast.Attribute(ast.Name("Math" | "math"), "PI" | "pi"):
                return Typed(ast.Name("pi"), "float")
            case ast.Attribute(owner, "length") if not self.is_python:
                return self._length(owner)
            case ast.Subscript(owner, position) if item := item_of(
                (items := self.read(owner)).type
            ):
                index = self._number(position)
                whole = index.tree if index.type == "int" else _call("int", index.tree)
                return Typed(ast.Subscript(items.tree, whole), item)
            case ast.Call(function, arguments, []):
                return self._call(function, arguments)
        raise Problem(f"`{ast.unparse(tree)[:40]}` has no equivalent")

    def _truth(self, tree: ast.expr) -> ast.expr:
        match tree:
            case ast.BoolOp(op, operands):
                return _connected(op, [self._truth(each) for each in operands])
            case ast.UnaryOp(ast.Not() as op, operand):
                return ast.UnaryOp(op, self._truth(operand))
        field = _field_of(tree)
        value = self.read(tree) if field is None else self._field(field, "bool", is_tested=True)
        if value.type == "bool":
            return value.tree
        if item_of(value.type) is None:
            empty = "" if value.type == "str" else 0
            return ast.Compare(value.tree, [ast.NotEq()], [ast.Constant(empty)])
        if self.is_python:
            return ast.Compare(_call("len", value.tree), [ast.Gt()], [ast.Constant(0)])
        return ast.Name("true")  # in ECMAScript an empty list is true as well

    def _variable(self, name: str) -> Typed:
        if name == "Infinity":
            return Typed(ast.Constant(math.inf), "float")
        if name not in self.model.variables:
            if name.startswith("_"):
                raise Problem(f"`{name}` has no equivalent. Only `_event.data.NAME` has")
            raise Problem(f"no <data> declares {name!r}.{nearest(name, self.model.variables)}")
        if not self.model.variables[name]:
            raise _Untyped(f"nothing shows the type of {name!r}. Give its <data> a value")
        return Typed(ast.Name(self.model.name_of(name)), self.model.variables[name])

    def _field(self, field: str, wanted: str, *, is_tested: bool = False) -> Typed:
        if len(self.events) != 1 or self.events[0] == "*":
            raise Problem(
                "`_event.data` is only known in a transition on one event. Assign it there"
            )
        read = f"{self.events[0]}.{self.model.name_of_field(field)}"
        if not all(each.isidentifier() and not keyword.iskeyword(each) for each in read.split(".")):
            raise Problem(f"an expression can't read `{read}`. Rename the event")
        if not (found := self.model.field(self.events[0], field, wanted, is_tested)):
            raise _Untyped(f"nothing shows the type of `_event.data.{field}`")
        return Typed(ast.Name(read), found)

    def _number(self, tree: ast.expr) -> Typed:
        if (value := self.read(tree, "float")).type not in NUMBERS:
            raise Problem(f"it takes {value.type} for a number")
        return value

    def _pair(self, left: ast.expr, right: ast.expr, wanted: str = UNKNOWN) -> tuple[Typed, Typed]:
        """Two values of like type, so that either can tell the other's."""
        if _field_of(left) is not None or not isinstance(right, ast.Constant):
            try:
                first = self.read(left, wanted)
            except _Untyped:
                if _field_of(left) is None:  # a second try at every level would take for ever
                    raise
            else:
                return first, self.read(right, first.type)
        second = self.read(right)
        return self.read(left, second.type), second

    def _comparison(self, tree: ast.Compare) -> ast.expr:
        match tree:  # both languages agree on whether there is a remainder
            case ast.Compare(
                ast.BinOp(a, ast.Mod() as op, b), [ast.Eq() | ast.NotEq()], [ast.Constant(0)]
            ):
                remainder = ast.BinOp(self._number(a).tree, op, self._number(b).tree)
                return ast.Compare(remainder, tree.ops, [ast.Constant(0)])
            case ast.Compare(item, [ast.In() | ast.NotIn()], [owner]):
                whole = self.read(owner)
                wanted = "str" if whole.type == "str" else item_of(whole.type)
                if wanted is None:
                    raise Problem(f"{whole.type} holds no items")
                joined((part := self.read(item, wanted)).type, wanted)
                return ast.Compare(part.tree, tree.ops, [whole.tree])
        values = list(self._pair(tree.left, tree.comparators[0]))
        values += [self.read(each, values[0].type) for each in tree.comparators[1:]]
        common = _common(values)
        for op in tree.ops:
            is_ordering = isinstance(op, _ORDERINGS) and common in (*NUMBERS, "str")
            has_equality = self.is_python or item_of(common) is None
            if not (is_ordering or (isinstance(op, ast.Eq | ast.NotEq) and has_equality)):
                raise Problem(f"values of {common} can't be compared in that way")
        return ast.Compare(values[0].tree, tree.ops, [each.tree for each in values[1:]])

    def _sum(self, left: ast.expr, right: ast.expr, wanted: str) -> Typed:
        if self.is_for_log:  # beside text, a field could be anything
            values = self.read(left), self.read(right)
        else:
            values = self._pair(left, right, wanted)
        if not self.is_python and any(each.type == "str" for each in values):
            values = self.spelled(values[0]), self.spelled(values[1])
        common = _common(values)
        if common == "bool" or not (self.is_python or item_of(common) is None):
            raise Problem(f"`+` means something else for {common}")
        return Typed(ast.BinOp(values[0].tree, ast.Add(), values[1].tree), common)

    def spelled(self, value: Typed) -> Typed:
        """A value as text."""
        if value.type not in ("str", "int") and not (self.is_for_log or self.is_python):
            raise Problem(f"{value.type} would be spelled differently as text")
        return value if value.type == "str" else Typed(_call("str", value.tree), "str")

    def _arithmetic(self, left: ast.expr, op: ast.operator, right: ast.expr) -> Typed:
        if not isinstance(op, ast.Sub | ast.Mult | ast.Div | ast.FloorDiv | ast.Mod | ast.Pow):
            raise Problem("there are no operators on bits")
        a, b = self._number(left), self._number(right)
        result = "float" if isinstance(op, ast.Div | ast.Pow) else joined(a.type, b.type)
        if self.is_python or not isinstance(op, ast.Mod):
            return Typed(ast.BinOp(a.tree, op, b.tree), result)
        # ECMAScript's remainder has the sign of the dividend, and Python's that of the divisor.
        if sum(1 for each in (a, b) for _ in ast.walk(each.tree)) > _MAX_REPEATED:
            raise Problem("the operands of `%` are too long")
        divisor = b.tree if isinstance(b.tree, ast.Constant) else _call("abs", b.tree)
        below_zero = ast.UnaryOp(ast.USub(), ast.BinOp(_call("abs", a.tree), op, divisor))
        test = ast.Compare(a.tree, [ast.GtE()], [ast.Constant(0)])
        return Typed(ast.IfExp(test, ast.BinOp(a.tree, op, divisor), below_zero), result)

    def _length(self, owner: ast.expr) -> Typed:
        value = self.read(owner)
        if value.type != "str" and item_of(value.type) is None:
            raise Problem(f"{value.type} has no length")
        return Typed(_call("len", value.tree), "int")

    def _call(self, function: ast.expr, arguments: list[ast.expr]) -> Typed:
        match function, arguments, self.is_python:
            case ast.Name("In"), [ast.Constant(str() as state) | ast.Name(state)], _:
                if state not in self.states:
                    raise Problem(f"there is no state {state!r}.{nearest(state, self.states)}")
                return Typed(_call("In", ast.Constant(state)), "bool")
            case ast.Name("len"), [owner], True:
                return self._length(owner)
            case (ast.Name("str"), [value], True) | (ast.Name("String"), [value], False):
                return self.spelled(self.read(value))
            case ast.Name("int" | "float" | "round" as name), [value], True:
                result = "float" if name == "float" else "int"
                return Typed(_call(name, self._number(value).tree), result)
            case ast.Attribute(ast.Name("Math"), "round"), [value], False:  # halves go up
                raised = ast.BinOp(self._number(value).tree, ast.Add(), ast.Constant(0.5))
                return Typed(_call("floor", raised), "int")
            case (ast.Attribute(ast.Name("Math" | "math"), name), _, _) | (
                ast.Name(name),
                _,
                True,
            ) if name in _FUNCTIONS:
                numbers = [self._number(each) for each in arguments]
                tree = _call(name, *(each.tree for each in numbers))
                return Typed(tree, _FUNCTIONS[name] or _common(numbers))
            case ast.Attribute(owner, "includes"), [item], False:
                return self.read(ast.Compare(item, [ast.In()], [owner]))
            case ast.Attribute(owner, "concat"), [more], False:
                first = self.read(owner)
                second = self.read(more, item_of(first.type) or first.type)
                if item_of(first.type) is not None and item_of(second.type) is None:
                    second = Typed(ast.List([second.tree]), f"list[{second.type}]")
                return Typed(
                    ast.BinOp(first.tree, ast.Add(), second.tree), _common((first, second))
                )
        raise Problem(f"this call of `{ast.unparse(function)[:40]}` has no equivalent")


def _field_of(tree: ast.expr) -> str | None:
    """The `x` of `_event.data.x` or `_event.data["x"]`."""
    match tree:
        case ast.Attribute(owner, name) | ast.Subscript(owner, ast.Constant(str() as name)):
            match owner:
                case ast.Attribute(ast.Name("_event"), "data"):
                    return name
    return None


def _common(values: Sequence[Typed]) -> str:
    common = UNKNOWN
    for value in values:
        common = joined(common, value.type)
    return common


def _connected(op: ast.boolop, tests: list[ast.expr]) -> ast.expr:
    """`a and not b`, where `ast.unparse` would put needless brackets round the later tests."""
    is_tight = ast.UnaryOp | ast.Compare
    return ast.BoolOp(
        op, [ast.Name(ast.unparse(t)) if isinstance(t, is_tight) else t for t in tests]
    )


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(arguments), [])
