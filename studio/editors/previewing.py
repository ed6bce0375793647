"""What the previews that run a graph in a child process share: builds, a clock and its bar."""

import time
from typing import TYPE_CHECKING, Any, ClassVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from ..docks import Visibility
from ..graph_editor import GraphEditor
from ..icons import icon, icon_button
from ..play.building import Build, Shelf
from .material.painter import Order, Painter
from .material.staging import Staging
from .scene.bar import button

if TYPE_CHECKING:
    from ..window import StudioWindow

_WAKING = QEvent.Type.WindowStateChange, QEvent.Type.Show
_SPEEDS = {"Full speed": 1.0, "Half speed": 0.5, "Quarter speed": 0.25, "Tenth speed": 0.1}


class _Painter(Painter):
    def substance(self, order: Order) -> object:
        return order["load"], order["assets"], order["take"]


class RunningPreview(QObject):
    """Orders have a `load` and a `take`. After a change to what they hold, call `wake`."""

    CHILD: ClassVar[str]  # the module of its process

    changed = Signal()

    def __init__(self, window: "StudioWindow", parent: QObject) -> None:
        super().__init__(parent)
        self._window, self._project = window, window.project
        self.editor: GraphEditor | None = None
        self.source = ""  # of the graph in front
        self.staging: Staging | None = None  # while the picture is in sight
        self.speed = 1.0  # 0 is paused
        self.picture: QImage | None = None
        self.answer: dict[str, Any] = {}
        self._failure = self._fault = ""  # the compiler's, and the child's
        self._shelf: Shelf | None = None
        self._time, self._read_at = 0.0, time.monotonic()
        self.painter = _Painter(self, self._order)
        self.painter.MODULE = self.CHILD
        self.painter.painted.connect(self._hear)
        self.painter.failed.connect(self._fail)
        self.painter.logged.connect(window.log.add)
        self._project.changed.connect(self.follow)
        window.tabs.shown.connect(self._follow_tab)
        window.installEventFilter(self)

    @property
    def fault(self) -> str:
        """Why what runs isn't the graph as it stands."""
        return self._failure or self._fault

    @property
    def note(self) -> str:
        """What to write over the picture."""
        note = self.fault + "\nThis is the last good version." * bool(self.fault and self.picture)
        return note or "Starting…" * (not self.picture)

    def follow(self) -> None:
        """Turns to the graph in front, as it now stands."""
        raise NotImplementedError

    def restart(self) -> None:
        """Starts it afresh, with the values as they have been set."""
        raise NotImplementedError

    def wake(self) -> None:
        """Sends what has been set."""
        self.painter.wake()
        self.changed.emit()

    def run_at(self, speed: float) -> None:
        """Slows the clock, or with 0 stops it."""
        self._now()
        self.speed = speed
        self.wake()

    def step(self) -> None:
        """Lets a tick's time pass."""
        self._time += 1 / 60
        self.wake()

    def close(self) -> None:
        """Ends the process."""
        self.editor = None
        self.painter.stop()
        if self._shelf:
            self._shelf.close()
        self._shelf = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _WAKING:
            self.painter.wake()
        return False

    def _order(self) -> Order | None:
        raise NotImplementedError

    def _hear(self, order: Order, images: dict[str, QImage], answer: dict[str, Any]) -> None:
        raise NotImplementedError

    @property
    def _is_in_front(self) -> bool:
        editor, window = self.editor, self._window
        is_shown = editor is not None and editor is window.tabs.editor and editor.isVisible()
        return is_shown and not window.isMinimized()

    def _follow_tab(self) -> None:
        if self._window.tabs.editor is not self.editor:
            self.follow()

    def _shelve(self, build: Build) -> dict[str, Any]:
        """Gives an order's `load`. Raises `OSError`."""
        self._shelf = self._shelf or Shelf()
        return {"folder": self._shelf.put(build), "root": str(build.root), "stamp": build.stamp}

    def _now(self) -> float:
        last, self._read_at = self._read_at, time.monotonic()
        self._time += (self._read_at - last) * self.speed
        return self._time

    def _mark(self, fault: Any) -> None:
        """Puts the child's fault, if any, on its node."""
        assert self.editor
        nodes, self._fault = fault or ({}, "")
        graph, node = self.editor.document.graph, nodes.get(self.source, "")
        message = self._fault.removeprefix(f"{self.source}: node {node!r}: ")
        faults = [graph.toml.diagnostic(("nodes", node), message)] if node in graph.nodes else []
        self._project.set_preview_faults(graph.path, faults)

    def _fail(self, why: str) -> None:
        self._fault = why
        self.changed.emit()


class PreviewPanel(QWidget):
    """A tool whose preview draws only while it can be seen, and ends with it."""

    def _show_preview(self, window: "StudioWindow", preview: RunningPreview) -> None:
        self._running = preview
        self._dock = Visibility(self)
        self._dock.follow(window.tools.dock)
        self._dock.is_seen = True
        self._dock.changed.connect(self._stage)

    @property
    def _is_seen(self) -> bool:
        return self.isVisible() and self._dock.is_seen

    def _stage(self) -> None:
        """Tells the preview what to draw, or that it is out of sight."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._stage()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stage()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._running.close()


class Transport(QHBoxLayout):
    """A bar that works a preview's clock. More can be added to its end."""

    def __init__(self, preview: RunningPreview) -> None:
        super().__init__()
        self._preview = preview
        self.pause, self.speed = button("", "Stop the clock", self._set_speed), QComboBox()
        self.step, self.restart = icon_button("step"), icon_button("restart")
        self.widgets: tuple[QWidget, ...] = self.pause, self.step, self.restart, self.speed
        self.pause.setIcon(icon("pause"))
        self.step.setToolTip("Run one tick")
        self.restart.setToolTip("Start again")
        self.speed.addItems(list(_SPEEDS))
        self.speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContentsMargins(4, 3, 4, 3)
        self.setSpacing(4)
        for each in self.widgets:
            self.addWidget(each)
        self.addSpacing(8)
        self.speed.activated.connect(self._set_speed)
        self.step.clicked.connect(self._step)
        self.restart.clicked.connect(preview.restart)

    def hold(self) -> None:
        """Stops the clock."""
        self.pause.setChecked(True)
        self._set_speed()

    def _set_speed(self) -> None:
        self._preview.run_at(_SPEEDS[self.speed.currentText()] * (not self.pause.isChecked()))

    def _step(self) -> None:
        self.hold()
        self._preview.step()
