"""The tool: inputs, then rules and outputs, then the surface. It follows the graph in front."""

import weakref
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSplitter, QToolButton, QVBoxLayout, QWidget

from ....compiler.kinds.fuzzy.system import Rule, System
from ....graphs import Diagnostic
from ... import theme
from ...diagram.fuzzy_marks import FUZZY
from ...graph_editor import GraphEditor
from ...icons import icon
from ...inspector.fields import FuzzyRulesField
from ...plain_text import Elided, label
from ..network.widgets import column_over
from ..pages import Pages
from .cards import Card, Cards
from .editing import TermEditing, rules_node, select
from .lighting import light
from .new_variable import NewVariableDialog
from .rule_list import RuleList
from .runner import Runner
from .study import Study
from .surface import Surface

if TYPE_CHECKING:
    from ...window import StudioWindow

_SIDE_BY_SIDE = 700  # the width from which the surface is shown with the rest


class FuzzyPanel(QWidget):
    """The plots show the document. The numbers are those of its last good build."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window, self._tabs = window, window.tabs
        self._studies: weakref.WeakKeyDictionary[GraphEditor, Study] = weakref.WeakKeyDictionary()
        self._editor: GraphEditor | None = None
        self.study = Study()
        self.runner, self._editing = Runner(self), TermEditing(window.tabs, self)
        self.inputs = Cards("Add an input, such as health, with terms such as low and high.")
        self.outputs = Cards("Add an output for the rules to decide.")
        self.rules, self.surface, self.status = RuleList(), Surface(), Elided()
        self.only_firing = QCheckBox("Firing only")
        self._lay_out()
        self._connect()

    def add_variable(self, *, is_output: bool) -> None:
        """Asks for an input or an output."""
        if editor := self._tabs.editor:
            NewVariableDialog(editor, is_output=is_output).open()

    def type_rules(self, rule: Rule | None = None) -> None:
        """Puts the inspector's cursor on a typed rule, or else on a line for a new one."""
        editor = self._tabs.editor
        if editor and (rule or rules_node(editor)):
            self._window.show_dock("Inspector")
            field = self._window.inspector.form.fields.get(("text",))
            if isinstance(field, FuzzyRulesField) and (rule is None or field.area.toPlainText()):
                field.area.start(rule and max(1, rule.line))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._leave()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runner.stop()

    def _lay_out(self) -> None:
        add_input = _button("Add", lambda: self.add_variable(is_output=False))
        add_output = _button("Add", lambda: self.add_variable(is_output=True))
        middle = QSplitter(Qt.Orientation.Vertical)
        middle.addWidget(
            _titled("Rules", self.rules, self.only_firing, _button("Type", self.type_rules))
        )
        middle.addWidget(_titled("Outputs", self.outputs, add_output))
        middle.setSizes([1000, 1000])
        system = QSplitter(childrenCollapsible=False)
        system.addWidget(_titled("Inputs", self.inputs, add_input))
        system.addWidget(middle)
        system.setSizes([1000, 1120])
        pages = Pages(_SIDE_BY_SIDE)
        pages.add("Terms and rules", system, 21)
        pages.add("Surface", _titled("Surface", self.surface), 10)
        column_over(self.status, self).addWidget(pages)

    def _connect(self) -> None:
        self._tabs.shown.connect(self._follow)
        self._editing.rename_requested.connect(self._window.start_renaming)
        self.runner.answered.connect(self._take_answer)
        self.runner.surveyed.connect(self.surface.show_answer)
        self.runner.printed.connect(self._window.log.add)
        self.inputs.made.connect(self._serve)
        self.outputs.made.connect(self._serve)
        self.inputs.others.moved.connect(lambda name, value: self._set({name: value}))
        self.surface.moved.connect(self._set)
        self.surface.chosen.connect(self._choose)
        self.only_firing.toggled.connect(self.rules.sift)
        self.rules.picked.connect(self._pick)
        self.rules.opened.connect(self.type_rules)

    def _pick(self, rule: Rule) -> None:
        if self._editor:
            select(self._editor, rule.node)
            self._editor.rule_picked.emit(rule.key)

    def _serve(self, card: Card) -> None:
        self._editing.serve(card)
        card.slider.moved.connect(lambda name, number: self._set({name: number}))

    def _leave(self) -> None:
        if self._editor in self._tabs.editors():
            light(self._editor.canvas, System(), {})
            self._editor.canvas.marked.disconnect(self._show_unreached)
        self._editor = None
        self.runner.forget()

    def _follow(self) -> None:
        editor = self._tabs.editor
        if not (editor and editor.document.graph.kind == FUZZY and self.isVisible()):
            self._leave()
            return
        if is_new := editor is not self._editor:
            self._leave()
            study = self._studies.setdefault(editor, Study())
            if study is not self.study:
                self.surface.clear()
            self._editor, self.study = editor, study
            editor.canvas.marked.connect(self._show_unreached)
            self._show_unreached()
        if self.study.follow(editor) or is_new:
            self._show()
            self._ask()
        else:
            self._light()
        selection = editor.canvas.selection()
        for part in (self.inputs, self.outputs, self.rules):
            part.show_selection(selection)

    def _show_unreached(self) -> None:
        if self._editor:
            self.rules.show_unreached(self._editor.canvas.marks.named("coverage"))

    def _set(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self.study.set(name, value)
        self.inputs.show_dials(self.study)
        self.inputs.others.show_study(self.study)
        self._ask()

    def _choose(self, choice: list[str | None]) -> None:
        self.study.choice = choice
        self.surface.show_study(self.study)
        self._ask()

    def _ask(self) -> None:
        if good := self.study.good:
            self.runner.ask(good.build, self.study.inputs(), self.study.surface_question())

    def _take_answer(self, answer: dict[str, Any]) -> None:
        self.study.values = answer.get("values", self.study.values)
        self.study.fault = answer.get("fault", "")
        self._show()

    def _show(self) -> None:
        study = self.study
        self.inputs.show_study(study, study.system.variables, study.dials().values())
        self.inputs.others.show_study(study)
        self.outputs.show_study(study, study.system.outputs, ())
        self.rules.show_run(study.running, study.values)
        self.surface.show_study(study)
        self._light()
        self.status.show_text(*_status(study))

    def _light(self) -> None:
        """While the game plays or shows an agent, the wires show what it computes."""
        if self._editor:
            player = self._window.playing.player
            is_ours = player.state != "playing" and not (player.moment and player.moment.agent)
            light(self._editor.canvas, self.study.running, self.study.values if is_ours else {})


def _status(study: Study) -> tuple[str, str]:
    if study.errors:
        lead = "The numbers are from before an error" if study.good else "The graph can't run"
        return f"{lead}. {_said(study.errors)}", "error"
    if study.fault:
        return f"These inputs give no result. {study.fault}", "error"
    if study.good and study.good.unit.diagnostics:
        return _said(study.good.unit.diagnostics), "warning"
    return (
        "Drag a term or one of its points. Double click to add a term. Right click for more.",
        "dim",
    )


def _said(faults: list[Diagnostic]) -> str:
    first, more = faults[0], f" ({len(faults) - 1} more in Problems)" * (len(faults) > 1)
    return f"{first.node}: {first.message}{more}" if first.node else first.message + more


def _button(text: str, run: Callable[[], object]) -> QToolButton:
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setText(text)
    button.setIcon(icon("add", theme.ACCENT))
    button.clicked.connect(lambda: run())
    return button


def _titled(title: str, content: QWidget, *tools: QWidget) -> QWidget:
    heading = label(title, "dim")
    heading.setMinimumHeight(26)
    bar = QHBoxLayout()
    bar.setContentsMargins(10, 0, 4, 0)
    bar.addWidget(heading, 1)
    for tool in tools:
        bar.addWidget(tool)
    column = QVBoxLayout(section := QWidget())
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    column.addLayout(bar)
    column.addWidget(content, 1)
    return section
