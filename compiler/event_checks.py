"""Finds events that nobody sends or nobody hears, which takes all of a project's graphs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..graphs import Diagnostic, GraphError, GraphFile
from ..graphs.diagnostics import Location, suggestion
from ..nodes.library import event, on, structure
from ..runtime.events import ANY_EVENT, BUILT_IN, descriptor, descriptors
from ..runtime.input import NAMES
from .places import node_files
from .refactoring.mentions import mentions
from .units import Unit
from .workspace import Workspace

Role = Literal["sends", "raises", "hears", "unknown"]
_ROLES: dict[object, Role] = {
    event.send: "sends",
    structure.raise_event: "raises",
    event.WaitForEvent: "hears",
    on.OnEvent: "hears",
}
_INPUT = ("input.press", "input.release")


class _Use(NamedTuple):
    location: Location
    role: Role
    name: str


@dataclass
class _Known:
    """What the graphs of a project say between them."""

    sent: set[str] = field(default_factory=set)
    heard: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    # Those that someone else is known, or may be taken, to send and hear.
    outside: set[str] = field(default_factory=set)
    python: str = ""  # of the project's nodes, where a name in quotes may be sent or heard
    is_complete: bool = True  # nothing unknown can send or hear


def unanswered_events(workspace: Workspace, units: Iterable[Unit]) -> list[Diagnostic]:
    """Warnings for some graphs.

    With no project, whoever loads a graph may send or hear anything, so only slips are reported.
    """
    actors = [unit for unit in workspace.with_used(units) if unit.code and unit.interface.exits]
    if not actors:
        return []
    others = map(workspace.compile, workspace.graphs) if workspace.project else ()
    known, uses = _survey(workspace, workspace.with_used([*actors, *others]))
    return [
        graph.toml.diagnostic(location, message, "warning")
        for unit, (graph, own) in uses.items()
        if unit in actors
        for location, message in _faults(graph, unit, own, known)
    ]


def _survey(
    workspace: Workspace, units: list[Unit]
) -> tuple[_Known, dict[Unit, tuple[GraphFile, list[_Use]]]]:
    known, uses = _Known(is_complete=workspace.project is not None), {}
    known.declared = set(workspace.events.keys() - BUILT_IN.keys())
    known.outside = {name for name in known.declared if workspace.events[name].outside}
    known.python = "".join(p.read_text("utf-8", "replace") for p in node_files(workspace.root))
    known.python = known.python.replace("'", '"')
    for unit in units:
        known.is_complete &= bool(unit.code)
        if not (
            unit.interface.exits or any(each.interface.exits for each in unit.subgraphs.values())
        ):
            continue
        try:
            graph = workspace.graph(unit.path)
        except GraphError:
            continue
        own = list(_uses(graph, unit))
        uses[unit] = graph, own
        known.sent |= {use.name for use in own if use.role == "sends"}
        known.heard |= unit.interface.events
        known.declared |= graph.events.keys()
        known.outside |= {use.name for use in own if use.role == "unknown"}
        tables = graph.events.items()
        known.outside |= {n for n, t in tables if isinstance(t, dict) and t.get("outside")}
    return known, uses


def _uses(graph: GraphFile, unit: Unit) -> Iterator[_Use]:
    for location, role, text in mentions(graph, unit):
        if role == "event":
            node_type = unit.nodes.get(str(location[1])) if location[0] == "nodes" else None
            by_type = _ROLES.get(node_type and node_type.definition, "unknown")
            yield _Use(
                location, "hears" if "transitions" in location[2:3] else by_type, descriptor(text)
            )


def _faults(
    graph: GraphFile, unit: Unit, uses: list[_Use], known: _Known
) -> Iterator[tuple[Location, str]]:
    sent = known.sent | {use.name for use in uses if use.role == "raises"} | _done(graph, unit)
    sent |= {f"{family}.{name}" for family in _INPUT for name in NAMES}
    sent |= BUILT_IN.keys() - {"done.state"}
    audible = {each for name in sent | known.outside for each in descriptors(name)}
    # What could have been meant is what has no partner either.
    unheard = {name for name in sent if known.heard.isdisjoint(descriptors(name) - {ANY_EVENT})}
    unsent = known.heard - audible
    for location, role, name in uses:
        family = descriptors(name)
        if not family.isdisjoint(known.outside) or f'"{name}"' in known.python:
            continue
        is_engines = not family.isdisjoint(BUILT_IN)
        if role == "hears" and name not in audible:
            fault, near = f"nobody sends {name!r}.", (sent if is_engines else unheard)
            is_sure = known.is_complete or is_engines
        elif role == "raises" and family.isdisjoint(unit.interface.events):
            fault, near, is_sure = f"nothing in this graph hears {name!r}.", unsent, True
        elif role == "sends" and name in unheard and ANY_EVENT not in unit.interface.events:
            fault, near, is_sure = f"nobody hears {name!r}.", unsent, known.is_complete
        else:
            continue
        meant = near | known.declared if name not in known.declared else near
        if is_sure:
            meant |= known.sent if role == "hears" else known.heard
        nearest = suggestion(name, meant - {name})
        if is_sure or nearest:
            outside = " If a program or a test does, declare it with `outside = true`."
            yield location, fault + (nearest or outside * (role != "raises" and not is_engines))


def _done(graph: GraphFile, unit: Unit) -> set[str]:
    """The events that a graph's final states raise."""
    names = set()
    for name, node_type in unit.nodes.items():
        if node_type.definition is structure.final and (parent := graph.parents.get(name)):
            outer = graph.parents.get(parent)
            is_region = outer and unit.nodes[outer].definition is structure.parallel
            names |= {parent, outer} if outer and is_region else {parent}
    return {f"done.state.{graph.nodes[name].keys.get('id') or name}" for name in names}
