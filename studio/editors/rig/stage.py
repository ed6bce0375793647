"""The 3D view of a clip's own tab: its scene, or its model alone."""

import contextlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QKeyEvent, QKeySequence

from ....compiler.kinds.clip.reading import ClipReading
from ....compiler.report import Problem
from ....compiler.workspace import Workspace
from ....graphs import Document, GraphFile
from ...diagram.reading import diagram_of
from ...diagram.values import toml_line
from ...graph_editor import GraphEditor
from ...reusing_workspace import ReusingWorkspace
from ..scene.arrangement import Arrangement, Pending, Survey
from ..scene.edits import SceneChanges
from ..scene.open_scene import OpenScene
from ..scene.painter import Painter
from .booth import Booth
from .tableau import node_at

if TYPE_CHECKING:
    from ...window import StudioWindow
    from ..clip.open_clip import OpenClip

_LONE = "figure"
_LONE_SCENE = f'format = 1\nkind = "scene"\n[nodes.{_LONE}]\ntype = "scene.object"\nmodel = '
_LONE_FILE = "clip_stage.scene.toml"  # which is never written
_PANEL_WIDTH = 220
_ONLY_KEYS = "That can't be keyed. Open the scene to change it."


class ClipScene(OpenScene):
    """Its objects are selected apart from the editor's nodes, which are tracks."""

    def __init__(self, editor: GraphEditor, painter: Painter, clip: "OpenClip") -> None:
        self._clip = clip
        self._subject: tuple[Path | None, str] = None, ""  # a scene, or else a model
        self._lone: tuple[object, Workspace, Arrangement] | None = None
        super().__init__(editor, painter)

    @property
    def path(self) -> Path:
        return self._subject[0] or self.editor.project.root / _LONE_FILE

    def home_of(self, clip: ClipReading) -> str:
        return clip.object if self._subject[0] else _LONE

    def select(self, names: Collection[str]) -> None:
        self.selection = list(names)
        self.changed.emit()

    def write(self, label: str, pending: Pending) -> None:
        self.refused.emit(_ONLY_KEYS)

    def apply(
        self, label: str, change: Callable[[SceneChanges], Any], *, waits: bool = False
    ) -> None:
        self.refused.emit(_ONLY_KEYS)

    def _chosen(self) -> list[str]:
        return [name for name in self.selection if name in self.arrangement.boxes]

    def _workspace(self) -> Workspace:
        return self._lone[1] if self._lone and not self._subject[0] else super()._workspace()

    def _read(self) -> Arrangement:
        is_new = (subject := self._find_subject()) != self._subject or not self._lone
        if is_new:
            self._subject, self._survey = subject, Survey()
        self.advice = "" if any(subject) else "Give it a `scene` or a `model`, in the inspector."
        lone = self._read_lone(subject[1])
        scene = super()._read() if subject[0] else Arrangement(lone.graph, lone.boxes, self._survey)
        if is_new:
            self.arrangement, home = scene, node_at(scene, self.home_of(self._clip.written))
            self.selection = [home] if home else []
        return scene

    def _graph(self) -> GraphFile:
        return self.editor.project.workspace.graph(self.path)

    def _find_subject(self) -> tuple[Path | None, str]:
        workspace, clip, path = (
            self.editor.project.workspace,
            self._clip.written,
            self._clip.document.path,
        )
        with contextlib.suppress(Problem):
            if (
                clip.scene
                and workspace.compile(scene := workspace.find(clip.scene, path)).kind == "scene"
            ):
                return scene, ""
        with contextlib.suppress(Problem):
            return None, clip.model and workspace.asset(clip.model, path)
        return None, ""

    def _read_lone(self, model: str) -> Arrangement:
        """It is compiled again only for another model, or other settings."""
        project = self.editor.project
        if not self._lone or self._lone[0] != (model, project.workspace.common):
            path = project.root / _LONE_FILE
            document = Document(path, f"{_LONE_SCENE}{toml_line(model)}".encode())
            documents = {**project.documents, path: document}
            workspace = ReusingWorkspace(project.opened, documents, project.workspace, debug=True)
            boxes = diagram_of(document.graph, workspace.compile(path), []).boxes
            basis = model, project.workspace.common
            self._lone = basis, workspace, Arrangement(document.graph, boxes)
        return self._lone[2]


class Stage(Booth):
    """`commands` are its own ways of the canvas's."""

    def __init__(self, window: "StudioWindow", editor: GraphEditor, clip: "OpenClip") -> None:
        super().__init__(window, ClipScene(editor, window.scenes.painter, clip), records=False)
        view, scene, bones = self.view, self.scene, self.posing.bones
        self.commands: dict[str, Callable[[], object]] = {
            "Frame All": view.frame,
            "Frame Selection": lambda: view.frame(scene.objects),
            "Delete": lambda: bones.is_on and bones.delete(),
            "Rename": lambda: bones.is_on and bones.ask_for_name(),
        }
        self.panel.setFixedWidth(_PANEL_WIDTH)
        self._row.insertWidget(0, self.panel)
        view.opened.connect(lambda name: view.frame([name]))
        self.use(clip)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The menus' commands are off while no track is selected, so their keys come here."""
        pressed, actions = QKeySequence(event.keyCombination()), self._window.menus.actions
        if name := next((n for n in self.commands if pressed in actions[n].shortcuts()), None):
            self.commands[name]()
        else:
            event.ignore()


def stage_for(window: "StudioWindow", editor: GraphEditor, clip: "OpenClip") -> Stage:
    """What goes over a clip's timeline."""
    return Stage(window, editor, clip)
