"""Between the debugger's places and the things on a canvas."""

from collections.abc import Mapping
from pathlib import Path

from ...compiler.finding import stem_of
from ...compiler.places import path_of
from ...graphs import GraphError, GraphFile
from ...graphs.model import items_of
from ..canvas.marks import Marked
from ..diagram.model import Link
from ..editors.statechart.model import TRANSITIONS, ArrowId
from ..editors.statechart.reading import names_in
from ..graph_editor import GraphEditor
from ..open_project import OpenProject
from .notes import Place

_UNTRACED = ("scene", "render")  # kinds whose nodes don't work in a tick


def source_of(editor: GraphEditor) -> str:
    """What the game calls a graph."""
    return editor.project.unit(editor.document.path).source


def graph_at(project: OpenProject, source: str) -> GraphFile | None:
    """As it is now, open or not. None if it can't be read."""
    try:
        return project.workspace.graph(path_of(source, project.root).resolve())
    except GraphError:
        return None


def transitions_of(graph: GraphFile, state: str) -> list[object]:
    """Their tables, in order."""
    keys = graph.nodes[state].keys if state in graph.nodes else {}
    return [table for _, table in items_of(keys.get(TRANSITIONS), ())]


def selected_places(editor: GraphEditor, *, any_exit: bool = False) -> list[Place]:
    """What a breakpoint would go on. With `any_exit`, a wire between actions is the exit."""
    if editor.document.graph.kind in _UNTRACED:
        return []
    canvas, source = editor.canvas, source_of(editor)
    if transition := canvas.selected_transition:
        return [Place(source, *transition)]
    if (link := canvas.selected_link()) is None:
        return [Place(source, name) for name in editor.selected_nodes()]
    if link.source.role != "control":
        return []
    start, end, states = link.source.node, link.target.node, editor.diagram.chart.states
    key, *rest = link.source.path
    if key == TRANSITIONS:
        return [Place(source, start, rest[0] if rest and isinstance(rest[0], int) else 0)]
    if start not in states and (end in states or any_exit):
        return [Place(source, start, end if end in states else str(key))]
    return [Place(source, end)]


def thing_at(editor: GraphEditor, place: Place) -> Marked:
    """What stands for a place on its canvas. A typed rule or a port has its node."""
    if isinstance(place.transition, int):
        return ArrowId(place.node, TRANSITIONS, place.transition)
    ends = place.node, place.transition
    for link in editor.diagram.links if place.transition else ():
        if link.source.role == "control" and (link.source.node, link.target.node) == ends:
            return link
    return place.node.partition(".")[0]


def title_of(graph: GraphFile | None, place: Place) -> str:
    """`chase → flee`, for a transition."""
    node, transition = place.node, place.transition
    if not isinstance(transition, int):
        return f"{node} → {transition}" if transition else node
    table = [*(transitions_of(graph, node) if graph else [])[transition:], None][0]
    targets = names_in(table.get("to")) if isinstance(table, Mapping) else []
    return f"{node} → {', '.join(targets)}" if targets else f"{node}, transition {transition + 1}"


def name_of(source: str) -> str:
    """A graph's, as on its tab."""
    return stem_of(Path(source))


def select(editor: GraphEditor, thing: Marked) -> None:
    """Selects it alone, if it is there."""
    canvas = editor.canvas
    if isinstance(thing, ArrowId) and thing in editor.diagram.chart.arrows:
        canvas.select_arrow(thing)
    elif isinstance(thing, Link) and thing in canvas.mirror.wires:
        canvas.select((), canvas.mirror.wires[thing])
    elif isinstance(thing, str):
        canvas.select([thing])
