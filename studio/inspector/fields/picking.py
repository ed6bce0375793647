"""Values that are picked: ticks, choices, and the names of things in the project."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QMenu, QToolButton

from ....compiler.expressions.conversions import choices_of
from ....graphs.model import items_of
from ....nodes.port_types import BOOL
from ....nodes.ports import Port
from ...plain_text import caption
from .base import MIXED, Field
from .text import TextField

MAX_MENU_ITEMS = 200  # typing finds the rest
_LARGE_FAMILY = 12


class BoolField(Field):
    """A tick box."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return port.type == BOOL and (value is None or isinstance(value, bool))

    def build(self) -> None:
        self.box = QCheckBox()
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.row.addWidget(self.box)
        self.setFocusProxy(self.box)

    def show_value(self, value: Any) -> None:
        self.box.setTristate(False)
        self.box.setCheckState(Qt.CheckState.Checked if value else Qt.CheckState.Unchecked)
        self.box.setText("")

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        self.box.setCheckState(Qt.CheckState.PartiallyChecked)
        self.box.setText(MIXED)


class ChoiceField(Field):
    """One of a `Literal`'s texts, or of an enum's members."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        choices = list(choices_of(port.type))
        return bool(choices) and (value is None or value in choices)

    def build(self) -> None:
        self.choices = QComboBox()
        self.choices.setMinimumWidth(40)
        self.choices.addItems(list(choices_of(self.port.type)))
        self.choices.textActivated.connect(lambda text: self.edited.emit(text))
        self.row.addWidget(self.choices)
        self.setFocusProxy(self.choices)

    def show_value(self, value: Any) -> None:
        self.choices.setPlaceholderText("")
        self.choices.setCurrentIndex(self.choices.findText(value or ""))

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        self.choices.setPlaceholderText(MIXED)
        self.choices.setCurrentIndex(-1)


class PickField(TextField):
    """Text that names something. It completes as it is typed, and its button lists the names."""

    def build(self) -> None:
        super().build()
        self.menu = QMenu(self)
        if self._entry.names is None:
            return
        self._model = QStringListModel(self)
        completer = QCompleter(self._model, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.line.setCompleter(completer)
        self.line.installEventFilter(self)
        completer.activated.connect(lambda: self.line.editingFinished.emit())
        self.menu.aboutToShow.connect(self._fill_menu)
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText("▾")
        button.setToolTip("Pick")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setMenu(self.menu)
        self.row.addWidget(button)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The names are looked for only when they are wanted, since that reads the project."""
        if event.type() == QEvent.Type.FocusIn and not self.line.isModified():
            self._model.setStringList(self._names())
        return False

    def _names(self) -> list[str]:
        return list(self._entry.names()) if self._entry.names else []

    def _fill_menu(self) -> None:
        self.menu.clear()
        for inner in self.menu.findChildren(QMenu):
            inner.deleteLater()
        self._list(self.menu, self._names(), self.edited.emit)
        if self.menu.isEmpty():
            self.menu.addAction("The project has none yet").setEnabled(False)

    def _list(self, menu: QMenu, names: list[str], pick: Callable[[str], object]) -> None:
        """A large family of events, such as `input.press`, has a menu of its own."""
        is_dotted = self.port.refers == "event"
        sizes = Counter(name.rpartition(".")[0] for name in names if is_dotted and "." in name)
        families: dict[str, QMenu] = {}
        for name in names:
            family = name if sizes[name] > _LARGE_FAMILY else name.rpartition(".")[0]
            if sizes[family] > _LARGE_FAMILY and family not in families:
                families[family] = menu.addMenu(caption(family))
            if len((home := families.get(family, menu)).actions()) < MAX_MENU_ITEMS:
                home.addAction(caption(name), lambda name=name: pick(name))


class NamesField(PickField):
    """One name, or a list of them with commas between."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        names = value if isinstance(value, list) else [] if value is None else [value]
        return all(isinstance(n, str) and re.fullmatch(r"[^,\s]([^,\n]*[^,\s])?", n) for n in names)

    def text_of(self, value: Any) -> str:
        return ", ".join(value) if isinstance(value, list) else value or ""

    def parse(self, text: str) -> Any:
        names = [name.strip() for name in text.split(",") if name.strip()]
        return names if len(names) > 1 else next(iter(names), None)

    def _fill_menu(self) -> None:
        super()._fill_menu()
        chosen = [name for _, name in items_of(self.parse(self.line.text()), ())]
        if chosen and (others := [name for name in self._names() if name not in chosen]):
            self.menu.addSeparator()
            more = self.menu.addMenu("Add Another")
            self._list(more, others, lambda name: self.edited.emit([*chosen, name]))
