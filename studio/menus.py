"""Makes commands into menus, a toolbar and shortcuts."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QToolBar, QWidget

from . import remembered, theme
from .commands import Command
from .icons import icon
from .inspector.fields import FuzzyRulesField
from .plain_text import caption
from .quick_pick import Pick

if TYPE_CHECKING:
    from .window import StudioWindow

ORDER = ("File", "Edit", "Node", "Scene", "Screen", "Animation", "Script", "View", "Game")
ORDER += ("Debug", "Help")


class Menus(QObject):
    """`actions` has each command's action, by its name."""

    def __init__(
        self, window: "StudioWindow", canvases: QWidget, commands: Iterable[Command]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._commands = sorted(commands, key=lambda command: ORDER.index(command.menu))
        self.menus: dict[str, QMenu] = {}
        self.actions: dict[str, QAction] = {}
        self.of_timelines: list[QAction] = []  # for each timeline to add to itself
        self.toolbar = QToolBar("Game", movable=False)
        self.toolbar.setIconSize(QSize(16, 16))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in ORDER:
            self.menus[name] = window.menuBar().addMenu(f"&{name}")
            self.menus[name].aboutToShow.connect(self.refresh)
        for command in self._commands:
            action = self._add(command)
            if command.on_canvas or command.on_timeline:
                action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                (canvases.addAction if command.on_canvas else self.of_timelines.append)(action)

    def refresh(self) -> None:
        """Enables what can be done now."""
        for command in self._commands:
            self.actions[command.name].setEnabled(bool(command.enabled()))

    def picks(self, *, enabled_only: bool) -> list[Pick]:
        """The commands, as rows of the command palette."""
        self.refresh()
        picks, native = [], QKeySequence.SequenceFormat.NativeText
        for command in self._commands:
            if (action := self.actions[command.name]).isEnabled() or not enabled_only:
                keys = QKeySequence.listToString(action.shortcuts(), native)
                picks.append(Pick(command.name, command.menu, action.trigger, keys))
        return picks

    def add_recent(self, after: str, open_path: Callable[[Path], object]) -> None:
        """Adds the list of recent projects to the File menu, after a command."""
        recent, items = QMenu("Open Recent", self.menus["File"]), self.menus["File"].actions()
        self.menus["Open Recent"] = recent
        self.menus["File"].insertMenu(items[items.index(self.actions[after]) + 1], recent)

        def fill() -> None:
            recent.clear()
            for path in remembered.recent_paths():
                action = recent.addAction(caption(str(path)))
                action.triggered.connect(lambda _=False, path=path: open_path(path))

        recent.aboutToShow.connect(fill)

    def fold(self, menu: str, title: str, *beginnings: str) -> None:
        """Moves the commands whose names begin so into a submenu, for a small screen's sake."""
        outer = self.menus[menu]
        actions = [each for each in outer.actions() if each.text().startswith(beginnings)]
        outer.insertMenu(actions[0], inner := QMenu(title, outer))
        for action in actions:
            outer.removeAction(action)
            inner.addAction(action)

    def _add(self, command: Command) -> QAction:
        menu = self.menus[command.menu]
        if command.starts_group:
            menu.addSeparator()
        action = self.actions[command.name] = menu.addAction(command.name)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: self._run(command))
        if command.icon:
            action.setIcon(
                icon(command.icon, theme.ACTIVE if command.icon == "play" else theme.TEXT)
            )
            action.setIconVisibleInMenu(False)
            action.setToolTip(f"{command.name} ({command.keys[0]})")
            self.toolbar.addAction(action)
        return action

    def _run(self, command: Command) -> None:
        enter_typing(self._window)
        if command.menu in ("Game", "Debug"):
            self._window.clips.catch_up()
        command.run()


def enter_typing(window: "StudioWindow") -> None:
    """Enters a value that is half typed, so that saving or playing includes it."""
    if isinstance(line := window.focusWidget(), QLineEdit) and line.isModified():
        line.editingFinished.emit()
    window.shader.enter_typing()
    for field in list(window.inspector.form.fields.values()):
        if isinstance(field, FuzzyRulesField):
            field.enter_typing()
