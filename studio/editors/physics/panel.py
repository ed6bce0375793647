"""The tool of physics graphs: a 3D view in which their fields and probes are placed."""

import dataclasses
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from ... import theme
from ...graph_editor import GraphEditor
from ...icons import icon
from ..scene import shapes
from ..scene.bar import button
from ..scene.eye import Eye
from ..scene.gizmo import Tool
from ..scene.marks import Lines, marked
from ..scene.view import SceneView
from .homes import AtHome, Home, homes_of

if TYPE_CHECKING:
    from ...window import StudioWindow

_NO_HOME = "Round the origin: no scene attaches it"
_FARTHEST = 30.0  # metres from its object that framing takes in, since a ray may be very long
_ROWS = np.concatenate([shapes.line((x, 0, -10), (x, 0, 10)) for x in range(-10, 11)])
_GRID = Lines(np.concatenate([_ROWS, _ROWS[..., ::-1]]), theme.GRID, in_world=True)
_TOOLS: dict[Qt.Key, Tool] = {Qt.Key.Key_W: "move", Qt.Key.Key_E: "rotate"}
_SIDES = {Qt.Key.Key_1: "Front", Qt.Key.Key_3: "Right", Qt.Key.Key_7: "Top"}


class PhysicsPanel(QWidget):
    """It has one view, which is made anew for another graph or another object."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window = window
        self.view: SceneView | None = None
        self._scene: AtHome | None = None
        self._homes: list[Home] = []
        self._found_from: object = None
        self._choices: dict[object, Home] = {}  # by graph file
        self._eyes: dict[object, Eye] = {}  # by graph file and home
        self._key: object = None  # of the view's
        self.objects = QComboBox()
        self.objects.setToolTip("The object in whose space the graph is shown")
        self.objects.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.objects.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.objects.activated.connect(self._choose)
        self._tool: Tool = "move"
        self._tools = {
            tool: button("", f"{tool.capitalize()} ({key.name[-1]})", partial(self._set, tool))
            for key, tool in _TOOLS.items()
        }
        for tool, each in self._tools.items():
            each.setIcon(icon(tool))
        self._local = button("Local", "The object's own axes, and not the world's", self._set)
        self._snap = button("Snap", "Snap to steps. Ctrl does the opposite in a drag", self._set)
        frame = button("Frame", "Bring the selection into view (F), or all (Home)", self.frame)
        frame.setCheckable(False)
        bar = QHBoxLayout()
        bar.setContentsMargins(4, 3, 4, 3)
        for each in (*self._tools.values(), self._local, self._snap, self.objects, frame):
            bar.addWidget(each, each is self.objects)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addLayout(bar)
        self._column.setAlignment(bar, Qt.AlignmentFlag.AlignTop)
        window.tabs.shown.connect(self._follow)

    @property
    def instance(self) -> str:
        """The chosen graph's path in the game, if that is known and there are others."""
        project = self._window.project
        if not (self._scene and (home := self._scene.home) and project.workspace.project):
            return ""
        is_start = project.unit(home.scene).source == project.workspace.project.scene
        is_front = self._scene.editor is self._window.tabs.editor
        return home.path if is_start and is_front and len(self._homes) > 1 else ""

    def frame(self, *, only_selected: bool = True) -> None:
        """Brings the selected nodes into view, or with none all."""
        if not (self.view and self._scene):
            return
        every = self._scene.own_subjects({})
        chosen = [each for each in every if each.is_selected and only_selected]
        home, scene = self._scene.home, self._scene.arrangement
        centre = scene.origin(home.node) if home and home.node in scene.names else np.zeros(3)
        lines = [line.segments for each in chosen or every for line in marked(each)[0]]
        near = [shapes.box(2, centre)] * (not lines or not chosen)
        points = np.concatenate([*lines, *near]).reshape(-1, 3)
        is_near = np.linalg.norm(points - centre, axis=1) <= _FARTHEST
        self.view.look(self.view.eye.framing(points[is_near] if is_near.any() else points))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The scene editor's keys, for its gizmos and for looking round."""
        view = self.view
        if view and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_F, Qt.Key.Key_Home):
                self.frame(only_selected=event.key() == Qt.Key.Key_F)
            elif event.key() == Qt.Key.Key_5:
                view.look(dataclasses.replace(view.eye, is_flat=not view.eye.is_flat))
            elif event.key() in _TOOLS:
                self._set(_TOOLS[Qt.Key(event.key())])
            elif event.key() in _SIDES:
                view.look_from(_SIDES[Qt.Key(event.key())])
        return False

    def _set(self, tool: Tool | None = None) -> None:
        self._tool = tool or self._tool
        for name, each in self._tools.items():
            each.setChecked(name == self._tool)
        if view := self.view:
            view.tool, view.snaps = self._tool, self._snap.isChecked()
            view.is_local = self._local.isChecked()
            view.update()

    def _choose(self, index: int) -> None:
        if self._scene and self._homes:
            self._choices[self._scene.editor.document.path] = self._homes[index]
            self._found_from = None
            self._follow()

    def _follow(self) -> None:
        editor, project = self._window.tabs.editor, self._window.project
        if editor is None or editor.document.graph.kind != "physics":
            self._drop_view()
            return
        if not self.isVisible() or self._found_from == (editor, project.workspace):
            return
        self._found_from, path = (editor, project.workspace), editor.document.path
        is_same = self._scene is not None and self._scene.editor is editor
        # While a graph has errors, its scenes may not say where they attach it.
        if project.unit(path).code or not is_same:
            self._homes = homes_of(project, path) if self._window.scenes.opens_editor else []
        home = self._choices.get(path)
        home = home if home in self._homes else next(iter(self._homes), None)
        self._list(home)
        if not (self._scene and is_same and self._scene.home == home):
            self._make_view(editor, home)

    def _list(self, home: Home | None) -> None:
        unit = self._window.project.unit
        titles = [f"{each.path}, in {unit(each.scene).source}" for each in self._homes]
        self.objects.clear()
        self.objects.addItems(titles or [_NO_HOME])
        self.objects.setCurrentIndex(self._homes.index(home) if home else 0)
        self.objects.setEnabled(len(titles) > 1)

    def _drop_view(self) -> None:
        if self.view and self._scene:
            self._eyes[self._key] = self.view.eye
            self.view.hide()
            self.view.deleteLater()
            self._scene.deleteLater()
        self.view = self._scene = self._found_from = None

    def _make_view(self, editor: GraphEditor, home: Home | None) -> None:
        found_from = self._found_from
        self._drop_view()
        self._found_from, self._key = found_from, (editor.document.path, home)
        self._scene = AtHome(editor, self._window.scenes.painter, home)
        self._scene.setParent(self)  # so that it outlasts its tab, as the view does
        view = self.view = SceneView(self._scene)
        view.installEventFilter(self)
        view.show_lines("grid", [] if home else [_GRID])
        view.look(self._eyes.get(self._key, view.eye))
        self._set()
        self._column.addWidget(view, 1)
        view.show()
        self._column.activate()
        if self._key not in self._eyes:
            self.frame(only_selected=False)
