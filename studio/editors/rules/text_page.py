"""A graph's rules as text, which becomes its nodes and wires."""

import re
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QKeySequence, QShortcut, QTextCursor, QTextFormat
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from ....compiler.kinds.rules.text import parse, print_rules, read_graph, redraw
from ....compiler.kinds.rules.text.printing import rule_line
from ....graphs import Diagnostic, GraphError
from ....graphs.diagnostics import listing
from ... import theme
from ...diagram.changes import Changes
from ...graph_editor import GraphEditor
from ...plain_text import label

_PAUSE_MS = 400
_MAX_LISTED = 3
_RULE = re.compile(r"\s*(?:(?:\w+|`(?:[^`]|``)*`)\s*:\s*)?if\b", re.IGNORECASE)  # its first line
_HINT = 'One rule a line, such as: if health < 25 and not armed then action = "flee", priority 1'
_UNREACHED = "No test fired the rules that are tinted."
_OVERTAKEN = "The graph has changed since you began typing. Apply replaces that change."


class TextPage(QWidget):
    """It follows the graph, except while it has typing that has not been applied."""

    def __init__(self, editor: GraphEditor) -> None:
        super().__init__()
        self._editor = editor
        self._printed = ""  # the graph, when the text last agreed with it
        self._agreed = ""  # the text then, as it was typed
        self.area = QPlainTextEdit(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.area.setFont(theme.font(13, fixed=True))
        self.area.setStyleSheet(f"QPlainTextEdit {{ background: {theme.CANVAS} }}")
        self.note = label(wrap=True)
        self.revert = QPushButton("Revert", autoDefault=False)
        self.apply = QPushButton("Apply", autoDefault=False)
        self.apply.setToolTip("Make the graph say this (Ctrl+Enter)")
        self.why = label(wrap=True)
        self.why.hide()
        row = QHBoxLayout()
        row.addWidget(self.note, 1)
        row.addWidget(self.revert)
        row.addWidget(self.apply)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 6)
        column.addWidget(self.area, 1)
        column.addWidget(self.why)
        column.addLayout(row)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check)
        self.area.textChanged.connect(self._note_typing)
        self.revert.clicked.connect(self._take_graph)
        self.apply.clicked.connect(self._apply)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.apply.click)
        editor.shown.connect(self._follow)
        editor.canvas.marked.connect(self._follow)
        editor.explained.connect(self._show_why)
        self._take_graph()
        self.area.cursorPositionChanged.connect(self._pick_rule)

    def showEvent(self, event: object) -> None:
        self._follow()

    def _pick_rule(self) -> None:
        if self.area.hasFocus() and not self._has_typing():
            rules, line = read_graph(self._editor.document.graph).rules, self.area.textCursor()
            texts = {rule.name: rule_line(rules, rule) for rule in rules.rules}
            if here := [name for name, text in texts.items() if text in line.block().text()]:
                self._editor.rule_picked.emit(max(here, key=lambda name: len(texts[name])))

    def _show_why(self, text: str) -> None:
        self.why.setText(text)
        self.why.setVisible(bool(text))

    def _has_typing(self) -> bool:
        return self.area.toPlainText() != self._agreed

    def _print(self) -> str:
        return print_rules(read_graph(self._editor.document.graph).rules)

    def _follow(self) -> None:
        if self.isVisible():
            if not self._has_typing() and self._print() != self._printed:
                self._take_graph()
            self._check()

    def _take_graph(self) -> None:
        self._printed = self._print()
        cursor, scrolled = self.area.textCursor(), self.area.verticalScrollBar().value()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(self._printed)  # unlike `setPlainText`, it can be undone
        if not self._agreed:
            self.area.document().clearUndoRedoStacks()
        self.area.verticalScrollBar().setValue(scrolled)
        self._agreed = self.area.toPlainText()
        self._check()

    def _note_typing(self) -> None:
        self._enable_buttons()
        self._pause.start()

    def _enable_buttons(self) -> None:
        self.apply.setEnabled(self._has_typing())
        self.revert.setEnabled(self._has_typing())

    def _check(self) -> bool:
        """Says how things stand, and whether the text can be applied."""
        self._pause.stop()
        self._enable_buttons()
        self._mark([])
        graph = self._editor.document.graph
        if not self._has_typing():
            faults = self._editor.project.problems_in(graph.path)
            is_grave = any(fault.severity == "error" for fault in faults)
            lines = [
                f"{each.node}: {each.message}" if each.node else each.message for each in faults
            ]
            hint = _UNREACHED if self._mark_unreached() else _HINT
            self._say(lines or [hint], "error" if is_grave else "warning" if faults else "dim")
            return False
        try:
            typed = parse(self.area.toPlainText(), graph.path, read_graph(graph).rules.others)
        except GraphError as error:
            self._mark(error.diagnostics)
            self._say([f"Line {each.line}: {each.message}" for each in error.diagnostics], "error")
            return False
        if self._print() != self._printed:
            self._say([_OVERTAKEN], "warning")
        elif new := [name for name in typed.inputs if name not in graph.inputs]:
            self._say(
                [f"No rule concludes {listing(new)}, so Apply adds that to the inputs."], "dim"
            )
        else:
            self._say(["Apply makes the graph say this."], "dim")
        return True

    def _apply(self) -> None:
        graph, text = self._editor.document.graph, self.area.toPlainText()

        def change(changes: Changes) -> None:
            if graph.positions:
                changes.move({})
            redraw(changes.edit, graph, text)

        if self._editor.document.lock:
            self._say([self._editor.document.lock], "error")
        elif self._check() and self._editor.apply("Type Rules", change):
            self._printed, self._agreed = self._print(), text
            self._check()
            if self._editor.document.graph.nodes.keys() - graph.nodes.keys():
                self._show_new_nodes()

    def _show_new_nodes(self) -> None:
        if not self._editor.document.graph.positions:  # nobody has arranged it yet
            self._editor.canvas.mirror.placement.forget()
            self._editor.refresh()
        self._editor.canvas.frame_boxes()

    def _say(self, lines: Sequence[str], look: str) -> None:
        more = [f"… and {len(lines) - _MAX_LISTED} more."] * (len(lines) > _MAX_LISTED)
        self.note.setText("\n".join([*lines[:_MAX_LISTED], *more]))
        color = {"error": theme.ERROR, "warning": theme.WARNING}.get(look, theme.DIM)
        self.note.setStyleSheet(f"QLabel {{ color: {color} }}")

    def _mark(self, faults: Sequence[Diagnostic]) -> None:
        self._tint({fault.line: theme.ERROR for fault in faults})

    def _mark_unreached(self) -> bool:
        """Text that was typed and applied has its own spelling and order."""
        marks, graph = self._editor.canvas.marks.named("coverage"), self._editor.document.graph
        if not marks:
            return False
        rules, text = read_graph(graph).rules, self.area.toPlainText()
        missed = {rule_line(rules, e): marks[e.name].color for e in rules.rules if e.name in marks}
        try:
            typed = parse(text, graph.path, rules.others)
        except GraphError:
            return False
        starts = [number for number, line in enumerate(text.split("\n"), 1) if _RULE.match(line)]
        pairs = zip(starts, typed.rules, strict=True) if len(starts) == len(typed.rules) else ()
        colors = {at: missed[said] for at, e in pairs if (said := rule_line(typed, e)) in missed}
        self._tint(colors)
        return bool(colors)

    def _tint(self, colors: Mapping[int, str]) -> None:
        marks = []
        for line, color in colors.items():
            (tint := QColor(color)).setAlpha(45)
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.area.document().findBlockByNumber(line - 1))
            mark.format.setBackground(tint)
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.area.setExtraSelections(marks)
