"""What a project has to pick from: files, objects, events, input actions and variables."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ...compiler import pack_files
from ...compiler.finding import source_name
from ...compiler.kinds.audio.facts import facts_of
from ...compiler.kinds.render.outline import holds
from ...compiler.kinds.scene.contents import paths_in
from ...compiler.mixers import mixer_of
from ...compiler.places import STOCK
from ...compiler.projects import walk
from ...compiler.report import Problem
from ...graphs import GraphError, GraphFile
from ...graphs.model import items_of
from ...nodes.ports import Port
from ...nodes.shaders import TEXTURE
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.audio.mixing import STOCK_BUSES
from ...runtime.events import ACTION_EVENTS, ANY_EVENT, BUILT_IN
from ...runtime.frame_runs import runs_among
from ...runtime.input import NAMES
from ...runtime.render import Objects
from ..editors.animation import names as rig_names
from ..graph_editor import GraphEditor
from ..project_files import is_material

_MOST_PATHS = 2_000  # inside one scene's prefabs, which a table may place 100,000 times


def names_for(editor: GraphEditor, port: Port, node: str = "") -> Callable[[], list[str]] | None:
    """What finds the names that a port could hold, if it names anything."""
    if port.refers in rig_names.SORTS:
        return functools.partial(rig_names.names_in, editor, port.refers, node)
    if port.refers == "effect":
        return lambda: list(_effects(editor))
    if port.refers == "level":
        return lambda: list(_files(editor, (".scene.toml",)))
    if port.asset_form == "material":
        return lambda: list(_materials(editor))
    if port.asset_form == "particles":
        return lambda: list(_particle_graphs(editor))
    if port.asset_form == "frames":
        return lambda: runs_among(_files(editor, port.asset or ()))
    if port.asset is not None:
        return lambda: list(_files(editor, port.asset or ()))
    if port.refers == "event":
        return lambda: list(dict.fromkeys([*_sorted(_events, editor), *_built_in_events(editor)]))
    if port.refers == "setting":
        return lambda: _own_settings(editor)
    if port.refers in ("bus", "mixer_input"):
        return functools.partial(_of_mixer, editor, port.refers)
    if port.refers == "action":
        return lambda: list(_actions(editor))
    finders = {"object": _objects, "variable": _variables, "agent_variable": _agent_variables}
    find = finders.get(port.refers or "")
    return functools.partial(_sorted, find, editor) if find else None


def part_names_for(editor: GraphEditor, port: Port) -> dict[str, Callable[[], list[str]]]:
    """Likewise for each field of a record."""
    if port.type == TEXTURE:
        return {"path": lambda: list(_files(editor, tuple(IMAGE_SUFFIXES)))}
    if not holds(port.type, Objects):
        return {}
    tags = functools.partial(_sorted, _tags, editor)
    return {"tag": tags, "without": tags, "effect": lambda: list(_effects(editor))}


def _effects(editor: GraphEditor) -> Iterator[str]:
    """The stock ones, the project's, and then those of node packs."""
    own = [graph.path for graph in _graphs(editor) if graph.kind == "render"]
    stock = sorted(STOCK.glob("effects/*.graph.toml"))
    for unit in map(editor.project.unit, [*stock, *own, *pack_files.graphs()]):
        if unit.effect_fault is None:
            yield unit.source


def _materials(editor: GraphEditor) -> Iterator[str]:
    """The project's, those of node packs, and then the stock ones."""
    workspace, stock = editor.project.workspace, sorted(STOCK.glob("materials/*.graph.toml"))
    for path in dict.fromkeys([*workspace.graphs, *pack_files.graphs(), *stock]):
        if is_material(workspace, path):
            yield source_name(path, workspace.root)


def _particle_graphs(editor: GraphEditor) -> Iterator[str]:
    """In the same order."""
    workspace, stock = editor.project.workspace, sorted(STOCK.glob("particles/*.graph.toml"))
    for path in dict.fromkeys([*workspace.graphs, *pack_files.graphs(), *stock]):
        with contextlib.suppress(GraphError):
            if workspace.graph(path).kind == "particles":
                yield source_name(path, workspace.root)


def _tags(editor: GraphEditor) -> Iterator[Any]:
    for graph in (each for each in _graphs(editor) if each.kind == "scene"):
        for node in graph.nodes.values():
            yield from (each for _, each in items_of(node.keys.get("tags"), ()))


def _sorted(find: Callable[[GraphEditor], Iterator[Any]], editor: GraphEditor) -> list[str]:
    return sorted({name for name in find(editor) if isinstance(name, str) and name})


def _files(editor: GraphEditor, suffixes: tuple[str, ...]) -> Iterator[str]:
    root = editor.project.root
    for folder, _, files in walk(root):
        suited = (name for name in files if name.lower().endswith(suffixes or ""))
        yield from ((folder / name).relative_to(root).as_posix() for name in suited)
    yield from pack_files.sources(suffixes)


def _variables(editor: GraphEditor) -> Iterator[str]:
    yield from editor.document.graph.variables


def _agent_variables(editor: GraphEditor) -> Iterator[str]:
    declared = (each for graph in _graphs(editor) for each in graph.variables.items())
    return (name for name, t in declared if isinstance(t, dict) and t.get("scope") == "agent")


def _events(editor: GraphEditor) -> Iterator[Any]:
    if project := editor.project.workspace.project:
        declared = project.file.data.get("events")
        yield from declared if isinstance(declared, dict) else ()
    for graph in _graphs(editor):
        unit = editor.project.unit(graph.path)
        yield from graph.events
        yield from (name for name in unit.interface.events if name != ANY_EVENT)
        for node in graph.nodes.values():  # a graph with an error has no interface
            for _, table in items_of(node.keys.get("transitions"), ()):
                if isinstance(table, dict):
                    yield from (each for _, each in items_of(table.get("on"), ()))
        for name, node_type in unit.nodes.items():
            for key, port in node_type.inputs.items():
                if port.refers == "event":
                    yield from (each for _, each in items_of(graph.nodes[name].keys.get(key), ()))


def _built_in_events(editor: GraphEditor) -> Iterator[str]:
    """Those of the engine, with each name that can follow a family's."""
    boxes, states = editor.diagram.boxes, editor.diagram.chart.states
    ids = [boxes[name].keys.get("id") or name for name, state in states.items() if state.children]
    endings = {"input.press": NAMES, "input.release": NAMES, "done.state": ids}
    endings |= dict.fromkeys(ACTION_EVENTS, _actions(editor))
    endings["settings.changed"] = ["quality", "fullscreen", "volume", *_own_settings(editor)]
    for family in BUILT_IN:
        yield family
        yield from (f"{family}.{ending}" for ending in endings.get(family, ()))


def _actions(editor: GraphEditor) -> list[str]:
    project = editor.project.workspace.project
    return project.actions if project else []


def _own_settings(editor: GraphEditor) -> list[str]:
    project = editor.project.workspace.project
    return list(project.options.get("preferences", ())) if project else []


def _of_mixer(editor: GraphEditor, sort: str) -> list[str]:
    with contextlib.suppress(GraphError, Problem):
        if mixer := mixer_of(editor.project.workspace):
            return sorted(facts_of(mixer).buses if sort == "bus" else mixer.interface.inputs)
    return list(STOCK_BUSES) if sort == "bus" else []


def _objects(editor: GraphEditor) -> Iterator[str]:
    for graph in (each for each in _graphs(editor) if each.kind == "scene"):
        unit = editor.project.unit(graph.path)
        for name, node_type in unit.nodes.items():
            if "Place" in node_type.needs:
                path = [name]
                while path[0] in graph.parents:
                    path.insert(0, graph.parents[path[0]])
                yield "/".join(path)
        for inner, scene, node in itertools.islice(paths_in(unit), _MOST_PATHS):
            if scene is not unit and "Place" in scene.nodes[node].needs:
                yield "/".join(inner)


def _graphs(editor: GraphEditor) -> Iterator[GraphFile]:
    workspace = editor.project.workspace
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            yield workspace.graph(path)
