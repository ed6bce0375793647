"""The tools of some kinds of graph, and the dock that shows the one for the graph in front.

A tool is a widget, made when a graph of its kind first comes to the front. It follows
`window.tabs.shown` while it is visible, and is closed with the window, to end what it has started.
While its `history` is not None, that takes Undo and Redo in place of the graph.
"""

import importlib
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from ..docks import SetAside, make_docks, room_of
from ..kind_titles import kind_title

if TYPE_CHECKING:
    from ..window import StudioWindow

# Each kind's tool: a module under `editors`, and its class, which is called with the window.
TOOLS: dict[str, tuple[str, str]] = {
    "network": ("network.panel", "NetworkPanel"),
    "fuzzy": ("fuzzy.panel", "FuzzyPanel"),
    "physics": ("physics.panel", "PhysicsPanel"),
    "material": ("material.panel", "MaterialPanel"),
    "animation": ("animation.panel", "AnimationPanel"),
    "audio": ("audio.panel", "AudioPanel"),
    "particles": ("particles.panel", "ParticlesPanel"),
    "bake": ("bake.panel", "BakePanel"),
}

_BESIDE = "Generated Code"
_IDLE = ("Viewport", "Try")
_HEIGHT = 0.5  # of the window's, unless the tool has a `share` of its own


class Tools(QObject):
    """While a tool is up, it has the room of the Viewport and Try, unless they are in use."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self.panels: dict[str, QWidget] = {}  # by kind
        self._stack = QStackedWidget()
        self.dock = make_docks(window, {"Tool": self._stack}, {})["Tool"]
        self.dock.hide()
        self.action = self.dock.toggleViewAction()  # for the menu, while there is a tool
        self.action.setVisible(False)
        self._kind = ""
        self._aside: SetAside | None = None
        self._height = 0
        window.tabs.shown.connect(self.follow)

    @property
    def panel(self) -> QWidget | None:
        """The tool of the graph in front."""
        return self.panels.get(self._kind)

    @property
    def history(self) -> Any:
        """What the tool has for Undo and Redo to act on, if anything."""
        return getattr(self.panel, "history", None)

    def follow(self) -> None:
        """Brings the tool of the graph in front, or takes the dock away."""
        editor = self._window.tabs.editor
        kind = editor.document.graph.kind if editor else ""
        if kind not in TOOLS:
            self.put_away()
        elif kind != self._kind:
            if kind not in self.panels:
                module, name = TOOLS[kind]
                tool = getattr(importlib.import_module(f".{module}", __package__), name)
                self.panels[kind] = tool(self._window)
                self._stack.addWidget(self.panels[kind])
            was_away, self._kind = not self._kind, kind
            self._stack.setCurrentWidget(self.panels[kind])
            self.dock.setWindowTitle(kind_title(kind))
            self.action.setVisible(True)
            if was_away:
                self._make_room()
            self.reveal()

    def reveal(self) -> None:
        """Shows the dock again, if it has been closed or is behind another."""
        if self._kind:
            self.dock.show()
            self.dock.raise_()

    def put_away(self) -> None:
        """Leaves the other docks as they were before a tool came."""
        if not self._kind:
            return
        window, self._kind = self._window, ""
        if self.dock.isVisible():
            self._height = room_of(window, self.dock)[1]
        self.dock.hide()  # or a saved arrangement would bring it back, empty
        window.removeDockWidget(self.dock)
        self.action.setVisible(False)
        if self._aside:
            self._aside.bring_back()

    def close(self) -> None:
        """Call it as the window closes, before its arrangement is noted."""
        self.put_away()
        for panel in self.panels.values():
            panel.close()

    def _make_room(self) -> None:
        window, docks = self._window, self._window.docks
        area = window.dockWidgetArea(docks[_BESIDE])
        near = [each for each in docks.values() if window.dockWidgetArea(each) == area]
        player = window.playing.player
        is_in_use = player.layers or window.debugging.is_on
        is_idle = player.state == "stopped" or (player.state == "paused" and not is_in_use)
        idle = [docks[title] for title in _IDLE if is_idle]
        self._aside = SetAside(window, near, idle)
        window.removeDockWidget(self.dock)  # a restored arrangement has given it a tab already
        window.tabifyDockWidget(docks[_BESIDE], self.dock)
        self.dock.show()
        height = self._height or round(window.height() * getattr(self.panel, "share", _HEIGHT))
        window.resizeDocks([self.dock], [height], Qt.Orientation.Vertical)
