"""What a project has to pick from: files, objects, events and variables."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from ...compiler.projects import walk
from ...graphs import GraphError, GraphFile
from ...graphs.model import items_of
from ...nodes.ports import Port
from ..graph_editor import GraphEditor


def names_for(editor: GraphEditor, port: Port) -> Callable[[], list[str]] | None:
    """What finds the names that a port could hold, if it names anything."""
    if port.asset is not None:
        return lambda: list(_files(editor, port.asset or ()))
    find = {"event": _events, "object": _objects, "variable": _variables}.get(port.refers or "")
    return functools.partial(_sorted, find, editor) if find else None


def _sorted(find: Callable[[GraphEditor], Iterator[Any]], editor: GraphEditor) -> list[str]:
    return sorted({name for name in find(editor) if isinstance(name, str) and name})


def _files(editor: GraphEditor, suffixes: tuple[str, ...]) -> Iterator[str]:
    root = editor.project.root
    for folder, _, files in walk(root):
        suited = (name for name in files if name.lower().endswith(suffixes or ""))
        yield from ((folder / name).relative_to(root).as_posix() for name in suited)


def _variables(editor: GraphEditor) -> Iterator[str]:
    yield from editor.document.graph.variables


def _events(editor: GraphEditor) -> Iterator[Any]:
    if project := editor.project.workspace.project:
        declared = project.file.data.get("events")
        yield from declared if isinstance(declared, dict) else ()
    for graph in _graphs(editor):
        unit = editor.project.unit(graph.path)
        yield from graph.events
        yield from unit.interface.events
        for name, node_type in unit.nodes.items():
            for key, port in node_type.inputs.items():
                if port.refers == "event":
                    yield from (each for _, each in items_of(graph.nodes[name].keys.get(key), ()))


def _objects(editor: GraphEditor) -> Iterator[str]:
    for graph in (each for each in _graphs(editor) if each.kind == "scene"):
        for name, node_type in editor.project.unit(graph.path).nodes.items():
            if "Place" in node_type.needs:
                path = [name]
                while path[0] in graph.parents:
                    path.insert(0, graph.parents[path[0]])
                yield "/".join(path)


def _graphs(editor: GraphEditor) -> Iterator[GraphFile]:
    workspace = editor.project.workspace
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            yield workspace.graph(path)
