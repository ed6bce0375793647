"""Inputs to set, the facts that follow from them, and why."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QPlainTextEdit,
    QScrollArea,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
)

from ....compiler.expressions.folding import value_of
from ....compiler.expressions.literals import checked, literal
from ....compiler.kinds.rules.text.model import FACT
from ....compiler.report import Problem
from ....compiler.units import Unit
from ....nodes.ports import Port
from ....runtime.plain_data import to_plain
from ... import theme
from ...diagram.values import default_of
from ...graph_editor import GraphEditor
from ...inspector.form import Form
from ...inspector.rows import Entry, Heading, Note, Part, Row
from ...inspector.slots import zero_of
from ...inspector.widgets import Widgets
from .trial import Trial

_PAUSE_MS = 40  # so that a drag asks once


class Trying(QSplitter):
    """What is set here is never written to the graph."""

    def __init__(self, editor: GraphEditor) -> None:
        super().__init__(childrenCollapsible=False)
        self._editor = editor
        self._unit: Unit | None = None
        self._given: dict[tuple[str, object], Any] = {}  # as a file writes it, by name and type
        self._values: dict[str, str] = {}
        self._widgets = Widgets()
        self.form = Form([], (), self._widgets)
        self._inputs = QScrollArea(widgetResizable=True)
        self.facts = QTreeWidget()
        self.facts.setRootIsDecorated(False)
        self.facts.setHeaderLabels(["Fact", "Value"])
        self.facts.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.why = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.why.setFont(theme.font(12, fixed=True))
        for widget in (self._inputs, self.facts, self.why):
            self.addWidget(widget)
        self.setSizes([230, 230, 530])
        self._trial = Trial(self)
        self._trial.answered.connect(self._show_answer)
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._soon.timeout.connect(self._ask)
        self.facts.currentItemChanged.connect(lambda: self._soon.start())
        editor.shown.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._soon.stop()
        self._trial.stop()
        self._unit, self._values = None, {}
        self._editor.canvas.show_values({})

    def _follow(self) -> None:
        if not self.isVisible():
            return
        unit = self._editor.project.unit(self._editor.document.path)
        if unit is not self._unit:
            self._unit = unit
            self._show_inputs()
            self._list_facts()
            self._soon.start()
        self._editor.canvas.show_values(self._values)

    def _ports(self) -> dict[str, Port]:
        return self._unit.interface.inputs if self._unit else {}

    def _value(self, port: Port) -> Any:
        start = zero_of(port.type) if port.required else default_of(port)
        return self._given.get((port.name, port.type), start)

    def _show_inputs(self) -> None:
        rows: list[Row] = [Heading("Try these inputs")]
        for name, port in self._ports().items():
            is_set = (name, port.type) in self._given
            rows.append(Entry((name,), name, port, (self._value(port),), str, is_set))
        rows += [] if self._ports() else [Note("The graph has none.")]
        if self.form.can_show(rows, ()):
            self.form.show_values(rows)
            return
        self.form = Form(rows, (), self._widgets)
        self.form.edited.connect(self._set)
        self.form.dragged.connect(lambda entry, value: self._set(entry, value, is_final=False))
        self._inputs.setWidget(self.form)

    def _set(self, entry: Entry, value: Any, is_final: bool = True) -> None:
        port = entry.port
        value = value.put_in(self._value(port)) if isinstance(value, Part) else value
        if value is None:
            self._given.pop((port.name, port.type), None)
        else:
            try:
                checked(literal(value, port.type), port)
            except Problem as problem:
                self.form.refuse(entry.key, str(problem))
                return
            self._given[port.name, port.type] = value
        if is_final:
            QTimer.singleShot(0, self, self._show_inputs)
        self._soon.start()

    def _chosen(self) -> str:
        item = self.facts.currentItem()
        return item.text(0) if item else ""

    def _list_facts(self) -> None:
        nodes, chosen = self._editor.document.graph.nodes, self._chosen()
        names = sorted(name for name, node in nodes.items() if node.type == FACT)
        self.facts.clear()
        items = {name: QTreeWidgetItem(self.facts, [name]) for name in names}
        if items:
            self.facts.setCurrentItem(items.get(chosen, items[names[0]]))

    def _ask(self) -> None:
        if not (self._unit and self._unit.code):
            self._trial.stop()
            self._show_answer({"fault": "The graph has errors. Mend those first."})
            return
        inputs = {}
        for name, port in self._ports().items():
            if (value := self._value(port)) is not None:
                plain = to_plain(value_of(literal(value, port.type)), name)
                inputs[self._unit.interface.keywords[name]] = plain
        self._trial.ask(self._editor.project.workspace, self._unit, inputs, self._chosen())

    def _show_answer(self, answer: dict[str, Any]) -> None:
        self._values = answer.get("values", {})
        self.why.setPlainText(answer.get("fault") or answer["why"])
        for item in self.facts.findItems("", Qt.MatchFlag.MatchContains):
            item.setText(1, value := self._values.get(item.text(0), ""))
            colors = {"true": theme.ACTIVE, "false": theme.DIM}
            item.setForeground(1, QColor(colors.get(value, theme.TEXT)))
        self._editor.canvas.show_values(self._values)
