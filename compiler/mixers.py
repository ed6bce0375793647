"""Finds a project's mixer, and the buses that graphs use without naming them."""

from collections.abc import Iterator

from ..graphs import GraphFile
from ..graphs.diagnostics import Location
from .units import Unit
from .workspace import Workspace


def mixer_of(workspace: Workspace) -> Unit | None:
    """The graph that a project names as its mixer. Raises `GraphError` or `Problem`."""
    project = workspace.project
    if project is None or project.mixer is None:
        return None
    return workspace.subgraph(project.mixer, project.file.path)


def default_buses(graph: GraphFile, unit: Unit) -> Iterator[tuple[Location, str]]:
    """The ports that name a bus by being left alone."""
    for name, node_type in unit.nodes.items():
        for port in node_type.inputs.values():
            is_left = port.name not in graph.nodes[name].keys and isinstance(port.default, str)
            if port.refers == "bus" and is_left:
                yield ("nodes", name, port.name), port.default
