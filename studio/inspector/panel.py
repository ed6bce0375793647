"""The inspector's dock: it follows the selection of the graph in front."""

from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from ...graphs.model import BOUNDARIES
from ..editors.terrain.relief_view import ReliefView, relief_port
from ..graph_editor import GraphEditor
from ..plain_text import label
from ..tabs import Tabs
from .dragging import Drag
from .form_area import FormArea
from .graph_form import graph_rows, section_rows
from .node_form import Requests, node_rows, shared_rows
from .rows import Entry, Key, Note, Row
from .transitions import selected_transition_rows
from .widgets import Widgets


class Inspector(QWidget):
    """A form, over the faults of what it shows."""

    rename_requested = Signal(str, str, str)  # a section or "nodes", the old name, the new
    expose_requested = Signal(str, str, bool)  # a node, its port, whether that is an output

    def __init__(self, tabs: Tabs) -> None:
        super().__init__(autoFillBackground=True)
        self._tabs = tabs
        self._subject: tuple[GraphEditor | None, list[str], object] = None, [], None
        self._as_toml: set[Key] = set()
        self._requests = Requests(self.rename_requested.emit, self.expose_requested.emit)
        self._widgets = Widgets()
        self._writing: Key | None = None
        self._drag: Drag | None = None
        self._scroll = FormArea(self._widgets)
        self.form = self._scroll.form
        self.message = label(look="error", wrap=True)
        self.message.setMargin(10)
        self.warning = label(look="warning", wrap=True)
        self.warning.setMargin(10)
        self.warning.hide()
        self.relief = ReliefView()
        self.relief.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.relief)
        column.addWidget(self._scroll, 1)
        column.addWidget(self.warning)
        column.addWidget(self.message)
        tabs.shown.connect(self._refresh)
        tabs.refused.connect(self._refuse)

    def start_renaming(self) -> None:
        """Puts the cursor in the selected node's name."""
        self.type_in(("rename",))

    def type_in(self, key: Key) -> None:
        """Puts the cursor in a row."""
        if (field := self.form.fields.get(key)) and (line := field.findChild(QLineEdit)):
            line.setFocus()
            line.selectAll()
            QTimer.singleShot(0, line, lambda: self._scroll.ensureWidgetVisible(line))  # laid out

    def _refresh(self) -> None:
        editor = self._tabs.editor
        names = (
            [n for n in editor.canvas.selection() if n in editor.diagram.boxes] if editor else []
        )
        transition = editor.canvas.selected_transition if editor else None
        is_same = (editor, names, transition) == self._subject
        if not is_same:
            self._subject, self._as_toml = (editor, names, transition), set()
        if editor:
            self._widgets.refresh(editor.project.python.widgets)
        rows: list[Row] = _rows(editor, names, self._requests) if editor else [self._note()]
        if is_same and self.form.can_show(rows, self._as_toml):
            self.form.show_values(rows)
        else:
            self._replace(rows, keep_place=is_same)
        if self._widgets.faults and not self.form.can_show(rows, self._as_toml):  # one just broke
            self._replace(rows, keep_place=is_same)
        port = relief_port(editor, names[0]) if editor and len(names) == 1 else None
        self.relief.setVisible(bool(port))
        if editor and port:
            self.relief.show_node(editor, names[0], port)
        faults = editor.diagram.boxes[names[0]].faults if editor and len(names) == 1 else ()
        if editor and transition and (arrow := editor.canvas.selected_arrow()):
            faults = arrow.faults
        errors = [fault.message for fault in faults if fault.severity == "error"][:3]
        warnings = [fault.message for fault in faults if fault.severity != "error"]
        self.warning.setText("\n".join([*self._widgets.faults, *warnings[: 3 - len(errors)]]))
        self.warning.setVisible(bool(self.warning.text()))
        self._say("\n".join(errors))

    def _replace(self, rows: list[Row], *, keep_place: bool) -> None:
        old = self.form
        if drag := self._end_drag():
            drag.abandon()
        focus = self.window().focusWidget()
        focused = next((k for k, f in old.fields.items() if focus and f.isAncestorOf(focus)), None)
        scrolled = self._scroll.verticalScrollBar().value() if keep_place else 0
        for field in old.fields.values():
            field.blockSignals(True)  # what it would write to may be gone
        if focused and self._tabs.editor:
            self._tabs.editor.setFocus()
        form = self.form = self._scroll.replace(rows, self._as_toml)
        self._scroll.verticalScrollBar().setValue(scrolled)
        form.edited.connect(self._write)
        form.dragged.connect(self._follow_drag)
        form.cancelled.connect(self._cancel_drag)
        form.toml_requested.connect(self._type_as_toml)
        form.typing_requested.connect(self.type_in)
        if keep_place and focused in form.fields:
            form.fields[focused].setFocus()

    def _write(self, entry: Entry, value: Any) -> None:
        drag = self._end_drag()
        if drag and drag.entry.key == entry.key:
            drag.drop(value)
            return
        if drag:
            drag.abandon()
        self._writing = entry.key
        try:
            entry.write(value)
        finally:
            self._writing = None

    def _refuse(self, reason: str) -> None:
        if self._writing and self._writing in self.form.fields:
            self.form.refuse(self._writing, reason)
        else:
            self._say(reason)

    def _note(self) -> Note:
        if self._tabs.script_editor:
            return Note("A script has nothing to inspect.")
        if self._tabs.map_editor:
            return Note("A map's place and size are on its scene.path_map node.")
        return Note("Open a graph from the project.")

    def _follow_drag(self, entry: Entry, value: Any) -> None:
        if self._drag is None and (editor := self._subject[0]):
            self._drag = Drag(editor, entry, self)
        if self._drag:
            self._drag.move(value)

    def _cancel_drag(self) -> None:
        if drag := self._end_drag():
            drag.cancel()

    def _end_drag(self) -> Drag | None:
        drag, self._drag = self._drag, None
        if drag:
            drag.deleteLater()
        return drag

    def _type_as_toml(self, key: Key) -> None:
        self._as_toml.add(key)
        self._refresh()
        self.form.fields[key].setFocus()

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))


def _rows(editor: GraphEditor, names: list[str], requests: Requests) -> list[Row]:
    if transition := editor.canvas.selected_transition:
        return list(selected_transition_rows(editor, *transition))
    boxes = [editor.diagram.boxes[name] for name in names if name not in BOUNDARIES]
    boxes = list(map(editor.page.inspected, boxes)) if editor.page else boxes
    if len(boxes) > 1:
        rows = list(shared_rows(editor, boxes, requests))
    elif boxes:
        rows = list(node_rows(editor, boxes[0], requests))
    elif len(names) == 1:
        return list(section_rows(editor, names[0], requests))
    else:
        rows = list(graph_rows(editor, requests))
    if editor.document.graph.kind != "screen":
        return rows
    from ..editors.screen.forms import screen_rows, widget_rows

    return widget_rows(editor, boxes, rows) if boxes else screen_rows(editor, rows)
