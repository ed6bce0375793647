"""Parses ECMAScript expressions into Python's syntax trees. Their meaning is left to the caller."""

import ast
import re
import sys

from ....report import Problem

_TOKEN = re.compile(
    r"""(?P<space>\s+|/\*.*?\*/|//[^\n]*)
    | (?P<number>0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<name>(?:[^\W\d]|\$)[\w$]*)
    | (?P<text>'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")
    | (?P<sign>[=!]==?|<<|>>|[<>]=|&&|\|\||\*\*|\+\+|--|=>|\?\?|.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(.))", re.DOTALL
)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_KEYWORDS = ("typeof", "instanceof", "new", "function", "void", "delete", "in", "this")
_LARGEST_EXACT = 2**53
_LARGEST_FLOAT = int(sys.float_info.max)

# From the loosest to the tightest.
_LEVELS: tuple[dict[str, ast.AST], ...] = (
    {"||": ast.Or()},
    {"&&": ast.And()},
    {"==": ast.Eq(), "===": ast.Eq(), "!=": ast.NotEq(), "!==": ast.NotEq()},
    {"<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE()},
    {"+": ast.Add(), "-": ast.Sub()},
    {"*": ast.Mult(), "/": ast.Div(), "%": ast.Mod()},
    {"**": ast.Pow()},
)
_BINARY = {sign: (rank, op) for rank, level in enumerate(_LEVELS) for sign, op in level.items()}
_UNARY = {"!": ast.Not(), "-": ast.USub(), "+": ast.UAdd()}


def parse_ecmascript(text: str) -> ast.expr:
    """The tree of one expression. Raises `Problem` for any syntax that it doesn't know."""
    parser = _Parser(text)
    tree = parser.expression()
    parser.takes(";")
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, text: str) -> None:
        found = [(str(each.lastgroup), each[0]) for each in _TOKEN.finditer(text)]
        self._tokens = [("end", ""), *(each for each in reversed(found) if each[0] != "space")]

    @property
    def _next(self) -> str:
        return self._tokens[-1][1]

    def takes(self, sign: str) -> bool:
        if found := self._next == sign:
            self._tokens.pop()
        return found

    def expect(self, sign: str) -> None:
        if not self.takes(sign):
            raise self._surprise()

    def expression(self) -> ast.expr:
        test = self._binary(0)
        if not self.takes("?"):
            return test
        chosen = self.expression()
        self.expect(":")
        return ast.IfExp(test, chosen, self.expression())

    def _surprise(self) -> Problem:
        if self._next in ("=", "{"):
            return Problem("it assigns" if self._next == "=" else "there are no objects")
        return Problem(f"`{self._next}` has no equivalent here" if self._next else "it ends early")

    def _binary(self, loosest: int) -> ast.expr:
        left = self._unary()
        while self._next in _BINARY and _BINARY[self._next][0] >= loosest:
            rank, op = _BINARY[self._tokens.pop()[1]]
            right = self._binary(rank if isinstance(op, ast.Pow) else rank + 1)
            match op:
                case ast.boolop() if isinstance(left, ast.BoolOp) and left.op is op:
                    left.values.append(right)
                case ast.boolop():
                    left = ast.BoolOp(op, [left, right])
                case ast.cmpop():
                    left = ast.Compare(left, [op], [right])
                case ast.operator():
                    left = ast.BinOp(left, op, right)
        return left

    def _unary(self) -> ast.expr:
        if self._next in _UNARY:
            return ast.UnaryOp(_UNARY[self._tokens.pop()[1]], self._unary())
        tree = self._atom()
        while True:
            if self.takes("."):
                if self._tokens[-1][0] != "name":
                    raise self._surprise()
                tree = ast.Attribute(tree, self._tokens.pop()[1])
            elif self.takes("("):
                tree = ast.Call(tree, self._items(")"), [])
            elif self.takes("["):
                tree = ast.Subscript(tree, self.expression())
                self.expect("]")
            else:
                return tree

    def _atom(self) -> ast.expr:
        if self.takes("("):
            tree = self.expression()
            self.expect(")")
            return tree
        if self.takes("["):
            return ast.List(self._items("]"))
        sort, token = self._tokens[-1]
        if sort in ("sign", "end") or token in _KEYWORDS or re.match(r"0[0-9]", token):
            raise self._surprise()
        self._tokens.pop()
        if sort == "name":
            known = {"true": True, "false": False, "null": None, "undefined": None}
            return ast.Constant(known[token]) if token in known else ast.Name(token)
        return ast.Constant(_number(token) if sort == "number" else _text(token[1:-1]))

    def _items(self, closer: str) -> list[ast.expr]:
        items = []
        while not self.takes(closer):
            items.append(self.expression())
            if self._next != closer:
                self.expect(",")
        return items


def _number(token: str) -> int | float:
    if not (token.isdigit() or token.lower().startswith("0x")):
        return float(token)
    whole = int(token, 0)
    return whole if whole <= _LARGEST_EXACT else float(min(whole, _LARGEST_FLOAT))


def _text(written: str) -> str:
    def unescaped(found: re.Match[str]) -> str:
        code = found[1] or found[2] or found[3]
        return chr(int(code, 16)) if code else _ESCAPED.get(found[4], found[4])

    # An escape is a UTF-16 unit, so two of them may be one character.
    units = _ESCAPE.sub(unescaped, written).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")
