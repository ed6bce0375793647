"""Colours a script, a line at a time, so that typing costs the same in a file of any length."""

import re
from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType
from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextDocument

from .languages import GLSL, PYTHON, Language
from .script import qt_length

MAX_LINE = 2_000  # characters that are coloured
COLORS = {
    Token.Comment.Preproc: "#e58fb7",
    Token.Comment: "#7d8696",
    Token.Literal.String.Doc: "#7d8696",
    Token.Literal.String: "#a3d48a",
    Token.Literal.Number: "#f0b46a",
    Token.Keyword.Type: "#62c9c3",
    Token.Keyword: "#c49bf5",
    Token.Operator.Word: "#c49bf5",
    Token.Name.Function: "#74b3ff",
    Token.Name.Decorator: "#f0cf7a",
    Token.Name.Class: "#f0cf7a",
    Token.Name.Builtin: "#62c9c3",
}

# What can span lines: how it closes, and what it is. A block's state is an index here.
_SPANS = [
    (re.compile(closer), token)
    for closer in (r'(?:\\.|[^\\])*?(""")', r"(?:\\.|[^\\])*?(''')")
    for token in (Token.Literal.String, Token.Literal.String.Doc, None)  # None is GLSL
] + [(re.compile(r".*?\*/()"), Token.Comment)]
_OPENER = re.compile(r"""("{3}|'{3})|\#.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?""")
_GLSL_OPENER = re.compile(r"(/\*)|//.*")
_CONSTANT = re.compile(r"[A-Z_][A-Z_0-9]* *= *")

Piece = tuple[_TokenType, str]


class Highlighter(QSyntaxHighlighter):
    """In Python, the long text of a constant is taken for a shader."""

    def __init__(self, buffer: QTextDocument, language: Language) -> None:
        super().__init__(buffer)
        self._language = language
        self._lexer = get_lexer_by_name(language.name)
        self._shader_lexer = get_lexer_by_name(GLSL.name)

    def highlightBlock(self, text: str) -> None:
        self.setCurrentBlockState(self.previousBlockState())
        at = 0
        for token, piece in self._pieces(text[:MAX_LINE]):
            length = qt_length(piece)
            if color := next((color for kind, color in COLORS.items() if token in kind), None):
                self.setFormat(at, length, QColor(color))
            at += length

    def _pieces(self, text: str) -> Iterator[Piece]:
        while text:
            if self.currentBlockState() < 0:
                openers = (_GLSL_OPENER if self._language is GLSL else _OPENER).finditer(text)
                found = next((each for each in openers if each[1]), None)
                code = text[: found.start()] if found else text
                yield from _lexed(self._lexer, code)
                if not found:
                    return
                self.setCurrentBlockState(state := self._span(code, found[1]))
                yield _SPANS[state][1] or Token.Literal.String, found[1]
                text = text[found.end() :]
            closer, token = _SPANS[self.currentBlockState()]
            found = closer.match(text)
            inside = text[: found.start(1)] if found else text
            yield from [(token, inside)] if token else _lexed(self._shader_lexer, inside)
            if not found:
                return
            yield token or Token.Literal.String, found[1]
            self.setCurrentBlockState(-1)
            text = text[found.end() :]

    def _span(self, before: str, opener: str) -> int:
        if opener == "/*":
            return len(_SPANS) - 1
        first = 0 if opener == '"""' else 3
        if self._language is not PYTHON:
            return first
        return first + (2 if _CONSTANT.fullmatch(before) else 0 if before.strip() else 1)


def _lexed(lexer: Lexer, code: str) -> Iterator[Piece]:
    """Some rules want the line's end, which is then left out again."""
    for _, token, piece in lexer.get_tokens_unprocessed(f"{code}\n"):
        yield token, piece.removesuffix("\n")
