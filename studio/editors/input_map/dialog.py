"""A row for each action, with its bindings. A key is bound by pressing it."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ....graphs import EditError, GraphError
from ....runtime.input.bindings import _COMPOSITES, _WAYS
from ....runtime.input.controls import KEYS, SHAPES
from ...icons import icon_button
from ...plain_text import caption, label, set_look
from ...play.controls import _BUTTONS, _KEYS
from .working import WorkingMap, text_of

_HELP = "Click a binding to remove it. Nothing changes until you save."
_PRESSES = {"button": "Press a key", "axis": "Press two keys", "vector": "Press four keys"}
_GROUPS = {
    "Ready-made": list(_COMPOSITES),
    "Mouse": [name for name in SHAPES if name.startswith("mouse")],
    "Gamepad": [name for name in SHAPES if name.startswith("pad")],
    "Keyboard": [name for name in KEYS if len(name) > 1],
}


class InputMapDialog(QDialog):
    """It stays open, and says why, for as long as `save` refuses."""

    def __init__(
        self, parent: QWidget, working: WorkingMap, save: Callable[[WorkingMap], object]
    ) -> None:
        super().__init__(parent)
        self.working, self._save = working, save
        self.menus: dict[str, QMenu] = {}  # of each action's Bind button
        self._awaited: tuple[str, Sequence[str], list[str]] | None = None
        self.setWindowTitle("Input Map")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.resize(720, 440)
        self._area = QScrollArea(widgetResizable=True)
        self.name = QLineEdit(placeholderText="A new action's name, and Enter")
        self.message = label(_HELP, "dim", wrap=True)
        buttons = QDialogButtonBox()
        buttons.addButton("Save", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.save)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        for widget in (label("Input Map", "heading"), self._area, self.name, self.message, buttons):
            column.addWidget(widget)
        for each in (self, self.name):
            each.installEventFilter(self)
        self._fill()
        self.open()
        self.name.setFocus()

    def save(self) -> None:
        """Writes the file, and closes."""
        if self._attempt(lambda: self._save(self.working)):
            self.accept()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While a press is awaited it has every key and button, Tab and Enter too."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            control = "" if event.isAutoRepeat() else _KEYS.get(event.key())
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            control = _BUTTONS.get(event.button())
        else:
            return False
        if self._awaited is None:
            if control == "enter":  # which must not also save
                self._add()
            return control == "enter"
        if control == "escape":
            self._stop_waiting()
        else:
            self._take(control)
        return True

    def _attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except (EditError, GraphError) as error:
            self._say(str(error), "error")
            return False
        self._say(_HELP, "dim")
        self._fill()
        return True

    def _say(self, text: str, look: str) -> None:
        self.message.setText(text)
        set_look(self.message, look)

    def _add(self) -> None:
        name = self.name.text().strip()
        if name and self._attempt(lambda: self.working.add(name)):
            self.name.clear()
            self._await(name, ())

    def _await(self, action: str, ways: Sequence[str], pressed: Sequence[str] = ()) -> None:
        self._awaited = action, ways, list(pressed)
        way = f" {ways[len(pressed)]}" if ways else ""
        self._say(f"Press the key or mouse button for {action}{way}. Escape binds none.", "heading")
        self._area.setEnabled(False)
        self._area.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocus()

    def _stop_waiting(self) -> None:
        self._awaited = None
        self._area.setEnabled(True)
        self._area.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        self._say(_HELP, "dim")

    def _take(self, control: str | None) -> None:
        if not (control and self._awaited):
            return
        action, ways, pressed = self._awaited
        if len(pressed) + 1 < len(ways):
            self._await(action, ways, [*pressed, control])
            return
        self._stop_waiting()
        self._bind(action, dict(zip(ways, [*pressed, control], strict=True)) if ways else control)
        self.name.setFocus()

    def _bind(self, action: str, binding: Any) -> None:
        self._attempt(lambda: self.working.bind(action, binding))

    def _fill(self) -> None:
        rows, self.menus = QWidget(), {}
        grid = QGridLayout(rows)
        grid.setColumnStretch(2, 1)
        grid.setHorizontalSpacing(12)
        for row, name in enumerate(self.working.actions):
            shape, fault = self.working.summary(name)
            remove = icon_button("close")
            remove.setToolTip("Remove the action")
            remove.clicked.connect(lambda *_, n=name: self._change(self.working.actions.pop, n))
            grid.addWidget(label(name), row, 0)
            grid.addWidget(
                label(fault, "error", wrap=True) if fault else label(shape, "dim"), row, 1
            )
            grid.addLayout(self._bindings_of(name, rows), row, 2)
            heard = QCheckBox("In menus")
            heard.setChecked(self.working.is_in_menus(name))
            heard.setToolTip("The game hears it under a modal screen too, as it must a pause key")
            heard.toggled.connect(lambda on, n=name: self.working.set_in_menus(n, on))
            grid.addWidget(heard, row, 3)
            grid.addWidget(remove, row, 4)
        grid.setRowStretch(len(self.working.actions), 1)
        if former := self._area.takeWidget():
            former.deleteLater()  # one of its buttons may be the one that is running
        self._area.setWidget(rows)

    def _change(self, change: Callable[..., object], *arguments: Any) -> None:
        self._attempt(lambda: change(*arguments))

    def _bindings_of(self, name: str, parent: QWidget) -> QHBoxLayout:
        line = QHBoxLayout()
        line.setSpacing(4)
        for index, binding in enumerate(self.working.bindings(name)):
            chip = QPushButton(caption(text_of(binding)), autoDefault=False)
            chip.clicked.connect(lambda *_, at=index: self._change(self.working.unbind, name, at))
            line.addWidget(chip)
        menu = self.menus[name] = QMenu(parent)
        menu.aboutToShow.connect(lambda: self._fill_menu(menu, name))
        bind = QPushButton("Bind", autoDefault=False)
        bind.setMenu(menu)
        line.addStretch()
        line.addWidget(bind)
        return line

    def _fill_menu(self, menu: QMenu, name: str) -> None:
        """An action that has no bindings and no type can still become any."""
        shape = self.working.summary(name)[0] if self.working.actions[name] else ""
        menu.clear()
        for each, ways in _WAYS.items():
            if shape in ("", each):
                menu.addAction(f"{_PRESSES[each]}…", lambda ways=ways: self._await(name, ways))
        menu.addSeparator()
        for title, controls in _GROUPS.items():
            if fitting := [each for each in controls if shape in ("", SHAPES.get(each, "vector"))]:
                inner = menu.addMenu(title)
                for control in fitting:
                    inner.addAction(control, lambda control=control: self._bind(name, control))
