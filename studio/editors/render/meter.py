"""Has the game measure its view, and shows the readings in the Meter dock and on the nodes."""

import base64
import functools
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from ....runtime.render.meter import Reading
from ...canvas.node_item import READABLE
from ...docks import make_docks
from ...graph_editor import GraphEditor
from ...play.flattened import uses_of, way_to
from .meter_panel import MeterPanel
from .meter_wording import mark_of
from .preview import Preview

if TYPE_CHECKING:
    from ...window import StudioWindow

LAYER = "meter"
SECONDS = 1.5  # of timing, after the rounds that every reading needs
_HEIGHT, _ABOVE = 0.27, 0.3  # of the window's: the dock's, and that of those over the tabs
_NO_PICTURE = np.zeros((0, 0, 3), np.uint8)  # they stay in the game's process until one is wanted
_LOCKED = "To change this built-in graph, select its node in your pipeline and Expand Subgraph."
_NO_STEPS = (
    "No node of this pipeline culls or simplifies. Add wirework:tiers/visibility.graph.toml, "
    "and wire it to an output `objects`."
)


class Meter(QObject):
    """The game's process does the work, so the window never waits for it."""

    def __init__(self, window: "StudioWindow", preview: Preview) -> None:
        super().__init__(window)
        self._window, self._preview, self._player = window, preview, window.playing.player
        self.dock = make_docks(window, {"Meter": QWidget()}, {})["Meter"]
        self.dock.hide()
        self.readings: dict[str, Reading] = {}
        self.is_measuring = False
        self._serial, self._tick, self._pipeline = 0, 0, ""
        self._is_alone = self._is_stale = False
        self._marked: GraphEditor | None = None
        preview.moved.connect(self._follow_editor)
        self.dock.toggleViewAction().toggled.connect(self._follow_dock)
        self._player.heard.connect(self._hear)
        self._player.state_changed.connect(self._follow_state)

    @functools.cached_property
    def panel(self) -> MeterPanel:
        """Made when its dock first opens, which in most windows it never does."""
        panel = MeterPanel()
        panel.button.clicked.connect(lambda: self.cancel() if self.is_measuring else self.measure())
        panel.picture_wanted.connect(self._ask_for_picture)
        panel.chosen.connect(self._select_node)
        panel.opened.connect(self._open_node)
        self.dock.setWidget(panel)
        return panel

    def measure(self) -> None:
        """Pauses the game, or starts it paused, and measures the view that it has."""
        self._show_dock()
        player, project = self._player, self._window.project.workspace.project
        if player.attached or not (project and project.scene):
            why = "a game that the studio runs" if player.attached else "a project with a scene"
            self.panel.note.show_text(f"The meter needs {why}.", "warning")
            return
        self._window.playing.preview()
        if player.state == "stopped":
            self.panel.note.show_text("The game can't start: see Problems.", "warning")
            return
        player.pause()
        self._serial += 1
        self._is_alone = self.panel.alone.isChecked()
        order = {"serial": self._serial, "alone": self._is_alone, "seconds": SECONDS}
        player.send("measure", order=order)
        self._show_progress(0.0, "Measuring\N{HORIZONTAL ELLIPSIS}")

    def cancel(self) -> None:
        """The last readings stay."""
        if self.is_measuring:
            self._player.send("measure", order=None)
            self._show_progress(None, "Cancelled.")

    def put_away(self) -> None:
        """Takes the dock out of the window's arrangement."""
        self.dock.hide()
        self._window.removeDockWidget(self.dock)

    def _show_dock(self) -> None:
        window, dock = self._window, self.dock
        is_new = window.dockWidgetArea(dock) == Qt.DockWidgetArea.NoDockWidgetArea
        if is_new:
            window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, dock)
        self.panel.show()
        dock.show()
        dock.raise_()
        if is_new:
            sizes = [round(share * window.height()) for share in (_HEIGHT, _ABOVE)]
            window.resizeDocks([dock, window.docks["Viewport"]], sizes, Qt.Orientation.Vertical)

    def _show_progress(self, share: float | None, note: str, look: str = "dim") -> None:
        self.is_measuring = share is not None
        self.panel.show_progress(share)
        self.panel.note.show_text(note, look)

    def _hear(self, message: dict[str, Any]) -> None:
        is_awaited = self.is_measuring and message.get("serial") == self._serial
        match message["is"]:
            case "measuring" if is_awaited:
                self.panel.show_progress(message["share"])
            case "measured" if is_awaited and message["failure"]:
                self._show_progress(None, f"It can't be measured: {message['failure']}", "error")
            case "measured" if is_awaited:
                self._take(message)
            case "meter_picture" if (message["node"], message["which"]) == self.panel.picture:
                data = zlib.decompress(base64.b64decode(message["data"]))
                self.panel.show_picture(np.frombuffer(data, np.uint8).reshape(message["shape"]))
            case "loaded" if not message["failure"]:
                self._outdate("an edit")
            case "frame" if message["tick"] != self._tick:
                self._outdate("the game moved on")

    def _take(self, message: dict[str, Any]) -> None:
        pictures: dict[str, Any] = {"plain": _NO_PICTURE, "simplified": _NO_PICTURE}
        readings = [Reading(**each, **pictures) for each in message["readings"]]
        before = self.readings if message["pipeline"] == self._pipeline else {}
        self.readings = {each.node: each for each in readings}
        self._pipeline, self._tick, self._is_stale = message["pipeline"], self._player.tick, False
        note = "Tick {:,} at {}x{}, {} quality, with the other nodes {}.".format(
            self._tick, *message["size"], message["quality"], "off" if self._is_alone else "on"
        )
        self._show_progress(None, *((note, "dim") if readings else (_NO_STEPS, "warning")))
        self.panel.show_readings(readings, before)
        self._mark()

    def _outdate(self, why: str) -> None:
        if self.readings and not self._is_stale:
            self._is_stale = True
            if not self.is_measuring:
                self.panel.note.show_text(f"From before {why}. Measure again.", "warning")
            self._mark()

    def _ask_for_picture(self) -> None:
        name, which = self.panel.picture
        if name not in self.readings:
            self.panel.show_picture(None, "Select a node to see its pictures.")
        elif which == "difference" and not self.readings[name].loss:
            self.panel.show_picture(None, f"{name} changes no pixel.")
        else:
            self._player.send("meter_picture", node=name, which=which)

    def _follow_state(self, state: str) -> None:
        if state == "playing":
            self.cancel()
        elif state == "stopped" and (self.readings or self.is_measuring):
            self.readings = {}
            self._show_progress(None, "The game has stopped.")
            self.panel.show_readings([], {})
            self._mark()

    def _follow_dock(self, is_open: bool) -> None:
        if is_open:  # also as it was left last time
            self.panel.show()
        else:
            self.cancel()
        self._mark()

    def _follow_editor(self) -> None:
        if (editor := self._preview.editor) is not self._marked:
            if self._marked:
                self._marked.canvas.selected.disconnect(self._select_row)
            if editor:
                editor.canvas.selected.connect(self._select_row)
            self._marked = editor
        self._mark()

    def _here(self) -> dict[str, Reading]:
        """The readings of the graph in front, by its nodes."""
        setting = self._preview.setting
        if self.dock.isHidden() or not setting or setting.pipeline != self._pipeline:
            return {}
        found = {setting.node_of(name): name for name in self.readings}
        named = (node for node in found if setting.prefix + node in self.readings)
        return {node: self.readings[setting.prefix + node] for node in named}

    def _mark(self) -> None:
        if editor := self._preview.editor:
            readings, here = self.readings.values(), self._here().items()
            marks = {node: mark_of(e, readings, is_stale=self._is_stale) for node, e in here}
            editor.canvas.show_marks(LAYER, {**marks})

    def _select_row(self) -> None:
        editor, here = self._preview.editor, self._here()
        if editor and here and not self.panel.table.hasFocus():
            for node in [each for each in editor.canvas.selection() if each in here][:1]:
                self.panel.select(here[node].node)

    def _select_node(self, name: str) -> None:
        editor, setting = self._preview.editor, self._preview.on_view
        if editor and setting and (node := setting.node_of(name)) in editor.diagram.boxes:
            (canvas := editor.canvas).select([node])
            if canvas.zoom < READABLE or not canvas.seen().contains(canvas.mirror.rects[node]):
                editor.go_to(node)

    def _open_node(self, name: str) -> None:
        for unit, node in way_to(name, uses_of(self._window.project.workspace, self._pipeline))[
            -1:
        ]:
            if editor := self._window.tabs.open(unit.path):
                editor.go_to(node)
                if editor.document.lock:
                    self._window.say(_LOCKED)
