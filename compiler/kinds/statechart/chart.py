"""Reads and checks states and their transitions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ....graphs.diagnostics import Location, listing, suggestion
from ....graphs.model import GraphFile, items_of
from ....nodes.library import structure
from ....nodes.port_types import BOOL, FLOAT, PortType
from ...dataflow import Dataflow
from ...expressions.conversions import convert
from ...expressions.form import Const, Expr
from ...report import Problem
from .actions import Actions

_TRANSITION_KEYS = ("to", "on", "if", "after", "do", "doc")


@dataclass
class Transition:
    """It fires when all of its event, time and guard allow."""

    index: int | None  # among the state's `transitions`; None for an action's exit
    target: str | None
    events: list[str] = field(default_factory=list)
    guard: Expr | None = None
    after: Expr | None = None
    actions: list[str] = field(default_factory=list)
    doc: str = ""
    reached: str | None = None  # for an action's exit, its `exit_key`


@dataclass
class State:
    """One state, with the actions that its control wires start."""

    name: str
    parent: str | None
    children: list[str]
    entry: list[str] = field(default_factory=list)
    tick: list[str] = field(default_factory=list)
    exit: list[str] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    owned: list[str] = field(default_factory=list)  # actions that take time, and end with it


def exit_key(action: str, state: str) -> str:
    """What marks that an action's exit has led to a state. No node's name has a slash."""
    return f"{action}/{state}"


def mentions(graph: GraphFile) -> Iterator[tuple[Location, str]]:
    """The guards, delays and events of every transition, whether or not it is sound."""
    for node in graph.nodes.values():
        for location, table in items_of(
            node.keys.get("transitions"), (*node.location, "transitions")
        ):
            for key, role in (("if", "expression"), ("after", "expression"), ("on", "event")):
                if isinstance(table, dict):
                    yield from ((at, role) for at, _ in items_of(table.get(key), (*location, key)))


class Chart:
    """A checked statechart. `states` has parents before their children."""

    def __init__(self, flow: Dataflow) -> None:
        self.flow, self._graph, self._report = flow, flow.job.graph, flow.job.report
        names = {n for n, each in flow.nodes.items() if each.type.definition is structure.state}
        self._check_children(names)
        self.states: dict[str, State] = {}
        roots = sorted(name for name in names if self._graph.parents.get(name) not in names)
        self.initial = self._initial(roots, names)
        roots.sort(key=lambda root: root not in self.path_to(self.initial))
        for root in roots:
            self._add(root, None, names)
        self.actions = Actions(flow, names)
        for state in self.states.values():
            self._read(state)
        for state in self.states.values():
            self._find_owned(state)
        # Every action that a state or a transition starts, once for each wire.
        states = self.states.values()
        self.starts = [name for each in states for name in (*each.entry, *each.tick, *each.exit)]
        self.starts += [name for each in states for t in each.transitions for name in t.actions]
        if not self._report.failed:
            for name in sorted(self.actions.keys() - set(self.actions.reachable(self.starts))):
                self._report.warning(
                    ("nodes", name), "no control wire leads to it, so it never runs."
                )

    def path_to(self, name: str | None) -> list[str]:
        """A state's ancestors, outermost first, and then the state."""
        return [*self.path_to(self._graph.parents.get(name)), name] if name else []

    def _may_be_state(self, name: Any) -> bool:
        """Whether it names a state, or a node whose faulty type has been reported."""
        if not isinstance(name, str) or name not in self._graph.nodes:
            return False
        return (
            name not in self.flow.nodes or self.flow.nodes[name].type.definition is structure.state
        )

    def _check_children(self, states: set[str]) -> None:
        for child, parent in self._graph.parents.items():
            if parent in self.flow.nodes and parent not in states:
                self._report.error(("nodes", parent, "children"), "only a state can have children.")
            elif child in self.flow.nodes and child not in states:
                message = f"its child {child!r} is not a state. Run an action from `entry`."
                self._report.error(("nodes", parent, "children"), message)

    def _initial(self, roots: list[str], states: set[str]) -> str:
        written = self._graph.settings.get("initial", roots[0] if len(roots) == 1 else None)
        if isinstance(written, str) and written in states:
            return written
        if written is not None and not self._may_be_state(written):
            advice = suggestion(str(written), states, f"The states are {listing(sorted(states))}.")
            self._report.error(
                ("initial",), f"`initial` is {written!r}, which is no state.{advice}"
            )
        elif written is None and roots:
            message = f'it must say which state is first. Add `initial = "{roots[0]}"` at the top.'
            self._report.error(("kind",), f"a statechart has several outer states, so {message}")
        elif not self._report.failed:
            self._report.error(("kind",), "a statechart needs a state. Add a chart.state node.")
        return ""

    def _add(self, name: str, parent: str | None, states: set[str]) -> None:
        children = [child for child in self._graph.children_of(name) if child in states]
        self.states[name] = State(name, parent, children)
        for child in children:
            self._add(child, name, states)

    def _read(self, state: State) -> None:
        bound = self.flow.nodes[state.name]
        if bound.node.bypass:
            self._report.error(bound.at("bypass"), "a state can't be bypassed. Remove `bypass`.")
        for hook in ("entry", "tick", "exit"):
            setattr(state, hook, self.actions.wires(bound.keys.get(hook, []), bound.at(hook)))
        self._check_instant(state.exit, bound.at("exit"))
        written = bound.keys.get("transitions", [])
        for index, table in enumerate(written if isinstance(written, list) else [written]):
            location = (*bound.at("transitions"), index)
            with self._report.catching(location, f"transition {index + 1}: "):
                state.transitions.append(self._transition(index, table, location))

    def _transition(self, index: int, table: Any, location: Location) -> Transition:
        if not isinstance(table, dict):
            raise Problem('it must be a table, such as { on = "alarm", to = "alert" }.')
        subject = f"transition {index + 1}: "
        for key in table:
            if key not in _TRANSITION_KEYS:
                # An error, since a misspelt guard or event would let the transition fire freely.
                advice = suggestion(key, _TRANSITION_KEYS, f"Use {listing(_TRANSITION_KEYS)}.")
                self._report.error((*location, key), f"{subject}unknown key {key!r}.{advice}")
        transition = Transition(index, table.get("to"), doc=str(table.get("doc", "")))
        transition.actions = self.actions.wires(table.get("do", []), (*location, "do"))
        self._check_instant(transition.actions, (*location, "do"))
        with self._report.catching((*location, "if"), f"{subject}`if`: "):
            transition.guard = self._value(table.get("if"), BOOL)
        with self._report.catching((*location, "after"), f"{subject}`after`: "):
            transition.after = after = self._value(table.get("after"), FLOAT)
            if isinstance(after, Const) and not 0 <= after.value < math.inf:
                raise Problem("it must be a number of seconds, 0 or more.")
        events = table.get("on", [])
        transition.events = events if isinstance(events, list) else [events]
        if not all(isinstance(event, str) and event.strip() for event in transition.events):
            raise Problem("`on` must be an event's name, or a list of them.")
        self.flow.job.unit.interface.events.update(transition.events)
        target = transition.target
        if target is None and not transition.events:
            raise Problem("it needs `to`, or else an event in `on`.")
        if target is not None and not self._may_be_state(target):
            advice = suggestion(str(target), self.states, f"The states are {listing(self.states)}.")
            if str(target) in self.actions:
                advice = " To run an action, wire it to `do`."
            raise Problem(f"it leads to {target!r}, which is no state.{advice}")
        return transition

    def _value(self, written: Any, wanted: PortType) -> Expr | None:
        if isinstance(written, str):
            return convert(self.flow.values.expression(written), wanted)
        return None if written is None else self.flow.values.read(written, wanted)

    def _check_instant(self, starts: list[str], location: Location) -> None:
        for name in self.actions.reachable(starts):
            action = self.actions[name]
            if action.takes_time or any(target in self.states for target in action.targets):
                does = "takes time" if action.takes_time else "leads to a state"
                message = f"{name!r} {does}, so it can only follow a state's `entry` or `tick`."
                self._report.error(location, message)

    def _find_owned(self, state: State) -> None:
        exits = []
        for name in self.actions.reachable(state.entry + state.tick):
            action = self.actions[name]
            if action.takes_time:
                state.owned.append(name)
                for outer in self.path_to(state.parent):
                    if name in self.states[outer].owned:
                        message = f"both {outer!r} and {state.name!r} inside it start it."
                        self._report.error(("nodes", name), f"{message} Give each its own node.")
            targets = dict.fromkeys(target for target in action.targets if target in self.states)
            exits += [Transition(None, each, reached=exit_key(name, each)) for each in targets]
        state.transitions[:0] = exits
