"""Reads the tokens of a condition or a value as an expression, by way of Python's own parser."""

import ast
import itertools
import warnings
from collections.abc import Sequence

from .....nodes.library.structure import CONSTANTS, MAX_EXPRESSION_LENGTH
from ....expressions.parser import MAX_DEPTH
from .model import Source
from .tokens import Mistake, Token, shown

_PYTHON = {"=": "==", "true": "True", "false": "False", "none": "None"}
_REFUSED = (ast.Tuple, ast.Dict, ast.Set, ast.Starred, ast.Slice, ast.comprehension, ast.keyword)


def read_formula(tokens: Sequence[Token]) -> ast.expr:
    """Its `Source`s still have the names as they were typed."""
    if sum(len(each.text) + 1 for each in tokens) > MAX_EXPRESSION_LENGTH:
        raise Mistake(f"{shown(tokens)} is over {MAX_EXPRESSION_LENGTH:,} characters. Split it.")
    # Names stand in as numbers, so that `class` or `break` can be one.
    words = [f"_{n}" if each.is_name else _python(each) for n, each in enumerate(tokens)]
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(" ".join(words), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Mistake(f"{shown(tokens)} can't be read. {_advice(tokens)}") from None
    if any(isinstance(part, _REFUSED) for part in ast.walk(tree)):
        raise Mistake(f"{shown(tokens)} can't be read. {_advice(tokens)}")
    if is_too_deep(tree):
        raise Mistake(f"{shown(tokens)} nests deeper than the limit of {MAX_DEPTH}. Split it.")
    return _Naming(tokens).visit(tree)


def is_too_deep(tree: ast.expr) -> bool:
    """Whether it is past what an expression may be."""
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [c for each in level for c in ast.iter_child_nodes(each) if isinstance(c, ast.expr)]
    return bool(level)


def _python(token: Token) -> str:
    return repr(token.text) if token.kind == "text" else _PYTHON.get(token.text, token.text)


def _advice(tokens: Sequence[Token]) -> str:
    if sum(each.means("(", "[") - each.means(")", "]") for each in tokens):
        return "Its brackets don't match."
    for one, other in itertools.pairwise(tokens):
        if other.means("unless"):
            return "Write `and not` in place of `unless`."
        if one.is_name and other.is_name:
            return f"A name is one word, as in {one.text}_{other.text}. Is an `and` missing?"
        if one.kind == "number" and other.means(","):
            return "Write decimals with a point, as in 1.5."
        if one.kind == "number" and (other.is_name or other.means("%")):
            return "Write a number with no unit."
    if any(each.means(",") for each in tokens):
        return "Join conditions with `and` or `or`, and put a list in [ ]."
    if tokens[-1].kind == "sign" and not tokens[-1].means(")", "]", "true", "false"):
        return f"Something must follow `{tokens[-1].text}`."
    return "Write names, numbers and texts, joined by signs such as `<`, `and` and `or`."


class _Naming(ast.NodeTransformer):
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens

    def _token(self, stand_in: str) -> Token:
        return self._tokens[int(stand_in[1:])]

    def visit_Name(self, node: ast.Name) -> ast.Name:
        kind, name = self._token(node.id)
        return ast.Name(name) if kind == "word" and name in CONSTANTS else Source(name)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return ast.Attribute(self.visit(node.value), self._token(node.attr).text)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if not isinstance(node.func, ast.Name):
            raise Mistake(f"{shown(self._tokens)} can't be read. Is a sign missing before `(`?")
        function = ast.Name(self._token(node.func.id).text)
        return ast.Call(function, [self.visit(each) for each in node.args], [])

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        for place, other in enumerate(node.comparators):
            if not (isinstance(other, ast.Constant) and other.value is None):
                plain = {ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}
                node.ops[place] = plain.get(type(node.ops[place]), node.ops[place])  # pyright: ignore[reportArgumentType, reportCallIssue]
        return _without_truth_test(node)


def _without_truth_test(node: ast.Compare) -> ast.expr:
    """`armed`, of `armed == true`."""
    match node:
        case ast.Compare(Source(), [ast.Eq() | ast.NotEq() as sign], [ast.Constant(bool() as to)]):
            return (
                node.left if to == isinstance(sign, ast.Eq) else ast.UnaryOp(ast.Not(), node.left)
            )
    return node
