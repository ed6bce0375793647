"""Warns of what can't pass from one run of an activity to another: outputs, and raised events."""

from collections.abc import Iterable, Iterator

import networkx as nx

from ...graphs.diagnostics import Location
from ...graphs.model import split_reference
from ...nodes import library
from ...nodes.library import structure
from ...runtime.events import ANY_EVENT, SELF, descriptor, descriptors
from ..expressions.form import Const, Expr
from ..units import Unit
from .actions import Action
from .chart import Chart

# For each action and state, a bit for every trigger whose runs can come to it.
_Runs = dict[str, int]
# Values that are on no port, and are computed outside every run, as a widget's bound style is.
Loose = Iterable[tuple[Location, Expr]]


def across_runs(chart: Chart, loose: Loose) -> Iterator[tuple[Location, str]]:
    """The faults of a chart whose triggers start runs."""
    runs = _runs_of(chart)
    yield from _foreign_outputs(chart, runs, loose)
    yield from _unheard_raises(chart, runs)


def _runs_of(chart: Chart) -> _Runs:
    """It errs towards more runs: whatever enters a state may enter all its family."""
    leads = nx.DiGraph()
    leads.add_nodes_from([*chart.actions, *chart.states])
    for name, action in chart.actions.items():
        for target in action.targets:
            ends = chart.actions.states_in(target) or [split_reference(target)[0]]
            leads.add_edges_from((name, end) for end in ends)
    for name, state in chart.states.items():
        ends = [*state.entry, *state.tick, *state.exit, *state.initial_actions, *state.children]
        ends += [end for t in state.transitions if not t.reached for end in t.actions + t.targets]
        ends += [state.parent] if state.parent else []
        leads.add_edges_from((name, split_reference(end)[0]) for end in ends)
    knots = nx.condensation(leads)
    knot_of: dict[str, int] = knots.graph["mapping"]
    bits = {knot_of[name]: 1 << index for index, name in enumerate(chart.actions.triggers)}
    for knot in nx.topological_sort(knots):
        for later in knots.successors(knot):
            bits[later] = bits.get(later, 0) | bits.get(knot, 0)
    return {name: bits.get(knot, 0) for name, knot in knot_of.items()}


def _readers(chart: Chart, runs: _Runs) -> Iterator[tuple[Location, Expr, int]]:
    """Each value that can be computed, and in which runs. A trigger's own ports are in none."""
    for name in chart.live:
        action = chart.actions[name]
        for port, value in action.values.items():
            is_outside = action.is_trigger and port != "halt"
            yield action.bound.at(port), value, 0 if is_outside else runs[name]
    for name, state in chart.states.items():
        for each in state.transitions if runs[name] else ():
            for value in filter(None, (each.guard, each.after, each.weight)):
                yield each.location, value, runs[name]


def _foreign_outputs(chart: Chart, runs: _Runs, loose: Loose) -> Iterator[tuple[Location, str]]:
    for location, value, own in (*_readers(chart, runs), *((*each, 0) for each in loose)):
        read = {each.name for each in chart.flow.sources([value]) if each.scope == "memory"}
        for name in sorted(read & chart.actions.keys()):
            if runs[name] and not runs[name] & own and _is_per_run(chart.actions[name]):
                trigger = chart.actions.triggers[runs[name].bit_length() - 1]
                fault = f"it reads {name!r}, whose outputs only the runs of {trigger!r} can see."
                yield location, f"{fault} Pass the value in a variable."


def _is_per_run(action: Action) -> bool:
    inner = action.bound.type.definition
    return not (action.is_trigger or (isinstance(inner, Unit) and inner.interface.scopes))


def _unheard_raises(chart: Chart, runs: _Runs) -> Iterator[tuple[Location, str]]:
    hearing: dict[str, int] = {}  # the runs that listen for each descriptor
    listeners: dict[str, str] = {}
    heard = [(name, event) for name in chart.live for event in _heard_by(chart.actions[name])]
    heard += [
        (n, e) for n, each in chart.states.items() for t in each.transitions for e in t.events
    ]
    for name, event in heard:
        listeners.setdefault(event, name)
        if name in chart.states or not chart.actions[name].is_trigger:
            hearing[event] = hearing.get(event, 0) | runs[name]
    for name in chart.live:
        action = chart.actions[name]
        event = action.values.get("event")
        if action.bound.type.definition is structure.raise_event and isinstance(event, Const):
            family = sorted(descriptors(event.value) & listeners.keys(), key=len, reverse=True)
            if family and not any(hearing.get(each, 0) & runs[name] for each in family):
                message = (
                    f"{listeners[family[0]]!r} never hears {event.value!r}, as a raised event "
                    f'stays in its own run. Use event.send, with `receiver = "{SELF}"`.'
                )
                yield action.bound.at("event"), message


def _heard_by(action: Action) -> list[str]:
    node_type = action.bound.type
    if not action.takes_time or isinstance(node_type.definition, Unit):
        return []
    if not node_type.definition.__module__.startswith(library.__name__):
        return [] if action.is_trigger else [ANY_EVENT]  # a user's own may sleep until anything
    ports = (port for port, each in node_type.inputs.items() if each.refers == "event")
    events = (action.values[port] for port in ports if port in action.values)
    return [descriptor(each.value) if isinstance(each, Const) else ANY_EVENT for each in events]
