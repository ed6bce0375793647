"""What the studio works out about a graph before it is tried."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...compiler.expressions.folding import value_of
from ...compiler.expressions.literals import checked, literal, zero
from ...compiler.report import Problem
from ...compiler.stamps import Stamp
from ...compiler.units import Unit, with_subgraphs
from ...compiler.workspace import Workspace
from ...graphs import GraphError, GraphFile
from ...graphs.model import items_of, split_reference
from ...nodes.ports import Port
from ...runtime import Clock
from ...runtime.events import ANY_EVENT, EVERYONE, HOST, SELF
from ...runtime.plain_data import to_plain
from ..inspector.scopes import events_of
from ..play.building import Build, build_of
from .inputs import events_for, guessed_map
from .stand_ins import asked_by


class Plan(NamedTuple):
    """A build, what the child needs to stage it, and what there is to press and to set."""

    build: Build
    order: dict[str, Any]
    inputs: dict[str, Port]
    variables: dict[str, Port]
    events: dict[str, dict[str, Port]]  # those that it hears, and their fields


def scene_of(workspace: Workspace) -> Unit | None:
    """The project's start scene, if it names one."""
    if (project := workspace.project) and project.scene:
        with contextlib.suppress(Problem):
            unit = workspace.subgraph(project.scene, project.file.path)
            return unit if unit.kind in ("scene", "") else None
    return None


def plan_of(workspace: Workspace, unit: Unit, scene: Unit | None) -> Plan:
    """Raises `GraphError`."""
    build, interface = build_of(workspace, unit, *filter(None, [scene])), unit.interface
    if not interface.exits:
        raise GraphError.at(unit.path, f"a {unit.kind} graph doesn't run in time.")
    graphs = {each: workspace.graph(each.path) for each in with_subgraphs([unit])}
    options = workspace.project.options if workspace.project else {}
    read = [
        (name, graph.nodes[node].type)
        for each, graph in graphs.items()
        for node, name in _referred(each, graph, "action")
        if isinstance(name, str)
    ]
    actions = options.get("input", {}) if workspace.project else guessed_map(read)
    order = {
        "root": str(build.root),
        "stamp": build.stamp,
        "scene": scene and Stamp(scene.module, scene.class_name, workspace.package),
        "tick_rate": options.get("tick_rate", Clock().rate),
        "input": actions,
        "prefabs": {prefab.source: prefab.module for each in graphs for prefab in each.prefabs},
        "keywords": interface.keywords,
        "zeros": _zeros(interface.inputs),
        "named": sorted({path for each in graphs.items() for _, path in _objects_named(*each)}),
        "modifiers": _modifiers_named(graphs),
        "asked": asked_by(graphs),
    }
    known = [events_of(workspace, graph) for graph in graphs.values()]
    heard = {*interface.events, *(name for each in graphs.items() for name in _awaited(*each))}
    # `hurt` also hears `hurt.fire`, if there is such a thing. The chart raises `done.` by itself.
    heard |= {
        name for each in known for name in each if name.startswith(tuple(f"{h}." for h in heard))
    }
    heard |= events_for(actions, (name for name, _ in read))
    events = {
        name: {key: field.port for each in known for key, field in each.fields_of(name).items()}
        for name in sorted(heard - {ANY_EVENT})
        if not name.startswith("done.state")
    }
    return Plan(build, order, interface.inputs, interface.variables, events)


def as_plain(written: Any, port: Port) -> Any:
    """A value as a file writes it, as the child takes it. Raises `Problem`."""
    if written is None:
        return to_plain(value_of(zero(port.type)), port.name)
    return to_plain(value_of(checked(literal(written, port.type), port)), port.name)


def _zeros(inputs: dict[str, Port]) -> dict[str, Any]:
    zeros = {}
    for name in (name for name, port in inputs.items() if port.required):
        with contextlib.suppress(Problem, ValueError):  # starting will say that it is missing
            zeros[name] = as_plain(None, inputs[name])
    return zeros


def _referred(unit: Unit, graph: GraphFile, sort: str, only: str = "") -> Iterator[tuple[str, Any]]:
    for name, node_type in unit.nodes.items():
        keys = (key for key, port in node_type.inputs.items() if port.refers == sort)
        for key in (key for key in keys if only in ("", key)):
            yield from ((name, each) for _, each in items_of(graph.nodes[name].keys.get(key), ()))


def _awaited(unit: Unit, graph: GraphFile) -> Iterator[str]:
    """The events that actions wait for, which are not always listened for."""
    for node, written in _referred(unit, graph, "event"):
        if isinstance(written, str) and graph.nodes[node].type not in ("event.send", "event.raise"):
            yield written.removesuffix(".*")


def _modifiers_named(graphs: Mapping[Unit, GraphFile]) -> dict[str, bool]:
    rides: dict[str, bool] = {}
    for unit, graph in graphs.items():
        for name, path in _objects_named(unit, graph, "modifier"):
            node = graph.nodes[name]
            is_ride = node.type == "modifier.reroute" or "progress" in node.keys
            rides[path] = rides.get(path, False) or is_ride
    return rides


def _objects_named(unit: Unit, graph: GraphFile, port: str = "") -> Iterator[tuple[str, str]]:
    """Each node's paths on its ports, or on one, also as defaults of what is wired to those."""
    declared = unit.interface.inputs | unit.interface.variables
    for node, written in _referred(unit, graph, "object", port):
        if isinstance(written, dict):
            name = written.get("expr") or split_reference(str(written.get("from")))[1]
            written = declared[name].default if name in declared else None
        if isinstance(written, str) and written not in ("", ".", SELF, HOST, EVERYONE):
            yield node, written
