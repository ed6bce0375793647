"""The objects that have a physics graph, and the scene round one of them."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ....graphs import GraphFile
from ...graph_editor import GraphEditor
from ...open_project import OpenProject
from ..scene.arrangement import Arrangement, Pending
from ..scene.eye import Eye
from ..scene.gizmo import Gizmo, Motion, Tool
from ..scene.marks import Subject
from ..scene.open_scene import OpenScene
from ..scene.painter import Painter
from ..scene.space import Array
from .placing import after_motion, gizmo_of, point_of
from .subjects import stand_of, subjects_in

MAX_HOMES = 200


class Home(NamedTuple):
    """Where a scene attaches a graph."""

    scene: Path
    node: str
    path: str  # of that node, in the scene


def homes_of(project: OpenProject, graph: Path) -> list[Home]:
    """Those in the scene that the game starts with come first."""
    workspace, homes = project.workspace, []
    units = [unit for unit in map(project.unit, workspace.graphs) if graph in unit.subgraphs]
    start = workspace.project.scene if workspace.project else ""
    for unit in sorted(units, key=lambda unit: unit.source != start):
        tree = Arrangement(workspace.graph(unit.path), {})
        for name, node_type in sorted(unit.nodes.items()) if unit.kind == "scene" else ():
            if getattr(node_type.definition, "path", None) == graph and name in tree.graph.parents:
                homes.append(Home(unit.path, name, tree.path(name)))
    return homes[:MAX_HOMES]


class AtHome(OpenScene):
    """A graph is edited in the space of one object that has it. With no home, nothing is drawn."""

    def __init__(self, editor: GraphEditor, painter: Painter, home: Home | None) -> None:
        self.home = home
        super().__init__(editor, painter, home.scene if home else editor.document.path)
        self.has_picture = home is not None

    def own_subjects(self, pending: Pending) -> list[Subject]:
        """The graph's nodes that have marks."""
        editor, scene = self.editor, self.arrangement
        node = self.home.node if self.home and self.home.node in scene.names else None
        unit = editor.project.unit(editor.document.path)
        stand = stand_of(scene, node)
        return list(subjects_in(stand, unit, editor.diagram.boxes, self.selection, pending))

    def subjects(self, scene: Arrangement, pending: Pending) -> Iterator[tuple[Subject, bool]]:
        """Only this graph's, at this object. A point that the gizmo moves needs no dot."""
        held = {each.ports.name for each in self._held(pending)}
        for each in self.own_subjects(pending):
            fixed = {*each.fixed, *(point_of(each) if each.ports.name in held else ())}
            yield dataclasses.replace(each, fixed=fixed), True

    def gizmo(
        self, scene: Arrangement, pending: Pending, tool: Tool, eye: Eye, *, is_local: bool
    ) -> Gizmo | None:
        """See `OpenScene`."""
        return gizmo_of(self._held(pending), tool, eye, is_local=is_local)

    def mover(self, pivot: Array) -> Callable[[Motion], Pending]:
        """See `OpenScene`."""
        return functools.partial(after_motion, self._held({}), pivot)

    def _held(self, pending: Pending) -> list[Subject]:
        """The selected nodes. If those have no place, as a wind hasn't, their volumes too."""
        lit = [each for each in self.own_subjects(pending) if each.is_selected]
        chosen = [each for each in lit if each.ports.name in self.selection]
        return chosen if any(map(point_of, chosen)) else lit

    def _read(self) -> Arrangement:
        return super()._read() if self.home else Arrangement(GraphFile(Path(), "format = 1"), {})

    def load_now(self) -> None:
        """With no home there is nothing to send."""
        if self.home:
            super().load_now()
