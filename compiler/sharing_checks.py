"""Finds events and shared variables that two graphs declare differently."""

from collections.abc import Iterator, Mapping

from ..graphs import GraphFile
from ..graphs.diagnostics import listing
from ..nodes.library import event, structure
from ..nodes.port_types import STR, Choice, ListOf, Maybe, PortType
from ..runtime.events import SELF
from .dataflow.declarations import SCOPES
from .report import Report
from .survey import Finding, Survey
from .units import Unit, with_subgraphs

_Fields = dict[str, PortType]


def clashing_events(survey: Survey) -> Iterator[Finding]:
    """A graph may leave out fields that it doesn't use, so long as some graph has them all."""
    asked = set(survey.asked)
    for name, declared in _declarations(survey).items():
        types: dict[str, dict[Unit, PortType]] = {}
        for unit, fields in declared.items():
            for field, port_type in fields.items():
                types.setdefault(field, {})[unit] = port_type
        for field, by_unit in types.items():
            for unit, other in _disagreements(by_unit, asked):
                fault = f"its field {field!r} is {by_unit[unit]} here, but {by_unit[other]} in"
                yield _about_event(unit, name, f"{fault} {other.source}.")
        if all(len(fields) < len(types) for fields in declared.values()):
            for unit in filter(asked.__contains__, declared):
                other = next(u for u in declared if declared[u].keys() - declared[unit].keys())
                if own := declared[unit]:
                    fault = f"it has {listing(own)} here, but {listing(declared[other])} in"
                    yield _about_event(unit, name, f"{fault} {other.source}.")


def _about_event(unit: Unit, name: str, fault: str) -> Finding:
    return unit, ("events", name), f"event {name!r}: {fault} Declare it once, in wirework.toml."


def _declarations(survey: Survey) -> dict[str, dict[Unit, _Fields]]:
    workspace, found = survey.workspace, dict[str, dict[Unit, _Fields]]()
    for unit, graph in survey.graphs.items():
        if unit.code and graph.events:
            events = workspace.events.extended(graph.events, Report(graph.toml), workspace.catalog)
            private = _kept_inside(graph, unit)
            for name in graph.events:
                if name not in private or events[name].outside:
                    fields = {key: each.port.type for key, each in events.fields_of(name).items()}
                    found.setdefault(name, {})[unit] = fields
    return found


def _kept_inside(graph: GraphFile, unit: Unit) -> set[str]:
    """The events that a graph only tells itself, whose names another may use for its own."""
    inside, outside = set[str](), set[str]()
    for name, node_type in unit.nodes.items():
        keys = graph.nodes[name].keys
        if node_type.definition in (structure.raise_event, event.send):
            stays = node_type.definition is not event.send or keys.get("receiver") == SELF
            (inside if stays else outside).add(str(keys.get("event")))
    return inside - outside


def clashing_variables(survey: Survey) -> Iterator[Finding]:
    """Only of graphs that are sure to meet: different objects and squads may rightly differ."""
    asked, told = set(survey.asked), set[tuple[Unit, str]]()
    for scope, where, members in _sharers(survey):
        types: dict[str, dict[Unit, PortType]] = {}
        for unit in with_subgraphs(members):
            for name, own_scope in unit.interface.scopes.items():
                if own_scope == scope:
                    types.setdefault(name, {})[unit] = unit.interface.variables[name].type
        for name, by_unit in types.items():
            for unit, other in _disagreements(by_unit, asked):
                if (unit, name) not in told:
                    told.add((unit, name))
                    message = (
                        f"variable {name!r} is {by_unit[unit]} here, but {by_unit[other]} in "
                        f"{other.source}, and they share it {where}. Give both one `type`."
                    )
                    yield unit, ("variables", name), message


def _sharers(survey: Survey) -> Iterator[tuple[str, str, list[Unit]]]:
    """Each scope, a place, and the graphs that have one blackboard there."""
    if survey.workspace.project:
        yield "game", "throughout the game", list(survey.graphs)
    for unit, graph in survey.graphs.items():
        if unit.interface.exits and unit.subgraphs:
            yield from ((scope, f"in {unit.source}", [unit]) for scope in SCOPES[1:])
        if unit.kind != "scene" or not unit.code:
            continue
        agents, squads = dict[str, list[Unit]](), dict[str, list[Unit]]()
        for owner, squad, actor in _attached(graph, unit):
            agents.setdefault(owner, []).append(actor)
            if squad is not None:
                squads.setdefault(squad, []).append(actor)
        for prefab in (each for each in survey.workspace.with_used([unit]) if each is not unit):
            if prefab.kind == "scene" and prefab.code and prefab in survey.graphs:
                for _, squad, actor in _attached(survey.graphs[prefab], prefab):
                    if squad:  # with none, it joins that of whatever it is spawned under
                        squads.setdefault(squad, []).append(actor)
        for owner, members in agents.items():
            yield "agent", f"on {owner!r} in {unit.source}", members
        for squad, members in squads.items():
            named = f"the squad {squad!r} of " * bool(squad)
            yield "squad", f"in {named}{unit.source}", members


def _attached(graph: GraphFile, scene: Unit) -> Iterator[tuple[str, str | None, Unit]]:
    """Each graph of a scene, after its object and its squad, which is None if that is computed."""
    for name, node_type in scene.nodes.items():
        if isinstance(actor := node_type.definition, Unit) and name in graph.parents:
            line = [graph.nodes[name]]
            while line[-1].name in graph.parents:
                line.append(graph.nodes[graph.parents[line[-1].name]])
            if not any(node.bypass for node in line):
                squad = next(filter(None, (node.keys.get("squad") for node in line[1:])), "")
                yield line[1].name, squad if isinstance(squad, str) else None, actor


def _disagreements(types: Mapping[Unit, PortType], asked: set[Unit]) -> Iterator[tuple[Unit, Unit]]:
    """Each graph that was asked about, with one that has another type."""
    first = {_stored(each): unit for unit, each in reversed(list(types.items()))}
    for unit in filter(asked.__contains__, types):
        own = _stored(types[unit])
        yield from [(unit, other) for each, other in first.items() if each != own][-1:]


def _stored(port_type: PortType) -> PortType:
    """Whatever its choices, text is text."""
    if isinstance(port_type, ListOf | Maybe):
        return type(port_type)(_stored(port_type.item))
    return STR if isinstance(port_type, Choice) else port_type
