"""Colours generated Python as it comes into view, so that a long module costs no more."""

import bisect
import functools
import re
from typing import Any

from pygments.lexers.graphics import GLShaderLexer
from pygments.lexers.python import PythonLexer
from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QTextBlock, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit

from ..scripts.highlighting import COLORS, MAX_LINE
from ..scripts.script import qt_length

# Comments and short strings are matched only so that quotes within them are passed over.
_LONG_STRING = re.compile(
    r"""(("{3}|'{3})(?:\\.|[^\\])*?\2)|\#[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""",
    re.DOTALL,
)
_GLSL = 'glsl="""'  # stands for the opening of a material's shader


class CodeColors(QObject):
    """A line is lexed alone, after the start of any long string that it is within."""

    def __init__(self, view: QPlainTextEdit) -> None:
        super().__init__(view)
        self._view, self._lexer, self._glsl = view, PythonLexer(), GLShaderLexer()
        self._strings: list[tuple[int, int, str]] = []  # first line, last line, and opening
        self._colored: set[int] = set()
        view.updateRequest.connect(self._color_visible)

    def show(self, code: str) -> None:
        """Gives the view a new text."""
        self._strings, line, at = [], 0, 0
        for found in _LONG_STRING.finditer(code):
            if found[1]:
                line, at = line + code.count("\n", at, found.start()), found.start()
                lead = code[code.rfind("\n", 0, at) + 1 : at].strip()
                opening = (
                    _GLSL if lead in ("VERTEX =", "SURFACE =") else "=" * bool(lead) + found[2]
                )
                self._strings.append((line, line + found[1].count("\n"), opening))
        self._view.setPlainText(code)
        self._colored = set()
        self._color_visible()

    def _color_visible(self) -> None:
        view = self._view
        block = view.firstVisibleBlock()
        for _ in range(view.viewport().height() // view.fontMetrics().height() + 2):
            if block.isValid() and block.blockNumber() not in self._colored:
                self._colored.add(block.blockNumber())
                block.layout().setFormats(self._formats(block))
                view.document().markContentsDirty(block.position(), block.length())
            block = block.next()

    def _formats(self, block: QTextBlock) -> list[QTextLayout.FormatRange]:
        number, before, after = block.blockNumber(), "", ""
        lexer = self._lexer
        if index := bisect.bisect_left(self._strings, (number + 1,)):
            first, last, opening = self._strings[index - 1]
            if opening == _GLSL and first < number < last:
                lexer = self._glsl
            else:
                opening = opening.removeprefix("glsl")
                before = opening * (first < number <= last)
                after = f" {opening[-3:]}" * (number < last)
        text = f"{before}{block.text()[:MAX_LINE]}{after}\n"
        formats, at = [], -len(before)
        for _, token, piece in lexer.get_tokens_unprocessed(text):
            start, at = max(at, 0), at + qt_length(piece)
            if at > start and (look := _look_of(token)) is not None:
                span = QTextLayout.FormatRange()
                span.start, span.length, span.format = start, at - start, look
                formats.append(span)
        return formats


@functools.cache
def _look_of(token: Any) -> QTextCharFormat | None:
    for kind, color in COLORS.items():
        if token in kind:
            look = QTextCharFormat()
            look.setForeground(QColor(color))
            return look
    return None
