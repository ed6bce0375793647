"""Reads the body of an `inline=True` node into the typed form."""

import ast
import builtins
import functools
import inspect
from collections.abc import Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any

from ...nodes.catalog import source_of
from ...nodes.node_types import NodeType
from ..report import Problem
from .form import Expr
from .functions import Overload, overloads_of
from .literals import constant_of
from .parser import Parser

_ABSENT = object()


def inline(node_type: NodeType, arguments: Mapping[str, Expr]) -> dict[str, Expr]:
    """Each of a node's outputs, in terms of its arguments."""
    function = node_type.definition
    try:
        assignments, result = _body(function)
        parser = _BodyParser(function, dict(arguments))
        for name, value in assignments:
            parser.locals[name] = parser.read(value)
        trees = _outputs(result, node_type)
        return {port: parser.read(trees[port]) for port in node_type.outputs}
    except Problem as problem:
        path, line = source_of(function)
        raise Problem(
            f"{node_type.name} ({path.name}:{line}) can't be inlined: {problem}"
        ) from None


def _outputs(result: ast.expr, node_type: NodeType) -> dict[str, ast.expr]:
    if node_type.result == "single":
        return dict.fromkeys(node_type.outputs, result)
    if isinstance(result, ast.Call):
        trees = dict(zip(node_type.outputs, result.args, strict=False))
        trees |= {each.arg or "": each.value for each in result.keywords}
        if trees.keys() == node_type.outputs.keys():
            return trees
    raise Problem("it must return its NamedTuple with every field given.")


@functools.lru_cache(maxsize=1024)
def _body(function: FunctionType) -> tuple[list[tuple[str, ast.expr]], ast.expr]:
    try:
        (definition,) = ast.parse(inspect.getsource(function)).body
    except (OSError, SyntaxError, ValueError):
        raise Problem("its source can't be read.") from None
    assignments = []
    for statement in getattr(definition, "body", ()):
        match statement:
            case ast.Expr(ast.Constant()):
                pass  # the docstring
            case ast.Assign([ast.Name(name)], value):
                assignments.append((name, value))
            case ast.Return(ast.expr() as value):
                return assignments, value
            case _:
                break
    raise Problem("its body must be plain assignments and one `return`. Drop `inline=True`.")


class _BodyParser(Parser):
    """Here a name means what it means to Python, so that calling the function gives the same."""

    WORKS_ON_COMPONENTS = False  # `math.sin` takes no vector

    def __init__(self, function: FunctionType, arguments: dict[str, Expr]) -> None:
        super().__init__(arguments.__getitem__)
        self.locals = arguments
        self._globals = function.__globals__

    def named(self, tree: ast.Name | ast.Attribute) -> Expr:
        if isinstance(tree, ast.Name) and tree.id in self.locals:
            return self.locals[tree.id]
        if (value := self._global(tree)) is not _ABSENT:
            return constant_of(value)
        if isinstance(tree, ast.Name):
            raise Problem(f"`{tree.id}` is not defined.")
        return super().named(tree)

    def overloads(self, function: ast.expr) -> Sequence[Overload]:
        if found := overloads_of(self._global(function)):
            return found
        raise Problem(
            f"`{ast.unparse(function)}` is no function of expressions. Drop `inline=True`."
        )

    def _global(self, tree: ast.expr) -> Any:
        if isinstance(tree, ast.Name) and tree.id not in self.locals:
            return self._globals.get(tree.id, getattr(builtins, tree.id, _ABSENT))
        if isinstance(tree, ast.Attribute):
            owner = self._global(tree.value)
            if isinstance(owner, ModuleType | type):
                return getattr(owner, tree.attr, _ABSENT)
        return _ABSENT
