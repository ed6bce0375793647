"""Makes commands into menus, a toolbar and shortcuts."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QToolBar, QWidget

from . import theme
from .commands import Command
from .icons import icon

ORDER = ("File", "Edit", "Node", "Script", "View", "Game", "Help")


class Menus(QObject):
    """`actions` has each command's action, by its name."""

    def __init__(self, window: QMainWindow, canvases: QWidget, commands: Iterable[Command]) -> None:
        super().__init__(window)
        self._window = window
        self._commands = list(commands)
        self.menus: dict[str, QMenu] = {}
        self.actions: dict[str, QAction] = {}
        self.toolbar = QToolBar("Game", movable=False)
        self.toolbar.setIconSize(QSize(14, 14))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in ORDER:
            self.menus[name] = window.menuBar().addMenu(f"&{name}")
            self.menus[name].aboutToShow.connect(self.refresh)
        for command in self._commands:
            action = self._add(command)
            if command.on_canvas:
                action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                canvases.addAction(action)

    def refresh(self) -> None:
        """Enables what can be done now."""
        for command in self._commands:
            self.actions[command.name].setEnabled(bool(command.enabled()))

    def _add(self, command: Command) -> QAction:
        menu = self.menus[command.menu]
        if command.starts_group:
            menu.addSeparator()
        action = self.actions[command.name] = menu.addAction(command.name)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.triggered.connect(lambda: self._run(command))
        if command.icon:
            action.setIcon(
                icon(command.icon, theme.ACTIVE if command.icon == "play" else theme.TEXT)
            )
            action.setToolTip(f"{command.name} ({command.keys[0]})")
            self.toolbar.addAction(action)
        return action

    def _run(self, command: Command) -> None:
        enter_typing(self._window)
        command.run()


def enter_typing(window: QWidget) -> None:
    """Enters a value that is half typed, so that saving or playing includes it."""
    if isinstance(line := window.focusWidget(), QLineEdit) and line.isModified():
        line.editingFinished.emit()
