"""Making subgraphs, and taking them apart."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler import refactoring
from ...compiler.refactoring.collapsing import kind_for
from ...compiler.refactoring.renaming import users_of
from ..canvas.canvas import Canvas
from ..diagram.model import Point
from ..diagram.reading import diagram_of
from ..graph_editor import GraphEditor
from .navigation import graph_behind
from .performer import Performer, file_named
from .steps import Reach

if TYPE_CHECKING:
    from ..window import StudioWindow


def collapsible(editor: GraphEditor) -> list[str]:
    """The selected nodes, and those in the selected frames."""
    things = set(editor.canvas.mirror.with_contents(editor.canvas.selected_things()))
    return [name for name in editor.document.graph.nodes if name in things]


class Subgraphs:
    """Nodes stay where the canvas has them, also those with no `[layout]` entry."""

    def __init__(self, window: "StudioWindow", performer: Performer) -> None:
        self._window, self._project, self._tabs = window, window.project, window.tabs
        self._performer = performer

    def collapse(self, editor: GraphEditor) -> None:
        """Asks for a name, and moves the selected nodes to a new file of that name."""
        path, names = editor.document.path, collapsible(editor)
        root = self._project.root
        is_astray = editor.document.graph.kind == "scene" or not path.is_relative_to(root)
        folder = root / "graphs" if is_astray and self._project.workspace.project else path.parent

        def attempt(_: str, name: str) -> None:
            new = file_named(folder, name, ".graph.toml").resolve()
            before = editor.document.graph.nodes.keys() - set(names)
            shown = editor.canvas.mirror.positions
            plan = refactoring.collapse(self._performer.workspace(), path, names, new, shown)
            self._performer.perform(plan, Reach(new=lambda workspace: users_of(workspace, new)))
            editor.canvas.select(editor.document.graph.nodes.keys() - before)

        if self._performer.on_graph(lambda _: kind_for(self._project.unit(path), names)):
            help = "The selection becomes a graph file of this name. Both graphs are saved."
            self._performer.ask("Collapse into a Subgraph", help, {"": ""}, attempt)

    def expand(self, name: str) -> None:
        """Puts a subgraph's nodes in the place of a node of the graph in front."""

        def attempt(editor: GraphEditor) -> None:
            workspace, before = (
                self._performer.workspace(),
                editor.document.graph.nodes.keys() - {name},
            )
            inner, shown = graph_behind(editor, name), editor.canvas.mirror.positions
            inside = self._positions_in(inner) if inner else {}
            self._performer.perform(
                refactoring.expand(workspace, editor.document.path, name, shown, inside)
            )
            editor.canvas.select(editor.document.graph.nodes.keys() - before)

        self._performer.on_graph(attempt)

    def expose(self, node: str, port: str, is_output: bool) -> None:
        """Makes a port in the graph in front one of the graph's own."""
        self._performer.on_graph(
            lambda editor: self._performer.perform(
                refactoring.expose(
                    self._performer.workspace(),
                    editor.document.path,
                    node,
                    port,
                    is_output=is_output,
                )
            )
        )

    def _positions_in(self, path: Path) -> Mapping[str, Point]:
        """Where a graph's nodes are, or would be if it were open."""
        for editor in self._tabs.editors():
            if editor.document.path == path:
                editor.refresh()
                return editor.canvas.mirror.positions
        graph, canvas = self._project.workspace.graph(path), Canvas()
        canvas.show_diagram(diagram_of(graph, self._project.unit(path), []), graph.positions)
        canvas.deleteLater()
        return canvas.mirror.positions
