"""A scene while it is on view: what the tree and the 3D view both show, and how they change it."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ....compiler.kinds.clip.reading import ClipReading
from ....compiler.places import path_of
from ....compiler.refactoring.plans import Draft
from ....compiler.units import Unit
from ....compiler.workspace import Workspace
from ....graphs import Document, EditError, GraphError, GraphFile
from ...diagram.changes import Changes
from ...diagram.model import Box
from ...diagram.reading import diagram_of
from ...graph_editor import GraphEditor
from ..physics.subjects import Stand, stand_inside, stand_of, subjects_in
from ..terrain import land_marks  # noqa: F401  # pyright: ignore[reportUnusedImport]
from . import stock_marks  # noqa: F401  # pyright: ignore[reportUnusedImport]
from .arrangement import Arrangement, Pending, Survey, is_attachment, node_of
from .copies import copies_in
from .edits import SceneChanges, write_ports
from .eye import Eye
from .following import respelled_paths
from .gizmo import Gizmo, Motion, Tool
from .marks import Subject, has_marks
from .painter import Painter
from .space import Array
from .transforming import after_motion, gizmo_for, movable

MOST_FAINT_GRAPHS = 24  # physics graphs that are marked while they aren't selected
_BREATH_MS = 20


def _covers_terrain(scene: Arrangement, name: str) -> bool:
    """Whether it is a path map that takes its width from its parent."""
    if (box := scene.boxes[name]).subtitle != "scene.path_map" or box.keys.get("image"):
        return False
    return bool((parent := scene.parent(name)) and scene.boxes[parent].subtitle == "scene.terrain")


class OpenScene(QObject):
    """The editor's graph is the scene itself, unless `path` names a scene that uses that graph."""

    changed = Signal()  # `arrangement`, `selection` or `failure`
    refused = Signal(str)

    def __init__(self, editor: GraphEditor, painter: Painter, path: Path | None = None) -> None:
        super().__init__(editor)
        self.editor, self.painter, self._path = editor, painter, path
        self.selection: list[str] = []  # of the editor's nodes, in the order of their choosing
        self.has_picture = True
        self.advice = ""  # on how to see more of a clip
        self._workspace_seen: object = None
        self._diagrams: dict[Path, tuple[Unit, Mapping[str, Box]]] = {}
        self._survey = Survey()
        self._with_copies: tuple[object, Mapping[str, Box]] = None, {}  # and of which boxes
        self._compile_failure = self._run_failure = ""
        self._is_watched = False
        self.arrangement = self._read()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.load_now)
        editor.shown.connect(self._follow)
        editor.project.changed.connect(self._follow)
        painter.surveyed.connect(self._take_survey)
        painter.failed.connect(self._take_failure)

    @property
    def path(self) -> Path:
        """The scene's file."""
        return self._path or self.editor.document.path

    @property
    def is_edited(self) -> bool:
        """Whether the editor's graph is the scene."""
        return self._path is None

    @property
    def failure(self) -> str:
        """Why the picture isn't of the scene as it is written, if it isn't."""
        return self._compile_failure or self._run_failure

    @property
    def objects(self) -> list[str]:
        """The selected nodes of the scene's tree."""
        known = set(self.arrangement.names) if self.is_edited else ()
        return [name for name in self.selection if name in known]

    @property
    def camera(self) -> str | None:
        """The selected one, or else the game's."""
        scene = self.arrangement
        names = (*self.objects, *(name for name in scene.names if name in scene.shown))
        return next((name for name in names if scene.boxes[name].subtitle == "scene.camera"), None)

    def home_of(self, clip: ClipReading) -> str:
        """The path of the object that a clip says its `.` is here, if it says."""
        return clip.object

    def model_path(self, written: str) -> str:
        """From the project, that of a model as the scene names it. Raises `Problem`."""
        return self._workspace().asset(written, self.path)

    def watch(self, is_watched: bool) -> None:
        """Only a scene that is on the screen is kept up to date, and drawn."""
        self._is_watched, self._workspace_seen = is_watched, None
        if is_watched:
            self.painter.start_afresh()
        self._follow()

    def select(self, names: Collection[str]) -> None:
        """Selects these alone. The last is the one whose axes a local gizmo has."""
        self.selection = list(names)
        self.editor.canvas.select(list(map(node_of, names)))
        self.changed.emit()

    def subjects(self, scene: Arrangement, pending: Pending) -> Iterator[tuple[Subject, bool]]:
        """Each node that has marks, and whether it is of the editor's graph, as `pending` is."""
        chosen, own, faint = set(self.selection), self.editor.document.path, 0
        for name in (name for name in scene.names if name in scene.shown):
            box, is_chosen = scene.boxes[name], self.is_edited and name in chosen
            if (
                has_marks(box) and not _covers_terrain(scene, name)
            ) or name in scene.survey.outlines:
                is_under = self.is_edited and not chosen.isdisjoint(scene.ancestors(name))
                own_marks = is_chosen, is_under, scene.survey.outlines.get(name)
                yield Subject(scene.ports(name), scene.matrix(name), *own_marks), self.is_edited
            for unit, stand in self._graphs_of(scene, name):
                boxes, is_own = self._boxes_of(unit.path), unit.path == own
                is_lit = self.is_edited and not chosen.isdisjoint([name, *scene.ancestors(name)])
                is_inside = name in scene.survey.graphs  # which shows as a prefab's colliders do
                faint += unit.kind == "physics" and not (is_lit or is_inside)
                if (is_inside or faint > MOST_FAINT_GRAPHS) and not is_lit:
                    continue
                lit = chosen if is_own else boxes.keys() if is_lit else ()
                for each in subjects_in(stand(), unit, boxes, lit, pending if is_own else {}):
                    yield each, is_own

    def gizmo(
        self, scene: Arrangement, pending: Pending, tool: Tool, eye: Eye, *, is_local: bool
    ) -> Gizmo | None:
        """That of the selection, as a drag has it."""
        chosen = self.objects
        names = sorted(movable(scene, chosen), key=chosen.index)
        return gizmo_for(scene, names, tool, eye, is_local=is_local)

    def mover(self, pivot: Array) -> Callable[[Motion], Pending]:
        """What gives the selection's new ports through a drag that starts now."""
        scene = self.arrangement
        return functools.partial(after_motion, scene, movable(scene, self.objects), pivot)

    def write(self, label: str, pending: Pending) -> None:
        """Gives ports of the editor's nodes their values, as one step."""
        if self.is_edited:
            self.apply(label, lambda changes: changes.write(pending))
            return

        def change(changes: Changes) -> None:
            for name, values in pending.items():
                node_type = self.editor.diagram.boxes[name].node_type
                write_ports(changes, name, values, list(node_type.inputs) if node_type else [])

        self.editor.apply(label, change)

    def apply(
        self, label: str, change: Callable[[SceneChanges], Any], *, waits: bool = False
    ) -> None:
        """Makes a change to the scene as one step, and selects the name or names that it returns.

        An object that changes parents gets a new path, which the graphs that name it follow.
        A step that changes them, or a table, is saved. If it `waits`, the user's input gets in
        between compiling the scene and selecting, which fills the inspector.
        """
        editor, project, document = self.editor, self.editor.project, self.editor.document
        shown = document.graph, editor.diagram, editor.canvas.mirror.positions
        try:
            with document.edit(label) as edit:
                changes = SceneChanges(Changes(edit, *shown), self.arrangement, project.workspace)
                chosen, draft = change(changes), Draft(project.workspace)
                respelled = respelled_paths(project.workspace, self.arrangement, changes.moves)
                for path, location, text in respelled:
                    (edit if path == document.path else draft.edit(path)).set(location, text)
                draft.files |= changes.copies.files
                if (plan := draft.plan(label)).texts or plan.files:
                    others = ", ".join(path.name for path in (*plan.texts, *plan.files))
                    plan.texts[document.path] = edit.text()
                    project.history.perform(plan)  # which leaves nothing to write
                    editor.say(f"{label}: saved this scene and {others}.")
        except (EditError, GraphError) as error:
            self.refused.emit(str(error))
            return
        project.recompile()
        names, workspace = [chosen] if isinstance(chosen, str) else chosen, project.workspace
        selected = editor.selected_nodes()

        def select() -> None:
            is_unedited = workspace.texts.get(document.path) == document.text
            if is_unedited and selected == editor.selected_nodes():
                self.select(names)

        if chosen and waits:
            QTimer.singleShot(_BREATH_MS, self, select)
        elif chosen:
            self.select(names)

    def text_with(self, pending: Pending) -> str:
        """What `write` would make of the scene's file. Raises `EditError`."""
        editor = self.editor
        copy = Document(self.path, editor.document.content)
        with copy.edit("") as edit:
            changes = Changes(edit, copy.graph, editor.diagram, editor.canvas.mirror.positions)
            SceneChanges(changes, self.arrangement, self._workspace()).write(pending)
        return copy.text

    def load_now(self) -> None:
        """Sends the view's process any edit that it hasn't had. It soon would be anyway."""
        workspace, drafts = self._workspace(), self.editor.project.stroke_drafts
        if self._is_watched and workspace is not self._workspace_seen:
            self._workspace_seen = workspace
            failure = self.painter.load(workspace, self.path, self.arrangement, drafts)
            if failure != self._compile_failure:
                self._compile_failure = failure
                self.changed.emit()

    def _graphs_of(
        self, scene: Arrangement, name: str
    ) -> Iterator[tuple[Unit, Callable[[], Stand]]]:
        """The graph that a node attaches, or the physics graphs of its prefab."""
        project, node_type = self.editor.project, scene.boxes[name].node_type
        if node_type and is_attachment(node_type):
            yield node_type.definition, functools.partial(stand_of, scene, name)
        for inside in scene.survey.graphs.get(name, ()):
            unit = project.unit(path_of(inside.source, project.root))
            yield unit, functools.partial(stand_inside, scene, name, inside, unit)

    def _boxes_of(self, path: Path) -> Mapping[str, Box]:
        project = self.editor.project
        if path == self.editor.document.path:
            return self.editor.diagram.boxes
        unit, known = project.unit(path), self._diagrams.get(path)
        if not known or known[0] is not unit:
            boxes = diagram_of(project.workspace.graph(path), unit, []).boxes if unit.kind else {}
            known = self._diagrams[path] = unit, boxes
        return known[1]

    def _workspace(self) -> Workspace:
        return self.editor.project.workspace

    def _graph(self) -> GraphFile:
        return self.editor.document.graph if self.is_edited else self._workspace().graph(self.path)

    def _chosen(self) -> list[str]:
        chosen = set(self.editor.selected_nodes())
        kept = [name for name in self.selection if node_of(name) in chosen]
        return kept + sorted(chosen.difference(map(node_of, kept)))

    def _read(self) -> Arrangement:
        editor, graph = self.editor, self._graph()
        if (boxes := self._boxes_of(self.path)) is not self._with_copies[0]:
            unit, former = editor.project.unit(self.path), self._with_copies[1]
            kept = {n: box for n, box in former.items() if "/" in n and node_of(n) in boxes}
            self._with_copies = boxes, {**boxes, **(copies_in(unit, boxes) if unit.code else kept)}
        return Arrangement(graph, self._with_copies[1], self._survey)

    def _follow(self) -> None:
        if not self._is_watched:
            return
        former = self.arrangement
        try:
            now = self._read()
        except GraphError as error:
            now, self._compile_failure = former, str(error)
        # The editor takes a new text first, and a new diagram after.
        is_new = now.boxes is not former.boxes or now.survey is not former.survey
        if is_new and now.graph.nodes.keys() <= now.boxes.keys():
            self.arrangement = now
        self.selection = self._chosen()
        self._soon.start()
        self.changed.emit()

    def _take_survey(self, path: Path, survey: Survey) -> None:
        if path == self.path:
            self._survey = survey
            self._follow()

    def _take_failure(self, path: Path, failure: str) -> None:
        if path == self.path and failure != self._run_failure:
            self._run_failure = failure
            self.changed.emit()
