"""Finds events that nobody sends or nobody hears, which takes all of a project's graphs."""

import difflib
import functools
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..graphs import GraphFile
from ..graphs.diagnostics import Location, suggestion
from ..nodes.library import event, on, probe_events, structure, track
from ..nodes.probing import is_probe
from ..runtime.events import ANY_EVENT, BUILT_IN, descriptor, descriptors
from ..runtime.input import NAMES
from .animation_offers import marks_in
from .input_map import action_in
from .own_settings import CHANGED
from .refactoring.mentions import Mention
from .sound_checks import sound_events
from .survey import Finding, Survey
from .units import Unit

Role = Literal["sends", "raises", "hears", "unknown"]
_ROLES: dict[object, Role] = {
    event.send: "sends",
    structure.raise_event: "raises",
    event.WaitForEvent: "hears",
    on.OnEvent: "hears",
    probe_events.send: "sends",
    probe_events.Change: "sends",
    probe_events.Threshold: "sends",
    probe_events.When: "sends",
    track.marks: "sends",
}
_INPUT = ("input.press", "input.release")
_SCXML_ERRORS = ("error.*", "error.communication", "error.execution", "error.platform")


class _Use(NamedTuple):
    location: Location
    role: Role
    name: str
    written: str


@dataclass
class _Known:
    """What the graphs of a project say between them."""

    sent: set[str] = field(default_factory=set)
    heard: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    # Those that someone else is known, or may be taken, to send and hear.
    outside: set[str] = field(default_factory=set)


def unanswered_events(survey: Survey) -> Iterator[Finding]:
    """With no project, whoever loads a graph may send or hear anything, so only slips count."""
    uses = {unit: list(_uses(unit, found)) for unit, found in survey.mentions.items()}
    known = _known(survey, uses)
    for unit in (each for each in survey.asked if each.interface.exits):
        faults = _faults(survey, unit, uses[unit], known)
        yield from ((unit, location, message) for location, message in faults)


def _known(survey: Survey, uses: dict[Unit, list[_Use]]) -> _Known:
    known, events = _Known(), survey.workspace.events
    known.declared = set(events.keys() - BUILT_IN.keys())
    known.outside = {name for name in known.declared if events[name].outside}
    known.sent = marks_in(survey.graphs, survey.workspace.root)
    known.sent |= sound_events(survey.graphs, survey.workspace.root)
    for unit, graph in survey.graphs.items():
        known.sent |= {use.name for use in uses[unit] if use.role == "sends"}
        known.heard |= unit.interface.events
        known.declared |= graph.events.keys()
        known.outside |= {use.name for use in uses[unit] if use.role == "unknown"}
        tables = graph.events.items()
        known.outside |= {n for n, t in tables if isinstance(t, dict) and t.get("outside")}
    return known


def _uses(unit: Unit, mentions: list[Mention]) -> Iterator[_Use]:
    for location, role, text in mentions:
        if role == "event":
            node_type = unit.nodes.get(str(location[1])) if location[0] == "nodes" else None
            by_type = _ROLES.get(node_type and node_type.definition, "unknown")
            is_probes = node_type and is_probe(node_type) and "on" in location[2:3]
            is_heard = is_probes or "transitions" in location[2:3]
            yield _Use(location, "hears" if is_heard else by_type, descriptor(text), text.strip())


@functools.cache
def _engines_events() -> tuple[dict[str, frozenset[str]], frozenset[str]]:
    """The descriptors of each, and of all. There are hundreds, and each edit asks."""
    names = {f"{family}.{name}" for family in _INPUT for name in NAMES}
    own = {name: descriptors(name) for name in names | (BUILT_IN.keys() - {"done.state"})}
    return own, frozenset().union(*own.values())


def _faults(
    survey: Survey, unit: Unit, uses: list[_Use], known: _Known
) -> Iterator[tuple[Location, str]]:
    sent = known.sent | {use.name for use in uses if use.role == "raises"}
    sent |= _done(survey.graphs[unit], unit) if unit.code else set()
    own, own_audible = _engines_events()
    audible = own_audible.union(*map(descriptors, sent | known.outside))
    heard = known.heard - {ANY_EVENT}
    # What could have been meant is what has no partner either.
    unheard = {name for name in sent if heard.isdisjoint(descriptors(name))}
    unheard |= {name for name, family in own.items() if heard.isdisjoint(family)}
    sent |= own.keys()
    unsent = known.heard - audible
    for location, role, name, written in uses:
        family = descriptors(name)
        if not family.isdisjoint(known.outside) or survey.is_in_python(name):
            continue
        if action_in(name) or name.startswith(CHANGED):  # which have checks of their own
            continue
        if role == "hears" and name not in audible and (habit := _scxml_habit(location, written)):
            yield location, f"nobody sends {name!r}. {habit}"
            continue
        if role == "hears" and name not in audible and (meant := _action_meant(survey, name)):
            yield location, f"nobody sends {name!r}. Did you mean {meant!r}?"
            continue
        if not unit.code:  # what it hears is not known
            continue
        is_engines = not family.isdisjoint(BUILT_IN)
        if role == "hears" and name not in audible:
            fault, near = f"nobody sends {name!r}.", (sent if is_engines else unheard)
            is_sure = survey.is_complete or is_engines
        elif role == "raises" and family.isdisjoint(unit.interface.events):
            fault, near, is_sure = f"nothing in this graph hears {name!r}.", unsent, True
        elif role == "sends" and name in unheard and ANY_EVENT not in unit.interface.events:
            fault, near, is_sure = f"nobody hears {name!r}.", unsent, survey.is_complete
        else:
            continue
        others = set() if name in known.declared else known.declared
        if is_sure:
            others = others | (known.sent if role == "hears" else known.heard)
        # One that is in use elsewhere must be very like it: `lost_player` is no `saw_player`.
        alike = difflib.get_close_matches(name[:200], others - {name}, cutoff=0.8)
        nearest = suggestion(name, {*near, *alike} - {name})
        if is_sure or nearest:
            outside = " If a program or a test does, declare it with `outside = true`."
            yield location, fault + (nearest or outside * (role != "raises" and not is_engines))


def _action_meant(survey: Survey, name: str) -> str | None:
    """The event of an action whose name was put where a control's belongs."""
    (family, _, last), project = name.rpartition("."), survey.workspace.project
    is_slip = family in _INPUT and project and last in project.actions
    return name.replace("input", "action", 1) if is_slip else None


def _scxml_habit(location: Location, written: str) -> str | None:
    """Why an event that nobody sends is a slip even with no project, if it is."""
    if written.startswith(_SCXML_ERRORS):
        return "A fault stops the graph, and is no event. Remove this, or declare it as `outside`."
    if len(names := written.replace(",", " ").split()) > 1 and "transitions" in location[2:3]:
        return f"For several events, write `on = {json.dumps(names, ensure_ascii=False)}`."
    return None


def _done(graph: GraphFile, unit: Unit) -> set[str]:
    """The events that a graph's final states raise."""
    names = set()
    for name, node_type in unit.nodes.items():
        if node_type.definition is structure.final and (parent := graph.parents.get(name)):
            outer = graph.parents.get(parent)
            is_region = outer and unit.nodes[outer].definition is structure.parallel
            names |= {parent, outer} if outer and is_region else {parent}
    return {f"done.state.{graph.nodes[name].keys.get('id') or name}" for name in names}
