"""Indenting and commenting, each as one step of undo."""

import re
from collections.abc import Callable

from PySide6.QtGui import QTextBlock, QTextCursor

from .languages import PYTHON, Language

INDENT = 4
_LEAVES_BLOCK = re.compile(r"\s*(return|raise|pass|break|continue)\b")


def new_line(cursor: QTextCursor, language: Language) -> None:
    """Begins a line at the depth that the one before leads to."""
    cursor.beginEditBlock()
    cursor.removeSelectedText()
    before = _before(cursor)
    margin = _margin(before)
    code = before.rstrip()
    if code.endswith(tuple(language.openers)) and not code.lstrip().startswith(language.comment):
        margin += _step(margin)
    elif language is PYTHON and _LEAVES_BLOCK.match(code):
        margin = margin.removesuffix(_step(margin))
    if not code:  # leaves no blank line with spaces on it
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
    cursor.insertText(f"\n{margin}")
    cursor.endEditBlock()


def indent(cursor: QTextCursor) -> None:
    """Deepens the selected lines, or else goes on to the next tab stop."""
    if cursor.hasSelection():
        _change(cursor, lambda line: (0, 0, _step(line) if line.strip() else ""))
    else:
        before = _before(cursor)
        cursor.insertText("\t" if "\t" in before else " " * (INDENT - len(before) % INDENT))


def unindent(cursor: QTextCursor) -> None:
    """Takes one level from the selected lines."""
    _change(cursor, lambda line: (0, _level_of(line), ""))


def erase_level(cursor: QTextCursor) -> bool:
    """Goes back to the last tab stop, and says so, if there are only spaces before the cursor."""
    before = _before(cursor)
    if cursor.hasSelection() or not before or before.strip(" "):
        return False
    count = (len(before) - 1) % INDENT + 1
    cursor.setPosition(cursor.position() - count, QTextCursor.MoveMode.KeepAnchor)
    cursor.removeSelectedText()
    return True


def toggle_comment(cursor: QTextCursor, language: Language) -> None:
    """Makes the selected lines comments, or code again if they all are."""
    sign = language.comment
    lines = [block.text() for block in _selected(cursor) if block.text().strip()]
    depth = min((len(_margin(line)) for line in lines), default=0)

    def off(line: str) -> tuple[int, int, str]:
        start = len(_margin(line))
        return start, len(sign) + line.startswith(f"{sign} ", start) if line.strip() else 0, ""

    if all(line.lstrip(" \t").startswith(sign) for line in lines):
        _change(cursor, off)
    else:
        _change(cursor, lambda line: (depth, 0, f"{sign} ") if line.strip() else (0, 0, ""))


def line_start(cursor: QTextCursor) -> int:
    """Where Home goes: to the line's first word, and from there to its very start."""
    block = cursor.block()
    first = block.position() + len(_margin(block.text()))
    return block.position() if cursor.position() == first else first


def _before(cursor: QTextCursor) -> str:
    text = cursor.block().text()
    units = text.encode("utf-16-le", "surrogatepass")[: 2 * cursor.positionInBlock()]
    return units.decode("utf-16-le", "surrogatepass")


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(line: str) -> str:
    return "\t" if line.startswith("\t") else " " * INDENT


def _level_of(line: str) -> int:
    return 1 if line.startswith("\t") else min(INDENT, len(line) - len(line.lstrip(" ")))


def _selected(cursor: QTextCursor) -> list[QTextBlock]:
    """A selection that ends at the start of a line leaves that line out."""
    buffer, start = cursor.document(), cursor.selectionStart()
    ends = start, max(start, cursor.selectionEnd() - 1)
    first, last = (buffer.findBlock(each).blockNumber() for each in ends)
    return [buffer.findBlockByNumber(number) for number in range(first, last + 1)]


def _change(cursor: QTextCursor, edit: Callable[[str], tuple[int, int, str]]) -> None:
    """`edit` gives a line's column, how much to remove there, and what to insert."""
    pen = QTextCursor(cursor)
    pen.beginEditBlock()
    for block in _selected(cursor):
        column, count, text = edit(block.text())
        pen.setPosition(block.position() + column)
        pen.setPosition(pen.position() + count, QTextCursor.MoveMode.KeepAnchor)
        pen.insertText(text)
    pen.endEditBlock()
