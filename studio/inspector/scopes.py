"""What the expressions of a graph can read."""

import contextlib

from ...compiler.dataflow.events import Events
from ...compiler.kinds import kinds
from ...compiler.report import Report, TooManyErrors
from ...compiler.workspace import Workspace
from ...graphs import GraphFile
from ...nodes.port_types import PortType
from ..graph_editor import GraphEditor
from .expressions import Scope


def scope_of(editor: GraphEditor, wanted: PortType) -> Scope:
    """What an expression on any port of a graph can read."""
    graph, interface = editor.document.graph, editor.project.unit(editor.document.path).interface
    names = {name: port.type for name, port in (interface.inputs | interface.variables).items()}
    if not ((kind := kinds().get(graph.kind)) and kind.has_actions):
        return Scope(names, wanted)
    states = [name for name, each in editor.diagram.chart.states.items() if each.shape != "history"]
    ids = {str(editor.diagram.boxes[name].keys.get("id") or name): name for name in states}
    events = events_of(editor.project.workspace, graph)
    return Scope(names, wanted, events=events, states=ids | {name: name for name in states})


def events_of(workspace: Workspace, graph: GraphFile) -> Events:
    """The engine's, the project's and a graph's own. Their faults are the compiler's to tell."""
    with contextlib.suppress(TooManyErrors):
        return workspace.events.extended(graph.events, Report(graph.toml), workspace.catalog)
    return workspace.events
