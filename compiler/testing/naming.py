"""Gathers every name that a test may rightly use of some compiled graphs."""

import re
from collections.abc import Iterable, Iterator

from ...graphs import GraphFile
from ...nodes.library import structure
from ...runtime.events import descriptor
from ...runtime.input import NAMES
from ...runtime.plain_data import to_plain
from ...runtime.testing.names import GraphNames, Names
from ..animation_offers import marks_in
from ..dataflow.events import Events
from ..dataflow.stubs import is_only_switched_off, is_written_by
from ..expressions.folding import value_of
from ..kinds import kinds
from ..kinds.fuzzy.reading import read_system
from ..places import node_files
from ..report import Report
from ..sound_checks import sound_events
from ..units import Unit
from ..workspace import Workspace

_QUOTED = re.compile(r"""["']([\w.]+)["']""")


def names_of(workspace: Workspace, units: Iterable[Unit]) -> Names:
    """Of some graphs, and of their project."""
    units = list(units)
    names = Names(events={*workspace.events, *marks_in(units, workspace.root)})
    names.events |= {f"input.{verb}.{key}" for verb in ("press", "release") for key in NAMES}
    if workspace.project:
        names.tick_rate = workspace.project.options.get("tick_rate", names.tick_rate)
    for path in node_files(workspace.root):
        names.quoted.update(_QUOTED.findall(path.read_text("utf-8", "replace")))
    _add_fields(names, workspace.events)
    for unit in units:
        if unit.kind and unit.path.is_file():  # and not a pipeline that has effects merged in
            graph = workspace.graph(unit.path)
            names.events |= sound_events({unit: graph}, workspace.root)
            names.sounds |= {source for source, form in unit.assets if form == "media"}
            names.graphs[unit.source] = own = _graph_names(graph, unit)
            if unit.kind == "fuzzy":  # whose typed rules are no nodes, and can be stubbed too
                rules = read_system(graph, workspace.catalog).rules()
                own.types |= {rule.key: "fuzzy.rule" for _, rule in rules}
            for node in workspace.stubs.get(unit.source, ()):
                own.ports[node] = _ports_of(unit, node)
            report = Report(graph.toml)
            _add_fields(names, Events().extended(graph.events, report, workspace.catalog))
            names.events |= {*graph.events, *unit.interface.events, *_events_named(graph, unit)}
            parents = {graph.parents.get(node) for node in own.states.values()}
            names.events |= {f"done.state.{n}" for n, node in own.states.items() if node in parents}
    return names


def _ports_of(unit: Unit, node: str) -> list[str]:
    """What its stub is given."""
    node_type = unit.nodes.get(node)
    is_part = node_type is None or is_written_by(kinds()[unit.kind], node_type)
    return list(unit.interface.inputs if is_part or not node_type else node_type.inputs)


def _add_fields(names: Names, events: Events) -> None:
    for name, event in events.items():
        for key, each in event.fields.items():
            default = to_plain(value_of(each.default), name) if each.default else None
            names.fields.setdefault(name, {})[key] = default


def _graph_names(graph: GraphFile, unit: Unit) -> GraphNames:
    types, states = {}, {}
    for name, node_type in unit.nodes.items():
        definition = node_type.definition
        types[name] = definition.source if isinstance(definition, Unit) else node_type.name
        if structure.kind_of_state(definition) not in (None, "history"):
            states |= {str(graph.nodes[name].keys.get("id") or name): name, name: name}
    interface = unit.interface
    return GraphNames(
        unit.kind,
        types,
        states,
        actions=[name for name, each in unit.nodes.items() if each.declaration.is_action],
        values={
            name: interface.fields.get(name) or interface.keywords.get(name, name)
            for name in (*interface.inputs, *interface.variables, *interface.outputs)
        },
        ports={},
        idle=[name for name, each in unit.nodes.items() if is_only_switched_off(each)],
    )


def _events_named(graph: GraphFile, unit: Unit) -> Iterator[str]:
    for name, node_type in unit.nodes.items():
        for port in node_type.inputs.values():
            if port.refers == "event" and name in graph.nodes:
                written = graph.nodes[name].keys.get(port.name, port.default)
                texts = written if isinstance(written, list) else [written]
                yield from (descriptor(each) for each in texts if isinstance(each, str) and each)
    for port in unit.interface.inputs.values():
        if port.refers == "event" and isinstance(port.default, str) and port.default:
            yield descriptor(port.default)
