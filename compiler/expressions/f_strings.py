"""`f'Score: {score:03d}'`, as a sum of texts. A value reads as it does in `text.format`."""

import ast
import functools
from collections.abc import Callable

from ...nodes.library import text
from ...nodes.port_types import ANY, FLOAT, INT, STR
from ..report import Problem
from . import operators
from .form import Expr
from .functions import FUNCTIONS, Overload, call
from .literals import constant_of

MAX_PIECES = 64  # since their sum nests as deep


def joined(tree: ast.JoinedStr, read: Callable[[ast.expr], Expr]) -> Expr:
    """Raises `Problem`."""
    if len(tree.values) > MAX_PIECES:
        raise Problem(f"the text has over {MAX_PIECES} pieces. Use a text.format node.")
    pieces = [
        _field(each, read(each.value)) if isinstance(each, ast.FormattedValue) else read(each)
        for each in tree.values
    ]
    return functools.reduce(
        functools.partial(operators.arithmetic, "+"), pieces or [constant_of("")]
    )


def _field(tree: ast.FormattedValue, value: Expr) -> Expr:
    parts = getattr(tree.format_spec, "values", [])
    if tree.conversion != -1 or not all(isinstance(each, ast.Constant) for each in parts):
        raise Problem("a field holds a value and maybe a typed format, as in {health:.0f}.")
    specification = "".join(each.value for each in parts)
    try:
        takes = text.format_takes(specification)
    except ValueError as error:
        raise Problem(f"{error}.") from None
    if takes == "anything":
        if value.type == INT:
            value = call("str", FUNCTIONS["str"], [value])
        elif value.type != STR:
            value = call("text", [Overload(text.from_value, (ANY,), STR)], [value])
    elif value.type not in ((INT,) if takes == "int" else (INT, FLOAT)):
        wanted = "an int" if takes == "int" else "a number"
        raise Problem(f"the format {specification!r} is for {wanted}, and not {value.type}.")
    elif takes == "float":
        value = call("float", FUNCTIONS["float"], [value])
    if not specification:
        return value
    return call("format", [Overload(format, (ANY, STR), STR)], [value, constant_of(specification)])
